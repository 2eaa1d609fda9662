//! The call `handout`: a ruleset as a page or two for players.

use harm_findings::Handout;

use crate::{
    Failure,
    loading::Loading,
    request::{Request, look_up, reply},
};

type Show = fn(&Handout) -> String;

const FORMATS: &[(&str, Show)] = &[("markdown", Handout::markdown), ("html", Handout::html)];

pub(super) fn handout(mut request: Request) -> Result<String, Failure> {
    let format: Option<String> = request.optional("format")?;
    let show = look_up("format", format.as_deref().unwrap_or("markdown"), FORMATS)?;
    let ruleset = Loading::from_request(request)?.ruleset()?;
    reply(&show(&Handout::of(&ruleset)))
}
