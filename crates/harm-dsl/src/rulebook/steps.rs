//! Steps, as instructions to the table.

use super::{
    Book,
    characters::has_an_owner,
    expr::{OwnedFlag, Reach, is_a_test},
    markdown::{Bullet, series, term, text},
    things::{one, without_article},
    trees::made,
};
use crate::{
    declare::{Steps, StepsPart},
    error::Problems,
    model::{Name, Param, Type},
    operator::BinOp,
    syntax::{
        Arm, Block, Call, Expr, Flow, Form, Fragment, Parser, Snippet, Step, Word, fragments,
    },
};

impl Book<'_> {
    pub(super) fn steps(&self, steps: &Steps) -> Vec<Bullet> {
        let mut bullets = vec![];
        for part in steps.iter() {
            match &part.value {
                StepsPart::Code(code) => {
                    let block = code.parsed(&self.model.limits).ok();
                    bullets.extend(block.into_iter().flat_map(|block| self.block(block)));
                }
                StepsPart::Note { words } => bullets.push(Bullet::new(self.note(words))),
                StepsPart::Nothing | StepsPart::Other => {}
            }
        }
        bullets
    }

    pub(super) fn steps_if_any(&self, steps: Option<&Steps>) -> Vec<Bullet> {
        steps.map(|steps| self.steps(steps)).unwrap_or_default()
    }

    /// Words for the table, in quotes, with whatever fills each gap in square brackets.
    pub(super) fn sentence(&self, sentence: &Snippet) -> String {
        format!("“{}”", self.filled_in(sentence, &mut |gap| self.expr(gap)))
    }

    /// A sentence, with what `say` makes of each gap in square brackets.
    pub(super) fn filled_in(
        &self,
        sentence: &Snippet,
        say: &mut dyn FnMut(&Expr) -> String,
    ) -> String {
        let mut said = String::new();
        for fragment in fragments(sentence) {
            match fragment {
                Fragment::Words(words) => said += &words_beside_gaps(words),
                Fragment::OpeningBrace | Fragment::Unclosed(_) => said.push('{'),
                Fragment::Gap(gap) => {
                    let words = self.gap(&gap).map(|gap| say(&gap));
                    said += &format!("\\[{}\\]", words.unwrap_or_default());
                }
            }
        }
        said
    }

    fn gap(&self, snippet: &Snippet) -> Option<Expr> {
        let mut parser = Parser {
            snippet,
            limits: &self.model.limits,
            problems: &mut Problems::default(),
        };
        parser.expression().ok()
    }

    fn note(&self, words: &Snippet) -> String {
        format!("Tell the table: {}", self.sentence(words))
    }

    fn block(&self, block: &Block<Step>) -> Vec<Bullet> {
        let mut bullets = vec![];
        for statement in block {
            match &statement.flow {
                Flow::Simple(step) => bullets.push(Bullet::new(self.step(step))),
                Flow::Let(name, value) => bullets.push(Bullet::new(self.naming(name, value))),
                Flow::BrokenLet(_) => {}
                Flow::If { arms, otherwise } => bullets.extend(self.branches(arms, otherwise)),
                Flow::Repeat { count, until, body } => {
                    let head = self.repeat(count.as_ref(), until.as_ref());
                    bullets.push(Bullet::over(&head, self.block(body)));
                }
                Flow::For { each, rank, body } => {
                    let mut head = format!("For each {}", self.each(each));
                    if let Some(rank) = rank {
                        let rank = self.within(rank, Reach::Sum);
                        head += &format!(", in order of {rank} (highest first)");
                    }
                    bullets.push(Bullet::over(&head, self.block(body)));
                }
            }
        }
        bullets
    }

    /// A `let`.
    fn naming(&self, name: &Word, value: &Expr) -> String {
        let called = term(&name.text);
        let words = self.expr(value);
        match &value.form {
            Form::Flag(true) => format!("Start with {called} ticked."),
            Form::Flag(false) => format!("Start with {called} unticked."),
            Form::Number(_) | Form::Duration(_) => format!("Start {called} at {words}."),
            Form::Roll(..) => format!("Make {words}, and call it {called}."),
            _ if self.type_of_local(name) == Some(Type::Flag) => {
                format!("Note whether {words}, and call that {called}.")
            }
            Form::Name(_) | Form::Member(..) if !self.is_chancy(value) => {
                format!("Note {words} as it is now, and call that {called}.")
            }
            _ => format!("Work out {called}: {words}."),
        }
    }

    fn report(&self, name: &Word, value: &Expr) -> String {
        let result = self.model.result(&name.key);
        let called = term(&name.text);
        let words = self.expr(value);
        let is_a_test = result.is_some_and(|result| self.model.results[result].ty == Type::Flag)
            && !matches!(value.form, Form::Flag(_));
        if is_a_test {
            format!("Announce {called} if {words}.")
        } else {
            format!("Announce {called}: {words}.")
        }
    }

    fn branches(&self, arms: &[Arm<Block<Step>>], otherwise: &Block<Step>) -> Vec<Bullet> {
        let mut bullets = vec![];
        for Arm { condition, then } in arms {
            let start = if bullets.is_empty() {
                "If"
            } else {
                "Otherwise, if"
            };
            let head = format!("{start} {}", self.expr(condition));
            bullets.push(Bullet::leading(&head, self.block(then)));
        }
        if !otherwise.is_empty() {
            bullets.push(Bullet::leading("Otherwise", self.block(otherwise)));
        }
        bullets
    }

    pub(super) fn repeat(&self, count: Option<&Expr>, until: Option<&Expr>) -> String {
        let mut head = String::from("Repeat");
        if let Some(count) = count {
            head += &format!(" {} times", self.within(count, Reach::Word));
        }
        if let Some(until) = until {
            head += &format!(", stopping once {}", self.expr(until));
        }
        head
    }

    pub(super) fn step(&self, step: &Step) -> String {
        match step {
            Step::Assign(place, None, value) => self.set(place, value),
            Step::Assign(place, Some(op), amount) => self.change(place, *op, amount),
            Step::Mark(track, None) if self.is_flag(track) => {
                format!("Tick {}.", self.place(track))
            }
            Step::Mark(track, amount) => {
                format!("Mark {} on {}.", self.amount(amount), self.place(track))
            }
            Step::Inflict(track, amount) => {
                let whose = if has_an_owner(track) { "their " } else { "" };
                format!(
                    "Mark {} on {}, after {whose}armour.",
                    self.amount(amount),
                    self.place(track)
                )
            }
            Step::Clear(track, None) => format!("Clear {}.", self.place(track)),
            Step::Clear(track, amount) => {
                format!("Clear {} from {}.", self.amount(amount), self.place(track))
            }
            Step::Add(call, None) => self.add(call),
            Step::Add(call, Some(name)) => {
                format!("{} Call it {}.", self.add(call), term(&name.text))
            }
            Step::Remove(entries) => match entries.each() {
                Some(each) => format!("Remove each {}.", self.each(&each)),
                None => format!("Remove {}.", self.expr(entries)),
            },
            Step::Do(call) => self.follow(call),
            Step::Ask(name, None) => format!("Decide {}.", self.link(&name.text, "choice")),
            Step::Ask(name, Some(condition)) => {
                format!(
                    "Decide {}, if {}.",
                    self.link(&name.text, "choice"),
                    self.expr(condition)
                )
            }
            Step::Make(name) => format!("Make the move {}.", self.link(&name.text, "move")),
            Step::Report(name, None) => format!("Announce {}.", term(&name.text)),
            Step::Report(name, Some(value)) => self.report(name, value),
            Step::Stop => "Skip the rest of these steps.".into(),
            Step::Note(words) => self.note(words),
            Step::Refuse(words) => {
                format!(
                    "It is not allowed, and nothing changes: {}",
                    self.sentence(words)
                )
            }
            Step::Restart {
                window,
                one,
                length,
            } => {
                let mut words = format!(
                    "Start the time of {} again",
                    self.link(&window.text, "window")
                );
                if let Some(one) = one {
                    words += &format!(" for {}", self.expr(one));
                }
                if let Some(length) = length {
                    words += &format!(", now to last {}", self.expr(length));
                }
                words + "."
            }
        }
    }

    fn amount(&self, amount: &Option<Expr>) -> String {
        match amount {
            Some(amount) => self.within(amount, Reach::Sum),
            None => "1".into(),
        }
    }

    pub(super) fn is_flag(&self, track: &Expr) -> bool {
        let field = match &track.form {
            Form::Index(family, _) => family,
            _ => track,
        };
        self.type_on_sheet(field) == Some(Type::Flag)
    }

    pub(super) fn place(&self, place: &Expr) -> String {
        match self.owned_flag(place) {
            Some(OwnedFlag { owner, flag }) => format!("{flag} on {owner}"),
            None => self.expr(place),
        }
    }

    fn set(&self, place: &Expr, value: &Expr) -> String {
        let words = self.value_for(place, value, Reach::Clause);
        let is_flag = self.is_flag(place) || self.owned_flag(place).is_some();
        let place = self.place(place);
        match value.form {
            Form::Flag(true) => format!("Tick {place}."),
            Form::Flag(false) => format!("Untick {place}."),
            _ if is_flag || is_a_test(value) => {
                format!("Tick {place} if {words}, and otherwise untick it.")
            }
            _ => self
                .nudge(&place, value)
                .unwrap_or(format!("Set {place} to {words}.")),
        }
    }

    /// `x = max(x, 1)`, `x = next(x)` and their like.
    fn nudge(&self, place: &str, value: &Expr) -> Option<String> {
        let Form::Call(name, arguments) = &value.form else {
            return None;
        };
        let (first, others) = arguments.split_first()?;
        if self.kind_of_call(value).is_none() || self.expr(first) != place || self.is_chancy(first)
        {
            return None;
        }
        let bound = |bound| self.within(bound, Reach::Sum);
        Some(match (name.key.as_str(), others) {
            ("max", [least]) => format!("Raise {place} to {}, if it is lower.", bound(least)),
            ("min", [most]) => format!("Lower {place} to {}, if it is higher.", bound(most)),
            ("next", []) => format!("Move {place} on one step."),
            ("previous", []) => format!("Move {place} back one step."),
            _ => return None,
        })
    }

    /// `+=` or `-=`
    fn change(&self, place: &Expr, op: BinOp, amount: &Expr) -> String {
        let ty = self.type_on_sheet(place);
        let place = self.place(place);
        let amount = self.expr(amount);
        match (op, ty) {
            (BinOp::Add, Some(Type::Several(_))) => format!("Add {amount} to {place}."),
            (_, Some(Type::Several(_))) => format!("Take {amount} out of {place}."),
            (BinOp::Add, _) => format!("Raise {place} by {amount}."),
            (_, _) => format!("Lower {place} by {amount}."),
        }
    }

    fn add(&self, call: &Call) -> String {
        let cells: &[Param] = match self.model.name(&call.name.key) {
            Some(Name::List(list)) => &self.model.lists[list].cells.raw,
            _ => &[],
        };
        let mut list = made(Form::Name(call.name.clone()));
        if let Some(who) = call.who.first() {
            list = made(Form::Member(Box::new(who.clone()), Box::new(list)));
        }
        let entry = one(&self.entry_noun(&list));
        format!("Add {entry}{}.", self.with(call, cells))
    }

    fn follow(&self, call: &Call) -> String {
        let Some(action) = self.model.action(&call.name.key) else {
            return format!("Follow {}.", term(&call.name.text));
        };
        let with = self.with(call, &self.model.actions[action].params);
        let action = self.link_to_action(action);
        match call.who.first() {
            Some(who) => format!(
                "Have {} follow {action}{with}.",
                self.within(who, Reach::Word)
            ),
            None => format!("Follow {action}{with}."),
        }
    }

    /// A call's values, each with the name of what it fills.
    fn with(&self, call: &Call, params: &[Param]) -> String {
        let names = Param::as_declared(params).map(|parts| term(parts[0].declared_name()));
        let named = call.named.iter().map(|named| {
            let mut name = term(&named.name.text);
            if let Some(member) = &named.member {
                name += &format!(" for {}", self.expr(member));
            }
            (name, &named.value)
        });

        let mut same = vec![];
        let mut given = vec![];
        for (name, value) in names.zip(&call.bare).chain(named) {
            let value = self.within(value, Reach::Phrase);
            if without_article(&value) == name {
                same.push(name);
            } else {
                given.push(format!("{value} as {name}"));
            }
        }
        let mut words = String::new();
        let mut joint = "with";
        if !same.is_empty() {
            words += &format!(", with the same {}", series(same, "and"));
            joint = "and";
        }
        if !given.is_empty() {
            words += &format!(", {joint} {}", series(given, "and"));
        }
        words
    }
}

/// Part of a sentence, with one space at each end where it had any.
fn words_beside_gaps(written: &str) -> String {
    let mut words = text(&written.replace("}}", "}"));
    if written.ends_with(char::is_whitespace) && !words.is_empty() {
        words.push(' ');
    }
    if written.starts_with(char::is_whitespace) {
        words.insert(0, ' ');
    }
    words
}
