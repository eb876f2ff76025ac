#!/usr/bin/env python3
"""Time `memplan.pack` on NumPy arrays beside the C++ call, for each CSV in a folder.

The package must be importable. Python's time includes checking the arrays, building the problem and
reading the offsets back; the C++ call starts from a finished problem.
"""

import json
import statistics
import subprocess
import time
from pathlib import Path

from measure import parse_folder_arguments, print_header, print_row

import memplan

ROUNDS = 9


def seconds_in_cpp(stages: Path, source: Path) -> float:
    flags = [f"--benchmark_filter=^whole/{source.name}$", "--benchmark_format=json"]
    report = json.loads(subprocess.check_output([str(stages), str(source.parent), *flags]))
    return float(report["benchmarks"][0]["real_time"]) / 1000


def seconds_in_python(problem: memplan.Problem) -> float:
    lower, upper, size = problem.lower, problem.upper, problem.size
    start = time.perf_counter()
    offsets = memplan.pack(lower, upper, size).offsets
    seconds = time.perf_counter() - start
    assert len(offsets) == len(size)
    return seconds


def main() -> None:
    program, sources = parse_folder_arguments(__doc__)
    stages = program.parent.parent / "bench/stages"
    print_header("Instance", "C++", "Python", "Ratio")
    for source in sources:
        problem = memplan.load_problem(source)
        rounds = [
            (seconds_in_cpp(stages, source), seconds_in_python(problem)) for _ in range(ROUNDS)
        ]
        cpp, python = (statistics.median(times) for times in zip(*rounds, strict=True))
        print_row(
            source.stem, f"{cpp * 1000:.0f} ms", f"{python * 1000:.0f} ms", f"{python / cpp:.2f}"
        )


if __name__ == "__main__":
    main()
