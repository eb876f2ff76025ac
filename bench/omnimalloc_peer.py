"""Runs OmniMalloc's allocators, timing the solve alone."""

import time
from dataclasses import dataclass
from pathlib import Path

try:
    from omnimalloc.allocators import BaseAllocator
    from omnimalloc.io import load_allocation
except ImportError:
    raise SystemExit("OmniMalloc is missing; run: pip install omnimalloc==1.0.0") from None


@dataclass(frozen=True)
class PeerRun:
    arena: int
    cpu_seconds: float


def run_peer(name: str, source: Path, **settings: float) -> PeerRun:
    buffers = load_allocation(source).allocations
    allocator = BaseAllocator.get(name)(**settings)
    start = time.process_time()
    placed = allocator.allocate(buffers)
    cpu_seconds = time.process_time() - start
    return PeerRun(max((buffer.offset or 0) + buffer.size for buffer in placed), cpu_seconds)
