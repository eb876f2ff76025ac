import csv
import json
import subprocess
import xml.etree.ElementTree

from harness import REPOSITORY, ProgramTest

# In chain.yaml, `x` and `y` take 256 bytes each, and `hidden` takes 1,024.
TWO_MEMORIES = "--memory", "sram=1KiB", "--memory", "dram"

# By size, `cold` would take the fast memory.
TRAFFIC = "id,lower,upper,size,traffic\ncold,0,4,100,100\nhot,0,4,60,900\nwarm,1,3,40,200\n"
FAST_100 = "--memory", "fast=100", "--memory", "slow"

# No lifetimes give this ring of five. It needs three places, though only two buffers ever meet.
RING = "id,size,conflicts\na,8,b\nb,8,c\nc,8,d\nd,8,e\ne,8,a\n"


class MemoryTest(ProgramTest):
    def summary(self, *arguments):
        return json.loads(self.memplan("plan", *arguments, "--format", "json").stdout)

    def change(self, name, **fields):
        plan = self.read_json("plan.json")
        (tensor,) = (each for each in plan["graphs"][0]["tensors"] if each["name"] == name)
        tensor.update(fields)
        self.write("changed.json", json.dumps(plan))

    def test_the_fast_memory_goes_to_what_is_used_most(self):
        self.write("traffic.csv", TRAFFIC)
        said = self.summary("traffic.csv", *FAST_100, "-o", "chosen.csv")
        self.assertEqual((said["traffic"], said["traffic_bound"]), (100, 100))
        self.assertEqual(said["status"], "optimal")
        rows = csv.DictReader((self.folder / "chosen.csv").read_text().splitlines())
        self.assertEqual([row["memory"] for row in rows], ["slow", "fast", "fast"])
        self.memplan("verify", "traffic.csv", "chosen.csv", *FAST_100)

    def test_a_memory_with_room_to_spare_is_packed_as_tightly_as_a_single_one(self):
        roomy = "--memory", "sram=1GiB", "--memory", "dram"
        for order in "given", "min-peak":
            given = REPOSITORY / "graphs/resnet50_train.yaml", "--order", order
            alone = self.summary(*given)["arena_bytes"]
            self.assertEqual(self.summary(*given, *roomy)["arena_bytes"], alone, order)

    def test_compare_has_the_rule_by_size_as_a_baseline(self):
        self.write("traffic.csv", TRAFFIC)
        done = self.memplan("compare", "traffic.csv", *FAST_100, "--format", "csv")
        rows = csv.DictReader(done.stdout.splitlines())
        traffic = {row["strategy"]: row["traffic"] for row in rows}
        self.assertEqual(traffic, {"auto": "100", "largest-first": "1100"})

    def test_a_plan_verifies_and_runs_until_a_tensor_is_moved(self):
        self.memplan("plan", "chain.yaml", *TWO_MEMORIES, "--reserve=sram:0:256", "-o", "plan.json")
        self.assertEqual(self.read_json("plan.json")["version"], 2)
        self.memplan("verify", "chain.yaml", "plan.json")
        self.memplan("run", "plan.json", "--device", "host")
        for name, fields, words in [
            ("hidden", {"memory": "sram"}, "outside the arena of 'sram'"),
            ("x", {"offset": 0}, "reserved"),
            ("y", {"memory": "dram", "offset": 0}, "'hidden'"),
        ]:
            self.change(name, **fields)
            said = self.memplan("verify", "chain.yaml", "changed.json", status=1).stderr
            self.assertIn(words, said)
        self.memplan("run", "changed.json", "--device", "host", status=1)

    def test_the_verifier_holds_a_plan_to_the_given_capacities(self):
        self.memplan("plan", "chain.yaml", *TWO_MEMORIES, "-o", "plan.json")
        smaller = "--memory", "sram=256", "--memory", "dram"
        said = self.memplan("verify", "chain.yaml", "plan.json", *smaller, status=1).stderr
        self.assertIn("capacity of 256", said)

    def test_a_last_memory_that_is_too_small_is_proved_so(self):
        done = self.memplan("plan", "chain.yaml", "--memory=a=512", "--memory=b=512", status=3)
        self.assertIn("cannot fit", done.stderr)

    def test_a_tensor_that_no_memory_can_hold_is_named(self):
        done = self.memplan("plan", "chain.yaml", "--memory=a=768", "--memory=b=768", status=3)
        self.assertIn("'hidden' takes 1024 bytes", done.stderr)

    def test_the_tensors_of_a_body_count_as_traffic(self):
        model = REPOSITORY / "tests/fixtures/v1/branches.onnx"
        said = self.summary(model, "--dim=batch=1", "--memory=a=0", "--memory=b", "-o", "plan.json")
        (graph,) = self.read_json("plan.json")["graphs"]
        sizes = [each["bytes"] for each in graph["tensors"]]
        roles = [each.get("role") for each in graph["tensors"]]
        steps = [step for step in graph["steps"] if step["type"] != "Identity"]
        operands = sum(sizes[i] for step in steps for i in step["in"] + step["out"])
        uses = {"input": 1, "inner": 2}
        others = sum(size * uses.get(role, 0) for size, role in zip(sizes, roles, strict=True))
        self.assertIn("inner", roles)
        self.assertEqual(said["traffic"], operands + others)

    def test_a_dimension_is_fitted_to_the_memories(self):
        model = REPOSITORY / "graphs/cnn.onnx"
        memories = "--memory=a=256KiB", "--memory=b=512KiB"
        largest = self.summary(model, "--fit=batch", *memories)["fit"]
        self.memplan("plan", model, f"--dim=batch={largest}", *memories)
        self.memplan("plan", model, f"--dim=batch={largest + 1}", *memories, status=3)

    def test_a_table_of_offsets_says_that_it_needs_its_memories(self):
        self.write("traffic.csv", TRAFFIC)
        self.memplan("plan", "traffic.csv", *FAST_100, "-o", "chosen.csv")
        said = self.memplan("verify", "traffic.csv", "chosen.csv", status=1).stderr
        self.assertIn("without --memory", said)

    def test_a_reserved_range_needs_no_memories(self):
        self.memplan("plan", "table.csv", "--reserve", "2:4", "-o", "plan.json")
        for tensor in self.read_json("plan.json")["graphs"][0]["tensors"]:
            self.assertGreaterEqual(tensor["offset"], 6)

    def test_bad_memories_are_refused_with_a_remedy(self):
        self.write("limited.csv", "id,lower,upper,size,memory\na,0,1,8,srm\n")
        self.write("slip.csv", "id,lower,upper,size,memories\na,0,1,8,dram\n")
        for arguments, words in [
            (["table.csv", "--memory=a", "--memory=b"], "needs a capacity"),
            (["table.csv", "--memory=a=1", "--memory=A"], "twice"),
            (["table.csv", *TWO_MEMORIES, "--capacity=8"], "drop --capacity"),
            (["table.csv", *TWO_MEMORIES, "--reserve=0:8"], "sram:0:8"),
            (["table.csv", *TWO_MEMORIES, "--reserve=sram:1020:8"], "passes the end"),
            (["limited.csv", *TWO_MEMORIES], "limited.csv:2"),
            (["slip.csv", *TWO_MEMORIES], "title it 'memory'"),
        ]:
            self.assertIn(words, self.memplan("plan", *arguments, status=2).stderr)

    def test_the_picture_has_a_map_for_each_memory(self):
        self.memplan("report", REPOSITORY / "graphs/block.yaml", *TWO_MEMORIES, "-o", "map.svg")
        fast, slow = xml.etree.ElementTree.parse(self.folder / "map.svg").findall("{*}g")
        self.assertIn("sram: ", "".join(fast.itertext()))
        self.assertIn("features", "".join(slow.itertext()))
        self.assertNotIn("features", "".join(fast.itertext()))

    def test_firmware_for_one_arena_does_not_compile_with_two(self):
        self.memplan("plan", "chain.yaml", *TWO_MEMORIES, "-o", "net.h")
        for size, status in ("NET_ARENA_BYTES_sram", 0), ("NET_ARENA_BYTES", 1):
            self.write("main.c", f'#include "net.h"\nchar arena[{size}];\n')
            done = subprocess.run(
                ["cc", "-c", "main.c"], cwd=self.folder, capture_output=True, check=False
            )
            self.assertEqual(done.returncode, status)


class ConflictTest(ProgramTest):
    def test_a_ring_is_packed_verified_and_run(self):
        self.write("ring.csv", RING)
        self.memplan("plan", "ring.csv", "-o", "plan.json")
        plan = self.read_json("plan.json")
        self.assertEqual((plan["arena_bytes"], plan["lower_bound"]), (24, 24))
        self.memplan("verify", "ring.csv", "plan.json")
        self.memplan("run", "plan.json", "--device", "host")

        first, second = plan["graphs"][0]["tensors"][:2]
        second["offset"] = first["offset"]
        self.write("wrong.json", json.dumps(plan))
        said = self.memplan("verify", "ring.csv", "wrong.json", status=1).stderr
        self.assert_mentions(said, "'a'", "'b'")
        self.memplan("run", "wrong.json", "--device", "host", status=1)

    def test_an_unknown_id_is_refused_at_its_line(self):
        self.write("ring.csv", RING + "f,8,nobody\n")
        self.assert_mentions(self.memplan("plan", "ring.csv", status=2).stderr, ":7", "'nobody'")

    def test_lists_are_read_as_people_write_them(self):
        for first, second, cell in [
            ("1", "2", "1 2"),
            ("1", "2", "{1, 2}"),
            ("1", "2", "1.0 2.0"),
            ("conv 1", "conv 2", "conv 1,conv 2"),
            ("x[1]", "x[2]", "['x[1]', 'x[2]']"),
        ]:
            rows = f'{first},0,1,8,\n{second},0,1,8,\nlast,1,2,8,"{cell}"\n'
            self.write("listed.csv", "id,lower,upper,size,conflicts\n" + rows)
            self.memplan("plan", "listed.csv", "-o", "plan.json")
            self.assertEqual(self.read_json("plan.json")["arena_bytes"], 24, cell)
