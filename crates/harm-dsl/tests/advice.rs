//! No advice is itself an error. Wherever a problem's help gives the very words to put in place of
//! those at fault, they are put there, and the problem must then be gone.
//!
//! The mistakes are those of the test files that are meant to be wrong, and a slip of the finger in
//! many of the names of the bundled rulesets.

#![allow(clippy::unwrap_used)]

use std::{
    fs,
    ops::Range,
    path::{Path, PathBuf},
};

use harm_dsl::{LoadOptions, Location, Problem, Ruleset, Scenario, Severity, Source};

const WRONG_FOLDERS: [&str; 5] = [
    "slips",
    "language/wrong",
    "cases/errors",
    "cases/warnings",
    "scenarios/errors",
];

/// One word in this many is mistyped.
const WORDS_FOR_A_SLIP: usize = 11;

fn read_beside(path: &str, from: &str) -> Result<Source, String> {
    let path = Path::new(from).with_file_name(path);
    let text = fs::read_to_string(&path).map_err(|why| why.to_string())?;
    Ok(Source::new(path.to_string_lossy(), text))
}

/// The errors and warnings that point into this very text.
fn problems(path: &str, text: &str) -> Vec<Problem> {
    let options = LoadOptions::new().loader(&read_beside);
    let source = Source::new(path, text);
    let checked = if path.ends_with(".ron") {
        Ruleset::load(source, &options).map(|ruleset| ruleset.warnings().to_vec())
    } else {
        Scenario::check(source, &options)
    };
    let mut problems = checked.unwrap_or_else(|error| error.problems().to_vec());
    problems.retain(|problem| problem.at.as_ref().is_some_and(|at| at.file == path));
    problems
}

fn bytes_at(text: &str, at: &Location) -> Range<usize> {
    let offset = |line: usize, column: usize| {
        let start: usize = text
            .split_inclusive('\n')
            .take(line - 1)
            .map(str::len)
            .sum();
        let before = text[start..].chars().take(column - 1);
        start + before.map(char::len_utf8).sum::<usize>()
    };
    offset(at.line, at.column)..offset(at.end_line, at.end_column)
}

/// Each piece of code that a help offers outright. One with a gap or a placeholder is only a pattern,
/// and one that the sentence goes on from is only a part of what to do.
fn fixes(help: &str) -> Vec<&str> {
    let pieces: Vec<&str> = help.split('`').collect();
    let mut fixes = vec![];
    for around in pieces.windows(3).step_by(2) {
        let [lead, code, rest] = [around[0], around[1], around[2]];
        let is_all = !rest.starts_with(' ') || rest.starts_with(" or");
        let is_offered = ["did you mean ", "write ", "write just "]
            .iter()
            .any(|end| lead.ends_with(end));
        let has_placeholder = code
            .split(|c: char| !c.is_alphabetic())
            .any(|word| word.len() > 1 && word == word.to_uppercase());
        if is_offered && is_all && !code.contains('…') && !has_placeholder {
            fixes.push(code);
        }
    }
    fixes
}

/// The stretches that a reader might put `fix` in place of: the words at fault, with or without their
/// quotes; or those and their neighbours on the line, as far as the fix repeats them.
fn stretches(text: &str, fault: Range<usize>, fix: &str) -> Vec<Range<usize>> {
    let mut stretches = vec![fault.clone()];
    if text[fault.clone()].starts_with(['"', '\'']) {
        stretches.push(fault.start + 1..fault.end - 1);
    }
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let first_word = fix.split(|c| !is_word(c)).next().unwrap();
    let line_start = text[..fault.start].rfind('\n').map_or(0, |at| at + 1);
    if let Some(start) = text[line_start..fault.start].rfind(first_word) {
        stretches.push(line_start + start..fault.end);
    }
    stretches
}

/// Tries every fix that is offered for a text. It gives how many there were, and adds those that fail.
fn try_fixes(path: &str, text: &str, failures: &mut Vec<String>) -> usize {
    let mut tried = 0;
    for problem in problems(path, text) {
        let at = problem.at.as_ref().unwrap();
        for fix in fixes(problem.help.as_deref().unwrap_or_default()) {
            let mends = |stretch: Range<usize>| {
                let mut mended = text.to_owned();
                mended.replace_range(stretch.clone(), fix);
                let fixed = stretch.start..=stretch.start + fix.len();
                problems(path, &mended).iter().all(|left| {
                    let is_new_error = left.severity == Severity::Error;
                    let start = bytes_at(&mended, left.at.as_ref().unwrap()).start;
                    !(fixed.contains(&start) && (is_new_error || left.message == problem.message))
                })
            };
            tried += 1;
            if !stretches(text, bytes_at(text, at), fix)
                .into_iter()
                .any(mends)
            {
                failures.push(format!(
                    "{at}: {}: `{fix}` does not mend it",
                    problem.message
                ));
            }
        }
    }
    tried
}

fn wrong_files() -> Vec<PathBuf> {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests");
    let folders = WRONG_FOLDERS
        .iter()
        .map(|folder| fs::read_dir(tests.join(folder)).unwrap());
    let paths = folders.flatten().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| {
            path.extension()
                .is_some_and(|own| own == "ron" || own == "harm")
        })
        .collect()
}

#[test]
fn each_fix_for_a_wrong_file_mends_it() {
    let mut failures = vec![];
    let mut tried = 0;
    for path in wrong_files() {
        if let Ok(text) = fs::read_to_string(&path) {
            tried += try_fixes(&path.to_string_lossy(), &text, &mut failures);
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(tried > 40, "only {tried} fixes were offered");
}

#[test]
fn each_fix_for_a_mistyped_name_mends_it() {
    let mut failures = vec![];
    let mut tried = 0;
    for name in Ruleset::bundled_names() {
        let source = Ruleset::bundled_source(name).unwrap();
        let text = source.text();
        let words = text.split(|c: char| !c.is_ascii_alphabetic() && c != '_');
        for word in words
            .filter(|word| word.len() > 3)
            .step_by(WORDS_FOR_A_SLIP)
        {
            let mut mistyped = text.to_owned();
            let third_letter = word.as_ptr() as usize - text.as_ptr() as usize + 2;
            mistyped.insert(third_letter, 'q');
            tried += try_fixes(&format!("{name}.ron"), &mistyped, &mut failures);
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(tried > 150, "only {tried} fixes were offered");
}
