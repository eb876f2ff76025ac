"""Training through `torch.compile` within a budget."""

import copy
import pickle
import sys
import unittest
from collections import Counter
from pathlib import Path

import torch
from torch import nn
from torch.utils.checkpoint import checkpoint

import memplan
from memplan.torch import BudgetError, backend

sys.path.append(str(Path(__file__).resolve().parents[2] / "bench"))

import training_models  # noqa: E402
from torch_memory import peak_of  # noqa: E402

EXACTLY = {"rtol": 0, "atol": 0}


def tower(*more):
    """Its activations outweigh its weights, at the tests' batch of 256."""
    layers = [[nn.Linear(16, 16), *copy.deepcopy(more), nn.Tanh()] for _ in range(6)]
    return nn.Sequential(*(layer for block in layers for layer in block))


def rerun_types(plan):
    counts = Counter((step.name, step.type) for step in plan.graphs[0].steps)
    return {kind for (_, kind), count in counts.items() if count > 1}


def gradients(model):
    return [None if each.grad is None else each.grad.clone() for each in model.parameters()]


class BackendTest(unittest.TestCase):
    def setUp(self):
        torch.manual_seed(0)
        torch.compiler.reset()
        self.x = torch.randn(256, 16)

    def check(self, model, use, **options):
        """`use` gets the same from the least budget as from none, and about that from eager."""
        results = []
        least = backend("least", effort=0.1)
        for chosen in None, backend(), least:
            own = copy.deepcopy(model)
            torch.manual_seed(1)
            value = use(torch.compile(own, backend=chosen, **options) if chosen else own)
            results.append([value, gradients(own), list(own.buffers()), torch.rand(1)])
        torch.testing.assert_close(results[2], results[1], **EXACTLY)
        torch.testing.assert_close(results[2], results[0])
        return least

    def one_pass(self, model):
        loss = model(self.x).square().mean()
        loss.backward()
        return loss


class ModelTest(BackendTest):
    device = "cpu"

    def train(self, workload, chosen):
        """Five steps, each of which accumulates the gradients of two batches."""
        model = copy.deepcopy(workload.model)
        compiled = torch.compile(model, backend=chosen)
        optimizer = torch.optim.AdamW(model.parameters())
        torch.manual_seed(1)
        history = []
        for _ in range(5):
            for _ in range(2):
                loss = compiled(**workload.batch()).loss
                loss.backward()
                history.append([loss, gradients(model)])
            optimizer.step()
            optimizer.zero_grad()
        return compiled, [history, model.state_dict()]

    def check_workload(self, name, workload):
        workload = workload.on(self.device)
        unlimited = backend()
        _, expected = self.train(workload, unlimited)
        budget = unlimited.plans[0].arena_bytes * 6 // 10
        limited = backend(budget)
        compiled, actual = self.train(workload, limited)
        torch.testing.assert_close(actual, expected, **EXACTLY)

        (plan,) = limited.plans
        batch = workload.batch()

        def step():
            outputs = compiled(**batch)
            outputs.loss.backward()

        peak = peak_of(step, self.device)
        print(
            f"{name:7} no budget {unlimited.plans[0].arena_bytes:,}  plan {plan.arena_bytes:,}  "
            f"profiler {peak.tensors:,}  with temporaries {peak.total:,}"
        )
        self.assertLessEqual(plan.arena_bytes, budget)
        self.assertLessEqual(peak.tensors, budget)
        self.assertAlmostEqual(peak.tensors / plan.arena_bytes, 1, delta=0.05)

    def test_resnet(self):
        self.check_workload("ResNet", training_models.resnet(batch=16, side=64, depths=(2, 2)))

    def test_gpt2(self):
        self.check_workload("GPT-2", training_models.gpt2(tokens=128, layers=3, width=64))

    def test_llama(self):
        self.check_workload("Llama", training_models.llama(tokens=128, layers=4, width=64))


class TrainingTest(BackendTest):
    def test_gradients_accumulate(self):
        least = self.check(tower(), lambda model: [self.one_pass(model) for _ in range(3)])
        self.assertIn("aten.addmm.default", rerun_types(least.plans[0]))
        self.assertEqual(memplan.verify(least.graphs[0], least.plans[0]), [])

    def test_two_forward_passes_before_one_backward(self):
        self.check(tower(), lambda model: (model(self.x) * model(-self.x)).mean().backward())

    def test_dropout_draws_each_mask_once(self):
        rerun = rerun_types(self.check(tower(nn.Dropout(0.5)), self.one_pass).plans[0])
        self.assertIn("aten.mul.Tensor", rerun)
        self.assertNotIn("aten.bernoulli.p", rerun)

    def test_dropout_draws_eagers_masks_for_any_layout(self):
        layer = nn.TransformerEncoderLayer(16, 2, 32, batch_first=True)
        self.x = self.x.view(8, 32, 16)
        self.check(layer, self.one_pass)

    def test_a_backward_pass_under_autocast_is_the_same_at_every_budget(self):
        results = []
        for budget in None, "least":
            torch.manual_seed(1)
            model = tower()
            loss = torch.compile(model, backend=backend(budget, effort=0.1))(self.x).square().mean()
            with torch.autocast("cpu"):
                loss.backward()
            results.append(gradients(model))
        torch.testing.assert_close(*results, **EXACTLY)

    def test_a_gradient_that_lies_unlike_its_weight_is_copied_within_the_plan(self):
        model = nn.Sequential(nn.Conv2d(64, 128, 3), nn.ReLU(), nn.Conv2d(128, 128, 3))
        self.x = torch.randn(2, 8, 8, 64).permute(0, 3, 1, 2)
        self.check(model, self.one_pass)
        least = backend("least", effort=0.1)
        loss_of = torch.compile(lambda x: model(x).square().mean(), backend=least)
        loss_of(self.x).backward()
        model.zero_grad()
        peak = peak_of(lambda: loss_of(self.x).backward())
        self.assertLessEqual(peak.tensors, least.plans[0].arena_bytes)

    def test_batch_norm_runs_again_but_counts_once(self):
        least = self.check(
            tower(nn.BatchNorm1d(16)), lambda model: [self.one_pass(model) for _ in range(2)]
        )
        self.assertTrue(any("batch_norm" in kind for kind in rerun_types(least.plans[0])))

    def test_a_mutated_input(self):
        class Doubling(nn.Sequential):
            def forward(self, x):
                y = super().forward(x.sin())
                x.mul_(2)
                return y

        class InPlace(nn.Sequential):
            def forward(self, x):
                return super().forward(x.mul_(2))

        def use(model, wants_gradient):
            leaf = self.x.clone().requires_grad_(wants_gradient)
            x = leaf * 1
            model(x).square().mean().backward()
            return x, leaf.grad

        self.check(Doubling(*tower()), lambda model: use(model, False))
        for wants_gradient in False, True:
            self.check(InPlace(*tower()), lambda model, w=wants_gradient: use(model, w))

    def test_tied_frozen_and_unused_weights(self):
        model = tower()
        model[2].weight = model[0].weight
        model[4].requires_grad_(False)
        model.unused = nn.Parameter(torch.ones(3))
        self.check(model, self.one_pass)

    def test_autocast(self):
        def use(model):
            with torch.autocast("cpu", dtype=torch.bfloat16):
                y = model(self.x)
            y.float().square().mean().backward()
            return y

        self.assertTrue(rerun_types(self.check(tower(), use).plans[0]))

    def test_the_model_s_own_checkpoints(self):
        class Checkpointed(nn.Sequential):
            def forward(self, x):
                for layer in self:
                    x = checkpoint(layer, x, use_reentrant=False)
                return x

        self.check(Checkpointed(*tower(nn.Dropout(0.5))), self.one_pass)

    def test_a_backward_pass_that_is_random_and_mutates_a_buffer(self):
        class Noisy(torch.autograd.Function):
            @staticmethod
            def forward(context, x, count):
                context.save_for_backward(count)
                return x * 2

            @staticmethod
            def backward(context, gradient):
                context.saved_tensors[0].add_(1)
                return gradient * torch.rand_like(gradient), None

        class Counting(nn.Sequential):
            def forward(self, x):
                return Noisy.apply(super().forward(x), self.count)

        model = Counting(*tower(nn.Dropout(0.5)))
        model.register_buffer("count", torch.zeros(1))
        self.check(model, lambda own: [self.one_pass(own) for _ in range(2)])

    def test_a_retained_graph(self):
        def use(model):
            self.one_pass(model)
            loss = model(self.x).square().mean()
            loss.backward(retain_graph=True)
            loss.backward()

        self.check(tower(), use)

    def test_numbers_and_views_among_the_results(self):
        class Several(nn.Sequential):
            def forward(self, x):
                y = super().forward(x) * x.amax().item()
                return y, y[1], y.argmax(), x, None

        def use(model):
            results = model(self.x)
            (results[0].mean() + results[1].sum()).backward()
            return results

        self.check(Several(*tower()), use, fullgraph=True)

    def test_inference_has_a_plan_of_its_own(self):
        def use(model):
            self.one_pass(model)
            with torch.no_grad():
                return model(self.x), model.eval()(self.x)

        least = self.check(tower(nn.BatchNorm1d(16)), use)
        names = [plan.graphs[0].name for plan in least.plans]
        self.assertEqual(names, ["training", "inference", "inference"])

    def test_only_a_larger_batch_is_planned_again(self):
        def use(model):
            for rows in 64, 128, 100, 17, 256:
                model(self.x[:rows]).square().mean().backward()

        arenas = [plan.arena_bytes for plan in self.check(tower(nn.Dropout(0.5)), use).plans]
        self.assertEqual(len(arenas), 3)
        self.assertEqual(arenas, sorted(set(arenas)))

    def test_measured_costs(self):
        chosen = backend("least", costs="measured", effort=0.1)
        model = tower(nn.Dropout(0.5))
        losses = []
        for each in backend(), chosen:
            torch.manual_seed(1)
            losses.append(self.one_pass(torch.compile(model, backend=each)))
        self.assertEqual(*losses)
        self.assertEqual(chosen.plans[0].recomputation.cost_basis, "measured")


class RefusalTest(BackendTest):
    def test_a_small_budget_names_one_that_fits(self):
        model = tower()
        with self.assertRaisesRegex(BudgetError, "budget of 1024 bytes") as caught:
            torch.compile(model, backend=backend("1 KiB"))(self.x)
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertIn(f"budget={error.least_bytes}", str(error))
        self.assertTrue(1024 < error.lower_bound <= error.least_bytes)
        enough = backend(error.least_bytes)
        self.one_pass(torch.compile(model, backend=enough))
        self.assertLessEqual(enough.plans[0].arena_bytes, error.least_bytes)

    def test_a_batch_that_does_not_fit_leaves_smaller_ones_working(self):
        compiled = torch.compile(tower(), backend=backend("64 KiB"), dynamic=True)
        self.assertRaises(BudgetError, compiled, torch.randn(4096, 16))
        self.assertEqual(compiled(self.x[:32]).shape, (32, 16))
        self.assertRaises(BudgetError, compiled, torch.randn(4000, 16))

    def test_graph_breaks(self):
        class Sine(nn.Module):
            def forward(self, x):
                return x.sin()

        class Breaking(nn.Module):
            def forward(self, x):
                torch._dynamo.graph_break()
                return x

        def in_the_middle(x):
            h = x.sin()
            return h.cos() if h.sum() > 0 else h

        def at_the_start(x):
            torch._dynamo.graph_break()
            return x.sin()

        in_a_loop = nn.Sequential(Breaking(), Sine(), Sine())
        for model in in_the_middle, at_the_start, in_a_loop:
            compiled = torch.compile(model, backend=backend("1 GiB"))
            with self.subTest(model):
                self.assertRaisesRegex(memplan.BadInputError, "fullgraph=True", compiled, self.x)

    def test_a_size_that_depends_on_data(self):
        compiled = torch.compile(lambda x: x[x > 0].sin(), backend=backend("1 GiB"), fullgraph=True)
        with self.assertRaisesRegex(memplan.BadInputError, "depends on data"):
            compiled(self.x.requires_grad_())

    def test_bad_options(self):
        for budget in "much", -1, 0.6, "60%", True:
            self.assertRaisesRegex(memplan.BadInputError, "budget is", backend, budget)
        self.assertRaisesRegex(memplan.BadInputError, "costs is", backend, costs="guessed")
        self.assertRaisesRegex(memplan.BadInputError, "effort", backend, effort=-1)
        self.assertRaisesRegex(TypeError, "only memplan", memplan.torch.Backend)
