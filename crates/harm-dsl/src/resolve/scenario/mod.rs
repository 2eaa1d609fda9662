//! Resolves a scenario's lines against a ruleset's model.

mod answers;
mod characters;
mod expectations;
mod lines;
mod measures;
mod observations;
mod scope;
mod waits;

use self::{observations::with_observations, scope::ScenarioScope};
use super::{
    Resolver,
    frame::{Frame, Mode},
};
use crate::{
    budget::Budget,
    error::{Checked, Problems},
    model::{Addition, Cast, Line, LineKind, Meaning, Model, Role, ScenarioModel, TopLine},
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
        let is_character =
            |line: &WrittenLine| matches!(line.flow, Flow::Simple(syntax::Line::Character(..)));
        if !lines.iter().any(is_character) && !resolver.model().is_stand_in() {
            resolver.add_default_character(whole.part(0, 0));
        }
        for line in lines
            .iter()
            .filter(|line| !measures::is_about_the_end(line))
        {
            resolver.top_level(line);
        }
        resolver.scope.can_observe = false;
        resolver.measures_and_targets(lines);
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
            resolver.add_default_character(first.span.part(0, 0));
        }
        for (name, expr) in named {
            // A failure is among the problems.
            let _ = resolver.add_measure(name.clone(), expr, Mode::Rolls);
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

/// One expression that only reads the first character's sheet, as the only measure.
pub(crate) fn resolve_reading(setup: Setup<'_>, expr: &syntax::Expr) -> ScenarioModel {
    let mut cast = Cast::default();
    cast.add(&Addition::Character(String::new()));
    resolve_with(setup, &mut cast, |resolver| {
        // A failure is among the problems.
        let _ = resolver.measure(None, expr, Mode::Reads);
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
    fn top_level(&mut self, written: &WrittenLine) {
        if self.afford(written.span).is_err() {
            return;
        }
        self.frame = Frame::new(Mode::Rolls);
        self.scope.can_observe &= matches!(written.flow, Flow::Simple(syntax::Line::Expect(_)));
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
            Flow::Simple(syntax::Line::Character(name, values)) => {
                return self.character(name.as_ref(), values, span);
            }
            Flow::Let(name, value) => return self.variable(name, value, span),
            // A scenario's file keeps these for its end, so this one was typed in play.
            Flow::Simple(syntax::Line::Measure(name, value)) => {
                let name = match name {
                    Some(name) => name.text.clone(),
                    None => self.written(value.span),
                };
                LineKind::Show {
                    name,
                    value: Box::new(self.plain_value(value)?),
                }
            }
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

        let addition = Addition::Let(name.text.clone(), value.ty);
        let kind = LineKind::Variable {
            variable,
            name: name.text.clone(),
            value: Box::new(value),
        };
        Ok(TopLine::new(Line { kind, span }, Some(addition)))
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
        if let Some(addition) = &top.adds {
            if scope.cast.is_changed_by(addition) {
                scope.first_lines = Default::default();
            }
            scope.cast.add(addition);
        }
        scope.scenario.lines.push(top);
    }

    /// Later lines may still use the name that a wrong line gives, and need not be told again.
    fn keep_name_of(&mut self, wrong: &WrittenLine) {
        match &wrong.flow {
            Flow::Let(name, _) | Flow::BrokenLet(name) => {
                self.scope.broken.insert(name.key.clone());
            }
            Flow::Simple(syntax::Line::Character(name, _)) => {
                let name = name.as_ref().map_or("", |name| &name.text);
                if self.scope.cast.character(name).is_none() {
                    self.scope.cast.add(&Addition::Character(name.into()));
                }
            }
            _ => {}
        }
    }

    /// Adds a character with no name, who starts as the ruleset says.
    fn add_default_character(&mut self, span: Span) {
        self.frame = Frame::new(Mode::Rolls);
        if let Ok(line) = self.character(None, &[], span) {
            self.add_line(line);
        }
    }
}
