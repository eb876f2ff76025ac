"""A backend for `torch.compile`. PyTorch is imported only when one is asked for."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from memplan import _native
from memplan._errors import BadInputError, Error, needing_extra
from memplan._inputs import Graph
from memplan._options import PlanOptions, for_planning
from memplan._plan import Plan
from memplan._planning import NoFit, plan
from memplan._worker import Worker

if TYPE_CHECKING:
    import torch

# Beyond this, much more time saves very little more.
_MOST_EXTRA_COST = "100%"


class BudgetError(Error):
    """No plan was found within the budget.

    A budget of `least_bytes` fits. It is proved that none below `lower_bound` does.
    """

    def __init__(self, budget: int, least_bytes: int, lower_bound: int) -> None:
        super().__init__(
            f"the step does not fit a budget of {_text_of(budget)}. The least that was found is "
            f"{_text_of(least_bytes)}, and it is proved that nothing below {_text_of(lower_bound)} "
            f'fits; give budget={least_bytes} or budget="least", or use a smaller batch'
        )
        self.budget, self.least_bytes, self.lower_bound = budget, least_bytes, lower_bound

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.budget, self.least_bytes, self.lower_bound)


class Backend:
    """What `backend` returns, for `torch.compile`. It keeps what it has planned."""

    __name__ = "memplan"

    _budget: int | Literal["least"] | None
    _costs: str
    _search: PlanOptions
    _planned: list[tuple[Graph, Plan]]

    def __init__(self, *_arguments: object, **_keywords: object) -> None:
        """Not for callers: `backend` returns these."""
        raise TypeError("only memplan makes a Backend; call memplan.torch.backend()")

    @property
    def plans(self) -> tuple[Plan, ...]:
        """One for each compilation so far. A plan's `arena_bytes` is the peak that it allows."""
        return tuple(found for _, found in self._planned)

    @property
    def graphs(self) -> tuple[Graph, ...]:
        """The graph of each of the `plans`, to plan for other budgets without compiling."""
        return tuple(graph for graph, _ in self._planned)

    def __call__(
        self, module: "torch.fx.GraphModule", example_inputs: Sequence[Any]
    ) -> Callable[..., Any]:
        """For `torch.compile` to call."""
        from memplan.torch._compile import compile_module

        return compile_module(module, example_inputs, self._plan, self._costs)

    def __repr__(self) -> str:
        return f"<memplan Backend with budget={self._budget!r}>"

    def _plan(self, graph: Graph) -> Plan:
        found = plan(graph, **self._search) if self._budget is None else self._fit(graph)
        self._planned.append((graph, found))
        return found

    def _fit(self, graph: Graph) -> Plan:
        options: PlanOptions = {**self._search, "order": "min-peak", "recompute": True}
        for_least: PlanOptions = {**options, "max_extra_cost": _MOST_EXTRA_COST}
        if not isinstance(self._budget, int):
            return plan(graph, **for_least)
        outcome = plan(graph, capacity=self._budget, **options)
        if not isinstance(outcome, NoFit):
            return outcome
        # This search does not depend on the budget, so the figure that it gives fits next time.
        least = plan(graph, **for_least)
        if least.arena_bytes > self._budget:
            raise BudgetError(self._budget, least.arena_bytes, outcome.lower_bound)
        return least


def backend(
    budget: int | str | None = None,
    *,
    costs: Literal["estimated", "measured"] = "estimated",
    effort: float | None = None,
    seed: int | None = None,
) -> Backend:
    """A backend for `torch.compile` that keeps one forward and backward pass within `budget`.

    It runs PyTorch's eager kernels, in an order and with the reruns that `plan` chooses. Results
    are bit for bit the same at every budget.

    `budget` is bytes, or text such as "3 GiB". It covers activations, outputs and the gradients
    of the pass. "least" asks for as little as can be found within twice the cost. With None,
    nothing is reordered or run again, and the plan tells the peak.

    `costs` is as for `to_graph`. `effort` and `seed` are as for `plan`.

    The call of the compiled model raises `BudgetError` if the budget is too small, and
    `BadInputError` if the model has a graph break or a size that depends on data.
    """
    with needing_extra("torch"):
        import memplan.torch._compile  # noqa: F401

    if costs not in ("estimated", "measured"):
        raise BadInputError(f'costs is {costs!r}; give "estimated" or "measured"')
    made = Backend.__new__(Backend)
    made._search = {"effort": effort, "seed": seed}
    for_planning(made._search, Worker())
    made._budget = None if budget is None else _read_budget(budget)
    made._costs, made._planned = costs, []
    return made


def _read_budget(budget: int | str) -> int | Literal["least"]:
    if budget == "least":
        return "least"
    options = _native.PlanOptions()
    try:
        options.set("capacity", str(budget))
    except BadInputError as error:
        raise BadInputError(f'budget is not a size, "least" or None: {error}') from None
    return options.capacity or 0


def _text_of(size: int) -> str:
    return f"{size} bytes" + (f" ({size / 2**20:.1f} MiB)" if size >= 2**20 else "")
