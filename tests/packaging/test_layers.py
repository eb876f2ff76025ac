"""Each folder includes only what the table in planner/README.md lets it use."""

import re
import unittest

from outside import REPOSITORY

PLANNER = REPOSITORY / "planner"
STAGES = {folder.name for folder in PLANNER.iterdir() if folder.is_dir()} - {"include"}


def table():
    """For each folder, the planner's folders that its row names."""
    page = (REPOSITORY / "planner/README.md").read_text()
    rows = re.findall(r"^\| `([\w/]+)/` \|.*\|(.*)\|$", page, re.MULTILINE)
    return {folder: set(re.findall(r"`(\w+)`", uses)) for folder, uses in rows}


def includes_of(folder):
    for path in sorted((REPOSITORY / folder).rglob("*.[ch]*")):
        if path.suffix in (".cpp", ".hpp", ".h", ".cu"):
            for name in re.findall(r'^#include [<"](.*)[>"]', path.read_text(), re.MULTILINE):
                yield path.relative_to(REPOSITORY), name


class LayerTest(unittest.TestCase):
    def test_the_table_has_every_folder(self):
        self.assertLessEqual({f"planner/{stage}" for stage in STAGES}, table().keys())

    def test_no_folder_uses_what_it_may_not(self):
        for folder, allowed in table().items():
            forbidden = STAGES - allowed - {folder.removeprefix("planner/")}
            for path, name in includes_of(folder):
                with self.subTest(path):
                    self.assertNotIn(name.partition("/")[0], forbidden, name)

    def test_a_packer_never_sees_a_graph(self):
        for path in (PLANNER / "pack").rglob("*.?pp"):
            self.assertNotRegex(path.read_text(), r"\bGraph(Data)?\b", path)

    def test_the_library_names_no_flag(self):
        for path in PLANNER.rglob("*.?pp"):
            self.assertIsNone(
                re.search(r"""["` ]--[a-z]+\b(?!\w*[.\[;)(_])""", path.read_text()), path
            )

    def test_only_the_table_of_formats_looks_at_an_extension(self):
        looks = re.compile(r'\bextension\(\)|(==|ends_with\() ?"\.[a-z]+"')
        found = {path.name for path in PLANNER.rglob("*.?pp") if looks.search(path.read_text())}
        self.assertEqual(found, {"formats.cpp"})
