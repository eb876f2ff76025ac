#!/usr/bin/env python3
"""Show what the gaps of a lifetime table save, and how close the plan comes to its bound.

It plans random tables in which about 30 buffers are live at once, with and without --gaps.
"""

import argparse
import csv
import random
import tempfile
from pathlib import Path

from measure import add_program_option, plan, print_header, print_row

COUNTS = 200, 2_000
SHARES_WITH_A_GAP = 0.2, 1.0


def write_table(path: Path, count: int, share: float) -> Path:
    """One buffer starts at each time. A gap frees all its bytes, for up to half of its life.

    The lifetimes and sizes are the same for every `share`.
    """
    draw = random.Random(count)
    rows: list[list[object]] = [["id", "lower", "upper", "size", "gaps"]]
    for lower in range(count):
        life = draw.randint(4, 56)
        size = 256 * draw.randint(1, 256)
        length = draw.randint(1, life // 2)
        start = lower + draw.randint(1, life - length - 1)
        gap = f"{start}-{start + length}" if draw.random() < share else ""
        rows.append([f"b{lower}", lower, lower + life, size, gap])
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(row if share else row[:-1] for row in rows)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_option(parser)
    program = parser.parse_args().memplan

    print_header("Buffers", "With a gap", "Excess without `--gaps`", "Saving", "Excess with it")
    with tempfile.TemporaryDirectory() as folder:
        for count in COUNTS:
            whole = plan(program, write_table(Path(folder, "whole.csv"), count, 0), runs=1)
            for share in SHARES_WITH_A_GAP:
                table = write_table(Path(folder, "table.csv"), count, share)
                gapped = plan(program, table, "--gaps", runs=1)
                print_row(
                    f"{count:,}",
                    f"{share:.0%}",
                    f"{whole.arena / whole.lower_bound - 1:.1%}",
                    f"{1 - gapped.arena / whole.arena:.1%}",
                    f"{gapped.arena / gapped.lower_bound - 1:.1%}",
                )


if __name__ == "__main__":
    main()
