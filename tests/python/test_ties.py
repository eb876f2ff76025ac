"""Outputs that end where inputs begin: in plans, and in runs of ONNX Runtime's kernels."""

import json
import pickle
import subprocess
import sys
import warnings

from onnx_example import save_model
from support import GRAPHS, ROOT, ScratchTest

import memplan

DECODER = """
<ir_version: 9, opset_import: ["": 20]>
decoder (int64[batch, seq] input_ids, int64[batch, seq] position_ids,
         int64[batch, "past + seq"] attention_mask,
         float[batch, past, 16] past_keys, float[batch, past, 16] past_values)
    => (float[batch, seq, 32] logits, float[batch, total, 16] keys,
        float[batch, total, 16] values) {
    words = Gather(table, input_ids)
    places = Gather(positions, position_ids)
    x = Add(words, places)
    query = MatMul(x, wq)
    key = MatMul(x, wk)
    value = MatMul(x, wv)
    keys = Concat<axis = 1>(past_keys, key)
    values = Concat<axis = 1>(past_values, value)
    turned = Transpose<perm = [0, 2, 1]>(keys)
    scores = MatMul(query, turned)
    mask = CastLike(attention_mask, scores)
    axes = Constant<value_ints = [1]>()
    rows = Unsqueeze(mask, axes)
    masked = Mul(scores, rows)
    weights = Softmax(masked)
    mixed = MatMul(weights, values)
    logits = MatMul(mixed, head)
}
"""
DECODER_WEIGHTS = {"table": (32, 16), "positions": (64, 16), "head": (16, 32)}
DECODER_WEIGHTS |= dict.fromkeys(["wq", "wk", "wv"], (16, 16))
DECODER_DIMS = {"batch": "1..3", "seq": "1..9", "past": "0..39", "total": "past+seq"}
DECODER_TIES = {"keys": "past_keys", "values": "past_values"}

SCATTER = """
<ir_version: 10, opset_import: ["": 24]>
update (float[2, 8, 4] old, float[2, 1, 4] row, int64[2] at) => (float[2, 8, 4] new) {
    new = TensorScatter(old, row, at)
}
"""

ATTENTION = """
<ir_version: 10, opset_import: ["": 21, "com.microsoft": 1]>
attend (float[1, 1, 16] q, float[1, 1, 16] k, float[1, 1, 16] v, float[1, 1, 8, 16] old_k,
        float[1, 1, 8, 16] old_v)
    => (float[1, 1, 16] y, float[1, 1, 8, 16] new_k, float[1, 1, 8, 16] new_v)
    <int32[1] last = {7}, int32 total = {8}> {
    y, new_k, new_v = com.microsoft.GroupQueryAttention<num_heads = 1, kv_num_heads = 1>(
        q, k, v, old_k, old_v, last, total)
}
"""


class TiesTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.enterContext(warnings.catch_warnings(action="ignore", category=memplan.Note))
        self.model, self.plan = self.folder / "model.onnx", self.folder / "plan.json"

    def example(self, name, *arguments):
        command = [sys.executable, "-B", ROOT / "docs/examples" / name, self.model, self.plan]
        return subprocess.run([*command, *arguments], capture_output=True, text=True, check=False)

    def test_tokens_match_onnx_runtime_only_with_the_copies(self):
        model = save_model(self.model, DECODER, DECODER_WEIGHTS, scale=1 / 2)
        memplan.plan(model, dims=DECODER_DIMS, ties=DECODER_TIES, alias="all").save(self.plan)
        done = self.example("generate_onnx.py", "--batch", "1", "3", "--prompt", "1", "4", "9")
        self.assertEqual(done.stdout.count("32 tokens match"), 6, done.stderr)
        self.assertIn("past=40", self.example("generate_onnx.py", "--tokens", "40").stderr)

        stored = json.loads(self.plan.read_text())
        stored["graphs"][0]["copies"] = []
        self.plan.write_text(json.dumps(stored))
        self.assertIn("DO NOT match", self.example("generate_onnx.py").stdout)

    def test_a_concat_appends_in_place_only_if_named_and_contiguous(self):
        model = save_model(self.model, DECODER, DECODER_WEIGHTS, scale=1 / 2)

        def plan_for(batch, types):
            dims = DECODER_DIMS | {"batch": batch}
            return memplan.plan(model, dims=dims, ties=DECODER_TIES, alias="all", inplace_ops=types)

        self.assertEqual(len(plan_for("1", ["default"]).graphs[0].copies), 2)
        self.assertEqual(len(plan_for("1..2", ["Concat"]).graphs[0].copies), 2)
        appending = plan_for("1", ["Concat"])
        self.assertEqual(appending.graphs[0].copies, ())
        self.assertEqual(appending.tensors["keys"].alias_of, "past_keys")
        self.assertEqual(memplan.verify(model, appending), [])

    def test_an_operator_that_updates_a_cache_needs_no_copy(self):
        for text, ties in [(SCATTER, "new=old"), (ATTENTION, "new_*=old_*")]:
            model = save_model(self.model, text)
            self.assertTrue(memplan.plan(model, ties=ties).graphs[0].copies)
            plan = memplan.plan(model, ties=ties, alias="all")
            self.assertEqual(plan.graphs[0].copies, ())
            plan.save(self.plan)
            done = self.example("run_onnx.py")
            self.assertIn("bytes match", done.stdout, done.stderr)

    def test_a_name_gives_the_final_instance(self):
        graph = memplan.load_graph(
            GRAPHS / "decoder.onnx", dims={"batch": 2, "past": 3}, ties="present_*=past_*"
        )
        plan = memplan.plan(pickle.loads(pickle.dumps(graph)))
        (copy,) = plan.graphs[0].copies
        self.assertEqual(plan.tensors["present_keys"], copy.target)
        self.assertEqual((copy.source.home, copy.target.home), (None, "past_keys"))

        arena = memplan.Arena(plan)
        self.assertEqual(arena.tensor("present_keys").address, arena.tensor("past_keys").address)
        self.assertEqual(arena.tensor(copy.source).address, arena.address + copy.source.offset)
        with self.assertRaises(memplan.BadInputError):
            memplan.Arena(memplan.plan(GRAPHS / "block.yaml")).tensor(copy.source)
