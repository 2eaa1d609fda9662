//! Which registers and lists of which sheets a node may write. Seated sheets have none.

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

struct Search<'p> {
    program: &'p Program,
    /// The locals that go through a side, in the loops around the node in hand.
    sides: Vec<(usize, SideId)>,
    called: FxHashSet<(RoutineId, Whom)>,
    found: FxHashSet<(Whom, Storage)>,
}

impl Compiler<'_> {
    pub fn written_by(&self, node: &Node) -> BTreeSet<Written> {
        let mut search = Search {
            program: self.program,
            sides: vec![],
            called: FxHashSet::default(),
            found: FxHashSet::default(),
        };
        search.visit(node, self.site.who.number().map_or(Whom::Nobody, Whom::One));

        let mut written = BTreeSet::new();
        for (whom, storage) in search.found {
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
            Node::Write(place, _) => self.note(whom, storage_at(place)),
            Node::Push(ListRef::Sheet(list), ..) | Node::Empty(ListRef::Sheet(list)) => {
                self.note(whom, [Storage::List(*list)])
            }
            Node::Remake => self.note(whom, self.program.storage_of(Whose::Character)),
            Node::Call(routine, _) => self.call(*routine, whom),
            Node::Event(call) => self.call(self.program.events[call.event].routine, whom),
            _ => {}
        }
        node.children(&mut |child| self.visit(child, whom));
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
        let shared = summary
            .writes
            .iter()
            .filter(|storage| program.is_shared(**storage));
        self.note(whom, shared.chain(&summary.own_writes).copied());
        self.note(Whom::Anyone, summary.others.writes.iter().copied());
    }

    fn note(&mut self, whom: Whom, written: impl IntoIterator<Item = Storage>) {
        self.found
            .extend(written.into_iter().map(|storage| (whom, storage)));
    }
}
