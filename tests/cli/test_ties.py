from harness import REPOSITORY, ProgramTest

DECODER = REPOSITORY / "graphs/decoder.onnx"
SERVING = ["--dim", "batch=1..4", "--dim", "past=0..99", "--tie", "present_*=past_*"]


class TieTest(ProgramTest):
    def test_a_tied_plan_is_verified_and_run_by_its_own_options(self):
        done = self.memplan("plan", DECODER, *SERVING, "-o", "plan.json")
        self.assert_mentions(done.stderr, "copies up to 25600 bytes", "'present_keys'")
        plan = self.read_json("plan.json")
        self.assertEqual((plan["version"], plan["options"]["ties"]), (2, ["present_*=past_*"]))
        self.memplan("verify", DECODER, "plan.json")
        self.memplan("run", "plan.json", "--dim", "batch=2", "--dim", "past=0", "--device", "host")
        self.memplan("report", "plan.json", "-o", "plan.html")

    def test_a_plan_without_the_tie_does_not_pass_for_one_with_it(self):
        self.memplan("plan", DECODER, *SERVING[:4], "-o", "plan.json")
        self.memplan("verify", DECODER, "plan.json", *SERVING[4:], status=1)

    def test_a_converted_graph_keeps_its_ties(self):
        self.memplan("convert", DECODER, *SERVING, "-o", "graph.yaml")
        self.memplan("plan", "graph.yaml", "-o", "converted.json")
        self.assertEqual(len(self.read_json("converted.json")["graphs"][0]["copies"]), 1)

    def test_a_header_lists_the_copies(self):
        self.memplan("plan", DECODER, *SERVING, "-o", "model.h")
        header = (self.folder / "model.h").read_text()
        self.assert_mentions(header, "MODEL_COPY_COUNT 1", "MODEL_OFFSET_present_keys_before_copy")

    def test_an_append_in_place_may_also_be_a_slice(self):
        self.write(
            "append.yaml",
            """
            inputs: [new, past]
            outputs: [present]
            ties: {present: past}
            tensors: {new: 256, past: 1024, present: 1280}
            ops:
              - {name: join, in: [past, new], out: [present], inplace: {present: past},
                 slices: {present: {past: 0, new: 1024}}}
            """,
        )
        self.memplan("plan", "append.yaml", "-o", "plan.json")
        self.assertEqual(self.read_json("plan.json")["arena_bytes"], 1536)
        self.memplan("run", "plan.json")
