//! The table of built-ins agrees with the manual.

use harm_dsl::internals::BUILT_INS;

#[test]
fn the_manual_shows_how_to_call_each_built_in() {
    let manual = [
        include_str!("../../../docs/rulesets.md"),
        include_str!("../../../docs/scenarios.md"),
    ]
    .concat();
    let names = BUILT_INS.iter().map(|built_in| built_in.name);
    let missing: Vec<&str> = names
        .filter(|name| {
            !manual.contains(&format!("{name}(")) && !manual.contains(&format!("`{name}`"))
        })
        .collect();
    assert_eq!(missing, [""; 0]);
}

#[test]
fn each_example_of_use_is_of_its_own_built_in() {
    for built_in in BUILT_INS {
        assert!(
            built_in.usage.starts_with(&format!("{}(", built_in.name)),
            "{}",
            built_in.name
        );
    }
}
