"""One plan for an exported program's ranges, against eager PyTorch at every point."""

import io
import itertools
import json
import math
import pickle
import unittest

import sympy
import torch
from models import MODELS, Function, example
from torch import nn
from torch.export import Dim, export
from torch.fx.experimental.proxy_tensor import make_fx
from torch.utils._sympy import functions

import memplan
from memplan.torch import to_graph
from memplan.torch._formula import FormulaWriter, symbol_named
from memplan.torch._points import sized

run_in_arena = example("torch_arena")["run_in_arena"]
BATCH, SEQ = Dim("batch", max=3), Dim("seq", min=1, max=9)


def exported(function, *shapes, **values):
    """Each extent is a number, or a `Dim` whose example is in `values`."""

    def extent_of(extent):
        if isinstance(extent, int):
            return extent
        root = getattr(extent, "root", None)
        return values[extent.__name__] if root is None else extent.fn(values[root.__name__])

    args = tuple(torch.randn([extent_of(extent) for extent in shape]) for shape in shapes)
    axes = [{i: dim for i, dim in enumerate(each) if not isinstance(dim, int)} for each in shapes]
    return export(Function(function), args, dynamic_shapes={"args": tuple(axes)})


def automatic(function, *shape):
    axes = dict.fromkeys(range(len(shape)), Dim.DYNAMIC)
    return export(Function(function), (torch.randn(shape),), dynamic_shapes={"args": (axes,)})


def turned(x):
    """These are views where an extent is 1, and copies elsewhere."""
    h = x.sin().transpose(0, 1)
    return h.reshape(x.shape[0] * x.shape[1], 4)[:, 1:].cos(), h.contiguous() + 1, h.flatten(0, 1)


def moving_views(x):
    h = x.exp()
    h[:, -1].mul_(2)
    return h[:, -1] + 1, h[:, 1:] * 2, h[..., 2:].sum()


class RangeTest(unittest.TestCase):
    def setUp(self):
        torch.manual_seed(0)

    def check(self, program, eager, shapes_at, points=None, **options):
        """Runs at each point in one arena, and compares the sizes with a graph of that point."""
        graph = to_graph(program, **({"dims": {}} | options))
        plan = memplan.plan(graph, order="min-peak", alignment=16)
        self.assertEqual(memplan.verify(graph, memplan.parse_plan(plan.json())), [])
        planned, arena = plan.graphs[0], memplan.Arena(plan)
        if points is None:
            ranges = graph.domain.ranges
            values = itertools.product(*(range(low, high + 1) for low, high in ranges.values()))
            points = filter(planned.covers, (dict(zip(ranges, v, strict=True)) for v in values))
        state = program.constants | program.state_dict
        weights = [
            state[each.target] for each in program.graph_signature.input_specs if each.target
        ]

        greatest = dict.fromkeys(planned.tensors, 0)
        for point in points:
            with self.subTest(**point), torch.no_grad():
                args = [torch.randn(*shape) for shape in shapes_at(**point)]
                got = run_in_arena(program.graph_module, weights + args, graph, arena, point)
                wanted = eager(*args)
                torch.testing.assert_close(got, wanted if isinstance(wanted, tuple) else (wanted,))
                sizes = planned.sizes_at(point)
                self.check_sizes(sizes, planned, to_graph(program, args))
                greatest = {name: max(size, sizes[name]) for name, size in greatest.items()}
        self.assertEqual(greatest, {name: each.bytes for name, each in planned.tensors.items()})
        return plan

    def check_sizes(self, sizes, planned, fixed_graph):
        for name, fixed in memplan.plan(fixed_graph, effort=0).tensors.items():
            ranged = planned.tensors.get(name)
            if ranged is not None and ranged.alias is None and fixed.alias is None:
                self.assertEqual(sizes[name], fixed.bytes, name)

    def check_function(self, function, **options):
        program = exported(function, (BATCH, SEQ, 4), batch=2, seq=5)
        for form in program, program.run_decompositions():
            plan = self.check(form, function, lambda batch, seq: [(batch, seq, 4)], **options)
        return plan


class ExecutionTest(RangeTest):
    def test_a_view_at_some_sizes_gets_bytes_of_its_own(self):
        plan = self.check_function(turned)
        self.assertEqual(plan.graphs[0].domain.ranges, {"batch": (0, 3), "seq": (1, 9)})
        self.assertFalse(plan.graphs[0].covers({"batch": 4, "seq": 1}))

    def test_a_view_at_the_top_only(self):
        dims = {"args_0_dim0": "2..3", "args_0_dim1": "2..9"}

        def rest(x):
            return x.sin()[:, : x.shape[1] * x.shape[1] // 9].reshape(-1).cos()

        plan = self.check(automatic(rest, 3, 8), rest, lambda **at: [at.values()], dims=dims)
        self.assertIsNone(plan.tensors["reshape"].alias)

    def test_views_whose_starts_move(self):
        dims = {"args_0_dim0": "0..2", "args_0_dim1": "3..6", "args_0_dim2": "4..6"}
        program = automatic(moving_views, 3, 5, 7)
        for form in program, program.run_decompositions():
            self.check(form, moving_views, lambda **point: [point.values()], dims=dims)

    def test_arithmetic_on_sizes(self):
        def sizes(x):
            n = x.shape[0]
            counts = [n // 3, n % 4, math.ceil(n / 5), n**2, n * (20 - n), torch.sym_int(n * 1.5)]
            counts += [torch.sym_min(n, 7), torch.sym_max(2 * n - 9, 3), n * (n + 1) // 2]
            return *(x.new_ones(count) for count in counts), x[::3] + 1

        program = automatic(sizes, 13)
        plan = self.check(program, sizes, lambda **at: [at.values()], dims={"args_0_dim0": "6..19"})
        self.assertEqual(plan.tensors["new_ones_4"].bytes, 10 * 10 * 4)

    def test_padding_and_resizing(self):
        def blocks(x):
            wide = nn.functional.interpolate(x, scale_factor=1.5)
            return nn.functional.pad(wide, (0, -wide.shape[2] % 4)).sin()

        dims = {"args_0_dim0": 1, "args_0_dim1": "1..2", "args_0_dim2": "2..12"}
        self.check(automatic(blocks, 2, 3, 7), blocks, lambda **at: [(1, *at.values())], dims=dims)

    def test_derived_dims(self):
        def pairs(x, y):
            return y[1:].view(x.shape[0], 2) * x[:, None]

        n = Dim("n", min=1, max=12)
        program = exported(pairs, (n,), (2 * n + 1,), n=4)
        self.check(program, pairs, lambda n: [(n,), (2 * n + 1,)])
        alone = exported(torch.sin, (3 * n + 2,), n=4)
        self.check(alone, torch.sin, lambda n: [(3 * n + 2,)])

    def test_expressions_and_conditions_narrow_the_ranges(self):
        program = exported(turned, (BATCH, SEQ, 4), batch=2, seq=5)
        options = {"dims": {"n": "0..3", "seq": "2*n+1", "both": "batch+seq"}, "where": "both<=8"}
        plan = self.check(program, turned, lambda batch, n: [(batch, 2 * n + 1, 4)], **options)
        self.assertEqual(plan.tensors["sin"].bytes, 3 * 5 * 4 * 4)
        plan = self.check(program, turned, lambda seq: [(1, seq, 4)], dims={"batch": 1})
        self.assertEqual(plan.tensors["reshape"].alias, "view")

    def test_transformer(self):
        model, _ = MODELS["Transformer"]()
        axes = {0: Dim("batch", min=1, max=8), 1: Dim("seq", min=1, max=200)}
        program = export(model, (torch.randn(2, 48, 64),), dynamic_shapes=(axes,))
        points = [{"batch": b, "seq": s} for b in (1, 2, 8) for s in (1, 2, 37, 200)]
        for form in program, program.run_decompositions():
            self.check(form, model, lambda batch, seq: [(batch, seq, 64)], points)

    def test_convolutions(self):
        for name in "MobileNet", "U-Net":
            model, _ = MODELS[name]()
            axes = {0: Dim("batch", min=1, max=4), 2: Dim.DYNAMIC}
            program = export(model, (torch.randn(2, 3, 64, 16),), dynamic_shapes=(axes,))
            height = f"{program.graph_signature.user_inputs[0]}_dim2"
            dims = {"n": "1..20", height: "4*n"}
            points = [{"batch": b, "n": n} for b in (1, 4) for n in (1, 2, 3, 7, 20)]
            self.check(program, model, lambda batch, n: [(batch, 3, 4 * n, 16)], points, dims=dims)

    def test_an_integer_input(self):
        def repeated(x, count, factor):
            return x.repeat(count) * factor

        shapes = {"args": (None, Dim.DYNAMIC, Dim.DYNAMIC)}
        program = export(Function(repeated), (torch.ones(3), 4, 5), dynamic_shapes=shapes)
        plan = memplan.plan(to_graph(program, dims={"args_1": "0..6", "args_2": "0..99"}))
        self.assertEqual(plan.graphs[0].sizes_at({"args_1": 5, "args_2": 7})["mul"], 5 * 3 * 4)

    def test_a_saved_program_names_its_dimensions_by_their_places(self):
        file = io.BytesIO()
        torch.export.save(exported(turned, (BATCH, SEQ, 4), batch=2, seq=5), file)
        plan = self.check(torch.export.load(file), turned, lambda **at: [(*at.values(), 4)])
        self.assertEqual(list(plan.graphs[0].domain.ranges), ["args_0_dim0", "args_0_dim1"])

    def test_a_pickled_graph_keeps_its_layouts(self):
        graph = to_graph(exported(turned, (BATCH, SEQ, 4), batch=2, seq=5), dims={})
        graph = pickle.loads(pickle.dumps(graph))
        arena = memplan.Arena(memplan.plan(graph))
        tensor = graph.tensor(arena, "transpose", dims={"batch": 3, "seq": 7})
        self.assertEqual((tensor.shape, tensor.stride()), ((7, 3, 4), (4, 28, 1)))
        for point in None, {"batch": 3, "seq": 10}:
            self.assertRaises(memplan.BadInputError, graph.tensor, arena, "sin", dims=point)


class RefusalTest(unittest.TestCase):
    def refuses(self, message, program, *args, **options):
        with self.assertRaisesRegex(memplan.BadInputError, message):
            to_graph(program, *args, **options)

    def test_bad_dims(self):
        program = exported(torch.sin, (Dim("n", min=4, max=9), Dim("m")), n=5, m=6)
        self.refuses(r"no upper end for 'm' \(axis 1 of 'args_0'\).*'0..N'", program, dims={})
        self.refuses("no dimension 'k'; it has 'n'", program, dims={"k": 3})
        for outside in "3..9", "4..10", "m":
            self.refuses("accepts it from 4 to 9", program, dims={"m": "1..5", "n": outside})
        self.refuses("one bucket", program, dims={"m": [1, 2]})
        self.refuses("only one of them", program, (torch.ones(5, 5),), dims={"m": 5})
        self.refuses("give dims", program, where="n<5")
        self.refuses("^no values", program, dims={"m": 5}, where="n>=40")
        self.refuses("dynamic_shapes", export(nn.ReLU(), (torch.ones(2),)), dims={})
        self.refuses("torch.export", make_fx(torch.sin)(torch.ones(2)), dims={})

    def test_a_point_at_which_the_program_fails(self):
        program = exported(lambda x: x.view(x.shape[0], -1) + 1, (BATCH, 2, 2), batch=2)
        self.refuses("node 'view'.*batch=0, which dims or where can leave out", program, dims={})
        self.assertEqual(to_graph(program, dims={}, where="batch>0").inputs, ("args_0",))

    def test_what_has_no_exact_size(self):
        dims = {"args_0_dim0": "2..50"}
        rounded = automatic(lambda x: x.new_ones(torch.sym_int(x.shape[0] * 0.7)), 13)
        self.refuses("no exact form", rounded, dims=dims)
        self.refuses("'nonzero': its size depends on data", automatic(torch.nonzero, 9), dims=dims)

    def test_a_write_through_what_is_a_view_at_some_sizes(self):
        def writes(x):
            h = x.sin()
            h.T.contiguous().add_(1)
            return h

        program = exported(writes, (SEQ, 4), seq=5)
        self.refuses("'contiguous' is a view of 'sin' at seq=1.*'add_'", program, dims={})
        self.assertEqual(to_graph(program, dims={"seq": "2..9"}).outputs, ("sin",))


class FormulaTest(unittest.TestCase):
    def test_each_function_agrees_with_sympy_at_every_point(self):
        a, b, f = symbol_named("a"), symbol_named("b"), functions
        ratio = f.IntTrueDiv(a - 7, b)
        formulas = [f.FloorDiv(a - 7, b), f.FloorDiv(a, -3), f.PythonMod(a - 7, b), f.Mod(a, b)]
        formulas += [f.PythonMod(a, -3), f.Min(a, b, 3), f.Max(a - b, 2 * b - 5), abs(a - b)]
        formulas += [f.CeilToInt(ratio), f.FloorToInt(ratio), f.TruncToInt(ratio), (a - b) ** 3]
        formulas += [f.TruncToInt(-0.75 * f.ToFloat(a)), a**2 / 2 + a / 2]
        for condition in (a < b) | sympy.Eq(a, 9), ~((a > 2) & (b > 2)), 1.5 * f.ToFloat(a) >= b:
            formulas.append(sympy.Piecewise((a, condition), (-b, True)))

        writer = FormulaWriter({"a": (0, 12), "b": (1, 5)})
        tensors = {str(each): sized(f"1000+{writer.number(each)}") for each in formulas}
        description = {"tensors": tensors, "ops": [], "inputs": list(tensors)}
        file = memplan.InputFile("formulas.json", json.dumps(description))
        planned = memplan.plan(file, dims={"a": "0..12", "b": "1..5"}).graphs[0]
        for x, y in itertools.product(range(13), range(1, 6)):
            wanted = {str(each): 1000 + int(each.subs({a: x, b: y})) for each in formulas}
            self.assertEqual(planned.sizes_at({"a": x, "b": y}), wanted)
