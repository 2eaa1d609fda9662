//! Exact odds against a count of every way that play can go, made through the engine's public API.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[path = "../../harm-engine/tests/random_play/mod.rs"]
mod random_play;

use std::collections::BTreeMap;

use harm_engine::{
    Asking, CharacterId, Game, Kind, LoadOptions, Outline, Owner, Scenario, Source, Value,
};
use harm_odds::{Gm, Sampling, Solving, sample, solve};
use proptest::{prelude::*, sample::Index};
use random_play::{Action, Ended, FOE, Play, config, needs_foe, play};

/// A case with more answers than this to try is passed over.
const MOST_ANSWERS: usize = 400;

/// A short play, gone through `rounds` times, with some of its options left to chance.
#[derive(Debug)]
struct Case {
    play: Play,
    rounds: usize,
    lines: Vec<Line>,
    measures: Vec<String>,
}

#[derive(Debug)]
struct Line {
    text: String,
    /// The equally likely things that it may come to.
    actions: Vec<Action>,
}

fn case() -> impl Strategy<Value = Case> {
    let parts = (play(4), 1..3_usize, any::<[bool; 4]>(), any::<[Index; 3]>());
    parts.prop_map(|(play, rounds, is_random, picks)| {
        let outline = play.rules.outline();
        let mut lines = vec![];
        for (turn, is_random) in play.turns.iter().zip(is_random) {
            lines.push(match Line::left_to_chance(&turn.action, &outline) {
                Some(line) if is_random => line,
                _ => Line::certain(&turn.action),
            });
        }
        let mut tracks = measurable_tracks(&outline);
        if needs_foe(&play.rules) {
            let foes = Vec::from_iter(tracks.iter().map(|track| format!("{FOE}.{track}")));
            tracks.extend(foes);
        }
        let measures = picks.iter().map(|pick| pick.get(&tracks).clone()).collect();
        Case {
            play,
            rounds,
            lines,
            measures,
        }
    })
}

fn measurable_tracks(outline: &Outline) -> Vec<String> {
    let tracks = outline.fields.iter().filter(|field| !field.is_stat);
    tracks
        .filter(|track| matches!(track.kind, Kind::Number { .. } | Kind::Flag))
        .map(|track| track.name.clone())
        .collect()
}

impl Line {
    fn certain(action: &Action) -> Self {
        let text = match action {
            Action::Event(..) => format!("try {}", action.line()),
            Action::Wait(..) => action.line(),
        };
        Self {
            text,
            actions: vec![action.clone()],
        }
    }

    /// The action with `random` for its first parameter, if it is an event and that has options.
    fn left_to_chance(action: &Action, outline: &Outline) -> Option<Self> {
        let Action::Event(name, arguments) = action else {
            return None;
        };
        let event = outline.events.iter().find(|event| event.name == *name);
        let first = event.unwrap().parameters.first()?;
        let Kind::OneOf { options, .. } = &first.kind else {
            return None;
        };

        let mut others = arguments.clone();
        others.retain(|(own, _)| *own != first.name);
        let mut actions = vec![];
        for option in options {
            let mut arguments = others.clone();
            arguments.push((first.name.clone(), option.as_str().into()));
            actions.push(Action::Event(name.clone(), arguments));
        }
        let rest = Action::Event(name.clone(), others).line();
        let text = format!("try {rest} {}=random", first.name);
        Some(Self { text, actions })
    }
}

/// The chance of each list of the measures' values.
type Endings = BTreeMap<Vec<Value>, f64>;

/// The mean of the first measure.
fn mean(endings: &Endings) -> f64 {
    let number = |value: &Value| match value {
        Value::Number(number) => *number as f64,
        other => f64::from(*other == Value::Flag(true)),
    };
    endings
        .iter()
        .map(|(values, chance)| number(&values[0]) * chance)
        .sum()
}

/// The chance that the measure at this position ends with `value`.
fn chance_of(endings: &Endings, measure: usize, value: &Value) -> f64 {
    let matching = endings
        .iter()
        .filter(|(values, _)| values[measure] == *value);
    matching.map(|(_, chance)| chance).sum()
}

fn average(ways: Vec<Endings>) -> Endings {
    let count = ways.len() as f64;
    let mut all = Endings::new();
    for (values, chance) in ways.into_iter().flatten() {
        *all.entry(values).or_default() += chance / count;
    }
    all
}

/// Every list of faces that these dice can show.
fn throws(dice: &str) -> Option<Vec<Value>> {
    let (count, sides) = dice.split_once('d')?;
    let count: u32 = count.parse().ok()?;
    let sides: i64 = sides.parse().ok()?;
    let ways = sides.checked_pow(count)?;
    if ways > MOST_ANSWERS as i64 {
        return None;
    }
    // The faces are the digits of the throw's number, in base `sides`.
    let faces = |throw: i64| {
        let face = |die| Value::Number(throw / sides.pow(die) % sides + 1);
        Value::List((0..count).map(face).collect())
    };
    Some((0..ways).map(faces).collect())
}

#[derive(Clone, Copy)]
enum Choosing {
    FirstOption,
    /// The player makes the first measure least, and the GM greatest.
    Contest,
}

struct Counter<'a> {
    case: &'a Case,
    who: CharacterId,
    choosing: Choosing,
    /// How many more may be tried.
    answers: usize,
}

impl Counter<'_> {
    /// `None` if there are too many ways, or one meets an error.
    fn from(&mut self, game: &Game, line: usize) -> Option<Endings> {
        let Some(question) = game.question() else {
            return self.play_line(game, line);
        };
        match &question.asking {
            Asking::Choice { options, owner, .. } => {
                let positions = match self.choosing {
                    Choosing::FirstOption => vec![0],
                    Choosing::Contest => (0..options.len()).collect(),
                };
                let sign = if *owner == Owner::Gm { -1.0 } else { 1.0 };
                let ways = self.each(game, line, &positions, |game, position| {
                    Ended::of(game.choose(*position))
                })?;
                ways.into_iter()
                    .min_by(|a, b| (sign * mean(a)).total_cmp(&(sign * mean(b))))
            }
            Asking::Roll { dice, .. } => {
                let ways = self.each(game, line, &throws(dice)?, |game, faces| {
                    Ended::of(game.answer(faces.clone()))
                })?;
                Some(average(ways))
            }
            _ => None,
        }
    }

    /// `line` counts on through the rounds.
    fn play_line(&mut self, game: &Game, line: usize) -> Option<Endings> {
        let case = self.case;
        let who = self.who;
        if line == case.lines.len() * case.rounds {
            let value = |name: &String| match name.split_once('.') {
                Some((FOE, track)) => game.value(game.character(FOE).unwrap(), track).unwrap(),
                _ => game.value(who, name).unwrap(),
            };
            let values = case.measures.iter().map(value).collect();
            return Some(Endings::from([(values, 1.0)]));
        }
        let actions = &case.lines[line % case.lines.len()].actions;
        let ways = self.each(game, line + 1, actions, |game, action| {
            Ended::of(action.begin(game, who))
        })?;
        Some(average(ways))
    }

    fn each<T>(
        &mut self,
        game: &Game,
        line: usize,
        ways: &[T],
        take: impl Fn(&mut Game, &T) -> Option<Ended>,
    ) -> Option<Vec<Endings>> {
        self.answers = self.answers.checked_sub(ways.len())?;
        let follow = |way| {
            let mut game = game.clone();
            match take(&mut game, way) {
                Some(Ended::Failed(_)) => return None,
                Some(_) => game.cancel(),
                None => {}
            }
            self.from(&game, line)
        };
        ways.iter().map(follow).collect()
    }
}

impl Case {
    fn counted(&self, choosing: Choosing) -> Option<Endings> {
        let (mut game, who) = self.play.start();
        game.set_asking_rolls(true);
        Counter {
            case: self,
            who,
            choosing,
            answers: MOST_ANSWERS,
        }
        .from(&game, 0)
    }

    fn scenario(&self) -> Scenario {
        let start = Play {
            turns: vec![],
            ..self.play.clone()
        }
        .scenario();
        let lines: String = self
            .lines
            .iter()
            .map(|line| format!("{}\n", line.text))
            .collect();
        let measures: String = self
            .measures
            .iter()
            .enumerate()
            .map(|(at, name)| format!("measure m{at} = {name}\n"))
            .collect();
        let text = format!("{start}repeat {} {{\n{lines}}}\n{measures}", self.rounds);
        Scenario::load(Source::new("random.harm", text), &LoadOptions::new()).unwrap()
    }
}

proptest! {
    #![proptest_config(config(48))]

    #[test]
    fn odds_equal_the_count_and_sum_to_one(case in case()) {
        let Some(endings) = case.counted(Choosing::FirstOption) else {
            return Err(TestCaseError::reject("too many ways"));
        };
        let report = solve(&case.scenario(), &Solving::new()).unwrap();
        for (at, measure) in report.measures.iter().enumerate() {
            let name = &case.measures[at];
            let mut total = 0.0;
            for (value, chance) in &measure.distribution {
                let counted = chance_of(&endings, at, value);
                let error = (chance - counted).abs();
                prop_assert!(error < 1e-12, "{name} = {value}: {chance} against {counted}");
                total += chance;
            }
            prop_assert!((total - 1.0).abs() < 1e-12);
        }
    }

    #[test]
    fn best_play_equals_a_search_of_the_whole_tree(case in case()) {
        let Some(endings) = case.counted(Choosing::Contest) else {
            return Err(TestCaseError::reject("too many ways"));
        };
        let contest = Solving::new().minimize("m0").gm(Gm::Harsh);
        let report = solve(&case.scenario(), &contest).unwrap();
        let counted = mean(&endings);
        let error = (report.measures[0].mean.unwrap() - counted).abs();
        prop_assert!(error < 1e-10, "{report} against {counted}");
    }

    #[test]
    fn a_sample_is_near_the_exact_mean(case in case()) {
        let scenario = case.scenario();
        let Ok(exact) = solve(&scenario, &Solving::new().memory_limit(5)) else {
            return Err(TestCaseError::reject("too large"));
        };
        let sampling = Sampling::new().trials(2_000).seed(case.play.seed);
        let sampled = sample(&scenario, &sampling).unwrap();
        for (exact, sampled) in exact.measures.iter().zip(&sampled.measures) {
            // One 95% interval in twenty misses, so each case gets twice the width, and room for a
            // result too rare to be met.
            let [low, high] = sampled.ci95.unwrap();
            let error = (exact.mean.unwrap() - sampled.mean.unwrap()).abs();
            prop_assert!(error <= high - low + 0.005, "{exact:?} against {sampled:?}");
        }
    }
}

#[test]
fn nineteen_intervals_in_twenty_hold_the_exact_mean() {
    let text = "use fortuna\nrepeat 5 until dead { harm 1d6-1 }\nmeasure dead\nmeasure rounds";
    let scenario = Scenario::load(Source::new("clock.harm", text), &LoadOptions::new()).unwrap();
    let exact = solve(&scenario, &Solving::new()).unwrap();
    let mut held = [0; 2];
    for seed in 0..400 {
        let sampled = sample(&scenario, &Sampling::new().trials(300).seed(seed)).unwrap();
        for (at, measure) in sampled.measures.iter().enumerate() {
            let [low, high] = measure.ci95.unwrap();
            held[at] += usize::from((low..=high).contains(&exact.measures[at].mean.unwrap()));
        }
    }
    // 380 are expected, give or take 4.4.
    assert!(
        held.iter().all(|held| (366..=394).contains(held)),
        "{held:?}"
    );
}
