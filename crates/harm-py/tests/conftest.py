import dataclasses
import subprocess
import sys
from pathlib import Path

import harm
import pytest
from harm import _records

ROOT = Path(__file__).parents[3]
CASES = ROOT / "tests/cases"
COMMAND = Path(sys.executable).with_name("harm")

DYING = "use fortuna\ncharacter clock=5\nharm 1\nmeasure dead"

# Keys of the JSON that Python gives in another way, or has no use for.
TAKEN_ELSEWHERE = {"utf16", "missing_files", "status", "error", "at_least", "at_most"}


@pytest.fixture(autouse=True)
def no_key_of_a_reply_is_lost(monkeypatch):
    make = _records._record

    def checked(kind, reply):
        if kind is not harm.Step:
            fields = {field.name for field in dataclasses.fields(kind)}
            assert set(reply) - TAKEN_ELSEWHERE <= fields, kind
        return make(kind, reply)

    monkeypatch.setattr(_records, "_record", checked)


def command(*words, **options):
    return subprocess.run([COMMAND, *map(str, words)], capture_output=True, encoding="utf-8", check=False, **options)
