"""A character's state."""

from dataclasses import dataclass
from typing import Literal

from ._values import Value


@dataclass(frozen=True, kw_only=True)
class FieldState:
    """A track or a stat, as it stands."""

    name: str
    family: str | None
    is_stat: bool
    value: Value
    min: int | None
    max: int | None
    max_total: int | None = None
    """The length of the row of boxes that its family shares, if it does."""
    counts_down: bool
    """Whether harm lowers it."""
    drawn_as: Literal["plain", "boxes", "clock"]
    labels: list[str]
    """What each box is called, from the first above `min`."""


@dataclass(frozen=True, kw_only=True)
class Level:
    """A rung of a ladder of slots."""

    level: Value
    slots: int | None
    """`None` where there is no limit."""


@dataclass(frozen=True, kw_only=True)
class ListState:
    """A list or a ladder of slots, as it stands."""

    name: str
    entries: list[dict[str, Value]]
    """The first field names an entry. In a ladder the second is `level`."""
    levels: list[Level]
    """For a ladder, from the bottom up."""


@dataclass(frozen=True, kw_only=True)
class TimerState:
    """A window that is waiting for time to pass."""

    name: str
    of: Value
    """The entry or the member that it is for, or `None`."""
    left: Value
    """A `timedelta`, or a count of `unit`."""
    unit: str | None


@dataclass(frozen=True, kw_only=True)
class Sheet:
    """Everything about one character, or about the things that the whole table shares.

    `sheet["clock"]` is what a track, a stat or a value holds, or the entries of a list.
    """

    name: str
    side: str | None = None
    fields: list[FieldState]
    lists: list[ListState]
    values: dict[str, Value]
    timers: list[TimerState]

    def as_dict(self) -> dict[str, Value]:
        """Every track, stat, list and value by name."""
        fields = {field.name: field.value for field in self.fields}
        lists = {each.name: each.entries for each in self.lists}
        return fields | lists | self.values

    def __getitem__(self, name: str) -> Value:
        return self.as_dict()[name]

    def __contains__(self, name: str) -> bool:
        return name in self.as_dict()
