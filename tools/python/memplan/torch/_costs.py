"""What one run of each node costs: an estimate, or times that were measured."""

import math
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import torch
from torch.utils import _pytree as pytree
from torch.utils.flop_counter import flop_registry

from memplan._errors import BadInputError
from memplan.torch._effects import Kernel, storage_key, tensors_in
from memplan.torch._trace import Trace

# Turns an extent, which is symbolic over ranges, into the number to estimate for.
Number: TypeAlias = Callable[[Any], int]

# Bytes and operations a second, roughly those of a CPU's core and of a data-centre GPU.
_CPU_SPEEDS = (15e9, 120e9)
_ACCELERATOR_SPEEDS = (2e12, 200e12)
_SECONDS_TO_DISPATCH = 2e-6

# These read, of their first operand, only as much as they write.
_GATHERS = {"embedding", "gather", "index", "index_select", "take"}


def estimated_costs(trace: Trace, number: Number = int) -> dict[str, float]:
    """Seconds for each call."""
    return {
        call.node.name: sum(estimate(kernel, number) for kernel in call.kernels)
        for call in trace.calls
    }


def estimate(kernel: Kernel, number: Number = int) -> float:
    """The longer of the times for its arithmetic and for its traffic with memory."""
    if only_makes_views(kernel):
        return 0
    operands, results = tensors_in((kernel.args, kernel.kwargs)), tensors_in(kernel.result)
    read = [_distinct_bytes(tensor, number) for tensor in operands]
    written = sum(_distinct_bytes(tensor, number) for tensor in results)
    if kernel.operator.name().removeprefix("aten::").partition(".")[0] in _GATHERS:
        read[0] = min(read[0], written)

    is_on_cpu = all(tensor.device.type == "cpu" for tensor in operands + results)
    bandwidth, arithmetic = _CPU_SPEEDS if is_on_cpu else _ACCELERATOR_SPEEDS
    busy = max((sum(read) + written) / bandwidth, _operations(kernel, number) / arithmetic)
    return _SECONDS_TO_DISPATCH + busy


def only_makes_views(kernel: Kernel) -> bool:
    operands = {storage_key(tensor) for tensor in tensors_in((kernel.args, kernel.kwargs))}
    is_new = (storage_key(tensor) not in operands for tensor in tensors_in(kernel.result))
    return not kernel.has_effect and not any(is_new)


def checked_costs(given: Mapping[str, float], trace: Trace) -> dict[str, float]:
    """A node that writes no byte may be left out."""
    names = {call.node.name for call in trace.calls}
    for name, time in given.items():
        if name not in names:
            raise BadInputError(f"costs: no operator is named {name!r}; use the nodes' names")
        if not 0 <= time < math.inf:
            raise BadInputError(
                f"costs: {name!r} has the time {time}; give a number that is 0 or more"
            )
    for call in trace.calls:
        if (call.created or call.updates) and call.node.name not in given:
            raise BadInputError(
                f"costs: {call.node.name!r} has no time; give one for each node that writes a "
                'tensor, or let costs="measured" take them'
            )
    return {name: float(given.get(name, 0)) for name in names}


def _distinct_bytes(tensor: torch.Tensor, number: Number) -> int:
    """An expanded tensor's repeats come from the cache."""
    axes = zip(tensor.shape, tensor.stride(), strict=True)
    extents = [number(extent) for extent, step in axes if number(step) != 0]
    return math.prod(extents) * int(tensor.dtype.itemsize)


def _operations(kernel: Kernel, number: Number) -> int:
    formula = flop_registry.get(getattr(kernel.operator, "overloadpacket", None))
    if formula is None:
        return 0

    def fixed(leaf: Any) -> Any:
        if isinstance(leaf, torch.Tensor):
            return torch.empty([*map(number, leaf.shape)], dtype=leaf.dtype, device="meta")
        return number(leaf) if isinstance(leaf, torch.SymInt) else leaf

    args, kwargs, result = pytree.tree_map(fixed, (kernel.args, kernel.kwargs, kernel.result))
    return int(formula(*args, **kwargs, out_val=result))
