"""Solves the attrition fight in icepool, and prints the chance of dying within 20 rounds."""

import functools

import icepool
from icepool import d

TRACKS = 9
# A character is dying once a track has this many points.
CAP = 3
ROUNDS = 20

# The points on each track.
Sheet = tuple[int, ...]
UNHURT: Sheet = (0,) * TRACKS
# It stands for every sheet that is dying.
DYING: Sheet = (CAP,) * TRACKS

TRACK_HIT = d(TRACKS) - 1
POINTS = (d(6) - d(6)).map(lambda margin: max(0, margin) // 2)
RESTS = d(4) == 1


def step(sheet: Sheet, track: int, points: int, rests: bool) -> Sheet:
    """One round, with its dice known: a blow, and perhaps a rest that heals the worst track."""
    if sheet == DYING or sheet[track] + points >= CAP:
        return DYING
    harm = list(sheet)
    harm[track] += points
    if rests and max(harm) > 0:
        harm[harm.index(max(harm))] -= 1
    return tuple(harm)


@functools.cache
def one_round(sheet: Sheet) -> "icepool.Die[Sheet]":
    return icepool.map(step, sheet, TRACK_HIT, POINTS, RESTS, star=False)


def main() -> None:
    last_sheet = icepool.map(one_round, UNHURT, star=False, repeat=ROUNDS)
    print(float(last_sheet.probability(DYING)))


if __name__ == "__main__":
    main()
