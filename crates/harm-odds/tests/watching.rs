//! A caller can watch solving and sampling, and stop either.

#![allow(clippy::unwrap_used)]

use std::{
    ops::ControlFlow,
    sync::{Arc, Mutex},
};

use harm_engine::{LoadOptions, Scenario, Source};
use harm_odds::{Progress, Sampling, Solving, Unsolved, coverage, sample, solve};

const FIGHT: &str = "use kodranni track_max=3
repeat until dying { opposed track=random margin=1d6-1d6 }
measure bleeding + fog + shock + exposed";

fn load(text: &str) -> Scenario {
    Scenario::load(Source::new("watched.harm", text), &LoadOptions::new()).unwrap()
}

/// All that a listener has heard.
#[derive(Clone, Default)]
struct Heard(Arc<Mutex<Vec<Progress>>>);

impl Heard {
    fn stopping_at(&self, last: usize) -> impl Fn(Progress) -> ControlFlow<()> + use<> {
        let heard = self.clone();
        move |progress| {
            let mut heard = heard.0.lock().unwrap();
            heard.push(progress);
            if heard.len() < last {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        }
    }

    fn all(&self) -> Vec<Progress> {
        self.0.lock().unwrap().clone()
    }
}

#[test]
fn watching_changes_no_figure() {
    let scenario = load(FIGHT);
    let heard = Heard::default();
    let watched = solve(
        &scenario,
        &Solving::new().watch(heard.stopping_at(usize::MAX)),
    );
    assert_eq!(watched.unwrap(), solve(&scenario, &Solving::new()).unwrap());

    let heard = heard.all();
    assert!(heard.is_sorted_by_key(|progress| progress.spent));
    let last = heard.last().unwrap();
    // Nine tracks can each hold 0, 1 or 2 while the fight goes on.
    assert!(
        last.states >= 3usize.pow(9) && last.spent > 0.0 && last.spent < 1.0,
        "{last:?}"
    );
}

#[test]
fn solving_can_be_cancelled_at_any_point() {
    let scenario = load(FIGHT);
    let whole = Heard::default();
    solve(
        &scenario,
        &Solving::new().watch(whole.stopping_at(usize::MAX)),
    )
    .unwrap();

    // Threads may tell of their work at once, so the number of calls varies a little.
    for last in 1..whole.all().len() / 2 {
        let heard = Heard::default();
        let solved = solve(&scenario, &Solving::new().watch(heard.stopping_at(last)));
        assert!(matches!(solved, Err(Unsolved::Cancelled(_))), "{last}");
        assert_eq!(heard.all().len(), last);
    }
}

#[test]
fn coverage_can_be_cancelled() {
    let options = Solving::new().watch(Heard::default().stopping_at(1));
    assert!(matches!(
        coverage(&load(FIGHT), &options),
        Err(Unsolved::Cancelled(_))
    ));
}

#[test]
fn sampling_can_be_cancelled() {
    let heard = Heard::default();
    let options = Sampling::new().trials(1 << 50).watch(heard.stopping_at(3));
    assert!(matches!(
        sample(&load(FIGHT), &options),
        Err(Unsolved::Cancelled(_))
    ));
    assert!(heard.all()[2].trials >= 3_000);
}
