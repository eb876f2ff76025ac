"""The memories to plan for, and what a plan says of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Memory:
    """One of several memories. Every memory but the last needs a `capacity`.

    `alignment` divides every offset in it, and its default is the plan's.
    """

    name: str
    capacity: int | str | None = None
    alignment: int | str | None = None

    def __str__(self) -> str:
        """As the command line takes it."""
        capacity = "" if self.capacity is None else f"={self.capacity}"
        alignment = "" if self.alignment is None else f"@{self.alignment}"
        return f"{self.name}{capacity}{alignment}"


@dataclass(frozen=True, kw_only=True)
class ReservedRange:
    """A range of an arena that no tensor may take. `memory` is needed only if there are several."""

    offset: int
    bytes: int
    memory: str | None = None

    def __str__(self) -> str:
        """As the command line takes it."""
        memory = f"{self.memory}:" if self.memory else ""
        return f"{memory}{self.offset}:{self.bytes}"


@dataclass(frozen=True, kw_only=True)
class PlannedMemory:
    """One of a plan's memories. Each has an arena of its own."""

    name: str
    arena_bytes: int
    alignment: int
    base_alignment: int
    capacity: int | None


Memories: TypeAlias = Mapping[str, int | str | None] | Sequence[Memory | str]


def memory_texts(memories: Memories) -> list[str]:
    if isinstance(memories, Mapping):
        return [str(Memory(name, capacity)) for name, capacity in memories.items()]
    return [str(memories)] if isinstance(memories, str | Memory) else [*map(str, memories)]
