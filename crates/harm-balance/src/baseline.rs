//! A scenario that is read once, and can then be had with other settings, stats and counts.

use std::{fmt, marker::PhantomData};

use harm_dsl::internals::{CastLine, Variants, Variation};
use harm_engine::{Error, LoadOptions, Named, Outline, Scenario, Source, internals::fold};

/// A scenario as it is written, from which [`sweep`](crate::sweep()), [`tune`](crate::tune()) and
/// [`levers`](crate::levers()) make their variants.
///
/// A [`Scenario`] has its settings compiled in, so this keeps what was read as well.
#[derive(Clone)]
pub struct Baseline<'a> {
    variants: Variants,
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

    pub(crate) fn varied(&self, variations: &[Variation]) -> Result<Scenario, Error> {
        self.variants.with(variations)
    }

    /// The scenario with these values.
    pub(crate) fn variant(&self, values: &Named) -> Result<Scenario, Error> {
        let variations = values
            .iter()
            .map(|(name, value)| self.variation(name, value.to_string()));
        self.varied(&variations.collect::<Vec<_>>())
    }

    /// A name is first a setting's, then a stat's, and then that of a `characters` line. Any other is
    /// taken for a stat's, whose error will suggest one.
    fn variation(&self, name: &str, value: String) -> Variation {
        let is_count = self.is_count(name);
        let is_setting = self.is_setting(name);
        let name = name.into();
        if is_setting {
            Variation::Setting { name, value }
        } else if is_count {
            Variation::Count { name, value }
        } else {
            Variation::Stat { name, value }
        }
    }

    pub(crate) fn is_setting(&self, name: &str) -> bool {
        self.outline
            .settings
            .iter()
            .any(|setting| fold(&setting.name) == fold(name))
    }

    pub(crate) fn is_count(&self, name: &str) -> bool {
        let name = fold(name);
        let is_field = self
            .outline
            .fields
            .iter()
            .any(|field| fold(&field.name) == name);
        !is_field
            && self
                .cast
                .iter()
                .any(|line| line.has_count && fold(&line.name) == name)
    }
}

impl fmt::Debug for Baseline<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Baseline")
            .field(self.scenario().ruleset())
            .finish()
    }
}
