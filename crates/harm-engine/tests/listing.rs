//! The machine's code for small scenarios, as listings. Each shows what one stage makes of it.

use harm_engine::{
    LoadOptions, Scenario, Source,
    machine::{Code, Keep, Purpose, Shortcut, Shortcuts, compile_scenario},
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

/// The listing, with registers numbered by first appearance. Their true numbers depend on how many
/// locals the core happens to use.
fn listing(code: &Code) -> String {
    let whole = code.to_string();
    let mut registers = vec![];
    let mut text = String::new();
    for piece in whole.split_inclusive(|c: char| !c.is_alphanumeric()) {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        let number = word.strip_prefix('r').map(str::parse::<u32>);
        let Some(Ok(register)) = number else {
            text += piece;
            continue;
        };
        if !registers.contains(&register) {
            registers.push(register);
        }
        let earlier = registers.iter().take_while(|known| **known != register);
        text += &format!("r{}{}", earlier.count(), &piece[word.len()..]);
    }
    text
}

#[test]
fn code_that_explains_itself_keeps_its_traces() -> Result<()> {
    let code = optimised(ONE_HIT, Purpose::Explain, Shortcuts::ALL)?;
    insta::assert_snapshot!(listing(&code));
    Ok(())
}

#[test]
fn constants_are_folded_while_code_is_written() -> Result<()> {
    let code = written("let a = 2 * 3\nmeasure sum = a + 1d4", Purpose::Sample)?;
    insta::assert_snapshot!(listing(&code));
    Ok(())
}

#[test]
fn narrowing_drops_the_checks_that_a_die_always_passes() -> Result<()> {
    let shortcuts = Shortcuts::ALL.without(Shortcut::Tabulating);
    let code = optimised(ONE_HIT, Purpose::Sample, shortcuts)?;
    insta::assert_snapshot!(listing(&code));
    Ok(())
}

#[test]
fn arithmetic_on_two_small_numbers_becomes_a_table() -> Result<()> {
    let lines = "let a = 1d2
let b = 1d3
measure mixed = a * 7 + b * b";
    let code = optimised(lines, Purpose::Sample, Shortcuts::ALL)?;
    insta::assert_snapshot!(listing(&code));
    Ok(())
}

#[test]
fn dice_and_the_test_of_them_are_fused_into_one_op() -> Result<()> {
    let lines = "character Ada
if 1d2 + 1d3 >= 4 { hit 1 }
measure hurt";
    let code = optimised(lines, Purpose::Sample, Shortcuts::ALL)?.fused();
    insta::assert_snapshot!(listing(&code));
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
    let code = optimised(lines, purpose, Shortcuts::ALL)?;
    insta::assert_snapshot!(listing(&code));
    Ok(())
}
