"""What each option would save, found by planning with it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Unpack

from memplan import _native
from memplan._inputs import Source, Use, unread
from memplan._memory import Memories
from memplan._options import PlanOptions, as_list, check_keywords, for_planning
from memplan._worker import Worker


@dataclass(frozen=True, kw_only=True)
class Lever:
    """Options that may shrink the arena, and the plan that they gave.

    `options` are keywords of `plan`, which add to your own or replace them. `duties` say what the
    executor must do for that plan to be safe.
    """

    options: Mapping[str, Any]
    duties: tuple[str, ...]
    arena_bytes: int
    extra_cost_percent: float | None


@dataclass(frozen=True, kw_only=True, repr=False)
class Advice:
    """The arena as it is, and the `levers` that apply, from the smallest arena on.

    `combined` is several at once, if that saves more. With a capacity, `fitting` is a set that fits
    and of which none can be left out, or None if none was found. It prints as a table.
    """

    arena_bytes: int
    levers: tuple[Lever, ...]
    combined: Lever | None
    fitting: Lever | None
    _done: _native.Advice = field(compare=False)

    def html(self) -> str:
        """The report of the plan as it is, with this table in it."""
        return self._done.html()

    def __repr__(self) -> str:
        return self._done.text().rstrip()


def advise(
    source: Source,
    *,
    capacity: int | str | None = None,
    memories: Memories | None = None,
    **options: Unpack[PlanOptions],
) -> Advice:
    """Plans `source` with each option that could shrink its arena, and finds those that fit.

    It takes the keywords of `plan`, and changes none that you give. Ties, slices, overlaps and
    smaller dimensions are tried only for files, since they are options for reading one.
    """
    check_keywords(options, PlanOptions.__optional_keys__)
    worker = Worker()
    planning = for_planning(options, worker, capacity, memories)
    # A PyTorch program then marks the operators that must run once.
    given = unread(source, options, worker, Use.to_recompute(options))
    done = worker.run(lambda: _native.advise(given, planning, settled_by(options)))

    def lever_from(native: _native.Lever) -> Lever:
        return Lever(
            options={name: _keyword_value(name, text, options) for name, text in native.options},
            duties=tuple(native.duties),
            arena_bytes=native.arena_bytes,
            extra_cost_percent=native.extra_cost_percent,
        )

    return Advice(
        arena_bytes=done.arena_bytes,
        levers=tuple(map(lever_from, done.levers)),
        combined=None if done.combined is None else lever_from(done.combined),
        fitting=None if done.fitting is None else lever_from(done.fitting),
        _done=done,
    )


def settled_by(options: Mapping[str, object]) -> list[str]:
    """These may have been given their default values, which the library cannot tell."""
    names = "order", "recompute", "slices", "gaps", "ties", "overlap_ops", "effort"
    return [name for name in names if options.get(name) is not None]


def _keyword_value(name: str, text: str, given: Mapping[str, Any]) -> Any:
    left, _, right = text.rpartition("=")
    if name == "dims":
        return {**(given.get("dims") or {}), left: int(right)}
    if name == "where":
        return [*as_list(given.get("where") or []), text]
    if name == "ties":
        return {left: right}
    if name == "overlap_ops":
        return text.split(",")
    if name == "effort":
        return float(text)
    return text or True
