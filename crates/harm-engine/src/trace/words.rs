//! One recorded step as a fact, and as words that could be read aloud.

use harm_dsl::{
    Owner, Value,
    ir::{
        ABSENT, OFFER_GROUP, OFFER_WIDTH, Part, Piece, Point, Program, Reading, Template, Type,
        fold, spelt,
    },
};

use super::{Fact, Named, Step};
use crate::{
    machine::{Code, Op, Says, Speller, Throw},
    sheet::label,
    sitting::offer_about,
};

pub(super) fn step(
    code: &Code,
    at: usize,
    numbers: &[i64],
    speller: Speller<'_>,
    who: Option<&str>,
) -> Option<Step> {
    let Op::Trace { trace } = code.ops[at] else {
        return None;
    };
    let mut answer = None;
    let (fact, text) = match &code.traces[trace as usize].0 {
        Says::Point(point) => describe(point, numbers, speller, who)?,
        Says::Refused(stop) => {
            let reason = speller.fill(&stop.text, numbers.iter().copied());
            (
                Fact::Refused {
                    reason: reason.clone(),
                },
                format!("Refused: {reason}"),
            )
        }
        Says::Rolled(roll) => {
            let (roll, ([total, count, sides, threshold], faces)) = (
                &code.rolls[*roll as usize],
                numbers
                    .split_first_chunk()
                    .map(|(head, faces)| (*head, faces))?,
            );
            let throw = Throw {
                count,
                sides,
                threshold,
                faces: roll.roll.faces.as_deref(),
                explodes: roll.roll.explodes,
                reading: roll.reading,
            };
            let name = roll
                .roll
                .question
                .map(|question| speller.program.questions[question].name.clone());
            let by_faces = matches!(throw.reading, Reading::Faces(_)) || faces.len() > 1;
            answer = name.as_ref().map(|name| {
                if by_faces {
                    format!("{name}={faces:?}")
                } else {
                    format!("{name}={total}")
                }
            });
            let text = format!(
                "{}{}",
                name.as_ref()
                    .map_or(String::new(), |name| format!("{}, ", title(name))),
                rolled(&throw, faces, total)
            );
            (
                Fact::Roll {
                    name,
                    dice: throw.notation(),
                    faces: faces.into(),
                    total,
                },
                text,
            )
        }
        Says::Chosen(ask, _) => {
            let (ask, (row, offers)) = (&code.asks[*ask as usize], numbers.split_first()?);
            let (question, offered, offer) = (
                &speller.program.questions[ask.question],
                speller.offers(ask, offers),
                &offers[*row as usize * OFFER_WIDTH..],
            );
            let (taken, is_free) = (
                offered.get(*row as usize)?.clone(),
                ask.groups[offer[OFFER_GROUP] as usize].free_text,
            );
            let is_repeated = offered[..*row as usize]
                .iter()
                .any(|other| fold(&other.to_string()) == fold(&taken.to_string()));
            let written = match is_free {
                _ if is_repeated => format!("offer({})", row + 1),
                true => taken.literal(),
                false => taken.to_string(),
            };
            answer = Some(format!("{}={written}", question.name));
            let shown = match &taken {
                Value::List(items) if items.is_empty() => "none".into(),
                Value::List(items) => items
                    .iter()
                    .map(|item| spaced(&item.to_string()))
                    .collect::<Vec<_>>()
                    .join(" and "),
                _ if is_free => taken.to_string(),
                _ => spaced(&taken.spoken()),
            };
            let owner = question.owner.unwrap_or(Owner::Player);
            let asked = question
                .about
                .as_ref()
                .map_or("the".into(), |about| format!("{} The", sentence(about)));
            let chooser = if owner == Owner::Gm { "GM" } else { "player" };
            let about = offer_about(speller.program, ask, offer)
                .map_or(String::new(), |about| format!(" {about}"));
            (
                Fact::Choice {
                    name: question.name.clone(),
                    owner,
                    offered,
                    taken,
                },
                format!(
                    "{}: {asked} {chooser} chooses {shown}.{about}",
                    title(&question.name)
                ),
            )
        }
    };
    Some(Step {
        fact,
        who: who.map(String::from),
        text,
        at: Some(speller.sources.locate(code.sites[at].span)),
        answer,
    })
}

fn rolled(throw: &Throw<'_>, faces: &[i64], total: i64) -> String {
    let each = |between: &str| {
        faces
            .iter()
            .map(i64::to_string)
            .collect::<Vec<_>>()
            .join(between)
    };
    let successes = format!("{total} success{}", if total == 1 { "" } else { "es" });
    let result = match (throw.reading, faces.len()) {
        (Reading::Successes, 0) => successes,
        (Reading::Successes, _) => format!("{}, for {successes}", each(", ")),
        (Reading::Faces(_), 1..) => each(", "),
        (_, 0 | 1) => total.to_string(),
        _ => format!("{} = {total}", each(" + ").replace("+ -", "− ")),
    };
    format!("{}: {result}", throw.notation())
}

pub(super) fn time(program: &Program, clock: usize, time: i64, starts: bool) -> (Fact, String) {
    let unit = clock
        .checked_sub(1)
        .map(|at| program.story_time[at].clone());
    let value = if unit.is_some() {
        Value::Number(time)
    } else {
        Value::Duration(time)
    };
    let counted = unit
        .as_ref()
        .map(|unit| format!("{time} {unit}{}", if time == 1 { "" } else { "s" }));
    match starts {
        true => {
            let text = format!("wait {}", counted.unwrap_or_else(|| value.to_string()));
            (
                Fact::Wait {
                    length: value,
                    unit,
                },
                text,
            )
        }
        false => {
            let text = format!(
                "After {}:",
                spaced(&counted.unwrap_or_else(|| value.spoken()))
            );
            (
                Fact::Time {
                    elapsed: value,
                    unit,
                },
                text,
            )
        }
    }
}

fn describe(
    point: &Point,
    numbers: &[i64],
    speller: Speller<'_>,
    who: Option<&str>,
) -> Option<(Fact, String)> {
    let program = speller.program;
    let value = |ty: Type, at: usize| speller.value(ty, numbers[at]);
    let literal = |ty: Type, value: &Value| {
        if ty == Type::Text {
            value.literal()
        } else {
            value.to_string()
        }
    };
    // The values that were given, and the same as `name=value` words.
    let given = |names: &mut dyn Iterator<Item = (String, Type)>| {
        let given: Vec<_> = names
            .zip(numbers)
            .filter(|(_, raw)| **raw != ABSENT)
            .map(|((name, ty), raw)| (name, ty, speller.value(ty, *raw)))
            .collect();
        let words: String = given
            .iter()
            .map(|(name, ty, value)| format!(" {name}={}", literal(*ty, value)))
            .collect();
        (
            given
                .into_iter()
                .map(|(name, _, value)| (name, value))
                .collect::<Named>(),
            words,
        )
    };
    Some(match *point {
        Point::Created => {
            let (values, words) = given(
                &mut program
                    .field_members()
                    .map(|(field, member)| (program.slot_name(field, member), field.ty)),
            );
            (
                Fact::Character { values },
                format!(
                    "character{}{words}",
                    who.map_or(String::new(), |who| format!(" {}", spelt(who)))
                ),
            )
        }
        Point::Event(event) => {
            let event = &program.events[event];
            let (arguments, words) = given(
                &mut event
                    .params
                    .iter()
                    .map(|param| (param.name.clone(), param.ty)),
            );
            (
                Fact::Event {
                    name: event.name.clone(),
                    arguments,
                },
                format!(
                    "{}{}{words}",
                    who.map_or(String::new(), |who| format!("{}: ", spelt(who))),
                    event.name
                ),
            )
        }
        Point::Wait(clock) | Point::Time(clock) => {
            time(program, clock, numbers[0], matches!(point, Point::Wait(_)))
        }
        Point::Let(ref name, ty) => (
            Fact::Let {
                name: name.clone(),
                value: value(ty, 0),
            },
            format!("let {name} = {}", value(ty, 0).literal()),
        ),
        Point::Measured(ref name, ty) => (
            Fact::Measure {
                name: name.clone(),
                value: value(ty, 0),
            },
            format!("measure {name}: {}", value(ty, 0)),
        ),
        Point::Fired(part) => (
            Fact::Rule {
                name: program.parts[part].name.clone(),
            },
            headline("Rule", &program.parts[part], None),
        ),
        Point::Opened(part, ty) => {
            let (part, of) = (&program.parts[part], ty.map(|ty| value(ty, 0)));
            let text = headline(
                "Time is up",
                part,
                ty.zip(of.as_ref()).map(|(ty, of)| said(ty, of)),
            );
            (
                Fact::Window {
                    name: part.name.clone(),
                    of,
                },
                text,
            )
        }
        Point::Armour(part, sign) => {
            let (name, [before, by, after]) =
                (program.parts[part].name.clone(), *numbers.first_chunk()?);
            let does = match sign {
                "" => "becomes".into(),
                _ => format!(
                    "{sign} {by} {}",
                    if after > before { "makes" } else { "leaves" }
                ),
            };
            let text = format!("{}: {before} {does} {after}", title(&name));
            (
                Fact::Armour {
                    name,
                    before,
                    by,
                    after,
                },
                text,
            )
        }
        Point::Band(part, ty) => {
            let ((name, band), total) = (program.parts[part].name.split_once(": ")?, value(ty, 0));
            let within = if matches!(ty, Type::Option(_)) || band == total.to_string() {
                String::new()
            } else {
                format!(", in the band {}", spaced(band))
            };
            let text = format!("{} comes to {}{within}", title(name), said(ty, &total));
            (
                Fact::Band {
                    name: name.into(),
                    band: band.into(),
                    total,
                },
                text,
            )
        }
        Point::Changed(field) => {
            let field = &program.fields[field];
            let (name, before, after) = (
                program.slot_name(field, numbers[0] as usize),
                value(field.ty, 1),
                value(field.ty, 2),
            );
            let called = label(
                &field.labels,
                field
                    .min
                    .and_then(|min| program.routines[min].body.constant()),
                numbers[2],
            );
            let called = called.map_or(String::new(), |label| format!(" ({label})"));
            let text = match after {
                Value::Flag(on) => format!("{} {}", title(now(on)), spaced(&name)),
                _ => format!(
                    "{} {}{called}",
                    title(&name),
                    change(field.ty, &before, &after)
                ),
            };
            (
                Fact::Change {
                    name,
                    before,
                    after,
                },
                text,
            )
        }
        Point::CellChanged(list, field) => {
            let (list, field) = (&program.lists[list], &program.lists[list].fields[field].0);
            let (entry, before, after) = (
                value(list.fields[0].0.ty, 0),
                value(field.ty, 1),
                value(field.ty, 2),
            );
            let (whose, what) = (said(list.fields[0].0.ty, &entry), spaced(&field.name));
            let text = match after {
                Value::Flag(on) => format!("{whose} is {} {what}", now(on)),
                _ => format!("{whose}: {what} {}", change(field.ty, &before, &after)),
            };
            (
                Fact::Change {
                    name: format!("{}[{}].{}", list.name, entry.literal(), field.name),
                    before,
                    after,
                },
                text,
            )
        }
        Point::Added(list) => {
            let list = &program.lists[list];
            let (entry, _) = given(
                &mut list
                    .fields
                    .iter()
                    .map(|(field, _)| (field.name.clone(), field.ty)),
            );
            let text = format!("Added to {}: {}", spaced(&list.name), entry.summary());
            (
                Fact::Added {
                    list: list.name.clone(),
                    entry,
                },
                text,
            )
        }
        Point::Removed(list) => {
            let (list, name) = (
                &program.lists[list],
                value(program.lists[list].fields[0].0.ty, 0),
            );
            let text = format!(
                "Removed from {}: {}",
                spaced(&list.name),
                said(list.fields[0].0.ty, &name)
            );
            (
                Fact::Removed {
                    list: list.name.clone(),
                    name,
                },
                text,
            )
        }
        Point::Reported(result) => {
            let (name, ty) = &program.results[result];
            (
                Fact::Result {
                    name: name.clone(),
                    value: value(*ty, 0),
                },
                format!("Result: {} = {}", spaced(name), said(*ty, &value(*ty, 0))),
            )
        }
        Point::Note(ref template) => (Fact::Note, note(template, numbers, speller)),
        Point::Reached(_) => return None,
    })
}

impl Named {
    /// A list's entry in words: its first value, and then the others that say something.
    #[doc(hidden)]
    pub fn summary(&self) -> String {
        let detail = |(name, value): (&str, &Value)| match value {
            Value::Flag(on) => on.then(|| spaced(name)),
            Value::Text(text) if text.is_empty() => None,
            _ => Some(format!("{} {}", spaced(name), value.spoken())),
        };
        let details = self
            .iter()
            .skip(1)
            .filter_map(detail)
            .collect::<Vec<_>>()
            .join(", ");
        let name = match self.iter().next() {
            Some((_, Value::Text(name))) => name.clone(),
            first => first.and_then(detail).unwrap_or_default(),
        };
        if details.is_empty() {
            name
        } else {
            format!("{name} ({details})")
        }
    }
}

/// A value as it is said aloud. Free text keeps its own spelling.
fn said(ty: Type, value: &Value) -> String {
    if ty == Type::Text {
        value.to_string()
    } else {
        spaced(&value.spoken())
    }
}

fn change(ty: Type, before: &Value, after: &Value) -> String {
    let side = |value| {
        Some(said(ty, value))
            .filter(|words| !words.is_empty())
            .unwrap_or("none".into())
    };
    format!("{} → {}", side(before), side(after))
}

fn now(on: bool) -> &'static str {
    if on { "now" } else { "no longer" }
}

fn note(template: &Template, numbers: &[i64], speller: Speller<'_>) -> String {
    let mut numbers = numbers.iter();
    let piece = |piece: &Piece| match piece {
        Piece::Text(words) => Some(words.clone()),
        Piece::Value(ty) | Piece::Labelled(_, ty) => numbers
            .next()
            .map(|raw| said(*ty, &speller.value(*ty, *raw))),
    };
    speller.join(template.0.iter().filter_map(piece))
}

/// A ruling's own words are about the ruleset and not about this moment, so it is only pointed to.
fn headline(start: &str, part: &Part, of: Option<String>) -> String {
    let name = match part.name.split_once(": ") {
        Some((name, case)) => format!("{}, with {}", spaced(name), spaced(case).replace('.', " ")),
        None => spaced(&part.name),
    };
    let of = of.map_or(String::new(), |of| format!(", for {of}"));
    let ruling = if part.ruling.is_some() {
        " (a ruling)"
    } else {
        ""
    };
    let about = part
        .about
        .as_ref()
        .map_or(String::new(), |about| format!(". {about}"));
    format!("{start}: {name}{of}{ruling}{about}")
}

fn sentence(words: &str) -> String {
    format!(
        "{words}{}",
        if words.ends_with(char::is_alphanumeric) {
            "."
        } else {
            ""
        }
    )
}

/// `hurt[left_arm]` is said "hurt (left arm)".
fn spaced(name: &str) -> String {
    name.replace('_', " ").replace('[', " (").replace(']', ")")
}

fn title(name: &str) -> String {
    let name = spaced(name);
    let mut letters = name.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}
