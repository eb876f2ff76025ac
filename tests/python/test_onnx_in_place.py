"""Every permission that memplan gives by default, tried in ONNX Runtime."""

import json
import re

import in_place_cases
import numpy as np
import onnx
import oracles
from onnx_cases import node, real, without_input_values
from support import ROOT, ScratchTest

import memplan

THREADS = 3
NEVER_IN_PLACE = {"FastGelu", "Gelu", "QuickGelu"}
ONLY_WHEN_TIED = {"CONCATENATION", "Concat", "GroupQueryAttention", "Scatter", "TensorScatter"}


def listed_operators():
    source = (ROOT / "planner/import/in_place_ops.cpp").read_text()
    return set(re.findall(r'"([A-Z]\w+)"', source))


def run(case, host=None, like=None):
    """The first output. It is written over the input `host`, if any, with the form of `like`."""
    # A new session, so that a random operator starts again.
    session = oracles.open_session(without_input_values(case.model), THREADS)
    arrays = {
        each.name: onnx.numpy_helper.to_array(each).copy() for each in case.model.graph.initializer
    }
    if host is None:
        return session.run(None, arrays)[0]
    result = arrays[host].view(like.dtype).reshape(like.shape)
    binding = session.io_binding()
    for name, array in arrays.items():
        binding.bind_input(name, "cpu", 0, array.dtype, array.shape, array.ctypes.data)
    binding.bind_output("out0", "cpu", 0, result.dtype, result.shape, result.ctypes.data)
    session.run_with_iobinding(binding)
    return result


def survives(case, host, wanted):
    return np.allclose(run(case, host, wanted), wanted, rtol=1e-5, atol=1e-6, equal_nan=True)


class InPlaceTest(ScratchTest):
    def permitted_hosts(self, case, **options):
        """The inputs over which a plan writes the first output, when it may use no other."""
        model = self.folder / "model.onnx"
        onnx.save(without_input_values(case.model), model)
        inputs = {each.name for each in case.model.graph.input}
        options |= {"alias": "all", "inputs": "reuse"}
        return {
            host
            for host in inputs
            if memplan.plan(model, external=[*inputs - {host}], **options).tensors["out0"].alias_of
        }

    def test_no_default_permission_spoils_a_result(self):
        run_in_place = set()
        for case in in_place_cases.cases():
            try:
                wanted = run(case)
            except Exception:  # ONNX Runtime's errors have no common base.
                continue
            for host in self.permitted_hosts(case):
                run_in_place.add(case.operator)
                with self.subTest(case.name, over=host):
                    self.assertTrue(survives(case, host, wanted))
        self.assertEqual(run_in_place, listed_operators() - NEVER_IN_PLACE - ONLY_WHEN_TIED)

    def test_a_withheld_permission_gives_the_second_fingerprint_scheme(self):
        for operator, scheme in [("Relu", "v1:"), ("com.microsoft.QuickGelu", "v2:")]:
            model, plan = self.folder / "model.onnx", self.folder / "plan.json"
            onnx.save(without_input_values(node(operator, [real(4)]).model), model)
            memplan.plan(model).save(plan)
            (graph,) = json.loads(plan.read_text())["graphs"]
            self.assertEqual(graph["fingerprint"][:3], scheme)

    def test_a_permission_is_withheld_only_where_it_fails(self):
        def on(operator, dtype, count, **attributes):
            shapes = [in_place_cases.LARGE] * count
            return node(operator, in_place_cases.operands(dtype, *shapes), **attributes)

        cases = [
            # The exact form fails too, but only on a processor without AVX-512.
            on("Gelu", "float32", 1, approximate="tanh"),
            on("com.microsoft.FastGelu", "float32", 1),
            on("com.microsoft.QuickGelu", "float32", 1),
            on("LogSoftmax", "float32", 1),
            on("LogSoftmax", "float64", 1),
        ]
        for operator in in_place_cases.VARIADIC.split():
            cases += [on(operator, "float32", 3, version=version) for version in (7, 8)]
        for case in cases:
            with self.subTest(case.name):
                inputs = set(case.model.graph.node[0].input)
                safe = {host for host in inputs if survives(case, host, run(case))}
                self.assertEqual(self.permitted_hosts(case), safe)
                # The user may have other kernels.
                self.assertEqual(self.permitted_hosts(case, inplace_ops=[case.operator]), inputs)
