"""The dimensions of an exported program: their names, and the values that it accepts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sympy
import torch

from memplan._errors import BadInputError
from memplan._options import Dim
from memplan.torch._program import Program

_NAME = re.compile(r"[^\W\d]\w*")
# PyTorch traces every size as 2 or more, and so checks no lower end up to this.
_UNCHECKED_LEAST = 2


@dataclass(frozen=True)
class Dimension:
    """`most` is None if the program gives no upper end. `place` is where an input first has it."""

    name: str
    least: int
    most: int | None
    place: str

    def check(self, least: int, most: int) -> None:
        accepted = self.least if self.least > _UNCHECKED_LEAST else 0
        if least < accepted or (self.most is not None and most > self.most):
            upper_end = "up" if self.most is None else f"to {self.most}"
            raise BadInputError(
                f"dims: {self.name!r} takes {least}..{most}, but the program accepts it from "
                f"{accepted} {upper_end}; narrow it, or export the program with a wider Dim"
            )


def find_dimensions(
    program: Program, constraints: Mapping[sympy.Expr, Any]
) -> dict[sympy.Symbol, Dimension]:
    dimensions: dict[sympy.Symbol, Dimension] = {}
    # An extent that is a dimension names it better than one that follows from it.
    extents = sorted(_input_extents(program), key=lambda each: not each[2].node.expr.is_Symbol)
    for default_name, place, extent in extents:
        for symbol in sorted(extent.node.expr.free_symbols - dimensions.keys(), key=str):
            if symbol not in constraints:
                raise BadInputError(
                    f"the program has no range for {place}, which is {extent}; export it with a "
                    "Dim there, or give example args instead of dims"
                )
            name = _given_name(symbol, extent.node.shape_env)
            if name is None:
                name = default_name if extent.node.expr.is_Symbol else f"{default_name}_root"
                while any(name == other.name for other in dimensions.values()):
                    name += "_"
            ends = constraints[symbol]
            least = int(max(ends.lower, 0))
            most = int(ends.upper) if ends.upper.is_Integer else None
            dimensions[symbol] = Dimension(name, least, most, place)
    return dimensions


def with_exported_ranges(
    dims: Mapping[str, Dim], where: Sequence[str], dimensions: list[Dimension]
) -> dict[str, Dim]:
    """The user's `dims`, and the program's own range for each dimension that they leave out."""
    known = {each.name for each in dimensions}
    known |= {name for text in [*dims.values(), *where] for name in _NAME.findall(str(text))}
    for name, value in dims.items():
        if name not in known:
            listed = ", ".join(f"{each.name!r} ({each.place})" for each in dimensions)
            remedy = f"it has {listed}" if listed else "export it with a Dim in dynamic_shapes"
            raise BadInputError(f"dims: the program has no dimension {name!r}; {remedy}")
        if isinstance(value, list | tuple | range) or "," in str(value):
            raise BadInputError(
                f"dims: {name!r} is a list, but a graph is one bucket; give a number, a range such "
                "as '1..8' or an expression"
            )

    left_out = [each for each in dimensions if each.name not in dims]
    if endless := [each for each in left_out if each.most is None]:
        listed = ", ".join(f"{each.name!r} ({each.place})" for each in endless)
        ranges = {each.name: f"{each.least}..N" for each in endless}
        raise BadInputError(
            f"the program has no upper end for {listed}; put a number for each N in "
            f"dims={dict(dims) | ranges}, or export it with Dim(max=N)"
        )
    return {each.name: f"{each.least}..{each.most}" for each in left_out} | dict(dims)


def _input_extents(program: Program) -> Iterator[tuple[str, str, torch.SymInt]]:
    """Each symbolic extent or integer, after a name for it and its place in words."""
    for name, example in program.examples.items():
        if isinstance(example, torch.SymInt):
            yield name, f"the input {name!r}", example
        elif isinstance(example, torch.Tensor):
            for axis, extent in enumerate(example.shape):
                if isinstance(extent, torch.SymInt):
                    yield f"{name}_dim{axis}", f"axis {axis} of {name!r}", extent


def _given_name(symbol: sympy.Symbol, shape_env: Any) -> str | None:
    """The name of the user's `Dim`. A saved program has lost it."""
    given = shape_env.source_name_to_debug_name
    for source in shape_env.var_to_sources.get(symbol, []):
        name: str = given.get(source.name, "")
        if name.isidentifier():
            return name
        # The root of a derived `Dim` that no input has by itself.
        if isinstance(source, torch._dynamo.source.ConstantSource) and given:
            return str(source.source_name)
    return None
