"""`--recompute`, through every command."""

from harness import REPOSITORY, ProgramTest

SKIP = REPOSITORY / "graphs/skip.yaml"
FITTING = ["--recompute", "--capacity", "11KiB"]

UPDATED = """
inputs: [x]
outputs: [y]
tensors:
  {x: 1 KiB, early: 4 KiB, active: {bytes: 4 KiB, view_of: early}, a: 256, wide: 8 KiB, b: 256,
   y: 256, brief: 4}
ops:
  - {name: start, in: [x], out: [brief]}
  - {name: count, updates: [brief]}
  - {name: embed, in: [x], out: [early]}
  - {name: relu, in: [early], out: [active], updates: [early]}
  - {name: reduce, in: [active], out: [a]}
  - {name: widen, in: [a], out: [wide]}
  - {name: narrow, in: [wide], out: [b]}
  - {name: join, in: [b, active], out: [y]}
"""


class RecomputeTest(ProgramTest):
    def test_a_plan_is_summarised_verified_and_run(self):
        text = self.memplan("plan", SKIP, *FITTING, "-o", "plan.json", "-o", "map.svg").stdout
        self.assert_mentions(text, "7 steps", "5.00%   in 1 rerun, by the graph's costs", "optimal")
        self.assertEqual(self.read_json("plan.json")["version"], 2)
        self.assert_mentions((self.folder / "map.svg").read_text(), "class='recomputed'", "5.00%")
        self.memplan("verify", SKIP, "plan.json")
        self.memplan("run", "plan.json", "--device", "host")
        for name in "json", "csv":
            figures = self.memplan("plan", SKIP, *FITTING, "--format", name).stdout
            self.assert_mentions(figures, "extra_cost_percent", "extra_cost_bound")

    def test_a_version_1_plan_cannot_repeat_an_operator(self):
        self.memplan("plan", SKIP, *FITTING, "-o", "plan.json")
        text = (self.folder / "plan.json").read_text()
        self.write("plan.json", text.replace('"version": 2', '"version": 1'))
        self.memplan("verify", SKIP, "plan.json", status=1)

    def test_what_cannot_fit_says_the_least(self):
        done = self.memplan("plan", SKIP, "--recompute", "--capacity", "8KiB", status=3)
        self.assert_mentions(done.stderr, "at least 11264", "Running operators again cannot")

    def test_an_updated_tensor_at_the_peak_is_named(self):
        self.write("updated.yaml", UPDATED)
        said = self.memplan("plan", "updated.yaml", *FITTING, status=4).stderr
        self.assert_mentions(said, "the peak holds 'early'", "a new tensor")

        mended = UPDATED.replace(", view_of: early", "")
        self.write("mended.yaml", mended.replace(", updates: [early]", ""))
        self.memplan("plan", "mended.yaml", *FITTING)

    def test_options_that_are_easily_got_wrong(self):
        for flags, words in [
            (["--recompute"], ["--capacity", "--max-extra-cost"]),
            (["--max-extra-cost", "5%"], ["--recompute"]),
            (["--recompute", "--max-extra-cost", "0.1"], ["write 10% or 0.1%"]),
        ]:
            self.assert_mentions(self.memplan("plan", SKIP, *flags, status=2).stderr, *words)
        self.assert_mentions(self.memplan("plan", "table.csv", *FITTING).stderr, "no effect")
        done = self.memplan("compare", SKIP, *FITTING, status=2)
        self.assert_mentions(done.stderr, "--max-extra-cost")
