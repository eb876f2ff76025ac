"""An unpickler for plain data. It has no code that could import or call anything.

Restricting `pickle.Unpickler` would not do. It takes cached extension codes without asking, and a
few bytes make it allocate gigabytes for its memo, or overflow the stack to hash a nested key.
"""

import pickletools
from typing import Any

from memplan._errors import BadInputError

# An empty one takes a byte in the file, and dozens in memory.
MOST_CONTAINERS = 10_000_000

_LITERALS = {
    *("BININT", "BININT1", "BININT2", "LONG1", "BINFLOAT", "NONE"),
    *("SHORT_BINUNICODE", "BINUNICODE", "SHORT_BINBYTES", "BINBYTES"),
}
_BOOLEANS = {"NEWTRUE": True, "NEWFALSE": False}
_TUPLE_LENGTHS = {"EMPTY_TUPLE": 0, "TUPLE1": 1, "TUPLE2": 2, "TUPLE3": 3}
_CODE_REFERENCES = {
    *("GLOBAL", "STACK_GLOBAL", "EXT1", "EXT2", "EXT4", "PERSID", "BINPERSID"),
    *("REDUCE", "BUILD", "INST", "OBJ", "NEWOBJ", "NEWOBJ_EX"),
}


def load_plain(data: bytes) -> object:
    """Reads dicts, lists, tuples, strings, bytes, numbers and None, from protocol 2 on."""
    if not data.startswith(b"\x80"):
        raise BadInputError("this is not a pickle of protocol 2 or later")
    machine = _Machine()
    position: int | None = None
    try:
        for opcode, argument, position in pickletools.genops(data):  # noqa: B007
            machine.execute(opcode.name, argument)
        if position != len(data) - 1:
            raise BadInputError("the pickle ends here, but the file goes on")
        return machine.result()
    except BadInputError as error:
        raise BadInputError(f"byte {position}: {error}") from None
    except (ValueError, LookupError):
        raise BadInputError(f"the pickle is cut short or damaged near byte {position}") from None


class _Machine:
    """Pickle's stack machine. A malformed program raises ValueError or LookupError."""

    def __init__(self) -> None:
        self._stack: list[Any] = []
        self._stacks_below_marks: list[list[Any]] = []
        self._memo: dict[int, Any] = {}
        self._containers = 0

    def execute(self, name: str, argument: Any) -> None:
        if name in ("LONG_BINGET", "BINGET"):
            self._stack.append(self._memo[argument])
        elif name in _LITERALS:
            self._stack.append(argument)
        elif name in _BOOLEANS:
            self._stack.append(_BOOLEANS[name])
        elif name == "MEMOIZE":
            self._memo[len(self._memo)] = self._stack[-1]
        elif name in ("BINPUT", "LONG_BINPUT"):
            self._memo[argument] = self._stack[-1]
        elif name == "MARK":
            self._stacks_below_marks.append(self._stack)
            self._stack = []
            self._check_count()
        elif name not in ("PROTO", "FRAME", "STOP"):
            self._build(name)

    def result(self) -> object:
        (only,) = self._stack
        return only

    def _build(self, name: str) -> None:
        if name in ("EMPTY_DICT", "EMPTY_LIST"):
            self._push_container({} if name == "EMPTY_DICT" else [])
        elif name in _TUPLE_LENGTHS or name == "TUPLE":
            self._push_container(tuple(self._take(_TUPLE_LENGTHS.get(name))))
        elif name in ("APPEND", "APPENDS"):
            items = self._take(1 if name == "APPEND" else None)
            self._top(list).extend(items)
        elif name in ("SETITEM", "SETITEMS"):
            items = self._take(2 if name == "SETITEM" else None)
            if not all(map(_is_key, items[::2])):
                raise BadInputError("a key is neither a string nor a 64-bit integer")
            self._top(dict).update(zip(items[::2], items[1::2], strict=True))
        elif name in _CODE_REFERENCES:
            raise BadInputError(
                f"the pickle refers to a class, function or outside object ({name}), "
                "and only plain data is loaded"
            )
        else:
            raise BadInputError(f"the pickle uses {name}, which a snapshot has no need of")

    def _take(self, count: int | None) -> list[Any]:
        """Pops `count` items, or else those above the last mark."""
        if count is not None:
            return [self._stack.pop() for _ in range(count)][::-1]
        items, self._stack = self._stack, self._stacks_below_marks.pop()
        return items

    def _top(self, kind: type) -> Any:
        if type(self._stack[-1]) is not kind:
            raise ValueError
        return self._stack[-1]

    def _push_container(self, container: object) -> None:
        self._stack.append(container)
        self._containers += 1
        self._check_count()

    def _check_count(self) -> None:
        if self._containers + len(self._stacks_below_marks) > MOST_CONTAINERS:
            raise BadInputError(f"the pickle has over {MOST_CONTAINERS} dicts, lists and tuples")


def _is_key(value: object) -> bool:
    """Longer integers could be chosen to have one hash."""
    return type(value) is str or (type(value) is int and value.bit_length() <= 64)
