"""Solves the party's fight with the goblins in Storm, and prints its means as JSON.

Usage: party_storm.py HEROES GOBLINS

The model is reduced by hand. The heroes all attack the goblin in front, so the goblins are just a
count and that one's hit points. A fallen hero is just a 0.
"""

import json
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

import stormpy
from attrition_storm import precise_environment


@dataclass
class Fighter:
    hp: int
    ac: int
    bonus: int
    # The weapon is one die, and a number to add.
    sides: int
    plus: int


PARTY = [Fighter(12, 16, 5, 8, 3), Fighter(10, 18, 4, 6, 2), Fighter(9, 14, 5, 6, 3), Fighter(8, 12, 5, 10, 0)]
GOBLIN = Fighter(7, 15, 4, 6, 2)
QUESTIONS = {"wipe": 'P=? [F "wipe"]', "someone_down": 'P=? [F "down"]', "rounds": 'R=? [F "end"]'}


def damage(attacker: Fighter, ac: int) -> dict[int, Fraction]:
    """The chance of each amount that one attack deals."""
    chances: dict[int, Fraction] = defaultdict(Fraction)
    for face in range(1, 21):
        if face == 1 or (face < 20 and face + attacker.bonus < ac):
            chances[0] += Fraction(1, 20)
            continue
        rolls = list(product(range(1, attacker.sides + 1), repeat=2 if face == 20 else 1))
        for roll in rolls:
            chances[sum(roll) + attacker.plus] += Fraction(1, 20 * len(rolls))
    return chances


def hero_turn(place: int, hero: Fighter) -> list[str]:
    hits = [
        f"{chance}:(t'=t+1)&(n'=g<={amount}?n-1:n)&(g'=g<={amount}?{GOBLIN.hp}:g-{amount})"
        for amount, chance in damage(hero, GOBLIN.ac).items()
    ]
    return [
        f"[] n>0 & t={place} & h{place}>0 -> {' + '.join(hits)};",
        f"[] n>0 & up>0 & t={place} & h{place}=0 -> (t'=t+1);",
    ]


def goblin_turn(heroes: list[Fighter]) -> str:
    next_turn = f"(t'=t+1<{len(heroes)}+n?t+1:0)"
    hits = [
        f"(h{place}>0?{chance}/up:0):{next_turn}&(h{place}'=max(0,h{place}-{amount}))"
        for place, hero in enumerate(heroes)
        for amount, chance in damage(GOBLIN, hero.ac).items()
    ]
    return f"[] n>0 & up>0 & t>={len(heroes)} -> {' + '.join(hits)};"


def model(heroes: list[Fighter], goblins: int) -> str:
    """The fight as PRISM text, with one step a turn.

    `t` is the turn, `n` the goblins left, `g` the front one's hit points, and `h0` on the heroes'.
    """
    standing = "+".join(f"(h{place}>0?1:0)" for place in range(len(heroes)))
    lines = ["dtmc", f"formula up = {standing};", "module m", f"t:[0..{len(heroes) + goblins}] init 0;"]
    lines += [f"n:[0..{goblins}] init {goblins};", f"g:[1..{GOBLIN.hp}] init {GOBLIN.hp};"]
    lines += [f"h{place}:[0..{hero.hp}] init {hero.hp};" for place, hero in enumerate(heroes)]
    lines.append("[] n=0 | up=0 -> true;")
    for place, hero in enumerate(heroes):
        lines += hero_turn(place, hero)
    lines += [goblin_turn(heroes), "endmodule", 'label "wipe" = up=0;', 'label "end" = n=0 | up=0;']
    lines += [f'label "down" = up<{len(heroes)};', "rewards t=0:1; endrewards"]
    return "\n".join(lines)


def main() -> None:
    with tempfile.NamedTemporaryFile("w", suffix=".pm") as file:
        file.write(model(PARTY[: int(sys.argv[1])], int(sys.argv[2])))
        file.flush()
        program = stormpy.parse_prism_program(file.name)

    properties = stormpy.parse_properties("; ".join(QUESTIONS.values()), program)
    built = stormpy.build_model[float](program, properties)
    means = {}
    for name, question in zip(QUESTIONS, properties, strict=True):
        result = stormpy.model_checking(built, question, only_initial_states=True, environment=precise_environment())
        means[name] = float(result.get_value(built.initial_states[0]))
    print(json.dumps(means))


if __name__ == "__main__":
    main()
