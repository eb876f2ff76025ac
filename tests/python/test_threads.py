import os
import signal
import threading
import unittest

from support import hard_problem

import memplan

# Far longer than the test runner waits, so a search that is not stopped fails the test.
ENDLESS = {"time_limit": "10h"}


def wait_for_workers():
    for thread in threading.enumerate():
        if thread.name.startswith("memplan"):
            thread.join()


class ThreadTest(unittest.TestCase):
    def test_ctrl_c_ends_a_search(self):
        is_sent = threading.Event()

        def interrupt_once(best_arena, lower_bound):
            if not is_sent.is_set():
                is_sent.set()
                os.kill(os.getpid(), signal.SIGINT)

        for call in (memplan.plan, memplan.compare):
            is_sent.clear()
            with self.assertRaises(KeyboardInterrupt):
                call(hard_problem(), on_progress=interrupt_once, **ENDLESS)
            wait_for_workers()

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
