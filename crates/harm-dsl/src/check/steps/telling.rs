//! What an event tells the table: its results, its notes, and words with values in them.

use super::super::{
    Checker, Typed,
    frame::{Message, Mode},
};
use crate::{
    error::{Checked, Draft},
    ir::{Node, Place, Point, fold},
    syntax::{Expr, Form, Snippet, Word},
};

impl Checker<'_> {
    pub(super) fn report(&mut self, name: &Word, value: Option<&Expr>) -> Checked<Node> {
        let own = Expr {
            form: Form::Name(name.clone()),
            span: name.span,
        };
        let value = value.unwrap_or(&own);
        let (at, node) = match self
            .program
            .results
            .iter()
            .position(|(known, _)| fold(known) == name.key)
        {
            Some(at) => (at, self.expect(value, self.program.results[at].1)?),
            None => {
                let Typed { node, ty } = self.plain_value(value)?;
                self.edit().results.push((name.text.clone(), ty));
                (self.program.results.len() - 1, node)
            }
        };
        let result = Place::Result(at);
        Ok(Node::Block(vec![
            result.write(node),
            Node::trace(Point::Reported(at), name.span, vec![result.read()]),
        ]))
    }

    pub(super) fn note(&mut self, words: &Snippet) -> Checked<Node> {
        let Message { template, values } = self.message(words)?;
        // Worked out even when nothing is traced, so that tracing cannot change whether play fails.
        let locals: Vec<usize> = values.iter().map(|_| self.temp()).collect();
        let trace = Node::trace(
            Point::Note(template),
            words.span,
            locals.iter().map(|local| Node::local(*local)).collect(),
        );
        Ok(Node::Block(
            locals
                .into_iter()
                .zip(values)
                .map(|(local, value)| Node::set(local, value))
                .chain([trace])
                .collect(),
        ))
    }

    /// Words in which `{expression}` stands for its value, and `{{` for a brace.
    pub(super) fn message(&mut self, words: &Snippet) -> Checked<Message> {
        self.charge(words.text.len() / 16);
        let (text, mut message, mut at) = (words.text.as_str(), Message::default(), 0);
        let plain = |part: &str| {
            let lines: Vec<&str> = part.split('\n').collect();
            let trim = |(i, line): (usize, &&str)| {
                let line = if i > 0 { line.trim_start() } else { line };
                String::from(if i + 1 < lines.len() {
                    line.trim_end()
                } else {
                    line
                })
            };
            lines
                .iter()
                .enumerate()
                .map(trim)
                .collect::<Vec<_>>()
                .join(" ")
                .replace("}}", "}")
        };
        while let Some(open) = text[at..].find('{').map(|found| at + found) {
            message = message.text(plain(&text[at..open]));
            if text[open..].starts_with("{{") {
                (message, at) = (message.text("{"), open + 2);
                continue;
            }
            let Some(close) = text[open..].find('}').map(|found| open + found) else {
                return self.fail(
                    Draft::new(words.span_of(open, open + 1), "this `{` is never closed")
                        .help("`{name}` shows a value, and `{{` shows a brace"),
                );
            };
            let expr = self.parser(&words.slice(open + 1, close)).expression()?;
            (message, at) = (
                message.value(self.in_mode(Mode::Reads, |this| this.plain_value(&expr))?),
                close + 1,
            );
        }
        Ok(message.text(plain(&text[at..])))
    }
}
