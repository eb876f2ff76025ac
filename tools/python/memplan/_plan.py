"""A finished plan, and its parts."""

import difflib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray

from memplan import _native
from memplan._inputs import Path
from memplan._worker import Worker


@dataclass(frozen=True, slots=True)
class Placement:
    """Where one tensor lies, and when.

    `lower` and `upper` are positions in the graph's order or, for lifetimes, their own times.
    `role` is "intermediate", "input", "output", "input-output", "state", "workspace" or "inner".
    A tensor that shares the bytes of `alias_of` has the `alias` "view" or "inplace".
    """

    name: str
    bytes: int
    offset: int
    lower: int
    upper: int
    role: str
    alias: str | None
    alias_of: str | None


@dataclass(frozen=True, slots=True)
class Step:
    """One operator as it runs, with the names of those of its tensors that are in the arena.

    `waits` holds the positions of steps on other streams. The plan is safe only if they finish
    first.
    """

    name: str
    type: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    updates: tuple[str, ...]
    stream: int
    waits: tuple[int, ...]


class PlannedGraph:
    """One graph or bucket of a plan."""

    def __init__(self, native: _native.PlannedGraph) -> None:
        self._native = native

    @property
    def name(self) -> str:
        """The name of the graph or problem that was planned."""
        return self._native.name

    @property
    def dims(self) -> dict[str, int]:
        """The dimensions at which it was planned. It must run at exactly these."""
        return self._native.dims

    @cached_property
    def order(self) -> tuple[int, ...]:
        """Indices into the graph's operators, or the model's nodes, in the order that they run."""
        return tuple(self._native.order)

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """The operators of `order`."""
        return tuple(Step(*row) for row in self._native.step_rows())

    @cached_property
    def tensors(self) -> Mapping[str, Placement]:
        """Everything in the arena, by name. External and dynamic tensors are not."""
        return MappingProxyType({row[0]: Placement(*row) for row in self._native.tensor_rows()})

    @cached_property
    def offsets(self) -> NDArray[np.int64]:
        """The offsets of `tensors`, in their order. A problem's buffers keep theirs."""
        return self._native.offsets()

    @property
    def dynamic(self) -> tuple[str, ...]:
        """Tensors whose size depends on data. The executor finds room for them as it runs."""
        return tuple(self._native.dynamic)

    @property
    def external_bytes(self) -> int:
        """The sum of the tensors that the caller owns, such as weights."""
        return self._native.external_bytes

    def _placement(self, name: str) -> Placement:
        if name in self.tensors:
            return self.tensors[name]
        close = difflib.get_close_matches(str(name), self.tensors, n=1)
        remedy = (
            f"did you mean {close[0]!r}?" if close else "external and dynamic ones are left out"
        )
        raise KeyError(f"the arena has no tensor {name!r}; {remedy}")

    def __repr__(self) -> str:
        return f"<PlannedGraph {self.name!r} at {self.dims}>"


class Plan:
    """An offset for every tensor. It is immutable, and a notebook shows its map.

    `plan` and `pack` return verified plans. One from `load_plan` is as safe as its file.
    """

    def __init__(self, native: _native.Plan) -> None:
        self._native = native

    @property
    def arena_bytes(self) -> int:
        """The size of the arena."""
        return self._native.arena_bytes

    @property
    def lower_bound(self) -> int:
        """No plan with this order and these aliases has a smaller arena."""
        return self._native.lower_bound

    @property
    def is_optimal(self) -> bool:
        """Whether the arena equals the lower bound."""
        return self.arena_bytes == self.lower_bound

    @property
    def alignment(self) -> int:
        """Divides the arena's size and every offset except a view's."""
        return self._native.alignment

    @property
    def base_alignment(self) -> int:
        """The arena must start at a multiple of this power of two."""
        return self._native.base_alignment

    @property
    def strategy(self) -> str:
        """What packed it."""
        return self._native.strategy

    @cached_property
    def graphs(self) -> tuple[PlannedGraph, ...]:
        """One for each input and, within it, each bucket."""
        count = self._native.graph_count
        return tuple(PlannedGraph(self._native.graph(index)) for index in range(count))

    @property
    def tensors(self) -> Mapping[str, Placement]:
        """Short for `graphs[0].tensors`, in a plan of one graph."""
        return self._only_graph("tensors").tensors

    @property
    def offsets(self) -> NDArray[np.int64]:
        """Short for `graphs[0].offsets`, in a plan of one graph."""
        return self._only_graph("offsets").offsets

    def save(self, path: Path) -> None:
        """Writes the plan as `.json` or as a C header (`.h`), or draws it as `.html` or `.svg`."""
        self._native.save(path)

    def _only_graph(self, wanted: str) -> PlannedGraph:
        if len(self.graphs) > 1:
            raise AttributeError(f"the plan has {len(self.graphs)} graphs; use graphs[i].{wanted}")
        return self.graphs[0]

    def __repr__(self) -> str:
        quality = "optimal" if self.is_optimal else f"lower bound {self.lower_bound}"
        return f"<Plan of {self.graphs[0].name!r}: {self.arena_bytes} bytes, {quality}>"

    def _repr_svg_(self) -> str:
        return self._native.svg()


def load_plan(path: Path) -> Plan:
    """Reads a plan's JSON. Call `verify` before trusting a file from elsewhere."""
    return Plan(Worker().run(lambda: _native.load_plan(path)))
