"""Runs the samples that are marked `slow` exactly as they are written, in a built clone."""

import os
import shutil
import subprocess
import tempfile
import unittest
import venv
from pathlib import Path

import samples
import stand_ins

# From bench/measure.py. A benchmark only has to reach its end, since no test judges a time and the
# stand-ins are not the inputs that its targets are for.
TARGET_MISSED = 10

needs_toolkit = unittest.skipUnless(shutil.which("nvcc"), "the CUDA Toolkit is not installed")


class SlowSampleTest(samples.SampleTest):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        subprocess.run(["git", "clone", "--quiet", samples.REPOSITORY, cls.folder], check=True)
        build = "source tools/scripts/setup.sh && configure build && ninja -C build"
        subprocess.run(["bash", "-c", build], cwd=cls.folder, check=True)

    def setUp(self):
        """A page starts with no package installed, and with none of another page's files."""
        subprocess.run(["git", "clean", "-dfq"], cwd=self.folder, check=True)
        home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.venv = home / "venv"
        venv.create(self.venv, with_pip=True)
        programs = [self.venv / "bin", self.folder / "build/tools", os.environ["PATH"]]
        # Caches and pip's settings stay the user's own.
        usual = {"XDG_CACHE_HOME": ".cache", "XDG_CONFIG_HOME": ".config"}
        self.environment = (
            {name: str(Path.home() / folder) for name, folder in usual.items()}
            | os.environ
            | {"HOME": str(home), "PATH": ":".join(map(str, programs))}
        )
        self.exports = home / "exports.sh"
        self.exports.touch()
        self.python_so_far = ""

    def run_page(self, name, each_stands_alone=False):
        slow = [each for each in samples.samples_of(self.folder / name) if each.need == "slow"]
        self.assertTrue(slow, name)
        for sample in slow:
            with self.subTest(sample.text):
                self.run_sample(sample)
            if each_stands_alone:
                venv.create(self.venv, clear=True, with_pip=True)

    def run_sh(self, script):
        """What a sample exports stays set for the next, as in the reader's shell."""
        done = self.shell(f"source '{self.exports}'\n{script}\nexport -p >'{self.exports}'")
        print(script, done.stdout, sep="\n", flush=True)
        ends_in_benchmark = script.splitlines()[-1].startswith("bench/")
        statuses = (0, TARGET_MISSED) if ends_in_benchmark else (0,)
        self.assertIn(done.returncode, statuses, done.stdout)

    def write_folder_of_inputs(self):
        """Some benchmarks look for these two names, and race a peer only on a large table."""
        inputs = self.folder / "FOLDER"
        inputs.mkdir()
        stand_ins.write_table(inputs / "D.csv", steps=2)
        stand_ins.write_table(inputs / "pangu_2.6B.csv", steps=100)
        shutil.copy(self.folder / "graphs/resnet50_train.yaml", inputs)

    def test_readme(self):
        self.run_page("README.md")

    def test_language_model(self):
        self.run_page("docs/recipes/language-model.md")

    def test_dynamic_sizes(self):
        self.run_page("docs/reference/dynamic.md")

    def test_library(self):
        self.run_page("docs/reference/library.md")

    def test_onnx(self):
        self.run_page("docs/reference/onnx.md")

    def test_traces(self):
        self.run_sh("pip install .")
        stand_ins.write_snapshot(self.folder / "step.pickle")
        self.run_page("docs/reference/traces.md")

    @needs_toolkit
    def test_gpu_kit(self):
        self.run_page("docs/reference/gpus.md")

    @needs_toolkit
    def test_gpu_kit_rehearsal(self):
        self.run_page("tests/runtime/test_driver/README.md")

    def test_regressions(self):
        self.write_folder_of_inputs()
        self.run_page("bench/README.md")

    def test_measurements(self):
        self.write_folder_of_inputs()
        shutil.copy(self.folder / "FOLDER/pangu_2.6B.csv", self.folder)
        (self.folder / "FOLDER_OF_MODELS").mkdir()
        shutil.copy(self.folder / "graphs/cnn.tflite", self.folder / "FOLDER_OF_MODELS")
        stand_ins.write_decoder(self.folder / "smollm2.onnx", "seq", "past", "total")
        llama = self.folder / "llama_decode_ts.onnx"
        stand_ins.write_decoder(llama, 1, "past_sequence", "total_sequence")
        self.run_page("docs/measurements.md", each_stands_alone=True)
