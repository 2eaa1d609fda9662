//! What a node reads and writes, and how large it is with its calls written out.

use std::collections::BTreeSet;

use super::{Answers, ListRef, Node, Place, Program};

/// A part of a sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Storage {
    Slot(usize),
    List(usize),
}

#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub reads: BTreeSet<Storage>,
    pub writes: BTreeSet<Storage>,
    /// Its own nodes, with no call written out.
    pub nodes: usize,
    pub size: usize,
    /// The places that roll or ask, at each of which a line's answer is written out.
    pub questions: usize,
    pub depth: usize,
    pub loops: bool,
}

impl Summary {
    pub fn of(node: &Node, program: &Program) -> Self {
        let mut summary = Self::default();
        summary.add(node, program, 0, &mut BTreeSet::new());
        summary
    }

    fn add(&mut self, node: &Node, program: &Program, depth: usize, merged: &mut BTreeSet<usize>) {
        (self.nodes, self.size) = (self.nodes + 1, self.size.saturating_add(1));
        self.questions = self
            .questions
            .saturating_add(matches!(node, Node::Roll { .. } | Node::Ask(_)).into());
        let questions = self.questions;
        self.depth = self.depth.max(depth);
        let called = match node {
            Node::Call(routine, _) => Some(*routine),
            Node::Event(call) => Some(program.events[call.event].routine),
            _ => None,
        };
        if let Some(routine) = called {
            let inner = &program.routines[routine].summary;
            self.size = self.size.saturating_add(inner.size);
            self.questions = self.questions.saturating_add(inner.questions);
            self.depth = self.depth.max(depth + 1 + inner.depth);
            if merged.insert(routine) {
                self.reads.extend(&inner.reads);
                self.writes.extend(&inner.writes);
                self.loops |= inner.loops;
            }
        }
        match node {
            Node::Read(place) => note(&mut self.reads, place),
            Node::Write(place, _) => note(&mut self.writes, place),
            Node::Scan { first, len, .. } => {
                self.reads.extend((*first..first + len).map(Storage::Slot))
            }
            Node::Rows(ListRef::Sheet(list)) | Node::Find(ListRef::Sheet(list), _) => {
                self.reads.insert(Storage::List(*list));
            }
            Node::Push(ListRef::Sheet(list), ..) | Node::Empty(ListRef::Sheet(list)) => {
                self.writes.insert(Storage::List(*list));
            }
            Node::Loop(..) => self.loops = true,
            _ => {}
        }
        node.children(&mut |child| self.add(child, program, depth + 1, merged));
        if let Node::Line(_, answers, _) = node {
            let size = |answers: &Answers| {
                answers.given.iter().fold(0, |size, (given, _)| {
                    Self::of(given, program).size.saturating_add(size)
                })
            };
            let largest = answers.iter().map(size).max().unwrap_or(0);
            self.size = self
                .size
                .saturating_add(largest.saturating_mul(self.questions - questions));
        }
    }
}

fn note(set: &mut BTreeSet<Storage>, place: &Place) {
    match place {
        Place::Slot(slot) => set.extend([Storage::Slot(*slot)]),
        Place::Member { first, len, .. } => set.extend((*first..first + len).map(Storage::Slot)),
        Place::Cell {
            list: ListRef::Sheet(list),
            ..
        } => set.extend([Storage::List(*list)]),
        _ => {}
    }
}
