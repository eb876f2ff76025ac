import json

from harness import CHAIN, ProgramTest


class VerifyTest(ProgramTest):
    def test_plan_is_judged_at_its_own_dimensions(self):
        self.memplan("plan", "chain.yaml", "--dim", "batch=8", "-o", "plan.json")
        self.assertIn("batch=8", self.memplan("verify", "chain.yaml", "plan.json").stdout)
        self.memplan("verify", "chain.yaml", "plan.json", "--dim", "batch=9", status=1)

    def test_stale_plan_is_noticed(self):
        self.memplan("plan", "chain.yaml", "-o", "plan.json")
        self.write("chain.yaml", CHAIN.replace("in: [hidden, w]", "in: [hidden, w, x]"))
        self.assertIn("stale", self.memplan("verify", "chain.yaml", "plan.json", status=1).stderr)

    def test_plan_alone_is_refused(self):
        self.memplan("plan", "chain.yaml", "-o", "plan.json")
        self.assertIn("input first", self.memplan("verify", "plan.json", status=2).stderr)

    def test_overlap_is_named(self):
        self.write_overlapping_plan("plan.json")
        done = self.memplan("verify", "chain.yaml", "plan.json", "--format", "json", status=1)
        self.assert_mentions(done.stderr, "'y'", "'hidden'", "'project'")
        self.assertFalse(json.loads(done.stdout)["safe"])

    def test_another_tools_offsets_are_judged(self):
        self.write("safe.csv", "id,offset\nd,3\nc,0\nb,5\na,0\n")
        self.assertIn("8 bytes", self.memplan("verify", "table.csv", "safe.csv").stdout)
        self.write("wrong.csv", "id,offset\na,0\nb,4\nc,0\nd,3\n")
        wrong = self.memplan("verify", "table.csv", "wrong.csv", status=1)
        self.assert_mentions(wrong.stderr, "'a'", "'b'")
