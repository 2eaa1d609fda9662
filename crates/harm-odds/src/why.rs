//! What turns a true-or-false measure true.
//!
//! The engine compiles the scenario to keep track of the cause, which is then measured like anything
//! else. So it is exact, sampled or under best play, just as odds are.

use harm_dsl::{
    Error, Scenario, Value,
    ir::{Draft, Summary, Type},
};
use harm_engine::{Playthrough, Step, internals::play_along};
use serde::Serialize;

use crate::{
    answer::answer,
    budget::Budget,
    exact::likeliest_way,
    measures::{aim_of, measure_named},
    options::{Solving, Streams},
    report::{Measure, Method, Report},
    sampling::{interval, short_trial},
    unsolved::Unsolved,
};

/// The search for the likeliest way may do half the work that solving did, and this much more.
const WORK_FOR_A_WAY: u64 = 5_000_000;
/// Under best play no sampled way could stand in for it, so it may do this much more.
const WORK_FOR_A_WAY_OF_BEST_PLAY: u64 = 500_000_000;

/// What [`why`] found. As JSON, it is what `harm why --json` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Why {
    /// The measure's name.
    pub measure: String,
    /// The chance that play ends with it true. There is none if its `given` never holds.
    pub chance: Option<f64>,
    /// The 95% interval of that, if it was sampled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ci95: Option<[f64; 2]>,
    /// If it has a `given`, the chance of that. The other chances are among those plays.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub given: Option<f64>,
    /// The largest first. They add up to `chance`.
    pub causes: Vec<Cause>,
    /// One play that ends with it true. There is none if it is too rare to be met in a sample, and
    /// there are too many ways to search.
    pub way: Option<Way>,
    /// How it was found, the chance of no end, and any best play. Its only measure is the one asked about.
    #[serde(flatten)]
    pub report: Report,
}

/// The innermost named rule, window, move, choice or event whose step last turned a measure true.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cause {
    /// Its name. Where the scenario's own line did it, that is the line's words, or `from the start`.
    pub name: String,
    /// The chance that play ends with the measure true, and this as its cause.
    pub chance: f64,
    /// The 95% interval of that, if it was sampled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ci95: Option<[f64; 2]>,
}

/// One play that ends with a measure true.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Way {
    /// The chance of just these rolls, if they are the likeliest that lead there. With too many ways to
    /// search, this is `None`, and the play is a short one from a sample.
    pub chance: Option<f64>,
    /// Its trace.
    pub steps: Vec<Step>,
}

/// What turns the true-or-false measure of this name true, and the likeliest way there.
pub fn why(scenario: &Scenario, measure: &str, options: &Solving) -> Result<Why, Unsolved> {
    let position = measure_with_causes(scenario, measure).map_err(Unsolved::Failed)?;
    let aim = aim_of(scenario, options).map_err(Unsolved::Failed)?;
    let asking = scenario.asking_why(position, aim);

    let mut options = options.clone();
    options.fractions = false;
    let start = options.budget();
    let mut budget = start.clone();
    let mut report = answer(&asking, &options, Streams::One, &mut budget)?;
    report.measures.drain(..report.measures.len() - 1);
    let causes = take_causes(&mut report);

    let mut way = None;
    if !causes.is_empty() {
        let work = budget.work_since(&start) / 2;
        way = find_way(&asking, &options, report.method, &mut start.clone(), work);
    }
    if budget.is_cancelled() {
        return Err(Unsolved::cancelled());
    }
    let Measure {
        name,
        mean,
        ci95,
        given,
        ..
    } = report.measures[0].clone();
    Ok(Why {
        measure: name,
        chance: mean,
        ci95,
        given,
        causes,
        way,
        report,
    })
}

fn measure_with_causes(scenario: &Scenario, name: &str) -> Result<usize, Error> {
    let position = measure_named(scenario, name)?;
    let script = scenario.script();
    let measure = &script.measures[position];
    let span = measure.value.span;
    let draft = if measure.ty != Type::Flag {
        let comparison = match measure.ty {
            Type::Number => ">= 3",
            Type::Duration => ">= 1h",
            _ => "== …",
        };
        Draft::new(
            span,
            format!("`{name}` is not true or false, so nothing turns it true"),
        )
        .help(format!(
            "measure a comparison, as in `measure bad = {} {comparison}`, and ask why `bad`",
            script.sources.text(span)
        ))
    } else if Summary::of(measure.bare_value(), scenario.ruleset().program()).has_chance {
        Draft::new(
            span,
            format!("`{name}` rolls dice of its own, so no step of play turns it true"),
        )
        .help("roll them on an earlier line, as in `let luck = 1d6`, and use that name here")
    } else {
        return Ok(position);
    };
    Err(draft.into_error(&script.sources))
}

/// The report's measure has the causes as its values. It is left with true and false.
fn take_causes(report: &mut Report) -> Vec<Cause> {
    let measure = &mut report.measures[0];
    let counted = report
        .trials
        .map(|trials| trials as f64 * measure.given.unwrap_or(1.0));
    let interval = |chance: f64| counted.map(|trials| interval::of_chance(chance, trials));

    let mut causes = vec![];
    for (name, chance) in std::mem::take(&mut measure.distribution) {
        causes.push(Cause {
            name: name.to_string(),
            chance,
            ci95: interval(chance),
        });
    }
    causes.sort_by(|a, b| {
        b.chance
            .total_cmp(&a.chance)
            .then_with(|| a.name.cmp(&b.name))
    });

    let ends = match measure.given {
        Some(given) => f64::from(given > 0.0),
        None => 1.0 - report.never_ends.unwrap_or(0.0),
    };
    let chance = measure.mean.unwrap_or(0.0);
    measure.distribution = vec![
        (Value::Flag(false), (ends - chance).max(0.0)),
        (Value::Flag(true), chance),
    ];
    measure.ci95 = measure.mean.and_then(interval);
    causes
}

fn find_way(
    asking: &Scenario,
    options: &Solving,
    method: Method,
    budget: &mut Budget,
    work: u64,
) -> Option<Way> {
    let more_work = match options.goal {
        Some(_) => WORK_FOR_A_WAY_OF_BEST_PLAY,
        None => WORK_FOR_A_WAY,
    };
    if method == Method::Exact
        && let Some(likeliest) = budget.lend(work + more_work, |share| {
            likeliest_way(asking, options, share)
        })
        && let Some(steps) = steps_if_true(play_along(asking, &likeliest.results))
    {
        return Some(Way {
            chance: Some(likeliest.chance),
            steps,
        });
    }
    if options.goal.is_some() {
        return None;
    }
    let seed = short_trial(asking, options)?;
    let steps = steps_if_true(Playthrough::new(asking, seed))?;
    Some(Way {
        chance: None,
        steps,
    })
}

fn steps_if_true(played: Playthrough) -> Option<Vec<Step>> {
    let (_, value) = played.measures.iter().last()?;
    (*value == Value::Flag(true)).then_some(played.steps)
}
