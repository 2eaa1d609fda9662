//! Reads any text as a scenario.

#![no_main]

/// Small, so that the time goes on the scenario, and with one of each thing that a line can name.
const RULES: &str = r#"Ruleset(
    format: 1,
    name: "Small",
    story_time: ["scene"],
    settings: { "miracle_on": 11 },
    tables: { "weapons": Table(columns: { "harm": Number }, rows: { "knife": (harm: 2), "fists": (harm: 1) }) },
    stats: { "armor": Number, "tags": SeveralOf("weapons") },
    tracks: { "clock": Track(max: 6), "dead": Flag, "hurt": Track(members: ["head", "body"]), "harms": List() },
    values: { "level_of": Value(takes: { "name": Text }, is: "count(harm in harms where harm == name)") },
    choices: { "recover": Choice(options: { "none": Nothing, "one": Each(of: "harm in harms", then: "remove harm") }) },
    events: {
        "harm": Event(
            takes: { "amount": Number, "track": OneOf(options: "hurt", default: "head") },
            then: "report total = roll miracle 2d6; ask recover",
        ),
    },
)"#;

libfuzzer_sys::fuzz_target!(|text: &str| {
    harm_fuzz::scenario(text, Some(RULES));
});
