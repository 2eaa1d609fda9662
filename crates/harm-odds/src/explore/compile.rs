//! A scenario's code, made within the memory limit.

use harm_dsl::{Scenario, ir::Draft};
use harm_engine::machine::{Code, Purpose, Shortcuts, compile_scenario};

use crate::{Unsolved, weight::Budget};

/// The most memory that an op takes while the code is still growing.
const OP_BYTES: usize = 220;

pub(crate) fn compile(
    scenario: &Scenario,
    purpose: Purpose,
    shortcuts: Shortcuts,
    budget: &Budget,
) -> Result<Code, Unsolved> {
    let program = scenario.ruleset().program();
    let code = compile_scenario(
        program,
        scenario.script(),
        purpose,
        shortcuts,
        budget.bytes / OP_BYTES,
    );
    let mut code = code
        .map_err(Unsolved::Failed)?
        .ok_or_else(|| too_much_code(scenario, budget.bytes))?;
    let needed = code.bytes() + code.liveness_bytes();
    let left = budget
        .less(needed)
        .map_err(|_| too_much_code(scenario, needed))?;
    // A trial draws every die that play would, so that no gain in pruning can change what a seed gives.
    code.optimise(purpose == Purpose::Sample, shortcuts, left.bytes);
    code.ops.shrink_to_fit();
    code.sites.shrink_to_fit();
    Ok(code)
}

/// For when the limit is met before any state is explored. `needed` is in bytes.
pub(super) fn too_much_code(scenario: &Scenario, needed: usize) -> Unsolved {
    let script = scenario.script();
    let message = format!(
        "this is too large for the memory limit: its characters and lines alone need over {} MB",
        needed / 1_000_000
    );
    let span = script
        .statements
        .last()
        .map(|last| last.span)
        .unwrap_or_default();
    let help = "use fewer characters, write what repeats as a `repeat`, or raise the limit of `harm odds` with `--memory`";
    Unsolved::TooLarge(
        Draft::new(span, message)
            .help(help)
            .into_error(&script.sources),
    )
}
