"""Solves the attrition fight in Storm, and prints its mean length in rounds.

Usage: attrition_storm.py TRACK_MAX
"""

import sys
import tempfile

import stormpy
from stormpy import environments

TRACKS = 9
# Points from floor(max(0, d6 - d6) / 2), in 36ths. The other 26 give none.
GAINS = {1: 7, 2: 3}


def model(cap: int) -> str:
    """PRISM text: one step a round, with every dying state merged into one."""
    tracks = range(TRACKS)
    hits = [(i, gain, ways) for i in tracks for gain, ways in GAINS.items()]
    fatal = "+".join(f"(t{i}>={cap - gain}?{ways}:0)" for i, gain, ways in hits)
    die = f"({fatal})/{36 * TRACKS}:(ph'=2)" + "".join(f"&(t{i}'=0)" for i in tracks)
    lines = ["dtmc", "module m", "ph:[0..2] init 0;"]
    lines += [f"t{i}:[0..{cap - 1}] init 0;" for i in tracks]
    for worst in tracks:
        updates = ["78/144:true", f"26/144:(t{worst}'=max(0,t{worst}-1))", die]
        for i, gain, ways in hits:
            wins = f"t{i}+{gain}{'>=' if i < worst else '>'}t{worst}"
            rest = f"(t{i}'=t{i}+({wins}?{gain - 1}:{gain}))&(t{worst}'={wins}?t{worst}:t{worst}-1)"
            if i == worst:
                rest = f"(t{i}'=t{i}+{gain - 1})"
            updates.append(f"(t{i}<{cap - gain}?{3 * ways}/{144 * TRACKS}:0):(t{i}'=t{i}+{gain})")
            updates.append(f"(t{i}<{cap - gain}?{ways}/{144 * TRACKS}:0):{rest}")
        is_worst = "&".join(f"t{worst}{'>' if i < worst else '>='}t{i}" for i in tracks if i != worst)
        lines.append(f"[] ph=0&{is_worst} -> {' + '.join(updates)};")
    lines += ["[] ph=2 -> true;", "endmodule", 'label "end" = ph=2;', "rewards ph=0:1; endrewards"]
    return "\n".join(lines)


def main() -> None:
    with tempfile.NamedTemporaryFile("w", suffix=".pm") as file:
        file.write(model(int(sys.argv[1])))
        file.flush()
        program = stormpy.parse_prism_program(file.name)
    within, mean = properties = stormpy.parse_properties('P=? [F<=100 "end"]; R=? [F "end"]', program)
    built = stormpy.build_model[float](program, properties)
    environment = stormpy.Environment()
    solver = environment.solver()
    solver.set_linear_equation_solver_type(environments.EquationSolverType.NATIVE)
    solver.native().method = environments.NativeLinearEquationSolverMethod.GAUSS_SEIDEL
    solver.native().precision = stormpy.Rational(f"1/{10**13}")
    # harm reports the first 100 rounds as well as the mean, so Storm is asked for both.
    stormpy.model_checking(built, within, only_initial_states=True)
    result = stormpy.model_checking(built, mean, only_initial_states=True, environment=environment)
    print(result.get_value(built.initial_states[0]))


if __name__ == "__main__":
    main()
