"""What a call raises when it has no answer."""

import json
from collections.abc import Iterable

from ._play import Playthrough
from ._problems import Problem
from ._records import read


class HarmError(Exception):
    """A call has no answer, and has changed nothing. As text, it is what the `harm` command would show."""

    # A traceback names the module.
    __module__ = "harm"

    problems: list[Problem]
    """Each thing that is wrong, with its place."""
    played: Playthrough | None = None
    """From `run`, the play as far as it went."""

    def __init__(self, shown: str, problems: Iterable[Problem] = ()) -> None:
        super().__init__(shown)
        self.problems = list(problems)


class InputError(HarmError, ValueError):
    """A ruleset, scenario, save, name or value is wrong, or past a limit."""

    __module__ = "harm"


class RequestError(HarmError, TypeError):
    """The call itself is wrong, such as by an option that it does not take."""

    __module__ = "harm"


class FailedCheck(HarmError, AssertionError):
    """An `expect` or a `refused` did not hold."""

    __module__ = "harm"


class TooLarge(HarmError):
    """Exact odds met the limit on memory or on work. Raise `memory_mb` or `work`, or pass `or_sample=True`."""

    __module__ = "harm"


class HarmWarning(UserWarning):
    """A scenario works, but is unlikely to say what was meant."""

    __module__ = "harm"


_KINDS: dict[str, type[HarmError]] = {
    "input": InputError,
    "request": RequestError,
    "failed_check": FailedCheck,
    "too_large": TooLarge,
}


def of_failure(shown: str, failure_json: str) -> HarmError:
    """The native module makes its exceptions with this."""
    failure = json.loads(failure_json)
    kind = _KINDS.get(failure["kind"], HarmError)
    if kind is TooLarge:
        # Its own advice names the command's flags.
        shown += "\nIn Python, pass `or_sample=True`, or raise `work` or `memory_mb`."
    return kind(shown, read(list[Problem], failure["problems"]))


def of_stopped_play(played: Playthrough, problems: list[Problem]) -> HarmError:
    is_failed_check = all(problem.severity == "failure" for problem in problems)
    kind = FailedCheck if is_failed_check else InputError
    error = kind("\n".join(map(str, problems)), problems)
    error.played = played
    return error
