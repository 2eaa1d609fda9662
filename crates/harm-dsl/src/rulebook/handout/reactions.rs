//! Armour, rules and windows: what acts by itself.

use super::{
    Teller,
    fold::truth,
    page::{Block, Section},
    scope::Binding,
    told::{Told, items},
};
use crate::{
    declare::{
        Aim, Armour, Code, Described, Entry, Formula, Length, Reaction, Rule, Steps, StepsPart,
        Things, Trigger, Watch, Window,
    },
    rulebook::{
        about,
        armour::effect,
        expr::Reach,
        markdown::{capital, sentences, series},
        trees::{made, negated},
    },
    syntax::{Expr, Form, Fragment, Step, fragments},
    text::fold,
};

/// The names that the language gives, each with what players are told for it.
const GIVEN_TO_ARMOUR: &[(&str, &str)] =
    &[("incoming", "incoming harm"), ("stopped", "harm stopped")];
const GIVEN_ON_MARKING: &[(&str, &str)] = &[
    ("amount", "amount marked"),
    ("excess", "amount that did not fit"),
    ("before", "value before"),
];
const GIVEN_ON_SQUEEZING: &[(&str, &str)] = &[("excess", "amount lost")];
const GIVEN_ON_CHANGING: &[(&str, &str)] = &[("before", "value before")];

impl Teller<'_> {
    /// `None` if the settings rule it out.
    pub(super) fn armour(&mut self, entry: &Entry<Described<Armour>>) -> Option<Section> {
        let armour = &entry.value;
        self.section_if_any(entry.name(), about(armour), |teller| {
            teller.give(GIVEN_TO_ARMOUR);
            let tracks = teller.each_of(&armour.protects, "each ");
            let unless = armour.unless.iter().filter_map(|own| teller.parsed(own));
            let unless: Vec<Expr> = unless.map(negated).collect();
            let condition = armour.condition.iter().filter_map(|own| teller.parsed(own));
            let tests = condition.cloned().chain(unless).collect();
            let head = format!(
                "Protects {}{}",
                series(tracks, "and"),
                teller.provided(tests)?
            );

            let outer =
                std::mem::replace(&mut teller.whose_steps, "what comes before the armour acts");
            let mut told = teller.steps(armour.first.as_ref());
            teller.whose_steps = outer;
            let does = effect(&armour.effect, &mut |own| {
                teller.formula(own, Reach::Phrase)
            });
            told.push(Told::Order(does));
            if let Some(least) = &armour.at_least {
                let least = teller.formula(least, Reach::Sum);
                told.push(Told::Order(format!(
                    "The first {least} always gets through."
                )));
            }
            teller.scope.note_a_change();
            told.extend(teller.steps(armour.then.as_ref()));
            Some(Told::governed(&head, told))
        })
    }

    /// `None` if it does nothing that players need to know, or is told with the events that it follows.
    pub(super) fn rule(&mut self, entry: &Entry<Described<Reaction>>) -> Option<Section> {
        let Reaction::Rule(rule) = &entry.value.value else {
            return None;
        };
        let trigger = rule.trigger(entry.value.head).ok()?;
        if let Trigger::Action(_) = trigger {
            return None;
        }
        let whose = self.book.whose_rule(rule, entry.value.head);
        let lead = sentences([about(&entry.value), whose.into()]);
        if entry.value.about().is_some() && only_reads_the_sheet_out(&rule.then) {
            return Some(self.fresh_section(entry.name(), |_| (lead, vec![])));
        }
        self.section_if_any(entry.name(), lead, |teller| {
            let each = rule.for_each.as_ref();
            let each = each.map(|own| format!("for each {}, ", teller.things(own, "", "of ")));
            let mut when = each.unwrap_or_default() + &teller.trigger(trigger)?;
            if let Some(actions) = &rule.during {
                when += &format!(" by {}", teller.book.actions(actions));
            }
            teller.response(&capital(&when), rule)
        })
    }

    /// The rules that follow an event or a procedure, which see its names.
    pub(super) fn rules_after(&mut self, action: &str) -> Vec<Told> {
        let ruleset = self.book.ruleset;
        let outer = std::mem::replace(&mut self.whose_steps, "this rule");
        let mut told = vec![];
        for entry in ruleset.escalation.iter().chain(ruleset.healing.iter()) {
            if let Reaction::Rule(rule) = &entry.value.value
                && let Ok(Trigger::Action(actions)) = rule.trigger(entry.value.head)
                && actions.iter().any(|own| own.word().key == fold(action))
            {
                let head = sentences([about(&entry.value), "Afterwards".into()]);
                told.extend(self.in_a_block(|teller| teller.response(&head, rule)));
            }
        }
        self.whose_steps = outer;
        told
    }

    fn response(&mut self, when: &str, rule: &Rule) -> Option<Told> {
        let condition = rule.condition.iter().filter_map(|own| self.parsed(own));
        let provided = self.provided(condition.cloned().collect())?;
        let told = self.all_steps(Some(&rule.then));
        (!told.is_empty()).then(|| Told::governed(&format!("{when}{provided}"), told))
    }

    fn trigger(&mut self, trigger: Trigger<'_>) -> Option<String> {
        Some(match trigger {
            Trigger::Watch(watch, value) => {
                let value = self.formula(value, Reach::Either);
                self.give(GIVEN_ON_CHANGING);
                match watch {
                    Watch::Reaching => format!("as soon as {value}"),
                    Watch::Change => format!("when {value} changes"),
                    Watch::Rising => format!("when {value} rises"),
                    Watch::Falling => format!("when {value} falls"),
                }
            }
            Trigger::Marking(tracks) => {
                let tracks = self.each_of(tracks, "any ");
                self.give(GIVEN_ON_MARKING);
                format!("when {} is marked", series(tracks, "or"))
            }
            Trigger::Adding(list) => {
                format!("when there is a new {}", self.things(list, "", "entry in "))
            }
            Trigger::Squeezing(track) => {
                let track = self.things(track, "any ", "");
                self.give(GIVEN_ON_SQUEEZING);
                format!("when {track} loses some of its value for want of room")
            }
            Trigger::Action(_) => return None,
        })
    }

    /// Several entries may each name their member alike, and what follows sees that name.
    fn each_of(&mut self, tracks: &[Code<Things>], before_each: &str) -> Vec<String> {
        match tracks {
            [only] => vec![self.things(only, before_each, "")],
            _ => {
                let told = tracks
                    .iter()
                    .map(|own| self.book.things(own, before_each, ""));
                told.collect()
            }
        }
    }

    fn give(&mut self, names: &[(&str, &str)]) {
        for (name, called) in names {
            self.scope.bind(name, Binding::Called((*called).into()));
        }
    }

    /// ", if …" for some tests that must all hold. `None` if they never do.
    fn provided(&mut self, tests: Vec<Expr>) -> Option<String> {
        let Some(test) = self.plain_test(&made(Form::And(tests))) else {
            return Some(", in some cases".into());
        };
        match truth(&test) {
            Some(holds) => holds.then(String::new),
            None => Some(format!(", if {}", self.book.expr(&test))),
        }
    }

    /// `None` if the settings rule it out.
    pub(super) fn window(&mut self, entry: &Entry<Described<Reaction>>) -> Option<Section> {
        let Reaction::Window(window) = &entry.value.value else {
            return None;
        };
        let mut section = self.section_if_any(entry.name(), about(&entry.value), |teller| {
            let when = capital(&teller.timing(window)?);
            let mut told = vec![];
            if let Ok(Some(aim)) = window.aim(entry.value.head) {
                told.extend(teller.aim(aim, window.by.as_ref()));
            }
            told.extend(teller.all_steps(window.then.as_ref()));
            (!told.is_empty()).then(|| Told::governed(&when, told))
        })?;

        let mut asides = vec![];
        if let Ok(Some(Aim::Heals(track))) = window.aim(entry.value.head)
            && !self.is_tested(track, window)
        {
            asides.push("Count only while there is something to clear.".into());
        }
        if window.shared {
            asides.push("There is one count for the whole table.".into());
        }
        if !window.restarts_on.is_empty() {
            let causes = window.restarts_on.iter().map(|own| self.book.cause(own));
            asides.push(format!("Count afresh after {}.", series(causes, "or")));
        }
        section.add_aside(&sentences(asides));
        Some(section)
    }

    /// Whether a window's condition speaks of this track already.
    fn is_tested(&self, track: &Formula, window: &Window) -> bool {
        let name = self.parsed(track).and_then(Expr::name);
        let condition = window.condition.as_ref().and_then(|own| self.parsed(own));
        name.zip(condition)
            .is_some_and(|(name, test)| test.mentions(&name.key))
    }

    fn timing(&mut self, window: &Window) -> Option<String> {
        let limits = &self.book.model.limits;
        let mut parts = vec![];
        let mut condition = window.condition.as_ref().and_then(|own| self.parsed(own));
        if let Some(things) = &window.for_each {
            parts.push(match things.parsed(limits).ok()?.each() {
                Some(mut each) => {
                    // A timer runs while both hold, so they are told as one.
                    let both = each
                        .filter
                        .take()
                        .into_iter()
                        .chain(condition.take().cloned());
                    each.filter = Some(made(Form::And(both.collect())));
                    let each = self.plain_each(&each)?;
                    if each.filter.as_ref().and_then(truth) == Some(false) {
                        return None;
                    }
                    format!("for each {}", self.book.each(&each))
                }
                None => format!("for each of {}", self.book.things(things, "", "")),
            });
        }
        if let Some(test) = condition.and_then(|test| self.plain_test(test)) {
            match truth(&test) {
                Some(false) => return None,
                Some(true) => {}
                None => parts.push(format!("while {}", self.book.within(&test, Reach::Either))),
            }
        }

        let Length::Time(time) = &window.after.value else {
            return None;
        };
        let length = self.plain(&time.parsed(limits).ok()?.0)?;
        let once = if window.once { "once, " } else { "" };
        parts.push(format!(
            "{once}after {}",
            self.book.within(&length, Reach::Sum)
        ));
        let pause = window
            .paused_while
            .as_ref()
            .and_then(|own| self.parsed(own));
        if let Some(test) = pause.and_then(|test| self.plain_test(test)) {
            match truth(&test) {
                Some(true) => return None,
                Some(false) => {}
                None => {
                    let test = self.book.within(&test, Reach::Either);
                    parts.push(format!("not counting time when {test}"));
                }
            }
        }
        Some(parts.join(", "))
    }

    fn aim(&mut self, aim: Aim<&Formula>, by: Option<&Formula>) -> Vec<Told> {
        let (Aim::Heals(track) | Aim::Marks(track)) = aim;
        let Some(track) = self.parsed(track).cloned() else {
            return vec![];
        };
        let amount = by.and_then(|own| self.parsed(own)).cloned();
        match aim {
            Aim::Marks(_) => self.step(&Step::Mark(track, amount)),
            Aim::Heals(_) => self.step(&Step::Clear(track, amount.or(Some(made(Form::Number(1)))))),
        }
    }

    /// A section of one sentence, unless `tell` finds nothing to say.
    fn section_if_any(
        &mut self,
        name: &str,
        lead: String,
        tell: impl FnOnce(&mut Self) -> Option<Told>,
    ) -> Option<Section> {
        let mut is_told = false;
        let section = self.fresh_section(name, |teller| {
            let told = tell(teller);
            is_told = told.is_some();
            (lead, vec![Block::Steps(items(Vec::from_iter(told)))])
        });
        is_told.then_some(section)
    }
}

/// Whether some steps only show figures, which a rule's `about` tells better.
fn only_reads_the_sheet_out(steps: &Steps) -> bool {
    steps.iter().all(|part| match &part.value {
        StepsPart::Note { words } => {
            let is_gap = |fragment: &Fragment<'_>| matches!(fragment, Fragment::Gap(_));
            fragments(words).iter().any(is_gap)
        }
        _ => false,
    })
}
