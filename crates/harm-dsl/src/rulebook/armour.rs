//! Armour.

use super::{
    Book, about,
    expr::Reach,
    markdown::{Bullet, Page, sentences, series, term},
};
use crate::declare::{Armour, Described, Effect, Entry, Formula, Rounding};

/// The names that armour gives, each with what is said of it if any armour uses it.
const GLOSSARY: [(&str, &str); 2] = [
    ("incoming", "The harm that reaches a piece is *incoming*."),
    ("stopped", "What a piece keeps out is *stopped*."),
];

/// What a kind of armour does. `said` puts each of its formulas into words.
pub(super) fn effect(effect: &Effect, said: &mut dyn FnMut(&Formula) -> String) -> String {
    match effect {
        Effect::Subtract { amount } => format!("Take off {}.", said(amount)),
        Effect::Divide { by, round } => match round {
            Rounding::Down => format!("Divide by {}, and round down.", said(by)),
            Rounding::Up => format!("Divide by {}, and round up.", said(by)),
        },
        Effect::Multiply { by } => format!("Multiply by {}.", said(by)),
        Effect::Soak { with } => format!("Mark {} instead, as far as it has room.", said(with)),
        Effect::Formula { leaves } => format!("What gets through is {}.", said(leaves)),
    }
}

impl Book<'_> {
    pub(super) fn armour(&self) -> Page {
        let pieces = self.ruleset.armour.iter();
        let rows: Vec<Vec<String>> = pieces.map(|piece| self.piece(piece)).collect();

        let mut lead = vec![];
        if rows.len() > 1 {
            lead.push("Each acts in turn, from the top, on what the last one left.".into());
        }
        for (name, meaning) in GLOSSARY {
            if rows.iter().flatten().any(|cell| cell.contains(&term(name))) {
                lead.push(meaning.into());
            }
        }

        let mut page = Page::default();
        page.paragraph(&sentences(lead));
        page.table(&["Armour", "Protects", "Does", "Applies", "Notes"], rows);
        page
    }

    fn piece(&self, entry: &Entry<Described<Armour>>) -> Vec<String> {
        let armour = &entry.value;
        let tracks = armour
            .protects
            .iter()
            .map(|track| self.things(track, "each ", ""));

        let mut does = vec![
            Bullet::inline(&self.steps_if_any(armour.first.as_ref())),
            effect(&armour.effect, &mut |own| self.formula(own, Reach::Phrase)),
        ];
        if let Some(least) = self.formula_if_any(&armour.at_least, Reach::Sum) {
            does.push(format!("The first {least} always gets through."));
        }
        does.push(Bullet::inline(&self.steps_if_any(armour.then.as_ref())));

        let mut applies = vec![];
        if let Some(condition) = self.formula_if_any(&armour.condition, Reach::Either) {
            applies.push(format!("if {condition}"));
        }
        if let Some(condition) = self.formula_if_any(&armour.unless, Reach::Either) {
            applies.push(format!("unless {condition}"));
        }

        vec![
            term(entry.name()),
            series(tracks, "and"),
            sentences(does),
            applies.join(", "),
            about(armour),
        ]
    }
}
