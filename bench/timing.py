"""Times a whole process, and prints what it finds as the rows of a Markdown table."""

import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

HARM = "target/release/harm"


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str


def once(command: list[str], typed: Path | None) -> Run:
    """Runs the command, and exits if it fails."""
    start = time.perf_counter()
    with (
        open(typed or os.devnull, "rb") as lines,
        subprocess.Popen(command, stdin=lines, stdout=subprocess.PIPE, text=True) as process,
    ):
        assert process.stdout is not None
        output = process.stdout.read()
        # Unlike `process.wait`, this also gives the process's peak memory, in kilobytes.
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start

    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    return Run(seconds=seconds, megabytes=usage.ru_maxrss / 1024, output=output)


def median(command: list[str], times: int, typed: Path | None = None) -> Run:
    """The median time of several runs, and the most memory of any. `typed` is a file for standard input."""
    runs = [once(command, typed) for _ in range(times)]
    return Run(
        seconds=statistics.median(run.seconds for run in runs),
        megabytes=max(run.megabytes for run in runs),
        output=runs[0].output,
    )


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)
