//! A checked scenario.

use std::sync::Arc;

use crate::{
    Error, LoadOptions, Problem, Ruleset, Source, check,
    error::{Checked, Draft, Problems, Reported},
    ir::{Program, Script, fold},
    load::Reading,
    ron::Item,
    syntax::{Block, Flow, Line, Named, Parser, Snippet, Statement},
};

/// What happens to some characters under a ruleset: to be played, tested, sampled or solved.
#[derive(Clone, Debug)]
pub struct Scenario {
    ruleset: Ruleset,
    script: Arc<Script>,
    warnings: Arc<[Problem]>,
}

impl Scenario {
    /// Reads and checks a scenario, and the ruleset that it uses.
    pub fn load(source: Source, options: &LoadOptions<'_>) -> Result<Self, Error> {
        let mut reading = Reading::new(options);
        let mut own = Problems::default();
        let (loaded, script) = match reading.scenario(source, &mut own) {
            Ok((program, tree, script)) => (Ok((program, tree)), script),
            Err(reported) => (Err(reported), Script::default()),
        };
        let warnings = own.finish(&reading.sources)?.into();
        Ok(Self {
            ruleset: Ruleset::finish(reading, loaded)?,
            script: Arc::new(script),
            warnings,
        })
    }

    /// Its ruleset, with the scenario's settings.
    pub fn ruleset(&self) -> &Ruleset {
        &self.ruleset
    }

    /// What works in its own lines but is unlikely to be meant. Its [ruleset's](Ruleset::warnings) are apart.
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

    /// A failed check at its `snapshot` line.
    /// For a prompt: where a line's first clause is, and how many more blocks it opens than it closes.
    #[doc(hidden)]
    pub fn skim(line: &str) -> (std::ops::Range<usize>, isize) {
        crate::syntax::skim(line)
    }

    /// For a prompt: the words that start a line.
    #[doc(hidden)]
    pub fn keywords() -> &'static [&'static str] {
        &Parser::LINE_KEYWORDS
    }

    #[doc(hidden)]
    pub fn failed_snapshot(&self, message: &str, help: &str) -> Error {
        let draft = Draft::new(self.script.snapshot.unwrap_or_default(), message).help(help);
        draft
            .severity(crate::Severity::Failure)
            .into_error(&self.script.sources)
    }

    #[doc(hidden)]
    pub fn script(&self) -> &Script {
        &self.script
    }
}

impl Reading<'_> {
    /// What is found in checking its lines goes to `own`, unless there are errors to list it with already.
    fn scenario(&mut self, source: Source, own: &mut Problems) -> Checked<(Program, Item, Script)> {
        let text = Snippet::plain(source.text(), self.add(source.clone())?);
        if text
            .text
            .lines()
            .map(str::trim)
            .find(|line| !line.is_empty() && !line.starts_with("//"))
            .is_some_and(|first| first.starts_with("Ruleset("))
        {
            let help = "a ruleset's file name ends in `.ron`, and a scenario names it on its first line: `use \"mine.ron\"`";
            return self.problems.fail(
                Draft::new(text.span.part(0, 0), "this is a ruleset, not a scenario").help(help),
            );
        }
        let mut lines = Parser {
            snippet: &text,
            limits: &self.options.limits,
            problems: &mut self.problems,
        }
        .lines();
        let used = match lines.first().map(|line| &line.form) {
            Some(Flow::Simple(Line::Use(name, settings))) => Some((name.clone(), settings.clone())),
            _ => None,
        };
        lines.drain(..usize::from(used.is_some()));
        let ruleset = match (&self.options.rules, &used) {
            (Some(ruleset), _) => ruleset.clone(),
            (None, Some((name, _))) => self.find(&name.text, name.span)?,
            (None, None) if self.problems.has_errors() => return Err(Reported),
            (None, None) => {
                let draft = Draft::new(
                    lines.first().map_or(text.span.part(0, 0), |line| line.span),
                    "this scenario does not start by naming its ruleset",
                );
                return self
                    .problems
                    .fail(draft.help("make its first line `use NAME` or `use \"path.ron\"`"));
            }
        };
        let settings = used.map(|(_, settings)| settings).unwrap_or_default();
        for (at, setting) in settings.iter().enumerate() {
            if setting.member.is_some()
                || settings[..at]
                    .iter()
                    .any(|earlier| earlier.name.key == setting.name.key)
            {
                self.problems.add(
                    Draft::new(
                        setting.name.span,
                        format!("`{}` takes one value, given once", setting.name.text),
                    )
                    .help("keep one `setting=value`"),
                );
            }
        }
        let (program, tree) = self.checked(
            ruleset,
            settings
                .into_iter()
                .map(|setting| (setting.name, setting.value))
                .collect(),
        )?;
        for (stat, value) in &self.options.stats {
            self.change_stat(&mut lines, stat, value)?;
        }
        let problems = if self.problems.has_errors() {
            &mut self.problems
        } else {
            own
        };
        let script = check::scenario(&program, &lines, text.span, problems);
        Ok((program, tree, script))
    }

    fn change_stat(&mut self, lines: &mut Block<Line>, stat: &str, value: &str) -> Checked<()> {
        let (who, stat) = stat
            .rsplit_once('.')
            .map_or((None, stat), |(who, stat)| (Some(who), stat));
        let text = format!("character {stat}={value}");
        let text = Snippet::plain(&text, self.add(Source::new("changed stat", &text))?);
        let line = Parser {
            snippet: &text,
            limits: &self.options.limits,
            problems: &mut self.problems,
        }
        .lines()
        .pop();
        let Some(Flow::Simple(Line::Character(None, changes))) = line.map(|line| line.form) else {
            return Err(Reported);
        };
        if !lines
            .iter()
            .any(|line| matches!(line.form, Flow::Simple(Line::Character(..))))
        {
            lines.insert(
                0,
                Statement {
                    form: Flow::Simple(Line::Character(None, vec![])),
                    span: text.span,
                },
            );
        }
        let member = |stat: &Named| {
            stat.member
                .as_ref()
                .and_then(|member| member.name())
                .map(|name| name.key.clone())
        };
        let mut found = false;
        for line in lines {
            if let Flow::Simple(Line::Character(name, stats)) = &mut line.form
                && who.is_none_or(|who| name.as_ref().is_some_and(|name| name.key == fold(who)))
            {
                stats.retain(|own| {
                    changes
                        .iter()
                        .all(|new| own.name.key != new.name.key || member(own) != member(new))
                });
                stats.extend(changes.iter().cloned());
                found = true;
            }
        }
        let missing = || {
            Draft::new(
                text.span,
                format!("no character is called `{}`", who.unwrap_or_default()),
            )
        };
        if found {
            Ok(())
        } else {
            self.problems
                .fail(missing().help("write a name from one of the `character` lines"))
        }
    }
}
