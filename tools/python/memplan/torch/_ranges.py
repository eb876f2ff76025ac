"""One description for all the regions of a program's ranges, and its layouts at any point."""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, SupportsIndex

import sympy
import torch

from memplan._errors import BadInputError
from memplan._options import Dim
from memplan.torch._costs import estimated_costs
from memplan.torch._dimensions import find_dimensions, with_exported_ranges
from memplan.torch._formula import FormulaWriter, symbol_named
from memplan.torch._layout import Layout
from memplan.torch._points import Points, sized
from memplan.torch._program import Program
from memplan.torch._regions import Region, condition_text, point_text, trace_regions
from memplan.torch._trace import Call, Trace


@dataclass(frozen=True)
class RangedLayouts:
    """For each region, its conditions and its layouts, whose numbers are formulas."""

    points: Points
    regions: list[tuple[list[sympy.Basic], dict[str, Layout]]]

    def at(self, name: str, point: Mapping[str, SupportsIndex]) -> Layout:
        if not point:
            return self._fixed(name)
        values = tuple(self.points.values_at(point).items())
        layouts = next(
            layouts
            for conditions, layouts in self.regions
            if all(_evaluate(condition, values) for condition in conditions)
        )
        return layouts[name].mapped(lambda formula: int(_evaluate(formula, values)))

    def _fixed(self, name: str) -> Layout:
        def number(formula: sympy.Basic) -> int:
            if formula.free_symbols or any(each[name] != layout for _, each in self.regions):
                raise BadInputError(f"the layout of {name!r} varies; give this run's sizes as dims")
            return int(formula)

        layout = self.regions[0][1][name]
        return layout.mapped(number)


@functools.lru_cache(maxsize=4096)
def _evaluate(formula: sympy.Basic, values: tuple[tuple[str, int], ...]) -> Any:
    return formula.xreplace({symbol_named(name): sympy.Integer(value) for name, value in values})


class RangedTrace:
    """`trace` has the structure that holds at every point. Its sizes are those of one region."""

    def __init__(
        self,
        program: Program,
        constraints: Mapping[sympy.Expr, Any],
        dims: Mapping[str, Dim],
        where: Sequence[str],
    ) -> None:
        dimensions = find_dimensions(program, constraints)
        all_dims = with_exported_ranges(dims, where, list(dimensions.values()))
        if not dimensions:
            raise BadInputError(
                "dims: every input of the program has a fixed size; leave dims out, or export it "
                "with a named Dim in dynamic_shapes. Dim.AUTO lets export choose a fixed size"
            )
        names = list(dict.fromkeys(each.name for each in dimensions.values()))
        self.points = Points(names, all_dims, where)
        for dimension in dimensions.values():
            dimension.check(*self.points.bounds[dimension.name])

        self._regions = trace_regions(program, dimensions, self.points)
        self._writer = FormulaWriter(self.points.bounds)
        self._conditions = [condition_text(each, self._writer) for each in self._regions]
        self.traces = [each.trace for each in self._regions]
        self.trace = replace(self.traces[0], calls=_common_calls(self._regions))

    def sizes(self, name: str) -> dict[str, Any]:
        """The keys of the graph format that say where a tensor's bytes are."""
        if name in self.trace.storages:
            return self._size(name, lambda trace: trace.storages[name].bytes)

        def layout(trace: Trace) -> Layout:
            return trace.tensors[name][1]

        start, *others = {each.formula(layout(each.trace).offset_bytes) for each in self._regions}
        if not others and start.is_Integer:
            span = self._size(name, lambda trace: layout(trace).span_bytes)
            return span | {"view_offset": int(start)}
        # A plan has one offset for it, so it is listed from the start of its storage.
        reach = self._size(name, lambda trace: layout(trace).end_bytes)
        return reach | {"view_offset": 0}

    def costs(self) -> dict[str, float]:
        """Estimated with every dimension at its greatest."""
        greatest = tuple((name, most) for name, (_, most) in self.points.bounds.items())
        highest = self._regions[0]

        def number(size: int | torch.SymInt) -> int:
            return max(int(_evaluate(highest.formula(size), greatest)), 0)

        return estimated_costs(highest.trace, number)

    def layouts(self) -> RangedLayouts:
        def layouts_in(region: Region) -> dict[str, Layout]:
            tensors = region.trace.tensors.items()
            return {name: layout.mapped(region.formula) for name, (_, layout) in tensors}

        regions = [(each.conditions, layouts_in(each)) for each in self._regions]
        return RangedLayouts(self.points, regions)

    def _size(self, name: str, size_in: Callable[[Trace], int | torch.SymInt]) -> dict[str, Any]:
        formulas = [each.formula(size_in(each.trace)) for each in self._regions]
        try:
            *texts, last = map(self._writer.number, formulas)
        except BadInputError as error:
            raise BadInputError(f"tensor {name!r}: {error}") from None
        if all(text == last for text in texts):
            return sized(last)
        pairs = zip(texts, self._conditions, strict=False)
        return sized("".join(f"{text} if {condition} else " for text, condition in pairs) + last)


def _common_calls(regions: list[Region]) -> list[Call]:
    """Each call, with every effect that it has in any region."""
    first = regions[0]
    for other in regions[1:]:
        for ours, theirs in zip(first.trace.calls, other.trace.calls, strict=True):
            if _storages_of(ours, first.trace) != _storages_of(theirs, other.trace):
                raise BadInputError(
                    f"node {ours.node.name!r} has other results at {point_text(first.point)} than "
                    f"at {point_text(other.point)}, so no one plan holds at both; narrow dims, and "
                    "plan the parts as buckets"
                )
    for region in regions:
        _refuse_written_copies(region)

    def joined(calls: tuple[Call, ...]) -> Call:
        return replace(
            calls[0],
            reads=list(dict.fromkeys(name for call in calls for name in call.reads)),
            updates=list(dict.fromkeys(name for call in calls for name in call.updates)),
            keeps_order=any(call.keeps_order for call in calls),
            is_barrier=any(call.is_barrier for call in calls),
        )

    return [joined(calls) for calls in zip(*(each.trace.calls for each in regions), strict=True)]


def _storages_of(call: Call, trace: Trace) -> dict[str, str]:
    return {name: trace.tensors[name][0].name for name in call.results}


def _refuse_written_copies(region: Region) -> None:
    """A copy serves for a view only while neither it nor its source changes."""
    written_later: dict[str, str] = {}
    for call in reversed(region.trace.calls):
        for name, source in call.copied.items():
            if writer := written_later.get(name) or written_later.get(source):
                raise BadInputError(
                    f"{name!r} is a view of {source!r} at {point_text(region.point)} but a copy at "
                    f"other sizes, and {writer!r} mutates one of them; clone() it, call "
                    "run_decompositions(), or leave that point out with dims or where"
                )
        written_later |= dict.fromkeys(call.updates, call.node.name)
