#!/usr/bin/env python3
"""Compare the time of `memplan advise` with that of one plan, and run the command that it gives."""

import argparse
import json
import shlex
import statistics
from pathlib import Path

from measure import add_program_option, cost_of, print_header, print_row

RUNS = 7
NO_FIT_FOUND = 4


def median_seconds(*commands: list[str]) -> list[float]:
    """The commands take turns, so that a busy moment slows them all alike."""
    rounds = [
        [cost_of(command, statuses=(0, NO_FIT_FOUND)).cpu_seconds for command in commands]
        for _ in range(RUNS)
    ]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "cases", type=Path, help="a file with a line for each case: MODEL AND FLAGS | CAPACITY"
    )
    add_program_option(parser)
    arguments = parser.parse_args()
    program = str(arguments.memplan)

    print_header("Model", "Capacity", "What fits", "One plan", "Ratio", "With recomputing")
    for line in filter(str.strip, arguments.cases.read_text().splitlines()):
        given, capacity = (part.strip() for part in line.split("|"))
        words = shlex.split(given)
        limited = [*words, "--capacity", capacity]
        advice = json.loads(cost_of([program, "advise", *limited, "--format", "json"]).output)
        cost_of([program, "plan", *limited, *advice["fitting_flags"]])  # It fails unless this fits.

        planning, aside, advising = median_seconds(
            [program, "plan", *words],
            [program, "advise", *limited, "--without", "recompute"],
            [program, "advise", *limited],
        )
        flags = " ".join(word for word in advice["fitting_flags"] if word.startswith("--"))
        ratios = (f"{seconds / planning:.1f}" for seconds in (aside, advising))
        print_row(Path(words[0]).name, capacity, f"`{flags}`", f"{1000 * planning:.0f} ms", *ratios)


if __name__ == "__main__":
    main()
