//! `given`, percentiles, `each round` and `why`, against every way that a small game can be played through
//! the engine's public API.
//!
//! Each rule, window, move, choice and event of the game notes when its steps begin and end. So a trace
//! alone tells which of them made each change.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

use std::collections::BTreeMap;

use harm_engine::{
    Asking, Fact, Game, LoadOptions, Outcome, Ruleset, Scenario, Source, Step, Value,
};
use harm_odds::{Solving, solve, why};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

const STEPS: [&str; 6] = [
    "mark cuts 1",
    "clear cuts 1",
    "cuts = 0",
    "mark fear 1",
    "clear fear 1",
    "fear = 3",
];
const BODIES: usize = 9;
const TOLERANCE: f64 = 1e-12;

#[derive(Clone, Copy, Debug, Default)]
struct Sheet {
    cuts: i64,
    fear: i64,
}

/// A condition as a scenario writes it, and as Rust does.
type Condition = (&'static str, fn(Sheet) -> bool);

const CONDITIONS: [Condition; 6] = [
    ("cuts >= 2", |sheet| sheet.cuts >= 2),
    ("fear == 0", |sheet| sheet.fear == 0),
    ("cuts == 1", |sheet| sheet.cuts == 1),
    ("cuts + fear >= 3", |sheet| sheet.cuts + sheet.fear >= 3),
    ("cuts > fear", |sheet| sheet.cuts > sheet.fear),
    ("fear == 3 or cuts == 3", |sheet| {
        sheet.fear == 3 || sheet.cuts == 3
    }),
];

impl Sheet {
    fn harm(self) -> i64 {
        self.cuts + 4 * self.fear
    }
}

#[derive(Debug)]
struct Case {
    bodies: Vec<Vec<&'static str>>,
    count: usize,
    until: Condition,
    given: Condition,
    asked: Condition,
}

fn case() -> impl Strategy<Value = Case> {
    let condition = || select(&CONDITIONS[..]);
    let bodies = vec(vec(select(&STEPS[..]), 0..3), BODIES);
    (bodies, 0..4_usize, condition(), condition(), condition()).prop_map(
        |(bodies, count, until, given, asked)| Case {
            bodies,
            count,
            until,
            given,
            asked,
        },
    )
}

impl Case {
    fn ruleset(&self) -> Source {
        let mut bodies = self.bodies.iter();
        let mut steps = |name: &str, last: &str| {
            let own = bodies
                .next()
                .unwrap()
                .iter()
                .copied()
                .chain([last])
                .filter(|step| !step.is_empty());
            let own: String = own.map(|step| format!("{step}; ")).collect();
            format!("\"note 'Into {name}'; {own}note 'Out'\"")
        };
        let [low, middle, high] = [(); 3].map(|()| steps("luck", ""));
        let text = format!(
            r#"Ruleset(format: 1, name: "Notes",
            tracks: {{ "cuts": Track(max: 3), "fear": Track(max: 3) }},
            escalation: {{
                "deep": Rule(on_reaching: "cuts == 2", then: {}),
                "panic": Rule(on_reaching: "fear == 3", then: {}),
            }},
            healing: {{ "calm": Window(while: "fear > 0", after: "1h", then: {}) }},
            moves: {{ "luck": Move(roll: "1d3", results: {{ "1": {low}, "2": {middle}, "3": {high} }}) }},
            choices: {{ "react": Choice(options: {{ "duck": {}, "stand": "cuts = 3" }}) }},
            events: {{ "hit": Event(then: {}), "brace": Event(then: {}) }})"#,
            steps("deep", ""),
            steps("panic", ""),
            steps("calm", ""),
            steps("react", ""),
            steps("hit", "make luck"),
            steps("brace", "ask react"),
        );
        Source::new("notes.ron", text)
    }

    fn scenario(&self) -> Scenario {
        let text = format!(
            "repeat {} until {} {{ hit; if 1d2 == 1 {{ wait 1h }} else {{ brace }} }}
             measure harm = cuts + 4 * fear given {} each round
             measure asked = {}",
            self.count, self.until.0, self.given.0, self.asked.0
        );
        Scenario::load(
            Source::new("notes.harm", text),
            &LoadOptions::new().rules(self.ruleset()),
        )
        .unwrap()
    }

    /// `None` if some rules set each other off for ever.
    fn every_play(&self) -> Option<Vec<Play>> {
        let mut game = Game::new(
            &Ruleset::load(self.ruleset(), &LoadOptions::new()).unwrap(),
            0,
        );
        game.add_character("", &[]).unwrap();
        game.set_tracing(true);
        game.set_asking_rolls(true);
        game.set_asking_choices(false);
        let sheet = Sheet::default();
        let mut plays = vec![Play {
            game,
            chance: 1.0,
            sheet,
            after_round: vec![sheet],
            cause: self.asked.1(sheet).then(|| "from the start".into()),
        }];

        for _ in 0..self.count {
            let mut next = vec![];
            for play in plays {
                if self.until.1(play.sheet) {
                    next.push(play);
                    continue;
                }
                for face in 1..=3 {
                    for line in ["wait 1h", "brace"] {
                        next.push(play.clone().after_a_round(self, face, line)?);
                    }
                }
            }
            for play in &mut next {
                play.after_round.push(play.sheet);
            }
            plays = next;
        }
        Some(plays)
    }
}

/// One way that play can go.
#[derive(Clone)]
struct Play {
    game: Game,
    chance: f64,
    sheet: Sheet,
    after_round: Vec<Sheet>,
    cause: Option<String>,
}

impl Play {
    fn after_a_round(mut self, case: &Case, face: i64, line: &str) -> Option<Self> {
        self.game.play("hit").ok()?;
        assert!(matches!(self.game.question()?.asking, Asking::Roll { .. }));
        let mut steps = trace(self.game.answer(face).ok()?);
        steps.extend(trace(self.game.play(line).ok()?));
        self.follow(case, &steps);
        self.chance /= 6.0;
        Some(self)
    }

    fn follow(&mut self, case: &Case, steps: &[Step]) {
        let mut under_way: Vec<&str> = vec![];
        for step in steps {
            match (&step.fact, step.text.strip_prefix("Into ")) {
                (Fact::Note, Some(name)) => under_way.push(name),
                (Fact::Note, None) => _ = under_way.pop(),
                (
                    Fact::Change {
                        name,
                        after: Value::Number(after),
                        ..
                    },
                    _,
                ) => {
                    match name.as_str() {
                        "cuts" => self.sheet.cuts = *after,
                        _ => self.sheet.fear = *after,
                    }
                    let cause = self
                        .cause
                        .take()
                        .unwrap_or_else(|| under_way.last().unwrap().to_string());
                    self.cause = case.asked.1(self.sheet).then_some(cause);
                }
                _ => {}
            }
        }
    }
}

fn trace(outcome: Outcome<'_>) -> Vec<Step> {
    match outcome {
        Outcome::Done(report) => report.trace().into(),
        other => panic!("{other:?}"),
    }
}

/// The chance of each harm among the sheets where the `given` holds, and the chance that it does.
fn harms_given(
    case: &Case,
    sheets: impl Iterator<Item = (Sheet, f64)>,
) -> (BTreeMap<i64, f64>, f64) {
    let mut chances = BTreeMap::new();
    for (sheet, chance) in sheets.filter(|(sheet, _)| case.given.1(*sheet)) {
        *chances.entry(sheet.harm()).or_default() += chance;
    }
    let given: f64 = chances.values().sum();
    (
        chances
            .into_iter()
            .map(|(harm, chance): (i64, f64)| (harm, chance / given))
            .collect(),
        given,
    )
}

fn mean_of(chances: &BTreeMap<i64, f64>, weigh: impl Fn(f64) -> f64) -> Option<f64> {
    let terms = chances
        .iter()
        .map(|(harm, chance)| weigh(*harm as f64) * chance);
    (!chances.is_empty()).then(|| terms.sum())
}

#[track_caller]
fn assert_near(found: Option<f64>, wanted: Option<f64>) {
    let is_near = match found.zip(wanted) {
        Some((found, wanted)) => (found - wanted).abs() < TOLERANCE,
        None => found == wanted,
    };
    assert!(is_near, "{found:?} is not {wanted:?}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn given_and_percentiles_are_those_of_every_play(case in case()) {
        let plays = case.every_play().ok_or(TestCaseError::reject("an endless cascade"))?;
        let report = solve(&case.scenario(), &Solving::new()).unwrap();
        let measure = report.measure("harm").unwrap();
        let (chances, given) = harms_given(&case, plays.iter().map(|play| (play.sheet, play.chance)));
        let mean = mean_of(&chances, |harm| harm);
        assert_near(measure.given, Some(given));
        assert_near(measure.mean, mean);

        let spread = measure.spread.as_ref().unwrap();
        let variance = mean_of(&chances, |harm| (harm - mean.unwrap()).powi(2));
        assert_near(spread.sd.map(|sd| sd * sd), variance);
        for (percent, found) in &spread.percentiles {
            let at_or_below = |harm: i64| chances.range(..=harm).map(|(_, chance)| chance).sum::<f64>();
            let is_enough = |harm: &i64| at_or_below(*harm) + TOLERANCE >= f64::from(*percent) / 100.0;
            prop_assert_eq!(*found, chances.keys().copied().find(is_enough));
        }
    }

    #[test]
    fn each_round_is_that_of_every_play(case in case()) {
        let plays = case.every_play().ok_or(TestCaseError::reject("an endless cascade"))?;
        let report = solve(&case.scenario(), &Solving::new()).unwrap();
        let measure = report.measure("harm").unwrap();
        prop_assert_eq!(measure.by_round.len(), case.count + 1);
        for round in 0..=case.count {
            let sheets = plays.iter().map(|play| (play.after_round[round], play.chance));
            let (chances, given) = harms_given(&case, sheets);
            assert_near(measure.by_round[round], mean_of(&chances, |harm| harm));
            assert_near(Some(measure.given_by_round[round]), Some(given));
        }
    }

    #[test]
    fn causes_and_the_likeliest_way_are_those_of_every_play(case in case()) {
        let plays = case.every_play().ok_or(TestCaseError::reject("an endless cascade"))?;
        let mut wanted: BTreeMap<&str, f64> = BTreeMap::new();
        for play in &plays {
            if let Some(cause) = &play.cause {
                *wanted.entry(cause).or_default() += play.chance;
            }
        }

        let found = why(&case.scenario(), "asked", &Solving::new()).unwrap();
        prop_assert_eq!(found.causes.len(), wanted.len());
        prop_assert!(found.causes.is_sorted_by(|a, b| a.chance >= b.chance));
        for cause in &found.causes {
            assert_near(Some(cause.chance), wanted.get(cause.name.as_str()).copied());
        }
        assert_near(found.chance, Some(wanted.values().sum()));

        let ways = plays.iter().filter(|play| play.cause.is_some());
        let likeliest = ways.map(|play| play.chance).reduce(f64::max);
        assert_near(found.way.and_then(|way| way.chance), likeliest);
    }
}
