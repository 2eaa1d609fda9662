//! A scenario that is read once, and can then be had with other settings, stats and counts.

use std::{cmp::Reverse, fmt, marker::PhantomData};

use harm_dsl::internals::{CastLine, Variants, Variation};
use harm_engine::{Error, LoadOptions, Named, Outline, Scenario, Source, internals::fold};

/// A scenario as it is written, from which [`sweep`](crate::sweep()), [`tune`](crate::tune()) and
/// [`levers`](crate::levers()) make their variants.
///
/// A [`Scenario`] has its settings compiled in, so this keeps what was read as well.
#[derive(Clone)]
pub struct Baseline<'a> {
    pub(crate) variants: Variants,
    pub(crate) outline: Outline,
    pub(crate) cast: Vec<CastLine>,
    /// Nothing is borrowed, but programs name the lifetime.
    options: PhantomData<&'a ()>,
}

impl<'a> Baseline<'a> {
    /// Reads and checks a scenario, as [`Scenario::load`] does. No file is read after this.
    pub fn load(source: Source, options: &LoadOptions<'a>) -> Result<Self, Error> {
        let variants = Variants::load(source, options)?;
        Ok(Self {
            outline: variants.original().ruleset().outline(),
            cast: variants.cast(),
            variants,
            options: PhantomData,
        })
    }

    /// The scenario with nothing changed.
    pub fn scenario(&self) -> &Scenario {
        self.variants.original()
    }

    /// The scenario with these values. Where two are for one stat, that for fewer characters wins.
    pub(crate) fn variant(&self, values: &Named) -> Result<Scenario, Error> {
        let mut values: Vec<_> = values.iter().collect();
        values.sort_by_key(|(name, _)| Reverse(self.lines_meant(name).len()));
        let variations = values
            .into_iter()
            .flat_map(|(name, value)| self.variations(name, value.to_string()));
        self.variants.with(&variations.collect::<Vec<_>>())
    }

    /// A name is first a setting's, then a stat's, and then that of a `characters` line. Any other is
    /// taken for a stat's, whose error will suggest one.
    fn variations(&self, name: &str, value: String) -> Vec<Variation> {
        if self.is_setting(name) {
            vec![Variation::Setting {
                name: name.into(),
                value,
            }]
        } else if self.is_count(name) {
            let lines = self.lines_counted(name).into_iter();
            lines
                .map(|line| Variation::Count {
                    line,
                    value: value.clone(),
                })
                .collect()
        } else {
            vec![Variation::Stat {
                name: name.into(),
                value,
            }]
        }
    }

    /// The positions in `cast` of the lines that a stat with this name, such as `goblins.ac`, is for.
    pub(crate) fn lines_meant(&self, name: &str) -> Vec<usize> {
        let owner = name.rsplit_once('.').map(|(owner, _)| fold(owner));
        let is_meant = |line: &CastLine| {
            let mut names = [&line.name].into_iter().chain(&line.side);
            owner
                .as_ref()
                .is_none_or(|owner| names.any(|own| fold(own) == *owner))
        };
        (0..self.cast.len())
            .filter(|line| is_meant(&self.cast[*line]))
            .collect()
    }

    /// The positions of the `characters` lines with this name.
    pub(crate) fn lines_counted(&self, name: &str) -> Vec<usize> {
        let is_named = |line: &CastLine| line.has_count && fold(&line.name) == fold(name);
        (0..self.cast.len())
            .filter(|line| is_named(&self.cast[*line]))
            .collect()
    }

    /// Refuses names whose values would be ignored, or that no line can give.
    pub(crate) fn check_names(&self, names: &[&str]) -> Result<(), Error> {
        for name in names.iter().filter(|name| !self.is_setting(name)) {
            let stat = fold(without_owner(name));
            if self
                .outline
                .fields
                .iter()
                .any(|field| field.shared && fold(&field.name) == stat)
            {
                let message =
                    format!("`{name}` is shared by everyone, so no `character` line gives it");
                let help = "to vary where it starts, make that a setting of the ruleset, and vary the setting";
                return Err(Error::plain(message, Some(help.into())));
            }
            if self.is_just_a_question(&stat) && !self.is_count(name) {
                let message =
                    format!("`{name}` is a roll or a choice, and not a setting or a stat");
                let help = "to fix how it goes, answer it on the line of the event that asks it";
                return Err(Error::plain(message, Some(help.into())));
            }
        }
        Ok(())
    }

    /// A `character` line would take it as an answer, and never need it.
    fn is_just_a_question(&self, folded: &str) -> bool {
        let is_it = |name: &str| fold(name) == folded;
        let mut questions = self.outline.questions.iter();
        let mut fields = self.outline.fields.iter();
        questions.any(|question| is_it(&question.name))
            && !fields.any(|field| is_it(&field.name) || field.family.as_deref().is_some_and(is_it))
    }

    /// Refuses two names for one stat, where the wider would be left with no character of its own.
    pub(crate) fn check_overlap(&self, names: &[&str]) -> Result<(), Error> {
        for name in names {
            let lines = self.lines_meant(name);
            let is_narrower = |other: &&&str| {
                *other != name
                    && fold(without_owner(other)) == fold(without_owner(name))
                    && self.lines_meant(other).len() <= lines.len()
            };
            let taken: Vec<usize> = names
                .iter()
                .filter(is_narrower)
                .flat_map(|other| self.lines_meant(other))
                .collect();
            if !lines.is_empty() && lines.iter().all(|line| taken.contains(line)) {
                let message = format!(
                    "`{name}` would change nothing, since another name sets it for the same characters"
                );
                return Err(Error::plain(message, Some("take one of them out".into())));
            }
        }
        Ok(())
    }

    pub(crate) fn is_setting(&self, name: &str) -> bool {
        self.outline
            .settings
            .iter()
            .any(|setting| fold(&setting.name) == fold(name))
    }

    pub(crate) fn is_count(&self, name: &str) -> bool {
        let is_field = self
            .outline
            .fields
            .iter()
            .any(|field| fold(&field.name) == fold(name));
        !is_field && !self.lines_counted(name).is_empty()
    }
}

/// `ac`, of `goblins.ac`.
pub(crate) fn without_owner(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

impl fmt::Debug for Baseline<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Baseline")
            .field(self.scenario().ruleset())
            .finish()
    }
}
