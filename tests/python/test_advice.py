"""`memplan.advise`, and what the peak of an ONNX model says."""

import unittest
from pathlib import Path

import onnx.parser

import memplan

GRAPHS = Path(__file__).resolve().parents[2] / "graphs"

TWO_LAYERS = """
<ir_version: 10, opset_import: ["": 20]>
two_layers (float[batch, past, 8] old, float[batch, 1, 8] x) => (float[batch, total, 8] y) {
    all = Concat<axis = 1>(old, x)
    y = Tanh(all)
}
"""


class AdviceTest(unittest.TestCase):
    def test_a_levers_options_are_keywords_of_plan(self):
        for name, given in [
            ("decoder.onnx", {"dims": {"batch": "1..8", "past": "0..255"}}),
            ("cnn.onnx", {"dims": {"batch": 8}}),
            ("cnn.tflite", {}),
        ]:
            advice = memplan.advise(GRAPHS / name, **given)
            self.assertEqual(advice.arena_bytes, memplan.plan(GRAPHS / name, **given).arena_bytes)
            self.assertGreater(len(advice.levers), 2)
            for lever in advice.levers:
                with self.subTest(name, options=lever.options):
                    plan = memplan.plan(GRAPHS / name, **(given | dict(lever.options)))
                    self.assertEqual(plan.arena_bytes, lever.arena_bytes)

    def test_a_graph_in_memory_is_made_to_fit(self):
        graph = memplan.load_graph(GRAPHS / "skip.yaml")
        advice = memplan.advise(graph, capacity="11 KiB", input_policy="keep")
        self.assertEqual(advice.fitting.options, {"recompute": True})
        self.assertTrue(memplan.plan(graph, capacity="11 KiB", **advice.fitting.options))
        self.assertIn("Run an operator again", repr(advice))
        self.assertIn("Run an operator again", advice.html())
        self.assertIsNone(memplan.advise(graph, capacity=1).fitting)

    def test_no_fit_tries_other_ways_to_read_a_file(self):
        no_fit = memplan.plan(GRAPHS / "cnn.tflite", capacity="40 KiB")
        self.assertIn("--overlap-ops ADD,CONV_2D", str(no_fit))

    def test_an_onnx_peak_has_its_modules_and_says_how_it_grows(self):
        model = onnx.parser.parse_model(TWO_LAYERS)
        scopes = repr(["", "blocks.3", "blocks.3.cache", "cat_1"])
        model.graph.node[0].metadata_props.add(key="pkg.torch.onnx.name_scopes", value=scopes)
        file = memplan.InputFile("two_layers.onnx", model.SerializeToString())
        dims = {"batch": "1..4", "past": "0..99", "total": "past+1"}
        said = str(memplan.plan(file, dims=dims, capacity=1))
        self.assertIn("all (batch × total × 8, f32, from Concat, in blocks.3.cache)", said)
