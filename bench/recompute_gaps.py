#!/usr/bin/env python3
"""Show how near recomputation comes to its bound, at several shares of each graph's peak."""

import argparse
import json
import subprocess
from pathlib import Path

from measure import add_program_option, cost_of, plan, print_header, print_row

SHARES = (80, 60, 40, 25)
FLAGS = ("--order", "min-peak", "--inputs", "reuse")


def describe(program: Path, source: Path, capacity: int) -> str:
    command = [
        str(program),
        "plan",
        str(source),
        *FLAGS,
        "--recompute",
        "--capacity",
        str(capacity),
    ]
    if (
        subprocess.run([*command, "--effort", "0"], capture_output=True, check=False).returncode
        == 3
    ):
        return "cannot fit"
    run = cost_of([*command, "--format", "json"])
    summary = json.loads(run.output)
    gap = summary["extra_cost_percent"] - summary["extra_cost_bound"]
    return f"{gap:.2f} in {run.cpu_seconds:.1f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="it holds graph files that end in .yaml")
    add_program_option(parser)
    arguments = parser.parse_args()

    print_header("Graph", *(f"{share}%" for share in SHARES))
    for source in sorted(arguments.folder.glob("*.yaml")):
        peak = plan(arguments.memplan, source, *FLAGS, runs=1).arena
        cells = [describe(arguments.memplan, source, peak * share // 100) for share in SHARES]
        print_row(source.stem, *cells)


if __name__ == "__main__":
    main()
