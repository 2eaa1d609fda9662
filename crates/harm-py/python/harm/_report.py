"""The odds of a scenario's measures."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate
from typing import Literal

from ._finding import Finding
from ._problems import Problem
from ._values import Value


@dataclass(frozen=True, kw_only=True)
class Measure:
    """The odds of one `measure` line. For a length of time, the mean and the spread are in seconds."""

    mean: float | None
    """For true or false, the chance that play ends with it true. Names have none, nor has a number if play may never
    end, nor anything whose `given` never holds."""
    fraction: Fraction | None = field(default=None, repr=False)
    """The mean exactly, with `fractions=True`. There is none if it was sampled, or a die or a counter was cut off."""
    mean_if_ends: float | None = None
    """If play may never end and yet sometimes does, a number's mean among the plays that end."""
    ci95: tuple[float, float] | None = None
    """The 95% interval of a sampled mean."""
    given: float | None = None
    """If it has a `given`, the chance of that. Its other figures are among those plays."""
    sd: float | None = None
    median: int | None = None
    percentiles: dict[int, int | None] = field(default_factory=dict, repr=False)
    """For 5, 10, 25, 50, 75, 90 and 95, the least value with that much chance at or below it."""
    distribution: dict[Value, float] = field(repr=False)
    """Each value that it can have, in order, with its chance. Several options together are a tuple."""
    beyond: float | None = field(default=None, repr=False)
    """For `rounds` of a loop with no count, the chance that is not in `distribution`."""
    by_round: list[float | None] = field(default_factory=list, repr=False)
    """With `each round`, its mean after 0, 1, 2… passes of the last loop."""
    given_by_round: list[float] = field(default_factory=list, repr=False)
    ci95_by_round: list[tuple[float, float] | None] = field(default_factory=list, repr=False)

    @property
    def at_most(self) -> dict[Value, float]:
        """Each value in `distribution`, with the chance of that value or an earlier one there."""
        return dict(zip(self.distribution, _running_total(list(self.distribution.values())), strict=True))

    @property
    def at_least(self) -> dict[Value, float]:
        """Each value in `distribution`, with the chance of that value or a later one there, or `beyond`."""
        _, *totals = _running_total([self.beyond or 0.0, *reversed(self.distribution.values())])
        return dict(zip(self.distribution, reversed(totals), strict=True))

    def rows(self) -> list[dict[str, Value]]:
        """Each `value` with its `chance`, for `pandas.DataFrame(measure.rows())`."""
        return [{"value": value, "chance": chance} for value, chance in self.distribution.items()]


def _running_total(chances: list[float]) -> list[float]:
    return [min(total, 1.0) for total in accumulate(chances)]


@dataclass(frozen=True, kw_only=True)
class Odds:
    """The odds of each of a scenario's measures. `odds["dead"]` is the `Measure` of that name."""

    method: Literal["exact", "sampled"]
    measures: dict[str, Measure]
    ended_by_round: list[float] = field(default_factory=list, repr=False)
    """The chance that the last loop's `until` has stopped it after 0, 1, 2… rounds."""
    never_ends: float = 0.0
    """The chance that a loop never ends. Such play is in no distribution."""
    remainder: float = 0.0
    """At most this much chance lies past where an exploding die or a counter was cut off."""
    trials: int | None = None
    seed: int | None = None
    too_large: str | None = None
    """Why it could not be solved exactly, if that was tried before it was sampled."""
    best_play: list[str] | None = None
    """With `minimize` or `maximize`, which option to take when."""
    mean_by_advice: float | None = None
    """The mean that best play aims at, when just those lines are followed."""

    def __getitem__(self, name: str) -> Measure:
        if name not in self.measures:
            raise KeyError(f"no measure is called `{name}`; there are: {', '.join(self.measures)}")
        return self.measures[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.measures)


@dataclass(frozen=True, kw_only=True, repr=False)
class Report(Finding, Odds):
    """What `odds`, `sim` or `dice` found. `report["dead"]` is the `Measure` of that name."""

    missed_targets: list[Problem] = field(default_factory=list)
    """From `odds`, each `target` line that does not hold."""
