//! Events and procedures.

use super::{
    Book, about,
    expr::Reach,
    markdown::{Bullet, Page, sentences, series, spoken, term},
    start_entry,
};
use crate::{
    declare::{Described, Entry, Event, Guards, OutOfPlay, Parameter},
    model::{Floor, Param},
    text::fold,
};

const PARAMETER_HEADS: [&str; 4] = ["Takes", "Which is", "Unless given", "Notes"];

impl Book<'_> {
    pub(super) fn events(&self) -> Page {
        let mut page = Page::default();
        if let Some(out_of_play) = &self.ruleset.out_of_play {
            page.paragraph(&self.out_of_play(out_of_play));
        }
        for event in self.ruleset.events.iter() {
            self.event(&mut page, event);
        }
        page
    }

    fn out_of_play(&self, declared: &Described<OutOfPlay>) -> String {
        let when = self.formula(&declared.when, Reach::Clause);
        let mut rule = format!("While {when}, no window runs and no event is allowed");
        if !declared.except.is_empty() {
            let events = declared
                .except
                .iter()
                .map(|event| self.link(&event.0.text, "event"));
            rule += &format!(" except {}", series(events, "and"));
        }
        sentences([
            rule + ".",
            self.sentence(&declared.because),
            about(declared),
        ])
    }

    fn event(&self, page: &mut Page, entry: &Entry<Described<Event>>) {
        start_entry(page, entry, "event");
        let event = &entry.value;
        let takes = self.offered_parameters(entry);

        let mut typed = entry.name().to_string();
        for parameter in takes.iter().filter(|own| own.value.is_required()) {
            typed += &format!(" {}=…", parameter.name());
        }
        page.paragraph(&format!("Typed as `{typed}`."));

        let rows = takes.iter().map(|parameter| {
            self.parameter(
                format!("`{}`", parameter.name()),
                &parameter.value,
                Floor::Zero,
            )
        });
        page.table(&PARAMETER_HEADS, rows);

        let mut steps = self.guards(&event.refused_if);
        steps.extend(self.steps_if_any(event.then.as_ref()));
        for unit in event.passes.iter() {
            steps.push(Bullet::new(format!("One {} passes.", spoken(&unit.0.text))));
        }
        for unit in event.begins.iter() {
            steps.push(Bullet::new(format!(
                "A new {} begins.",
                spoken(&unit.0.text)
            )));
        }
        page.bullets(&steps);
    }

    /// An event may go without an extra parameter.
    pub(super) fn offered_parameters<'e>(
        &self,
        event: &'e Entry<Described<Event>>,
    ) -> Vec<&'e Entry<Described<Parameter>>> {
        let action = self.model.action(&fold(event.name()));
        let params = action
            .iter()
            .flat_map(|action| self.model.actions[*action].offered_params());
        let offered: Vec<&str> = params.map(Param::declared_name).collect();
        let takes = event.value.takes.iter();
        takes
            .filter(|parameter| offered.contains(&parameter.name().trim()))
            .collect()
    }

    pub(super) fn procedures(&self) -> Page {
        let mut page = Page::default();
        for entry in self.ruleset.procedures.iter() {
            start_entry(&mut page, entry, "procedure");
            let procedure = &entry.value;
            let takes = procedure.takes.iter();
            let rows = takes.map(|own| self.parameter(term(own.name()), &own.value, Floor::Open));
            page.table(&PARAMETER_HEADS, rows);

            let mut steps = self.guards(&procedure.refused_if);
            steps.extend(self.steps_if_any(procedure.then.as_ref()));
            if let Some(result) = self.formula_if_any(&procedure.gives, Reach::Clause) {
                steps.push(Bullet::new(format!("The result is {result}.")));
            }
            page.bullets(&steps);
        }
        page
    }

    fn parameter(
        &self,
        name: String,
        parameter: &Described<Parameter>,
        floor: Floor,
    ) -> Vec<String> {
        let spec = &parameter.spec;
        let unless_given = match &spec.default {
            Some(default) => self.cell(spec, default),
            None if parameter.is_required() => String::new(),
            None => "left out".into(),
        };
        let mut holds = self.holds(spec, floor);
        if let Some(options) = &parameter.for_each {
            holds += &format!(", for each of {}", term(&options.0.text));
        }
        if let Some(most) = self.formula_if_any(&parameter.up_to, Reach::Word) {
            holds = format!("a list of up to {most}, each {holds}");
        }
        vec![name, holds, unless_given, about(parameter)]
    }

    fn guards(&self, guards: &Guards) -> Vec<Bullet> {
        let mut bullets = vec![];
        for guard in guards.iter() {
            if let Some(condition) = guard.key.parsed(&self.model.limits).ok() {
                let reason = self.sentence(&guard.value);
                bullets.push(Bullet::new(format!(
                    "Not allowed if {}: {reason}",
                    self.expr(condition)
                )));
            }
        }
        bullets
    }
}
