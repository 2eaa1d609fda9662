//! The field `format`, with which a call gives its answer as text, CSV, a chart or a page.

use harm_findings::Findings;
use serde::Serialize;

use crate::{
    Failure,
    request::{Request, look_up, reply},
};

const FORMS: &[(&str, Form)] = &[
    ("json", Form::Json),
    ("text", Form::Text),
    ("csv", Form::Csv),
    ("svg", Form::Svg),
    ("html", Form::Html),
];

#[derive(Clone, Copy)]
pub(super) enum Form {
    Json,
    Text,
    Csv,
    Svg,
    Html,
}

impl Form {
    pub fn take(request: &mut Request) -> Result<Self, Failure> {
        let name: Option<String> = request.optional("format")?;
        name.map_or(Ok(Self::Json), |name| look_up("format", &name, FORMS))
    }

    /// Any form but JSON is a string.
    pub fn reply(self, data: &impl Serialize, findings: &Findings<'_>) -> Result<String, Failure> {
        match self {
            Self::Json => reply(data),
            Self::Text => reply(&findings.to_string()),
            Self::Csv => reply(&findings.csv()),
            Self::Svg => reply(&findings.svg()),
            Self::Html => reply(&findings.html()),
        }
    }
}
