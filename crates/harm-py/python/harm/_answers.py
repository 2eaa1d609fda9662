"""The answers to a designer's further questions."""

from dataclasses import dataclass, field
from typing import Literal

from ._finding import Finding
from ._play import Step
from ._report import Odds
from ._values import Value


@dataclass(frozen=True, kw_only=True)
class Cause:
    """The innermost named rule, window, move, choice or event whose step last turned a measure true."""

    name: str
    chance: float
    ci95: tuple[float, float] | None = None


@dataclass(frozen=True, kw_only=True)
class Way:
    """One play that ends with a measure true. If it has a `chance`, it is the likeliest."""

    chance: float | None
    steps: list[Step]


@dataclass(frozen=True, kw_only=True, repr=False)
class Why(Finding, Odds):
    """What turns a measure true."""

    measure: str
    chance: float | None
    """`None` if its `given` never holds."""
    ci95: tuple[float, float] | None = None
    given: float | None = None
    causes: list[Cause]
    """The largest first. They add up to `chance`."""
    way: Way | None


@dataclass(frozen=True, kw_only=True)
class Point(Odds):
    """The odds with one value from each axis."""

    values: dict[str, Value]


@dataclass(frozen=True, kw_only=True, repr=False)
class Sweep(Finding):
    """The odds for every combination of some values."""

    points: list[Point]
    """The last axis moves fastest."""


@dataclass(frozen=True, kw_only=True)
class Target:
    """The range of a `target` line."""

    measure: str
    low: float
    high: float


@dataclass(frozen=True, kw_only=True, repr=False)
class Tuning(Finding):
    """The points at which all of a scenario's `target` lines hold. It is true if there are any."""

    targets: list[Target]
    tried: int
    fits: list[Point]
    nearest: list[Point]
    """If none fits, the few that come nearest, the nearest first."""
    in_doubt: list[Point] = field(default_factory=list)
    """The sampled points that more trials might put on either side."""

    def __bool__(self) -> bool:
        return bool(self.fits)


@dataclass(frozen=True, kw_only=True)
class Notch:
    """A lever, one step from where it stands."""

    value: Value
    method: Literal["exact", "sampled"] | None = None
    ci95: tuple[float, float] | None = None
    never_ends: float = 0.0
    mean_if_ends: float | None = None
    problem: str | None = None
    """Why the scenario cannot be played with that value."""


@dataclass(frozen=True, kw_only=True)
class Lever:
    """One setting, stat or count, and the mean one step each way. Past an end there is none."""

    name: str
    value: Value
    """`None` if it is rolled, or differs among the characters."""
    down: float | None
    up: float | None
    swing: float
    lower: Notch | None
    higher: Notch | None


@dataclass(frozen=True, kw_only=True, repr=False)
class Levers(Finding, Odds):
    """How far each number moves a measure. Its own odds are those with nothing changed."""

    measure: str
    mean: float | None
    levers: list[Lever]
    """The largest swing first."""
    left_out: list[str]
    """The settings and stats that have no next value, such as dice."""


@dataclass(frozen=True, kw_only=True)
class Difference:
    """One place where two rulesets differ, with what each says there, if anything."""

    path: list[str]
    """The sections, names and fields that lead to it, such as `settings`, `size`, `default`."""
    before: str | None
    after: str | None


@dataclass(frozen=True, kw_only=True, repr=False)
class Diff(Finding):
    """One scenario's odds under two rulesets."""

    before: Odds
    after: Odds
    rules: list[Difference]
