"""PyTorch programs that run inside their planned arenas, against eager PyTorch."""

import copy
import gc
import io
import json
import tempfile
import unittest
from pathlib import Path

import torch
from models import MODELS, Function, example
from torch import nn
from torch._functorch.aot_autograd import aot_export_module
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.export import Dim, export
from torch.fx.experimental.proxy_tensor import make_fx
from torch.utils import _pytree as pytree

import memplan
from memplan.torch import to_graph

run = example("torch_arena")["run"]
aten = torch.ops.aten


@torch.library.custom_op("memplan_test::scale_", mutates_args=["x"])
def scale_(x: torch.Tensor, by: float) -> None:
    x.mul_(by)


def views(x):
    h = x.exp()
    left, right = h.chunk(2, dim=1)
    rows = h.T.unbind(0)
    wide = h[1:2, ::2].expand(5, -1)
    mixed = h.view(torch.int32)[2:].float() * 0 + h.diagonal().sum()
    filler = torch.cat([x, x]).sin().sum()
    return left * right + filler, rows[3] + rows[0], wide * 2, mixed, h[4:4], h.T.sin()


def maybe_aliases(x):
    h = x.sin()
    same = [h.reshape(-1), h.contiguous(), h.to(torch.float32), h.flatten(), h.T.T.contiguous()]
    same += [aten._unsafe_view(h, [-1]), nn.functional.dropout(h, 0.5, training=False)]
    same += [*h.unsafe_split(2), *h.unsafe_split(2), h.type_as(x), torch.einsum("ij->ji", h)]
    copies = [h.T.reshape(-1), h.T.contiguous(), h.to(torch.float64)]
    h.mul_(3)
    return [each + 1 for each in same + copies]


def mutations(x):
    h = x.cos()
    before = h.sum(0)
    h[1].zero_()
    h[:, 2:4] += x[:, :2]
    torch.mul(x[0], 3, out=h[3])
    pair = [x + 1, h[2]]
    torch._foreach_add_(pair, [x, before])
    torch._foreach_mul_(pair, 2)
    scale_(h[0], 4.0)
    return before, h.relu_(), pair[0].t_(), torch._foreach_neg(pair)


def read_before_write(x):
    """The peak would be lower if the first copy could wait until after the write."""
    h = x.cos()
    wanted_late = h.repeat(64, 1)
    h[1:].add_(1)
    return wanted_late, h.repeat(64, 1).sum()


def odd_outputs(x):
    h = x + 1
    return x, h, h, x[1], None, 3


def random_numbers(x):
    small = torch.rand(8)
    large = torch.rand(512, 8)
    return nn.functional.dropout(x, 0.5, training=True) + large.sum(0) * 2 + small


def scalars(x):
    return x.sin() * x.amax().item() + x.shape[0]


FUNCTIONS = [views, maybe_aliases, mutations, read_before_write, odd_outputs, random_numbers]


def values_for(program, args):
    state = copy.deepcopy({**program.constants, **program.state_dict})
    specs = program.graph_signature.input_specs
    return [state[spec.target] for spec in specs if spec.target] + list(args)


def shared_weights():
    class Tied(nn.Module):
        def __init__(self):
            super().__init__()
            self.register_buffer("whole", torch.ones(4, 8))
            self.register_buffer("part", self.whole[1])

        def forward(self, x):
            old = self.part * torch.cat([x] * 9)
            self.whole.add_(x)
            return old + self.part

    return Tied()


class TorchTest(unittest.TestCase):
    device = "cpu"

    def setUp(self):
        torch.manual_seed(0)
        self.enterContext(torch.device(self.device))
        self.x = torch.randn(4, 8)

    def check(self, module, values, graph, eager):
        """Returns the arenas in the given and the min-peak order."""
        torch.manual_seed(1)
        expected = pytree.tree_leaves(eager())
        arenas = []
        for order, inputs in [("given", "keep"), ("min-peak", "keep"), ("min-peak", "reuse")]:
            plan = memplan.plan(graph, order=order, inputs=inputs, align=16)
            torch.manual_seed(1)
            results = run(module, copy.deepcopy(values), graph, plan, self.device)
            actual = pytree.tree_leaves(results)
            torch.testing.assert_close(actual[-len(expected) :], expected)
            arenas.append(plan.arena_bytes)
        return arenas[:2]

    def check_exported(self, program, model, args, bound=None):
        graph = to_graph(program, bound)
        values = values_for(program, args)
        return self.check(program.graph_module, values, graph, lambda: model(*copy.deepcopy(args)))

    def steps(self, graph):
        return {step.name: step for step in memplan.plan(graph).graphs[0].steps}


class ExecutionTest(TorchTest):
    def report(self, label, graph, arenas):
        unshared = memplan.plan(graph, strategy="no-reuse", align=16).arena_bytes
        print(f"{label:24} no reuse {unshared:10,}  given {arenas[0]:9,}  min-peak {arenas[1]:9,}")
        self.assertLess(arenas[0], unshared)

    def test_models(self):
        for name, make in MODELS.items():
            with self.subTest(name):
                model, args = make()
                program = export(model, args)
                self.report(name, to_graph(program), self.check_exported(program, model, args))

    def test_training_steps(self):
        for name, make in MODELS.items():
            with self.subTest(name):
                self.check_training(name, *make())

    def check_training(self, name, model, args):
        def step(state, x):
            weights = [each for each in state.values() if each.requires_grad]
            loss = torch.func.functional_call(model.train(), state, x).square().mean()
            gradients = torch.autograd.grad(loss, weights)
            with torch.no_grad():
                for weight, gradient in zip(weights, gradients, strict=True):
                    weight.add_(gradient, alpha=-0.1)
                return loss, torch.stack([each.float().norm() for each in state.values()])

        state = dict(model.named_parameters()) | dict(model.named_buffers())
        module = make_fx(step)(copy.deepcopy(state), *args)
        graph = to_graph(module, (state, *args), external="state*")
        self.assertEqual(graph.inputs, ("x_1",))
        values = [*state.values(), *args]
        arenas = self.check(module, values, graph, lambda: step(copy.deepcopy(state), *args))
        self.report(f"{name}, training", graph, arenas)

    def test_joint_graph_from_aot_export(self):
        class Loss(nn.Sequential):
            def forward(self, x):
                return (super().forward(x).square().mean(),)

        model = Loss(nn.Linear(8, 32), nn.GELU(), nn.LayerNorm(32), nn.Linear(32, 4))
        module, _ = aot_export_module(model, [self.x], trace_joint=True, output_loss_index=0)
        weights = list(model.parameters())
        (loss,) = model(self.x)
        expected = loss, torch.autograd.grad(loss, weights)
        self.check(module, [*weights, self.x], to_graph(module), lambda: expected)

    def test_functions_exported(self):
        for function in [*FUNCTIONS, scalars]:
            program = export(Function(function), (self.x,))
            with self.subTest(function.__name__):
                self.check_exported(program, function, (self.x,))
            with self.subTest(function.__name__, decomposed=True):
                functional = program.run_decompositions({})
                module, eager = functional.graph_module, lambda f=functional: f.module()(self.x)
                self.check(module, [self.x], to_graph(functional), eager)

    def test_functions_traced(self):
        for function in FUNCTIONS:
            with self.subTest(function.__name__):
                module = make_fx(function)(self.x)
                self.check(module, [self.x], to_graph(module), lambda f=function: f(self.x))

    def test_saved_program(self):
        file = io.BytesIO()
        torch.export.save(export(Function(maybe_aliases), (self.x,)), file)
        self.check_exported(torch.export.load(file), maybe_aliases, (self.x,))

    def test_symbolic_trace_with_modules_and_methods(self):
        model, args = MODELS["MobileNet"]()
        module = torch.fx.symbolic_trace(nn.Sequential(model, Function(lambda x: x[0].t().neg_())))
        self.check(module, list(args), to_graph(module, args), lambda: module(*args))

    def test_strided_input(self):
        x = torch.randn(8, 12)[2:6, 1:9].T
        self.check_exported(export(Function(mutations), (x,)), mutations, (x,))

    def test_buffers_that_share_storage(self):
        program = export(shared_weights(), (self.x,))
        self.check_exported(program, shared_weights(), (self.x,))

    def test_expanded_input_and_tensor_literal(self):
        def shifted(x):
            return x + torch.tensor([1.0] * 8)

        x = self.x[0].expand(4, 8)
        self.check_exported(export(Function(shifted), (x,)), shifted, (x,))

    def test_conjugate_and_negative_views(self):
        program = export(Function(lambda x: torch.complex(x, x).conj().imag), (self.x,))
        graph = to_graph(program)
        arena = memplan.Arena(memplan.plan(graph))
        graph.tensor(arena, "complex_1").fill_(1 + 2j)
        self.assertEqual(graph.tensor(arena, "_conj")[0, 0].item(), 1 - 2j)
        self.assertEqual(graph.tensor(arena, "imag")[0, 0].item(), -2)

    def test_mode_switches_stay_in_place(self):
        def mixed(x):
            with torch.autocast("cpu", dtype=torch.bfloat16):
                wanted_late = torch.cat([x] * 64) @ x.T
            return wanted_late, (torch.cat([x] * 256) @ x.T).sum()

        module = make_fx(mixed, pre_dispatch=True)(self.x)
        self.check(module, [self.x], to_graph(module), lambda: mixed(self.x))

    def test_higher_order_operators(self):
        def control(x):
            h = x.exp()
            with torch.no_grad():
                row = h[1].mul_(2)
            y = torch.cond(x.sum() > 0, torch.sin, torch.cos, (h,))
            start = torch.zeros((), dtype=torch.int64), y
            _, z = torch.while_loop(lambda i, t: i < 3, lambda i, t: (i + 1, t * 2), start)
            return z + x.tanh() + row

        program = export(Function(control), (self.x,))
        for x in self.x, -self.x:
            with self.assertWarnsRegex(memplan.Note, "inside the bodies"):
                self.check_exported(program, control, (x,))

    def test_symbolic_sizes_are_bound_by_arguments(self):
        model = Function(lambda x: (x @ x.T).reshape(x.shape[0] * x.shape[0]).sin())
        program = export(model, (self.x,), dynamic_shapes={"args": ({0: Dim("n", max=64)},)})
        args = (torch.randn(40, 8),)
        self.check_exported(program, model, args, bound=args)
        with self.assertRaisesRegex(memplan.BadInputError, "symbolic; give example args"):
            to_graph(program)
        with self.assertRaisesRegex(memplan.BadInputError, "do not suit"):
            to_graph(program, (torch.randn(65, 8),))

    def test_a_broken_plan_stops_matching(self):
        model, args = MODELS["U-Net"]()
        program = export(model, args)
        graph = to_graph(program)
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "plan.json"
        memplan.plan(graph).save(path)

        # The pooled tensor now lands on the skip connection that it was made from.
        document = json.loads(path.read_text())
        tensors = {tensor["name"]: tensor for tensor in document["graphs"][0]["tensors"]}
        tensors["max_pool2d"]["offset"] = tensors["relu_"]["offset"]
        path.write_text(json.dumps(document))
        broken = memplan.load_plan(path)

        (y,) = run(program.graph_module, values_for(program, args), graph, broken, self.device)
        self.assertFalse(torch.allclose(y, model(*args), atol=1e-3))
        self.assertTrue(memplan.verify(graph, broken))


class ExampleTest(unittest.TestCase):
    def test_it_runs_as_a_program(self):
        self.assertIn("main", example("torch_arena", run_name="__main__"))


def writes_first(x, y):
    """The peak is lower if `y` is read after the write."""
    wanted_late = y.repeat(9, 1)
    x.add_(1)
    return x.repeat(50, 1).sum(), wanted_late


class SharingTest(TorchTest):
    def reads_before_writing(self, program, args=None):
        plan = memplan.plan(to_graph(program, args, external="*"), order="min-peak")
        order = [step.name for step in plan.graphs[0].steps]
        return order.index("repeat") < order.index("add_")

    def test_only_arguments_prove_externals_apart(self):
        apart = self.x, self.x.clone()
        exported, file = export(Function(writes_first), apart), io.BytesIO()
        torch.export.save(exported, file)
        for program in make_fx(writes_first)(*apart), exported, torch.export.load(file):
            with self.assertWarnsRegex(memplan.Note, "give args"):
                self.assertTrue(self.reads_before_writing(program))
            self.assertFalse(self.reads_before_writing(program, apart))
            for twin in self.x[:], torch.from_dlpack(self.x):
                self.assertTrue(self.reads_before_writing(program, (self.x, twin)))

    def test_a_mutated_input_may_not_overlap_another(self):
        module = make_fx(writes_first)(self.x, self.x.clone())
        for external in [], ["x_1"], ["y_1"]:
            with self.assertRaisesRegex(memplan.BadInputError, "'x_1'.*'y_1'.*both external"):
                to_graph(module, (self.x, self.x), external=external)
        self.assertEqual(len(to_graph(module, torch.randn(2, 4, 8).unbind()).inputs), 2)
        only_read = make_fx(torch.add)(self.x, self.x.clone())
        self.assertEqual(len(to_graph(only_read, (self.x, self.x)).inputs), 2)

    def test_an_offset_into_the_storage_of_an_input(self):
        def window(x):
            return x.as_strided((2,), (1,), 8) + 1

        def in_a_body(x):
            with torch.no_grad():
                return window(x)

        for function in window, in_a_body:
            with self.assertRaisesRegex(memplan.BadInputError, "'args_0'.*make it external"):
                to_graph(export(Function(function), (self.x[1:],)), (self.x[1:],))
        traced = make_fx(window)(self.x[1:])
        self.assertRaisesRegex(memplan.BadInputError, "give args", to_graph, traced)
        self.check(traced, [self.x], to_graph(traced, (self.x,)), lambda: window(self.x))
        program = export(Function(window), (self.x[1:],))
        graph = to_graph(program, external="*")
        self.check(program.graph_module, [self.x[1:]], graph, lambda: window(self.x[1:]))


class GraphTest(TorchTest):
    def test_only_to_graph_makes_one(self):
        self.assertEqual(repr(to_graph(make_fx(torch.sin)(self.x))), "<TorchGraph 'graph'>")
        with self.assertRaisesRegex(TypeError, "only memplan"):
            memplan.torch.TorchGraph(tensors={}, ops=[])

    def test_tensor_wants_its_own_graph_of_the_arena(self):
        module = torch.fx.symbolic_trace(lambda x: x.sum())
        large, small = (to_graph(module, [x]) for x in (self.x, self.x[:1]))
        with self.assertRaisesRegex(memplan.BadInputError, "give an arena that"):
            small.tensor(memplan.Arena(memplan.plan(large)), "sum_1")
        both = memplan.Arena(memplan.plan([large, small]))
        with self.assertRaisesRegex(memplan.BadInputError, "graph="):
            small.tensor(both, "sum_1")
        self.assertEqual(small.tensor(both, "x", graph=1).shape, (1, 8))

    def test_the_peak_has_shapes_and_modules(self):
        class Branches(nn.Module):
            def __init__(self):
                super().__init__()
                self.layers = nn.ModuleList(nn.Linear(8, 512) for _ in range(12))

            def forward(self, x):
                return [layer(x) for layer in self.layers]

        graph = to_graph(export(Branches(), (self.x,)))
        why = str(memplan.plan(graph, capacity=1024))
        self.assertRegex(why, "layers.*: 12 tensors of 4 × 512 .f32")
        self.assertIn('"layers.*"', memplan.plan(graph).export("page.html"))

    def test_a_view_spans_its_strides(self):
        model = Function(lambda x: (x.sin()[1:3, 2:5], x[0].expand(100, 8), x.split(2)))
        tensors = memplan.plan(to_graph(export(model, (self.x,)))).tensors
        window, base = tensors["slice_2"], tensors["sin"]
        self.assertEqual((window.offset - base.offset, window.bytes), (10 * 4, 11 * 4))
        self.assertEqual(tensors["expand"].bytes, 8 * 4)
        self.assertEqual(tensors["split.1"].offset, tensors["args_0"].offset + 16 * 4)

    def test_getitem_reads_only_its_item(self):
        graph = to_graph(make_fx(lambda x: x.max(0))(self.x))
        self.assertEqual(self.steps(graph)["getitem_1"].inputs, ("max_1.1",))

    def test_running_statistics_are_updated_only_in_training(self):
        def normalize(x, mean, variance):
            return [
                nn.functional.batch_norm(x, mean, variance, training=on) for on in (True, False)
            ]

        steps = self.steps(to_graph(make_fx(normalize)(self.x, torch.zeros(8), torch.ones(8))))
        self.assertEqual(steps["native_batch_norm"].updates, ("mean_1", "variance_1"))
        self.assertEqual(steps["native_batch_norm_1"].updates, ())

    def test_a_mutated_input_survives(self):
        graph = to_graph(make_fx(lambda x: x[0].add_(1).exp().sum())(self.x))
        self.assertIn("x_1", graph.outputs)

    def test_a_scatter_of_a_tensor_into_itself_gets_bytes_of_its_own(self):
        def permute(x):
            h = x.sin()
            return h.scatter(0, x.argsort(0), h)

        graph = to_graph(make_fx(permute)(self.x))
        tensors = memplan.plan(graph, alias="all", inputs="reuse").tensors
        self.assertGreaterEqual(
            abs(tensors["scatter"].offset - tensors["sin"].offset), self.x.nbytes
        )

    def test_a_result_inside_a_temporary(self):
        def tail(x):
            return x.exp()[1:]

        graph = torch.fx.Graph()
        graph.output(graph.call_function(tail, (graph.placeholder("x"),)))
        module = torch.fx.GraphModule({}, graph)
        planned = to_graph(module, [self.x])
        self.assertEqual(memplan.plan(planned).tensors["tail"].alias_of, "tail:storage")
        self.check(module, [self.x], planned, lambda: tail(self.x))

    def test_tensors_on_another_device_are_left_out(self):
        module = make_fx(lambda x: x * torch.ones(()).add_(1))(self.x.to("meta"))
        with self.assertWarnsRegex(memplan.Note, "leaves out 'ones'"):
            graph = to_graph(module)
        self.assertEqual(set(memplan.plan(graph).tensors), {"x_1", "mul"})

    def test_the_seeds_of_attention_on_a_gpu_stay_on_the_host(self):
        def attention(x):
            return aten._scaled_dot_product_efficient_attention(x, x, x, None, True, 0.1)

        with FakeTensorMode():
            module = make_fx(attention)(torch.empty(1, 4, 48, 16, device="cuda"))
        name = "_scaled_dot_product_efficient_attention"
        with self.assertWarnsRegex(memplan.Note, f"leaves out '{name}.2', '{name}.3'$"):
            planned = set(memplan.plan(to_graph(module)).tensors)
        self.assertEqual(planned & {f"{name}.{i}" for i in range(4)}, {f"{name}.0", f"{name}.1"})

    def test_nothing_real_is_touched(self):
        module = torch.fx.symbolic_trace(nn.Sequential(nn.BatchNorm1d(8), nn.Dropout()))
        before = copy.deepcopy([module.state_dict(), torch.get_rng_state()])
        to_graph(module, [self.x])
        torch.testing.assert_close([module.state_dict(), torch.get_rng_state()], before)
        self.assertTrue(torch.is_grad_enabled())

    def test_refusals(self):
        library = self.enterContext(torch.library._scoped_library("memplan_wrong", "DEF"))
        library.define("alias(Tensor(a) x) -> Tensor(a)")
        library.impl("alias", lambda x: x.clone(), "Meta")
        wait = torch.ops._c10d_functional.wait_tensor
        cases = {
            "'nonzero': its size depends on data": lambda x: x.nonzero(),
            "its offset depends on data": lambda x: x.select(0, x.argmax().item()),
            "resizes or replaces": lambda x: x.sin().resize_(100),
            "or replaces the storage": lambda x: x.sin().set_(x),
            "sparse": lambda x: x.to_sparse(),
            "after it returns": lambda x: wait(x),
            "make the two agree": lambda x: torch.ops.memplan_wrong.alias(x),
            "does not run on fake tensors": lambda x: x.view(5),
        }
        for message, function in cases.items():
            with self.subTest(message), self.assertRaisesRegex(memplan.BadInputError, message):
                to_graph(torch.fx.symbolic_trace(function), [self.x])

    def test_a_refusal_leaves_no_autocast_behind(self):
        def mixed(x):
            with torch.autocast("cpu"):
                return x.nonzero()

        with self.assertRaisesRegex(memplan.BadInputError, "depends on data"):
            to_graph(make_fx(mixed, pre_dispatch=True)(self.x))
        self.assertFalse(torch.is_autocast_enabled("cpu"))

    def test_bad_arguments(self):
        module = torch.fx.symbolic_trace(lambda x: x.sin())
        with self.assertRaisesRegex(memplan.BadInputError, "give example args"):
            to_graph(module)
        with self.assertRaisesRegex(memplan.BadInputError, "give the graph's 1"):
            to_graph(module, [self.x, self.x])
        with self.assertRaisesRegex(memplan.BadInputError, "matches no placeholder"):
            to_graph(module, [self.x], external="w*")
        with self.assertRaisesRegex(TypeError, "torch.export.export"):
            to_graph(nn.Linear(2, 2))


class DlpackTest(unittest.TestCase):
    def test_no_copy_and_the_arena_stays(self):
        for dtype in torch.float32, torch.bfloat16, torch.int64, torch.bool:
            with self.subTest(dtype):
                # Large enough that freeing it would unmap it.
                arena = memplan.Arena(memplan.pack([0], [1], [64 << 20], align=256))
                first = torch.from_dlpack(arena.tensor("0", dtype))
                second = torch.from_dlpack(arena.tensor("0", dtype))
                self.assertEqual((first.dtype, first.data_ptr()), (dtype, arena.address))
                del arena
                gc.collect()
                first[-1] = 1
                self.assertEqual(second[-1], 1)
