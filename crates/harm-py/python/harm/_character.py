"""One character in a game."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from . import _native
from ._errors import InputError, RequestError
from ._json import from_json, plain, to_json
from ._play import Outcome, read_outcome
from ._records import read
from ._sheet import Sheet
from ._values import Value


@dataclass(frozen=True)
class Character:
    """One character of a `Game`, which can be given wherever a character is wanted.

    Once they have been removed, or their adding undone, any use of it raises, even if someone else has taken the name.

    Arguments and values go by keyword. A dict before them takes any name that Python cannot spell, such as
    `{"class": "rogue"}`.
    """

    _session: _native.Session = field(repr=False)
    id: int
    """It stays theirs through saves, and is never anyone else's."""
    name: str

    def apply(self, event: str, arguments: Mapping[str, Value] | None = None, /, **more: Value) -> Outcome:
        """Applies an event, as in `ada.apply("harm", amount=4)`. Unless it is `Done`, nothing has changed."""
        return read_outcome(self._call("apply", event=event, arguments=merged(arguments, more)))

    def refusal(self, event: str, arguments: Mapping[str, Value] | None = None, /, **more: Value) -> str | None:
        """Why the rules would refuse an event, as far as they get without a roll or a choice."""
        reason: str | None = self._call("refusal", event=event, arguments=merged(arguments, more))
        return reason

    def legal_events(self) -> list[str]:
        """The names of the events that are not barred now."""
        return read(list[str], self._call("legal_events"))

    def value(self, expression: str) -> Value:
        """The value of an expression, such as the name of a track."""
        return self._call("value", expression=expression)

    def sheet(self) -> Sheet:
        """Their tracks, stats, lists and timers, as they stand."""
        return read(Sheet, self._call("sheet"))

    def set(self, values: Mapping[str, Value] | None = None, /, **more: Value) -> None:
        """Corrects stats and tracks. No rule fires."""
        self._call("set", values=merged(values, more))

    def reset(self) -> None:
        """Puts them back as they were added."""
        self._call("reset")

    def remove(self) -> None:
        """Takes them out of the game. Whatever held them holds nobody, and the name is free again."""
        self._call("remove_character")

    def _reference(self) -> dict[str, object]:
        return {"id": self.id, "name": self.name}

    def _call(self, name: str, /, **request: object) -> Any:
        return call_game(self._session, name, request | {"character": self._reference()})


def call_game(session: _native.Session, name: str, request: Mapping[str, object]) -> Any:
    def stand_in(value: Any) -> object:
        if not isinstance(value, Character):
            return plain(value)
        if value._session is not session:
            raise InputError(f"this `{value.name}` is in another game. In a resumed one, `game.character` finds them")
        return value._reference()

    return from_json(session.call(name, to_json(request, stand_in)))


def merged(values: Mapping[str, Value] | None, by_keyword: dict[str, Value]) -> dict[str, Value]:
    if values is None:
        return by_keyword
    # A row of pandas is no `Mapping`, and will do.
    if not hasattr(values, "keys"):
        raise RequestError(f"give each value with its name, as in `amount={values!r}`")
    for name in by_keyword:
        if name in values:
            raise RequestError(f"`{name}` is given twice")
    return {**values, **by_keyword}
