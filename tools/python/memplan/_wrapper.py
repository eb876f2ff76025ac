"""The base of the classes that hold one of the library's objects."""

from typing import Generic, Self, TypeVar

_Native = TypeVar("_Native")


class Wrapper(Generic[_Native]):
    _native: _Native

    def __init__(self, *_arguments: object) -> None:
        """Not for callers: memplan returns these."""
        raise TypeError(f"only memplan makes a {type(self).__name__}; see help(memplan)")

    @classmethod
    def _wrap(cls, native: _Native) -> Self:
        wrapper = cls.__new__(cls)
        wrapper._native = native
        return wrapper
