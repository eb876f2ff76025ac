"""The Python package on a real GPU, against PyTorch there."""

import gc
import importlib.util
import tempfile
import unittest
import warnings
from pathlib import Path

import test_torch
import test_torch_backend
import torch
from models import MODELS
from test_torch_backend import peak_of, training_models
from torch.export import export
from torch.fx.experimental.proxy_tensor import make_fx
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import scaled_dot_product_attention
from torch.utils.checkpoint import checkpoint

import memplan
from memplan.torch import load_snapshot, to_graph

needs_gpu = unittest.skipUnless(torch.cuda.is_available(), "PyTorch finds no GPU")


@needs_gpu
class ExecutionOnGpuTest(test_torch.ExecutionTest):
    device = "cuda:0"

    def setUp(self):
        super().setUp()
        # cuDNN may choose its kernel by an address, and TF32 kernels round differently.
        self.enterContext(torch.backends.cudnn.flags(True, deterministic=True, allow_tf32=False))

    def test_training_through_each_attention_kernel(self):
        kernels = SDPBackend.EFFICIENT_ATTENTION, SDPBackend.FLASH_ATTENTION
        for kernel in *kernels, SDPBackend.CUDNN_ATTENTION:
            for dropout in 0, 0.1:
                with self.subTest(kernel.name, dropout=dropout), sdpa_kernel(kernel):
                    self.check_attention(dropout)

    def check_attention(self, dropout):
        def step(x):
            h = x.sin()
            loss = scaled_dot_product_attention(h, h.cos(), h, dropout_p=dropout).sum()
            return loss, torch.autograd.grad(loss, x)

        x = torch.randn(2, 4, 48, 64, dtype=torch.float16, requires_grad=True)
        module = make_fx(step)(x)
        self.check(module, [x], to_graph(module), lambda: step(x))


@needs_gpu
class TrainingOnGpuTest(test_torch_backend.ModelTest):
    device = "cuda"

    def setUp(self):
        super().setUp()
        # Several of the GPU's backward kernels otherwise add in any order.
        torch.use_deterministic_algorithms(True)
        self.addCleanup(torch.use_deterministic_algorithms, False)

    def test_the_measured_peak_is_the_allocators_own(self):
        workload = training_models.gpt2(tokens=128, layers=3, width=64).on(self.device)
        batch = workload.batch()

        def step():
            checkpoint(workload.model, **batch, use_reentrant=False).loss.backward()
            workload.model.zero_grad()

        step()  # The first one also makes workspaces that stay.
        torch.cuda.reset_peak_memory_stats()
        used_before = torch.cuda.memory_allocated()
        peak = peak_of(step, self.device)
        self.assertEqual(peak.total, torch.cuda.max_memory_allocated() - used_before)


@needs_gpu
class ArenaOnGpuTest(unittest.TestCase):
    def setUp(self):
        self.plan = memplan.pack([0, 0], [1, 1], [64 << 20, 4096], alignment=256)

    def test_the_gpu_is_the_one_that_pytorch_sees(self):
        gpu, properties = memplan.devices().gpus[0], torch.cuda.get_device_properties(0)
        self.assertEqual(gpu.name, properties.name)
        self.assertEqual(gpu.memory_bytes, properties.total_memory)
        self.assertEqual(gpu.compute_capability, (properties.major, properties.minor))

    def test_a_tensor_keeps_its_arena_and_then_frees_it(self):
        torch.ones(1, device="cuda").fill_(2).item()  # Loading these kernels takes memory too.
        arena = memplan.Arena(self.plan, "cuda:0")
        tensor = torch.from_dlpack(arena.tensor("0", "f32"))
        self.assertEqual(tensor.data_ptr(), arena.address + self.plan.tensors["0"].offset)
        del arena
        gc.collect()
        self.assertEqual(tensor.fill_(3)[-1].item(), 3)

        free_before, _ = torch.cuda.mem_get_info()
        del tensor
        free_after, _ = torch.cuda.mem_get_info()
        self.assertGreaterEqual(free_after - free_before, self.plan.arena_bytes)

    @unittest.skipUnless(importlib.util.find_spec("cupy"), "CuPy is not installed")
    def test_cupy_and_pytorch_share_the_bytes(self):
        import cupy

        place = memplan.Arena(self.plan, "cuda:0").tensor("1", "i32")
        torch.from_dlpack(place).copy_(torch.arange(1024))
        self.assertEqual(cupy.from_dlpack(place).get().tolist(), list(range(1024)))

    def test_too_large_an_arena_is_refused_and_the_gpu_stays_usable(self):
        too_much = 2 * memplan.devices().gpus[0].memory_bytes
        with self.assertRaisesRegex(memplan.DeviceError, str(too_much)):
            memplan.Arena(memplan.pack([0], [1], [too_much]), "cuda:0")
        self.assertEqual(torch.ones(4, device="cuda").sum().item(), 4)

    def test_an_arena_destroyed_during_pytorchs_capture_does_not_break_it(self):
        counter = torch.from_dlpack(memplan.Arena(self.plan, "cuda:0").tensor("1", "i32"))
        counter.zero_().add_(1)
        other = memplan.Arena(self.plan, "cuda:0")
        captured = torch.cuda.CUDAGraph()
        with torch.cuda.graph(captured):
            counter.add_(1)
            del other
            counter.add_(1)
        captured.replay()
        captured.replay()
        self.assertEqual(counter.unique().tolist(), [5])

    def test_the_arena_is_on_the_device_of_the_graph(self):
        model, (x,) = MODELS["Transformer"]()
        with warnings.catch_warnings(action="ignore", category=memplan.Note):
            graph = to_graph(export(model.cuda(), (x.cuda(),)))
        arena = memplan.Arena(memplan.plan(graph), "cuda:0")
        self.assertEqual(graph.tensor(arena, graph.outputs[0]).device, torch.device("cuda:0"))


@needs_gpu
class RecordingTest(unittest.TestCase):
    """What memplan reads from a recorded step, against the allocator's own counters."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(warnings.catch_warnings(action="ignore", category=memplan.Note))

    def training_steps(self):
        for name, make in MODELS.items():
            model, (x,) = make()
            model, batch = model.train().cuda(), torch.cat([x] * 96).cuda()

            def step(model=model, batch=batch):
                model(batch).square().mean().backward()
                model.zero_grad()
                torch.cuda.synchronize()

            yield name, step

    def test_the_simulated_allocator_reserves_what_the_real_one_does(self):
        path = self.folder / "step.pickle"
        for name, step in self.training_steps():
            # The simulation starts empty, and so does the cache of a new stream.
            stream = torch.cuda.Stream()
            torch.cuda.synchronize()
            with self.subTest(name), torch.cuda.stream(stream):
                torch.cuda.memory._record_memory_history()
                reserved_before = torch.cuda.memory_reserved()
                step()
                reserved = torch.cuda.memory_reserved() - reserved_before
                torch.cuda.memory._dump_snapshot(str(path))
                torch.cuda.memory._record_memory_history(None)

                snapshot = load_snapshot(path, stream=stream.cuda_stream)
                simulated = memplan.plan(snapshot, strategy="pytorch").arena_bytes
                planned = memplan.plan(snapshot).arena_bytes
                print(f"{name:12} real {reserved:,}  simulated {simulated:,}  plan {planned:,}")
                self.assertEqual(snapshot.peak_reserved_bytes, reserved)
                self.assertEqual(simulated, reserved)

    def test_a_profiler_trace_has_the_allocators_peak(self):
        path = self.folder / "step.json.gz"
        for name, step in self.training_steps():
            with self.subTest(name):
                step()  # The first one also makes workspaces that stay.
                torch.cuda.reset_peak_memory_stats()
                used_before = torch.cuda.memory_allocated()
                with torch.profiler.profile(profile_memory=True) as profile:
                    step()
                peak = torch.cuda.max_memory_allocated() - used_before
                profile.export_chrome_trace(str(path))
                self.assertEqual(memplan.plan(path, effort=0.01).lower_bound, peak)
