"""The values that rules work with, and their way into and out of JSON."""

import json
from collections.abc import Mapping
from collections.abc import Set as AbstractSet
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

Value: TypeAlias = Any
"""An `int`, a `bool`, a `timedelta`, a `list`, `None` for nobody, or a `str`: text, dice, or the name of an option or
a character. Only the ruleset knows which, so a type checker is not asked to."""

SECOND = timedelta(seconds=1)


def to_json(request: Mapping[str, object]) -> str:
    return json.dumps(request, default=_plain, allow_nan=False)


def from_json(reply: str) -> Any:
    return json.loads(reply, object_hook=_with_durations)


def _plain(value: Any) -> object:
    """What stands for a value that JSON has no form for. harm judges whether it fits where it is given."""
    if isinstance(value, timedelta):
        seconds, rest = divmod(value, SECOND)
        if rest:
            raise ValueError(f"harm counts time in whole seconds, and {value} is not a whole number of them")
        return f"{seconds}s"
    if isinstance(value, Fraction | Decimal):
        return int(value) if value == int(value) else str(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    if isinstance(value, AbstractSet):
        return sorted(value)
    if hasattr(value, "_reference"):
        return value._reference()
    # NumPy's and pandas's numbers and arrays.
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"harm takes no value of the type `{type(value).__name__}`, such as {value!r}")


def _with_durations(fields: dict[str, Any]) -> object:
    seconds = fields.get("$seconds")
    if seconds is None:
        return fields
    try:
        return timedelta(seconds=seconds)
    except OverflowError:
        # Past some millions of years it stays as a scenario would write it.
        return f"{seconds}s"
