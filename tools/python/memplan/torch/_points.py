"""Exact answers about the points of some ranges, from the planner's own prover.

The library has no call for that, but it proves the greatest size of a tensor. So each question is
put as a tiny graph with a tensor whose size is the answer.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any, SupportsIndex

from memplan._errors import BadInputError
from memplan._files import InputFile
from memplan._inputs import Graph, load_graph
from memplan._options import Dim
from memplan._plan import Plan
from memplan._planning import plan


def sized(size: str) -> dict[str, Any]:
    """The keys of a tensor whose bytes are an expression."""
    return {"shape": [f"({size})"], "dtype": "u8"}


class Points:
    """The values that `dims` and `where` allow. `names` are the program's own dimensions."""

    def __init__(self, names: Sequence[str], dims: Mapping[str, Dim], where: Sequence[str]) -> None:
        self._names, self._dims, self._where = names, dims, where
        try:
            self._values = self._measure({name: name for name in names})
        except BadInputError as error:
            # The file that the planner names exists only in `load`.
            error.args = (str(error).removeprefix("dims.json: "),)
            raise
        self.bounds = {name: (self._least(name), self._greatest(name)) for name in names}

    def load(self, description: Mapping[str, Any], source: str) -> Graph:
        """The graph of a description whose sizes are expressions."""
        tensors = dict(description["tensors"])
        # A dimension that sizes nothing is still one of the plan's, so something must mention it.
        for name, entry in list(tensors.items())[:1]:
            factors = [f"1+0*{dimension}" for dimension in self._names]
            tensors[name] = entry | {"shape": [*entry["shape"], *factors]}
        file = InputFile(f"{source}.json", json.dumps({**description, "tensors": tensors}))
        return load_graph(file, dims=self._dims, where=self._where)

    def greatest_sizes(self, tensors: Mapping[str, Mapping[str, Any]]) -> dict[str, int]:
        """The most bytes that each of a description's tensors takes."""
        sizes = {name: entry["shape"][0] for name, entry in tensors.items()}
        measured = self._measure({size: size for size in sizes.values()}).tensors
        return {name: measured[size].bytes for name, size in sizes.items()}

    def values_at(self, point: Mapping[str, SupportsIndex]) -> dict[str, int]:
        """The value of each of `names`. Raises `BadInputError` if that is not one of the points."""
        return self._values.graphs[0].sizes_at(point)

    def has_any(self, condition: str) -> bool:
        return self._greatest(f"1 if {condition} else 0") == 1

    def highest(self, condition: str) -> dict[str, int]:
        """The last point, in the order of `names`, of those that meet the condition."""
        point = {}
        for name in self._names:
            point[name] = self._greatest(f"{name} if {condition} else 0")
            condition = f"{name}=={point[name]} and {condition}"
        return point

    def _least(self, name: str) -> int:
        most = self._greatest(name)
        return most - self._greatest(f"{most}-{name}")

    def _greatest(self, size: str) -> int:
        return self._measure({"size": size}).tensors["size"].bytes

    def _measure(self, sizes: Mapping[str, str]) -> Plan:
        tensors = {name: sized(size) for name, size in sizes.items()}
        graph = self.load({"tensors": tensors, "ops": [], "inputs": list(sizes)}, "dims")
        return plan(graph, effort=0)
