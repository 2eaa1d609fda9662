"""Carries a call that keeps nothing to the native module, and its reply back."""

import json
import secrets
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from . import _native
from ._errors import HarmWarning
from ._json import from_json, to_json
from ._loading import reads_disk
from ._records import read

# Few enough to survive JavaScript's numbers, so that a play can be repeated in any host.
_SEED_BITS = 48


@dataclass(frozen=True, kw_only=True)
class Progress:
    """How far solving or sampling has come."""

    states: int
    trials: int
    spent: float
    """From 0 to 1, the share of the trials that are done, or of the work limit that is used."""
    points: int = 0
    """How many scenarios a sweep or the like compares. The rest is then about one of them."""
    points_done: int = 0


def ask(name: str, request: Mapping[str, Any]) -> Any:
    """A public function must call this itself, so that a warning points at that function's caller."""
    fields = dict(request)
    watch = _listener(fields.pop("watch", None))
    reply, doubts = _native.call(name, to_json(fields), typed=True, reads_disk=reads_disk(fields), watch=watch)
    for doubt in dict.fromkeys(doubts):
        warnings.warn(doubt, HarmWarning, stacklevel=3)
    return from_json(reply)


def call(name: str, /, **request: Any) -> str:
    """Makes any of the JSON calls that harm's hosts share, and gives the text of its reply.

    For `run`, `odds` and the like, that holds what the command prints with `--json`. Unless `files` is given, paths
    are read from the disk.
    """
    reply, _ = _native.call(name, to_json(request), typed=False, reads_disk=reads_disk(request), watch=None)
    return reply


def seed_or_fresh(seed: int | None) -> int:
    return secrets.randbits(_SEED_BITS) if seed is None else seed


def _listener(watch: Callable[[Progress], object] | None) -> Callable[[str], object] | None:
    if watch is None:
        return None
    return lambda progress: watch(read(Progress, json.loads(progress)))
