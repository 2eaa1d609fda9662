//! Events, armour, rules, windows, moves and choices.

use super::{
    Book, about, entries,
    expr::Reach,
    is_on,
    markdown::{Bullet, Page, link, series, spoken, term},
    sentences,
};
use crate::{
    ron::{Entry, Item},
    syntax::Snippet,
};

impl Book<'_> {
    pub(super) fn events(&self, page: &mut Page) {
        if let Some(out) = self.tree.field("out_of_play") {
            let event = |event: &Item| event.word().map(|name| link(name, "event"));
            let except = out
                .field("except")
                .filter(|events| !events.each().is_empty());
            let except = except.map(|events| {
                format!(
                    " except {}",
                    series(events.each().iter().filter_map(event), "and")
                )
            });
            let when = self.field(out, "when", Reach::Clause).unwrap_or_default();
            page.paragraph(&sentences([
                format!(
                    "While {when}, no window runs and no event is allowed{}.",
                    except.unwrap_or_default()
                ),
                out.field("because")
                    .and_then(Item::snippet)
                    .map(|reason| self.message(reason))
                    .unwrap_or_default(),
                about(out),
            ]));
        }
        self.section("events")
            .iter()
            .for_each(|event| self.event(page, event, "event"));
    }

    pub(super) fn procedures(&self, page: &mut Page) {
        self.section("procedures")
            .iter()
            .for_each(|procedure| self.event(page, procedure, "procedure"));
    }

    fn event(&self, page: &mut Page, event: &Entry, kind: &str) {
        let (item, is_event) = (&event.value, kind == "event");
        self.start_entry(page, event, kind);
        // An event may go without an extra parameter.
        let offered = self
            .program
            .event(event.name())
            .map(|at| &self.program.events[at].params);
        let is_offered =
            |name: &str| offered.is_none_or(|params| params.iter().any(|param| param.name == name));
        let takes: Vec<&Entry> = entries(item, "takes")
            .iter()
            .filter(|parameter| is_offered(parameter.name()))
            .collect();
        let is_needed = |spec: &Item| spec.field("default").is_none() && !is_on(spec, "optional");
        if is_event {
            let needed = takes.iter().filter(|parameter| is_needed(&parameter.value));
            let needed: String = needed
                .map(|parameter| format!(" {}=…", parameter.name()))
                .collect();
            page.paragraph(&format!("Typed as `{}{needed}`.", event.name()));
        }
        let row = |parameter: &Entry| {
            let spec = &parameter.value;
            let unless = match spec.field("default") {
                Some(default) => self.cell(spec, default),
                None if is_needed(spec) => String::new(),
                None => "left out".into(),
            };
            let name = if is_event {
                format!("`{}`", parameter.name())
            } else {
                term(parameter.name())
            };
            vec![name, self.holds(spec, is_event), unless, about(spec)]
        };
        page.table(
            &["Takes", "Which is", "Unless given", "Notes"],
            &takes.into_iter().map(row).collect::<Vec<_>>(),
        );
        let refusal = |guard: &Entry| {
            let test = self.read(&guard.key, |parser| parser.expression().ok())?;
            Some(Bullet::new(format!(
                "Not allowed if {}: {}",
                self.expr(&test),
                self.message(guard.value.snippet()?)
            )))
        };
        let mut steps: Vec<Bullet> = entries(item, "refused_if")
            .iter()
            .filter_map(refusal)
            .collect();
        steps.extend(self.steps_in(item, "then"));
        steps.extend(
            self.field(item, "gives", Reach::Clause)
                .map(|result| Bullet::new(format!("The result is {result}."))),
        );
        let units = item
            .field("passes")
            .map_or(&[][..], Item::each)
            .iter()
            .filter_map(Item::word);
        steps.extend(units.map(|unit| Bullet::new(format!("One {} passes.", spoken(unit)))));
        page.bullets(&steps);
    }

    pub(super) fn armour(&self, page: &mut Page) {
        let row = |armour: &Entry| {
            let item = &armour.value;
            self.begin(item);
            let field = |name| self.field(item, name, Reach::Phrase).unwrap_or_default();
            let protects = item
                .field("protects")
                .map(|tracks| self.things(tracks, "each", "and"))
                .unwrap_or_default();
            let does = if item.is("Subtract") {
                format!("Take off {}.", field("amount"))
            } else if item.is("Divide") {
                let way = if item.field("round").is_some_and(|way| way.is("Up")) {
                    "up"
                } else {
                    "down"
                };
                format!("Divide by {}, and round {way}.", field("by"))
            } else if item.is("Formula") {
                format!("What gets through is {}.", field("leaves"))
            } else if item.is("Multiply") {
                format!("Multiply by {}.", field("by"))
            } else {
                format!("Mark {} instead, as far as it has room.", field("with"))
            };
            let least = self
                .field(item, "at_least", Reach::Sum)
                .map(|least| format!("The first {least} always gets through."));
            let tests = ["if", "unless"]
                .map(|word| Some(format!("{word} {}", self.field(item, word, Reach::Either)?)));
            let when = tests.into_iter().flatten().collect::<Vec<_>>().join(", ");
            let then = Bullet::inline(&self.steps_in(item, "then"));
            vec![
                term(armour.name()),
                protects,
                sentences([does, least.unwrap_or_default(), then]),
                when,
                about(item),
            ]
        };
        let rows: Vec<_> = self.section("armour").iter().map(row).collect();
        let order = (rows.len() > 1)
            .then_some("Each acts in turn, from the top, on what the last one left.");
        let named = |name| {
            rows.iter()
                .flatten()
                .any(|cell: &String| cell.contains(&term(name)))
        };
        let incoming = named("incoming").then_some("The harm that reaches a piece is *incoming*.");
        let stopped = named("stopped").then_some("What a piece keeps out is *stopped*.");
        page.paragraph(&sentences(
            [order, incoming, stopped].map(|words| words.unwrap_or_default().into()),
        ));
        page.table(&["Armour", "Protects", "Does", "Applies", "Notes"], &rows);
    }

    pub(super) fn rules(&self, page: &mut Page, section: &str) {
        for rule in self.section(section) {
            let (item, is_window) = (&rule.value, rule.value.is("Window"));
            self.start_entry(page, rule, if is_window { "window" } else { "rule" });
            let each = item
                .field("for_each")
                .map(|things| self.things(things, "each", "and"));
            let (head, steps) = if is_window {
                self.window(item)
            } else {
                (self.trigger(item), self.steps_in(item, "then"))
            };
            page.paragraph(
                &each
                    .map(|each| format!("This applies separately to {each}."))
                    .unwrap_or_default(),
            );
            let start = page.0.len();
            page.bullets(&[Bullet::leading(head, steps)]);
            let after = if is_window {
                self.restarts(item)
            } else {
                glossary(item, &page.0[start..])
            };
            page.paragraph(&after);
        }
    }

    fn trigger(&self, rule: &Item) -> String {
        let watched = [
            ("on_reaching", "As soon as", ""),
            ("on_change", "Whenever", " changes"),
            ("on_rising", "Whenever", " rises"),
            ("on_falling", "Whenever", " falls"),
        ];
        let watched = watched.iter().find_map(|(field, when, verb)| {
            Some(format!(
                "{when} {}{verb}",
                self.field(rule, field, Reach::Either)?
            ))
        });
        let marked = || {
            Some(format!(
                "Whenever {} is marked",
                self.things(rule.field("on_marking")?, "any", "or")
            ))
        };
        let test = self
            .field(rule, "if", Reach::Clause)
            .map(|test| format!(", if {test}"));
        let added = || {
            let list = self.parsed(rule.field("on_adding")?, |parser| parser.collection().ok())?;
            let entry = list.each().map_or_else(
                || format!("entry in {}", self.expr(&list)),
                |each| self.each(&each),
            );
            Some(format!("Whenever there is a new {entry}"))
        };
        let events = |field: &str, start: &str| {
            let names = rule.field(field)?.each().iter().filter_map(Item::word);
            let kind = |name| {
                if self.program.event(name).is_some() {
                    "event"
                } else {
                    "procedure"
                }
            };
            Some(format!(
                "{start} {}",
                series(names.map(|name| link(name, kind(name))), "or")
            ))
        };
        let trigger = watched
            .or_else(marked)
            .or_else(added)
            .or_else(|| events("on_event", "After"));
        [trigger, events("during", " by"), test]
            .into_iter()
            .flatten()
            .collect()
    }

    fn window(&self, window: &Item) -> (String, Vec<Bullet>) {
        let time = window
            .field("after")
            .and_then(|after| self.parsed(after, |parser| parser.time().ok()));
        let time = time.map(|time| match time.unit {
            Some(unit) => format!(
                "{} {}",
                self.within(&time.length, Reach::Word),
                spoken(&unit.text)
            ),
            None => self.within(&time.length, Reach::Sum),
        });
        let during = self
            .field(window, "while", Reach::Either)
            .map(|test| format!(" during which {test}"));
        let pause = self
            .field(window, "paused_while", Reach::Clause)
            .map(|test| format!(", not counting time when {test}"));
        let during = during.into_iter().chain(pause).collect::<String>();
        let by = self.field(window, "by", Reach::Sum).unwrap_or("1".into());
        let heals = self
            .field(window, "heals", Reach::Clause)
            .map(|track| format!("Clear {by} from {track}."));
        let marks = self
            .field(window, "marks", Reach::Clause)
            .map(|track| format!("Mark {by} on {track}."));
        let steps = heals
            .into_iter()
            .chain(marks)
            .map(Bullet::new)
            .chain(self.steps_in(window, "then"))
            .collect();
        let often = if is_on(window, "once") {
            "Once, after"
        } else {
            "After"
        };
        (
            format!("{often} {}{during}", time.unwrap_or_default()),
            steps,
        )
    }

    fn restarts(&self, window: &Item) -> String {
        let cause = |cause: &Item| match cause.word() {
            Some(name) if self.program.event(name).is_some() => link(name, "event"),
            _ if cause.is("AnyEvent") => "any event".into(),
            _ => format!("a change to {}", self.item(cause, Reach::Clause)),
        };
        let causes: Vec<String> = window
            .field("restarts_on")
            .map_or(&[][..], Item::each)
            .iter()
            .map(cause)
            .collect();
        if causes.is_empty() {
            String::new()
        } else {
            format!("Its time starts again after {}.", series(causes, "or"))
        }
    }

    /// A range of a table or of a move, or an option in its place.
    pub(super) fn band(&self, written: &Snippet) -> String {
        let Some(band) = self.read(written, |parser| parser.band().ok()) else {
            return term(&written.text);
        };
        match [band.low, band.high].map(|end| end.map(|end| self.within(&end, Reach::Sum))) {
            [Some(low), Some(high)] if low == high => low,
            [Some(low), Some(high)] => format!("{low} to {high}"),
            [Some(low), None] => format!("{low} or more"),
            [None, high] => format!("{} or less", high.unwrap_or_default()),
        }
    }

    pub(super) fn moves(&self, page: &mut Page) {
        for one in self.section("moves") {
            let item = &one.value;
            self.start_entry(page, one, "move");
            let modified = item.field("roll").filter(|roll| !roll.fields().is_empty());
            let dice = modified.map_or(item.field("roll"), |roll| roll.field("dice"));
            let roll = dice.map(|dice| format!("Roll {}", self.item(dice, Reach::Phrase)));
            let start = roll.or_else(|| {
                Some(format!(
                    "Take {}",
                    self.field(item, "total", Reach::Phrase)?
                ))
            });
            let plus = self
                .field(item, "plus", Reach::Clause)
                .map(|plus| format!(", and add {plus}"));
            let modifier = modified.and_then(|roll| self.modifier(roll));
            page.paragraph(&format!(
                "{}.",
                [start, modifier, plus]
                    .into_iter()
                    .flatten()
                    .collect::<String>()
            ));
            let row = |result: &Entry| match &self.steps(&result.value)[..] {
                [] => vec![self.band(&result.key), "Nothing happens.".into()],
                steps => vec![self.band(&result.key), Bullet::inline(steps)],
            };
            page.table(
                &["Result", "What happens"],
                &entries(item, "results").iter().map(row).collect::<Vec<_>>(),
            );
        }
    }

    fn modifier(&self, roll: &Item) -> Option<String> {
        let by = self.field(roll, "by", Reach::Phrase)?;
        let naturals = roll
            .field("except_on")?
            .each()
            .iter()
            .map(|natural| self.item(natural, Reach::Word));
        let naturals = series(naturals, "or");
        Some(format!(
            " and add {by} (a roll of {naturals} stands as it is, and no other is carried as far as that)"
        ))
    }

    pub(super) fn choices(&self, page: &mut Page) {
        for choice in self.section("choices") {
            let item = &choice.value;
            self.start_entry(page, choice, "choice");
            let by_gm = item.field("by").is_some_and(|owner| owner.is("Gm"));
            page.paragraph(if by_gm {
                "The GM chooses."
            } else {
                "The player chooses."
            });
            let rows: Vec<_> = entries(item, "options")
                .iter()
                .map(|option| self.option(option))
                .collect();
            page.table(&["Option", "Offered if", "What happens", "Notes"], &rows);
            let otherwise = item
                .field("otherwise")
                .map(|steps| Bullet::leading("If nothing is offered".into(), self.steps(steps)));
            page.bullets(otherwise.as_slice());
        }
    }

    fn option(&self, option: &Entry) -> Vec<String> {
        let item = &option.value;
        let of = item
            .field("of")
            .and_then(|of| self.parsed(of, |parser| parser.collection().ok()));
        let of = of.map(|of| {
            of.each()
                .map_or_else(|| format!("of {}", self.expr(&of)), |each| self.each(&each))
        });
        let name = match of {
            Some(of) if item.is("Several") => {
                let copies = self
                    .field(item, "copies", Reach::Word)
                    .map(|most| format!(", each up to {most} times"));
                format!(
                    "{}: none, one or several of each {of}{}",
                    term(option.name()),
                    copies.unwrap_or_default()
                )
            }
            Some(of) => format!("any one {of}"),
            None => term(option.name()),
        };
        let is_declared = ["Option", "Each", "Several"]
            .iter()
            .any(|kind| item.is(kind));
        let steps = if is_declared {
            self.steps_in(item, "then")
        } else {
            self.steps(item)
        };
        let happens = if steps.is_empty() {
            "Nothing more.".into()
        } else {
            Bullet::inline(&steps)
        };
        vec![
            name,
            self.field(item, "if", Reach::Clause).unwrap_or_default(),
            happens,
            about(item),
        ]
    }
}

/// The names that a rule's trigger gives it, where its `words` use them.
fn glossary(rule: &Item, words: &str) -> String {
    let has = |trigger: &str| rule.field(trigger).is_some();
    let names = [
        ("amount", "what was marked, after armour", has("on_marking")),
        ("excess", "what did not fit", has("on_marking")),
        (
            "before",
            "the earlier value",
            ["on_marking", "on_change", "on_rising", "on_falling"]
                .into_iter()
                .any(has),
        ),
    ];
    let used = names
        .into_iter()
        .filter(|(name, _, is_given)| *is_given && words.contains(&term(name)));
    let used: Vec<String> = used
        .map(|(name, meaning, _)| format!("{} is {meaning}", term(name)))
        .collect();
    if used.is_empty() {
        String::new()
    } else {
        format!("Here {}.", used.join("; "))
    }
}
