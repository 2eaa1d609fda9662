//! The memory limit holds, whichever way the input grows.

#![allow(clippy::unwrap_used)]

use harm_engine::{LoadOptions, Scenario, Source};
use harm_odds::{Solving, Unsolved, solve};

const MEGABYTES: u64 = 20;

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|at| line(at) + "\n").collect()
}

/// Solves on one thread, where every allocation is counted.
#[track_caller]
fn assert_within_the_limit(text: &str, options: Solving) {
    let scenario = Scenario::load(Source::new("large.harm", text), &LoadOptions::new()).unwrap();
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap();
    let used = pool.install(|| {
        allocation_counter::measure(|| {
            let solved = solve(&scenario, &options.memory_limit(MEGABYTES));
            assert!(!matches!(solved, Err(Unsolved::Failed(error)) if !error.is_failed_check()));
        })
    });
    assert!(
        used.bytes_max <= MEGABYTES * 1_000_000,
        "{} bytes",
        used.bytes_max
    );
}

#[test]
fn many_characters() {
    let characters = each(50, |at| format!("character c{at}"));
    let blows = each(50, |at| format!("c{at}: harm 1d6"));
    let measures = each(50, |at| format!("measure c{at}.clock"));
    for waits in [0, 3] {
        let waits = "wait 1h\n".repeat(waits);
        assert_within_the_limit(
            &format!("use fortuna\n{characters}{blows}{waits}{measures}"),
            Solving::new(),
        );
    }
}

#[test]
fn wide_states() {
    // Each is nine bytes in a state.
    let wide = each(300, |at| {
        format!("let w{at} = first * 1000000000000000 + {at}")
    });
    let dice = each(12, |at| format!("let d_{at} = 1d6"));
    let measures =
        each(300, |at| format!("measure w{at}")) + &each(12, |at| format!("measure d_{at}"));
    assert_within_the_limit(
        &format!("use fortuna\nlet first = 1d2\n{wide}{dice}{measures}"),
        Solving::new(),
    );
}

#[test]
fn many_measures_of_many_values() {
    let measures = each(200, |at| format!("measure m{at} = roll_once + {at}"));
    assert_within_the_limit(
        &format!("use fortuna\nlet roll_once = 1d4000\n{measures}"),
        Solving::new(),
    );
}

#[test]
fn large_rolls() {
    for roll in [
        "1d3000000",
        "highest(30d20, 3)",
        "1d200 * 1000000 + 1d200 * 1000 + 1d200",
    ] {
        assert_within_the_limit(
            &format!("use fortuna\nmeasure total = {roll}"),
            Solving::new(),
        );
    }
}

#[test]
fn a_large_cycle() {
    for most in [2, 3, 4] {
        let fight =
            "repeat until dying { if 1d4 == 1 { short_rest track=worst } else { worsen random } }";
        let text = format!(
            "use kodranni track_max={most}\n{fight}\nmeasure bleeding + fog + shock + exposed"
        );
        assert_within_the_limit(&text, Solving::new());
    }
}

#[test]
fn best_play_and_its_advice() {
    let characters = each(2, |at| format!("character c{at} enduring=2"));
    let fight = "repeat 4 {\ntry c0: suffer 1d3 lethal=true\ntry c1: suffer 1d3\n}";
    let text = format!("use malandros\n{characters}{fight}\nmeasure lost = c0.dead or c1.dead");
    assert_within_the_limit(&text, Solving::new().minimize("lost"));
}

#[test]
fn the_way_to_a_failed_check() {
    let dice = each(6, |at| format!("let d_{at} = 1d6"));
    assert_within_the_limit(
        &format!("use fortuna\n{dice}expect d_0 + d_1 + d_2 + d_3 + d_4 + d_5 < 36\nmeasure d_0"),
        Solving::new(),
    );
}
