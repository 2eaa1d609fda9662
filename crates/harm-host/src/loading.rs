//! The fields that say which ruleset and scenario a call is about.

use std::{path::Path, sync::mpsc::Sender};

use harm_balance::Baseline;
use harm_dsl::{
    Error, Limits, LoadOptions, Problem, Ruleset, Scenario, Source, Value, internals::Variants,
    ir::fold,
};
use harm_engine::Named;
use serde::Deserialize;

use crate::{
    Failure,
    files::Files,
    request::{Request, missing},
};

pub(crate) const UNNAMED_RULESET: &str = "ruleset.ron";
pub(crate) const UNNAMED_SCENARIO: &str = "scenario.harm";

/// A ruleset or a scenario, as a request gives it.
#[derive(Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected a name, or an object with `text` and perhaps `name`"
)]
pub(crate) enum Given {
    Name(String),
    Text { name: Option<String>, text: String },
}

#[derive(Clone)]
enum RulesetName {
    Bundled(String),
    Path(String),
}

/// All that a request says about what to load. Nothing is read or checked until one of the
/// methods below asks for the ruleset or the scenario.
#[derive(Clone)]
pub(crate) struct Loading {
    pub files: Files,
    ruleset: Option<RulesetName>,
    /// A path in `files`.
    scenario: Option<String>,
    /// Which of the scenario's cases.
    case: Option<String>,
    settings: Vec<(String, Value)>,
    limits: Limits,
    warnings: Option<Sender<Problem>>,
}

impl Loading {
    /// Uses up the request, which must name a ruleset or a scenario. A call takes its own fields
    /// out first, because any that are left are errors.
    pub fn from_request(mut request: Request) -> Result<Self, Failure> {
        let files = request.files()?;
        let ruleset = request.optional("ruleset")?;
        let scenario = request.optional("scenario")?;
        let mut loading = Self::with_nothing_named(files, request)?;

        if ruleset.is_none() && scenario.is_none() {
            return Err(Failure::request("this call needs `ruleset` or `scenario`"));
        }
        if let Some(ruleset) = ruleset {
            loading.set_ruleset(ruleset, UNNAMED_RULESET);
        }
        if let Some(scenario) = scenario {
            loading.set_scenario(scenario, UNNAMED_SCENARIO);
        }
        Ok(loading)
    }

    /// Uses up a request for the `dice` that it lists, and gives the scenario that measures them.
    pub fn of_dice(mut request: Request) -> Result<(Self, Scenario), Failure> {
        let expressions: Option<Vec<String>> = request.optional("dice")?;
        let loading = Self::with_nothing_named(Files::default(), request)?;
        let expressions = expressions.ok_or_else(|| missing("dice"))?;
        let scenario = Scenario::of_dice(expressions, &loading.options());
        let scenario = scenario.map_err(|error| loading.failure(&error))?;
        loading.warn_of(&scenario);
        Ok((loading, scenario))
    }

    /// Takes just `case`, `settings` and `limits`, for a call that has its own fields for what to load.
    pub fn with_nothing_named(files: Files, mut request: Request) -> Result<Self, Failure> {
        let case = request.optional("case")?;
        let settings = request.named("settings")?;
        let limits = request.optional("limits")?.unwrap_or_default();
        let warnings = request.lent.warnings.take();
        request.finish()?;
        Ok(Self {
            files,
            ruleset: None,
            scenario: None,
            case,
            settings,
            limits,
            warnings,
        })
    }

    /// A name with no dot or slash is a bundled ruleset's, and any other is a path in `files`. A
    /// text with no name of its own is called `unnamed`.
    pub fn set_ruleset(&mut self, given: Given, unnamed: &str) {
        self.ruleset = Some(match given {
            Given::Name(name) if !name.contains(['.', '/', '\\']) => RulesetName::Bundled(name),
            given => RulesetName::Path(self.add_file(given, unnamed)),
        });
    }

    /// Gives the scenario's name, which for a text with none of its own is `unnamed`.
    pub fn set_scenario(&mut self, given: Given, unnamed: &str) -> String {
        let path = self.add_file(given, unnamed);
        self.scenario = Some(path.clone());
        path
    }

    /// Adds a text to `files`, and gives its path there. A name is a path already.
    fn add_file(&mut self, given: Given, unnamed: &str) -> String {
        match given {
            Given::Name(path) => path,
            Given::Text { name, text } => {
                let path = name.unwrap_or_else(|| unnamed.into());
                self.files.add(&path, text);
                path
            }
        }
    }

    /// The ruleset; or, given a scenario, the one that it is played under, with its settings.
    pub fn ruleset(&self) -> Result<Ruleset, Failure> {
        if self.scenario.is_some() {
            return Ok(self.scenario()?.ruleset().clone());
        }
        self.load_ruleset().map_err(|error| self.failure(&error))
    }

    /// The ruleset with the settings of a save. Any that the rules no longer take is left out, for
    /// resuming to report.
    pub fn ruleset_as_saved(&self, saved: &Named) -> Result<Ruleset, Failure> {
        let load_with = |settings: &[(&str, &Value)]| {
            let mut options = self.options();
            for (name, value) in settings {
                options = options.set(*name, value);
            }
            self.load_ruleset_with(&options)
        };
        if let Ok(ruleset) = load_with(&Vec::from_iter(saved.iter())) {
            return Ok(ruleset);
        }

        let mut ruleset = self.ruleset()?;
        let mut taken = vec![];
        for setting in &ruleset.outline().settings {
            let is_it = |(name, _): &(&str, &Value)| fold(name) == fold(&setting.name);
            let Some(as_saved) = saved.iter().find(is_it) else {
                continue;
            };
            taken.push(as_saved);
            match load_with(&taken) {
                Ok(changed) => ruleset = changed,
                Err(_) => _ = taken.pop(),
            }
        }
        Ok(ruleset)
    }

    pub fn scenario(&self) -> Result<Scenario, Failure> {
        self.load_scenario(self.scenario_path()?)
            .inspect(|scenario| self.warn_of(scenario))
            .map_err(|error| self.failure(&error))
    }

    pub fn baseline(&self) -> Result<Baseline<'_>, Failure> {
        self.load_baseline(self.scenario_path()?)
            .inspect(|baseline| self.warn_of(baseline.scenario()))
            .map_err(|error| self.failure(&error))
    }

    /// The scenario's lines that make its characters.
    pub fn cast(&self) -> Result<String, Failure> {
        let path = self.scenario_path()?;
        let lines = || Variants::load(self.open(path)?, &self.scenario_options()?)?.cast_text();
        lines().map_err(|error| self.failure(&error))
    }

    /// For a scenario that was read from a disk, the snapshot that `harm test` would find beside it.
    pub fn snapshot_on_disk(&self, scenario: &Scenario) -> Option<Source> {
        let path = self.scenario.as_deref()?;
        if !scenario.has_snapshot() || self.files.text(path).is_some() {
            return None;
        }
        let beside = Path::new(path).with_extension(scenario.snapshot_extension());
        self.files.open(beside.to_str()?).ok()
    }

    /// The ruleset's warnings, after those of the scenario if there is one.
    pub fn warnings(&self) -> Result<Vec<Problem>, Error> {
        let Some(path) = &self.scenario else {
            return Ok(self.load_ruleset()?.warnings().into());
        };
        let options = self.scenario_options()?;
        let mut cases = Scenario::load_cases(self.open(path)?, &options);
        let first = cases.next().map(|case| case.scenario);
        let own = match (&first, cases.next()) {
            (Some(only), None) => only.clone()?.warnings().to_vec(),
            _ => Scenario::check(self.open(path)?, &options)?,
        };
        let rulesets = first
            .iter()
            .flatten()
            .flat_map(|scenario| scenario.ruleset().warnings());
        Ok(own.into_iter().chain(rulesets.cloned()).collect())
    }

    /// Hands each of the scenario's cases to `visit`. A scenario with none is its own one case.
    pub fn each_case(&self, mut visit: impl FnMut(Scenario)) -> Result<(), Failure> {
        let path = self.scenario_path()?;
        let mut visit_all = || {
            for case in Scenario::load_cases(self.open(path)?, &self.scenario_options()?) {
                visit(case.scenario?);
            }
            Ok(())
        };
        visit_all().map_err(|error| self.failure(&error))
    }

    pub fn failure(&self, error: &Error) -> Failure {
        Failure::of(error, &self.files)
    }

    fn warn_of(&self, scenario: &Scenario) {
        let Some(listener) = &self.warnings else {
            return;
        };
        for warning in scenario.warnings() {
            // Whoever has stopped listening does not need it.
            _ = listener.send(warning.clone());
        }
    }

    fn scenario_path(&self) -> Result<&str, Failure> {
        self.scenario.as_deref().ok_or_else(|| missing("scenario"))
    }

    fn load_ruleset(&self) -> Result<Ruleset, Error> {
        self.load_ruleset_with(&self.options())
    }

    fn load_ruleset_with(&self, options: &LoadOptions<'_>) -> Result<Ruleset, Error> {
        let Some(source) = self.ruleset_source()? else {
            return Err(Error::plain("this call needs `ruleset`", None));
        };
        Ruleset::load(source, options)
    }

    fn load_scenario(&self, path: &str) -> Result<Scenario, Error> {
        let options = self.scenario_options()?;
        Scenario::load(self.open(path)?, &options)
    }

    fn load_baseline(&self, path: &str) -> Result<Baseline<'_>, Error> {
        let options = self.scenario_options()?;
        Baseline::load(self.open(path)?, &options)
    }

    fn ruleset_source(&self) -> Result<Option<Source>, Error> {
        match &self.ruleset {
            Some(RulesetName::Bundled(name)) => Ruleset::bundled_source(name).map(Some),
            Some(RulesetName::Path(path)) => self.open(path).map(Some),
            None => Ok(None),
        }
    }

    fn open(&self, path: &str) -> Result<Source, Error> {
        let help = "a string names one of `files`; the text itself goes in `{\"text\": …}`";
        let help = (!self.files.has_disk()).then(|| help.into());
        self.files
            .open(path)
            .map_err(|why| Error::plain(format!("cannot read `{path}`: {why}"), help))
    }

    fn options(&self) -> LoadOptions<'_> {
        let mut options = LoadOptions::new()
            .loader(&self.files)
            .limits(self.limits.clone());
        if let Some(case) = &self.case {
            options = options.case(case);
        }
        for (name, value) in &self.settings {
            options = options.set(name, value);
        }
        options
    }

    /// A ruleset that is given beside a scenario replaces the one in its `use` line.
    fn scenario_options(&self) -> Result<LoadOptions<'_>, Error> {
        match self.ruleset_source()? {
            Some(source) => Ok(self.options().rules(source)),
            None => Ok(self.options()),
        }
    }
}
