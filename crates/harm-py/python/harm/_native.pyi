from collections.abc import Callable
from typing import final

__all__ = ["VERSION", "Session", "call", "command"]

VERSION: str

def call(
    name: str, request: str, *, typed: bool, reads_disk: bool, watch: Callable[[str], object] | None
) -> tuple[str, list[str]]:
    """The reply as JSON, and each warning as the command would draw it."""

def command(words: list[str]) -> int:
    """Runs the `harm` command, and gives its exit status."""

@final
class Session:
    def __new__(cls, request: str, *, reads_disk: bool) -> Session: ...
    def call(self, name: str, request: str) -> str: ...
    def save(self) -> str: ...
