//! The manual has every built-in and every kind of armour.

use harm_dsl::{LoadOptions, Ruleset, Source, internals::BUILT_INS};

const RULESETS: &str = include_str!("../../../docs/rulesets.md");
const SCENARIOS: &str = include_str!("../../../docs/scenarios.md");

#[test]
fn the_manual_shows_each_built_in() {
    let manual = [RULESETS, SCENARIOS].concat();
    for built_in in BUILT_INS {
        let name = built_in.name;
        assert!(built_in.usage.starts_with(&format!("{name}(")));
        assert!(
            manual.contains(&format!("{name}(")) || manual.contains(&format!("`{name}`")),
            "add `{name}` to the table of built-ins in docs/rulesets.md"
        );
    }
}

#[test]
fn the_manual_has_a_row_for_each_kind_of_armour() {
    // The advice for an unknown kind lists the known ones, each as `Kind(…)`.
    let text = r#"Ruleset(format: 1, name: "Odd", armour: { "odd": Zzzzzzzz(protects: "hp") })"#;
    let error = Ruleset::load(Source::new("odd.ron", text), &LoadOptions::new()).unwrap_err();
    let advice = error.problems()[0].help.as_deref().unwrap();
    let kinds: Vec<&str> = advice
        .split('`')
        .filter_map(|part| part.strip_suffix("(…)"))
        .collect();

    assert!(kinds.contains(&"Subtract"), "{advice}");
    for kind in kinds {
        assert!(
            RULESETS.contains(&format!("\n| `{kind}(")),
            "add `{kind}` to the table of armour in docs/rulesets.md"
        );
    }
}
