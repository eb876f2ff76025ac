#!/usr/bin/env python3
"""Time the whole of `memplan plan` on an ONNX model beside ONNX's shape inference alone.

Then measure memplan's memory on a generated model with 1 GiB of embedded weights.
It needs `pip install onnx`.
"""

import argparse
import multiprocessing
import statistics
import tempfile
import time
from pathlib import Path

from measure import add_program_option, plan, print_header, print_row

RUNS = 11


def inference_seconds(source: Path, dims: dict[str, int]) -> float:
    """Loading the model is not timed."""
    import onnx

    model = onnx.load(source, load_external_data=False)
    for value in model.graph.input:
        for extent in value.type.tensor_type.shape.dim:
            if extent.dim_param in dims:
                extent.dim_value = dims[extent.dim_param]
    seconds = []
    for _ in range(RUNS):
        start = time.process_time()
        onnx.shape_inference.infer_shapes(model)
        seconds.append(time.process_time() - start)
    return statistics.median(seconds)


def write_heavy_model(path: Path) -> None:
    """64 layers, each with 16 MiB of weights."""
    from onnx import TensorProto, helper, save

    width, layers, f32 = 2048, 64, TensorProto.FLOAT
    zeros = bytes(4 * width * width)
    weights = [
        helper.make_tensor(f"w{i}", f32, [width, width], zeros, raw=True) for i in range(layers)
    ]
    nodes = [helper.make_node("MatMul", [f"x{i}", f"w{i}"], [f"x{i + 1}"]) for i in range(layers)]
    first, last = (helper.make_tensor_value_info(f"x{i}", f32, [1, width]) for i in (0, layers))
    graph = helper.make_graph(nodes, "heavy", [first], [last], weights)
    save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)]), path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--dim", action="append", default=[], metavar="NAME=N")
    add_program_option(parser)
    arguments = parser.parse_args()
    dims = {name: int(value) for name, value in (dim.split("=") for dim in arguments.dim)}
    flags = [word for dim in arguments.dim for word in ("--dim", dim)]

    # A child's peak memory starts at its parent's, so ONNX stays in a process of its own.
    with multiprocessing.Pool(1) as worker, tempfile.TemporaryDirectory() as folder:
        peer_seconds = worker.apply(inference_seconds, (arguments.model, dims))
        ours = plan(arguments.memplan, arguments.model, *flags, runs=RUNS)
        heavy = Path(folder, "heavy.onnx")
        worker.apply(write_heavy_model, (heavy,))
        heavy_mib = plan(arguments.memplan, heavy).peak_mib

    print_header(
        "Model", "memplan", "onnx.shape_inference", "Ratio", "Memory with 1 GiB of weights"
    )
    print_row(
        arguments.model.name,
        f"{1000 * ours.cpu_seconds:.0f} ms",
        f"{1000 * peer_seconds:.0f} ms",
        f"{ours.cpu_seconds / peer_seconds:.2f}",
        f"{heavy_mib:.0f} MiB",
    )


if __name__ == "__main__":
    main()
