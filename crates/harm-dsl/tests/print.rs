//! The listing of the core, for a tiny ruleset and scenario.

use harm_dsl::{
    Error, LoadOptions, Scenario, Source,
    ir::print::{self, Spans},
};

const RULES: &str = r#"Ruleset(format: 1, name: "Bruises",
    tracks: { "hurt": Track(max: 5) },
    events: { "hit": Event(takes: { "amount": Number }, then: "mark hurt amount") })"#;

const LINES: &str = "character Ada
let bonus = 1
repeat 3 until hurt == 5 {
    hit 1d6+bonus
}
measure out = hurt == 5";

fn brawl() -> Result<Scenario, Error> {
    let options = LoadOptions::new().rules(Source::new("bruises.ron", RULES));
    Scenario::load(Source::new("brawl.harm", LINES), &options)
}

#[test]
fn a_program_is_listed_by_its_names() -> Result<(), Error> {
    let brawl = brawl()?;
    insta::assert_snapshot!(print::program(brawl.ruleset().program(), Spans::Hidden));
    Ok(())
}

#[test]
fn a_script_is_listed_with_its_spans() -> Result<(), Error> {
    let brawl = brawl()?;
    let program = brawl.ruleset().program();
    insta::assert_snapshot!(print::script(program, brawl.script(), Spans::Shown));
    Ok(())
}

#[test]
fn every_routine_of_a_bundled_ruleset_is_listed_once() -> Result<(), Error> {
    for name in harm_dsl::Ruleset::bundled_names() {
        let rules = harm_dsl::Ruleset::bundled(name)?;
        let listing = print::program(rules.program(), Spans::Shown);
        let listed = listing.lines().filter(|line| line.starts_with("routine"));
        assert_eq!(listed.count(), rules.program().routines.len(), "{name}");
    }
    Ok(())
}
