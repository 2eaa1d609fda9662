"""Solves the attrition fight in Storm, and prints its mean length in rounds.

Usage: attrition_storm.py TRACK_MAX
"""

import sys
import tempfile

import stormpy
from stormpy import environments

TRACKS = 9
# The points of a blow, floor(max(0, d6 - d6) / 2), with the 36ths of each. The other 26 give none.
GAINS = {1: 7, 2: 3}
MISSES = 26
# A round is two d6, and a d4 that gives a rest on a 1.
ROLLS = 36 * 4


def model(cap: int) -> str:
    """The fight as PRISM text, with one step a round.

    `t0` to `t8` are the tracks. `ph` is 0 while the fight goes on, and 2 once a track comes to `cap`.
    A rest heals the worst track, and PRISM cannot index by a variable, so there is a command for
    each track that may be the worst.
    """
    lines = ["dtmc", "module m", "ph:[0..2] init 0;"]
    lines += [f"t{track}:[0..{cap - 1}] init 0;" for track in range(TRACKS)]
    lines += [one_round(worst, cap) for worst in range(TRACKS)]
    lines += ["[] ph=2 -> true;", "endmodule", 'label "end" = ph=2;', "rewards ph=0:1; endrewards"]
    return "\n".join(lines)


def one_round(worst: int, cap: int) -> str:
    """The command for the states in which this track is the worst."""
    miss = f"{3 * MISSES}/{ROLLS}:true"
    miss_and_rest = f"{MISSES}/{ROLLS}:(t{worst}'=max(0,t{worst}-1))"
    updates = [miss, miss_and_rest, dying(cap)]
    for track in range(TRACKS):
        for gain, ways in GAINS.items():
            survives = f"t{track}<{cap - gain}"
            updates.append(f"({survives}?{3 * ways}/{ROLLS * TRACKS}:0):(t{track}'=t{track}+{gain})")
            updates.append(f"({survives}?{ways}/{ROLLS * TRACKS}:0):{hit_and_rest(track, gain, worst)}")

    others = [track for track in range(TRACKS) if track != worst]
    is_worst = "&".join(f"t{worst}{outranks(worst, other)}t{other}" for other in others)
    return f"[] ph=0&{is_worst} -> {' + '.join(updates)};"


def dying(cap: int) -> str:
    """The update for every blow that fills a track. It clears the tracks, so that all dying states are one."""
    fatal_ways = []
    for track in range(TRACKS):
        for gain, ways in GAINS.items():
            fatal_ways.append(f"(t{track}>={cap - gain}?{ways}:0)")
    cleared = "".join(f"&(t{track}'=0)" for track in range(TRACKS))
    return f"({'+'.join(fatal_ways)})/{36 * TRACKS}:(ph'=2){cleared}"


def hit_and_rest(track: int, gain: int, worst: int) -> str:
    """A blow, and then a point off whichever track that has left the worst."""
    if track == worst:
        return f"(t{track}'=t{track}+{gain - 1})"
    overtakes = f"t{track}+{gain}{outranks(track, worst)}t{worst}"
    hit = f"(t{track}'=t{track}+({overtakes}?{gain - 1}:{gain}))"
    former_worst = f"(t{worst}'={overtakes}?t{worst}:t{worst}-1)"
    return f"{hit}&{former_worst}"


def outranks(track: int, other: int) -> str:
    """The comparison by which a track is worse than another. Of two that are equal, the first is the worse."""
    return ">=" if track < other else ">"


def precise_environment() -> stormpy.Environment:
    """Has Storm iterate to the precision that harm does."""
    environment = stormpy.Environment()
    solver = environment.solver()
    solver.set_linear_equation_solver_type(environments.EquationSolverType.NATIVE)
    solver.native().method = environments.NativeLinearEquationSolverMethod.GAUSS_SEIDEL
    solver.native().precision = stormpy.Rational(f"1/{10**13}")
    return environment


def main() -> None:
    with tempfile.NamedTemporaryFile("w", suffix=".pm") as file:
        file.write(model(cap=int(sys.argv[1])))
        file.flush()
        program = stormpy.parse_prism_program(file.name)

    # harm reports the first 100 rounds as well as the mean, so Storm is asked for both.
    properties = stormpy.parse_properties('P=? [F<=100 "end"]; R=? [F "end"]', program)
    ends_within_100, mean_rounds = properties
    built = stormpy.build_model[float](program, properties)
    stormpy.model_checking(built, ends_within_100, only_initial_states=True)
    result = stormpy.model_checking(built, mean_rounds, only_initial_states=True, environment=precise_environment())
    print(result.get_value(built.initial_states[0]))


if __name__ == "__main__":
    main()
