"""A plan's memory, and the devices that can hold it."""

import math
import operator
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memplan import _native
from memplan._errors import BadInputError
from memplan._plan import Placement, Plan, native_of
from memplan._wrapper import Wrapper

# NumPy's own limit.
_MOST_EXTENTS = 64

# In DLPack's numbering.
_HOST = (1, 0)
_NO_SYNCHRONISATION = -1


class ArenaTensor(Wrapper[Any]):
    """A tensor's bytes in an arena, which it keeps alive.

    `numpy.from_dlpack`, `torch.from_dlpack` and `cupy.from_dlpack` take it without a copy. The
    array that they return keeps the arena alive too. With `copy=True` it is a copy instead, or
    `BufferError` is raised if NumPy cannot make one, as on a GPU.
    """

    _address: int

    @property
    def address(self) -> int:
        """Where it starts, on the arena's device."""
        return self._address

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[Any, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        # Some releases of nanobind ignore all of these but `max_version`.
        device = self.__dlpack_device__()
        if dl_device is not None and _device_numbers(dl_device) != device:
            raise BufferError(
                f"the tensor is on DLPack device {device}, not {_device_numbers(dl_device)}; "
                "take it where it is, and move the array that you get"
            )
        # On a GPU any stream will do, since an arena queues no work that it could wait for.
        if device == _HOST and stream not in (None, _NO_SYNCHRONISATION):
            raise BufferError("the tensor is on the host, which has no streams; pass stream=None")
        if copy:
            return self._export_copy(max_version)
        return self._native.__dlpack__(max_version=max_version)

    def _export_copy(self, max_version: tuple[int, int] | None) -> Any:
        try:
            shared: Any = np.from_dlpack(self)
        except (BufferError, RuntimeError) as error:
            raise BufferError(
                "only a tensor on the host, of a type that NumPy has, can be exported as a copy; "
                "take it without copy=True, and copy the array that you get"
            ) from error
        if np.lib.NumpyVersion(np.__version__) < "2.1.0":
            return shared.copy().__dlpack__()
        # This also sets the capsule's flag that says that it is a copy.
        return shared.__dlpack__(max_version=max_version, copy=True)

    def __dlpack_device__(self) -> tuple[int, int]:
        device_type, index = self._native.__dlpack_device__()
        return device_type, index

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        shared = np.from_dlpack(self)
        if copy is None:
            return np.asarray(shared, dtype)
        return np.array(shared, dtype, copy=copy)


def _device_numbers(device: tuple[Any, int]) -> tuple[int, int]:
    kind, index = device
    return kind.value if isinstance(kind, Enum) else kind, index


class Arena:
    """One allocation that holds every tensor of a plan. Its bytes start undefined.

    `device` is "host" (or "cpu"), "cuda" or "cuda:N". Addresses never change. A plan with several
    memories takes a device for each, as {"sram": "cuda", "dram": "host"}, and gets an allocation
    for each.
    """

    def __init__(self, plan: Plan, device: str | Mapping[str, str] = "host") -> None:
        self._plan = plan
        self._native = _native.make_arena(native_of(plan), _gpu_of_each_memory(plan, device))

    @property
    def plan(self) -> Plan:
        """The plan that it was made for."""
        return self._plan

    @property
    def device(self) -> str:
        """Either "host" or "cuda:N". With several memories, it is the first one's."""
        return self._native.device(0)

    @property
    def address(self) -> int:
        """Where it starts, in its first memory: a multiple of the plan's `base_alignment`."""
        return self._native.address(0)

    @property
    def addresses(self) -> dict[str, int]:
        """Where it starts in each of the plan's memories."""
        return {each.name: self._native.address(i) for i, each in enumerate(self._plan.memories)}

    def tensor(
        self,
        name: str | Placement,
        dtype: object = None,
        shape: Sequence[int] | None = None,
        *,
        graph: int = 0,
    ) -> ArenaTensor:
        """The tensor `name` of one of the plan's graphs, as a dense row-major array.

        A plan holds sizes, not types. `dtype` is a name such as "f16", or NumPy's or PyTorch's own
        object; the default is bytes. Names count bits, unlike NumPy's codes: "i8" is int8. `shape`
        must match the tensor's size exactly. If the size varies, a smaller shape is allowed.
        Without a shape the array is flat. You may pass one of a graph's `instances` instead of a
        name.
        """
        if not 0 <= graph < len(self._plan.graphs):
            raise IndexError(f"there is no graph {graph}; the plan has {len(self._plan.graphs)}")
        placement = self._plan.graphs[graph]._placement(name)
        name = placement.name
        type_name = "u8" if dtype is None else _dtype_name(dtype)
        element = _native.element_bytes(type_name)
        extents = [placement.bytes // element] if shape is None else [*map(operator.index, shape)]
        if len(extents) > _MOST_EXTENTS:
            raise BadInputError(
                f"the shape has {len(extents)} extents; use {_MOST_EXTENTS} at most"
            )
        spare = placement.bytes - math.prod(extents) * element
        varies = placement.size is not None or placement.is_bounded
        if min(extents, default=0) < 0 or spare < 0 or (spare > 0 and not varies):
            raise BadInputError(
                f"{name!r} has {placement.bytes} bytes, which is not {type_name} of shape "
                f"{tuple(extents)}; give the type and shape that were planned"
            )

        # An empty tensor may be pinned anywhere.
        offset = placement.offset if placement.bytes > 0 else 0
        memory = list(self.addresses).index(placement.memory) if placement.memory else 0
        address = self._native.address(memory) + offset
        if address % element != 0:
            raise BadInputError(
                f"{name!r} is at offset {offset}, which is misaligned for {type_name}; "
                f"plan with align={element} or more"
            )
        tensor = ArenaTensor._wrap(self._native.view(memory, offset, type_name, extents))
        tensor._address = address
        return tensor

    def __repr__(self) -> str:
        return f"<Arena of {self._plan.arena_bytes} bytes on {self.device}>"


def _gpu_of_each_memory(plan: Plan, device: str | Mapping[str, str]) -> list[int | None]:
    names = [memory.name for memory in plan.memories]
    if not isinstance(device, Mapping) and len(names) < 2:
        return [gpu_index(device)]
    if not names:
        raise BadInputError("the plan names no memories; give one device, such as 'host'")
    if not isinstance(device, Mapping) or device.keys() != set(names):
        example = dict.fromkeys(names, "host")
        raise BadInputError(f"give a device for each of the plan's memories, as in {example}")
    return [gpu_index(device[name]) for name in names]


def gpu_index(device: object) -> int | None:
    if str(device) in ("host", "cpu"):
        return None
    if gpu := re.fullmatch(r"cuda(?::([0-9]{1,9}))?", str(device)):
        return int(gpu[1] or 0)
    raise BadInputError(f"unknown device {device!r}; use 'host', 'cuda' or 'cuda:N'")


def _dtype_name(dtype: Any) -> str:
    if isinstance(dtype, str) or str(dtype).startswith("torch."):
        return str(dtype).removeprefix("torch.")
    described = np.dtype(dtype)
    # NumPy's name leaves the byte order out.
    return str(described.name if described.isnative else described)


@dataclass(frozen=True, kw_only=True)
class Gpu:
    """A GPU that the driver shows. `device` is what `Arena` takes, and `name` is the product's."""

    device: str
    name: str
    memory_bytes: int
    compute_capability: tuple[int, int]


@dataclass(frozen=True, kw_only=True)
class Devices:
    """The usable `gpus`, the reason for each one that `failed`, and `why_none` if there is none.

    Iterating over it gives the `gpus`. It is false if there are none.
    """

    gpus: tuple[Gpu, ...]
    failed: Mapping[str, str]
    why_none: str | None

    def __iter__(self) -> Iterator[Gpu]:
        return iter(self.gpus)

    def __len__(self) -> int:
        return len(self.gpus)


def devices() -> Devices:
    """Lists the GPUs. The first call starts the CUDA driver, if there is one."""
    rows, failed, why_none = _native.describe_gpus()
    gpus = tuple(
        Gpu(device=device, name=name, memory_bytes=memory, compute_capability=capability)
        for device, name, memory, capability in rows
    )
    return Devices(gpus=gpus, failed=failed, why_none=why_none or None)
