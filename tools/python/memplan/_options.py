"""The keywords that the calls share, and their translation for the library."""

import difflib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Literal, SupportsIndex, TypedDict

import numpy as np

from memplan import _native
from memplan._errors import BadInputError
from memplan._worker import Worker


class LoadOptions(TypedDict, total=False):
    dims: Mapping[str, SupportsIndex | Sequence[SupportsIndex]] | None
    shapes: Mapping[str, Sequence[SupportsIndex] | str] | None
    external: Sequence[str] | None
    inplace_ops: Sequence[str] | None
    trace_device: str | None


class Assumptions(LoadOptions, total=False):
    align: int | str | None
    alias: Literal["all", "views", "none"] | None
    inputs: Literal["keep", "reuse"] | None


class SearchOptions(Assumptions, total=False):
    order: Literal["given", "min-peak"] | None
    effort: float | None
    time_limit: float | str | None
    threads: int | None
    seed: int | None
    on_progress: Callable[[int, int], object] | None


class PlanOptions(SearchOptions, total=False):
    strategy: str | None


def refuse_unknown(options: Iterable[str], known: Iterable[str]) -> None:
    """Does for `**options` what Python does for named parameters."""
    for name in options:
        if name not in known:
            close = difflib.get_close_matches(name, known, n=1)
            remedy = f"did you mean '{close[0]}'?" if close else f"use {', '.join(sorted(known))}"
            raise TypeError(f"unexpected keyword '{name}'; {remedy}")


@contextmanager
def _reading(keyword: str) -> Iterator[None]:
    """Puts the keyword in front of an error about its value."""
    try:
        yield
    except (BadInputError, TypeError) as error:
        raise BadInputError(f"{keyword}: {error}") from None


def read_count(keyword: str, value: object) -> int:
    with _reading(keyword):
        return _native.parse_count(str(value))


def as_list(names: Iterable[str]) -> list[str]:
    """One name alone is not a list of its letters."""
    return [names] if isinstance(names, str) else [str(name) for name in names]


def buckets_of(options: LoadOptions) -> list[dict[str, int]]:
    """Lists are zipped, and a single value holds in every bucket."""
    lists = {}
    for name, given in (options.get("dims") or {}).items():
        values = np.ravel(np.asarray(given, dtype=object))
        lists[str(name)] = [read_count(f"dims[{name!r}]", value) for value in values]
    lengths = {len(values) for values in lists.values()} - {1}
    if len(lengths) > 1 or 0 in lengths:
        raise BadInputError("dims: lists are zipped, so make them equally long and not empty")
    return [
        {name: values[bucket % len(values)] for name, values in lists.items()}
        for bucket in range(max(lengths, default=1))
    ]


def _shape_text(shape: Sequence[SupportsIndex] | str) -> str:
    return shape if isinstance(shape, str) else "x".join(str(extent) for extent in shape)


def for_loading(options: LoadOptions, worker: Worker) -> _native.LoadOptions:
    native = _native.LoadOptions()
    for tensor, shape in (options.get("shapes") or {}).items():
        with _reading(f"shapes[{tensor!r}]"):
            native.add_shape(tensor, _shape_text(shape))
    native.external = as_list(options.get("external") or [])
    if (types := options.get("inplace_ops")) is not None:
        native.in_place_ops = as_list(types)
    native.trace_device = str(options.get("trace_device") or "").lower()
    worker.link.attach_to_loading(native)
    return native


def for_planning(
    options: PlanOptions, worker: Worker, capacity: int | str | None = None
) -> _native.PlanOptions:
    if options.get("effort") is not None and options.get("time_limit") is not None:
        raise BadInputError("time_limit replaces effort; give only one of them")

    native = _native.PlanOptions()
    # The library reads each value as it reads the flag of the same name.
    setters = {
        "strategy": native.set_strategy,
        "align": native.set_align,
        "capacity": native.set_capacity,
        "alias": native.set_alias,
        "inputs": native.set_inputs,
        "order": native.set_order,
        "effort": native.set_effort,
        "time_limit": native.set_time_limit,
        "threads": native.set_threads,
        "seed": native.set_seed,
    }
    for keyword, value in {**options, "capacity": capacity}.items():
        if keyword in setters and value is not None:
            with _reading(keyword):
                setters[keyword](str(value))

    on_progress = options.get("on_progress")
    worker.has_callback = on_progress is not None
    worker.link.attach_to_planning(native, None if on_progress is None else _asking(on_progress))
    return native


def _asking(on_progress: Callable[[int, int], object]) -> Callable[[int, int], bool]:
    if not callable(on_progress):
        raise TypeError("on_progress must be a function of the best arena and the lower bound")

    def may_go_on(best_arena: int, lower_bound: int) -> bool:
        answer = on_progress(best_arena, lower_bound)
        return answer is not False and answer is not np.False_

    return may_go_on
