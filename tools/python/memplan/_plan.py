"""A finished plan, and its parts."""

import difflib
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath
from types import MappingProxyType
from typing import Literal, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from memplan import _native
from memplan._domain import DimDomain
from memplan._errors import BadInputError
from memplan._files import Path, refuse_replacing
from memplan._inputs import Problem
from memplan._memory import PlannedMemory, ReservedRange
from memplan._options import Aliasing, InputPolicy, read_point
from memplan._worker import Worker
from memplan._wrapper import Wrapper

AliasKind: TypeAlias = Literal["view", "inplace", "slice", "overlap"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Placement:
    """Where one tensor lies, and when.

    `lower` and `upper` are positions in the graph's order or, for lifetimes, their own times. A
    tensor with an `alias` shares the bytes of `alias_of`. If its size varies over ranges, `size` is
    an expression for that, and `bytes` is the largest size. If it `is_bounded`, its size depends on
    data and is at most `bytes`. A tied tensor's `home` is the name of its tie's input. An overlap
    has to start at least `lead` bytes below its input. If the plan has memories, `offset` is in the
    arena of the one that `memory` names.
    """

    name: str
    bytes: int
    offset: int
    lower: int
    upper: int
    role: Literal["intermediate", "input", "output", "input-output", "state", "workspace", "inner"]
    alias: AliasKind | None
    alias_of: str | None
    size: str | None = None
    home: str | None = None
    is_bounded: bool = False
    lead: int | None = None
    memory: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Alias:
    """One way in which a tensor shares another's bytes. Only an overlap has a `lead`."""

    tensor: Placement
    kind: AliasKind
    of: Placement
    lead: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Copy:
    """A copy of a tied output to its home, made once the step at position `after` has run."""

    source: Placement
    target: Placement
    after: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Step:
    """One operator as it runs, with the names of its tensors that are in the arena.

    `waits` holds the positions of steps on other streams. The plan is safe only if they finish
    first. A tensor that is copied or recomputed has several instances of one name. So an executor
    of such a plan goes by `input_instances` and the like, which index the graph's `instances`.
    """

    name: str
    type: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    updates: tuple[str, ...]
    stream: int
    waits: tuple[int, ...]
    input_instances: tuple[int, ...] = field(default=(), repr=False, compare=False)
    output_instances: tuple[int, ...] = field(default=(), repr=False, compare=False)
    update_instances: tuple[int, ...] = field(default=(), repr=False, compare=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Recomputation:
    """What a plan pays for running operators again, in percent of running each one once.

    No plan that fits the capacity costs less than `extra_cost_bound`. Without a capacity, this
    plan's arena is the limit. `bytes_without` is a lower bound on the arena without reruns, for the
    order that was found. `bound_curve` lists the corners of a line, as (arena, extra cost). No plan
    lies below that line.
    """

    extra_cost_percent: float
    extra_cost_bound: float
    cost_basis: Literal["given", "measured", "bytes", "operations"]
    bytes_without: int
    bound_curve: tuple[tuple[int, float], ...] = field(repr=False)


class PlannedGraph(Wrapper[_native.PlannedGraph]):
    """One graph or bucket of a plan."""

    _memory_names: list[str]

    @property
    def name(self) -> str:
        """The name of the graph or problem that was planned."""
        return self._native.name

    @property
    def dims(self) -> dict[str, int]:
        """The dimensions at which it was planned. It must run at exactly these."""
        return self._native.dims

    @property
    def domain(self) -> DimDomain:
        """The ranges of its other dimensions. Its offsets hold at each of their points."""
        return DimDomain._of(self._native.domain)

    def covers(self, dims: Mapping[str, SupportsIndex]) -> bool:
        """Whether its offsets hold for these dimensions. Names that it lacks are ignored."""
        return self._native.covers(read_point(dims))

    def sizes_at(self, dims: Mapping[str, SupportsIndex]) -> dict[str, int]:
        """Each tensor's size at these dimensions.

        Raises `BadInputError` unless it `covers` them.
        """
        sizes = self._native.sizes_at(read_point(dims))
        return {each.name: size for each, size in zip(self.instances, sizes, strict=True)}

    @property
    def shapes(self) -> dict[str, tuple[int | str, ...]]:
        """The shapes that this bucket was given, where they differ between buckets."""
        return self._native.shapes()

    @property
    def signature(self) -> str | None:
        """The signature of a TFLite model, if one was asked for."""
        return self._native.signature or None

    @cached_property
    def order(self) -> tuple[int, ...]:
        """Indices into the graph's operators, or the model's nodes, in the order that they run."""
        return tuple(self._native.order)

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """The operators of `order`."""
        return tuple(Step(**row) for row in self._native.step_rows())

    @cached_property
    def instances(self) -> tuple[Placement, ...]:
        """Everything in the arena. A tensor is there once for each time it is made or copied."""
        return tuple(Placement(**row) for row in self._native.tensor_rows(self._memory_names))

    @cached_property
    def aliases(self) -> tuple[Alias, ...]:
        """Every alias. Besides its own `alias`, a tensor may be a slice of one or more others."""
        return tuple(
            Alias(tensor=self.instances[tensor], kind=kind, of=self.instances[of], lead=lead)
            for tensor, kind, of, lead in self._native.alias_rows()
        )

    @cached_property
    def copies(self) -> tuple[Copy, ...]:
        """The copies of tied outputs. The executor must make them, or the plan is not safe."""
        return tuple(
            Copy(source=self.instances[source], target=self.instances[target], after=after)
            for source, target, after in self._native.copy_rows()
        )

    @cached_property
    def tensors(self) -> Mapping[str, Placement]:
        """The placements by name: the last instance of an output, and the first of any other.

        External and dynamic tensors are not there.
        """
        by_name: dict[str, Placement] = {}
        for each in self.instances:
            if each.role == "output" or each.name not in by_name:
                by_name[each.name] = each
        return MappingProxyType(by_name | {copy.target.name: copy.target for copy in self.copies})

    @cached_property
    def offsets(self) -> NDArray[np.int64]:
        """The offsets of `instances`, in their order. A problem's buffers keep their order."""
        return self._native.offsets()

    @property
    def dynamic(self) -> tuple[str, ...]:
        """Tensors whose size depends on data. The executor finds room for them as it runs."""
        return tuple(self._native.dynamic)

    @property
    def external_bytes(self) -> int:
        """The sum of the tensors that the caller owns, such as weights."""
        return self._native.external_bytes

    @cached_property
    def _instance_set(self) -> frozenset[Placement]:
        return frozenset(self.instances)

    @cached_property
    def _instances_by_name(self) -> Mapping[str, list[Placement]]:
        by_name: dict[str, list[Placement]] = {}
        for each in self.instances:
            by_name.setdefault(each.name, []).append(each)
        return by_name

    def _placement(self, name: str | Placement) -> Placement:
        if isinstance(name, Placement):
            if name in self._instance_set:
                return name
            raise BadInputError(
                f"this placement of {name.name!r} belongs to another graph; take one from this "
                "graph's `instances`"
            )
        if name in self.tensors:
            return self.tensors[name]
        close = difflib.get_close_matches(str(name), self.tensors, n=1)
        remedy = (
            f"did you mean {close[0]!r}?" if close else "external and dynamic ones are left out"
        )
        raise KeyError(f"the arena has no tensor {name!r}; {remedy}")

    def __repr__(self) -> str:
        return f"<PlannedGraph {self.name!r} at {self.dims}>"


class Plan(Wrapper[_native.Plan]):
    """An offset for every tensor. It is immutable and can be pickled. A notebook shows its map.

    `plan` and `pack` return verified plans. One from `load_plan` is not verified.
    """

    @property
    def arena_bytes(self) -> int:
        """The size of the arena or, with several memories, the sum of their arenas."""
        return self._native.arena_bytes

    @property
    def lower_bound(self) -> int:
        """No plan that the options allowed has a smaller arena."""
        return self._native.lower_bound

    @property
    def is_optimal(self) -> bool:
        """Whether the plan is proved best in what was asked for: arena, extra cost or traffic."""
        return self._native.is_optimal

    @cached_property
    def memories(self) -> tuple[PlannedMemory, ...]:
        """The memories, fastest first, if it was planned with any."""
        return tuple(PlannedMemory(**row) for row in self._native.memory_rows())

    @property
    def traffic(self) -> int | None:
        """With memories, the bytes that are read and written outside the first."""
        return self._native.traffic

    @property
    def traffic_bound(self) -> int | None:
        """No plan that the options allowed has less `traffic`."""
        return self._native.traffic_bound

    @property
    def reserved(self) -> tuple[ReservedRange, ...]:
        """The ranges that no tensor takes."""
        return tuple(
            ReservedRange(memory=memory or None, offset=offset, bytes=size)
            for memory, offset, size in self._native.reserved_rows()
        )

    @cached_property
    def recomputation(self) -> Recomputation | None:
        """What its reruns cost, if it was planned with `recompute`."""
        row = self._native.recomputation_row()
        return None if row is None else Recomputation(**row)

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
        """The name of the strategy that chose the offsets."""
        return self._native.strategy

    @property
    def aliasing(self) -> Aliasing:
        """The aliasing that the executor must allow."""
        return self._native.aliasing

    @property
    def input_policy(self) -> InputPolicy:
        """Whether the inputs survive a run."""
        return self._native.input_policy

    @property
    def alias(self) -> Aliasing:
        """The old name of `aliasing`."""
        return self.aliasing

    @property
    def inputs(self) -> InputPolicy:
        """The old name of `input_policy`."""
        return self.input_policy

    @cached_property
    def graphs(self) -> tuple[PlannedGraph, ...]:
        """The planned graphs: every bucket of the first input, then of the second, and so on."""
        count = self._native.graph_count
        graphs = tuple(PlannedGraph._wrap(self._native.graph(index)) for index in range(count))
        for graph in graphs:
            graph._memory_names = [memory.name for memory in self.memories]
        return graphs

    @property
    def tensors(self) -> Mapping[str, Placement]:
        """Short for `graphs[0].tensors`, in a plan of one graph."""
        return self._only_graph("tensors").tensors

    @property
    def offsets(self) -> NDArray[np.int64]:
        """Short for `graphs[0].offsets`, in a plan of one graph."""
        return self._only_graph("offsets").offsets

    def at(self, dims: Mapping[str, SupportsIndex]) -> "Plan":
        """A plan of the graphs that cover these dimensions, sized for them, in the same arena."""
        return Plan._wrap(self._native.at(read_point(dims)), self._sources)

    def json(self) -> str:
        """The plan's JSON, which `parse_plan` reads."""
        return self._native.json()

    def export(self, name: Path) -> str:
        """The contents for a file of this name: `.json`, a C header (`.h`), `.html` or `.svg`."""
        return self._native.export(os.fspath(name))

    def save(self, path: Path) -> None:
        """Writes what `export` returns, whole or not at all."""
        if PurePath(path).suffix.lower() in (".csv", ".tflite"):
            raise BadInputError(
                f"{path}: this format holds the input as well as its plan; use save_offsets "
                f"or MicroModel, or run 'memplan plan INPUT -o {path}'"
            )
        refuse_replacing(path, self._sources)
        self._native.save(os.fspath(path))

    def _only_graph(self, wanted: str) -> PlannedGraph:
        if len(self.graphs) > 1:
            raise AttributeError(f"the plan has {len(self.graphs)} graphs; use graphs[i].{wanted}")
        return self.graphs[0]

    def __repr__(self) -> str:
        quality = "optimal" if self.is_optimal else f"lower bound {self.lower_bound}"
        if paid := self.recomputation:
            quality = f"{paid.extra_cost_percent:.2f}% extra cost"
        if self.traffic is not None:
            quality = f"traffic {self.traffic} outside {self.memories[0].name!r}"
        verdict = quality + self._native.caveat()
        return f"<Plan of {self.graphs[0].name!r}: {self.arena_bytes} bytes, {verdict}>"

    def __reduce__(self) -> tuple[Callable[[str], "Plan"], tuple[str]]:
        return parse_plan, (self.json(),)

    def _repr_svg_(self) -> str:
        return self._native.svg()


def load_plan(path: Path) -> Plan:
    """Reads a plan's JSON. Call `verify` before trusting a file from elsewhere."""
    file = os.fspath(path)
    return Plan._wrap(Worker().run(lambda: _native.load_plan(file)))


def parse_plan(json: str | bytes) -> Plan:
    """Reads a plan's JSON from memory."""
    return Plan._wrap(_native.parse_plan(json.decode() if isinstance(json, bytes) else json))


# The first release's pickles name it so.
_parse_plan = parse_plan


def report_html(plans: Mapping[str, Plan]) -> str:
    """A page with the maps of several plans of one input side by side, each under its label."""
    return _native.report_html(list(plans), [native_of(plan) for plan in plans.values()])


def save_offsets(problem: Problem, plan: Plan, path: Path) -> None:
    """Writes a problem's rows as CSV, with the offsets of its plan. Other columns are kept."""
    if not isinstance(problem, Problem):
        raise TypeError(f"a Problem is needed, not {problem!r}; for a graph, use its lifetimes()")
    refuse_replacing(path, problem._sources)
    _native.save_offsets(problem._native, native_of(plan), os.fspath(path))


def native_of(plan: object) -> _native.Plan:
    if not isinstance(plan, Plan):
        raise TypeError(f"a Plan from plan, pack or load_plan is needed, not {plan!r}")
    return plan._native
