//! Turns the machine's raw numbers back into values and words.

use std::sync::Arc;

use harm_dsl::{
    Value,
    ir::{
        ABSENT, Ask, OFFER_GROUP, OFFER_LABEL, OFFER_WIDTH, Piece, Program, Sources, StopKind,
        Template, Type,
    },
};

use super::{code::Code, op::Op, run::Machine};

/// A message is cut short at this many times the longest text.
const MOST_TEXTS_IN_A_MESSAGE: usize = 10;

#[derive(Clone, Copy)]
pub struct Speller<'a> {
    pub program: &'a Program,
    pub sources: &'a Sources,
    /// The texts that the ruleset does not know.
    pub spell: &'a dyn Fn(i64) -> Option<Arc<str>>,
}

impl Speller<'_> {
    pub fn value(&self, ty: Type, raw: i64) -> Value {
        self.program.decode(ty, raw, self.spell)
    }

    /// The template's words, with these values in its gaps.
    pub fn fill(&self, template: &Template, values: impl IntoIterator<Item = i64>) -> String {
        let mut values = values.into_iter();
        let mut joint = ": ";
        let words_of = |piece: &Piece| match piece {
            Piece::Text(words) => Some(words.clone()),
            Piece::Value(ty) => Some(self.value(*ty, values.next()?).to_string()),
            Piece::Labelled(label, ty) => {
                let raw = values.next().filter(|raw| *raw != ABSENT)?;
                let words = format!("{joint}{label}{}", self.value(*ty, raw));
                joint = ", and ";
                Some(words)
            }
        };
        self.join(template.0.iter().filter_map(words_of))
    }

    /// Cuts the whole short if it is too long: a few words that show a long text many times could
    /// fill the memory.
    pub fn join(&self, pieces: impl Iterator<Item = String>) -> String {
        let longest_text = self.program.limits.text_length;
        let most = longest_text.saturating_mul(MOST_TEXTS_IN_A_MESSAGE);
        let mut text = String::new();
        for piece in pieces {
            text += &piece;
            if text.len() > most {
                text.truncate(text.floor_char_boundary(most));
                return text + "…";
            }
        }
        text
    }

    /// What each row of a choice's offers is called.
    pub fn offers(&self, ask: &Ask, offers: &[i64]) -> Vec<Value> {
        let label = |offer: &[i64]| {
            let group = &ask.groups[offer[OFFER_GROUP] as usize];
            self.value(group.label, offer[OFFER_LABEL])
        };
        offers.chunks_exact(OFFER_WIDTH).map(label).collect()
    }

    /// The kind and the words of the `Stop` op in hand, if it is one.
    pub fn stop(&self, code: &Code, machine: &Machine) -> Option<(StopKind, String)> {
        let Op::Stop { stop } = code.ops[machine.at] else {
            return None;
        };
        let here = &code.stops[stop as usize];
        let values = here.values.iter().map(|reg| machine.get(*reg));
        Some((here.stop.kind, self.fill(&here.stop.text, values)))
    }
}
