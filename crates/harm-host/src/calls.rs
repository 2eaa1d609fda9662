//! The calls that keep nothing between one and the next.

use harm_dsl::{Error, Ruleset};
use harm_engine::Playthrough;
use harm_odds::{Gm, Report, Sampling, Solving, Unsolved};
use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::{
    Failure,
    files::Files,
    loading::Loading,
    request::{Request, look_up, missing, reply},
};

type Call = fn(Request) -> Result<String, Failure>;

const CALLS: &[(&str, Call)] = &[
    ("version", version),
    ("bundled", bundled),
    ("check", check),
    ("outline", |request| {
        reply(&Loading::finish(request)?.ruleset()?.outline())
    }),
    ("rulebook", |request| {
        reply(&Loading::finish(request)?.ruleset()?.rulebook())
    }),
    ("run", run),
    ("odds", odds),
    ("sim", sim),
];

/// Makes the call of this name. The request and the reply are JSON.
pub fn call(name: &str, request: &str) -> Result<String, Failure> {
    look_up("call", name, CALLS)?(Request::read(request)?)
}

fn version(request: Request) -> Result<String, Failure> {
    request.finish()?;
    reply(&env!("CARGO_PKG_VERSION"))
}

fn bundled(request: Request) -> Result<String, Failure> {
    request.finish()?;
    let describe = |name: &str| {
        let (source, outline) = (
            Ruleset::bundled_source(name)?,
            Ruleset::bundled(name)?.outline(),
        );
        Ok(json!({
            "name": name, "title": outline.name, "about": outline.about, "file": source.name(), "text": source.text(),
        }))
    };
    let all: Result<Vec<_>, Error> = Ruleset::bundled_names().map(describe).collect();
    reply(&all.map_err(|error| Failure::of(&error, &Files::default()))?)
}

fn check(request: Request) -> Result<String, Failure> {
    let loading = Loading::finish(request)?;
    let checked = loading.warnings();
    let problems = loading
        .files
        .located(checked.as_ref().map_or_else(Error::problems, Vec::as_slice));
    reply(
        &json!({ "ok": checked.is_ok(), "problems": problems, "missing_files": loading.files.missing() }),
    )
}

fn run(mut request: Request) -> Result<String, Failure> {
    let seed = request.seed()?;
    let scenario = Loading::finish(request)?.scenario()?;
    let played = reply(&Playthrough::new(
        &scenario,
        seed.ok_or_else(|| missing("seed"))?,
    ))?;
    // Indented as `harm run --json` is, since a host that did so itself might round the numbers.
    // It goes by way of the text, because a second serialiser would weigh on the npm package.
    Ok(serde_json::from_str::<Json>(&played).map_or(played, |json| format!("{json:#}")))
}

fn odds(mut request: Request) -> Result<String, Failure> {
    let mut solving = Solving::new();
    solving = request
        .optional("horizon")?
        .into_iter()
        .fold(solving, Solving::horizon);
    solving = request
        .optional("memory_mb")?
        .into_iter()
        .fold(solving, Solving::memory_limit);
    let goal: (Option<String>, Option<String>) =
        (request.optional("minimize")?, request.optional("maximize")?);
    let gm = request.optional::<String>("gm")?;
    solving = match (goal, &gm) {
        ((Some(measure), None), _) => solving.minimize(measure),
        ((None, Some(measure)), _) => solving.maximize(measure),
        ((None, None), None) => solving,
        ((None, None), _) => {
            return Err(Failure::request(
                "`gm` needs `minimize` or `maximize`".into(),
                None,
            ));
        }
        _ => {
            return Err(Failure::request(
                "give `minimize` or `maximize`, and not both".into(),
                None,
            ));
        }
    };
    if let Some(gm) = gm {
        solving = solving.gm(look_up(
            "GM",
            &gm,
            &[
                ("first", Gm::First),
                ("kind", Gm::Kind),
                ("harsh", Gm::Harsh),
            ],
        )?);
    }
    let loading = Loading::finish(request)?;
    let scenario = loading.scenario()?;
    let report = harm_odds::solve(&scenario, &solving).map_err(|unsolved| match unsolved {
        Unsolved::TooLarge(error) => loading.failure(&error).too_large(),
        other => loading.failure(&other.into()),
    })?;
    let missed = report.check_targets(&scenario).err();
    reply(&Solved {
        report,
        missed_targets: missed.map(|missed| loading.files.located(missed.problems())),
    })
}

#[derive(Serialize)]
struct Solved {
    #[serde(flatten)]
    report: Report,
    #[serde(skip_serializing_if = "Option::is_none")]
    missed_targets: Option<Vec<Json>>,
}

fn sim(mut request: Request) -> Result<String, Failure> {
    let mut sampling = Sampling::new();
    sampling = request
        .optional("horizon")?
        .into_iter()
        .fold(sampling, Sampling::horizon);
    sampling = request
        .optional("trials")?
        .into_iter()
        .fold(sampling, Sampling::trials);
    sampling = request.seed()?.into_iter().fold(sampling, Sampling::seed);
    let loading = Loading::finish(request)?;
    reply(
        &harm_odds::sample(&loading.scenario()?, &sampling)
            .map_err(|why| loading.failure(&why.into()))?,
    )
}
