#!/usr/bin/env python3
"""Show how the time to choose among memories grows with the table.

It plans generated tables of 10,000 and 100,000 buffers, with a fast memory of a share of the peak.
"""

import argparse
import json
import random
import tempfile
from pathlib import Path

from measure import DEFAULT_PROGRAM, cost_of, plan, print_header, print_row

MOST_GROWTH = 15
# The longest lives that each kind of table draws from.
LIVES = {"short lives": [2, 2, 3, 4, 8], "some long lives": [2, 2, 3, 8, 40, 200]}


def table(count: int, lives: list[int]) -> str:
    """One buffer starts at each time. It is written once, and read up to three times."""
    draw = random.Random(count)
    rows = ["id,lower,upper,size,traffic"]
    for index in range(count):
        size = 256 * draw.randint(1, 1 << draw.randint(1, 10))
        end = index + draw.randint(2, draw.choice(lives))
        rows.append(f"b{index},{index},{end},{size},{size * draw.randint(2, 4)}")
    return "\n".join(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memplan", type=Path, default=DEFAULT_PROGRAM)
    program = parser.parse_args().memplan

    print_header("Table", "Fast memory", "Buffers", "Above the bound", "CPU time", "Growth")
    worst_growth = 0.0
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "table.csv")
        for kind, share in ((kind, share) for kind in LIVES for share in (25, 50)):
            smaller_seconds = None
            for count in 10_000, 100_000:
                source.write_text(table(count, LIVES[kind]))
                peak = plan(program, source, "--effort", "0", runs=1).lower_bound
                flags = ["--memory", f"fast={peak * share // 100}", "--memory", "slow"]
                run = cost_of([str(program), "plan", str(source), "--format", "json", *flags])
                summary = json.loads(run.output)
                excess = summary["traffic"] / summary["traffic_bound"] - 1
                smaller_seconds = smaller_seconds or run.cpu_seconds
                growth = run.cpu_seconds / smaller_seconds
                seconds = f"{run.cpu_seconds:.2f} s"
                print_row(
                    kind, f"{share}%", f"{count:,}", f"{excess:.1%}", seconds, f"{growth:.1f}x"
                )
                worst_growth = max(worst_growth, growth)
    if worst_growth > MOST_GROWTH:
        raise SystemExit(f"a run grew over {MOST_GROWTH} times")


if __name__ == "__main__":
    main()
