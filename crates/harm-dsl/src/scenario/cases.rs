//! A file of several cases. Each is a scenario of its own: the lines above the first case, and then
//! its own lines, under its own settings.

use rustc_hash::FxHashMap;

use super::{ParsedScenario, Scenario};
use crate::{
    error::{Checked, Draft, Error, Problem, Problems, Reported},
    load::{LoadOptions, Loading},
    source::Source,
    syntax::{self, Block, Flow, Line},
    text::{fold, listed, suggest},
};

pub(super) type WrittenCase = syntax::Case<Line>;

/// One of the scenarios in a file, from [`Scenario::load_cases`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Case {
    /// The name of its `case` block. `None` if the file has none, and is all one scenario.
    pub name: Option<String>,
    /// The scenario, or what is wrong with it.
    pub scenario: Result<Scenario, Error>,
}

impl Scenario {
    /// Loads each of a file's cases in turn, or just the one that `options` picks. A file that has
    /// no cases, or that cannot be taken apart into them, gives one with no name.
    pub fn load_cases<'a>(
        source: Source,
        options: &'a LoadOptions<'a>,
    ) -> Box<dyn Iterator<Item = Case> + 'a> {
        let mut loading = Loading::new(options);
        let mut parsed = match loading.parse_scenario(source) {
            Ok(parsed)
                if !parsed.cases.is_empty()
                    && options.case.is_none()
                    && !loading.problems.has_errors() =>
            {
                parsed
            }
            parsed => {
                let scenario = Self::load_parsed(loading, parsed);
                let name = scenario
                    .as_ref()
                    .map_or(options.case.clone(), |scenario| scenario.case.clone());
                return Box::new(std::iter::once(Case { name, scenario }));
            }
        };

        let cases = std::mem::take(&mut parsed.cases);
        Box::new(cases.into_iter().map(move |case| {
            let name = Some(case.name.text.clone());
            // The warnings from reading the file go with its first case.
            let loading = Loading {
                options,
                sources: loading.sources.clone(),
                problems: std::mem::take(&mut loading.problems),
            };
            let alone = ParsedScenario {
                cases: vec![case],
                ..parsed.clone()
            };
            Case {
                name,
                scenario: Self::load_parsed(loading, Ok(alone)),
            }
        }))
    }

    /// The errors of all a file's cases; or if there are none, the warnings about their own lines.
    /// What several cases share is told once.
    pub fn check(source: Source, options: &LoadOptions<'_>) -> Result<Vec<Problem>, Error> {
        let mut errors = vec![];
        let mut warnings = vec![];
        for case in Self::load_cases(source, options) {
            match case.scenario {
                Ok(scenario) => add_new(&mut warnings, scenario.warnings()),
                Err(error) => add_new(&mut errors, error.problems()),
            }
            if errors.len() >= Problems::MOST {
                break;
            }
        }
        if errors.is_empty() {
            Ok(warnings)
        } else {
            Err(Error::of(errors))
        }
    }

    /// The name of the `case` block that it comes from, if any.
    pub fn case(&self) -> Option<&str> {
        self.case.as_deref()
    }
}

fn add_new(known: &mut Vec<Problem>, problems: &[Problem]) {
    for problem in problems {
        if !known
            .iter()
            .any(|other| other.at == problem.at && other.message == problem.message)
        {
            known.push(problem.clone());
        }
    }
}

/// What tells one case's name from another: its words. It is fit to be part of a file's name.
pub(crate) fn case_key(name: &str) -> String {
    let name = fold(name);
    let words = name
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-")
}

impl Loading<'_> {
    /// Takes the cases off the end of a scenario's lines.
    pub(super) fn take_cases(&mut self, lines: &mut Block<Line>) -> Vec<WrittenCase> {
        let is_a_case =
            |line: &syntax::Statement<Line>| matches!(line.flow, Flow::Simple(Line::Case(_)));
        let first = lines.iter().position(is_a_case).unwrap_or(lines.len());

        let mut cases = vec![];
        let mut names = FxHashMap::default();
        for line in lines.split_off(first) {
            let Flow::Simple(Line::Case(case)) = line.flow else {
                let help = "move it into a case, or above the first one, where it is part of each";
                self.problems
                    .add(Draft::new(line.span, "this line is in no case").help(help));
                continue;
            };
            let name = &case.name;
            let key = case_key(&name.text);
            let limits = &self.options.limits;
            if name.text.len() > limits.name_length {
                self.problems.add(Draft::limit(
                    name.span,
                    "this name is too long",
                    "name_length",
                    limits.name_length,
                ));
            } else if cases.len() == limits.list_length {
                self.problems.add(Draft::limit(
                    name.span,
                    "there are too many cases",
                    "list_length",
                    limits.list_length,
                ));
            } else if key.is_empty() {
                self.problems.add(
                    Draft::new(name.span, "this name has no words in it")
                        .help("say what the case tests"),
                );
            } else if let Some(other) = names.insert(key, name.span) {
                let draft = Draft::new(name.span, format!("two cases are called `{}`", name.text));
                self.problems
                    .add(draft.help("rename one").also(other, "here is the other"));
            }
            cases.push(case);
        }
        cases
    }

    /// The case that is to be played, if there are any.
    pub(super) fn pick_case(
        &mut self,
        parsed: &mut ParsedScenario,
    ) -> Checked<Option<WrittenCase>> {
        let cases = &mut parsed.cases;
        let names = || cases.iter().map(|case| &case.name.text);
        let draft = match &self.options.case {
            None if cases.len() <= 1 => return Ok(cases.pop()),
            None if self.problems.has_errors() => return Err(Reported),
            None => Draft::new(
                cases[0].name.span,
                format!(
                    "this file has {} cases, and only one can be played at a time",
                    cases.len()
                ),
            )
            .help(format!(
                "pick one, as in `--case \"{}\"`. They are {}",
                cases[0].name.text,
                listed(names(), "and")
            )),
            Some(wanted) => {
                if let Some(position) = names().position(|name| case_key(name) == case_key(wanted))
                {
                    return Ok(Some(cases.swap_remove(position)));
                }
                let help = if cases.is_empty() {
                    "this file has no cases".into()
                } else {
                    suggest(wanted, names())
                };
                Draft::new(
                    parsed.span.part(0, 0),
                    format!("no case is called `{wanted}`"),
                )
                .help(help)
            }
        };
        self.problems.fail(draft)
    }
}
