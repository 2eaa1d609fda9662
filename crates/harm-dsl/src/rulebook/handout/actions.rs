//! Events and procedures.

use super::{
    Teller,
    fold::truth,
    page::{Block, Prose, Section},
    scope::Binding,
    told::{Told, items},
};
use crate::{
    declare::{Described, Entry, Event, Guards, Parameter, Procedure, Spec, TypeName},
    model::{Floor, Name, Piece, StepKind, Trigger},
    rulebook::{
        about,
        expr::Reach,
        markdown::{sentences, spoken, term},
        trees::holds_any,
    },
    syntax::{Call, Expr, Form},
    text::fold,
};

/// A procedure that comes to no more lines than this is told in place of its name.
const MOST_LINES_IN_PLACE: usize = 4;
/// Procedures are told in place only so deep, and only until so many steps have been told. A chain
/// of them could otherwise double the work at each link.
const DEEPEST_IN_PLACE: usize = 2;
const MOST_STEPS_TOLD: usize = 10_000;
/// The most options that are listed after a parameter's name.
const MOST_OPTIONS_LISTED: usize = 5;

type Takes<'a> = [&'a Entry<Described<Parameter>>];

impl Teller<'_> {
    pub(super) fn out_of_play(&mut self) -> String {
        let Some(declared) = &self.book.ruleset.out_of_play else {
            return String::new();
        };
        let when = self.formula(&declared.when, Reach::Clause);
        let mut rule = format!("While {when}, time does nothing and none of these can happen");
        if !declared.except.is_empty() {
            rule += &format!(", except {}", self.book.actions(&declared.except));
        }
        sentences([rule + ".", about(declared)])
    }

    pub(super) fn event(&mut self, entry: &Entry<Described<Event>>) -> Section {
        let event = &entry.value;
        self.fresh_section(entry.name(), |teller| {
            let takes = teller.book.offered_parameters(entry);
            let mut blocks = teller.parameters(&takes);
            let mut told = teller.guards(&event.refused_if);
            told.extend(teller.all_steps(event.then.as_ref()));
            told.extend(teller.rules_after(entry.name()));
            let passes = event.passes.iter().map(|unit| ("One", unit, "passes"));
            let begins = event.begins.iter().map(|unit| ("A new", unit, "begins"));
            for (which, unit, verb) in passes.chain(begins) {
                told.push(Told::Order(format!(
                    "{which} {} {verb}.",
                    spoken(&unit.0.text)
                )));
            }
            blocks.insert(0, Block::Steps(items(told)));
            (about(event), blocks)
        })
    }

    pub(super) fn procedure(&mut self, entry: &Entry<Described<Procedure>>) -> Section {
        let procedure = &entry.value;
        self.fresh_section(entry.name(), |teller| {
            let mut blocks = teller.parameters(&Vec::from_iter(procedure.takes.iter()));
            let mut told = teller.guards(&procedure.refused_if);
            told.extend(teller.all_steps(procedure.then.as_ref()));
            told.extend(teller.rules_after(entry.name()));
            if let Some(result) = &procedure.gives {
                let result = teller.formula(result, Reach::Clause);
                told.push(Told::Order(format!("The result is {result}.")));
            }
            blocks.insert(0, Block::Steps(items(told)));
            (about(procedure), blocks)
        })
    }

    /// Brings them into scope, and explains those that need it.
    fn parameters(&mut self, takes: &Takes<'_>) -> Vec<Block> {
        let mut notes = vec![];
        for entry in takes {
            let parameter = &entry.value;
            let mut details = vec![];
            if parameter.optional {
                details.push("optional".into());
            }
            if let Some(options) = &parameter.for_each {
                details.push(format!("one for each of {}", term(&options.0.text)));
            }
            if let Some(most) = &parameter.up_to {
                details.push(format!(
                    "a list of up to {}",
                    self.formula(most, Reach::Word)
                ));
            }
            notes.push(self.gloss(entry.name(), &parameter.spec, details, about(parameter)));
            self.scope.call(entry.name(), &[]);
        }
        vec![Block::Aside(Prose::read(&sentences(notes)))]
    }

    /// What a parameter or a list's field can be, if there is more to say than its name.
    pub(super) fn gloss(
        &mut self,
        name: &str,
        spec: &Spec,
        mut details: Vec<String>,
        about: String,
    ) -> String {
        let is_worth_saying = match &spec.ty {
            TypeName::OneOf(options) | TypeName::SeveralOf(options) => {
                self.book.options(options).len() <= MOST_OPTIONS_LISTED
            }
            _ => spec.max.is_some(),
        };
        if is_worth_saying {
            details.insert(0, self.book.holds(spec, Floor::Zero));
        }
        if let Some(default) = &spec.default {
            let expr = self.parsed(default);
            match spec.ty {
                TypeName::Flag if let Some(holds) = expr.and_then(truth) => {
                    details.extend(holds.then(|| "by default yes".into()));
                }
                TypeName::Flag => {
                    details.push(format!(
                        "by default, if {}",
                        self.formula(default, Reach::Clause)
                    ));
                }
                TypeName::Text => {
                    details.push(format!("by default “{}”", self.book.cell(spec, default)));
                }
                _ => details.push(format!(
                    "by default {}",
                    self.formula(default, Reach::Clause)
                )),
            }
        }

        let name = term(name);
        match (details.join("; "), about) {
            (details, about) if details.is_empty() && about.is_empty() => about,
            (details, about) if details.is_empty() => format!("{name}: {about}"),
            (details, about) if about.is_empty() => format!("{name}: {details}."),
            (details, about) => format!("{name} ({details}): {about}"),
        }
    }

    /// All on one line, where they are not taken for part of the first step.
    fn guards(&mut self, guards: &Guards) -> Vec<Told> {
        let mut needs = vec![];
        let mut bars = vec![];
        let mut others = vec![];
        for guard in guards.iter() {
            let condition = guard.key.parsed(&self.book.model.limits).ok();
            let Some(test) = condition.and_then(|test| self.plain_test(test)) else {
                continue;
            };
            match &test.form {
                Form::Flag(false) => {}
                Form::Flag(true) => others.push("This is never allowed.".into()),
                Form::Not(needed) if self.only_names_an_entry(needed) => {}
                _ if is_tangled(&test)
                    && let Some(reason) = self.sentence(&guard.value) =>
                {
                    others.push(format!("It can be refused: “{reason}”"));
                }
                Form::Not(needed) => needs.push(self.book.expr(needed)),
                _ => bars.push(self.book.expr(&test)),
            }
            self.learn(&test, false);
        }

        let mut all: Vec<String> = needs
            .iter()
            .map(|test| format!("Only if {test}."))
            .collect();
        if !bars.is_empty() {
            all.push(format!("Not if {}.", bars.join(", or if ")));
        }
        all.extend(others);
        if all.is_empty() {
            return vec![];
        }
        vec![Told::Governed(sentences(all), vec![])]
    }

    /// Whether a test is just that the entry which a player names is on the sheet.
    fn only_names_an_entry(&self, test: &Expr) -> bool {
        let Form::In(key, list) = &test.form else {
            return false;
        };
        key.name()
            .is_some_and(|key| self.is_local(key) && key.key == "name")
            && matches!(self.book.meaning_on_any_sheet(list), Some(Name::List(_)))
    }

    /// The steps of a short procedure, to stand in place of `do`.
    pub(super) fn spelt_out(&mut self, call: &Call) -> Option<Vec<Told>> {
        let mut procedures = self.book.ruleset.procedures.iter();
        let procedure = &procedures
            .find(|own| fold(own.name()) == call.name.key)?
            .value;
        if !self.is_only_steps(call)
            || self.procedures_deep == DEEPEST_IN_PLACE
            || self.steps_told > MOST_STEPS_TOLD
        {
            return None;
        }

        let before = self.progress();
        self.procedures_deep += 1;
        let told = self.in_a_block(|teller| {
            teller.bind_arguments(call, &procedure.takes)?;
            let told = teller.steps(procedure.then.as_ref());
            let is_whole = teller.omissions == before.omissions;
            (is_whole && Told::lines(&told) <= MOST_LINES_IN_PLACE).then_some(told)
        });
        self.procedures_deep -= 1;
        if told.is_none() {
            self.go_back_to(before);
        }
        told
    }

    /// Whether a call does just what its procedure's steps would, if they were written in its place.
    fn is_only_steps(&self, call: &Call) -> bool {
        let model = self.book.model;
        let Some(id) = model.action(&call.name.key) else {
            return false;
        };
        let Some(body) = &model.actions[id].body else {
            return false;
        };
        let is_stop =
            |piece| matches!(piece, Piece::Step(step) if matches!(step.kind, StepKind::Stop));
        let mut steps = body.steps.iter().flat_map(|own| &own.steps);
        let is_watched = model.rules.iter().any(|rule| match &rule.trigger {
            Trigger::After(actions) => actions.contains(&id),
            _ => rule.is_during(id),
        });
        // Armour would read the procedure's names, and a rule `during` the caller would miss its marks.
        let is_mark =
            |piece| matches!(piece, Piece::Step(step) if matches!(step.kind, StepKind::Mark(_)));
        call.who.is_empty()
            && body.guards.is_empty()
            && body.gives.is_none()
            && !is_watched
            && !steps.any(|step| Piece::Step(step).any(&|own| is_stop(own) || is_mark(own)))
    }

    fn bind_arguments(&mut self, call: &Call, takes: &[Entry<Described<Parameter>>]) -> Option<()> {
        let call = self.plain_call(call)?;
        for (position, parameter) in takes.iter().enumerate() {
            let mut named = call.named.iter();
            let named = named.find(|own| own.name.key == fold(parameter.name()));
            let value = named.map(|own| &own.value).or(call.bare.get(position))?;
            if parameter.value.optional
                || parameter.value.takes_several()
                || self.book.is_chancy(value)
            {
                return None;
            }
            let binding = Binding::StandsFor(value.clone(), self.scope.now);
            self.scope.bind(parameter.name(), binding);
        }
        Some(())
    }
}

/// Whether a test is harder to follow than the reason that the designer gives for it.
fn is_tangled(test: &Expr) -> bool {
    holds_any(test, &|part| match &part.form {
        Form::If { .. } => true,
        Form::Compare(_, left, _) => matches!(left.form, Form::Compare(..)),
        _ => false,
    })
}
