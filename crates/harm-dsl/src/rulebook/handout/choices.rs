//! Choices. One that is asked in a single place is told there, and any other is shown apart.

use super::{
    Teller,
    fold::truth,
    page::Block,
    scope::Binding,
    told::{Told, items},
};
use crate::{
    declare::{Choice, ChoiceOption, Chooser, Described, Entry, Formula, Steps, Things},
    model::{Meaning, Name, SetId, Type},
    operator::BinOp,
    rulebook::{
        about,
        expr::Reach,
        markdown::{capital, sentences, strong, term, text},
        trees::made_name,
    },
    syntax::{Each, Expr, Form, Word},
    text::fold,
};

/// The most rows that are offered one by one.
const MOST_ROWS_OFFERED: usize = 8;
const THIS_OPTION: &str = "this option";

impl Teller<'_> {
    pub(super) fn ask(&mut self, name: &Word, condition: Option<&Expr>) -> Vec<Told> {
        let mut choices = self.book.ruleset.choices.iter();
        let Some(entry) = choices.find(|own| fold(own.name()) == name.key) else {
            return vec![];
        };
        let told = match condition {
            Some(condition) => {
                let test = self.plain_test(condition);
                self.only_if(test.as_ref(), |teller| teller.asked(entry))
            }
            None => self.asked(entry),
        };
        self.scope
            .call(entry.name(), &[format!("{} chosen", entry.name())]);
        told
    }

    fn asked(&mut self, entry: &Entry<Described<Choice>>) -> Vec<Told> {
        let choice = &entry.value;
        if self.whose_steps != THIS_OPTION && self.is_asked_once(entry.name()) {
            return vec![Told::Passage(self.question(choice), self.options(choice))];
        }
        let section = self.section(entry.name(), |teller| {
            let question = teller.question(choice);
            (question, vec![Block::Steps(items(teller.options(choice)))])
        });
        let title = self.choices.keep(entry.name(), section);
        vec![Told::Order(format!("Decide {}.", strong(&title)))]
    }

    fn is_asked_once(&self, name: &str) -> bool {
        let choice = self.book.model.choice_named(&fold(name));
        choice.is_some_and(|own| self.uses.get(&Meaning::Choice(own)) == Some(&1))
    }

    fn question(&mut self, choice: &Described<Choice>) -> String {
        let count = match &choice.choose {
            Some(count) => self.formula(count, Reach::Sum) + " (all, if there are fewer)",
            None => "one".into(),
        };
        let who = match choice.by {
            Chooser::Player => format!("The player picks {count}:"),
            Chooser::Gm => format!("The GM picks {count}:"),
            Chooser::Chance => format!("At random, pick {count}:"),
        };
        sentences([about(choice), who])
    }

    fn options(&mut self, choice: &Choice) -> Vec<Told> {
        // An option may be played after another.
        if choice.choose.is_some() {
            self.scope.note_a_change();
        }
        let outer = std::mem::replace(&mut self.whose_steps, THIS_OPTION);
        let ways = choice.options.iter().map(Some).chain([None]);
        let told = self.alternatives(ways, |teller, way| match way {
            Some(option) => teller.option(option),
            None => match teller.all_steps(choice.otherwise.as_ref()) {
                steps if steps.is_empty() => steps,
                steps => vec![Told::governed("If there is nothing to pick", steps)],
            },
        });
        self.whose_steps = outer;
        told.into_iter().flatten().collect()
    }

    fn option(&mut self, entry: &Entry<Described<ChoiceOption>>) -> Vec<Told> {
        let option = &entry.value;
        let mut offer = strong(entry.name());
        match &option.value {
            ChoiceOption::Option { .. } | ChoiceOption::Steps(_) => {}
            ChoiceOption::Each { of, .. } => {
                let things = of.parsed(&self.book.model.limits).ok();
                if let Some(each) = things.and_then(Things::each) {
                    return self.each_offer(&each, option);
                }
                offer = capital(&self.things(of, "", "any one of "));
            }
            ChoiceOption::Several { of, copies, .. } => {
                offer = self.in_a_block(|teller| {
                    let mut words =
                        format!("Any set, even none, of {}", teller.things(of, "each ", ""));
                    if let Some(most) = copies {
                        words +=
                            &format!(", each up to {} times", teller.formula(most, Reach::Word));
                    }
                    words
                });
                let called = self.scope.call(entry.name(), &["set".into()]);
                if called != "set" {
                    offer += &format!(" (the {})", term(&called));
                }
            }
        }
        let Some(proviso) = self.proviso(option.condition()) else {
            return vec![];
        };
        vec![self.offer(&(offer + &proviso), about(option), option.steps())]
    }

    /// What an option needs, to follow its name. `None` if it is never offered.
    fn proviso(&mut self, condition: Option<&Formula>) -> Option<String> {
        let Some(condition) = condition.and_then(|own| self.parsed(own)) else {
            return Some(String::new());
        };
        let Some(test) = self.plain_test(condition) else {
            return Some(", only in some cases".into());
        };
        match truth(&test) {
            Some(holds) => holds.then(String::new),
            None => Some(format!(", only if {}", self.book.expr(&test))),
        }
    }

    /// `about` is trusted to say what an option does, where its steps are only working.
    fn offer(&mut self, offer: &str, about: String, steps: Option<&Steps>) -> Told {
        let told = if about.is_empty() {
            self.all_steps(steps)
        } else {
            self.steps(steps)
        };
        Told::option(sentences([format!("{offer}."), about]), told)
    }

    fn each_offer(&mut self, each: &Each, option: &Described<ChoiceOption>) -> Vec<Told> {
        if let Some(only) = self.only_entry(each) {
            let offer = capital(&self.book.expr(&only));
            let binding = Binding::StandsFor(only, self.scope.now);
            self.scope.bind(&each.name.text, binding);
            return vec![self.offer(&offer, about(option), option.steps())];
        }

        let described_rows = self.described_rows(&each.source);
        if let Some(set) = described_rows
            && each.filter.is_none()
            && option.about().is_none()
        {
            return self.rows(set, each, option.steps());
        }
        let offer = match self.plain_each(each) {
            Some(plain) => format!("Any one {}", self.book.each(&plain)),
            None => format!(
                "One of {}, though not all may be offered",
                self.whole_of(&each.source)
            ),
        };
        match described_rows {
            Some(set) => {
                let lead = sentences([format!("{offer}:"), about(option)]);
                vec![Told::Governed(lead, self.rows(set, each, option.steps()))]
            }
            None => vec![self.offer(&offer, about(option), option.steps())],
        }
    }

    /// The `entry` of `it in list where it == entry`.
    fn only_entry(&mut self, each: &Each) -> Option<Expr> {
        let Some(Name::List(list)) = self.book.meaning_on_any_sheet(&each.source) else {
            return None;
        };
        let Form::Compare(BinOp::Eq, item, entry) = &each.filter.as_ref()?.form else {
            return None;
        };
        let name = entry.name().filter(|name| name.key != each.name.key)?;
        let is_of_the_list =
            matches!(self.book.type_of_local(name), Some(Type::Entry(own, _)) if own == list);
        if item.name()?.key != each.name.key || !is_of_the_list {
            return None;
        }
        self.plain(entry)
    }

    /// A short table whose rows say what they are.
    fn described_rows(&self, source: &Expr) -> Option<SetId> {
        let Name::Table(set) = self.book.meaning(source.name()?)? else {
            return None;
        };
        let rows = &self.book.model.sets[set].members;
        let is_described = rows.iter().any(|row| row.about.is_some());
        let is_ranged = self.book.model.tables[set].is_ranged();
        (is_described && !is_ranged && rows.len() <= MOST_ROWS_OFFERED).then_some(set)
    }

    /// Each row of a table as an option of its own, with the steps as they are for that row.
    fn rows(&mut self, set: SetId, each: &Each, steps: Option<&Steps>) -> Vec<Told> {
        self.tables_offered.insert(set);
        self.alternatives(&self.book.model.sets[set].members, |teller, row| {
            let binding = Binding::StandsFor(made_name(&row.name), teller.scope.now);
            teller.scope.bind(&each.name.text, binding);
            let about = row.about.as_deref().map(text).unwrap_or_default();
            teller.offer(&strong(&row.name), about, steps)
        })
    }
}
