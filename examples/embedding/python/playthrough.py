"""`python playthrough.py SCENARIO SEED` prints what `harm run SCENARIO --seed SEED --json` does."""

import json
import sys

import harm

# The command line's exit statuses.
CHECK_FAILED = 1
BAD_INPUT = 2


def play(scenario: str, seed: int) -> int:
    try:
        # `harm.run` would give Python's own objects. This gives the JSON that every host shares.
        reply = harm.call("run", scenario=scenario, seed=seed)
    except harm.HarmError as error:
        print(error, file=sys.stderr)
        return BAD_INPUT
    print(reply)

    status = 0
    for problem in json.loads(reply).get("error", {}).get("problems", []):
        print(problem["message"], file=sys.stderr)
        status = CHECK_FAILED if problem["severity"] == "failure" else BAD_INPUT
    return status


if __name__ == "__main__":
    sys.exit(play(sys.argv[1], int(sys.argv[2])))
