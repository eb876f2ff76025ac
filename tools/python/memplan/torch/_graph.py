"""The graph of a PyTorch program. PyTorch is imported only when one is asked for."""

import functools
import warnings
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex

from memplan import _native
from memplan._arena import Arena
from memplan._errors import BadInputError, Note, needing_extra
from memplan._files import File, Path, is_file, name_of, on_disk
from memplan._inputs import Graph, Use
from memplan._options import Dim, as_list
from memplan._plan import Placement, Plan, PlannedGraph
from memplan._wrapper import Wrapper
from memplan.torch._variants import Variants, load_fixed

if TYPE_CHECKING:
    import torch

    from memplan.torch._layout import Layout
    from memplan.torch._ranges import RangedLayouts


class TorchGraph(Graph):
    """A graph from `to_graph`. It also knows each tensor's type, shape and strides."""

    # For each tensor, the name of its storage, and where in that the plan has it start.
    _windows: dict[str, tuple[str, int]]
    _layouts: "dict[str, Layout] | RangedLayouts"
    _state: dict[str, str]
    _assignments: dict[str, str]
    _bytes: dict[str, int]
    _known_plans: weakref.WeakSet[PlannedGraph]
    _variants: Variants

    def __init__(self, *_arguments: object, **_keywords: object) -> None:
        """Not for callers: `to_graph` returns these."""
        Wrapper.__init__(self)

    @property
    def state(self) -> dict[str, str]:
        """The placeholders that stay in the arena between runs, each with its buffer's name."""
        return dict(self._state)

    @property
    def assignments(self) -> dict[str, str]:
        """The steps that are not nodes, each with the node whose result it copies to its output."""
        return dict(self._assignments)

    def tensor(
        self,
        arena: Arena,
        name: str | Placement,
        *,
        graph: int = 0,
        dims: Mapping[str, SupportsIndex] | None = None,
        step: int | None = None,
    ) -> "torch.Tensor":
        """The tensor `name` at its place in `arena`, which it keeps alive. Nothing is copied.

        `graph` is this graph's index in the arena's plan. If it has ranges, `dims` is the point
        of this run. One of the planned graph's `instances` may stand for the name. If the plan
        recomputes, `step` is a position in its order, and the tensor is where that step reads or
        writes it.
        """
        import torch

        planned = self._within(arena.plan, graph)
        # This raises the KeyError that suggests a name, if the arena lacks this one.
        placement = planned._placement(name)
        # The result of an assignment lies as its buffer does.
        name = placement.name.removesuffix(":new")
        if name not in self._windows:
            raise BadInputError(f"{name!r} is not a tensor of {self.name!r}; give a node's result")
        if isinstance(self._layouts, dict):
            layout = self._layouts[name]
        else:
            layout = self._layouts.at(name, dims or {})
        if step is not None and arena.plan.recomputation:
            storage: Placement | None = self._storage_at(step, name, planned)
        else:
            storage = self._storage_under(placement, planned)
        if storage is None:
            storage, layout = placement, replace(layout, offset=0)
        place = arena.tensor(storage, graph=graph)
        if place.address % layout.dtype.itemsize != 0:
            raise BadInputError(
                f"{name!r} is misaligned for {layout.dtype}; "
                f"plan with alignment={layout.dtype.itemsize} or more"
            )
        return layout.over(torch.from_dlpack(place))

    def _native_for(self, use: Use) -> _native.Graph:
        if (needed := self._variants.needed(use)) == Use():
            return self._native
        return self._variants.graph_for(needed)._native

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_known_plans": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__({**state, "_known_plans": weakref.WeakSet()})

    def _storage_under(self, placement: Placement, planned: PlannedGraph) -> Placement | None:
        """A storage that is copied home is in two places. A view that is leaves its own behind."""
        name, start = self._windows.get(placement.name, (placement.name, 0))
        if placement.name == name:
            return placement
        if any(copy.target == placement for copy in planned.copies):
            return None
        for copy in planned.copies:
            if copy.source.name == name and copy.source.offset + start == placement.offset:
                return copy.source
        instances = planned._instances_by_name[name]
        under = (each for each in instances if each.offset + start == placement.offset)
        return next(under, planned.tensors[name])

    def _storage_at(self, step: int, name: str, planned: PlannedGraph) -> Placement:
        """A view follows the latest instance of its storage."""
        if not 0 <= step < len(planned.steps):
            raise IndexError(f"there is no step {step}; the plan has {len(planned.steps)}")
        storage, _ = self._windows[name]
        made = [each for each in planned._instances_by_name[storage] if each.lower <= step]
        if not made:
            raise BadInputError(f"{name!r} is not made until after step {step}; give a later one")
        return max(made, key=lambda each: each.lower)

    def _within(self, plan: Plan, index: int) -> PlannedGraph:
        """Compares every size, because one tensor's may well be the same in another bucket."""
        if not 0 <= index < len(plan.graphs):
            raise IndexError(f"there is no graph {index}; the plan has {len(plan.graphs)}")
        planned = plan.graphs[index]
        if planned in self._known_plans:
            return planned
        for name, placement in planned.tensors.items():
            if self._bytes.get(name) != placement.bytes:
                remedy = "give an arena that was planned for it"
                if len(plan.graphs) > 1:
                    remedy = f"give its index as graph=, or {remedy}"
                raise BadInputError(
                    f"graph {index} of the arena is not this one, as {name!r} shows; {remedy}"
                )
        self._known_plans.add(planned)
        return planned


def to_graph(
    program: "torch.export.ExportedProgram | torch.fx.GraphModule | File",
    args: Sequence[Any] | None = None,
    kwargs: Mapping[str, Any] | None = None,
    *,
    external: Iterable[str] = (),
    name: str | None = None,
    dims: Mapping[str, Dim] | None = None,
    where: Iterable[str] = (),
    state: bool | Iterable[str] = False,
    costs: Literal["estimated", "measured"] | Mapping[str, float] = "estimated",
) -> TorchGraph:
    """The graph of an exported program or an FX graph, with or without its backward pass.

    `program` may be a `.pt2` file, which then names the graph. PyTorch unpickles parts of it, so
    give only one that you trust.

    `args` and `kwargs` are example arguments, whose types, sizes and strides are planned for. They
    are needed if the program's own are symbolic or missing, and they show which placeholders share
    memory. Their data is never touched.

    `external` holds glob patterns for the placeholders that the caller owns. Attributes, and an
    exported program's parameters, buffers and constants, are too. `state` wins over all of that.

    `dims`, even if it is empty, asks for one graph for all the sizes that an exported program
    accepts. It and `where` may narrow them, as for `plan`. A dimension has the name of its `Dim`.

    `state` keeps buffers in the arena between runs: True for those that the program mutates, or
    glob patterns for their names.

    `costs` is what recomputation goes by. "estimated" counts operations and bytes. "measured" times
    each kernel now, on made-up operands. A mapping has your own time for each node, in any unit.

    Each node that calls something is an operator of the same name. A node's tensor has its name
    too, or `NODE.I` if it is leaf I of the node's flattened result.
    """
    with needing_extra("torch"):
        import torch

        from memplan.torch._costs import checked_costs, estimated_costs
        from memplan.torch._describe import (
            Sizes,
            attention_seeds,
            describe,
            fixed_bytes,
            fixed_sizes,
            single_runs,
        )
        from memplan.torch._in_place import pointwise_permissions
        from memplan.torch._program import load_exported, read_program
        from memplan.torch._ranges import RangedTrace
        from memplan.torch._state import find_state
        from memplan.torch._timing import measured_costs
        from memplan.torch._trace import fake_mode, trace_program

    if not isinstance(dims, Mapping | None):
        raise TypeError("dims maps names to ranges; write dims={} for the program's own")
    if where and dims is None:
        raise BadInputError("where narrows ranges; give dims={} for the program's own")
    if dims is not None and (args is not None or kwargs is not None):
        raise BadInputError("dims and example args both give the sizes; give only one of them")
    if isinstance(program, torch.fx.GraphModule) and (dims is not None or state):
        raise BadInputError(
            "an FX graph records no ranges and no buffers; for dims or state, give the program "
            "that torch.export.export() makes"
        )
    if not isinstance(costs, Mapping) and costs not in ("estimated", "measured"):
        raise BadInputError(f'costs is {costs!r}; give "estimated", "measured" or times by node')
    if costs == "measured" and dims is not None:
        raise BadInputError(
            "costs cannot be measured over a range of sizes; give your own times as costs"
        )
    files: tuple[Path, ...] = ()
    if is_file(program):
        files, name = on_disk(program), name or PurePath(name_of(program)).stem
    loaded: Any = load_exported(program) if is_file(program) else program
    name = "graph" if name is None else name
    source = read_program(loaded, args, kwargs, as_list(external))
    wanted = state if state is True else as_list(state or [])

    ranged = None
    sizes: Sizes
    load: Callable[[dict[str, Any]], Graph]
    if dims is None:
        trace = trace_program(source, fake_mode())
        traces, sizes, load = [trace], functools.partial(fixed_sizes, trace), load_fixed
    else:
        ranged = RangedTrace(source, loaded.range_constraints, dims, as_list(where))
        trace, traces, sizes = ranged.trace, ranged.traces, ranged.sizes
        load = functools.partial(ranged.points.load, source=name)

    if isinstance(costs, Mapping):
        times = checked_costs(costs, trace)
    elif costs == "measured":
        times = measured_costs(trace)
    else:
        times = ranged.costs() if ranged else estimated_costs(trace)
    kept = find_state(source, traces, wanted)
    description, notes = describe(trace, sizes, kept, times, on_host=attention_seeds(trace))
    description |= {
        "name": name,
        "cost_basis": "operations" if costs == "estimated" else "measured",
    }

    graph = TorchGraph._wrap(load(description)._native, files)
    graph._variants = Variants(description, load, single_runs(trace), pointwise_permissions(traces))
    if ranged:
        graph._layouts = ranged.layouts()
        graph._bytes = ranged.points.greatest_sizes(description["tensors"])
    else:
        graph._layouts = {tensor: layout for tensor, (_, layout) in trace.tensors.items()}
        graph._bytes = {
            tensor: fixed_bytes(trace, tensor) for tensor in (*trace.storages, *trace.tensors)
        }
        graph._bytes |= {new: graph._bytes[kept.ties[new]] for new in kept.assignments}
    graph._known_plans = weakref.WeakSet()
    graph._state, graph._assignments = kept.buffers, kept.assignments
    graph._windows = {
        tensor: (storage.name, description["tensors"][tensor].get("view_offset", 0))
        for tensor, (storage, _) in trace.tensors.items()
    }
    if state is True and not kept.buffers:
        notes.append("state: the program mutates no buffer; name those that the arena should keep")
    for note in notes:
        warnings.warn(note, Note, stacklevel=2)
    return graph
