#!/usr/bin/env python3
"""Show how the time and memory of recomputation grow with the graph.

It fits generated training steps of 2,000 and 20,000 operators in 60% and in 30% of their peaks.
"""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Any

from measure import add_program_option, cost_of, miss_target, plan, print_header, print_row

MOST_GROWTH = 15
MOST_MIB = 512
# For each operator of a block: the width of its result, and its cost for each unit of that.
BLOCK = {"norm": (1, 1), "expand": (4, 5), "activate": (4, 1), "project": (1, 20), "add": (1, 1)}


def training_step(operator_count: int) -> dict[str, Any]:
    """Residual blocks of varied sizes. Each backward operator reads what its forward one did."""
    tensors = {"x": 1 << 16}
    forward: list[dict[str, Any]] = []
    for block in range(operator_count // (2 * len(BLOCK))):
        entry = list(tensors)[-1]
        for kind, (width, cost) in BLOCK.items():
            name, size = f"{kind}{block}", (width + block * 7 % 5) << 16
            reads = [forward[-1]["name"] if forward else "x"] + [entry] * (kind == "add")
            forward.append({"name": name, "in": reads, "out": [name], "cost": cost * size})
            tensors[name] = size

    backward, gradient = [], forward[-1]["name"]
    for op in reversed(forward):
        name, read = f"{op['name']}_grad", op["in"][0]
        backward.append(
            {"name": name, "in": [gradient, read], "out": [name], "cost": 2 * op["cost"]}
        )
        tensors[name], gradient = tensors[read], name
    return {"inputs": ["x"], "outputs": [gradient], "tensors": tensors, "ops": forward + backward}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_option(parser)
    program = parser.parse_args().memplan

    print_header(
        "Operators", "Budget", "Order", "Extra cost", "Bound", "CPU time", "Growth", "Memory"
    )
    has_failed = False
    with tempfile.TemporaryDirectory() as folder:
        for share, order in (60, "given"), (30, "min-peak"):
            smaller_seconds = None
            for count in 2_000, 20_000:
                source = Path(folder, "step.json")
                source.write_text(json.dumps(training_step(count)))
                capacity = plan(program, source, runs=1).arena * share // 100
                flags = ["--recompute", "--capacity", str(capacity), "--order", order]
                run = cost_of([str(program), "plan", str(source), "--format", "json", *flags])
                summary = json.loads(run.output)
                smaller_seconds = smaller_seconds or run.cpu_seconds
                growth = run.cpu_seconds / smaller_seconds
                print_row(
                    f"{count:,}",
                    f"{share}%",
                    order,
                    f"{summary['extra_cost_percent']:.2f}%",
                    f"{summary['extra_cost_bound']:.2f}%",
                    f"{run.cpu_seconds:.2f} s",
                    f"{growth:.1f}x",
                    f"{run.peak_mib:.0f} MiB",
                )
                has_failed = has_failed or growth > MOST_GROWTH or run.peak_mib > MOST_MIB
    if has_failed:
        miss_target(f"a run grew over {MOST_GROWTH} times, or took over {MOST_MIB} MiB")


if __name__ == "__main__":
    main()
