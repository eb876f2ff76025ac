"""Tiny graphs and tables with every kind of shape, and their least arenas by brute force."""

import itertools
from functools import cache


def random_graph(draw, operator_count):
    """Its operators compute, join, split and update, with sizes of a few bytes."""
    sizes, ops = {"x": draw.randint(1, 4)}, []

    def add(size):
        sizes[f"t{len(sizes)}"] = size
        return f"t{len(sizes) - 1}"

    for index in range(operator_count):
        recent = list(sizes)[-4:]
        op = {"name": f"op{index}", "in": draw.sample(recent, min(draw.randint(1, 2), len(recent)))}
        first, kind = op["in"][0], draw.random()
        if kind < 0.25 and sum(sizes[name] for name in op["in"]) <= 5:
            starts = list(itertools.accumulate((sizes[name] for name in op["in"]), initial=0))
            op["out"] = [add(starts[-1] + draw.randint(0, 1))]
            op["slices"] = {op["out"][0]: dict(zip(op["in"], starts, strict=False))}
        elif kind < 0.45:
            op["out"] = [add(draw.randint(1, sizes[first])) for _ in range(draw.randint(1, 2))]
            room = {name: sizes[first] - sizes[name] for name in op["out"]}
            op["slices"] = {first: {name: draw.randint(0, room[name]) for name in op["out"]}}
        elif kind < 0.55:
            op["updates"] = [op["in"].pop()]
        else:
            op["out"] = [add(draw.randint(1, 4)) for _ in range(draw.choice([1, 1, 1, 2]))]
        for name in op.get("out", []):
            if draw.random() < (0.1 if "slices" in op else 0.5):
                leads = {each: draw.randint(0, 3) for each in op["in"] if draw.random() < 0.8}
                op.setdefault("overlap", {})[name] = leads
            if "slices" not in op and draw.random() < 0.4:
                op.setdefault("inplace", {})[name] = op["in"]
        ops.append(op)
    outputs = sorted({list(sizes)[-1], draw.choice(list(sizes))})
    return {"inputs": ["x"], "outputs": outputs, "tensors": sizes, "ops": ops}


class GraphOracle:
    """Tries every offset for every tensor. No byte may be written while a tensor needs it."""

    def __init__(self, graph, keeps_inputs):
        self.graph, self.sizes, self.ops = graph, graph["tensors"], graph["ops"]
        self.last_use = {}
        for position, op in enumerate(self.ops):
            for name in op["in"] + op.get("out", []) + op.get("updates", []):
                self.last_use[name] = position
        for name in graph["outputs"] + (graph["inputs"] if keeps_inputs else []):
            self.last_use[name] = len(self.ops)

    def bytes_of(self, name, at):
        return set(range(at[name], at[name] + self.sizes[name]))

    def written_bytes(self, op, output, at):
        written = self.bytes_of(output, at)
        for whole, parts in op.get("slices", {}).items():
            for part, offset in parts.items():
                if output in (whole, part) and at[part] == at[whole] + offset:
                    written -= self.bytes_of(part, at)
        return written

    def may_overwrite(self, position, output, other, at):
        op = self.ops[position]
        if self.last_use.get(other, -1) > position or other in op.get("updates", []):
            return False
        fits = at[output] == at[other] and self.sizes[output] <= self.sizes[other]
        if fits and other in op.get("inplace", {}).get(output, []):
            return True
        lead = op.get("overlap", {}).get(output, {}).get(other)
        return lead is not None and at[output] + lead <= at[other]

    def is_safe(self, position, at):
        op = self.ops[position]
        for output, other in itertools.product(op.get("out", []), at):
            meets = other != output and self.written_bytes(op, output, at) & self.bytes_of(
                other, at
            )
            if meets and not self.may_overwrite(position, output, other, at):
                return False
        return not any(
            other != updated and self.bytes_of(updated, at) & self.bytes_of(other, at)
            for updated, other in itertools.product(op.get("updates", []), at)
        )

    def fits(self, arena):
        @cache
        def goes_on(position, placed):
            if position == len(self.ops):
                return True
            live = {name: at for name, at in placed if self.last_use.get(name, -1) >= position}
            if len(live) < len(placed):
                return goes_on(position, tuple(live.items()))
            outputs = self.ops[position].get("out", [])
            choices = itertools.product(*(range(arena - self.sizes[each] + 1) for each in outputs))
            tries = (live | dict(zip(outputs, choice, strict=True)) for choice in choices)
            return any(
                self.is_safe(position, at) and goes_on(position + 1, tuple(at.items()))
                for at in tries
            )

        return any(goes_on(0, (("x", at),)) for at in range(arena - self.sizes["x"] + 1))


def random_table(draw, count):
    """The arguments of a `Problem`. Its anchors and pins may contradict each other."""
    table = {
        key: [] for key in ("lower", "upper", "bytes", "alignment", "offset", "gaps", "anchors")
    }
    for index in range(count):
        lower, size = draw.randint(0, 3), draw.randint(1, 4)
        upper = draw.randint(lower + 1, 6)
        row = lower, upper, size, draw.choice([1, 1, 1, 2]), draw.choice([-1] * 12 + [0, 2])
        for column, value in zip(table.values(), row, strict=False):
            column.append(value)
        times = sorted(draw.choices(range(lower, upper + 1), k=2 * draw.randint(0, 2)))
        for start, end in zip(times[::2], times[1::2], strict=True):
            table["gaps"].append((index, start, end, *sorted(draw.choices(range(size + 1), k=2))))
        if index > 0 and draw.random() < 0.25:
            table["anchors"].append((index, draw.randrange(index), draw.randint(0, 6)))
    return table


def table_fits(table, arena, alignment):
    def cells(index, offset):
        for time in range(table["lower"][index], table["upper"][index]):
            gaps = (gap[3:] for gap in table["gaps"] if gap[0] == index and gap[1] <= time < gap[2])
            begin, end = next(gaps, (0, table["bytes"][index]))
            yield from ((time, offset + byte) for byte in range(begin, end))

    def goes_on(offsets, taken):
        index = len(offsets)
        if index == len(table["bytes"]):
            return True
        demands = {offsets[base] + by for each, base, by in table["anchors"] if each == index}
        demands |= {table["offset"][index]} - {-1}
        step = max(alignment, table["alignment"][index])
        for offset in range(0, arena - table["bytes"][index] + 1, step):
            own = set(cells(index, offset))
            if demands <= {offset} and not own & taken and goes_on([*offsets, offset], taken | own):
                return True
        return False

    return goes_on([], set())
