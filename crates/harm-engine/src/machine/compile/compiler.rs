//! The state of the walk that writes code.

use std::sync::Arc;

use harm_dsl::ir::{Answers, Cast, ListRef, Measure, Program, ResultId, RosterQuery, Span, TiVec};
use rustc_hash::FxHashMap;

use super::{
    causes::Inquiry,
    events::Refusals,
    facts::{Facts, Operand},
    passing::Times,
    purpose::Purpose,
};
use crate::machine::{
    code::{Code, SheetAt, Site},
    op::{ListReg, Reg},
    shortcuts::{Shortcut, Shortcuts},
    time_bound::TimeBound,
};

pub(super) struct Compiler<'a> {
    pub program: &'a Program,
    pub purpose: Purpose,
    pub shortcuts: Shortcuts,
    /// Past this many ops the code will be thrown away, so no more of it is written.
    pub most_ops: usize,
    pub code: Code,

    /// What is known where the next op will go. `None` if no play can reach there.
    pub facts: Option<Facts>,
    /// Where the next op comes from.
    pub site: Site,

    /// By value.
    pub constants: FxHashMap<i64, Reg>,
    pub globals: FxHashMap<usize, Reg>,
    /// By character.
    pub sheets: FxHashMap<usize, SheetAt>,
    /// By character: the sheet that they were made with, in a whole scenario that resets some.
    pub made_sheets: FxHashMap<usize, SheetAt>,
    /// Where the seat in hand starts, in seated code.
    pub seat: Option<Operand>,
    /// The characters by the line in hand. Only a whole scenario knows them.
    pub cast: Option<Cast>,
    /// That roster's answer to a query, for each character.
    pub roster_tables: FxHashMap<RosterQuery, Arc<[i64]>>,
    pub scratch_lists: FxHashMap<ScratchList, ListReg>,
    /// In order. Each is set once in a line, and used again by the next line.
    pub temps: Vec<Reg>,
    pub temps_used: usize,
    /// Those of the routine or line in hand.
    pub locals: Vec<Reg>,
    /// Those of the event in hand.
    pub results: TiVec<ResultId, Reg>,

    /// The loops that enclose the next op, outermost first.
    pub loops: Vec<OpenLoop>,
    /// Where a refusal goes, on a line that allows one.
    pub refusal: Option<Refusals>,
    /// The answers that the line in hand gives.
    pub answers: Vec<LineAnswers<'a>>,
    /// The line's own locals, which are the ones that its answers see.
    pub line_locals: Vec<Reg>,

    /// Those of a whole scenario, unless it is compiled for coverage.
    pub measures: &'a [Measure],
    /// If one of them tells its cause.
    pub inquiry: Option<Inquiry<'a>>,
    /// While that one is being looked at in mid-play: where to go if it has no value yet.
    pub no_value: Option<Label>,

    /// The span of the scenario's last outermost `repeat`.
    pub last_loop: Option<Span>,
    /// The rounds after which that loop's `until` stopped it. Only for a whole scenario.
    pub stopped_at: Option<Reg>,
    /// For `measure rounds` in marked code: the count, or absent where the driver kept it.
    pub tally: Option<Reg>,
    /// The time that can pass in the code since a line last ended.
    pub time_in_line: TimeBound,
    pub times: Times,
}

/// A place further on, which jumps are waiting to learn.
#[derive(Default)]
pub(super) struct Label {
    pub jumps: Vec<usize>,
    /// What all of those jumps know.
    pub facts: Option<Facts>,
}

pub(super) struct OpenLoop {
    pub head: u32,
    pub exit: Label,
}

/// A line's answers to one question.
#[derive(Clone, Copy)]
pub(super) struct LineAnswers<'a> {
    pub answers: &'a Answers,
    /// Holds how many of them have been used.
    pub used: Reg,
}

/// A list that is on no sheet.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ScratchList {
    /// One that the core names: a pool, the given faces or the offers.
    Core(ListRef),
    /// A sheet's list as it was before an event that may be refused.
    Backup(ListReg),
}

impl<'a> Compiler<'a> {
    pub fn new(program: &'a Program, purpose: Purpose, shortcuts: Shortcuts) -> Self {
        let limits = &program.limits;
        let code = Code {
            most_dice: i64::try_from(limits.dice).unwrap_or(i64::MAX),
            most_rows: limits.list_length,
            event_steps: i64::try_from(limits.event_steps).unwrap_or(i64::MAX),
            ..Code::default()
        };
        let facts = if shortcuts.takes(Shortcut::Folding) {
            Facts::new()
        } else {
            Facts::never_learning()
        };
        Self {
            program,
            purpose,
            shortcuts,
            most_ops: usize::MAX,
            code,
            facts: Some(facts),
            site: Site::default(),
            constants: FxHashMap::default(),
            globals: FxHashMap::default(),
            sheets: FxHashMap::default(),
            made_sheets: FxHashMap::default(),
            seat: None,
            cast: None,
            roster_tables: FxHashMap::default(),
            scratch_lists: FxHashMap::default(),
            temps: vec![],
            temps_used: 0,
            locals: vec![],
            results: TiVec::new(),
            loops: vec![],
            refusal: None,
            answers: vec![],
            line_locals: vec![],
            measures: &[],
            inquiry: None,
            no_value: None,
            last_loop: None,
            stopped_at: None,
            tally: None,
            time_in_line: TimeBound::default(),
            times: Times::Once,
        }
    }
}
