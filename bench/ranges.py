#!/usr/bin/env python3
"""Compare the time of a plan for ranges with that of a plan at the top of those ranges."""

import argparse
import shlex
import statistics
from pathlib import Path

from measure import add_program_option, plan, print_header, print_row

RUNS = 15


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "cases",
        type=Path,
        help="a file with a line for each case: MODEL | FLAGS FOR THE RANGES | FLAGS FOR THE TOP",
    )
    add_program_option(parser)
    arguments = parser.parse_args()

    print_header("Model", "Ranges", "At the top", "Ratio")
    ratios = []
    for line in filter(str.strip, arguments.cases.read_text().splitlines()):
        model, *flags = (part.strip() for part in line.split("|"))
        ranged, top = (
            plan(arguments.memplan, Path(model), *shlex.split(each), runs=RUNS).cpu_seconds
            for each in flags
        )
        ratios.append(ranged / top)
        times = (f"{1000 * seconds:.0f} ms" for seconds in (ranged, top))
        print_row(Path(model).name, *times, f"{ratios[-1]:.2f}")
    print(f"\nThe geometric mean is {statistics.geometric_mean(ratios):.2f}.")


if __name__ == "__main__":
    main()
