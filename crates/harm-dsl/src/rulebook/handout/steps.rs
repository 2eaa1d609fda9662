//! Simple steps. One that cannot be told exactly is told by what it may change.

use super::{Teller, told::Told};
use crate::{
    rulebook::{
        markdown::{series, term},
        trees::{as_call, made, visit_all},
    },
    syntax::{Call, Expr, Form, Fragment, Named, Snippet, Step, Word, fragments},
};

impl Teller<'_> {
    pub(super) fn step(&mut self, step: &Step) -> Vec<Told> {
        match step {
            Step::Ask(name, condition) => self.ask(name, condition.as_ref()),
            Step::Make(name) => self.make(name),
            Step::Note(words) => self.note(words).into_iter().collect(),
            Step::Refuse(reason) => vec![Told::Passage(self.refusal(reason), vec![])],
            Step::Stop => vec![Told::Order(format!(
                "Skip the rest of {}.",
                self.whose_steps
            ))],
            Step::Report(name, value) => self.report(name, value.as_ref()),
            Step::Do(call) if let Some(told) = self.in_place(call) => told,
            _ => self.change(step),
        }
    }

    fn change(&mut self, step: &Step) -> Vec<Told> {
        if let Step::Assign(place, _, value) = step
            && let Some(name) = place.name().filter(|name| self.is_local(name))
            && !self.is_known_to_players(name)
        {
            self.omissions += 1;
            self.scope.note_a_change();
            return self.rolls_within([value]);
        }

        // Each entry is tested when those before it have gone.
        if let Step::Remove(entries) = step
            && entries.each().is_some()
        {
            self.scope.note_a_change();
        }
        let mut told = match self.in_a_block(|teller| teller.plain_step(step)) {
            Some(plain) => vec![Told::Order(self.book.step(&plain))],
            None => self.in_general(step),
        };
        if let Step::Add(_, Some(name)) = step {
            let called = term(&self.scope.call(&name.text, &[]));
            told.push(Told::Order(format!("That is the {called}.")));
        }
        self.scope.note_a_change();
        told
    }

    fn plain_step(&mut self, step: &Step) -> Option<Step> {
        Some(match step {
            Step::Assign(place, op, value) => {
                Step::Assign(self.plain(place)?, *op, self.plain(value)?)
            }
            Step::Mark(track, amount) => Step::Mark(self.plain(track)?, self.plain_if_any(amount)?),
            Step::Inflict(track, amount) => {
                Step::Inflict(self.plain(track)?, self.plain_if_any(amount)?)
            }
            Step::Clear(track, amount) => {
                Step::Clear(self.plain(track)?, self.plain_if_any(amount)?)
            }
            Step::Add(call, _) => Step::Add(self.plain_call(call)?, None),
            Step::Do(call) => Step::Do(self.plain_call(call)?),
            Step::Remove(entries) => Step::Remove(match entries.each() {
                Some(each) => made(Form::Each(Box::new(self.plain_each(&each)?))),
                None => self.plain(entries)?,
            }),
            Step::Restart {
                window,
                one,
                length,
            } => Step::Restart {
                window: window.clone(),
                one: self.plain_if_any(one)?,
                length: self.plain_if_any(length)?,
            },
            _ => return None,
        })
    }

    /// `None` if there is one, and it cannot be told.
    fn plain_if_any(&mut self, expr: &Option<Expr>) -> Option<Option<Expr>> {
        match expr {
            Some(expr) => self.plain(expr).map(Some),
            None => Some(None),
        }
    }

    pub(super) fn plain_call(&mut self, call: &Call) -> Option<Call> {
        let mut plain = call.clone();
        let named = plain.named.iter_mut();
        let named = named.flat_map(|Named { member, value, .. }| member.iter_mut().chain([value]));
        for expr in plain.who.iter_mut().chain(&mut plain.bare).chain(named) {
            *expr = self.plain(expr)?;
        }
        Some(plain)
    }

    fn in_general(&mut self, step: &Step) -> Vec<Told> {
        let (words, values): (String, Vec<&Expr>) = match step {
            Step::Assign(place, _, value) => (format!("change {}", self.place(place)), vec![value]),
            Step::Mark(track, amount) => (
                format!("mark {}", self.place(track)),
                Vec::from_iter(amount),
            ),
            Step::Inflict(track, amount) => {
                let words = format!("mark {}, after armour", self.place(track));
                (words, Vec::from_iter(amount))
            }
            Step::Clear(track, amount) => {
                let words = format!("clear some of {}", self.place(track));
                (words, Vec::from_iter(amount))
            }
            Step::Remove(entries) => (format!("take from {}", self.whole_of(entries)), vec![]),
            Step::Add(call, _) => {
                let words = format!("add to {}{}", term(&call.name.text), self.for_whom(call));
                (words, values_of(call))
            }
            Step::Do(call) => {
                let action = self.book.link(&call.name.text, "event");
                let words = format!("lead to {action}{}", self.for_whom(call));
                (words, values_of(call))
            }
            Step::Restart { window, .. } => {
                let window = self.book.link(&window.text, "window");
                (format!("start the time of {window} again"), vec![])
            }
            _ => return vec![],
        };
        let mut told = self.rolls_within(values);
        told.push(Told::Order(format!("This may {words}.")));
        told
    }

    fn place(&mut self, place: &Expr) -> String {
        match self.plain(place) {
            Some(plain) => self.book.place(&plain),
            None => self.whole_of(place),
        }
    }

    fn for_whom(&mut self, call: &Call) -> String {
        match call.who.first().map(|who| self.plain(who)) {
            None => String::new(),
            Some(None) => ", for some character".into(),
            Some(Some(who)) => format!(", for {}", self.book.expr(&who)),
        }
    }

    /// What players may have to do for expressions that cannot be told.
    pub(super) fn rolls_within<'e>(
        &mut self,
        exprs: impl IntoIterator<Item = &'e Expr>,
    ) -> Vec<Told> {
        let mut calls_for: Vec<String> = vec![];
        for expr in exprs {
            if self.book.has_effects(expr) {
                self.scope.note_a_change();
            }
            visit_all(expr, &mut |part| {
                let words = match (&part.form, as_call(part)) {
                    (Form::Roll(name, _), _) => match self.plain(part) {
                        Some(roll) => self.book.expr(&roll),
                        None => format!("a roll ({})", term(&name.text)),
                    },
                    (_, Some((name, _))) if self.book.procedure_called(name).is_some() => {
                        self.book.link(&name.text, "procedure")
                    }
                    _ => return,
                };
                if !calls_for.contains(&words) {
                    calls_for.push(words);
                }
            });
        }
        if calls_for.is_empty() {
            return vec![];
        }
        let words = format!("This may call for {}.", series(calls_for, "and"));
        vec![Told::Order(words)]
    }

    /// A result that only repeats what players have just worked out is passed over.
    fn report(&mut self, name: &Word, value: Option<&Expr>) -> Vec<Told> {
        let Some(value) = value else {
            return vec![];
        };
        match self.plain(value) {
            None => self.rolls_within([value]),
            Some(plain) if plain.name().is_some() => vec![],
            Some(plain) => {
                let report = Step::Report(name.clone(), Some(plain));
                vec![Told::Order(self.book.step(&report))]
            }
        }
    }

    pub(super) fn note(&mut self, words: &Snippet) -> Option<Told> {
        let said = self.sentence(words)?;
        if let [Fragment::Words(""), Fragment::Gap(_), Fragment::Words("")] = fragments(words)[..] {
            let gap = said.strip_prefix("\\[")?.strip_suffix("\\]")?;
            return Some(Told::Order(format!("Read out {gap}.")));
        }
        Some(Told::Passage(format!("“{said}”"), vec![]))
    }

    fn refusal(&mut self, reason: &Snippet) -> String {
        let reason = self.sentence(reason).map(|words| format!(" “{words}”"));
        format!(
            "None of it happens after all.{}",
            reason.unwrap_or_default()
        )
    }

    /// The designer's words, unless a gap in them cannot be told.
    pub(super) fn sentence(&mut self, sentence: &Snippet) -> Option<String> {
        let book = self.book;
        let mut is_whole = true;
        let words = book.filled_in(sentence, &mut |gap| {
            let plain = self.plain(gap);
            is_whole &= plain.is_some();
            plain.map(|gap| book.expr(&gap)).unwrap_or_default()
        });
        is_whole.then_some(words)
    }
}

fn values_of(call: &Call) -> Vec<&Expr> {
    let named = call.named.iter().map(|named| &named.value);
    call.bare.iter().chain(named).collect()
}
