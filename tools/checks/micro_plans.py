#!/usr/bin/env python3
"""Runs models in TFLite Micro with and without an embedded plan, and compares the two.

It needs `pip install tensorflow-cpu tflite-micro==0.dev20261023182759`.
It takes every .tflite in the folder, and some small models that it builds with TensorFlow.
It prints the arenas that the interpreter reports, and fails unless all outputs are bit-identical.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from micro_by_hand import models_by_hand
from micro_models import small_models
from tflite_micro import runtime

ARENA_BYTES = 64 << 20
RUNS = 16
PLAN_NAME = b"OfflineMemoryAllocation"
HEADER_WORDS = 3


@dataclass
class Result:
    outputs: list[bytes]
    # Tensors and scratch buffers.
    head: int
    # With variables and the interpreter's own records.
    total: int


def random_input(details: dict[str, Any], generator: np.random.Generator) -> Any:
    dtype, shape = np.dtype(details["dtype"]), details["shape"]
    if dtype.kind == "f":
        return generator.normal(size=shape).astype(dtype)
    # Wider integers tend to be indices.
    if dtype.kind == "b" or dtype.itemsize > 2:
        return generator.integers(0, 2, shape).astype(dtype)
    limits = np.iinfo(dtype)
    values = generator.integers(limits.min, limits.max, shape, dtype, endpoint=True)
    # Some runs are quiet, since the full range can saturate a model.
    return values >> int(generator.integers(limits.bits - 1))


def allocation_report(interpreter: Any) -> str:
    """The interpreter prints it on the process's standard error."""
    with tempfile.TemporaryFile("w+") as report:
        saved = os.dup(2)
        os.dup2(report.fileno(), 2)
        try:
            interpreter.print_allocations()
        finally:
            os.dup2(saved, 2)
            os.close(saved)
        report.seek(0)
        return report.read()


def run(model: bytes) -> Result:
    """All runs share an interpreter, so that state carries over."""
    subgraph = runtime.convert_bytearray_to_object(model).subgraphs[0]
    interpreter = runtime.Interpreter.from_bytes(model, arena_size=ARENA_BYTES)
    outputs = []
    for seed in range(RUNS):
        generator = np.random.default_rng(seed)
        for i in range(len(subgraph.inputs)):
            interpreter.set_input(random_input(interpreter.get_input_details(i), generator), i)
        interpreter.invoke()
        outputs += [interpreter.get_output(i).tobytes() for i in range(len(subgraph.outputs))]
    sizes = dict(re.findall(r"Arena allocation (\w+) (\d+) bytes", allocation_report(interpreter)))
    return Result(outputs, int(sizes["head"]), int(sizes["total"]))


def embed_plan(memplan: Path, model: bytes, *flags: str) -> tuple[bytes, int]:
    """The planned model, and the arena that memplan reports."""
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "model.tflite"), Path(folder, "planned.tflite")
        source.write_bytes(model)
        command = [str(memplan), "plan", str(source), "-o", str(target), "--format", "json"]
        done = subprocess.run([*command, *flags], capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise RuntimeError(done.stderr.strip())
        return target.read_bytes(), json.loads(done.stdout)["arena_bytes"]


def offsets_in(planned: bytearray) -> Any:
    """An array on the model's own bytes."""
    model = runtime.convert_bytearray_to_object(planned)
    entry = next(entry for entry in model.metadata if entry.name == PLAN_NAME)
    return model.buffers[entry.buffer].data.view(np.int32)[HEADER_WORDS:]


def with_overlaps(planned: bytes) -> bytes:
    """The model with every planned tensor at offset 0."""
    spoiled = bytearray(planned)
    offsets = offsets_in(spoiled)
    offsets[offsets > 0] = 0
    return bytes(spoiled)


def check(memplan: Path, name: str, model: bytes) -> bool:
    """Prints the model's row. One that does not run even without a plan passes."""
    try:
        before = run(model)
    except RuntimeError as error:
        print(f"| `{name}` | | | | | | does not run without a plan: {error} |")
        return True
    try:
        planned, arena = embed_plan(memplan, model)
        after = run(planned)
    except RuntimeError as error:
        print(f"| `{name}` | | | | | | FAILED: {error} |")
        return False
    is_same = after.outputs == before.outputs
    # Outputs that never change would hide a wrong plan.
    varies = len(set(before.outputs)) > len(before.outputs) // RUNS
    verdict = ("identical" if varies else "identical, but constant") if is_same else "DIFFERENT"
    cells = [f"`{name}`", arena, before.head, after.head, before.total, after.total, verdict]
    print("|", " | ".join(map(str, cells)), "|")
    return is_same


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("memplan", type=Path, help="the program")
    parser.add_argument("folder", type=Path, nargs="?", help="holds more .tflite models")
    arguments = parser.parse_args()
    paths = sorted(arguments.folder.glob("*.tflite")) if arguments.folder else []
    if arguments.folder and not paths:
        parser.error(f"{arguments.folder} holds no .tflite file")
    built = dict(small_models()) | dict(models_by_hand())
    models = [(path.stem, path.read_bytes()) for path in paths] + list(built.items())

    print("| Model | Plan | Head before | Head after | Total before | Total after | Outputs |")
    print("|---|--:|--:|--:|--:|--:|---|")
    verdicts = [check(arguments.memplan, name, model) for name, model in models]

    planned, _ = embed_plan(arguments.memplan, built["residual"])
    is_caught = run(with_overlaps(planned)).outputs != run(planned).outputs
    print("\nA plan with overlaps", "changes the outputs." if is_caught else "WENT UNNOTICED.")
    return 0 if all(verdicts) and is_caught else 1


if __name__ == "__main__":
    sys.exit(main())
