//! `rolled`, `asked` and `offered`, with which an `expect` tests what the line above it did.
//!
//! Nothing on a sheet records that. So the line and the `expect`s after it become one, which keeps
//! a flag for each thing that is tested.

use super::{ScenarioResolver, WrittenLine};
use crate::{
    builtins::Observed,
    error::{Checked, Draft},
    model::{Expr, Line, LineKind, Observation, ObservedLine, TopLine, Type},
    source::Span,
    syntax::{self, Flow},
};

impl ScenarioResolver<'_, '_> {
    /// The built-in's number of arguments has been checked.
    pub(super) fn observe(
        &mut self,
        observed: Observed,
        arguments: &[syntax::Expr],
        span: Span,
    ) -> Checked<Expr> {
        if !self.scope.can_observe {
            return self.fail(observed.misplaced(span));
        }
        let Some(name) = arguments[0].name() else {
            let draft = Draft::new(arguments[0].span, "this should name a roll or a choice");
            return self.fail(draft.help("write just its name"));
        };
        let id = self.question_named(name)?;
        let question = &self.scope.ruleset().questions[id];
        let is_a_roll = question.owner.is_none();
        if is_a_roll != (observed == Observed::Rolled) {
            let (what, test) = if is_a_roll {
                ("roll", "rolled")
            } else {
                ("choice", "asked")
            };
            let draft = Draft::new(span, format!("`{}` is a {what}", name.text));
            return self.fail(draft.help(format!("write `{test}({})`", name.text)));
        }

        // An offer is worked out while the choice is being asked, when nothing is observed yet.
        self.scope.can_observe = false;
        let offer = arguments.get(1).map(|offer| self.answer(question, offer));
        self.scope.can_observe = true;

        let local = self.copy_local(Type::Flag, span);
        let offer = offer.transpose()?;
        self.scope.observations.push(Observation {
            question: id,
            offer,
            local,
        });
        self.read_local(local, span)
    }

    /// Notes that a line is over, and gives what it wants observed of the line above.
    pub(super) fn end_observing(&mut self, line: &WrittenLine) -> Vec<Observation> {
        self.scope.can_observe = match line.flow {
            _ if self.line_of_word(line, "leave").is_some() => false,
            Flow::Simple(syntax::Line::Event(..) | syntax::Line::Wait(..)) => true,
            Flow::Simple(syntax::Line::Expect(_)) => self.scope.can_observe,
            _ => false,
        };
        std::mem::take(&mut self.scope.observations)
    }
}

impl From<TopLine> for Line {
    fn from(top: TopLine) -> Self {
        top.line
    }
}

/// `check`, joined with the line that it observes and the checks between. Those are taken off the
/// end of `earlier`.
pub(super) fn with_observations<L: Into<Line>>(
    earlier: &mut Vec<L>,
    check: Line,
    observations: Vec<Observation>,
) -> Line {
    if observations.is_empty() {
        return check;
    }
    let mut checks = vec![];
    while let Some(line) = earlier.pop().map(L::into) {
        let span = line.span;
        let mut observed = match line.kind {
            LineKind::Expect(_) => {
                checks.push(line);
                continue;
            }
            LineKind::Observed(observed) => observed,
            _ => Box::new(ObservedLine {
                line,
                observations: vec![],
                checks: vec![],
            }),
        };
        observed.observations.extend(observations);
        observed
            .checks
            .extend(checks.into_iter().rev().chain([check]));
        return Line {
            kind: LineKind::Observed(observed),
            span,
        };
    }
    // The line that it observes was wrong, and has been reported.
    check
}
