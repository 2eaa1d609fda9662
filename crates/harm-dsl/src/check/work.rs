//! Holds the checker to the limits on depth, size and work.
//!
//! A short file can ask for a great deal, since much is checked again at each use. So whatever
//! copies or searches a list that a ruleset can make long must be charged for.

use std::cell::Cell;

use super::Checker;
use crate::{
    error::{Checked, Draft, Reported},
    ir::{Node, Span, Summary},
};

/// The steps taken so far. A step is about one node kept, or a microsecond.
#[derive(Default)]
pub(super) struct Work {
    steps: Cell<u64>,
    is_over: bool,
}

impl Checker<'_> {
    /// Counts work that is being done. The next [`afford`](Self::afford) notices if it was too much.
    pub(super) fn charge(&self, steps: usize) {
        self.work
            .steps
            .update(|done| done.saturating_add(steps as u64));
    }

    /// Whether checking may go on.
    pub(super) fn afford(&mut self, span: Span) -> Checked<()> {
        if self.work.is_over || self.problems.is_full() {
            return Err(Reported);
        }
        if self.work.steps.get() <= self.limits.load_steps {
            return Ok(());
        }
        self.work.is_over = true;
        let help = match self.script {
            Some(_) => "use fewer characters, or write what repeats as a `repeat`",
            None => {
                "a move, a choice or armour is written out again wherever it is used. A procedure is not"
            }
        };
        let what = "by here there is too much to check";
        self.fail(Draft::limit(span, what, "load_steps", self.limits.load_steps).help(help))
    }

    /// Runs one level deeper.
    pub(super) fn nested<T>(
        &mut self,
        span: Span,
        check: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        if self.depth >= self.limits.unfolded_nesting() {
            return Err(self.too_deep(span));
        }
        // A name is looked for in each of these in turn.
        let (program, declared) = (&self.program, &self.declared);
        let sheet = program.sets.len()
            + program.fields.len()
            + program.windows.len()
            + program.results.len();
        let rules = program.events.len()
            + program.questions.len()
            + declared.actions.len()
            + declared.armour.len();
        let inline = declared.moves.len() + declared.choices.len() + self.frame.bindings.len();
        self.charge(2 + (sheet + rules + inline) / 32);
        self.afford(span)?;
        self.depth += 1;
        let checked = check(self);
        self.depth -= 1;
        checked
    }

    /// Checks a move, a choice or armour in place, which takes the stack of several levels.
    pub(super) fn in_place<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        const LEVELS: usize = 7;
        self.depth += LEVELS;
        let checked = self.in_declaration(check);
        self.depth -= LEVELS;
        checked
    }

    /// Takes the measure of a finished routine or line.
    pub(super) fn measured(&mut self, node: &Node, span: Span) -> Checked<Summary> {
        let summary = Summary::of(node, &self.program);
        self.charge(summary.nodes + (summary.reads.len() + summary.writes.len()) / 4);
        self.afford(span)?;
        // One level of a rule lowers to a few levels of the core.
        if summary.depth > self.limits.unfolded_nesting().saturating_mul(3) {
            return Err(self.too_deep(span));
        }
        self.within_size(
            summary.size,
            "this is too large once all that it uses is written out",
            span,
        )
        .map(|()| summary)
    }

    /// The work of showing one sheet: all that it works out, and all the words on it.
    pub(super) fn sheet_size(&self) -> usize {
        let program = &self.program;
        let bounds = program
            .field_members()
            .flat_map(|(field, _)| [field.min, field.max]);
        let rooms = program
            .lists
            .iter()
            .flat_map(|list| &list.levels)
            .map(|(_, room)| *room);
        let values = program
            .values
            .iter()
            .map(|value| value.routine)
            .chain(program.events.iter().map(|event| event.gate));
        let routines = bounds
            .chain(rooms)
            .flatten()
            .chain(values)
            .map(|id| program.routines[id].summary.size);
        let labels = program.fields.iter().map(|field| {
            field.len
                * field
                    .labels
                    .iter()
                    .map(|label| 1 + label.len() / 64)
                    .sum::<usize>()
        });
        // The first few columns are free, so that ordinary lists leave room for every character allowed.
        let columns = program
            .lists
            .iter()
            .map(|list| list.width)
            .sum::<usize>()
            .saturating_sub(10);
        routines.chain(labels).fold(
            columns.saturating_mul(self.limits.list_length),
            usize::saturating_add,
        )
    }

    pub(super) fn within_size(&mut self, size: usize, what: &str, span: Span) -> Checked<()> {
        // A scenario's block holds many events.
        if size
            <= self
                .limits
                .rule_size
                .saturating_mul(if self.script.is_some() { 3 } else { 1 })
        {
            return Ok(());
        }
        let help =
            "each value and procedure counts again at each use. Work it out once, with `let`";
        self.fail(Draft::limit(span, what, "rule_size", self.limits.rule_size).help(help))
    }

    fn too_deep(&mut self, span: Span) -> Reported {
        let draft = Draft::limit(
            span,
            "this rests on too long a chain of other rules",
            "nesting",
            self.limits.nesting,
        );
        self.problems.add(
            draft.help("have fewer values, procedures, choices and moves stand one on another"),
        )
    }
}
