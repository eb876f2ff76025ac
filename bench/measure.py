"""Runs `memplan plan` as a whole process and measures it."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

DEFAULT_PROGRAM = Path(__file__).resolve().parent.parent / "build/tools/memplan"
# The status of a benchmark that ran to its end and missed a target. memplan itself never gives it.
TARGET_MISSED = 10


@dataclass(frozen=True)
class Run:
    arena: int
    lower_bound: int
    cpu_seconds: float
    peak_mib: float


@dataclass(frozen=True)
class Cost:
    output: bytes
    cpu_seconds: float
    peak_mib: float


def cost_of(
    command: list[str], folder: Path | None = None, statuses: tuple[int, ...] = (0,)
) -> Cost:
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in statuses:
        raise SystemExit(f"this failed: {' '.join(command)}")
    return Cost(output, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def count_instructions(command: list[str], folder: Path) -> int:
    counts = folder / "counts.txt"
    valgrind = [
        "valgrind",
        "--tool=cachegrind",
        "--cache-sim=no",
        f"--cachegrind-out-file={counts}",
    ]
    subprocess.run([*valgrind, *command], cwd=folder, capture_output=True, check=True)
    return int(re.findall(r"^summary: (\d+)", counts.read_text(), re.MULTILINE)[0])


def plan_once(program: Path, source: Path, flags: list[str]) -> Run:
    """The time covers starting, reading, planning, verifying and writing the plan."""
    with tempfile.TemporaryDirectory() as folder:
        plan = Path(folder, "plan.csv" if source.suffix == ".csv" else "plan.json")
        cost = cost_of(
            [str(program), "plan", str(source), "-o", str(plan), "--format", "json", *flags]
        )
    summary = json.loads(cost.output)
    return Run(summary["arena_bytes"], summary["lower_bound"], cost.cpu_seconds, cost.peak_mib)


def plan(program: Path, source: Path, *flags: str, runs: int = 3) -> Run:
    """The run with the median CPU time."""
    results = [plan_once(program, source, list(flags)) for _ in range(runs)]
    return sorted(results, key=lambda run: run.cpu_seconds)[runs // 2]


def add_program_option(parser: argparse.ArgumentParser) -> None:
    """The path is made absolute, or `./memplan` would be looked for on the PATH."""
    parser.add_argument(
        "--memplan", type=lambda text: Path(text).resolve(), default=DEFAULT_PROGRAM
    )


def parse_folder_arguments(description: str | None) -> tuple[Path, list[Path]]:
    """The program to measure, and the CSVs of the folder that the command line names."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path)
    add_program_option(parser)
    arguments = parser.parse_args()
    sources = sorted(arguments.folder.glob("*.csv"))
    if not sources:
        parser.error(f"{arguments.folder} holds no .csv file")
    return arguments.memplan, sources


def miss_target(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    raise SystemExit(TARGET_MISSED)


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*titles: str) -> None:
    print_row(*titles)
    print_row(*["---"] * len(titles))
