//! The rules of one choice, as lines that a player can read.

use harm_dsl::{
    Owner,
    ir::{QuestionId, Type},
};

use super::rules::{Condition, Rule};
use crate::explore::Model;

/// One choice, and what was found of it.
pub(super) struct Described<'a> {
    /// Empty if the character has no name.
    pub character: &'a str,
    pub question: QuestionId,
    pub rules: &'a [Rule],
    /// In how many situations good play meets it.
    pub situations: usize,
    /// In how many of those it may matter, and the rules do not say what to take.
    pub uncovered: usize,
}

impl Described<'_> {
    pub fn lines(&self, model: &Model<'_>) -> Vec<String> {
        let question = &model.program.questions[self.question];
        let heading = match self.character {
            "" => question.name.clone(),
            character => format!("{character}'s {}", question.name),
        };
        let verb = match question.owner {
            Some(Owner::Gm) => "the GM takes",
            _ => "take",
        };

        let mut lines = vec![];
        for rule in self.rules {
            let otherwise = if lines.is_empty() { "" } else { "otherwise " };
            let option = &rule.option;
            let when = when(model, rule);
            lines.push(format!("{heading}: {otherwise}{verb} {option}{when}"));
        }

        if self.uncovered > 0 {
            let the_other = if lines.is_empty() { "" } else { "the other " };
            lines.push(format!(
                "{heading}: no short rule fits {the_other}{} of its {} situations",
                self.uncovered, self.situations
            ));
        } else if lines.is_empty() {
            lines.push(format!("{heading}: it makes no difference"));
        }
        lines
    }
}

/// What follows the option in a rule's line.
fn when(model: &Model<'_>, rule: &Rule) -> String {
    if !rule.conditions.is_empty() {
        let conditions = rule.conditions.iter();
        let clauses: Vec<String> = conditions.map(|own| clause(model, own)).collect();
        format!(" when {}", clauses.join(" and "))
    } else if rule.is_always_offered {
        String::new()
    } else {
        " if it is offered".into()
    }
}

fn clause(model: &Model<'_>, condition: &Condition) -> String {
    let fact = &condition.fact;
    let show = |raw: i64| model.spelling(|speller| speller.value(condition.ty, raw));
    match (condition.low, condition.high) {
        (0, 0) if condition.ty == Type::Flag => format!("not {fact}"),
        _ if condition.ty == Type::Flag => fact.clone(),
        (i64::MIN, high) => format!("{fact} is at most {}", show(high)),
        (low, i64::MAX) => format!("{fact} is at least {}", show(low)),
        (low, high) if low == high => format!("{fact} is {}", show(low)),
        (low, high) => format!("{fact} is {} to {}", show(low), show(high)),
    }
}
