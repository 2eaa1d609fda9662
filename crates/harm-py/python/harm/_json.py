"""Python's values, on their way into and out of JSON."""

import json
from collections.abc import Callable, Mapping
from collections.abc import Set as AbstractSet
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ._errors import HarmError, InputError, RequestError

_SECONDS = "$seconds"


def plain(value: Any) -> object:
    """What stands for a value that JSON has no form for. harm judges whether it fits where it is given."""
    value = _without_numpy(value)
    if isinstance(value, timedelta):
        return f"{_whole_seconds(value)}s"
    if isinstance(value, Fraction | Decimal):
        return int(value) if value == int(value) else str(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    if isinstance(value, AbstractSet):
        return sorted(value)
    if isinstance(value, int | float | list):
        return value
    raise RequestError(f"harm takes no value of the type `{type(value).__name__}`, such as {value!r}")


def marked_if_duration(value: Any) -> object:
    """For a value that a reply will give back, which as text would come back as text."""
    value = _without_numpy(value)
    return {_SECONDS: _whole_seconds(value)} if isinstance(value, timedelta) else value


def to_json(request: Mapping[str, object], stand_in: Callable[[Any], object] = plain) -> str:
    try:
        return json.dumps(request, default=stand_in, allow_nan=False)
    except HarmError:
        raise
    except ValueError as error:
        raise InputError("harm takes only whole numbers, and one of these is NaN or infinite") from error


def from_json(reply: str) -> Any:
    return json.loads(reply, object_hook=_with_durations)


def _without_numpy(value: Any) -> Any:
    """Python's own form of NumPy's and pandas's numbers and arrays."""
    if not hasattr(value, "dtype"):
        return value
    is_duration = value.dtype.kind == "m"
    # One that is counted in nanoseconds would become a bare number.
    return (value.astype("timedelta64[us]") if is_duration else value).tolist()


def _whole_seconds(length: timedelta) -> int:
    seconds, rest = divmod(length, timedelta(seconds=1))
    if rest:
        raise InputError(f"harm counts time in whole seconds, and {length} is not a whole number of them")
    return seconds


def _with_durations(fields: dict[str, Any]) -> object:
    seconds = fields.get(_SECONDS)
    if seconds is None:
        return fields
    try:
        return timedelta(seconds=seconds)
    except OverflowError:
        # Past some millions of years it stays as a scenario would write it.
        return f"{seconds}s"
