//! Random play of any bundled ruleset, drawn from its outline, for property tests.
//!
//! Another test takes it in with `mod random_play;`, or with `#[path]` from another crate.

// Each test uses a part of it.
#![allow(dead_code)]

use std::sync::LazyLock;

use harm_engine::{
    Asking, Call, CharacterId, Error, EventOutline, Game, Kind, Outcome, Outline, Parameter,
    Ruleset, Value,
};
use proptest::{
    prelude::*,
    sample::{select, subsequence},
    strategy::Union,
    test_runner::RngSeed,
};

/// Few, so that a name comes up again.
const TEXTS: [&str; 4] = ["Cut", "cut ", "Braço ferido", "a \"deep\" one; {of} #2"];
const DICE: [&str; 5] = ["1d2", "1d4", "2d3", "1d8+3", "1d4-2"];
const SECONDS: [i64; 9] = [0, 1, 60, 1_800, 3_600, 7_200, 28_800, 86_400, 604_800];

/// The second character, where an event needs one to act on.
pub const FOE: &str = "Foe";

static RULESETS: LazyLock<Vec<Ruleset>> = LazyLock::new(|| {
    Ruleset::bundled_names()
        .map(|name| Ruleset::bundled(name).unwrap())
        .collect()
});

/// The same cases on every run. `PROPTEST_CASES` asks for more of them.
pub fn config(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// One character, and what happens to them or what they do to [`FOE`]. The rules may refuse any of it.
#[derive(Clone, Debug)]
pub struct Play {
    /// The name that a `use` line takes.
    pub system: &'static str,
    pub rules: Ruleset,
    pub seed: u64,
    pub stats: Vec<(String, Value)>,
    pub turns: Vec<Turn>,
}

#[derive(Clone, Debug)]
pub struct Turn {
    pub action: Action,
    /// Which option its choices take, counted round and round.
    pub pick: usize,
}

#[derive(Clone, Debug)]
pub enum Action {
    Event(String, Vec<(String, Value)>),
    /// Seconds, or a count of this unit of story time.
    Wait(i64, Option<String>),
}

/// Up to `most` turns of any bundled ruleset.
pub fn play(most: usize) -> impl Strategy<Value = Play> {
    let systems = Ruleset::bundled_names().zip(&*RULESETS);
    Union::new(systems.map(|(system, rules)| play_of(system, rules, most)))
}

fn play_of(system: &'static str, rules: &'static Ruleset, most: usize) -> BoxedStrategy<Play> {
    let outline = rules.outline();
    let can_start = |stats: &Vec<(String, Value)>| start(rules, 0, stats).is_ok();
    let stats = stats(&outline).prop_filter("within moving bounds", can_start);
    let turn = (action(&outline), 0..12_usize).prop_map(|(action, pick)| Turn { action, pick });
    let turns = prop::collection::vec(turn, 0..=most);
    (any::<u64>(), stats, turns)
        .prop_map(move |(seed, stats, turns)| Play {
            system,
            rules: rules.clone(),
            seed,
            stats,
            turns,
        })
        .boxed()
}

/// A length of time that windows are likely to fall on, or between.
pub fn seconds() -> impl Strategy<Value = i64> {
    (
        select(&SECONDS[..]),
        1..4_i64,
        prop_oneof![3 => Just(0), 1 => 0..100_i64],
    )
        .prop_map(|(unit, count, odd)| unit * count + odd)
}

/// An event or a wait. Any character among its arguments is [`FOE`] or nobody.
pub fn action(outline: &Outline) -> BoxedStrategy<Action> {
    let event = Union::new(outline.events.iter().flat_map(weighted_event));
    let mut units = vec![None];
    units.extend(outline.story_time.iter().cloned().map(Some));
    let wait = (select(units), seconds(), 0..4_i64).prop_map(|(unit, seconds, count)| {
        Action::Wait(if unit.is_some() { count } else { seconds }, unit)
    });
    prop_oneof![5 => event, 1 => wait].boxed()
}

/// Calls of one event, repeated as often as it should be drawn.
fn weighted_event(event: &EventOutline) -> Vec<BoxedStrategy<Action>> {
    // The events that do harm are those that must be told how much, and the others need harm first.
    let does_harm = event.parameters.iter().any(|parameter| parameter.required);
    let weight = if does_harm { 3 } else { 1 };

    let name = event.name.clone();
    let arguments = Vec::from_iter(event.parameters.iter().map(argument));
    let call = arguments
        .prop_map(move |given| Action::Event(name.clone(), given.into_iter().flatten().collect()));
    vec![call.boxed(); weight]
}

fn argument(parameter: &Parameter) -> BoxedStrategy<Option<(String, Value)>> {
    let named = named(&parameter.name, &parameter.kind);
    if parameter.required {
        named.prop_map(Some).boxed()
    } else {
        prop::option::weighted(0.4, named).boxed()
    }
}

fn stats(outline: &Outline) -> impl Strategy<Value = Vec<(String, Value)>> + use<> {
    let stats = outline.fields.iter().filter(|field| field.is_stat);
    Vec::from_iter(stats.map(|field| prop::option::weighted(0.3, named(&field.name, &field.kind))))
        .prop_map(|stats| stats.into_iter().flatten().collect())
}

fn named(name: &str, kind: &Kind) -> BoxedStrategy<(String, Value)> {
    let value = match kind {
        Kind::Number { min, max, .. } => {
            let low = min.unwrap_or(-3);
            let max = max.unwrap_or(i64::MAX);
            prop_oneof![4 => low..=max.min(low + 4), 1 => low..=max.min(low + 14)]
                .prop_map(Value::Number)
                .boxed()
        }
        Kind::Flag => any::<bool>().prop_map(Value::Flag).boxed(),
        Kind::Text => select(&TEXTS[..]).prop_map(Value::from).boxed(),
        Kind::Duration => seconds().prop_map(Value::Duration).boxed(),
        Kind::OneOf { options, .. } => select(options.clone()).prop_map(Value::Text).boxed(),
        Kind::SeveralOf { options, .. } => subsequence(options.clone(), 0..=options.len().min(2))
            .prop_map(|taken| Value::List(taken.into_iter().map(Value::Text).collect()))
            .boxed(),
        Kind::Dice => select(&DICE[..])
            .prop_map(|dice| Value::Dice(dice.parse().unwrap()))
            .boxed(),
        Kind::Character => {
            prop_oneof![7 => Just(Value::from(FOE)), 1 => Just(Value::Nobody)].boxed()
        }
        other => panic!("no values are drawn for {other:?}"),
    };
    (Just(name.to_owned()), value).boxed()
}

fn start(
    rules: &Ruleset,
    seed: u64,
    stats: &[(String, Value)],
) -> Result<(Game, CharacterId), Error> {
    let mut game = Game::new(rules, seed);
    let stats: Vec<(&str, Value)> = stats
        .iter()
        .map(|(name, value)| (name.as_str(), value.clone()))
        .collect();
    let who = game.add_character("", &stats)?;
    if needs_foe(rules) {
        game.add_character(FOE, &[])?;
    }
    Ok((game, who))
}

/// Whether any of its events takes a character.
pub fn needs_foe(rules: &Ruleset) -> bool {
    let events = rules.outline().events;
    let mut parameters = events.iter().flat_map(|event| &event.parameters);
    parameters.any(|parameter| parameter.kind == Kind::Character)
}

fn spelt(values: &[(String, Value)]) -> String {
    values
        .iter()
        .map(|(name, value)| format!(" {name}={}", value.literal()))
        .collect()
}

impl Play {
    /// A game that holds the character, before the first turn.
    pub fn start(&self) -> (Game, CharacterId) {
        start(&self.rules, self.seed, &self.stats).unwrap()
    }

    /// It as a scenario, in which refused events are skipped and choices take their first option.
    /// Its first two lines make the game, and each of the others is a turn.
    pub fn scenario(&self) -> String {
        let lines = self.turns.iter().map(|turn| match turn.action {
            Action::Event(..) => format!("try {}\n", turn.action.line()),
            Action::Wait(..) => format!("{}\n", turn.action.line()),
        });
        let foe = if needs_foe(&self.rules) {
            format!("; character {FOE}")
        } else {
            String::new()
        };
        format!(
            "use {}\ncharacter{}{foe}\n{}",
            self.system,
            spelt(&self.stats),
            lines.collect::<String>()
        )
    }
}

impl Action {
    pub fn line(&self) -> String {
        match self {
            Self::Event(name, arguments) => format!("{name}{}", spelt(arguments)),
            Self::Wait(length, None) => format!("wait {length}s"),
            Self::Wait(count, Some(unit)) => format!("wait {count} {unit}"),
        }
    }

    /// Begins it as a host would, with no line of text.
    pub fn begin<'a>(&self, game: &'a mut Game, who: CharacterId) -> Result<Outcome<'a>, Error> {
        match self {
            Self::Event(name, arguments) => {
                let mut call = Call::new(game.ruleset(), name)?;
                for (name, value) in arguments {
                    call = call.with(name, value.clone())?;
                }
                game.apply(who, &call)
            }
            Self::Wait(length, None) => game.wait(Value::Duration(*length)),
            Self::Wait(count, Some(unit)) => game.pass(*count as u32, unit),
        }
    }
}

/// How a turn came out, with the event's results or the reason.
#[derive(Clone, Debug, PartialEq)]
pub enum Ended {
    Done(String),
    Refused(String),
    Failed(String),
}

impl Ended {
    /// `None` while it waits on a question.
    pub fn of(outcome: Result<Outcome<'_>, Error>) -> Option<Self> {
        match outcome {
            Ok(Outcome::Done(report)) => Some(Self::Done(format!("{:?}", report.results()))),
            Ok(Outcome::Refused(reason)) => Some(Self::Refused(reason)),
            Ok(_) => None,
            Err(error) => Some(Self::Failed(error.problems()[0].message.clone())),
        }
    }
}

impl Turn {
    /// Plays it to its end.
    pub fn take(&self, game: &mut Game, who: CharacterId) -> Ended {
        let mut ended = Ended::of(self.action.begin(game, who));
        loop {
            match ended {
                Some(ended) => {
                    game.cancel();
                    return ended;
                }
                None => ended = self.answer(game),
            }
        }
    }

    /// Answers the question that the game is waiting on.
    pub fn answer(&self, game: &mut Game) -> Option<Ended> {
        Ended::of(match &game.question().unwrap().asking {
            Asking::Choice { options, .. } => game.choose(self.pick % options.len()),
            _ => game.roll(),
        })
    }
}
