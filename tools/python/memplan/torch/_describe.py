"""A trace in the graph format."""

from collections.abc import Callable, Mapping, Set
from typing import Any

import torch

from memplan._errors import BadInputError
from memplan.torch._effects import storage_key
from memplan.torch._sharing import overlapping_storages, unproven_storages
from memplan.torch._state import State
from memplan.torch._trace import Call, Storage, Trace

# Gives the keys for a tensor's size and, if it is a view, its offset.
Sizes = Callable[[str], dict[str, Any]]

# The types that PyTorch and the graph format name alike.
_SHARED_DTYPES = {"bool", "int8", "uint8", "int16", "int32", "int64", "bfloat16"}
_SHARED_DTYPES |= {"float16", "float32", "float64", "complex64", "complex128"}

# Their third and fourth results are the random seed and offset of their dropout.
_EFFICIENT_ATTENTION = {
    torch.ops.aten._scaled_dot_product_efficient_attention.default,
    torch.ops.aten._efficient_attention_forward.default,
}


def describe(
    trace: Trace,
    sizes: Sizes,
    state: State,
    costs: Mapping[str, float],
    on_host: Set[str] = frozenset(),
) -> tuple[dict[str, Any], list[str]]:
    """The arguments of `Graph`, and notes on what it leaves out or assumes.

    The storages that `on_host` names are left out, whichever device their fake tensors have.
    """
    homes = list(state.ties.values())
    owned = [each for each in trace.storages.values() if not each.is_external or each.name in homes]
    device = _arena_device(owned)
    elsewhere = [
        each.name for each in owned if each.tensor.device != device or each.name in on_host
    ]
    planned = {storage.name for storage in owned}.difference(elsewhere)

    # The caller looks for an input's new value after the run, whatever `inputs` allows.
    updated = {name for call in trace.calls for name in call.updates}
    inputs = [name for name in trace.inputs if name in planned]
    outputs = trace.outputs + [name for name in inputs if name in updated] + list(state.ties)
    for source in state.assignments.values():
        outputs.remove(source)
    if stranded := [name for name in homes if name not in planned]:
        raise BadInputError(
            f"state: the arena is on {device}, but {_some_of(stranded)} is not; move it there, or "
            "leave it out of state"
        )

    unproven = unproven_storages(trace.arguments, updated)
    hazards = _hazards(trace, unproven | overlapping_storages(trace.arguments, updated))
    tensors = _tensors(trace, sizes, planned)
    operators = [
        _operator(call, [*after, *hazards[call.node.name]], trace, planned, state)
        | {"cost": costs[call.node.name]}
        for call, after in zip(trace.calls, _predecessors(trace.calls), strict=True)
    ]
    for name, source in state.assignments.items():
        tensors[name] = tensors[state.ties[name]]
        operators.append({"name": name, "type": "copy_", "in": [source], "out": [name]})
    description = {
        "tensors": tensors,
        "ops": operators,
        "inputs": inputs + homes,
        "outputs": list(dict.fromkeys(outputs)),
        "ties": state.ties,
    }

    notes = []
    if elsewhere:
        notes.append(f"the arena is on {device}, and leaves out {_some_of(elsewhere)}")
    if unproven:
        notes.append(
            f"{_some_of(sorted(unproven))} may share memory, so no use of one crosses a write to "
            "another; give args to show that they are apart"
        )
    if bodies := [call.node.name for call in trace.calls if _has_body(call.node)]:
        notes.append(
            f"the arena leaves out the tensors inside the bodies of {_some_of(bodies)}; "
            "run_decompositions() inlines no_grad and autocast regions"
        )
    return description, notes


def attention_seeds(trace: Trace) -> set[str]:
    """Storages that are fake tensors on the GPU, although the real kernels keep them on the host.

    The backward kernel reads them from the host, so it would crash on a place in the arena.
    """
    seeds = {
        storage_key(tensor)
        for call in trace.calls
        for kernel in call.kernels
        if kernel.operator in _EFFICIENT_ATTENTION
        for tensor in kernel.result[2:4]
    }
    return {name for name, each in trace.storages.items() if storage_key(each.tensor) in seeds}


def single_runs(trace: Trace) -> set[str]:
    """The calls that would give other results, or have an effect twice, if they ran again."""
    # The rerun of an earlier call could be on the other side of a switch of autocast.
    last_switch = max((at for at, call in enumerate(trace.calls) if call.is_barrier), default=0)
    return {
        call.node.name
        for at, call in enumerate(trace.calls)
        if call.created and (call.keeps_order or at < last_switch)
    }


def _some_of(names: list[str]) -> str:
    shown = ", ".join(map(repr, names[:3]))
    return shown if len(names) <= 3 else f"{shown} and {len(names) - 3} more"


def _has_body(node: torch.fx.Node) -> bool:
    is_higher_order = isinstance(node.target, torch._ops.HigherOrderOperator)
    return is_higher_order and any(source.op == "get_attr" for source in node.all_input_nodes)


def _arena_device(owned: list[Storage]) -> torch.device:
    """A GPU's graph may keep a few scalars on the host."""
    devices = {each.tensor.device for each in owned}
    accelerators = sorted((device for device in devices if device.type != "cpu"), key=str)
    if len(accelerators) > 1:
        raise BadInputError(
            f"the graph has tensors on {accelerators[0]} and {accelerators[1]}, but an arena is on "
            "one device; plan each device's part separately"
        )
    return accelerators[0] if accelerators else torch.device("cpu")


def fixed_bytes(trace: Trace, name: str) -> int:
    return (
        trace.storages[name].bytes if name in trace.storages else trace.tensors[name][1].span_bytes
    )


def fixed_sizes(trace: Trace, name: str) -> dict[str, Any]:
    if name in trace.storages:
        return _shape_or_bytes(trace.storages[name])
    _, layout = trace.tensors[name]
    return {"bytes": layout.span_bytes, "view_offset": layout.offset_bytes}


def _shape_or_bytes(storage: Storage) -> dict[str, Any]:
    """A report can show a shape, but it gives the size only if the tensor fills its storage."""
    tensor = storage.tensor
    dtype = str(tensor.dtype).removeprefix("torch.")
    shape = list(tensor.shape)
    is_fixed = all(isinstance(extent, int) for extent in shape)
    if dtype in _SHARED_DTYPES and is_fixed and tensor.numel() * tensor.itemsize == storage.bytes:
        return {"shape": shape, "dtype": dtype}
    return {"bytes": storage.bytes}


def _tensors(trace: Trace, sizes: Sizes, planned: set[str]) -> dict[str, dict[str, Any]]:
    tensors: dict[str, dict[str, Any]] = {
        name: sizes(name) | {"kind": "transient" if name in planned else "external"}
        for name in trace.storages
    }
    for name, (storage, _) in trace.tensors.items():
        if name != storage.name:
            tensors[name] = sizes(name) | {"view_of": storage.name}
    return tensors


def _operator(
    call: Call, after: list[str], trace: Trace, planned: set[str], state: State
) -> dict[str, Any]:
    # A view in `out` must be of a storage that was read. Any other exists once its storage does.
    read = {trace.tensors[name][0].name for name in call.reads}
    views = [name for name in call.results if trace.tensors[name][0].name in read]
    # If a new value is copied home, its views follow only where their operators read it by name.
    viewed = [trace.tensors[name][0].name for name in views]
    new_values = [name for name in viewed if state.ties.get(name, name) != name]
    return {
        "name": call.node.name,
        "type": _label(call.node.target),
        "module": _module_of(call.node),
        "in": list(dict.fromkeys(call.reads + new_values)),
        "out": [name for name in call.created if name in planned] + views,
        "updates": call.updates,
        "inplace": {name: state.in_place[name] for name in call.created if name in state.in_place},
        "after": list(dict.fromkeys(after)),
    }


def _module_of(node: torch.fx.Node) -> str:
    """The path of the innermost module. A backward node has that of its forward node."""
    stack = node.meta.get("nn_module_stack") or node.meta.get("fwd_nn_module_stack") or {}
    paths = [str(path) for path, _ in stack.values()]
    # Dynamo's paths start from the frame's locals.
    return paths[-1].removeprefix("L['self']").lstrip(".") if paths else ""


def _label(target: Any) -> str:
    is_operator = isinstance(target, torch._ops.OpOverload)
    return str(target if is_operator else getattr(target, "__name__", target))


def _hazards(trace: Trace, storages: set[str]) -> dict[str, list[str]]:
    """For each call, those that would have to come first if `storages` were all one."""
    last_writer: list[str] = []
    readers: list[str] = []
    hazards: dict[str, list[str]] = {}
    for call in trace.calls:
        name = call.node.name
        hazards[name] = []
        if storages.intersection(call.updates):
            hazards[name] = last_writer + readers
            last_writer, readers = [name], []
        elif storages.intersection(trace.tensors[read][0].name for read in call.reads):
            hazards[name] = last_writer
            readers.append(name)
    return hazards


def _predecessors(calls: list[Call]) -> list[list[str]]:
    """For each call, those that must come first: for values of any kind, and for effects."""
    nodes = {call.node for call in calls}
    last_effect: list[str] = []
    last_barrier: list[str] = []
    since_barrier: list[str] = []
    predecessors = []
    for call in calls:
        name = call.node.name
        after = [source.name for source in call.node.all_input_nodes if source in nodes]
        after += last_barrier
        if call.keeps_order:
            after += last_effect
            last_effect = [name]
        if call.is_barrier:
            after += since_barrier
            last_barrier, since_barrier = [name], []
        else:
            since_barrier.append(name)
        predecessors.append(after)
    return predecessors
