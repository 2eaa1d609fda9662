//! An editor's help with one file.

use std::ops::ControlFlow;

use harm_dsl::{Limits, Position, Source};
use harm_editor::Document;
use serde::{Deserialize, Serialize};

use crate::{
    Failure,
    files::Files,
    offsets::{Offsets, with_offsets},
    request::{Request, reply, wrong},
};

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected an offset in UTF-16 units, or an object with `line` and `column`"
)]
enum Cursor {
    Offset(usize),
    Position(Position),
}

/// The file that a request is about, among the others.
struct Edited {
    files: Files,
    source: Source,
    limits: Limits,
}

impl Edited {
    /// Uses up the request.
    fn from_request(mut request: Request) -> Result<Self, Failure> {
        let files = request.files()?;
        let name: String = request.required("file")?;
        let limits = request.optional("limits")?.unwrap_or_default();
        request.finish()?;
        let source = files
            .source(&name)
            .ok_or_else(|| wrong("file", "it is not one of the `files`"))?;
        Ok(Self {
            files,
            source,
            limits,
        })
    }

    fn with_cursor(mut request: Request) -> Result<(Self, Position), Failure> {
        let cursor = request.required("at")?;
        let edited = Self::from_request(request)?;
        let position = match cursor {
            Cursor::Position(position) => position,
            Cursor::Offset(offset) => {
                Offsets::new(edited.files.text(edited.source.name()).unwrap_or_default())
                    .position(offset)
            }
        };
        Ok((edited, position))
    }

    fn document(&self) -> Document<'_> {
        Document::new(self.source.clone(), &self.files).limits(self.limits.clone())
    }

    fn reply(&self, answer: impl Serialize) -> Result<String, Failure> {
        reply(&with_offsets(answer, &self.files))
    }
}

pub(super) fn problems(request: Request) -> Result<String, Failure> {
    let edited = Edited::from_request(request)?;
    edited.reply(edited.document().problems())
}

pub(super) fn base(request: Request) -> Result<String, Failure> {
    let edited = Edited::from_request(request)?;
    edited.reply(edited.document().base())
}

pub(super) fn headings(request: Request) -> Result<String, Failure> {
    let edited = Edited::from_request(request)?;
    edited.reply(edited.document().outline())
}

pub(super) fn tokens(request: Request) -> Result<String, Failure> {
    let edited = Edited::from_request(request)?;
    edited.reply(edited.document().tokens())
}

pub(super) fn measure_odds(mut request: Request) -> Result<String, Failure> {
    let watch = request.watch.take();
    let edited = Edited::from_request(request)?;
    let listen = move |progress| {
        watch
            .as_ref()
            .map_or(ControlFlow::Continue(()), |watch| watch.tell(progress))
    };
    edited.reply(edited.document().measure_odds(listen))
}

pub(super) fn completions(request: Request) -> Result<String, Failure> {
    let (edited, cursor) = Edited::with_cursor(request)?;
    edited.reply(edited.document().completions(cursor))
}

pub(super) fn hover(request: Request) -> Result<String, Failure> {
    let (edited, cursor) = Edited::with_cursor(request)?;
    edited.reply(edited.document().hover(cursor))
}

pub(super) fn definitions(request: Request) -> Result<String, Failure> {
    let (edited, cursor) = Edited::with_cursor(request)?;
    edited.reply(edited.document().definitions(cursor))
}

pub(super) fn references(request: Request) -> Result<String, Failure> {
    let (edited, cursor) = Edited::with_cursor(request)?;
    edited.reply(
        edited
            .document()
            .references(cursor, &edited.files.sources()),
    )
}

pub(super) fn rename(mut request: Request) -> Result<String, Failure> {
    let new_name: String = request.required("new_name")?;
    let (edited, cursor) = Edited::with_cursor(request)?;
    let edits = edited
        .document()
        .rename(cursor, &new_name, &edited.files.sources());
    edited.reply(edits.map_err(|error| Failure::of(&error, &edited.files))?)
}
