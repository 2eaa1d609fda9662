//! Time passing for one sheet: how long until a window is due, and what the passing of time or the
//! beginning of a unit does to each timer.

use super::{Job, Lowerer, expr::time::Unpacked};
use crate::{
    ir::{BinOp, DUE, Length, Node, Place, Point, REAL_TIME},
    model::{ActionBody, ClockId, Tie, Whose, Window, WindowId},
    source::Span,
};

/// A running timer, as it is seen from one clock.
struct Running {
    place: Place,
    /// If the timer holds a `Time`, its parts.
    parts: Option<Unpacked>,
}

impl Running {
    fn of(window: &Window, place: Place) -> Self {
        let held = place.read().with(BinOp::Sub, DUE);
        Self {
            parts: window.clock().is_none().then(|| Unpacked::of(&held)),
            place,
        }
    }

    /// How much must pass on its clock before it is due.
    fn left(&self) -> Node {
        match &self.parts {
            Some(parts) => parts.ends(),
            None => self.place.read().with(BinOp::Sub, DUE),
        }
    }
}

impl<'a> Lowerer<'a> {
    /// Runs what `body` builds for each timer on a clock that is running, and is not paused.
    fn each_running(
        &mut self,
        clock: ClockId,
        only: impl Fn(&Window) -> bool,
        body: impl Fn(&mut Self, &Running) -> Node,
    ) -> Node {
        let mut steps = vec![];
        for (id, window) in self.model.windows.iter_enumerated() {
            if window.clock().is_some_and(|own| own != clock) || !only(window) {
                continue;
            }
            let timing = window.timing.as_ref();
            let pause = timing.and_then(|timing| timing.paused_while.as_ref());
            steps.push(self.each_timer(id, |this, place| {
                let timer = Running::of(window, place);
                let mut runs = timer.place.read().with(BinOp::Ge, DUE);
                if let Some(parts) = &timer.parts {
                    runs = Node::All(vec![runs, parts.is_on(clock)]);
                }
                if let Some(is_paused) = pause {
                    runs = Node::All(vec![runs, this.expr(is_paused).negated()]);
                }
                runs.then(body(this, &timer))
            }));
        }
        Node::Block(steps)
    }

    pub(super) fn next_due(&mut self, whose: Whose, clock: ClockId) -> Node {
        let soonest = self.temp();
        let search = self.each_running(
            clock,
            |window| window.whose == whose,
            |_, timer| soonest.set(timer.left().with(BinOp::Min, soonest)),
        );
        Node::Block(vec![soonest.set(i64::MAX), search, soonest.get()])
    }

    pub(super) fn elapse(&mut self, whose: Whose, clock: ClockId) -> Node {
        let length = self.temp();
        self.each_running(
            clock,
            |window| window.whose == whose,
            |this, timer| {
                if timer.parts.is_none() {
                    let less = timer.place.read().with(BinOp::Sub, length);
                    return timer.place.write(less.with(BinOp::Max, DUE));
                }
                // Once a unit has ended, all that are left are whole ones.
                let left = timer.left().with(BinOp::Sub, length).with(BinOp::Max, 0);
                let set = this.set_to(timer, left, clock);
                length.with(BinOp::Gt, 0).then(set)
            },
        )
    }

    /// A timer that waits for whole units counts them from here.
    pub(super) fn begin(&mut self, whose: Whose, clock: ClockId) -> Node {
        let holds_a_time = |window: &Window| window.whose == whose && window.clock().is_none();
        self.each_running(clock, holds_a_time, |this, timer| match &timer.parts {
            Some(parts) => this.set_to(timer, parts.count.clone(), clock),
            None => Node::NOTHING,
        })
    }

    fn set_to(&mut self, timer: &Running, count: Node, clock: ClockId) -> Node {
        let code = Length::code(clock, false).into();
        let time = self.pack_time(count, code, Span::default());
        timer.place.write(time.with(BinOp::Add, DUE))
    }

    /// `None` if no window can count on a clock that a wait would leave standing.
    pub(super) fn warn_of_standing(&mut self, whose: Whose) -> Option<Node> {
        let all = &self.model.windows;
        let windows = all.keys().filter(|window| all[*window].whose == whose);
        let traces: Vec<Node> = windows
            .filter_map(|window| self.trace_standing(window))
            .collect();
        (!traces.is_empty()).then_some(Node::Block(traces))
    }

    /// The timers are counted inside the trace, so that untraced code does not count them.
    fn trace_standing(&mut self, id: WindowId) -> Option<Node> {
        let model = self.model;
        let window = &model.windows[id];
        let clocks = model.clocks_left_standing(window);
        if clocks.is_empty() {
            return None;
        }

        let count = self.temp();
        let each = self.each_timer(id, |_, place| {
            let timer = Running::of(window, place);
            let mut stands = vec![timer.place.read().with(BinOp::Gt, DUE)];
            if let Some(parts) = &timer.parts {
                stands.push(Node::Any(
                    clocks.iter().map(|clock| parts.is_on(*clock)).collect(),
                ));
            }
            count.update(BinOp::Add, Node::All(stands))
        });
        let count = Node::Block(vec![count.set(0), each, count.get()]);
        Some(Node::trace(
            Point::Standing(window.part),
            window.name.span,
            vec![count],
        ))
    }

    /// The steps for an event's `passes` and `begins`. Of several units that are tied to the clock,
    /// the longest takes in the others.
    pub(super) fn pass_story_time(&mut self, body: &ActionBody) -> Vec<Node> {
        let mut steps = vec![];
        let mut longest = 0;
        for passing in &body.passes {
            match self.model.tie(passing.clock) {
                Tie::Seconds(each) => longest = longest.max(each),
                Tie::Unsaid | Tie::Untied => {
                    steps.push(Node::time_passes(passing.clock, 1.into()));
                    steps.push(self.call(
                        Job::Elapse(Whose::Character, passing.clock),
                        vec![1.into()],
                        passing.span,
                    ));
                }
            }
        }
        if let Some(passing) = body.passes.first().filter(|_| longest > 0) {
            steps.push(self.call(Job::TakeTime, vec![longest.into()], passing.span));
        }
        for beginning in &body.begins {
            steps.push(self.call(
                Job::Begin(Whose::Character, beginning.clock),
                vec![],
                beginning.span,
            ));
        }
        steps
    }

    pub(super) fn time_taken(&self) -> Option<Place> {
        self.lowered.scratch.time_taken.map(Place::Slot)
    }

    pub(super) fn take_time(&mut self) -> Option<Node> {
        let length = self.temp();
        let taken = self.time_taken()?;
        let more = taken.read().op(BinOp::Add, length, self.model.head());
        Some(Node::Block(vec![
            Node::time_passes(REAL_TIME, length.get()),
            taken.write(more),
        ]))
    }

    /// Lets the clock time that an event has taken go by, from deadline to deadline as in a wait.
    pub(super) fn pass_time_taken(&mut self, taken: &Place, span: Span) -> Node {
        let left = self.temp();
        let next = self.temp();
        let pass = vec![
            next.set(self.call(Job::Next(Whose::Character, REAL_TIME), vec![], span)),
            self.call(
                Job::Elapse(Whose::Character, REAL_TIME),
                vec![next.with(BinOp::Min, left)],
                span,
            ),
            self.call(Job::OpenWindows(Whose::Character), vec![], span),
            next.with(BinOp::Ge, left).then(Node::Break),
            left.update(BinOp::Sub, next),
        ];
        Node::Block(vec![
            left.set(taken.read()),
            taken.write(0),
            Node::repeat(pass, span),
        ])
    }
}
