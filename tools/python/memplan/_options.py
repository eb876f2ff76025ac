"""The keywords that the calls share, and their translation for the library."""

import difflib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Literal, SupportsIndex, TypeAlias, TypedDict, cast

import numpy as np
from numpy.typing import ArrayLike

from memplan import _native
from memplan._errors import BadInputError
from memplan._memory import Memories, ReservedRange, memory_texts
from memplan._worker import Worker

Dim: TypeAlias = SupportsIndex | str
Shape: TypeAlias = Sequence[Dim] | str
Aliasing: TypeAlias = Literal["all", "views", "none"]
InputPolicy: TypeAlias = Literal["keep", "reuse"]

# The first release's keywords, and those of C and C++, which have taken their place.
_RENAMED = {
    "align": "alignment",
    "alias": "aliasing",
    "inputs": "input_policy",
    "inplace_ops": "in_place_ops",
}


class LoadOptions(TypedDict, total=False):
    dims: Mapping[str, Dim | Sequence[Dim]] | None
    where: Sequence[str] | None
    shapes: Mapping[str, Shape | Sequence[Shape]] | None
    dynamic: Literal["list", "bound", "refuse"] | None
    signature: str | None
    external: Sequence[str] | None
    ties: Mapping[str, str] | Sequence[str] | None
    in_place_ops: Sequence[str] | None
    inplace_ops: Sequence[str] | None
    slices: bool | None
    overlap_ops: Sequence[str] | None
    overlap_by: Literal["row", "pixel"] | None
    gaps: bool | None
    trace_device: str | None


class Guarantees(TypedDict, total=False):
    alignment: int | str | None
    aliasing: Aliasing | None
    input_policy: InputPolicy | None
    align: int | str | None
    alias: Aliasing | None
    inputs: InputPolicy | None


class Assumptions(LoadOptions, Guarantees, total=False):
    reserved: Sequence[ReservedRange | str] | None


class SearchOptions(Assumptions, total=False):
    order: Literal["given", "min-peak"] | None
    recompute: bool | None
    max_extra_cost: float | str | None
    effort: float | None
    time_limit: float | str | None
    threads: int | None
    seed: int | None
    on_progress: Callable[[int, int], object] | None


class PlanOptions(SearchOptions, total=False):
    strategy: str | None


def check_keywords(options: Mapping[str, object], known: Iterable[str]) -> None:
    """Does for `**options` what Python does for named parameters."""
    for name in options:
        if name not in known:
            current = sorted(each for each in known if each not in _RENAMED)
            close = difflib.get_close_matches(name, known, n=1)
            remedy = f"did you mean '{close[0]}'?" if close else f"use {', '.join(current)}"
            raise TypeError(f"unexpected keyword '{name}'; {remedy}")
    for old, new in _RENAMED.items():
        if options.get(old) is not None and options.get(new) is not None:
            raise TypeError(f"'{old}' is the old name of '{new}'; give only '{new}'")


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


def read_point(dims: Mapping[str, SupportsIndex]) -> dict[str, int]:
    return {str(name): read_count(f"dims[{name!r}]", value) for name, value in dims.items()}


def as_list(names: Iterable[object]) -> list[str]:
    """One name alone is not a list of its letters."""
    return [names] if isinstance(names, str) else [str(name) for name in names]


def _zip_buckets(options: LoadOptions, files: _native.InputFiles) -> None:
    """Lists are zipped, and a single value holds in every bucket."""
    for name, given in (options.get("dims") or {}).items():
        values = np.ravel(np.asarray(given, dtype=object))
        texts = [_dim_text(name, value) for value in values]
        with _reading("dims"):
            files.zip_dim(str(name), texts)
    for tensor, shapes in (options.get("shapes") or {}).items():
        with _reading(f"shapes[{tensor!r}]"):
            files.zip_shape(tensor, _shapes_text(shapes))


def _dim_text(name: str, value: object) -> str:
    return value if isinstance(value, str) else str(read_count(f"dims[{name!r}]", value))


def _shapes_text(shapes: Shape | Sequence[Shape]) -> str:
    """One shape, or one for each bucket, as the command line takes them."""
    if isinstance(shapes, str):
        return shapes
    items = list(shapes)
    has_number = any(isinstance(item, int | np.integer) for item in items)
    if any(_is_whole_shape(item) and not (has_number and isinstance(item, str)) for item in items):
        return ",".join(_shapes_text(cast(Shape, item)) for item in items)
    return f"[{'x'.join(_extent_text(extent) for extent in items)}]"


def _extent_text(extent: object) -> str:
    return f"({extent})" if isinstance(extent, str) and not extent.isdigit() else str(extent)


def _is_whole_shape(item: object) -> bool:
    return not item.isdigit() if isinstance(item, str) else np.ndim(cast(ArrayLike, item)) > 0


def for_loading(
    files: Sequence[_native.InputFile], options: LoadOptions, worker: Worker
) -> _native.InputFiles:
    native = _native.InputFiles(files)
    loading = native.options
    loading.signature = str(options.get("signature") or "")
    loading.external = as_list(options.get("external") or [])
    ties = options.get("ties") or []
    loading.ties = (
        [f"{a}={b}" for a, b in ties.items()] if isinstance(ties, Mapping) else as_list(ties)
    )
    for types in options.get("inplace_ops"), options.get("in_place_ops"):
        if types is not None:
            loading.in_place_ops = as_list(types)
    loading.trace_device = str(options.get("trace_device") or "").lower()
    worker.link.attach_to_loading(loading)
    _zip_buckets(options, native)
    loading.overlap_ops = as_list(options.get("overlap_ops") or [])
    for keyword in "dynamic", "slices", "overlap_by", "gaps":
        if value := options.get(keyword):
            with _reading(keyword):
                loading.set(keyword, str(value))
    for condition in as_list(options.get("where") or []):
        loading.set("where", condition)
    return native


def for_planning(
    given: Guarantees,
    worker: Worker,
    capacity: int | str | None = None,
    memories: Memories | None = None,
) -> _native.PlanOptions:
    options = cast(PlanOptions, given)
    if options.get("effort") is not None and options.get("time_limit") is not None:
        raise BadInputError("time_limit replaces effort; give only one of them")

    native = _native.PlanOptions()
    handled_apart = {*LoadOptions.__optional_keys__, "on_progress", "reserved"}
    for keyword, value in {**options, "capacity": capacity}.items():
        if keyword not in handled_apart and value is not None:
            with _reading(keyword):
                native.set(_RENAMED.get(keyword, keyword), str(value))
    for keyword, texts in (
        ("memories", memory_texts(memories or [])),
        ("reserved", as_list(options.get("reserved") or [])),
    ):
        with _reading(keyword):
            for text in texts:
                native.set(keyword, text)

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
