//! A scenario's lines, and the events that they call.

use harm_dsl::ir::{ABSENT, Answers, Attempt, EventCall, Node, ROUNDS, Span, StopKind};

use super::{DONE, Interpreter, Outcome, questions::LineAnswers};
use crate::reference::halt::Halt;

/// The global that holds the latest event's first result. The others follow it.
const FIRST_RESULT: usize = ROUNDS + 1;

impl<'a> Interpreter<'a> {
    pub(super) fn play_line(
        &mut self,
        body: &'a Node,
        answers: &'a [Answers],
        line: Span,
    ) -> Outcome {
        let outer_line = self.line.replace(line);
        self.answers.extend(answers.iter().map(LineAnswers::new));
        let outcome = self.value(body);
        self.answers.clear();
        self.line = outer_line;
        outcome
    }

    pub(super) fn event(&mut self, call: &'a EventCall) -> Outcome {
        let arguments = self.values(&call.arguments)?;
        let event = &self.program.events[call.event];
        let play = |this: &mut Self| {
            this.as_steps_of(&event.name, |this| {
                this.results.clear();
                this.call(event.routine, arguments)?;
                this.publish_results();
                Ok(DONE)
            })
        };

        match call.attempt {
            Attempt::Must => play(self),
            Attempt::Try => self.is_accepted(play).and(Ok(DONE)),
            Attempt::Refused => self.must_be_refused(call.span, play),
        }
    }

    pub(super) fn must_be_refused(
        &mut self,
        span: Span,
        play: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        if self.is_accepted(play)? {
            return Err(self.failure(StopKind::Failure, span));
        }
        Ok(DONE)
    }

    /// A refusal puts back every sheet, the shared things, the latest results and any cause.
    fn is_accepted(&mut self, play: impl FnOnce(&mut Self) -> Outcome) -> Outcome<bool> {
        let sheets = self.world.sheets.clone();
        let table = self.world.table.clone();
        let globals = self.world.globals.clone();
        let cause = self.world.cause;
        match play(self) {
            Ok(_) => Ok(true),
            Err(Halt::Failed(failure)) if failure.kind == StopKind::Refusal => {
                self.world.sheets = sheets;
                self.world.table = table;
                self.world.globals = globals;
                self.world.cause = cause;
                Ok(false)
            }
            Err(halt) => Err(halt),
        }
    }

    /// Lets the scenario read what the event reported. What it did not report is absent.
    fn publish_results(&mut self) {
        for result in self.program.results.keys() {
            let value = self.results.get(&result).copied().unwrap_or(ABSENT);
            self.world
                .globals
                .insert(FIRST_RESULT + result.position(), value);
        }
    }
}
