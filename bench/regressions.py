#!/usr/bin/env python3
"""Run the benchmarks of planning, and fail on a regression against the stored run.

It counts instructions with Valgrind, since times are too noisy to store. Then it runs the
benchmarks that judge their own ratios. FOLDER holds the public instances. It needs
`pip install omnimalloc==1.0.0`.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import growth
import memories_scaling
import recompute_scaling
from awkward_inputs import write_awkward_inputs
from measure import (
    TARGET_MISSED,
    add_program_option,
    cost_of,
    count_instructions,
    miss_target,
    plan,
    print_header,
    print_row,
)
from omnimalloc_peer import run_peer

HERE = Path(__file__).resolve().parent
STORED_RUN = HERE / "stored_run.json"

# The share of its stored value that each figure may rise to, or else fall to.
MOST = {
    "arena_bytes": 1.0,
    "traffic": 1.0,
    "extra_cost_percent": 1.0,
    "instructions": 1.05,
    "peak_mib": 1.25,
}
LEAST = {"lower_bound": 1.0, "traffic_bound": 1.0, "speedup": 0.5}

BRIEFLY = "--effort 0.2"
CASES = [
    *(f"{name} --effort 0" for name in growth.INPUTS),
    f"tangle.json {BRIEFLY}",
    f"tangle.json --order min-peak {BRIEFLY}",
    "tangle_64_streams.json",
    f"random_lifetimes.csv {BRIEFLY}",
    f"mixed_alignments.csv {BRIEFLY}",
    "pins_5000.json",
    f"step.json --recompute --capacity 256MiB {BRIEFLY}",
    "traffic.csv --memory fast=256KiB --memory slow",
    "graphs/resnet50_train.yaml",
    "graphs/resnet50_train.yaml --order min-peak",
    "graphs/resnet50_train.yaml --memory fast=40MiB --memory slow",
    "graphs/cnn.onnx --dim batch=1..64",
    "graphs/cnn.tflite --overlap-ops CONV_2D,ADD",
]
# On a smaller table than this, the times are too short for a steady ratio.
LEAST_BYTES_TO_RACE = 100_000

Figures = dict[str, float]


def write_inputs(folder: Path) -> None:
    growth.write_inputs(folder, growth.COUNTS[0])
    write_awkward_inputs(folder)
    (folder / "step.json").write_text(json.dumps(recompute_scaling.training_step(2_000)))
    rows = memories_scaling.buffer_rows(10_000, memories_scaling.LIVES["short lives"])
    memories_scaling.write_table(folder / "traffic.csv", rows)
    (folder / "graphs").symlink_to(HERE.parent / "graphs")


def count_case(program: Path, arguments: list[str], folder: Path) -> Figures:
    command = [str(program), "plan", *arguments, "--threads", "1", "--format", "json"]
    cost = cost_of(command, folder)
    summary = json.loads(cost.output)
    figures = {key: value for key, value in summary.items() if key in MOST | LEAST}
    return figures | {
        "instructions": count_instructions(command, folder),
        "peak_mib": round(cost.peak_mib),
    }


def speedup_over_peer(program: Path, source: Path) -> float:
    peer = run_peer("omni", source)
    return round(peer.cpu_seconds / plan(program, source, "--threads", "1").cpu_seconds, 1)


def measure_all(program: Path, sources: list[Path]) -> dict[str, Figures]:
    # Linux counts a parent's memory towards its child's peak, so this process stays small.
    with tempfile.TemporaryDirectory() as name, ProcessPoolExecutor(1) as helper:
        folder = Path(name)
        helper.submit(write_inputs, folder).result()
        run = {case: count_case(program, case.split(), folder) for case in CASES}
        for source in sources:
            figures = run[source.name] = count_case(program, [str(source)], folder)
            if source.stat().st_size >= LEAST_BYTES_TO_RACE:
                figures["speedup"] = helper.submit(speedup_over_peer, program, source).result()
    return run


def regressions_of(now: Figures, stored: Figures) -> list[str]:
    worse = [key for key in MOST if now.get(key, math.inf) > stored.get(key, math.inf) * MOST[key]]
    worse += [key for key in LEAST if now.get(key, 0) < stored.get(key, 0) * LEAST[key]]
    return [f"{key} went from {stored[key]} to {now.get(key)}" for key in worse]


def holds_stored_run(run: dict[str, Figures]) -> bool:
    stored = json.loads(STORED_RUN.read_text())
    print_header("Case", "Instructions against the stored run", "Faster than OmniMalloc", "Verdict")
    holds = True
    for case in run | stored:
        if case not in stored:
            print_row(case, "", "", "It is not in the stored run, so it is not judged")
            continue
        if case not in run:
            print_row(case, "", "", "It is missing; add it to the folder, or record again")
            holds = False
            continue
        now = run[case]
        worse = regressions_of(now, stored[case])
        share = now["instructions"] / stored[case]["instructions"]
        print_row(case, f"{share:.3f}", now.get("speedup", ""), "; ".join(worse) or "ok")
        holds &= not worse
    return holds


def passes(script: str, *arguments: object) -> bool:
    print(f"\n{script}\n", flush=True)
    command = [sys.executable, "-B", str(HERE / script), *map(str, arguments)]
    status = subprocess.run(command, check=False).returncode
    if status not in (0, TARGET_MISSED):
        raise SystemExit(f"{script} stopped before its end")
    return status == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    add_program_option(parser)
    parser.add_argument("--record", action="store_true", help="replace the stored run, and stop")
    arguments = parser.parse_args()
    program = arguments.memplan

    run = measure_all(program, sorted(arguments.folder.resolve().glob("*.csv")))
    if arguments.record:
        rows = [f"{json.dumps(case)}: {json.dumps(figures)}" for case, figures in run.items()]
        STORED_RUN.write_text("{\n" + ",\n".join(rows) + "\n}\n")
        return
    verdicts = {"the stored run": holds_stored_run(run)}
    verdicts["awkward.py"] = passes("awkward.py", arguments.folder, "--memplan", program)
    for script in "growth.py", "limits.py", "memories_scaling.py", "recompute_scaling.py":
        verdicts[script] = passes(script, "--memplan", program)
    if failed := [name for name, has_passed in verdicts.items() if not has_passed]:
        miss_target(f"\nThese show a regression: {', '.join(failed)}")
    print("\nNothing has regressed.")


if __name__ == "__main__":
    main()
