//! A scenario's lines, and the events that they call.

use std::mem;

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

    pub(super) fn as_character(&mut self, who: usize, inner: &'a Node) -> Outcome {
        let outer = mem::replace(&mut self.who, who);
        let outcome = self.value(inner);
        self.who = outer;
        outcome
    }

    /// An event is done whole or not at all.
    pub(super) fn event(&mut self, call: &'a EventCall) -> Outcome {
        let arguments = self.values(&call.arguments)?;
        let routine = self.program.events[call.event].routine;
        let may_be_refused = call.attempt != Attempt::Must;
        let sheets_before = may_be_refused.then(|| self.world.sheets.clone());

        self.results.clear();
        match self.call(routine, arguments) {
            Ok(_) if call.attempt == Attempt::Refused => {
                Err(self.failure(StopKind::Failure, call.span))
            }
            Ok(_) => {
                self.publish_results();
                Ok(DONE)
            }
            Err(Halt::Failed(failure))
                if failure.kind == StopKind::Refusal
                    && let Some(sheets) = sheets_before =>
            {
                self.world.sheets = sheets;
                Ok(DONE)
            }
            Err(halt) => Err(halt),
        }
    }

    /// Lets the scenario read what the event reported. What it did not report is absent.
    fn publish_results(&mut self) {
        for result in 0..self.program.results.len() {
            let value = self.results.get(&result).copied().unwrap_or(ABSENT);
            self.world.globals.insert(FIRST_RESULT + result, value);
        }
    }
}
