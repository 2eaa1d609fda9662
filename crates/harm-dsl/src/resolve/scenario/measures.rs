//! `measure`, `target` and `snapshot`, which are about the end wherever they are written.

use super::{ScenarioResolver, WrittenLine};
use crate::{
    error::{Checked, Draft},
    model::{Measure, Target, Type},
    resolve::frame::{Frame, Mode},
    syntax::{self, Flow, Line, Word},
    text::{fold, suggest},
};

pub(super) fn is_about_the_end(line: &WrittenLine) -> bool {
    matches!(
        line.flow,
        Flow::Simple(Line::Measure(..) | Line::Target { .. } | Line::Snapshot)
    )
}

impl ScenarioResolver<'_, '_> {
    pub(super) fn measures_and_targets(&mut self, lines: &[WrittenLine]) {
        let mut are_sound = true;
        for line in lines {
            match &line.flow {
                Flow::Simple(Line::Measure(name, value)) => {
                    are_sound &= self.measure(name.as_ref(), value, Mode::Rolls).is_ok();
                }
                Flow::Simple(Line::Snapshot) => self.scope.scenario.snapshot = Some(line.span),
                _ => {}
            }
        }

        // A target of a measure that was wrong would only repeat the error.
        if !are_sound {
            return;
        }
        for line in lines {
            if let Flow::Simple(Line::Target {
                measure: name,
                low,
                high,
            }) = &line.flow
            {
                let Ok(measure) = self.measure_named(name) else {
                    return;
                };
                self.scope.scenario.targets.push(Target {
                    measure,
                    low: *low,
                    high: *high,
                    span: line.span,
                });
            }
        }
    }

    /// A measure with no name goes by its own words.
    pub(super) fn measure(
        &mut self,
        name: Option<&Word>,
        written: &syntax::Expr,
        mode: Mode,
    ) -> Checked<()> {
        let scenario = &self.scope.scenario;
        let (name, span) = match name {
            Some(name) => (name.text.clone(), name.span),
            None => (scenario.sources.text(written.span).into(), written.span),
        };

        if let Some(first) = self.find_measure(&name) {
            let draft = Draft::new(span, format!("two measures are called `{name}`"))
                .help("rename one, as in `measure other = …`")
                .also(scenario.measures[first].span, "here is the first");
            return self.fail(draft);
        }
        self.add_measure(name, written, mode)
    }

    pub(super) fn add_measure(
        &mut self,
        name: String,
        written: &syntax::Expr,
        mode: Mode,
    ) -> Checked<()> {
        let most = self.model().limits.list_length;
        if self.scope.scenario.measures.len() >= most {
            let what = "there are too many measures";
            return self.fail(Draft::limit(written.span, what, "list_length", most));
        }

        self.frame = Frame::new(mode);
        let value = self.plain_value(written)?;
        self.scope.scenario.measures.push(Measure {
            name,
            value,
            span: written.span,
        });
        Ok(())
    }

    /// Names of measures are compared without their spaces.
    fn find_measure(&self, name: &str) -> Option<usize> {
        let squeezed = |name: &str| fold(name).split_whitespace().collect::<String>();
        let wanted = squeezed(name);
        let mut measures = self.scope.scenario.measures.iter();
        measures.position(|measure| squeezed(&measure.name) == wanted)
    }

    /// The measure that a target is for, which must have a mean.
    fn measure_named(&mut self, name: &Word) -> Checked<usize> {
        self.budget.charge(self.scope.scenario.measures.len());
        self.afford(name.span)?;

        let text = &name.text;
        let unquoted = text.trim_matches(['"', '“', '”']);
        let found = self
            .find_measure(text)
            .or_else(|| self.find_measure(unquoted));
        let measures = &self.scope.scenario.measures;
        let draft = match found {
            Some(position) => match measures[position].value.ty {
                Type::Number | Type::Flag | Type::Duration => return Ok(position),
                _ => Draft::new(
                    name.span,
                    format!("`{text}` is not a number, so it has no mean"),
                )
                .help("measure a comparison of it, with `==`"),
            },
            None => {
                let help = if measures.is_empty() {
                    format!("add the line `measure {text}`")
                } else {
                    suggest(text, measures.iter().map(|measure| &measure.name))
                };
                Draft::new(name.span, format!("no measure is called `{text}`")).help(help)
            }
        };
        self.fail(draft)
    }
}
