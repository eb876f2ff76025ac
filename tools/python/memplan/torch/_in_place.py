"""The operands that pointwise operators could write their results over."""

from collections.abc import Sequence

import torch

from memplan.torch._trace import Call, Trace


def pointwise_permissions(traces: Sequence[Trace]) -> dict[str, dict[str, list[str]]]:
    """Each operator's `inplace`, if it has any. `traces` has one for each region."""
    permissions = {}
    for calls in zip(*(trace.calls for trace in traces), strict=True):
        name = calls[0].node.name
        first, *others = map(_overwritable, calls, traces)
        if operands := [each for each in first if all(each in other for other in others)]:
            permissions[name] = {name: operands}
    return permissions


def _overwritable(call: Call, trace: Trace) -> list[str]:
    """Each element of the result must lie where the only element that it needs did."""
    name, target = call.node.name, call.node.target
    is_builtin = isinstance(target, torch._ops.OpOverload) and target.namespace == "aten"
    if not is_builtin or torch.Tag.pointwise not in target.tags:
        return []
    if call.created != [name] or call.updates or call.copied:
        return []
    _, result = trace.tensors[name]
    operands = {operand: trace.tensors[operand] for operand in call.reads}
    return [
        operand
        for operand, (storage, layout) in operands.items()
        if not storage.is_external and layout.lies_like(result)
    ]
