//! Rules and windows: what sets each off, and what it has one of.

use super::super::{Checker, all, items::Layout};
use crate::{
    error::{Checked, Draft},
    ir::{self, Name, Timer, Type},
    ron::Item,
    syntax::{Each, Expr, Word},
    text::{fold, suggest},
};

#[derive(Clone)]
pub(in crate::check) struct Rule<'a> {
    pub item: &'a Item,
    pub trigger: Trigger<'a>,
    /// The events and procedures whose own marks alone fire it, and whose names it sees. Empty for any.
    pub during: Vec<usize>,
    /// With the type of what it names: an option or an entry.
    pub each: Option<(Each, Type)>,
    pub part: usize,
}

#[derive(Clone)]
pub(in crate::check) enum Trigger<'a> {
    /// A value is watched. With it is the field that says for what.
    Watch(&'static str, &'a Item),
    Marking(Vec<Selector>),
    /// A list gains an entry, which may be named and filtered.
    Adding(usize, Option<Box<Each>>),
    /// One of these events or procedures has done its steps.
    Actions(Vec<usize>),
}

impl Rule<'_> {
    pub fn watches(&self) -> bool {
        matches!(self.trigger, Trigger::Watch(..))
    }

    /// The tracks whose marking fires it.
    pub fn marks(&self) -> &[Selector] {
        if let Trigger::Marking(tracks) = &self.trigger {
            tracks
        } else {
            &[]
        }
    }
}

#[derive(Clone)]
pub(in crate::check) struct Window<'a> {
    pub item: &'a Item,
    pub each: Option<Each>,
    pub length: Expr,
    pub restarts: Vec<Cause>,
}

/// What restarts a window.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::check) enum Cause {
    /// A field, or one member of it, changes or is marked.
    Field(usize, Option<usize>),
    /// A field of the window's own entry changes.
    Cell(usize),
    Event(usize),
    AnyEvent,
}

/// A track, a family, one member, or `NAME in FAMILY where …`.
#[derive(Clone)]
pub(in crate::check) struct Selector {
    pub field: usize,
    pub member: Option<usize>,
    pub each: Option<Each>,
}

const TRIGGERS: [&str; 7] = [
    "on_reaching",
    "on_marking",
    "on_adding",
    "on_event",
    "on_change",
    "on_rising",
    "on_falling",
];
const RULES: &[Layout] = &[
    (
        "Rule",
        &[
            "on_reaching",
            "on_marking",
            "on_adding",
            "on_event",
            "on_change",
            "on_rising",
            "on_falling",
            "during",
            "for_each",
            "if",
            "then",
        ],
    ),
    (
        "Window",
        &[
            "after",
            "while",
            "paused_while",
            "heals",
            "marks",
            "by",
            "then",
            "once",
            "restarts_on",
            "for_each",
        ],
    ),
];

impl<'a> Checker<'a> {
    pub(super) fn declare_rule_or_window(&mut self, name: Word, item: &'a Item) -> Checked<()> {
        match self.layout(item, RULES)? {
            "Rule" => self.declare_rule(name, item),
            _ => self.declare_window(name, item),
        }
    }

    fn declare_rule(&mut self, name: Word, item: &'a Item) -> Checked<()> {
        let (field, written) = self.one_field(item, &TRIGGERS)?;
        self.need(item, "then", "\"dead = true\"")?;
        let trigger = match field {
            "on_marking" => Trigger::Marking(self.selectors(written)?),
            "on_adding" => {
                let (list, each) = self.selection(
                    written,
                    "a list",
                    "`wound in LIST where …` to name the entry",
                )?;
                Trigger::Adding(self.list_named(&list)?, each.map(Box::new))
            }
            "on_event" => Trigger::Actions(self.actions_named(written)?),
            _ => Trigger::Watch(field, written),
        };
        let each = match self.for_each(item)? {
            Some((each, _)) if field == "on_event" => {
                let help = format!("in its steps, write `for {} in … {{ … }}`", each.name.text);
                return self
                    .fail(Draft::new(each.name.span, "an `on_event` rule fires once").help(help));
            }
            Some((each, _)) if !matches!(trigger, Trigger::Watch(..)) => {
                let help = format!("write `{field}: \"{} in …\"`", each.name.text);
                return self.fail(
                    Draft::new(each.name.span, format!("`{field}` names its own member"))
                        .help(help),
                );
            }
            Some((each, source)) => match self.declared_name(&source) {
                Some(Name::List(list)) => Some((each, Type::Entry(list, None))),
                _ => Some((each, Type::Option(self.members_named(&source)?))),
            },
            None => None,
        };
        let during = match item.field("during") {
            Some(events) if field == "on_marking" => self.actions_named(events)?,
            Some(events) => {
                let draft = Draft::new(events.head(), "`during` goes only with `on_marking`");
                return self.fail(draft.help("to act after an event, use `on_event` with an `if`"));
            }
            None => vec![],
        };
        let part = self.part("rule", name.text, item, name.span);
        self.declared.rules.push(Rule {
            item,
            trigger,
            during,
            each,
            part,
        });
        Ok(())
    }

    fn actions_named(&mut self, names: &Item) -> Checked<Vec<usize>> {
        if names.each().is_empty() {
            return self
                .fail(Draft::new(names.head(), "this names no event").help("name at least one"));
        }
        all(names.each().iter().map(|name| {
            let name = self.word(name)?;
            self.action_named(&name)
                .ok_or_else(|| self.no_action(&name))
        }))
    }

    /// The members of a table or of any family.
    fn members_named(&mut self, name: &Word) -> Checked<usize> {
        match self.program.names.get(&name.key) {
            Some(&(Name::Field(field), _)) if let Some(set) = self.program.fields[field].family => {
                Ok(set)
            }
            _ => self.set_named(name),
        }
    }

    fn for_each(&mut self, item: &Item) -> Checked<Option<(Each, Word)>> {
        let Some(text) = item.field("for_each") else {
            return Ok(None);
        };
        let text = self.quoted(text)?;
        let each = self
            .parser(text)
            .collection()?
            .each()
            .filter(|each| each.value.is_none());
        match each.and_then(|each| Some((each.source.name()?.clone(), each))) {
            Some((source, each)) => Ok(Some((each, source))),
            None => self.fail(
                Draft::new(text.span, "`for_each` needs a name for each one")
                    .help("write it like `\"wound in wounds\"`"),
            ),
        }
    }

    fn declare_window(&mut self, name: Word, item: &'a Item) -> Checked<()> {
        if let Some(other) = self
            .program
            .windows
            .iter()
            .find(|window| fold(&window.name) == name.key)
        {
            let draft = Draft::new(name.span, format!("two windows are called `{}`", name.text))
                .help("rename one");
            return self.fail(draft.also(self.program.parts[other.part].span, "here is the other"));
        }
        if item.field("then").is_none()
            || item.field("by").is_some()
            || item.field("marks").is_some()
        {
            self.one_field(
                item,
                if item.field("by").is_some() || item.field("marks").is_some() {
                    &["heals", "marks"]
                } else {
                    &["heals", "marks", "then"]
                },
            )?;
        }
        let after = self.need(item, "after", "\"2h\"")?;
        let Some(after) = after.snippet() else {
            return self.fail(
                Draft::new(after.head(), "this length of time has no unit")
                    .help("write it in quotes, as in `\"2h\"`, `\"3 days\"` or `\"1 scene\"`"),
            );
        };
        let time = self.parser(after).time()?;
        let clock = time
            .unit
            .as_ref()
            .map_or(Ok(0), |unit| self.clock_named(unit))?;
        let each = self.for_each(item)?;
        let timer = match each
            .as_ref()
            .map(|(_, source)| (source, self.program.names.get(&source.key).copied()))
        {
            Some((_, Some((Name::List(list), _)))) => {
                self.edit().lists[list].width += 1;
                Timer::Column {
                    list,
                    column: self.program.lists[list].width - 1,
                }
            }
            source => {
                let set = source
                    .map(|(source, _)| self.members_named(source))
                    .transpose()?;
                Timer::Slots {
                    first: self.take_slots(
                        set.map_or(1, |set| self.program.sets[set].members.len()),
                        name.span,
                    )?,
                    set,
                }
            }
        };
        let causes = item.field("restarts_on").map_or(&[][..], Item::each);
        let restarts = all(causes.iter().map(|cause| self.causes(cause, timer)))?.concat();
        let part = self.part("window", name.text.clone(), item, name.span);
        self.edit().windows.push(ir::Window {
            name: name.text,
            clock,
            timer,
            part,
        });
        self.declared.windows.push(Window {
            item,
            each: each.map(|(each, _)| each),
            length: time.length,
            restarts,
        });
        Ok(())
    }

    pub(in crate::check) fn clock_named(&mut self, unit: &Word) -> Checked<usize> {
        self.program.clock(&unit.text).ok_or_else(|| {
            let units = ["seconds", "minutes", "hours", "days", "weeks", "months", "years"]
                .into_iter()
                .chain(self.program.story_time.iter().map(String::as_str));
            let help = match crate::duration::parse_duration(&format!("1 {}", unit.key)) {
                Some(_) => {
                    format!("only a plain number can have `{0}` after it. Otherwise multiply: `(…) * 1 {0}`", unit.text)
                }
                None => format!(
                    "{} To count time of your own, list it in the ruleset: `story_time: [\"{}\"]`",
                    crate::text::sentence(suggest(&unit.text, units)),
                    unit.key.trim_end_matches('s')
                ),
            };
            self.problems.add(Draft::new(unit.span, format!("`{}` is not a unit of time here", unit.text)).help(help))
        })
    }

    fn causes(&mut self, item: &Item, timer: Timer) -> Checked<Vec<Cause>> {
        let word = self.word(item)?;
        let own_fields = if let Timer::Column { list, .. } = timer {
            &self.program.lists[list].fields[..]
        } else {
            &[]
        };
        let field = match self.program.names.get(&word.key) {
            _ if let Some(at) = own_fields
                .iter()
                .position(|(field, _)| fold(&field.name) == word.key) =>
            {
                Some(Cause::Cell(at))
            }
            Some(&(Name::Field(field), _)) => Some(Cause::Field(field, None)),
            Some(&(Name::Member(field, member), _)) => Some(Cause::Field(field, Some(member))),
            _ => None,
        };
        let event = self
            .program
            .event(&word.text)
            .map(Cause::Event)
            .or((word.key == "anyevent").then_some(Cause::AnyEvent));
        if field.or(event).is_none() {
            let (fields, events) = (
                self.program.fields.iter().map(|field| field.name.as_str()),
                self.program.events.iter().map(|event| event.name.as_str()),
            );
            let help = suggest(
                &word.text,
                fields
                    .chain(events)
                    .chain(own_fields.iter().map(|(field, _)| field.name.as_str()))
                    .chain(["AnyEvent"]),
            );
            return self.fail(
                Draft::new(
                    word.span,
                    format!("no track or event is called `{}`", word.text),
                )
                .help(help),
            );
        }
        Ok(field.into_iter().chain(event).collect())
    }

    /// `NAME`, or `ONE in NAME where …`.
    fn selection(
        &mut self,
        item: &Item,
        what: &str,
        or_else: &str,
    ) -> Checked<(Word, Option<Each>)> {
        let text = item.snippet().map_or_else(|| self.quoted(item), Ok)?;
        let expr = self.parser(text).collection()?;
        let each = expr.each().filter(|each| each.value.is_none());
        match each
            .as_ref()
            .map_or(&expr, |each| &each.source)
            .name()
            .cloned()
        {
            Some(name) => Ok((name, each)),
            None => self.fail(
                Draft::new(expr.span, format!("this should name {what}"))
                    .help(format!("write its name, or {or_else}")),
            ),
        }
    }

    pub(super) fn selectors(&mut self, tracks: &Item) -> Checked<Vec<Selector>> {
        if tracks.each().is_empty() {
            return self
                .fail(Draft::new(tracks.head(), "this names no track").help("name at least one"));
        }
        all(tracks.each().iter().map(|item| {
            let (name, each) = self.selection(
                item,
                "a track",
                "`part in FAMILY where …` for some of a family",
            )?;
            let (field, member) = self.track_named(&name)?;
            if each.is_some() && (member.is_some() || self.program.fields[field].family.is_none()) {
                return self.fail(
                    Draft::new(
                        name.span,
                        format!("`{}` is one track, not a family", name.text),
                    )
                    .help("write just its name"),
                );
            }
            Ok(Selector {
                field,
                member,
                each,
            })
        }))
    }
}
