//! What an event tells the table: its results, and words with values in them.

use crate::{
    error::{Checked, Draft},
    model::{Expr, Meaning, ReportedValue, Role, Sentence, SentencePart, StepKind},
    resolve::{frame::Mode, ruleset::RulesetResolver},
    syntax::{self, Form, Fragment, Parser, Snippet, Word, fragments},
};

/// The steps that it costs to parse one byte between braces, which is done at each use.
const COST_OF_PARSING_A_BYTE: usize = 6;

impl RulesetResolver<'_, '_> {
    /// The first `report` of a name gives the result its type.
    pub(super) fn report_step(
        &mut self,
        name: &Word,
        written: Option<&syntax::Expr>,
    ) -> Checked<StepKind> {
        let own_name = syntax::Expr {
            form: Form::Name(name.clone()),
            span: name.span,
        };
        let written = written.unwrap_or(&own_name);

        if let Some(result) = self.model().result(&name.key) {
            self.mention(name.span, Meaning::Result(result), Role::Declares);
            let value = self.expect(written, self.model().results[result].ty)?;
            return Ok(StepKind::Report {
                result,
                value: Box::new(value),
                name: name.span,
            });
        }
        let value = self.plain_value(written)?;
        let result = self.edit().results.push_and_get_key(ReportedValue {
            name: name.text.clone(),
            key: name.key.clone(),
            ty: value.ty,
        });
        self.mention(name.span, Meaning::Result(result), Role::Declares);
        Ok(StepKind::Report {
            result,
            value: Box::new(value),
            name: name.span,
        })
    }

    pub(in crate::resolve::ruleset) fn sentence(&mut self, written: &Snippet) -> Checked<Sentence> {
        self.budget.charge(written.text.len() / 16);
        let mut parts = vec![];
        for fragment in fragments(written) {
            parts.push(match fragment {
                Fragment::Words(words) => {
                    SentencePart::Words(on_one_line(words).replace("}}", "}"))
                }
                Fragment::OpeningBrace => SentencePart::Words("{".into()),
                Fragment::Gap(gap) => SentencePart::Value(self.gap(&gap)?),
                Fragment::Unclosed(span) => {
                    let help = "`{name}` shows a value, and `{{` shows a brace";
                    return self.fail(Draft::new(span, "this `{` is never closed").help(help));
                }
            });
        }
        Ok(Sentence {
            parts,
            span: written.span,
        })
    }

    fn gap(&mut self, snippet: &Snippet) -> Checked<Expr> {
        self.budget
            .charge(COST_OF_PARSING_A_BYTE * snippet.text.len());
        let mut parser = Parser {
            snippet,
            limits: &self.scope.model.limits,
            problems: self.problems,
        };
        let expr = parser.expression()?;
        self.frame.is_in_words = true;
        let value = self.in_mode(Mode::Reads, |this| this.plain_value(&expr));
        self.frame.is_in_words = false;
        value
    }
}

/// Each line break becomes one space, with the spaces around it. Those at either end are kept,
/// since a value may stand next to them.
fn on_one_line(words: &str) -> String {
    let mut lines = words.split('\n');
    let mut joined = String::from(lines.next().unwrap_or_default());
    let mut start_of_line = 0;
    for line in lines {
        let kept = joined[start_of_line..].trim_end().len();
        joined.truncate(start_of_line + kept);
        joined.push(' ');
        start_of_line = joined.len();
        joined.push_str(line.trim_start());
    }
    joined
}
