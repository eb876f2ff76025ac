"""The slices and leads that are derived for models."""

import itertools
import json
import warnings

import numpy as np
import onnx_example
from onnx_example import save_model
from support import ScratchTest
from tflite_cases import SAME, VALID, Case, Weight, ints, real
from tflite_writer import serialise

import memplan

FLOAT = 4

UNET = """
<ir_version: 9, opset_import: ["": 20]>
unet (float[batch, 4, 8, 8] x) => (float[batch, 1, 8, 8] y)
    <int64[1] first = {1}, int64[1] last = {2}, int64[1] channels = {1}> {
    skip = Conv<pads = [1, 1, 1, 1]>(x, down)
    deep = Conv<pads = [1, 1, 1, 1]>(skip, down)
    joined = Concat<axis = 1>(skip, deep)
    mixed = Conv<pads = [1, 1, 1, 1]>(joined, up)
    value, gate = Split<axis = 1, num_outputs = 2>(mixed)
    gated = Mul(value, gate)
    part = Slice(gated, first, last, channels)
    y = Tanh(part)
}
"""
UNET_WEIGHTS = {"down": (4, 4, 3, 3), "up": (4, 8, 3, 3)}


def permissions(path, key, **options):
    """The distances under that key of each operator that has it, in the converted graph."""
    text = memplan.load_graph(path, **options).export("graph.yaml")
    lines = [line for line in text.splitlines() if f"{key}: {{" in line]
    maps = [line.split(f"{key}: ")[1].split("}}")[0] for line in lines]
    return [[int(each.rsplit(": ", 1)[1]) for each in found.split(", ")] for found in maps]


def window_lead(image, channels, taps, stride, dilation, padding, unit):
    """By its definition: the greatest end of a unit, less the start of the first that it needs."""
    batch, height, width, depth = image
    span = (taps - 1) * dilation + 1

    def first_needed(extent):
        count = -(-(extent if padding == SAME else extent - span + 1) // stride)
        before = max((count - 1) * stride + span - extent, 0) // 2
        return [max(at * stride - before, 0) for at in range(count)]

    rows, columns = first_needed(height), first_needed(width)
    units = itertools.product(range(batch), rows, columns if unit == "pixel" else [0])
    unit_bytes = FLOAT * channels * (1 if unit == "pixel" else len(columns))
    lead = max(
        (done + 1) * unit_bytes - FLOAT * depth * ((sample * height + row) * width + column)
        for done, (sample, row, column) in enumerate(units)
    )
    return lead, [batch, len(rows), len(columns), channels]


class OnnxTest(onnx_example.OnnxExampleTest):
    def setUp(self):
        super().setUp()
        self.model = save_model(self.folder / "unet.onnx", UNET, UNET_WEIGHTS, scale=1 / 8)

    def test_the_example_runs_no_copying_kernel(self):
        plan = memplan.plan(self.model, dims={"batch": 1}, slices=True)
        self.assertLess(plan.arena_bytes, memplan.plan(self.model, dims={"batch": 1}).arena_bytes)
        plan.save(self.folder / "plan.json")
        said = self.run_example(self.model, self.folder / "plan.json")
        self.assertIn("bytes match", said)
        self.assertIn("The kernels that ran: Conv, Mul, Tanh\n", said)
        self.assertEqual(memplan.verify(self.model, self.folder / "plan.json"), [])

    def test_only_what_is_contiguous_at_every_point_is_a_slice(self):
        found = permissions(self.model, "slices", dims={"batch": 1}, slices=True)
        self.assertEqual(found, [[0, 1024], [0, 512], [256]])
        for batch in 2, "1..2":
            plan = memplan.plan(self.model, dims={"batch": batch}, slices=True)
            self.assertEqual(plan.graphs[0].aliases, ())

    def test_a_convolution_with_channels_first_is_refused(self):
        with self.assertRaisesRegex(memplan.BadInputError, "'Conv', but .* in this layout"):
            memplan.plan(self.model, dims={"batch": 1}, overlap_ops=["Conv"])

    def test_a_product_trails_its_rows_unless_it_transposes_them(self):
        text = """<ir_version: 9, opset_import: ["": 20]>
            g (float[4, 4] x) => (float[4, 6] y) {{ y = Gemm<transA = {}>(x, w) }}"""
        for transposes, expected in (0, [[FLOAT * (4 * 6 - 3 * 4)]]), (1, []):
            model = save_model(self.model, text.format(transposes), {"w": (4, 6)})
            self.assertEqual(permissions(model, "overlap", overlap_ops=["Gemm"]), expected)


class TfliteTest(ScratchTest):
    def permissions(self, case, outputs, key, **options):
        path = self.folder / "model.tflite"
        path.write_bytes(serialise(case, outputs))
        arrays = [(i, each) for i, each in enumerate(case.operands) if isinstance(each, np.ndarray)]
        shapes = {f"{i}:t{i}": array.shape for i, array in arrays}
        return permissions(path, key, shapes=shapes, **options)

    def test_leads_of_convolutions_follow_their_definition(self):
        choices = [1, 2], [1, 7], [1, 3, 4], [1, 2, 3], [1, 2], [SAME, VALID], ["row", "pixel"]
        for batch, channels, taps, stride, dilation, padding, unit in itertools.product(*choices):
            image = batch, 11, 10, 3
            lead, output = window_lead(image, channels, taps, stride, dilation, padding, unit)
            fields = {"padding": padding, "strideH": stride, "strideW": stride}
            fields |= {"dilationHFactor": dilation, "dilationWFactor": dilation}
            operands = [real(*image), Weight(real(channels, taps, taps, 3)), None]
            case = Case("CONV_2D", operands, ("Conv2D", fields))
            with self.subTest(image=image, output=output, fields=fields, unit=unit):
                options = {"overlap_ops": ["CONV_2D"], "overlap_by": unit}
                self.assertEqual(self.permissions(case, [output], "overlap", **options), [[lead]])

    def test_pointwise_convolutions_can_be_left_out(self):
        for taps, name in itertools.product([1, 3], ["CONV_2D_1X1", "CONV_2D_KXK"]):
            operands = [real(1, 4, 4, 2), Weight(real(2, taps, taps, 2)), None]
            case = Case("CONV_2D", operands, ("Conv2D", {"strideH": 1, "strideW": 1}))
            found = self.permissions(case, [[1, 4, 4, 2]], "overlap", overlap_ops=[name])
            self.assertEqual(bool(found), (taps == 1) == (name == "CONV_2D_1X1"))

    def test_groups_and_single_rows_overlap_only_as_conv_2d(self):
        for image, filters in [((1, 4, 4, 4), (4, 3, 3, 2)), ((1, 1, 8, 4), (4, 1, 3, 4))]:
            operands = [real(*image), Weight(real(*filters)), None]
            case = Case("CONV_2D", operands, ("Conv2D", {"strideH": 1, "strideW": 1}))
            for name in "CONV_2D_KXK", "CONV_2D":
                options = {"overlap_ops": [name], "overlap_by": "pixel"}
                found = self.permissions(case, [image], "overlap", **options)
                self.assertEqual(bool(found), name == "CONV_2D")

    def test_an_input_that_is_broadcast_is_not_overlapped(self):
        case = Case("ADD", [real(1, 4, 3, 2), real(1, 1, 3, 2)])
        found = self.permissions(case, [[1, 4, 3, 2]], "overlap", overlap_ops=["ADD"])
        self.assertEqual(found, [[FLOAT * 3 * 2]])

    def test_slices(self):
        def join(axis, **fields):
            operands = [real(1, 2, 3), real(1, 2, 3)]
            return Case("CONCATENATION", operands, ("Concatenation", {"axis": axis, **fields}))

        def cut(begin, size):
            return Case("SLICE", [real(4, 3), ints(begin), ints(size)])

        split = Case("SPLIT", [ints(0), real(4, 3)], ("Split", {"numSplits": 2}), ["float32"] * 2)
        for case, outputs, expected in [
            (join(1), [[1, 4, 3]], [[0, 24]]),
            (join(2), [[1, 2, 6]], []),
            (join(1, fusedActivationFunction=1), [[1, 4, 3]], []),
            (split, [[2, 3]] * 2, [[0, 24]]),
            (cut([1, 0], [2, -1]), [[2, 3]], [[12]]),
            (cut([2, 1], [1, 2]), [[1, 2]], [[28]]),
            (cut([1, 1], [2, 2]), [[2, 2]], []),
        ]:
            with self.subTest(case.operator, outputs=outputs):
                self.assertEqual(self.permissions(case, outputs, "slices", slices=True), expected)


class MxnetTest(ScratchTest):
    def test_slices(self):
        def node(op, inputs, **attributes):
            return {"op": op, "name": op.lower(), "inputs": inputs, "attrs": attributes}

        nodes = [
            {"op": "null", "name": "data", "inputs": []},
            node("SliceChannel", [[0, 0, 0]], num_outputs="2", axis="1"),
            node("Concat", [[1, 1, 0], [1, 0, 0]], num_args="2", dim="1"),
            node("slice_axis", [[2, 0, 0]], axis="1", begin="1", end="3"),
        ]
        symbol = {"nodes": nodes, "arg_nodes": [0], "heads": [[3, 0, 0]]}
        path = self.write("net-symbol.json", json.dumps(symbol))
        with warnings.catch_warnings(action="error"):
            found = permissions(path, "slices", shapes={"data": (1, 4, 5)}, slices=True)
        self.assertEqual(found, [[0, 40], [40, 0], [20]])
        self.assertEqual(permissions(path, "slices", shapes={"data": (2, 4, 5)}, slices=True), [])
