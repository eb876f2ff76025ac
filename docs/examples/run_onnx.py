"""Runs an ONNX model operator by operator, with every tensor at its planned address.

    memplan plan model.onnx --alias all --order min-peak -o plan.json
    python run_onnx.py model.onnx plan.json

The kernels are ONNX Runtime's, bound straight to the arena. The result is compared with that of an
ordinary session. The model may have no operators with bodies, no dynamic tensors, and no types that
NumPy lacks, such as the 4-bit ones and bfloat16. The plan may have slices, but no overlaps.
"""

import argparse
import os
from collections import ChainMap
from collections.abc import Mapping
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray

import memplan

Arrays = dict[str, NDArray[Any]]


def open_session(model: onnx.ModelProto) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


class Kernel:
    """One node, as a session of its own."""

    def __init__(self, node: onnx.NodeProto, model: onnx.ModelProto, arrays: Arrays) -> None:
        self.inputs = [name for name in dict.fromkeys(node.input) if name]
        self.outputs = [name for name in node.output if name]
        graph = onnx.helper.make_graph([node], "node", inputs=[], outputs=[])
        for name in self.inputs:
            element = onnx.helper.np_dtype_to_tensor_dtype(arrays[name].dtype)
            graph.input.append(onnx.helper.make_tensor_value_info(name, element, None))
        graph.output.extend(onnx.ValueInfoProto(name=name) for name in self.outputs)
        self.session = open_session(
            onnx.ModelProto(graph=graph, ir_version=10, opset_import=model.opset_import)
        )

    def evaluate(self, arrays: Arrays) -> Arrays:
        results = self.session.run(self.outputs, {name: arrays[name] for name in self.inputs})
        return dict(zip(self.outputs, results, strict=True))

    def run_in_place(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        """Reads and writes each array where it is."""
        binding = self.session.io_binding()
        for bind, names in [(binding.bind_input, self.inputs), (binding.bind_output, self.outputs)]:
            for name in names:
                array = arrays[name]
                bind(name, "cpu", 0, array.dtype, array.shape, array.ctypes.data)
        self.session.run_with_iobinding(binding)


def copy_what_is_not_in_place(node: onnx.NodeProto, arrays: Mapping[str, NDArray[Any]]) -> None:
    """For a contiguous Concat or Split with some part in its whole. A Slice has only that part."""
    if node.op_type == "Slice":
        return
    is_join = node.op_type == "Concat"
    whole = arrays[node.output[0] if is_join else node.input[0]].reshape(-1)
    for name in node.input if is_join else node.output:
        part = arrays[name].reshape(-1)
        place, whole = whole[: part.size], whole[part.size :]
        if place.ctypes.data != part.ctypes.data:
            np.copyto(*((place, part) if is_join else (part, place)))


class Executor:
    def __init__(self, model: onnx.ModelProto, plan: memplan.Plan) -> None:
        self.model = model
        self.graph = plan.graphs[0]
        self.arena = memplan.Arena(plan)
        self.kernels: dict[int, Kernel] = {}
        self.slices = {
            (each.tensor, each.of) for each in self.graph.aliases if each.kind == "slice"
        }
        self.types_run: set[str] = set()
        self.weights = {
            each.name: onnx.numpy_helper.to_array(each) for each in model.graph.initializer
        }

    def rehearse(self, samples: Arrays) -> None:
        """Inputs of the right shapes give the constants, and every tensor's type and shape."""
        self.rehearsed = self.weights | samples
        for index, node in enumerate(self.model.graph.node):
            if index not in self.kernels:
                self.kernels[index] = Kernel(node, self.model, self.rehearsed)
            self.rehearsed |= self.kernels[index].evaluate(self.rehearsed)

    def array(self, tensor: memplan.Placement) -> NDArray[Any]:
        like = self.rehearsed[tensor.name]
        return np.from_dlpack(self.arena.tensor(tensor, like.dtype, like.shape))

    def named(self, name: str) -> NDArray[Any]:
        """A graph input or output, which may be external."""
        tensor = self.graph.tensors.get(name)
        return self.rehearsed[name] if tensor is None else self.array(tensor)

    def run_step(self, position: int) -> None:
        step, kernel = self.graph.steps[position], self.kernels[self.graph.order[position]]
        inputs = [self.graph.instances[index] for index in step.input_instances]
        outputs = [self.graph.instances[index] for index in step.output_instances]
        if outputs and all(tensor.alias == "view" for tensor in outputs):
            return  # A view's bytes are there already.
        placed = {tensor.name: self.array(tensor) for tensor in inputs + outputs}
        arrays = ChainMap(placed, self.rehearsed)
        if any({(a, b), (b, a)} & self.slices for a in inputs for b in outputs):
            copy_what_is_not_in_place(self.model.graph.node[self.graph.order[position]], arrays)
        else:
            self.types_run.add(step.type)
            kernel.run_in_place(arrays)

    def run(self, feeds: Arrays) -> Arrays:
        """An input that is not fed keeps the bytes that it has."""
        for name, value in feeds.items():
            self.named(name)[...] = value
        for position in range(len(self.graph.order)):
            self.run_step(position)
            for copy in self.graph.copies:
                if copy.after == position:
                    self.array(copy.target)[...] = self.array(copy.source)
        return {each.name: self.named(each.name) for each in self.model.graph.output}


def random_inputs(session: onnxruntime.InferenceSession, dims: dict[str, int], seed: int) -> Arrays:
    """Integers and booleans are 0 or 1, which suits token ids and masks."""
    draw = np.random.default_rng(seed)
    feeds: Arrays = {}
    for each in session.get_inputs():
        shape = [dims.get(extent, extent) for extent in each.shape]
        element = each.type.removeprefix("tensor(").removesuffix(")").upper()
        dtype = onnx.helper.tensor_dtype_to_np_dtype(onnx.TensorProto.DataType.Value(element))
        values = draw.standard_normal(shape) if dtype.kind == "f" else draw.integers(0, 2, shape)
        feeds[each.name] = values.astype(dtype)
    return feeds


def is_close(got: NDArray[Any], wanted: NDArray[Any], is_half: bool) -> bool:
    """An ordinary session may skip the rounding to float16 between two operators."""
    tolerance = 1e-2 if is_half else 1e-4
    return bool(np.allclose(got, wanted, rtol=tolerance, atol=tolerance / 10, equal_nan=True))


def main() -> int:
    parser = argparse.ArgumentParser(description="Run an ONNX model in a planned arena.")
    parser.add_argument("model")
    parser.add_argument("plan")
    arguments = parser.parse_args()
    model, plan = onnx.load(arguments.model), memplan.load_plan(arguments.plan)
    if any(each.kind == "overlap" for each in plan.graphs[0].aliases):
        parser.error("ONNX Runtime's kernels do not write in order; plan without --overlap-ops")

    ordinary = open_session(model)
    samples, feeds = (random_inputs(ordinary, plan.graphs[0].dims, seed) for seed in (0, 1))
    executor = Executor(model, plan)
    executor.rehearse(samples)
    is_half = any(executor.rehearsed[name].dtype == np.float16 for name in plan.tensors)
    pairs = zip(executor.run(feeds).values(), ordinary.run(None, feeds), strict=True)
    matches = all(is_close(got, wanted, is_half) for got, wanted in pairs)

    verdict = "match" if matches else "DO NOT match"
    print(f"{len(plan.tensors)} tensors in {plan.arena_bytes} bytes {verdict} ONNX Runtime")
    if executor.slices:
        print("The kernels that ran:", ", ".join(sorted(executor.types_run)))
    return 0 if matches else 1


if __name__ == "__main__":
    raise SystemExit(main())
