//! Exact odds against a count of every way that play can go, made through the engine's public API.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[path = "../../harm-engine/tests/random_play/mod.rs"]
mod random_play;

use std::collections::BTreeMap;

use harm_engine::{Asking, CharacterId, Game, Kind, LoadOptions, Owner, Scenario, Source, Value};
use harm_odds::{Gm, Sampling, Solving, sample, solve};
use proptest::{prelude::*, sample::Index};
use random_play::{Action, Ended, Play, config, play};

/// A case with more answers than this to try is passed over.
const MOST_ANSWERS: usize = 400;

/// A short play, gone through `rounds` times, with some of its options left to chance.
#[derive(Debug)]
struct Case {
    play: Play,
    rounds: usize,
    /// Each line, and the equally likely things that it may come to.
    lines: Vec<(String, Vec<Action>)>,
    measures: Vec<String>,
}

fn case() -> impl Strategy<Value = Case> {
    (play(4), 1..3_usize, any::<[bool; 4]>(), any::<[Index; 3]>()).prop_map(
        |(play, rounds, is_random, picks)| {
            let outline = play.rules.outline();
            let lines = play.turns.iter().zip(is_random).map(|(turn, is_random)| {
                let Action::Event(name, arguments) = &turn.action else {
                    return (turn.action.line(), vec![turn.action.clone()]);
                };
                let first = outline
                    .events
                    .iter()
                    .find(|event| event.name == *name)
                    .unwrap()
                    .parameters
                    .first();
                match first
                    .filter(|_| is_random)
                    .map(|first| (&first.name, &first.kind))
                {
                    Some((first, Kind::OneOf { options, .. })) => {
                        let others: Vec<_> = arguments
                            .iter()
                            .filter(|(own, _)| own != first)
                            .cloned()
                            .collect();
                        let with = |option: &String| {
                            Action::Event(
                                name.clone(),
                                [&others[..], &[(first.clone(), option.as_str().into())]].concat(),
                            )
                        };
                        (
                            format!(
                                "try {} {first}=random",
                                Action::Event(name.clone(), others.clone()).line()
                            ),
                            options.iter().map(with).collect(),
                        )
                    }
                    _ => (
                        format!("try {}", turn.action.line()),
                        vec![turn.action.clone()],
                    ),
                }
            });
            let tracks: Vec<_> = outline
                .fields
                .iter()
                .filter(|field| {
                    !field.is_stat && matches!(field.kind, Kind::Number { .. } | Kind::Flag)
                })
                .collect();
            let measures = picks
                .iter()
                .map(|pick| pick.get(&tracks).name.clone())
                .collect();
            Case {
                lines: lines.collect(),
                play,
                rounds,
                measures,
            }
        },
    )
}

type Endings = BTreeMap<Vec<Value>, f64>;

fn mean(endings: &Endings) -> f64 {
    let number = |value: &Value| {
        if let Value::Number(number) = value {
            *number as f64
        } else {
            f64::from(*value == Value::Flag(true))
        }
    };
    endings
        .iter()
        .map(|(values, chance)| number(&values[0]) * chance)
        .sum()
}

fn average(ways: Vec<Endings>) -> Endings {
    let (count, mut all) = (ways.len() as f64, Endings::new());
    ways.into_iter()
        .flatten()
        .for_each(|(values, chance)| *all.entry(values).or_default() += chance / count);
    all
}

/// Every list of faces that these dice can show.
fn throws(dice: &str) -> Option<Vec<Value>> {
    let (count, sides) = dice.split_once('d')?;
    let (count, sides): (u32, i64) = (count.parse().ok()?, sides.parse().ok()?);
    let faces = |throw: i64| {
        Value::List(
            (0..count)
                .map(|die| Value::Number(throw / sides.pow(die) % sides + 1))
                .collect(),
        )
    };
    Some(
        (0..sides
            .checked_pow(count)
            .filter(|all| *all <= MOST_ANSWERS as i64)?)
            .map(faces)
            .collect(),
    )
}

struct Counter<'a> {
    case: &'a Case,
    who: CharacterId,
    /// Whether the player makes the first measure least, and the GM greatest.
    is_contest: bool,
    answers: usize,
}

impl Counter<'_> {
    /// `None` if there are too many ways, or one meets an error.
    fn from(&mut self, game: &Game, line: usize) -> Option<Endings> {
        let Case {
            lines,
            rounds,
            measures,
            ..
        } = self.case;
        let who = self.who;
        let Some(question) = game.question() else {
            if line == lines.len() * rounds {
                return Some(
                    [(
                        measures
                            .iter()
                            .map(|name| game.value(who, name).unwrap())
                            .collect(),
                        1.0,
                    )]
                    .into(),
                );
            }
            let actions = &lines[line % lines.len()].1;
            return self
                .each(game, line + 1, actions, |game, action| {
                    Ended::of(action.begin(game, who))
                })
                .map(average);
        };
        match &question.asking {
            Asking::Choice { options, owner, .. } => {
                let positions: Vec<usize> =
                    (0..if self.is_contest { options.len() } else { 1 }).collect();
                let sign = if *owner == Owner::Gm { -1.0 } else { 1.0 };
                let ways = self.each(game, line, &positions, |game, position| {
                    Ended::of(game.choose(*position))
                })?;
                ways.into_iter()
                    .min_by(|a, b| (sign * mean(a)).total_cmp(&(sign * mean(b))))
            }
            Asking::Roll { dice, .. } => self
                .each(game, line, &throws(dice)?, |game, faces| {
                    Ended::of(game.answer(faces.clone()))
                })
                .map(average),
            _ => None,
        }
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
    fn counted(&self, is_contest: bool) -> Option<Endings> {
        let (mut game, who) = self.play.start();
        game.set_asking_rolls(true);
        Counter {
            case: self,
            who,
            is_contest,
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
            .map(|(line, _)| format!("{line}\n"))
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
        let Some(endings) = case.counted(false) else { return Err(TestCaseError::reject("too many ways")) };
        let report = solve(&case.scenario(), &Solving::new()).unwrap();
        for (at, measure) in report.measures.iter().enumerate() {
            for (value, chance) in &measure.distribution {
                let counted: f64 = endings.iter().filter(|(values, _)| values[at] == *value).map(|(_, chance)| chance).sum();
                prop_assert!((chance - counted).abs() < 1e-12, "{} = {value}: {chance} against {counted}", case.measures[at]);
            }
            prop_assert!((measure.distribution.iter().map(|(_, chance)| chance).sum::<f64>() - 1.0).abs() < 1e-12);
        }
    }

    #[test]
    fn best_play_equals_a_search_of_the_whole_tree(case in case()) {
        let Some(endings) = case.counted(true) else { return Err(TestCaseError::reject("too many ways")) };
        let report = solve(&case.scenario(), &Solving::new().minimize("m0").gm(Gm::Harsh)).unwrap();
        prop_assert!((report.measures[0].mean.unwrap() - mean(&endings)).abs() < 1e-10, "{report} against {}", mean(&endings));
    }

    #[test]
    fn a_sample_is_near_the_exact_mean(case in case()) {
        let scenario = case.scenario();
        let Ok(exact) = solve(&scenario, &Solving::new().memory_limit(5)) else { return Err(TestCaseError::reject("too large")) };
        let sampled = sample(&scenario, &Sampling::new().trials(2_000).seed(case.play.seed)).unwrap();
        for (exact, sampled) in exact.measures.iter().zip(&sampled.measures) {
            // One 95% interval in twenty misses, so each case gets twice the width, and room for a result too rare to be met.
            let [low, high] = sampled.ci95.unwrap();
            prop_assert!((exact.mean.unwrap() - sampled.mean.unwrap()).abs() <= high - low + 0.005, "{exact:?} against {sampled:?}");
        }
    }
}

#[test]
fn nineteen_intervals_in_twenty_hold_the_exact_mean() {
    let text = "use fortuna\nrepeat 5 until dead { harm 1d6-1 }\nmeasure dead\nmeasure rounds";
    let scenario = Scenario::load(Source::new("clock.harm", text), &LoadOptions::new()).unwrap();
    let (exact, mut held) = (solve(&scenario, &Solving::new()).unwrap(), [0; 2]);
    for seed in 0..400 {
        let sampled = sample(&scenario, &Sampling::new().trials(300).seed(seed)).unwrap();
        for (at, [low, high]) in sampled
            .measures
            .iter()
            .map(|measure| measure.ci95.unwrap())
            .enumerate()
        {
            held[at] += usize::from((low..=high).contains(&exact.measures[at].mean.unwrap()));
        }
    }
    // 380 are expected, give or take 4.4.
    assert!(
        held.iter().all(|held| (366..=394).contains(held)),
        "{held:?}"
    );
}
