"""Slices, overlaps, gaps and anchors, against brute force and with the other features."""

import collections
import os
import pickle
import random
import unittest
import warnings

from shapes_oracle import GraphOracle, random_graph, random_table, table_fits

import memplan

COUNT = int(os.environ.get("MEMPLAN_RANDOM_GRAPHS", "10000")) // 20


def without_shapes(description):
    ops = [
        {key: value for key, value in op.items() if key not in ("slices", "overlap")}
        for op in description["ops"]
    ]
    return description | {"ops": ops}


def with_other_features(draw, description):
    """Adds a view, state, a pin or an alignment, a tie, and workspaces."""
    tensors = {name: {"bytes": size} for name, size in description["tensors"].items()}
    ops, ties = description["ops"], {}
    made = [name for op in ops for name in op.get("out", [])]
    if not made:
        return description
    if draw.random() < 0.5:
        base = draw.choice(made)
        tensors["view"] = {"bytes": draw.randint(1, tensors[base]["bytes"]), "view_of": base}
        ops.append({"name": "peek", "in": ["view"]})
    if draw.random() < 0.3:
        tensors["kept"] = {"bytes": 2, "kind": "state"}
        draw.choice(ops)["in"].append("kept")
    if draw.random() < 0.4:
        tensors[draw.choice(made)] |= draw.choice([{"offset": 0}, {"offset": 5}, {"align": 2}])
    elif draw.random() < 0.3 and "x" not in description["outputs"]:
        ties[description["outputs"][0]] = "x"
    for op in ops:
        op["workspace"] = draw.choice([0, 0, 0, 2])
    return description | {"tensors": tensors, "ties": ties}


class RandomTest(unittest.TestCase):
    def setUp(self):
        self.enterContext(warnings.catch_warnings(action="ignore", category=memplan.Note))

    def test_tiny_graphs_agree_with_brute_force(self):
        counts = collections.Counter()
        for seed in range(COUNT):
            draw = random.Random(seed)
            description, keeps_inputs = random_graph(draw, draw.randint(2, 5)), seed % 3 == 0
            with self.subTest(seed=seed):
                policy = "keep" if keeps_inputs else "reuse"
                plan = memplan.plan(memplan.Graph(**description), alignment=1, input_policy=policy)
                oracle = GraphOracle(description, keeps_inputs)
                self.assertTrue(oracle.fits(plan.arena_bytes))
                self.assertFalse(oracle.fits(plan.arena_bytes - 1))
                counts.update({alias.kind for alias in plan.graphs[0].aliases})
                counts["proved"] += plan.lower_bound == plan.arena_bytes
        self.assertGreater(min(counts["slice"], counts["overlap"], counts["inplace"]), COUNT // 10)
        self.assertGreater(counts["proved"], 0.95 * COUNT)

    def test_tiny_tables_agree_with_brute_force(self):
        refused = 0
        for seed in range(COUNT):
            draw = random.Random(seed)
            table, alignment = random_table(draw, draw.randint(2, 5)), draw.choice([1, 1, 2])
            with self.subTest(seed=seed):
                try:
                    plan = memplan.plan(memplan.Problem(**table), alignment=alignment)
                except memplan.BadInputError:
                    refused += 1
                    continue
                self.assertTrue(table_fits(table, plan.arena_bytes, alignment))
                self.assertFalse(table_fits(table, plan.arena_bytes - alignment, alignment))
                self.assertEqual(plan.lower_bound, plan.arena_bytes)
        self.assertLess(refused, COUNT // 2)

    def test_a_permission_never_makes_a_plan_worse(self):
        for seed in range(COUNT):
            draw = random.Random(seed)
            description = with_other_features(draw, random_graph(draw, draw.randint(3, 14)))
            options = {"alignment": 1, "input_policy": draw.choice(["keep", "reuse"])}
            options |= {"order": draw.choice(["given", "given", "min-peak"]), "effort": 0.02}
            if seed % 5 == 0 and not description.get("ties"):
                options |= {"recompute": True, "max_extra_cost": 100}
            with self.subTest(seed=seed):
                graph = memplan.Graph(**description)
                plan = pickle.loads(pickle.dumps(memplan.plan(graph, **options)))
                self.assertEqual(memplan.verify(graph, plan), [])
                plain = memplan.plan(memplan.Graph(**without_shapes(description)), **options)
                self.assertLessEqual(plan.arena_bytes, plain.arena_bytes)


class ProblemTest(unittest.TestCase):
    def test_a_buffer_lies_in_the_gap_of_another(self):
        problem = memplan.Problem([0, 2], [6, 4], [8, 5], gaps=[(0, 2, 4, 0, 3)])
        self.assertEqual(memplan.plan(problem).offsets.tolist(), [0, 3])

    def test_anchors_that_no_plan_can_keep_are_refused(self):
        for anchors, words in [
            ([(1, 0, 4)], "both are live"),
            ([(1, 0, 8), (0, 1, 8)], "loop"),
            ([(1, 0, 8), (1, 0, 16)], "two anchors"),
            ([(2, 0, 8)], "indices"),
        ]:
            with self.assertRaisesRegex(memplan.BadInputError, words):
                memplan.plan(memplan.Problem([0, 0], [1, 1], [8, 8], anchors=anchors))

    def test_the_verifier_holds_a_plan_to_its_anchors(self):
        problem = memplan.Problem([0, 0], [1, 1], [8, 8], anchors=[(1, 0, 24)])
        self.assertEqual(memplan.plan(problem).offsets.tolist(), [0, 24])
        unanchored = memplan.PlanBuilder(problem)
        unanchored.place("0", 0)
        unanchored.place("1", 8)
        (violation,) = memplan.verify(problem, unanchored.build())
        self.assertIn("anchored", violation.message)
