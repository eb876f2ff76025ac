"""FX graphs that run a plan's steps in its order, with a node for each run."""

import operator
from collections.abc import Sequence

import torch
from torch._functorch.partitioners import _extract_fwd_bwd_modules
from torch.fx import Node
from torch.fx.experimental.proxy_tensor import is_sym_node

from memplan.torch._joint import BOUNDARY, is_tangent


def unroll(module: torch.fx.GraphModule, order: Sequence[str]) -> torch.fx.GraphModule:
    """A read takes the latest run's result. FX's generated code frees each after its last read."""
    nodes = {node.name: node for node in module.graph.nodes}
    graph = torch.fx.Graph()
    latest: dict[Node, Node] = {}
    tag = "must_be_in_forward"

    def run(node: Node) -> None:
        latest[node] = graph.node_copy(node, latest.__getitem__)
        latest[node].meta["partitioner_tag"] = tag
        # A tuple keeps all of its tensors alive, so it is taken apart at once.
        for user in filter(_is_item, node.users):
            run(user)

    for node in module.graph.nodes:
        if node.op in ("placeholder", "get_attr"):
            latest[node] = graph.node_copy(node)
    for name in order:
        if name == BOUNDARY:
            tag = "must_be_in_backward"
        elif not _is_item(nodes[name]):
            run(nodes[name])
    graph.node_copy(module.graph.output_node(), latest.__getitem__)
    return torch.fx.GraphModule(module, graph)


def split_passes(
    joint: torch.fx.GraphModule, output_count: int
) -> tuple[torch.fx.GraphModule, torch.fx.GraphModule]:
    """The forward pass of an unrolled graph saves whatever the backward pass reads."""
    candidates = [
        node
        for node in joint.graph.nodes
        if node.meta.get("partitioner_tag") == "must_be_in_forward" or _is_input(node)
    ]
    gradients = set(joint.graph.output_node().args[0][output_count:])
    saved = [node for node in candidates if node in gradients or any(map(_is_backward, node.users))]
    forward, backward = _extract_fwd_bwd_modules(
        joint,
        [node for node in saved if not is_sym_node(node)],
        saved_sym_nodes=[node for node in saved if is_sym_node(node)],
        num_fwd_outputs=output_count,
    )
    return forward, backward


def _is_item(node: Node) -> bool:
    return node.target is operator.getitem


def _is_input(node: Node) -> bool:
    return node.op == "placeholder" and not is_tangent(node)


def _is_backward(node: Node) -> bool:
    return bool(node.meta.get("partitioner_tag") == "must_be_in_backward")
