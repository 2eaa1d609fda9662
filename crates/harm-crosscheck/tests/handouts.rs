//! Whatever the language can say, a handout can be written for.

use harm_crosscheck::Case;
use harm_engine::{LoadOptions, Ruleset, Source};

const CASES: u64 = 400;

#[test]
fn every_generated_ruleset_has_a_handout_with_no_gaps() {
    for seed in 0..CASES {
        let case = Case::generate(seed).to_string();
        let (ruleset, _) = case.split_once("--- generated.harm").unwrap();
        let source = Source::new(
            "generated.ron",
            ruleset.trim_start_matches("--- generated.ron"),
        );
        let rules = Ruleset::load(source, &LoadOptions::new()).unwrap();
        let page = rules.handout().markdown();
        assert!(page.contains("## What can happen"), "{ruleset}\n{page}");
        for gap in [" .", " ,", "()", "****"] {
            assert!(
                !page.contains(gap),
                "`{gap}` for seed {seed}:\n{ruleset}\n{page}"
            );
        }
    }
}
