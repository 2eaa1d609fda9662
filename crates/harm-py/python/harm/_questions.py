"""A designer's further questions. Each takes the options of `odds`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, TypeAlias

from ._answers import Diff, Levers, Sweep, Tuning, Why
from ._asking import ask
from ._errors import RequestError
from ._finding import EVERY_FORM, read_finding
from ._json import marked_if_duration
from ._loading import File, ruleset_field, scenario_request
from ._odds import Solving
from ._values import Value

if TYPE_CHECKING:
    from typing_extensions import Unpack

Axes: TypeAlias = Mapping[str, Iterable[Value] | str]
"""Up to 200 values for each of some settings, stats or counts; or a string as `harm sweep` takes it, such as "1..4"."""


def why(scenario: File, measure: str, **options: Unpack[Solving]) -> Why:
    """What turns a true-or-false measure true, and the likeliest way there. It takes the options of `odds`."""
    request = scenario_request(scenario, options) | {"measure": measure}
    return read_finding(Why, ask("why", request | EVERY_FORM))


def sweep(scenario: File, axes: Axes, **options: Unpack[Solving]) -> Sweep:
    """The odds for each value of one or two settings or stats. It takes the options of `odds`.

    >>> swept = sweep("use fortuna; character clock=5; harm 1; measure dead", {"miracle_on": range(7, 10)})
    >>> [round(point["dead"].mean, 2) for point in swept.points]
    [0.42, 0.58, 0.72]

    A stat may be one character's (`"Ada.armor"`) or a side's (`"goblins.ac"`). The name on a `characters` line
    varies their count.
    """
    request = scenario_request(scenario, options) | {"axes": _axes_field(axes)}
    return read_finding(Sweep, ask("sweep", request | EVERY_FORM))


def tune(scenario: File, axes: Axes, **options: Unpack[Solving]) -> Tuning:
    """The values at which all of a scenario's `target` lines hold. It takes up to six axes, as `sweep` has them."""
    request = scenario_request(scenario, options) | {"axes": _axes_field(axes)}
    return read_finding(Tuning, ask("tune", request | EVERY_FORM))


def levers(scenario: File, measure: str, *names: str, **options: Unpack[Solving]) -> Levers:
    """How far one step of each setting and stat moves a measure; or of just those named.

    It takes the options of `odds`.
    """
    request = scenario_request(scenario, options) | {"measure": measure, "names": names}
    return read_finding(Levers, ask("levers", request | EVERY_FORM))


def diff(scenario: File, before: File, after: File, *, all_rules: bool = False, **options: Unpack[Solving]) -> Diff:
    """A scenario's odds under two rulesets, and where those differ. It takes the options of `odds`, but for `ruleset`.

    When it is shown, a long list of rules that differ is summed up, unless `all_rules` is true.
    """
    compared = {"before": ruleset_field(before), "after": ruleset_field(after), "all_rules": all_rules}
    return read_finding(Diff, ask("diff", scenario_request(scenario, options) | compared | EVERY_FORM))


def _axes_field(axes: Axes) -> list[dict[str, object]]:
    if not isinstance(axes, Mapping):
        raise RequestError('give the axes as a dict, such as {"armor": range(4)}')
    return [
        {"name": name, "values": values if isinstance(values, str) else list(map(marked_if_duration, values))}
        for name, values in axes.items()
    ]
