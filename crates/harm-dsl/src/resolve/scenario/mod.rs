//! Resolves a scenario's lines against a ruleset's model.

mod answers;
mod characters;
mod corrections;
mod expectations;
mod given_values;
mod lines;
mod measures;
mod observations;
mod scope;
mod subjects;
mod waits;

use self::{measures::EachRound, observations::with_observations, scope::ScenarioScope};
use super::{
    Resolver,
    frame::{Frame, Mode},
};
use crate::{
    budget::Budget,
    error::{Checked, Problems},
    model::{Cast, CastChange, Line, LineKind, Meaning, Model, Role, ScenarioModel, TopLine},
    source::{Sources, Span},
    syntax::{self, Flow, Word},
};

type ScenarioResolver<'a, 'm> = Resolver<'a, ScenarioScope<'m>>;
type WrittenLine = syntax::Statement<syntax::Line>;

/// What any scenario is resolved with.
pub(crate) struct Setup<'a> {
    pub model: &'a Model,
    /// The ruleset's sources, and then the scenario's own.
    pub sources: Sources,
    pub problems: &'a mut Problems,
    pub budget: &'a mut Budget,
}

/// A whole scenario, less its `use` line. `whole` is all of its text.
pub(crate) fn resolve_scenario(
    setup: Setup<'_>,
    lines: &[WrittenLine],
    whole: Span,
) -> ScenarioModel {
    resolve_with(setup, &mut Cast::default(), |resolver| {
        resolver.lay_table(whole.part(0, 0));
        if !lines.iter().any(|line| resolver.makes_characters(line))
            && !resolver.model().is_stand_in()
        {
            resolver.add_default_character(whole.part(0, 0));
        }
        let last_loop = measures::last_loop(lines);
        let mut each_round = EachRound::default();
        for (position, line) in lines.iter().enumerate() {
            if !measures::is_about_the_end(line) {
                resolver.top_level(line);
            }
            if last_loop == Some(position) {
                each_round = resolver.each_round(lines, line);
            }
        }
        resolver.scope.can_observe = false;
        resolver.measures_and_targets(lines, each_round);
        resolver.scope.scenario.roster = resolver.scope.cast.roster.clone();
    })
}

/// Some expressions, as the measures of a scenario in which nothing happens. Each has its name.
pub(crate) fn resolve_expressions(
    setup: Setup<'_>,
    named: &[(String, syntax::Expr)],
) -> ScenarioModel {
    resolve_with(setup, &mut Cast::default(), |resolver| {
        if let Some((_, first)) = named.first()
            && !resolver.model().is_stand_in()
        {
            resolver.lay_table(first.span.part(0, 0));
            resolver.add_default_character(first.span.part(0, 0));
        }
        for (name, expr) in named {
            // A failure is among the problems.
            let _ = resolver.add_measure(
                name.clone(),
                &syntax::Measure::of(expr.clone()),
                Mode::Rolls,
                None,
            );
        }
    })
}

/// More lines for a game that is under way. It lends its cast, since a copy for each line would
/// cost more the longer play went on, and gets it back as it was.
pub(crate) fn resolve_more_lines(
    setup: Setup<'_>,
    cast: &mut Cast,
    lines: &[WrittenLine],
) -> ScenarioModel {
    let mark = cast.mark();
    let scenario = resolve_with(setup, cast, |resolver| {
        resolver.scope.may_add_default = true;
        for line in lines {
            resolver.top_level(line);
        }
    });
    cast.rewind(mark);
    scenario
}

/// One expression that only reads, as the only measure. Its bare names are on the sheet in hand.
pub(crate) fn resolve_reading(setup: Setup<'_>, expr: &syntax::Expr) -> ScenarioModel {
    resolve_with(setup, &mut Cast::default(), |resolver| {
        resolver.scope.speaker = scope::Speaker::InHand;
        // A failure is among the problems.
        let _ = resolver.measure(&syntax::Measure::of(expr.clone()), Mode::Reads, None);
    })
}

fn resolve_with(
    setup: Setup<'_>,
    cast: &mut Cast,
    resolve: impl FnOnce(&mut ScenarioResolver<'_, '_>),
) -> ScenarioModel {
    let scope = ScenarioScope::new(setup.model, cast, setup.sources);
    let mut resolver = Resolver::new(scope, setup.problems, setup.budget);
    resolve(&mut resolver);
    ScenarioModel {
        texts: resolver.texts,
        index: resolver.index,
        ..resolver.scope.scenario
    }
}

impl ScenarioResolver<'_, '_> {
    fn lay_table(&mut self, span: Span) {
        if self.model().has_shared_things() {
            self.add_line(TopLine::new(
                Line {
                    kind: LineKind::LayTable,
                    span,
                },
                None,
            ));
        }
    }

    fn makes_characters(&self, line: &WrittenLine) -> bool {
        matches!(
            line.flow,
            Flow::Simple(syntax::Line::Character(..) | syntax::Line::Side(_))
        ) || self.line_of_word(line, "characters").is_some()
    }

    fn top_level(&mut self, written: &WrittenLine) {
        if self.afford(written.span).is_err() {
            return;
        }
        self.frame = Frame::new(Mode::Rolls);
        self.scope.can_observe &= matches!(written.flow, Flow::Simple(syntax::Line::Expect(_)));
        if let Flow::Simple(syntax::Line::Side(side)) = &written.flow {
            return self.side_block(side, written.span);
        }
        if self.add_characters(written, None) {
            return;
        }
        let line = self.top_line(written);
        let observations = self.end_observing(written);
        if std::mem::take(&mut self.scope.needs_default) {
            self.add_default_character(written.span);
        }
        match line {
            Ok(mut top) => {
                top.line =
                    with_observations(&mut self.scope.scenario.lines, top.line, observations);
                self.add_line(top);
            }
            Err(_) => self.keep_name_of(written),
        }
    }

    fn top_line(&mut self, written: &WrittenLine) -> Checked<TopLine> {
        let span = written.span;
        let kind = match &written.flow {
            _ if let Some(call) = self.line_of_word(written, "leave") => {
                return self.leave_line(call, span);
            }
            Flow::Let(name, value) => return self.variable(name, value, span),
            // A scenario's file keeps these for its end, so this one was typed in play.
            Flow::Simple(syntax::Line::Measure(measure)) => self.typed_measure(measure)?,
            _ => self.line(written)?,
        };
        Ok(TopLine::new(Line { kind, span }, None))
    }

    /// A `let` at the top level, which lasts for the rest of the game.
    fn variable(&mut self, name: &Word, value: &syntax::Expr, span: Span) -> Checked<TopLine> {
        let value = self.plain_value(value)?;
        let cast = &self.scope.cast;
        let variable = cast.variable(&name.key).unwrap_or(cast.lets.next_key());
        self.mention(name.span, Meaning::Variable(variable), Role::Declares);

        let change = CastChange::Let(name.text.clone(), value.ty);
        let kind = LineKind::Variable {
            variable,
            name: name.text.clone(),
            value: Box::new(value),
        };
        Ok(TopLine::new(Line { kind, span }, Some(change)))
    }

    fn add_line(&mut self, mut top: TopLine) {
        let scope = &mut self.scope;
        let span = top.line.span;
        if let LineKind::Event(_) | LineKind::Wait(_) = top.line.kind {
            let words = scope.scenario.sources.text(span);
            top.repeats = scope.first_lines.get(words).copied();
            if top.repeats.is_none() {
                scope.first_lines.insert(words.into(), span);
            }
        }
        if let LineKind::Observed(_) = top.line.kind {
            // Its code now has the checks in it, and will not do for another line.
            scope.first_lines.remove(scope.scenario.sources.text(span));
        }
        if let Some(change) = &top.change {
            if scope.cast.is_changed_by(change) {
                scope.first_lines = Default::default();
            }
            scope.cast.apply(change);
        }
        scope.scenario.lines.push(top);
    }

    /// Later lines may still use the name that a wrong line gives, and need not be told again.
    fn keep_name_of(&mut self, wrong: &WrittenLine) {
        if let Flow::Let(name, _) | Flow::BrokenLet(name) = &wrong.flow {
            self.scope.broken.insert(name.key.clone());
        }
    }

    /// Adds a character with no name, who starts as the ruleset says.
    fn add_default_character(&mut self, span: Span) {
        // A failure is among the problems.
        let _ = self.add_character(None, &[], None, span);
    }
}
