#!/usr/bin/env python3
"""Check that every size that memplan plans for an ONNX model is the one ONNX Runtime produces.

It needs `pip install onnx onnxruntime`. Each model runs once, with optimisations off and every
top-level tensor exposed. Inputs are ones, which suits token ids and masks.
"""

import argparse
import json
import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnx
import onnxruntime

DEFAULT_PROGRAM = Path(__file__).resolve().parents[2] / "build/tools/memplan"
MOST_PROBLEMS_SHOWN = 5

Dims = dict[str, int]


@dataclass(frozen=True)
class Outcome:
    equal: int
    dynamic: int
    problems: list[str]


def inputs_of(graph: onnx.GraphProto) -> list[onnx.ValueInfoProto]:
    """Old files list their weights among the inputs."""
    weights = {initializer.name for initializer in graph.initializer}
    return [each for each in graph.input if each.name not in weights]


def symbols_of(graph: onnx.GraphProto) -> set[str]:
    extents = (dim for each in inputs_of(graph) for dim in each.type.tensor_type.shape.dim)
    return {extent.dim_param for extent in extents if extent.dim_param}


def reads_of(node: onnx.NodeProto) -> Iterator[str]:
    """Its inputs, and whatever its bodies read or return."""
    yield from node.input
    for attribute in node.attribute:
        for inner in attribute.g.node:
            yield from reads_of(inner)
        yield from (output.name for output in attribute.g.output)


def input_dependent(graph: onnx.GraphProto) -> set[str]:
    names = {each.name for each in inputs_of(graph)}
    known = 0
    # Some optimisers leave the nodes out of order, so one pass may not do.
    while known != len(names):
        known = len(names)
        for node in graph.node:
            if not names.isdisjoint(reads_of(node)):
                names.update(name for name in node.output if name)
    return names


def make_input(declared: onnx.ValueInfoProto, dims: Dims) -> np.ndarray:
    tensor = declared.type.tensor_type
    shape = [dims[dim.dim_param] if dim.dim_param else dim.dim_value for dim in tensor.shape.dim]
    return np.ones(shape, onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type))


def real_sizes(path: Path, inputs: dict[str, np.ndarray]) -> dict[str, int]:
    """The bytes of each top-level tensor in one run."""
    model = onnx.load(path, load_external_data=False)
    graph = model.graph
    exposed = {output.name for output in graph.output}
    written = [name for node in graph.node for name in node.output if name]
    graph.output.extend(onnx.ValueInfoProto(name=name) for name in written if name not in exposed)

    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 3
    options.add_session_config_entry(
        "session.model_external_initializers_file_folder_path", str(path.parent)
    )
    session = onnxruntime.InferenceSession(
        model.SerializeToString(), options, providers=["CPUExecutionProvider"]
    )
    wrap = onnxruntime.OrtValue.ortvalue_from_numpy
    values = {name: wrap(array) for name, array in inputs.items()}
    results = session.run_with_ort_values(written, values)
    values.update(zip(written, results, strict=True))
    return {
        name: value.tensor_size_in_bytes()
        for name, value in values.items()
        if value.has_value() and value.is_tensor()
    }


def check_model(program: Path, path: Path, offered: Dims) -> Outcome:
    """Of the `offered` dimensions, those that the model declares are bound."""
    graph = onnx.load(path, load_external_data=False).graph
    dims = {name: offered[name] for name in sorted(symbols_of(graph) & offered.keys())}
    with tempfile.TemporaryDirectory() as folder:
        plan_file = Path(folder, "plan.json")
        command = [str(program), "plan", str(path), "-o", str(plan_file)]
        command += [f"--dim={name}={value}" for name, value in dims.items()]
        process = subprocess.run(command, capture_output=True, text=True, check=False)
        if process.returncode != 0:
            return Outcome(0, 0, [f"status {process.returncode}: {process.stderr.strip()}"])
        (plan,) = json.loads(plan_file.read_text())["graphs"]

    planned = {tensor["name"]: tensor["bytes"] for tensor in plan["tensors"]}
    real = real_sizes(path, {each.name: make_input(each, dims) for each in inputs_of(graph)})
    # The rest of the plan is the insides of bodies, which a run does not expose.
    compared = sorted(planned.keys() & real.keys())
    wrong = [name for name in compared if planned[name] != real[name]]
    missing = sorted(input_dependent(graph) - planned.keys() - set(plan["dynamic"]))
    problems = [f"{name} is planned as {planned[name]} bytes, not {real[name]}" for name in wrong]
    problems += [f"{name} is neither planned nor dynamic" for name in missing]
    return Outcome(len(compared) - len(wrong), len(plan["dynamic"]), problems)


def check_models(program: Path, paths: Iterable[Path], dims: Dims) -> bool:
    """Prints a line for each model, and returns whether all passed."""
    passed = True
    for path in paths:
        outcome = check_model(program, path, dims)
        verdict = "FAIL" if outcome.problems else "ok"
        print(f"{verdict:4} {path.name:44} {outcome.equal:5} equal {outcome.dynamic:4} dynamic")
        for problem in outcome.problems[:MOST_PROBLEMS_SHOWN]:
            print(f"     {problem}")
        passed = passed and not outcome.problems
    return passed


def dimension(text: str) -> tuple[str, int]:
    name, _, value = text.rpartition("=")
    return name, int(value)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, nargs="+", metavar="MODEL")
    parser.add_argument("--dim", type=dimension, action="append", default=[], metavar="NAME=N")
    parser.add_argument("--program", type=Path, default=DEFAULT_PROGRAM)
    args = parser.parse_args()
    raise SystemExit(0 if check_models(args.program, args.models, dict(args.dim)) else 1)


if __name__ == "__main__":
    main()
