//! Puts a question to harm, as a script or a host would, and gives what came back as JSON.

use std::{fs, path::Path};

use harm_host::{Failure, Session};
use serde_json::{Map, Value, json};
use tempfile::TempDir;

use super::read;
use crate::harness::harm_in;

pub struct Reply {
    pub answer: Value,
    /// A command's standard error, to explain a failure with.
    pub errors: String,
}

/// Questions are put in order: each finds the files, and the game, that the earlier ones left.
pub struct Asker {
    folder: TempDir,
    game: Option<Session>,
}

impl Asker {
    /// Commands write files, so they are kept away from the frozen ones.
    pub fn in_copy_of(files: &Path) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for path in paths_under(files) {
            let copy = folder.path().join(&path);
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::copy(files.join(&path), copy).unwrap();
        }
        Self { folder, game: None }
    }

    /// `line` is `harm ARGUMENTS [< FILE]`, `call NAME REQUEST`, `open REQUEST` or `game NAME REQUEST`.
    pub fn ask(&mut self, line: &str) -> Reply {
        let (verb, rest) = line.split_once(' ').unwrap();
        let answer = match verb {
            "harm" => return self.command(rest),
            "open" => self.open(rest),
            "call" => {
                let (name, request) = rest.split_once(' ').unwrap();
                host_answer(name, harm_host::call(name, &self.with_files(request)))
            }
            "game" => {
                let (name, request) = rest.split_once(' ').unwrap();
                match &mut self.game {
                    Some(game) => host_answer(name, game.call(name, request)),
                    None => json!({ "failure": "the game did not open" }),
                }
            }
            _ => panic!("cannot ask `{line}`"),
        };
        Reply {
            answer,
            errors: String::new(),
        }
    }

    fn open(&mut self, request: &str) -> Value {
        self.game = None;
        let opened = Session::open(&self.with_files(request)).map(|game| {
            self.game = Some(game);
            "null".into()
        });
        host_answer("open", opened)
    }

    /// Puts a file's text in place of `"<file PATH>"`, and every ruleset and scenario in place of `"<files>"`.
    fn with_files(&self, request: &str) -> String {
        let folder = self.folder.path();
        let mut request: Map<String, Value> = serde_json::from_str(request).unwrap();
        for value in request.values_mut() {
            let Some(text) = value.as_str() else { continue };
            if let Some(path) = text.strip_prefix("<file ") {
                *value = read(&folder.join(path.trim_end_matches('>'))).into();
            } else if text == "<files>" {
                let paths = paths_under(folder).into_iter();
                let texts = paths.filter(|path| path.ends_with(".ron") || path.ends_with(".harm"));
                *value = texts
                    .map(|path| (path.clone(), read(&folder.join(path))))
                    .collect();
            }
        }
        Value::from(request).to_string()
    }

    /// Its `status`, what it printed as `out`, any new files that it `wrote`, and the line that it `blamed`.
    fn command(&self, line: &str) -> Reply {
        let folder = self.folder.path();
        let (line, input) = match line.split_once(" < ") {
            Some((line, file)) => (line, read(&folder.join(file))),
            None => (line, String::new()),
        };
        let words = shlex::split(line).unwrap();
        let arguments: Vec<&str> = words.iter().map(String::as_str).collect();
        let absent: Vec<&str> = arguments
            .iter()
            .copied()
            .filter(|word| !folder.join(word).exists())
            .collect();
        let ran = harm_in(folder, &arguments, &input);

        let mut answer = json!({ "status": ran.status });
        if !ran.out.is_empty() {
            // `--csv` and `--svg` print only if no file follows them.
            let last_flag = arguments.last().and_then(|word| word.strip_prefix("--"));
            answer["out"] = contents(last_flag.unwrap_or_default(), &ran.out);
        }
        for name in absent {
            if folder.join(name).is_file() {
                let extension = name.rsplit('.').next().unwrap();
                answer["wrote"][name] = contents(extension, &read(&folder.join(name)));
            }
        }
        if ran.status != 0 {
            answer["blamed"] = first_place(&ran.errors).into();
        }
        Reply {
            answer,
            errors: ran.errors,
        }
    }
}

/// The path of each file under `folder`, from there, in order.
pub fn paths_under(folder: &Path) -> Vec<String> {
    let entries = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    files
        .map(|file| {
            file.path()
                .strip_prefix(folder)
                .unwrap()
                .to_str()
                .unwrap()
                .replace('\\', "/")
        })
        .collect()
}

/// The reply stands under the call's name, which tells the comparison what kind of thing it is.
fn host_answer(name: &str, reply: Result<String, Failure>) -> Value {
    let (key, text) = match reply {
        Ok(text) => (name, text),
        Err(failure) => ("failure", failure.to_json()),
    };
    json!({ key: serde_json::from_str::<Value>(&text).unwrap() })
}

/// What a program would read from `text`. If it is not in the format asked for, it comes back as prose.
fn contents(format: &str, text: &str) -> Value {
    let parsed = match format {
        "json" => serde_json::from_str(text).ok(),
        "csv" => table(text).ok(),
        "svg" if text.contains("<svg") => Some(json!({ "svg": text })),
        _ => None,
    };
    parsed.unwrap_or_else(|| json!({ "text": text }))
}

fn table(text: &str) -> csv::Result<Value> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let columns: Vec<String> = reader.headers()?.iter().map(String::from).collect();
    let mut rows = vec![];
    for record in reader.records() {
        let record = record?;
        let cells = record.iter().map(|cell| {
            cell.parse::<f64>()
                .map_or_else(|_| json!(cell), Value::from)
        });
        rows.push(Value::Object(columns.iter().cloned().zip(cells).collect()));
    }
    Ok(json!({ "columns": columns, "rows": rows }))
}

/// The `file:line` of the first `file:line:column` in an error.
fn first_place(errors: &str) -> Option<String> {
    errors.split([' ', '\n', '[', ']', '`']).find_map(|word| {
        match word.split(':').collect::<Vec<_>>()[..] {
            [file, line, _column, ..] if line.parse::<usize>().is_ok() => {
                Some(format!("{file}:{line}"))
            }
            _ => None,
        }
    })
}
