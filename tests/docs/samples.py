"""Runs the samples of a page in order, in a folder that looks like a built checkout.

A word after a block's language says what it needs: `python` for the package, `torch` for the
frameworks, or `slow` for a download, an install or a benchmark.
"""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
SOURCE_FOLDERS = ("bench", "docs", "graphs", "planner", "runtime", "tests", "tools")
README = REPOSITORY / "README.md"
PAGES = [
    README,
    REPOSITORY / "CONTRIBUTING.md",
    *(page for name in SOURCE_FOLDERS for page in sorted((REPOSITORY / name).rglob("*.md"))),
]
FENCED = re.compile(r"^```(\w*) ?(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@dataclass
class Sample:
    language: str
    need: str
    text: str


def samples_of(page):
    return [
        Sample(language, need or ("python" if language == "python" else ""), text)
        for language, need, text in FENCED.findall(page.read_text())
    ]


def as_program(fragment):
    lines = fragment.splitlines()
    includes = [line for line in lines if line.startswith("#include")]
    statements = [line for line in lines if line not in includes]
    return "\n".join([*includes, "int main(void) {", *statements, "return 0; }\n"])


class SampleTest(unittest.TestCase):
    def run_pages(self, needs):
        """Returns how many samples ran."""
        count = 0
        for page in PAGES:
            name = str(page.relative_to(REPOSITORY))
            with self.subTest(name), tempfile.TemporaryDirectory() as folder:
                self.enter(Path(folder))
                for sample in samples_of(page):
                    if sample.need in needs and sample.language != "text":
                        self.run_sample(sample)
                        count += 1
        return count

    def run_sample(self, sample):
        getattr(self, f"run_{sample.language}")(sample.text)

    def enter(self, folder):
        self.folder = folder
        self.python_so_far = ""
        for name in ("docs", "graphs"):
            (folder / name).symlink_to(REPOSITORY / name)
        (folder / "build").symlink_to(os.environ["MEMPLAN_BUILD"])
        programs = [folder / "build/tools", Path(sys.executable).parent, os.environ["PATH"]]
        self.environment = os.environ | {"PATH": ":".join(map(str, programs))}

    def shell(self, script):
        return subprocess.run(
            ["bash", "-e", "-c", script],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )

    def run_sh(self, script):
        done = self.shell(script)
        self.assertEqual(done.returncode, 0, script + done.stdout)

    def run_console(self, transcript):
        """`...` stands for any text. A command that is shown without output must succeed."""
        for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", transcript, re.MULTILINE):
            if shown:
                pattern = "(?s:.*)".join(map(re.escape, shown.split("...")))
                self.assertRegex(self.shell(command).stdout, rf"\A{pattern}\Z")
            else:
                self.run_sh(command)

    def run_file(self, name, text, command):
        (self.folder / name).write_text(text)
        self.run_sh(command)

    def run_yaml(self, text):
        """A first line such as `# tiny.yaml` names the file, for later samples to use."""
        named = re.match(r"# (\w+\.yaml)\n", text)
        name = named[1] if named else "sample.yaml"
        self.run_file(name, text, f"memplan plan {name}")

    def run_csv(self, text):
        self.run_file("sample.csv", text, "memplan plan sample.csv")

    def run_python(self, text):
        self.python_so_far += text
        self.run_file("sample.py", self.python_so_far, "python -B sample.py")

    def run_c(self, text):
        self.run_file("sample.c", as_program(text), "cc -std=c99 sample.c -o sample && ./sample")

    def run_cpp(self, text):
        headers = f"-I'{REPOSITORY}/planner/include' -I'{REPOSITORY}/runtime/include'"
        folder = "build/tools/packaging"
        libraries = f"-L{folder} -Wl,-rpath,{folder} -lmemplan -lmemplan-runtime"
        command = f"c++ -std=c++20 {headers} sample.cpp {libraries} -o sample && ./sample"
        self.run_file("sample.cpp", as_program(text), command)
