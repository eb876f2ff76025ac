#!/usr/bin/env python3
"""Show what ten times the input costs, for each reader and command.

Each input is one network: a chain whose second half also reads the first half's results in reverse,
as a training step does. It fails if time or memory grows more than 15 times. A busy machine slows
the larger input most, so a time past that is judged again by its instructions, with Valgrind.
"""

import argparse
import json
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from measure import (
    Cost,
    add_program_option,
    cost_of,
    count_instructions,
    miss_target,
    print_header,
    print_row,
)
from model_files import FlatBuffer, field, node, onnx

COUNTS = (20_000, 200_000)
MOST_GROWTH = 15
ROUNDS = 5


def additions(count: int) -> Iterator[tuple[int, int, int]]:
    """The two tensors that each operator reads, and the one that it writes. 0 is the input."""
    for step in range(count):
        yield step, min(step, count - step), step + 1


def size_of(tensor: int) -> int:
    return 256 * (1 + tensor * 7 % 13)


def lifetimes(count: int) -> Iterator[tuple[int, int, int]]:
    for tensor in range(count):
        yield tensor, max(tensor, count - tensor) + 2, size_of(tensor)


def graph_yaml(count: int) -> Iterator[bytes]:
    yield b"inputs: [t0]\noutputs: [t%d]\ntensors:\n" % count
    for tensor in range(count + 1):
        yield b"  t%d: %d\n" % (tensor, size_of(tensor))
    yield b"ops:\n"
    for a, b, out in additions(count):
        yield b"- {name: f%d, in: [t%d, t%d], out: [t%d]}\n" % (out, a, b, out)


def as_json(document: dict[str, Any]) -> list[bytes]:
    return [json.dumps(document, indent=0).encode()]


def graph_json(count: int) -> list[bytes]:
    tensors = {f"t{tensor}": size_of(tensor) for tensor in range(count + 1)}
    ops = [
        {"name": f"f{out}", "in": [f"t{a}", f"t{b}"], "out": [f"t{out}"]}
        for a, b, out in additions(count)
    ]
    return as_json({"inputs": ["t0"], "outputs": [f"t{count}"], "tensors": tensors, "ops": ops})


def table(count: int) -> Iterator[bytes]:
    yield b"id,lower,upper,size\n"
    for index, row in enumerate(lifetimes(count)):
        yield b"%d,%d,%d,%d\n" % (index, *row)


def trace(count: int) -> list[bytes]:
    events = []
    for index, (lower, upper, size) in enumerate(lifetimes(count)):
        for time, change in ((lower, size), (upper, -size)):
            details = {
                "Addr": 4096 * (1 + index),
                "Bytes": change,
                "Device Type": 0,
                "Device Id": -1,
            }
            events.append({"name": "[memory]", "ts": time, "args": details})
    return as_json({"traceEvents": events})


def mxnet(count: int) -> list[bytes]:
    data = {"op": "null", "name": "data", "attrs": {"__shape__": "(4,)"}, "inputs": []}
    nodes = [
        {"op": "elemwise_add", "name": f"t{out}", "inputs": [[a, 0], [b, 0]]}
        for a, b, out in additions(count)
    ]
    return as_json({"nodes": [data, *nodes], "heads": [[count, 0]]})


def onnx_model(count: int) -> list[bytes]:
    names = [b"x", *(b"t%d" % tensor for tensor in range(1, count + 1))]
    nodes = (node(b"Add", [names[a], names[b]], [names[out]]) for a, b, out in additions(count))
    return onnx(b"".join(field(1, each) for each in nodes) + field(12, field(1, names[-1])))


def tflite_model(count: int) -> list[bytes]:
    file = FlatBuffer()
    operators = file.links(
        [
            file.table({}, {1: file.numbers([a, b]), 2: file.numbers([out])})
            for a, b, out in additions(count)
        ]
    )
    tensors = file.links([file.table({}, {0: file.numbers([4])}) for _ in range(count + 1)])
    ends = {1: file.numbers([0]), 2: file.numbers([count])}
    return file.as_tflite(0, [file.table({}, {0: tensors, 3: operators} | ends)])


INPUTS: dict[str, Callable[[int], Iterable[bytes]]] = {
    "graph.yaml": graph_yaml,
    "graph.json": graph_json,
    "table.csv": table,
    "trace.json": trace,
    "symbol.json": mxnet,
    "model.onnx": onnx_model,
    "model.tflite": tflite_model,
}

COMMANDS = [
    *(f"plan {name} --effort 0" for name in INPUTS),
    "plan graph.json --effort 0 -o plan.json",
    "plan table.csv --effort 0 -o offsets.csv",
    "verify graph.json plan.json",
    "verify table.csv offsets.csv",
    "report plan.json -o page.html",
    "report plan.json -o map.svg",
]


def write_inputs(folder: Path, count: int) -> None:
    for name, pieces in INPUTS.items():
        (folder / name).write_bytes(b"".join(pieces(count)))


def least_costs(command: list[str], folders: list[Path]) -> list[Cost]:
    rounds = [[cost_of(command, folder) for folder in folders] for _ in range(ROUNDS)]
    return [min(costs, key=lambda cost: cost.cpu_seconds) for costs in zip(*rounds, strict=True)]


def grows_mildly(program: Path, command: str, folders: list[Path]) -> bool:
    small, large = least_costs([str(program), *command.split()], folders)
    time, memory = large.cpu_seconds / small.cpu_seconds, large.peak_mib / small.peak_mib
    print_row(
        f"`{command}`",
        f"{large.cpu_seconds:.2f} s",
        f"{time:.1f}x",
        f"{large.peak_mib:.0f} MiB",
        f"{memory:.1f}x",
    )
    if time > MOST_GROWTH:
        few, many = (count_instructions([str(program), *command.split()], each) for each in folders)
        time = many / few
        print_row("The same, in instructions", "", f"{time:.1f}x", "", "")
    return max(time, memory) <= MOST_GROWTH


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_option(parser)
    program = parser.parse_args().memplan
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        folders = [Path(small), Path(large)]
        # Linux counts a parent's memory towards its child's peak, so this process stays small.
        with ProcessPoolExecutor() as writers:
            list(writers.map(write_inputs, folders, COUNTS))
        print_header("Command", "CPU time", "Growth", "Peak memory", "Growth")
        verdicts = [grows_mildly(program, command, folders) for command in COMMANDS]
    if not all(verdicts):
        miss_target(f"a run grew over {MOST_GROWTH} times")


if __name__ == "__main__":
    main()
