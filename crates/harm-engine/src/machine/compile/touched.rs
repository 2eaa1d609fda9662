//! Which parts of which sheets a node may write, or read.

use std::collections::BTreeSet;

use harm_dsl::ir::{
    CastId, Crowd, ListRef, Node, Place, Program, RoutineId, SideId, Storage, Whose, storage_at,
};
use rustc_hash::FxHashSet;

use super::compiler::Compiler;

/// One part of a character's sheet, or with no character, of the table's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Written {
    pub who: Option<usize>,
    pub storage: Storage,
}

/// Whose sheet may be in hand where a search has come to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Whom {
    Nobody,
    One(usize),
    OnSide(SideId),
    Anyone,
}

/// The parts of sheets that a node may read.
pub(super) struct Reads(FxHashSet<(Whom, Storage)>);

impl Reads {
    pub fn of(node: &Node, program: &Program) -> Self {
        Self(Search::through(node, Whom::Nobody, Touch::Read, program))
    }

    /// Whether they may be on the sheets of more than one character.
    pub fn are_of_several(&self) -> bool {
        let mut whose = self
            .0
            .iter()
            .map(|(whom, _)| *whom)
            .filter(|whom| *whom != Whom::Nobody);
        match whose.next() {
            Some(first @ Whom::One(_)) => whose.any(|other| other != first),
            first => first.is_some(),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Touch {
    Read,
    Write,
}

struct Search<'p> {
    program: &'p Program,
    wanted: Touch,
    /// The locals that go through a side, in the loops around the node in hand.
    sides: Vec<(usize, SideId)>,
    called: FxHashSet<(RoutineId, Whom)>,
    found: FxHashSet<(Whom, Storage)>,
}

impl Compiler<'_> {
    /// Whether this part of the sheet in hand may be one of `reads`.
    pub fn may_be_among(&self, reads: &Reads, storage: Storage) -> bool {
        let in_hand = self
            .site
            .who
            .number()
            .filter(|_| !self.program.is_shared(storage));
        let may_be_in_hand = |whom: Whom| match (whom, in_hand.zip(self.cast.as_ref())) {
            (Whom::One(one), Some((who, _))) => one == who,
            (Whom::OnSide(side), Some((who, cast))) => {
                cast.roster.has_side(side)
                    && cast
                        .roster
                        .members_of(side)
                        .any(|member| member.position() == who)
            }
            _ => true,
        };
        reads
            .0
            .iter()
            .any(|&(whom, read)| read == storage && may_be_in_hand(whom))
    }

    /// The registers and lists that a node may write. Seated sheets have none.
    pub fn written_by(&self, node: &Node) -> BTreeSet<Written> {
        let in_hand = self.site.who.number().map_or(Whom::Nobody, Whom::One);
        let mut written = BTreeSet::new();
        for (whom, storage) in Search::through(node, in_hand, Touch::Write, self.program) {
            let characters = match whom {
                _ if self.program.is_shared(storage) => {
                    written.insert(Written { who: None, storage });
                    continue;
                }
                _ if self.code.seating.is_some() => continue,
                Whom::Nobody => continue,
                Whom::One(who) => vec![CastId::at(who)],
                Whom::OnSide(side) => self.members_of(Crowd::Side(side)),
                Whom::Anyone => self.everyone(),
            };
            written.extend(characters.into_iter().map(|who| Written {
                who: Some(who.position()),
                storage,
            }));
        }
        written
    }
}

impl Search<'_> {
    fn through(
        node: &Node,
        in_hand: Whom,
        wanted: Touch,
        program: &Program,
    ) -> FxHashSet<(Whom, Storage)> {
        let mut search = Search {
            program,
            wanted,
            sides: vec![],
            called: FxHashSet::default(),
            found: FxHashSet::default(),
        };
        search.visit(node, in_hand);
        search.found
    }
    fn visit(&mut self, node: &Node, whom: Whom) {
        match node {
            Node::As(who, inner) => return self.visit(inner, Whom::One(*who)),
            Node::On(who, inner) => {
                self.visit(who, whom);
                return self.visit(inner, self.whoever_is_in(who));
            }
            Node::Turns(turns) if let Crowd::Side(side) = turns.crowd => {
                self.sides.push((turns.local, side));
                self.visit(&turns.body, whom);
                self.sides.pop();
                return;
            }
            Node::Call(routine, _) => self.call(*routine, whom),
            Node::Event(call) => self.call(self.program.events[call.event].routine, whom),
            _ if self.wanted == Touch::Read => self.note_read(node, whom),
            _ => self.note_write(node, whom),
        }
        node.children(&mut |child| self.visit(child, whom));
    }

    fn note_read(&mut self, node: &Node, whom: Whom) {
        match node {
            Node::Read(place) => self.note(whom, storage_at(place)),
            Node::Scan { first, len, .. } => {
                self.note(whom, (*first..first + len).map(Storage::Slot))
            }
            Node::Rows(ListRef::Sheet(list)) | Node::Find(ListRef::Sheet(list), _) => {
                self.note(whom, [Storage::List(*list)])
            }
            _ => {}
        }
    }

    fn note_write(&mut self, node: &Node, whom: Whom) {
        match node {
            Node::Write(place, _) => self.note(whom, storage_at(place)),
            Node::Push(ListRef::Sheet(list), ..) | Node::Empty(ListRef::Sheet(list)) => {
                self.note(whom, [Storage::List(*list)])
            }
            Node::Remake => self.note(whom, self.program.storage_of(Whose::Character)),
            _ => {}
        }
    }

    fn whoever_is_in(&self, who: &Node) -> Whom {
        let is_its_local =
            |local: usize| matches!(who, Node::Read(Place::Local(own)) if *own == local);
        let side = self.sides.iter().rfind(|(local, _)| is_its_local(*local));
        side.map_or(Whom::Anyone, |(_, side)| Whom::OnSide(*side))
    }

    fn call(&mut self, routine: RoutineId, whom: Whom) {
        if !self.called.insert((routine, whom)) {
            return;
        }
        let program = self.program;
        let summary = &program.routines[routine].summary;
        if self.wanted == Touch::Read {
            self.note(whom, summary.reads.iter().copied());
            return self.note(Whom::Anyone, summary.others.reads.iter().copied());
        }
        let shared = summary
            .writes
            .iter()
            .filter(|storage| program.is_shared(**storage));
        self.note(whom, shared.chain(&summary.own_writes).copied());
        self.note(Whom::Anyone, summary.others.writes.iter().copied());
    }

    fn note(&mut self, whom: Whom, touched: impl IntoIterator<Item = Storage>) {
        self.found
            .extend(touched.into_iter().map(|storage| (whom, storage)));
    }
}
