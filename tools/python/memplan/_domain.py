"""Ranges of dimensions."""

from dataclasses import dataclass
from typing import Self

from memplan import _native


@dataclass(frozen=True, kw_only=True)
class DimDomain:
    """The values of the dimensions for which one set of offsets holds.

    `ranges` has the least and the greatest value of each. `derived` has an expression for each
    dimension that follows from others, and the conditions of `where` leave points out.
    """

    ranges: dict[str, tuple[int, int]]
    derived: dict[str, str]
    where: tuple[str, ...]

    @classmethod
    def _of(cls, native: _native.DimDomain) -> Self:
        return cls(ranges=native.ranges(), derived=native.derived, where=tuple(native.where))
