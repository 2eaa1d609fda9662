//! The calls that keep nothing between one and the next.

mod balance;
mod comparisons;
mod editor;
mod form;
mod handout;
mod odds;

use std::ops::ControlFlow;

use harm_dsl::{Error, Ruleset};
use harm_engine::Playthrough;
use serde_json::{Value as Json, json};

use crate::{
    Failure,
    files::Files,
    internals::Lent,
    loading::Loading,
    offsets::with_offsets,
    request::{Request, indented_reply, look_up, missing, reply},
    watch::Watch,
};

type Call = fn(Request) -> Result<String, Failure>;

const CALLS: &[(&str, Call)] = &[
    ("version", version),
    ("bundled", bundled),
    ("check", check),
    ("outline", outline),
    ("rulebook", rulebook),
    ("handout", handout::handout),
    ("cases", cases),
    ("cast", cast),
    ("run", run),
    ("odds", odds::odds),
    ("sim", odds::sim),
    ("dice", odds::dice),
    ("roll", roll),
    ("why", odds::why),
    ("sweep", comparisons::sweep),
    ("diff", comparisons::diff),
    ("tune", comparisons::tune),
    ("levers", comparisons::levers),
    ("coverage", balance::coverage),
    ("snapshot", balance::snapshot),
    ("test", balance::test),
    ("problems", editor::problems),
    ("base", editor::base),
    ("headings", editor::headings),
    ("tokens", editor::tokens),
    ("measure_odds", editor::measure_odds),
    ("completions", editor::completions),
    ("hover", editor::hover),
    ("definitions", editor::definitions),
    ("references", editor::references),
    ("rename", editor::rename),
];

/// Makes the call of this name. The request and the reply are JSON.
pub fn call(name: &str, request: &str) -> Result<String, Failure> {
    let call = look_up("call", name, CALLS)?;
    call(Request::read(request)?)
}

/// The same as [`call`], but while it solves or samples, `listen` is given its progress as JSON. That
/// may be from any thread, though from one at a time. If it breaks, the call fails as `cancelled`.
pub fn call_watched(
    name: &str,
    request: &str,
    listen: impl Fn(&str) -> ControlFlow<()> + Send + Sync + 'static,
) -> Result<String, Failure> {
    call_lent(name, request, Lent::default(), listen)
}

pub(crate) fn call_lent(
    name: &str,
    request: &str,
    lent: Lent,
    listen: impl Fn(&str) -> ControlFlow<()> + Send + Sync + 'static,
) -> Result<String, Failure> {
    let call = look_up("call", name, CALLS)?;
    let watch = Watch::new(listen);
    let mut request = Request::read(request)?;
    request.lent = lent;
    request.watch = Some(watch.clone());
    let reply = call(request);
    if watch.is_cancelled() {
        return Err(Failure::cancelled());
    }
    reply
}

fn version(request: Request) -> Result<String, Failure> {
    request.finish()?;
    reply(&env!("CARGO_PKG_VERSION"))
}

fn bundled(request: Request) -> Result<String, Failure> {
    request.finish()?;
    let systems: Result<Vec<Json>, Error> =
        Ruleset::bundled_names().map(describe_bundled).collect();
    reply(&systems.map_err(|error| Failure::of(&error, &Files::default()))?)
}

fn describe_bundled(name: &str) -> Result<Json, Error> {
    let source = Ruleset::bundled_source(name)?;
    let outline = Ruleset::bundled(name)?.outline();
    Ok(json!({
        "name": name,
        "title": outline.name,
        "about": outline.about,
        "file": source.name(),
        "text": source.text(),
    }))
}

fn check(request: Request) -> Result<String, Failure> {
    let loading = Loading::from_request(request)?;
    let checked = loading.warnings();
    let found = match &checked {
        Ok(warnings) => warnings,
        Err(error) => error.problems(),
    };
    reply(&json!({
        "ok": checked.is_ok(),
        "problems": with_offsets(found, &loading.files),
        "missing_files": loading.files.missing(),
    }))
}

fn outline(request: Request) -> Result<String, Failure> {
    reply(&Loading::from_request(request)?.ruleset()?.outline())
}

fn rulebook(request: Request) -> Result<String, Failure> {
    reply(&Loading::from_request(request)?.ruleset()?.rulebook())
}

fn cases(request: Request) -> Result<String, Failure> {
    let mut names = vec![];
    Loading::from_request(request)?
        .each_case(|scenario| names.extend(scenario.case().map(String::from)))?;
    reply(&names)
}

fn cast(request: Request) -> Result<String, Failure> {
    reply(&Loading::from_request(request)?.cast()?)
}

fn run(mut request: Request) -> Result<String, Failure> {
    let seed = request.seed()?;
    let solving = odds::with_any_goal(odds::within_limits(&mut request)?, &mut request)?;
    let loading = Loading::from_request(request)?;
    let scenario = loading.scenario()?;
    let seed = seed.ok_or_else(|| missing("seed"))?;

    let played = harm_odds::play(&scenario, seed, &solving)
        .map_err(|unsolved| Failure::unsolved(unsolved, &loading.files))?;
    // Indented as `harm run --json` is, since a host that did so itself might round the numbers.
    indented_reply(&played)
}

fn roll(mut request: Request) -> Result<String, Failure> {
    let seed = request.seed()?;
    let (_, scenario) = Loading::of_dice(request)?;
    let seed = seed.ok_or_else(|| missing("seed"))?;
    reply(&Playthrough::new(&scenario, seed))
}
