"""Dropout as a mask that is drawn once, and products that may be computed again."""

from typing import Any

import torch

aten = torch.ops.aten


def _dropout(x: torch.Tensor, p: float, train: bool | None) -> Any:
    if train is False or not 0 < p < 1 or not x.is_floating_point():
        return NotImplemented
    # The eager kernel draws its numbers in the order of the operand's memory.
    order = x.dim_order()
    drawn = aten.bernoulli.p(torch.empty_like(x.permute(order), dtype=torch.bool), 1 - p)
    mask = drawn.permute([order.index(axis) for axis in range(x.dim())])
    return _masked(x, mask, 1 / (1 - p)), mask


def _masked(x: torch.Tensor, mask: torch.Tensor, scale: float) -> torch.Tensor:
    # A CPU's kernel would convert the mask in a temporary that the plan does not see.
    factor = mask.to(x.dtype) if x.device.type == "cpu" else mask
    return x * factor * scale


SPLIT_DROPOUT = {
    aten.native_dropout.default: _dropout,
    aten.native_dropout_backward.default: _masked,
}
