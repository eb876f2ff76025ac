"""Several memories and conflict lists, against brute force and with the other features."""

import itertools
import os
import pickle
import random
import unittest
import warnings

import numpy as np
from memories_oracle import TableOracle, least_slow_traffic, random_memories, random_table
from shapes_oracle import random_graph
from support import GRAPHS, layer
from test_shapes import with_other_features

import memplan

COUNT = int(os.environ.get("MEMPLAN_RANDOM_GRAPHS", "10000")) // 20


def conflicts_of(lower, upper):
    pairs = itertools.combinations(range(len(lower)), 2)
    return [(a, b) for a, b in pairs if max(lower[a], lower[b]) < min(upper[a], upper[b])]


def with_streams_and_limits(draw, description, names):
    for op in description["ops"]:
        op["stream"] = draw.choice([0, 0, 1]) if len(description["ops"]) % 3 == 0 else 0
    for tensor in description["tensors"].values():
        if isinstance(tensor, dict) and ("offset" in tensor or draw.random() < 0.1):
            tensor["memory"] = [names[-1] if "offset" in tensor else draw.choice(names)]
    return description


class RandomTest(unittest.TestCase):
    def setUp(self):
        self.enterContext(warnings.catch_warnings(action="ignore", category=memplan.Note))

    def test_tiny_tables_agree_with_brute_force(self):
        misfits = 0
        for seed in range(COUNT):
            draw = random.Random(seed)
            memories = random_memories(draw, 2 + seed % 2)
            names = [memory.name for memory in memories]
            table = random_table(draw, draw.randint(2, 6), names)
            with self.subTest(seed=seed):
                oracle = TableOracle(table)
                best = oracle.best_rank(memories)
                plan = memplan.plan(memplan.Problem(**table), memories=memories)
                if best is None:
                    misfits += 1
                    self.assertTrue(not plan and plan.is_proved)
                    continue
                choice = [names.index(each.memory) for each in plan.graphs[0].instances]
                self.assertEqual(oracle.rank(choice, memories), best)
                self.assertEqual([plan.traffic, plan.traffic_bound], [best[0], best[0]])
                self.assertEqual(plan.memories[-1].arena_bytes, best[-1])
                self.assertTrue(plan.is_optimal)
        self.assertTrue(0 < misfits < COUNT // 2)

    def test_tiny_conflict_lists_agree_with_brute_force(self):
        for seed in range(COUNT):
            draw = random.Random(seed)
            table = random_table(draw, draw.randint(3, 6), ["unused"])
            with self.subTest(seed=seed):
                plan = memplan.plan(memplan.Problem(**table))
                least = TableOracle(table).least_arena(tuple(range(len(table["bytes"]))))
                self.assertEqual((plan.arena_bytes, plan.lower_bound), (least, least))

    def test_conflicts_from_lifetimes_pack_as_well_as_those(self):
        for seed in range(COUNT // 5):
            draw = random.Random(seed)
            lower = [draw.randint(0, 60) for _ in range(draw.randint(5, 120))]
            upper = [start + draw.choice([1, 2, 3, 8, 30]) for start in lower]
            # With one size, the peak load is reached exactly when the lifetimes are found again.
            sizes = [8] * len(lower)
            with self.subTest(seed=seed):
                listed = memplan.Problem.from_conflicts(sizes, conflicts_of(lower, upper))
                plan = memplan.plan(listed, effort=0)
                self.assertEqual(plan.arena_bytes, memplan.pack(lower, upper, sizes).arena_bytes)
                self.assertTrue(plan.is_optimal)

    def test_no_bound_of_a_tiny_graph_passes_brute_force(self):
        reached = 0
        for seed in range(COUNT):
            draw = random.Random(seed)
            description, keeps_inputs = random_graph(draw, draw.randint(2, 4)), seed % 3 == 0
            capacity = draw.randint(2, 6)
            with self.subTest(seed=seed):
                plan = memplan.plan(
                    memplan.Graph(**description),
                    memories={"fast": capacity, "slow": None},
                    alignment=1,
                    input_policy="keep" if keeps_inputs else "reuse",
                )
                least = least_slow_traffic(description, keeps_inputs, capacity)
                self.assertLessEqual(plan.traffic_bound, least)
                self.assertLessEqual(least, plan.traffic)
                reached += plan.traffic == least
        self.assertGreater(reached, 0.95 * COUNT)

    def test_graphs_with_every_feature_keep_to_their_memories(self):
        planned = 0
        for seed in range(COUNT):
            draw = random.Random(seed)
            description = with_other_features(draw, random_graph(draw, draw.randint(3, 14)))
            description = with_streams_and_limits(draw, description, ["near", "far"])
            with self.subTest(seed=seed):
                graph = memplan.Graph(**description)
                try:
                    plan = memplan.plan(
                        graph,
                        memories=[memplan.Memory("near", draw.randint(8, 16)), "far@1"],
                        reserved=[memplan.ReservedRange(memory="near", offset=2, bytes=1)],
                        alignment=1,
                        order=draw.choice(["given", "given", "min-peak"]),
                        effort=0.02,
                    )
                except memplan.BadInputError as error:
                    self.assertIn("make their 'memory' agree", str(error))
                    continue
                if plan:
                    planned += 1
                    self.assertEqual(memplan.verify(graph, pickle.loads(pickle.dumps(plan))), [])
                    self.assertLessEqual(plan.memories[0].arena_bytes, plan.memories[0].capacity)
        self.assertGreater(planned, 0.8 * COUNT)


class InterfaceTest(unittest.TestCase):
    def test_an_arena_takes_a_device_for_each_memory(self):
        plan = memplan.plan(layer(), memories={"sram": "1 KiB", "dram": None})
        self.assertEqual([plan.tensors[name].memory for name in "xhy"], ["dram", "sram", "sram"])
        self.assertEqual((plan.traffic, plan.traffic_bound), (2048, 2048))
        with self.assertRaisesRegex(memplan.BadInputError, "a device for each"):
            memplan.Arena(plan)
        arena = memplan.Arena(plan, {"dram": "host", "sram": "host"})
        self.assertEqual(arena.tensor("x").address, arena.addresses["dram"])
        np.from_dlpack(arena.tensor("x"))[:] = 1
        np.from_dlpack(arena.tensor("y"))[:] = 2
        self.assertEqual(set(np.from_dlpack(arena.tensor("x"))), {1})

    def test_buckets_share_their_state_in_one_memory(self):
        files = [GRAPHS / "prefill.yaml", GRAPHS / "decode.yaml"]
        arena = memplan.plan(files).arena_bytes
        plan = memplan.plan(files, memories={"sram": arena // 2, "dram": None})
        prefill, decode = (
            {
                each.name: (each.memory, each.offset)
                for each in graph.instances
                if each.role == "state"
            }
            for graph in plan.graphs
        )
        self.assertTrue(prefill)
        self.assertEqual(prefill, decode)

    def test_a_plan_for_a_range_holds_at_each_point(self):
        model, memories = GRAPHS / "cnn.onnx", {"sram": "64 KiB", "dram": None}
        plan = memplan.plan(model, dims={"batch": "1..4"}, memories=memories)
        self.assertEqual(memplan.verify(model, plan, dims={"batch": "1..4"}), [])
        self.assertEqual(memplan.verify(model, plan, dims={"batch": 2}), [])
        self.assertEqual(memplan.verify(model, plan.at({"batch": 2}), dims={"batch": 2}), [])

    def test_another_planners_choice_is_judged(self):
        problem = memplan.Problem([0, 0], [1, 1], [8, 8], memories=[None, ["slow"]])
        for memory, codes in (1, []), (0, ["wrong_memory"]):
            builder = memplan.PlanBuilder(problem)
            builder.place("0", 0)
            builder.place("1", 8, memory=memory)
            plan = builder.build(memories={"fast": 16, "slow": None})
            self.assertEqual([each.code for each in memplan.verify(problem, plan)], codes)

    def test_compare_ranks_by_traffic(self):
        problem = memplan.Problem([0, 0], [1, 1], [8, 4], traffic=[1, 50])
        comparison = memplan.compare(problem, memories=["fast=8", "slow"])
        traffic = {name: trial.plan.traffic for name, trial in comparison.trials.items()}
        self.assertEqual(traffic, {"auto": 1, "largest-first": 50})
        self.assertEqual(comparison.traffic_bound, 1)

    def test_bad_conflicts_are_refused(self):
        for conflicts, words in ([(0, 2)], "2 buffers"), ([0, 1], "pairs"), ([(1, 1)], "itself"):
            with self.assertRaisesRegex(memplan.BadInputError, words):
                memplan.Problem.from_conflicts([8, 8], conflicts)
