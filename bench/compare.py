"""Times harm and its peers on the same fights, as whole processes, and checks that they agree."""

import json
import math
import sys

from timing import HARM, median

FIGHTS = "tests/cases/odds"
TRIALS = "1000000"


def row(work: str, measure: str, peer_name: str, peer: list[str], tolerance: float = 1e-9) -> None:
    command, fight, *flags = work.split()
    own = median([HARM, command, f"{FIGHTS}/{fight}", *flags, "--json"], 5)
    mean = json.loads(own.output)["measures"][measure]["mean"]
    cells = [f"`{work}`", f"{own.seconds:.3f} s", f"{own.megabytes:.0f} MB", ""]
    if peer:
        other = median(peer, 3)
        if not math.isclose(mean, float(other.output), rel_tol=tolerance):
            sys.exit(f"{work}: harm gives {mean}, and {peer_name} {other.output}")
        cells[3] = f"{peer_name} {other.seconds:.2f} s: harm is {other.seconds / own.seconds:.3g} times as fast"
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    print("| Work | Time | Memory | Peer |\n|---|---|---|---|")
    storm = [sys.executable, "bench/peers/attrition_storm.py", "4"]
    row("odds attrition-until-dying.harm --set track_max=4", "rounds", "Storm", storm)
    row("odds attrition-until-dying.harm --set track_max=5", "rounds", "", [])
    row("odds attrition-20.harm", "dying", "icepool", [sys.executable, "bench/peers/attrition_icepool.py"])
    lua = ["luajit", "bench/peers/attrition.lua", TRIALS]
    row(f"sim attrition-100.harm --threads 1 --trials {TRIALS}", "dying", "LuaJIT", lua, tolerance=2e-3)
    for name in ["keepers", "fortuna", "kodranni", "malandros"]:
        played = median([HARM, "run", f"examples/{name}.harm"], 51)
        print(f"| `run {name}.harm` | {played.seconds:.4f} s | | |")


if __name__ == "__main__":
    main()
