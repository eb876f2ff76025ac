#!/usr/bin/env python3
"""Show that memplan keeps to its budget on awkward inputs. It fails if it does not.

FOLDER must hold MiniMalloc's instance D, whose time is the yardstick, and pangu_2.6B.
"""

import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from awkward_inputs import mixed_alignments, write_awkward_inputs
from measure import Run, miss_target, parse_folder_arguments, plan, print_header, print_row
from scaling import write_copies

# What the default effort may add, in times of instance D.
MOST_ADDED = 2
# What a limit of 100 ms may take, in times of one stream with no search.
MOST_LIMITED = {"tangle_64_streams.json": 6}
USUAL_MOST_LIMITED = 3
MOST_GROWTH = 15

CASES = [
    "million.csv",
    "tangle_64_streams.json",
    "tangle.json --order min-peak",
    "random_lifetimes.csv",
    "mixed_alignments.csv",
    "pins_50000.json",
]


def run(program: Path, folder: Path, case: str, flags: str = "") -> Run:
    name, *own_flags = case.split()
    return plan(program, folder / name, "--threads", "1", *own_flags, *flags.split())


def first_fit_by_falling_alignment(buffers: list[tuple[int, int]]) -> int:
    """The arena of buffers that are all live at once."""
    holes, arena = [(0, 1 << 62)], 0
    for size, alignment in sorted(buffers, key=lambda buffer: -buffer[1]):
        for index, (begin, end) in enumerate(holes):
            offset = -(-begin // alignment) * alignment
            if offset + size <= end:
                holes[index : index + 1] = [(begin, offset), (offset + size, end)]
                arena = max(arena, offset + size)
                break
    return arena


def keeps_to_budgets(program: Path, folder: Path, hard: Path) -> bool:
    hard_seconds = plan(program, hard, "--threads", "1").cpu_seconds
    one_stream_seconds = run(program, folder, "tangle.json", "--effort 0").cpu_seconds
    print(f"D takes {hard_seconds:.2f} s, and one stream {one_stream_seconds:.2f} s.\n")
    print_header("Input", "Excess", "No search", "The default effort adds", "With 100 ms")
    is_kept = True
    for case in CASES:
        plain, usual, limited = (
            run(program, folder, case, flags) for flags in ("--effort 0", "", "--time-limit 100ms")
        )
        added = max(usual.cpu_seconds - plain.cpu_seconds, 0) / hard_seconds
        # Reading a larger input takes longer than all of the tangle, whatever the limit.
        is_larger = case.startswith(("million", "pins"))
        share = limited.cpu_seconds / (plain.cpu_seconds if is_larger else one_stream_seconds)
        excess = f"{100 * (usual.arena / usual.lower_bound - 1):.3g}%"
        print_row(case, excess, f"{plain.cpu_seconds:.2f} s", f"{added:.2f}x", f"{share:.1f}x")
        is_kept &= added <= MOST_ADDED and share <= MOST_LIMITED.get(case, USUAL_MOST_LIMITED)
    return is_kept


def pins_grow_mildly(program: Path, folder: Path) -> bool:
    few, many = (run(program, folder, f"pins_{count}.json") for count in (5_000, 50_000))
    growth = many.cpu_seconds / few.cpu_seconds
    print(f"\nTen times the pins take {growth:.1f} times as long.")
    return growth <= MOST_GROWTH


def alignments_pack_well(program: Path, folder: Path) -> bool:
    arena = run(program, folder, "mixed_alignments.csv", "--effort 0").arena
    share = arena / first_fit_by_falling_alignment(mixed_alignments())
    print(f"Mixed alignments take {share:.4f} of the arena of first fit by falling alignment.")
    return share <= 1


def named(sources: list[Path], start: str) -> Path:
    for source in sources:
        if source.name.startswith(start):
            return source
    raise SystemExit(f"the folder needs a table whose name starts with {start!r}")


def main() -> None:
    program, sources = parse_folder_arguments(__doc__)
    hard, large = named(sources, "D."), named(sources, "pangu_2.6B")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with ProcessPoolExecutor() as writers:
            writers.submit(write_awkward_inputs, folder).result()
            writers.submit(write_copies, folder / "million.csv", large, 54).result()
        verdicts = [
            keeps_to_budgets(program, folder, hard),
            pins_grow_mildly(program, folder),
            alignments_pack_well(program, folder),
        ]
    if not all(verdicts):
        miss_target("a figure is past its limit")


if __name__ == "__main__":
    main()
