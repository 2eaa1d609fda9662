//! The library as a Rust program would use it. Each chance is counted from 2d6.

#![allow(clippy::unwrap_used, clippy::panic)]

use harm_balance::{
    Axis, Baseline, DiffError, FigureKind, Grid, GridError, Mismatch, Snapshot, SnapshotError,
    TestCoverage, TestFailure, Testing, changes, diff, sweep, test,
};
use harm_engine::{LoadOptions, Ruleset, Scenario, Source, Value};
use harm_odds::{Solving, Unsolved};

/// Survival takes 11 or more on 2d6: 3 ways in 36. On 9 or more there are 10.
const MIRACLE: &str = "use fortuna\ncharacter clock=5\nharm 1\nmeasure survives = not dead\n";
const LUCKY: &str = r#"Ruleset(format: 1, name: "Lucky", extends: "fortuna",
    settings: { "miracle_on": Change(9) })"#;

fn scenario(text: &str) -> Scenario {
    Scenario::load(Source::new("a.harm", text), &LoadOptions::new()).unwrap()
}

fn scenario_under(rules: &str, text: &str) -> Scenario {
    let options = LoadOptions::new().rules(Source::new("house.ron", rules));
    Scenario::load(Source::new("a.harm", text), &options).unwrap()
}

fn baseline(text: &str) -> Baseline<'static> {
    Baseline::load(Source::new("a.harm", text), &LoadOptions::new()).unwrap()
}

fn stored(text: &str) -> Result<Snapshot, SnapshotError> {
    Snapshot::read(&Source::new("a.snapshot", text))
}

#[test]
fn a_sweep_crosses_a_setting_with_a_stat() {
    let setting = Axis::new("miracle_on", 11..=12).unwrap();
    let stat = Axis::new("armor", [0, 1]).unwrap();
    let grid = Grid::new([setting, stat]).unwrap();
    let swept = sweep(&baseline(MIRACLE), &grid, &Solving::new()).unwrap();

    let expected = [(11, 0, 3.0), (11, 1, 36.0), (12, 0, 1.0), (12, 1, 36.0)];
    assert_eq!(swept.points.len(), expected.len());
    for (point, (miracle_on, armor, ways)) in swept.points.iter().zip(expected) {
        assert_eq!(point.values.get("miracle_on"), Some(&miracle_on.into()));
        assert_eq!(point.values.get("armor"), Some(&armor.into()));
        assert!((point.report.measures[0].mean.unwrap() - ways / 36.0).abs() < 1e-12);
    }
}

#[test]
fn a_sweep_says_at_which_point_it_stopped() {
    let grid = Grid::new([Axis::new("armor", [1, 0]).unwrap()]).unwrap();
    let must_survive = baseline(&format!("{MIRACLE}expect not dead"));
    let error = sweep(&must_survive, &grid, &Solving::new()).unwrap_err();

    assert_eq!(error.values.get("armor"), Some(&0.into()));
    assert_eq!(error.note.unwrap(), "That was with armor=0");
}

#[test]
fn the_name_of_a_roll_is_no_axis() {
    let grid = Grid::new([Axis::new("miracle", [7, 8]).unwrap()]).unwrap();
    let error = sweep(&baseline(MIRACLE), &grid, &Solving::new()).unwrap_err();
    assert!(
        error
            .to_string()
            .contains("`miracle` is a roll or a choice")
    );
}

#[test]
fn an_axis_is_read_as_people_type_it() {
    let axis = Axis::parse("size", "-1..=1, 5 ,true,light").unwrap();
    let numbers = [-1, 0, 1, 5].map(Value::Number);
    assert_eq!(axis.values()[..4], numbers);
    assert_eq!(axis.values()[4..], [true.into(), "light".into()]);

    for (listed, error) in [
        ("", GridError::MissingValue),
        ("1,,2", GridError::MissingValue),
        ("3..1", GridError::NotARange("3..1".into())),
        ("0..200", GridError::TooManyValues),
        ("0..99999999999", GridError::TooManyValues),
    ] {
        assert_eq!(Axis::parse("size", listed), Err(error));
    }
    assert_eq!(Axis::parse("size", "1..200").unwrap().values().len(), 200);
    assert_eq!(Axis::new("size", 0_i64..), Err(GridError::TooManyValues));
}

#[test]
fn a_grid_has_one_or_two_names() {
    let axis = |name| Axis::new(name, [1]).unwrap();
    assert_eq!(Grid::new([]), Err(GridError::AxisCount));
    assert_eq!(
        Grid::new(["a", "b", "c"].map(axis)),
        Err(GridError::AxisCount)
    );
    assert_eq!(
        Grid::new(["a", "A"].map(axis)),
        Err(GridError::RepeatedName("a".into()))
    );
}

#[test]
fn a_diff_pairs_the_figures() {
    let lucky = scenario_under(LUCKY, MIRACLE);
    let found = diff(&scenario(MIRACLE), &lucky, &Solving::new()).unwrap();
    assert_eq!(found.rules[0].path, ["settings", "miracle_on", "default"]);

    let survives = &changes(&found.before, &found.after)[1];
    assert_eq!(survives.label, "survives = true");
    assert_eq!(survives.kind, FigureKind::ChanceOfTrue);
    assert_eq!(survives.before, Some(8.333333));
    assert_eq!(survives.after, Some(27.777778));
    assert!(survives.moved);
}

#[test]
fn a_diff_says_which_side_failed() {
    let text = format!("{MIRACLE}expect miracle_on == 11");
    let usual = scenario(&text);
    let lucky = scenario_under(LUCKY, &text);
    let solving = Solving::new();

    let lucky_last = diff(&usual, &lucky, &solving);
    assert!(matches!(lucky_last, Err(DiffError::After(_))));
    let lucky_first = diff(&lucky, &usual, &solving);
    assert!(matches!(lucky_first, Err(DiffError::Before(_))));
}

#[test]
fn rulesets_differ_in_order_and_content_and_not_in_wording() {
    let load = |text| Ruleset::load(Source::new("a.ron", text), &LoadOptions::new()).unwrap();
    let before = load(
        r#"Ruleset(format: 1, name: "Old", tracks: {
            "cut": Track(max: 3, about: "Old words"), "burn": Number, "gone": Flag })"#,
    );
    let after = load(
        r#"Ruleset(format: 1, name: "New", stats: { "grit": Number }, tracks: {
            "burn": Number, "cut": Track(max: 4, about: "New words") })"#,
    );

    let mut told = vec![];
    for difference in before.differences(&after) {
        let path = difference.path.join(".");
        let before = difference.before.unwrap_or_default();
        let after = difference.after.unwrap_or_default();
        told.push(format!("{path}: {before} -> {after}"));
    }
    assert_eq!(
        told,
        [
            "tracks: in the order cut, burn -> in the order burn, cut",
            "tracks.gone: Flag -> ",
            "tracks.cut.max: 3 -> 4",
            "stats.grit:  -> Number",
        ]
    );
    assert_eq!(before.differences(&before), []);
}

/// A taken snapshot has its figures from the report, and a stored one from its text.
#[test]
fn a_snapshot_of_odds_reads_back_as_it_was_taken() {
    for lines in [
        "repeat until dead { harm 1d6-1 }\nmeasure rounds\nmeasure quick = rounds <= 3",
        "let stuck = 1d3 == 1\nrepeat until not stuck { wait 0s }\nmeasure rounds\nmeasure dead",
        "let odd = pick(\"a: 1\", \"true\", \"\\u{1b}\")\nmeasure odd\nmeasure -clock",
    ] {
        let measured = scenario(&format!("use fortuna\n{lines}"));
        let taken = Snapshot::take(&measured, &Solving::new()).unwrap();
        assert_eq!(stored(&taken.to_string()), Ok(taken));
    }
}

#[test]
fn a_snapshot_needs_a_heading_that_this_release_knows() {
    assert_eq!(stored("my notes\n"), Err(SnapshotError::NoHeading));
    assert_eq!(
        stored("harm snapshot, format 2\n"),
        Err(SnapshotError::NewerFormat(2))
    );
}

#[test]
fn a_snapshot_of_play_fails_as_play_does() {
    let failing = scenario("use fortuna\nexpect dead");
    let taken = Snapshot::take(&failing, &Solving::new());
    assert!(matches!(taken, Err(Unsolved::Failed(error)) if error.is_failed_check()));
}

#[test]
fn only_the_last_decimal_of_a_snapshot_may_move() {
    let tested = scenario(&format!("{MIRACLE}snapshot"));
    let passes_with = |survives: &str| {
        let heading = "harm snapshot, format 1\nsurvives = false: 91.666667%";
        let snapshot = stored(&format!("{heading}\nsurvives = true: {survives}")).unwrap();
        test(&tested, &Testing::new().stored(&snapshot)).passed()
    };
    assert!(passes_with("8.333333%"));
    assert!(passes_with("8.333334%"));
    assert!(!passes_with("8.333335%"));
}

#[test]
fn a_test_tells_of_a_missed_target_and_a_missing_snapshot_together() {
    let tested = scenario(&format!("{MIRACLE}snapshot\ntarget survives 10% to 20%"));
    let verdict = test(&tested, &Testing::new());

    assert!(matches!(
        verdict.failures[..],
        [
            TestFailure::Target { .. },
            TestFailure::Snapshot {
                mismatch: Mismatch::Missing,
                ..
            }
        ]
    ));
    assert!(verdict.snapshot.unwrap().body().ends_with("8.333333%\n"));
}

#[test]
fn a_failed_check_comes_with_what_happened_last() {
    let tested = scenario("use fortuna\nharm 1\nharm 2\nexpect clock == 0");
    let verdict = test(&tested, &Testing::new());

    let [TestFailure::Play { error, steps, .. }] = &verdict.failures[..] else {
        panic!("{verdict:?}");
    };
    assert!(error.is_failed_check());
    assert_eq!(steps[0].text, "harm amount=2");
}

#[test]
fn a_house_rules_scenario_covers_its_base() {
    let reaches_midnight = |coverage: &TestCoverage| {
        let mut parts = coverage.files[0].parts.iter();
        let midnight = parts.find(|covered| covered.part.name == "midnight");
        midnight.unwrap().reached
    };
    let scratch = scenario("use fortuna\nharm 1");
    let mut coverage = TestCoverage::new();

    coverage.add("scratch", &scratch, &Solving::new());
    assert!(!reaches_midnight(&coverage));

    coverage.add("lucky", &scenario_under(LUCKY, MIRACLE), &Solving::new());
    coverage.add("scratch", &scratch, &Solving::new());
    assert!(reaches_midnight(&coverage));
    assert_eq!(coverage.files.len(), 1);
    assert!(coverage.sampled.is_empty());
}
