//! The calls `odds`, `dice`, `sim` and `why`, and the fields that say how to solve.

use harm_findings::Findings;
use harm_odds::{Gm, Report, Sampling, Solving};
use serde::Serialize;
use serde_json::Value as Json;

use super::form::Forms;
use crate::{
    Failure,
    loading::Loading,
    offsets::with_offsets,
    request::{Request, look_up, wrong},
};

const GMS: &[(&str, Gm)] = &[
    ("first", Gm::First),
    ("kind", Gm::Kind),
    ("harsh", Gm::Harsh),
];

const USUAL_TRIALS: u64 = 100_000;

#[derive(Serialize)]
struct Solved<'a> {
    #[serde(flatten)]
    report: &'a Report,
    #[serde(skip_serializing_if = "Option::is_none")]
    missed_targets: Option<Json>,
}

pub(super) fn odds(mut request: Request) -> Result<String, Failure> {
    let forms = Forms::take(&mut request)?;
    let solving = with_any_fractions(solving(&mut request)?, &mut request)?;
    let loading = Loading::from_request(request)?;
    let scenario = loading.scenario()?;

    let report = harm_odds::solve(&scenario, &solving)
        .map_err(|unsolved| Failure::unsolved(unsolved, &loading.files))?;
    let missed = report.check_targets(&scenario).err();
    let solved = Solved {
        report: &report,
        missed_targets: missed.map(|missed| with_offsets(missed.problems(), &loading.files)),
    };
    forms.reply(&solved, &Findings::of_odds(&scenario, &report))
}

pub(super) fn why(mut request: Request) -> Result<String, Failure> {
    let forms = Forms::take(&mut request)?;
    let measure: String = request.required("measure")?;
    let solving = solving(&mut request)?;
    let loading = Loading::from_request(request)?;
    let scenario = loading.scenario()?;

    let why = harm_odds::why(&scenario, &measure, &solving)
        .map_err(|unsolved| Failure::unsolved(unsolved, &loading.files))?;
    forms.reply(&why, &Findings::of_why(&scenario, &why))
}

pub(super) fn dice(mut request: Request) -> Result<String, Failure> {
    let forms = Forms::take(&mut request)?;
    let solving = with_any_fractions(within_limits(&mut request)?, &mut request)?;
    let (loading, scenario) = Loading::of_dice(request)?;
    let report = harm_odds::solve(&scenario, &solving)
        .map_err(|unsolved| Failure::unsolved(unsolved, &loading.files))?;
    forms.reply(
        &report.side_by_side(),
        &Findings::of_dice(&scenario, &report),
    )
}

pub(super) fn sim(mut request: Request) -> Result<String, Failure> {
    let forms = Forms::take(&mut request)?;
    let mut sampling = Sampling::new();
    if let Some(rounds) = request.optional("horizon")? {
        sampling = sampling.horizon(rounds);
    }
    if let Some(trials) = request.optional("trials")? {
        sampling = sampling.trials(trials);
    }
    if let Some(seed) = request.seed()? {
        sampling = sampling.seed(seed);
    }
    if let Some(watch) = request.watch.take() {
        sampling = sampling.watch(move |progress| watch.tell(progress));
    }
    let loading = Loading::from_request(request)?;

    let scenario = loading.scenario()?;
    let report = harm_odds::sample(&scenario, &sampling)
        .map_err(|unsolved| loading.failure(&unsolved.into()))?;
    forms.reply(&report, &Findings::of_odds(&scenario, &report))
}

/// Takes `horizon`, the limits, `minimize`, `maximize`, `gm` and the fields for sampling.
pub(super) fn solving(request: &mut Request) -> Result<Solving, Failure> {
    let horizon = request.optional("horizon")?;
    let mut solving = within_limits(request)?;
    if let Some(rounds) = horizon {
        solving = solving.horizon(rounds);
    }
    with_any_sampling(with_any_goal(solving, request)?, request)
}

/// Takes `minimize`, `maximize` and `gm`.
pub(super) fn with_any_goal(
    mut solving: Solving,
    request: &mut Request,
) -> Result<Solving, Failure> {
    let minimize: Option<String> = request.optional("minimize")?;
    let maximize: Option<String> = request.optional("maximize")?;
    let gm: Option<String> = request.optional("gm")?;
    solving = match (minimize, maximize) {
        (Some(measure), None) => solving.minimize(measure),
        (None, Some(measure)) => solving.maximize(measure),
        (Some(_), Some(_)) => {
            return Err(Failure::request(
                "give `minimize` or `maximize`, and not both",
            ));
        }
        (None, None) if gm.is_some() => {
            return Err(Failure::request("`gm` needs `minimize` or `maximize`"));
        }
        (None, None) => solving,
    };
    if let Some(gm) = gm {
        solving = solving.gm(look_up("GM", &gm, GMS)?);
    }
    Ok(solving)
}

/// Takes `trials`, `or_sample` and `seed`.
fn with_any_sampling(solving: Solving, request: &mut Request) -> Result<Solving, Failure> {
    let trials = request.optional("trials")?;
    let or_sample = request.optional("or_sample")?.unwrap_or(false);
    let seed = request.seed()?;
    let solving = solving.seed(seed.unwrap_or(0));
    match trials {
        _ if or_sample => Ok(solving.or_sample(trials.unwrap_or(USUAL_TRIALS))),
        Some(trials) => Ok(solving.sample(trials)),
        None if seed.is_some() => Err(Failure::request("`seed` needs `trials` or `or_sample`")),
        None => Ok(solving),
    }
}

/// Takes `fractions`.
fn with_any_fractions(solving: Solving, request: &mut Request) -> Result<Solving, Failure> {
    match request.optional("fractions")? {
        None | Some(false) => Ok(solving),
        #[cfg(feature = "fractions")]
        Some(true) => Ok(solving.fractions(true)),
        #[cfg(not(feature = "fractions"))]
        Some(true) => Err(wrong("fractions", "this build of harm has none")),
    }
}

/// Takes `memory_mb` and `work` alone.
pub(super) fn within_limits(request: &mut Request) -> Result<Solving, Failure> {
    let mut solving = Solving::new();
    if let Some(megabytes) = request.optional("memory_mb")? {
        solving = solving.memory_limit(megabytes);
    }
    if let Some(billions) = request.optional::<f64>("work")? {
        if billions <= 0.0 {
            return Err(wrong("work", "expected a number above 0"));
        }
        solving = solving.work_limit(billions);
    }
    if let Some(watch) = request.watch.take() {
        solving = solving.watch(move |progress| watch.tell(progress));
    }
    Ok(solving)
}
