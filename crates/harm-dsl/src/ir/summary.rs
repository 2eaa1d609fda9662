//! What a node reads and writes, and how large it is with its calls written out.

use std::collections::BTreeSet;

use super::{Answers, ListId, ListRef, Node, Place, Program, RoutineId};

/// A part of a sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Storage {
    Slot(usize),
    List(ListId),
}

#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub reads: BTreeSet<Storage>,
    pub writes: BTreeSet<Storage>,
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
}

impl Summary {
    pub fn of(node: &Node, program: &Program) -> Self {
        let mut survey = Survey {
            program,
            summary: Self::default(),
            merged: BTreeSet::new(),
        };
        survey.visit(node, 0);
        survey.summary
    }
}

struct Survey<'a> {
    program: &'a Program,
    summary: Summary,
    /// The routines whose reads and writes the summary has already.
    merged: BTreeSet<RoutineId>,
}

impl Survey<'_> {
    fn visit(&mut self, node: &Node, depth: usize) {
        let summary = &mut self.summary;
        summary.nodes += 1;
        summary.size = summary.size.saturating_add(1);
        summary.depth = summary.depth.max(depth);
        let earlier_questions = summary.questions;

        match node {
            Node::Read(place) => summary.reads.extend(storage_at(place)),
            Node::Write(place, _) => summary.writes.extend(storage_at(place)),
            Node::Scan { first, len, .. } => {
                summary
                    .reads
                    .extend((*first..first + len).map(Storage::Slot));
            }
            Node::Rows(ListRef::Sheet(list)) | Node::Find(ListRef::Sheet(list), _) => {
                summary.reads.insert(Storage::List(*list));
            }
            Node::Push(ListRef::Sheet(list), ..) | Node::Empty(ListRef::Sheet(list)) => {
                summary.writes.insert(Storage::List(*list));
            }
            Node::Roll(..) => {
                summary.questions = summary.questions.saturating_add(1);
                summary.has_chance = true;
            }
            Node::Ask(_) => summary.questions = summary.questions.saturating_add(1),
            Node::Uniform(..) => summary.has_chance = true,
            Node::Loop(..) => summary.loops = true,
            Node::Call(routine, _) => self.add_call(*routine, depth),
            Node::Event(call) => self.add_call(self.program.events[call.event].routine, depth),
            _ => {}
        }
        node.children(&mut |child| self.visit(child, depth + 1));

        if let Node::Line(_, answers, _) = node {
            self.add_answers(answers, self.summary.questions - earlier_questions);
        }
    }

    fn add_call(&mut self, routine: RoutineId, depth: usize) {
        let called = &self.program.routines[routine].summary;
        let summary = &mut self.summary;
        summary.size = summary.size.saturating_add(called.size);
        summary.questions = summary.questions.saturating_add(called.questions);
        summary.depth = summary.depth.max(depth + 1 + called.depth);
        if self.merged.insert(routine) {
            summary.reads.extend(&called.reads);
            summary.writes.extend(&called.writes);
            summary.loops |= called.loops;
            summary.has_chance |= called.has_chance;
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
fn storage_at(place: &Place) -> impl Iterator<Item = Storage> {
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
