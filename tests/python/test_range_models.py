"""Models whose sizes are worked out from their dimensions, over ranges and at each point."""

import os
import random

import onnx
import onnx.parser
from every_point import EveryPointTest

import memplan

MODEL_COUNT = int(os.environ.get("MEMPLAN_RANDOM_MODELS", "150"))


class RandomModel:
    """Vectors are sliced, joined, stretched and made afresh, by lengths that are computed."""

    def __init__(self, seed):
        self.draw = random.Random(seed)
        self.lines = []
        self.vectors = ["x", "w"]
        self.lengths = [self.add("Shape(x)"), self.add("Shape(w)")]
        for _ in range(self.draw.randint(3, 9)):
            self.lengths.append(self.new_length())
            self.vectors.append(self.new_vector())

    def add(self, call):
        self.lines.append(f"t{len(self.lines)} = {call}")
        return f"t{len(self.lines) - 1}"

    def number(self, least, most):
        return self.add(f"Constant<value_ints = [{self.draw.randint(least, most)}]>()")

    def length(self):
        return self.draw.choice(self.lengths) if self.draw.random() < 0.7 else self.number(-3, 7)

    def new_length(self):
        kind = self.draw.choice(["Shape", "Add", "Sub", "Mul", "Div", "Mod", "Min", "Max", "real"])
        if kind == "Shape":
            return self.add(f"Shape({self.draw.choice(self.vectors)})")
        if kind in ("Div", "Mod"):
            divisor = self.draw.choice([self.number(1, 4), self.lengths[1]])
            return self.add(f"{kind}({self.length()}, {divisor})")
        if kind != "real":
            return self.add(f"{kind}({self.length()}, {self.length()})")
        scale = self.add(f"Constant<value_float = {self.draw.choice([0.3, 0.5, 1.7])}>()")
        scaled = self.add(f"Mul({self.add(f'Cast<to = 1>({self.length()})')}, {scale})")
        rounded = self.add(f"{self.draw.choice(['Floor', 'Ceil', 'Sqrt'])}({scaled})")
        return self.add(f"Cast<to = 7>({rounded})")

    def new_vector(self):
        first, second = self.draw.choices(self.vectors, k=2)
        kind = self.draw.choice(
            ["Slice", "Slice", "Concat", "Add", "Relu", "Tile", "Expand", "Pad"]
        )
        if kind == "Slice":
            return self.add(f"Slice({first}, {self.length()}, {self.length()})")
        if kind == "Concat":
            return self.add(f"Concat<axis = 0>({first}, {second})")
        if kind == "Add":
            return self.add(f"Add({first}, {self.draw.choice([first, second])})")
        if kind == "Relu":
            return self.add(f"Relu({first})")
        count = self.add(f"Abs({self.length()})")
        if kind == "Pad":
            return self.add(f"Pad({first}, {self.add(f'Concat<axis = 0>({count}, {count})')})")
        return self.add(f"{kind}({first}, {count})")

    def text(self):
        body = "\n".join(self.lines)
        return f"g (float[a] x, float[b] w) => (float[] {self.vectors[-1]}) {{ {body} }}"


class RangeModelTest(EveryPointTest):
    def save(self, text):
        model = onnx.parser.parse_model(f'<ir_version: 9, opset_import: ["": 18]> {text}')
        onnx.save(model, self.folder / "model.onnx")
        return self.folder / "model.onnx"

    def test_random_models(self):
        points = 0
        for seed in range(MODEL_COUNT):
            least = seed % 3
            with self.subTest(seed=seed):
                path = self.save(RandomModel(seed).text())
                points += self.check_ranges(path, {"a": (least, least + 6), "b": (1, 4)})
        self.assertGreater(points, 10 * MODEL_COUNT)

    def test_a_branch_that_the_dimensions_choose(self):
        path = self.save("""
            g (float[n] x) => (float[] y) <int64 four = {4}> {
                count = Size(x)
                is_long = Greater(count, four)
                y = If(is_long) <
                    then_branch = long () => (float[] r) { t = Neg(x)  r = Relu(t) },
                    else_branch = short () => (float[] s) {
                        u = Concat<axis = 0>(x, x, x)
                        s = Concat<axis = 0>(u, x)
                    }>
            }""")
        self.assertEqual(self.check_ranges(path, {"n": (1, 9)}), 9)
        sizes = {
            name: each.bytes
            for name, each in memplan.plan(path, dims={"n": "1..9"}).tensors.items()
        }
        self.assertEqual((sizes["y"], sizes["If#2/t"], sizes["If#2/u"]), (64, 36, 48))

    def test_branches_that_agree_at_one_size_only(self):
        path = self.save("""
            g (float[n] x, float[3] w, bool c) => (float[] y) {
                y = If(c) <
                    then_branch = one () => (float[] r) { r = Relu(x) },
                    else_branch = other () => (float[] s) { s = Neg(w) }>
            }""")
        self.assertEqual(self.check_ranges(path, {"n": (1, 3)}), 3)

    def test_a_loop_that_runs_once_for_each_row(self):
        path = self.save("""
            g (float[n] x) => (float[] y) <bool yes = {1}> {
                count = Size(x)
                y = Loop(count, yes) <body = b (int64 i, bool c) => (bool d, float[] row) {
                    d = Identity(c)
                    row = Neg(x)
                }>
            }""")
        self.assertEqual(self.check_ranges(path, {"n": (0, 6)}), 7)

    def test_a_shape_that_needs_the_elements_of_a_varying_tensor(self):
        path = self.save("""
            g (float[n] x) => (float[] y) <int64 zero = {0}, int64 one = {1}> {
                count = Size(x)
                positions = Range(zero, count, one)
                total = ReduceSum(positions)
                y = Tile(x, total)
            }""")
        self.assertEqual(self.check_ranges(path, {"n": (1, 12)}), 12)

    def test_a_scale_keeps_one_formula(self):
        path = self.save("""
            g (float[1, 1, h, w] x) => (float[] y) <float[4] scales = {1, 1, 1.5, 0.25}> {
                y = Resize(x, , scales)
            }""")
        plan = memplan.plan(path, dims={"h": "1..4000", "w": "4..4000"})
        self.assertEqual(plan.tensors["y"].size, "4*((3*h)//2)*(w//4)")
        self.assertEqual(plan.tensors["y"].bytes, 4 * 6000 * 1000)

    def test_too_many_regions_are_refused(self):
        path = self.save("""
            g (float[n] x) => (float[] y) {
                length = Shape(x)
                square = Mul(length, length)
                mixed = BitwiseAnd(square, length)
                y = Tile(x, mixed)
            }""")
        with self.assertRaisesRegex(memplan.BadInputError, "more than 2048 parts") as caught:
            memplan.plan(path, dims={"n": "1..5000"})
        self.assertEqual(caught.exception.code, "unproved_range")
