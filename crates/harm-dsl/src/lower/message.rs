//! Words whose gaps are filled in play.

use std::sync::Arc;

use super::Lowerer;
use crate::{
    ir::{Node, Piece, Point, Stop, StopKind, Template},
    model::{Sentence, SentencePart, Type},
    source::Span,
};

#[derive(Default)]
pub(super) struct Message {
    template: Template,
    values: Vec<Node>,
}

impl Message {
    pub fn new(text: impl Into<String>) -> Self {
        Self::default().text(text)
    }

    pub fn text(mut self, text: impl Into<String>) -> Self {
        self.template.0.push(Piece::Text(text.into()));
        self
    }

    pub fn value(mut self, value: impl Into<Node>, ty: Type) -> Self {
        self.template.0.push(Piece::Value(ty));
        self.values.push(value.into());
        self
    }

    /// A value after its label. Both are left out if the value is absent.
    pub fn labelled(mut self, label: String, value: impl Into<Node>, ty: Type) -> Self {
        self.template.0.push(Piece::Labelled(label, ty));
        self.values.push(value.into());
        self
    }

    /// Stops play with an error.
    pub fn fault(self, span: Span, help: impl Into<String>) -> Node {
        self.stop(StopKind::Fault, span, Some(help.into()))
    }

    /// Refuses the event in hand.
    pub fn refusal(self, span: Span) -> Node {
        self.stop(StopKind::Refusal, span, None)
    }

    /// Stops play with a check that did not hold.
    pub fn failure(self, span: Span) -> Node {
        self.stop(StopKind::Failure, span, None)
    }

    fn stop(self, kind: StopKind, span: Span, help: Option<String>) -> Node {
        let stop = Stop {
            kind,
            text: self.template,
            help,
            span,
        };
        Node::Stop(Arc::new(stop), self.values)
    }

    /// Tells it in the trace. Its values are worked out only if there is one.
    pub fn trace(self, span: Span) -> Node {
        Node::trace(Point::Note(self.template), span, self.values)
    }
}

impl<'a> Lowerer<'a> {
    pub(super) fn message(&mut self, sentence: &'a Sentence) -> Message {
        let mut message = Message::default();
        for part in &sentence.parts {
            message = match part {
                SentencePart::Words(words) => {
                    self.budget.charge(words.len() / 16);
                    message.text(words)
                }
                SentencePart::Value(value) => message.value(self.expr(value), value.ty),
            };
        }
        message
    }

    /// A `note`. Its values are worked out even when nothing is traced, so that tracing cannot
    /// change whether play fails.
    pub(super) fn note(&mut self, sentence: &'a Sentence) -> Node {
        let mut message = self.message(sentence);
        let mut steps = vec![];
        for value in &mut message.values {
            let temp = self.temp();
            steps.push(temp.set(std::mem::replace(value, temp.get())));
        }
        steps.push(message.trace(sentence.span));
        Node::Block(steps)
    }
}
