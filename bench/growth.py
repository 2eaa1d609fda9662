"""Times harm on an input, and on one ten times as large. The time and the memory should grow about tenfold at most."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import HARM, Run, median


@dataclass
class Work:
    arguments: list[str]
    typed: Path | None = None


def write(path: Path, lines: list[str]) -> Path:
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def play(folder: Path, lines: list[str]) -> Work:
    return Work(["play", "fortuna", "--seed", "1"], write(folder / "typed.txt", lines))


def scenario(folder: Path, sections: list[str], lines: list[str]) -> str:
    write(folder / "rules.ron", ['Ruleset(format: 1, name: "Growth",', *sections, ")"])
    return str(write(folder / "growth.harm", ['use "rules.ron"', *lines]))


def lets(folder: Path, size: int) -> Work:
    return play(folder, [f"let v{at} = {at}" for at in range(size)])


def characters(folder: Path, size: int) -> Work:
    made = [f"character c{at}" for at in range(size)]
    return play(folder, made + [f"c{at}: harm 1" for at in range(size)])


def tracks_and_rules(folder: Path, size: int) -> Work:
    """A blow marks every track, and each track has a rule that marks the next."""
    tracks = ", ".join(f'"t{at}": Track(max: 5)' for at in range(size))
    rules = ", ".join(
        f'"r{at}": Rule(on_reaching: "t{at} >= 2", then: "mark t{(at + 1) % size}")' for at in range(size)
    )
    steps = "; ".join(f"mark t{at} amount" for at in range(size))
    sections = [
        f"tracks: {{ {tracks} }},",
        f"escalation: {{ {rules} }},",
        f'events: {{ "hit": Event(takes: {{ "amount": Number }}, then: "{steps}") }},',
    ]
    path = scenario(folder, sections, ["repeat 3 { hit 1d3 }", f"measure t{size - 1}"])
    return Work(["sim", path, "--seed", "1", "--threads", "1"])


LIST = 'tracks: { "cuts": List, "hurt": Number(max: 5) },'
CUT = """"cut": Event(then: "add cuts 'Cut'")"""
BLEEDS = "if roll opens 1d6 == 1 { hurt += 1 }"


def list_with_a_loop(folder: Path, size: int) -> Work:
    events = f'events: {{ {CUT}, "bleed": Event(then: "for each in cuts {{ {BLEEDS} }}") }},'
    return Work(["odds", scenario(folder, [LIST, events], [f"repeat {size} {{ cut }}", "bleed", "measure hurt"])])


def list_with_windows(folder: Path, size: int) -> Work:
    window = f'healing: {{ "bleed": Window(for_each: "each in cuts", after: "1h", then: "{BLEEDS}") }},'
    sections = [LIST, window, f"events: {{ {CUT} }},"]
    return Work(["odds", scenario(folder, sections, [f"repeat {size} {{ cut }}", "wait 1h", "measure hurt"])])


def timed(make: Callable[[Path, int], Work], size: int) -> Run:
    with TemporaryDirectory() as folder:
        work = make(Path(folder), size)
        return median([HARM, *work.arguments], 5, work.typed)


def row(name: str, make: Callable[[Path, int], Work], size: int) -> None:
    small = timed(make, size)
    large = timed(make, 10 * size)
    cells = [
        name.format(f"{size:,} to {10 * size:,}"),
        f"{small.seconds:.3f} to {large.seconds:.3f} s",
        f"{large.seconds / small.seconds:.1f}",
        f"{small.megabytes:.0f} to {large.megabytes:.0f} MB",
    ]
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    print("| Work | Time | Times as long | Memory |\n|---|--:|--:|--:|")
    row("`play`, {} `let` lines", lets, 200)
    row("`play`, {} characters, each hit once", characters, 50)
    row("`sim`, {} tracks and rules that all fire", tracks_and_rules, 30)
    row("`odds`, a list of {} entries, with a roll for each", list_with_a_loop, 100)
    row("`odds`, a list of {} entries, with a window that rolls for each", list_with_windows, 100)


if __name__ == "__main__":
    main()
