//! Events and procedures.

use super::{
    Teller,
    fold::truth,
    page::{Block, Prose, Section},
    told::{Told, items},
};
use crate::{
    declare::{Described, Entry, Event, Guards, Parameter, Procedure, Spec, Steps, TypeName},
    model::{ActionBody, Floor, Name, Piece, StepKind},
    rulebook::{
        about,
        expr::Reach,
        markdown::{sentences, spoken, term},
        trees::holds_any,
    },
    syntax::{Expr, Form, Word},
    text::fold,
};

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
            teller.do_without_extras(entry.name());
            let takes = teller.book.offered_parameters(entry);
            let mut blocks = teller.parameters(&takes);
            let mut told = teller.guards(&event.refused_if);
            let passes = event
                .passes
                .iter()
                .map(|unit| format!("One {} passes.", spoken(&unit.0.text)));
            let begins = event
                .begins
                .iter()
                .map(|unit| format!("A new {} begins.", spoken(&unit.0.text)));
            told.extend(teller.body(entry.name(), event.then.as_ref()));
            told.extend(teller.at_the_end(
                entry.name(),
                passes.chain(begins).map(Told::Order).collect(),
            ));
            blocks.insert(0, Block::Steps(items(told)));
            (about(event), blocks)
        })
    }

    pub(super) fn procedure(&mut self, entry: &Entry<Described<Procedure>>) -> Section {
        let procedure = &entry.value;
        self.fresh_section(entry.name(), |teller| {
            let mut blocks = teller.parameters(&Vec::from_iter(procedure.takes.iter()));
            let mut told = teller.guards(&procedure.refused_if);
            told.extend(teller.body(entry.name(), procedure.then.as_ref()));
            if let Some(result) = &procedure.gives {
                let result = teller.formula(result, Reach::Clause);
                let result = Told::Order(format!("The result is {result}."));
                told.extend(teller.at_the_end(entry.name(), vec![result]));
            }
            blocks.insert(0, Block::Steps(items(told)));
            (about(procedure), blocks)
        })
    }

    /// An action's own steps, and the rules that follow it.
    fn body(&mut self, action: &str, steps: Option<&Steps>) -> Vec<Told> {
        let outer = self.whose_steps;
        if self.has_an_afterwards(action) {
            self.whose_steps = "these steps, but not what comes afterwards";
        }
        let mut told = self.all_steps(steps);
        self.whose_steps = outer;
        told.extend(self.rules_after(action));
        told
    }

    fn has_an_afterwards(&self, action: &str) -> bool {
        self.resolved(action).is_some_and(|body| {
            !body.rules.is_empty()
                || !body.passes.is_empty()
                || !body.begins.is_empty()
                || body.gives.is_some()
        })
    }

    /// What a `stop` does not skip is set apart, if there is a `stop`.
    fn at_the_end(&self, action: &str, told: Vec<Told>) -> Vec<Told> {
        let stops = |body| has_a_step(body, |step| matches!(step, StepKind::Stop));
        if told.is_empty() || !self.resolved(action).is_some_and(stops) {
            return told;
        }
        vec![Told::governed("Afterwards", told)]
    }

    fn resolved(&self, action: &str) -> Option<&ActionBody> {
        let model = self.book.model;
        model.actions[model.action(&fold(action))?].body.as_ref()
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
            self.bring_in(&Word::new(&entry.key.text, entry.key.span));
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
            let expr = self
                .parsed(default)
                .filter(|_| matches!(spec.ty, TypeName::Flag));
            let outcome = expr.and_then(|test| truth(&self.plain(test)?));
            match spec.ty {
                TypeName::Flag if let Some(holds) = outcome => {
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
}

pub(super) fn has_a_step(body: &ActionBody, test: impl Fn(&StepKind) -> bool) -> bool {
    let is_it = |piece: Piece<'_>| matches!(piece, Piece::Step(step) if test(&step.kind));
    let mut steps = body.steps.iter().flat_map(|own| &own.steps);
    steps.any(|step| Piece::Step(step).any(&is_it))
}

/// Whether a test is harder to follow than the reason that the designer gives for it.
fn is_tangled(test: &Expr) -> bool {
    holds_any(test, &|part| match &part.form {
        Form::If { .. } => true,
        Form::Compare(_, left, _) => matches!(left.form, Form::Compare(..)),
        _ => false,
    })
}
