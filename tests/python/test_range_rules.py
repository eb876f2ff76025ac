"""Every shape rule over a range, against the same rule at each point of it."""

import collections
import os
import re
import sys

import onnx
import tflite_cases
from every_point import EveryPointTest
from onnx_cases import without_input_values
from operator_cases import all_cases
from support import ROOT
from test_tflite_sizes import run, signature_of
from tflite_writer import serialise

sys.path.append(str(ROOT / "tools/checks"))

from mxnet_table import ANSWER, TABLE, cases_in

CASES_PER_OPERATOR = int(os.environ.get("MEMPLAN_CASES_PER_OPERATOR", "3"))


def around(extent):
    return {"n": (max(extent - 2, 0), extent + 2)}


def with_dimension(model, extent):
    """The model with the dimension `n` wherever an input has that extent."""
    model = without_input_values(model)
    for declared in model.graph.input:
        for dim in declared.type.tensor_type.shape.dim:
            if dim.dim_value == extent:
                dim.dim_param = "n"
    return model


def named_shapes(shapes):
    """Each extent of the shapes, and the shapes with `n` in its places."""
    for extent in sorted({each for shape in shapes.values() for each in shape}):
        texts = {
            name: "x".join("(n)" if each == extent else str(each) for each in shape)
            for name, shape in shapes.items()
        }
        yield extent, {name: f"[{text}]" for name, text in texts.items()}


class RangeRuleTest(EveryPointTest):
    def test_onnx(self):
        path, seen, points = self.folder / "model.onnx", collections.Counter(), 0
        for case in all_cases():
            seen[case.domain, case.operator] += 1
            if seen[case.domain, case.operator] > CASES_PER_OPERATOR:
                continue
            shapes = [each.type.tensor_type.shape for each in case.model.graph.input]
            for extent in sorted({dim.dim_value for shape in shapes for dim in shape.dim}):
                with self.subTest(case.name, extent=extent):
                    onnx.save(with_dimension(case.model, extent), path)
                    points += self.check_ranges(path, around(extent))
        self.assertGreater(points, 10 * len(seen))

    def test_tflite(self):
        path, points = self.folder / "model.tflite", 0
        for number, case in enumerate(tflite_cases.cases()):
            shapes, outputs = run(case)
            signatures = [signature_of(case, form.shape) for form in outputs.values()]
            path.write_bytes(serialise(case, signatures))
            for extent, named in named_shapes(shapes):
                with self.subTest(case.operator, number=number, extent=extent):
                    points += self.check_ranges(path, around(extent), shapes=named)
        self.assertGreater(points, 1000)

    def test_mxnet(self):
        path, lines, points = self.folder / "net-symbol.json", TABLE.read_text().splitlines(), 0
        for case in cases_in(lines):
            output_count = len(lines[case.line + 1].removeprefix(ANSWER).split("|")[0].split())
            path.write_text(case.symbol(case.operators[0], output_count))
            given = {name: text.partition(":") for name, text in case.given().items()}
            shapes = {
                name: [int(each) for each in re.findall(r"\d+", text)]
                for name, (text, _, _) in given.items()
            }
            for extent, named in named_shapes(shapes):
                typed = {name: text + "".join(given[name][1:]) for name, text in named.items()}
                with self.subTest(line=case.line + 1, extent=extent):
                    points += self.check_ranges(path, around(extent), shapes=typed)
        self.assertGreater(points, 1000)
