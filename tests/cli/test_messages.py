"""A message leads somewhere."""

import re

from harness import REPOSITORY, ProgramTest

# One branch at a time needs 2.5 KiB, and both at once need more.
BRANCHES = """
inputs: [x]
outputs: [y]
tensors: {x: 256, a: 2048, b: 2048, a_sum: 256, b_sum: 256, y: 256}
ops:
  - {name: make_a, in: [x], out: [a]}
  - {name: make_b, in: [x], out: [b]}
  - {name: sum_a, in: [a], out: [a_sum]}
  - {name: sum_b, in: [b], out: [b_sum]}
  - {name: add, in: [a_sum, b_sum], out: [y]}
"""


class MessagesTest(ProgramTest):
    def remedies(self, *arguments):
        said = self.memplan("plan", *arguments, status=3).stderr
        return [flags.split() for flags in re.findall(r"with (--[^(]+)\(", said)]

    def test_a_remedy_fits_and_asks_no_more_than_it_must(self):
        self.write("g.yaml", BRANCHES)
        for capacity, expected in [
            (4352, [["--order", "min-peak"], ["--inputs", "reuse"]]),
            (2816, [["--order", "min-peak"]]),
            (2560, [["--order", "min-peak", "--inputs", "reuse"]]),
            (2048, []),
        ]:
            with self.subTest(capacity):
                self.assertEqual(self.remedies("g.yaml", "--capacity", capacity), expected)
                for flags in expected:
                    self.memplan("plan", "g.yaml", "--capacity", capacity, *flags)

    def test_a_flag_that_was_given_is_no_remedy(self):
        self.write("g.yaml", BRANCHES)
        self.assertEqual(
            self.remedies("g.yaml", "--capacity", 2816, "--order", "given"), [["--recompute"]]
        )
        self.assertEqual(
            self.remedies("g.yaml", "--capacity", 2560, "--order", "min-peak"),
            [["--inputs", "reuse"]],
        )

    def test_a_pin_past_the_capacity_is_named(self):
        self.write("t.csv", "id,lower,upper,size,offset\nmailbox,0,2,16,4096\na,0,2,16,\n")
        self.write("g.yaml", BRANCHES.replace("y: 256", "y: {bytes: 256, offset: 8192}"))
        for name, pin in [("t.csv", "'mailbox' is pinned at 4096"), ("g.yaml", "'y' is pinned")]:
            self.assertIn(pin, self.memplan("plan", name, "--capacity", 4096, status=3).stderr)

    def test_pytorch_files_point_to_python(self):
        for name, route in [("m.pt2", "memplan.torch"), ("m.pte", "memplan.executorch")]:
            self.write(name, "PK")
            self.assertIn(route, self.memplan("plan", name, status=2).stderr)

    def test_writing_through_a_view_points_to_updates(self):
        self.write("g.yaml", BRANCHES.replace("b: 2048", "b: {bytes: 2048, view_of: a}"))
        self.assert_mentions(self.memplan("plan", "g.yaml", status=2).stderr, "'b'", "'updates'")

    def test_a_withheld_permission_can_be_given(self):
        command = ["plan", REPOSITORY / "tests/fixtures/v1/quick_gelu.onnx", "--inputs", "reuse"]
        self.assertEqual(self.memplan(*command).stderr, "")
        withheld = self.memplan(*command, "--alias", "all")
        self.assertIn("1 in place", withheld.stdout)
        given = self.memplan(*command, "--alias", "all", *withheld.stderr.split()[-2:])
        self.assertIn("2 in place", given.stdout)
        self.assertEqual(given.stderr, "")

    def test_a_flag_without_effect_says_so(self):
        for name, *flags in [
            ["table.csv", "--order", "min-peak"],
            ["table.csv", "--inputs", "reuse"],
            ["chain.yaml", "--alias", "all"],
            ["chain.yaml", "--signature", "all"],
            ["chain.yaml", "--seed", "3", "--strategy", "largest-first"],
        ]:
            with self.subTest(flags):
                said = self.memplan("plan", name, *flags).stderr
                self.assertRegex(said, f"{flags[0]} (all )?has no effect")
        self.assertEqual(self.memplan("plan", "chain.yaml", "--inputs", "reuse").stderr, "")

    def test_a_flag_is_idle_in_a_comparison_only_for_all_inputs(self):
        flags = ["table.csv", "--strategies", "auto", "--order", "min-peak"]
        self.assertEqual(self.memplan("compare", "table.csv", *flags).stderr.count("no effect"), 1)
        self.assertEqual(self.memplan("compare", "chain.yaml", *flags).stderr, "")
