import json

from harness import REPOSITORY, ProgramTest

MODEL = REPOSITORY / "graphs/cnn.tflite"

TRAILING = """
inputs: [x]
outputs: [y]
tensors: {x: 4096, y: 4096}
ops:
  - {name: conv, in: [x], out: [y], overlap: {y: {x: 512}}}
"""

JOINED = """
inputs: [x]
outputs: [y]
tensors: {x: 256, a: 1024, b: 1024, both: 2048, y: 256}
ops:
  - {name: left, in: [x], out: [a]}
  - {name: right, in: [x], out: [b]}
  - {name: join, in: [a, b], out: [both], slices: {both: {a: 0, b: 1024}}}
  - {name: pool, in: [both], out: [y]}
"""

GAPS = "id,lower,upper,size,gaps\nlong,0,9,100,2-4 5-7@0:30\nfirst,2,4,100,\nsecond,5,7,70,\n"


class ShapeTest(ProgramTest):
    def arena(self, *arguments):
        done = self.memplan("plan", *arguments, "--format", "json")
        return json.loads(done.stdout)["arena_bytes"]

    def move(self, name, offset):
        plan = self.read_json("plan.json")
        (tensor,) = (each for each in plan["graphs"][0]["tensors"] if each["name"] == name)
        tensor["offset"] = offset
        self.write("moved.json", json.dumps(plan))

    def test_an_output_trails_its_input_by_its_lead(self):
        self.write("graph.yaml", TRAILING)
        self.assertEqual(self.arena("graph.yaml", "--inputs", "reuse", "-o", "plan.json"), 4608)
        self.assertEqual(self.read_json("plan.json")["version"], 2)
        self.memplan("run", "plan.json", "--device", "host")
        self.assertEqual(self.arena("graph.yaml"), 8192)
        self.assertEqual(self.arena("graph.yaml", "--inputs", "reuse", "--alias", "views"), 8192)

    def test_too_small_a_lead_is_caught_by_verify_and_by_run(self):
        self.write("graph.yaml", TRAILING)
        self.memplan("plan", "graph.yaml", "--inputs", "reuse", "--align", "1", "-o", "plan.json")
        self.move("y", 1)
        said = self.memplan("verify", "graph.yaml", "moved.json", status=1).stderr
        self.assert_mentions(said, "only 511 bytes", "lead of 512")
        said = self.memplan("run", "moved.json", "--device", "host", status=1).stderr
        self.assert_mentions(said, "'x'", "'y'")

    def test_parts_are_written_straight_into_their_whole(self):
        self.write("graph.yaml", JOINED)
        done = self.memplan("plan", "graph.yaml", "-o", "plan.json", "-o", "plan.h")
        self.assert_mentions(done.stdout, "2 slices", "2560 bytes", "optimal")
        self.assert_mentions((self.folder / "plan.h").read_text(), "HAS_SLICES_OR_OVERLAPS 1")
        self.memplan("run", "plan.json", "--device", "host")
        self.memplan("verify", "graph.yaml", "plan.json", "--alias", "views", status=1)

    def test_a_converted_graph_keeps_its_permissions(self):
        self.write("graph.yaml", JOINED)
        self.memplan("convert", "graph.yaml", "-o", "again.yaml")
        self.assertEqual(self.arena("again.yaml"), 2560)
        said = self.memplan("convert", "graph.yaml", "-o", "again.csv").stderr
        self.assertIn("cannot hold slices", said)

    def test_permissions_that_cannot_hold_are_refused(self):
        for graph, old, new, words in [
            (JOINED, "b: 1024}}", "b: 1025}}", "pass the end"),
            (JOINED, "b: 1024}}", "b: 1000}}", "over another of its parts"),
            (JOINED, "{a: 0,", "{x: 0,", "must be in its 'in'"),
            (TRAILING, "{y: {x:", "{x: {y:", "'overlap' must map"),
        ]:
            self.write("graph.yaml", graph.replace(old, new))
            said = self.memplan("plan", "graph.yaml", status=2).stderr
            self.assert_mentions(said, "graph.yaml:", words)

    def test_gaps_are_used_only_when_asked_for(self):
        self.write("gaps.csv", GAPS)
        self.assertIn("without --gaps", self.memplan("plan", "gaps.csv").stderr)
        self.assertEqual(self.arena("gaps.csv"), 200)
        self.assertEqual(self.arena("gaps.csv", "--gaps", "-o", "plan.json", "-o", "out.csv"), 100)
        self.memplan("verify", "gaps.csv", "plan.json")
        self.memplan("run", "plan.json", "--device", "host")
        self.memplan("verify", "gaps.csv", "out.csv", "--gaps")
        self.memplan("verify", "gaps.csv", "out.csv", status=1)

        self.move("second", 29)
        self.memplan("verify", "gaps.csv", "moved.json", status=1)
        self.memplan("run", "moved.json", "--device", "host", status=1)

    def test_a_bad_gap_is_refused_with_its_line(self):
        for gap, words in [
            ("2;3-4", "not a gap"),
            ("4-2", "backward"),
            ("2-12", "its life"),
            ("2-4@0:101", "window"),
        ]:
            self.write("gaps.csv", GAPS.replace("2-4 ", gap + " "))
            said = self.memplan("plan", "gaps.csv", "--gaps", status=2).stderr
            self.assert_mentions(said, "gaps.csv:2", words)

    def test_an_embedded_plan_rests_on_the_promised_kernels(self):
        promise = ["--overlap-ops", "CONV_2D,DEPTHWISE_CONV_2D,MAX_POOL_2D,ADD"]
        done = self.memplan("plan", MODEL, "-o", "plain.tflite")
        self.assert_mentions(done.stderr, "gains nothing", "--overlap-ops")
        by_row = self.arena(MODEL, *promise, "-o", "planned.tflite")
        self.assertLess(by_row, self.arena(MODEL, "-o", "plain.tflite"))
        self.assertLess(self.arena(MODEL, *promise, "--overlap-by", "pixel"), by_row)
        self.memplan("verify", "planned.tflite", *promise)
        self.assertIn("--overlap-ops", self.memplan("verify", "planned.tflite", status=1).stderr)
        self.memplan("plan", MODEL, "--slices", "-o", "sliced.tflite", status=2)

    def test_an_unknown_type_gets_no_guess_since_a_wrong_one_is_unsafe(self):
        said = self.memplan("plan", MODEL, "--overlap-ops", "CONV_2D_KK").stderr
        self.assertIn("the model's types are ADD, CONV_2D, RESHAPE", said)
        self.assertNotIn("did you mean", said)

    def test_a_report_draws_the_shapes(self):
        self.write("graph.yaml", TRAILING)
        self.memplan("report", "graph.yaml", "--inputs", "reuse", "-o", "map.svg")
        self.assertEqual((self.folder / "map.svg").read_text().count(" shaped'/>"), 2)
