//! The rulesets and scenarios in `tests/language/`, one folder for each part of the language.
//!
//! In `wrong/`, a line that ends in a comment of `error: WORDS` or `warning: WORDS` must be told so,
//! and no other line may be told anything.

use std::fs;

use crate::harness::{checking_command, files, harm, root};

fn is_wrong(path: &str) -> bool {
    path.starts_with("tests/language/wrong/")
}

/// Each error or warning that was printed, with its lines run together. The lines that it quotes are
/// left out, since they hold the very comments that it is checked against.
fn problems_in(errors: &str) -> Vec<String> {
    let mut problems: Vec<String> = vec![];
    for line in errors.lines() {
        if line.trim_start().starts_with(['×', '⚠']) {
            problems.push(line.into());
        } else if let Some(problem) = problems.last_mut()
            && !is_quoted(line)
        {
            problem.push_str(line);
        }
    }
    problems
}

fn is_quoted(line: &str) -> bool {
    line.split_once('│')
        .is_some_and(|(margin, _)| margin.trim().parse::<u32>().is_ok())
}

#[test]
fn the_scenarios_pass() {
    let scenarios = files("tests/language", "harm");
    let right = scenarios
        .iter()
        .map(String::as_str)
        .filter(|path| !is_wrong(path));
    harm(&["test"].into_iter().chain(right).collect::<Vec<_>>()).ok();
}

#[test]
fn errors_and_warnings_are_just_where_the_comments_say() {
    let squeezed = |text: &str| text.replace(|c: char| c.is_whitespace() || c == '│', "");
    let rulesets = files("tests/language", "ron");
    let scenarios = files("tests/language/wrong", "harm");
    for path in [rulesets, scenarios].concat() {
        let text = fs::read_to_string(root().join(&path)).unwrap();
        let ran = harm(&[checking_command(&path), &path]);
        let mut told = problems_in(&ran.errors);
        for (line, number) in text.lines().zip(1..) {
            for (kind, sign) in [(" error: ", '×'), (" warning: ", '⚠')] {
                let Some((_, words)) = line.split_once(kind) else {
                    continue;
                };
                let found = told.iter().position(|problem| {
                    problem.trim_start().starts_with(sign)
                        && problem.contains(&format!("{path}:{number}:"))
                        && squeezed(problem).contains(&squeezed(words))
                });
                let Some(found) = found else {
                    panic!("{path}:{number} was not told so:\n{}", ran.errors);
                };
                told.remove(found);
            }
        }
        assert!(told.is_empty(), "{path} was told more:\n{}", ran.errors);
        assert_eq!(
            ran.status,
            if text.contains(" error: ") { 2 } else { 0 },
            "{path}"
        );
    }
}
