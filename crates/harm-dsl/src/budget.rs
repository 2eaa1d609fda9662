//! Holds loading to the limits on depth and on work.
//!
//! A short file can ask for a great deal, since much is written out again at each use. So whatever
//! copies or searches a list that a ruleset can make long must be charged for. Resolving and
//! lowering draw on one budget.

use std::cell::Cell;

use crate::{
    error::{Checked, Draft, Problems, Reported},
    limits::Limits,
    source::Span,
};

/// A move, a choice or armour takes the stack of this many more levels than a block does.
pub(crate) const LEVELS_OF_A_DECLARATION: usize = 7;

pub(crate) struct Budget {
    /// A step is about one node kept, or a microsecond.
    steps: Cell<u64>,
    is_spent: bool,
    depth: usize,
    limits: Limits,
    /// How to ask for less work.
    advice: &'static str,
}

impl Budget {
    pub fn for_ruleset(limits: &Limits) -> Self {
        let advice = "a move, a choice or armour is written out again wherever it is used. A \
                      procedure is not";
        Self::new(limits, advice)
    }

    pub fn for_scenario(limits: &Limits) -> Self {
        let advice = "use fewer characters, or write what repeats as a `repeat`";
        Self::new(limits, advice)
    }

    fn new(limits: &Limits, advice: &'static str) -> Self {
        Self {
            steps: Cell::new(0),
            is_spent: false,
            depth: 0,
            limits: limits.clone(),
            advice,
        }
    }

    /// Counts work that is being done. The next [`afford`](Self::afford) notices if it was too much.
    pub fn charge(&self, steps: usize) {
        self.steps.update(|done| done.saturating_add(steps as u64));
    }

    /// Whether loading may go on.
    pub fn afford(&mut self, span: Span, problems: &mut Problems) -> Checked<()> {
        if self.is_spent || problems.is_full() {
            return Err(Reported);
        }
        let most = self.limits.load_steps;
        if self.steps.get() <= most {
            return Ok(());
        }
        self.is_spent = true;
        let what = "by here there is too much to check";
        problems.fail(Draft::limit(span, what, "load_steps", most).help(self.advice))
    }

    /// Goes one level deeper, if that is allowed. [`come_up`](Self::come_up) must follow.
    pub fn try_going_down(&mut self, span: Span, problems: &mut Problems) -> Checked<()> {
        if self.depth >= self.limits.unfolded_nesting() {
            return problems.fail(self.too_deep(span));
        }
        self.charge(1);
        self.afford(span, problems)?;
        self.go_down(1);
        Ok(())
    }

    pub fn go_down(&mut self, levels: usize) {
        self.depth += levels;
    }

    pub fn come_up(&mut self, levels: usize) {
        self.depth -= levels;
    }

    pub fn too_deep(&self, span: Span) -> Draft {
        let what = "this rests on too long a chain of other rules";
        Draft::limit(span, what, "nesting", self.limits.nesting)
            .help("have fewer values, procedures, choices and moves stand one on another")
    }
}
