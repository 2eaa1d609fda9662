//! Rules and windows.

use super::{
    Book,
    expr::Reach,
    markdown::{Bullet, Page, series, term},
    start_entry,
};
use crate::{
    declare::{Aim, Code, Length, Name, Reaction, Rule, Section, Things, Trigger, Watch, Window},
    source::Span,
};

const AMOUNT: (&str, &str) = ("amount", "what was marked, after armour");
const EXCESS: (&str, &str) = ("excess", "what did not fit");
const LOST: (&str, &str) = ("excess", "what was squeezed out");
const BEFORE: (&str, &str) = ("before", "the earlier value");

impl Book<'_> {
    pub(super) fn reactions(&self, section: &Section<Reaction>) -> Page {
        let mut page = Page::default();
        for entry in section.iter() {
            let head = entry.value.head;
            match &entry.value.value {
                Reaction::Rule(rule) => {
                    start_entry(&mut page, entry, "rule");
                    self.rule(&mut page, rule, head);
                }
                Reaction::Window(window) => {
                    start_entry(&mut page, entry, "window");
                    self.window(&mut page, window, head);
                }
            }
        }
        page
    }

    fn for_each(&self, page: &mut Page, for_each: Option<&Code<Things>>) {
        if let Some(things) = for_each {
            page.paragraph(&format!(
                "This applies separately to {}.",
                self.things(things, "each ", "")
            ));
        }
    }

    fn rule(&self, page: &mut Page, rule: &Rule, head: Span) {
        let Ok(trigger) = rule.trigger(head) else {
            return;
        };
        let mut when = self.trigger(trigger);
        if let Some(actions) = &rule.during {
            when += &format!(" by {}", self.actions(actions));
        }
        if let Some(condition) = self.formula_if_any(&rule.condition, Reach::Clause) {
            when += &format!(", if {condition}");
        }
        let bullet = Bullet::leading(&when, self.steps(&rule.then));
        let glossary = glossary(trigger, &bullet);

        page.paragraph(self.whose_rule(rule, head));
        self.for_each(page, rule.for_each.as_ref());
        page.bullets(&[bullet]);
        page.paragraph(&glossary);
    }

    /// Nothing needs saying of a rule that follows its own character's sheet.
    pub(super) fn whose_rule(&self, rule: &Rule, head: Span) -> &'static str {
        let resolved = self.model.rules.iter().find(|own| own.head == head);
        let follows_shared = resolved.is_some_and(|resolved| {
            matches!(
                rule.trigger(head),
                Ok(Trigger::Marking(_) | Trigger::Adding(_))
            ) && self.model.follows_something_shared(resolved)
        });
        if rule.shared {
            "This acts once, for the whole table."
        } else if follows_shared {
            "What is shared sets this off only for the character who changed it."
        } else {
            ""
        }
    }

    fn trigger(&self, trigger: Trigger<'_>) -> String {
        match trigger {
            Trigger::Watch(watch, value) => {
                let value = self.formula(value, Reach::Either);
                match watch {
                    Watch::Reaching => format!("As soon as {value}"),
                    Watch::Change => format!("Whenever {value} changes"),
                    Watch::Rising => format!("Whenever {value} rises"),
                    Watch::Falling => format!("Whenever {value} falls"),
                }
            }
            Trigger::Marking(tracks) => {
                let tracks = tracks.iter().map(|track| self.things(track, "any ", ""));
                format!("Whenever {} is marked", series(tracks, "or"))
            }
            Trigger::Adding(list) => format!(
                "Whenever there is a new {}",
                self.things(list, "", "entry in ")
            ),
            Trigger::Squeezing(track) => format!(
                "Whenever {} loses some of its value, for want of room",
                self.things(track, "any ", "")
            ),
            Trigger::Action(actions) => format!("After {}", self.actions(actions)),
        }
    }

    pub(super) fn actions(&self, names: &[Name]) -> String {
        let links = names.iter().map(|name| {
            let name = name.word();
            let kind = match self.model.event(&name.key) {
                Some(_) => "event",
                None => "procedure",
            };
            self.link(&name.text, kind)
        });
        series(links, "or")
    }

    fn window(&self, page: &mut Page, window: &Window, head: Span) {
        let start = if window.once { "Once, after" } else { "After" };
        let mut when = format!("{start} {}", self.length(&window.after).unwrap_or_default());
        if let Some(condition) = self.formula_if_any(&window.condition, Reach::Either) {
            when += &format!(" during which {condition}");
        }
        if let Some(pause) = self.formula_if_any(&window.paused_while, Reach::Clause) {
            when += &format!(", not counting time when {pause}");
        }

        let mut steps = vec![];
        if let Ok(Some(aim)) = window.aim(head) {
            let amount = self
                .formula_if_any(&window.by, Reach::Sum)
                .unwrap_or("1".into());
            steps.push(Bullet::new(match aim {
                Aim::Heals(track) => format!(
                    "Clear {amount} from {}.",
                    self.formula(track, Reach::Clause)
                ),
                Aim::Marks(track) => {
                    format!("Mark {amount} on {}.", self.formula(track, Reach::Clause))
                }
            }));
        }
        steps.extend(self.steps_if_any(window.then.as_ref()));

        if window.shared {
            page.paragraph("This runs once, for the whole table.");
        }
        self.for_each(page, window.for_each.as_ref());
        page.bullets(&[Bullet::leading(&when, steps)]);
        if !window.restarts_on.is_empty() {
            let causes = window.restarts_on.iter().map(|cause| self.cause(cause));
            page.paragraph(&format!(
                "Its time starts again after {}.",
                series(causes, "or")
            ));
        }
    }

    fn length(&self, length: &Length) -> Option<String> {
        let Length::Time(time) = length else {
            return None;
        };
        let time = time.parsed(&self.model.limits).ok()?;
        Some(self.within(&time.0, Reach::Sum))
    }

    pub(super) fn cause(&self, cause: &Name) -> String {
        let name = cause.word();
        if self.model.event(&name.key).is_some() {
            self.link(&name.text, "event")
        } else if name.key == "anyevent" {
            "any event".into()
        } else {
            format!("a change to {}", term(&name.text))
        }
    }
}

/// Explains the names that a rule's trigger gives it, where the rule uses them.
fn glossary(trigger: Trigger<'_>, rule: &Bullet) -> String {
    let given: &[(&str, &str)] = match trigger {
        Trigger::Marking(_) => &[AMOUNT, EXCESS, BEFORE],
        Trigger::Squeezing(_) => &[LOST],
        Trigger::Watch(Watch::Change | Watch::Rising | Watch::Falling, _) => &[BEFORE],
        Trigger::Watch(Watch::Reaching, _) | Trigger::Adding(_) | Trigger::Action(_) => &[],
    };
    let mut meanings = vec![];
    for (name, meaning) in given {
        if rule.says(&term(name)) {
            meanings.push(format!("{} is {meaning}", term(name)));
        }
    }
    if meanings.is_empty() {
        return String::new();
    }
    format!("Here {}.", meanings.join("; "))
}
