"""Tiny problems with several memories and with conflicts, and their best plans by brute force."""

import itertools
from functools import cache

from shapes_oracle import GraphOracle

import memplan


def random_memories(draw, count):
    memories = [
        memplan.Memory(f"m{i}", draw.randint(2, 8), draw.choice([None, None, 2]))
        for i in range(count)
    ]
    if draw.random() < 0.6:
        memories[-1] = memplan.Memory(memories[-1].name)
    return memories


def random_table(draw, count, names):
    """The arguments of a `Problem`, with lifetimes or conflicts or both."""
    has_times, has_conflicts = draw.choice([(True, False), (False, True), (True, True)])
    lower = [draw.randint(0, 3) * has_times for _ in range(count)]
    pairs = itertools.combinations(range(count), 2)
    return {
        "lower": lower,
        "upper": [start + draw.randint(1, 3) * has_times for start in lower],
        "bytes": [draw.randint(1, 4) for _ in lower],
        "conflicts": [pair for pair in pairs if has_conflicts and draw.random() < 0.5],
        "traffic": [draw.randint(0, 20) for _ in lower],
        "memories": [draw.choices(names, k=draw.choice([0, 0, 0, 1, 2])) for _ in lower],
    }


class TableOracle:
    def __init__(self, table):
        self.table = table
        self.least_arena = cache(self.least_arena)

    def meet(self, one, other):
        lower, upper = self.table["lower"], self.table["upper"]
        listed = (min(one, other), max(one, other)) in self.table["conflicts"]
        return listed or max(lower[one], lower[other]) < min(upper[one], upper[other])

    def least_arena(self, members, alignment=1):
        """In some order, putting each just above those that it meets is the best there is."""
        arenas = []
        for order in itertools.permutations(members):
            ends = {}
            for index in order:
                floor = max(
                    (end for each, end in ends.items() if self.meet(each, index)), default=0
                )
                ends[index] = floor + -(-self.table["bytes"][index] // alignment) * alignment
            arenas.append(max(ends.values(), default=0))
        return min(arenas)

    def rank(self, choice, memories):
        """The aims in their order, or None if this choice of memories does not fit."""
        arena = 0
        for place, memory in enumerate(memories):
            members = tuple(i for i, chosen in enumerate(choice) if chosen == place)
            arena = self.least_arena(members, memory.alignment or 1)
            if memory.capacity is not None and arena > memory.capacity:
                return None
        traffic = list(zip(choice, self.table["traffic"], strict=True))
        beyond = range(len(memories) - 1)
        return [*(sum(moved for at, moved in traffic if at > place) for place in beyond), arena]

    def best_rank(self, memories):
        allowed = [
            [i for i, memory in enumerate(memories) if not names or memory.name in names]
            for names in self.table["memories"]
        ]
        ranks = (self.rank(choice, memories) for choice in itertools.product(*allowed))
        return min((rank for rank in ranks if rank is not None), default=None)


def least_slow_traffic(graph, keeps_inputs, capacity):
    """For a graph of `shapes_oracle`, with a fast memory of this size and an endless slow one."""
    oracle = GraphOracle(graph, keeps_inputs)
    uses = list(graph["inputs"])
    for op in graph["ops"]:
        uses += op["in"] + op.get("out", []) + op.get("updates", [])
    slow = {name: 1000 * (1 + index) for index, name in enumerate(oracle.sizes)}

    def places(name):
        return [slow[name], *range(capacity - oracle.sizes[name] + 1)]

    def cost(at):
        return sum(oracle.sizes[name] for name in uses if at.get(name) == slow[name])

    @cache
    def least(position, placed):
        if position == len(oracle.ops):
            return 0
        live = {name: at for name, at in placed if oracle.last_use.get(name, -1) >= position}
        outputs = oracle.ops[position].get("out", [])
        tries = (
            dict(zip(outputs, choice, strict=True))
            for choice in itertools.product(*map(places, outputs))
        )
        costs = (
            cost(new) + least(position + 1, tuple((live | new).items()))
            for new in tries
            if oracle.is_safe(position, live | new)
        )
        return min(costs, default=float("inf"))

    return min(cost({"x": at}) + least(0, (("x", at),)) for at in places("x"))
