//! Moves and choices.

use super::{
    Book, about,
    expr::Reach,
    markdown::{Bullet, Page, series, term},
    start_entry,
};
use crate::declare::{ChoiceOption, Chooser, Described, Entry, Move, MoveRoll, Steps, Total};

impl Book<'_> {
    pub(super) fn moves(&self) -> Page {
        let mut page = Page::default();
        for entry in self.ruleset.moves.iter() {
            start_entry(&mut page, entry, "move");
            page.paragraph(&self.total(&entry.value));
            let rows = entry.value.results.iter().map(|result| {
                let happens = self.in_a_cell(Some(&result.value), "Nothing happens.");
                vec![self.band(&result.key), happens]
            });
            page.table(&["Result", "What happens"], rows);
        }
        page
    }

    /// Steps as they stand in a table, or `nothing` if there are none.
    fn in_a_cell(&self, steps: Option<&Steps>, nothing: &str) -> String {
        match &self.steps_if_any(steps)[..] {
            [] => nothing.into(),
            steps => Bullet::inline(steps),
        }
    }

    fn total(&self, declared: &Described<Move>) -> String {
        let mut words = match declared.total(declared.head) {
            Ok(Total::Rolled(roll)) => self.roll(roll),
            Ok(Total::Taken(total)) => format!("Take {}", self.formula(total, Reach::Phrase)),
            Err(_) => String::new(),
        };
        if let Some(plus) = self.formula_if_any(&declared.plus, Reach::Clause) {
            words += &format!(", and add {plus}");
        }
        words + "."
    }

    fn roll(&self, roll: &MoveRoll) -> String {
        match roll {
            MoveRoll::Dice(dice) => format!("Roll {}", self.formula(dice, Reach::Phrase)),
            MoveRoll::Modified {
                dice,
                by,
                except_on,
            } => {
                let naturals = except_on
                    .iter()
                    .map(|natural| self.formula(natural, Reach::Word));
                format!(
                    "Roll {} and add {} (a roll of {} stands as it is, and no other is carried as \
                     far as that)",
                    self.formula(dice, Reach::Phrase),
                    self.formula(by, Reach::Phrase),
                    series(naturals, "or")
                )
            }
        }
    }

    pub(super) fn choices(&self) -> Page {
        let mut page = Page::default();
        for entry in self.ruleset.choices.iter() {
            let choice = &entry.value;
            start_entry(&mut page, entry, "choice");
            let count = self.formula_if_any(&choice.choose, Reach::Sum);
            page.paragraph(&match (choice.by, count) {
                (Chooser::Player, None) => "The player chooses.".into(),
                (Chooser::Gm, None) => "The GM chooses.".into(),
                (Chooser::Chance, None) => "Pick one at random.".into(),
                (Chooser::Player, Some(count)) => format!("The player chooses {count} of these."),
                (Chooser::Gm, Some(count)) => format!("The GM chooses {count} of these."),
                (Chooser::Chance, Some(count)) => format!("Pick {count} of these at random."),
            });
            let rows = choice.options.iter().map(|option| self.option(option));
            page.table(&["Option", "Offered if", "What happens", "Notes"], rows);
            if let Some(steps) = &choice.otherwise {
                page.bullets(&[Bullet::leading("If nothing is offered", self.steps(steps))]);
            }
        }
        page
    }

    fn option(&self, entry: &Entry<Described<ChoiceOption>>) -> Vec<String> {
        let option = &entry.value;
        let mut offered = term(entry.name());
        match &option.value {
            ChoiceOption::Option { .. } | ChoiceOption::Steps(_) => {}
            ChoiceOption::Each { of, .. } => offered = self.things(of, "any one ", ""),
            ChoiceOption::Several { of, copies, .. } => {
                offered += &self.things(of, ": none, one or several of each ", "");
                if let Some(most) = self.formula_if_any(copies, Reach::Word) {
                    offered += &format!(", each up to {most} times");
                }
            }
        }
        let condition = option
            .condition()
            .map(|test| self.formula(test, Reach::Clause));
        vec![
            offered,
            condition.unwrap_or_default(),
            self.in_a_cell(option.steps(), "Nothing more."),
            about(option),
        ]
    }
}
