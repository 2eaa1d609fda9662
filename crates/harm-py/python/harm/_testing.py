"""Testing a ruleset: checks, snapshots and coverage."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from ._asking import ask
from ._loading import File, LoadingScenario, loading_fields, ruleset_field, scenario_field, scenario_request
from ._odds import Bounds
from ._play import Step
from ._problems import Location, Problem
from ._records import read

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Checking(Bounds, LoadingScenario, total=False):
    """The options of `test`, `snapshot` and `coverage`."""


@dataclass(frozen=True, kw_only=True)
class FigureChange:
    """A mean or a chance, stored and now. Each is to six decimals, and a chance is in percent."""

    label: str
    """What a snapshot calls it, such as `mean rounds` or `dead = true`."""
    kind: Literal["mean", "chance_of_true", "chance_of_false", "chance_of_value", "chance_of_no_end"]
    before: float | None
    after: float | None
    moved: bool
    """Whether the two differ by more than rounding can account for."""


@dataclass(frozen=True, kw_only=True)
class Failure:
    """One reason that a test did not pass."""

    kind: Literal["play", "too_large", "target", "snapshot"]
    problems: list[Problem]
    steps: list[Step] = field(default_factory=list)
    """What happened just before a failed check."""
    mismatch: Literal["missing", "play", "odds"] | None = None
    """How the snapshot departs from the stored one."""
    changes: list[FigureChange] = field(default_factory=list)

    def __str__(self) -> str:
        moved = (f"  {change.label}: {change.before} → {change.after}" for change in self.changes if change.moved)
        return "\n".join([*map(str, self.problems), *moved])


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """What `test` found. It is true if the test passed, so it can be asserted."""

    passed: bool
    failures: list[Failure]
    snapshot: str | None = field(repr=False)
    """Its snapshot now, if it has a `snapshot` line and could be played. To accept a change, store this."""
    warnings: list[Problem]
    """Signs that it may have passed for the wrong reason, such as an answer that was never needed."""

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return "\n".join(map(str, self.failures)) or "passed"


@dataclass(frozen=True, kw_only=True)
class CoveredPart:
    """Something in a ruleset that play can reach, such as a rule, a window, an event or an option."""

    kind: str
    name: str
    at: Location
    reached: bool


@dataclass(frozen=True, kw_only=True)
class CoveredFile:
    """One ruleset's parts, in the order written."""

    file: str
    parts: list[CoveredPart]


@dataclass(frozen=True, kw_only=True)
class Coverage:
    """What some scenarios reach by any roll of the dice."""

    files: list[CoveredFile]
    sampled: list[str]
    """The scenarios that have too many ways to follow them all, and so may reach more."""


def test(scenario: File, *, snapshot: str | None = None, **options: Unpack[Checking]) -> Verdict:
    """Checks a scenario's `expect`, `refused`, `target` and `snapshot` lines, as `harm test` does. It writes nothing.

    `snapshot` is the stored one's text. For a scenario on disk it is by default the `.snapshot` file beside it.
    """
    return read(Verdict, ask("test", scenario_request(scenario, options) | {"snapshot": snapshot}))


# Or pytest would run it, in any module that imports it by name.
test.__test__ = False  # type: ignore[attr-defined]


def snapshot(scenario: File, **options: Unpack[Checking]) -> str:
    """The text of a scenario's `.snapshot` file. The scenario needs no `snapshot` line."""
    return str(ask("snapshot", scenario_request(scenario, options)))


def coverage(*scenarios: File, **options: Unpack[Checking]) -> Coverage:
    """Which parts of their rulesets some scenarios can reach."""
    loading = {"scenarios": list(map(scenario_field, scenarios)), "ruleset": ruleset_field(options.get("ruleset"))}
    return read(Coverage, ask("coverage", loading_fields(options) | loading))
