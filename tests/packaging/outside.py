"""A folder outside the checkout, with a copy of the examples."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]


class OutsideTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        shutil.copytree(REPOSITORY / "docs/examples", cls.folder, dirs_exist_ok=True)
        cls.environment = dict(os.environ)
        for variable in ("LD_LIBRARY_PATH", "PYTHONPATH"):
            cls.environment.pop(variable, None)

    @classmethod
    def shell(cls, command, succeeds=True):
        done = subprocess.run(
            command,
            shell=True,
            cwd=cls.folder,
            env=cls.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        if (done.returncode == 0) != succeeds:
            raise AssertionError(f"{command}\nexited with {done.returncode}:\n{done.stdout}")
        return done.stdout

    def assert_plans(self, program):
        self.assertIn("in an arena of 32768 bytes", self.shell(program))
