//! A scenario's code, made within the memory limit.

use harm_dsl::{Scenario, ir::Draft};
use harm_engine::machine::{
    Choices, Code, Keep, Liveness, Purpose, Shortcut, Shortcuts, compile_scenario,
};

use crate::{budget::Budget, unsolved::Unsolved};

/// The most memory that an op takes while the code is still growing.
const OP_BYTES: usize = 220;
const MEGABYTE: usize = 1_000_000;

/// The scenario's code, optimised.
pub(crate) fn compile(
    scenario: &Scenario,
    purpose: Purpose,
    shortcuts: Shortcuts,
    budget: &Budget,
) -> Result<Code, Unsolved> {
    // A trial draws every die that play would, so that no gain in pruning can change what a seed
    // gives.
    let keep = match purpose {
        Purpose::Sample => Keep::DiceAndFaults,
        _ => Keep::Results,
    };
    compile_keeping(keep, scenario, purpose, shortcuts, budget)
}

pub(crate) fn compile_keeping(
    keep: Keep,
    scenario: &Scenario,
    purpose: Purpose,
    shortcuts: Shortcuts,
    budget: &Budget,
) -> Result<Code, Unsolved> {
    let program = scenario.ruleset().program();
    let most_ops = budget.bytes / OP_BYTES;
    let compiled = compile_scenario(program, scenario.script(), purpose, shortcuts, most_ops);
    // The only error is that the code is too long. A sample's may be much shorter.
    let too_long = match purpose {
        Purpose::Sample => Unsolved::Failed,
        _ => Unsolved::TooLarge,
    };
    let Some(mut code) = compiled.map_err(too_long)? else {
        return Err(too_much_code(scenario, budget.bytes));
    };

    let needed = code.bytes() + Liveness::bytes(&code);
    let Ok(left) = budget.less(needed) else {
        return Err(too_much_code(scenario, needed));
    };
    code.optimise(keep, shortcuts, left.bytes);
    if let Purpose::Solve { counted } = purpose
        && shortcuts.takes(Shortcut::LateRolls)
    {
        // Only best play keeps the round in the state.
        let choices = if counted {
            Choices::Fixed
        } else {
            Choices::Free
        };
        code.put_off_rolls(choices, shortcuts, left.bytes);
    }
    code.ops.shrink_to_fit();
    code.sites.shrink_to_fit();
    Ok(code)
}

/// For when the limit is met before any state is explored.
pub(super) fn too_much_code(scenario: &Scenario, needed_bytes: usize) -> Unsolved {
    let script = scenario.script();
    let message = format!(
        "this is too large for the memory limit: its characters and lines alone need over {} MB",
        needed_bytes / MEGABYTE
    );
    let help = "use fewer characters, write what repeats as a `repeat`, or raise the limit \
        of `harm odds` with `--memory`";
    let last_line = script.statements.last().map(|last| last.span);
    let draft = Draft::new(last_line.unwrap_or_default(), message).help(help);
    Unsolved::TooLarge(draft.into_error(&script.sources))
}
