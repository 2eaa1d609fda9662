"""Makes dataclasses from replies, as their annotations say."""

import dataclasses
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import cache
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

T = TypeVar("T")
Reader = Callable[[Any], Any]


def read(kind: type[T], reply: Any) -> T:
    """A reply as a `kind`. Keys that are no field of a dataclass are passed over.

    A dataclass whose shape is not the reply's has a static method `_reshape`, which gives its fields.
    """
    annotation: Any = kind
    made: T = _reader(annotation)(reply)
    return made


@cache
def _reader(annotation: Any) -> Reader:
    origin = get_origin(annotation)
    parts = get_args(annotation)
    if origin is UnionType:
        # The only unions in a record are `X | None`.
        read_present = _reader(parts[0])
        return lambda reply: None if reply is None else read_present(reply)
    if origin is list:
        read_item = _reader(parts[0])
        return lambda items: [read_item(item) for item in items]
    if origin is dict:
        return _dict_reader(*parts)
    if origin is tuple:
        return tuple
    if annotation is Fraction:
        return _fraction
    if dataclasses.is_dataclass(annotation):
        return lambda reply: _record(annotation, reply)
    return lambda reply: reply


def _record(kind: Any, reply: dict[str, Any]) -> Any:
    if hasattr(kind, "_reshape"):
        reply = kind._reshape(reply)
    fields = _field_readers(kind)
    return kind(**{name: fields[name](part) for name, part in reply.items() if name in fields})


@cache
def _field_readers(kind: Any) -> dict[str, Reader]:
    hints = get_type_hints(kind)
    return {field.name: _reader(hints[field.name]) for field in dataclasses.fields(kind)}


def _dict_reader(key_kind: Any, value_kind: Any) -> Reader:
    """A map whose keys are values comes as pairs, since JSON's keys are only text."""
    read_key: Reader = int if key_kind is int else _hashable
    read_value = _reader(value_kind)

    def read_dict(reply: Any) -> dict[Any, Any]:
        pairs = reply.items() if isinstance(reply, dict) else reply
        return {read_key(key): read_value(value) for key, value in pairs}

    return read_dict


def _hashable(key: Any) -> Any:
    return tuple(key) if isinstance(key, list) else key


def _fraction(text: str) -> Fraction:
    numerator, _, denominator = text.partition("/")
    # `int` refuses a text of over 4,300 digits, and `Decimal` does not.
    return Fraction(int(Decimal(numerator)), int(Decimal(denominator or 1)))
