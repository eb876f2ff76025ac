"""What there is to pack in an ExecuTorch graph: its tensors, and its control-flow bodies.

Bodies are planned first, each from offset 0. ExecuTorch's own algorithms leave them all there, on
top of each other. But a `cond` does not copy its results: they stay where the branch left them, and
the next body would overwrite them. So here each node's bodies are a block with a lifetime.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import torch
from executorch.exir import memory
from executorch.exir.control_flow import while_loop
from executorch.exir.memory_planning import SpecAllocResult, get_node_tensor_specs
from executorch.exir.tensor import TensorSpec
from torch.fx import GraphModule, Node

from memplan._errors import BadInputError

DEFAULT_MEMORY = 1

# The verifier wants one object id for any two tensors whose bytes overlap.
_OBJECT = 0

# Once a body is planned every spec has a `mem_id`, so its `meta` records which ids were preset.
_PINNED_MEMORIES = "memplan_pinned_memories"

_COPYING_RESULTS = (torch.ops.higher_order.map_impl, torch.ops.higher_order.scan)
_WITH_BODIES = (torch.ops.higher_order.cond, while_loop, *_COPYING_RESULTS)


@dataclass
class Block:
    """Bytes that are live from node `first` through `last`, and the offset of each spec in them.

    With a map of banks, `memory` binds it only if it `is_pinned`.
    """

    memory: int
    is_pinned: bool
    bytes: int
    first: int
    last: int
    insets: dict[TensorSpec, int] = field(default_factory=dict)


@dataclass
class Layout:
    """Each spec's place, and the size of each memory by its id."""

    places: dict[TensorSpec, SpecAllocResult] = field(default_factory=dict)
    sizes: dict[int, int] = field(default_factory=dict)

    def place(self, block: Block, mem_id: int, offset: int) -> None:
        for spec, inset in block.insets.items():
            self.places[spec] = SpecAllocResult(mem_id, _OBJECT, offset + inset)


def find_blocks(specs: list[TensorSpec], module: GraphModule) -> list[Block]:
    planned = set(specs)
    _refuse_views_of_branch_results(module, planned)
    _refuse_views_of_operands(module)
    # It is empty in the call for a device other than the one that runs the bodies.
    has_bodies = bool(getattr(module, "input_mem_buffer_sizes", None))
    bodies = _body_blocks(module) if has_bodies else []

    blocks: dict[TensorSpec, Block] = {}
    for spec in specs:
        owner, inset = _home_of(spec, planned)
        if owner not in blocks:
            first, last = owner.lifetime
            is_pinned = owner.mem_id is not None
            blocks[owner] = Block(_memory_of(owner), is_pinned, owner.allocated_memory, first, last)
        block = blocks[owner]
        block.first = min(block.first, spec.lifetime[0])
        block.last = max(block.last, spec.lifetime[1])
        block.insets[spec] = inset
    found = [*bodies, *blocks.values()]
    module.meta[_PINNED_MEMORIES] = {block.memory for block in found if block.is_pinned}
    return found


def _refuse_views_of_branch_results(module: GraphModule, planned: set[TensorSpec]) -> None:
    """ExecuTorch points such a view at the `cond` node's own place, which no branch writes."""
    conds = module.graph.find_nodes(op="call_function", target=torch.ops.higher_order.cond)
    results = planned.intersection(spec for node in conds for spec in get_node_tensor_specs(node))
    _refuse_views(module, results, "a result of cond")


def _refuse_views_of_operands(module: GraphModule) -> None:
    """Likewise at a placeholder's own place, if it has one. Only a loop's rows are put there."""
    for node in module.graph.nodes:
        for body in _bodies_of(module, node):
            operands = list(body.graph.find_nodes(op="placeholder"))
            del operands[_rows_of(node)]
            specs = (spec for operand in operands for spec in get_node_tensor_specs(operand))
            placed = {spec for spec in specs if spec.mem_offset is not None}
            _refuse_views(body, placed, f"an operand or carry of {node.name}")


def _rows_of(node: Node) -> slice:
    """Which placeholders of its body take the slices that a loop runs over."""
    if node.target is torch.ops.higher_order.map_impl:
        return slice(len(node.args[1]))
    if node.target is torch.ops.higher_order.scan:
        _, carries, scanned, _ = node.args
        return slice(len(carries), len(carries) + len(scanned))
    return slice(0)


def _refuse_views(module: GraphModule, bases: set[TensorSpec], what: str) -> None:
    for view in module.graph.find_nodes(op="call_function", target=memory.view):
        is_fixed = view.meta["spec"].is_static_shape_tensor
        if is_fixed and bases.intersection(get_node_tensor_specs(view)):
            raise BadInputError(
                f"{view.name} is a view of {what}, which ExecuTorch would read from the "
                "wrong place; set remove_view_copy=False in ExecutorchBackendConfig"
            )


def _memory_of(spec: TensorSpec) -> int:
    if spec.mem_id is not None and spec.mem_id < 1:
        raise BadInputError(
            f"{spec} has mem_id {spec.mem_id}; use 1 or more, since 0 is for constants"
        )
    return int(spec.mem_id or DEFAULT_MEMORY)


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


def _body_blocks(module: GraphModule) -> list[Block]:
    blocks: list[Block] = []
    owned: set[GraphModule] = set()
    for index, node in enumerate(module.graph.nodes):
        if not (bodies := _bodies_of(module, node)):
            continue
        if owned.intersection(bodies):
            raise BadInputError(f"{node.name} shares a body with another node; give it a copy")
        owned.update(bodies)

        left_inside = [] if node.target in _COPYING_RESULTS else get_node_tensor_specs(node)
        last = max((spec.lifetime[1] for spec in left_inside), default=index)
        blocks += _blocks_of_bodies(bodies, index, last)
    return blocks


def _blocks_of_bodies(bodies: list[GraphModule], first: int, last: int) -> list[Block]:
    """One for each memory. Only one branch runs, so they share it."""
    blocks: dict[int, Block] = {}
    for body in bodies:
        sizes = body.meta["non_const_buffer_sizes"]
        for spec in _placed_specs(body):
            block = blocks.setdefault(spec.mem_id, Block(spec.mem_id, False, 0, first, last))
            block.is_pinned |= spec.mem_id in body.meta[_PINNED_MEMORIES]
            block.bytes = max(block.bytes, sizes[spec.mem_id])
            block.insets[spec] = spec.mem_offset
    return list(blocks.values())


def _bodies_of(module: GraphModule, node: Node) -> list[GraphModule]:
    if node.target not in _WITH_BODIES:
        return []
    attributes = [arg for arg in node.args if isinstance(arg, Node) and arg.op == "get_attr"]
    values = [getattr(module, attribute.target) for attribute in attributes]
    return [value for value in values if isinstance(value, GraphModule)]


def nodes_within(module: GraphModule) -> Iterator[Node]:
    """Its own, and those of its bodies at any depth."""
    for node in module.graph.nodes:
        yield node
        for body in _bodies_of(module, node):
            yield from nodes_within(body)


def _placed_specs(body: GraphModule) -> Iterator[TensorSpec]:
    for node in nodes_within(body):
        yield from (spec for spec in get_node_tensor_specs(node) if spec.mem_offset is not None)
