#!/usr/bin/env python3
"""Show how quickly an input past each limit is refused, with 2 GiB of address space.

It fails unless every refusal names its limit and takes under five seconds of CPU time.
"""

import argparse
import gzip
import os
import resource
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, repeat
from pathlib import Path

from measure import add_program_option, miss_target, print_header, print_row
from model_files import FlatBuffer, field, node, onnx

MIB = 1 << 20
MEMORY_CAP = 2048 * MIB
MOST_SECONDS = 5
MAX_ITEMS = 5_000_000
CALL_ONCE = 129

Pieces = Iterable[bytes]


def filled(start: bytes, unit: bytes, mib: int, end: bytes = b"") -> Pieces:
    return chain([start], repeat(unit * (MIB // len(unit) + 1), mib), [end])


def numbered(start: bytes, row: bytes, count: int, end: bytes = b"") -> Pieces:
    return chain([start], (row % i for i in range(count)), [end])


def aliases() -> Iterator[bytes]:
    yield b"a0: &a0 [x, x]\n"
    for i in range(64):
        yield b"a%d: &a%d [*a%d, *a%d]\n" % (i + 1, i + 1, i, i)


def vast_shape() -> Pieces:
    """A tensor of a million million elements is to be the shape of another."""
    extents = field(5, field(1, 1) + field(2, 7) + field(7, 10**12) + field(8, b"extents"))
    nodes = [node(b"ConstantOfShape", [b"extents"], [b"s"]), node(b"Reshape", [b"x", b"s"], [b"y"])]
    return onnx(extents + b"".join(field(1, each) for each in nodes))


def calls(levels: int, calls_each: int, name: bytes = b"") -> Pieces:
    functions = b""
    for level in range(levels):
        callee = b"f%d" % (level + 1) if level + 1 < levels else b"Relu"
        function = field(1, b"f%d" % level) + field(4, b"x") + field(5, b"y0")
        for i in range(calls_each):
            function += field(7, node(callee, [b"x"], [b"y%d" % i], field(3, b"%s%d" % (name, i))))
        functions += field(25, function)
    return onnx(field(1, node(b"f0", [b"x"], [b"y"])), functions)


def unsettled_loops(levels: int) -> Pieces:
    """Each loop doubles the value that it carries, so its body is gone through twice."""
    loop = b""
    for level in range(levels):
        count, go, old, new, last = (b"%c%d" % (letter, level) for letter in b"igonl")
        axis = field(5, field(1, b"axis") + field(3, 0))
        body = loop + field(1, node(b"Concat", [old, old], [new], axis))
        body += b"".join(field(11, field(1, name)) for name in (count, go, old))
        body += b"".join(field(12, field(1, name)) for name in (go, new))
        attribute = field(5, field(1, b"body") + field(6, body))
        loop = field(1, node(b"Loop", [b"", b"", b"x"], [last], attribute))
    return onnx(loop)


def tflite(levels: int, calls_each: int) -> Pieces:
    """Each subgraph calls the next. The numbers are those of TFLite's schema."""
    file = FlatBuffer()
    subgraphs = []
    for level in range(levels):
        call = file.table({}, {4: file.table({0: level + 1}, {})})
        subgraphs.append(file.table({}, {3: file.links([call] * calls_each)}))
    subgraphs.append(file.table({}, {}))
    return file.as_tflite(CALL_ONCE, subgraphs)


@dataclass(frozen=True)
class Case:
    title: str
    file_name: str
    limit: str
    content: Callable[[], Pieces]


HEADER = b"id,lower,upper,size\n"
PLAN = b'{"format": "memplan", "version": 1, "graphs": [{"tensors": ['
PLACEMENT = b'{"name": "%d", "bytes": 1024, "offset": 1048576, "lower": 10000, "upper": 20000},\n'
MXNET_SPLIT = b'{"op": "split", "attrs": {"num_outputs": "100000"}, "inputs": [[0, 0]]},'
MXNET_DATA = b'{"op": "null", "name": "data", "attrs": {"__shape__": "(1, 100000)"}}'


def cases() -> Iterator[Case]:
    for extension, mib in (("yaml", 128), ("json", 512), ("csv", 512)):
        for name in (f"a.{extension}", f"a.{extension}.gz"):
            yield Case("Size", name, f"{mib}", partial(filled, b"", b" ", mib))
    for name in ("a.onnx.gz", "a.tflite.gz"):
        yield Case("Size", name, "1.00 GiB", lambda: filled(b"", b"\0", 1024))

    many, items = MAX_ITEMS + 1, str(MAX_ITEMS)
    yield Case("Buffers", "a.csv", items, lambda: numbered(HEADER, b"%d,0,1,1024\n", many))
    yield Case("Operators", "a.yaml", items, lambda: numbered(b"ops:\n", b"- name: f%d\n", many))
    yield Case("Tensors", "a.yaml", items, lambda: numbered(b"tensors:\n", b"  t%d: 4\n", many))
    yield Case(
        "Operators, in brackets",
        "a.yaml",
        items,
        lambda: numbered(b"{ops: [", b"f%d, ", many, b"f]}"),
    )
    operator = b'{"name": "f%d"},'
    yield Case(
        "Operators", "a.json", items, lambda: numbered(b'{"ops": [', operator, many, b"{}]}")
    )
    yield Case(
        "A plan's tensors", "a.json", items, lambda: numbered(PLAN, PLACEMENT, many, b"{}]}]}")
    )
    streams = b"- {name: f%(i)d, stream: %(i)d}\n"
    yield Case(
        "Streams",
        "a.yaml",
        "64",
        lambda: [b"tensors:\nops:\n", *(streams % {b"i": i} for i in range(65))],
    )

    yield Case("One value", "a.yaml", "16", lambda: filled(b"name: ", b"word ", 100))
    yield Case("One value", "a.json", "16", lambda: filled(b'{"name": "', b"a", 500, b'"}'))
    yield Case("One row, one cell", "a.csv", "1.00 MiB", lambda: filled(HEADER, b"a", 500))
    yield Case("One row, empty cells", "a.csv", "1.00 MiB", lambda: filled(HEADER, b",", 500))

    yield Case("Nesting, `[[[`", "a.yaml", "64", lambda: filled(b"", b"[", 100))
    yield Case("Nesting, `- - -`", "a.yaml", "64", lambda: filled(b"", b"- ", 8))
    yield Case("Nesting, `[[[`", "a.json", "64", lambda: filled(b"", b"[", 100))
    zeros = b"[" + b"0," * 100_000 + b"0],"
    yield Case("Nesting, at the end", "a.json", "64", lambda: filled(b"[", zeros, 440, b"[" * 64))
    yield Case("Aliases", "a.yaml", "10000000", aliases)

    relu = field(1, node(b"Relu", [b"x"], [b"y"]))
    yield Case("Nodes", "a.onnx", "2000000", lambda: onnx(relu * 2_000_001))
    yield Case("Weights", "a.onnx", "4000000", lambda: onnx(field(5, field(1, 4096)) * 4_000_001))
    yield Case("Rank", "a.onnx", "64", lambda: onnx(field(5, field(1, b"\1" * 100 * MIB))))
    yield Case("Evaluated elements", "a.onnx", "1024", vast_shape)
    yield Case("Nesting", "a.onnx", "32", lambda: calls(33, 1))
    yield Case("Calls", "a.onnx", "2000000", lambda: calls(30, 2))
    yield Case("Calls with long names", "a.onnx", "16000000", lambda: calls(16, 2, b"n" * MIB))
    yield Case("Loops", "a.onnx", "4000000", lambda: unsettled_loops(30))
    yield Case("Operators", "a.tflite", "2000000", lambda: tflite(1, 2_000_001))
    yield Case("Nesting", "a.tflite", "32", lambda: tflite(33, 1))
    yield Case("Calls", "a.tflite", "4000000", lambda: tflite(30, 2))
    symbol = [b'{"heads": [], "nodes": [', MXNET_DATA, b",", MXNET_SPLIT * 6, MXNET_DATA, b"]}"]
    yield Case("MXNet outputs", "a.json", "500000", lambda: symbol)


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))


def is_refused_quickly(program: Path, case: Case) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, case.file_name)
        with gzip.open(path, "wb", 1) if path.suffix == ".gz" else path.open("wb") as file:
            file.writelines(case.content())
        command = [str(program), "plan", str(path)]
        with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=cap_memory) as process:
            assert process.stderr is not None
            message = process.stderr.read().decode()
            _, status, usage = os.wait4(process.pid, 0)
    seconds = usage.ru_utime + usage.ru_stime
    extension = case.file_name.removeprefix("a")
    print_row(case.title, f"`{extension}`", f"{seconds:.2f} s", f"{usage.ru_maxrss // 1024} MiB")
    if os.waitstatus_to_exitcode(status) != 2 or case.limit not in message.partition("limit")[2]:
        raise SystemExit(f"this does not name the limit of {case.limit}: {message}")
    return seconds < MOST_SECONDS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_option(parser)
    parser.add_argument("--only", default="", help="an extension, such as .onnx")
    arguments = parser.parse_args()
    print_header("Past the limit on", "File", "CPU time", "Peak memory")
    chosen = [case for case in cases() if case.file_name.endswith(arguments.only)]
    # On a busy machine, the time to get a gigabyte of pages varies, so a case gets a second try.
    doubtful = [case for case in chosen if not is_refused_quickly(arguments.memplan, case)]
    failures = sum(not is_refused_quickly(arguments.memplan, case) for case in doubtful)
    if failures:
        miss_target(f"{failures} of the refusals took over {MOST_SECONDS} s")


if __name__ == "__main__":
    main()
