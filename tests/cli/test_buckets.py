import json

from harness import REPOSITORY, ProgramTest

GRAPHS = REPOSITORY / "graphs"
PAIR = [GRAPHS / "prefill.yaml", GRAPHS / "decode.yaml"]


class BucketsTest(ProgramTest):
    def arena(self, *arguments):
        return json.loads(self.memplan("plan", *arguments, "--format", "json").stdout)[
            "arena_bytes"
        ]

    def test_buckets_cost_the_largest(self):
        lstm = GRAPHS / "lstm.yaml"
        self.assertEqual(
            self.arena(lstm, "--dim", "sequence=32,128,64", "--dim", "batch=8"),
            self.arena(lstm, "--dim", "sequence=128", "--dim", "batch=8"),
        )

    def test_files_and_buckets_make_one_plan_that_verifies_and_runs(self):
        self.memplan("plan", *PAIR, "--dim", "prompt=16,64", "-o", "plan.json")
        graphs = self.read_json("plan.json")["graphs"]
        self.assertEqual([graph["name"] for graph in graphs], ["prefill"] * 2 + ["decode"] * 2)
        self.assertIn("4 graphs", self.memplan("verify", *PAIR, "plan.json").stdout)
        self.memplan("verify", *reversed(PAIR), "plan.json", status=1)
        self.assertIn("State survived", self.memplan("run", "plan.json").stdout)

    def test_a_dimension_must_belong_to_some_file(self):
        self.assertIn("'promt'", self.memplan("plan", *PAIR, "--dim", "promt=8", status=2).stderr)

    def test_run_tries_interleavings(self):
        done = self.memplan("run", GRAPHS / "two_streams.yaml", "--device", "host")
        self.assertIn("interleavings", done.stdout)

    def test_summary_shows_the_arena_before_and_after_reordering(self):
        step = GRAPHS / "resnet50_train.yaml"
        given = self.arena(step)
        summary = self.memplan("plan", step, "--order", "min-peak", "-o", "plan.json").stdout
        self.assert_mentions(summary, "given order", str(given), "reordering saves")
        self.assertLess(self.read_json("plan.json")["arena_bytes"], given)
        self.memplan("verify", step, "plan.json")
