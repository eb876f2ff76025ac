import gc
import os
import subprocess
import sys
import textwrap
import unittest

import numpy as np
from support import layer

import memplan


def run_with_test_driver(script):
    environment = {**os.environ, "LD_LIBRARY_PATH": os.environ["MEMPLAN_TEST_DRIVER"]}
    command = [sys.executable, "-c", textwrap.dedent(script)]
    return subprocess.check_output(command, env=environment, text=True).split("\n")[:-1]


class ArenaTest(unittest.TestCase):
    def setUp(self):
        self.plan = memplan.plan(layer())
        self.arena = memplan.Arena(self.plan)

    def test_numpy_shares_the_bytes(self):
        h = np.from_dlpack(self.arena.tensor("h", np.float32, (8, 32)))
        y = np.asarray(self.arena.tensor("y", "f32"))
        h[1, 0] = 7
        self.assertEqual((y.shape, y[32]), ((256,), 7))
        self.assertEqual(h.ctypes.data, self.arena.address + self.plan.tensors["h"].offset)

    def test_each_type_arrives_as_itself(self):
        for dtype in [bool, np.int8, np.uint16, np.float16, np.int64, np.complex64]:
            self.assertEqual(np.from_dlpack(self.arena.tensor("x", dtype)).dtype, dtype)

    def test_an_array_keeps_its_arena(self):
        address = self.arena.address
        x = np.from_dlpack(self.arena.tensor("x"))
        del self.arena
        gc.collect()
        # The pool hands a freed block to the next arena of its size.
        second = memplan.Arena(self.plan)
        self.assertNotEqual(second.address, address)
        del x
        self.assertEqual(memplan.Arena(self.plan).address, address)

    def test_an_empty_arena(self):
        arena = memplan.Arena(memplan.pack([0], [1], [0]))
        self.assertEqual(np.from_dlpack(arena.tensor("0", "f32")).shape, (0,))

    def test_an_array_never_passes_its_tensor(self):
        for dtype, shape in [("f32", (9, 32)), ("f32", (-8, -32)), ("f64", (8, 32))]:
            with self.assertRaisesRegex(memplan.BadInputError, "has 1024 bytes"):
                self.arena.tensor("x", dtype, shape)
        for dtype in ["i4", np.dtype(">f4")]:
            with self.assertRaises(memplan.BadInputError):
                self.arena.tensor("x", dtype)
        with self.assertRaisesRegex(memplan.BadInputError, "extents"):
            self.arena.tensor("x", "u8", (1024, *[1] * 128))
        with self.assertRaisesRegex(KeyError, "no tensor 'w'"):
            self.arena.tensor("w")

    def test_a_misaligned_array_is_refused(self):
        arena = memplan.Arena(memplan.plan(memplan.Problem([0], [1], [8], offset=[1])))
        with self.assertRaisesRegex(memplan.BadInputError, "align=4"):
            arena.tensor("0", "f32")

    def test_devices_that_do_not_exist(self):
        with self.assertRaises(memplan.DeviceError):
            memplan.Arena(self.plan, "cuda:999")
        with self.assertRaisesRegex(memplan.BadInputError, "cuda:N"):
            memplan.Arena(self.plan, "gpu")
        found = memplan.devices()
        self.assertEqual(found.why_none is None, bool(found))


class GpuTest(unittest.TestCase):
    def test_the_driver_is_loaded_only_when_a_gpu_is_asked_for(self):
        lines = run_with_test_driver("""
            import memplan
            def has_driver():
                return "libcuda" in open("/proc/self/maps").read()
            memplan.Arena(memplan.pack([0], [1], [8]))
            print(has_driver())
            print(memplan.devices().gpus[0].device, has_driver())
        """)
        self.assertEqual(lines, ["False", "cuda:0 True"])

    def test_a_tensor_on_a_gpu_says_so(self):
        lines = run_with_test_driver("""
            import memplan
            tensor = memplan.Arena(memplan.pack([0], [1], [8]), "cuda").tensor("0")
            print(tensor.__dlpack_device__())
            print("dltensor" in repr(tensor.__dlpack__(stream=1, max_version=(1, 0))))
        """)
        self.assertEqual(lines, ["(2, 0)", "True"])
