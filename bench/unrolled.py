"""Prints four heroes against six goblins as one would write it with no rules between characters."""

from dataclasses import dataclass


@dataclass
class Fighter:
    name: str
    hit_points: int
    armour_class: int
    attack_bonus: int
    damage_die: int
    damage_bonus: int


PARTY = [
    Fighter("fighter", 12, 16, 5, 8, 3),
    Fighter("cleric", 10, 18, 4, 6, 2),
    Fighter("rogue", 9, 14, 5, 6, 3),
    Fighter("wizard", 8, 12, 5, 10, 0),
]
GOBLINS = [Fighter(f"goblin{number}", 7, 15, 4, 6, 2) for number in range(1, 7)]


def any_standing(side: list[Fighter]) -> str:
    return " or ".join(f"{one.name}.hp > 0" for one in side)


def attack(attacker: Fighter, target: Fighter) -> str:
    dice = f"d{attacker.damage_die}+{attacker.damage_bonus}"
    needed = target.armour_class - attacker.attack_bonus
    return (
        f"let die = 1d20; if die == 20 {{ {target.name}: damage 2{dice} critical=true }} "
        f"else if die >= {needed} {{ {target.name}: damage 1{dice} }}"
    )


def hero_turn(hero: Fighter) -> list[str]:
    """A hero attacks the standing goblin with the fewest hit points."""
    each = ", ".join(f"if {one.name}.hp > 0 then {one.name}.hp else 99" for one in GOBLINS)
    arms = [f"if {one.name}.hp == fewest {{ {attack(hero, one)} }}" for one in GOBLINS]
    return [f"if {hero.name}.hp > 0 {{", f"let fewest = min({each})", " else ".join(arms), "}"]


def goblin_turn(goblin: Fighter) -> list[str]:
    """A goblin attacks a standing hero at random."""
    counts = [f"(if {one.name}.hp > 0 then 1 else 0)" for one in PARTY]
    arms = [
        f"if place <= {' + '.join(counts[: position + 1])} {{ {attack(goblin, one)} }}"
        for position, one in enumerate(PARTY)
    ]
    return [
        f"if {goblin.name}.hp > 0 and ({any_standing(PARTY)}) {{",
        f"let place = dice(1, {' + '.join(counts)})",
        " else ".join(arms),
        "}",
    ]


def scenario() -> str:
    lines = ["use dnd5e"]
    lines += [f"character {one.name} max_hp={one.hit_points}" for one in PARTY + GOBLINS]
    lines.append(f"repeat until not ({any_standing(PARTY)}) or not ({any_standing(GOBLINS)}) {{")
    for hero in PARTY:
        lines += hero_turn(hero)
    for goblin in GOBLINS:
        lines += goblin_turn(goblin)
    lines += [
        "}",
        f"measure wipe = not ({any_standing(PARTY)})",
        "measure someone_down = " + " or ".join(f"{one.name}.hp == 0" for one in PARTY),
        "measure rounds",
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(scenario(), end="")
