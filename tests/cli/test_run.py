import json
import os
import unittest

from harness import REPOSITORY, ProgramTest

TEST_DRIVER = {"LD_LIBRARY_PATH": os.environ["MEMPLAN_TEST_DRIVER"]}
needs_kernels = unittest.skipUnless(
    os.environ["MEMPLAN_HAS_KERNELS"] == "true", "built without the CUDA Toolkit"
)


class RunTest(ProgramTest):
    def test_every_example_runs(self):
        for graph in sorted((REPOSITORY / "graphs").glob("*.yaml")):
            with self.subTest(graph.name):
                self.assertIn("one arena", self.memplan("run", graph, "--device", "host").stdout)

    def test_stored_plans_run_without_their_input(self):
        for name, steps in [("chain.yaml", 2), ("table.csv", 3)]:
            self.memplan("plan", name, "-o", "plan.json")
            done = self.memplan("run", "plan.json", "--format", "json")
            self.assertEqual(json.loads(done.stdout)["steps"], steps)
            self.assertIn("because", done.stderr)

    def test_flags_cannot_change_a_stored_plan(self):
        self.memplan("plan", "chain.yaml", "-o", "plan.json")
        self.assertIn(
            "--dim", self.memplan("run", "plan.json", "--dim", "batch=4", status=2).stderr
        )

    def test_overlap_fails(self):
        self.write_overlapping_plan("plan.json")
        done = self.memplan("run", "plan.json", "--device", "host", status=1)
        self.assert_mentions(done.stderr, "'y'", "'hidden'", "'project'")

    def test_steps_follow_the_plans_order(self):
        self.memplan("plan", "chain.yaml", "-o", "plan.json")
        plan = self.read_json("plan.json")
        plan["graphs"][0]["order"].reverse()
        self.write("plan.json", json.dumps(plan))
        self.assertIn("'hidden'", self.memplan("run", "plan.json", status=1).stderr)

    def test_plan_without_steps_or_lifetimes_is_left_to_verify(self):
        self.memplan("plan", "chain.yaml", "-o", "plan.json")
        plan = self.read_json("plan.json")
        del plan["graphs"][0]["steps"]
        for tensor in plan["graphs"][0]["tensors"]:
            del tensor["lower"], tensor["upper"]
        self.write("plan.json", json.dumps(plan))
        self.assertIn("verify", self.memplan("run", "plan.json", status=2).stderr)

    def test_absent_gpu_is_a_device_failure(self):
        self.memplan("run", "chain.yaml", "--device", "cuda:99", status=5)

    @needs_kernels
    def test_the_shipped_program_runs_on_the_test_driver(self):
        self.assertIn(
            "on cuda:0", self.memplan("run", "chain.yaml", environment=TEST_DRIVER).stdout
        )
        self.write_overlapping_plan("plan.json")
        self.memplan("run", "plan.json", "--device", "cuda:0", status=1, environment=TEST_DRIVER)

    def test_planning_never_calls_the_driver(self):
        log = self.folder / "calls.log"
        logged = TEST_DRIVER | {"MEMPLAN_TEST_DRIVER_LOG": str(log)}
        self.memplan("plan", "chain.yaml", environment=logged)
        self.assertFalse(log.exists())
