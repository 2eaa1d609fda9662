"""What is wrong, and where."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class Location:
    """A stretch of a file. Lines and columns count from 1, in characters."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@dataclass(frozen=True, kw_only=True)
class Edit:
    """The text to put in place of a stretch of a file."""

    at: Location
    text: str


@dataclass(frozen=True, kw_only=True)
class Problem:
    """An error, a warning, or a check that does not hold."""

    severity: Literal["error", "failure", "warning", "note"]
    message: str
    help: str | None = None
    label: str | None = None
    """A few words to show under the text at fault."""
    at: Location | None = None
    related: list["Problem"] = field(default_factory=list)
    fix: Edit | None = None
    """The edit that `help` proposes, if that is a "did you mean"."""

    def __str__(self) -> str:
        place = f"{self.at}: " if self.at else ""
        advice = f" ({self.help})" if self.help else ""
        return f"{place}{self.message}{advice}"


@dataclass(frozen=True, kw_only=True)
class Checked:
    """What `check` found. It is true if `ok`."""

    ok: bool
    problems: list[Problem]
    """The errors, or if `ok` the warnings."""

    def __bool__(self) -> bool:
        return self.ok
