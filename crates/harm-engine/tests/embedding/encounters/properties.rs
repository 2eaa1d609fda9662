//! Random encounters, which must go alike however a host plays them.

use std::sync::LazyLock;

use harm_engine::{
    Asking, Error, Game, Outcome, Ruleset, Save, Value,
    internals::{self, undoable},
    transcript,
};
use proptest::{prelude::*, sample::select};

use super::{CAST, warband};
use crate::{
    done,
    random_play::{Action, Ended, FOE, action, config},
    saves::reopened,
};

/// The last is not in the game at first.
const NAMES: [&str; 5] = ["Ana", "Bo", "rat1", "rat2", "Cy"];
const SIDES: [&str; 2] = ["party", "rats"];

static RULES: LazyLock<Ruleset> = LazyLock::new(warband);

#[derive(Clone, Debug)]
struct Turn {
    who: &'static str,
    deed: Deed,
    /// Which option its choices take, counted round and round.
    pick: usize,
}

#[derive(Clone, Debug)]
enum Deed {
    Play(Action),
    Join { side: &'static str, sworn: Value },
    Set(&'static str, Value),
    SetShared(&'static str, Value),
    Reset,
    Leave,
}

fn character() -> impl Strategy<Value = Value> {
    prop_oneof![9 => select(&NAMES[..]).prop_map(Value::from), 1 => Just(Value::Nobody)]
}

/// The action, with `target` wherever it has the usual foe.
fn aimed(mut action: Action, target: &Value) -> Action {
    if let Action::Event(_, arguments) = &mut action {
        for (_, value) in arguments
            .iter_mut()
            .filter(|(_, value)| *value == FOE.into())
        {
            *value = target.clone();
        }
    }
    action
}

fn turns() -> impl Strategy<Value = Vec<Turn>> {
    let number = || (0..5_i64).prop_map(Value::Number);
    let deed = prop_oneof![
        24 => (action(&RULES.outline()), character()).prop_map(|(action, target)| Deed::Play(aimed(action, &target))),
        3 => (select(&SIDES[..]), character()).prop_map(|(side, sworn)| Deed::Join { side, sworn }),
        2 => (select(&["hp", "vigour", "grief"][..]), number()).prop_map(|(name, value)| Deed::Set(name, value)),
        2 => (select(&["sworn", "guard"][..]), character()).prop_map(|(name, value)| Deed::Set(name, value)),
        1 => number().prop_map(|value| Deed::SetShared("doom", value)),
        1 => character().prop_map(|value| Deed::SetShared("leader", value)),
        2 => Just(Deed::Reset),
        1 => Just(Deed::Leave),
    ];
    let turn = (select(&NAMES[..]), deed, 0..6_usize).prop_map(|(who, deed, pick)| Turn {
        who,
        deed,
        pick,
    });
    // A `character` line cannot name the one whom it makes, though a call can.
    let turn = turn.prop_filter(
        "sworn to another",
        |turn| !matches!(&turn.deed, Deed::Join { sworn, .. } if *sworn == turn.who.into()),
    );
    prop::collection::vec(turn, 0..30)
}

/// How a turn ended. An edit has no results, and lines word their errors in their own way.
#[derive(Clone, Debug, PartialEq)]
enum Ending {
    Done,
    Refused(String),
    Failed,
}

impl Ending {
    /// `None` while it waits on a question.
    fn of(outcome: Result<Outcome<'_>, Error>) -> Option<Self> {
        Some(match Ended::of(outcome)? {
            Ended::Done(_) => Self::Done,
            Ended::Refused(reason) => Self::Refused(reason),
            Ended::Failed(_) => Self::Failed,
        })
    }
}

/// How a host plays.
#[derive(Clone, Copy, Default)]
struct Host {
    types_lines: bool,
    traces: bool,
    asks_rolls: bool,
    takes_first_options: bool,
    /// Before every turn and every answer.
    reopens: bool,
}

impl Turn {
    fn line(&self) -> String {
        let who = self.who;
        match &self.deed {
            Deed::Play(event @ Action::Event(..)) => format!("{who}: {}", event.line()),
            Deed::Play(wait) => wait.line(),
            Deed::Join { side, sworn } => {
                let gm = if *side == "rats" { "gm " } else { "" };
                format!("{gm}side {side} {{ character {who} sworn={sworn} }}")
            }
            Deed::Set(name, value) => format!("{who}: set {name}={value}"),
            Deed::SetShared(name, value) => format!("set {name}={value}"),
            Deed::Reset => format!("reset {who}"),
            Deed::Leave => format!("leave {who}"),
        }
    }

    fn begin_by_call(&self, game: &mut Game) -> Result<Option<Ending>, Error> {
        let who = game.character(self.who);
        match &self.deed {
            Deed::Play(Action::Wait(length, None)) => {
                return Ok(Ending::of(game.wait(Value::Duration(*length))));
            }
            Deed::Play(Action::Wait(count, Some(unit))) => {
                return Ok(Ending::of(game.pass(*count as u32, unit)));
            }
            Deed::Play(event) => return Ok(Ending::of(event.begin(game, who?))),
            Deed::Join { side, sworn } => {
                _ = game.add_character_to(side, self.who, &[("sworn", sworn.clone())])?
            }
            Deed::Set(name, value) => game.set(who?, &[(name, value.clone())])?,
            Deed::SetShared(name, value) => game.set_shared(&[(name, value.clone())])?,
            Deed::Reset => game.reset(who?)?,
            Deed::Leave => game.remove_character(who?)?,
        }
        Ok(Some(Ending::Done))
    }

    fn take(&self, game: &mut Game, host: Host) -> Ending {
        let mut ending = if host.types_lines {
            Ending::of(game.play(&self.line()))
        } else {
            self.begin_by_call(game).unwrap_or(Some(Ending::Failed))
        };
        loop {
            if host.reopens {
                *game = reopened(game);
            }
            if let Some(ending) = ending {
                game.cancel();
                return ending;
            }
            ending = Ending::of(match &game.question().unwrap().asking {
                Asking::Choice { options, .. } => game.choose(self.pick % options.len()),
                _ => game.roll(),
            });
        }
    }
}

impl Host {
    fn start(self, seed: u64) -> Game {
        let mut game = Game::new(&RULES, seed);
        done(game.play(CAST));
        game.set_tracing(self.traces);
        game.set_asking_rolls(self.asks_rolls);
        game.set_asking_choices(!self.takes_first_options);
        game
    }
}

/// All of a game but how its host plays it.
fn state(game: &Game) -> Save {
    let mut game = game.clone();
    game.set_tracing(false);
    game.set_asking_rolls(false);
    game.save()
}

/// Plays the turns for two hosts side by side.
fn compare(turns: &[Turn], seed: u64, one: Host, other: Host) -> Result<(), TestCaseError> {
    let mut ones = one.start(seed);
    let mut others = other.start(seed);
    for turn in turns {
        prop_assert_eq!(
            turn.take(&mut ones, one),
            turn.take(&mut others, other),
            "{}",
            turn.line()
        );
        prop_assert_eq!(state(&ones), state(&others), "{}", turn.line());
    }
    Ok(())
}

proptest! {
    #![proptest_config(config(48))]

    #[test]
    fn lines_and_calls_play_alike(turns in turns(), seed: u64, takes_first_options: bool) {
        let host = Host { takes_first_options, ..Host::default() };
        compare(&turns, seed, host, Host { types_lines: true, ..host })?;
    }

    #[test]
    fn tracing_changes_no_result(turns in turns(), seed: u64, types_lines: bool, takes_first_options: bool, asks_rolls: bool) {
        let host = Host { types_lines, takes_first_options, ..Host::default() };
        compare(&turns, seed, host, Host { traces: true, asks_rolls, ..host })?;
    }

    #[test]
    fn saving_at_any_point_changes_nothing_that_follows(turns in turns(), seed: u64, types_lines: bool, asks_rolls: bool) {
        let host = Host { types_lines, asks_rolls, ..Host::default() };
        compare(&turns, seed, host, Host { reopens: true, ..host })?;
    }

    #[test]
    fn what_is_not_done_changes_nothing_and_the_rest_can_be_undone(turns in turns(), seed: u64, types_lines: bool, takes_first_options: bool) {
        let host = Host { types_lines, takes_first_options, ..Host::default() };
        let mut game = host.start(seed);
        let mut history = vec![];
        for turn in &turns {
            let before = game.save();
            let (ending, work) = undoable(&mut game, |game| turn.take(game, host));
            if ending != Ending::Done {
                prop_assert_eq!(&game.save(), &before, "{}", turn.line());
            }
            history.push((before, work));
        }
        for (before, work) in history.iter().rev() {
            internals::undo(&mut game, work);
            prop_assert_eq!(&game.save(), before);
        }
    }

    #[test]
    fn a_transcript_replays_under_any_seed(turns in turns(), seed: u64, other_seed: u64) {
        let host = Host { traces: true, takes_first_options: true, ..Host::default() };
        let mut game = host.start(seed);
        let mut replay = host.start(other_seed);
        for turn in &turns {
            if let Ok(Outcome::Done(report)) = game.play(&turn.line()) {
                done(replay.play(&transcript(report.trace()).join("\n")));
            }
        }
        prop_assert_eq!(replay.shared(), game.shared());
        for (who, _) in game.characters() {
            prop_assert_eq!(replay.sheet(who).unwrap(), game.sheet(who).unwrap());
        }
    }
}
