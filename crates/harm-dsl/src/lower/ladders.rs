//! Ladders of slots: finding the level that a new harm lands on.

use typed_index_collections::TiSlice;

use super::{Job, Lowerer, expr::RowOrder, frame::Temp, lists::cell_at, message::Message};
use crate::{
    declare::{Becomes, WhenFull},
    ir::{ABSENT, BinOp, ListRef, Node, Point, Repetition},
    model::{Case, CellId, Expr, LEVEL_CELL, Ladder, ListId, NAME_CELL},
    source::Span,
};

/// One harm on its way up a ladder.
#[derive(Clone, Copy)]
struct Climb {
    list: ListId,
    bottom: i64,
    top: i64,
    span: Span,
    /// The level that it has come to.
    level: Temp,
    /// The row of the entry that has its name already, or -1.
    old: Temp,
}

impl Climb {
    fn level_of(self, row: Temp) -> Node {
        cell_at(self.list, row, LEVEL_CELL).read()
    }

    fn is_a_repeat(self) -> Node {
        self.old.with(BinOp::Ge, 0)
    }

    fn is_past_the_top(self) -> Node {
        self.level.with(BinOp::Gt, self.top)
    }

    fn go_past_the_top(self) -> Node {
        self.level.set(self.top + 1)
    }
}

impl<'a> Lowerer<'a> {
    fn new_climb(
        &mut self,
        id: ListId,
        ladder: &Ladder,
        cells: &TiSlice<CellId, Temp>,
    ) -> Option<Climb> {
        let list = &self.model.lists[id];
        let (bottom, top) = list.bottom_and_top()?;
        Some(Climb {
            list: id,
            bottom,
            top,
            span: list.head,
            level: cells[LEVEL_CELL],
            old: self.temp_for(ladder.old),
        })
    }

    /// Finds the new harm's level. There it does `add`, or else moves the old entry of that name.
    /// Unless it does `add`, it leaves that entry's row in `row`, or absent if there is none.
    pub(super) fn climb(
        &mut self,
        id: ListId,
        ladder: &'a Ladder,
        cells: &TiSlice<CellId, Temp>,
        add: Node,
        row: Temp,
    ) -> Option<Node> {
        let climb = self.new_climb(id, ladder, cells)?;
        let mut steps = vec![
            row.set(ABSENT),
            climb.level.with(BinOp::Lt, climb.bottom).then(Node::Break),
            climb.old.set(-1),
        ];
        if let Some(cases) = &ladder.repeated {
            let name = Box::new(cells[NAME_CELL].get());
            steps.push(climb.old.set(Node::Find(ListRef::Sheet(id), name)));
            let repeat = vec![row.set(climb.old), self.repeated(cases, climb)];
            steps.push(climb.is_a_repeat().then(Node::Block(repeat)));
        }
        steps.push(self.find_room(ladder, climb));

        let past_the_top = vec![row.set(ABSENT), self.steps(&ladder.past_the_top)];
        let outcomes = vec![
            (climb.is_past_the_top(), Node::Block(past_the_top)),
            (climb.is_a_repeat(), self.move_old_entry(ladder, climb)),
        ];
        steps.push(Node::branch(outcomes, add));

        // The loop runs once: it is there to be left early.
        steps.push(Node::Break);
        Some(Node::repeat(steps, climb.span))
    }

    /// The first case that fits gives the level. If none does, the higher level stands.
    fn repeated(&mut self, cases: &'a [Case], climb: Climb) -> Node {
        let mut arms = vec![];
        for case in cases {
            let mut tests = vec![];
            if let Some(levels) = &case.old {
                tests.push(self.is_any_of(climb.level_of(climb.old), levels));
            }
            if let Some(levels) = &case.new {
                tests.push(self.is_any_of(climb.level.get(), levels));
            }
            tests.push(self.test(case.condition.as_ref()));

            let (repetition, outcome) = match &case.becomes {
                Becomes::Unchanged => (Repetition::Unchanged, Node::Break),
                Becomes::PastTheTop => (Repetition::PastTheTop, climb.go_past_the_top()),
                Becomes::Level(level) => (Repetition::NewLevel, climb.level.set(self.expr(level))),
            };
            let name = cell_at(climb.list, climb.old, NAME_CELL).read();
            let trace = Node::trace(
                Point::Repeated(case.part, climb.list, repetition),
                self.model.parts[case.part].span,
                vec![name, climb.level_of(climb.old), climb.level.get()],
            );
            arms.push((Node::All(tests), Node::Block(vec![trace, outcome])));
        }
        let higher = climb.level.update(BinOp::Max, climb.level_of(climb.old));
        Node::branch(arms, higher)
    }

    fn is_any_of(&mut self, level: Node, levels: &'a [Expr]) -> Node {
        let levels = self.exprs(levels).into_iter();
        Node::Any(
            levels
                .map(|one| level.clone().with(BinOp::Eq, one))
                .collect(),
        )
    }

    /// Stops play unless a new character's entry can stand at its own level.
    pub(super) fn check_has_a_slot(
        &mut self,
        id: ListId,
        ladder: &'a Ladder,
        cells: &TiSlice<CellId, Temp>,
    ) -> Option<Node> {
        let list = &self.model.lists[id];
        let climb = self.new_climb(id, ladder, cells)?;
        let name = cells[NAME_CELL];
        let about_the_list = |words| Message::new(format!("`{}` {words}", list.name.text));

        let mut steps = vec![climb.old.set(-1)];
        if ladder.repeated.is_some() {
            let found = Node::Find(ListRef::Sheet(id), Box::new(name.get()));
            let twice = about_the_list("holds each name once, and is given `")
                .value(name, list.cells[NAME_CELL].ty)
                .text("` twice");
            steps.push(
                found
                    .with(BinOp::Ge, 0)
                    .then(twice.fault(list.head, "keep one")),
            );
        }
        let is_full = about_the_list("has no room at level ")
            .value(climb.level, list.cells[LEVEL_CELL].ty)
            .fault(
                list.head,
                "a starting entry does not move up: give it a level that has a free slot",
            );
        steps.push(self.has_room(ladder, climb).negated().then(is_full));
        Some(Node::Block(steps))
    }

    /// Whether the level in hand has a free slot. The old entry takes up no room.
    fn has_room(&mut self, ladder: &'a Ladder, climb: Climb) -> Node {
        let held = self.temp();
        let count_held = self.each_row(RowOrder::MayMatter, climb.list, climb.span, |_, row| {
            let is_here = Node::All(vec![
                climb.level_of(row).with(BinOp::Eq, climb.level),
                row.with(BinOp::Ne, climb.old),
            ]);
            held.update(BinOp::Add, is_here)
        });
        held.with(BinOp::Lt, self.room_at(ladder, climb))
            .after(vec![held.set(0), count_held])
    }

    /// Raises the level until it has room, or is past the top.
    fn find_room(&mut self, ladder: &'a Ladder, climb: Climb) -> Node {
        let Climb {
            list, level, span, ..
        } = climb;
        let ty = self.model.lists[list].cells[LEVEL_CELL].ty;
        let is_full = Message::new("There is no room at level ")
            .value(level, ty)
            .text(".");
        let pass = vec![
            climb.is_past_the_top().then(Node::Break),
            self.has_room(ladder, climb).then(Node::Break),
            is_full.trace(span),
            match ladder.when_full {
                WhenFull::MoveUp => level.update(BinOp::Add, 1),
                WhenFull::PastTheTop => climb.go_past_the_top(),
            },
        ];
        Node::repeat(pass, span)
    }

    /// How many entries the level in hand holds. One that is not listed holds none.
    fn room_at(&mut self, ladder: &'a Ladder, climb: Climb) -> Node {
        let mut arms = vec![];
        for (position, &level) in self.model.lists[climb.list].levels.iter().enumerate() {
            let room = match ladder.rooms[position] {
                Some(_) => self.call(Job::Room(climb.list, position), vec![], climb.span),
                None => Node::Const(i64::MAX),
            };
            arms.push((climb.level.with(BinOp::Eq, level), room));
        }
        Node::branch(arms, Node::Const(0))
    }

    fn move_old_entry(&mut self, ladder: &'a Ladder, climb: Climb) -> Node {
        let earlier = self.temp();
        let assign = Job::AssignCell(climb.list, LEVEL_CELL);
        let moved = self.call(assign, vec![climb.old.get(), climb.level.get()], climb.span);
        let on_moving_up = self.steps_if_any(ladder.on_moving_up.as_ref());
        Node::Block(vec![
            earlier.set(climb.level_of(climb.old)),
            moved,
            climb.level.with(BinOp::Gt, earlier).then(on_moving_up),
        ])
    }
}
