"""The steps of play, and how an event can end."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, TypeAlias

from ._outline import Owner
from ._problems import Location
from ._records import read
from ._sheet import Sheet
from ._values import Value

_OF_EVERY_STEP = {"kind", "text", "who", "shared", "at"}


@dataclass(frozen=True, kw_only=True)
class Step:
    """One step of play. As text it can be read aloud, and that wording may change between releases."""

    kind: str
    """Such as `event`, `roll`, `choice`, `change` or `rule`. A later release may add kinds."""
    text: str
    facts: dict[str, Value]
    """What its kind has, such as a roll's `faces` and `total`, or a change's `name`, `before` and `after`."""
    who: str | None = None
    shared: bool = False
    """Whether it is the table's, and no character's."""
    at: Location | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return self.text

    @staticmethod
    def _reshape(reply: dict[str, Any]) -> dict[str, Any]:
        return reply | {"facts": {key: part for key, part in reply.items() if key not in _OF_EVERY_STEP}}


@dataclass(frozen=True, kw_only=True)
class Option:
    """One answer that a choice offers."""

    value: Value
    about: str | None


@dataclass(frozen=True, kw_only=True)
class Question:
    """What an event is waiting on. A choice has an `owner` and `options`, and a roll has `dice`."""

    kind: Literal["choice", "roll"]
    name: str
    about: str | None
    who: str | None = None
    shared: bool = False
    owner: Owner | None = None
    options: list[Option] = field(default_factory=list)
    dice: str | None = None
    faces_only: bool = False
    """Whether the answer must be a list of faces, and not a total."""
    success_on: int | None = None
    """For a pool, the least face that counts. A bare number is then a count of successes."""
    trace: list[Step] = field(repr=False)
    """What has happened so far."""
    sheet: Sheet = field(repr=False)
    """That of whoever is asked, as it would now stand."""


@dataclass(frozen=True, kw_only=True)
class Done:
    """It happened."""

    status: ClassVar[Literal["done"]] = "done"
    results: dict[str, Value]
    lines: list[str]
    """A scenario's lines that replay it, with the same dice and answers."""
    trace: list[Step] = field(repr=False)

    def __str__(self) -> str:
        return "\n".join(map(str, self.trace))


@dataclass(frozen=True, kw_only=True)
class Refused:
    """The rules say no, and nothing has changed. It is false."""

    status: ClassVar[Literal["refused"]] = "refused"
    reason: str

    def __bool__(self) -> bool:
        return False

    def __str__(self) -> str:
        return self.reason


@dataclass(frozen=True, kw_only=True)
class Asked:
    """It waits for `Game.answer`, and nothing has changed yet. It is false."""

    status: ClassVar[Literal["asked"]] = "asked"
    question: Question

    def __bool__(self) -> bool:
        return False

    def __str__(self) -> str:
        return self.question.about or self.question.name


Outcome: TypeAlias = Done | Refused | Asked


def read_outcome(reply: dict[str, Any]) -> Outcome:
    match reply["status"]:
        case "done":
            return read(Done, reply)
        case "refused":
            return read(Refused, reply)
        case _:
            return read(Asked, reply)


@dataclass(frozen=True, kw_only=True)
class Playthrough:
    """A scenario, played once."""

    ruleset: str
    seed: int
    measures: dict[str, Value]
    steps: list[Step] = field(repr=False)
    characters: list[Sheet] = field(repr=False)
    shared: Sheet | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return "\n".join(map(str, self.steps))
