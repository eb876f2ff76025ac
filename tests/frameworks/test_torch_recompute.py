"""Costs, single runs, in-place operators, `.pt2` files and whole training steps."""

import copy
import io
import json
import pickle
import tempfile
from collections import Counter
from pathlib import Path

import torch
from models import MODELS, Function
from test_torch import FUNCTIONS, TorchTest, run, values_for
from torch import nn
from torch.export import Dim, export
from torch.fx.experimental.proxy_tensor import make_fx

import memplan
from memplan.torch import to_graph, training_step

LEAST = {"recompute": True, "max_extra_cost": "100%", "order": "min-peak", "effort": 0.2}


@torch.library.custom_op("memplan_test::noise", mutates_args=[])
def noise(x: torch.Tensor) -> torch.Tensor:
    return torch.rand_like(x)


noise.register_fake(torch.empty_like)


def used_early_and_late(make):
    """The peak is lower if the result of `make` is dropped and made again."""

    def function(x):
        wide = make(x.expand(64, -1, -1))
        other = (x + wide.sum()).repeat(128, 1).sum()
        return (wide[0] * other).sum()

    return function


def reruns(plan):
    counts = Counter(step.name for step in plan.graphs[0].steps)
    return {name for name, count in counts.items() if count > 1}


def costs_of(graph):
    """By operator, as a graph file has them."""
    lines = (line for line in graph.export("graph.yaml").splitlines() if "cost: " in line)
    entries = (line.partition("name: ")[2] for line in lines)
    return {
        entry.partition(",")[0]: float(entry.partition("cost: ")[2].strip("}").partition(",")[0])
        for entry in entries
    }


class CostTest(TorchTest):
    def setUp(self):
        super().setUp()
        self.square = torch.randn(512, 512)
        self.program = export(
            Function(lambda x: nn.functional.linear(x, x).T.sin()), (self.square,)
        )

    def basis(self, graph):
        return memplan.plan(graph, **LEAST).recomputation.cost_basis

    def test_the_estimate_counts_operations_inside_composite_nodes(self):
        graph = to_graph(self.program)
        costs = costs_of(graph)
        self.assertGreater(costs["linear"], 10 * costs["sin"])
        self.assertGreater(costs["sin"], 0)
        self.assertEqual(costs["numpy_t"], 0)
        self.assertEqual(self.basis(graph), "operations")

    def test_arithmetic_is_cheaper_on_an_accelerator(self):
        module = make_fx(lambda x: (x @ x).sin())(self.square)
        cpu, other = (costs_of(to_graph(module, [self.square.to(on)])) for on in ("cpu", "meta"))
        self.assertGreater(cpu["mm"] / cpu["sin"], 2 * other["mm"] / other["sin"])

    def test_ranges_are_estimated_at_their_greatest(self):
        model, shapes = Function(lambda x: (x @ x.T).sin()), {"args": ({0: Dim("n", max=64)},)}
        program = export(model, (self.x,), dynamic_shapes=shapes)
        fixed = to_graph(program, (torch.randn(64, 8),))
        self.assertEqual(costs_of(to_graph(program, dims={})), costs_of(fixed))

    def test_given_times(self):
        graph = to_graph(self.program, costs={"linear": 3, "sin": 5})
        self.assertEqual(costs_of(graph), {"linear": 3, "numpy_t": 0, "sin": 5})
        self.assertEqual(self.basis(graph), "measured")
        cases = {
            "'sin' has no time": {"linear": 1},
            "is named 'cos'": {"linear": 1, "sin": 1, "cos": 1},
            "0 or more": {"linear": 1, "sin": float("nan")},
            'give "estimated"': "timed",
        }
        for message, costs in cases.items():
            with self.assertRaisesRegex(memplan.BadInputError, message):
                to_graph(self.program, costs=costs)

    def test_measuring_draws_no_numbers_and_survives_refused_values(self):
        module = make_fx(lambda x: torch.rand(8) + x.long() // x.long().add(9).sum())(self.x)
        before = torch.get_rng_state()
        graph = to_graph(module, costs="measured")
        self.assertTrue(torch.equal(torch.get_rng_state(), before))
        self.assertGreater(min(costs_of(graph).values()), 0)
        self.assertEqual(self.basis(graph), "measured")


class RerunTest(TorchTest):
    def test_only_what_repeats_exactly_runs_again(self):
        def attend(x):
            x = x.unsqueeze(0)
            return nn.functional.scaled_dot_product_attention(x, x, x, dropout_p=0.5)[0]

        for make, expected in (torch.sin, True), (noise, False), (attend, False):
            with self.subTest(make):
                graph = to_graph(export(Function(used_early_and_late(make)), (self.x,)))
                plan = memplan.plan(graph, **LEAST | {"max_extra_cost": "1000%"})
                self.assertEqual(bool(reruns(plan)), expected)
                self.assertEqual(memplan.verify(graph, plan), [])

    def test_nothing_runs_again_outside_its_autocast(self):
        def mixed(x):
            with torch.autocast("cpu", dtype=torch.bfloat16):
                return x @ x.mT

        module = make_fx(used_early_and_late(mixed), pre_dispatch=True)(self.x)
        self.assertEqual(reruns(memplan.plan(to_graph(module), **LEAST)), set())

    def test_a_view_lies_in_the_latest_instance(self):
        function = used_early_and_late(lambda x: x.sin()[1:])
        module = make_fx(function)(self.x)
        graph = to_graph(module)
        plan = memplan.plan(graph, **LEAST)
        self.assertIn("sin", reruns(plan))
        self.assertEqual(run(module, [self.x], graph, plan), function(self.x))

        arena = memplan.Arena(plan)
        for view in (each for each in plan.graphs[0].instances if each.name == "slice_1"):
            self.assertEqual(graph.tensor(arena, view).data_ptr(), arena.address + view.offset)
            at_step = graph.tensor(arena, "slice_1", step=view.lower)
            self.assertEqual(at_step.data_ptr(), arena.address + view.offset)
        self.assertRaisesRegex(IndexError, "no step 99", graph.tensor, arena, "sin", step=99)
        with self.assertRaisesRegex(memplan.BadInputError, "not made until"):
            graph.tensor(arena, "repeat", step=0)

    def test_functions_with_every_freedom(self):
        for function in FUNCTIONS:
            with self.subTest(function.__name__):
                module = make_fx(function)(self.x)
                graph = to_graph(module)
                plan = memplan.plan(graph, aliasing="all", **LEAST)
                torch.manual_seed(1)
                expected = function(self.x)
                torch.manual_seed(1)
                torch.testing.assert_close(run(module, [self.x], graph, plan), expected)


class InPlaceTest(TorchTest):
    def overwrites(self, plan):
        tensors = plan.tensors.values()
        return {each.name: each.alias_of for each in tensors if each.alias == "inplace"}

    def test_only_when_asked_for(self):
        module = make_fx(lambda x: x.sin().cos().exp())(self.x)
        graph = pickle.loads(pickle.dumps(to_graph(module)))
        unasked, asked = memplan.plan(graph), memplan.plan(graph, alias="all")
        self.assertEqual(self.overwrites(unasked), {})
        self.assertEqual(self.overwrites(asked).keys(), {"cos", "exp"})
        self.assertLess(asked.arena_bytes, unasked.arena_bytes)
        self.assertLess(len(graph.lifetimes(aliasing="all")), len(graph.lifetimes()))
        for plan in unasked, asked:
            self.assertEqual(memplan.verify(graph, plan), [])
        self.assertTrue(memplan.verify(graph, asked, aliasing="views"))
        other = to_graph(make_fx(lambda x: x.sin().cos())(self.x))
        self.assertEqual([each.code for each in memplan.verify(other, asked)], ["stale_plan"])

    def test_only_over_an_operand_that_lies_like_the_result(self):
        def unlike(x):
            square = x[:, :4].sin()
            return x.cos().double(), square + square.T, x[:1].exp() + x, x.tan().cumsum(0)

        plan = memplan.plan(to_graph(make_fx(unlike)(self.x)), aliasing="all")
        self.assertEqual(self.overwrites(plan), {})

    def test_over_ranges(self):
        model, shapes = Function(lambda x: x.sin().cos()), {"args": ({0: Dim("n", min=1, max=9)},)}
        graph = to_graph(export(model, (self.x,), dynamic_shapes=shapes), dims={})
        self.assertEqual(self.overwrites(memplan.plan(graph, aliasing="all")), {"cos": "sin"})

    def test_models(self):
        for name, make in MODELS.items():
            with self.subTest(name):
                model, args = make()
                program = export(model, args).run_decompositions({})
                graph = to_graph(program)
                plan = memplan.plan(graph, aliasing="all")
                self.assertTrue(self.overwrites(plan))
                (y,) = run(program.graph_module, values_for(program, args), graph, plan)
                torch.testing.assert_close(y, model(*args))

    def test_a_plan_with_the_fingerprint_of_the_first_release_verifies(self):
        module = make_fx(lambda x: (x.sin().cos() + torch.rand(8)).exp())(self.x)
        document = json.loads(memplan.plan(to_graph(module)).json())
        document["graphs"][0]["fingerprint"] = "v1:a2865fe18eb6e1c9"
        stored = memplan.parse_plan(json.dumps(document))
        self.assertEqual(memplan.verify(to_graph(module), stored), [])


class FileTest(TorchTest):
    def setUp(self):
        super().setUp()
        self.path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "layer.pt2"
        self.model = nn.Sequential(nn.Linear(8, 64), nn.GELU())

    def test_every_call_reads_one(self):
        program = export(self.model, (self.x,))
        torch.export.save(program, self.path)
        plan = memplan.plan(self.path, aliasing="all")
        self.assertEqual(plan.tensors, memplan.plan(to_graph(program), aliasing="all").tensors)
        self.assertEqual(plan.graphs[0].name, "layer")
        self.assertEqual(memplan.verify(str(self.path), plan), [])
        self.assertIsInstance(memplan.load_graph(self.path), memplan.torch.TorchGraph)
        in_memory = memplan.InputFile("copy.pt2", self.path.read_bytes())
        self.assertEqual(to_graph(in_memory, external="*").inputs, ())

    def test_ranges(self):
        program = export(self.model, (self.x,), dynamic_shapes=({0: Dim("n", max=64)},))
        torch.export.save(program, self.path)
        plan = memplan.plan(self.path, dims={"input_dim0": "1..32"})
        self.assertEqual(plan.tensors["gelu"].bytes, 32 * 64 * 4)

    def test_refusals(self):
        self.assertRaisesRegex(memplan.BadInputError, "check the path", memplan.plan, self.path)
        file = io.BytesIO()
        torch.save({}, file)
        self.path.write_bytes(file.getvalue())
        with self.assertRaisesRegex(memplan.BadInputError, "torch.export.save"):
            memplan.plan(self.path)
        with self.assertRaisesRegex(memplan.BadInputError, "shapes does not apply"):
            memplan.plan(self.path, shapes={"x": (1, 8)})
        with self.assertRaisesRegex(memplan.BadInputError, "with other inputs"):
            memplan.plan([self.path, "model.onnx"])


class Smoothing(torch.optim.Optimizer):
    """It assigns to its state, where PyTorch's own optimizers update theirs in place."""

    @torch.no_grad()
    def step(self):
        for weight in self.param_groups[0]["params"]:
            state = self.state[weight]
            state["trend"] = 0.9 * state.get("trend", 0) + weight.grad
            if self.defaults.get("counts"):
                state["count"] = state.get("count", 0) + 1
            weight -= 0.1 * state["trend"]


class TrainingStepTest(TorchTest):
    def ordinary_step(self, model, optimizer, args, target):
        optimizer.zero_grad()
        loss = nn.functional.mse_loss(model(*args), target)
        loss.backward()
        optimizer.step()
        return loss

    def test_recomputed_steps_match_ordinary_ones(self):
        optimizers = {
            "MobileNet": lambda weights: torch.optim.SGD(weights, lr=0.1, momentum=0.9),
            "U-Net": lambda weights: torch.optim.AdamW(weights, lr=0.01, eps=1e-4),
        }
        for name, make_optimizer in optimizers.items():
            with self.subTest(name):
                model, args = MODELS[name]()
                target = torch.randn_like(model.train()(*args))
                optimizer = make_optimizer(model.parameters())
                step = training_step(model, nn.functional.mse_loss, optimizer, args, (target,))
                self.assertEqual(step.graph.inputs, ("input_0", "target_0"))
                with self.assertRaisesRegex(memplan.BadInputError, "one ordinary step"):
                    step.arguments(args, (target,))

                plan = memplan.plan(step.graph, **LEAST)
                self.assertLess(plan.arena_bytes, plan.recomputation.bytes_without)
                self.assertTrue(any("batch_norm" in each for each in reruns(plan)))
                self.ordinary_step(model, optimizer, args, target)
                twin, its_optimizer = copy.deepcopy((model, optimizer))
                for _ in range(2):
                    loss = run(step.module, step.arguments(args, (target,)), step.graph, plan)
                    expected = self.ordinary_step(twin, its_optimizer, args, target)
                    torch.testing.assert_close(loss, expected)
                torch.testing.assert_close(model.state_dict(), twin.state_dict())

    def test_dropout_and_tied_frozen_and_unused_weights(self):
        model = nn.Sequential(nn.Linear(8, 8), nn.Dropout(), nn.Linear(8, 8), nn.Linear(8, 8))
        model[2].weight = model[0].weight
        model[3].requires_grad_(False)
        model.unused = nn.Parameter(torch.ones(3))
        twin = copy.deepcopy(model)
        optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
        step = training_step(model, nn.functional.mse_loss, optimizer, (self.x,), (self.x + 1,))
        torch.testing.assert_close(model.state_dict(), twin.state_dict())

        values = step.arguments((self.x,), (self.x + 1,))
        torch.manual_seed(1)
        run(step.module, values, step.graph, memplan.plan(step.graph, **LEAST))
        torch.manual_seed(1)
        self.ordinary_step(twin, torch.optim.SGD(twin.parameters(), lr=0.1), (self.x,), self.x + 1)
        torch.testing.assert_close(model.state_dict(), twin.state_dict())

    def test_what_is_shared_cached_or_assigned(self):
        class Centred(nn.Module):
            def __init__(self):
                super().__init__()
                self.layers = nn.Sequential(layer := nn.Linear(8, 8), nn.Tanh(), layer)
                self.register_buffer("mean", torch.zeros(8))
                self.scale = None

            def forward(self, x):
                if self.scale is None:
                    self.scale = torch.full((8,), 2.0)
                self.mean = (self.mean + x.mean(0)) / 2
                return self.layers(x - self.mean) * self.scale

        model = Centred()
        optimizer = Smoothing(model.parameters(), {})
        step = training_step(model, nn.functional.mse_loss, optimizer, (self.x,), (self.x,))
        self.assertIsNone(model.scale)
        self.ordinary_step(model, optimizer, (self.x,), self.x)
        twin, its_optimizer = copy.deepcopy((model, optimizer))
        plan = memplan.plan(step.graph, **LEAST)
        for _ in range(2):
            run(step.module, step.arguments((self.x,), (-self.x,)), step.graph, plan)
            self.ordinary_step(twin, its_optimizer, (self.x,), -self.x)
        torch.testing.assert_close(model.state_dict(), twin.state_dict())
        with self.assertRaisesRegex(memplan.BadInputError, "was traced for"):
            step.arguments((self.x[:1],), (self.x[:1],))

    def test_what_the_graph_would_leave_out_is_refused(self):
        model = nn.Linear(8, 2)
        with self.assertRaisesRegex(memplan.BadInputError, "'count' changes"):
            training_step(
                model, torch.sum, Smoothing(model.parameters(), {"counts": True}), (self.x,)
            )
        model.bias.register_hook(torch.neg)
        with self.assertRaisesRegex(memplan.BadInputError, "'bias' has a hook"):
            training_step(model, torch.sum, torch.optim.SGD(model.parameters()), (self.x,))

    def test_refusals(self):
        model = nn.Linear(8, 2)
        optimizer = torch.optim.SGD(model.parameters())
        with self.assertRaisesRegex(memplan.BadInputError, "model lacks"):
            training_step(nn.Linear(8, 2), torch.sum, optimizer, (self.x,))
        with self.assertRaisesRegex(memplan.BadInputError, "take its mean"):
            training_step(model, torch.sin, optimizer, (self.x,))
        with self.assertRaisesRegex(memplan.BadInputError, "check the batch"):
            training_step(model, torch.sum, optimizer, (self.x.T,))
        with self.assertRaisesRegex(TypeError, r"write \(x,\)"):
            training_step(model, torch.sum, optimizer, self.x)
