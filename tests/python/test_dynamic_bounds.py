"""Worst cases of sizes that depend on data, against each size that the data could give."""

import collections
import itertools
import pickle

import numpy as np
import onnx
import onnx.parser
from every_point import plan_or_error, views_of
from onnx import TensorProto, helper
from operator_cases import all_cases
from support import ScratchTest
from test_range_models import MODEL_COUNT, RandomModel
from test_range_rules import CASES_PER_OPERATOR, with_dimension

import memplan


def parse(text):
    return onnx.parser.parse_model(f'<ir_version: 9, opset_import: ["": 18]> {text}')


def with_selections(original, most):
    """The model, with a mask that selects each dimension in `most` from that many rows."""
    model = onnx.ModelProto.FromString(original.SerializeToString())
    graph = model.graph
    if all(opset.domain for opset in model.opset_import):
        model.opset_import.append(helper.make_opsetid("", 18))
    nodes = [helper.make_node("Constant", [], ["first row"], value_int=0)]
    for name in most:
        nodes.append(helper.make_node("NonZero", [f"mask {name}"], [f"found {name}"]))
        nodes.append(helper.make_node("Gather", [f"found {name}", "first row"], [f"rows {name}"]))
    for declared in graph.input:
        for axis, dim in enumerate(declared.type.tensor_type.shape.dim):
            if dim.dim_param in most:
                selected, declared.name = declared.name, f"{declared.name} before {axis}"
                operands = [declared.name, f"rows {dim.dim_param}"]
                nodes.append(helper.make_node("Gather", operands, [selected], axis=axis))
                dim.dim_value = most[dim.dim_param]
    for name, count in most.items():
        graph.input.append(helper.make_tensor_value_info(f"mask {name}", TensorProto.BOOL, [count]))
    graph.node.extend(nodes)
    return model


class BoundTest(ScratchTest):
    def save(self, model, name="model.onnx"):
        onnx.save(model, self.folder / name)
        return self.folder / name

    def plan(self, text, **options):
        return memplan.plan(self.save(parse(text)), dynamic="bound", **options)

    def check_bounds(self, model, most, ranges=None):
        """Returns how many times a bound was held to a size."""
        ranges = ranges or {}
        dims = {name: f"{least}..{top}" for name, (least, top) in ranges.items()}
        selecting = self.save(with_selections(model, most), "selecting.onnx")
        _, plan = plan_or_error(selecting, dims=dims, dynamic="bound")
        if plan is None:
            return 0
        ends = {**{name: (0, top) for name, top in most.items()}, **ranges}
        path, held = self.save(model), 0
        for values in itertools.product(*(range(least, top + 1) for least, top in ends.values())):
            point = dict(zip(ends, values, strict=True))
            _, exact = plan_or_error(path, dims=point)
            if exact is not None:
                held += self.check_point(plan, exact, point)
        return held

    def check_point(self, plan, exact, point):
        sizes = plan.graphs[0].sizes_at(point)
        shared = [
            tensor
            for name, tensor in plan.tensors.items()
            if name in exact.tensors and tensor.role != "workspace"
        ]
        for tensor in shared:
            real = exact.tensors[tensor.name].bytes
            check = self.assertLessEqual if tensor.is_bounded else self.assertEqual
            check(real, sizes[tensor.name], (tensor.name, point))
            if tensor.role != "inner" and tensor.alias_of in exact.tensors:
                self.assertEqual(real, exact.tensors[tensor.alias_of].bytes, (tensor.name, point))
                if tensor.alias == "view" and exact.tensors[tensor.name].role != "input":
                    self.assertIn(tensor.name, views_of(exact), point)
        return sum(tensor.is_bounded for tensor in shared)

    def test_random_models(self):
        held = 0
        for seed in range(MODEL_COUNT):
            model = parse(RandomModel(seed).text())
            with self.subTest(seed=seed):
                if seed % 3:
                    held += self.check_bounds(model, {"a": 6, "b": 3})
                else:
                    held += self.check_bounds(model, {"a": 6}, {"b": (1, 4)})
        self.assertGreater(held, 50 * MODEL_COUNT)

    def test_every_rule(self):
        seen, held = collections.Counter(), 0
        for case in all_cases():
            seen[case.domain, case.operator] += 1
            if seen[case.domain, case.operator] > CASES_PER_OPERATOR:
                continue
            shapes = [each.type.tensor_type.shape for each in case.model.graph.input]
            for extent in {dim.dim_value for shape in shapes for dim in shape.dim} & {2, 3, 4, 5}:
                with self.subTest(case.name, extent=extent):
                    held += self.check_bounds(with_dimension(case.model, extent), {"n": extent + 2})
        self.assertGreater(held, 10 * len(seen))

    def test_each_selection_gets_its_worst_case(self):
        plan = self.plan("""
            g (float[4, 6] x, bool[3] mask, int64[1] k, float[2, 9, 4] boxes, float[2, 5, 9] scores)
              => (int64[] found) <int64[1] seven = {7}> {
                found = NonZero(x)
                rows = Compress<axis = 0>(x, mask)
                values, firsts, inverse, counts = Unique(x)
                best, places = TopK(x, k)
                kept = NonMaxSuppression(boxes, scores, seven)
                any_kept = NonMaxSuppression(boxes, scores, k)
            }""")
        bounds = {name: each.bytes for name, each in plan.tensors.items() if each.is_bounded}
        elements = {"found": 48, "firsts": 24, "counts": 24, "places": 24}
        elements |= {"kept": 2 * 5 * 7 * 3, "any_kept": 2 * 5 * 9 * 3}
        expected = {name: 8 * count for name, count in elements.items()}
        self.assertEqual(bounds, expected | {"rows": 72, "values": 96, "best": 96})
        self.assertEqual((plan.tensors["inverse"].bytes, plan.graphs[0].dynamic), (192, ()))

    def test_a_selection_does_not_split_a_long_range(self):
        model = """
            g (float[n] x, bool[n] mask) => (float[] y) {
                found = NonZero(mask)
                rows = Transpose(found)
                picked = GatherND(x, rows)
                y = Relu(picked)
            }"""
        plan = self.plan(model, dims={"n": "1..100000"}, aliasing="all")
        self.assertEqual(plan.tensors["y"].bytes, 4 * 100_000)
        self.assertEqual(plan.tensors["y"].alias_of, "picked")

    def test_a_selection_meets_a_size_that_varies_over_a_long_range(self):
        for last in "Mul(kept, x)", "Where(mask, kept, x)", "Reshape(kept, shape)":
            model = f"""
                g (float[n] x, bool[n] mask) => (float[] y) {{
                    kept = Compress(x, mask)
                    shape = Shape(x)
                    y = {last}
                }}"""
            with self.subTest(last):
                plan = self.plan(model, dims={"n": "1..100000"}, aliasing="all")
                self.assertEqual(plan.tensors["y"].bytes, 4 * 100_000)

    def test_a_detector_with_many_classes(self):
        classes = range(90)
        inputs = ", ".join(f"bool[50] mask{i}" for i in classes)
        kept = "\n".join(f"kept{i} = Compress<axis = 0>(boxes, mask{i})" for i in classes)
        plan = self.plan(f"""
            g (float[50, 4] boxes, {inputs}) => (float[] y) {{
                {kept}
                all = Concat<axis = 0>({", ".join(f"kept{i}" for i in classes)})
                shape = Shape(all)
                y = ConstantOfShape(shape)
            }}""")
        self.assertEqual(plan.tensors["y"].bytes, 90 * 50 * 4 * 4)

    def test_both_branches_of_a_test_for_emptiness_are_planned(self):
        plan = self.plan("""
            g (float[9] x, bool[9] mask) => (float[] y) <int64 zero = {0}> {
                kept = Compress(x, mask)
                count = Size(kept)
                is_empty = Equal(count, zero)
                y = If(is_empty) <
                    then_branch = none () => (float[] r) { r = Concat<axis = 0>(x, x) },
                    else_branch = some () => (float[] s) { t = Neg(kept)  s = Relu(t) }>
            }""")
        self.assertEqual(plan.tensors["y"].bytes, 72)
        self.assertTrue(plan.tensors["y"].is_bounded and plan.tensors["If#3/t"].is_bounded)

    def test_a_worst_case_that_overflows_is_not_taken_for_an_invalid_run(self):
        with self.assertWarns(memplan.Note):
            plan = self.plan("""
                g (bool[100000] mask) => (float[] y) <int64[4] ones = {1, 1, 1, 1}> {
                    found = NonZero(mask)
                    count = Size(found)
                    shape = Mul(count, ones)
                    y = ConstantOfShape(shape)
                }""")
        self.assertEqual(plan.graphs[0].dynamic, ("y",))

    def test_what_has_no_bound_is_listed_by_its_roots(self):
        text = """
            g (int64 count) => (float[] y) <int64 zero = {0}, int64 one = {1}> {
                frames = Range(zero, count, one)
                shape = Shape(frames)
                y = ConstantOfShape(shape)
            }"""
        with self.assertWarnsRegex(memplan.Note, "from 1 tensor .* --shape frames=N"):
            self.assertEqual(len(self.plan(text).graphs[0].dynamic), 3)
        with self.assertRaisesRegex(memplan.BadInputError, "--dynamic bound") as caught:
            memplan.plan(self.folder / "model.onnx", dynamic="refuse")
        self.assertEqual(caught.exception.code, "dynamic_tensors")
        self.assertEqual(self.plan(text, shapes={"frames": (50,)}).tensors["y"].bytes, 200)

    def test_a_bound_on_a_tensor_of_varying_rank_promises_the_rank(self):
        text = "g (bool[8] mask) => (int64[n] y) { found = NonZero(mask)  y = Squeeze(found) }"
        with self.assertWarnsRegex(memplan.Note, "promises that it has 1 dimension in every run"):
            self.plan(text, shapes={"y": (8,)})

    def test_a_slope_that_is_larger_than_its_input_stretches_it(self):
        text = """
            g (float[1] x, float[8] all, bool[8] mask) => (float[] y) {
                slope = Compress(all, mask)
                y = PRelu(x, slope)
            }"""
        y = self.plan(text, alias="all", inputs="reuse").tensors["y"]
        self.assertEqual((y.bytes, y.is_bounded, y.alias_of), (32, True, "slope"))

    def test_a_given_bound_is_marked_unless_the_first_release_took_the_options(self):
        path = self.save(parse("g (float[n] x) => (int64[] y) { y = NonZero(x) }"))
        for options, is_marked in [
            ({"dims": {"n": 4}}, False),
            ({"dims": {"n": 4}, "dynamic": "refuse"}, True),
            ({"dims": {"n": "1..4"}}, True),
        ]:
            with self.subTest(options):
                plan = memplan.plan(path, shapes={"y": (1, 3)}, **options)
                self.assertEqual(plan.tensors["y"].is_bounded, is_marked)
                self.assertEqual(memplan.verify(path, plan), [])

    def test_a_plan_remembers_its_bounds(self):
        text = "g (float[n] x) => (int64[] y) { y = NonZero(x) }"
        plan, path = self.plan(text, dims={"n": "1..9"}), self.folder / "model.onnx"
        self.assertEqual((plan.tensors["y"].bytes, plan.tensors["y"].size), (72, None))
        self.assertEqual(memplan.verify(path, pickle.loads(pickle.dumps(plan))), [])

        self.assertEqual(np.from_dlpack(memplan.Arena(plan).tensor("y", "i64", (1, 2))).size, 2)

        graph = memplan.load_graph(path, dims={"n": 4}, dynamic="bound")
        self.assertEqual(memplan.verify(graph, plan), [])
        self.assertTrue(memplan.plan(pickle.loads(pickle.dumps(graph))).tensors["y"].is_bounded)

        unmarked = self.folder / "plan.json"
        unmarked.write_text(plan.json().replace(', "bounded": true', ""))
        self.assertIn("not marked as bounded", str(memplan.verify(path, unmarked)))
