//! A scenario that is ready to play, and the stages by which its text becomes one.

mod cases;
mod expressions;
mod seating;
mod stats;
mod variants;

use std::sync::Arc;

pub use cases::Case;
use cases::WrittenCase;
pub(crate) use cases::case_key;
pub use stats::CastLine;
pub use variants::{Variants, Variation};

use crate::{
    budget::Budget,
    error::{Checked, Draft, Error, Problem, Problems, Reported},
    ir::{Program, Script, Summary},
    load::{LoadOptions, Loading, no_ruleset},
    lower::lower_scenario,
    model::{Cast, ScenarioModel},
    resolve::{SettingChange, Setup, resolve_more_lines, resolve_reading, resolve_scenario},
    ruleset::{Ruleset, Stages},
    source::{Source, Sources, Span},
    syntax::{Block, Flow, Line, Named, Parser, Snippet, Word},
    warnings,
};

/// What happens to some characters under a ruleset: to be played, tested, sampled or solved.
#[derive(Clone, Debug)]
pub struct Scenario {
    ruleset: Ruleset,
    pub(crate) script: Arc<Script>,
    warnings: Arc<[Problem]>,
    case: Option<String>,
}

impl Scenario {
    /// Reads and checks a scenario, and the ruleset that it uses. If it has several cases,
    /// [`LoadOptions::case`] must pick one.
    pub fn load(source: Source, options: &LoadOptions<'_>) -> Result<Self, Error> {
        let mut loading = Loading::new(options);
        let parsed = loading.parse_scenario(source);
        Self::load_parsed(loading, parsed)
    }

    fn load_parsed(
        mut loading: Loading<'_>,
        parsed: Checked<ParsedScenario>,
    ) -> Result<Self, Error> {
        let own_problems = loading.problems.take_warnings();
        let written = parsed.and_then(|parsed| loading.scenario(parsed));
        Self::load_written(loading, own_problems, written)
    }

    fn load_written(
        mut loading: Loading<'_>,
        mut own_problems: Problems,
        written: Checked<WrittenScenario>,
    ) -> Result<Self, Error> {
        let case = written
            .as_ref()
            .ok()
            .and_then(|written| written.case.clone());
        let (stages, script) = match written {
            Ok(WrittenScenario {
                stages,
                lines,
                span,
                ..
            }) => {
                // Its warnings are kept apart from its ruleset's, but all errors are listed together.
                let problems = if loading.problems.has_errors() {
                    &mut loading.problems
                } else {
                    &mut own_problems
                };
                let script = whole_script(&stages, lines, span, &loading.sources, problems);
                (Ok(stages), script)
            }
            Err(reported) => (Err(reported), Err(reported)),
        };
        let scenario = Self::finish(loading, own_problems, stages, script)?;
        Ok(Self { case, ..scenario })
    }

    fn finish(
        loading: Loading<'_>,
        own_problems: Problems,
        stages: Checked<Stages>,
        script: Checked<Script>,
    ) -> Result<Self, Error> {
        let warnings = own_problems.finish(&loading.sources)?;
        Ok(Self {
            ruleset: Ruleset::finish(loading, stages)?,
            script: Arc::new(script.map_err(Reported::into_error)?),
            warnings: warnings.into(),
            case: None,
        })
    }

    /// Its ruleset, with the scenario's settings.
    pub fn ruleset(&self) -> &Ruleset {
        &self.ruleset
    }

    /// What works in its own lines but is unlikely to be meant. Its [ruleset's](Ruleset::warnings)
    /// are apart.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// The names of its measures.
    pub fn measures(&self) -> impl Iterator<Item = &str> {
        self.script
            .measures
            .iter()
            .map(|measure| measure.name.as_str())
    }

    /// Whether it has a `target` line.
    pub fn has_targets(&self) -> bool {
        !self.script.targets.is_empty()
    }

    /// Whether it has a `snapshot` line.
    pub fn has_snapshot(&self) -> bool {
        self.script.snapshot.is_some()
    }
}

/// A scenario's file, parsed.
#[derive(Clone)]
pub(crate) struct ParsedScenario {
    pub use_line: Option<UseLine>,
    /// All that are in no case, but for its `use` line.
    pub lines: Block<Line>,
    pub cases: Vec<WrittenCase>,
    /// All of its text.
    pub span: Span,
}

/// A scenario that has been parsed, with its ruleset loaded.
struct WrittenScenario {
    case: Option<String>,
    stages: Stages,
    /// Those of its `use` line and its case.
    settings: Vec<SettingChange>,
    /// All but its `use` line.
    lines: Block<Line>,
    /// All of its text.
    span: Span,
}

/// `span` is all of the scenario's text.
fn whole_script(
    stages: &Stages,
    lines: Block<Line>,
    span: Span,
    sources: &Sources,
    problems: &mut Problems,
) -> Checked<Script> {
    // The lines may be very many, so they are dropped as soon as they are resolved.
    let resolve = move |setup: Setup<'_>| resolve_scenario(setup, &lines, span);
    let (scenario, script) = resolve_and_lower(stages, sources.clone(), problems, resolve)?;

    let program = &stages.lowered.program;
    check_nothing_rolls_each_round(program, &script, problems)?;
    warnings::about_scenario(&stages.model, &scenario, program, &script, problems);
    Ok(script)
}

/// Dice that were rolled between the passes would change what a seed gives. A table's column can
/// hide some, so it takes the core to tell.
fn check_nothing_rolls_each_round(
    program: &Program,
    script: &Script,
    problems: &mut Problems,
) -> Checked<()> {
    let mut in_loop = script
        .measures
        .iter()
        .filter_map(|measure| measure.each_round.as_ref());
    let Some(rolling) = in_loop.find(|own| Summary::of(&own.node, program).has_chance) else {
        return Ok(());
    };
    let draft = Draft::new(rolling.span, "a measure with `each round` cannot roll dice");
    problems.fail(draft.help("roll them in the loop, keep the result in a `let`, and measure that"))
}

fn resolve_and_lower(
    Stages { model, lowered }: &Stages,
    sources: Sources,
    problems: &mut Problems,
    resolve: impl FnOnce(Setup<'_>) -> ScenarioModel,
) -> Checked<(ScenarioModel, Script)> {
    let budget = &mut Budget::for_scenario(&model.limits);
    let scenario = resolve(Setup {
        model,
        sources,
        problems,
        budget,
    });
    if problems.has_errors() {
        return Err(Reported);
    }
    let script = lower_scenario(&scenario, model, lowered, problems, budget)?;
    Ok((scenario, script))
}

/// More lines for a game that is under way. `cast` is left as it was.
pub(crate) fn more_lines(
    ruleset: &Ruleset,
    cast: &mut Cast,
    source: Source,
) -> Result<Script, Error> {
    load_text(
        ruleset,
        source,
        |parser| Ok(parser.lines()),
        |setup, lines| resolve_more_lines(setup, cast, lines),
    )
}

/// One expression about the first character, as the script's only measure.
pub(crate) fn reading(ruleset: &Ruleset, source: Source) -> Result<Script, Error> {
    load_text(
        ruleset,
        source,
        |parser| parser.expression(),
        resolve_reading,
    )
}

/// Takes a text that is no whole scenario through every stage.
fn load_text<T>(
    ruleset: &Ruleset,
    source: Source,
    parse: impl FnOnce(&mut Parser<'_>) -> Checked<T>,
    resolve: impl FnOnce(Setup<'_>, &T) -> ScenarioModel,
) -> Result<Script, Error> {
    let stages = ruleset.stages();
    let limits = &stages.model.limits;
    let mut sources = stages.model.sources.clone();
    let span = sources.add(source.clone());
    if source.text().len() > limits.file_size {
        let draft = Draft::limit(
            span.part(0, 0),
            "this text is too long",
            "file_size",
            limits.file_size,
        );
        return Err(draft.into_error(&sources));
    }

    let mut problems = Problems::default();
    let written = parse(&mut Parser {
        snippet: &Snippet::plain(source.text(), span),
        limits,
        problems: &mut problems,
    });
    let loaded = written.and_then(|written| {
        resolve_and_lower(stages, sources.clone(), &mut problems, |setup| {
            resolve(setup, &written)
        })
    });
    problems.finish(&sources)?;
    let (_, script) = loaded.map_err(Reported::into_error)?;
    Ok(script)
}

/// `use RULESET setting=value …`
#[derive(Clone)]
pub(crate) struct UseLine {
    pub ruleset: Word,
    pub settings: Vec<Named>,
}

impl UseLine {
    /// Takes it off the start of a scenario, if it is there.
    fn take_from(lines: &mut Block<Line>) -> Option<Self> {
        let Flow::Simple(Line::Use(ruleset, settings)) = &lines.first()?.flow else {
            return None;
        };
        let line = Self {
            ruleset: ruleset.clone(),
            settings: settings.clone(),
        };
        lines.remove(0);
        Some(line)
    }
}

impl Loading<'_> {
    pub(crate) fn parse_scenario(&mut self, source: Source) -> Checked<ParsedScenario> {
        let span = self.add(source.clone())?;
        let start = span.part(0, 0);
        if is_a_ruleset(source.text()) {
            let help = "a ruleset's file name ends in `.ron`, and a scenario names it on its first \
                        line: `use \"mine.ron\"`";
            return self
                .problems
                .fail(Draft::new(start, "this is a ruleset, not a scenario").help(help));
        }
        let mut lines = self.lines(source.text(), span);
        Ok(ParsedScenario {
            use_line: UseLine::take_from(&mut lines),
            cases: self.take_cases(&mut lines),
            lines,
            span,
        })
    }

    fn scenario(&mut self, mut parsed: ParsedScenario) -> Checked<WrittenScenario> {
        let case = self.pick_case(&mut parsed)?;
        let ParsedScenario {
            use_line,
            mut lines,
            span,
            ..
        } = parsed;
        let start = span.part(0, 0);
        let mut settings = use_line
            .as_ref()
            .map(|line| line.settings.clone())
            .unwrap_or_default();
        let case = case.map(|case| {
            settings.retain(|shared| {
                case.settings
                    .iter()
                    .all(|own| own.name.key != shared.name.key)
            });
            settings.extend(case.settings);
            lines.extend(case.lines);
            case.name.text
        });

        let ruleset = match (&self.options.rules, &use_line) {
            (Some(ruleset), _) => ruleset.clone(),
            (None, Some(UseLine { ruleset, .. })) => self.find(&ruleset.text, ruleset.span)?,
            // The line that could not be read may have been that one.
            (None, None) if self.problems.has_errors() => return Err(Reported),
            (None, None) if !lines.is_empty() && !needs_a_character(&lines) => no_ruleset(),
            (None, None) => {
                let span = lines.first().map_or(start, |line| line.span);
                let draft = Draft::new(span, "this scenario does not start by naming its ruleset");
                let help = "make its first line `use NAME` or `use \"path.ron\"`";
                return self.problems.fail(draft.help(help));
            }
        };
        let settings = self.setting_changes(settings);
        let stages = self.ruleset(ruleset, settings.clone())?;

        for (stat, value) in &self.options.stats {
            self.change_stat(&stages.model, &mut lines, stat, value)?;
        }
        Ok(WrittenScenario {
            case,
            stages,
            settings,
            lines,
            span,
        })
    }

    fn lines(&mut self, text: &str, span: Span) -> Block<Line> {
        let mut parser = Parser {
            snippet: &Snippet::plain(text, span),
            limits: &self.options.limits,
            problems: &mut self.problems,
        };
        parser.lines()
    }

    fn setting_changes(&mut self, settings: Vec<Named>) -> Vec<SettingChange> {
        let mut changes: Vec<SettingChange> = vec![];
        for Named {
            name,
            member,
            value,
        } in settings
        {
            let is_repeated = changes.iter().any(|earlier| earlier.name.key == name.key);
            if is_repeated || member.is_some() {
                let message = format!("`{}` takes one value, given once", name.text);
                self.problems
                    .add(Draft::new(name.span, message).help("keep one `setting=value`"));
            }
            changes.push(SettingChange { name, value });
        }
        changes
    }
}

fn needs_a_character(lines: &Block<Line>) -> bool {
    lines.iter().any(|line| match &line.flow {
        Flow::Simple(line) => matches!(
            line,
            Line::Use(..) | Line::Character(..) | Line::Event(..) | Line::Side(_)
        ),
        Flow::Let(..) | Flow::BrokenLet(_) => false,
        Flow::If { arms, otherwise } => {
            arms.iter().any(|arm| needs_a_character(&arm.then)) || needs_a_character(otherwise)
        }
        Flow::Repeat { body, .. } | Flow::For { body, .. } => needs_a_character(body),
    })
}

fn is_a_ruleset(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with("//"));
    first.is_some_and(|first| first.starts_with("Ruleset("))
}
