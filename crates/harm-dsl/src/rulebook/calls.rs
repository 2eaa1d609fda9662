//! Calls of values, procedures and built-ins, in words.

use super::{
    Book, Voice,
    expr::{Phrase, Reach, Sense},
    markdown::term,
    things::one,
    trees::as_call,
};
use crate::{
    builtins::{self, Aggregation, BuiltIn, DiceKind, Kind, Wording},
    declare::Rounding,
    model::{ActionId, Extreme, Name, Position, SetId, Type},
    syntax::{Expr, Form, Word},
};

/// A call's arguments, for a built-in's entry to put into words.
struct Arguments<'a> {
    book: &'a Book<'a>,
    exprs: &'a [Expr],
    /// The set of the first, if that is an option.
    set: Option<SetId>,
}

impl Wording for Arguments<'_> {
    fn count(&self) -> usize {
        self.exprs.len()
    }

    fn word(&self, position: usize) -> String {
        self.book.within(&self.exprs[position], Reach::Word)
    }

    fn sum(&self, position: usize) -> String {
        self.book.within(&self.exprs[position], Reach::Sum)
    }

    fn series(&self) -> String {
        self.book.series(self.exprs, Reach::Sum, "and")
    }

    fn is_number(&self, position: usize) -> bool {
        matches!(self.exprs[position].form, Form::Number(_))
    }

    fn is_arithmetic(&self, position: usize) -> bool {
        matches!(self.exprs[position].form, Form::Math(..))
    }

    fn options(&self) -> Vec<String> {
        let sets = self.set.iter().map(|set| &self.book.model.sets[*set]);
        sets.flat_map(|set| set.names().map(term)).collect()
    }
}

impl Extreme {
    fn adjective(self) -> &'static str {
        match self {
            Self::Highest => "highest",
            Self::Lowest => "lowest",
        }
    }
}

impl Position {
    fn adjective(self) -> &'static str {
        match self {
            Self::First => "first",
            Self::Last => "last",
        }
    }
}

impl Book<'_> {
    pub(super) fn link_to_action(&self, action: ActionId) -> String {
        let action = &self.model.actions[action];
        let kind = match action.event {
            Some(_) => "event",
            None => "procedure",
        };
        self.link(&action.name.text, kind)
    }

    /// The built-in that a call is of, unless the ruleset has a value or a procedure of that name.
    fn built_in_called(&self, name: &Word, arguments: &[Expr]) -> Option<&'static BuiltIn> {
        let is_value = matches!(self.model.name(&name.key), Some(Name::Value(_)));
        if is_value || self.procedure_called(name).is_some() {
            return None;
        }
        builtins::taking(&name.key, arguments.len())
    }

    /// Which kind of built-in an expression calls, if any.
    pub(super) fn kind_of_call(&self, expr: &Expr) -> Option<&'static Kind> {
        let (name, arguments) = as_call(expr)?;
        Some(&self.built_in_called(name, arguments)?.kind)
    }

    pub(super) fn procedure_called(&self, name: &Word) -> Option<ActionId> {
        let action = self.model.action(&name.key)?;
        self.model.actions[action].gives_value.then_some(action)
    }

    pub(super) fn call(&self, name: &Word, arguments: &[Expr]) -> Phrase {
        if let Some(test) = self.test(name, arguments, Sense::Holds) {
            return test;
        }
        if let Some(built_in) = self.built_in_called(name, arguments) {
            return self.built_in(built_in, name, arguments);
        }
        let called = match self.procedure_called(name) {
            Some(procedure) => self.link_to_action(procedure),
            None => self.value_cited(name),
        };
        match arguments {
            [] => Reach::Word.of(called),
            [only] => Reach::Phrase.of(format!("{called} for {}", self.within(only, Reach::Word))),
            _ => Reach::Word.of(format!("{called} {}", self.for_several(arguments))),
        }
    }

    fn value_cited(&self, name: &Word) -> String {
        self.cited.borrow_mut().insert(name.key.clone());
        term(&name.text)
    }

    /// In brackets, so that the last argument is not taken for the start of something else.
    fn for_several(&self, arguments: &[Expr]) -> String {
        format!("(for {})", self.series(arguments, Reach::Sum, "and"))
    }

    /// A call that gives true or false, where its opposite has plain words too.
    pub(super) fn test(&self, name: &Word, arguments: &[Expr], sense: Sense) -> Option<Phrase> {
        let first = arguments.first()?;
        if let Some(Name::Value(value)) = self.model.name(&name.key)
            && self.model.values[value].ty() == Some(Type::Flag)
        {
            let verb = sense.either("is true", "is not true");
            let value = self.value_cited(name);
            return Some(Reach::Test.of(match arguments {
                [only] => format!("{value} {verb} of {}", self.within(only, Reach::Word)),
                _ => format!("{value} {} {verb}", self.for_several(arguments)),
            }));
        }
        match self.built_in_called(name, arguments)?.kind {
            Kind::Given => Some(self.given(first, sense)),
            Kind::Has => Some(self.has(first, sense)),
            Kind::Aggregate(Aggregation::Any) => Some(self.any(first, sense)),
            _ => None,
        }
    }

    fn given(&self, parameter: &Expr, sense: Sense) -> Phrase {
        Reach::Test.of(format!("{} {} given", self.expr(parameter), sense.is()))
    }

    fn any(&self, things: &Expr, sense: Sense) -> Phrase {
        let Some(each) = things.each() else {
            let family = self.within(things, Reach::Word);
            if self.is_a_company(things) {
                let who = sense.either("someone", "no one");
                return Reach::Test.of(format!("there is {who} among {family}"));
            }
            return Reach::Test.of(format!(
                "{} of {family} is marked",
                sense.either("any", "none")
            ));
        };
        let mut words = match sense {
            Sense::Holds => format!("there is {}", one(&self.each(&each))),
            Sense::Fails => format!("there is no {}", self.each(&each)),
        };
        if let Some(test) = &each.value {
            words += &format!(", such that {}", self.within(test, Reach::Either));
        }
        Reach::Clause.of(words)
    }

    /// A call of a built-in, whose number of arguments has been checked.
    fn built_in(&self, built_in: &BuiltIn, name: &Word, exprs: &[Expr]) -> Phrase {
        let said = Arguments {
            book: self,
            exprs,
            set: self.sets_of_calls.get(&name.span).copied(),
        };
        Reach::Phrase.of(match &built_in.kind {
            Kind::Function(function) => (function.words)(&said),
            Kind::Round(Rounding::Up) => format!("{} rounded up", said.sum(0)),
            Kind::Round(Rounding::Down) => format!("{} rounded down", said.sum(0)),
            Kind::Pick => format!("one at random of {}", said.series()),
            Kind::Dice(kind) => self.dice(*kind, exprs),
            Kind::Successes => {
                let dice = self.within(&exprs[0], Reach::Product);
                format!(
                    "the number of dice showing {} or more in {dice}",
                    said.word(1)
                )
            }
            Kind::Aggregate(Aggregation::Extreme(extreme)) if said.count() == 2 => {
                self.sum_of_best(*extreme, &exprs[0], &said.word(1))
            }
            Kind::Aggregate(aggregation) => return self.aggregate(*aggregation, &exprs[0]),
            Kind::TimeLeft => format!("the time left of {}", self.timer(exprs)),
            Kind::Running => {
                return Reach::Test.of(format!("the time of {} is running", self.timer(exprs)));
            }
            Kind::Given => return self.given(&exprs[0], Sense::Holds),
            Kind::Has => return self.has(&exprs[0], Sense::Holds),
            Kind::ValueOf => format!("the number on {}", said.word(0)),
            // Only a scenario has these.
            Kind::Observed(_) => built_in.name.into(),
            Kind::Maximum => format!("the maximum of {}", said.word(0)),
            Kind::AfterArmour => {
                format!(
                    "what is left of {} after the armour of {}",
                    said.word(1),
                    said.word(0)
                )
            }
        })
    }

    /// A window, and perhaps what its timer is for.
    fn timer(&self, arguments: &[Expr]) -> String {
        let window = arguments[0]
            .name()
            .map(|name| self.link(&name.text, "window"));
        let window = window.unwrap_or_default();
        match arguments.get(1) {
            Some(one) => format!("{window} for {}", self.within(one, Reach::Word)),
            None => window,
        }
    }

    fn dice(&self, kind: DiceKind, arguments: &[Expr]) -> String {
        match kind {
            DiceKind::Counted => self.counted_dice(&arguments[0], &arguments[1]),
            DiceKind::Exploding => {
                let dice = self.within(&arguments[0], Reach::Phrase);
                format!("{dice}, rolling again and adding on the top face")
            }
            DiceKind::Copies => format!(
                "{}, with the dice {} times over",
                self.within(&arguments[1], Reach::Sum),
                self.within(&arguments[0], Reach::Word)
            ),
            DiceKind::TensAndUnits => "two d6, read as tens and units".into(),
        }
    }

    fn counted_dice(&self, count: &Expr, faces: &Expr) -> String {
        let word = |expr| self.within(expr, Reach::Word);
        match (&count.form, &faces.form) {
            (Form::Number(count), Form::Number(sides)) => format!("{count}d{sides}"),
            (_, Form::Number(sides)) if self.voice == Voice::Players => {
                format!("as many d{sides} as {}", word(count))
            }
            (_, Form::Number(sides)) => format!("{} d{sides}", word(count)),
            (_, Form::List(_)) => {
                format!("{} dice with the faces {}", word(count), self.expr(faces))
            }
            (Form::Number(1), _) => format!("one die of {} sides", word(faces)),
            (Form::Name(_), _) if self.voice == Voice::Players => {
                format!(
                    "as many dice as {} (sides: {})",
                    word(count),
                    self.expr(faces)
                )
            }
            _ => format!("{} dice of {} sides", word(count), word(faces)),
        }
    }

    fn sum_of_best(&self, extreme: Extreme, things: &Expr, count: &str) -> String {
        let start = format!("the sum of the {} {count}", extreme.adjective());
        if let Some(each) = things.each() {
            let among = self.each(&each);
            return match &each.value {
                Some(value) => format!(
                    "{start} of {} over each {among}",
                    self.within(value, Reach::Word)
                ),
                None => format!("{start} over each {among}"),
            };
        }
        let is_family = things
            .name()
            .is_some_and(|name| self.meaning(name).is_some() || self.takes_several(name));
        if is_family || matches!(things.form, Form::List(_) | Form::Range(..)) {
            format!("{start} of {}", self.within(things, Reach::Word))
        } else {
            format!("{start} dice in {}", self.within(things, Reach::Product))
        }
    }

    fn aggregate(&self, aggregation: Aggregation, things: &Expr) -> Phrase {
        let Some(each) = things.each() else {
            let all = self.within(things, Reach::Product);
            return Reach::Phrase.of(match (aggregation, self.meaning_on_any_sheet(things)) {
                (Aggregation::Count, Some(Name::Field(_))) => format!("the number of marked {all}"),
                (Aggregation::Count, _) => format!("the number {}", self.counted(things)),
                _ => of_all(aggregation, &all),
            });
        };
        if aggregation == Aggregation::Count
            && each.value.is_none()
            && let Some(all) = self.all_of(&each)
        {
            return Reach::Clause.of(format!("the number {all}"));
        }
        let among = self.each(&each);
        Reach::Clause.of(match &each.value {
            Some(value) => of_value_for_each(aggregation, &self.within(value, Reach::Test), &among),
            None => of_each(aggregation, &among),
        })
    }
}

/// `count(wounds)`
fn of_all(aggregation: Aggregation, things: &str) -> String {
    match aggregation {
        Aggregation::Count => format!("the number of {things}"),
        Aggregation::Sum => format!("the sum of {things}"),
        Aggregation::Any => format!("any of {things} is marked"),
        Aggregation::All => format!("all of {things} are marked"),
        Aggregation::Extreme(extreme) => format!("the {} of {things}", extreme.adjective()),
        Aggregation::ItemWith(extreme) => {
            format!("whichever of {things} is {}", extreme.adjective())
        }
        Aggregation::At(position) => format!("the {} of {things}", position.adjective()),
    }
}

/// `count(wound in wounds where …)`
fn of_each(aggregation: Aggregation, among: &str) -> String {
    match aggregation {
        Aggregation::Count => format!("1 for each {among}"),
        Aggregation::Sum => format!("the sum of each {among}"),
        Aggregation::Any => format!("there is a {among}"),
        Aggregation::All => format!("it holds of every {among}"),
        Aggregation::Extreme(extreme) => format!("the {} {among}", extreme.adjective()),
        Aggregation::ItemWith(extreme) => {
            format!("whichever of {among} is {}", extreme.adjective())
        }
        Aggregation::At(position) => format!("the {} {among}", position.adjective()),
    }
}

/// `sum(wound.level for wound in wounds)`
fn of_value_for_each(aggregation: Aggregation, value: &str, among: &str) -> String {
    match aggregation {
        Aggregation::Count => format!("1 for each {among}, such that {value}"),
        Aggregation::Sum => format!("{value}, added up over every {among}"),
        Aggregation::Any => format!("there is a {among}, such that {value}"),
        Aggregation::All => format!("{value} for every {among}"),
        Aggregation::Extreme(extreme) => {
            format!(
                "the {} that {value} is for any {among}",
                extreme.adjective()
            )
        }
        Aggregation::ItemWith(extreme) => {
            format!("the {among} for which {value} is {}", extreme.adjective())
        }
        Aggregation::At(position) => format!("{value} for the {} {among}", position.adjective()),
    }
}
