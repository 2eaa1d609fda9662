//! Today's harm, held to each release that is frozen in `tests/releases/`. See `docs/releases.md`.

mod asking;
mod compare;
mod freeze;
#[path = "../../../../../tests/releases/signatures.rs"]
mod signatures;

use std::{
    fs,
    path::{Path, PathBuf},
};

use harm_engine::{LoadOptions, Ruleset, Source, Written};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::harness::root;
use asking::Asker;

/// A line of a release's `answers.jsonl`.
#[derive(Deserialize, Serialize)]
struct Case {
    /// A command or a host's call, as [`Asker::ask`] reads it.
    ask: String,
    answer: Value,
}

/// An entry of `corrections.json`: a part of a frozen answer that was wrong, and its right value.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Correction {
    release: u32,
    line: usize,
    /// A JSON pointer into the answer.
    at: String,
    right: Value,
    why: String,
}

struct Release {
    number: u32,
    folder: PathBuf,
}

fn releases() -> Vec<Release> {
    let numbered = (1..).map(|number| Release {
        number,
        folder: root().join(format!("tests/releases/{number}")),
    });
    let found: Vec<Release> = numbered
        .take_while(|release| release.folder.is_dir())
        .collect();
    assert!(!found.is_empty(), "no release is frozen");
    found
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|why| panic!("cannot read {}: {why}", path.display()))
}

impl Release {
    fn corrected_cases(&self) -> Vec<Case> {
        let text = read(&self.folder.join("answers.jsonl"));
        let mut cases: Vec<Case> = text
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        let corrections = read(&root().join("tests/releases/corrections.json"));
        let corrections: Vec<Correction> = serde_json::from_str(&corrections).unwrap();
        for Correction {
            release,
            line,
            at,
            right,
            why,
        } in corrections
        {
            if release == self.number {
                let wrong = cases[line - 1].answer.pointer_mut(&at);
                *wrong.unwrap_or_else(|| panic!("line {line} has no `{at}` to correct ({why})")) =
                    right;
            }
        }
        cases
    }
}

#[test]
fn every_frozen_answer_is_still_given() {
    let mut breaks = vec![];
    for release in releases() {
        let cases = release.corrected_cases();
        assert!(
            !cases.is_empty(),
            "release {} has no answers",
            release.number
        );
        let mut asker = Asker::in_copy_of(&release.folder.join("files"));
        for (case, line) in cases.iter().zip(1..) {
            let reply = asker.ask(&case.ask);
            if let Err(difference) = compare::keeps(&case.answer, &reply.answer) {
                let place = format!("tests/releases/{}/answers.jsonl:{line}", release.number);
                breaks.push(format!(
                    "{place}: {}\n  {difference}\n{}",
                    case.ask, reply.errors
                ));
            }
        }
    }
    assert!(
        breaks.is_empty(),
        "{} answers differ; see docs/releases.md\n\n{}",
        breaks.len(),
        breaks.join("\n")
    );
}

/// A house rule can change or remove anything that has a name, down to one result of one move.
#[test]
fn every_name_in_a_bundled_ruleset_is_still_there() {
    let mut lost = vec![];
    for release in releases() {
        for entry in fs::read_dir(release.folder.join("files/rulesets")).unwrap() {
            let path = entry.unwrap().path();
            let name = path.file_stem().unwrap().to_str().unwrap();
            let frozen =
                Ruleset::load(Source::new(name, read(&path)), &LoadOptions::new()).unwrap();
            let bundled = Ruleset::bundled(name).unwrap();
            find_lost_names(name, &frozen.written(), Some(&bundled.written()), &mut lost);
        }
    }
    assert!(
        lost.is_empty(),
        "house rules may use these names:\n{}",
        lost.join("\n")
    );
}

fn find_lost_names(path: &str, frozen: &Written, today: Option<&Written>, lost: &mut Vec<String>) {
    for (name, part) in frozen.entries() {
        let path = format!("{path} › {name}");
        let counterpart = today.and_then(|today| today.get(name));
        if counterpart.is_none() && matches!(frozen, Written::Names(_)) {
            lost.push(path);
        } else {
            find_lost_names(&path, part, counterpart, lost);
        }
    }
}
