//! What a node reads and writes, and how large it is with its calls written out.

use std::collections::BTreeSet;

use super::{Answers, BinOp, ListId, ListRef, Node, Place, Program, RoutineId, Span};
use crate::model::Whose;

/// A part of a sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Storage {
    Slot(usize),
    List(ListId),
}

/// The parts of a sheet that are read, and those that are written.
#[derive(Clone, Debug, Default)]
pub struct Access {
    pub reads: BTreeSet<Storage>,
    pub writes: BTreeSet<Storage>,
}

#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// On any sheet, or among the shared things.
    pub reads: BTreeSet<Storage>,
    pub writes: BTreeSet<Storage>,
    /// What it writes on the sheet in hand, without naming a character.
    pub own_writes: BTreeSet<Storage>,
    /// What it does on the sheets of characters who are known only in play. The one in hand may be
    /// among them.
    pub others: Access,
    /// Whether it needs to know who is in the game, or who is in hand.
    pub needs_roster: bool,
    /// Its own nodes, with no call written out.
    pub nodes: usize,
    /// Its nodes, with every call and every answer written out.
    pub size: usize,
    /// The places that roll or ask, at each of which a line's answer is written out.
    pub questions: usize,
    pub depth: usize,
    pub loops: bool,
    /// Whether it rolls, or picks at random.
    pub has_chance: bool,
    /// Whether it may fail or refuse, other than by overflow.
    pub may_stop: bool,
    /// The lists that it counts, searches or goes through.
    pub searched: BTreeSet<ListId>,
}

impl Summary {
    pub fn of(node: &Node, program: &Program) -> Self {
        let mut survey = Survey {
            program,
            summary: Self::default(),
            merged: BTreeSet::new(),
            sheet: Visited::InHand,
        };
        survey.visit(node, 0);
        survey.summary
    }
}

fn may_divide_by_zero((op, divisor, _): &(BinOp, Node, Span)) -> bool {
    matches!(op, BinOp::Div | BinOp::DivUp | BinOp::Rem)
        && divisor.constant().is_none_or(|divisor| divisor == 0)
}

struct Survey<'a> {
    program: &'a Program,
    summary: Summary,
    /// The routines whose reads and writes the summary has already.
    merged: BTreeSet<(RoutineId, Visited)>,
    sheet: Visited,
}

/// Whose sheet is in hand where the survey has come to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Visited {
    InHand,
    Named,
    KnownInPlay,
}

impl Survey<'_> {
    fn visit(&mut self, node: &Node, depth: usize) {
        // A name makes no code, and so counts towards no limit.
        if let Node::Named(_, steps) = node {
            return self.visit(steps, depth);
        }
        let summary = &mut self.summary;
        summary.nodes += 1;
        summary.size = summary.size.saturating_add(1);
        summary.depth = summary.depth.max(depth);
        let earlier_questions = summary.questions;

        summary.needs_roster |= matches!(
            node,
            Node::On(..)
                | Node::Who
                | Node::Roster(..)
                | Node::Turns(_)
                | Node::Enrol
                | Node::Unenrol
                | Node::Remake
        );
        match node {
            Node::Read(place) => self.note_reads(storage_at(place)),
            Node::Write(place, _) => self.note_writes(storage_at(place)),
            Node::Scan { first, len, .. } => {
                self.note_reads((*first..first + len).map(Storage::Slot))
            }
            Node::Rows(ListRef::Sheet(list)) | Node::Find(ListRef::Sheet(list), _) => {
                summary.searched.insert(*list);
                self.note_reads([Storage::List(*list)])
            }
            Node::Stop(..) => summary.may_stop = true,
            Node::Math(_, terms) => summary.may_stop |= terms.iter().any(may_divide_by_zero),
            Node::Push(ListRef::Sheet(list), ..) | Node::Empty(ListRef::Sheet(list)) => {
                self.note_writes([Storage::List(*list)])
            }
            Node::Remake => self.note_writes(self.program.storage_of(Whose::Character)),
            Node::Roll(..) => {
                summary.questions = summary.questions.saturating_add(1);
                summary.has_chance = true;
            }
            Node::Ask(_) => summary.questions = summary.questions.saturating_add(1),
            Node::Uniform(..) => summary.has_chance = true,
            Node::Loop(..) | Node::Turns(_) => summary.loops = true,
            Node::Call(routine, _) => self.add_call(*routine, depth),
            Node::Event(call) => self.add_call(self.program.events[call.event].routine, depth),
            _ => {}
        }
        self.visit_children(node, depth + 1);

        if let Node::Line(_, answers, _) = node {
            self.add_answers(answers, self.summary.questions - earlier_questions);
        }
    }

    fn visit_children(&mut self, node: &Node, depth: usize) {
        let outer = self.sheet;
        match node {
            Node::On(who, inner) => {
                self.visit(who, depth);
                self.sheet = Visited::KnownInPlay;
                self.visit(inner, depth);
            }
            Node::As(_, inner) => {
                self.sheet = Visited::Named;
                self.visit(inner, depth);
            }
            _ => node.children(&mut |child| self.visit(child, depth)),
        }
        self.sheet = outer;
    }

    fn note_reads(&mut self, read: impl IntoIterator<Item = Storage>) {
        for storage in read {
            self.summary.reads.insert(storage);
            if self.sheet == Visited::KnownInPlay && !self.program.is_shared(storage) {
                self.summary.others.reads.insert(storage);
            }
        }
    }

    fn note_writes(&mut self, written: impl IntoIterator<Item = Storage>) {
        for storage in written {
            self.summary.writes.insert(storage);
            match self.sheet {
                _ if self.program.is_shared(storage) => false,
                Visited::InHand => self.summary.own_writes.insert(storage),
                Visited::KnownInPlay => self.summary.others.writes.insert(storage),
                Visited::Named => false,
            };
        }
    }

    fn add_call(&mut self, routine: RoutineId, depth: usize) {
        let called = &self.program.routines[routine].summary;
        let summary = &mut self.summary;
        summary.size = summary.size.saturating_add(called.size);
        summary.questions = summary.questions.saturating_add(called.questions);
        summary.depth = summary.depth.max(depth + 1 + called.depth);
        if !self.merged.insert((routine, self.sheet)) {
            return;
        }
        summary.reads.extend(&called.reads);
        summary.writes.extend(&called.writes);
        summary.others.reads.extend(&called.others.reads);
        summary.others.writes.extend(&called.others.writes);
        summary.loops |= called.loops;
        summary.may_stop |= called.may_stop;
        summary.searched.extend(&called.searched);
        summary.has_chance |= called.has_chance;
        summary.needs_roster |= called.needs_roster;
        match self.sheet {
            Visited::InHand => summary.own_writes.extend(&called.own_writes),
            Visited::Named => {}
            Visited::KnownInPlay => {
                self.note_reads(called.reads.iter().copied());
                self.note_writes(called.own_writes.iter().copied());
            }
        }
    }

    /// At worst, the largest of a line's answers is written out at each of its questions.
    fn add_answers(&mut self, answers: &[Answers], questions: usize) {
        let size_of = |answers: &Answers| {
            let given = answers.given.iter();
            let sizes = given.map(|(answer, _)| Summary::of(answer, self.program).size);
            sizes.fold(0, usize::saturating_add)
        };
        let largest = answers.iter().map(size_of).max().unwrap_or(0);
        let written_out = largest.saturating_mul(questions);
        self.summary.size = self.summary.size.saturating_add(written_out);
    }
}

/// All the parts of a sheet that a place might be.
pub fn storage_at(place: &Place) -> impl Iterator<Item = Storage> {
    let slots = match *place {
        Place::Slot(slot) => slot..slot + 1,
        Place::Member { first, len, .. } => first..first + len,
        _ => 0..0,
    };
    let list = match *place {
        Place::Cell {
            list: ListRef::Sheet(list),
            ..
        } => Some(Storage::List(list)),
        _ => None,
    };
    slots.map(Storage::Slot).chain(list)
}
