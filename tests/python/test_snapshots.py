import collections
import copy
import copyreg
import pickle
import random
import subprocess
import sys
import unittest
import warnings
from unittest import mock

from support import ScratchTest

import memplan
from memplan.torch import Snapshot, _plain_pickle, _snapshot, load_snapshot

MIB = 2**20
BASE = 0x7F00_0000_0000
CALLS = []


def record_call():
    CALLS.append("called")


class Calling:
    def __reduce__(self):
        return record_call, ()


def event(action, offset, size, stream=0):
    frames = [{"filename": "train.py", "line": 7, "name": "step"}]
    return {
        "action": action,
        "addr": BASE + offset,
        "size": size,
        "stream": stream,
        "frames": frames,
    }


def segment(offset, blocks, device=0, stream=0):
    return {
        "device": device,
        "stream": stream,
        "address": BASE + offset,
        "total_size": sum(size for size, _ in blocks),
        "segment_pool_id": (0, 0),
        "is_expandable": False,
        "blocks": [{"requested_size": size, "state": state} for size, state in blocks],
    }


def job():
    """Weights of 1 MiB, three traced blocks, and a segment of 20 MiB that comes and goes."""
    trace = [
        event("alloc", MIB, 1000),
        event("segment_alloc", 4 * MIB, 20 * MIB),
        event("alloc", 4 * MIB, 3 * MIB),
        event("free_requested", MIB, 1000),
        {"action": "oom", "size": 2**40, "stream": 0, "device_free": 0},
        event("free_completed", 4 * MIB, 3 * MIB),
        event("segment_free", 4 * MIB, 20 * MIB),
        event("free_completed", MIB, 1000),
        event("alloc", MIB, 512),
    ]
    blocks = [(MIB, "active_allocated"), (512, "active_allocated"), (MIB - 512, "inactive")]
    settings = {"garbage_collection_threshold": 0.0, "conf": None, "raw": b""}
    return {"segments": [segment(0, blocks)], "device_traces": [trace, []], "settings": settings}


class SnapshotTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.enterContext(warnings.catch_warnings(action="ignore", category=memplan.Note))

    def load(self, content, **options):
        path = self.folder / "job.pickle"
        path.write_bytes(content if isinstance(content, bytes) else pickle.dumps(content))
        return load_snapshot(path, **options)

    def refuses(self, content, message, **options):
        with self.assertRaisesRegex(memplan.BadInputError, f"job.pickle: .*{message}"):
            self.load(content, **options)

    def test_lifetimes_end_when_the_free_completes(self):
        for protocol in range(3, pickle.HIGHEST_PROTOCOL + 1):
            snapshot = self.load(pickle.dumps(job(), protocol))
            self.assertEqual(snapshot.lower.tolist(), [0, 1, 4])
            self.assertEqual(snapshot.upper.tolist(), [3, 2, 5])
            self.assertEqual(snapshot.size.tolist(), [1000, 3 * MIB, 512])
        self.assertEqual(snapshot.name, "job")
        self.assertEqual(memplan.plan(snapshot).arena_bytes, 3 * MIB + 1000)

    def test_compare_shows_the_real_reserve(self):
        snapshot = self.load(job())
        self.assertEqual(snapshot.peak_reserved_bytes, 22 * MIB)
        self.assertEqual(snapshot.peak_used_bytes, 4 * MIB + 1000)
        table = str(memplan.compare(snapshot, strategies=["auto"]))
        self.assertRegex(table, rf"(?s){3 * MIB + 1000}.*{22 * MIB} bytes reserved.* {MIB} in use")

    def test_only_load_snapshot_makes_one(self):
        self.assertEqual(repr(self.load(job())), "<Snapshot 'job'>")
        self.assertEqual(Snapshot.__module__, "memplan.torch")
        self.assertRaisesRegex(TypeError, "only memplan", Snapshot, [0], [1], size=[4])

    def test_blocks_from_before_the_trace_are_left_out(self):
        content = job()
        content["device_traces"][0].insert(0, event("free_completed", 2 * MIB, 77))
        with self.assertWarnsRegex(memplan.Note, f"{MIB + 77} bytes were allocated before"):
            self.assertEqual(len(self.load(content).size), 3)

    def test_several_devices(self):
        content = job()
        content["device_traces"][1].append(event("alloc", 0, 64))
        content["segments"].append(segment(0, [(2 * MIB, "active_allocated")], device=1))
        self.refuses(content, "several devices.*'cuda:0', 'cuda:1'")
        self.refuses(content, "cuda:2 has no allocations", device="cuda:2")
        self.refuses(content, "use one of 'cuda:0', 'cuda:1'", device="host")
        for device in "cuda:1", 1:
            snapshot = self.load(content, device=device)
            self.assertEqual(snapshot.size.tolist(), [64])
            self.assertEqual(snapshot.peak_reserved_bytes, 2 * MIB)

    def test_several_streams(self):
        content = job()
        content["device_traces"][0].append(event("alloc", 30 * MIB, 64, stream=9))
        content["segments"].append(segment(30 * MIB, [(64, "active_allocated")], stream=9))
        self.refuses(content, "several streams.*0, 9")
        self.refuses(content, "stream 1 has no allocations", stream=1)
        self.assertEqual(self.load(content, stream=9).size.tolist(), [64])
        self.assertEqual(self.load(content, stream=0).peak_reserved_bytes, 22 * MIB)

    def test_malformed_traces(self):
        def with_trace(*events):
            return job() | {"device_traces": [list(events)]}

        self.refuses([], "snapshot is of type list")
        self.refuses({}, "device_traces is missing")
        self.refuses(with_trace(), "no allocations; record it")
        self.refuses(with_trace(event("alloc", 0, -1)), r"\[0\]\[0\].size is negative")
        self.refuses(with_trace(event("alloc", 0, 1.5)), "size is of type float")
        self.refuses(with_trace(*[event("alloc", 0, 8)] * 2), r"\[0\]\[1\] allocates.*not freed")
        self.refuses({"device_traces": [[event("alloc", 0, 8)]] * 2}, "the same list")
        self.refuses(job() | {"segments": []}, "segments hold 512 bytes fewer")

    def test_unreadable_files(self):
        whole = pickle.dumps(job())
        self.refuses(b"", "not a pickle")
        self.refuses(whole + pickle.dumps(len), f"byte {len(whole) - 1}: the pickle ends here")
        for length in range(1, len(whole)):
            self.refuses(whole[:length], "cut short")
        with self.assertRaisesRegex(memplan.BadInputError, "cannot read it"):
            load_snapshot(self.folder)

    def test_limits(self):
        with mock.patch.object(_snapshot, "MOST_BYTES", 100):
            self.refuses(job(), "fewer max_entries")
        with mock.patch.object(_plain_pickle, "MOST_CONTAINERS", 10):
            self.refuses(job(), "over 10 dicts")

    def test_classes_and_functions_are_refused_uncalled(self):
        for value in Calling(), Calling, record_call, collections.OrderedDict():
            for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
                message = "only plain data" if protocol >= 2 else "not a pickle of protocol 2"
                self.refuses(pickle.dumps(job() | {"extra": value}, protocol), message)
        self.assertEqual(CALLS, [])

    def test_extension_codes_and_persistent_ids_are_refused(self):
        extension = record_call.__module__, "record_call", 240
        copyreg.add_extension(*extension)
        self.addCleanup(copyreg.remove_extension, *extension)
        coded = pickle.dumps(record_call)
        self.assertIs(pickle.loads(coded), record_call)  # Now it is cached, too.
        self.refuses(coded, "EXT1")
        self.refuses(pickle.PROTO + b"\x04" + pickle.NONE + pickle.BINPERSID + b".", "BINPERSID")

    def test_plain_data_that_would_exhaust_the_standard_unpickler(self):
        start = pickle.PROTO + b"\x04" + pickle.EMPTY_DICT
        self.refuses(start + pickle.LONG_BINPUT + b"\xff\xff\xff\xff.", "device_traces is missing")
        nested = pickle.EMPTY_TUPLE + pickle.TUPLE1 * 200_000
        self.refuses(start + nested + pickle.NONE + pickle.SETITEM + b".", "a key is neither")

    def test_mutations_are_read_or_refused(self):
        outcomes = collections.Counter()
        for seed in range(1000):
            with self.subTest(seed=seed):
                try:
                    memplan.plan(self.load(mutated(random.Random(seed))))
                    outcomes["read"] += 1
                except memplan.BadInputError:
                    outcomes["refused"] += 1
        self.assertGreater(min(outcomes["read"], outcomes["refused"]), 100)


def mutated(draw):
    """The job's pickle, with a few values or a few bytes replaced."""
    content = job()
    if draw.random() < 0.3:
        data = bytearray(pickle.dumps(content))
        for _ in range(draw.randint(1, 3)):
            data[draw.randrange(len(data))] = draw.randrange(256)
        return bytes(data)

    odd = [None, True, -1, 0, 1, 2**61, 2**63, 2**64, 10**30, float("nan"), "", "\udc80", b"alloc"]
    odd += ["alloc", "free_completed", "segment_unmap", [], {}, (), [[]], BASE + MIB]
    places = list(places_in(content))
    for container, key in draw.sample(places, draw.randint(1, 3)):
        other, other_key = draw.choice(places)
        container[key] = draw.choice([copy.copy(draw.choice(odd)), other[other_key]])
    return pickle.dumps(content)


def places_in(container):
    for key in container if isinstance(container, dict) else range(len(container)):
        yield container, key
        if isinstance(container[key], dict | list):
            yield from places_in(container[key])


class ExtrasTest(unittest.TestCase):
    def output_of(self, code):
        done = subprocess.run([sys.executable, "-B", "-c", code], capture_output=True, text=True)
        return done.stdout + done.stderr

    def test_importing_loads_no_framework(self):
        code = "import sys, memplan.torch; print({'torch', 'executorch'} & set(sys.modules))"
        self.assertEqual(self.output_of(code), "set()\n")

    def test_a_missing_framework_names_its_extra(self):
        uses = {
            "torch": "import memplan.torch; memplan.torch.to_graph(None)",
            "executorch": "import memplan.executorch",
        }
        for extra, use in uses.items():
            output = self.output_of(f"import sys; sys.modules['{extra}'] = None; {use}")
            self.assertIn(f"pip install 'memplan[{extra}]'", output)
