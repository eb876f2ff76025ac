"""Ranges of dimensions, as Python offers them."""

import pickle
import unittest

import numpy as np
from support import GRAPHS

import memplan

LSTM = GRAPHS / "lstm.yaml"
CNN = GRAPHS / "cnn.onnx"


class RangesTest(unittest.TestCase):
    def setUp(self):
        self.dims = {"pairs": "1..8", "batch": "2*pairs"}
        self.plan = memplan.plan(CNN, dims=self.dims, where="batch<=12")
        self.graph = self.plan.graphs[0]

    def test_a_plan_says_what_it_covers(self):
        self.assertEqual(
            self.graph.domain,
            memplan.DimDomain(
                ranges={"pairs": (1, 8)}, derived={"batch": "2*pairs"}, where=("batch<=12",)
            ),
        )
        self.assertEqual(self.plan.arena_bytes, memplan.plan(CNN, dims={"batch": 12}).arena_bytes)
        self.assertTrue(self.graph.covers({"pairs": 6, "batch": 12, "other": 1}))
        for point in ({"pairs": 7}, {"pairs": 0}, {"pairs": 2, "batch": 5}, {"batch": 4}):
            self.assertFalse(self.graph.covers(point), point)
        with self.assertRaisesRegex(memplan.BadInputError, "only where batch<=12") as caught:
            self.graph.sizes_at({"pairs": 7})
        self.assertEqual(caught.exception.code, "not_covered")

    def test_a_point_keeps_the_offsets(self):
        at_point = self.plan.at({"pairs": 2})
        exact = memplan.plan(CNN, dims={"batch": 4})
        self.assertEqual(at_point.graphs[0].dims, {"batch": 4, "pairs": 2})
        for name, tensor in at_point.tensors.items():
            self.assertEqual(tensor.offset, self.plan.tensors[name].offset)
            self.assertEqual(tensor.bytes, exact.tensors[name].bytes)

    def test_an_arena_gives_a_varying_tensor_any_shape_that_fits(self):
        arena = memplan.Arena(self.plan)
        name = memplan.load_graph(CNN, dims=self.dims).outputs[0]
        most = self.plan.tensors[name].bytes
        self.assertEqual(np.from_dlpack(arena.tensor(name, "u8", (most // 2,))).size, most // 2)
        with self.assertRaises(memplan.BadInputError):
            arena.tensor(name, "u8", (most + 1,))

    def test_graphs_and_plans_survive_a_pickle(self):
        graph = pickle.loads(
            pickle.dumps(memplan.load_graph(CNN, dims=self.dims, where="batch<=12"))
        )
        self.assertEqual(memplan.plan(graph).json(), self.plan.json())
        self.assertEqual(memplan.verify(CNN, pickle.loads(pickle.dumps(self.plan))), [])

    def test_a_python_range_is_still_a_list_of_buckets(self):
        self.assertEqual(len(memplan.plan(LSTM, dims={"sequence": range(1, 4)}).graphs), 3)

    def test_a_shape_may_name_a_dimension(self):
        model = GRAPHS / "dense-symbol.json"
        plan = memplan.plan(model, dims={"rows": "1..32"}, shapes={"data": ("rows", 64)})
        self.assertEqual(plan.tensors["data"].size, "256*rows")

    def test_fit_finds_the_largest_value(self):
        capacity = memplan.plan(CNN, dims={"batch": 5}).arena_bytes + 1
        self.assertEqual(
            memplan.plan(CNN, fit="batch", capacity=capacity).graphs[0].dims, {"batch": 5}
        )
        ranged = memplan.plan(CNN, dims={"batch": "2..99"}, fit="batch", capacity=capacity)
        self.assertEqual(ranged.graphs[0].domain.ranges, {"batch": (2, 5)})
        self.assertIsInstance(memplan.plan(CNN, fit="batch", capacity=1), memplan.NoFit)
