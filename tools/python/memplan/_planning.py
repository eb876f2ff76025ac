"""Planning, and comparing strategies."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, Unpack, overload

from numpy.typing import ArrayLike

from memplan import _native
from memplan._advice import settled_by
from memplan._errors import BadInputError, Diagnostic, Note, with_hints
from memplan._inputs import Input, Problem, Source, Use, input_of, read, unread, with_programs_read
from memplan._memory import Memories
from memplan._options import PlanOptions, SearchOptions, as_list, check_keywords, for_planning
from memplan._plan import Plan, report_html
from memplan._worker import Worker, warn

_FOR_GRAPHS_ONLY = {"aliasing", "input_policy", "order", "alias", "inputs"}


@dataclass(frozen=True, kw_only=True)
class NoFit:
    """No plan within the capacity. It is false, and its text says what is live at the peak.

    If `is_proved` is true, no plan can fit. Otherwise one may exist, and for a single arena
    `best_arena` is the smallest that was reached. The text names any options that were found to
    fit, and `diagnostic` has the same facts as data.
    """

    is_proved: bool
    lower_bound: int
    best_arena: int | None
    _text: str = field(repr=False)
    diagnostic: Diagnostic | None = field(default=None, repr=False)

    def __bool__(self) -> Literal[False]:
        return False

    def __str__(self) -> str:
        return self._text


def _plan_of(loaded: Input, native: _native.Plan) -> Plan:
    parts = loaded if isinstance(loaded, list) else [loaded]
    return Plan._wrap(native, tuple(part.source.absolute() for part in parts))


@overload
def plan(
    source: Source,
    *,
    capacity: None = None,
    memories: None = None,
    fit: None = None,
    **options: Unpack[PlanOptions],
) -> Plan: ...
@overload
def plan(
    source: Source,
    *,
    capacity: int | str | None = None,
    memories: Memories | None = None,
    fit: str | None = None,
    **options: Unpack[PlanOptions],
) -> Plan | NoFit: ...
def plan(
    source: Source,
    *,
    capacity: int | str | None = None,
    memories: Memories | None = None,
    fit: str | None = None,
    **options: Unpack[PlanOptions],
) -> Plan | NoFit:
    """Returns a verified plan, or a `NoFit` if none was found within `capacity` or `memories`.

    `source` is a `Graph`, a `Problem`, or the path of a model, graph file, lifetime CSV or profiler
    trace. An `InputFile` is one of those in memory. A list of graphs or files shares one arena.
    A `.pt2` file is read by `memplan.torch.to_graph`.

    A size may be text, such as "4 MiB". Passing None gives a keyword its default. `inplace_ops`,
    `align`, `alias` and `inputs` are old names that still work.

    For reading a file:
        dims: Sets dimensions, as {"batch": 8}. Text gives a range, as "1..2048", or an expression,
            as "past+seq". Lists make buckets, and each bucket takes one value from every list.
        where: Conditions that narrow the ranges, such as "past+seq<=2048".
        shapes: Shapes that the file lacks or has wrong, as {"data": (1, 3, 224, 224)}. A list of
            shapes makes buckets too. An extent may be a dimension, as in (1, "seq", 8).
        signature: Which signature of a TFLite model to plan, or "all". The default is the first.
        external: Glob patterns for the inputs and outputs that the caller owns.
        dynamic: Whether sizes that depend on data are left out ("list"), planned at their worst
            cases ("bound"), or an error ("refuse").
        ties: Outputs that end up in an input's place for the next run, such as a KV cache:
            {"present.*": "past.*"}.
        in_place_ops: The operator types that the executor can run in place.
        slices: Promises that the executor can skip copying contiguous joins, splits and slices.
        overlap_ops: A model's operator types whose kernels write their output in order.
        overlap_by: How much output those kernels finish at a time: a "row", or a "pixel".
        gaps: Use a table's column "gaps".
        trace_device: The device to read from a profiler trace: "cpu" or "cuda:N".

    For what the executor guarantees:
        alignment: Divides every offset. The default is 256, or 16 for TFLite and 1 for lifetimes.
        aliasing: "all", "views" or "none". The default is "views" for a model, and otherwise "all".
            PyTorch's pointwise operators run in place only if "all" is given.
        input_policy: "keep", or "reuse" to overwrite inputs after their last read. The default is
            "reuse" for TFLite, and otherwise "keep".
        order: "given", or "min-peak" to let memplan choose it.
        recompute: Operators may run again, to fit the `capacity` at the least extra cost.
        max_extra_cost: With `recompute`, a percentage such as "10%". Without a capacity, the aim
            is the least arena within it.

    For the hardware:
        memories: The memories, fastest first, as {"sram": "256 KiB", "dram": None} or a list of
            `Memory`. The aim is then the least traffic outside the first. Do not also give a
            `capacity`.
        reserved: Ranges that no tensor may take, each a `ReservedRange` or a text as "sram:0:64".

    For the search:
        strategy: One of `strategy_names()`. "auto" is the best.
        capacity: Stop at the first plan that fits.
        fit: Finds the largest value of this dimension that fits the capacity. The value is then in
            the plan's `dims`, or is the top of the dimension's range if it has one.
        effort: Multiplies the search's work. The default is 1, and 0 uses only heuristics.
        time_limit: Limits the search in seconds instead of by `effort`. Only then does the plan
            depend on the machine.
        threads: The default is 1, and 0 uses every core. The plan is the same for any number.
        seed: Varies the search.
        on_progress: Takes the best arena (0 before the first) and the lower bound, several times a
            second. Returning False takes the best plan so far.
    """
    check_keywords(options, PlanOptions.__optional_keys__)
    worker = Worker()
    planning = for_planning(options, worker, capacity, memories)
    source, loading = with_programs_read(source, options)
    given = unread(source, loading, worker)
    files = given if isinstance(given, _native.InputFiles) else None
    if fit is None:
        loaded = read(given, worker)
        outcome = worker.run(lambda: _native.plan(loaded, planning))
    else:
        if files is None:
            raise BadInputError(
                "fit reads a file at several sizes; give its path, unless it is a .pt2"
            )
        fitted = worker.run(lambda: _native.fit_dim(files, fit, planning))
        loaded, outcome = fitted.input, fitted.outcome
    if isinstance(source, Problem) and options.keys() & _FOR_GRAPHS_ONLY:
        warn(Note("aliasing, input_policy and order have no effect on lifetimes"))
    if isinstance(loaded, _native.Problem) and options.get("recompute"):
        warn(Note("recompute has no effect on lifetimes, which have no operators"))
    if (found := outcome.plan) is not None:
        return _plan_of(loaded, found)
    if files is None:
        # A PyTorch program marks the operators that must run once only if it is asked to.
        loaded = read(unread(source, loading, worker, Use.to_recompute(options)), worker)
    reread = files if fit is None else None
    explanation = worker.run(
        lambda: _native.explain_no_fit(reread, loaded, planning, outcome, settled_by(options))
    )
    return NoFit(
        is_proved=outcome.is_impossible,
        lower_bound=outcome.lower_bound,
        best_arena=None if outcome.is_impossible or memories else outcome.best_arena,
        _text=with_hints(explanation),
        diagnostic=Diagnostic._of(explanation),
    )


@overload
def pack(
    lower: ArrayLike,
    upper: ArrayLike,
    bytes: ArrayLike | None = None,
    *,
    size: ArrayLike | None = None,
    capacity: None = None,
    memories: None = None,
    **options: Unpack[PlanOptions],
) -> Plan: ...
@overload
def pack(
    lower: ArrayLike,
    upper: ArrayLike,
    bytes: ArrayLike | None = None,
    *,
    size: ArrayLike | None = None,
    capacity: int | str | None = None,
    memories: Memories | None = None,
    **options: Unpack[PlanOptions],
) -> Plan | NoFit: ...
def pack(
    lower: ArrayLike,
    upper: ArrayLike,
    bytes: ArrayLike | None = None,
    *,
    size: ArrayLike | None = None,
    capacity: int | str | None = None,
    memories: Memories | None = None,
    **options: Unpack[PlanOptions],
) -> Plan | NoFit:
    """Places buffers of `bytes[i]` that are live in [`lower[i]`, `upper[i]`).

    The plan's `offsets` are in the same order. It is short for `plan(Problem(...))`: use that for
    names, pins, or an alignment for each buffer. `size` is the old name of `bytes`.
    """
    problem = Problem(lower, upper, bytes, size=size)
    return plan(problem, capacity=capacity, memories=memories, **options)


def strategy_names() -> list[str]:
    """The names that `strategy` takes: memplan's own, and the rules of other frameworks."""
    return _native.strategy_names()


def strategies() -> list[str]:
    """The old name of `strategy_names`."""
    return strategy_names()


@dataclass(frozen=True, kw_only=True)
class Trial:
    """The result of one strategy: a verified `plan`, or else an `error`.

    `diagnostic` has that error as data.
    """

    plan: Plan | None
    error: str | None
    seconds: float
    diagnostic: Diagnostic | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class Comparison:
    """The `trials` by strategy, and a `lower_bound` that holds for all. It prints as a table.

    With several memories, `traffic_bound` is a lower bound on the traffic of every trial.
    """

    trials: Mapping[str, Trial]
    lower_bound: int
    _text: str
    _csv: str = ""
    _json: str = ""
    traffic_bound: int | None = None

    def csv(self) -> str:
        """A header, and a row for each strategy, as `memplan compare --format csv` prints."""
        return self._csv

    def json(self) -> str:
        """The same as JSON."""
        return self._json

    def html(self) -> str:
        """A page with the plans' maps side by side."""
        return report_html({name: each.plan for name, each in self.trials.items() if each.plan})

    def __repr__(self) -> str:
        return self._text


def compare(
    source: Source,
    *,
    strategies: Iterable[str] | None = None,
    baseline: str | None = None,
    memories: Memories | None = None,
    **options: Unpack[SearchOptions],
) -> Comparison:
    """Plans `source` with each of the `strategies`, or with all of them.

    The table shows what each saves against the strategy `baseline`. The other keywords are those of
    `plan`, and each strategy has the whole effort or time limit.
    """
    check_keywords(options, SearchOptions.__optional_keys__)
    names = None if strategies is None else as_list(strategies)
    worker = Worker()
    planning = for_planning(options, worker, memories=memories)
    loaded = input_of(source, options)
    done = worker.run(lambda: _native.compare(loaded, names, baseline or "", planning, worker.link))
    trials = {trial.strategy: _trial_from(loaded, trial) for trial in done.trials}
    table = done.text().rstrip()
    footnote = source._footnote() if isinstance(source, Problem) else ""
    text = f"{table}\n{footnote}".rstrip()
    return Comparison(
        trials=trials,
        lower_bound=done.lower_bound,
        traffic_bound=done.traffic_bound,
        _text=text,
        _csv=done.csv(),
        _json=done.json(),
    )


def _trial_from(loaded: Input, native: _native.Trial) -> Trial:
    found = None if native.plan is None else _plan_of(loaded, native.plan)
    why = None if native.error is None else Diagnostic._of(native.error)
    error = None if why is None else why.message
    return Trial(plan=found, error=error, seconds=native.seconds, diagnostic=why)
