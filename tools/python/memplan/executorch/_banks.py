"""Choosing among the banks of a `TargetMemoryMap`, for the least traffic outside the fastest."""

import operator
from collections import Counter

from executorch.exir import memory
from executorch.exir.banked_memory_planning import Bank, BankPlacementError, TargetMemoryMap
from executorch.exir.memory_planning import get_node_tensor_specs
from executorch.exir.schema import DeviceType
from executorch.exir.tensor import TensorSpec
from torch.fx import GraphModule

from memplan._errors import BadInputError
from memplan._inputs import Problem
from memplan._memory import Memory
from memplan._options import PlanOptions
from memplan._planning import NoFit, plan
from memplan.executorch._blocks import Block, Layout, nodes_within

_MOVING_NOTHING = (memory.alloc, memory.free, memory.view, operator.getitem)


def traffic_by_spec(module: GraphModule) -> Counter[TensorSpec]:
    """Each spec's bytes, once for each read and write. A loop's body counts once."""
    traffic: Counter[TensorSpec] = Counter()
    for node in nodes_within(module):
        if node.op == "output" or node.target in _MOVING_NOTHING:
            continue
        # An `alloc` stands for the node's own result.
        operands = [each for each in node.all_input_nodes if each.target is not memory.alloc]
        for each in [node, *operands]:
            traffic.update({spec: spec.nbytes() for spec in get_node_tensor_specs(each)})
    return traffic


def place_in_banks(
    blocks: list[Block],
    module: GraphModule,
    target: TargetMemoryMap,
    alignment: int,
    padding: int,
    search: PlanOptions,
) -> Layout:
    """Raises `BankPlacementError`, as ExecuTorch's own planner does, if they do not fit."""
    if any(spec.device != DeviceType.CPU for block in blocks for spec in block.insets):
        raise BadInputError("a TargetMemoryMap describes only the CPU's memory; leave target out")
    memories = {bank.mem_id: _memory_of(bank, alignment, padding) for bank in target.banks}
    traffic = traffic_by_spec(module)
    problem = Problem(
        lower=[block.first for block in blocks],
        upper=[block.last + 1 for block in blocks],
        bytes=[block.bytes for block in blocks],
        traffic=[sum(traffic[spec] for spec in block.insets) for block in blocks],
        memories=[_allowed_names(block, memories) for block in blocks],
        name="the ExecuTorch program",
    )
    planned = plan(problem, memories=list(memories.values()), **search)
    if isinstance(planned, NoFit):
        raise BankPlacementError(f"{planned}\nThe banks are {target.describe()}.")

    ids = {each.name: mem_id for mem_id, each in memories.items()}
    layout = Layout()
    for block, placed in zip(blocks, planned.graphs[0].instances, strict=True):
        layout.place(block, ids[str(placed.memory)], placed.offset)
    for each in planned.memories:
        layout.sizes[ids[each.name]] = each.arena_bytes + padding if each.arena_bytes else 0
    return layout


def _memory_of(bank: Bank, graph_alignment: int, padding: int) -> Memory:
    alignment = bank.alignment or graph_alignment
    if alignment % graph_alignment or alignment.bit_count() != 1:
        raise BadInputError(
            f"the bank {bank.name!r} is aligned to {alignment}; use a power of two that is a "
            f"multiple of the pass's alignment, {graph_alignment}"
        )
    # A bank's own name may be any text.
    return Memory(f"mem_id_{bank.mem_id}", max(bank.size - padding, 0), alignment)


def _allowed_names(block: Block, memories: dict[int, Memory]) -> list[str]:
    if block.is_pinned:
        return [memories[block.memory].name]
    # A body was laid out for one bank, and moves only to one whose alignment it keeps.
    insets = [inset for spec, inset in block.insets.items() if spec.storage_base is None]
    return [
        each.name
        for each in memories.values()
        if all(inset % int(each.alignment or 1) == 0 for inset in insets)
    ]
