"""The expected figures are from the rules, or from the comments of the cases, which another model worked out."""

import pickle
from datetime import timedelta
from fractions import Fraction

import harm
import pandas
import pytest
from conftest import CASES, DYING, ROOT, command
from pytest import approx

BRAWL = CASES / "questions/brawl.harm"
LUCKY = 'Ruleset(format: 1, name: "Lucky", extends: "fortuna", settings: { "miracle_on": Change(7) })'


def test_odds_have_typed_values_and_fractions():
    dead = harm.odds(DYING, fractions=True)["dead"]
    assert dead.fraction == Fraction(33, 36)
    assert dead.distribution == {False: approx(3 / 36), True: approx(33 / 36)}
    assert harm.odds(DYING, settings={"miracle_on": 7})["dead"].mean == approx(15 / 36)
    assert harm.odds(DYING, ruleset=LUCKY)["dead"].mean == approx(15 / 36)


def test_a_fraction_may_be_longer_than_python_will_parse():
    report = harm.odds(
        "use fortuna\nrepeat 1500 until 1d997 == 1 { wait 1s }\nmeasure all = rounds == 1500", fractions=True
    )
    assert report["all"].fraction == Fraction(996, 997) ** 1500


def test_a_measure_of_time_has_timedeltas_for_values_and_seconds_for_its_mean():
    delay = harm.odds("use fortuna\nmeasure delay = 1d2 * 1h")["delay"]
    assert delay.distribution == {timedelta(hours=1): 0.5, timedelta(hours=2): 0.5}
    assert delay.mean == 5400


def test_a_measure_that_is_not_there_names_those_that_are():
    report = harm.odds(DYING)
    assert list(report) == ["dead"]
    assert "alive" not in report
    with pytest.raises(KeyError, match="there are: dead"):
        report["alive"]


def test_spread_given_and_each_round():
    rounds = harm.odds(CASES / "questions/how-long.harm")["rounds"]
    assert (rounds.sd, rounds.median) == (approx(1.311714), 4)
    assert rounds.percentiles == {5: 2, 10: 3, 25: 3, 50: 4, 75: 5, 90: 6, 95: 6}

    brawl = harm.odds(BRAWL)
    assert (brawl["left"].mean, brawl["left"].given) == approx((0.040972012214, 0.296611689815))
    assert brawl["falling"].by_round == approx([10, 3.75, 0.833333, 0.121528, 0.012153], abs=1e-6)
    assert brawl.missed_targets == []


def test_at_least_counts_the_rounds_past_the_horizon():
    rounds = harm.odds("use fortuna\nrepeat until 1d2 == 1 { wait 1s }\nmeasure rounds", horizon=3)["rounds"]
    assert rounds.at_least[2] - rounds.distribution[2] == approx(1 - rounds.at_most[2])
    assert rounds.at_least[2] == approx(1 / 4)


def test_dice():
    report = harm.dice("2d6", "1d4 > 1", fractions=True)
    assert report["2d6"].at_least[10] == report["2d6"].at_most[4] == approx(6 / 36)
    assert (report["2d6"].fraction, report["1d4 > 1"].fraction) == (7, Fraction(3, 4))


def test_a_sample_is_the_commands():
    sampled = harm.sim(BRAWL, trials=2000, seed=5)
    low, high = sampled["dead"].ci95
    assert low < 0.7034 < high
    assert f"{sampled}\n" == command("sim", BRAWL, "--trials", 2000, "--seed", 5).stdout


def test_what_is_too_large_can_be_sampled():
    fight = ROOT / "examples/dnd5e_combat.harm"
    with pytest.raises(harm.TooLarge, match="or_sample=True"):
        harm.odds(fight, work=0.001)
    report = harm.odds(fight, work=0.001, or_sample=True, trials=100)
    assert (report.method, report.trials) == ("sampled", 100)
    assert "work limit" in report.too_large


def test_best_play():
    scenario = "use keepers\nharm extreme 'Impaled' body\nmeasure dead"
    assert harm.odds(scenario, minimize="dead")["dead"].mean == 0
    worst = harm.odds(scenario, maximize="dead")
    assert worst["dead"].mean == 1
    assert "die" in worst.best_play[0]
    assert harm.run(scenario, maximize="dead").measures == {"dead": True}


def test_why():
    why = harm.why(BRAWL, "dead")
    assert why.chance == approx(0.703388310185)
    assert {cause.name: cause.chance for cause in why.causes} == approx(
        {"massive_damage": 0.371634837963, "three_failures": 0.331753472222}
    )
    assert why.way.steps


def test_levers():
    [lever] = harm.levers(BRAWL, "dead", "max_hp").levers
    assert (lever.down, lever.up) == approx((0.794976, 0.597569), abs=1e-6)
    assert (lever.lower.value, lever.value, lever.higher.value) == (9, 10, 11)


def test_tune():
    scenario = CASES / "questions/one-in-ten.harm"
    assert [point.values for point in harm.tune(scenario, {"max_hp": range(8, 26)}).fits] == [
        {"max_hp": 19},
        {"max_hp": 20},
    ]
    missed = harm.tune(scenario, {"max_hp": "8..10"})
    assert not missed
    assert missed.nearest[0].values == {"max_hp": 10}


def test_diff():
    diff = harm.diff(DYING, "fortuna", LUCKY)
    assert (diff.before["dead"].mean, diff.after["dead"].mean) == approx((33 / 36, 15 / 36))
    assert [(rule.before, rule.after) for rule in diff.rules] == [("11", "7")]


def test_a_sweep_gives_rows_that_pandas_takes():
    frame = pandas.DataFrame(harm.sweep(DYING, {"miracle_on": pandas.Series([7, 11])}).rows())
    assert frame.to_dict("list") == {"miracle_on": [7, 11], "dead": approx([15 / 36, 33 / 36])}


def test_lengths_of_time_can_be_swept():
    lengths = [timedelta(minutes=30), timedelta(hours=3)]
    swept = harm.sweep("use fortuna\nharm 4\nwait 2h\nmeasure clock", {"worsens_every": lengths})
    assert [point.values["worsens_every"] for point in swept.points] == lengths
    assert [row["worsens_every"] for row in swept.rows()] == lengths
    assert swept.points[1]["clock"].mean == 4 < swept.points[0]["clock"].mean


def test_a_stat_that_is_swept_and_measured_keeps_both_columns():
    rows = harm.sweep("use fortuna\nharm 1\nmeasure clock", {"clock": [1]}).rows()
    assert rows == [{"clock": 1, "clock.1": 2}]


def test_rows_keep_text_as_it_is_and_pages_keep_it_inert():
    report = harm.odds('use fortuna\nmeasure word = pick("=1", "<b>")')
    assert {row["value"] for row in report.rows() if row["figure"] == "chance"} == {"=1", "<b>"}
    assert report["word"].rows() == [{"value": "<b>", "chance": 0.5}, {"value": "=1", "chance": 0.5}]
    assert "'=1" in report.csv()
    assert "<b>" not in report._repr_html_() + report._repr_svg_() + report.html()


@pytest.mark.parametrize(
    ("words", "ask"),
    [
        (["odds"], harm.odds),
        (["why", "dead"], lambda scenario: harm.why(scenario, "dead")),
        (["levers", "dead"], lambda scenario: harm.levers(scenario, "dead")),
        (["sweep", "max_hp=9..11"], lambda scenario: harm.sweep(scenario, {"max_hp": range(9, 12)})),
        (["tune", "max_hp=9..11"], lambda scenario: harm.tune(scenario, {"max_hp": range(9, 12)})),
    ],
)
def test_each_form_is_the_commands_and_outlasts_pickling(words, ask, tmp_path):
    name, *rest = words
    files = {form: tmp_path / form for form in ["csv", "svg", "html"]}
    printed = command(name, BRAWL, *rest, *(f"--{form}={path}" for form, path in files.items())).stdout

    finding = pickle.loads(pickle.dumps(ask(BRAWL)))
    assert f"{finding}\n" == printed
    for form, path in files.items():
        assert getattr(finding, form)() == path.read_text(encoding="utf-8")
    assert len(finding.rows()) == finding.csv().count("\n") - 1
