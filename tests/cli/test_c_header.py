"""`-o plan.h`, judged by compiling it."""

import ast
import json
import re
import subprocess

from harness import REPOSITORY, ProgramTest

STRICT = ["-Wall", "-Wextra", "-Wundef", "-pedantic", "-Werror", "-trigraphs"]
COMPILERS = [["cc", "-std=c99"], ["c++", "-std=c++11", "-xc++"]]

AWKWARD_NAMES = [
    *["a.b", "a/b", "a_b", "A_B", "_a__b_", "0:first", "ARENA", "int", "...", "é", "层", "\u202e"],
    *["*/", "/* x", "what??/", "back\\", "two\nlines", 'say "hi"', "tab\t1", "x" * 5000],
]


class CHeaderTest(ProgramTest):
    def compile(self, compiler, headers, body):
        includes = "".join(f'#include "{header}"\n' for header in headers)
        self.write("main.c", f"#include <stdio.h>\n{includes}int main(void) {{\n{body}\n}}\n")
        command = [*compiler, *STRICT, "main.c", "-o", "main"]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    def evaluate(self, headers, expressions, declarations=""):
        """The values of C expressions, on which C and C++ must agree."""
        prints = [f'printf("%llu ", (unsigned long long)({each}));' for each in expressions]
        outputs = set()
        for compiler in COMPILERS:
            done = self.compile(compiler, headers, "\n".join([declarations, *prints]))
            self.assertEqual(done.returncode, 0, done.stderr)
            outputs.add(subprocess.check_output([self.folder / "main"], text=True))
        self.assertEqual(len(outputs), 1)
        return [int(word) for word in outputs.pop().split()]

    def plan_both(self, *arguments):
        self.memplan("plan", *arguments, "-o", "net.h")
        self.memplan("plan", *arguments, "-o", "net.json")
        return self.read_json("net.json")

    def test_each_step_of_a_recomputed_plan_has_its_own_offsets(self):
        skip = REPOSITORY / "graphs/skip.yaml"
        (graph,) = self.plan_both(skip, "--recompute", "--capacity", "11KiB")["graphs"]
        offsets = [graph["tensors"][index]["offset"] for index in graph["steps"][6]["in"]]
        lists = "unsigned starts[] = NET_OPERAND_STARTS, operands[] = NET_OPERANDS;"
        asked = ["NET_RERUN_COUNT", "operands[starts[6] + 1]", "NET_OFFSET_early_run_2"]
        self.assertEqual(self.evaluate(["net.h"], asked, lists), [1, offsets[1], offsets[1]])

    def write_inputs(self, names):
        tensors = {name: 1 + index for index, name in enumerate(names)}
        ops = [{"name": name, "in": [name]} for name in names]
        graph = {"name": "*/ ??/", "inputs": names, "tensors": tensors, "ops": ops}
        self.write("names.json", json.dumps(graph))

    def identifiers(self):
        """The end of each tensor's macros, by the true name in the comment above them."""
        text = (self.folder / "net.h").read_text(encoding="ascii")
        found = re.findall(r'/\* ("[^"]*").*\n#define NET_OFFSET_(\w+)', text)
        return {ast.literal_eval("b" + literal).decode(): suffix for literal, suffix in found}

    def test_any_name_gets_its_own_offset_and_size(self):
        self.write_inputs(AWKWARD_NAMES)
        tensors = self.plan_both("names.json")["graphs"][0]["tensors"]
        suffixes = self.identifiers()
        self.assertCountEqual(suffixes, AWKWARD_NAMES)
        self.assertEqual(suffixes["0:first"], "0_first")
        pairs = [(tensor, key) for tensor in tensors for key in ("offset", "bytes")]
        macros = [f"NET_{key.upper()}_{suffixes[tensor['name']]}" for tensor, key in pairs]
        self.assertEqual(self.evaluate(["net.h"], macros), [tensor[key] for tensor, key in pairs])

    def test_colliding_names_keep_their_identifiers_in_any_order(self):
        for names in (["a.b", "a_b"], ["a_b", "other", "a.b"]):
            self.write_inputs(names)
            self.plan_both("names.json")
            self.assertEqual(self.identifiers()["a.b"], "a_b_108bf50c")
            self.assertEqual(self.identifiers()["a_b"], "a_b_1ba46871")

        self.write_inputs(["a.b", "a_b", "a_b_108bf50c"])
        self.plan_both("names.json")
        self.assertEqual(len(set(self.identifiers().values())), 3)

    def test_buckets_have_a_prefix_each(self):
        plan = self.plan_both("chain.yaml", "--dim", "batch=1,4", "--inputs", "reuse")
        expected = {
            "NET_ARENA_BYTES": plan["arena_bytes"],
            "NET_ARENA_ALIGNMENT": 256,
            "NET_GRAPH_COUNT": 2,
            "NET_MAY_OVERWRITE_INPUTS": 1,
            "NET_G0_BYTES_hidden": 512,
            "NET_G1_BYTES_hidden": 2048,
            "NET_G1_DIM_batch": 4,
            "NET_G1_IS_REORDERED": 0,
        }
        self.assertEqual(self.evaluate(["net.h"], expected), list(expected.values()))

    def test_a_sorted_graph_gives_its_order(self):
        ops = [{"name": "late\\", "in": ["h"]}, {"name": "*/ early", "out": ["h"]}]
        self.write("backward.json", json.dumps({"tensors": {"h": 4}, "ops": ops}))
        self.plan_both("backward.json")
        order = "const unsigned order[NET_STEP_COUNT] = NET_ORDER;"
        values = self.evaluate(["net.h"], ["NET_IS_REORDERED", "order[0]", "order[1]"], order)
        self.assertEqual(values, [1, 1, 0])

    def test_streams_come_with_their_waits(self):
        self.plan_both(REPOSITORY / "graphs/two_streams.yaml")
        lists = "const unsigned streams[] = NET_STREAMS, waits[NET_WAIT_COUNT][2] = NET_WAITS;"
        values = self.evaluate(["net.h"], ["streams[3]", "waits[0][0]", "waits[0][1]"], lists)
        self.assertEqual(values, [1, 6, 5])

    def test_sums_past_4_gib_do_not_wrap(self):
        self.write("big.csv", f"id,lower,upper,size\na,0,1,{3 << 30}\nb,0,1,{3 << 30}\n")
        self.plan_both("big.csv")
        values = self.evaluate(["net.h"], ["NET_ARENA_BYTES", "NET_BYTES_a + NET_BYTES_b"])
        self.assertEqual(values, [6 << 30, 6 << 30])

    def test_plans_with_different_names_are_included_together(self):
        self.write("empty.yaml", "tensors: {}\nops: []\n")
        self.memplan("plan", "empty.yaml", "-o", "2nd-net.v1.h")
        self.memplan("plan", "table.csv", "-o", "table.h")
        macros = ["PLAN_2ND_NET_V1_ARENA_BYTES", "TABLE_ARENA_BYTES"]
        self.assertEqual(self.evaluate(["2nd-net.v1.h", "table.h", "table.h"], macros), [0, 8])

    def test_plans_with_one_prefix_do_not_compile_together(self):
        self.memplan("plan", "chain.yaml", "-o", "my-net.h")
        self.memplan("plan", "table.csv", "-o", "my_net.h")
        done = self.compile(COMPILERS[0], ["my-net.h", "my_net.h"], "")
        self.assertIn("Another plan has the prefix MY_NET", done.stderr)
