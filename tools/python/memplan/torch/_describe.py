"""A trace in the graph format."""

from typing import Any

import torch

from memplan._errors import BadInputError
from memplan.torch._sharing import overlapping_storages, unproven_storages
from memplan.torch._trace import Call, Trace


def describe(trace: Trace) -> tuple[dict[str, Any], list[str]]:
    """The arguments of `Graph`, and notes on what it leaves out or assumes."""
    device = _arena_device(trace)
    owned = [storage for storage in trace.storages.values() if not storage.is_external]
    elsewhere = [storage.name for storage in owned if storage.tensor.device != device]
    planned = {storage.name for storage in owned}.difference(elsewhere)

    # The caller looks for an input's new value after the run, whatever `inputs` allows.
    updated = {name for call in trace.calls for name in call.updates}
    inputs = [name for name in trace.inputs if name in planned]
    outputs = trace.outputs + [name for name in inputs if name in updated]

    unproven = unproven_storages(trace.arguments, updated)
    hazards = _hazards(trace, unproven | overlapping_storages(trace.arguments, updated))
    description = {
        "tensors": _tensors(trace, planned),
        "ops": [
            _operator(call, [*after, *hazards[call.node.name]], trace, planned)
            for call, after in zip(trace.calls, _predecessors(trace.calls), strict=True)
        ],
        "inputs": inputs,
        "outputs": list(dict.fromkeys(outputs)),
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


def _some_of(names: list[str]) -> str:
    shown = ", ".join(map(repr, names[:3]))
    return shown if len(names) <= 3 else f"{shown} and {len(names) - 3} more"


def _has_body(node: torch.fx.Node) -> bool:
    is_higher_order = isinstance(node.target, torch._ops.HigherOrderOperator)
    return is_higher_order and any(source.op == "get_attr" for source in node.all_input_nodes)


def _arena_device(trace: Trace) -> torch.device:
    """A GPU's graph keeps a few scalars on the host, such as attention's random seeds."""
    devices = {each.tensor.device for each in trace.storages.values() if not each.is_external}
    accelerators = sorted((device for device in devices if device.type != "cpu"), key=str)
    if len(accelerators) > 1:
        raise BadInputError(
            f"the graph has tensors on {accelerators[0]} and {accelerators[1]}, but an arena is on "
            "one device; plan each device's part separately"
        )
    return accelerators[0] if accelerators else torch.device("cpu")


def _tensors(trace: Trace, planned: set[str]) -> dict[str, dict[str, Any]]:
    tensors: dict[str, dict[str, Any]] = {
        name: {"bytes": storage.bytes, "kind": "transient" if name in planned else "external"}
        for name, storage in trace.storages.items()
    }
    for name, (storage, layout) in trace.tensors.items():
        if name != storage.name:
            tensors[name] = {
                "bytes": layout.span_bytes,
                "view_of": storage.name,
                "view_offset": layout.offset_bytes,
            }
    return tensors


def _operator(call: Call, after: list[str], trace: Trace, planned: set[str]) -> dict[str, Any]:
    # A view in `out` must be of a storage that was read. Any other exists once its storage does.
    read = {trace.tensors[name][0].name for name in call.reads}
    views = [name for name in call.results if trace.tensors[name][0].name in read]
    return {
        "name": call.node.name,
        "type": _label(call.node.target),
        "in": call.reads,
        "out": [name for name in call.created if name in planned] + views,
        "updates": call.updates,
        "after": list(dict.fromkeys(after)),
    }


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
