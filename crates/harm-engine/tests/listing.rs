//! The machine's code for small scenarios, as listings. Each shows what one stage makes of it.

use harm_engine::{
    LoadOptions, Scenario, Source,
    internals::machine::{Code, Keep, Purpose, Shortcut, Shortcuts, compile_scenario},
};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const RULES: &str = r#"Ruleset(format: 1, name: "Bruises",
    tracks: { "hurt": Track(max: 5) },
    events: { "hit": Event(takes: { "amount": Number }, then: "mark hurt amount") })"#;

const ONE_HIT: &str = "character Ada
hit 1d6
measure hurt";

/// The code as it is first written.
fn written(lines: &str, purpose: Purpose) -> Result<Code> {
    let options = LoadOptions::new().rules(Source::new("bruises.ron", RULES));
    let scenario = Scenario::load(Source::new("brawl.harm", lines), &options)?;
    let program = scenario.ruleset().program();
    let script = scenario.script();
    let code = compile_scenario(program, script, purpose, Shortcuts::ALL, usize::MAX)?;
    Ok(code.ok_or("too many ops")?)
}

fn optimised(lines: &str, purpose: Purpose, shortcuts: Shortcuts) -> Result<Code> {
    let mut code = written(lines, purpose)?;
    code.optimise(Keep::Results, shortcuts, usize::MAX);
    Ok(code)
}

#[test]
fn code_that_explains_itself_has_traces_and_every_check() -> Result<()> {
    insta::assert_snapshot!(written(ONE_HIT, Purpose::Explain)?);
    Ok(())
}

#[test]
fn narrowing_drops_the_checks_that_a_die_always_passes() -> Result<()> {
    let shortcuts = Shortcuts::ALL.without(Shortcut::Tabulating);
    insta::assert_snapshot!(optimised(ONE_HIT, Purpose::Sample, shortcuts)?);
    Ok(())
}

#[test]
fn arithmetic_on_two_small_numbers_becomes_a_table() -> Result<()> {
    let lines = "let a = 1d2
let b = 1d3
measure mixed = (a * 7 + b * b) % 5";
    insta::assert_snapshot!(optimised(lines, Purpose::Sample, Shortcuts::ALL)?);
    Ok(())
}

#[test]
fn dice_and_the_test_of_them_are_fused_into_one_op() -> Result<()> {
    let lines = "character Ada
if 1d2 + 1d3 >= 4 { hit 1 }
measure hurt";
    insta::assert_snapshot!(optimised(lines, Purpose::Sample, Shortcuts::ALL)?.fused());
    Ok(())
}

#[test]
fn lines_and_loops_are_marked_for_a_driver_that_tries_every_answer() -> Result<()> {
    let lines = "character Ada
repeat 3 {
    repeat until 1d2 == 1 { hit 1 }
}
measure hurt";
    let purpose = Purpose::Solve { counted: true };
    insta::assert_snapshot!(optimised(lines, purpose, Shortcuts::ALL)?);
    Ok(())
}
