"""Times a trace's kernels one at a time, on made-up operands of the real layouts."""

import statistics
import time
from typing import Any

import torch
from torch.utils import _pytree as pytree

from memplan.torch._costs import estimate, only_makes_views
from memplan.torch._effects import Kernel, tensors_in
from memplan.torch._trace import Trace

_TIMED_RUNS = 5

# A kernel is timed once in a process, so that planning a program again gives the same plan.
_seconds_by_signature: dict[str, float | None] = {}


def measured_costs(trace: Trace) -> dict[str, float]:
    """Seconds for each call. What cannot be timed gets its estimate, scaled as the others' were."""
    times = {kernel: _seconds(kernel) for call in trace.calls for kernel in call.kernels}
    timed = {kernel: seconds for kernel, seconds in times.items() if seconds}
    scale = sum(timed.values()) / sum(map(estimate, timed)) if timed else 1
    return {
        call.node.name: sum(timed.get(each) or scale * estimate(each) for each in call.kernels)
        for call in trace.calls
    }


def _seconds(kernel: Kernel) -> float | None:
    """Running a kernel that keeps its order would draw random numbers, or have other effects."""
    arguments = kernel.args, kernel.kwargs
    is_meta = any(tensor.is_meta for tensor in tensors_in((arguments, kernel.result)))
    symbols = torch.SymInt | torch.SymFloat | torch.SymBool
    needs_data = any(isinstance(leaf, symbols) for leaf in pytree.tree_leaves(arguments))
    if kernel.keeps_order or is_meta or needs_data or only_makes_views(kernel):
        return None
    described = pytree.tree_map_only(torch.Tensor, _signature_of, arguments)
    signature = repr((kernel.operator, described, torch.get_num_threads()))
    if signature not in _seconds_by_signature:
        _seconds_by_signature[signature] = _time(kernel)
    return _seconds_by_signature[signature]


def _signature_of(tensor: torch.Tensor) -> tuple[Any, ...]:
    return tensor.dtype, tensor.device, tensor.shape, tensor.stride()


def _time(kernel: Kernel) -> float | None:
    args, kwargs = pytree.tree_map_only(torch.Tensor, _made_up, (kernel.args, kernel.kwargs))
    devices = {tensor.device for tensor in tensors_in((args, kernel.result))}
    accelerators = [device for device in devices if device.type != "cpu"]

    def run() -> float:
        start = time.perf_counter()
        kernel.operator(*args, **kwargs)
        for device in accelerators:
            torch.accelerator.synchronize(device)
        return time.perf_counter() - start

    try:
        with torch.no_grad(), torch._C._DisableAutocast():
            run()  # The first run also chooses and prepares the kernel.
            return statistics.median(run() for _ in range(_TIMED_RUNS))
    except (RuntimeError, IndexError):
        # It refuses these values, as integer division and Cholesky's method do.
        return None


def _made_up(like: torch.Tensor) -> torch.Tensor:
    """Zero is a valid index, and one half is within the domain of most functions."""
    tensor = torch.empty_strided(like.shape, like.stride(), dtype=like.dtype, device=like.device)
    elements = tensor.untyped_storage().nbytes() // like.dtype.itemsize
    tensor.as_strided([elements], [1]).fill_(0.5 if like.is_floating_point() else 0)
    return tensor
