"""`memplan advise`: each figure that it gives is one that `plan` gives too."""

import json
import os
import shlex
import threading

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

    def test_levers_can_be_ruled_out(self):
        given = [*CNN, "--capacity", "400KiB", "--without", "inputs,dim,recompute"]
        flags = {lever["flags"][0] for lever in self.advice(*given, status=4)["levers"]}
        self.assertEqual(flags, {"--order", "--alias", "--align"})
        said = self.memplan("advise", *CNN, "--without", "speed", status=2).stderr
        self.assert_mentions(said, "'speed'", "overlap-ops")

    def test_a_tie_needs_more_than_names(self):
        def flags_for(output, *flags):
            tensors = f"{{image_in: {{shape: [3, 64, 64], dtype: u8}}, image_out: {output}}}"
            ops = "[{name: f, in: [image_in], out: [image_out]}]"
            ends = "inputs: [image_in], outputs: [image_out]"
            self.write("g.yaml", f"{{{ends}, tensors: {tensors}, ops: {ops}}}")
            return [lever["flags"][0] for lever in self.advice("g.yaml", *flags)["levers"]]

        self.assertIn("--tie", flags_for("{shape: [3, 64, 64], dtype: u8}"))
        self.assertNotIn("--tie", flags_for("{shape: [3, 64, 64], dtype: u8}", "--inputs", "keep"))
        self.assertNotIn("--tie", flags_for("{shape: [3, 32, 32], dtype: u8}"))
        self.assertNotIn("--tie", flags_for("{shape: [3, 64, 64], dtype: f32}"))

    def test_dimensions_that_add_up_are_not_lowered_alone(self):
        tensors = "{x: {shape: [batch, past, seq, total]}}"
        self.write("g.yaml", f"{{tensors: {tensors}, ops: [{{name: f, out: [x]}}]}}")
        dims = ["--dim=batch=4", "--dim=past=12", "--dim=seq=4", "--dim=total=16"]
        levers = self.advice("g.yaml", *dims)["levers"]
        self.assertEqual(
            [one["flags"][1] for one in levers if "--dim" in one["flags"]], ["batch=2"]
        )

    def test_a_range_is_lowered_within_its_conditions(self):
        given = ["chain.yaml", "--dim=batch=1..64", "--where=batch>=40", "--capacity", 41 * 768]
        advice = self.advice(*given, "--without=inputs,recompute,align")
        self.assertEqual(advice["fitting_flags"], ["--where", "batch<=40"])

    def test_recomputing_that_was_asked_for_is_kept(self):
        given = [REPOSITORY / "graphs/skip.yaml", "--recompute", "--capacity", "11KiB"]
        self.assertEqual(self.advice(*given)["fitting_flags"], [])

    def test_a_pipe_is_read_once(self):
        pipe = self.folder / "pipe.onnx"
        os.mkfifo(pipe)
        threading.Thread(target=pipe.write_bytes, args=[CNN[0].read_bytes()], daemon=True).start()
        self.memplan("plan", pipe, *CNN[1:], "--capacity", 1000, status=3)

    def test_an_earlier_memory_is_a_limit_too(self):
        self.write(
            "g.yaml",
            BRANCHES.replace("a: 2048, b: 2048", "a: &m {bytes: 2048, memory: sram}, b: *m"),
        )
        given = ["g.yaml", "--memory", "sram=2048", "--memory", "dram"]
        self.assertEqual(self.advice(*given)["fitting_flags"], ["--order", "min-peak"])

    def test_memories_do_not_hide_what_a_lever_saves(self):
        self.write("g.yaml", BRANCHES)
        for given in ["g.yaml"], MICRO:
            alone = self.advice(*given)["levers"]
            banked = self.advice(*given, "--memory", "sram=512", "--memory", "dram")["levers"]
            self.assertEqual(banked, [each for each in alone if "--recompute" not in each["flags"]])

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
        said = self.memplan("plan", *given, status=3).stderr
        self.assertNotIn("It fits", said)
        self.assertIn("--overlap-ops may", said)
        self.assertIn("TFLite Micro cannot", " ".join(self.advice(*MICRO)["levers"][-1]["duties"]))

    def test_shapes_in_a_graph_file_change_no_cost(self):
        said = self.memplan("plan", "chain.yaml", "--recompute", "--max-extra-cost=9%").stdout
        self.assertIn("estimated from bytes", said)
