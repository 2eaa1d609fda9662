//! The bounds that keep any input from exhausting time, memory or the stack.

use serde::{Deserialize, Serialize};

/// How much a ruleset or scenario may ask for. The defaults are far above real use.
///
/// Start from [`Limits::default`] and change the fields that you need. Raising `nesting` needs a
/// stack larger than 1 MB.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes in one file.
    pub file_size: usize,
    /// Bytes in a ruleset, with all that it extends.
    pub ruleset_size: usize,
    /// Lines in a scenario, less blank ones and comments.
    pub scenario_length: usize,
    /// Brackets or blocks inside one another. It also bounds chains of rules that use one another.
    pub nesting: usize,
    /// Characters in one expression or line, less single spaces, comments and quoted text.
    pub expression_length: usize,
    /// Bytes in a name that a ruleset declares.
    pub name_length: usize,
    /// Bytes in a text that can be kept on a sheet.
    pub text_length: usize,
    /// Dice in one roll.
    pub dice: usize,
    /// Entries in a list, rows in a table, options in a choice, and characters in a scenario.
    pub list_length: usize,
    /// Rulesets in one chain of `extends`.
    pub extends_depth: usize,
    /// Rules that may fire, one after another, from one event.
    pub cascade: usize,
    /// The size of a rule or line once all that it uses is written out in it.
    pub rule_size: usize,
    /// Steps in checking one ruleset or scenario.
    pub load_steps: u64,
    /// Steps in one event.
    pub event_steps: u64,
    /// Steps in one playing of a scenario, or in one wait.
    pub scenario_steps: u64,
    /// Explained steps in the trace of one scenario, event or wait.
    pub trace_length: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            file_size: 8_000_000,
            ruleset_size: 1_000_000,
            scenario_length: 250_000,
            nesting: 32,
            expression_length: 10_000,
            name_length: 200,
            text_length: 10_000,
            dice: 1_000,
            list_length: 1_000,
            extends_depth: 16,
            cascade: 1_000,
            rule_size: 2_000_000,
            load_steps: 12_000_000,
            event_steps: 10_000_000,
            scenario_steps: 1_000_000_000,
            trace_length: 1_000_000,
        }
    }
}

impl Limits {
    /// How deep an expression or a block may be once the values and rules that it uses are written
    /// out in it.
    pub(crate) fn unfolded_nesting(&self) -> usize {
        self.nesting.saturating_mul(4)
    }
}
