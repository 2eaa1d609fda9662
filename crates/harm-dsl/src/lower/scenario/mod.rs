//! A scenario's lines, lowered against a ruleset's program.

mod answers;
mod expectations;
mod lines;
mod sheets;
mod subjects;
mod waits;

use std::borrow::Cow;

use super::{Lowered, Lowerer, frame::Frame};
use crate::{
    budget::Budget,
    error::{Checked, Problems},
    ir::{self, ABSENT, Node, Script, Statement, Tells},
    model::{Measure, Measured, Model, ScenarioModel, TopLine},
    source::Span,
};

/// A scenario's block holds many events, so it may be this many times as large as a rule.
const RULES_PER_LINE: usize = 3;

/// The scenario's model must be whole.
pub(crate) fn lower_scenario(
    scenario: &ScenarioModel,
    model: &Model,
    lowered: &Lowered,
    problems: &mut Problems,
    budget: &mut Budget,
) -> Checked<Script> {
    let mut lowerer = Lowerer {
        model,
        index: &scenario.index,
        sources: &scenario.sources,
        lowered: Cow::Borrowed(lowered),
        pools: lowered.program.pools.clone(),
        frame: Frame::default(),
        problems,
        budget,
        most_nodes: model.limits.rule_size.saturating_mul(RULES_PER_LINE),
        is_past_a_limit: false,
    };
    let statements = scenario.lines.iter().map(|line| lowerer.top_line(line));
    let statements = statements.collect::<Checked<_>>()?;
    let measures = scenario
        .measures
        .iter()
        .map(|measure| lowerer.measure(measure));
    let measures = measures.collect::<Checked<_>>()?;

    Ok(Script {
        sources: scenario.sources.clone(),
        texts: scenario.texts.clone(),
        roster: scenario.roster.clone(),
        statements,
        measures,
        targets: scenario.targets.clone(),
        snapshot: scenario.snapshot,
        has_resets: scenario.has_resets,
    })
}

impl<'a> Lowerer<'a> {
    fn top_line(&mut self, top: &'a TopLine) -> Checked<Statement> {
        self.frame = Frame::default();
        let node = self.line(&top.line);
        Ok(Statement {
            change: top.change.clone(),
            repeats: top.repeats,
            ..self.statement(node, top.line.span)?
        })
    }

    fn measure(&mut self, measure: &'a Measure) -> Checked<ir::Measure> {
        let each_round = measure
            .each_round
            .as_ref()
            .map(|in_loop| self.measured_line(in_loop));
        Ok(ir::Measure {
            name: measure.name.clone(),
            ty: measure.at_end.value.ty,
            value: self.measured_line(&measure.at_end)?,
            condition: measure.condition.map(|span| self.sources.text(span).into()),
            each_round: each_round.transpose()?,
            tells: Tells::Value,
        })
    }

    /// [`ir::Measure::bare_value`] relies on this shape.
    fn measured_line(&mut self, measured: &'a Measured) -> Checked<Statement> {
        let span = measured.span;
        self.frame = Frame::default();
        let given = measured.given.as_ref().map(|given| self.expr(given));
        let mut node = self.expr(&measured.value);
        if let Some(given) = given {
            node = Node::If(vec![(given, node)], Box::new(Node::Const(ABSENT)));
        }
        self.statement(on_line(node, span), span)
    }

    fn statement(&mut self, node: Node, span: Span) -> Checked<Statement> {
        self.measured(&node, span);
        self.outcome()?;
        Ok(Statement {
            node,
            locals: self.frame.most_locals,
            span,
            change: None,
            repeats: None,
        })
    }
}

/// `node`, as a line that gives no answers.
fn on_line(node: Node, span: Span) -> Node {
    Node::Line(Box::new(node), vec![], span)
}
