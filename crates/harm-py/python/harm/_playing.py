"""Playing a scenario once, or rolling some dice."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ._asking import ask, seed_or_fresh
from ._errors import of_stopped_play
from ._loading import File, scenario_request
from ._odds import Playing
from ._play import Playthrough
from ._problems import Problem
from ._records import read

if TYPE_CHECKING:
    from typing_extensions import Unpack


def run(scenario: File, *, seed: int | None = None, **options: Unpack[Playing]) -> Playthrough:
    """Plays a scenario once, with the dice that `harm run --seed` would roll. Without a seed, one is drawn.

    With `minimize` or `maximize`, each open choice is best play's, and the dice are others.

    Raises:
        FailedCheck: An `expect` or a `refused` did not hold. Its `played` has the steps so far.
    """
    return _finished(ask("run", scenario_request(scenario, options) | {"seed": seed_or_fresh(seed)}))


def roll(*expressions: str, seed: int | None = None, limits: Mapping[str, int] | None = None) -> Playthrough:
    """Rolls some dice once. The steps show every face, and `measures` has each result by its expression."""
    return _finished(ask("roll", {"dice": expressions, "seed": seed_or_fresh(seed), "limits": limits}))


def _finished(reply: dict[str, Any]) -> Playthrough:
    played = read(Playthrough, reply)
    if "error" in reply:
        raise of_stopped_play(played, read(list[Problem], reply["error"]["problems"]))
    return played
