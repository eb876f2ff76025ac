import json
import os
import pty
import random
import signal
import subprocess

from harness import REPOSITORY, ProgramTest


def hard_table():
    """Lifetimes that search neither closes nor refutes: every moment has the same load."""
    generator = random.Random(1)
    rows, live = [], []
    for now in range(150):
        live = [(upper, size) for upper, size in live if upper > now]
        while room := 100_000 - sum(size for _, size in live):
            upper, size = now + generator.randint(1, 12), min(room, generator.randint(1, 9000))
            live.append((upper, size))
            rows.append(f"b{len(rows)},{now},{upper},{size}\n")
    return "id,lower,upper,size\n" + "".join(rows)


class SearchTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("hard.csv", hard_table())

    def test_plan_is_byte_identical_for_any_number_of_threads(self):
        plans = set()
        for threads in [1, 2, 8]:
            self.memplan("plan", "hard.csv", "--effort", 0.1, "--threads", threads, "-o", "p.json")
            plans.add((self.folder / "p.json").read_bytes())
        self.assertEqual(len(plans), 1)

    def test_time_limit_ends_the_search_without_a_verdict(self):
        done = self.memplan(
            "plan", "hard.csv", "--capacity", 101_000, "--time-limit", "50ms", status=4
        )
        self.assert_mentions(done.stderr, "best arena", "100000", "--effort")

    def test_time_limit_covers_the_bound_over_all_orders(self):
        arguments = REPOSITORY / "graphs/resnet50_train.yaml", "--order=min-peak", "--format=json"
        hurried, usual = (
            json.loads(self.memplan("plan", *arguments, *flags).stdout)
            for flags in (["--time-limit=0"], [])
        )
        self.assertLess(hurried["lower_bound"], usual["lower_bound"])

    def test_terminal_shows_progress_and_ctrl_c_writes_the_best_plan(self):
        try:
            terminal, stderr = pty.openpty()
        except OSError:
            self.skipTest("there is no /dev/pts, as in a bare chroot")
        self.addCleanup(os.close, terminal)
        self.addCleanup(os.close, stderr)
        command = [os.environ["MEMPLAN"], "plan", "hard.csv", "--time-limit", "5m", "-o", "p.json"]
        with subprocess.Popen(
            command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=stderr
        ) as search:
            shown = b""
            while b"Ctrl-C" not in shown:
                shown += os.read(terminal, 1000)
            search.send_signal(signal.SIGINT)
        self.assert_mentions(shown.decode(), "best", "bound", "gap")
        self.assertEqual(search.returncode, 0)
        self.memplan("verify", "hard.csv", "p.json")

    def test_bad_budgets_are_refused(self):
        for flags in [
            ["--effort", "-1"],
            ["--time-limit", "soon"],
            ["--effort", "2", "--time-limit", "1s"],
        ]:
            with self.subTest(flags):
                self.assertIn(flags[0], self.memplan("plan", "hard.csv", *flags, status=2).stderr)
