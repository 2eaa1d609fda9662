//! The field `format`, with which a call gives its answer as text, CSV, rows, a chart or a page.

use harm_findings::Findings;
use serde::{Deserialize, Serialize, Serializer};

use crate::{
    Failure,
    request::{Request, look_up, reply},
};

const FORMS: &[(&str, Form)] = &[
    ("json", Form::Json),
    ("text", Form::Text),
    ("csv", Form::Csv),
    ("rows", Form::Rows),
    ("svg", Form::Svg),
    ("html", Form::Html),
];

#[derive(Clone, Copy)]
pub(super) enum Form {
    Json,
    Text,
    Csv,
    Rows,
    Svg,
    Html,
}

/// What a request asks for. With several, the work is done once, and the reply is an array.
pub(super) enum Forms {
    One(Form),
    Several(Vec<Form>),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a format's name, or an array of them")]
enum Names {
    One(String),
    Several(Vec<String>),
}

impl Forms {
    pub fn take(request: &mut Request) -> Result<Self, Failure> {
        let form = |name: &String| look_up("format", name, FORMS);
        match request.optional("format")? {
            None => Ok(Self::One(Form::Json)),
            Some(Names::One(name)) => form(&name).map(Self::One),
            Some(Names::Several(names)) => {
                let forms: Result<Vec<Form>, Failure> = names.iter().map(form).collect();
                forms.map(Self::Several)
            }
        }
    }

    pub fn reply(self, data: &impl Serialize, findings: &Findings<'_>) -> Result<String, Failure> {
        let shown = |form| Shown {
            form,
            data,
            findings,
        };
        match self {
            Self::One(form) => reply(&shown(form)),
            Self::Several(forms) => reply(&Vec::from_iter(forms.into_iter().map(shown))),
        }
    }
}

struct Shown<'a, Data> {
    form: Form,
    data: &'a Data,
    findings: &'a Findings<'a>,
}

impl<Data: Serialize> Serialize for Shown<'_, Data> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.form {
            Form::Json => self.data.serialize(to),
            Form::Text => self.findings.to_string().serialize(to),
            Form::Csv => self.findings.csv().serialize(to),
            Form::Rows => self.findings.rows().serialize(to),
            Form::Svg => self.findings.svg().serialize(to),
            Form::Html => self.findings.html().serialize(to),
        }
    }
}
