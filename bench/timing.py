"""Times a whole process."""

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
    start = time.perf_counter()
    with (
        open(typed or os.devnull, "rb") as lines,
        subprocess.Popen(command, stdin=lines, stdout=subprocess.PIPE, text=True) as process,
    ):
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    return Run(time.perf_counter() - start, usage.ru_maxrss / 1024, output)


def median(command: list[str], times: int, typed: Path | None = None) -> Run:
    """`typed` is a file for its standard input."""
    runs = [once(command, typed) for _ in range(times)]
    return Run(statistics.median(run.seconds for run in runs), max(run.megabytes for run in runs), runs[0].output)
