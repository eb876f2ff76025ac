"""What there is to pack in an ExecuTorch graph: its tensors, and its control-flow bodies.

Bodies are planned first, each from offset 0. ExecuTorch's own algorithms leave them all there, on
top of each other. But a `cond` does not copy its results: they stay where the branch left them, and
the next body would overwrite them. So here each node's bodies are a block with a lifetime.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import torch
from executorch.exir.control_flow import while_loop
from executorch.exir.memory_planning import get_node_tensor_specs
from executorch.exir.tensor import TensorSpec
from torch.fx import GraphModule, Node

from memplan._errors import BadInputError

DEFAULT_MEMORY = 1

_COPYING_RESULTS = (torch.ops.higher_order.map_impl, torch.ops.higher_order.scan)
_WITH_BODIES = (torch.ops.higher_order.cond, while_loop, *_COPYING_RESULTS)


@dataclass
class Block:
    """Bytes that are live from node `first` through `last`, and the offset of each spec in them."""

    memory: int
    bytes: int
    first: int
    last: int
    insets: dict[TensorSpec, int] = field(default_factory=dict)


def find_blocks(specs: list[TensorSpec], module: GraphModule) -> list[Block]:
    lasts = {spec: spec.lifetime[1] for spec in specs}
    # It is empty in the call for a device other than the one that runs the bodies.
    has_bodies = bool(getattr(module, "input_mem_buffer_sizes", None))
    bodies = _body_blocks(module, lasts) if has_bodies else []

    planned = set(specs)
    blocks: dict[TensorSpec, Block] = {}
    for spec in specs:
        owner, inset = _home_of(spec, planned)
        if owner not in blocks:
            first, last = owner.lifetime
            blocks[owner] = Block(_memory_of(owner), owner.allocated_memory, first, last)
        block = blocks[owner]
        block.first = min(block.first, spec.lifetime[0])
        block.last = max(block.last, lasts[spec])
        block.insets[spec] = inset
    return [*bodies, *blocks.values()]


def _memory_of(spec: TensorSpec) -> int:
    memory: int = DEFAULT_MEMORY if spec.mem_id is None else spec.mem_id
    if memory < 1:
        raise BadInputError(f"{spec} has mem_id {memory}; use 1 or more, as 0 is for constants")
    return memory


def _home_of(spec: TensorSpec, planned: set[TensorSpec]) -> tuple[TensorSpec, int]:
    """The spec that owns the bytes of `spec`, and how far into them it lies."""
    inset = 0
    seen = {spec}
    while (base := spec.storage_base) is not None:
        step = spec.storage_base_offset
        if base in seen:
            raise BadInputError(f"{spec} lies inside itself; end its chain of storage_base")
        if base not in planned:
            raise BadInputError(
                f"{spec} lies inside {base}, which is not planned; let MemoryPlanningPass "
                "allocate graph inputs, outputs and mutable buffers"
            )
        if step % spec.alignment or not 0 <= step <= base.allocated_memory - spec.allocated_memory:
            raise BadInputError(
                f"{spec} has storage_base_offset {step}; use a multiple of {spec.alignment} "
                f"that keeps it inside {base}"
            )
        seen.add(base)
        spec, inset = base, inset + step
    return spec, inset


def _body_blocks(module: GraphModule, lasts: dict[TensorSpec, int]) -> list[Block]:
    """Also extends `lasts` for the operands that a branch hands back as its results."""
    blocks: list[Block] = []
    owned: set[GraphModule] = set()
    # Backward, so that a result which a later branch hands on is already extended.
    for index, node in reversed(list(enumerate(module.graph.nodes))):
        if not (bodies := _bodies_of(module, node)):
            continue
        if owned.intersection(bodies):
            raise BadInputError(f"{node.name} shares a body with another node; give it a copy")
        owned.update(bodies)

        last = index
        if node.target not in _COPYING_RESULTS:
            ends = (lasts.get(spec, spec.lifetime[1]) for spec in get_node_tensor_specs(node))
            last = max(ends, default=index)
            if any(map(_may_return_operand, bodies)):
                for spec in _operand_specs(node):
                    lasts[spec] = max(last, lasts.get(spec, spec.lifetime[1]))
        blocks += _blocks_of_bodies(bodies, index, last)
    return blocks


def _blocks_of_bodies(bodies: list[GraphModule], first: int, last: int) -> list[Block]:
    """One for each memory. Only one branch runs, so they share it."""
    blocks: dict[int, Block] = {}
    for body in bodies:
        sizes = body.meta["non_const_buffer_sizes"]
        for spec in _placed_specs(body):
            block = blocks.setdefault(spec.mem_id, Block(spec.mem_id, 0, first, last))
            block.bytes = max(block.bytes, sizes[spec.mem_id])
            block.insets[spec] = spec.mem_offset
    return list(blocks.values())


def _bodies_of(module: GraphModule, node: Node) -> list[GraphModule]:
    if node.target not in _WITH_BODIES:
        return []
    attributes = [arg for arg in node.args if isinstance(arg, Node) and arg.op == "get_attr"]
    values = [getattr(module, attribute.target) for attribute in attributes]
    return [value for value in values if isinstance(value, GraphModule)]


def _operand_specs(node: Node) -> list[TensorSpec]:
    return [spec for source in node.all_input_nodes for spec in get_node_tensor_specs(source)]


def _placed_specs(body: GraphModule) -> Iterator[TensorSpec]:
    for node in body.graph.nodes:
        yield from (spec for spec in get_node_tensor_specs(node) if spec.mem_offset is not None)
        for inner in _bodies_of(body, node):
            yield from _placed_specs(inner)


def _may_return_operand(body: GraphModule) -> bool:
    """An operand has no place in the body's own plan. Nor has a view of one."""
    if any(spec.mem_offset is None for spec in _operand_specs(body.graph.output_node())):
        return True
    nested = (node for node in body.graph.nodes if node.target not in _COPYING_RESULTS)
    return any(_may_return_operand(inner) for node in nested for inner in _bodies_of(body, node))
