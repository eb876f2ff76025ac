"""The peak of the memory that a function allocates on one device, from PyTorch's profiler."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import torch
from torch._C._profiler import _EventType
from torch.profiler import ProfilerActivity, profile


@dataclass(frozen=True)
class Peak:
    """`tensors` leaves out each block that one operator both allocates and frees."""

    total: int
    tensors: int


@dataclass(frozen=True)
class _Change:
    time: int
    device: str
    address: int
    bytes: int
    # The outermost ATen operator that was running.
    operator: Any


def peak_of(function: Callable[[], object], device: str = "cpu") -> Peak:
    """`device` is a type of device, such as "cuda"."""
    # The profiler misses some of what is freed on the thread that runs a GPU's backward pass.
    with (
        torch.autograd.set_multithreading_enabled(False),
        profile(activities=[ProfilerActivity.CPU], profile_memory=True) as profiler,
    ):
        function()
    roots = profiler.profiler.kineto_results.experimental_event_tree()
    changes = [change for change in _changes_under(roots, None) if change.device == device]
    changes.sort(key=lambda change: change.time)

    live: dict[int, _Change] = {}
    own, temporary = [], set()
    for change in changes:
        if change.bytes > 0:
            live[change.address] = change
        elif (allocation := live.pop(change.address, None)) is None:
            continue  # The block is older than the call.
        elif change.operator is not None and change.operator is allocation.operator:
            temporary |= {id(allocation), id(change)}
        own.append(change)
    lasting = [change for change in own if id(change) not in temporary]
    return Peak(total=_highest(own), tensors=_highest(lasting))


def _highest(changes: list[_Change]) -> int:
    return max(itertools.accumulate(change.bytes for change in changes), default=0)


def _changes_under(events: list[Any], operator: Any) -> Iterator[_Change]:
    for event in events:
        if event.tag == _EventType.Allocation:
            fields = event.extra_fields
            place = fields.device.type, fields.ptr
            yield _Change(event.start_time_ns, *place, fields.alloc_size, operator)
        is_outermost = operator is None and event.name.startswith("aten::")
        yield from _changes_under(event.children, event if is_outermost else operator)
