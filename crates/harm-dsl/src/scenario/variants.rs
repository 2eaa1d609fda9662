//! A scenario that is read once, and can then be had with other settings, stats and counts.

use std::sync::Arc;

use super::{
    CastLine, Scenario, resolve_and_lower,
    seating::Seating,
    stats::{Whose, cast_lines, has_groups},
};
use crate::{
    error::{Checked, Error, Reported},
    ir::Script,
    load::{LoadOptions, Loading},
    resolve::{SettingChange, resolve_scenario},
    ruleset::{Ruleset, Stages},
    source::{Source, Span},
    syntax::{Block, Line},
    text::fold,
};

/// One change to a scenario. Its value is spelt as in a scenario.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Variation {
    Setting {
        name: String,
        value: String,
    },
    /// The name is as [`LoadOptions::set_stat`] takes it.
    Stat {
        name: String,
        value: String,
    },
    /// For just the line at this position in [`Variants::cast`].
    StatOfLine {
        line: usize,
        name: String,
        value: String,
    },
    /// How many that line makes.
    Count {
        line: usize,
        value: String,
    },
}

/// What is kept of a scenario's text and its ruleset's, from which any thread can make variants.
#[derive(Clone)]
pub struct Variants {
    original: Scenario,
    lines: Block<Line>,
    span: Span,
    /// Those that the scenario itself changes, and then those that its host does.
    own_settings: Vec<SettingChange>,
    host_settings: Vec<(String, String)>,
}

impl Variants {
    /// Reads and checks a scenario, as [`Scenario::load`] does.
    pub fn load(source: Source, options: &LoadOptions<'_>) -> Result<Self, Error> {
        let mut loading = Loading::new(options);
        let parsed = loading.parse_scenario(source);
        let own_problems = loading.problems.take_warnings();
        let written = parsed.and_then(|parsed| loading.scenario(parsed));
        let kept = written
            .as_ref()
            .ok()
            .map(|own| (own.lines.clone(), own.span, own.settings.clone()));

        let original = Scenario::load_written(loading, own_problems, written)?;
        let (lines, span, own_settings) = kept.ok_or_else(|| Reported.into_error())?;
        Ok(Self {
            original,
            lines,
            span,
            own_settings,
            host_settings: options.settings.clone(),
        })
    }

    /// The scenario with nothing changed.
    pub fn original(&self) -> &Scenario {
        &self.original
    }

    /// Its `character` and `characters` lines.
    pub fn cast(&self) -> Vec<CastLine> {
        let model = &self.original.ruleset.stages().model;
        cast_lines(
            model,
            &mut self.lines.clone(),
            &self.original.script.sources,
        )
    }

    /// Just the lines that make its characters, for a new game to play.
    pub fn cast_text(&self) -> Result<String, Error> {
        let seating = Seating {
            sources: &self.original.script.sources,
            has_groups: has_groups(&self.original.ruleset.stages().model),
        };
        seating.text_of(&self.lines)
    }

    /// Whether what this stat or family starts at, if a line does not give it, rests on anything else on a sheet.
    pub fn has_derived_default(&self, stat: &str) -> bool {
        let model = &self.original.ruleset.stages().model;
        let mut fields = model
            .fields
            .iter()
            .filter(|field| field.name.key == fold(stat));
        fields.any(|field| {
            let bounds = [&field.start, &field.range.min, &field.range.max];
            model.reads_of(bounds.into_iter().flatten()).len() > 0
        })
    }

    /// The scenario with these changes. Unless a setting is among them, it shares the original's ruleset.
    pub fn with(&self, variations: &[Variation]) -> Result<Scenario, Error> {
        let ruleset = self.ruleset_with(variations)?;
        let options = self.options();
        let mut loading = Loading::new(&options);
        // A changed setting is a source of the new ruleset's, and follows all the original's.
        let both = [
            &self.original.script.sources,
            &ruleset.stages().model.sources,
        ];
        loading.sources =
            std::cmp::max_by_key(both[0], both[1], |sources| sources.iter().count()).clone();

        let script = self.script_with(&mut loading, ruleset.stages(), variations);
        loading.problems.finish(&loading.sources)?;
        Ok(Scenario {
            ruleset,
            script: Arc::new(script.map_err(Reported::into_error)?),
            warnings: Arc::default(),
            case: self.original.case.clone(),
        })
    }

    fn options(&self) -> LoadOptions<'static> {
        LoadOptions::new().limits(self.original.ruleset.stages().model.limits.clone())
    }

    fn ruleset_with(&self, variations: &[Variation]) -> Result<Ruleset, Error> {
        let mut settings = self.host_settings.clone();
        for variation in variations {
            if let Variation::Setting { name, value } = variation {
                settings.push((name.clone(), value.clone()));
            }
        }
        if settings.len() == self.host_settings.len() {
            return Ok(self.original.ruleset.clone());
        }

        let options = self.options();
        let mut loading = Loading::new(&options);
        loading.sources = self.original.script.sources.clone();
        let changes: Checked<Vec<SettingChange>> = settings
            .iter()
            .map(|(name, value)| loading.setting_change(name, value))
            .collect();
        let stages = changes.and_then(|changes| {
            loading.ruleset_again(
                &self.original.ruleset,
                &[self.own_settings.clone(), changes].concat(),
            )
        });
        Ruleset::finish(loading, stages)
    }

    fn script_with(
        &self,
        loading: &mut Loading<'_>,
        stages: &Stages,
        variations: &[Variation],
    ) -> Checked<Script> {
        let mut lines = self.lines.clone();
        for variation in variations {
            match variation {
                Variation::Setting { .. } => {}
                Variation::Stat { name, value } => {
                    loading.change_stat(&stages.model, &mut lines, name, value)?
                }
                Variation::StatOfLine { line, name, value } => loading.change_stat_of(
                    &stages.model,
                    &mut lines,
                    Whose::Line(*line),
                    name,
                    value,
                )?,
                Variation::Count { line, value } => {
                    loading.change_count(&stages.model, &mut lines, *line, value)?
                }
            }
        }
        let sources = loading.sources.clone();
        let (_, script) = resolve_and_lower(stages, sources, &mut loading.problems, |setup| {
            resolve_scenario(setup, &lines, self.span)
        })?;
        Ok(script)
    }
}
