//! The fields that say which ruleset and scenario a call is about.

use harm_dsl::{Error, Limits, LoadOptions, Problem, Ruleset, Scenario, Source, Value};
use serde::Deserialize;

use crate::{
    Failure,
    files::Files,
    request::{Request, missing, wrong},
};

#[derive(Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected a name, or an object with `text` and perhaps `name`"
)]
enum Given {
    Name(String),
    Text { name: Option<String>, text: String },
}

pub(crate) struct Loading {
    pub files: Files,
    ruleset: Option<String>,
    scenario: Option<String>,
    /// Whether `ruleset` is a bundled name, and not a path.
    is_bundled: bool,
    settings: Vec<(String, Value)>,
    limits: Limits,
}

impl Loading {
    /// Takes the last of a request's fields, and makes sure that it names a ruleset or a scenario.
    pub fn finish(mut request: Request) -> Result<Self, Failure> {
        let mut files = Files::default();
        for (path, text) in request.named("files")? {
            let Value::Text(text) = text else {
                return Err(wrong(&format!("files.{path}"), &"expected a string"));
            };
            files.add(&path, text);
        }
        let (ruleset, scenario) = (request.optional("ruleset")?, request.optional("scenario")?);
        let is_bundled =
            matches!(&ruleset, Some(Given::Name(name)) if !name.contains(['.', '/', '\\']));
        let mut path = |given: Option<Given>, unnamed: &str| match given? {
            Given::Name(name) => Some(name),
            Given::Text { name, text } => {
                let name = name.unwrap_or_else(|| unnamed.into());
                files.add(&name, text);
                Some(name)
            }
        };
        let (ruleset, scenario) = (
            path(ruleset, "ruleset.ron"),
            path(scenario, "scenario.harm"),
        );
        let (settings, limits) = (
            request.named("settings")?,
            request.optional("limits")?.unwrap_or_default(),
        );
        request.finish()?;
        if ruleset.is_none() && scenario.is_none() {
            return Err(Failure::request(
                "this call needs `ruleset` or `scenario`".into(),
                None,
            ));
        }
        Ok(Self {
            files,
            ruleset,
            scenario,
            is_bundled,
            settings,
            limits,
        })
    }

    /// The ruleset; or, given a scenario, the one that it is played under, with its settings.
    fn checked(&self) -> Result<Ruleset, Error> {
        match (&self.scenario, &self.ruleset) {
            (None, Some(name)) => Ruleset::load(self.ruleset_source(name)?, &self.options()),
            (path, _) => Ok(self
                .read_scenario(path.as_deref().unwrap_or_default())?
                .ruleset()
                .clone()),
        }
    }

    /// The ruleset's warnings, after those of the scenario if there is one.
    pub fn warnings(&self) -> Result<Vec<Problem>, Error> {
        let Some(path) = &self.scenario else {
            return Ok(self.checked()?.warnings().into());
        };
        let scenario = self.read_scenario(path)?;
        Ok([scenario.warnings(), scenario.ruleset().warnings()].concat())
    }

    pub fn ruleset(&self) -> Result<Ruleset, Failure> {
        self.checked().map_err(|error| self.failure(&error))
    }

    pub fn scenario(&self) -> Result<Scenario, Failure> {
        self.read_scenario(self.scenario.as_ref().ok_or_else(|| missing("scenario"))?)
            .map_err(|error| self.failure(&error))
    }

    pub fn failure(&self, error: &Error) -> Failure {
        Failure::of(error, &self.files)
    }

    fn read_scenario(&self, path: &str) -> Result<Scenario, Error> {
        let rules = self
            .ruleset
            .as_deref()
            .map(|name| self.ruleset_source(name))
            .transpose()?;
        Scenario::load(
            self.open(path)?,
            &rules.into_iter().fold(self.options(), LoadOptions::rules),
        )
    }

    fn ruleset_source(&self, name: &str) -> Result<Source, Error> {
        if self.is_bundled {
            Ruleset::bundled_source(name)
        } else {
            self.open(name)
        }
    }

    fn open(&self, path: &str) -> Result<Source, Error> {
        let help = "a string names one of `files`; the text itself goes in `{\"text\": …}`";
        self.files
            .open(path)
            .map_err(|why| Error::plain(format!("cannot read `{path}`: {why}"), Some(help.into())))
    }

    fn options(&self) -> LoadOptions<'_> {
        let options = LoadOptions::new()
            .loader(&self.files)
            .limits(self.limits.clone());
        self.settings
            .iter()
            .fold(options, |options, (name, value)| options.set(name, value))
    }
}
