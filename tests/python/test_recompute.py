"""Recomputation, against exhaustive search and with the other features."""

import collections
import os
import pickle
import unittest

import onnx
import onnx.parser
from exhaustive_reruns import UNIT, Search, random_description
from support import ScratchTest

import memplan

GRAPH_COUNT = int(os.environ.get("MEMPLAN_RANDOM_GRAPHS", "10000")) // 20
TOLERANCE = 1e-6

# `early` is cheap to make again, and is live through the widest step.
MODEL = """
    <ir_version: 9, opset_import: ["": 18, "own": 1]>
    g (float[n, 64] x, bool flag) => (float[n, 64] y)
      <int64[2] four = {{1, 4}}, int64[3] parts = {{-1, 4, 64}}, int64[1] one = {{1}}> {{
        early = {first}
        small = ReduceSum(early, one)
        spread = Add(small, x)
        wide = Tile(spread, four)
        split = Reshape(wide, parts)
        narrow = ReduceSum<keepdims = 0>(split, one)
        late = {last}
        y = Add(late, early)
    }}"""
BRANCHES = """If(flag) <then_branch = a () => (float[n, 64] r) {{ t = Neg({0})  r = Abs(t) }},
                        else_branch = b () => (float[n, 64] s) {{ s = Abs(narrow) }}>"""


class ExhaustiveTest(unittest.TestCase):
    def check(self, description, options, counts):
        graph, search = memplan.Graph(**description), Search(description, **options)
        for capacity in range(memplan.plan(graph, **options).arena_bytes - UNIT, 0, -UNIT):
            least = search.least_extra_cost(capacity)
            plan = memplan.plan(graph, recompute=True, capacity=capacity, **options)
            if least is None:
                self.assertFalse(plan)
                counts["proved" if plan.is_proved else "unproved"] += 1
                return
            if not plan:
                self.assertFalse(plan.is_proved)
                counts["missed"] += 1
                continue
            paid = plan.recomputation
            self.assertLessEqual(paid.extra_cost_bound, least + TOLERANCE)
            self.assertGreaterEqual(paid.extra_cost_percent, least - TOLERANCE)
            counts["least" if paid.extra_cost_percent <= least + TOLERANCE else "missed"] += 1
            for arena, cost in paid.bound_curve:
                self.assertLessEqual(cost, (search.least_extra_cost(arena) or cost) + TOLERANCE)
            within = memplan.plan(graph, recompute=True, max_extra_cost=f"{least}%", **options)
            self.assertLessEqual(within.lower_bound, capacity)

    def test_tiny_graphs(self):
        counts = collections.Counter()
        for seed in range(GRAPH_COUNT):
            order, inputs = ["given", "min-peak"][seed % 2], ["keep", "reuse"][seed // 2 % 2]
            with self.subTest(seed=seed):
                self.check(
                    random_description(seed), {"order": order, "input_policy": inputs}, counts
                )
        self.assertGreater(counts["least"], max(GRAPH_COUNT // 10, 10 * counts["missed"]), counts)
        self.assertGreater(counts["proved"], 5 * counts["unproved"], counts)


class ModelTest(ScratchTest):
    def reruns(self, first="Relu(x)", last="Neg(narrow)", **options):
        path = self.folder / "model.onnx"
        onnx.save(onnx.parser.parse_model(MODEL.format(first=first, last=last)), path)
        options = {"dims": {"n": 8}} | options
        self.plan = memplan.plan(path, recompute=True, max_extra_cost=100, **options)
        self.assertEqual(memplan.verify(path, pickle.loads(pickle.dumps(self.plan))), [])
        runs = collections.Counter(step.type for step in self.plan.graphs[0].steps)
        return {name for name in ("Relu", "RandomUniformLike", "Mystery") if runs[name] > 1}

    def test_a_model_has_estimated_costs(self):
        for aliasing in "none", "views", "all":
            self.assertEqual(self.reruns(aliasing=aliasing), {"Relu"})
        self.assertEqual(self.plan.recomputation.cost_basis, "operations")
        graph = self.plan.graphs[0]
        self.assertEqual(
            graph.instances[graph.steps[0].output_instances[0]], graph.tensors["early"]
        )

    def test_what_may_be_random_runs_once(self):
        self.assertEqual(self.reruns("RandomUniformLike(x)"), set())
        with self.assertWarns(memplan.Note):
            self.assertEqual(self.reruns("own.Mystery(x)", shapes={"early": "8x64:f32"}), set())
            graph = memplan.load_graph(
                self.folder / "model.onnx", shapes={"early": "8x64:f32"}, dims={"n": 8}
            )
        self.assertEqual(graph.export("model.yaml").count("recompute: false"), 1)

    def test_what_a_body_reads_is_made_once(self):
        self.assertEqual(self.reruns(last=BRANCHES.format("narrow")), {"Relu"})
        self.assertEqual(self.reruns(last=BRANCHES.format("early")), set())

    def test_ranges(self):
        self.assertEqual(self.reruns(dims={"n": "1..8"}), {"Relu"})
        early = [
            each for each in self.plan.at({"n": 2}).graphs[0].instances if each.name == "early"
        ]
        self.assertEqual([each.bytes for each in early], [512, 512])
        point = memplan.load_graph(self.folder / "model.onnx", dims={"n": 3})
        self.assertEqual(memplan.verify(point, self.plan), [])

    def test_buckets_cost_what_the_dearest_does(self):
        self.reruns()
        alone = self.plan
        both = memplan.plan(
            self.folder / "model.onnx",
            dims={"n": [2, 8]},
            recompute=True,
            capacity=alone.arena_bytes,
        )
        self.assertEqual([len(each.order) for each in both.graphs], [8, len(alone.graphs[0].order)])
        self.assertEqual(
            both.recomputation.extra_cost_percent, alone.recomputation.extra_cost_percent
        )
