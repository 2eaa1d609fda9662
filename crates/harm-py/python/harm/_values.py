"""The values that rules work with."""

from typing import Any, TypeAlias

Value: TypeAlias = Any
"""An `int`, a `bool`, a `timedelta`, a `list`, `None` for nobody, or a `str`: text, dice, or the name of an option or
a character. Only the ruleset knows which, so a type checker is not asked to."""
