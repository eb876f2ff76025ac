#!/usr/bin/env python3
"""Show how time and memory grow with the input.

It writes large inputs into FOLDER, where `build/bench/stages` can use them too: graphs of 10,000
and 100,000 operators and, given a lifetime CSV, 6 and 54 overlapping copies of it.
"""

import argparse
import csv
import re
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from measure import add_program_option, plan, print_header, print_row


def write_training_step(path: Path, operator_count: int) -> Path:
    """Each layer has five operators, and keeps an activation for the backward pass."""
    layers = range(1, operator_count // 5 + 1)
    widths = [64 * (1 + layer * 7 % 5) for layer in range(len(layers) + 1)]
    with path.open("w") as file:
        file.write(f"inputs: [a0, g{len(layers)}]\noutputs: [g0]\ntensors:\n")
        for i, width in enumerate(widths):
            file.write(f"  a{i}: {{shape: [8, {width}]}}\n  g{i}: {{shape: [8, {width}]}}\n")
        for i in layers:
            weight = f"shape: [{widths[i - 1]}, {widths[i]}]"
            file.write(f"  w{i}: {{{weight}, kind: external}}\n  dw{i}: {{{weight}}}\n")
            file.write(f"  h{i}: {{shape: [8, {widths[i]}]}}\n")
        file.write("ops:\n")
        for i in layers:
            file.write(f"- {{name: linear{i}, in: [a{i - 1}, w{i}], out: [h{i}]}}\n")
            file.write(f"- {{name: relu{i}, in: [h{i}], out: [a{i}], inplace: {{a{i}: h{i}}}}}\n")
        for i in reversed(layers):
            file.write(f"- {{name: grad_w{i}, in: [g{i}, a{i - 1}], out: [dw{i}]}}\n")
            file.write(f"- {{name: grad_x{i}, in: [g{i}, a{i}, w{i}], out: [g{i - 1}]}}\n")
            file.write(f"- {{name: sgd{i}, in: [dw{i}], updates: [w{i}]}}\n")
    return path


def write_wide_graph(path: Path, operator_count: int) -> Path:
    """Branches that all read one tensor, listed breadth first, and one operator that joins them."""
    branches = range(operator_count // 2)
    with path.open("w") as file:
        file.write("inputs: [x]\noutputs: [y]\ntensors:\n  x: 256\n  y: 256\n")
        for i in branches:
            file.write(f"  up{i}: {256 * (2 + i * 7 % 13)}\n  down{i}: 256\n")
        file.write("ops:\n")
        for i in branches:
            file.write(f"- {{name: expand{i}, in: [x], out: [up{i}]}}\n")
        for i in branches:
            file.write(f"- {{name: reduce{i}, in: [up{i}], out: [down{i}]}}\n")
        file.write(f"- {{name: join, out: [y], in: [{', '.join(f'down{i}' for i in branches)}]}}\n")
    return path


def on_four_streams(source: Path) -> Path:
    """A copy in which the number in each operator's name picks its stream."""
    path = source.with_stem(source.stem.replace("_", "_streams_"))
    name = re.compile(r"(?<=- {name: )[a-z_]+(\d+),")
    path.write_text(name.sub(lambda m: f"{m[0]} stream: {int(m[1]) % 4},", source.read_text()))
    return path


def write_copies(path: Path, source: Path, copies: int) -> Path:
    """Each copy starts when the one before is 60% through, as in a pipeline."""
    with source.open() as file:
        rows = list(csv.DictReader(file))
    length = max(int(row["upper"]) for row in rows)
    with path.open("w") as file:
        file.write("id,lower,upper,size\n")
        for copy in range(copies):
            shift = copy * length * 3 // 5
            for row in rows:
                lower, upper = int(row["lower"]) + shift, int(row["upper"]) + shift
                file.write(f"{copy}_{row['id']},{lower},{upper},{row['size']}\n")
    return path


def report(program: Path, small: Path, large: Path, *flags: str) -> None:
    runs = {source: plan(program, source, *flags) for source in (small, large)}
    for source, run in runs.items():
        print_row(
            " ".join([source.name, *flags]),
            f"{100 * (run.arena / run.lower_bound - 1):.3g}%",
            f"{run.cpu_seconds:.2f} s",
            f"{run.cpu_seconds / runs[small].cpu_seconds:.1f}x",
            f"{run.peak_mib:.0f} MiB",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--lifetimes", type=Path)
    add_program_option(parser)
    arguments = parser.parse_args()
    folder = arguments.folder
    folder.mkdir(parents=True, exist_ok=True)

    print_header("Input", "Excess", "CPU time", "Against the smaller", "Peak memory")
    counts = (10_000, 100_000)
    deep = [write_training_step(folder / f"deep_{n}.yaml", n) for n in counts]
    wide = [write_wide_graph(folder / f"wide_{n}.yaml", n) for n in counts]
    report(arguments.memplan, deep[0], deep[1])
    for small, large in (deep, wide):
        report(arguments.memplan, small, large, "--order", "min-peak")
        # Linux counts a parent's memory towards its child's peak, so this process stays small.
        with ProcessPoolExecutor(1) as writer:
            spread = list(writer.map(on_four_streams, (small, large)))
        report(arguments.memplan, spread[0], spread[1])
    if source := arguments.lifetimes:
        copies = (6, 54)
        tables = [folder / f"{source.stem}_x{n}.csv" for n in copies]
        with ProcessPoolExecutor(1) as writer:
            list(writer.map(write_copies, tables, (source, source), copies))
        report(arguments.memplan, tables[0], tables[1])


if __name__ == "__main__":
    main()
