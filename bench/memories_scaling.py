#!/usr/bin/env python3
"""Show how the time to choose among memories grows with the table.

It plans a generated table of 100,000 buffers, and its ten parts of 10,000, which differ in how hard
they are. The fast memory is a share of the whole table's peak.
"""

import argparse
import json
import random
import statistics
import tempfile
from pathlib import Path
from typing import Any

from measure import (
    add_program_option,
    cost_of,
    count_instructions,
    miss_target,
    print_header,
    print_row,
)

MOST_GROWTH = 15
COUNT = 100_000
PARTS = 10
ROUNDS = 5
ONE_THREAD = "--threads", "1"
SHORT_SECONDS = 1.5
# The longest lives that each kind of table draws from.
LIVES = {"short lives": [2, 2, 3, 4, 8], "some long lives": [2, 2, 3, 8, 40, 200]}


def buffer_rows(count: int, lives: list[int]) -> list[str]:
    """One buffer starts at each time. It is written once, and read up to three times."""
    draw = random.Random(count)
    rows = []
    for index in range(count):
        size = 256 * draw.randint(1, 1 << draw.randint(1, 10))
        end = index + draw.randint(2, draw.choice(lives))
        rows.append(f"b{index},{index},{end},{size},{size * draw.randint(2, 4)}")
    return rows


def write_table(path: Path, rows: list[str]) -> Path:
    path.write_text("\n".join(["id,lower,upper,size,traffic", *rows]))
    return path


def command_for(program: Path, source: Path, fast_bytes: int, *flags: str) -> list[str]:
    memories = "--memory", f"fast={fast_bytes}", "--memory", "slow"
    return [str(program), "plan", str(source), "--format", "json", *flags, *memories]


def plan_in_two(program: Path, source: Path, fast_bytes: int, *flags: str) -> tuple[Any, float]:
    """The summary, and the CPU time. A short run is noisy, so it is the quickest of several."""
    command = command_for(program, source, fast_bytes, *flags)
    runs = [cost_of(command)]
    while len(runs) < ROUNDS and runs[0].cpu_seconds < SHORT_SECONDS:
        runs.append(cost_of(command))
    return json.loads(runs[0].output), min(run.cpu_seconds for run in runs)


def report(program: Path, kind: str, share: int, folder: Path) -> float:
    """Returns the growth."""
    rows = buffer_rows(COUNT, LIVES[kind])
    whole = write_table(folder / "whole.csv", rows)
    step = COUNT // PARTS
    parts = [write_table(folder / f"{i}.csv", rows[i : i + step]) for i in range(0, COUNT, step)]
    fast_bytes = plan_in_two(program, whole, 0, "--effort", "0")[0]["lower_bound"] * share // 100

    ours, seconds = plan_in_two(program, whole, fast_bytes, *ONE_THREAD)
    by_size, _ = plan_in_two(program, whole, fast_bytes, "--strategy", "largest-first")
    growth = seconds / statistics.mean(
        plan_in_two(program, part, fast_bytes, *ONE_THREAD)[1] for part in parts
    )
    excesses = [f"{each['traffic'] / ours['traffic_bound'] - 1:.1%}" for each in (ours, by_size)]
    print_row(kind, f"{share}%", *excesses, f"{seconds:.2f} s", f"{growth:.1f}x")
    if growth > MOST_GROWTH:
        # Times are noisy, so a miss is settled by counting instructions.
        commands = [command_for(program, each, fast_bytes, *ONE_THREAD) for each in (whole, *parts)]
        many, *few = (count_instructions(command, folder) for command in commands)
        growth = many / statistics.mean(few)
        print_row("The same, in instructions", "", "", "", "", f"{growth:.1f}x")
    return growth


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_option(parser)
    program = parser.parse_args().memplan

    print_header("Table", "Fast memory", "Above the bound", "By size", "CPU time", "Growth")
    with tempfile.TemporaryDirectory() as name:
        growths = [report(program, kind, share, Path(name)) for kind in LIVES for share in (25, 50)]
    if max(growths) > MOST_GROWTH:
        miss_target(f"a run grew over {MOST_GROWTH} times")


if __name__ == "__main__":
    main()
