import json

from harness import REPOSITORY, ProgramTest

# `rest` is largest where `head` is smallest.
SPLIT = """
inputs: [x]
outputs: [y]
tensors:
  x: 256
  head: {shape: [seq, 64]}
  rest: {shape: [65 - seq, 64]}
  y: 256
ops:
  - {name: take, in: [x], out: [head]}
  - {name: leave, in: [head], out: [rest], inplace: {rest: head}}
  - {name: sum, in: [rest], out: [y]}
"""

WINDOW = """
inputs: [x]
outputs: [y]
tensors:
  x: {shape: [total]}
  first: {shape: [seq], view_of: x}
  y: {shape: [past, seq]}
ops:
  - {name: use, in: [first], out: [y]}
"""

WINDOW_DIMS = ["--dim", "past=0..9", "--dim", "seq=1..9", "--dim", "total=past+seq"]


class RangeTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("split.yaml", SPLIT)
        self.write("window.yaml", WINDOW)

    def plan(self, *arguments):
        self.memplan("plan", *arguments, "-o", "p.json")
        return self.read_json("p.json")

    def tensors(self, *arguments):
        return {each["name"]: each for each in self.plan(*arguments)["graphs"][0]["tensors"]}

    def refusal(self, *arguments):
        return self.memplan("plan", *arguments, status=2).stderr

    def test_each_tensor_gets_its_own_greatest_size(self):
        tensors = self.tensors("split.yaml", "--dim", "seq=1..64")
        self.assertEqual((tensors["head"]["bytes"], tensors["head"]["size"]), (16384, "256*seq"))
        self.assertEqual(tensors["rest"]["bytes"], 16384)
        self.assertNotIn("size", tensors["x"])

    def test_a_permission_counts_only_if_it_holds_everywhere(self):
        self.assertNotIn("alias", self.tensors("split.yaml", "--dim", "seq=32..64")["rest"])
        self.assertEqual(
            self.tensors("split.yaml", "--dim", "seq=33..64")["rest"]["alias"], "inplace"
        )

    def test_a_size_may_be_greatest_inside_a_condition(self):
        plan = self.plan("window.yaml", *WINDOW_DIMS, "--where", "total<=10")
        (graph,) = plan["graphs"]
        self.assertEqual(plan["version"], 2)
        self.assertEqual(graph["ranges"], {"past": [0, 9], "seq": [1, 9]})
        self.assertEqual((graph["derived"], graph["where"]), ({"total": "past+seq"}, ["total<=10"]))
        self.assertEqual([each["bytes"] for each in graph["tensors"]], [40, 36, 100])

    def test_without_a_range_the_plan_keeps_the_first_format(self):
        plan = self.plan(
            "window.yaml", "--dim", "past=3", "--dim", "seq=2", "--dim", "total=past+seq"
        )
        self.assertEqual(plan["version"], 1)
        self.assertEqual(plan["graphs"][0]["dims"], {"past": 3, "seq": 2, "total": 5})

    def test_lists_of_ranges_are_buckets(self):
        graphs = self.plan("chain.yaml", "--dim", "batch=1..4,5..8,16")["graphs"]
        ranges = [each.get("ranges") for each in graphs]
        self.assertEqual(ranges, [{"batch": [1, 4]}, {"batch": [5, 8]}, None])
        self.memplan("verify", "chain.yaml", "p.json")

    def test_an_invalid_point_is_named_with_a_condition_that_mends_it(self):
        said = self.refusal("split.yaml", "--dim", "seq=1..70")
        self.assert_mentions(said, "split.yaml:7", "seq=70", "--where 'seq <= 65'")
        self.memplan("plan", "split.yaml", "--dim", "seq=1..70", "--where", "seq <= 65")

    def test_a_view_that_passes_its_base_only_inside_the_range_is_found(self):
        dims = ["--dim", "past=1", "--dim", "seq=1..9", "--dim", "total=(seq-5)*(seq-5)+4"]
        self.assert_mentions(self.refusal("window.yaml", *dims), "passes the end", "--where")

    def test_bad_dimensions_are_explained(self):
        for flags, words in [
            (["--dim", "seq=9..1"], "lesser end first"),
            (["--dim", "seq=1.."], "both ends"),
            (["--dim", "seq=1...9"], "two dots"),
            (["--dim", "seq=n+1"], "--dim n=N"),
            (["--dim", "seq=n+", "--dim", "n=1"], "not a number, range or expression"),
            (["--dim", "seq=n", "--dim", "n=seq"], "defined by each other"),
            (["--dim", "seq=n/2", "--dim", "n=2..8"], "not a whole number"),
            (["--dim", "seq=1..9", "--where", "seq"], "not a condition"),
            (["--dim", "seq=1..9", "--where", "seq>9"], "no values"),
            (["--dim", "seq=1..9", "--dim", "sew=1..9"], "did you mean 'seq'"),
        ]:
            with self.subTest(flags):
                self.assertIn(words, self.refusal("split.yaml", *flags))
        self.assertIn("not a graph", self.refusal("table.csv", "--dim", "n=1..2"))

    def test_verify_finds_the_ranges_in_the_plan_and_judges_what_it_claims(self):
        plan = self.plan("split.yaml", "--dim", "seq=1..64")
        self.assertIn("--dim seq=1..64", self.memplan("verify", "split.yaml", "p.json").stdout)
        self.memplan("verify", "split.yaml", "p.json", "--dim", "seq=7")
        self.memplan("verify", "split.yaml", "p.json", "--dim", "seq=65", status=1)

        def status_with(old, new, status):
            self.assertIn(old, json.dumps(plan))
            self.write("q.json", json.dumps(plan).replace(old, new))
            self.memplan("verify", "split.yaml", "q.json", status=status)

        status_with("[1, 64]", "[1, 65]", 1)
        status_with('"256*seq"', '"256*seq if seq != 40 else 256"', 1)
        status_with(', "size": "256*seq"', "", 1)
        status_with('"256*seq"', '"128*(seq + seq)"', 0)

    def test_run_takes_a_point_and_refuses_others(self):
        self.plan("split.yaml", "--dim", "seq=1..64")

        def written(*flags):
            done = self.memplan("run", "p.json", "--device", "host", "--format", "json", *flags)
            return json.loads(done.stdout)["bytes_written"]

        self.assertEqual(written("--dim", "seq=7"), 512 + 65 * 256)
        self.assertEqual(written(), 512 + 128 * 256)
        for point, words in [
            ("seq=65", "1..64"),
            ("sew=1", "no dimension"),
            ("seq=1..2", "number"),
        ]:
            self.assertIn(words, self.memplan("run", "p.json", "--dim", point, status=2).stderr)

    def test_a_header_has_the_ranges(self):
        self.memplan("plan", "window.yaml", *WINDOW_DIMS, "--where", "total<=10", "-o", "p.h")
        header = (self.folder / "p.h").read_text()
        self.assert_mentions(header, "P_MIN_past 0u", "P_MAX_seq 9u", "total<=10")

    def test_tflite_micro_takes_no_range(self):
        model = REPOSITORY / "tests/fixtures/v1/layers.tflite"
        self.assertIn("Micro", self.refusal(model, "--dim", "n=1..2", "-o", "p.tflite"))


class FitTest(ProgramTest):
    def fit(self, *arguments, status=0):
        return self.memplan("plan", "chain.yaml", "--fit", "batch", *arguments, status=status)

    def test_the_value_fits_and_the_next_does_not(self):
        done = self.fit("--capacity", 10_000, "--align", 1, "--format", "json", "-o", "p.json")
        self.assertEqual(json.loads(done.stdout)["fit"], 10_000 // 768)
        self.assertEqual(self.read_json("p.json")["graphs"][0]["dims"], {"batch": 13})
        said = self.fit("--capacity", 10_000, "--align", 1).stdout
        self.assertIn("is 13; 14 needs at least 10752 bytes", said)

    def test_a_range_is_cut_short(self):
        self.fit("--capacity", 10_000, "--align", 1, "--dim", "batch=2..99", "-o", "p.json")
        self.assertEqual(self.read_json("p.json")["graphs"][0]["ranges"], {"batch": [2, 13]})
        self.assertIn(
            "top of its range", self.fit("--capacity", "1MiB", "--dim", "batch=2..9").stdout
        )

    def test_the_value_is_one_that_the_conditions_leave_in(self):
        ranged = ["--capacity", "1MiB", "--dim", "batch=1..99", "--format", "json"]
        done = self.fit(*ranged, "--where", "batch>=10", "--where", "batch<=20")
        self.assertEqual(json.loads(done.stdout)["fit"], 20)
        self.assertIn("no values", self.fit(*ranged, "--where", "batch>99", status=2).stderr)

    def test_it_stops_where_the_model_does(self):
        self.write("split.yaml", SPLIT)
        said = self.memplan("plan", "split.yaml", "--fit", "seq", "--capacity", "1MiB").stdout
        self.assertIn("is 65; at 66 the input is refused", said)

    def test_what_cannot_be_fitted_is_explained(self):
        self.assertIn("--capacity", self.fit(status=2).stderr)
        capped = self.fit("--capacity", "1GiB", "--dim", "batch=5").stdout
        self.assertIn("fits is 5; that is the value that was given", capped)
        self.assertIn(
            "drop its --dim", self.fit("--capacity", 1, "--dim", "batch=2,4", status=2).stderr
        )
        self.assertIn(
            "one range", self.fit("--capacity", 1, "--dim", "batch=1..3,4..9", status=2).stderr
        )
        self.fit("--capacity", 1, status=3)
