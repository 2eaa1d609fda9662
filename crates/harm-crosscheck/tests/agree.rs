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

#[test]
fn every_word_that_the_manual_lists_is_generated() {
    let words = |text: &str| -> BTreeSet<String> {
        let words = text.split(|c: char| !c.is_ascii_alphabetic() && c != '_');
        words
            .filter(|word| word.len() > 1)
            .map(String::from)
            .collect()
    };
    let generated: BTreeSet<String> = (0..5_000)
        .flat_map(|seed| words(&Case::generate(seed).to_string()))
        .collect();
    let manual = [
        include_str!("../../../docs/rulesets.md"),
        include_str!("../../../docs/scenarios.md"),
    ]
    .concat();
    let mut missing = BTreeSet::new();
    // Each row of a table starts with what it describes, and the first word of that is the language's own.
    for cell in manual
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split(" | ").next())
    {
        for code in cell
            .split('`')
            .step_by(2)
            .filter(|code| !code.starts_with('"'))
        {
            let first = code
                .split(|c: char| !c.is_ascii_alphabetic() && c != '_')
                .next()
                .unwrap();
            if first.len() > 1 && !code.contains('=') && !generated.contains(first) {
                missing.insert(first);
            }
        }
    }
    assert_eq!(missing, BTreeSet::from(NOT_GENERATED));
}
