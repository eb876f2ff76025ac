"""Writes ONNX and TFLite files from their parts, so that the benchmarks need neither framework."""

import struct


def varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def field(number: int, content: bytes | int) -> bytes:
    """One field of a Protocol Buffers message. The numbers are those of onnx.proto."""
    if isinstance(content, int):
        return varint(number << 3) + varint(content)
    return varint(number << 3 | 2) + varint(len(content)) + content


def node(kind: bytes, inputs: list[bytes], outputs: list[bytes], more: bytes = b"") -> bytes:
    names = [field(1, name) for name in inputs] + [field(2, name) for name in outputs]
    return b"".join(names) + field(4, kind) + more


def onnx(graph: bytes, functions: bytes = b"") -> list[bytes]:
    """Its input `x` is a vector of four floats."""
    vector = field(1, field(1, 1) + field(2, field(1, field(1, 4))))
    graph += field(11, field(1, b"x") + field(2, vector))
    return [field(7, graph), field(8, field(2, 18)), functions]


class FlatBuffer:
    """Grows from its end, so a thing's place is its distance from there."""

    def __init__(self) -> None:
        self.pieces: list[bytes] = []
        self.size = 0

    def add(self, data: bytes) -> int:
        self.pieces.append(data)
        self.size += len(data)
        return self.size

    def numbers(self, values: list[int]) -> int:
        return self.add(struct.pack(f"<{1 + len(values)}I", len(values), *values))

    def links(self, places: list[int]) -> int:
        first = self.size + 4 * len(places)
        return self.numbers([first - 4 * i - place for i, place in enumerate(places)])

    def table(self, numbers: dict[int, int], links: dict[int, int]) -> int:
        slots = 6
        words = [numbers.get(slot, 0) for slot in range(slots)]
        for slot, place in links.items():
            words[slot] = self.size + 4 * (slots - slot) - place
        offsets = [4 + 4 * slot if slot in numbers | links else 0 for slot in range(slots)]
        table = self.add(struct.pack(f"<{1 + slots}I", 4 + 2 * slots, *words))
        self.add(struct.pack(f"<{2 + slots}H", 4 + 2 * slots, 4 + 4 * slots, *offsets))
        return table

    def as_tflite(self, builtin_code: int, subgraphs: list[int]) -> list[bytes]:
        """A model whose operators are all of one kind. The slots are those of TFLite's schema."""
        codes = self.links([self.table({3: builtin_code}, {})])
        buffers = self.links([self.table({}, {})])
        root = self.table({0: 3}, {1: codes, 2: self.links(subgraphs), 4: buffers})
        return [struct.pack("<I4s", self.size + 8 - root, b"TFL3"), *reversed(self.pieces)]
