//! Values, events and procedures: their parameters, guards and steps.

use super::{Job, Lowerer, frame::Temp};
use crate::{
    ir::{ABSENT, Node, Place, Point},
    model::{ActionBody, ActionId, Cause, EventId, Guard, Param, Parameter, ValueId},
};

impl<'a> Lowerer<'a> {
    pub(super) fn value(&mut self, id: ValueId) -> Option<Node> {
        let function = &self.model.values[id];
        let body = function.body.as_ref()?;
        if body.parameters.is_empty() {
            return Some(self.expr(&body.value));
        }
        let prologue = self.take_parameters(&function.params, &body.parameters);
        Some(Node::Block(vec![prologue, self.expr(&body.value)]))
    }

    /// Takes the next arguments, and gives the steps that fill in defaults and check ranges.
    fn take_parameters(&mut self, params: &[Param], parameters: &'a [Parameter]) -> Node {
        let arguments: Vec<Temp> = parameters
            .iter()
            .map(|own| self.temp_for(own.local))
            .collect();
        let mut steps = vec![];
        for ((param, parameter), argument) in params.iter().zip(parameters).zip(arguments) {
            if let Some(default) = &parameter.allowed.default {
                steps.push(argument.is_absent().then(argument.set(self.expr(default))));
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
        let is_outermost = self.temp();

        let mut steps = vec![self.take_parameters(&action.params, &body.parameters)];
        if let Some(event) = action.event {
            steps.push(is_outermost.get().then(self.refuse_if_out_of_play(event)));
        }
        steps.extend(body.guards.iter().map(|guard| self.guard(guard)));
        if let Some((event, part)) = action.event.zip(body.part) {
            steps.push(Node::trace(Point::Reached(part), action.name.span, vec![]));
            steps.extend(self.restarts_for(Cause::Event(event)));
        }
        self.add_own_steps(body, &mut steps);
        Some(Node::Block(steps))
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

        let settled = self.settled(Node::Block(steps), span);
        let open_windows = match self.time_taken() {
            Some(taken) if self.may_call(&settled, [Job::TakeTime]) => {
                self.pass_time_taken(&taken, span)
            }
            _ if self.may_make_a_window_due(&settled) => self.call(Job::OpenWindows, vec![], span),
            _ => Node::NOTHING,
        };
        Node::Block(vec![settled, open_windows])
    }

    fn may_make_a_window_due(&self, node: &Node) -> bool {
        let passing = self
            .model
            .clocks()
            .flat_map(|clock| [Job::Elapse(clock), Job::Begin(clock)]);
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
