//! A scenario's own warnings.

use harm_engine::{LoadOptions, Scenario, Severity, Source};

/// The line of each warning, with the line that it blames. `use` is line 1.
fn warned(lines: &str) -> Vec<(usize, usize)> {
    let scenario = Scenario::load(
        Source::new("s", format!("use fortuna\n{lines}")),
        &LoadOptions::new(),
    )
    .unwrap();
    assert!(scenario.ruleset().warnings().is_empty());
    let mut found = vec![];
    for warning in scenario.warnings() {
        assert_eq!(warning.severity, Severity::Warning);
        found.push((
            warning.at.as_ref().unwrap().line,
            warning.related[0].at.as_ref().unwrap().line,
        ));
    }
    found
}

#[test]
fn a_measure_above_a_line_that_can_change_it_warns() {
    for lines in [
        "harm 1\nmeasure first = clock\nharm 3",
        "harm 1\nmeasure clock\nwait 2h",
        "harm 1\nmeasure dead\nif 1d2 == 1 { try harm 3 }",
        "harm 1\nmeasure count(afflictions)\nafflict \"Cold\" \"luck\"",
        "let n = 1\nmeasure n + 1\nlet n = 2",
        "repeat 2 { harm 1 }\nmeasure rounds\nrepeat 3 { wait 1s }",
        "character Ada; character Bo\nmeasure Bo.clock\nBo: harm 1",
        "character Ada; character Bo clock=1\nmeasure Bo.clock\nwait 2h",
    ] {
        assert_eq!(warned(lines), [(3, 4)], "{lines}");
    }
}

#[test]
fn a_measure_that_no_later_line_can_change_does_not() {
    for lines in [
        "harm 1\nharm 3\nmeasure clock\nmeasure dead\nexpect clock == 4\ntarget dead 0 to 1",
        "harm 1\nlet first = clock\nmeasure first\nharm 3",
        "harm 1\nmeasure clock\nlet later = clock",
        "measure armor\nharm 3",
        "measure clock\nrefused remove_scar",
        "character Ada; character Bo\nmeasure Ada.clock\nBo: harm 1",
    ] {
        assert_eq!(warned(lines), [], "{lines}");
    }
}
