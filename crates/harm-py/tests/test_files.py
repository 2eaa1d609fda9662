import pickle
from pathlib import Path

import harm
import pytest
from conftest import CASES, DYING, ROOT, command

HOUSE = 'Ruleset(format: 1, name: "{}", extends: "fortuna")'


def test_an_error_shows_its_place():
    with pytest.raises(harm.InputError) as raised:
        harm.odds(harm.Source("use fortuna\nhram 1", "fight.harm"))
    assert str(raised.value).startswith("no event is called `hram`")
    assert "[fight.harm:2:1]\n 2 │ hram 1" in str(raised.value)

    [problem] = pickle.loads(pickle.dumps(raised.value)).problems
    assert (str(problem.at), problem.fix.text) == ("fight.harm:2:1", "harm")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"trails": 10}, "did you mean `trials`"),
        ({"format": "csv"}, "no `format`"),
        ({"trials": 10, "fractions": True}, "no `fractions`"),
        ({"ruleset": b"Ruleset()"}, "not `bytes`"),
    ],
)
def test_an_option_that_would_be_ignored_is_a_type_error(options, words):
    with pytest.raises(TypeError, match=words):
        harm.odds(DYING, **options)


def test_a_failed_check_is_raised_with_the_play_so_far():
    with pytest.raises(harm.FailedCheck, match=r"scenario\.harm:3:") as raised:
        harm.run("use fortuna\nharm 2\nexpect dead")
    assert raised.value.played.characters[0]["clock"] == 2
    with pytest.raises(harm.FailedCheck):
        harm.odds(f"{DYING}\nexpect dead")


def test_a_warning_is_pythons_and_points_at_the_caller():
    with pytest.warns(harm.HarmWarning, match=r"scenario\.harm:3:") as caught:
        harm.odds("use fortuna\nharm 1\nmeasure first_blow = clock\nharm 3")
    assert [warning.filename for warning in caught] == [__file__]


def test_check_returns_its_problems():
    assert harm.check("fortuna")
    assert harm.check(ROOT / "examples/house-rules/fortuna-pulp.harm")
    checked = harm.check("# A note\nuse fortuna\nmeasure clok")
    assert not checked
    assert checked.problems[0].at.line == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read_as_people_save_it(encoding, tmp_path):
    folder = tmp_path / "My games (old)"
    folder.mkdir()
    (folder / "é.ron").write_text(HOUSE.format("Café"), encoding=encoding)
    (folder / "fight.harm").write_text('use "é.ron"\r\nharm 1\r\n', encoding=encoding, newline="")
    assert harm.run(folder / "fight.harm").ruleset == "Café"
    assert harm.run(str(folder / "fight.harm")).ruleset == "Café"
    assert harm.outline(str(folder / "é.ron")).name == "Café"


def test_a_file_that_cannot_be_read_says_why(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("old.ron").write_text(HOUSE.format("Café"), encoding="cp1252")
    with pytest.raises(harm.InputError, match="not UTF-8"):
        harm.run('use "old.ron"')
    with pytest.raises(harm.InputError, match="no such file"):
        harm.Game(Path("fortuna"))
    with pytest.raises(harm.InputError, match="no such file"):
        harm.Game("fortuna", save="monday.json")


def test_a_path_from_a_linked_folder_leads_where_the_disk_says(tmp_path):
    (tmp_path / "real/fights").mkdir(parents=True)
    (tmp_path / "link").symlink_to(tmp_path / "real/fights")
    (tmp_path / "real/rules.ron").write_text(HOUSE.format("Meant"))
    (tmp_path / "rules.ron").write_text(HOUSE.format("Not meant"))
    (tmp_path / "link/fight.harm").write_text('use "../rules.ron"')
    assert harm.run(tmp_path / "link/fight.harm").ruleset == "Meant"


def test_with_files_the_disk_is_not_read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rules.ron").write_text(HOUSE.format("On disk"))
    assert harm.run('use "rules.ron"').ruleset == "On disk"
    assert harm.run('use "rules.ron"', files={Path("rules.ron"): HOUSE.format("Given")}).ruleset == "Given"
    for load in [harm.run, harm.Game]:
        with pytest.raises(harm.InputError, match="no such file"):
            load('use "rules.ron"', files={})


def test_a_test_finds_the_snapshot_that_the_command_stored(tmp_path):
    scenario = tmp_path / "dying.harm"
    scenario.write_text(f"{DYING}\nmeasure delay = 1d2 * 1h\nsnapshot")
    assert harm.test(scenario).failures[0].mismatch == "missing"

    command("test", scenario, "--accept")
    assert harm.test(scenario)
    assert harm.snapshot(scenario) == scenario.with_suffix(".snapshot").read_text(encoding="utf-8")

    changed = harm.test(scenario, settings={"miracle_on": 7})
    assert not changed
    assert "dead = true: 91.666667 → 41.666667" in str(changed)
    assert harm.test(scenario, settings={"miracle_on": 7}, snapshot=changed.snapshot)


def test_each_case_can_be_tested():
    scenario = ROOT / "tests/language/state/shared-row.harm"
    names = harm.cases(scenario)
    assert len(names) > 1
    assert all(harm.test(scenario, case=name) for name in names)
    assert harm.test(CASES / "errors/failed-expectation.harm").failures[0].kind == "play"


def test_a_game_can_start_with_a_scenarios_characters():
    game = harm.Game(DYING)
    game.play(harm.cast(DYING))
    assert game.character().value("clock") == 5


def test_coverage():
    [file] = harm.coverage(DYING, "use fortuna\nharm 3\nfirst_aid").files
    reached = {part.name: part.reached for part in file.parts if part.kind == "event"}
    assert (reached["harm"], reached["first_aid"], reached["remove_scar"]) == (True, True, False)


def test_a_ruleset_describes_itself():
    assert harm.rulebook("fortuna") == command("doc", "fortuna").stdout
    assert harm.handout("keepers", format="html").startswith("<!DOCTYPE html>")


def test_an_editors_help():
    files = {
        "mine.ron": 'Ruleset(format: 1, name: "M", tracks: { "hurt": Number })',
        "s.harm": 'use "mine.ron"\nmeasure hurt',
    }
    file = harm.EditedFile("s.harm", files)

    assert file.problems() == []
    assert str(file.base()) == "s.harm:1:5"
    assert "hurt" in [item.name for item in file.completions(2, 10).items]
    assert file.hover(2, 10).name == "hurt"
    assert [place.file for place in file.definitions(2, 10)] == ["mine.ron"]
    assert sorted(mention.is_declaration for mention in file.references(2, 10)) == [False, True]
    assert {edit.at.file for edit in file.rename(2, 10, "harmed")} == set(files)
    assert [odds.at.line for odds in file.measure_odds()] == [2]
    assert "keyword" in [token.sort for token in file.tokens()]
    assert [heading.name for heading in harm.EditedFile("mine.ron", files).headings()] == ["tracks"]
