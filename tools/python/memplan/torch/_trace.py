"""Runs an FX graph on fake tensors, and records what each node reads, writes and shares.

The values that a graph carries in `meta` are not enough. They may be symbolic, and after tracing
real tensors or loading a saved program they no longer share storages.
"""

import contextlib
import operator
from collections.abc import Set
from dataclasses import dataclass, field, replace
from typing import Any

import torch
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.fx.experimental.symbolic_shapes import ShapeEnv
from torch.utils import _pytree as pytree

from memplan._errors import BadInputError
from memplan.torch._effects import Effects, Kernel, storage_key, tensors_in
from memplan.torch._layout import Layout, known_size
from memplan.torch._program import Program
from memplan.torch._sharing import Argument, Extent

_UNBOUND = (
    "its size or offset is symbolic; give example args of the sizes to plan for, or dims={} for "
    "an exported program's own ranges"
)
_DATA_DEPENDENT = (
    "its size depends on data; use a fixed-size form, such as torch.where or nonzero_static, "
    "or plan the parts before and after it separately"
)
_DATA_DEPENDENT_OFFSET = "its offset depends on data; use a form that copies, such as index_select"
# Only the library behind each knows the size of the workspace that it returns for backward.
_OPAQUE_WORKSPACES = {"mkldnn_rnn_layer", "_cudnn_rnn", "miopen_rnn"}
_ARITHMETIC_MODULES = {"_operator", "builtins", "math"}


@dataclass
class Storage:
    """A block of bytes, which `tensor` keeps from being freed and its key from being reused."""

    name: str
    bytes: int
    tensor: torch.Tensor
    is_external: bool


@dataclass
class Call:
    """One node that runs. `results` are the tensors that it returns, and `created` its storages.

    `copied` has the results that get a storage although they are views, each with its source.
    """

    node: torch.fx.Node
    reads: list[str]
    updates: list[str]
    results: list[str]
    created: list[str]
    keeps_order: bool
    is_barrier: bool
    copied: dict[str, str]
    kernels: list[Kernel]


@dataclass
class Trace:
    """`tensors` gives each name's storage and layout. `inputs` are storages.

    `outputs` has a tensor as often as it is returned.
    """

    storages: dict[str, Storage] = field(default_factory=dict)
    tensors: dict[str, tuple[Storage, Layout]] = field(default_factory=dict)
    arguments: list[Argument] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)


def fake_mode() -> FakeTensorMode:
    # With a shape environment `item()` returns a symbol, which is harmless until it sizes a tensor.
    mode = FakeTensorMode(allow_non_fake_inputs=True, shape_env=ShapeEnv(), static_shapes=True)
    # A cached result has a new storage unless the schema declares a view, and some do not.
    mode.cache_enabled = False
    return mode


def trace_program(program: Program, mode: FakeTensorMode, owners: Set[str] = frozenset()) -> Trace:
    """Each result that `owners` names gets a storage of its own."""
    with (
        torch.inference_mode(False),
        torch.no_grad(),
        mode,
        contextlib.closing(_Tracer(program, owners)) as tracer,
    ):
        for node in program.module.graph.nodes:
            try:
                tracer.visit(node)
            except BadInputError as error:
                raise BadInputError(f"node {node.name!r}: {error}") from None
            except Exception as error:
                raise BadInputError(
                    f"node {node.name!r} does not run on fake tensors; check the example args, and "
                    f"that it has a fake kernel and does not branch on data: {error}"
                ) from error
    return tracer.trace


def _named_tensors(name: str, value: Any) -> dict[str, torch.Tensor]:
    if isinstance(value, torch.Tensor):
        return {name: value}
    leaves = enumerate(pytree.tree_leaves(value))
    return {f"{name}.{index}": leaf for index, leaf in leaves if isinstance(leaf, torch.Tensor)}


class _Tracer:
    def __init__(self, program: Program, owners: Set[str]) -> None:
        self.trace = Trace()
        self._program = program
        self._owners = owners
        self._values: dict[torch.fx.Node, Any] = {}
        self._storages: dict[int, Storage] = {}
        # By the key of the caller's storage: a tensor that keeps it, and the fake bytes for it.
        self._external_bytes: dict[int, tuple[torch.Tensor, torch.Tensor]] = {}
        self._shifted_inputs: dict[int, str] = {}

    def visit(self, node: torch.fx.Node) -> None:
        if node.op == "output":
            returned: list[torch.fx.Node] = []
            torch.fx.map_arg(node.args, returned.append)
            for source in returned:
                self.trace.outputs += _named_tensors(source.name, self._values[source])
        elif node.op == "placeholder":
            is_external = node.name in self._program.external
            self._values[node] = self._enter(
                node.name, self._program.examples[node.name], is_external
            )
        elif node.op == "get_attr":
            value = operator.attrgetter(node.target)(self._program.module)
            self._values[node] = self._enter(node.name, value, is_external=True)
        else:
            self._call(node)

    def close(self) -> None:
        """Leaves the autocast regions that a refusal has cut short."""
        for node, value in reversed(self._values.items()):
            if isinstance(value, torch.autocast) and self._values.keys().isdisjoint(node.users):
                value.__exit__(None, None, None)

    def _enter(self, name: str, example: Any, is_external: bool) -> Any:
        """Declares the tensors of a value that exists before the run, and returns its fake."""
        value = pytree.tree_map(lambda leaf: self._fake(leaf, is_external), example)
        created = self._declare(_named_tensors(name, value), is_external)
        if not is_external:
            self.trace.inputs += created
        is_recorded = name in self._program.recorded
        for leaf, tensor in _named_tensors(name, example).items():
            storage, _ = self.trace.tensors[leaf]
            layout = self._example_layout(tensor)
            extent = Extent.of(tensor, layout)
            self.trace.arguments += [Argument(leaf, storage.name, extent, is_external, is_recorded)]
            # `make_fx` records every offset as 0.
            if (is_recorded or layout.offset != 0) and not is_external:
                self._shifted_inputs[storage_key(storage.tensor)] = leaf
        return value

    def _example_layout(self, tensor: torch.Tensor) -> Layout:
        return Layout.of(tensor, _UNBOUND, _UNBOUND, self._program.has_ranges)

    def _fake(self, example: Any, is_external: bool) -> Any:
        if isinstance(example, torch.SymInt) and self._program.has_ranges:
            return example
        if isinstance(example, torch.SymInt | torch.SymFloat | torch.SymBool):
            raise BadInputError("its value is symbolic; give example args")
        if isinstance(example, torch.ScriptObject):
            raise BadInputError("a script object may keep tensors out of sight; trace without it")
        if not isinstance(example, torch.Tensor):
            return example

        layout = self._example_layout(example)
        if not is_external:
            # An input is copied into the arena, without the rest of the example's storage.
            fresh = torch.empty(layout.span_bytes, dtype=torch.uint8, device=example.device)
            return replace(layout, offset=0).over(fresh)
        key = storage_key(example)
        if key not in self._external_bytes:
            size = example.untyped_storage().nbytes()
            size = size if self._program.has_ranges else int(size)
            fresh = torch.empty(size, dtype=torch.uint8, device=example.device)
            self._external_bytes[key] = example, fresh
        return layout.over(self._external_bytes[key][1])

    def _declare(self, tensors: dict[str, torch.Tensor], is_external: bool = False) -> list[str]:
        """Returns the names of the storages that are new."""
        created = []
        for name, tensor in tensors.items():
            layout = _result_layout(tensor)
            key = storage_key(tensor)
            if key not in self._storages:
                size = _storage_bytes(tensor, layout)
                # Over ranges a name must mean one thing, though it may be whole at some sizes only.
                is_ranged = self._program.has_ranges and not is_external
                is_whole = is_ranged or (layout.offset_bytes == 0 and layout.span_bytes == size)
                owner = name if is_whole else f"{name}:storage"
                storage = Storage(owner, size, tensor, is_external)
                self._storages[key] = self.trace.storages[owner] = storage
                created.append(owner)
            self.trace.tensors[name] = self._storages[key], layout
        return created

    def _operands(self, node: torch.fx.Node) -> dict[str, torch.Tensor]:
        operands: dict[str, torch.Tensor] = {}
        for source in node.all_input_nodes:
            operands |= _named_tensors(source.name, self._values[source])
        return operands

    def _call(self, node: torch.fx.Node) -> None:
        if getattr(node.target, "__name__", "").partition(".")[0] in _OPAQUE_WORKSPACES:
            raise BadInputError(
                f"{node.target} returns a workspace of unknown size; trace with "
                "torch.backends.mkldnn.enabled and torch.backends.cudnn.enabled off"
            )
        operands = self._operands(node)
        state = self._module_state(node) if node.op == "call_module" else {}
        operands |= _named_tensors(f"{node.name}:state", state)
        with Effects(self._shifted_inputs) as effects:
            value = self._values[node] = self._run(node, state)

        copied = self._copy_views_among_owners(node)
        results = _named_tensors(node.name, self._values[node])
        if node.target is operator.getitem and not effects.ran_operator:
            # Picking one result of a node does not keep the others alive.
            picked = {id(tensor) for tensor in results.values()}
            operands = {name: each for name, each in operands.items() if id(each) in picked}
        self._check_storages_stay(operands)
        written = (self._storages.get(storage_key(tensor)) for tensor in effects.written)
        updates = [storage.name for storage in written if storage is not None]
        call = Call(
            node,
            reads=list(operands),
            updates=list(dict.fromkeys(updates)),
            results=list(results),
            created=self._declare(results),
            keeps_order=effects.keeps_order,
            is_barrier=not effects.ran_operator and _may_switch_modes(node, value),
            copied=copied,
            kernels=effects.kernels,
        )
        self.trace.calls.append(call)

    def _copy_views_among_owners(self, node: torch.fx.Node) -> dict[str, str]:
        """Returns the storage that each was a view of."""
        value = self._values[node]
        is_alone = isinstance(value, torch.Tensor)
        leaves, structure = pytree.tree_flatten(value)
        first_names: dict[int, str] = {}
        copied = {}
        for index, leaf in enumerate(leaves):
            name = node.name if is_alone else f"{node.name}.{index}"
            if not self._owners or not isinstance(leaf, torch.Tensor):
                continue
            key = storage_key(leaf)
            known = self._storages.get(key)
            source = known.name if known else first_names.setdefault(key, name)
            if name in self._owners and source != name:
                copied[name] = source
                leaves[index] = leaf.clone()
        if copied:
            self._values[node] = structure.unflatten(leaves)
        return copied

    def _module_state(self, node: torch.fx.Node) -> dict[str, torch.Tensor]:
        module = self._program.module.get_submodule(node.target)
        state = dict(module.named_parameters()) | dict(module.named_buffers())
        fakes: dict[str, torch.Tensor] = self._enter(f"{node.name}:state", state, is_external=True)
        return fakes

    def _run(self, node: torch.fx.Node, state: dict[str, torch.Tensor]) -> Any:
        args, kwargs = torch.fx.map_arg((node.args, node.kwargs), self._values.__getitem__)
        if node.op == "call_module":
            module = self._program.module.get_submodule(node.target)
            return torch.func.functional_call(module, state, tuple(args), dict(kwargs))
        if node.op == "call_method":
            return getattr(args[0], node.target)(*args[1:], **kwargs)
        return node.target(*args, **kwargs)

    def _check_storages_stay(self, operands: dict[str, torch.Tensor]) -> None:
        for name, tensor in operands.items():
            storage, _ = self.trace.tensors[name]
            layout = _result_layout(tensor)
            is_moved = self._storages.get(storage_key(tensor)) is not storage
            if is_moved or _storage_bytes(tensor, layout) != storage.bytes:
                raise BadInputError(
                    f"it resizes or replaces the storage of {name!r}, but a planned tensor cannot "
                    "move; create it at its final size, or call run_decompositions()"
                )


def _result_layout(tensor: torch.Tensor) -> Layout:
    """Without ranges, a result has no symbols but those that depend on data."""
    return Layout.of(tensor, _DATA_DEPENDENT, _DATA_DEPENDENT_OFFSET, has_ranges=True)


def _storage_bytes(tensor: torch.Tensor, layout: Layout) -> int:
    size = known_size(tensor.untyped_storage().nbytes(), has_ranges=True)
    if size is None:
        raise BadInputError(_DATA_DEPENDENT)
    if layout.end_bytes > size:
        raise BadInputError(
            "it reaches beyond its storage; give an input that lies at the start of its storage"
        )
    return size


def _may_switch_modes(node: torch.fx.Node, value: Any) -> bool:
    """Whether it is a plain function such as those that enter autocast, rather than arithmetic."""
    is_function = node.op == "call_function" and not isinstance(node.target, torch._ops.OpOverload)
    is_arithmetic = getattr(node.target, "__module__", None) in _ARITHMETIC_MODULES
    is_number = isinstance(value, int | float | torch.SymInt | torch.SymFloat | torch.SymBool)
    return is_function and not (is_arithmetic or is_number or tensors_in(value))
