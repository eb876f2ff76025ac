#!/usr/bin/env python3
"""Runs plans with overlaps in TFLite Micro, by the row and by the pixel.

It needs what micro_plans.py does. It takes every .tflite in the folder, and single operators of
every geometry. It fails if a plan changes an output, or if no lead that is too small does.
"""

import argparse
import collections
import sys
from pathlib import Path

from micro_kernels import Kernel, kernels
from micro_plans import Result, embed_plan, offsets_in, run

UNITS = "row", "pixel"
MODEL_TYPES = "CONV_2D,DEPTHWISE_CONV_2D,AVERAGE_POOL_2D,MAX_POOL_2D,ADD,FULLY_CONNECTED"
# These read an input again after they have begun to write what follows from it.
NEED_A_LEAD = "CONV_2D", "DEPTHWISE_CONV_2D", "AVERAGE_POOL_2D", "MAX_POOL_2D", "FULLY_CONNECTED"
ALIGNMENT = 16


def plan_with_overlaps(memplan: Path, model: bytes, types: str, unit: str) -> tuple[bytes, int]:
    return embed_plan(memplan, model, "--overlap-ops", types, "--overlap-by", unit)


def check_model(memplan: Path, path: Path) -> bool:
    """Prints the model's row."""
    model = path.read_bytes()
    before = run(model)
    plans = [plan_with_overlaps(memplan, model, MODEL_TYPES, unit) for unit in UNITS]
    results = [run(planned) for planned, _ in plans]
    is_same = all(each.outputs == before.outputs for each in results)
    heads = [each.head for each in (before, *results)]
    totals = [each.total for each in (before, *results)]
    cells = [f"`{path.stem}`", *heads, *totals, "identical" if is_same else "DIFFERENT"]
    print("|", " | ".join(map(str, cells)), "|")
    return is_same


def with_half_the_lead(planned: bytes) -> bytes | None:
    """Of a model whose first tensor is the operator's input, and whose last is its output."""
    spoiled = bytearray(planned)
    offsets = offsets_in(spoiled)
    if offsets[-1] >= offsets[0]:
        return None
    offsets[0] -= -(-(offsets[0] - offsets[-1]) // (2 * ALIGNMENT)) * ALIGNMENT
    return bytes(spoiled)


def check_kernel(memplan: Path, kernel: Kernel, before: Result) -> list[str]:
    """What was seen, in the words of the table's columns."""
    seen = ["models"]
    for unit in UNITS:
        planned, arena = plan_with_overlaps(memplan, kernel.model, kernel.operator, unit)
        if arena < embed_plan(memplan, kernel.model)[1]:
            seen.append(f"overlap by {unit}")
        if run(planned).outputs != before.outputs:
            print(f"DIFFERENT by {unit}: {kernel.operator} {kernel.description}")
            seen.append("differ")
    spoiled = with_half_the_lead(planned)
    if spoiled and run(spoiled).outputs != before.outputs:
        seen.append("differ at half the lead")
    return seen


def check_kernels(memplan: Path) -> bool:
    """Prints a row for each operator. The interpreter lacks some for some types."""
    counts: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    for kernel in kernels():
        try:
            before = run(kernel.model)
        except RuntimeError:
            continue
        counts[kernel.operator].update(check_kernel(memplan, kernel, before))

    columns = ["models", "overlap by row", "overlap by pixel", "differ", "differ at half the lead"]
    print("\n| Operator |", " | ".join(columns), "|\n|---|" + "--:|" * len(columns))
    for operator, seen in sorted(counts.items()):
        print(f"| `{operator}` |", " | ".join(str(seen[column]) for column in columns), "|")
    is_sharp = all(counts[operator]["differ at half the lead"] for operator in NEED_A_LEAD)
    return is_sharp and not any(seen["differ"] for seen in counts.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("memplan", type=Path, help="the program")
    parser.add_argument("folder", type=Path, nargs="?", help="holds .tflite models")
    arguments = parser.parse_args()
    paths = sorted(arguments.folder.glob("*.tflite")) if arguments.folder else []

    print("| Model | Head | By row | By pixel | Total | By row | By pixel | Outputs |")
    print("|---|--:|--:|--:|--:|--:|--:|---|")
    verdicts = [check_model(arguments.memplan, path) for path in paths]
    return 0 if check_kernels(arguments.memplan) and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
