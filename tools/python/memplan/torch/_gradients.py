"""Gives each gradient of a joint graph a form that autograd can keep as it is.

Autograd copies one that lies otherwise than its weight, or that two weights share. It does so when
all the gradients are alive, and the plan would not know of it.
"""

from typing import Any

import torch
from torch._functorch._aot_autograd.descriptors import GradAOTOutput
from torch.fx import Node
from torch.fx.experimental.symbolic_shapes import statically_known_true
from torch.utils import _pytree as pytree

aten = torch.ops.aten


def lay_out_gradients(graph: torch.fx.Graph) -> None:
    output = graph.output_node()
    inputs = {node.meta.get("desc"): node for node in graph.find_nodes(op="placeholder")}
    results, structure = pytree.tree_flatten(output.args)
    meanings = pytree.tree_leaves(output.meta["desc"])
    for index, (result, meaning) in enumerate(zip(results, meanings, strict=True)):
        source = inputs.get(meaning.grad_of) if isinstance(meaning, GradAOTOutput) else None
        if source is None or not isinstance(result, Node):
            continue
        weight = source.meta["val"]
        if result in results[:index] or not _lies_like(result.meta["val"], weight):
            with graph.inserting_before(output):
                results[index] = _copy_in_order(result, list(weight.dim_order()))
    output.args = structure.unflatten(results)


def _lies_like(gradient: torch.Tensor, weight: torch.Tensor) -> bool:
    axes = zip(weight.shape, gradient.stride(), weight.stride(), strict=True)
    return all(
        statically_known_true(extent == 1) or statically_known_true(ours == theirs)
        for extent, ours, theirs in axes
    )


def _copy_in_order(gradient: Node, order: list[int]) -> Node:
    permuted = _call(aten.permute.default, gradient, order)
    copy = _call(aten.clone.default, permuted, memory_format=torch.contiguous_format)
    return _call(aten.permute.default, copy, [order.index(axis) for axis in range(len(order))])


def _call(operator: Any, operand: Node, *args: Any, **kwargs: Any) -> Node:
    node = operand.graph.call_function(operator, (operand, *args), kwargs)
    with operand.meta["val"].fake_mode:
        node.meta["val"] = operator(operand.meta["val"], *args, **kwargs)
    return node
