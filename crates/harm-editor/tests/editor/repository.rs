//! Tries every answer on the repository's own rulesets and scenarios, which between them use all the language.

use std::{collections::BTreeSet, fs, ops::ControlFlow, path::Path};

use harm_dsl::{LoadOptions, Loader, Position, Scenario, Source};
use harm_editor::{Document, Sort};
use harm_engine::Playthrough;

use crate::files::edited;

/// In a run of the tests, one in this many names is renamed. `HARM_EVERY=1` tries them all.
fn stride(usual: usize) -> usize {
    std::env::var("HARM_EVERY").map_or(usual, |every| every.parse().unwrap())
}

fn read(path: &Path) -> Option<Source> {
    let path = path.canonicalize().ok()?;
    Some(Source::new(path.to_str()?, fs::read_to_string(&path).ok()?))
}

fn from_disk(path: &str, from: &str) -> Result<Source, String> {
    read(&Path::new(from).with_file_name(path)).ok_or("there is no such file".into())
}

/// Those with no errors. A scenario of a bundled ruleset is made to use its file, so that names can change.
fn sound_files() -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut files = vec![];
    for folder in ["rulesets", "examples", "tests/language"] {
        for entry in walkdir::WalkDir::new(root.join(folder)).sort_by_file_name() {
            let path = entry.unwrap().into_path();
            if path
                .extension()
                .is_some_and(|extension| extension == "ron" || extension == "harm")
            {
                files.extend(read(&path));
            }
        }
    }
    files.retain(|file| {
        Document::new(file.clone(), &from_disk)
            .problems()
            .is_empty()
    });
    files
}

/// The steps of one play of each case, less all that is in quotes. No renaming may change those.
fn plays(file: &Source, loader: &dyn Loader) -> Vec<Vec<String>> {
    let options = LoadOptions::new().loader(loader);
    let played = |scenario: Scenario| {
        let steps = Playthrough::new(&scenario, 1).steps;
        let facts = steps.iter().map(|step| format!("{:?}", step.fact));
        facts
            .map(|fact| fact.split('"').step_by(2).collect())
            .collect()
    };
    Scenario::load_cases(file.clone(), &options)
        .map(|case| played(case.scenario.unwrap()))
        .collect()
}

#[test]
fn every_word_of_code_has_a_colour() {
    let mut plain = vec![];
    for file in sound_files()
        .into_iter()
        .filter(|file| file.name().ends_with(".harm"))
    {
        let document = Document::new(file.clone(), &from_disk);
        let mut end = 0;
        for token in document.tokens() {
            let start = file.offset(token.at.start());
            assert!(start >= end, "{} overlaps", token.at);
            let gap = file.text()[end..start].trim();
            if !gap.is_empty() && !file.text()[..end].ends_with("use") {
                plain.push(format!("{}: {gap}", token.at));
            }
            end = file.offset(token.at.end());
        }
    }
    assert!(plain.is_empty(), "{}", plain.join("\n"));
}

#[test]
fn any_name_can_be_changed_and_play_stays_the_same() {
    let files = sound_files();
    let mut faults = BTreeSet::new();
    let mut refusals = vec![];
    let mut count = 0;
    for file in &files {
        let folder = Path::new(file.name()).parent().unwrap();
        let own_name = Path::new(file.name())
            .file_name()
            .unwrap()
            .to_str()
            .unwrap();
        let uses_it = |other: &&Source| {
            Path::new(other.name()).starts_with(folder) && other.text().contains(own_name)
        };
        let others: Vec<Source> = files.iter().filter(uses_it).cloned().collect();
        let document = Document::new(file.clone(), &from_disk);

        let is_declared_here = |token: &&harm_editor::Token| {
            document.definitions(token.at.start()).first() == Some(&token.at)
        };
        for name in document
            .tokens()
            .iter()
            .filter(is_declared_here)
            .filter(|token| token.sort != Sort::Text)
        {
            count += 1;
            if count % stride(23) != 0 {
                continue;
            }
            let edits = match document.rename(name.at.start(), "zebra", &others) {
                Ok(edits) => edits,
                Err(error) if error.to_string().contains("bundled") => continue,
                Err(error) => {
                    refusals.push(format!("{}: {error}", name.at));
                    continue;
                }
            };
            let loader = |path: &str, from: &str| Ok(edited(&from_disk(path, from)?, &edits));
            for scenario in others
                .iter()
                .chain([file])
                .filter(|own| own.name().ends_with(".harm"))
            {
                if Document::new(edited(scenario, &edits), &loader)
                    .problems()
                    .iter()
                    .any(|own| own.severity == harm_dsl::Severity::Error)
                {
                    faults.insert(format!("{}: {} gains an error", name.at, scenario.name()));
                } else if plays(&edited(scenario, &edits), &loader) != plays(scenario, &from_disk) {
                    faults.insert(format!(
                        "{}: {} plays differently",
                        name.at,
                        scenario.name()
                    ));
                }
            }
        }
    }
    // A refusal does no harm, and a few are right: `characters 2 rat` may be followed by `character rat2`.
    assert!(
        refusals.len() <= 1 + count / stride(23) / 200,
        "{}",
        refusals.join("\n")
    );
    assert!(count > 1_000, "only {count} names were found");
    assert!(faults.is_empty(), "{}", Vec::from_iter(faults).join("\n"));
}

/// Each file is cut off, or has a piece taken out, at places that are spread through it.
#[test]
fn no_half_typed_file_is_too_much() {
    let mut count = 0;
    for file in sound_files() {
        let text = file.text();
        for (at, _) in text.char_indices() {
            count += 1;
            if count % (stride(23) * 101) != 0 {
                continue;
            }
            let resumed = text.ceil_char_boundary(at + count % 13);
            for broken in [&text[..at], &format!("{}{}", &text[..at], &text[resumed..])] {
                let source = Source::new(file.name(), broken);
                ask_everything(
                    &Document::new(source.clone(), &from_disk),
                    source.position(at),
                );
            }
        }
    }
}

fn ask_everything(document: &Document<'_>, cursor: Position) {
    let completions = document.completions(cursor);
    assert!(completions.at.start() <= cursor && cursor <= completions.at.end());
    for [token, next] in document.tokens().array_windows() {
        assert!(token.at.end() <= next.at.start(), "{} overlaps", next.at);
    }
    for heading in document.outline() {
        assert!(
            heading.whole.start() <= heading.at.start() && heading.at.end() <= heading.whole.end(),
            "{}",
            heading.at
        );
    }
    if let Some(hover) = document.hover(cursor) {
        assert!(hover.at.start() <= cursor && cursor <= hover.at.end());
    }
    assert!(
        document
            .problems()
            .iter()
            .all(|problem| problem.at.is_some())
    );
    _ = document.rename(cursor, "zebra", &[]);
    document.measure_odds(|_| ControlFlow::Break(()));
}
