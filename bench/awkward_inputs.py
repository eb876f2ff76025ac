"""Generated inputs on which a planner easily wastes its time."""

import json
import random
from pathlib import Path

ALIGNMENTS = [1 << power for power in range(13)]


def write_tangle(path: Path, operator_count: int, stream_count: int) -> None:
    """Each operator reads two of the last 30 results, and runs on a random stream."""
    draw = random.Random(0)
    tensors = {f"t{i}": 256 * draw.randint(1, 64) for i in range(operator_count + 1)}
    reads = [
        sorted({f"t{draw.randint(max(i - 29, 0), i)}" for _ in range(2)})
        for i in range(operator_count)
    ]
    ops = [
        {"name": f"op{i}", "in": read, "out": [f"t{i + 1}"], "stream": draw.randrange(stream_count)}
        for i, read in enumerate(reads)
    ]
    graph = {"inputs": ["t0"], "outputs": [f"t{operator_count}"], "tensors": tensors, "ops": ops}
    path.write_text(json.dumps(graph))


def write_random_lifetimes(path: Path, count: int) -> None:
    """Each buffer lives between two random times, so half of all are live in the middle."""
    draw = random.Random(0)
    rows = ["id,lower,upper,size"]
    for i in range(count):
        lower, upper = sorted(draw.sample(range(count), 2))
        rows.append(f"b{i},{lower},{upper},{draw.randint(1, 1 << 16)}")
    path.write_text("\n".join(rows))


def mixed_alignments() -> list[tuple[int, int]]:
    """Each buffer's size and alignment."""
    draw = random.Random(0)
    return [(draw.randint(1, 4096), draw.choice(ALIGNMENTS)) for _ in range(2_000)]


def write_all_live(path: Path, buffers: list[tuple[int, int]]) -> None:
    rows = [f"b{i},0,1,{size},{alignment}" for i, (size, alignment) in enumerate(buffers)]
    path.write_text("\n".join(["id,lower,upper,size,alignment", *rows]))


def write_pinned_chain(path: Path, count: int) -> None:
    """Every other tensor is pinned, and the one after it may overwrite it in place.

    The pins take turns between two places, and those slide upwards.
    """
    size = 1 << 22
    tensors = {
        f"t{i}": {"bytes": size} | ({"offset": size * (i % 4) + 256 * i} if i % 2 else {})
        for i in range(2 * count + 1)
    }
    ops: list[dict[str, object]] = [
        {"name": f"op{i}", "in": [f"t{i}"], "out": [f"t{i + 1}"]} for i in range(2 * count)
    ]
    for i in range(1, 2 * count, 2):
        ops[i]["inplace"] = {f"t{i + 1}": f"t{i}"}
    graph = {"inputs": ["t0"], "outputs": [f"t{2 * count}"], "tensors": tensors, "ops": ops}
    path.write_text(json.dumps(graph))


def write_awkward_inputs(folder: Path) -> None:
    write_tangle(folder / "tangle.json", 20_000, 1)
    write_tangle(folder / "tangle_64_streams.json", 20_000, 64)
    write_random_lifetimes(folder / "random_lifetimes.csv", 20_000)
    write_all_live(folder / "mixed_alignments.csv", mixed_alignments())
    for count in 5_000, 50_000:
        write_pinned_chain(folder / f"pins_{count}.json", count)
