"""Programs that ExecuTorch exports with memplan's offsets, in its own verifier and runtime."""

import copy
import functools
import itertools
import math
import unittest

import torch
from executorch.backends.xnnpack.partition.xnnpack_partitioner import XnnpackPartitioner
from executorch.exir import ExecutorchBackendConfig, schema, to_edge, to_edge_transform_and_lower
from executorch.exir.banked_memory_planning import (
    Bank,
    BankedGreedy,
    BankPlacementError,
    TargetMemoryMap,
)
from executorch.exir.memory_planning import MemoryPlanningAlgorithmSuite, Verifier, greedy
from executorch.exir.passes import MemoryPlanningPass
from executorch.exir.tensor import TensorSpec, get_scalar_type
from executorch.runtime import Runtime
from models import MODELS, Function, example, mobile_net
from torch import _higher_order_ops as control_flow

import memplan
from memplan.executorch import plan_memory


class VerifiedPass(MemoryPlanningPass):
    """ExecuTorch looks for overlaps only when it logs for debugging."""

    def run(self, graph_module, graph_signature=None):
        result = super().run(graph_module, graph_signature)
        flags = self.alloc_graph_input, self.alloc_graph_output, self.alloc_mutable_buffers
        Verifier(graph_module, *flags, graph_signature).verify_storage_reuse()
        return result


class ThreeMemories(VerifiedPass):
    """Deals the tensors out to the memories 1, 2 and 4, bodies included."""

    def run(self, graph_module, graph_signature=None):
        memories = itertools.cycle([1, 2, 4])
        for module in graph_module.modules():
            for node in module.graph.nodes:
                spec = node.meta.get("spec")
                if isinstance(spec, TensorSpec) and "out" in node.kwargs:
                    spec.mem_id = next(memories)
        return super().run(graph_module, graph_signature)


class ReluInPlace(VerifiedPass):
    """Gives each ReLU's result its input as `storage_base`."""

    def run(self, graph_module, graph_signature=None):
        relus = graph_module.graph.find_nodes(op="call_function", target=torch.ops.aten.relu.out)
        for node in relus:
            node.meta["_share_alloc_with_arg_idx"] = 0
        result = super().run(graph_module, graph_signature)
        assert relus[0].meta["spec"].mem_offset == relus[0].args[0].meta["spec"].mem_offset
        return result


def lower(edge, algorithms, make_pass=VerifiedPass, **config):
    planning = make_pass(MemoryPlanningAlgorithmSuite(algorithms))
    backend = ExecutorchBackendConfig(memory_planning_pass=planning, **config)
    return copy.deepcopy(edge).to_executorch(backend)


def edge_of(model, args, **options):
    return to_edge(torch.export.export(model, args, **options))


def sizes_of(program):
    return program.executorch_program.execution_plan[0].non_const_buffer_sizes


def run(program, *calls):
    method = Runtime.get().load_program(program.buffer).load_method("forward")
    return [method.execute(args)[-1].clone() for args in calls]


class ExportTest(unittest.TestCase):
    def setUp(self):
        torch.manual_seed(0)

    def check_against_greedy(self, label, model, args, edge=None, **options):
        """Returns the memories' sizes with greedy and with memplan."""
        edge = edge or edge_of(model, args)
        theirs, ours = (lower(edge, [algorithm], **options) for algorithm in (greedy, plan_memory))
        print(f"{label:32} greedy {sum(sizes_of(theirs)):9,}  memplan {sum(sizes_of(ours)):9,}")
        torch.testing.assert_close(run(ours, args), run(theirs, args), rtol=0, atol=0)
        torch.testing.assert_close(run(ours, args), [model(*args)], rtol=1e-4, atol=1e-4)
        for their_size, our_size in zip(sizes_of(theirs), sizes_of(ours), strict=True):
            self.assertLessEqual(our_size, their_size)
        return sizes_of(theirs), sizes_of(ours)

    def check_every_branch(self, function, **options):
        x, y = torch.rand(4, 16), torch.rand(4, 16)
        program = lower(edge_of(Function(function), (x, y)), [plan_memory], **options)
        calls = list(itertools.product([x, -x], [y, -y]))
        torch.testing.assert_close(run(program, *calls), [function(*args) for args in calls])

    def test_models_need_no_more_than_greedy_and_some_less(self):
        sizes = [self.check_against_greedy(name, *make()) for name, make in MODELS.items()]
        self.assertTrue(any(sum(ours) < sum(theirs) for theirs, ours in sizes))

    def test_preset_memories(self):
        label = "MobileNet, three memories"
        _, ours = self.check_against_greedy(label, *mobile_net(), make_pass=ThreeMemories)
        self.assertEqual([size > 0 for size in ours], [False, True, True, False, True])

    def test_delegate(self):
        model, args = mobile_net()
        exported = torch.export.export(model, args)
        edge = to_edge_transform_and_lower(exported, partitioner=[XnnpackPartitioner()])
        self.check_against_greedy("MobileNet, XNNPACK", model, args, edge)

    def test_cond(self):
        def gated(x):
            wide = torch.cat([x, x.exp()]).relu()
            y = torch.cond(x.sum() > 0, lambda h: (h @ h.T).sin(), lambda h: h @ h.T, (wide[:8],))
            return torch.cat([y, y.cos()] * 8).tanh() + 1

        self.check_against_greedy("cond", Function(gated), (torch.rand(8, 64),))

    def test_map_and_scan(self):
        def step(carry, row):
            return (carry + row).sin(), carry * 2

        def loops(x):
            rows = control_flow.map(lambda row, first: (row + first).cos() * 2, x, x[0].exp())
            carry, stacked = control_flow.scan(step, x[1].exp(), rows)
            return stacked * carry + rows

        self.check_against_greedy("map and scan", Function(loops), (torch.rand(8, 64),))

    def test_a_result_of_cond_survives_other_bodies(self):
        def two_conds(x, y):
            a = torch.cond(x.sum() > 0, lambda t: t.sin() + 1, lambda t: t.cos() * 2, (x,))
            b = torch.cond(y.sum() > 0, lambda t: t.exp() + 3, lambda t: t.tanh() * 5, (y,))
            return a - control_flow.map(lambda row: row.sin() * 2, b) + b

        self.check_every_branch(two_conds)
        self.check_every_branch(two_conds, make_pass=ThreeMemories)

    def test_nested_cond(self):
        def inner(x, y):
            a = torch.cond(y.sum() > 0, lambda t: t.sin() + 1, lambda t: t.cos() * 2, (x,))
            return torch.cond(y.sum() < 0, lambda t: t.exp() + 3, lambda t: t * 5, (y,)) - a

        def outer(x, y):
            first = torch.cond(x.sum() > 0, inner, lambda a, b: (a * b).sin(), (x, y))
            return torch.cat([x, y]).exp().sum(0) + first

        self.check_every_branch(outer)

    def test_a_view_of_a_result_of_cond_needs_a_copy(self):
        def viewing(x, y):
            return torch.cond(x.sum() > 0, torch.sin, torch.cos, (y,)).view(-1) + 1

        with self.assertRaisesRegex(Exception, "remove_view_copy=False"):
            self.check_every_branch(viewing)
        self.check_every_branch(viewing, remove_view_copy=False)

    def test_a_view_of_a_loops_operand_or_carry_needs_a_copy(self):
        def operand(x, y):
            return control_flow.map(lambda row, w: row + w.view(16, 4).sum(1), x, y.exp())

        def carry(x, y):
            return control_flow.scan(lambda c, row: (c.view(4, 4).sum() + row, c * 2), y[0], x)[1]

        def closure(x, y):
            w = y.exp()
            return control_flow.scan(lambda c, row: (c + w.view(16, 4).sum(1), c * row), y[0], x)[1]

        for function in operand, carry, closure:
            with self.subTest(function.__name__):
                with self.assertRaisesRegex(Exception, "operand or carry.*remove_view_copy=False"):
                    self.check_every_branch(function)
                self.check_every_branch(function, remove_view_copy=False)

    def test_views_of_rows_and_of_operands_of_cond_need_no_copy(self):
        def fold(t):
            return t.view(-1, 4).sum(0)

        def viewing(x, y):
            rows = control_flow.map(fold, x.exp())
            _, sums = control_flow.scan(lambda c, row: (c + fold(row), c * 2), rows[0], y)
            return sums + torch.cond(x.sum() > 0, fold, lambda t: -fold(t), (y.exp(),))

        self.check_every_branch(viewing)

    def test_the_suite_is_required(self):
        config = ExecutorchBackendConfig(memory_planning_pass=MemoryPlanningPass(plan_memory))
        with self.assertRaisesRegex(Exception, "needs a suite"):
            edge_of(Function(torch.sin), (torch.rand(4),)).to_executorch(config)

    def test_mutable_buffer_lasts_between_runs(self):
        class Total(torch.nn.Module):
            def __init__(self):
                super().__init__()
                self.register_buffer("total", torch.zeros(64))

            def forward(self, x, keep):
                self.total.copy_(torch.where(keep, self.total, 0) + x.sin())
                return (self.total.cos() * 2).exp() + x

        calls = [(torch.rand(64), torch.tensor(keep)) for keep in (False, True, True)]
        program = lower(edge_of(Total(), calls[0]), [plan_memory])
        eager = Total()
        torch.testing.assert_close(run(program, *calls), [eager(*args) for args in calls])

    def test_in_place_operators(self):
        def scatter(x, index):
            return x.exp().index_put((index,), x[:2].sin()).cos() + x

        args = torch.rand(8, 16), torch.tensor([1, 5])
        self.check_against_greedy("index_put_", Function(scatter), args, run_reinplace_pass=True)
        label = "MobileNet, ReLU in place"
        self.check_against_greedy(label, *mobile_net(), make_pass=ReluInPlace)

    def test_bounded_dynamic_shapes(self):
        model = Function(lambda x: (x.sin() @ x.T).softmax(-1) @ x)
        rows = {"args": ({0: torch.export.Dim("rows", max=32)},)}
        program = lower(edge_of(model, (torch.rand(4, 8),), dynamic_shapes=rows), [plan_memory])
        calls = [(torch.rand(count, 8),) for count in (32, 3)]
        torch.testing.assert_close(run(program, *calls), [model(*args) for args in calls])

    def test_suite_with_greedy_and_options(self):
        model, args = MODELS["U-Net"]()
        edge = edge_of(model, args)
        together = lower(edge, [greedy, functools.partial(plan_memory, effort=2, seed=1)])
        self.assertEqual(sizes_of(together), sizes_of(lower(edge, [plan_memory])))
        with self.assertRaisesRegex(Exception, "effort"):
            lower(edge, [functools.partial(plan_memory, effort=-1)])

    def test_example(self):
        self.assertGreater(sum(example("executorch_export")["sizes"]), 0)


def slow_traffic(program):
    """The bytes of the emitted kernels' operands that lie outside the first memory."""
    plan = program.executorch_program.execution_plan[0]

    def slow_bytes(index):
        value = plan.values[index].val
        if isinstance(value, schema.TensorList):
            return sum(map(slow_bytes, value.items))
        if not isinstance(value, schema.Tensor) or value.allocation_info is None:
            return 0
        size = math.prod(value.sizes) * get_scalar_type(value.scalar_type).itemsize
        return size if value.allocation_info.memory_id != 1 else 0

    calls = [each.instr_args for each in plan.chains[0].instructions]
    # A call lists its result twice.
    operands = [set(call.args) for call in calls if isinstance(call, schema.KernelCall)]
    return sum(map(slow_bytes, itertools.chain(plan.inputs, *operands)))


def two_banks(fast_bytes, slow_bytes=2**30):
    return TargetMemoryMap([Bank("tcm", fast_bytes, 1), Bank("main memory", slow_bytes, 3, 64)])


def banked(target):
    return functools.partial(plan_memory, target=target)


class BankTest(unittest.TestCase):
    def setUp(self):
        torch.manual_seed(0)

    def test_models_have_no_more_slow_traffic_than_with_banked_greedy(self):
        shares = []
        for (name, make), part in itertools.product(MODELS.items(), (2, 4)):
            model, args = make()
            edge = edge_of(model, args)
            alone = lower(edge, [plan_memory])
            target = two_banks(sum(sizes_of(alone)) // part)
            theirs, ours = lower(edge, [BankedGreedy(target)]), lower(edge, [banked(target)])
            torch.testing.assert_close(run(ours, args), run(alone, args), rtol=0, atol=0)
            self.assertLessEqual(sizes_of(ours)[1], target.banks[0].size)
            print(f"{name}, 1/{part}: {slow_traffic(theirs):,} against {slow_traffic(ours):,}")
            shares.append(slow_traffic(ours) / slow_traffic(theirs))
        self.assertLessEqual(max(shares), 1)
        self.assertLessEqual(min(shares), 0.75)

    def test_it_works_in_a_suite_beside_banked_greedy(self):
        model, args = mobile_net()
        for target in two_banks(2**16), two_banks(2**24):
            program = lower(edge_of(model, args), [BankedGreedy(target), banked(target)])
            torch.testing.assert_close(run(program, args), [model(*args)], rtol=1e-4, atol=1e-4)

    def test_preset_ids_stay_whether_the_map_has_them_or_not(self):
        model, args = mobile_net()
        target = TargetMemoryMap([Bank("fast", 2**20, 3), Bank("slow", 2**20, 1)])
        program = lower(edge_of(model, args), [banked(target)], make_pass=ThreeMemories)
        self.assertEqual([size > 0 for size in sizes_of(program)], [False, *[True] * 4])
        torch.testing.assert_close(run(program, args), [model(*args)], rtol=1e-4, atol=1e-4)

    def test_a_body_leaves_a_bank_that_another_body_fills(self):
        def two_conds(x, y):
            a = torch.cond(x.sum() > 0, torch.sin, torch.cos, (x,))
            return a - torch.cond(y.sum() > 0, torch.exp, torch.tanh, (y,))

        x, y = torch.rand(4, 16), torch.rand(4, 16)
        program = lower(edge_of(Function(two_conds), (x, y)), [banked(two_banks(256))])
        calls = list(itertools.product([x, -x], [y, -y]))
        torch.testing.assert_close(run(program, *calls), [two_conds(*args) for args in calls])
        self.assertLessEqual(sizes_of(program)[1], 256)

    def test_banks_that_are_too_small_are_refused(self):
        module, specs = torch.fx.symbolic_trace(lambda: 0), [spec_of(64, 0, 1) for _ in range(3)]
        self.assertEqual(
            banked(two_banks(64, 128))(16, specs, module, None).bufsizes, [0, 64, 0, 128]
        )
        with self.assertRaisesRegex(BankPlacementError, "cannot fit(.|\n)*main memory"):
            banked(two_banks(64, 128))(16, specs, module, None, extra_padding=64)


def spec_of(size, first, last, **fields):
    spec = TensorSpec(torch.uint8, torch.Size([size]))
    vars(spec).update(lifetime=[first, last], **fields)
    return spec


class SpecTest(unittest.TestCase):
    def plan(self, specs, alignment=16, padding=0):
        return plan_memory(alignment, specs, torch.fx.symbolic_trace(lambda: 0), None, padding)

    def test_nothing_to_plan(self):
        self.assertEqual(self.plan([], padding=64).bufsizes, [0, 0])

    def test_lifetimes_are_inclusive(self):
        self.assertEqual(self.plan([spec_of(16, 0, 1), spec_of(16, 1, 2)]).bufsizes, [0, 32])
        self.assertEqual(self.plan([spec_of(16, 0, 1), spec_of(16, 2, 2)]).bufsizes, [0, 16])

    def test_alignment_and_padding(self):
        specs = [spec_of(1, 0, 0), spec_of(49, 0, 0), spec_of(0, 0, 0), spec_of(5, 0, 0, mem_id=3)]
        result = self.plan(specs, alignment=48, padding=64)
        self.assertEqual(result.bufsizes, [0, 144 + 64, 0, 48 + 64])
        self.assertEqual({placed.mem_offset % 48 for placed in result.spec_dict.values()}, {0})

    def test_a_spec_inside_another_follows_it_and_keeps_it_alive(self):
        base = spec_of(64, 0, 1, mem_id=2)
        middle = spec_of(32, 1, 2, storage_base=base, storage_base_offset=32)
        inner = spec_of(16, 2, 5, storage_base=middle, storage_base_offset=16)
        result = self.plan([inner, middle, base, spec_of(128, 4, 4, mem_id=2)])
        self.assertEqual(result.bufsizes, [0, 0, 192])
        placed = result.spec_dict
        self.assertEqual(placed[inner].mem_id, 2)
        self.assertEqual(placed[inner].mem_offset, placed[base].mem_offset + 48)

    def test_refusals(self):
        base = spec_of(32, 0, 1)
        circular = spec_of(16, 0, 1)
        circular.storage_base = circular
        cases = {
            "0 is for constants": [spec_of(16, 0, 1, mem_id=0)],
            "is not planned": [spec_of(16, 0, 1, storage_base=base)],
            "offset 8": [base, spec_of(16, 0, 1, storage_base=base, storage_base_offset=8)],
            "offset 32": [base, spec_of(16, 0, 1, storage_base=base, storage_base_offset=32)],
            "inside itself": [circular],
        }
        for message, specs in cases.items():
            with self.subTest(message), self.assertRaisesRegex(memplan.BadInputError, message):
                self.plan(specs)
