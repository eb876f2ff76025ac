"""`memplan advise`: each figure that it gives is one that `plan` gives too."""

import json
import shlex

from harness import REPOSITORY, ProgramTest
from test_messages import BRANCHES

CNN = [REPOSITORY / "graphs/cnn.onnx", "--dim", "batch=8"]
DECODER = [REPOSITORY / "graphs/decoder.onnx", "--dim", "batch=1..8", "--dim", "past=0..255"]
MICRO = [REPOSITORY / "graphs/cnn.tflite"]
TRAINING = [REPOSITORY / "graphs/resnet50_train.yaml", "--effort", "0.05"]


class AdviseTest(ProgramTest):
    def advice(self, *arguments, status=0):
        done = self.memplan("advise", *arguments, "--format", "json", status=status)
        return json.loads(done.stdout)

    def arena(self, *arguments):
        return json.loads(self.memplan("plan", *arguments, "--format", "json").stdout)[
            "arena_bytes"
        ]

    def test_each_lever_gives_the_arena_that_is_listed(self):
        for given in CNN, DECODER, MICRO:
            advice = self.advice(*given)
            self.assertEqual(advice["arena_bytes"], self.arena(*given))
            self.assertNotIn("fitting_flags", advice)
            self.assertGreater(len(advice["levers"]), 2)
            for lever in advice["levers"]:
                with self.subTest(lever["flags"]):
                    kept = given[:1] if lever["flags"][0] == "--dim" else given
                    self.assertEqual(self.arena(*kept, *lever["flags"]), lever["arena_bytes"])
                    self.assertTrue(lever["duties"])

    def test_the_levers_suit_the_input(self):
        def flags_for(given):
            return {" ".join(lever["flags"]) for lever in self.advice(*given)["levers"]}

        self.assertLessEqual({"--tie present*=past*", "--where batch<=4"}, flags_for(DECODER))
        self.assertIn("--overlap-ops ADD,CONV_2D", flags_for(MICRO))
        self.assertNotIn("--slices", flags_for(MICRO))
        self.write("gaps.csv", "id,lower,upper,size,gaps\na,0,9,8,3-6\nb,4,5,8,\n")
        self.assertEqual(flags_for(["gaps.csv"]), {"--gaps"})

    def test_the_printed_command_fits(self):
        self.write("it's.yaml", BRANCHES)
        for given, capacity, expected in [
            (["it's.yaml"], "2560", ["--order", "min-peak", "--inputs", "reuse"]),
            (MICRO, "40 KiB", ["--overlap-ops", "ADD,CONV_2D"]),
            (TRAINING, "128MiB", ["--order", "min-peak"]),
            ([*TRAINING, "--order", "given"], "140MiB", ["--recompute"]),
            (CNN, "200KiB", ["--fit", "batch"]),
            (CNN, "1MiB", []),
        ]:
            with self.subTest(expected):
                given = [*given, "--capacity", capacity]
                self.assertEqual(self.advice(*given)["fitting_flags"], expected)
                words = shlex.split(self.memplan("advise", *given).stdout.splitlines()[-1])
                self.assertEqual(words[:2], ["memplan", "plan"])
                self.assertCountEqual(words[2:], [*map(str, given), *expected])
                self.memplan(*words[1:])

    def test_a_range_is_lowered_as_little_as_it_must_be(self):
        capacity = self.arena(*DECODER, "--where", "batch<=2")
        advice = self.advice(*DECODER, "--capacity", capacity)
        self.assertEqual(advice["fitting_flags"], ["--where", "batch<=2"])

    def test_no_flag_that_was_given_is_changed(self):
        advice = self.advice(*CNN, "--order", "given", "--inputs", "keep", "--align", "256")
        flags = {flag for lever in advice["levers"] for flag in lever["flags"]}
        self.assertEqual(flags & {"--order", "--inputs", "--align"}, set())

    def test_it_says_when_nothing_fits(self):
        self.assertNotIn("fitting_flags", self.advice(*CNN, "--capacity", 100, status=4))
        said = self.memplan("advise", "table.csv", "--capacity", 1, status=4).stdout
        self.assert_mentions(said, "No other option", "give it more room")

    def test_the_last_memory_is_a_limit_too(self):
        self.write("g.yaml", BRANCHES)
        given = ["g.yaml", "--memory", "sram=512", "--memory", "dram=2560"]
        self.memplan("plan", *given, status=3)
        self.memplan("plan", *given, *self.advice(*given)["fitting_flags"])

    def test_a_plan_that_does_not_fit_gets_the_same_advice(self):
        said = self.memplan("plan", *MICRO, "--capacity", "40KiB", status=3).stderr
        self.assert_mentions(said, "with --overlap-ops ADD,CONV_2D (", "row by row")

    def test_tflite_micro_is_advised_nothing_that_it_refuses(self):
        given = [*MICRO, "--capacity", "40KiB", "-o", "planned.tflite"]
        self.assertNotIn("It fits", self.memplan("plan", *given, status=3).stderr)
