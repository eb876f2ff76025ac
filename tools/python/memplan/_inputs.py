"""What can be planned: graphs, and lifetimes."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, Self, TypeAlias, Unpack, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from memplan import _native
from memplan._domain import DimDomain
from memplan._errors import BadInputError
from memplan._files import File, Path, is_file, name_of, native_file, on_disk, refuse_replacing
from memplan._options import (
    Guarantees,
    LoadOptions,
    as_list,
    check_keywords,
    for_loading,
    for_planning,
)
from memplan._worker import Worker
from memplan._wrapper import Wrapper


@dataclass(frozen=True)
class Use:
    """What the caller has asked for in so many words. A PyTorch program's graph depends on it."""

    may_recompute: bool = False
    may_overwrite: bool = False

    @classmethod
    def of(cls, options: Mapping[str, object]) -> Self:
        aliasing = options.get("aliasing") or options.get("alias")
        return cls(bool(options.get("recompute")), aliasing == "all")

    @classmethod
    def to_recompute(cls, options: Mapping[str, object]) -> Self:
        return cls.of({**options, "recompute": True})


class Graph(Wrapper[_native.Graph]):
    """A validated, immutable computation graph. It can be pickled.

    The arguments are the keys of the graph format, with the values that a file would hold:

        >>> Graph(
        ...     tensors={"x": {"shape": [8, 1024], "dtype": "f16"}, "y": "16 KiB"},
        ...     ops=[{"name": "relu", "in": ["x"], "out": ["y"], "inplace": {"y": "x"}}],
        ...     inputs=["x"],
        ...     outputs=["y"],
        ...     name="layer",
        ... )
        <Graph 'layer'>
    """

    def __init__(
        self,
        *,
        tensors: Mapping[str, Mapping[str, Any] | int | str],
        ops: Iterable[Mapping[str, Any]],
        inputs: Iterable[str] = (),
        outputs: Iterable[str] = (),
        dims: Mapping[str, int] | None = None,
        name: str = "graph",
        ties: Mapping[str, str] | None = None,
        cost_basis: str | None = None,
    ) -> None:
        self._native = _native.describe_graph(
            {
                "name": name,
                "dims": dims or {},
                "inputs": as_list(inputs),
                "outputs": as_list(outputs),
                "ties": ties or {},
                "cost_basis": cost_basis,
                "tensors": tensors,
                "ops": list(ops),
            }
        )

    @property
    def name(self) -> str:
        """The graph's name. If its file gives none, this is the name of the file."""
        return self._native.name

    @property
    def dims(self) -> dict[str, int]:
        """The dimensions at which its sizes were worked out."""
        return self._native.dims

    @property
    def domain(self) -> DimDomain:
        """The ranges of its dimensions. Each tensor's size is its largest over these ranges."""
        return DimDomain._of(self._native.domain)

    @property
    def inputs(self) -> tuple[str, ...]:
        """The names of the tensors that the caller writes before a run."""
        return tuple(self._native.inputs)

    @property
    def outputs(self) -> tuple[str, ...]:
        """The names of the tensors that the caller reads after a run."""
        return tuple(self._native.outputs)

    @property
    def tensor_names(self) -> tuple[str, ...]:
        """Every tensor's name, in the order of the ids that C and C++ give them."""
        return tuple(self._native.tensor_names())

    def lifetimes(self, **options: Unpack[Guarantees]) -> "Problem":
        """The blocks that `plan` would pack in the given order, with sizes rounded up.

        It takes `alignment`, `aliasing` and `input_policy`, as `export` and `save` do.
        """
        check_keywords(options, Guarantees.__optional_keys__)
        worker = Worker()
        planning = for_planning(options, worker)
        native = self._native_for(Use.of(options))
        return Problem._wrap(worker.run(lambda: native.lifetimes(planning)))

    def export(self, name: Path, **options: Unpack[Guarantees]) -> str:
        """The contents for a file of this name: a graph file (`.yaml`), or lifetimes (`.csv`)."""
        check_keywords(options, Guarantees.__optional_keys__)
        worker = Worker()
        planning = for_planning(options, worker)
        # Whoever reads the file may recompute.
        native = self._native_for(Use.to_recompute(options))
        return worker.run(lambda: native.export(os.fspath(name), planning))

    def save(self, path: Path, **options: Unpack[Guarantees]) -> None:
        """Writes what `export` returns, as `memplan convert` does."""
        refuse_replacing(path, self._sources)
        _native.write_file(os.fspath(path), self.export(path, **options).encode())

    def _native_for(self, use: Use) -> _native.Graph:
        return self._native

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_native": self._native.serialize()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _native=_native.deserialize_graph(state["_native"]))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"


class Problem(Wrapper[_native.Problem]):
    """Validated, immutable lifetimes: buffer i takes `bytes[i]` in [`lower[i]`, `upper[i]`).

    `alignment[i]` divides that buffer's offset. `offset[i]` pins it, unless it is -1. Without
    `names`, a buffer is named by its index. `size` is the old name of `bytes`.

    Each of `gaps` is (buffer, lower, upper), for a time in which the buffer with that index needs
    no bytes, or (buffer, lower, upper, begin, end) if it still needs those. Each of `anchors` is
    (buffer, base, distance), and fixes a buffer that many bytes above another. Each of
    `conflicts` is the indices of two buffers that may not overlap, whatever their lifetimes.

    In a plan for several memories, `traffic[i]` is the bytes that are read from and written to a
    buffer, and `memories[i]` names those that it may lie in. By default, a buffer's traffic is its
    size and it may lie in any memory.
    """

    def __init__(
        self,
        lower: ArrayLike,
        upper: ArrayLike,
        bytes: ArrayLike | None = None,
        *,
        alignment: ArrayLike | None = None,
        offset: ArrayLike | None = None,
        names: Iterable[str] | None = None,
        name: str = "lifetimes",
        size: ArrayLike | None = None,
        gaps: Iterable[ArrayLike] = (),
        anchors: Iterable[ArrayLike] = (),
        conflicts: ArrayLike = (),
        traffic: ArrayLike | None = None,
        memories: Iterable[Iterable[str] | None] | None = None,
    ) -> None:
        given = [each for each in (bytes, size) if each is not None]
        if len(given) != 1:
            raise TypeError("give each buffer's bytes, once")
        sizes = _column("size", given[0], least=0)
        count = len(sizes)
        texts = [] if names is None else as_list(names)
        if names is not None:
            _check_length("names", len(texts), count)
        self._native = _native.make_problem(
            _column("lower", lower, count),
            _column("upper", upper, count),
            sizes,
            None if alignment is None else _column("alignment", alignment, count, least=1),
            None if offset is None else _column("offset", offset, count, least=-1),
            texts,
            str(name),
        )
        if gap_rows := [_gap_row(f"gaps[{i}]", gap, count) for i, gap in enumerate(gaps)]:
            self._native = self._native.with_gaps(gap_rows)
        if rows := [_anchor_row(f"anchors[{i}]", each, count) for i, each in enumerate(anchors)]:
            self._native = self._native.with_anchors(rows)
        if len(pairs := _conflict_pairs(conflicts, count)):
            self._native = self._native.with_conflicts(pairs)
        if traffic is not None:
            self._native = self._native.with_traffic(_column("traffic", traffic, count, least=0))
        if memories is not None:
            self._native = self._native.with_memories([as_list(each or []) for each in memories])

    @classmethod
    def from_conflicts(cls, bytes: ArrayLike, conflicts: ArrayLike, **keywords: Any) -> Self:
        """Makes a problem from conflicts alone. It takes the constructor's other keywords."""
        never = np.zeros(np.shape(bytes), dtype=np.int64)
        return cls(never, never, bytes, conflicts=conflicts, **keywords)

    @property
    def name(self) -> str:
        """The problem's name. For lifetimes from a file, it is the name of the file."""
        return self._native.name

    @property
    def names(self) -> tuple[str, ...]:
        """Each buffer's name."""
        return tuple(self._native.names())

    @property
    def lower(self) -> NDArray[np.int64]:
        """The first time at which each buffer is live."""
        return self._native.lower()

    @property
    def upper(self) -> NDArray[np.int64]:
        """The first time at which each buffer is dead again."""
        return self._native.upper()

    @property
    def bytes(self) -> NDArray[np.int64]:
        """Each buffer's size."""
        return self._native.size()

    @property
    def size(self) -> NDArray[np.int64]:
        """The old name of `bytes`."""
        return self.bytes

    def __len__(self) -> int:
        return self._native.count()

    def _footnote(self) -> str:
        """What `compare` prints below its table."""
        return ""

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"


def _check_length(name: str, length: int, count: int) -> None:
    if length != count:
        raise BadInputError(
            f"{name} has {length} values, but size has {count}; give one value for each buffer"
        )


def _refuse_any(name: str, given: NDArray[Any], is_wrong: NDArray[np.bool_], remedy: str) -> None:
    if is_wrong.any():
        index = int(is_wrong.argmax())
        raise BadInputError(f"{name}[{index}] is {given[index]}; {remedy}")


def _column(
    name: str, values: ArrayLike, count: int | None = None, least: int = -(2**63)
) -> NDArray[np.int64]:
    """Converts without rounding or wrapping any value."""
    given = np.asarray(values)
    if given.ndim != 1 or given.dtype.kind not in "iuf":
        raise BadInputError(
            f"{name} is {given.dtype} of shape {given.shape}; give a flat array of 64-bit integers"
        )
    if count is not None:
        _check_length(name, len(given), count)

    with np.errstate(invalid="ignore"):
        column = np.ascontiguousarray(given, dtype=np.int64)
    _refuse_any(name, given, column != given, "use a whole number that fits 63 bits")
    _refuse_any(name, given, column < least, f"use {least} or more")
    if given.dtype.kind == "f":
        may_be_rounded = np.abs(given) >= 2.0 ** (np.finfo(given.dtype).nmant + 1)
        _refuse_any(name, given, may_be_rounded, f"{given.dtype} may have rounded it; use int64")
    return column


def _gap_row(name: str, given: ArrayLike, count: int) -> tuple[int, ...]:
    row = tuple(_column(name, given).tolist())
    if len(row) not in (3, 5) or not 0 <= row[0] < count or min(row[3:], default=0) < 0:
        raise BadInputError(
            f"{name} is {row}; give a buffer's index, two times and perhaps two offsets in it"
        )
    return row if len(row) == 5 else (*row, 0, 0)


def _anchor_row(name: str, given: ArrayLike, count: int) -> tuple[int, ...]:
    row = tuple(_column(name, given, least=0).tolist())
    if len(row) != 3 or max(row[:2]) >= count:
        raise BadInputError(f"{name} is {row}; give the indices of two buffers, and a distance")
    return row


def _conflict_pairs(given: ArrayLike, count: int) -> NDArray[np.int64]:
    """Returns both indices of each pair in turn."""
    pairs = np.asarray(given)
    if pairs.size > 0 and pairs.shape[1:] != (2,):
        raise BadInputError(f"conflicts has shape {pairs.shape}; give a list of pairs of indices")
    indices = _column("conflicts.flat", pairs.ravel(), least=0)
    _refuse_any("conflicts.flat", indices, indices >= count, f"there are {count} buffers")
    return indices


Source: TypeAlias = File | Graph | Problem | Sequence[File | Graph]
Input: TypeAlias = list[_native.Graph] | _native.Problem


def _items_of(source: Source) -> list[object]:
    return [*source] if isinstance(source, list | tuple) else [source]


def is_exported_program(item: object) -> bool:
    return is_file(item) and PurePath(name_of(item)).suffix.lower() == ".pt2"


def with_programs_read(source: Source, options: LoadOptions) -> tuple[Source, LoadOptions]:
    """Only PyTorch reads `.pt2` files. It returns their graphs, and the options that are left."""
    items = _items_of(source)
    if not any(map(is_exported_program, items)):
        return source, options
    if not all(map(is_exported_program, items)):
        raise BadInputError("a .pt2 file is listed with other inputs; load each with load_graph")
    from memplan.torch import to_graph

    reading: dict[str, Any] = {}
    others = dict(options)
    for keyword in sorted(LoadOptions.__optional_keys__):
        if (value := others.pop(keyword, None)) is None:
            continue
        if keyword not in ("dims", "where", "external"):
            raise BadInputError(f"{keyword} does not apply to a .pt2 file; leave it out")
        reading[keyword] = value
    return [to_graph(item, **reading) for item in items], cast(LoadOptions, others)


def unread(
    source: Source, options: LoadOptions, worker: Worker, use: Use | None = None
) -> Input | _native.InputFiles:
    """A source as the library takes it. Any files that the library reads are yet to be read."""
    source, options = with_programs_read(source, options)
    items = _items_of(source)
    files = [native_file(item) for item in items if is_file(item)]
    if files and len(files) == len(items):
        return for_loading(files, options, worker)

    for keyword, value in options.items():
        if keyword in LoadOptions.__optional_keys__ and value is not None:
            raise BadInputError(f"{keyword} applies to reading a file; pass it when you load one")
    if isinstance(source, Problem):
        return source._native
    graphs = [item._native_for(use or Use.of(options)) for item in items if isinstance(item, Graph)]
    if len(graphs) != len(items):
        raise TypeError("give a path, a Graph or a Problem; or a list of paths, or one of Graphs")
    return graphs


def read(given: Input | _native.InputFiles, worker: Worker) -> Input:
    if not isinstance(given, _native.InputFiles):
        return given
    return worker.run(lambda: _native.load_input(given))


def input_of(source: Source, options: LoadOptions) -> Input:
    worker = Worker()
    return read(unread(source, options, worker), worker)


def load_graph(path: File, **options: Unpack[LoadOptions]) -> Graph:
    """Reads a graph file, or an ONNX, TFLite or MXNet model, plain or gzipped, or a `.pt2` file.

    It takes the keywords of `plan` for reading a file.
    """
    check_keywords(options, LoadOptions.__optional_keys__)
    name = name_of(path)
    (program,) = _items_of(with_programs_read(path, options)[0])
    if isinstance(program, Graph):
        return program
    loaded = input_of(path, options)
    if not isinstance(loaded, list):
        raise BadInputError(f"{name}: this holds lifetimes; read it with load_problem")
    if len(loaded) > 1:
        raise BadInputError("a graph is one bucket; give dims, shapes and signature one value each")
    return Graph._wrap(loaded[0], on_disk(path))


def load_problem(path: File, *, trace_device: str | None = None, gaps: bool = False) -> Problem:
    """Reads a lifetime CSV or a PyTorch profiler trace, plain or gzipped.

    `trace_device` chooses the device to read from a trace: "cpu" or "cuda:N". With `gaps`, a
    table's column of that name is used.
    """
    name = name_of(path)
    loaded = input_of(path, {"trace_device": trace_device, "gaps": gaps})
    if isinstance(loaded, list):
        raise BadInputError(f"{name}: this is a graph; read it with load_graph")
    return Problem._wrap(loaded, on_disk(path))
