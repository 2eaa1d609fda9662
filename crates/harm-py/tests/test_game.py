import copy
import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from fractions import Fraction

import harm
import numpy
import pytest
from conftest import CASES, ROOT, command

TIMED = """Ruleset(
    format: 1, name: "Timed",
    settings: { "rest": Setting(default: "8h") },
    stats: { "side": Number, "nap": Duration(default: "1h") },
    tracks: { "hurt": Track(members: ["head", "arm"], max: 3) },
    values: { "night": "nap + rest" },
    events: { "doze": Event(takes: { "for_time": Duration }, then: "nap = for_time") },
)"""


def skirmish():
    game = harm.Game(CASES / "encounters/skirmish.ron", seed=1, undo_depth=9)
    game.add_side("party")
    game.add_side("rats", played_by="gm")
    return game, game.add_character("Ana", side="party"), game.add_character("Rat", side="rats", vigour=3)


def test_an_event_explains_itself():
    ada = harm.Game("fortuna", seed=7).add_character("Ada", armor=1)
    outcome = ada.apply("harm", amount=4)

    assert isinstance(outcome, harm.Done)
    assert ada.value("clock") == ada.sheet()["clock"] == 3
    [change] = [step for step in outcome.trace if step.kind == "change"]
    assert (change.who, change.facts) == ("Ada", {"name": "clock", "before": 0, "after": 3})
    assert "Clock 0 → 3" in str(outcome)


def test_a_refusal_is_an_outcome_and_can_be_foreseen():
    ada = harm.Game("fortuna").add_character()
    assert ada.apply("remove_scar") == harm.Refused(reason=ada.refusal("remove_scar"))
    assert not ada.apply("remove_scar")
    assert "remove_scar" not in ada.legal_events()
    assert ada.refusal("harm", amount=1) is None


def test_lengths_of_time_are_timedeltas_both_ways():
    game = harm.Game(TIMED, settings={"rest": timedelta(hours=6)})
    ada = game.add_character("2h", nap=timedelta(minutes=20))
    assert ada.value("night") == timedelta(hours=6, minutes=20)

    outcome = ada.apply("doze", for_time=timedelta(days=40))
    assert outcome.trace[0].facts["arguments"] == {"for_time": timedelta(days=40)}
    assert ada.sheet()["nap"] == timedelta(days=40)
    assert ada.sheet().name == "2h"
    assert game.outline().settings[0].value == timedelta(hours=6)

    resumed = harm.Game(TIMED, save=game.save())
    assert resumed.misfits() == []
    assert resumed.character().value("night") == timedelta(days=40, hours=6)


def test_time_heals():
    game = harm.Game("fortuna")
    ada = game.add_character(clock=3, treated=True)
    game.wait(timedelta(days=6))
    assert [timer.left for timer in ada.sheet().timers] == [timedelta(days=1)]

    with pytest.raises(ValueError, match="whole seconds"):
        game.wait(timedelta(seconds=1.5))
    with pytest.raises(harm.InputError, match="0 or more"):
        game.wait(-timedelta(hours=1))
    game.wait("23h")
    game.wait(numpy.timedelta64(3600 * 10**9, "ns"))
    assert ada.value("clock") == 2


def test_story_time_passes_by_its_unit():
    game = harm.Game("fate_condensed")
    game.add_character()
    assert game.wait(1, "scene").trace[0].facts == {"length": 1, "unit": "scene"}


def test_a_dict_takes_the_names_that_cannot_be_keywords():
    ada = harm.Game(TIMED).add_character("Ada", {"side": 2, "arm": 1})
    assert (ada.value("side"), ada.value("arm")) == (2, 1)
    with pytest.raises(TypeError, match="twice"):
        ada.set({"side": 1}, side=2)


@pytest.mark.parametrize("two", [2.0, Fraction(4, 2), numpy.int64(2), numpy.float32(2)])
def test_any_whole_number_will_do(two):
    assert harm.Game("fortuna").add_character(armor=two).value("armor") == 2


@pytest.mark.parametrize(
    "wrong", [2.5, Fraction(5, 2), float("nan"), 10**30, True, "two", object(), [1, 2], numpy.timedelta64(2, "ns")]
)
def test_anything_else_is_refused_and_changes_nothing(wrong):
    game = harm.Game("fortuna", seed=1)
    ada = game.add_character()
    before = game.save()
    with pytest.raises(harm.HarmError):
        ada.apply("harm", amount=wrong)
    assert game.save() == before


def test_own_dice_and_undo():
    game = harm.Game("fortuna", undo_depth=5)
    bo = game.add_character("Bo", clock=5)
    game.set_options(ask_rolls=True)

    question = bo.apply("harm", amount=1).question
    assert (question.kind, question.dice, question.sheet["clock"]) == ("roll", "2d6", 6)
    with pytest.raises(harm.InputError):
        game.answer((1, 7))
    assert game.question() == question

    game.answer((1, 2))
    assert bo.value("dead") is True
    assert game.undo()
    assert bo.value("dead") is False

    bo.apply("harm", amount=1)
    game.cancel()
    assert game.question() is None
    bo.apply("harm", amount=1)
    assert game.roll().status == "done"


def test_a_choice_waits_in_a_save(tmp_path):
    game = harm.Game("keepers", seed=7)
    zoe = game.add_character("Zoë")
    question = zoe.apply("harm", level="extreme", name="Impaled", area="body").question
    assert [option.value for option in question.options] == ["resist", "die"]
    (tmp_path / "save.json").write_text(game.save(), encoding="utf-16")

    later = harm.Game("keepers", save=tmp_path / "save.json")
    assert later.answer(question.options[0]) == game.choose(0)
    assert later.character(zoe).sheet() == zoe.sheet()
    assert later.character(zoe.id) == later.character("zoë") != zoe


def test_a_save_goes_to_the_command_and_back(tmp_path):
    game = harm.Game("fortuna", seed=7, settings={"wounds_heal_in": timedelta(days=2)})
    game.add_character("Ada", clock=3, treated=True)
    save = tmp_path / "save.json"
    save.write_text(game.save(), encoding="utf-8")

    assert command("play", "fortuna", "--save", save, input="wait 2days\n").returncode == 0
    assert harm.Game("fortuna", save=save).character().value("clock") == 2


def test_characters_act_on_each_other():
    game, ana, rat = skirmish()
    assert [(side.name, side.played_by, side.members) for side in game.sides()] == [
        ("party", "players", [ana]),
        ("rats", "gm", [rat]),
    ]

    ana.apply("drain", target=rat, amount=3)
    assert rat.value("hp") == 0
    assert game.changes() == harm.Changes(characters=[rat], shared=True, left=[])
    assert game.shared()["doom"] == 1
    game.set_shared(doom=0)
    rat.reset()
    assert (game.shared()["doom"], rat.value("hp")) == (0, 3)


def test_one_who_has_left_is_nobody():
    game, ana, rat = skirmish()
    ana.set(guard=rat)
    assert ana.value("guard") == "Rat"

    rat.remove()
    assert game.changes().left == [rat]
    assert ana.value("guard") is None
    assert game.characters() == [ana]
    game.add_character("Rat")
    with pytest.raises(harm.InputError, match="has left"):
        ana.apply("attack", target=rat)


def test_two_games_are_never_mixed_up():
    game, ana, _ = skirmish()
    _, _, other_rat = skirmish()
    with pytest.raises(harm.InputError, match="another game"):
        ana.apply("attack", target=other_rat)
    with pytest.raises(TypeError, match="cannot be copied"):
        copy.copy(game)


def test_threads_take_turns_at_one_game():
    ada = harm.Game(TIMED.replace("nap = for_time", "side += 1")).add_character()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: ada.apply("doze", for_time="1h"), range(400)))
    assert ada.value("side") == 400


@pytest.mark.parametrize("system", [system.name for system in harm.bundled()])
def test_a_seed_gives_the_commands_dice(system):
    scenario = ROOT / f"examples/{system}.harm"
    seed = 2**64 - 1
    expected = json.loads(command("run", scenario, "--seed", seed, "--json").stdout)

    played = harm.run(scenario, seed=seed)
    assert played.seed == seed
    assert [step.text for step in played.steps] == [step["text"] for step in expected["steps"]]
    assert harm.outline(system).name == played.ruleset


def test_a_drawn_seed_repeats_its_roll():
    rolled = harm.roll("1d1000000")
    assert harm.roll("1d1000000", seed=rolled.seed) == rolled
    assert rolled.measures["1d1000000"] == rolled.steps[0].facts["total"]
