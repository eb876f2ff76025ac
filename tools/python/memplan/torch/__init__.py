"""PyTorch programs as graphs, training within a budget, and CUDA memory snapshots as lifetimes.

All but `load_snapshot` need the extra `memplan[torch]`.
"""

from memplan.torch._backend import Backend, BudgetError, backend
from memplan.torch._graph import TorchGraph, to_graph
from memplan.torch._snapshot import Snapshot, load_snapshot
from memplan.torch._training import TrainingStep, training_step

__all__ = [
    "Backend",
    "BudgetError",
    "Snapshot",
    "TorchGraph",
    "TrainingStep",
    "backend",
    "load_snapshot",
    "to_graph",
    "training_step",
]

for _name in __all__:
    globals()[_name].__module__ = __name__
