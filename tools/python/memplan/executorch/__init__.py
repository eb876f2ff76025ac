"""A memory-planning algorithm for ExecuTorch. It needs the extra `memplan[executorch]`."""

from collections.abc import Iterable
from typing import Any, NoReturn

from memplan._errors import needing_extra
from memplan._options import PlanOptions
from memplan._planning import pack

with needing_extra("executorch"):
    from executorch.exir.banked_memory_planning import TargetMemoryMap
    from executorch.exir.memory_planning import MemoryAlgoResult
    from executorch.exir.tensor import TensorSpec

    from memplan.executorch._banks import place_in_banks
    from memplan.executorch._blocks import DEFAULT_MEMORY, Layout, find_blocks

__all__ = ["plan_memory"]


class _ResultForSuite(MemoryAlgoResult):
    """A suite applies a result. The pass itself would take it for a list of sizes."""

    def __getitem__(self, _index: object) -> NoReturn:
        raise TypeError(
            "plan_memory needs a suite; write "
            "MemoryPlanningPass(MemoryPlanningAlgorithmSuite([plan_memory]))"
        )


def plan_memory(
    alignment: int,
    specs: Iterable[TensorSpec],
    graph_module: Any,
    graph_signature: Any,
    extra_padding: int = 0,
    *,
    target: TargetMemoryMap | None = None,
    effort: float | None = None,
    time_limit: float | str | None = None,
    threads: int | None = None,
    seed: int | None = None,
) -> MemoryAlgoResult:
    """Packs each memory id's tensors. ExecuTorch calls it for each graph and control-flow body.

    Like ExecuTorch's own algorithms, it works only inside a suite:

        MemoryPlanningPass(MemoryPlanningAlgorithmSuite([plan_memory]))

    With a `target`, it also chooses a bank for each tensor that has no memory id yet, within the
    banks' sizes. The other keywords are those of `memplan.plan`, and hold for each packing. Bind
    keywords with `functools.partial`.
    """
    ordered = list(specs)
    for spec in ordered:
        spec.realign(alignment)
    blocks = find_blocks(ordered, graph_module)
    search = PlanOptions(effort=effort, time_limit=time_limit, threads=threads, seed=seed)

    layout = Layout()
    if target is not None:
        banked = [each for each in blocks if target.manages(each.memory) or not each.is_pinned]
        layout = place_in_banks(banked, graph_module, target, alignment, extra_padding, search)
        blocks = [each for each in blocks if each.is_pinned and not target.manages(each.memory)]
    for memory in sorted({block.memory for block in blocks}):
        packed = [block for block in blocks if block.memory == memory]
        # Counting in units of the alignment lets it be any number, as ExecuTorch does.
        plan = pack(
            lower=[block.first for block in packed],
            upper=[block.last + 1 for block in packed],
            size=[-(-block.bytes // alignment) for block in packed],
            **search,
        )
        layout.sizes[memory] = plan.arena_bytes * alignment + extra_padding
        for block, offset in zip(packed, plan.offsets.tolist(), strict=True):
            layout.place(block, memory, offset * alignment)
    ids = range(max(layout.sizes, default=DEFAULT_MEMORY) + 1)
    return _ResultForSuite(layout.places, [layout.sizes.get(mem_id, 0) for mem_id in ids])
