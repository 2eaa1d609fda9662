//! Steps, as instructions to the table.

use super::{
    Book, entries,
    expr::Reach,
    markdown::{Bullet, link, series, term, text},
};
use crate::{
    ir::{BinOp, Name, Type},
    ron::{Item, Shape},
    syntax::{Block, Call, Expr, Flow, Form, Snippet, Step},
};

impl Book<'_> {
    pub(super) fn steps_in(&self, item: &Item, field: &str) -> Vec<Bullet> {
        item.field(field)
            .map(|steps| self.steps(steps))
            .unwrap_or_default()
    }

    pub(super) fn steps(&self, item: &Item) -> Vec<Bullet> {
        let part = |part: &Item| match &part.shape {
            Shape::Text(_) => self.block(
                &self
                    .parsed(part, |parser| Some(parser.steps()))
                    .unwrap_or_default(),
            ),
            Shape::Wrapped(_, note) => {
                Vec::from_iter(note.snippet().map(|note| Bullet::new(self.note(note))))
            }
            _ => vec![],
        };
        item.each().iter().flat_map(part).collect()
    }

    /// Words for the table, in quotes, with whatever fills each gap in square brackets.
    pub(super) fn message(&self, words: &Snippet) -> String {
        let plain = |part: &str| {
            let space = |has: bool| if has { " " } else { "" };
            let (before, after) = (
                part.starts_with(char::is_whitespace),
                part.ends_with(char::is_whitespace),
            );
            let words = text(&part.replace("}}", "}"));
            format!(
                "{}{words}{}",
                space(before),
                space(after && !words.is_empty())
            )
        };
        let (all, mut said, mut at) = (words.text.as_str(), String::new(), 0);
        while let Some(open) = all[at..].find('{').map(|found| at + found) {
            said += &plain(&all[at..open]);
            if all[open..].starts_with("{{") {
                said.push('{');
                at = open + 2;
                continue;
            }
            let close = all[open..]
                .find('}')
                .map_or(all.len(), |found| open + found);
            let gap = self.read(&words.slice(open + 1, close), |parser| {
                parser.expression().ok()
            });
            said.extend(gap.map(|gap| format!("\\[{}\\]", self.expr(&gap))));
            at = all.len().min(close + 1);
        }
        format!("“{said}{}”", plain(&all[at..]))
    }

    fn note(&self, words: &Snippet) -> String {
        format!("Tell the table: {}", self.message(words))
    }

    fn block(&self, block: &Block<Step>) -> Vec<Bullet> {
        block
            .iter()
            .flat_map(|statement| self.statement(&statement.form))
            .collect()
    }

    fn statement(&self, flow: &Flow<Step>) -> Vec<Bullet> {
        let one = match flow {
            Flow::Simple(step) => Bullet::new(self.step(step)),
            Flow::Let(name, value) => {
                let value = self.expr(value);
                self.hide(&name.key);
                Bullet::new(format!("Let {} be {value}.", term(&name.text)))
            }
            Flow::BrokenLet(_) => return vec![],
            Flow::If(branches, otherwise) => {
                let branch = |(at, (test, then)): (usize, &(Expr, Block<Step>))| {
                    let start = if at == 0 { "If" } else { "Otherwise, if" };
                    Bullet::leading(format!("{start} {}", self.expr(test)), self.block(then))
                };
                let last = || {
                    (!otherwise.is_empty())
                        .then(|| Bullet::leading("Otherwise".into(), self.block(otherwise)))
                };
                let branches: Vec<Bullet> = branches.iter().enumerate().map(branch).collect();
                return branches.into_iter().chain(last()).collect();
            }
            Flow::Repeat { count, until, body } => {
                let count = count
                    .as_ref()
                    .map(|count| format!(" {} times", self.within(count, Reach::Word)));
                let until = until
                    .as_ref()
                    .map(|until| format!(", stopping once {}", self.expr(until)));
                let head = format!(
                    "Repeat{}{}",
                    count.unwrap_or_default(),
                    until.unwrap_or_default()
                );
                Bullet {
                    words: head + ":",
                    under: self.block(body),
                }
            }
            Flow::For(each, body) => Bullet {
                words: format!("For each {}:", self.each(each)),
                under: self.block(body),
            },
        };
        vec![one]
    }

    fn step(&self, step: &Step) -> String {
        let amount = |amount: &Option<Expr>| {
            amount
                .as_ref()
                .map_or("1".into(), |amount| self.within(amount, Reach::Sum))
        };
        match step {
            Step::Assign(place, op, value) => {
                let holds_several = matches!(
                    place.name().and_then(|name| self.program.names.get(&name.key)),
                    Some((Name::Field(field), _)) if matches!(self.program.fields[*field].ty, Type::Several(_))
                );
                let place = self.flag_of(place).map_or_else(
                    || self.expr(place),
                    |(owner, flag)| format!("{flag} on {owner}"),
                );
                match (op, &value.form) {
                    (None, Form::Flag(true)) => format!("Tick {place}."),
                    (None, Form::Flag(false)) => format!("Untick {place}."),
                    (
                        None,
                        Form::Compare(..)
                        | Form::In(..)
                        | Form::Not(_)
                        | Form::And(_)
                        | Form::Or(_),
                    ) => {
                        format!(
                            "Tick {place} if {}, and otherwise untick it.",
                            self.expr(value)
                        )
                    }
                    (None, _) => format!("Set {place} to {}.", self.expr(value)),
                    (Some(BinOp::Add), _) if holds_several => {
                        format!("Add {} to {place}.", self.expr(value))
                    }
                    (Some(_), _) if holds_several => {
                        format!("Take {} out of {place}.", self.expr(value))
                    }
                    (Some(BinOp::Add), _) => format!("Raise {place} by {}.", self.expr(value)),
                    (Some(_), _) => format!("Lower {place} by {}.", self.expr(value)),
                }
            }
            Step::Mark(track, None) if self.is_flag(track) => format!("Tick {}.", self.expr(track)),
            Step::Mark(track, by) => format!("Mark {} on {}.", amount(by), self.expr(track)),
            Step::Inflict(track, by) => {
                format!("Mark {} on {}, after armour.", amount(by), self.expr(track))
            }
            Step::Clear(track, None) => format!("Clear {}.", self.expr(track)),
            Step::Clear(track, by) => format!("Clear {} from {}.", amount(by), self.expr(track)),
            Step::Add(call) => {
                let fields = match self.program.names.get(&call.name.key) {
                    Some((Name::List(list), _)) => &self.program.lists[*list].fields[..],
                    _ => &[],
                };
                let with = self.with(call, fields.iter().map(|(field, _)| field.name.as_str()));
                format!("Add an entry to {}{with}.", term(&call.name.text))
            }
            Step::Remove(what) => match what.each() {
                Some(each) => format!("Remove each {}.", self.each(&each)),
                None => format!("Remove {}.", self.expr(what)),
            },
            Step::Do(call) => match self.routine(&call.name) {
                Some((name, kind, item)) => {
                    let takes = entries(item, "takes")
                        .iter()
                        .map(|parameter| parameter.name());
                    format!("Follow {}{}.", link(name, kind), self.with(call, takes))
                }
                None => format!("Follow {}.", term(&call.name.text)),
            },
            Step::Ask(name, None) => format!("Decide {}.", link(&name.text, "choice")),
            Step::Ask(name, Some(condition)) => {
                format!(
                    "Decide {}, if {}.",
                    link(&name.text, "choice"),
                    self.expr(condition)
                )
            }
            Step::Make(name) => format!("Make the move {}.", link(&name.text, "move")),
            Step::Report(name, None) => format!("Announce {}.", term(&name.text)),
            Step::Report(name, Some(value)) => {
                format!("Announce {}: {}.", term(&name.text), self.expr(value))
            }
            Step::Stop => "Skip the rest of these steps.".into(),
            Step::Note(words) => self.note(words),
            Step::Refuse(words) => format!(
                "It is not allowed, and nothing changes: {}",
                self.message(words)
            ),
            Step::Restart(window, of) => {
                let of = of.as_ref().map(|of| format!(" for {}", self.expr(of)));
                format!(
                    "Start the time of {} again{}.",
                    link(&window.text, "window"),
                    of.unwrap_or_default()
                )
            }
        }
    }

    /// A call's values, each with the name of what it fills.
    fn with<'n>(&self, call: &'n Call, names: impl Iterator<Item = &'n str>) -> String {
        let named = call
            .named
            .iter()
            .map(|named| (named.name.text.as_str(), &named.value));
        let one =
            |(name, value): (&str, &Expr)| match (term(name), self.within(value, Reach::Phrase)) {
                (name, value) if name == value => format!("the same {name}"),
                (name, value) => format!("{value} as {name}"),
            };
        let given: Vec<String> = names.zip(&call.bare).chain(named).map(one).collect();
        if given.is_empty() {
            String::new()
        } else {
            format!(", with {}", series(given, "and"))
        }
    }
}
