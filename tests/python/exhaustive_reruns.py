"""Tiny random graphs, and the least extra cost of each, from a search of every sequence of runs."""

import heapq
import itertools
import random

UNIT = 256


def random_description(seed):
    """Has views, in-place operators, updates, workspaces and operators that run once."""
    rng = random.Random(seed)
    tensors = {"x": {"bytes": UNIT}, "w": {"bytes": UNIT, "kind": "external"}}
    ops = []
    for index in range(rng.randint(4, 7)):
        known = list(tensors)
        reads = list({known[-1]: None, rng.choice(known): None})[rng.random() < 0.3 :]
        op = {"name": f"op{index}", "in": reads, "out": [], "cost": rng.randint(1, 9)}
        ops.append(op)
        if reads and rng.random() < 0.12:
            tensors[f"v{index}"] = {"bytes": tensors[reads[0]]["bytes"], "view_of": reads[0]}
            op |= {"in": reads[:1], "out": [f"v{index}"], "cost": 0}
            continue
        for name in [f"t{index}", f"u{index}"][: 1 + (rng.random() < 0.15)]:
            tensors[name] = {"bytes": UNIT * rng.choice([1, 1, 2, 3, 5])}
            op["out"].append(name)
        if len(reads) == 1 and rng.random() < 0.3:
            op["inplace"] = {op["out"][0]: reads[0]}
        if rng.random() < 0.1:
            op["updates"] = [rng.choice([name for name in known if name not in reads] or ["w"])]
        if rng.random() < 0.3:
            op["workspace"] = UNIT * rng.randint(1, 6)
        op["recompute"] = rng.random() > 0.15
    return {"tensors": tensors, "ops": ops, "inputs": ["x"], "outputs": [list(tensors)[-1]]}


class Search:
    """It counts live bytes, so no plan's arena can do better."""

    def __init__(self, description, order, input_policy):
        self.tensors, self.ops = description["tensors"], description["ops"]
        self.is_order_given = order == "given"
        kept = description["outputs"] + (["x"] if input_policy == "keep" else [])
        self.kept = self.storages(kept) - {"w"}

    def storages(self, names):
        def storage(name):
            return (
                storage(self.tensors[name]["view_of"]) if "view_of" in self.tensors[name] else name
            )

        return frozenset(map(storage, names))

    def bytes_of(self, storages):
        return sum(self.tensors[name]["bytes"] for name in storages - {"w"})

    def uses(self, op):
        return self.storages(op["in"] + op["out"] + op.get("updates", []))

    def may_run(self, index, done):
        op = self.ops[index]
        if index in done and (op.get("updates") or op.get("recompute") is False):
            return False
        for other_index, other in enumerate(self.ops):
            updates_mine = self.storages(other.get("updates", [])) & self.uses(op)
            if other_index > index and other_index in done and updates_mine:
                return False
            must_precede = (
                self.is_order_given
                or updates_mine
                or self.storages(op.get("updates", [])) & self.uses(other)
                or set(other["out"]) & set(op["in"] + op.get("updates", []))
                or other.get("recompute") is op.get("recompute") is False
            )
            if other_index < index and other_index not in done and must_precede:
                return False
        return True

    def results_of(self, op, live):
        """Each load that running it may have, with what is live afterwards."""
        after = live | self.storages(op["out"])
        yield self.bytes_of(after), after
        for output, name in op.get("inplace", {}).items():
            lost = self.storages([name])
            is_needed = lost & (self.storages(op.get("updates", [])) | {"w"})
            if not is_needed and self.bytes_of({output}) <= self.bytes_of(lost):
                yield self.bytes_of(after - {output}), after - lost

    def least_extra_cost(self, capacity):
        """In percent, or None if nothing fits."""
        ticket = itertools.count()
        queue, seen = [(0, 0, frozenset(), frozenset({"x", "w"}))], set()
        while queue:
            cost, _, done, live = heapq.heappop(queue)
            if (done, live) in seen:
                continue
            seen.add((done, live))
            if len(done) == len(self.ops) and self.kept <= live:
                return 100 * cost / max(sum(op["cost"] for op in self.ops), 1)
            for name in live - {"w"}:
                heapq.heappush(queue, (cost, next(ticket), done, live - {name}))
            for index, op in enumerate(self.ops):
                if self.storages(op["in"] + op.get("updates", [])) - live or not self.may_run(
                    index, done
                ):
                    continue
                for load, after in self.results_of(op, live):
                    if load + op.get("workspace", 0) <= capacity:
                        paid = cost + (op["cost"] if index in done else 0)
                        heapq.heappush(queue, (paid, next(ticket), done | {index}, after))
        return None
