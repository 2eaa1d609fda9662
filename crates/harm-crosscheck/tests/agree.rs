//! A few hundred generated cases, and that the grammar is as wide as the language.

use std::collections::BTreeSet;

use harm_crosscheck::{Case, Check, examine};

const CASES: u64 = 400;

#[test]
fn generated_cases_agree() {
    let mut too_large = 0;
    for seed in 0..CASES {
        match examine(&Case::generate(seed)) {
            Ok(passed_over) => too_large += u64::from(passed_over.contains(&Check::Odds)),
            Err(disagreement) => panic!("{}", disagreement.shrunk()),
        }
    }
    assert!(
        too_large < CASES / 10,
        "{too_large} cases were too large to walk, so the net has a hole"
    );
}

#[test]
fn every_line_of_the_grammar_is_used() {
    let used: BTreeSet<_> = (0..30_000)
        .flat_map(|seed| Case::generate(seed).ways())
        .collect();
    let unused: Vec<_> = Case::every_way().difference(&used).copied().collect();
    assert_eq!(unused, []);
}

/// House rules are laid over their base before anything is checked, and the rest change nothing that happens in play.
const NOT_GENERATED: [&str; 9] = [
    "extends", "Change", "field", "about", "credit", "drawn_as", "labels", "snapshot", "target",
];

/// A row may start with the name of a character or a side, which is no word of the language.
const NAMES_IN_EXAMPLES: [&str; 2] = ["foe", "goblins"];

fn ends_a_word(c: char) -> bool {
    !c.is_ascii_alphabetic() && c != '_'
}

/// Each row of a table starts with what it describes, and the first word of that is the language's.
fn listed_words(page: &str) -> Vec<&str> {
    let mut words = vec![];
    for row in page.lines().filter_map(|line| line.strip_prefix("| `")) {
        let first_cell = row.split(" | ").next().unwrap_or_default();
        for code in first_cell.split('`').step_by(2) {
            let first = code.split(ends_a_word).next().unwrap_or_default();
            if first.len() > 1 && !code.contains('=') {
                words.push(first);
            }
        }
    }
    words
}

#[test]
fn every_word_that_the_manual_lists_is_generated() {
    let mut missing = BTreeSet::new();
    missing.extend(listed_words(include_str!("../../../docs/rulesets.md")));
    missing.extend(listed_words(include_str!("../../../docs/scenarios.md")));
    missing.retain(|word| !NAMES_IN_EXAMPLES.contains(word));
    for seed in 0..5_000 {
        for word in Case::generate(seed).to_string().split(ends_a_word) {
            missing.remove(word);
        }
    }
    let excused = BTreeSet::from(NOT_GENERATED);
    let unexcused: Vec<_> = missing.difference(&excused).collect();
    assert!(
        unexcused.is_empty(),
        "add a line to `harm-crosscheck/grammar` for each of {unexcused:?}"
    );
    assert_eq!(missing, excused);
}
