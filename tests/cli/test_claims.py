"""A verdict is as wide as its proof, and says what it leaves out."""

import csv
import json

from harness import MODELS, ProgramTest

# `half` frees the upper half of `x`, which `y` could use.
SHRINKING = """
inputs: [x]
outputs: [y]
tensors: {x: 4096, half: 2048, y: 3072}
ops:
  - {name: stride, in: [x], out: [half], inplace: {half: x}}
  - {name: widen, in: [half], out: [y]}
"""

# No operator makes `head`, and `consume` would have the least live if it ran first.
READ_THROUGH_A_VIEW = """
inputs: [x]
outputs: [y, z]
tensors: {x: 1024, big: 65536, y: 4096, head: {bytes: 1024, view_of: y}, z: 1024}
ops:
  - {name: expand, in: [x], out: [big]}
  - {name: produce, in: [x], out: [y], workspace: 65536, after: [expand]}
  - {name: consume, in: [head, big], out: [z]}
"""


class ClaimsTest(ProgramTest):
    def summary(self, *arguments):
        return json.loads(self.memplan("plan", *arguments, "--format", "json").stdout)

    def test_a_declined_alias_proves_nothing(self):
        self.write("g.yaml", SHRINKING)
        rectangles = ["g.yaml", "--inputs", "reuse", "--strategy", "first-fit"]
        summary = self.summary(*rectangles)
        self.assertEqual((summary["status"], summary["lower_bound"]), ("feasible", 5120))
        self.memplan("plan", *rectangles, "--capacity", 5120, status=4)
        self.memplan("plan", "g.yaml", "--inputs", "reuse", "--capacity", 5120)
        self.memplan("plan", "g.yaml", "--inputs", "reuse", "--capacity", 5119, status=3)
        self.assertEqual(
            self.summary("g.yaml", "--inputs", "reuse", "--alias", "views")["status"], "optimal"
        )

    def test_the_reader_of_an_external_output_waits_for_its_writer(self):
        self.write("g.yaml", READ_THROUGH_A_VIEW)
        self.memplan("plan", "g.yaml", "--external", "y", "--order", "min-peak", "-o", "plan.json")
        plan = self.read_json("plan.json")
        self.assertEqual(plan["graphs"][0]["order"], [0, 1, 2])

        plan["graphs"][0] |= {"order": [0, 2, 1], "steps": []}
        self.write("plan.json", json.dumps(plan))
        refusal = self.memplan("verify", "g.yaml", "plan.json", status=1)
        self.assert_mentions(refusal.stderr, "'consume'", "'produce'")

        self.write("g.yaml", READ_THROUGH_A_VIEW.replace("out: [z]", "out: [z], stream: 1"))
        self.memplan("plan", "g.yaml", "--external", "y", "-o", "plan.json")
        self.assertEqual(self.read_json("plan.json")["graphs"][0]["waits"], [{"op": 2, "after": 1}])

    def test_every_verdict_counts_the_tensors_that_it_leaves_out(self):
        model = MODELS / "nms.onnx"
        caveat = "leaving out 3 tensors"
        for arguments in [
            ["plan", model, "-o", "plan.json"],
            ["plan", model, "--capacity", "4MiB"],
            ["compare", model],
            ["verify", model, "plan.json"],
            ["run", "plan.json", "--device", "host"],
        ]:
            with self.subTest(arguments):
                self.assertIn(caveat, self.memplan(*arguments).stdout)
                self.assertIn(
                    '"dynamic_tensors": 3', self.memplan(*arguments, "--format", "json").stdout
                )
        self.assertIn(caveat, self.memplan("plan", model, "--capacity", 1, status=3).stderr)
        [row] = csv.DictReader(self.memplan("plan", model, "--format", "csv").stdout.splitlines())
        self.assertEqual(row["dynamic_tensors"], "3")
        for name in ["report.html", "report.svg"]:
            self.memplan("report", "plan.json", "-o", name)
            self.assertIn(caveat, (self.folder / name).read_text())
        self.assertNotIn("leaving out", self.memplan("plan", "chain.yaml").stdout)

    def test_a_verdict_says_that_it_ignores_gaps(self):
        self.write("t.csv", "id,lower,upper,size,gaps\na,0,9,8,2-7\nb,3,6,8,\n")
        caveat = "ignoring the table's gaps"
        self.assertIn(f"optimal, {caveat}", self.memplan("plan", "t.csv").stdout)
        self.assertIn(caveat, self.memplan("plan", "t.csv", "--capacity", 8, status=3).stderr)
        self.assertTrue(self.summary("t.csv")["ignores_gaps"])
        self.write("t.csv", "id,lower,upper,size,gaps\na,0,9,8,\n")
        self.assertFalse(self.summary("t.csv")["ignores_gaps"])
