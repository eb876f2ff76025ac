import csv
import json

from harness import REPOSITORY, TABLE, ProgramTest


def graph_of_blocks(*sizes):
    """Makes the blocks one after another, and keeps them all."""
    names = [f"t{index}" for index in range(len(sizes))]
    return json.dumps(
        {
            "outputs": names,
            "tensors": {name: {"bytes": size} for name, size in zip(names, sizes, strict=True)},
            "ops": [{"name": f"make_{name}", "in": [], "out": [name]} for name in names],
        }
    )


class CompareTest(ProgramTest):
    def compare(self, *arguments, status=0):
        done = self.memplan("compare", *arguments, "--format", "json", status=status)
        return json.loads(done.stdout)

    def arenas(self, *arguments):
        (only,) = self.compare(*arguments)["inputs"]
        return {row["strategy"]: row["arena_bytes"] for row in only["strategies"]}

    def test_a_missing_dimension_has_one_remedy_in_every_command(self):
        model = REPOSITORY / "graphs/cnn.onnx"
        for command in ("plan", "compare", "advise"):
            message = self.memplan(command, model, status=2).stderr
            self.assertIn("with a number for each N: --dim batch=N\n", message)

    def test_auto_leads_at_least_ten_strategies(self):
        arenas = self.arenas("chain.yaml")
        self.assertGreaterEqual(len(arenas), 10)
        self.assertEqual(arenas["auto"], min(arenas.values()))
        self.assert_mentions(self.memplan("compare", "chain.yaml").stdout, "lower bound", *arenas)

    def test_mxnet_shares_whole_blocks_between_buckets(self):
        self.write("first.yaml", graph_of_blocks(100))
        flags = ["--shared", "--align", "1", "--strategies", "mxnet-graph-order,mxnet,auto"]
        for sizes, expected in [((10, 100), [200, 110, 110]), ((50, 50), [150, 150, 100])]:
            self.write("second.yaml", graph_of_blocks(*sizes))
            arenas = self.arenas("first.yaml", "second.yaml", *flags)
            self.assertEqual(list(arenas.values()), expected)

    def test_the_baseline_is_added_and_summarised(self):
        flags = ["table.csv", "table.csv", "--strategies", "auto", "--baseline", "no-reuse"]
        auto, no_reuse = self.compare(*flags)["summary"]
        self.assertEqual((auto["planned"], auto["mean_saving_percent"]), (2, 50))
        self.assertEqual(no_reuse["mean_excess_percent"], 100)
        self.assert_mentions(self.memplan("compare", *flags).stdout, "Summary of 2", "50.00%")

    def test_each_bucket_is_an_input_and_one_file_may_use_a_dimension(self):
        inputs = self.compare("chain.yaml", "--dim", "batch=2,4")["inputs"]
        self.assertEqual([each["lower_bound"] for each in inputs], [1536, 3072])
        self.write("fixed.yaml", graph_of_blocks(8))
        self.compare("fixed.yaml", "chain.yaml", "--dim", "batch=4")
        self.compare("fixed.yaml", "--dim", "batch=4", status=2)

    def test_a_bad_input_loses_no_other_row(self):
        absent, table = self.compare("absent.yaml", "table.csv", status=2)["inputs"]
        self.assertIn("absent.yaml", absent["error"])
        self.assertEqual(table["strategies"][0]["arena_bytes"], 8)

    def test_a_strategy_without_a_plan_loses_no_other_row(self):
        arenas = self.arenas(REPOSITORY / "graphs" / "two_streams.yaml")
        self.assertIsNone(arenas["pytorch"])
        self.assertLess(arenas["auto"], arenas["no-reuse"])
        arenas = self.arenas("table.csv", "--capacity", "8")
        self.assertEqual((arenas["auto"], arenas["no-reuse"]), (8, None))

    def test_an_unknown_strategy_is_refused_before_any_work(self):
        for flag in ["--strategies", "--baseline"]:
            done = self.memplan("compare", "table.csv", flag, "pytorh", status=2)
            self.assertIn("'pytorch'", done.stderr)
            self.assertEqual(done.stdout, "")

    def test_a_page_holds_the_chosen_strategies_of_one_input(self):
        self.memplan("compare", "chain.yaml", "--strategies", "auto,round-pool", "-o", "page.html")
        page = (self.folder / "page.html").read_text()
        self.assertIn("round-pool", page)
        self.assertNotIn("naive-pool", page)
        self.memplan("compare", "chain.yaml", "table.csv", "-o", "two.html", status=2)
        self.memplan("compare", "chain.yaml", "-o", "page.csv", status=2)

    def test_names_stay_text(self):
        name = "=1+1,\x1b[31m.csv"
        self.write(name, TABLE)
        self.assertNotIn("\x1b", self.memplan("compare", name).stdout)
        table = self.memplan("compare", name, "--strategy", "auto", "--format", "csv").stdout
        (row,) = csv.DictReader(table.splitlines())
        self.assertEqual((row["input"], row["arena_bytes"]), ("'=1+1,\\x1b[31m.csv", "8"))
