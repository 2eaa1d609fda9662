"""An editor's help with one ruleset or scenario, which may be half typed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ._asking import ask
from ._problems import Edit, Location, Problem
from ._records import read


@dataclass(frozen=True, kw_only=True)
class Completion:
    """A word that would fit."""

    name: str
    sort: str
    """Such as `track`, `event`, `option` or `keyword`."""
    detail: str
    about: str | None
    text: str
    """What to put in, such as `max: ` or `amount=`."""


@dataclass(frozen=True, kw_only=True)
class Completions:
    """The likeliest first. They are not narrowed down by what has been typed."""

    at: Location
    """The word that any of them would replace."""
    items: list[Completion]


@dataclass(frozen=True, kw_only=True)
class Hover:
    """What a word stands for, in plain text."""

    at: Location
    name: str
    detail: str
    about: str | None


@dataclass(frozen=True, kw_only=True)
class Mention:
    """A place where a name is written."""

    at: Location
    is_declaration: bool


@dataclass(frozen=True, kw_only=True)
class Token:
    """A stretch of one colour."""

    at: Location
    sort: str


@dataclass(frozen=True, kw_only=True)
class Heading:
    """An entry in a file's outline."""

    name: str
    sort: str
    at: Location
    whole: Location
    children: list["Heading"]


@dataclass(frozen=True, kw_only=True)
class MeasureOdds:
    """A few words to show beside a `measure` line."""

    at: Location
    text: str


class EditedFile:
    """A file as it stands at one moment, with the answers that `harm lsp` gives. Make a new one after each edit.

    `file` is one of `files`, which has the text of each path: the disk is not read. It is a ruleset if its name ends
    in `.ron`. Lines and columns count from 1, in characters.
    """

    def __init__(self, file: str, files: Mapping[str, str], *, limits: Mapping[str, int] | None = None) -> None:
        self._request = {"file": file, "files": dict(files), "limits": limits}

    def problems(self) -> list[Problem]:
        """Its errors and warnings. One that is in a file that it uses is placed where it names that file."""
        return read(list[Problem], ask("problems", self._request))

    def base(self) -> Location | None:
        """Where its `use` or `extends` names a ruleset."""
        reply = ask("base", self._request)
        return None if reply is None else read(Location, reply)

    def headings(self) -> list[Heading]:
        """Its outline."""
        return read(list[Heading], ask("headings", self._request))

    def tokens(self) -> list[Token]:
        """Its code, in stretches of one colour."""
        return read(list[Token], ask("tokens", self._request))

    def measure_odds(self) -> list[MeasureOdds]:
        """A few words for each `measure` line. It may take a second or so."""
        return read(list[MeasureOdds], ask("measure_odds", self._request))

    def completions(self, line: int, column: int) -> Completions:
        """The words that would fit there."""
        return read(Completions, ask("completions", self._at(line, column)))

    def hover(self, line: int, column: int) -> Hover | None:
        """What the word there stands for."""
        reply = ask("hover", self._at(line, column))
        return None if reply is None else read(Hover, reply)

    def definitions(self, line: int, column: int) -> list[Location]:
        """Where the name there is declared."""
        return read(list[Location], ask("definitions", self._at(line, column)))

    def references(self, line: int, column: int) -> list[Mention]:
        """Where the name there is written, in all the `files`."""
        return read(list[Mention], ask("references", self._at(line, column)))

    def rename(self, line: int, column: int, new_name: str) -> list[Edit]:
        """The edits to make, in all the `files`. It raises `InputError` if they would change what a rule means."""
        return read(list[Edit], ask("rename", self._at(line, column) | {"new_name": new_name}))

    def _at(self, line: int, column: int) -> dict[str, Any]:
        return {**self._request, "at": {"line": line, "column": column}}
