"""Memory that a program's arguments share, although the trace gives each a storage of its own."""

from dataclasses import dataclass
from typing import Self

import torch
from torch._subclasses.fake_tensor import FakeTensor

from memplan._errors import BadInputError
from memplan.torch._effects import storage_key
from memplan.torch._layout import Layout


@dataclass(frozen=True)
class Extent:
    """An example's bytes [`begin`, `end`) in a device or, if it has no data, in a storage."""

    space: torch.device | int
    begin: int
    end: int

    @classmethod
    def of(cls, example: torch.Tensor, layout: Layout) -> Self:
        if isinstance(example, FakeTensor) or example.is_meta:
            space, begin = storage_key(example), layout.offset_bytes
        else:
            # Two storages can wrap the same memory, as those from one NumPy array do.
            space, begin = example.device, example.data_ptr()
        return cls(space, begin, begin + layout.span_bytes)

    def overlaps(self, other: Self) -> bool:
        return self.space == other.space and max(self.begin, other.begin) < min(self.end, other.end)


@dataclass(frozen=True)
class Argument:
    """A tensor that exists before the run. If `is_recorded`, its extent proves nothing apart."""

    name: str
    storage: str
    extent: Extent
    is_external: bool
    is_recorded: bool


def unproven_storages(arguments: list[Argument], updated: set[str]) -> set[str]:
    """The external storages for which a write to one may change another, for all that is known."""
    storages = {each.storage for each in arguments if each.is_external and each.is_recorded}
    return storages if len(storages) > 1 and storages & updated else set()


def overlapping_storages(arguments: list[Argument], updated: set[str]) -> set[str]:
    """Those for which the examples show it. It is refused if one of them moves to the arena."""
    storages = set()
    for written in (each for each in arguments if each.storage in updated):
        for other in arguments:
            if other.storage == written.storage or not other.extent.overlaps(written.extent):
                continue
            if not (written.is_external and other.is_external):
                raise BadInputError(
                    f"{written.name!r} is mutated and shares memory with {other.name!r}, but each "
                    "input gets bytes of its own; make both external, or give examples that are "
                    "apart if the real ones are"
                )
            storages |= {written.storage, other.storage}
    return storages
