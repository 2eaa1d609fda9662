//! Time passing for everyone.

use super::characters::at_table;
use crate::{
    ir::{BinOp, Crowd, Node, Point, SheetRoutines},
    lower::Lowerer,
    model::{CastId, ClockId, REAL_TIME, Sheet, Whose},
    source::Span,
};

/// The steps that each further character adds to a `wait`.
const COST_OF_WAITING: usize = 8;

/// Whom time passes for.
#[derive(Clone, Copy)]
pub(super) enum Waiters<'w> {
    /// The characters that there are by some line, where nothing is shared.
    Listed(&'w [CastId]),
    /// The character whose sheet is in hand, where nothing is shared.
    InHand,
    /// Whoever is in the game, and then the table.
    All,
}

impl Lowerer<'_> {
    /// A host passes time for one sheet after another, unless they can get in each other's way.
    pub(super) fn must_wait_in_step(&self) -> bool {
        let program = self.program();
        let opening = self.summary(program.character.open_windows);
        opening.writes.len() > opening.own_writes.len()
            || !opening.others.writes.is_empty()
            || self.model.windows_of(Whose::Table).next().is_some()
    }

    pub(super) fn wait_in_step(&mut self, clock: ClockId) -> Node {
        let length = self.temp();
        self.wait_on(clock, length.get(), Waiters::All, self.model.head())
    }

    /// Runs what `step` makes of a sheet's routines, on each sheet in turn.
    fn on_every_sheet(
        &mut self,
        waiters: Waiters<'_>,
        span: Span,
        step: impl Fn(&SheetRoutines) -> Node,
    ) -> Node {
        let own = step(&self.program().character);
        match waiters {
            Waiters::Listed(characters) => {
                self.budget.charge(COST_OF_WAITING / 4 * characters.len());
                Node::Block(
                    characters
                        .iter()
                        .map(|who| self.on_sheet(Sheet::Of(*who), own.clone()))
                        .collect(),
                )
            }
            Waiters::InHand => own,
            Waiters::All => {
                let mut steps = vec![self.on_each_sheet(Crowd::Everyone, own, span)];
                steps.extend(self.program().table.as_ref().map(step).map(at_table));
                Node::Block(steps)
            }
        }
    }

    pub(super) fn begin_for(&mut self, waiters: Waiters<'_>, clock: ClockId, span: Span) -> Node {
        Node::Block(vec![
            Node::trace(Point::Begins(clock), span, vec![]),
            self.on_every_sheet(waiters, span, |own| {
                Node::Call(own.clocks[clock].begin, vec![])
            }),
            self.on_every_sheet(waiters, span, |own| Node::Call(own.open_windows, vec![])),
        ])
    }

    /// Jumps from deadline to deadline. At each, the characters' windows open in the order added, and
    /// then the table's.
    pub(super) fn wait_on(
        &mut self,
        clock: ClockId,
        length: Node,
        waiters: Waiters<'_>,
        span: Span,
    ) -> Node {
        let total = self.temp();
        let left = self.temp();
        let next = self.temp();
        let step = self.temp();

        let is_over = Node::Any(vec![
            next.with(BinOp::Gt, left),
            next.with(BinOp::Eq, i64::MAX),
        ]);
        let pass = vec![
            next.set(i64::MAX),
            self.on_every_sheet(waiters, span, |own| {
                next.update(BinOp::Min, Node::Call(own.clocks[clock].next, vec![]))
            }),
            step.set(next.with(BinOp::Min, left)),
            self.on_every_sheet(waiters, span, |own| {
                Node::Call(own.clocks[clock].elapse, vec![step.get()])
            }),
            is_over.then(Node::Break),
            left.update(BinOp::Sub, step),
            Node::trace(Point::Time(clock), span, vec![total.with(BinOp::Sub, left)]),
            self.on_every_sheet(waiters, span, |own| Node::Call(own.open_windows, vec![])),
        ];

        let mut steps = vec![
            total.set(length),
            left.set(total),
            Node::time_passes(clock, total.get()),
            Node::trace(Point::Wait(clock), span, vec![total.get()]),
        ];
        if clock == REAL_TIME && !self.model.story_time.is_empty() {
            let warnings = self.on_every_sheet(waiters, span, |own| {
                own.warn_of_standing
                    .map_or(Node::NOTHING, |warn| Node::Call(warn, vec![]))
            });
            steps.push(total.with(BinOp::Gt, 0).then(warnings));
        }
        steps.push(Node::repeat(pass, span));
        Node::Block(steps)
    }
}
