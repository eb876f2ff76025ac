"""A memory-planning algorithm for ExecuTorch. It needs the extra `memplan[executorch]`."""

from collections.abc import Iterable
from typing import Any, NoReturn

from memplan._errors import needing_extra
from memplan._planning import pack

with needing_extra("executorch"):
    from executorch.exir.memory_planning import MemoryAlgoResult, SpecAllocResult
    from executorch.exir.tensor import TensorSpec

    from memplan.executorch._blocks import DEFAULT_MEMORY, find_blocks

__all__ = ["plan_memory"]

# The verifier wants one object id for any two tensors whose bytes overlap.
_OBJECT = 0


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
    effort: float | None = None,
    time_limit: float | str | None = None,
    threads: int | None = None,
    seed: int | None = None,
) -> MemoryAlgoResult:
    """Packs each memory id's tensors. ExecuTorch calls it for each graph and control-flow body.

    Like ExecuTorch's own algorithms, it works only inside a suite:

        MemoryPlanningPass(MemoryPlanningAlgorithmSuite([plan_memory]))

    The keywords are those of `memplan.plan`, and hold for each packing. Bind them with
    `functools.partial`.
    """
    ordered = list(specs)
    for spec in ordered:
        spec.realign(alignment)
    blocks = find_blocks(ordered, graph_module)

    memories = {block.memory for block in blocks}
    sizes = [0] * (max(memories, default=DEFAULT_MEMORY) + 1)
    placed = {}
    for memory in sorted(memories):
        packed = [block for block in blocks if block.memory == memory]
        # Counting in units of the alignment lets it be any number, as ExecuTorch does.
        plan = pack(
            lower=[block.first for block in packed],
            upper=[block.last + 1 for block in packed],
            size=[-(-block.bytes // alignment) for block in packed],
            effort=effort,
            time_limit=time_limit,
            threads=threads,
            seed=seed,
        )
        sizes[memory] = plan.arena_bytes * alignment + extra_padding
        for block, offset in zip(packed, plan.offsets.tolist(), strict=True):
            for spec, inset in block.insets.items():
                placed[spec] = SpecAllocResult(memory, _OBJECT, offset * alignment + inset)
    return _ResultForSuite(placed, sizes)
