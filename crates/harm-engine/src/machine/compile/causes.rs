//! Keeps track of what last turned a true-or-false measure true.
//!
//! One register holds 0 while the measure is false, and otherwise the number of its cause. After each
//! step that changes something which the measure reads, the measure is *reviewed*: if it is false the
//! register is cleared, and if it has just become true the register is set. Every call is written
//! out in place, so the compiler knows which rule, window, move, choice or event each step is in.
//!
//! The register is part of the state like any other, so solving, sampling and best play need
//! nothing more. It tells states apart only once the measure is true.
//!
//! In mid-play a measure may have no value: it may divide by 0, or name someone who has yet to join.
//! It then counts as false.

use std::sync::Arc;

use harm_dsl::ir::{
    ABSENT, BinOp, CastChange, CastId, Crowd, Node, Place, Point, Program, RosterQuery, Script,
    Sources, Span, Statement, Storage, Summary, Tells, Timer,
};

use super::{
    compiler::{Compiler, Label},
    facts::Operand,
    touched::Reads,
};
use crate::machine::{
    code::add_entry,
    op::{Landmark, Op, Reg},
    shortcuts::Shortcut,
};

/// The cause of what is true as soon as the characters are made.
const FROM_THE_START: &str = "from the start";
/// Every change is reviewed, so this is only a safeguard. It keeps the causes adding up.
const UNKNOWN: &str = "something else";
const NOT_TRUE: Operand = Operand::Const(0);

pub(super) struct Inquiry<'a> {
    /// Holds the cause.
    pub reg: Reg,
    measured: &'a Node,
    locals: usize,
    reads: Reads,
    /// Whether it reads a timer, a `let` or the like, which can change with no step to tell of it.
    reads_untold: bool,
    sources: &'a Sources,
    /// The name of whatever the next op is a step of.
    doing: Arc<str>,
    /// Whether all the lines so far have only made characters.
    is_at_start: bool,
}

impl<'a> Compiler<'a> {
    /// Starts keeping track, if a measure tells its cause.
    pub fn open_inquiry(&mut self, script: &'a Script) {
        let Some(measure) = self.measures.iter().find(|own| own.tells == Tells::Cause) else {
            return;
        };
        let measured = measure.bare_value();
        self.inquiry = Some(Inquiry {
            reg: self.in_own_register(NOT_TRUE),
            measured,
            locals: measure.value.locals,
            reads: Reads::of(measured, self.program),
            reads_untold: reads_untold(measured, self.program),
            sources: &script.sources,
            doing: FROM_THE_START.into(),
            is_at_start: true,
        });
        self.review();
    }

    /// One of a whole scenario's statements.
    pub fn top_line(&mut self, statement: &'a Statement) {
        if let Some(inquiry) = &mut self.inquiry {
            let is_making = matches!(
                statement.change,
                Some(CastChange::Join { .. } | CastChange::Side { .. })
            );
            let is_implied = inquiry.sources.text(statement.span).is_empty();
            inquiry.is_at_start &= is_making || is_implied;
        }
        self.step(&statement.node);
        if statement.change.is_some() {
            self.as_line(statement.span, Self::review);
        }
    }

    /// The body of a line. Where it changes things with no event, the line's own words are the cause.
    pub fn line_body<T>(
        &mut self,
        body: &'a Node,
        span: Span,
        compile: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.as_line(span, |this| {
            let value = compile(this);
            if this.inquiry.is_some() && changes_things_itself(body, this.program) {
                this.review();
            }
            value
        })
    }

    fn as_line<T>(&mut self, span: Span, compile: impl FnOnce(&mut Self) -> T) -> T {
        let words = match &self.inquiry {
            Some(inquiry) if !inquiry.is_at_start => inquiry.sources.text(span),
            _ => return compile(self),
        };
        let heading = words.split(['{', '\n']).next().unwrap_or(words);
        self.doing(heading.trim().into(), compile)
    }

    /// The steps of the rule, window, move, choice or event of this name.
    pub fn named_steps<T>(&mut self, name: &str, compile: impl FnOnce(&mut Self) -> T) -> T {
        if self.inquiry.is_none() {
            return compile(self);
        }
        self.review_untold_change();
        self.doing(name.into(), |this| {
            let value = compile(this);
            this.review_untold_change();
            value
        })
    }

    fn doing<T>(&mut self, mut name: Arc<str>, compile: impl FnOnce(&mut Self) -> T) -> T {
        let mut swap = |this: &mut Self| {
            if let Some(inquiry) = &mut this.inquiry {
                std::mem::swap(&mut inquiry.doing, &mut name);
            }
        };
        swap(self);
        let value = compile(self);
        swap(self);
        value
    }

    /// Reviews the measure, if this point of a trace tells of a change to something that it reads.
    pub fn review_change(&mut self, point: &Point) {
        let Some(inquiry) = &self.inquiry else {
            return;
        };
        let changed: Vec<Storage> = match *point {
            Point::Changed(field) => {
                let field = &self.program.fields[field];
                (field.first..field.first + field.len)
                    .map(Storage::Slot)
                    .collect()
            }
            Point::CellChanged(list, _) | Point::Added(list) | Point::Removed(list) => {
                vec![Storage::List(list)]
            }
            _ => return,
        };
        if changed
            .into_iter()
            .any(|storage| self.may_be_among(&inquiry.reads, storage))
        {
            if self.purpose.is_marked()
                && self.shortcuts.takes(Shortcut::LineOutcomes)
                && inquiry.reads.are_of_several()
            {
                self.emit(Op::Landmark(Landmark::Review));
            }
            self.review();
        }
    }

    pub fn review_untold_change(&mut self) {
        if self
            .inquiry
            .as_ref()
            .is_some_and(|inquiry| inquiry.reads_untold)
        {
            self.review();
        }
    }

    fn review(&mut self) {
        // With the inquiry taken out, nothing inside the measure starts another review.
        let Some(inquiry) = self.inquiry.take() else {
            return;
        };
        if self.facts.is_some() && self.knows_all_named_in(inquiry.measured) {
            let cause = self.number_of_cause(&inquiry.doing);
            let is_false = self.jump_unless_true(&inquiry);
            let mut end = Label::default();
            self.jump_if(BinOp::Ne, Operand::Reg(inquiry.reg), NOT_TRUE, &mut end);
            self.assign(inquiry.reg, cause);
            self.jump(&mut end);
            for label in is_false {
                self.place(label);
            }
            self.assign(inquiry.reg, NOT_TRUE);
            self.place(end);
        }
        self.inquiry = Some(inquiry);
    }

    /// Gives the jumps that are taken if the measure is false, and those for if it has no value.
    fn jump_unless_true(&mut self, inquiry: &Inquiry<'a>) -> [Label; 2] {
        let mark = self.temps_used;
        let locals = self.temps(inquiry.locals);
        let outer = std::mem::replace(&mut self.locals, locals);
        self.no_value = Some(Label::default());

        let mut is_false = Label::default();
        self.test(inquiry.measured, false, &mut is_false);

        self.locals = outer;
        self.retire(mark);
        [is_false, self.no_value.take().unwrap_or_default()]
    }

    /// Whether each character, side and `let` that the node names has been made by now.
    fn knows_all_named_in(&self, node: &Node) -> bool {
        let Some(cast) = &self.cast else {
            return false;
        };
        let mut is_known = match node {
            Node::As(who, _) => CastId::at(*who) < cast.roster.next_id(),
            Node::Read(Place::Global(global)) => self.globals.contains_key(global),
            Node::Roster(RosterQuery::NextOn(side), _) => cast.roster.has_side(*side),
            Node::Turns(turns) if let Crowd::Side(side) = turns.crowd => cast.roster.has_side(side),
            Node::Apart {
                among: Crowd::Side(side),
                ..
            } => cast.roster.has_side(*side),
            _ => true,
        };
        node.children(&mut |child| is_known = is_known && self.knows_all_named_in(child));
        is_known
    }

    fn number_of_cause(&mut self, name: &Arc<str>) -> Operand {
        let causes = &mut self.code.causes;
        let position = match causes.iter().position(|known| known == name) {
            Some(position) => position as u32,
            None => add_entry(causes, name.clone()),
        };
        Operand::Const(i64::from(position) + 1)
    }

    /// The measure's output: its cause, 0 if it is false, or absent if its `given` does not hold.
    pub fn output_cause(&mut self, measure: &'a Statement) {
        self.doing(UNKNOWN.into(), Self::review);
        let Some(inquiry) = self.inquiry.take() else {
            return;
        };
        let value = self.value(&measure.node);
        let output = self.in_own_register(value);
        let mut end = Label::default();
        self.jump_if(BinOp::Eq, value, Operand::Const(ABSENT), &mut end);
        self.assign(output, Operand::Reg(inquiry.reg));
        self.place(end);
        self.code.outputs.push(output);
    }
}

fn reads_untold(measured: &Node, program: &Program) -> bool {
    let holds_a_timer = |storage: &Storage| match *storage {
        Storage::Slot(slot) => slot >= program.field_slots,
        Storage::List(own) => program
            .windows
            .iter()
            .any(|window| matches!(window.timer, Timer::Column { list, .. } if list == own)),
    };
    measured.any(&|node| matches!(node, Node::Read(Place::Global(_))))
        || Summary::of(measured, program)
            .reads
            .iter()
            .any(holds_a_timer)
}

/// Whether a line writes to a sheet or a `let`, and has no event or other line to do so for it.
fn changes_things_itself(body: &Node, program: &Program) -> bool {
    if body.any(&|node| matches!(node, Node::Event(_) | Node::Line(..))) {
        return false;
    }
    body.any(&|node| matches!(node, Node::Write(Place::Global(_), _)))
        || !Summary::of(body, program).writes.is_empty()
}
