"""PyTorch programs as graphs, and CUDA memory snapshots as lifetimes.

`to_graph` needs the extra `memplan[torch]`. `load_snapshot` does not.
"""

from memplan.torch._graph import TorchGraph, to_graph
from memplan.torch._snapshot import Snapshot, load_snapshot

__all__ = ["Snapshot", "TorchGraph", "load_snapshot", "to_graph"]

for _name in __all__:
    globals()[_name].__module__ = __name__
