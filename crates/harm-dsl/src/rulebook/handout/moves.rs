//! Moves. Each is told where it is made, since it sees the names there, and is shown apart.

use super::{
    Teller,
    page::{Block, Prose},
    told::{Told, items},
};
use crate::{
    declare::{Code, Described, Move, MoveRoll, Steps, Total},
    rulebook::{
        about,
        expr::{Reach, band_in_words},
        markdown::{sentences, series, strong},
    },
    syntax::{Band, Word},
    text::fold,
};

impl Teller<'_> {
    pub(super) fn make(&mut self, name: &Word) -> Vec<Told> {
        let mut moves = self.book.ruleset.moves.iter();
        let Some(entry) = moves.find(|own| fold(own.name()) == name.key) else {
            return vec![];
        };
        let declared = &entry.value;
        let section = self.section(entry.name(), |teller| {
            let lead = sentences([about(declared), teller.total(declared)]);
            teller.scope.call(entry.name(), &[]);
            (lead, vec![teller.results(declared)])
        });
        let title = self.moves.keep(entry.name(), section);
        vec![Told::Order(format!("Make the move {}.", strong(&title)))]
    }

    fn total(&mut self, declared: &Described<Move>) -> String {
        let mut words = match declared.total(declared.head) {
            Ok(Total::Rolled(roll)) => self.roll(roll),
            Ok(Total::Taken(total)) => format!("Take {}", self.formula(total, Reach::Phrase)),
            Err(_) => String::new(),
        };
        if let Some(plus) = &declared.plus {
            words += &format!(", and add {}", self.formula(plus, Reach::Clause));
        }
        words + "."
    }

    fn roll(&mut self, roll: &MoveRoll) -> String {
        match roll {
            MoveRoll::Dice(dice) => format!("Roll {}", self.formula(dice, Reach::Clause)),
            MoveRoll::Modified {
                dice,
                by,
                except_on,
            } => {
                let dice = self.formula(dice, Reach::Phrase);
                let by = self.formula(by, Reach::Phrase);
                let naturals = except_on.iter().map(|own| self.formula(own, Reach::Word));
                format!(
                    "Roll {dice} and add {by} (a natural {} stands as it is, and any other roll \
                     stops short of that)",
                    series(naturals, "or")
                )
            }
        }
    }

    fn results(&mut self, declared: &Move) -> Block {
        let outer = std::mem::replace(&mut self.whose_steps, "this result");
        let results = self.alternatives(declared.results.iter(), |teller, result| {
            let band = teller.band(&result.key);
            let mut told = teller.all_steps(Some(&result.value));
            if told.is_empty() {
                told.push(Told::Order("Nothing more happens.".into()));
            }
            (Prose::read(&band), items(told))
        });
        self.whose_steps = outer;
        Block::Results(results)
    }

    fn band(&mut self, written: &Code<Band>) -> String {
        let Some(band) = written.parsed(&self.book.model.limits).ok() else {
            return self.book.band(written);
        };
        band_in_words(band, &mut |end| match self.plain(end) {
            Some(end) => self.book.within(&end, Reach::Sum),
            None => "some figure".into(),
        })
    }

    /// Steps that must not seem to do nothing, though all that they do is working.
    pub(super) fn all_steps(&mut self, steps: Option<&Steps>) -> Vec<Told> {
        let omissions = self.omissions;
        let told = self.steps(steps);
        if told.is_empty() && self.omissions > omissions {
            return vec![Told::Order("This bears on the outcome.".into())];
        }
        told
    }
}
