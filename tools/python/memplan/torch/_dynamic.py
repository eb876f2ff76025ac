"""Graphs with symbolic sizes, which Dynamo makes once a size has changed.

Such a graph is planned at the sizes of the call that compiled it. Guards then let it serve only
calls in which no tensor is larger, so the peak can only be lower.
"""

from typing import Any

import torch
from torch.fx.experimental.symbolic_shapes import free_unbacked_symbols

from memplan._errors import BadInputError
from memplan.torch._effects import tensors_in
from memplan.torch._layout import Layout

_UNKNOWN = (
    "the size of an input or an output depends on data, or is marked as unbacked; use a fixed-size "
    "form, such as torch.where, or mark_dynamic"
)


def at_current_sizes(value: Any) -> Any:
    """A placeholder's value without symbols. A tensor is made in the active fake mode."""
    if not isinstance(value, torch.Tensor):
        return _current(value)
    layout = Layout.of(value, _UNKNOWN, _UNKNOWN, has_ranges=True).mapped(_current)
    return layout.over(torch.empty(layout.end_bytes, dtype=torch.uint8, device=value.device))


def guard_no_larger(module: torch.fx.GraphModule) -> None:
    tensors = tensors_in([node.meta.get("val") for node in module.graph.nodes])
    sizes = (tensor.untyped_storage().nbytes() for tensor in tensors)
    distinct = {size.node.expr: size for size in sizes if _is_backed(size)}
    for size in distinct.values():
        bool(size <= _current(size))  # Deciding a comparison records it as a guard.


def guard_exact_sizes(module: torch.fx.GraphModule) -> None:
    """Dynamo gives each symbol a placeholder of its own."""
    for node in module.graph.find_nodes(op="placeholder"):
        if _is_backed(size := node.meta.get("example_value")):
            int(size)


def _is_backed(size: Any) -> bool:
    return isinstance(size, torch.SymInt) and not free_unbacked_symbols(size)


def _current(number: Any) -> Any:
    if not isinstance(number, torch.SymInt | torch.SymFloat | torch.SymBool):
        return number
    if number.node.hint is None:
        raise BadInputError(_UNKNOWN)
    return number.node.hint
