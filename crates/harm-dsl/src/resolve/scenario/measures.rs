//! `measure`, `target` and `snapshot`, which are about the end wherever they are written.

use rustc_hash::FxHashMap;

use super::{ScenarioResolver, WrittenLine};
use crate::{
    error::{Checked, Draft},
    model::{LineKind, Measure, Measured, Target, Type},
    resolve::frame::{Frame, Mode},
    source::Span,
    syntax::{self, Flow, Line, Word},
    text::{advise, fold},
};

pub(super) fn is_about_the_end(line: &WrittenLine) -> bool {
    matches!(
        line.flow,
        Flow::Simple(Line::Measure(..) | Line::Target { .. } | Line::Snapshot)
    )
}

/// The position of the last line that is a `repeat`, or holds one.
pub(super) fn last_loop(lines: &[WrittenLine]) -> Option<usize> {
    lines.iter().rposition(|line| match &line.flow {
        Flow::Repeat { .. } => true,
        Flow::For { body, .. } => last_loop(body).is_some(),
        Flow::If { arms, otherwise } => {
            let mut blocks = arms.iter().map(|arm| &arm.then).chain([otherwise]);
            blocks.any(|block| last_loop(block).is_some())
        }
        Flow::Simple(_) | Flow::Let(..) | Flow::BrokenLet(_) => false,
    })
}

/// What the measures with `each round` read in the last loop, by the position of their lines.
#[derive(Default)]
pub(super) struct EachRound(FxHashMap<usize, Checked<Measured>>);

impl ScenarioResolver<'_, '_> {
    /// Names mean here what they meant in the loop, which is the line that has just been resolved.
    pub(super) fn each_round(
        &mut self,
        lines: &[WrittenLine],
        last_loop: &WrittenLine,
    ) -> EachRound {
        let mut found = FxHashMap::default();
        for (position, line) in lines.iter().enumerate() {
            let Flow::Simple(Line::Measure(written)) = &line.flow else {
                continue;
            };
            let Some(words) = written.each_round else {
                continue;
            };
            let measured = match last_loop.flow {
                Flow::Repeat { .. } => self.measured_between_passes(written),
                _ => self.fail(
                    Draft::new(
                        words,
                        "`each round` needs a loop that all play goes through once",
                    )
                    .help("move the last `repeat` out of its `if` or `for`")
                    .also(last_loop.span, "the last `repeat` is inside this"),
                ),
            };
            found.insert(position, measured);
        }
        EachRound(found)
    }

    fn measured_between_passes(&mut self, written: &syntax::Measure) -> Checked<Measured> {
        let known_problems = self.problems.len();
        let measured = self.measured(written, Mode::Rolls);
        let note = "`each round` reads this in the last loop, where no later line has happened yet";
        self.problems
            .note_since(known_problems, written.span(), note);
        let measured = Measured {
            span: written.span(),
            ..measured?
        };
        if has_a_mean(measured.value.ty) {
            return Ok(measured);
        }
        let draft = Draft::new(
            written.value.span,
            "this is not a number, so it has no mean for each round",
        );
        self.fail(draft.help("measure a comparison of it, with `==`"))
    }

    pub(super) fn measures_and_targets(
        &mut self,
        lines: &[WrittenLine],
        mut each_round: EachRound,
    ) {
        let mut are_sound = true;
        for (position, line) in lines.iter().enumerate() {
            match &line.flow {
                Flow::Simple(Line::Measure(written)) => {
                    let in_loop = written.each_round.map(|words| {
                        each_round
                            .0
                            .remove(&position)
                            .unwrap_or_else(|| self.fail(no_loop(words)))
                    });
                    let added = in_loop
                        .transpose()
                        .and_then(|in_loop| self.measure(written, Mode::Rolls, in_loop));
                    are_sound &= added.is_ok();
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
        written: &syntax::Measure,
        mode: Mode,
        each_round: Option<Measured>,
    ) -> Checked<()> {
        let scenario = &self.scope.scenario;
        let (name, span) = match &written.name {
            Some(name) => (name.text.clone(), name.span),
            None => (self.words_of(written), written.span()),
        };

        if let Some(first) = self.find_measure(&name) {
            let draft = Draft::new(span, format!("two measures are called `{name}`"))
                .help("rename one, as in `measure other = …`")
                .also(scenario.measures[first].span, "here is the first");
            return self.fail(draft);
        }
        self.add_measure(name, written, mode, each_round)
    }

    /// `each round` changes no figure at the end, and so is no part of the name, unless that is another's.
    fn words_of(&self, written: &syntax::Measure) -> String {
        let text = |span| self.scope.scenario.sources.text(span);
        let short = match (&written.given, written.each_round) {
            (_, None) => text(written.span()).into(),
            (None, Some(_)) => text(written.value.span).into(),
            (Some(given), Some(_)) => {
                format!("{} given {}", text(written.value.span), text(given.span))
            }
        };
        match self.find_measure(&short) {
            Some(_) => text(written.span()).into(),
            None => short,
        }
    }

    pub(super) fn add_measure(
        &mut self,
        name: String,
        written: &syntax::Measure,
        mode: Mode,
        each_round: Option<Measured>,
    ) -> Checked<()> {
        let span = written.value.span;
        let most = self.model().limits.list_length;
        if self.scope.scenario.measures.len() >= most {
            let what = "there are too many measures";
            return self.fail(Draft::limit(span, what, "list_length", most));
        }

        let at_end = self.measured(written, mode)?;
        if each_round
            .as_ref()
            .is_some_and(|in_loop| in_loop.value.ty != at_end.value.ty)
        {
            let draft = Draft::new(
                span,
                "this is one kind of value in the loop, and another after it",
            );
            return self.fail(draft.help("give the later `let` a name of its own"));
        }
        self.scope.scenario.measures.push(Measure {
            name,
            at_end,
            each_round,
            condition: written.given.as_ref().map(|given| given.span),
            span,
        });
        Ok(())
    }

    fn measured(&mut self, written: &syntax::Measure, mode: Mode) -> Checked<Measured> {
        self.frame = Frame::new(mode);
        let given = written
            .given
            .as_ref()
            .map(|given| self.expect(given, Type::Flag));
        Ok(Measured {
            value: self.plain_value(&written.value)?,
            given: given.transpose()?,
            span: written.value.span,
        })
    }

    /// A `measure` that is typed in play is just shown.
    pub(super) fn typed_measure(&mut self, written: &syntax::Measure) -> Checked<LineKind> {
        let clause = written
            .given
            .as_ref()
            .map(|given| given.span)
            .or(written.each_round);
        if let Some(span) = clause {
            let draft = Draft::new(
                span,
                "`given` and `each round` are about odds, and this is one play",
            );
            return self.fail(draft.help("put the line in a scenario, and run `harm odds`"));
        }
        let name = match &written.name {
            Some(name) => name.text.clone(),
            None => self.written(written.value.span),
        };
        let value = Box::new(self.plain_value(&written.value)?);
        Ok(LineKind::Show { name, value })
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
            Some(position) if has_a_mean(measures[position].at_end.value.ty) => {
                return Ok(position);
            }
            Some(_) => Draft::new(
                name.span,
                format!("`{text}` is not a number, so it has no mean"),
            )
            .help("measure a comparison of it, with `==`"),
            None => {
                let help = if measures.is_empty() {
                    format!("add the line `measure {text}`").into()
                } else {
                    advise(text, measures.iter().map(|measure| &measure.name))
                };
                Draft::new(name.span, format!("no measure is called `{text}`")).help(help)
            }
        };
        self.fail(draft)
    }
}

fn has_a_mean(ty: Type) -> bool {
    matches!(ty, Type::Number | Type::Flag | Type::Duration)
}

fn no_loop(each_round: Span) -> Draft {
    Draft::new(
        each_round,
        "`each round` needs a loop, and this scenario has none",
    )
    .help("put what happens in a round inside `repeat 10 { … }`, or take out `each round`")
}
