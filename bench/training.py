"""Peak memory and step time of training: memplan beside PyTorch's two ways to recompute.

It needs torch and transformers. Every contestant runs PyTorch's eager kernels, on one thread of
the CPU or on a GPU.
"""

import argparse
import copy
import functools
import operator
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

import torch
from measure import print_header, print_row
from torch.utils.checkpoint import checkpoint
from torch_memory import Peak, peak_of
from training_models import GPU_WORKLOADS, WORKLOADS, Workload

import memplan.torch

MOST_ATTEMPTS = 5


@dataclass
class Contestant:
    """`rival` is the one whose peak it was given."""

    name: str
    step: Callable[[], None]
    peak: Peak
    planned: int | None = None
    rival: "Contestant | None" = None
    seconds: list[float] = field(default_factory=list)


def enter(name: str, model: Any, batch: dict[str, torch.Tensor]) -> Contestant:
    device = batch["labels"].device.type

    def step() -> None:
        outputs = model(**batch)
        outputs.loss.backward()
        model.zero_grad()
        torch.get_device_module(device).synchronize()

    step()  # This one compiles.
    return Contestant(name, step, peak_of(step, device))


def with_checkpoints(workload: Workload, batch: dict[str, torch.Tensor]) -> Contestant:
    model, blocks = copy.deepcopy((workload.model, workload.blocks))
    for block in blocks:
        block.forward = functools.partial(checkpoint, block.forward, use_reentrant=False)
    return enter("`checkpoint` on every block", model, batch)


def with_partitioner(
    workload: Workload, batch: dict[str, torch.Tensor], share: float
) -> Contestant:
    # Dynamo would reuse another share's graph if the backends were equal.
    backend = functools.partial(torch._dynamo.lookup_backend("aot_eager"))
    model = torch.compile(workload.model, backend=backend, fullgraph=True)
    with torch._functorch.config.patch(activation_memory_budget=share):
        return enter(f"`activation_memory_budget={share}`", model, batch)


def with_memplan(
    workload: Workload,
    batch: dict[str, torch.Tensor],
    rival: Contestant,
    costs: Literal["estimated", "measured"],
) -> Contestant:
    """A budget leaves out kernels' temporaries, so it is lowered until the whole peak is met."""
    budget = rival.peak.total
    for _ in range(MOST_ATTEMPTS):
        backend = memplan.torch.backend(budget, costs=costs)
        model = torch.compile(workload.model, backend=backend, fullgraph=True)
        contestant = enter(f"memplan at that peak, {costs} costs", model, batch)
        contestant.planned, contestant.rival = backend.plans[0].arena_bytes, rival
        excess = contestant.peak.total - rival.peak.total
        if excess <= 0:
            break
        budget = contestant.planned - excess
    return contestant


def race(contestants: list[Contestant], rounds: int, clock: Callable[[], float]) -> None:
    """Taking turns, in alternating directions, spreads any disturbance over all of them."""
    for index in range(rounds):
        for contestant in contestants if index % 2 else reversed(contestants):
            start = clock()
            contestant.step()
            contestant.seconds.append(clock() - start)


def mib(size: int | None) -> str:
    return "" if size is None else f"{size / 2**20:.1f}"


def report(model: str, contestant: Contestant) -> None:
    median = statistics.median(contestant.seconds)
    changes = ["", ""]
    if rival := contestant.rival:
        by_round = map(operator.truediv, contestant.seconds, rival.seconds)
        ratios = median / statistics.median(rival.seconds), statistics.median(by_round)
        changes = [f"{ratio - 1:+.1%}" for ratio in ratios]
    sizes = contestant.peak.total, contestant.peak.tensors, contestant.planned
    print_row(model, contestant.name, *map(mib, sizes), f"{median * 1000:.0f}", *changes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", choices=WORKLOADS, default=list(WORKLOADS))
    parser.add_argument("--shares", nargs="+", type=float, default=[0.5])
    parser.add_argument(
        "--costs", nargs="+", choices=["estimated", "measured"], default=["estimated", "measured"]
    )
    parser.add_argument("--rounds", type=int, default=31)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    arguments = parser.parse_args()
    on_gpu = arguments.device == "cuda"
    workloads = GPU_WORKLOADS if on_gpu else WORKLOADS
    torch.set_num_threads(1)
    # Each backend is one more compilation of the same code.
    torch._dynamo.config.recompile_limit = 256

    titles = "Peak, MiB", "Without temporaries", "Plan", "Step, ms", "Change", "By round"
    print_header("Model", "Method", *titles)
    for name in arguments.models:
        torch.manual_seed(0)
        workload = workloads[name]().on(arguments.device)
        batch = workload.batch()
        rivals = [with_checkpoints(workload, batch)]
        rivals += [with_partitioner(workload, batch, share) for share in arguments.shares]
        contestants = [enter("Eager, no recomputation", workload.model, batch)]
        for rival in rivals:
            ours = [with_memplan(workload, batch, rival, costs) for costs in arguments.costs]
            contestants += [rival, *ours]
        race(contestants, arguments.rounds, time.perf_counter if on_gpu else time.process_time)
        for contestant in contestants:
            report(name, contestant)


if __name__ == "__main__":
    main()
