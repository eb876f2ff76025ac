"""Where a tensor's elements lie in its storage."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import torch
from torch.fx.experimental.symbolic_shapes import free_unbacked_symbols
from torch.utils._python_dispatch import is_traceable_wrapper_subclass

from memplan._errors import BadInputError


def known_size(number: int | torch.SymInt, has_ranges: bool) -> int | None:
    """Over ranges, a formula in the dimensions is known too, and serves as an integer."""
    if isinstance(number, int):
        return number
    if number.node.expr.is_number:
        return int(number.node.expr)
    return number if has_ranges and not free_unbacked_symbols(number) else None


@dataclass(frozen=True)
class Layout:
    """`stride` and `offset` count elements, as PyTorch's do. Over ranges, any may be symbolic.

    A conjugate or negative tensor's values are those of its bytes, conjugated or negated.
    """

    dtype: torch.dtype
    shape: tuple[int, ...]
    stride: tuple[int, ...]
    offset: int
    is_conjugate: bool
    is_negative: bool

    @classmethod
    def of(cls, tensor: torch.Tensor, if_no_size: str, if_no_offset: str, has_ranges: bool) -> Self:
        """Refuses what has no such layout, with the given messages for what is not known."""
        is_special = tensor.is_nested or tensor.is_quantized or tensor.layout != torch.strided
        if is_special or is_traceable_wrapper_subclass(tensor):
            raise BadInputError(
                "a sparse, nested, quantized or wrapper tensor has no single block of bytes; "
                "use plain strided tensors, as sparse=False gives for an embedding, and "
                "run_decompositions() for a wrapper"
            )

        def known(number: int | torch.SymInt, if_unknown: str = if_no_size) -> int:
            size = known_size(number, has_ranges)
            if size is None:
                raise BadInputError(f"{if_unknown} (its shape is {list(tensor.shape)})")
            return size

        shape, stride = (tuple(map(known, each)) for each in (tensor.shape, tensor.stride()))
        offset = known(tensor.storage_offset(), if_no_offset)
        return cls(tensor.dtype, shape, stride, offset, tensor.is_conj(), tensor.is_neg())

    @property
    def span_bytes(self) -> int:
        """From its first element through its last, gaps included."""
        if 0 in self.shape:
            return 0
        last = sum((size - 1) * step for size, step in zip(self.shape, self.stride, strict=True))
        return (last + 1) * int(self.dtype.itemsize)

    @property
    def offset_bytes(self) -> int:
        """An empty tensor's own offset may lie beyond its storage."""
        return self.offset * int(self.dtype.itemsize) if 0 not in self.shape else 0

    @property
    def end_bytes(self) -> int:
        return self.offset_bytes + self.span_bytes

    def mapped(self, function: Callable[[Any], Any]) -> Self:
        """With the function applied to each extent, each stride and the offset."""
        shape, stride = (tuple(map(function, each)) for each in (self.shape, self.stride))
        return replace(self, shape=shape, stride=stride, offset=function(self.offset))

    def lies_like(self, other: Self) -> bool:
        """Whether the same bytes, from the first element of each, hold the same values."""
        # Comparing symbols as numbers would answer for one point only.
        ours, theirs = (each.mapped(str) for each in (self, other))
        if replace(ours, stride=theirs.stride, offset=theirs.offset) != theirs:
            return False
        axes = zip(self.shape, ours.stride, theirs.stride, strict=True)
        return all(str(extent) == "1" or step == other_step for extent, step, other_step in axes)

    def over(self, storage: torch.Tensor) -> torch.Tensor:
        """The tensor of this layout in `storage`, a flat array of bytes."""
        size = storage.shape[0]
        whole_elements = storage[: size - size % self.dtype.itemsize]
        tensor = whole_elements.view(self.dtype).as_strided(self.shape, self.stride, self.offset)
        if self.is_conjugate:
            tensor = tensor.conj()
        if self.is_negative:
            tensor = torch._neg_view(tensor)
        # Autograd forbids some operators, such as `detach_`, on what it knows to be a view.
        return tensor.detach()
