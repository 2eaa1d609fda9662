//! Holds lowering to the limits on depth, size and work.

use super::Lowerer;
use crate::{
    budget::LEVELS_OF_A_DECLARATION,
    error::Draft,
    ir::{Node, Program, RoutineId, Summary},
    source::Span,
};

/// One level of a rule lowers to at most this many levels of the core.
const CORE_LEVELS_PER_LEVEL: usize = 3;
/// So many columns are not counted, so that ordinary lists leave room for every character allowed.
const FREE_COLUMNS: usize = 10;
const LABEL_BYTES_PER_STEP: usize = 64;

impl Lowerer<'_> {
    /// Whether lowering may go on. A loop that multiplies its work must ask this on each pass.
    pub(super) fn may_go_on(&mut self, span: Span) -> bool {
        if !self.is_past_a_limit {
            self.is_past_a_limit = self.budget.afford(span, self.problems).is_err();
        }
        !self.is_past_a_limit
    }

    /// Lowers something one level deeper.
    pub(super) fn nested(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> Node) -> Node {
        if self.is_past_a_limit || self.budget.try_going_down(span, self.problems).is_err() {
            self.is_past_a_limit = true;
            return Node::NOTHING;
        }
        let node = lower(self);
        self.budget.come_up(1);
        node
    }

    /// Lowers a move, a choice or armour.
    pub(super) fn in_declaration<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.budget.go_down(LEVELS_OF_A_DECLARATION);
        let lowered = lower(self);
        self.budget.come_up(LEVELS_OF_A_DECLARATION);
        lowered
    }

    /// Takes the measure of a finished routine or line.
    pub(super) fn measured(&mut self, node: &Node, span: Span) -> Summary {
        let summary = Summary::of(node, self.program());
        let storage = summary.reads.len() + summary.writes.len();
        self.budget.charge(summary.nodes + storage / 4);

        let most_depth = self.model.limits.unfolded_nesting();
        if self.may_go_on(span) && summary.depth > most_depth.saturating_mul(CORE_LEVELS_PER_LEVEL)
        {
            self.give_up(self.budget.too_deep(span));
        }
        let what = "this is too large once all that it uses is written out";
        self.check_size(summary.size, what, span);
        summary
    }

    pub(super) fn measure_sheet(&mut self) {
        let size = sheet_size(self.program());
        self.lowered.to_mut().sheet_size = size;
        let what = "this ruleset's sheet is too large to show";
        self.check_size(size, what, self.model.head());
    }

    fn check_size(&mut self, size: usize, what: &str, span: Span) {
        if size > self.most_nodes {
            let help = "each value and procedure counts again at each use. Work it out once, with \
                        `let`";
            let draft = Draft::limit(span, what, "rule_size", self.model.limits.rule_size);
            self.give_up(draft.help(help));
        }
    }

    /// Only the first limit that is passed is reported, since the rest may follow from it.
    fn give_up(&mut self, draft: Draft) {
        if !self.is_past_a_limit {
            self.problems.add(draft);
            self.is_past_a_limit = true;
        }
    }
}

/// The work of showing one sheet: all that it works out, all its words, and its longest lists.
fn sheet_size(program: &Program) -> usize {
    let mut routines: Vec<RoutineId> = vec![];
    let mut words = 0;
    for (field, _) in program.field_members() {
        routines.extend(field.min.into_iter().chain(field.max));
    }
    for field in &program.fields {
        let labels = field.labels.iter();
        let one_member: usize = labels
            .map(|label| 1 + label.len() / LABEL_BYTES_PER_STEP)
            .sum();
        words += field.len * one_member;
    }
    for list in &program.lists {
        routines.extend(list.levels.iter().filter_map(|level| level.room));
    }
    routines.extend(program.values.iter().map(|value| value.routine));
    routines.extend(program.events.iter().map(|event| event.gate));

    let columns: usize = program.lists.iter().map(|list| list.width).sum();
    let cells = columns
        .saturating_sub(FREE_COLUMNS)
        .saturating_mul(program.limits.list_length);
    let sizes = routines.iter().map(|id| program.routines[*id].summary.size);
    sizes.fold(cells.saturating_add(words), usize::saturating_add)
}
