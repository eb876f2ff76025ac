"""Buffers that stay in the arena over many runs, against eager PyTorch."""

import copy
import itertools
import unittest

import torch
from models import example
from torch import nn
from torch.export import Dim, export

import memplan
from memplan.torch import to_graph

run_in_arena = example("torch_arena")["run_in_arena"]


class Attention(nn.Module):
    def __init__(self):
        super().__init__()
        self.project = nn.Linear(8, 24)
        self.register_buffer("keys", torch.zeros(2, 256, 8))
        self.register_buffer("values", torch.zeros(2, 256, 8), persistent=False)
        self.register_buffer("scale", torch.tensor(0.5))

    def forward(self, x, positions):
        query, key, value = self.project(x).chunk(3, dim=-1)
        self.keys.index_copy_(1, positions, key)
        self.values[:, positions] = value
        return (query @ self.keys.mT * self.scale).softmax(-1) @ self.values


class Stateful(nn.Module):
    def __init__(self, step):
        super().__init__()
        self.step = step
        self.register_buffer("a", torch.randn(4, 4))
        self.register_buffer("b", torch.randn(4, 4))

    def forward(self, x):
        return self.step(self, x)


def reads_the_old_value_late(self, x):
    old = self.a.clone()
    self.a.copy_(self.a @ x / 4)
    return self.a.T[1:] + old[1:], self.a.sum()


def swaps(self, x):
    old = self.a + x
    self.a.copy_(self.b)
    self.b.copy_(old)
    return self.a * self.b


def shifts(self, x):
    self.a[1:] = self.a[:-1].clone()
    self.a[0] = x[0]
    self.b.add_(self.a).mul_(0.5)
    return self.b.sum(0)


def remembers(self, x):
    y = self.a + self.b
    self.a.copy_(x)
    self.b.copy_(x.T)
    return y


def forms_of(program):
    return program, program.run_decompositions({}), program.run_decompositions()


class StateTest(unittest.TestCase):
    def setUp(self):
        torch.manual_seed(0)
        self.enterContext(torch.no_grad())

    def start(self, model, graphs, **options):
        """An arena in which the state has the model's values."""
        plan = memplan.plan(graphs, **options)
        self.assertEqual(memplan.verify(graphs, plan), [])
        arena = memplan.Arena(plan)
        for name, buffer in graphs[-1].state.items():
            graphs[-1].tensor(arena, name, graph=len(graphs) - 1).copy_(model.get_buffer(buffer))
        return arena

    def check_run(self, model, program, graph, arena, args, dims=None, index=0):
        """The arena is given none of the state, and must follow the model's."""
        own = program.constants | program.state_dict
        specs = [each for each in program.graph_signature.input_specs if each.target]
        weights = [None if each.arg.name in graph.state else own[each.target] for each in specs]
        got = run_in_arena(program.graph_module, [*weights, *args], graph, arena, dims, index)
        wanted = model(*args)
        wanted = wanted if isinstance(wanted, tuple) else (wanted,)
        torch.testing.assert_close(got[-len(wanted) :], wanted)
        for name, buffer in graph.state.items():
            kept = graph.tensor(arena, name, graph=index, dims=dims)
            torch.testing.assert_close(kept, model.get_buffer(buffer))

    def check_runs(self, model, shape):
        """Returns how many copies each plan has."""
        counts = []
        programs = forms_of(export(copy.deepcopy(model), (torch.randn(shape),)))
        for program, order in itertools.product(programs, ["given", "min-peak"]):
            eager, graph = copy.deepcopy(model), to_graph(program, state=True)
            arena = self.start(eager, [graph], order=order)
            for _ in range(4):
                self.check_run(eager, program, graph, arena, [torch.randn(shape)])
            counts.append(len(arena.plan.graphs[0].copies))
        return counts

    def test_batch_norm_statistics(self):
        model = nn.Sequential(nn.Conv1d(2, 4, 3), nn.BatchNorm1d(4), nn.ReLU()).train()
        self.assertEqual(self.check_runs(model, (3, 2, 8)), [0, 0, 2, 2, 2, 2])

    def test_new_values_that_may_need_a_copy(self):
        for step in reads_the_old_value_late, swaps, shifts, remembers:
            with self.subTest(step.__name__):
                self.assertEqual(self.check_runs(Stateful(step), (4, 4))[:2], [0, 0])

    def test_prefill_and_decode_share_a_cache_that_is_held_once(self):
        model, seq = Attention(), Dim("seq", min=1, max=5)
        ranged = export(
            model, (torch.randn(2, 3, 8), torch.arange(3)), dynamic_shapes=({1: seq}, {0: seq})
        )
        fixed = export(model, (torch.randn(2, 1, 8), torch.arange(1)))
        for prefill, decode in itertools.product(forms_of(ranged), forms_of(fixed)):
            eager = copy.deepcopy(model)
            graphs = [to_graph(prefill, dims={}, state=True), to_graph(decode, state=True)]
            self.assertEqual(graphs[1].state, {"b_keys": "keys", "b_values": "values"})
            arena = self.start(eager, graphs)
            first, second = arena.plan.graphs
            self.assertEqual(first.copies + second.copies, ())
            self.assertEqual(first.tensors["b_keys"].offset, second.tensors["b_keys"].offset)
            self.assertEqual(graphs[0].tensor(arena, "b_keys").shape, model.keys.shape)
            with self.assertRaisesRegex(memplan.BadInputError, "'x' varies; give .* dims"):
                graphs[0].tensor(arena, "x")
            for length in 5, 1:
                prompt = torch.randn(2, length, 8), torch.arange(length)
                self.check_run(eager, prefill, graphs[0], arena, prompt, {"seq": length})
                for position in range(length, length + 3):
                    token = torch.randn(2, 1, 8), torch.tensor([position])
                    self.check_run(eager, decode, graphs[1], arena, token, index=1)
            alone = memplan.plan(graphs[1])
            self.assertLess(alone.arena_bytes, 3 * model.keys.nbytes)

    def test_a_copy_takes_the_place_of_an_update_that_is_not_allowed(self):
        model, args = Attention(), (torch.randn(2, 1, 8), torch.tensor([3]))
        program = export(model, args).run_decompositions()
        graph = to_graph(program, state=True)
        arena = self.start(model, [graph], aliasing="views")
        self.assertEqual(len(arena.plan.graphs[0].copies), 2)
        for position in range(3):
            self.check_run(model, program, graph, arena, [args[0], torch.tensor([position])])

    def test_a_scatter_that_reads_the_buffer_twice_is_not_in_place(self):
        def permutes(self, x):
            self.a.copy_(self.a.scatter(0, x.argsort(0), self.a))
            return x + 1

        program = export(Stateful(permutes), (torch.randn(4, 4),)).run_decompositions()
        tensors = memplan.plan(to_graph(program, state=True)).graphs[0].instances
        self.assertIsNone(next(each for each in tensors if each.name == "scatter").alias)

    def test_only_what_is_asked_for_is_state(self):
        program = export(Attention(), (torch.randn(2, 1, 8), torch.tensor([3])))
        self.assertNotIn("b_keys", memplan.plan(to_graph(program)).tensors)
        graph = to_graph(program, state=["b_k*", "scale"])
        homes = {each.home for each in memplan.plan(graph).tensors.values()}
        self.assertEqual(homes, {"b_keys", "b_scale", None})
        with self.assertRaisesRegex(memplan.BadInputError, "matches no buffer; they are keys"):
            to_graph(program, state="project.weight")
        with self.assertWarnsRegex(memplan.Note, "mutates no buffer"):
            to_graph(export(nn.ReLU(), (torch.ones(2),)), state=True)

    def test_buffers_that_share_a_storage_move_together(self):
        def adds(self, x):
            self.a.add_(x)
            return self.b * 2

        model = Stateful(adds)
        model.b = model.a[1]
        program = export(copy.deepcopy(model), (torch.randn(4, 4),))
        graph = to_graph(program, state="b")
        self.assertEqual(set(graph.state), {"b_a", "b_b"})
        arena = self.start(model, [graph])
        for _ in range(2):
            self.check_run(model, program, graph, arena, [torch.randn(4, 4)])

        model.weight = nn.Parameter(model.a[2], requires_grad=False)
        with self.assertRaisesRegex(memplan.BadInputError, "shares memory with 'p_weight'"):
            to_graph(export(model, (torch.randn(4, 4),)), state=True)
