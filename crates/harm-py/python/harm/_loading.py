"""How a call says which ruleset and scenario it is about."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias, TypedDict

from ._errors import RequestError
from ._values import Value


@dataclass(frozen=True)
class Source:
    """A text, with the name that errors call it by. Paths in it start from that name's folder."""

    text: str
    name: str | None = None


File: TypeAlias = str | os.PathLike[str] | Source
"""A ruleset or a scenario: a `Path`, its text, or a bundled ruleset's name. A one-line string that ends in `.ron`
(for a scenario, `.harm`) is a path. A `Source` is always text."""


class Loading(TypedDict, total=False):
    """The options of every call that loads a ruleset or a scenario."""

    settings: Mapping[str, Value] | None
    """Changes to the ruleset's settings."""
    case: str | None
    """The name of one of the scenario's cases."""
    files: Mapping[str, str] | None
    """The text of each path that may be needed. If this is given, even empty, the disk is not read."""
    limits: Mapping[str, int] | None
    """The most that a text may ask for, such as `{"dice": 100}`. Lower them for text from a stranger."""


class LoadingScenario(Loading, total=False):
    """The options of every call that plays a scenario."""

    ruleset: File | None
    """The ruleset to use in place of the scenario's own."""


_STARTS_WITH_USE = re.compile(r"\ufeff?(\s|(#|//).*\n)*use\s", re.IGNORECASE)


def scenario_field(given: File) -> object:
    if isinstance(given, str) and not _is_path(given, ".harm"):
        return {"text": given}
    return _path_or_source(given)


def ruleset_field(given: File | None) -> object:
    if given is None:
        return None
    if isinstance(given, str) and not _is_path(given, ".ron"):
        is_text = "(" in given or "\n" in given
        return {"text": given} if is_text else given
    return _path_or_source(given)


def scenario_request(scenario: File, options: Mapping[str, Any]) -> dict[str, Any]:
    request = loading_fields(options) | {"scenario": scenario_field(scenario)}
    if "ruleset" in options:
        request["ruleset"] = ruleset_field(options["ruleset"])
    return request


def rules_request(rules: File, options: Mapping[str, Any]) -> dict[str, Any]:
    """For a call that takes a ruleset, or else a scenario whose ruleset and settings are meant."""
    if _is_scenario(rules):
        return scenario_request(rules, options)
    return loading_fields(options) | {"ruleset": ruleset_field(rules)}


def loading_fields(options: Mapping[str, Any]) -> dict[str, Any]:
    # The host knows this field, so it would not refuse it.
    if "format" in options:
        raise RequestError("this call takes no `format`: its answer has `csv()`, `svg()` and `html()`")
    fields = dict(options)
    if options.get("files"):
        fields["files"] = {os.fspath(path): text for path, text in options["files"].items()}
    return fields


def reads_disk(request: Mapping[str, Any]) -> bool:
    return request.get("files") is None


def _is_scenario(given: File) -> bool:
    if isinstance(given, Source):
        return _is_path(given.name or "", ".harm") or bool(_STARTS_WITH_USE.match(given.text))
    written = _as_str(given)
    return _is_path(written, ".harm") or bool(_STARTS_WITH_USE.match(written))


def _is_path(text: str, extension: str) -> bool:
    return "\n" not in text and text.lower().endswith(extension)


def _path_or_source(given: File) -> object:
    if isinstance(given, Source):
        return {"text": given.text, "name": given.name}
    path = _as_str(given)
    # A bare word would be a bundled ruleset's name.
    return path if "." in path else os.path.join(os.curdir, path)


def _as_str(given: str | os.PathLike[str]) -> str:
    if not isinstance(given, str | os.PathLike):
        raise RequestError(f"a ruleset or a scenario is a `str`, a `Path` or a `Source`, not `{type(given).__name__}`")
    return os.fspath(given)
