//! What must hold of any play, in every bundled ruleset.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod random_play;

use harm_engine::{Game, LoadOptions, Playthrough, Scenario, Sheet, Source, Value};
use proptest::prelude::*;
use random_play::{Action, Ended, Play, Turn, config, play, seconds};

#[derive(Debug, PartialEq)]
struct State {
    sheets: Vec<Sheet>,
    /// It tells where the dice stand.
    next_roll: String,
}

fn sheets(game: &Game) -> Vec<Sheet> {
    let everyone = game.characters();
    everyone.map(|(who, _)| game.sheet(who).unwrap()).collect()
}

fn state(game: &Game) -> State {
    let mut probe = game.clone();
    probe.cancel();
    probe.set_tracing(true);
    let Ok(harm_engine::Outcome::Done(report)) = probe.play("let probe = 1d1000000000") else {
        panic!("no roll")
    };
    State {
        sheets: sheets(game),
        next_roll: report.trace().last().unwrap().text.clone(),
    }
}

/// How each turn ended, and the state after the last.
#[derive(Debug, PartialEq)]
struct Course {
    endings: Vec<Ended>,
    last: State,
}

fn course(play: &Play, prepare: impl FnOnce(&mut Game)) -> Course {
    let (mut game, who) = play.start();
    prepare(&mut game);
    let mut endings = vec![];
    for turn in &play.turns {
        endings.push(turn.take(&mut game, who));
    }
    Course {
        endings,
        last: state(&game),
    }
}

fn scenario(play: &Play) -> Scenario {
    Scenario::load(
        Source::new("random.harm", play.scenario()),
        &LoadOptions::new(),
    )
    .unwrap()
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn values_stay_within_their_bounds(play in play(25)) {
        let (mut game, who) = play.start();
        for turn in &play.turns {
            turn.take(&mut game, who);
            let sheets = sheets(&game);
            for field in sheets.iter().flat_map(|sheet| &sheet.fields) {
                if let Value::Number(value) = field.value {
                    prop_assert!(field.min.is_none_or(|min| value >= min), "{field:?}");
                    prop_assert!(field.max.is_none_or(|max| value <= max), "{field:?}");
                }
            }
            for timer in sheets.iter().flat_map(|sheet| &sheet.timers) {
                let is_in_range = matches!(timer.left, Value::Number(0..) | Value::Duration(0..));
                prop_assert!(is_in_range, "{timer:?}");
            }
        }
    }

    #[test]
    fn what_is_refused_or_waiting_changes_nothing(play in play(15), asks_rolls: bool) {
        let (mut game, who) = play.start();
        game.set_asking_rolls(asks_rolls);
        for turn in &play.turns {
            let before = state(&game);
            let mut ended = Ended::of(turn.action.begin(&mut game, who));
            while ended.is_none() {
                prop_assert_eq!(&state(&game), &before);
                ended = turn.answer(&mut game);
            }
            game.cancel();
            if !matches!(ended, Some(Ended::Done(_))) {
                prop_assert_eq!(state(&game), before);
            }
        }
    }

    #[test]
    fn two_waits_equal_one_of_both_lengths(
        play in play(12),
        a in seconds(),
        b in seconds(),
        clock in 0..8_usize,
    ) {
        let units = play.rules.outline().story_time;
        let unit = units.get(clock).cloned();
        let [a, b] = if unit.is_some() { [a % 4, b % 4] } else { [a, b] };
        let with = |lengths: &[i64]| {
            let mut play = play.clone();
            for length in lengths {
                let action = Action::Wait(*length, unit.clone());
                play.turns.push(Turn { action, pick: 1 });
            }
            let by_calls = course(&play, |_| {}).last;
            let by_scenario = Playthrough::untraced(&scenario(&play), play.seed).characters;
            (by_calls, by_scenario)
        };
        prop_assert_eq!(with(&[a, b]), with(&[a + b]));
    }

    #[test]
    fn a_seed_replays_exactly(play in play(15)) {
        prop_assert_eq!(course(&play, |_| {}), course(&play, |_| {}));
        let json = || serde_json::to_string(&Playthrough::new(&scenario(&play), play.seed)).unwrap();
        prop_assert_eq!(json(), json());
    }

    #[test]
    fn tracing_changes_no_result(play in play(20)) {
        prop_assert_eq!(course(&play, |game| game.set_tracing(true)), course(&play, |_| {}));
        let scenario = scenario(&play);
        let traced = Playthrough::new(&scenario, play.seed);
        let untraced = Playthrough::untraced(&scenario, play.seed);
        let message = |played: &Playthrough| played.error.as_ref().map(ToString::to_string);
        prop_assert_eq!(message(&traced), message(&untraced));
        prop_assert_eq!(traced.characters, untraced.characters);
    }

    #[test]
    fn rolling_on_request_changes_no_result(play in play(15)) {
        prop_assert_eq!(course(&play, |game| game.set_asking_rolls(true)), course(&play, |_| {}));
    }

    /// A line is compiled for its own arguments, and a host's call for any.
    #[test]
    fn lines_and_calls_play_alike(play in play(20)) {
        let (mut by_lines, _) = play.start();
        let (mut by_calls, who) = play.start();
        by_lines.set_asking_choices(false);
        by_calls.set_asking_choices(false);
        for turn in &play.turns {
            let line = Ended::of(by_lines.play(&turn.action.line()));
            let call = turn.take(&mut by_calls, who);
            // After a `wait` line, the results are still those of the last event.
            if let Action::Event(..) = turn.action {
                prop_assert_eq!(line, Some(call));
            }
        }
        prop_assert_eq!(state(&by_lines), state(&by_calls));
    }
}
