//! The steps that tell of the core's trace points: lines, rules that fire, and changes to a sheet.

use harm_dsl::{
    Value,
    ir::{
        ABSENT, Event, Field, LEVEL_CELL, List, ListField, ListId, Param, Part, Piece, Point,
        Program, Repetition, Side, Template, Type, Working, spelt,
    },
};

use super::{
    step::{END_OF_SIDE, Fact, Step},
    waits::{left_standing, time_passed, unit_begins, wait_begins},
    words::{capitalised, entry_summary, member_and_family, said, spaced},
};
use crate::{lists::key_field, machine::Speller, named::Named, sheet::label, time::Time};

/// What was recorded at one trace point.
pub(super) struct RecordedPoint<'a> {
    /// What they are depends on the point, and [`Point`] lists them.
    pub numbers: &'a [i64],
    pub speller: Speller<'a>,
    /// The character's name, if there is one.
    pub who: Option<&'a str>,
    pub side: Option<&'a Side>,
}

/// The values that a line gives.
struct GivenValues {
    values: Named,
    /// As the line would write them, each as ` name=value`.
    written: String,
}

impl RecordedPoint<'_> {
    /// `None` for a point that says nothing.
    pub fn step(&self, point: &Point) -> Option<Step> {
        let program = self.program();
        let step = match *point {
            Point::Created => self.created(),
            Point::Corrected(ref lists) => self.corrected(lists),
            Point::Reset => Step::new(
                Fact::Reset,
                self.who
                    .map_or("reset".into(), |who| format!("reset {}", spelt(who))),
            ),
            Point::Left(ref name) => Step::new(
                Fact::Leave { name: name.clone() },
                format!("leave {}", spelt(name)),
            ),
            Point::SeveralRefused(event, ref words) => {
                let fact = Fact::Event {
                    name: program.events[event].name.clone(),
                    arguments: Named::default(),
                };
                Step::new(fact, words.clone())
            }
            Point::Event(event) => self.event(&program.events[event]),
            Point::Wait(clock) => {
                let length = self.numbers[0];
                wait_begins(program, Time { clock, length })
            }
            Point::Time(clock) => {
                let length = self.numbers[0];
                time_passed(program, Time { clock, length })
            }
            Point::Begins(clock) => unit_begins(program, clock)?,
            Point::Standing(part) => left_standing(&program.parts[part], self.numbers[0])?,
            Point::Let(ref name, ty) => self.let_line(name, ty),
            Point::Measured(ref name, ty) => self.measured(name, ty),
            Point::Fired(part) => rule_fired(&program.parts[part]),
            Point::Repeated(part, list, repetition) => {
                self.repeated(&program.parts[part], &program.lists[list], repetition)
            }
            Point::Opened(part, ty) => self.window_opened(&program.parts[part], ty),
            Point::Armour(part, working) => self.armour(&program.parts[part], working)?,
            Point::Band(part, ty) => self.band(&program.parts[part], ty)?,
            Point::Changed(field) => self.field_changed(&program.fields[field]),
            Point::CellChanged(list, field) => {
                let list = &program.lists[list];
                self.entry_changed(list, &list.fields[field].param)
            }
            Point::Added(list) => self.entry_added(&program.lists[list]),
            Point::StartsWith(list) => self.starting_entry(&program.lists[list]),
            Point::Removed(list) => self.entry_removed(&program.lists[list]),
            Point::Reported(result) => {
                let result = &program.results[result];
                self.reported(&result.name, result.ty)
            }
            Point::Note(ref template) => self.note(template),
            Point::Reached(_) => return None,
        };
        Some(step)
    }

    fn given_fields(&self) -> GivenValues {
        let program = self.program();
        let slots = program.field_members();
        self.given_values(slots.map(|(field, member)| (program.slot_name(field, member), field.ty)))
    }

    fn created(&self) -> Step {
        let GivenValues { values, written } = self.given_fields();
        let mut text = match self.who {
            Some(who) => format!("character {}{written}", spelt(who)),
            None => format!("character{written}"),
        };
        if let Some(side) = self.side {
            let gm = if side.is_gm { "gm " } else { "" };
            text = format!("{gm}side {} {{ {text}{END_OF_SIDE}", spelt(&side.name));
        }
        let side = self.side.map(|side| side.name.clone());
        Step::new(Fact::Character { values, side }, text)
    }

    /// The entries of each list follow as steps of their own.
    fn corrected(&self, lists: &[ListId]) -> Step {
        let GivenValues {
            values,
            mut written,
        } = self.given_fields();
        for list in lists {
            written += &format!(" {}=[]", self.program().lists[*list].name);
        }
        let text = match self.who {
            Some(who) => format!("{}: set{written}", spelt(who)),
            None => format!("set{written}"),
        };
        Step::new(Fact::Set { values }, text)
    }

    fn event(&self, event: &Event) -> Step {
        let params = event.params.iter();
        let given = self.given_values(params.map(|param| (param.name.clone(), param.ty)));

        let text = match self.who {
            Some(who) => format!("{}: {}{}", spelt(who), event.name, given.written),
            None => format!("{}{}", event.name, given.written),
        };
        let fact = Fact::Event {
            name: event.name.clone(),
            arguments: given.values,
        };
        Step::new(fact, text)
    }

    fn let_line(&self, name: &str, ty: Type) -> Step {
        let value = self.value(ty, 0);
        let text = match ty {
            Type::Time => format!("let {name} = {value}"),
            Type::Character => format!("let {name} = {}", written_value(ty, &value)),
            _ => format!("let {name} = {}", value.literal()),
        };
        let name = name.into();
        Step::new(Fact::Let { name, value }, text)
    }

    fn measured(&self, name: &str, ty: Type) -> Step {
        let value = self.value(ty, 0);
        let text = format!("measure {name}: {value}");
        let name = name.into();
        Step::new(Fact::Measure { name, value }, text)
    }

    fn repeated(&self, case: &Part, list: &List, repetition: Repetition) -> Step {
        let key_type = key_field(list).ty;
        let level_type = list.fields[LEVEL_CELL].param.ty;
        let level = |position| match self.value(level_type, position) {
            Value::Number(number) => format!("level {number}"),
            named => said(level_type, &named),
        };
        let outcome = match repetition {
            Repetition::Unchanged => " changes nothing",
            Repetition::PastTheTop => " goes past the top",
            Repetition::NewLevel => "",
        };
        let text = format!(
            "{} again: {} on top of {}{outcome}{}",
            said(key_type, &self.value(key_type, 0)),
            level(2),
            level(1),
            part_remarks(case)
        );
        let name = case.name.clone();
        Step::new(Fact::Rule { name }, text)
    }

    /// `of_type` is that of the member or entry that it opens for, if any.
    fn window_opened(&self, part: &Part, of_type: Option<Type>) -> Step {
        let mut title = spaced(&part.name);
        let mut of = None;
        if let Some(ty) = of_type {
            let value = self.value(ty, 0);
            title = format!("{title}, for {}", said(ty, &value));
            of = Some(value);
        }

        let text = format!("Time is up: {title}{}", part_remarks(part));
        let name = part.name.clone();
        Step::new(Fact::Window { name, of }, text)
    }

    /// Armour that is a formula has no sign.
    fn armour(&self, part: &Part, working: Working) -> Option<Step> {
        let [before, by, after] = *self.numbers.first_chunk()?;
        let effect = match working.sign() {
            None => "becomes".into(),
            Some(sign) if after > before => format!("{sign} {by} makes"),
            Some(sign) => format!("{sign} {by} leaves"),
        };

        let text = format!("{}: {before} {effect} {after}", capitalised(&part.name));
        let fact = Fact::Armour {
            name: part.name.clone(),
            before,
            by,
            after,
        };
        Some(Step::new(fact, text))
    }

    /// A band's part is called "move: band".
    fn band(&self, part: &Part, ty: Type) -> Option<Step> {
        let (name, band) = part.name.split_once(": ")?;
        let total = self.value(ty, 0);

        let mut text = format!("{} comes to {}", capitalised(name), said(ty, &total));
        let total_names_band = matches!(ty, Type::Option(_)) || band == total.to_string();
        if !total_names_band {
            text = format!("{text}, so take the result for {}", spaced(band));
        }
        let fact = Fact::Band {
            name: name.into(),
            band: band.into(),
            total,
        };
        Some(Step::new(fact, text))
    }

    fn field_changed(&self, field: &Field) -> Step {
        let program = self.program();
        let member = self.numbers[0] as usize;
        let name = program.slot_name(field, member);
        let before = self.value(field.ty, 1);
        let after = self.value(field.ty, 2);

        let change = arrow(field.ty, &before, &after);
        let mut text = match (member_and_family(&name), &after) {
            (None, Value::Flag(true)) => format!("Now {}", spaced(&name)),
            (None, Value::Flag(false)) => format!("No longer {}", spaced(&name)),
            (None, _) => format!("{} {change}", capitalised(&name)),
            (Some((member, family)), Value::Flag(true)) => format!("{member}: {family} is ticked"),
            (Some((member, family)), Value::Flag(false)) => {
                format!("{member}: {family} is unticked")
            }
            (Some((member, family)), _) => format!("{member}: {family} {change}"),
        };
        let min = field
            .min
            .and_then(|min| program.routines[min].body.constant());
        if field.ty != Type::Flag
            && let Some(label) = label(&field.labels, min, self.numbers[2])
        {
            text = format!("{text} ({label})");
        }

        let fact = Fact::Change {
            name,
            before,
            after,
        };
        Step::new(fact, text)
    }

    fn entry_changed(&self, list: &List, field: &Param) -> Step {
        let key_type = key_field(list).ty;
        let key = self.value(key_type, 0);
        let before = self.value(field.ty, 1);
        let after = self.value(field.ty, 2);

        let entry = said(key_type, &key);
        let what = spaced(&field.name);
        let text = match after {
            Value::Flag(true) => format!("{entry} is now {what}"),
            Value::Flag(false) => format!("{entry} is no longer {what}"),
            _ => format!("{entry}: {what} {}", arrow(field.ty, &before, &after)),
        };
        let fact = Fact::Change {
            name: format!("{}[{}].{}", list.name, key.literal(), field.name),
            before,
            after,
        };
        Step::new(fact, text)
    }

    fn entry_added(&self, list: &List) -> Step {
        let fields = list.fields.iter();
        let given =
            self.given_values(fields.map(|field| (field.param.name.clone(), field.param.ty)));
        let entry = given.values;

        // Only the types tell an option, which is spaced, from free text, which is not.
        let as_said = entry.iter().map(|(name, value)| {
            let field = list.fields.iter().find(|own| own.param.name == name);
            let value = match field.map(|own| own.param.ty) {
                Some(ty @ (Type::Option(_) | Type::Several(_))) => Value::Text(said(ty, value)),
                _ => value.clone(),
            };
            (name.to_string(), value)
        });
        let summary = entry_summary(&Named::from_iter(as_said));

        let text = format!("Added to {}: {summary}", spaced(&list.name));
        let list = list.name.clone();
        Step::new(Fact::Added { list, entry }, text)
    }

    /// Its answer puts the entry back on the `character` line of a transcript.
    fn starting_entry(&self, list: &List) -> Step {
        let mut fields = vec![];
        for (position, ListField { param, .. }) in list.fields.iter().enumerate() {
            let value = written_value(param.ty, &self.value(param.ty, position));
            fields.push(match position {
                0 => value,
                _ => format!("{}={value}", param.name),
            });
        }
        Step {
            answer: Some(format!("{}=[({})]", list.name, fields.join(", "))),
            ..self.entry_added(list)
        }
    }

    fn entry_removed(&self, list: &List) -> Step {
        let key_type = key_field(list).ty;
        let name = self.value(key_type, 0);

        let entry = said(key_type, &name);
        let text = format!("Removed from {}: {entry}", spaced(&list.name));
        let list = list.name.clone();
        Step::new(Fact::Removed { list, name }, text)
    }

    fn reported(&self, name: &str, ty: Type) -> Step {
        let value = self.value(ty, 0);
        let text = format!("Result for {}: {}", spaced(name), said(ty, &value));
        let name = name.into();
        Step::new(Fact::Result { name, value }, text)
    }

    fn note(&self, template: &Template) -> Step {
        let mut numbers = self.numbers.iter();
        let pieces = template.0.iter().filter_map(|piece| match piece {
            Piece::Text(words) => Some(words.clone()),
            Piece::Value(ty) | Piece::Labelled(_, ty) => {
                let value = self.speller.value(*ty, *numbers.next()?);
                Some(said(*ty, &value))
            }
        });
        Step::new(Fact::Note, self.speller.join(pieces))
    }

    /// Pairs each name and type with one of the numbers, and leaves out those that are absent.
    fn given_values(&self, names: impl Iterator<Item = (String, Type)>) -> GivenValues {
        let mut values = vec![];
        let mut written = String::new();
        for ((name, ty), raw) in names.zip(self.numbers) {
            if *raw == ABSENT {
                continue;
            }
            let value = self.speller.value(ty, *raw);
            written += &format!(" {name}={}", written_value(ty, &value));
            values.push((name, value));
        }
        GivenValues {
            values: Named::from_iter(values),
            written,
        }
    }

    /// The number at this position, as a value of this type.
    fn value(&self, ty: Type, position: usize) -> Value {
        self.speller.value(ty, self.numbers[position])
    }

    fn program(&self) -> &Program {
        self.speller.program
    }
}

fn rule_fired(part: &Part) -> Step {
    let text = format!("Rule: {}{}", spaced(&part.name), part_remarks(part));
    let name = part.name.clone();
    Step::new(Fact::Rule { name }, text)
}

/// What follows a part's title.
fn part_remarks(part: &Part) -> String {
    let mut remarks = String::new();
    // A ruling's own words are about the ruleset and not this moment, so it is only pointed to.
    if part.ruling.is_some() {
        remarks.push_str(" (a ruling)");
    }
    if let Some(about) = &part.about {
        remarks.push_str(". ");
        remarks.push_str(about);
    }
    remarks
}

/// A change, as "2 → 4".
fn arrow(ty: Type, before: &Value, after: &Value) -> String {
    format!("{} → {}", said_or_none(ty, before), said_or_none(ty, after))
}

fn said_or_none(ty: Type, value: &Value) -> String {
    let words = said(ty, value);
    if words.is_empty() {
        "none".into()
    } else {
        words
    }
}

/// A value, as it stands after `name=` on a line.
pub(super) fn written_value(ty: Type, value: &Value) -> String {
    match (ty, value) {
        (Type::Text, _) => value.literal(),
        (Type::Character, Value::Text(name)) => spelt(name),
        (Type::Time, Value::Text(story_time)) => format!("({story_time})"),
        _ => value.to_string(),
    }
}
