"""A static memory planner: every tensor of a graph gets an offset in one arena.

    >>> import memplan
    >>> plan = memplan.pack(lower=[0, 1, 2], upper=[2, 3, 4], bytes=[96, 72, 96])
    >>> plan.arena_bytes
    168

`plan` takes a model, a graph or a table of lifetimes; `Arena` allocates what a plan describes.
"""

from memplan import _native
from memplan._advice import Advice, Lever, advise
from memplan._arena import Arena, ArenaTensor, Devices, Gpu, devices
from memplan._domain import DimDomain
from memplan._errors import BadInputError, DeviceError, Diagnostic, Error, Note, WrongPlanError
from memplan._files import InputFile
from memplan._inputs import Graph, Problem, load_graph, load_problem
from memplan._memory import Memory, PlannedMemory, ReservedRange
from memplan._plan import (
    Alias,
    Copy,
    Placement,
    Plan,
    PlannedGraph,
    Recomputation,
    Step,
    load_plan,
    parse_plan,
    report_html,
    save_offsets,
)
from memplan._planning import (
    Comparison,
    NoFit,
    Trial,
    compare,
    pack,
    plan,
    strategies,
    strategy_names,
)
from memplan._tflite_micro import MicroModel
from memplan._verifying import PlanBuilder, Violation, verify

__version__: str = _native.version

__all__ = [
    "Advice",
    "Alias",
    "Arena",
    "ArenaTensor",
    "BadInputError",
    "Comparison",
    "Copy",
    "DeviceError",
    "Devices",
    "Diagnostic",
    "DimDomain",
    "Error",
    "Gpu",
    "Graph",
    "InputFile",
    "Lever",
    "Memory",
    "MicroModel",
    "NoFit",
    "Note",
    "Placement",
    "Plan",
    "PlanBuilder",
    "PlannedGraph",
    "PlannedMemory",
    "Problem",
    "Recomputation",
    "ReservedRange",
    "Step",
    "Trial",
    "Violation",
    "WrongPlanError",
    "advise",
    "compare",
    "devices",
    "load_graph",
    "load_plan",
    "load_problem",
    "pack",
    "parse_plan",
    "plan",
    "report_html",
    "save_offsets",
    "strategies",
    "strategy_names",
    "verify",
]

# Tracebacks and pickles should not name the private modules, which may move.
for _name in __all__:
    globals()[_name].__module__ = __name__
