//! `wait` and `begin`, which are for everyone.

use crate::{
    ir::Node,
    lower::{Lowerer, expr::time::Unpacked, message::Message, waits::Waiters},
    model::{Passage, REAL_TIME, Tie, Wait},
    source::Span,
};

impl<'a> Lowerer<'a> {
    pub(super) fn wait(&mut self, wait: &'a Wait, span: Span) -> Node {
        let waiters = if self.model.is_between_characters() {
            Waiters::All
        } else {
            Waiters::Listed(&wait.characters)
        };
        let steps = match &wait.passage {
            Passage::On(clock, length) => {
                let length = self.not_negative(length, Wait::LENGTH);
                self.wait_on(*clock, length, waiters, span)
            }
            Passage::OnAnyClock(time) => {
                let time = self.not_negative(time, Wait::LENGTH);
                self.wait_on_any_clock(time, waiters, span)
            }
            Passage::Beginning(clock) => self.begin_for(waiters, *clock, span),
        };
        Node::Line(Box::new(steps), self.answers(&wait.answers), span)
    }

    fn wait_on_any_clock(&mut self, time: Node, waiters: Waiters<'_>, span: Span) -> Node {
        let mut steps = vec![];
        let time = Unpacked::of(&self.reusable(time, &mut steps));
        let mut arms = vec![];
        for clock in self.model.clocks() {
            if clock == REAL_TIME || !matches!(self.model.tie(clock), Tie::Seconds(_)) {
                arms.push((
                    time.is_on(clock),
                    self.wait_on(clock, time.ends(), waiters, span),
                ));
            }
        }
        let endless = Message::new("a wait cannot last forever").fault(span, "give it a length");
        Node::branch(arms, endless).after(steps)
    }
}
