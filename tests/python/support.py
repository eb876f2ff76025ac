import random
import tempfile
import unittest
from pathlib import Path

import memplan

ROOT = Path(__file__).resolve().parents[2]
GRAPHS = ROOT / "graphs"


class ScratchTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, text):
        path = self.folder / name
        path.write_text(text)
        return path


def layer():
    return memplan.Graph(
        tensors={name: {"shape": (8, 32), "dtype": "f32"} for name in "xhy"},
        ops=[
            {"name": "linear", "type": "Gemm", "in": ["x"], "out": ["h"]},
            {"name": "relu", "in": ["h"], "out": ["y"], "inplace": {"y": "h"}},
        ],
        inputs=["x"],
        outputs=["y"],
        name="layer",
    )


def hard_problem():
    """The load is the same at every time, which leaves the search no slack."""
    draw = random.Random(1)
    rows = []
    for lane in range(40):
        size = 1000 + 37 * lane
        time = 0
        while time < 200:
            end = time + draw.randint(1, 30)
            rows.append((time, end, size + draw.randint(0, 400)))
            time = end
    lower, upper, size = zip(*rows, strict=True)
    return memplan.Problem(lower, upper, size, alignment=[draw.choice([3, 7, 64]) for _ in rows])
