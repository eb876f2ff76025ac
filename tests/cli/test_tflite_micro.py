import struct

from harness import REPOSITORY, ProgramTest

MODEL = REPOSITORY / "graphs/cnn.tflite"


class EmbeddedPlanTest(ProgramTest):
    def write_with_offsets(self, change):
        """The plan is the last thing before the old file: three words, then the offsets."""
        self.memplan("plan", MODEL, "-o", "planned.tflite")
        data = bytearray((self.folder / "planned.tflite").read_bytes())
        start = data.rindex(struct.pack("<2i", 0, 1), 0, data.index(MODEL.read_bytes())) + 12
        layout = f"<{struct.unpack_from('<i', data, start - 4)[0]}i"
        offsets = struct.unpack_from(layout, data, start)
        struct.pack_into(layout, data, start, *map(change, offsets))
        (self.folder / "changed.tflite").write_bytes(data)

    def test_a_planned_model_verifies_and_holds_the_original(self):
        for alias in ("views", "none"):
            self.memplan("plan", MODEL, "--alias", alias, "-o", "planned.tflite")
            self.assertIn(MODEL.read_bytes(), (self.folder / "planned.tflite").read_bytes())
            self.assertIn("49152 bytes", self.memplan("verify", "planned.tflite").stdout)

    def test_overlapping_offsets_are_caught(self):
        self.write_with_offsets(lambda offset: min(offset, 0))
        self.assertIn("over '0:image'", self.memplan("verify", "changed.tflite", status=1).stderr)

    def test_a_plan_of_other_tensors_is_caught(self):
        self.write_with_offsets(lambda offset: max(offset, 0))
        self.assertIn("stale", self.memplan("verify", "changed.tflite", status=1).stderr)

    def test_a_model_without_a_plan(self):
        self.assertIn("carries no plan", self.memplan("verify", MODEL, status=2).stderr)
