//! A scenario that can be loaded again with other settings and stats.

use std::fmt;

use harm_engine::{Error, LoadOptions, Named, Scenario, Source};

/// A scenario as it is written, from which [`sweep`](crate::sweep()) makes its variants.
///
/// A [`Scenario`] has its settings compiled in, so this keeps the text and the options as well.
#[derive(Clone)]
pub struct Baseline<'a> {
    source: Source,
    options: LoadOptions<'a>,
    scenario: Scenario,
    settings: Named,
}

impl<'a> Baseline<'a> {
    /// Reads and checks a scenario, as [`Scenario::load`] does.
    pub fn load(source: Source, options: &LoadOptions<'a>) -> Result<Self, Error> {
        let scenario = Scenario::load(source.clone(), options)?;
        let settings = scenario.ruleset().outline().settings.into_iter();
        Ok(Self {
            source,
            options: options.clone(),
            scenario,
            settings: settings
                .map(|setting| (setting.name, setting.value))
                .collect(),
        })
    }

    /// The scenario with nothing changed.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The scenario with these values. A name that is no setting's is taken for a stat's.
    pub(crate) fn variant(&self, values: &Named) -> Result<Scenario, Error> {
        let mut options = self.options.clone();
        for (name, value) in values.iter() {
            options = if self.is_setting(name) {
                options.set(name, value)
            } else {
                options.set_stat(name, value)
            };
        }
        Scenario::load(self.source.clone(), &options)
    }

    pub(crate) fn is_setting(&self, name: &str) -> bool {
        self.settings.get(name).is_some()
    }

    pub(crate) fn setting_names(&self) -> Vec<&str> {
        self.settings.iter().map(|(name, _)| name).collect()
    }
}

impl fmt::Debug for Baseline<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.source.name();
        f.debug_tuple("Baseline").field(&name).finish()
    }
}
