"""The parts of a program's graph that are there only for the options that need them.

Permissions to run in place, and marks on what must run once, enter a graph's fingerprint. Were they
always there, the plans that the first release stored would be stale, and its executors would get
in-place plans without asking.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from memplan._inputs import Graph, Use


@dataclass(frozen=True)
class Variants:
    """`load` makes a graph of a description. The other two go by the names of operators."""

    description: dict[str, Any]
    load: Callable[[dict[str, Any]], Graph]
    single_runs: set[str]
    permissions: dict[str, dict[str, list[str]]]

    def needed(self, use: Use) -> Use:
        """Without what would change nothing."""
        return Use(
            may_recompute=use.may_recompute and bool(self.single_runs),
            may_overwrite=use.may_overwrite and bool(self.permissions),
        )

    def graph_for(self, use: Use) -> Graph:
        operators = [dict(operator) for operator in self.description["ops"]]
        for operator in operators:
            name = operator["name"]
            if use.may_recompute and name in self.single_runs:
                operator["recompute"] = False
            if use.may_overwrite and name in self.permissions:
                operator["inplace"] = self.permissions[name] | operator["inplace"]
        return self.load(self.description | {"ops": operators})


def load_fixed(description: dict[str, Any]) -> Graph:
    return Graph(**description)
