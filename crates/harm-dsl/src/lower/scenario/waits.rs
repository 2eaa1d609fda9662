//! `wait` and `begin`, which are for everyone.

use crate::{
    ir::{BinOp, Node, Point, REAL_TIME},
    lower::{Lowerer, expr::time::Unpacked, message::Message},
    model::{ClockId, Passage, RoutineId, Tie, Wait},
    source::Span,
};

/// The steps that each further character adds to a `wait`.
const COST_OF_WAITING: usize = 8;

/// The characters that there are by some line.
#[derive(Clone, Copy)]
struct Everyone(usize);

impl Everyone {
    fn calls(self, routine: RoutineId, arguments: Vec<Node>) -> Vec<Node> {
        let call = Node::Call(routine, arguments);
        (0..self.0)
            .map(|who| Node::As(who, Box::new(call.clone())))
            .collect()
    }
}

impl<'a> Lowerer<'a> {
    pub(super) fn wait(&mut self, wait: &'a Wait, span: Span) -> Node {
        let everyone = Everyone(wait.characters);
        let steps = match &wait.passage {
            Passage::On(clock, length) => {
                let length = self.not_negative(length, Wait::LENGTH);
                self.wait_on(*clock, length, everyone, span)
            }
            Passage::OnAnyClock(time) => {
                let time = self.not_negative(time, Wait::LENGTH);
                self.wait_on_any_clock(time, everyone, span)
            }
            Passage::Beginning(clock) => self.begin_for(everyone, *clock, span),
        };
        self.frame.speaks_for_anyone = true;
        let answers = self.answers(&wait.answers);
        self.frame.speaks_for_anyone = false;
        Node::Line(Box::new(steps), answers, span)
    }

    fn begin_for(&mut self, everyone: Everyone, clock: ClockId, span: Span) -> Node {
        self.budget.charge(COST_OF_WAITING * everyone.0);
        let mut steps = vec![Node::trace(Point::Begins(clock), span, vec![])];
        steps.extend(everyone.calls(self.program().clocks[clock].begin, vec![]));
        steps.extend(everyone.calls(self.program().open_windows, vec![]));
        Node::Block(steps)
    }

    fn wait_on_any_clock(&mut self, time: Node, everyone: Everyone, span: Span) -> Node {
        let mut steps = vec![];
        let time = Unpacked::of(&self.reusable(time, &mut steps));
        let mut arms = vec![];
        for clock in self.model.clocks() {
            if clock == REAL_TIME || !matches!(self.model.tie(clock), Tie::Seconds(_)) {
                arms.push((
                    time.is_on(clock),
                    self.wait_on(clock, time.ends(), everyone, span),
                ));
            }
        }
        let endless = Message::new("a wait cannot last forever").fault(span, "give it a length");
        Node::branch(arms, endless).after(steps)
    }

    /// Jumps from deadline to deadline. At each, the characters' windows open in the order of their
    /// lines.
    fn wait_on(&mut self, id: ClockId, length: Node, everyone: Everyone, span: Span) -> Node {
        self.budget
            .charge(COST_OF_WAITING * everyone.0.saturating_sub(1));
        let total = self.temp();
        let left = self.temp();
        let next = self.temp();
        let step = self.temp();
        let clock = self.program().clocks[id];

        let deadlines = everyone.calls(clock.next, vec![]).into_iter();
        let soonest = deadlines.fold(Node::Const(i64::MAX), |soonest, own| {
            soonest.with(BinOp::Min, own)
        });
        let is_over = Node::Any(vec![
            next.with(BinOp::Gt, left),
            next.with(BinOp::Eq, i64::MAX),
        ]);
        let pass = vec![
            next.set(soonest),
            step.set(next.with(BinOp::Min, left)),
            Node::Block(everyone.calls(clock.elapse, vec![step.get()])),
            is_over.then(Node::Break),
            left.update(BinOp::Sub, step),
            Node::trace(Point::Time(id), span, vec![total.with(BinOp::Sub, left)]),
            Node::Block(everyone.calls(self.program().open_windows, vec![])),
        ];

        let mut steps = vec![
            total.set(length),
            left.set(total),
            Node::trace(Point::Wait(id), span, vec![total.get()]),
        ];
        if let Some(warn) = self.program().warn_of_standing.filter(|_| id == REAL_TIME) {
            let warnings = Node::Block(everyone.calls(warn, vec![]));
            steps.push(total.with(BinOp::Gt, 0).then(warnings));
        }
        steps.push(Node::repeat(pass, span));
        Node::Block(steps)
    }
}
