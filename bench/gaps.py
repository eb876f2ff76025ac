#!/usr/bin/env python3
"""Show what the gaps of a lifetime table save, and how close the plan comes to its bound.

It plans random tables in which about 30 buffers are live at once, with and without --gaps.
"""

import argparse
import random
import tempfile
from pathlib import Path

from measure import DEFAULT_PROGRAM, plan, print_header, print_row

COUNTS = 200, 2_000
SHARES_WITH_A_GAP = 0.2, 1.0


def write_table(path: Path, count: int, share: float) -> Path:
    """One buffer starts at each time. A gap frees all its bytes, for up to half of its life."""
    draw = random.Random(count)
    rows = ["id,lower,upper,size,gaps"]
    for lower in range(count):
        life = draw.randint(4, 56)
        size = 256 * draw.randint(1, 256)
        length = draw.randint(1, life // 2)
        start = lower + draw.randint(1, life - length - 1)
        gap = f"{start}-{start + length}" if draw.random() < share else ""
        rows.append(f"b{lower},{lower},{lower + life},{size},{gap}")
    path.write_text("\n".join(rows))
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memplan", type=Path, default=DEFAULT_PROGRAM)
    program = parser.parse_args().memplan

    print_header("Buffers", "With a gap", "Excess without `--gaps`", "Saving", "Excess with it")
    with tempfile.TemporaryDirectory() as folder:
        for count in COUNTS:
            for share in SHARES_WITH_A_GAP:
                table = write_table(Path(folder, "table.csv"), count, share)
                whole = plan(program, table, runs=1)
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
