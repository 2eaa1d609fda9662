from collections.abc import Callable
from typing import final

__all__ = ["VERSION", "Session", "call", "command", "read_file"]

VERSION: str

def call(
    name: str, request: str, *, typed: bool, reads_disk: bool, watch: Callable[[str], object] | None
) -> tuple[str, list[str]]:
    """The reply as JSON, and each warning as the command would draw it."""

def command(words: list[str]) -> int:
    """Runs the `harm` command, and gives its exit status."""

def read_file(path: str) -> str:
    """Reads a text as the command would, or raises `OSError` with the reason."""

@final
class Session:
    def __new__(cls, request: str, *, reads_disk: bool) -> Session: ...
    def call(self, name: str, request: str) -> str: ...
    def save(self) -> str: ...
