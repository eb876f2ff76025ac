#!/usr/bin/env python3
"""Run memplan on one thread beside OmniMalloc's supermalloc on eight, on a folder of hard CSVs.

Then run both again on ten variants of the instances that memplan solved: rows shuffled, time
mirrored in every other one, and sizes scaled. It needs `pip install omnimalloc==1.0.0`.
"""

import csv
import random
import statistics
import tempfile
from pathlib import Path

from measure import Run, parse_folder_arguments, plan, print_header, print_row
from omnimalloc_peer import PeerRun, run_peer

VARIANTS = 10


def run_supermalloc(source: Path) -> PeerRun:
    # With fewer threads it leaves out the orderings that solve these.
    return run_peer("supermalloc", source, timeout=10, num_threads=8)


def run_memplan(program: Path, source: Path) -> Run:
    return plan(program, source, "--threads", "1", runs=1)


def write_variant(source: Path, seed: int, target: Path) -> Path:
    with source.open() as file:
        rows = list(csv.DictReader(file))
    random.Random(seed).shuffle(rows)
    end = max(int(row["upper"]) for row in rows)
    with target.open("w") as file:
        file.write("id,lower,upper,size\n")
        for row in rows:
            lower, upper = int(row["lower"]), int(row["upper"])
            if seed % 2 == 1:
                lower, upper = end - upper, end - lower
            file.write(f"{row['id']},{lower},{upper},{int(row['size']) * (2 + seed)}\n")
    return target


def compare_originals(program: Path, sources: list[Path]) -> list[Path]:
    """Returns those that memplan solved."""
    print_header("Instance", "Peak load", "memplan", "CPU time", "supermalloc", "CPU time")
    solved, our_seconds, peer_seconds = [], 0.0, 0.0
    for source in sources:
        ours, peer = run_memplan(program, source), run_supermalloc(source)
        times = f"{ours.cpu_seconds:.3f} s", f"{peer.cpu_seconds:.2f} s"
        print_row(source.stem, ours.lower_bound, ours.arena, times[0], peer.arena, times[1])
        if ours.arena == ours.lower_bound:
            solved.append(source)
            our_seconds += ours.cpu_seconds
            peer_seconds += peer.cpu_seconds
    print(f"\nThe {len(solved)} that are solved: 1/{peer_seconds / our_seconds:.0f} of its time.")
    return solved


def compare_variants(program: Path, sources: list[Path]) -> None:
    speedups = []
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(VARIANTS):
            variants = [write_variant(each, seed, Path(folder, each.name)) for each in sources]
            ours = [run_memplan(program, variant) for variant in variants]
            if any(run.arena > run.lower_bound for run in ours):
                raise SystemExit(f"variant {seed} was not solved")
            peer_seconds = sum(run_supermalloc(variant).cpu_seconds for variant in variants)
            speedups.append(peer_seconds / sum(run.cpu_seconds for run in ours))
    mean, worst = statistics.harmonic_mean(speedups), min(speedups)
    print(f"{VARIANTS} variants of those: 1/{mean:.0f} on average, 1/{worst:.0f} at worst.")


def main() -> None:
    program, sources = parse_folder_arguments(__doc__)
    compare_variants(program, compare_originals(program, sources))


if __name__ == "__main__":
    main()
