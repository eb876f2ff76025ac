"""Whatever goes wrong with an output, the old file stays whole."""

import json
import os
import resource
import shutil
import subprocess

from harness import ProgramTest

WRITERS = [
    ["plan", "chain.yaml", "-o", "old.json"],
    ["plan", "chain.yaml", "-o", "old.h"],
    ["plan", "table.csv", "-o", "old.csv"],
    ["report", "chain.yaml", "-o", "old.html"],
    ["report", "chain.yaml", "-o", "old.svg"],
    ["compare", "chain.yaml", "-o", "old.html"],
    ["convert", "chain.yaml", "-o", "old.yaml"],
]
NOBODY = 65534


def leave_no_room():
    resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16))


class NothingLostTest(ProgramTest):
    def start(self, arguments, program=None, **settings):
        self.write(arguments[-1], "old")
        streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        command = [program or os.environ["MEMPLAN"], *arguments]
        return subprocess.Popen(command, cwd=self.folder, **(streams | settings))

    def assert_fails_cleanly(self, arguments, cause, **settings):
        with self.subTest(arguments), self.start(arguments, **settings) as process:
            self.assertIn(cause, process.stderr.read())
            self.assertEqual(process.wait(), 2)
            self.assertEqual((self.folder / arguments[-1]).read_text(), "old")
            self.assertEqual(list(self.folder.glob(".*")), [])

    def test_a_write_that_runs_out_of_room(self):
        for arguments in WRITERS:
            self.assert_fails_cleanly(arguments, "has room", preexec_fn=leave_no_room)

    def test_an_unwritable_folder(self):
        # Root may write anywhere, and another user may not reach the build folder.
        settings = {"program": shutil.copy(os.environ["MEMPLAN"], self.folder)}
        if os.getuid() == 0:
            settings["user"] = NOBODY
        for arguments in WRITERS:
            self.write(arguments[-1], "old")
            (self.folder / arguments[-1]).chmod(0o666)
        self.folder.chmod(0o555)
        for arguments in WRITERS:
            self.assert_fails_cleanly(arguments, "Permission denied", **settings)

    def test_a_full_standard_output(self):
        with open("/dev/full", "w") as full:
            self.assert_fails_cleanly(WRITERS[0], "standard output", stdout=full)

    def test_a_closed_pipe_does_not_cost_the_plan(self):
        reader, writer = os.pipe()
        os.close(reader)
        with self.start(WRITERS[0], stdout=writer) as process:
            os.close(writer)
        self.assertEqual(process.returncode, 0)
        self.assertEqual(self.read_json("old.json")["arena_bytes"], 1536)

    def test_a_kill_during_the_write(self):
        count = 50_000
        rows = "".join(f"{i},{i},{i + 2},8\n" for i in range(count))
        self.write("long.csv", "id,lower,upper,size\n" + rows)
        arguments = ["plan", "long.csv", "-o", "old.json"]
        with self.start(arguments, stdout=subprocess.PIPE) as process:
            # The summary comes just before the file.
            process.stdout.readline()
            while process.poll() is None and not any(self.folder.glob(".memplan-*")):
                pass
            process.kill()
        text = (self.folder / "old.json").read_text()
        self.assertTrue(text == "old" or len(json.loads(text)["graphs"][0]["tensors"]) == count)

    def test_an_input_is_never_replaced_under_any_name(self):
        (self.folder / "soft.yaml").symlink_to("chain.yaml")
        (self.folder / "hard.yaml").hardlink_to(self.folder / "chain.yaml")
        for output in ("chain.yaml", "./soft.yaml", "hard.yaml"):
            refusal = self.memplan("convert", "chain.yaml", "-o", output, status=2)
            self.assertIn("own input", refusal.stderr)
