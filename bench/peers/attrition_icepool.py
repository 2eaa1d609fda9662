"""Solves the attrition fight in icepool, and prints the chance of dying within 20 rounds."""

import functools

import icepool
from icepool import d

TRACKS, CAP = 9, 3
Sheet = tuple[int, ...]
DYING: Sheet = (CAP,) * TRACKS
DICE = (d(TRACKS) - 1, (d(6) - d(6)).map(lambda margin: max(0, margin) // 2), d(4) == 1)


def step(sheet: Sheet, track: int, points: int, rests: bool) -> Sheet:
    if sheet == DYING or sheet[track] + points >= CAP:
        return DYING
    harm = list(sheet)
    harm[track] += points
    if rests and max(harm) > 0:
        harm[harm.index(max(harm))] -= 1
    return tuple(harm)


@functools.cache
def one_round(sheet: Sheet) -> "icepool.Die[Sheet]":
    return icepool.map(step, sheet, *DICE, star=False)


if __name__ == "__main__":
    print(float(icepool.map(one_round, (0,) * TRACKS, star=False, repeat=20).probability(DYING)))
