"""Checking and describing a ruleset. Given a scenario in its place, each takes the ruleset that it uses."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from ._asking import ask
from ._loading import File, Loading, LoadingScenario, rules_request, scenario_request
from ._outline import Bundled, Outline
from ._problems import Checked
from ._records import read

if TYPE_CHECKING:
    from typing_extensions import Unpack


def bundled() -> list[Bundled]:
    """The systems that come with harm."""
    return read(list[Bundled], ask("bundled", {}))


def check(file: File, **options: Unpack[LoadingScenario]) -> Checked:
    """What is wrong with a ruleset or a scenario. Its problems are returned, and not raised."""
    return read(Checked, ask("check", rules_request(file, options)))


def outline(ruleset: File, **options: Unpack[Loading]) -> Outline:
    """A ruleset's settings, sheet, events and questions."""
    return read(Outline, ask("outline", rules_request(ruleset, options)))


def rulebook(ruleset: File, **options: Unpack[Loading]) -> str:
    """A ruleset as a page of Markdown."""
    return str(ask("rulebook", rules_request(ruleset, options)))


def handout(ruleset: File, *, format: Literal["markdown", "html"] = "markdown", **options: Unpack[Loading]) -> str:
    """A ruleset as a page or two for players."""
    return str(ask("handout", rules_request(ruleset, options) | {"format": format}))


def cases(scenario: File, **options: Unpack[LoadingScenario]) -> list[str]:
    """The names of a scenario's cases, which may be none. Other calls take one of them as `case`."""
    return read(list[str], ask("cases", scenario_request(scenario, options)))


def cast(scenario: File, **options: Unpack[LoadingScenario]) -> str:
    """A scenario's lines that make its characters, for a new `Game` to `play`."""
    return str(ask("cast", scenario_request(scenario, options)))
