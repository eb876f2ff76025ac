"""Verifying any tool's plan, and making a `Plan` of its offsets."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import SupportsIndex, Unpack

from memplan import _native
from memplan._errors import Diagnostic
from memplan._files import File, is_file, native_file
from memplan._inputs import Input, Source, Use, input_of, unread, with_programs_read
from memplan._memory import Memories
from memplan._options import (
    Assumptions,
    Guarantees,
    LoadOptions,
    check_keywords,
    for_planning,
    read_count,
)
from memplan._plan import Plan, native_of
from memplan._worker import Worker


@dataclass(frozen=True, kw_only=True)
class Violation(Diagnostic):
    """One way in which a plan is wrong. The `message` names the tensors and the operator."""


def verify(
    source: Source,
    plan: Plan | File | None = None,
    *,
    memories: Memories | None = None,
    **options: Unpack[Assumptions],
) -> list[Violation]:
    """Checks any tool's plan of `source`. Returns the first violations, or none if it is safe.

    Without a `plan`, the source must be a TFLite model that carries its own plan.

    It takes the keywords of `plan` for reading a file, and `alignment`, `aliasing`, `input_policy`,
    `memories` and `reserved`. Each one that is left out takes its value from the plan.
    """
    check_keywords(options, Assumptions.__optional_keys__)
    worker = Worker()
    guarantees = for_planning(options, worker, memories=memories)
    source, loading = with_programs_read(source, options)
    judged = _judged(plan)

    def judge(given: Input | _native.InputFiles) -> list[Violation]:
        found = worker.run(lambda: _native.verify(given, judged, guarantees))
        return [Violation._of(violation) for violation in found]

    # A PyTorch program's graph depends on the options that it was planned with, and the plan's
    # fingerprint tells which. Another tool's plan has none, so it is judged by the first.
    asked = Use.of(options).may_overwrite
    uses = [Use(once, in_place) for in_place in (asked, not asked) for once in (True, False)]
    first = unread(source, loading, worker, uses[0])
    violations = judge(first)
    for use in uses[1:] if isinstance(first, list) else []:
        if _is_stale(violations) and (other := unread(source, loading, worker, use)) != first:
            verdict = judge(other)
            violations = violations if _is_stale(verdict) else verdict
    return violations


def _is_stale(violations: list[Violation]) -> bool:
    return any(violation.code == "stale_plan" for violation in violations)


def _judged(plan: Plan | File | None) -> _native.Plan | _native.InputFile | _native.EmbeddedPlan:
    if plan is None:
        return _native.EmbeddedPlan()
    return native_file(plan) if is_file(plan) else native_of(plan)


class PlanBuilder:
    """Makes a `Plan` from another planner's offsets. Its safety is not checked: `verify` it.

    It takes a source and the keywords for reading a file, as `plan` does. In each call, `graph`
    says which of the source's graphs is meant.
    """

    def __init__(self, source: Source, **options: Unpack[LoadOptions]) -> None:
        check_keywords(options, LoadOptions.__optional_keys__)
        self._native = _native.PlanBuilder(input_of(source, options))

    def place(
        self,
        name: str,
        offset: SupportsIndex,
        *,
        bytes: SupportsIndex | None = None,
        memory: SupportsIndex = 0,
        graph: int = 0,
    ) -> None:
        """Places a tensor, a buffer or "OPERATOR:workspace". Views must be placed too.

        `bytes` defaults to the source's size. It is required for a workspace that holds a body.
        `memory` is an index into the `memories` that `build` is given.
        """
        size = None if bytes is None else read_count("bytes", bytes)
        start = read_count("offset", offset)
        self._native.place(str(name), start, size, read_count("graph", graph))
        if index := read_count("memory", memory):
            self._native.set_memory(str(name), index, read_count("graph", graph))

    def set_order(self, order: Iterable[SupportsIndex], *, graph: int = 0) -> None:
        """Gives the operators' indices in the order that they run. The default is as listed."""
        indices = [read_count("order", index) for index in order]
        self._native.set_order(indices, read_count("graph", graph))

    def build(
        self,
        *,
        strategy: str = "",
        arena_bytes: int | None = None,
        memories: Memories | None = None,
        **options: Unpack[Guarantees],
    ) -> Plan:
        """Returns the plan. `strategy` is the planner's name.

        The default arena ends with the highest tensor, rounded up to `alignment`, whose default is
        1. `aliasing` and `input_policy` have the defaults that they have in `plan`.
        """
        check_keywords(options, Guarantees.__optional_keys__)
        arena = None if arena_bytes is None else read_count("arena_bytes", arena_bytes)
        settings = for_planning(options, Worker(), memories=memories)
        return Plan._wrap(self._native.build(strategy, arena, settings))
