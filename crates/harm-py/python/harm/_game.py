"""A game in progress."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal, NoReturn, TypeAlias, TypedDict, overload

from . import _native
from ._asking import seed_or_fresh
from ._character import Character, call_game, merged
from ._errors import InputError
from ._json import from_json, to_json
from ._loading import File, Loading, reads_disk, rules_request
from ._outline import Outline
from ._play import Option, Outcome, Question, read_outcome
from ._problems import Problem
from ._records import read
from ._sheet import Sheet
from ._values import Value

if TYPE_CHECKING:
    from typing_extensions import Unpack

PlayedBy: TypeAlias = Literal["players", "gm"]


class GameOptions(TypedDict, total=False):
    """How a game is played. A save remembers the first three."""

    trace: bool
    """Whether outcomes explain their steps. They do by default."""
    ask_rolls: bool
    """Whether each roll comes back as a question, for your own dice. By default the game rolls."""
    ask_choices: bool
    """Whether each choice comes back as a question, as by default, or takes its first option."""
    undo_depth: int
    """How many steps `undo` can take back; none by default."""


class Opening(GameOptions, Loading, total=False):
    """The options of a new or a resumed game."""


@dataclass(frozen=True, kw_only=True)
class Side:
    """Some characters who are each other's allies. Anyone on no side is a side of one."""

    name: str
    played_by: PlayedBy
    members: list[Character]


@dataclass(frozen=True, kw_only=True)
class Changes:
    """What one step did to a game."""

    characters: list[Character]
    """Those whose sheets it changed, and then those who joined."""
    shared: bool
    """Whether it changed anything shared."""
    left: list[Character]


class Game:
    """Some characters under one ruleset. An event, a wait or a line is done whole or not at all.

    >>> game = Game("fortuna", seed=7)
    >>> ada = game.add_character("Ada", armor=1)
    >>> ada.apply("harm", amount=4).status
    'done'
    >>> ada.value("clock")
    3

    Args:
        ruleset: A bundled name, a `Path` or the text. A scenario gives its ruleset and its settings, and is not played.
        seed: The seed of the dice. With neither this nor `save`, one is drawn.
        save: The text from `Game.save`, or the `Path` of a file that holds it. It opens with the settings that it was
            made under, unless others are given. It does not hold `limits` or `undo_depth`: give those again.
        **options: `trace`, `ask_rolls`, `ask_choices` and `undo_depth`; and `settings`, `files` and `limits`.
    """

    def __init__(
        self,
        ruleset: File,
        *,
        seed: int | None = None,
        save: str | os.PathLike[str] | None = None,
        **options: Unpack[Opening],
    ) -> None:
        if save is None:
            seed = seed_or_fresh(seed)
        elif isinstance(save, os.PathLike) or save.endswith(".json"):
            save = _read_save(os.fspath(save))
        request = rules_request(ruleset, options) | {"seed": seed, "save": save}
        self._session = _native.Session(to_json(request), reads_disk=reads_disk(request))

    def __reduce__(self) -> NoReturn:
        # Or `copy.copy` would give a second name for the same game.
        raise TypeError("a Game cannot be copied or pickled: open another from its `save()`")

    def add_side(self, name: str, *, played_by: PlayedBy = "players") -> None:
        """Adds a side with no one on it yet. If the GM plays it, all its choices are the GM's."""
        self._call("add_side", name=name, played_by=played_by)

    def add_character(
        self, name: str = "", values: Mapping[str, Value] | None = None, *, side: str | None = None, **more: Value
    ) -> Character:
        """Adds a character, with any stats or starting values, and perhaps on a side that has been added.

        `values` takes those whose names cannot be keywords here, such as `{"class": "rogue"}` or `{"side": "left"}`.
        """
        sheet = self._call("add_character", name=name, values=merged(values, more), side=side)
        return self.character(sheet["name"])

    def character(self, who: str | int | Character | None = None) -> Character:
        """The character of this name or id; or, with neither, the only one.

        Given a `Character` from before a save, it finds the same one in the resumed game.
        """
        reference: object = who
        if isinstance(who, Character):
            reference = who._reference()
        elif isinstance(who, Integral):
            reference = {"id": who}
        return self._character(self._call("character", character=reference))

    def characters(self) -> list[Character]:
        """Every character, in the order added."""
        return self._characters(self._call("roster"))

    def sides(self) -> list[Side]:
        """Every side, in the order added."""
        return [
            Side(name=side["name"], played_by=side["played_by"], members=self._characters(side["members"]))
            for side in self._call("sides")
        ]

    def shared(self) -> Sheet | None:
        """The shared stats, tracks, lists and timers, as a sheet with no name. `None` if the ruleset has none."""
        reply = self._call("shared")
        return None if reply is None else read(Sheet, reply)

    def set_shared(self, values: Mapping[str, Value] | None = None, /, **more: Value) -> None:
        """Corrects shared stats and tracks. No rule fires."""
        self._call("set_shared", values=merged(values, more))

    def changes(self) -> Changes | None:
        """What the latest step changed. `None` before the first, and after one is undone."""
        reply = self._call("changes")
        if reply is None:
            return None
        return Changes(
            characters=self._characters(reply["characters"]),
            shared=reply["shared"],
            left=self._characters(reply["left"]),
        )

    @overload
    def wait(self, length: timedelta | str) -> Outcome: ...

    @overload
    def wait(self, length: int, unit: str) -> Outcome: ...

    def wait(self, length: timedelta | str | int, unit: str | None = None) -> Outcome:
        """Passes time for everyone: `wait(timedelta(hours=2))`, `wait("2h")`, or in story time `wait(1, "scene")`."""
        return read_outcome(self._call("wait", length=length, unit=unit))

    def play(self, lines: str) -> Outcome:
        """Plays lines of a scenario, such as `"Ada: harm 3"`, as one transaction."""
        return read_outcome(self._call("play", lines=lines))

    def question(self) -> Question | None:
        """What the game is waiting on."""
        reply = self._call("question")
        return None if reply is None else read(Question, reply)

    def answer(self, value: Value) -> Outcome:
        """Answers with an option, a roll's total, or a list of its faces. After a wrong answer the question stands."""
        return read_outcome(self._call("answer", value=value.value if isinstance(value, Option) else value))

    def choose(self, position: int) -> Outcome:
        """Answers a choice with the option at this position, from 0."""
        return read_outcome(self._call("choose", position=position))

    def roll(self) -> Outcome:
        """Answers a roll with the game's own dice."""
        return read_outcome(self._call("roll"))

    def cancel(self) -> None:
        """Gives up whatever is waiting on a question, as if it had never begun."""
        self._call("cancel")

    def undo(self) -> bool:
        """Takes back the waiting question or the latest step, and says whether there was one. It needs `undo_depth`."""
        return bool(self._call("undo"))

    def set_options(self, **options: Unpack[GameOptions]) -> None:
        """Changes `trace`, `ask_rolls`, `ask_choices` or `undo_depth`, and leaves the rest."""
        self._call("set_options", **options)

    def outline(self) -> Outline:
        """The ruleset's settings, sheet, events and questions."""
        return read(Outline, self._call("outline"))

    def save(self) -> str:
        """Every sheet and timer, the sides, the settings, the dice and any waiting question. Store it as UTF-8."""
        return str(from_json(self._session.save()))

    def misfits(self) -> list[Problem]:
        """What was in the save and did not fit this ruleset, each by name."""
        return read(list[Problem], self._call("misfits"))

    def _characters(self, references: list[dict[str, Any]]) -> list[Character]:
        return [self._character(reference) for reference in references]

    def _character(self, reference: dict[str, Any]) -> Character:
        return Character(self._session, reference["id"], reference["name"])

    def _call(self, name: str, /, **request: object) -> Any:
        return call_game(self._session, name, request)


def _read_save(path: str) -> str:
    try:
        return _native.read_file(path)
    except OSError as why:
        raise InputError(f"cannot read `{path}`: {why}") from None
