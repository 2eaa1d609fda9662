//! A scenario that is only some expressions to measure, as `harm dice` is given.

use super::{Scenario, resolve_and_lower};
use crate::{
    error::{Checked, Error, Problems, all},
    load::{LoadOptions, Loading, no_ruleset},
    resolve::resolve_expressions,
    source::Source,
    syntax::{Expr, Parser, Snippet},
};

impl Scenario {
    /// A scenario that measures each of these expressions, such as `4d6kh3` or `3d6 >= 15`, and
    /// does nothing else. It has no ruleset unless the options give one.
    ///
    /// A measure's name is its expression, with `(2)`, `(3)` and so on after any that is repeated.
    pub fn of_dice(
        expressions: impl IntoIterator<Item = impl AsRef<str>>,
        options: &LoadOptions<'_>,
    ) -> Result<Self, Error> {
        let texts: Vec<String> = expressions
            .into_iter()
            .map(|text| text.as_ref().into())
            .collect();
        if texts.is_empty() {
            let help = "give an expression, such as `4d6kh3`";
            return Err(Error::plain("there are no dice here", Some(help.into())));
        }

        let mut loading = Loading::new(options);
        let mut own_problems = Problems::default();
        let named = all(texts.iter().enumerate().map(|(position, text)| {
            let expr = loading.expression(position, text, &mut own_problems)?;
            Ok((name_of(text, &texts[..position]), expr))
        }));

        let stages = loading.ruleset(options.rules.clone().unwrap_or_else(no_ruleset), vec![]);
        let script = named.and_then(|named| {
            let stages = stages.as_ref().map_err(|reported| *reported)?;
            let sources = loading.sources.clone();
            let (_, script) = resolve_and_lower(stages, sources, &mut own_problems, |setup| {
                resolve_expressions(setup, &named)
            })?;
            Ok(script)
        });
        Self::finish(loading, own_problems, stages, script)
    }
}

fn name_of(text: &str, earlier: &[String]) -> String {
    match earlier.iter().filter(|other| *other == text).count() {
        0 => text.into(),
        repeats => format!("{text} ({})", repeats + 1),
    }
}

impl Loading<'_> {
    fn expression(
        &mut self,
        position: usize,
        text: &str,
        problems: &mut Problems,
    ) -> Checked<Expr> {
        let source = Source::new(format!("expression {}", position + 1), text);
        let span = self.add(source.clone())?;
        let mut parser = Parser {
            snippet: &Snippet::plain(source.text(), span),
            limits: &self.options.limits,
            problems,
        };
        parser.expression()
    }
}
