//! The shortcuts that only a large problem takes, which the generated cases are too small for.

#![allow(clippy::unwrap_used)]

use harm_engine::{
    LoadOptions, Scenario, Source,
    machine::{Shortcut, Shortcuts},
};
use harm_odds::{Report, Solving, internals::WithShortcuts, solve};

const FIGHT: &str = "use dnd5e_combat
side party {
    character fighter max_hp=12 ac=16 attack_bonus=5 weapon=1d8+3
    character wizard max_hp=8 ac=12 attack_bonus=5 weapon=1d10
}
side goblins { characters 6 goblin monster=true max_hp=7 ac=15 attack_bonus=4 weapon=1d6+2 }
repeat until not any(c in party where c.standing) or all(g.dead for g in goblins) {
    for c in party { try c: attack target=with_lowest(g.hp for g in goblins where g.standing) }
    for g in goblins { try g: attack target=pick(c in party where c.standing) }
}
measure wipe = not any(c in party where c.standing)
measure rounds";

fn solved(shortcuts: Shortcuts) -> Report {
    let scenario = Scenario::load(Source::new("fight.harm", FIGHT), &LoadOptions::new()).unwrap();
    solve(&scenario, &Solving::new().shortcuts(shortcuts)).unwrap()
}

fn figures(report: &Report) -> Vec<f64> {
    let mut figures = vec![];
    for measure in &report.measures {
        figures.extend(measure.mean.iter().chain(&measure.beyond));
        figures.extend(measure.distribution.iter().map(|(_, chance)| *chance));
    }
    figures
}

/// Even the chance of a hundredth round, which is some 10⁻⁵⁰, keeps its digits.
#[test]
fn none_of_them_changes_a_figure() {
    let with_all = figures(&solved(Shortcuts::ALL));
    assert!(with_all.len() > 100);
    for shortcut in [
        Shortcut::FaintChances,
        Shortcut::QuickTry,
        Shortcut::Moot,
        Shortcut::LineOutcomes,
    ] {
        let without = figures(&solved(Shortcuts::ALL.without(shortcut)));
        assert_eq!(without.len(), with_all.len());
        for (figure, wanted) in with_all.iter().zip(without) {
            assert!(
                (figure - wanted).abs() <= 1e-12 * wanted,
                "{shortcut:?}: {figure} is not {wanted}"
            );
        }
    }
}

#[test]
fn the_number_of_threads_changes_no_digit() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| solved(Shortcuts::ALL))
    };
    let alone = on(1);
    assert_eq!(on(2), alone);
    assert_eq!(on(7), alone);
}

/// The search for what is moot is made at once, though the problem is small.
#[test]
fn the_sheet_of_one_who_may_rise_again_is_not_moot() {
    let rules = r#"Ruleset(format: 1, name: "Archer", tracks: { "arrows": Number, "hits": Number, "dead": Flag },
        events: {
            "fight": Event(then: "arrows = roll left 1d3; dead = roll fate 1d2 == 1"),
            "rise": Event(then: "if roll prayer 1d2 == 1 { dead = false }"),
            "shoot": Event(refused_if: { "dead": "The dead do not shoot." }, then: "hits += arrows"),
        })"#;
    let options = LoadOptions::new().rules(Source::new("archer.ron", rules));
    // There are two arrows on average, and the archer is alive half or three quarters of the time.
    for (between, hits) in [("", 1.0), ("rise", 1.5)] {
        let text = format!("fight\n{between}\ntry shoot\nmeasure hits");
        let scenario = Scenario::load(Source::new("archer.harm", text), &options).unwrap();
        let solving = Solving::new().shortcuts(Shortcuts::ALL.without(Shortcut::QuickTry));
        let mean = solve(&scenario, &solving).unwrap().measures[0]
            .mean
            .unwrap();
        assert!((mean - hits).abs() < 1e-12, "{mean} is not {hits}");
    }
}
