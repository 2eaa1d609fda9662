//! Expressions, in words.

use super::{
    Book,
    markdown::{link, series, term, text},
};
use crate::{
    Value,
    ir::{BinOp, Name, Type, fold},
    ron::{Item, Shape},
    syntax::{Each, Expr, Form, Word},
    value::spoken_duration,
};

/// How far a phrase reaches, and so where it needs brackets.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Reach {
    Word,
    Product,
    Sum,
    Phrase,
    Test,
    Both,
    Either,
    Clause,
}

impl Book<'_> {
    pub(super) fn expr(&self, expr: &Expr) -> String {
        self.phrase(expr).0
    }

    /// In brackets, if it reaches further than `most`.
    pub(super) fn within(&self, expr: &Expr, most: Reach) -> String {
        let (words, reach) = self.phrase(expr);
        if reach > most {
            format!("({words})")
        } else {
            words
        }
    }

    /// A field that holds an expression, or a list of them.
    pub(super) fn item(&self, item: &Item, most: Reach) -> String {
        match &item.shape {
            Shape::Number(number) => number.to_string(),
            Shape::Flag(flag) => value(&Value::Flag(*flag)),
            Shape::List(items) => series(
                items.iter().map(|item| self.item(item, Reach::Phrase)),
                "and",
            ),
            _ => self
                .parsed(item, |parser| parser.collection().ok())
                .map(|expr| self.within(&expr, most))
                .unwrap_or_default(),
        }
    }

    pub(super) fn field(&self, item: &Item, name: &str, most: Reach) -> Option<String> {
        item.field(name).map(|field| self.item(field, most))
    }

    /// "*wound* in *wounds* where …"
    pub(super) fn each(&self, each: &Each) -> String {
        self.hide(&each.name.key);
        let filter = each
            .filter
            .as_ref()
            .map(|filter| format!(" where {}", self.within(filter, Reach::Either)));
        format!(
            "{} in {}{}",
            term(&each.name.text),
            self.within(&each.source, Reach::Phrase),
            filter.unwrap_or_default()
        )
    }

    /// A field that names things to go through, or only one thing. `every` goes before the former.
    pub(super) fn things(&self, item: &Item, every: &str, last: &str) -> String {
        let one = |item: &Item| {
            let expr = self.parsed(item, |parser| parser.collection().ok())?;
            Some(expr.each().map_or_else(
                || self.expr(&expr),
                |each| format!("{every} {}", self.each(&each)),
            ))
        };
        series(item.each().iter().filter_map(one), last)
    }

    fn meaning(&self, name: &Word) -> Option<Name> {
        let found = self
            .program
            .names
            .get(&name.key)
            .map(|(meaning, _)| *meaning);
        found.filter(|_| !self.hidden.borrow().contains(&name.key))
    }

    fn phrase(&self, expr: &Expr) -> (String, Reach) {
        let joined = |parts: &[Expr], word: &str| {
            parts
                .iter()
                .map(|part| self.within(part, Reach::Test))
                .collect::<Vec<_>>()
                .join(word)
        };
        match &expr.form {
            Form::Number(number) => (number.to_string(), Reach::Word),
            Form::Flag(flag) => (value(&Value::Flag(*flag)), Reach::Word),
            Form::Text(words) => (format!("“{}”", text(words)), Reach::Word),
            Form::Duration(seconds) => (spoken_duration(*seconds), Reach::Word),
            Form::Dice { count, sides } => (format!("{count}d{sides}"), Reach::Word),
            Form::Name(name) => (self.name(name), Reach::Word),
            Form::Roll(name, dice) => (
                format!(
                    "a roll of {} ({})",
                    self.within(dice, Reach::Phrase),
                    term(&name.text)
                ),
                Reach::Product,
            ),
            Form::List(items) => {
                let reach = if items.len() > 1 {
                    Reach::Clause
                } else {
                    Reach::Word
                };
                (
                    series(
                        items.iter().map(|item| self.within(item, Reach::Phrase)),
                        "and",
                    ),
                    reach,
                )
            }
            Form::Call(name, arguments) => self.call(name, arguments),
            Form::Member(..) if let Some((owner, flag)) = self.flag_of(expr) => {
                (format!("{owner} is {flag}"), Reach::Test)
            }
            Form::Member(owner, member) => {
                let member = member
                    .name()
                    .map_or_else(|| self.expr(member), |name| term(&name.text));
                match owner.form {
                    Form::Name(_) | Form::Member(..) => {
                        (format!("{}’s {member}", self.expr(owner)), Reach::Word)
                    }
                    _ => (
                        format!("the {member} of {}", self.within(owner, Reach::Word)),
                        Reach::Word,
                    ),
                }
            }
            Form::Index(owner, index) => (self.index(owner, index), Reach::Word),
            Form::Negate(inner) => (format!("−{}", self.within(inner, Reach::Word)), Reach::Word),
            Form::Not(inner) => match &inner.form {
                _ if let Some((owner, flag)) = self.flag_of(inner) => {
                    (format!("{owner} is not {flag}"), Reach::Test)
                }
                Form::In(item, things) => (self.membership(item, things, "is not"), Reach::Test),
                Form::Call(name, arguments)
                    if let Some(words) = self.test(name, arguments, false) =>
                {
                    words
                }
                _ => (
                    format!("not {}", self.within(inner, Reach::Word)),
                    Reach::Test,
                ),
            },
            Form::Math(first, terms) => self.math(first, terms),
            Form::Compare(op, left, right) => {
                let relation = match op {
                    BinOp::Ne => "is not",
                    BinOp::Lt => "is below",
                    BinOp::Le => "is at most",
                    BinOp::Gt => "is above",
                    BinOp::Ge => "is at least",
                    _ => "is",
                };
                let side = |side| self.within(side, Reach::Phrase);
                (
                    format!("{} {relation} {}", side(left), side(right)),
                    Reach::Test,
                )
            }
            Form::In(item, things) => (self.membership(item, things, "is"), Reach::Test),
            Form::Range(low, high) => (
                format!(
                    "{} to {}",
                    self.within(low, Reach::Sum),
                    self.within(high, Reach::Sum)
                ),
                Reach::Phrase,
            ),
            Form::And(parts) => (joined(parts, " and "), Reach::Both),
            Form::Or(parts) => (joined(parts, " or "), Reach::Either),
            Form::If(branches, otherwise) => {
                let branch = |(test, then): &(Expr, Expr)| {
                    format!(
                        "{} if {}, otherwise ",
                        self.within(then, Reach::Test),
                        self.within(test, Reach::Either)
                    )
                };
                (
                    branches.iter().map(branch).collect::<String>()
                        + &self.within(otherwise, Reach::Test),
                    Reach::Clause,
                )
            }
            Form::Each(each) => (format!("each {}", self.each(each)), Reach::Clause),
        }
    }

    pub(super) fn is_flag(&self, track: &Expr) -> bool {
        let whole = if let Form::Index(family, _) = &track.form {
            family
        } else {
            track
        };
        let meaning = whole.name().and_then(|name| self.meaning(name));
        matches!(meaning, Some(Name::Field(at) | Name::Member(at, _)) if self.program.fields[at].ty == Type::Flag)
    }

    /// The two halves of `wound.treated`, if all that has such a name is a flag.
    pub(super) fn flag_of(&self, expr: &Expr) -> Option<(String, String)> {
        let Form::Member(owner, member) = &expr.form else {
            return None;
        };
        let member = member.name()?;
        let fields = self
            .program
            .lists
            .iter()
            .flat_map(|list| &list.fields)
            .map(|(field, _)| (&field.name, field.ty));
        let columns = self
            .program
            .sets
            .iter()
            .flat_map(|set| &set.columns)
            .map(|(name, ty)| (name, *ty));
        let mut types = fields
            .chain(columns)
            .filter(|(name, _)| fold(name) == member.key)
            .map(|(_, ty)| ty)
            .peekable();
        (types.peek().is_some() && types.all(|ty| ty == Type::Flag))
            .then(|| (self.within(owner, Reach::Word), term(&member.text)))
    }

    /// A setting reads as its value, so that nobody has to look it up.
    fn name(&self, name: &Word) -> String {
        match self.meaning(name) {
            Some(Name::Setting(at)) if !self.program.symbols.contains_key(&name.key) => {
                let setting = &self.program.settings[at];
                match self.program.decode(setting.ty, setting.value, &|_| None) {
                    number @ (Value::Number(_) | Value::Duration(_)) => {
                        format!("{} ({})", value(&number), term(&name.text))
                    }
                    other => format!("{} (set to {})", term(&name.text), value(&other)),
                }
            }
            _ => term(&name.text),
        }
    }

    fn index(&self, owner: &Expr, index: &Expr) -> String {
        let (of, at) = (
            self.within(owner, Reach::Word),
            self.within(index, Reach::Word),
        );
        match owner.name().map(|name| self.meaning(name)) {
            Some(Some(Name::List(_))) => format!("{at} in {of}"),
            Some(None) if matches!(index.form, Form::Number(_)) => {
                format!("die {at} of {of} (highest first)")
            }
            _ => format!("{of} for {at}"),
        }
    }

    fn math(&self, first: &Expr, terms: &[(BinOp, Expr)]) -> (String, Reach) {
        let is_sum = terms
            .iter()
            .any(|(op, _)| matches!(op, BinOp::Add | BinOp::Sub));
        let (reach, inner) = if is_sum {
            (Reach::Sum, Reach::Product)
        } else {
            (Reach::Product, Reach::Word)
        };
        let term = |(op, term): &(BinOp, Expr)| {
            let sign = match op {
                BinOp::Add => '+',
                BinOp::Sub => '−',
                BinOp::Mul => '×',
                _ => '÷',
            };
            format!(" {sign} {}", self.within(term, inner))
        };
        (
            self.within(first, reach) + &terms.iter().map(term).collect::<String>(),
            reach,
        )
    }

    fn membership(&self, item: &Expr, things: &Expr, is: &str) -> String {
        let item = self.within(item, Reach::Phrase);
        match &things.form {
            Form::Range(..) => format!("{item} {is} from {}", self.expr(things)),
            Form::List(items) => {
                format!(
                    "{item} {is} one of {}",
                    series(items.iter().map(|one| self.within(one, Reach::Sum)), "or")
                )
            }
            _ => format!("{item} {is} in {}", self.within(things, Reach::Phrase)),
        }
    }

    fn arguments(&self, arguments: &[Expr]) -> String {
        arguments
            .iter()
            .map(|argument| self.within(argument, Reach::Word))
            .collect::<Vec<_>>()
            .join(" with ")
    }

    /// A call that gives true or false, where its opposite has plain words too.
    fn test(&self, name: &Word, arguments: &[Expr], holds: bool) -> Option<(String, Reach)> {
        let either = |yes: &'static str, no: &'static str| if holds { yes } else { no };
        match (self.meaning(name), name.key.as_str(), arguments) {
            (Some(Name::Value(at)), _, [_, ..])
                if self.program.routines[self.program.values[at].routine].ty == Type::Flag =>
            {
                let verb = either("holds", "does not hold");
                Some((
                    format!(
                        "{} {verb} for {}",
                        term(&name.text),
                        self.arguments(arguments)
                    ),
                    Reach::Test,
                ))
            }
            (Some(Name::Value(_)), ..) => None,
            _ if self.routine(name).is_some() => None,
            (_, "given", [parameter]) => Some((
                format!("{} {} given", self.expr(parameter), either("is", "is not")),
                Reach::Test,
            )),
            (_, "any", [things]) => Some(match things.each() {
                Some(each) => {
                    let (among, some) = (self.each(&each), either("a", "no"));
                    let such = each
                        .value
                        .map(|test| format!(", such that {}", self.within(&test, Reach::Either)));
                    (
                        format!("there is {some} {among}{}", such.unwrap_or_default()),
                        Reach::Clause,
                    )
                }
                None => (
                    format!(
                        "{} of {} is marked",
                        either("any", "none"),
                        self.within(things, Reach::Word)
                    ),
                    Reach::Test,
                ),
            }),
            _ => None,
        }
    }

    fn call(&self, name: &Word, arguments: &[Expr]) -> (String, Reach) {
        if let Some(test) = self.test(name, arguments, true) {
            return test;
        }
        let own = match self.routine(name) {
            Some((declared, kind, _)) if kind != "event" => Some(link(declared, kind)),
            _ => matches!(self.meaning(name), Some(Name::Value(_))).then(|| term(&name.text)),
        };
        if own.is_none()
            && let Some(phrase) = self.built_in(&name.key, arguments)
        {
            return phrase;
        }
        let own = own.unwrap_or_else(|| term(&name.text));
        match arguments {
            [] => (own, Reach::Word),
            _ => (
                format!("{own} for {}", self.arguments(arguments)),
                Reach::Product,
            ),
        }
    }

    fn built_in(&self, name: &str, arguments: &[Expr]) -> Option<(String, Reach)> {
        let part = |expr: &Expr| self.within(expr, Reach::Sum);
        let word = |expr: &Expr| self.within(expr, Reach::Word);
        let dice = |expr: &Expr| self.within(expr, Reach::Product);
        let words = match (name, arguments) {
            ("min", [_, _]) => format!(
                "the lesser of {}",
                series(arguments.iter().map(part), "and")
            ),
            ("max", [_, _]) => format!(
                "the greater of {}",
                series(arguments.iter().map(part), "and")
            ),
            ("min", _) => format!("the least of {}", series(arguments.iter().map(part), "and")),
            ("max", _) => format!(
                "the greatest of {}",
                series(arguments.iter().map(part), "and")
            ),
            ("clamp", [value, low, high]) => format!(
                "{} held between {} and {}",
                part(value),
                part(low),
                part(high)
            ),
            ("abs", [value]) => format!("{} without its sign", word(value)),
            ("round_up", [value]) => format!("{} rounded up", part(value)),
            ("round_down", [value]) => format!("{} rounded down", part(value)),
            ("remainder", [value, by]) => {
                format!("the remainder of {} ÷ {}", word(value), word(by))
            }
            ("position", [option]) => format!("the place (from 1) of {}", word(option)),
            ("next", [option]) => format!("the one after {}", word(option)),
            ("previous", [option]) => format!("the one before {}", word(option)),
            ("next", [option, steps]) => format!("the one {} after {}", word(steps), word(option)),
            ("previous", [option, steps]) => {
                format!("the one {} before {}", word(steps), word(option))
            }
            ("maximum", [track]) => format!("the maximum of {}", word(track)),
            ("after_armour", [track, amount]) => {
                format!(
                    "what is left of {} after the armour of {}",
                    word(amount),
                    word(track)
                )
            }
            ("dice", [count, faces]) => match (&count.form, &faces.form) {
                (Form::Number(count), Form::Number(sides)) => format!("{count}d{sides}"),
                (_, Form::Number(sides)) => format!("{} d{sides}", word(count)),
                (_, Form::List(_)) => {
                    format!("{} dice with the faces {}", word(count), self.expr(faces))
                }
                (Form::Number(1), _) => format!("one die of {} sides", word(faces)),
                _ => format!("{} dice of {} sides", word(count), word(faces)),
            },
            ("exploding", [roll]) => {
                format!(
                    "{}, rolling again and adding on the top face",
                    self.within(roll, Reach::Phrase)
                )
            }
            ("tens_and_units", []) => "two d6, read as tens and units".into(),
            ("successes", [roll, from]) => {
                format!(
                    "the number of dice showing {} or more in {}",
                    word(from),
                    dice(roll)
                )
            }
            ("highest" | "lowest", [things, kept]) if let Some(each) = things.each() => {
                let value = each
                    .value
                    .as_ref()
                    .map(|value| format!(" of {}", word(value)))
                    .unwrap_or_default();
                format!(
                    "the sum of the {name} {}{value} over each {}",
                    word(kept),
                    self.each(&each)
                )
            }
            ("highest" | "lowest", [things, kept])
                if matches!(things.form, Form::List(_) | Form::Range(..))
                    || things
                        .name()
                        .is_some_and(|family| self.meaning(family).is_some()) =>
            {
                format!("the sum of the {name} {} of {}", word(kept), word(things))
            }
            ("highest" | "lowest", [roll, kept]) => {
                format!(
                    "the sum of the {name} {} dice in {}",
                    word(kept),
                    dice(roll)
                )
            }
            (_, [things]) => return self.over(name, things),
            _ => return None,
        };
        Some((words, Reach::Phrase))
    }

    /// A built-in that goes through several things.
    fn over(&self, name: &str, things: &Expr) -> Option<(String, Reach)> {
        let each = things.each();
        let among = each.as_ref().map_or_else(
            || self.within(things, Reach::Product),
            |each| self.each(each),
        );
        let value = each
            .as_ref()
            .and_then(|each| each.value.as_ref())
            .map(|value| self.within(value, Reach::Test));
        let extreme = name.trim_start_matches("with_");
        let words = match (name, value, each.is_some()) {
            ("count", None, true) => format!("the count of each {among}"),
            ("count", Some(test), _) => format!("the count of each {among}, such that {test}"),
            ("count", None, false) => format!("the count of {among}"),
            ("all", Some(test), _) => format!("{test} for every {among}"),
            ("all", None, true) => format!("it holds of every {among}"),
            ("all", None, false) => format!("all of {among} are marked"),
            ("sum", Some(value), _) => format!("the sum of {value} over each {among}"),
            ("sum", None, true) => format!("the sum of each {among}"),
            ("sum", None, false) => format!("the sum of {among}"),
            ("highest" | "lowest", Some(value), _) => format!("the {name} {value} of any {among}"),
            ("highest" | "lowest" | "first" | "last", None, true) => format!("the {name} {among}"),
            ("highest" | "lowest" | "first" | "last", None, false) => {
                format!("the {name} of {among}")
            }
            ("with_highest" | "with_lowest", Some(value), _) => {
                format!("the {among} with the {extreme} {value}")
            }
            ("with_highest" | "with_lowest", None, _) => {
                format!("whichever of {among} is {extreme}")
            }
            ("first" | "last", Some(value), _) => format!("{value} for the {name} {among}"),
            _ => return None,
        };
        Some((
            words,
            if each.is_some() {
                Reach::Clause
            } else {
                Reach::Phrase
            },
        ))
    }
}

pub(super) fn value(value: &Value) -> String {
    match value {
        Value::Text(name) => term(name),
        Value::List(items) => series(items.iter().map(self::value), "and"),
        other => other.spoken(),
    }
}
