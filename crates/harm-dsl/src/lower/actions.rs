//! Values, events and procedures: their parameters, guards and steps.

use super::{Job, Lowerer, frame::Temp, message::Message, settle::Reach};
use crate::{
    ir::{ABSENT, BinOp, ListRef, Node, Place, Point},
    model::{
        ActionBody, ActionId, Argument, Cause, EventId, Guard, NOBODY, Param, Parameter, Sheet,
        Type, ValueId, Whose,
    },
    source::Span,
};

/// What has some parameters.
#[derive(Clone, Copy, PartialEq)]
enum Taker {
    Event,
    /// A procedure or a value.
    Other,
}

/// To give nobody for an optional parameter is to leave it out. An event needs somebody for any
/// other, unless that is its default.
fn if_nobody(param: &Param, parameter: &Parameter, argument: Temp, taker: Taker) -> Node {
    let default = parameter.allowed.default.as_ref();
    let is_nobody = argument.with(BinOp::Eq, NOBODY);
    if param.optional {
        is_nobody.then(argument.set(ABSENT))
    } else if taker == Taker::Event && default.is_none_or(|default| default.known != Some(NOBODY)) {
        let name = param.name.replace('_', " ");
        is_nobody.then(Message::new(format!("There is no {name}.")).refusal(param.span))
    } else {
        Node::NOTHING
    }
}

impl<'a> Lowerer<'a> {
    pub(super) fn value(&mut self, id: ValueId) -> Option<Node> {
        let function = &self.model.values[id];
        let body = function.body.as_ref()?;
        if body.parameters.is_empty() {
            return Some(self.expr(&body.value));
        }
        let prologue = self.take_parameters(&function.params, &body.parameters, Taker::Other);
        Some(Node::Block(vec![prologue, self.expr(&body.value)]))
    }

    /// Takes the next arguments, and gives the steps that fill in defaults and check ranges.
    fn take_parameters(
        &mut self,
        params: &[Param],
        parameters: &'a [Parameter],
        taker: Taker,
    ) -> Node {
        let arguments: Vec<Temp> = parameters
            .iter()
            .map(|own| self.temp_for(own.local))
            .collect();
        let mut steps = vec![];
        for ((param, parameter), argument) in params.iter().zip(parameters).zip(arguments) {
            if let Some(default) = &parameter.allowed.default {
                steps.push(argument.is_absent().then(argument.set(self.expr(default))));
            }
            if param.ty == Type::Character {
                steps.push(if_nobody(param, parameter, argument, taker));
            }
            let range = self.range(&parameter.allowed.range);
            let check = range.check(argument.get(), param.ty, &param.name, param.span);
            steps.push(if param.optional {
                argument.is_absent().negated().then(check)
            } else {
                check
            });
        }
        Node::Block(steps)
    }

    pub(super) fn action(&mut self, id: ActionId) -> Option<Node> {
        let action = &self.model.actions[id];
        let body = action.body.as_ref()?;
        let may_be_out = self.temp();

        let taker = action.event.map_or(Taker::Other, |_| Taker::Event);
        let mut steps = vec![self.take_parameters(&action.params, &body.parameters, taker)];
        if let Some(event) = action.event {
            steps.push(may_be_out.get().then(self.refuse_if_out_of_play(event)));
        }
        steps.extend(body.guards.iter().map(|guard| self.guard(guard)));
        if let Some((event, part)) = action.event.zip(body.part) {
            steps.push(Node::trace(Point::Reached(part), action.name.span, vec![]));
            steps.extend(self.restarts_for(Cause::Event(event)));
        }
        self.add_own_steps(body, &mut steps);
        Some(match action.event {
            Some(_) => Node::Block(steps).named(&action.name.text),
            None => Node::Block(steps),
        })
    }

    /// The last of them gives the action's value.
    fn add_own_steps(&mut self, body: &'a ActionBody, steps: &mut Vec<Node>) {
        steps.extend(body.steps.as_ref().map(|own| self.steps(own)));
        steps.extend(body.rules.iter().map(|rule| self.response(rule)));
        steps.extend(self.pass_story_time(body));
        steps.push(self.expr_or(body.gives.as_ref(), 0));
    }

    fn guard(&mut self, guard: &'a Guard) -> Node {
        let condition = self.expr(&guard.condition);
        condition.then(self.message(&guard.reason).refusal(guard.span))
    }

    fn refuse_if_out_of_play(&mut self, event: EventId) -> Node {
        match &self.model.out_of_play {
            Some(out_of_play) if !out_of_play.except.contains(&event) => {
                let is_out = self.call(Job::OutOfPlay, vec![], out_of_play.head);
                let because = &out_of_play.because;
                is_out.then(self.message(because).refusal(because.span))
            }
            _ => Node::NOTHING,
        }
    }

    /// `do`. Another character's event is refused if they were out of play before this one began, and
    /// counts as an event for their windows.
    pub(super) fn do_action(
        &mut self,
        sheet: Sheet,
        action: ActionId,
        arguments: &'a [Argument],
        span: Span,
    ) -> Node {
        let mut steps = vec![];
        let arguments = self.arguments_beforehand(sheet, arguments, &mut steps);
        let is_anothers_event =
            sheet != Sheet::InHand && self.model.actions[action].event.is_some();
        let done = self.acting_on(sheet, |this| {
            let may_be_out = match &this.lowered.scratch.settling {
                Some(slots) if is_anothers_event => Place::Slot(slots.was_out).read(),
                _ => Node::Const(0),
            };
            let call = this.call(
                Job::Action(action),
                [vec![may_be_out], arguments].concat(),
                span,
            );
            if !is_anothers_event {
                return call;
            }
            Node::Block([vec![call], this.restarts_for(Cause::AnyEvent)].concat())
        });
        done.after(steps)
    }

    pub(super) fn event(&mut self, event: EventId) -> Node {
        let id = self.model.events[event];
        let action = &self.model.actions[id];
        let span = action.name.span;

        let mut arguments = vec![Node::TRUE];
        for position in 0..action.params.len() {
            arguments.push(if action.withdrawn.contains(&position) {
                Node::Const(ABSENT)
            } else {
                self.temp().get()
            });
        }
        let mut steps = vec![self.call(Job::Action(id), arguments, span)];
        steps.extend(self.restarts_for(Cause::AnyEvent));

        let body = Node::Block(steps);
        let reach = self.reach_of(&body, Whose::Character, span);
        if !reach.is_one_sheet() {
            return self.event_between_characters(body, &reach, span);
        }
        let settled = self.settled(body, &reach, span);
        let open_windows = self.open_windows_after(&settled, span);
        Node::Block(vec![settled, open_windows.unwrap_or(Node::NOTHING)])
    }

    /// Opening a window is a settling of its own. So those whose windows are due are listed while the
    /// event's own settling ends, and are only then gone through.
    fn event_between_characters(&mut self, body: Node, reach: &Reach, span: Span) -> Node {
        let all_that_runs = reach.with_its_rules(&body);
        let Some(open_windows) = self.open_windows_after(&all_that_runs, span) else {
            return self.settled_together(body, reach, Node::NOTHING, span);
        };
        let due = ListRef::Pool(self.new_pool());
        let mut is_due = vec![self.has_window_due(Whose::Character)];
        is_due.extend(self.time_taken().map(|taken| taken.read()));
        let list_if_due = Node::Any(is_due).then(Node::Push(due, vec![Node::Who], span));

        let at = self.temp();
        let open_one = Node::On(
            Box::new(Place::cell(due, at, 0).read()),
            Box::new(open_windows),
        );
        let mut steps = vec![
            Node::Empty(due),
            self.settled_together(body, reach, list_if_due, span),
            self.count_up(at, 0.into(), Node::Rows(due), open_one, span),
        ];
        steps.extend(self.call_for_table(Job::OpenWindows(Whose::Table), span));
        Node::Block(steps)
    }

    /// Lets the time that `steps` have taken go by, and opens the windows that they have made due.
    /// `None` if they can do neither.
    fn open_windows_after(&mut self, steps: &Node, span: Span) -> Option<Node> {
        match self.time_taken() {
            Some(taken) if self.may_call(steps, [Job::TakeTime]) => {
                Some(self.pass_time_taken(&taken, span))
            }
            _ if self.may_make_a_window_due(steps) => {
                Some(self.call(Job::OpenWindows(Whose::Character), vec![], span))
            }
            _ => None,
        }
    }

    fn may_make_a_window_due(&self, node: &Node) -> bool {
        let own = Whose::Character;
        let passing = self
            .model
            .clocks()
            .flat_map(|clock| [Job::Elapse(own, clock), Job::Begin(own, clock)]);
        self.may_call(
            node,
            passing.chain(self.model.windows.keys().map(Job::SetTimer)),
        )
    }

    fn may_call(&self, node: &Node, jobs: impl IntoIterator<Item = Job>) -> bool {
        let mut routines = jobs
            .into_iter()
            .filter_map(|job| self.lowered.routines.get(&job));
        !self.is_past_a_limit
            && routines.any(|routine| self.program().most_calls(node, *routine) > 0)
    }

    /// The guards that read no parameter.
    pub(super) fn gate(&mut self, event: EventId) -> Option<Node> {
        let body = self.model.actions[self.model.events[event]].body.as_ref()?;
        for parameter in &body.parameters {
            self.temp_for(parameter.local);
        }
        let reads_a_parameter = |node: &Node| matches!(node, Node::Read(Place::Local(local)) if *local < body.parameters.len());

        let mut steps = vec![self.refuse_if_out_of_play(event)];
        let guards = body.guards.iter().map(|guard| self.guard(guard));
        steps.extend(guards.filter(|guard| !guard.any(&reads_a_parameter)));
        Some(Node::Block(steps))
    }
}
