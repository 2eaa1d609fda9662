//! `wait` and `begin`, which are for everyone.

use crate::{
    ir::{Node, SideBySide},
    lower::{Lowerer, expr::time::Unpacked, message::Message, waits::Waiters},
    model::{CastId, ClockId, Passage, REAL_TIME, Tie, Wait},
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
                match waiters {
                    Waiters::Listed(characters @ [_, _, ..])
                        if self.sets_every_deadline(*clock) =>
                    {
                        self.wait_side_by_side(*clock, length, characters, span)
                    }
                    _ => self.wait_on(*clock, length, waiters, span),
                }
            }
            Passage::OnAnyClock(time) => {
                let time = self.not_negative(time, Wait::LENGTH);
                self.wait_on_any_clock(time, waiters, span)
            }
            Passage::Beginning(clock) => self.begin_for(waiters, *clock, span),
        };
        Node::Line(Box::new(steps), self.answers(&wait.answers), span)
    }

    /// Whether each timer that is up makes a wait on this clock stop for it. One of no length that is
    /// paused, or on another clock, opens only when the wait stops for something else, which may be
    /// another character's.
    fn sets_every_deadline(&self, clock: ClockId) -> bool {
        self.model.windows.iter().all(|window| {
            let may_pause = window
                .timing
                .as_ref()
                .is_some_and(|timing| timing.paused_while.is_some());
            window.clock() == Some(clock) && !may_pause
        })
    }

    fn wait_side_by_side(
        &mut self,
        clock: ClockId,
        length: Node,
        characters: &[CastId],
        span: Span,
    ) -> Node {
        let mut steps = vec![];
        let length = self.reusable(length, &mut steps);
        let both = SideBySide {
            together: self.wait_on(clock, length.clone(), Waiters::Listed(characters), span),
            characters: characters.into(),
            alone: self.wait_on(clock, length, Waiters::InHand, span),
            // Each one's turn ends like a line, and must not be taken for the whole.
            span: Span {
                end: span.start,
                ..span
            },
        };
        Node::SideBySide(Box::new(both)).after(steps)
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
