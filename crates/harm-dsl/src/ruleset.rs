//! A ruleset that is ready to play, and the stages by which its text becomes one.

use std::{fmt, sync::Arc};

use serde::Serialize;

use crate::{
    budget::Budget,
    declare::Declarations,
    error::{Checked, Error, Problem, Reported},
    load::{self, LoadOptions, Loading},
    lower::{Lowered, lower_ruleset},
    model::{Model, PartId},
    outline::Outline,
    resolve::{SettingChange, resolve_ruleset},
    rulebook,
    source::{Location, Source},
    syntax::{Parser, Snippet},
    text::suggest,
    warnings,
};

/// A harm system, checked and ready to play. Clones share it, and it can cross threads.
#[derive(Clone)]
pub struct Ruleset(Arc<Loaded>);

struct Loaded {
    stages: Stages,
    warnings: Vec<Problem>,
}

/// What is kept of a ruleset on its way from text to a program.
pub(crate) struct Stages {
    pub model: Model,
    pub lowered: Lowered,
}

/// A rule, window, armour, event, option, result or table row: something that play can reach.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Part {
    /// Which of those it is.
    pub kind: &'static str,
    /// Its name, after that of whatever holds it.
    pub name: String,
    /// Where it is written.
    pub at: Location,
}

impl Ruleset {
    /// The names of the bundled rulesets.
    pub fn bundled_names() -> impl Iterator<Item = &'static str> {
        load::bundled_names()
    }

    /// The text of a bundled ruleset, to show or to [`load`](Self::load) with other settings.
    pub fn bundled_source(name: &str) -> Result<Source, Error> {
        load::bundled(name).ok_or_else(|| {
            let help = suggest(name, load::bundled_names());
            Error::plain(format!("no bundled ruleset is called `{name}`"), Some(help))
        })
    }

    /// A bundled ruleset, with its own settings.
    pub fn bundled(name: &str) -> Result<Self, Error> {
        Self::load(Self::bundled_source(name)?, &LoadOptions::new())
    }

    /// Reads and checks a ruleset.
    pub fn load(source: Source, options: &LoadOptions<'_>) -> Result<Self, Error> {
        let mut loading = Loading::new(options);
        let stages = loading.ruleset(source, vec![]);
        Self::finish(loading, stages)
    }

    /// The ruleset with its warnings, or else the errors that loading found.
    pub(crate) fn finish(loading: Loading<'_>, stages: Checked<Stages>) -> Result<Self, Error> {
        let warnings = loading.problems.finish(&loading.sources)?;
        let stages = stages.map_err(Reported::into_error)?;
        Ok(Self(Arc::new(Loaded { stages, warnings })))
    }

    pub(crate) fn stages(&self) -> &Stages {
        &self.0.stages
    }

    fn model(&self) -> &Model {
        &self.0.stages.model
    }

    /// The game's name.
    pub fn name(&self) -> &str {
        &self.stages().lowered.program.name
    }

    /// The name of the [`Source`] that it was loaded from.
    pub fn source_name(&self) -> &str {
        &self.model().declarations.origin
    }

    /// What works but is unlikely to be meant: names never used, and gaps or overlaps in ranges.
    pub fn warnings(&self) -> &[Problem] {
        &self.0.warnings
    }

    /// Its settings, sheet, values, events and questions, from which a user interface can be built.
    pub fn outline(&self) -> Outline {
        Outline::of(self.model())
    }

    /// Its rules as a page of Markdown, in words that a player could follow.
    pub fn rulebook(&self) -> String {
        rulebook::write(self.model())
    }

    /// Everything in it that play can reach, in the order written.
    pub fn parts(&self) -> Vec<Part> {
        self.listed_parts(|_| true)
    }

    pub(crate) fn listed_parts(&self, keep: impl Fn(PartId) -> bool) -> Vec<Part> {
        let model = self.model();
        let mut kept: Vec<PartId> = model.parts.keys().filter(|part| keep(*part)).collect();
        kept.sort_by_key(|part| model.parts[*part].span);

        let parts = kept.into_iter().map(|part| &model.parts[part]);
        let listed = parts.map(|part| Part {
            kind: part.kind.name(),
            name: part.name.clone(),
            at: model.sources.locate(part.span),
        });
        listed.collect()
    }
}

impl fmt::Debug for Ruleset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Ruleset").field(&self.name()).finish()
    }
}

impl Loading<'_> {
    /// Takes a ruleset through every stage. `changes` come from a `use` line.
    pub(crate) fn ruleset(
        &mut self,
        source: Source,
        changes: Vec<SettingChange>,
    ) -> Checked<Stages> {
        let mut budget = Budget::for_ruleset(&self.options.limits);
        let known_problems = self.problems.len();
        let model = self.model(source, changes, &mut budget)?;
        if self.problems.errors_since(known_problems) {
            return Err(Reported);
        }
        let lowered = lower_ruleset(&model, &mut self.problems, &mut budget)?;
        warnings::about_ruleset(&model, &lowered, &mut self.problems);
        Ok(Stages { model, lowered })
    }

    /// A ruleset that has been read before, with other settings. Nothing is read again, and there are no warnings.
    pub(crate) fn ruleset_again(
        &mut self,
        original: &Ruleset,
        changes: &[SettingChange],
    ) -> Checked<Stages> {
        let limits = &self.options.limits;
        let budget = &mut Budget::for_ruleset(limits);
        let declarations = &original.model().declarations;
        let model = resolve_ruleset(
            declarations,
            changes,
            &self.sources,
            limits,
            &mut self.problems,
            budget,
        );
        if self.problems.has_errors() {
            return Err(Reported);
        }
        let lowered = lower_ruleset(&model, &mut self.problems, budget)?;
        Ok(Stages { model, lowered })
    }

    /// Reads, declares and resolves a ruleset. The model is partial if that finds errors.
    fn model(
        &mut self,
        source: Source,
        mut changes: Vec<SettingChange>,
        budget: &mut Budget,
    ) -> Checked<Model> {
        // The host's changes come last, and so win.
        for (name, value) in &self.options.settings {
            changes.push(self.setting_change(name, value)?);
        }

        let origin = source.name().into();
        let merged = self.tree(source)?;
        let declarations = Declarations::read(origin, merged, &self.sources, &mut self.problems)?;
        Ok(resolve_ruleset(
            &Arc::new(declarations),
            &changes,
            &self.sources,
            &self.options.limits,
            &mut self.problems,
            budget,
        ))
    }

    pub(crate) fn setting_change(&mut self, name: &str, value: &str) -> Checked<SettingChange> {
        let text = format!("{name}={value}");
        let span = self.add(Source::new("changed setting", &text))?;
        let mut parser = Parser {
            snippet: &Snippet::plain(&text, span),
            limits: &self.options.limits,
            problems: &mut self.problems,
        };
        let (name, value) = parser.setting_change()?;
        Ok(SettingChange { name, value })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Meaning, Name, Type};

    const ONE_BAD_EVENT: &str = r#"Ruleset(
        format: 1,
        name: "Partial",
        tracks: { "wounds": Track(max: 4) },
        values: { "is_hurt": "wounds > 0" },
        events: {
            "hit": Event(then: "mark wounds 1; mark wunds 1"),
            "rest": Event(then: "clear wounds"),
        },
    )"#;

    #[test]
    fn a_ruleset_with_an_error_still_has_a_model_of_the_rest() -> Checked<()> {
        let options = LoadOptions::new();
        let mut loading = Loading::new(&options);
        let mut budget = Budget::for_ruleset(&options.limits);
        let model = loading.model(Source::new("partial", ONE_BAD_EVENT), vec![], &mut budget)?;
        assert_eq!(loading.problems.len(), 1);

        let actions = model.actions.iter();
        let is_resolved: Vec<bool> = actions.map(|action| action.body.is_some()).collect();
        assert_eq!(is_resolved, [false, true]);
        assert_eq!(model.values.raw[0].ty(), Some(Type::Flag));

        // Even the use in the event that is wrong knows its definition.
        let track = Meaning::Declared(Name::Field(0.into()));
        let mut lines = vec![];
        for mention in model
            .index
            .mentions
            .iter()
            .filter(|own| own.meaning == track)
        {
            lines.push(model.sources.locate(mention.span).line);
        }
        lines.dedup();
        assert_eq!(lines, [5, 7, 8]);
        Ok(())
    }
}
