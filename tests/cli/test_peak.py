"""The peak says what its tensors are."""

import json

from harness import REPOSITORY, ProgramTest


def decoder(layers=6):
    """Every layer's cache stays to the end, and the last one's scores make the peak."""
    cache = {"shape": ["batch", 4, "seq", 8], "dtype": "f16"}
    hidden = {"shape": ["batch", "seq", 32], "dtype": "f16"}
    scores = {"shape": ["batch", 4, "seq", "seq"], "dtype": "f16"}
    tensors, ops = {"h0": hidden}, []
    for i in range(layers):
        before, key, raw, soft = f"h{i}", f"present.{i}.key", f"val_{i}0", f"val_{i}1"
        tensors |= {key: cache, raw: scores, soft: scores, f"h{i + 1}": hidden}
        for kind, inputs, output in [
            ("Gemm", [before], key),
            ("MatMul", [before, key], raw),
            ("Softmax", [raw], soft),
            ("MatMul", [soft, key], f"h{i + 1}"),
        ]:
            op = {"name": f"node{len(ops)}", "type": kind, "in": inputs, "out": [output]}
            ops.append(op | {"module": f"layers.{i}.attention"})
    outputs = [f"h{layers}", *(name for name in tensors if name.startswith("present"))]
    return json.dumps({"inputs": ["h0"], "outputs": outputs, "tensors": tensors, "ops": ops})


SIZES = ["--dim", "batch=1..2", "--dim", "seq=1..64"]


class PeakTest(ProgramTest):
    def peak(self, *arguments):
        return json.loads(self.memplan("plan", *arguments, "--format", "json").stdout)["peak"]

    def test_scores_and_the_cache_are_groups_with_their_shapes(self):
        self.write("decoder.json", decoder())
        self.assert_mentions(
            self.memplan("plan", "decoder.json", *SIZES).stdout,
            "attention scores in layers.*.attention: 2 tensors of batch × 4 × seq × seq (f16",
            "cache present.*: 6 tensors of batch × 4 × seq × 8 (f16",
        )

    def test_a_tied_cache_keeps_its_shape(self):
        ranges = ["--dim", "batch=1..8", "--dim", "past=0..255", "--tie", "present_*=past_*"]
        groups = self.peak(REPOSITORY / "graphs/decoder.onnx", *ranges)["by_producer"]
        home = next(group for group in groups if group["label"] == "cache past_keys (home)")
        self.assertIn("(past + 1)", home["shape"])

    def test_groups_add_up_to_the_peak(self):
        self.write("decoder.json", decoder())
        peak = self.peak("decoder.json", *SIZES)
        for key in "by_producer", "by_module":
            self.assertEqual(sum(group["bytes"] for group in peak[key]), peak["bytes"])
            self.assertEqual(sum(group["tensors"] for group in peak[key]), peak["tensors"])
        self.assertEqual(
            [group["label"] for group in peak["by_module"]], ["layers.*.attention", "in no module"]
        )

    def test_a_classifiers_softmax_is_no_attention(self):
        graph = json.loads(decoder())
        graph["tensors"]["w"] = {"bytes": 8, "kind": "external"}
        for op in graph["ops"][1::4]:
            op["in"][1] = "w"
        self.write("classifier.json", json.dumps(graph))
        self.assertNotIn("scores", self.memplan("plan", "classifier.json", *SIZES).stdout)

    def test_a_few_tensors_are_listed_by_name(self):
        said = self.memplan("plan", "chain.yaml").stdout
        self.assertIn("1.00 KiB   hidden (batch × 128, f32)\n", said)

    def test_a_huge_peak_is_listed_and_not_grouped(self):
        names = [f"x{i}" for i in range(2001)]
        graph = {
            "inputs": names,
            "tensors": dict.fromkeys(names, 256),
            "ops": [{"name": "f", "in": names}],
        }
        self.write("wide.json", json.dumps(graph))
        self.assertIn("in 1993 more", self.memplan("plan", "wide.json").stdout)
        self.assertEqual(self.peak("wide.json")["by_producer"], [])

    def test_a_table_has_no_groups(self):
        self.assertEqual(self.peak("table.csv")["by_producer"], [])

    def test_modules_and_shapes_change_no_plan(self):
        self.write("decoder.json", decoder())
        self.memplan("plan", "decoder.json", *SIZES, "-o", "with.json")
        self.write("decoder.json", decoder().replace("layers.", "blocks."))
        self.memplan("plan", "decoder.json", *SIZES, "-o", "other.json")
        self.assertEqual(self.read_json("with.json"), self.read_json("other.json"))

    def test_a_converted_graph_keeps_its_modules(self):
        self.write("decoder.json", decoder())
        self.memplan("convert", "decoder.json", "--dim=batch=1", "--dim=seq=64", "-o", "out.yaml")
        self.assertEqual(self.peak("out.yaml")["by_module"][0]["label"], "layers.*.attention")
