"""Makes small models, and runs docs/examples/run_onnx.py on sound and on broken plans."""

import json
import subprocess
import sys

import numpy as np
import onnx
from support import ROOT, ScratchTest

import memplan


def save_model(path, text, weights=None, scale=1.0):
    """Saves a model from ONNX's text, with random weights of the given shapes. Returns the path."""
    model = onnx.parser.parse_model(text)
    draw = np.random.default_rng(0)
    for name, shape in (weights or {}).items():
        values = draw.standard_normal(shape, dtype=np.float32) * scale
        model.graph.initializer.append(onnx.numpy_helper.from_array(values, name))
    onnx.save(model, path)
    return path


class OnnxExampleTest(ScratchTest):
    def run_example(self, model, plan):
        command = [sys.executable, ROOT / "docs/examples/run_onnx.py", model, plan]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(done.stderr, "")
        return done.stdout

    def check_model(self, model, dims):
        """The outputs match, until an operator writes over a tensor that is read later."""
        path = self.folder / "plan.json"
        plan = memplan.plan(model, dims=dims, alias="all", order="min-peak")
        self.assertLessEqual({"view", "inplace"}, {each.alias for each in plan.tensors.values()})
        plan.save(path)
        self.assertIn("bytes match", self.run_example(model, path))

        victim, intruder = overlappable_pair(plan)
        stored = json.loads(path.read_text())
        for tensor in stored["graphs"][0]["tensors"]:
            if tensor["name"] == intruder.name:
                tensor["offset"] = victim.offset
        path.write_text(json.dumps(stored))
        self.assertIn("DO NOT match", self.run_example(model, path))


def overlappable_pair(plan):
    """Two large tensors that nothing aliases, the second live within the first's lifetime."""
    bases = {tensor.alias_of for tensor in plan.tensors.values()}
    largest_first = sorted(plan.tensors.values(), key=lambda tensor: -tensor.bytes)
    return next(
        (victim, intruder)
        for intruder in largest_first
        if intruder.alias is None and intruder.name not in bases
        for victim in largest_first
        if victim.role == "intermediate"
        and victim.bytes >= intruder.bytes
        and victim.lower < intruder.lower < victim.upper - 1
    )
