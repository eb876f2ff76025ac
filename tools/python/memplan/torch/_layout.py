"""Where a tensor's elements lie in its storage."""

from dataclasses import dataclass
from typing import Self

import torch
from torch.utils._python_dispatch import is_traceable_wrapper_subclass

from memplan._errors import BadInputError


@dataclass(frozen=True)
class Layout:
    """`stride` and `offset` count elements, as PyTorch's do.

    A conjugate or negative tensor's values are those of its bytes, conjugated or negated.
    """

    dtype: torch.dtype
    shape: tuple[int, ...]
    stride: tuple[int, ...]
    offset: int
    is_conjugate: bool
    is_negative: bool

    @classmethod
    def of(cls, tensor: torch.Tensor, if_no_size: str, if_no_offset: str) -> Self:
        """Refuses what has no such layout, with the given messages for what is symbolic."""
        is_special = tensor.is_nested or tensor.is_quantized or tensor.layout != torch.strided
        if is_special or is_traceable_wrapper_subclass(tensor):
            raise BadInputError(
                "a sparse, nested, quantized or wrapper tensor has no single block of bytes; "
                "use plain strided tensors, as run_decompositions() gives for a wrapper"
            )

        def known(number: int | torch.SymInt, if_symbolic: str = if_no_size) -> int:
            if isinstance(number, int):
                return number
            if not number.node.expr.is_number:
                raise BadInputError(f"{if_symbolic} (its shape is {list(tensor.shape)})")
            return int(number.node.expr)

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
        return self.offset * int(self.dtype.itemsize) if self.span_bytes else 0

    def over(self, storage: torch.Tensor) -> torch.Tensor:
        """The tensor of this layout in `storage`, a flat array of bytes."""
        whole_elements = storage[: len(storage) - len(storage) % self.dtype.itemsize]
        tensor = whole_elements.view(self.dtype).as_strided(self.shape, self.stride, self.offset)
        if self.is_conjugate:
            tensor = tensor.conj()
        if self.is_negative:
            tensor = torch._neg_view(tensor)
        # Autograd forbids some operators, such as `detach_`, on what it knows to be a view.
        return tensor.detach()
