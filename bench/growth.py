"""Times harm on an input, and on one ten times as large. The time and the memory should grow about tenfold at most."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import HARM, Run, median, print_row

GROWTH = 10
RUNS = 5

# The parts that the two rulesets with a list share.
LIST = 'tracks: { "cuts": List, "hurt": Number(max: 5) },'
CUT = """"cut": Event(then: "add cuts 'Cut'")"""
BLEEDS = "if roll opens 1d6 == 1 { hurt += 1 }"


@dataclass
class Work:
    """What to run harm with."""

    arguments: list[str]
    # A file for its standard input.
    typed: Path | None = None


# Writes the files of an input of some size into a folder.
Maker = Callable[[Path, int], Work]


def write(path: Path, lines: list[str]) -> Path:
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def typed_into_play(folder: Path, lines: list[str]) -> Work:
    return Work(["play", "fortuna", "--seed", "1"], typed=write(folder / "typed.txt", lines))


def write_scenario(folder: Path, sections: list[str], lines: list[str]) -> str:
    """Writes a ruleset of these sections and a scenario of these lines, and gives the scenario's path."""
    write(folder / "rules.ron", ['Ruleset(format: 1, name: "Growth",', *sections, ")"])
    return str(write(folder / "growth.harm", ['use "rules.ron"', *lines]))


def lets(folder: Path, size: int) -> Work:
    return typed_into_play(folder, [f"let v{index} = {index}" for index in range(size)])


def characters(folder: Path, size: int) -> Work:
    made = [f"character c{index}" for index in range(size)]
    hit = [f"c{index}: harm 1" for index in range(size)]
    return typed_into_play(folder, made + hit)


def tracks_and_rules(folder: Path, size: int) -> Work:
    """A blow marks every track, and each track has a rule that marks the next."""
    tracks = []
    rules = []
    marks = []
    for index in range(size):
        following = (index + 1) % size
        tracks.append(f'"t{index}": Track(max: 5)')
        rules.append(f'"r{index}": Rule(on_reaching: "t{index} >= 2", then: "mark t{following}")')
        marks.append(f"mark t{index} amount")

    steps = "; ".join(marks)
    sections = [
        f"tracks: {{ {', '.join(tracks)} }},",
        f"escalation: {{ {', '.join(rules)} }},",
        f'events: {{ "hit": Event(takes: {{ "amount": Number }}, then: "{steps}") }},',
    ]
    path = write_scenario(folder, sections, ["repeat 3 { hit 1d3 }", f"measure t{size - 1}"])
    return Work(["sim", path, "--seed", "1", "--threads", "1"])


def list_with_a_loop(folder: Path, size: int) -> Work:
    events = f'events: {{ {CUT}, "bleed": Event(then: "for each in cuts {{ {BLEEDS} }}") }},'
    lines = [f"repeat {size} {{ cut }}", "bleed", "measure hurt"]
    return Work(["odds", write_scenario(folder, [LIST, events], lines)])


def list_with_windows(folder: Path, size: int) -> Work:
    healing = f'healing: {{ "bleed": Window(for_each: "each in cuts", after: "1h", then: "{BLEEDS}") }},'
    events = f"events: {{ {CUT} }},"
    lines = [f"repeat {size} {{ cut }}", "wait 1h", "measure hurt"]
    return Work(["odds", write_scenario(folder, [LIST, healing, events], lines)])


def timed(make: Maker, size: int) -> Run:
    with TemporaryDirectory() as folder:
        work = make(Path(folder), size)
        return median([HARM, *work.arguments], times=RUNS, typed=work.typed)


def time_growth(title: str, make: Maker, size: int) -> None:
    """The two sizes take the place of `{}` in the title."""
    small = timed(make, size)
    large = timed(make, GROWTH * size)
    print_row(
        title.format(f"{size:,} to {GROWTH * size:,}"),
        f"{small.seconds:.3f} to {large.seconds:.3f} s",
        f"{large.seconds / small.seconds:.1f}",
        f"{small.megabytes:.0f} to {large.megabytes:.0f} MB",
    )


def main() -> None:
    print_row("Work", "Time", "Times as long", "Memory")
    print("|---|--:|--:|--:|")
    time_growth("`play`, {} `let` lines", lets, size=200)
    time_growth("`play`, {} characters, each hit once", characters, size=50)
    time_growth("`sim`, {} tracks and rules that all fire", tracks_and_rules, size=30)
    time_growth("`odds`, a list of {} entries, with a roll for each", list_with_a_loop, size=100)
    time_growth("`odds`, a list of {} entries, with a window that rolls for each", list_with_windows, size=100)


if __name__ == "__main__":
    main()
