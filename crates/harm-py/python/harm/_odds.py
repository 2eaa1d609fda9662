"""The odds of one scenario, or of some dice."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Literal, TypedDict

from ._asking import Progress, ask
from ._errors import RequestError
from ._finding import EVERY_FORM, read_finding
from ._loading import File, LoadingScenario, scenario_request
from ._report import Report

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Bounds(TypedDict, total=False):
    """The options of every call that works out exact odds."""

    memory_mb: int | None
    """Give up past this much memory; 2,000 by default."""
    work: float | None
    """Give up past this many billion steps; by default, 1 for each 125 of `memory_mb`."""
    watch: Callable[[Progress], object] | None
    """Is called up to twenty times a second. Whatever it raises stops the work, and is raised by the call."""


class Playing(Bounds, LoadingScenario, total=False):
    """The options of `run`."""

    minimize: str | None
    """Make the player's open choices so that this measure's mean is least."""
    maximize: str | None
    gm: Literal["first", "kind", "harsh"] | None
    """How the GM chooses under best play."""


class Solving(Playing, total=False):
    """The options of `odds`, and of every question that is built on it."""

    horizon: int | None
    """How many rounds of a loop are reported one by one; 100 by default."""
    trials: int | None
    """Sample this many plays, in place of solving exactly. With `or_sample`, only if it must."""
    or_sample: bool
    """Sample whatever proves too large to solve exactly."""
    seed: int | None
    """The seed of that sample; 0 by default."""


def odds(scenario: File, *, fractions: bool = False, **options: Unpack[Solving]) -> Report:
    """The exact odds of a scenario's measures.

    >>> odds("use fortuna; character clock=5; harm 1; measure dead", fractions=True)["dead"].fraction
    Fraction(11, 12)

    Args:
        scenario: Its text, or a `Path`.
        fractions: Also give each mean as a `Fraction`.
        **options: `settings`, `ruleset`, `case`, `files` and `limits` say what to load. `minimize` or `maximize` names
            a measure for best play, with `gm`. `trials` or `or_sample` samples, with `seed`. `memory_mb`, `work` (in
            billions of steps) and `horizon` (in rounds) bound the work, and `watch` is given its `Progress`.

    Raises:
        TooLarge: It does not fit within `memory_mb` and `work`.
    """
    if fractions and options.get("trials") is not None and not options.get("or_sample"):
        raise RequestError("a sample has no `fractions`: leave out that or `trials`")
    request = scenario_request(scenario, options) | {"fractions": fractions}
    return read_finding(Report, ask("odds", request | EVERY_FORM))


def sim(
    scenario: File,
    *,
    trials: int | None = None,
    seed: int = 0,
    horizon: int | None = None,
    watch: Callable[[Progress], object] | None = None,
    **options: Unpack[LoadingScenario],
) -> Report:
    """A scenario's odds from many playings, 100,000 unless `trials` says otherwise. Each mean has its `ci95`."""
    sampling = {"trials": trials, "seed": seed, "horizon": horizon, "watch": watch}
    return read_finding(Report, ask("sim", scenario_request(scenario, options) | sampling | EVERY_FORM))


def dice(
    *expressions: str, fractions: bool = False, limits: Mapping[str, int] | None = None, **options: Unpack[Bounds]
) -> Report:
    """The exact odds of some dice. Each measure is named by its expression.

    >>> round(dice("2d6")["2d6"].at_least[10], 4)
    0.1667
    """
    request = {**options, "dice": expressions, "fractions": fractions, "limits": limits}
    return read_finding(Report, ask("dice", request | EVERY_FORM))
