//! Values, armour, rules, windows, moves, choices, procedures and events.

use super::{
    super::{
        Checker, all,
        items::{Layout, prose},
    },
    Spec,
    specs::PARAMETERS,
};
use crate::{
    error::{Checked, Draft},
    ir::{self, Event, Function, Name, Timer, Type},
    ron::{Item, Shape},
    syntax::{Each, Expr, Form, Parser, Word},
    text::{fold, suggest},
};

/// A value, a procedure or an event.
#[derive(Clone)]
pub(in crate::check) struct Action<'a> {
    pub name: Word,
    pub item: &'a Item,
    pub params: Vec<(Word, Spec<'a>)>,
}

#[derive(Clone)]
pub(in crate::check) struct Armour<'a> {
    pub name: Word,
    pub item: &'a Item,
    pub protects: Vec<Selector>,
    pub part: usize,
}

#[derive(Clone)]
pub(in crate::check) struct Rule<'a> {
    pub item: &'a Item,
    /// The field that says when it fires.
    pub trigger: (&'static str, &'a Item),
    /// The tracks whose marking fires it. Empty for a rule that watches a value.
    pub marks: Vec<Selector>,
    pub each: Option<(Each, usize)>,
    pub part: usize,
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

const ARMOUR: &[Layout] = &[
    ("Subtract", &["amount", "protects", "if", "unless", "at_least"]),
    ("Divide", &["by", "round", "protects", "if", "unless", "at_least"]),
    ("Multiply", &["by", "protects", "if", "unless", "at_least"]),
    ("Soak", &["with", "protects", "if", "unless", "at_least"]),
];
const TRIGGERS: [&str; 5] = ["on_reaching", "on_marking", "on_change", "on_rising", "on_falling"];
const RULES: &[Layout] = &[
    ("Rule", &["on_reaching", "on_marking", "on_change", "on_rising", "on_falling", "for_each", "if", "then"]),
    ("Window", &["after", "while", "heals", "marks", "by", "then", "once", "restarts_on", "for_each"]),
];

impl<'a> Checker<'a> {
    pub(super) fn declare_behaviour(&mut self, tree: &'a Item) -> Checked<()> {
        let mut checks = vec![
            self.section(tree, "values", Self::declare_value),
            self.section(tree, "events", Self::declare_event),
            self.section(tree, "procedures", Self::declare_procedure),
            self.section(tree, "armour", Self::declare_armour),
            self.section(tree, "choices", |this, _, item| {
                this.layout(item, &[("Choice", &["options", "by", "otherwise"])]).map(drop)
            }),
            self.section(tree, "moves", |this, _, item| {
                this.layout(item, &[("Move", &["roll", "total", "plus", "results"])]).map(drop)
            }),
        ];
        let events_are_known = checks[1].is_ok();
        for section in ["escalation", "healing"].into_iter().filter(|_| events_are_known) {
            checks.push(self.section(tree, section, |this, name, item| match this.layout(item, RULES)? {
                "Rule" => this.declare_rule(name, item),
                _ => this.declare_window(name, item),
            }));
        }
        self.declared.out_of_play = tree.field("out_of_play");
        checks.extend(
            self.declared.out_of_play.map(|item| self.layout(item, &[("", &["when", "because", "except"])]).map(drop)),
        );
        all(checks)?;
        (self.declared.choices, self.declared.moves) = (self.entries(tree, "choices")?, self.entries(tree, "moves")?);
        Ok(())
    }

    fn declare_action(&mut self, name: Word, item: &'a Item) -> Checked<(Action<'a>, Vec<ir::Param>)> {
        let params = self.specs(item, "takes", PARAMETERS)?;
        let described = params.iter().map(|(name, spec)| self.param(name, *spec)).collect();
        Ok((Action { name, item, params }, described))
    }

    fn declare_value(&mut self, name: Word, item: &'a Item) -> Checked<()> {
        if matches!(item.shape, Shape::Record(..) | Shape::Wrapped(..)) {
            self.layout(item, &[("Value", &["is", "takes"])])?;
            self.need(item, "is", "\"clock >= 4\"")?;
        }
        self.claim(&name, Name::Value(self.program.values.len()))?;
        let (value, params) = self.declare_action(name, item)?;
        self.edit().values.push(Function {
            name: value.name.text.clone(),
            about: prose(item, "about"),
            params,
            routine: 0,
        });
        self.declared.values.push(value);
        Ok(())
    }

    fn declare_event(&mut self, name: Word, item: &'a Item) -> Checked<()> {
        self.layout(item, &[("Event", &["then", "takes", "refused_if", "passes"])])?;
        if Parser::LINE_KEYWORDS.contains(&name.key.as_str()) {
            return self.fail(
                Draft::new(name.span, format!("an event cannot be called `{}`", name.text))
                    .help("that word starts a line of its own in a scenario"),
            );
        }
        let (event, params) = self.declare_action(name, item)?;
        if let Some((name, _)) = event.params.iter().find(|(_, spec)| matches!(spec.ty, Type::Entry(..))) {
            return self.fail(
                Draft::new(name.span, "an event cannot take an `Entry`")
                    .help("take its name as `Text`, and look it up as `wounds[name]`"),
            );
        }
        self.edit().events.push(Event {
            name: event.name.text.clone(),
            about: prose(item, "about"),
            params,
            routine: 0,
            gate: 0,
            span: event.name.span,
        });
        self.declared.actions.push(event);
        Ok(())
    }

    fn declare_procedure(&mut self, name: Word, item: &'a Item) -> Checked<()> {
        self.layout(item, &[("Procedure", &["then", "takes", "refused_if", "gives"])])?;
        if let Some(event) = self.program.event(&name.text) {
            let draft = Draft::new(name.span, format!("`{}` is an event already", name.text))
                .help("`do` could mean either: rename one");
            return self.fail(draft.also(self.program.events[event].span, "here is the event"));
        }
        let (procedure, _) = self.declare_action(name, item)?;
        self.declared.actions.push(procedure);
        Ok(())
    }

    fn declare_armour(&mut self, name: Word, item: &'a Item) -> Checked<()> {
        self.layout(item, ARMOUR)?;
        let protects = self.need(item, "protects", "[\"wounds\"]").and_then(|tracks| self.selectors(tracks))?;
        let part = self.part("armour", name.text.clone(), item, name.span);
        self.declared.armour.push(Armour { name, item, protects, part });
        Ok(())
    }

    fn declare_rule(&mut self, name: Word, item: &'a Item) -> Checked<()> {
        let trigger = self.one_field(item, &TRIGGERS)?;
        self.need(item, "then", "\"dead = true\"")?;
        let marks = if trigger.0 == "on_marking" { self.selectors(trigger.1)? } else { vec![] };
        let each = match self.for_each(item)? {
            Some((each, _)) if !marks.is_empty() => {
                let help = format!("write `on_marking: \"{} in …\"`", each.name.text);
                return self.fail(Draft::new(each.name.span, "`on_marking` names its own member").help(help));
            }
            Some((each, source)) if matches!(self.program.names.get(&source.key), Some((Name::List(_), _))) => {
                let help = "watch `any(…)` or `count(…)` of the list, and go through it with `for` in the steps";
                return self.fail(Draft::new(each.source.span, "a rule cannot watch each entry of a list").help(help));
            }
            Some((each, source)) => Some((each, self.members_named(&source)?)),
            None => None,
        };
        let part = self.part("rule", name.text, item, name.span);
        self.declared.rules.push(Rule { item, trigger, marks, each, part });
        Ok(())
    }

    /// The members of a table or of any family.
    fn members_named(&mut self, name: &Word) -> Checked<usize> {
        match self.program.names.get(&name.key) {
            Some(&(Name::Field(field), _)) if let Some(set) = self.program.fields[field].family => Ok(set),
            _ => self.set_named(name),
        }
    }

    fn for_each(&mut self, item: &Item) -> Checked<Option<(Each, Word)>> {
        let Some(text) = item.field("for_each") else { return Ok(None) };
        let text = self.quoted(text)?;
        let each = self.parser(text).collection()?.each().filter(|each| each.value.is_none());
        match each.and_then(|each| Some((each.source.name()?.clone(), each))) {
            Some((source, each)) => Ok(Some((each, source))),
            None => self.fail(
                Draft::new(text.span, "`for_each` needs a name for each one")
                    .help("write it like `\"wound in wounds\"`"),
            ),
        }
    }

    fn declare_window(&mut self, name: Word, item: &'a Item) -> Checked<()> {
        if let Some(other) = self.program.windows.iter().find(|window| fold(&window.name) == name.key) {
            let draft = Draft::new(name.span, format!("two windows are called `{}`", name.text)).help("rename one");
            return self.fail(draft.also(self.program.parts[other.part].span, "here is the other"));
        }
        if item.field("then").is_none() || item.field("by").is_some() || item.field("marks").is_some() {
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
        let clock = time.unit.as_ref().map_or(Ok(0), |unit| self.clock_named(unit))?;
        let each = self.for_each(item)?;
        let timer = match each.as_ref().map(|(_, source)| (source, self.program.names.get(&source.key).copied())) {
            Some((_, Some((Name::List(list), _)))) => {
                self.edit().lists[list].width += 1;
                Timer::Column { list, column: self.program.lists[list].width - 1 }
            }
            source => {
                let set = source.map(|(source, _)| self.members_named(source)).transpose()?;
                Timer::Slots {
                    first: self.take_slots(set.map_or(1, |set| self.program.sets[set].members.len()), name.span)?,
                    set,
                }
            }
        };
        let causes = item.field("restarts_on").map_or(&[][..], Item::each);
        let restarts = all(causes.iter().map(|cause| self.causes(cause, timer)))?.concat();
        let part = self.part("window", name.text.clone(), item, name.span);
        self.edit().windows.push(ir::Window { name: name.text, clock, timer, part });
        self.declared.windows.push(Window { item, each: each.map(|(each, _)| each), length: time.length, restarts });
        Ok(())
    }

    pub(in crate::check) fn clock_named(&mut self, unit: &Word) -> Checked<usize> {
        self.program.clock(&unit.text).ok_or_else(|| {
            let units = ["seconds", "minutes", "hours", "days", "weeks", "months", "years"]
                .into_iter()
                .chain(self.program.story_time.iter().map(String::as_str));
            let help = match crate::value::parse_duration(&format!("1 {}", unit.key)) {
                Some(_) => {
                    format!("only a plain number can have `{0}` after it. Otherwise multiply: `(…) * 1 {0}`", unit.text)
                }
                None => format!("{} (a ruleset lists units of its own in `story_time`)", suggest(&unit.text, units)),
            };
            self.problems.add(Draft::new(unit.span, format!("`{}` is not a unit of time here", unit.text)).help(help))
        })
    }

    fn causes(&mut self, item: &Item, timer: Timer) -> Checked<Vec<Cause>> {
        let word = self.word(item)?;
        let own_fields =
            if let Timer::Column { list, .. } = timer { &self.program.lists[list].fields[..] } else { &[] };
        let field = match self.program.names.get(&word.key) {
            _ if let Some(at) = own_fields.iter().position(|(field, _)| fold(&field.name) == word.key) => {
                Some(Cause::Cell(at))
            }
            Some(&(Name::Field(field), _)) => Some(Cause::Field(field, None)),
            Some(&(Name::Member(field, member), _)) => Some(Cause::Field(field, Some(member))),
            _ => None,
        };
        let event =
            self.program.event(&word.text).map(Cause::Event).or((word.key == "anyevent").then_some(Cause::AnyEvent));
        if field.or(event).is_none() {
            let (fields, events) = (
                self.program.fields.iter().map(|field| field.name.as_str()),
                self.program.events.iter().map(|event| event.name.as_str()),
            );
            let help = suggest(
                &word.text,
                fields.chain(events).chain(own_fields.iter().map(|(field, _)| field.name.as_str())).chain(["AnyEvent"]),
            );
            return self.fail(Draft::new(word.span, format!("no track or event is called `{}`", word.text)).help(help));
        }
        Ok(field.into_iter().chain(event).collect())
    }

    fn selectors(&mut self, tracks: &Item) -> Checked<Vec<Selector>> {
        if tracks.each().is_empty() {
            return self.fail(Draft::new(tracks.head(), "this names no track").help("name at least one"));
        }
        all(tracks.each().iter().map(|item| {
            let text = item.snippet().map_or_else(|| self.quoted(item), Ok)?;
            let expr = self.parser(text).collection()?;
            let each = expr.each().filter(|each| each.value.is_none());
            let Form::Name(name) = &each.as_ref().map_or(&expr, |each| &each.source).form else {
                return self.fail(
                    Draft::new(expr.span, "this should name a track")
                        .help("write its name, or `part in FAMILY where …` for some of a family"),
                );
            };
            let (field, member) = self.track_named(name)?;
            if each.is_some() && (member.is_some() || self.program.fields[field].family.is_none()) {
                return self.fail(
                    Draft::new(name.span, format!("`{}` is one track, not a family", name.text))
                        .help("write just its name"),
                );
            }
            Ok(Selector { field, member, each })
        }))
    }
}
