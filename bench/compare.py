"""Times harm and its peers on the same fights, as whole processes, and checks that they agree."""

import json
import math
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import unrolled
from timing import HARM, Run, median, print_row

FIGHTS = "tests/cases/odds"
ENCOUNTERS = "tests/cases/encounters"
QUESTIONS = "tests/cases/questions"
PARTY_FIGHT = f"{ENCOUNTERS}/four-against-six.harm"
# This measure tells the nine tracks apart, so that harm cannot merge them.
TELLING_APART = "measure bleeding + fog + shock + exposed"
WITH_NO_PEER = ["examples/homebrew/shaken-odds.harm", *map(str, sorted(Path("tests/odds/large").glob("*.harm")))]
TRIALS = "1000000"
EXAMPLES = ["keepers", "fortuna", "kodranni", "malandros"]
POOLS = ["20d10kh10", "100d6", "10d10!kh5", "highest(exploding(5d10), 2)", "100d6!", "100d100kh50"]

# How many runs each time is the median of. The peers are slow, and an example is very quick.
HARM_RUNS = 5
PEER_RUNS = 3
EXAMPLE_RUNS = 51


@dataclass
class Peer:
    """Another program, which prints one mean, or several by name in JSON."""

    name: str
    command: list[str]
    # The share by which its mean may differ from harm's.
    tolerance: float = 1e-10


STORM = Peer("Storm", [sys.executable, "bench/peers/attrition_storm.py", "4"])
ICEPOOL = Peer("icepool", [sys.executable, "bench/peers/attrition_icepool.py"])
# It samples with other dice than harm's.
LUAJIT = Peer("LuaJIT", ["luajit", "bench/peers/attrition.lua", TRIALS], tolerance=2e-3)


def party_storm(heroes: int, goblins: int) -> Peer:
    return Peer("Storm", [sys.executable, "bench/peers/party_storm.py", str(heroes), str(goblins)])


def time_work(work: str, peer: Peer | None = None, measure: str = "") -> None:
    """`work` is harm's arguments. `measure` is the one whose mean the peer prints, if it prints only one."""
    command, path, *flags = work.split()
    own = median([HARM, command, path, *flags, "--json"], times=HARM_RUNS)
    comparison = compare(work, measure, own, peer) if peer else ""
    label = " ".join([command, Path(path).name, *flags])
    print_row(f"`{label}`", f"{own.seconds:.3f} s", f"{own.megabytes:.0f} MB", comparison)


def compare(work: str, measure: str, own: Run, peer: Peer) -> str:
    """Times the peer, and exits if a mean of its is not harm's."""
    other = median(peer.command, times=PEER_RUNS)
    theirs = {measure: float(other.output)} if measure else json.loads(other.output)
    for name, their_mean in theirs.items():
        mean = json.loads(own.output)["measures"][name]["mean"]
        if not math.isclose(mean, their_mean, rel_tol=peer.tolerance):
            sys.exit(f"{work}: for {name}, harm gives {mean}, and {peer.name} {their_mean}")
    ratio = other.seconds / own.seconds
    return f"{peer.name} {other.seconds:.2f} s, {other.megabytes:.0f} MB: harm is {ratio:.3g} times as fast"


def time_tracks_told_apart() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "told-apart.harm")
        lines = Path(FIGHTS, "attrition-until-dying.harm").read_text().splitlines()
        path.write_text("\n".join([*lines, TELLING_APART]))
        time_work(f"odds {path} --set track_max=4", STORM, "rounds")


def time_party_sample() -> None:
    """The peer is harm itself, on the same fight with no rules between characters."""
    flags = ["--threads", "1", "--trials", TRIALS, "--json"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "unrolled.harm")
        path.write_text(unrolled.scenario())
        by_hand = median([HARM, "sim", str(path), *flags], times=HARM_RUNS)
    own = median([HARM, "sim", PARTY_FIGHT, *flags], times=HARM_RUNS)
    means = [json.loads(run.output)["measures"]["wipe"]["mean"] for run in (own, by_hand)]
    if not math.isclose(*means, rel_tol=1e-2):
        sys.exit(f"the party fight and its unrolled form give {means}")
    comparison = f"Unrolled {by_hand.seconds:.2f} s: harm is {by_hand.seconds / own.seconds:.3g} times as fast"
    print_row("`sim four-against-six.harm`", f"{own.seconds:.3f} s", f"{own.megabytes:.0f} MB", comparison)


def time_beside(work: str, other_work: str) -> None:
    """The peer is another of harm's commands, which does part of the same work."""
    own = median([HARM, *work.split(), "--json"], times=HARM_RUNS)
    other = median([HARM, *other_work.split(), "--json"], times=HARM_RUNS)
    command, path, *rest = work.split()
    label = " ".join([command, Path(path).name, *rest])
    ratio = own.seconds / other.seconds
    comparison = f"`{other_work.split()[0]}` {other.seconds:.3f} s: this takes {ratio:.2g} times as long"
    print_row(f"`{label}`", f"{own.seconds:.3f} s", f"{own.megabytes:.0f} MB", comparison)


def time_questions() -> None:
    grid = f"{QUESTIONS}/one-in-ten.harm max_hp=6..125"
    time_beside(f"tune {grid}", f"sweep {grid}")
    time_beside(f"why {QUESTIONS}/brawl.harm dead", f"odds {QUESTIONS}/brawl.harm")
    for fight in ["two-against-three", "three-against-four", "four-against-six"]:
        path = f"{ENCOUNTERS}/{fight}.harm"
        time_beside(f"why {path} wipe", f"odds {path}")
    path = f"{ENCOUNTERS}/two-against-three.harm"
    time_beside(f"levers {path} wipe", f"odds {path}")


def time_example(name: str) -> None:
    played = median([HARM, "run", f"examples/{name}.harm"], times=EXAMPLE_RUNS)
    print(f"| `run {name}.harm` | {played.seconds:.4f} s | | |")


def time_pool(dice: str) -> None:
    solved = median([HARM, "dice", dice, "--json"], times=HARM_RUNS)
    print_row(f"`dice {dice}`", f"{solved.seconds:.3f} s", f"{solved.megabytes:.0f} MB", "")


def main() -> None:
    print_row("Work", "Time", "Memory", "Peer")
    print("|---|---|---|---|")
    time_work(f"odds {PARTY_FIGHT}", party_storm(4, 6))
    time_work(f"odds {ENCOUNTERS}/three-against-four.harm", party_storm(3, 4))
    time_work(f"odds {ENCOUNTERS}/two-against-three.harm", party_storm(2, 3))
    time_tracks_told_apart()
    time_work(f"odds {FIGHTS}/attrition-until-dying.harm --set track_max=4", STORM, "rounds")
    time_work(f"odds {FIGHTS}/attrition-20.harm", ICEPOOL, "dying")
    for path in WITH_NO_PEER:
        time_work(f"odds {path}")
    time_work(f"sim {FIGHTS}/attrition-100.harm --threads 1 --trials {TRIALS}", LUAJIT, "dying")
    time_party_sample()
    time_questions()
    for name in EXAMPLES:
        time_example(name)
    for dice in POOLS:
        time_pool(dice)


if __name__ == "__main__":
    main()
