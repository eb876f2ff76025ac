"""What the package raises and warns with."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

from memplan import _native


@dataclass(frozen=True, kw_only=True)
class Diagnostic:
    """An error, a note or a violation, as data.

    The `message` names the place and the remedy, and spells options as the command line does.
    `options` lists those options by their Python keywords. `code` is a word such as "overlap" or
    "missing_size". A later release may replace "other" with a more exact code. `tensors` names the
    tensors concerned.
    """

    message: str
    code: str = "other"
    source: str | None = None
    line: int | None = None
    tensors: tuple[str, ...] = ()
    options: tuple[str, ...] = ()

    @classmethod
    def _of(cls, native: _native.Diagnostic) -> Self:
        return cls(
            message=native.message,
            code=native.code,
            source=native.source or None,
            line=native.line or None,
            tensors=tuple(native.tensors),
            options=tuple(_flags_by_keyword(native)),
        )


def _flags_by_keyword(native: _native.Diagnostic) -> dict[str, str]:
    """The output file has a flag, but no keyword."""
    return {name: flag for name, flag in native.options if name != "output"}


def _keyword_hints(native: _native.Diagnostic) -> list[str]:
    flags = _flags_by_keyword(native)
    return [f"In Python, {flag} is the keyword '{name}'." for name, flag in flags.items()]


def with_hints(native: _native.Diagnostic) -> str:
    return "\n".join([native.message.rstrip(), *_keyword_hints(native)])


class Error(Exception):
    """The base of memplan's exceptions. The message names the place and the remedy.

    `diagnostic` has the same facts as data.
    """

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.diagnostic = Diagnostic(message=message)

    @property
    def code(self) -> str:
        """Short for `diagnostic.code`."""
        return self.diagnostic.code

    @classmethod
    def _of(cls, native: _native.Diagnostic) -> Self:
        """The native module raises what this returns."""
        error = cls(native.message)
        error.diagnostic = Diagnostic._of(native)
        for hint in _keyword_hints(native):
            error.add_note(hint)
        return error


class BadInputError(Error, ValueError):
    """A file, graph, problem or option has to be corrected."""


class WrongPlanError(Error):
    """A plan is not safe to use."""


class DeviceError(Error):
    """A device is missing, full or failing."""


class Note(UserWarning):
    """A remark that stops nothing, such as that the arena leaves out a dynamic tensor.

    `diagnostic` has the same facts as data.
    """

    def __init__(self, *arguments: object) -> None:
        super().__init__(*arguments)
        self.diagnostic = Diagnostic(message=str(self))

    @classmethod
    def _of(cls, native: _native.Diagnostic) -> Self:
        note = cls(with_hints(native))
        note.diagnostic = Diagnostic._of(native)
        return note


@contextmanager
def needing_extra(name: str) -> Iterator[None]:
    """Wraps the imports of a framework, so that its absence names the extra that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] != name:
            raise
        raise ModuleNotFoundError(
            f"this part of memplan needs {name}; in memplan's checkout, run: "
            f"pip install '.[{name}]'. If pip has already installed memplan, this works from any "
            f"folder: pip install 'memplan[{name}]'",
            name=name,
        ) from error
