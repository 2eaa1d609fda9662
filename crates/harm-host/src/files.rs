//! The texts that came with a request, which stand in for a file system.

use std::sync::Mutex;

use harm_dsl::{Loader, Problem, Ruleset, Source};
use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

#[derive(Debug, Default)]
pub(crate) struct Files {
    texts: FxHashMap<String, String>,
    /// Paths that were asked for in vain. A host with a disk reads them and calls again.
    missing: Mutex<Vec<String>>,
}

impl Files {
    pub fn add(&mut self, path: &str, text: String) {
        self.texts.insert(tidy(path), text);
    }

    pub fn open(&self, path: &str) -> Result<Source, String> {
        if let Some(text) = self.texts.get(&tidy(path)) {
            return Ok(Source::new(path, text));
        }
        self.missing
            .lock()
            .into_iter()
            .for_each(|mut missing| missing.push(tidy(path)));
        Err("there is no such file".into())
    }

    pub fn missing(&self) -> Vec<String> {
        self.missing
            .lock()
            .map(|missing| missing.clone())
            .unwrap_or_default()
    }

    /// Problems as JSON, with offsets that index a JavaScript, Java or C# string.
    pub fn located(&self, problems: &[Problem]) -> Vec<Json> {
        let locate = |problem: &Problem| {
            let mut json = json!(problem);
            json["related"] = self.located(&problem.related).into();
            if let Some(at) = &problem.at {
                let bundled = || {
                    let mut sources = Ruleset::bundled_names().flat_map(Ruleset::bundled_source);
                    sources.find(|source| source.name() == at.file)
                };
                let ends = |text| {
                    [
                        offset(text, at.line, at.column),
                        offset(text, at.end_line, at.end_column),
                    ]
                };
                json["at"]["utf16"] = match (self.texts.get(&tidy(&at.file)), &bundled()) {
                    (Some(text), _) => json!(ends(text)),
                    (None, source) => json!(source.as_ref().map(|source| ends(source.text()))),
                };
            }
            json
        };
        problems.iter().map(locate).collect()
    }
}

impl Loader for Files {
    fn load(&self, path: &str, from: &str) -> Result<Source, String> {
        let folder = from
            .rfind(SLASHES)
            .filter(|_| !path.starts_with(SLASHES))
            .map_or("", |slash| &from[..=slash]);
        self.open(&tidy(&format!("{folder}{path}")))
    }
}

const SLASHES: [char; 2] = ['/', '\\'];

/// Drops `.` and `folder/..`, so that one file has one name however it is reached.
fn tidy(path: &str) -> String {
    let mut parts: Vec<&str> = vec![];
    for part in path.split(SLASHES) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            part => parts.push(part),
        }
    }
    format!(
        "{}{}",
        if path.starts_with(SLASHES) { "/" } else { "" },
        parts.join("/")
    )
}

/// The UTF-16 units before a line and column. Columns do not count a byte-order mark; offsets do.
fn offset(text: &str, line: usize, column: usize) -> usize {
    let mut chars = text.chars().peekable();
    let (mut units, mut here) = (
        chars.next_if_eq(&'\u{feff}').map_or(0, char::len_utf16),
        (1, 1),
    );
    while here < (line, column)
        && let Some(c) = chars.next()
    {
        let ends_line = c == '\n' || c == '\r' && chars.peek() != Some(&'\n');
        here = if ends_line {
            (here.0 + 1, 1)
        } else {
            (here.0, here.1 + 1)
        };
        units += c.len_utf16();
    }
    units
}
