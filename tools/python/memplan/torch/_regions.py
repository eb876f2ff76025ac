"""Traces a program over ranges of its dimensions.

A trace runs on symbols that have the values of one point. PyTorch records each comparison that
it decides by those values, so the trace holds in the region where all of them come out the same.
The prover then finds a point that no region has yet, until there is none. Nothing is taken from
the formulas of the export, which assume that no size is 0 or 1.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import sympy
import torch
from torch._dispatch.python import enable_python_dispatcher
from torch._dynamo.source import ConstantSource
from torch.fx.experimental.symbolic_shapes import DimDynamic
from torch.utils._sympy.interp import sympy_interp
from torch.utils._sympy.reference import PythonReferenceAnalysis

from memplan._errors import BadInputError
from memplan.torch._dimensions import Dimension
from memplan.torch._formula import FormulaWriter, negation, symbol_named
from memplan.torch._points import Points
from memplan.torch._program import Program
from memplan.torch._trace import Trace, fake_mode, trace_program

_MOST_REGIONS = 256
# PyTorch's rules for symbols assume this much, so each smaller value is traced as a number.
_LEAST_SYMBOLIC = 2


@dataclass(frozen=True)
class Region:
    """`trace` holds wherever all the `conditions` do, as they do at `point`."""

    point: dict[str, int]
    trace: Trace
    conditions: list[sympy.Basic]
    # From the symbols of the trace to those that have the dimensions' names.
    renaming: dict[sympy.Symbol, sympy.Symbol]

    def formula(self, size: int | torch.SymInt) -> sympy.Expr:
        if isinstance(size, int):
            return sympy.Integer(size)
        return size.node.expr.xreplace(self.renaming)


def point_text(point: Mapping[str, int]) -> str:
    return ", ".join(f"{name}={value}" for name, value in point.items())


def condition_text(region: Region, writer: FormulaWriter) -> str:
    return " and ".join(map(writer.condition, region.conditions or [sympy.true]))


def trace_regions(
    program: Program, dimensions: Mapping[sympy.Symbol, Dimension], points: Points
) -> list[Region]:
    """Regions that cover the points. A result that is new in one of them is new in all."""
    writer = FormulaWriter(points.bounds)
    regions: list[Region] = []
    owners: set[str] = set()
    while points.has_any(rest := _outside(regions, writer)):
        point = points.highest(rest)
        if len(regions) == _MOST_REGIONS:
            raise BadInputError(
                f"the program's shapes follow other rules in more than {_MOST_REGIONS} parts of "
                f"the ranges, such as at {point_text(point)}; narrow dims"
            )
        try:
            region = _trace_at(point, program, dimensions, points, owners)
        except BadInputError as error:
            remedy = ", which dims or where can leave out" if regions else ""
            raise BadInputError(f"{error}. That is at {point_text(point)}{remedy}") from error
        owners.update(name for call in region.trace.calls for name in call.created)
        # One that took any of these for a view must be traced again.
        regions = [each for each in [*regions, region] if not _has_view_among(owners, each.trace)]
    return regions


def _outside(regions: list[Region], writer: FormulaWriter) -> str:
    return " and ".join(["0==0", *(negation(condition_text(each, writer)) for each in regions)])


def _has_view_among(names: set[str], trace: Trace) -> bool:
    return any(name in trace.tensors and name not in trace.storages for name in names)


def _trace_at(
    point: dict[str, int],
    program: Program,
    dimensions: Mapping[sympy.Symbol, Dimension],
    points: Points,
    owners: set[str],
) -> Region:
    mode = fake_mode()
    shape_env = mode.shape_env
    sizes: dict[str, int | torch.SymInt] = {}
    renaming = {}
    conditions = []
    for name, value in point.items():
        least, most = points.bounds[name]
        least = max(least, _LEAST_SYMBOLIC)
        if value < least or least == most:
            sizes[name] = value
            conditions.append(sympy.Eq(symbol_named(name), value))
            continue
        symbol = shape_env.create_symbol(value, ConstantSource(name), DimDynamic.DYNAMIC)
        shape_env.constrain_symbol_range(symbol, least, most)
        sizes[name] = shape_env.create_symintnode(symbol, hint=value)
        renaming[symbol] = symbol_named(name)
        conditions.append(symbol_named(name) >= least)

    values = {symbol: sizes[dimension.name] for symbol, dimension in dimensions.items()}
    with mode:
        inputs = {name: _resized(name, program.examples[name], values) for name in program.recorded}
    resized = replace(program, examples=program.examples | inputs, has_ranges=True)
    # Many operators take symbols only through their Python rules.
    with enable_python_dispatcher():
        trace = trace_program(resized, mode, owners)
    conditions += [each.xreplace(renaming) for each in _assumptions(shape_env, set(renaming))]
    return Region(point, trace, _needed(conditions, points), renaming)


def _resized(name: str, example: Any, values: Mapping[sympy.Symbol, Any]) -> Any:
    """A recorded input, with these values for the symbols of the export."""

    def value_of(size: int | torch.SymInt) -> Any:
        if isinstance(size, int):
            return size
        if not size.node.expr.free_symbols <= values.keys():
            raise BadInputError(
                f"the strides of {name!r} do not follow from its shape; export the program with a "
                "contiguous example"
            )
        return sympy_interp(PythonReferenceAnalysis, values, size.node.expr)

    if isinstance(example, torch.SymInt):
        return value_of(example)
    if not isinstance(example, torch.Tensor) or not example._has_symbolic_sizes_strides:
        return example
    shape, stride = (list(map(value_of, each)) for each in (example.shape, example.stride()))
    if any(extent < 0 for extent in shape):
        raise BadInputError(f"the input {name!r} has a negative extent")
    tensor = torch.empty_strided(shape, stride, dtype=example.dtype, device=example.device)
    tensor = tensor.conj() if example.is_conj() else tensor
    return torch._neg_view(tensor) if example.is_neg() else tensor


def _assumptions(shape_env: Any, symbols: set[sympy.Symbol]) -> list[sympy.Basic]:
    """All that the trace took for true of the dimensions, in the order that it did."""
    deferred = [each for group in shape_env.deferred_runtime_asserts.values() for each in group]
    assumed = [each.expr for each in [*shape_env.guards, *deferred]]
    assumed += [sympy.Eq(symbol, value) for symbol, value in shape_env.replacements.items()]
    return [each for each in assumed if each.free_symbols <= symbols]


def _needed(conditions: list[sympy.Basic], points: Points) -> list[sympy.Basic]:
    """Those that do not follow from the ranges and the ones before. Most do."""
    writer = FormulaWriter(points.bounds)
    needed: dict[str, sympy.Basic] = {}
    for condition in dict.fromkeys(conditions):
        try:
            text = writer.condition(condition)
        except BadInputError as error:
            raise BadInputError(f"the shapes depend on whether {condition}, but {error}") from None
        if points.has_any(" and ".join([*needed, negation(text)])):
            needed[text] = condition
    return list(needed.values())
