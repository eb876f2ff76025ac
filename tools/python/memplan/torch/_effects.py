"""What the operators under one FX node do, besides returning values."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import torch
from torch.utils import _pytree as pytree
from torch.utils._python_dispatch import TorchDispatchMode

from memplan._errors import BadInputError

# These start work that goes on using its tensors after the node has returned.
_ASYNCHRONOUS = {"c10d", "c10d_functional", "_c10d_functional", "_c10d_functional_autograd"}
_ASYNCHRONOUS |= {"_dtensor", "streams", "symm_mem"}
# Batch and instance norm write these without saying so, unless a switch or the name rules it out.
_STATISTICS = ("running_mean", "running_var")
_STATISTICS_SWITCHES = ("training", "train", "use_input_stats")
_LEAVES_STATISTICS = ("backward", "no_training", "no_update", "functional")


def tensors_in(value: object) -> list[torch.Tensor]:
    return [leaf for leaf in pytree.tree_leaves(value) if isinstance(leaf, torch.Tensor)]


def storage_key(tensor: torch.Tensor) -> int:
    """Equal for tensors that share a storage, for as long as one of them is kept."""
    key: int = tensor.untyped_storage()._cdata
    return key


@dataclass(frozen=True, eq=False)
class Kernel:
    """One operator that ran under a node, on fake tensors."""

    operator: Any
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    result: Any
    writes_operands: bool
    keeps_order: bool

    @property
    def has_effect(self) -> bool:
        return self.writes_operands or self.keeps_order


class Effects(TorchDispatchMode):
    """Watches the operators that really run, so it sees inside composite ones and modules.

    `shifted` names, by storage key, the inputs that are not known to start their storages.
    """

    supports_higher_order_operators = True

    def __init__(self, shifted: Mapping[int, str]) -> None:
        super().__init__()
        self._shifted = shifted
        self.written: list[torch.Tensor] = []
        self.kernels: list[Kernel] = []

    @property
    def ran_operator(self) -> bool:
        return bool(self.kernels)

    @property
    def keeps_order(self) -> bool:
        """It draws random numbers, or may have an effect that no schema shows."""
        return any(kernel.keeps_order for kernel in self.kernels)

    def __torch_dispatch__(
        self, operator: Any, _types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        if isinstance(operator, torch._ops.HigherOrderOperator):
            # Its body runs out of sight, so assume the worst of it.
            self.written += tensors_in((args, kwargs))
            if any(map(_has_as_strided, pytree.tree_leaves((args, kwargs)))):
                self._refuse_shifted((args, kwargs))
            result = operator(*args, **kwargs)
            self.kernels.append(
                Kernel(operator, args, kwargs, result, writes_operands=True, keeps_order=True)
            )
            return result

        if operator.namespace in _ASYNCHRONOUS:
            raise BadInputError(
                f"{operator} may use its tensors after it returns; plan a graph without "
                "collectives and stream operators"
            )
        names = (argument.name for argument in operator._schema.arguments)
        given = dict(zip(names, args, strict=False)) | kwargs
        if given.get("storage_offset") is not None:
            self._refuse_shifted(given)
        written = tensors_in([given.get(name) for name in _written_arguments(operator, given)])
        self.written += written
        is_builtin = operator.namespace in ("aten", "prim", "prims")
        is_only_effect = not operator._schema.returns and not written
        keeps_order = is_only_effect or not is_builtin or _is_random(operator, given)

        result = operator(*args, **kwargs)
        if not is_builtin:
            _check_declared_aliases(operator, given, result)
        self.kernels.append(Kernel(operator, args, kwargs, result, bool(written), keeps_order))
        return result

    def _refuse_shifted(self, operands: object) -> None:
        for tensor in tensors_in(operands):
            if name := self._shifted.get(storage_key(tensor)):
                raise BadInputError(
                    f"it counts an offset from the start of the storage of {name!r}, but only the "
                    "input itself is in the arena; make it external, or give args in which it "
                    "lies at the start of its storage"
                )


def _has_as_strided(body: object) -> bool:
    modules = body.modules() if isinstance(body, torch.nn.Module) else []
    graphs = (module.graph for module in modules if isinstance(module, torch.fx.GraphModule))
    return any("as_strided" in str(node.target) for graph in graphs for node in graph.nodes)


def _written_arguments(operator: Any, given: dict[str, Any]) -> Iterator[str]:
    for argument in operator._schema.arguments:
        if argument.alias_info is not None and argument.alias_info.is_write:
            yield argument.name
    is_switched_off = any(given.get(switch) is False for switch in _STATISTICS_SWITCHES)
    if not is_switched_off and not any(word in operator.name() for word in _LEAVES_STATISTICS):
        yield from _STATISTICS


def _is_random(operator: Any, given: dict[str, Any]) -> bool:
    return torch.Tag.nondeterministic_seeded in operator.tags and given.get("dropout_p") != 0


def _check_declared_aliases(operator: Any, given: dict[str, Any], result: Any) -> None:
    """A custom operator's fake kernel is its author's word, and may contradict its schema."""
    returns = operator._schema.returns
    storages = {storage_key(tensor) for tensor in tensors_in(given)}
    for declared, value in zip(returns, result if len(returns) > 1 else [result], strict=False):
        is_new = any(storage_key(tensor) not in storages for tensor in tensors_in(value))
        if declared.alias_info is not None and is_new:
            raise BadInputError(
                f"the schema of {operator} says that it returns an alias, but its fake kernel "
                "returns a new tensor; make the two agree"
            )
