"""Times `harm lsp` as an editor meets it: from sending an edit or a request, to having the answer."""

import json
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from timing import HARM, print_row

RUNS = 51

Json = dict[str, Any]


class Server:
    """The server, with one file open."""

    def __init__(self, path: Path) -> None:
        self.process = subprocess.Popen([HARM, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.file = {"uri": path.resolve().as_uri()}
        self.exchange({"id": 0, "method": "initialize", "params": {"capabilities": {}}})
        opened = {**self.file, "languageId": "ron", "version": 0, "text": path.read_text()}
        self.exchange({"method": "textDocument/didOpen", "params": {"textDocument": opened}})

    def exchange(self, message: Json) -> Json:
        """Sends a message, and gives the next that comes back."""
        assert self.process.stdin and self.process.stdout
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()
        length = int(self.process.stdout.readline().split(b":")[1])
        self.process.stdout.readline()
        reply: Json = json.loads(self.process.stdout.read(length))
        return reply

    def edit(self, text: str) -> Any:
        """Gives the diagnostics."""
        params = {"textDocument": {**self.file, "version": 1}, "contentChanges": [{"text": text}]}
        return self.exchange({"method": "textDocument/didChange", "params": params})["params"]["diagnostics"]

    def ask(self, method: str, text_before: str) -> Any:
        lines = text_before.split("\n")
        params = {"textDocument": self.file, "position": {"line": len(lines) - 1, "character": len(lines[-1])}}
        return self.exchange({"id": 1, "method": f"textDocument/{method}", "params": params})["result"]


def time_row(label: str, is_answered: Callable[[], bool]) -> None:
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        assert is_answered(), label
        times.append((time.perf_counter() - start) * 1000)
    print_row(label, f"{statistics.median(times):.1f} ms", f"{max(times):.1f} ms")


def main() -> None:
    largest = max(Path("rulesets").glob("*.ron"), key=lambda path: path.stat().st_size)
    text = largest.read_text()
    before, steps, after = text.rpartition('then: "')
    cut_off = f"{before}{steps}if max(1, "
    server = Server(largest)

    print_row(f"In `{largest.name}`", "Median", "Worst")
    print("|---|--:|--:|")
    time_row("Diagnostics, with no error", lambda: not server.edit(text + "\n"))
    time_row("Colours", lambda: bool(server.ask("semanticTokens/full", "")["data"]))
    time_row("Diagnostics, with an unknown name", lambda: bool(server.edit(f"{before}{steps}mark nothing; {after}")))
    time_row("Diagnostics, cut off in a step", lambda: bool(server.edit(cut_off)))
    time_row("Completion there", lambda: bool(server.ask("completion", cut_off)))
    server.process.kill()


if __name__ == "__main__":
    main()
