"""An exported program's buffers, kept in the arena from run to run.

Each is an input with a tie, so programs that mutate it in place, return its new value or only read
it all find it in one home.
"""

import fnmatch
from collections.abc import Sequence
from dataclasses import dataclass, field

import torch

from memplan._errors import BadInputError
from memplan.torch._program import Program
from memplan.torch._trace import Call, Trace

# Each returns its first operand with some elements replaced.
_SCATTERS = {"copy", "index_add", "index_copy", "index_fill", "index_put", "masked_scatter"}
_SCATTERS |= {"scatter", "scatter_add", "scatter_reduce", "slice_scatter", "select_scatter"}
_SCATTERS |= {"diagonal_scatter"}


@dataclass
class State:
    """`buffers` has the module's name for each placeholder that is state.

    `ties` leads from a new value to the storage that it replaces, and `in_place` has those of them
    whose operator may write over the old value. A new value that cannot be tied as it is gets a
    step that copies it to a tensor like the buffer: `assignments` has each such step's source.
    """

    buffers: dict[str, str] = field(default_factory=dict)
    ties: dict[str, str] = field(default_factory=dict)
    in_place: dict[str, str] = field(default_factory=dict)
    assignments: dict[str, str] = field(default_factory=dict)


def find_state(program: Program, traces: Sequence[Trace], wanted: bool | list[str]) -> State:
    """`traces` has one for each region. `wanted` is patterns, or True for what is mutated."""
    trace = traces[0]
    storage_of = {name: trace.tensors[name][0].name for name in program.buffers}
    if wanted is True:
        updated = {name for each in traces for call in each.calls for name in call.updates}
        storages = updated.union(storage_of[name] for name in program.new_values)
    else:
        storages = {storage_of[name] for name in _matching(program, wanted or [])}

    state = State(
        {name: own for name, own in program.buffers.items() if storage_of[name] in storages}
    )
    for name in state.buffers:
        _refuse_sharing(name, program, trace)
        new_value = program.new_values.get(name)
        if new_value is None:
            state.ties[storage_of[name]] = storage_of[name]
            continue
        if name not in trace.storages:
            raise _unreplaceable(name, "it is only a part of its storage")
        if new_value in state.ties or not all(
            _can_be_tied(new_value, name, each) for each in traces
        ):
            state.assignments[f"{name}:new"] = new_value
            new_value = f"{name}:new"
        state.ties[new_value] = name
        # Every region has the same nodes, and `_can_be_tied` has compared the layouts in each.
        if any(_may_overwrite(call, name) for call in trace.calls if call.created == [new_value]):
            state.in_place[new_value] = name
    return state


def _matching(program: Program, patterns: list[str]) -> set[str]:
    names = set()
    for pattern in patterns:
        matches = {
            name
            for name, own_name in program.buffers.items()
            if fnmatch.filter([name, own_name], pattern)
        }
        if not matches:
            listed = ", ".join(program.buffers.values())
            remedy = f"they are {listed}" if listed else "register_buffer() makes one"
            raise BadInputError(f"state: {pattern!r} matches no buffer; {remedy}")
        names |= matches
    return names


def _refuse_sharing(name: str, program: Program, trace: Trace) -> None:
    """Only other buffers of its storage can move to the arena with it."""
    own = next(each for each in trace.arguments if each.name == name)
    for other in trace.arguments:
        if other is own or not (other.storage == own.storage or other.extent.overlaps(own.extent)):
            continue
        if other.storage != own.storage or other.name not in program.buffers:
            raise BadInputError(
                f"state: {name!r} shares memory with {other.name!r}, which would stay outside the "
                "arena; clone() one of them, or leave it out of state"
            )
        if name in program.new_values:
            raise _unreplaceable(name, f"it shares memory with {other.name!r}")


def _can_be_tied(new_value: str, name: str, trace: Trace) -> bool:
    """A tie moves bytes as they lie, and only those that the run has made."""
    (storage, new), (_, old) = trace.tensors[new_value], trace.tensors[name]
    return new.lies_like(old) and not storage.is_external and storage.name not in trace.inputs


def _unreplaceable(name: str, reason: str) -> BadInputError:
    return BadInputError(
        f"state: {name!r} cannot be replaced in the arena, since {reason}; clone() it, plan the "
        "program without run_decompositions(), or leave it out of state"
    )


def _may_overwrite(call: Call, name: str) -> bool:
    """Whether each element of the result needs, of the buffer, only the one in its own place."""
    target = call.node.target
    if not isinstance(target, torch._ops.OpOverload) or target.namespace != "aten":
        return False
    operands: list[str] = []
    torch.fx.map_arg((call.node.args, call.node.kwargs), lambda node: operands.append(node.name))
    if torch.Tag.pointwise in target.tags:
        return name in operands
    is_only_first = operands[:1] == [name] and name not in operands[1:]
    return target.overloadpacket.__name__ in _SCATTERS and is_only_first
