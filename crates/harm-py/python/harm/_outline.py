"""What a ruleset declares."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from ._values import Value

Owner: TypeAlias = Literal["player", "gm", "chance"]


@dataclass(frozen=True, kw_only=True)
class Kind:
    """The values that a setting, a field or a parameter can take."""

    type: Literal["number", "flag", "text", "duration", "time", "dice", "character", "one_of", "several_of", "entry"]
    min: int | None = None
    max: int | None = None
    options: list[str] = field(default_factory=list)
    list: str | None = None
    """The list that an `entry` is in."""


@dataclass(frozen=True, kw_only=True)
class Described:
    """Something with a name, and perhaps a few words about it."""

    name: str
    about: str | None


@dataclass(frozen=True, kw_only=True)
class Parameter(Described):
    """What an event or a value takes, or a field of a list's entries."""

    kind: Kind
    required: bool
    default: str | None
    """The expression that stands in when it is not given."""
    about_options: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class SettingOutline(Described):
    """A setting, with the value that it has now."""

    ruling: str | None
    kind: Kind
    value: Value


@dataclass(frozen=True, kw_only=True)
class FieldOutline(Described):
    """A track or a stat."""

    family: str | None
    is_stat: bool
    shared: bool = False
    kind: Kind


@dataclass(frozen=True, kw_only=True)
class ListOutline(Described):
    """A list or a ladder of slots."""

    fields: list[Parameter]
    shared: bool = False


@dataclass(frozen=True, kw_only=True)
class ValueOutline(Described):
    """Something that is worked out from a sheet."""

    parameters: list[Parameter]
    kind: Kind
    shared: bool = False


@dataclass(frozen=True, kw_only=True)
class EventOutline(Described):
    """Something that can happen to a character."""

    parameters: list[Parameter]


@dataclass(frozen=True, kw_only=True)
class QuestionOutline(Described):
    """A roll, which has no owner, or a choice."""

    owner: Owner | None
    options: list[str]


@dataclass(frozen=True, kw_only=True)
class Outline(Described):
    """What a ruleset has: enough to build a user interface for it."""

    credit: str | None
    settings: list[SettingOutline]
    fields: list[FieldOutline]
    lists: list[ListOutline]
    values: list[ValueOutline]
    events: list[EventOutline]
    questions: list[QuestionOutline]
    results: list[str]
    """The names that can follow `last.`."""
    story_time: list[str]


@dataclass(frozen=True, kw_only=True)
class Bundled(Described):
    """A system that comes with harm. Its `name` is what `use` and `Game` call it."""

    title: str
    file: str
    """What locations call it."""
    text: str = field(repr=False)
