//! Lists, and ladders of slots.

use super::{
    Book, about,
    expr::Reach,
    markdown::{Bullet, Page, series, term},
    start_entry,
};
use crate::{
    declare::{
        At, Becomes, Case, Described, Entry, Formula, Ladder, List, Many, OnSheet, WhenFull,
    },
    model::Floor,
};

impl Book<'_> {
    pub(super) fn list(&self, page: &mut Page, entry: &Entry<Described<OnSheet>>, list: &List) {
        let kind = if list.ladder.is_some() {
            "slots"
        } else {
            "list"
        };
        start_entry(page, entry, kind);

        let key = list.named_by.as_ref().map_or("name", |key| &key.0.text);
        let mut parts = vec![format!("its {}", term(key))];
        if list.ladder.is_some() {
            parts.push("a *level*".into());
        }
        if !list.fields.is_empty() {
            parts.push("what follows".into());
        }
        page.paragraph(&format!(
            "It starts empty. Each entry has {}.",
            series(parts, "and")
        ));

        let rows = list.fields.iter().map(|field| {
            let spec = &field.value.value.0;
            let holds = self.holds(spec, Floor::Zero);
            vec![
                term(field.name()),
                holds,
                self.start(spec),
                about(&field.value),
            ]
        });
        page.table(&["Field", "Holds", "Unless given", "Notes"], rows);

        if let Some(ladder) = &list.ladder {
            self.ladder(page, ladder);
        }
    }

    fn ladder(&self, page: &mut Page, ladder: &Ladder) {
        page.table(
            &["Level", "Slots"],
            ladder.slots.iter().map(|rung| self.rung(rung)),
        );
        page.paragraph(match ladder.when_full {
            WhenFull::PastTheTop => "If its level is full, a new entry goes past the top.",
            WhenFull::MoveUp => {
                "If its level is full, a new entry moves up to the next level with room, or else \
                 goes past the top."
            }
        });

        if let Some(cases) = &ladder.repeated {
            page.paragraph(
                "If its name is there already, the first row that fits gives the old entry’s \
                 level. If none fits, the higher level stands.",
            );
            let rows = cases.iter().map(|case| self.case(case));
            page.table(&["Old", "New", "If", "Becomes", "Notes"], rows);
        }

        let mut bullets = vec![];
        if let Some(steps) = &ladder.on_moving_up {
            bullets.push(Bullet::leading(
                "When a repeat raises an entry (*old*)",
                self.steps(steps),
            ));
        }
        let past_the_top = self.steps(&ladder.past_the_top);
        bullets.push(Bullet::leading(
            "Past the top, in place of the entry",
            past_the_top,
        ));
        page.bullets(&bullets);
    }

    fn rung(&self, rung: &Entry<Formula>) -> Vec<String> {
        let is_number = rung.name().parse::<i64>().is_ok();
        let level = if is_number {
            rung.name().into()
        } else {
            term(rung.name())
        };
        let slots = if rung.value.is_unlimited() {
            "any number".into()
        } else {
            self.formula(&rung.value, Reach::Clause)
        };
        vec![level, slots]
    }

    fn case(&self, case: &Described<Case>) -> Vec<String> {
        let becomes = match &case.becomes {
            Becomes::Unchanged => "unchanged".into(),
            Becomes::PastTheTop => "past the top".into(),
            Becomes::Level(level) => self.formula(level, Reach::Sum),
        };
        vec![
            self.levels(&case.old),
            self.levels(&case.new),
            self.formula_if_any(&case.condition, Reach::Clause)
                .unwrap_or_default(),
            becomes,
            about(case),
        ]
    }

    pub(super) fn levels(&self, levels: &Option<At<Many<Formula>>>) -> String {
        match levels {
            Some(levels) => series(
                levels.iter().map(|level| self.formula(level, Reach::Sum)),
                "or",
            ),
            None => "any".into(),
        }
    }
}
