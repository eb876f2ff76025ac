import os
import signal
import subprocess
import sys
import threading
import unittest

from support import ROOT, hard_problem

import memplan

# Far longer than the test runner waits, so a search that is not stopped fails the test.
ENDLESS = {"time_limit": "10h"}

DAEMON = """
import threading, time, memplan
from support import hard_problem
def work():
    while True:
        memplan.{call}
threading.Thread(target=work, daemon=True).start()
time.sleep(0.3)
"""


def wait_for_workers():
    for thread in threading.enumerate():
        if thread.name.startswith("memplan"):
            thread.join()


class ThreadTest(unittest.TestCase):
    def test_ctrl_c_ends_a_search(self):
        problem = hard_problem()
        for call in (memplan.plan, memplan.compare):
            for on_progress in (None, max):
                with self.assertRaises(KeyboardInterrupt):
                    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
                    call(problem, on_progress=on_progress, **ENDLESS)
                wait_for_workers()

    def test_a_daemon_thread_may_be_in_a_call_at_exit(self):
        for call in (
            "pack([0], [1], [8])",
            "plan(hard_problem(), time_limit=100)",
            "plan(hard_problem(), time_limit=100, on_progress=max)",
        ):
            script = DAEMON.format(call=call)
            command = [sys.executable, "-Bc", script]
            done = subprocess.run(command, cwd=ROOT / "tests/python", timeout=120)
            self.assertEqual(done.returncode, 0)

    def test_progress_can_take_the_best_so_far(self):
        seen = []

        def stop_at_the_third(best_arena, lower_bound):
            seen.append(best_arena)
            return len(seen) < 3

        plan = memplan.plan(hard_problem(), on_progress=stop_at_the_third, **ENDLESS)
        self.assertEqual(len(seen), 3)
        self.assertLessEqual(plan.arena_bytes, seen[-1])

    def test_a_callbacks_exception_reaches_the_caller(self):
        calls = iter(range(40))

        def fail_deep_in_the_search(best_arena, lower_bound):
            return 1 / (39 - next(calls))

        with self.assertRaises(ZeroDivisionError):
            memplan.plan(hard_problem(), on_progress=fail_deep_in_the_search, threads=2, **ENDLESS)

    def test_other_threads_run_during_a_search(self):
        is_searching, may_stop = threading.Event(), threading.Event()
        plans = []

        def follow(best_arena, lower_bound):
            is_searching.set()
            return not may_stop.is_set()

        def search():
            plans.append(memplan.plan(hard_problem(), on_progress=follow, **ENDLESS))

        searcher = threading.Thread(target=search)
        searcher.start()
        is_searching.wait()
        self.assertEqual(memplan.pack([0], [1], [8]).arena_bytes, 8)
        may_stop.set()
        searcher.join()
        self.assertFalse(plans[0].is_optimal)
