//! Some of several things, in words: "each *wound* whose *depth* is 2".

use super::{Book, expr::Reach, markdown::term};
use crate::{
    declare::{Code, Things},
    model::{NAME_CELL, Name, Type},
    syntax::{Each, Expr, Form},
    text::fold,
};

/// What one of some things is called, if they have a regular English plural for a name.
pub(super) fn singular(plural: &str) -> Option<String> {
    const ENDINGS: [(&str, &str); 5] = [
        ("ries", "ry"),
        ("ties", "ty"),
        ("xes", "x"),
        ("shes", "sh"),
        ("tches", "tch"),
    ];
    const DOUBTFUL_ENDINGS: [&str; 7] = ["ss", "us", "is", "ies", "ses", "ches", "ves"];
    const SHORTEST_STEM: usize = 3;

    for (many, one) in ENDINGS {
        if let Some(stem) = plural.strip_suffix(many) {
            return Some(format!("{stem}{one}"));
        }
    }
    let stem = plural.strip_suffix('s')?;
    let is_doubtful = DOUBTFUL_ENDINGS.iter().any(|end| plural.ends_with(end));
    (!is_doubtful && stem.len() >= SHORTEST_STEM).then(|| stem.into())
}

/// "a *wound*", or "an *injury*".
pub(super) fn one(noun: &str) -> String {
    let starts_with_a_vowel = noun
        .trim_start_matches('*')
        .starts_with(['a', 'e', 'i', 'o', 'A', 'E', 'I', 'O']);
    let article = if starts_with_a_vowel && !noun.starts_with("*one*") {
        "an"
    } else {
        "a"
    };
    format!("{article} {noun}")
}

/// Players are told "the *amount*" where a reference says "*amount*".
pub(super) fn without_article(words: &str) -> &str {
    words.strip_prefix("the ").unwrap_or(words)
}

impl Book<'_> {
    /// "*wound* in *hurts* that is *fresh*", or just "*wound* that is *fresh*" for one of *wounds*.
    pub(super) fn each(&self, each: &Each) -> String {
        let mut words = term(&each.name.text);
        if !self.is_named_after_source(each) {
            let source = self.within(&each.source, Reach::Phrase);
            words += &format!(" {} {source}", self.in_or_among(&each.source));
        }
        let Some(filter) = &each.filter else {
            return words;
        };
        match self.relative_clauses(each, "that is") {
            Some(clauses) => format!("{words} {clauses}"),
            None => format!("{words} where {}", self.within(filter, Reach::Either)),
        }
    }

    /// What follows "the number": "of *wounds*", or for a pool or a set that a local holds, "in *pool*".
    pub(super) fn counted(&self, things: &Expr) -> String {
        let is_held = things
            .name()
            .is_some_and(|name| self.locals.contains(&name.span));
        let joint = if is_held { "in" } else { "of" };
        format!("{joint} {}", self.within(things, Reach::Product))
    }

    /// "of *wounds* that are *fresh*", if it can be put so.
    pub(super) fn all_of(&self, each: &Each) -> Option<String> {
        let source = self.counted(&each.source);
        if each.filter.is_none() {
            return Some(source);
        }
        let clauses = self.relative_clauses(each, "that are")?;
        (!clauses.contains(&term(&each.name.text))).then(|| format!("{source} {clauses}"))
    }

    fn is_named_after_source(&self, each: &Each) -> bool {
        let source = each.source.name().filter(|own| self.meaning(own).is_some());
        source.is_some_and(|source| singular(&source.key).is_some_and(|one| one == each.name.key))
    }

    /// A filter as "whose … and that is …", if each of its tests starts with the thing itself.
    fn relative_clauses(&self, each: &Each, that_is: &str) -> Option<String> {
        let subject = term(&each.name.text);
        let mut clauses = vec![];
        for test in self.all_that_must_hold(each.filter.as_ref()?) {
            let words = self.within(&test, Reach::Test);
            let rest = without_article(&words).strip_prefix(&subject)?;
            clauses.push(match rest.strip_prefix("’s ") {
                Some(owned) => match owned.split_once(" is ") {
                    Some((field, value))
                        if self.is_the_local(&test) && field == without_article(value) =>
                    {
                        format!("with that {field}")
                    }
                    _ => format!("whose {owned}"),
                },
                None => format!("{that_is} {}", rest.strip_prefix(" is ")?),
            });
        }
        Some(clauses.join(" and "))
    }

    /// Whether a test compares something with a local, which the reader has just met.
    fn is_the_local(&self, test: &Expr) -> bool {
        let Form::Compare(_, _, right) = &test.form else {
            return false;
        };
        right
            .name()
            .is_some_and(|name| self.locals.contains(&name.span))
    }

    fn all_that_must_hold(&self, test: &Expr) -> Vec<Expr> {
        if let Some(meaning) = self.spelt_out(test) {
            return self.all_that_must_hold(&meaning);
        }
        match &test.form {
            Form::And(parts) => {
                let tests = parts.iter().flat_map(|part| self.all_that_must_hold(part));
                tests.collect()
            }
            _ => vec![test.clone()],
        }
    }

    pub(super) fn in_or_among(&self, things: &Expr) -> &'static str {
        if self.is_a_company(things) {
            "among"
        } else {
            "in"
        }
    }

    /// Things to go through, with `before_each` in front; or one thing, with `before_one`.
    pub(super) fn things(
        &self,
        things: &Code<Things>,
        before_each: &str,
        before_one: &str,
    ) -> String {
        let Some(Things(expr)) = things.parsed(&self.model.limits).ok() else {
            return String::new();
        };
        match expr.each() {
            Some(each) => format!("{before_each}{}", self.each(&each)),
            None => format!("{before_one}{}", self.expr(expr)),
        }
    }

    /// What one entry of a list is called: "*wound*", or "entry in *gear*".
    pub(super) fn entry_noun(&self, list: &Expr) -> String {
        match list.name().and_then(|name| singular(&name.text)) {
            Some(noun) if self.model.name(&fold(&noun)).is_none() => term(&noun),
            _ => format!("entry in {}", self.within(list, Reach::Word)),
        }
    }

    /// "*wound* called “Cut”", if `list` is a list.
    pub(super) fn entry_called(&self, list: &Expr, key: &Expr) -> Option<String> {
        let Name::List(id) = self.meaning_on_any_sheet(list)? else {
            return None;
        };
        let noun = self.entry_noun(list);
        let cell = &self.model.lists[id].cells[NAME_CELL];
        let is_just_the_name = key
            .name()
            .is_some_and(|name| name.key == cell.key && self.locals.contains(&name.span));
        let key = self.within(key, Reach::Word);
        Some(match (is_just_the_name, cell.ty) {
            (true, _) => format!("{noun} with that {}", term(&cell.name)),
            (false, Type::Text) => format!("{noun} called {key}"),
            (false, _) => format!("{noun} for {key}"),
        })
    }
}
