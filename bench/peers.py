#!/usr/bin/env python3
"""Run memplan beside OmniMalloc on a folder of lifetime CSVs. Print arenas and CPU-time ratios.

It needs `pip install omnimalloc==1.0.0`. memplan is timed as a whole process, and OmniMalloc for
its solve alone. Arenas are given as their excess over the lower bound.
"""

from pathlib import Path

from measure import Run, parse_folder_arguments, plan, print_header, print_row
from omnimalloc_peer import PeerRun, run_peer


def excess(arena: int, bound: int) -> str:
    return "0" if arena == bound else f"{100 * (arena - bound) / bound:.3g}%"


def speedup(ours: Run, peer: PeerRun) -> str:
    return f"{peer.cpu_seconds / ours.cpu_seconds:.3g}x"


def compare(program: Path, source: Path) -> None:
    omni = run_peer("omni", source)
    greedy = run_peer("greedy_by_size", source)
    auto = plan(program, source)
    matched = plan(program, source, "--capacity", str(omni.arena))
    largest_first = plan(program, source, "--strategy", "largest-first")
    print_row(
        source.stem,
        auto.arena,
        excess(auto.arena, auto.lower_bound),
        excess(omni.arena, auto.lower_bound),
        f"{omni.cpu_seconds:.3g} s",
        speedup(auto, omni),
        speedup(matched, omni),
        speedup(largest_first, greedy),
    )


def main() -> None:
    program, sources = parse_folder_arguments(__doc__)
    print_header(
        "Instance",
        "Arena",
        "Excess",
        "omni's excess",
        "omni's time",
        "Faster than omni",
        "To omni's arena",
        "largest-first against greedy by size",
    )
    for source in sources:
        compare(program, source)


if __name__ == "__main__":
    main()
