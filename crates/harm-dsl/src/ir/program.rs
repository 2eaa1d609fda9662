//! A checked ruleset: the layout of its sheet, its names, and its routines.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Node, Place, Sources, Span, Summary, fold, key};
use crate::{DrawnAs, Limits, Owner, Value, check::Job};

/// The spelling of each text, by its key.
pub type Texts = FxHashMap<i64, Arc<str>>;

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub name: String,
    /// The name of the source that was asked for, and not of one that it extends.
    pub origin: String,
    pub about: Option<String>,
    pub credit: Option<String>,
    pub sources: Sources,
    pub limits: Limits,
    pub texts: Texts,
    pub sets: Vec<OptionSet>,
    pub settings: Vec<Setting>,
    pub fields: Vec<Field>,
    /// The fields' slots come first, and the timers' after them.
    pub field_slots: usize,
    pub slots: usize,
    pub lists: Vec<List>,
    pub values: Vec<Function>,
    pub events: Vec<Event>,
    pub windows: Vec<Window>,
    /// The units of story time. Clock 0 is real time, and clock `n` is unit `n - 1`.
    pub story_time: Vec<String>,
    pub questions: Vec<Question>,
    pub results: Vec<(String, Type)>,
    pub parts: Vec<Part>,
    /// For each pool, whether a rule reads its faces.
    pub pools: Vec<bool>,
    /// The span of each loop in which a `Several` tries its sets.
    pub set_searches: Vec<Span>,
    pub routines: Vec<Routine>,
    /// Takes each field slot's starting value, or absent.
    pub create: usize,
    /// For a saved sheet. The first takes what `create` does, and the second fills the lists' absent
    /// cells and sets the timers going.
    pub refit_fields: usize,
    pub refit_lists: usize,
    pub compiled: super::Compiled,
    pub clocks: Vec<Clock>,
    /// Opens every window that is due.
    pub open_windows: usize,
    pub(crate) names: FxHashMap<String, (Name, Span)>,
    /// Every option's folded name, with its spelling.
    pub(crate) symbols: FxHashMap<String, String>,
    pub(crate) jobs: FxHashMap<Job, Option<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Number,
    Flag,
    Text,
    Duration,
    Option(usize),
    /// A count of each of a set's options, as the digits of a number in the set's `base`.
    Several(usize),
    /// A row of a list. In a scenario, also whose list.
    Entry(usize, Option<usize>),
    /// The sum of a roll whose faces can still be read.
    Pool(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Name {
    Setting(usize),
    Table(usize),
    Field(usize),
    Member(usize, usize),
    List(usize),
    Value(usize),
}

#[derive(Clone, Debug, Default)]
pub struct OptionSet {
    pub name: String,
    pub members: Vec<Member>,
    /// The key of each name and alias, with its member's position.
    pub positions: Arc<[(i64, i64)]>,
    pub columns: Vec<(String, Type)>,
    /// For each column, whether reading it rolls dice.
    pub rolled: Vec<bool>,
    /// Whether a number picks the row.
    pub ranged: bool,
    /// Whether a row is one value, in the first column.
    pub gives: bool,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    pub about: Option<String>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Setting {
    pub name: String,
    pub about: Option<String>,
    pub ruling: Option<String>,
    pub ty: Type,
    pub value: i64,
    pub bounds: Bounds,
}

/// The ends of a range, where they are known before play.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub min: Option<i64>,
    pub max: Option<i64>,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub about: Option<String>,
    pub is_stat: bool,
    pub ty: Type,
    pub first: usize,
    pub len: usize,
    /// For a family, the set of its members.
    pub family: Option<usize>,
    /// Whether each member goes by its own name.
    pub names_members: bool,
    pub counts_down: bool,
    pub labels: Vec<String>,
    pub drawn_as: DrawnAs,
    /// Routines that take the member.
    pub min: Option<usize>,
    pub max: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct List {
    pub name: String,
    pub about: Option<String>,
    /// The key and then the other fields, each with its column.
    pub fields: Vec<(Param, usize)>,
    pub width: usize,
    /// For a ladder of slots: each level, and the routine that gives its size if it has one.
    pub levels: Vec<(i64, Option<usize>)>,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    pub about: Option<String>,
    pub ty: Type,
    /// As it was written.
    pub default: Option<String>,
    pub optional: bool,
    pub bounds: Bounds,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub about: Option<String>,
    pub params: Vec<Param>,
    pub routine: usize,
}

#[derive(Clone, Debug)]
pub struct Event {
    pub name: String,
    pub about: Option<String>,
    pub params: Vec<Param>,
    /// Takes each argument, or absent, and plays the whole event.
    pub routine: usize,
    /// Refuses if the event would be refused whatever its arguments.
    pub gate: usize,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Window {
    pub name: String,
    pub clock: usize,
    pub timer: Timer,
    pub part: usize,
}

#[derive(Clone, Copy, Debug)]
pub enum Timer {
    /// One slot, or one for each member of a set.
    Slots {
        first: usize,
        set: Option<usize>,
    },
    Column {
        list: usize,
        column: usize,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// Gives the time until a window is due, or the largest number.
    pub next: usize,
    /// Takes a length of time off each running timer.
    pub elapse: usize,
}

#[derive(Clone, Debug)]
pub struct Question {
    pub name: String,
    pub about: Option<String>,
    /// Whose choice it is. A roll has no owner.
    pub owner: Option<Owner>,
    /// The key of each option's name or alias, with that of its name.
    pub names: Vec<(i64, i64)>,
    /// The set that it takes several of at once.
    pub several: Option<usize>,
    pub span: Span,
}

/// Something that play can reach.
#[derive(Clone, Debug)]
pub struct Part {
    pub kind: &'static str,
    pub name: String,
    pub about: Option<String>,
    pub ruling: Option<String>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Routine {
    /// The arguments fill the first of these.
    pub locals: usize,
    pub body: Node,
    pub ty: Type,
    pub summary: Summary,
}

impl Type {
    pub(crate) fn is_markable(self) -> bool {
        matches!(self, Self::Number | Self::Flag | Self::Option(_))
    }
}

impl OptionSet {
    pub fn position(&self, name: &str) -> Option<usize> {
        self.position_of(key(name))
    }

    pub fn position_of(&self, key: i64) -> Option<usize> {
        self.positions
            .iter()
            .find(|(known, _)| *known == key)
            .map(|(_, at)| *at as usize)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.members.iter().map(|member| member.name.as_str())
    }

    /// One more than the most copies of one option that [`Type::Several`] can hold.
    pub fn base(&self) -> i64 {
        1 << (62 / self.members.len().max(1)).min(4)
    }
}

impl Field {
    pub fn place(&self, member: Node) -> Place {
        match member.constant() {
            _ if self.family.is_none() => Place::Slot(self.first),
            Some(at) => Place::Slot(self.first + at as usize),
            None => Place::Member {
                first: self.first,
                len: self.len,
                index: Box::new(member),
            },
        }
    }
}

impl Bounds {
    pub fn holds(self, value: i64) -> bool {
        self.min.is_none_or(|min| value >= min) && self.max.is_none_or(|max| value <= max)
    }
}

impl Program {
    pub fn event(&self, name: &str) -> Option<usize> {
        let name = fold(name);
        self.events
            .iter()
            .position(|event| fold(&event.name) == name)
    }

    pub fn question(&self, name: &str) -> Option<usize> {
        let name = fold(name);
        self.questions
            .iter()
            .position(|question| fold(&question.name) == name)
    }

    /// The clock of a unit of story time, in the singular or the plural.
    pub fn clock(&self, unit: &str) -> Option<usize> {
        let unit = fold(unit);
        let is_unit = |own: &String| {
            unit.strip_prefix(&fold(own))
                .is_some_and(|ending| ["", "s", "es"].contains(&ending))
        };
        self.story_time.iter().position(is_unit).map(|at| at + 1)
    }

    /// What a slot is called on a `character` line.
    pub fn slot_name(&self, field: &Field, member: usize) -> String {
        match field.family.map(|set| &self.sets[set].members[member].name) {
            Some(member) if field.names_members => member.clone(),
            Some(member) => format!("{}[{member}]", field.name),
            None => field.name.clone(),
        }
    }

    /// Each field slot in order, as its field and member.
    pub fn field_members(&self) -> impl Iterator<Item = (&Field, usize)> {
        self.fields
            .iter()
            .flat_map(|field| (0..field.len).map(move |member| (field, member)))
    }

    /// `spell` gives the text of a key that is not the ruleset's own.
    pub fn decode(&self, ty: Type, raw: i64, spell: &dyn Fn(i64) -> Option<Arc<str>>) -> Value {
        let option = |set: usize, at: usize| {
            Value::Text(
                self.sets[set]
                    .members
                    .get(at)
                    .map(|m| m.name.clone())
                    .unwrap_or_default(),
            )
        };
        match ty {
            Type::Number | Type::Pool(_) | Type::Entry(..) => Value::Number(raw),
            Type::Flag => Value::Flag(raw != 0),
            Type::Duration => Value::Duration(raw),
            Type::Text => Value::Text(
                spell(raw)
                    .or_else(|| self.texts.get(&raw).cloned())
                    .as_deref()
                    .unwrap_or_default()
                    .into(),
            ),
            Type::Option(set) => option(set, raw as usize),
            Type::Several(set) => {
                let base = self.sets[set].base();
                let copies = |at: usize| {
                    std::iter::repeat_n(
                        option(set, at),
                        (raw / base.pow(at as u32) % base) as usize,
                    )
                };
                Value::List((0..self.sets[set].members.len()).flat_map(copies).collect())
            }
        }
    }

    /// The raw form of a host's value, if it is of this type.
    pub fn encode(&self, ty: Type, value: &Value) -> Option<i64> {
        match (ty, value) {
            (Type::Number, Value::Number(number)) => Some(*number).filter(|&n| n != super::ABSENT),
            (Type::Flag, Value::Flag(flag)) => Some((*flag).into()),
            (Type::Duration, _) => value.seconds().filter(|&n| n != super::ABSENT),
            (Type::Text, Value::Text(text)) => Some(key(text)),
            (Type::Option(set), Value::Text(name)) => {
                self.sets[set].position(name).map(|at| at as i64)
            }
            (Type::Several(set), Value::List(items)) => items.iter().try_fold(0, |raw, item| {
                let base = self.sets[set].base();
                let weight = base.pow(self.encode(Type::Option(set), item)? as u32);
                (raw / weight % base < base - 1).then_some(raw + weight)
            }),
            (Type::Several(_), Value::Text(_)) => {
                self.encode(ty, &Value::List(vec![value.clone()]))
            }
            _ => None,
        }
    }

    /// A type in words, to follow "is" or "needs".
    pub fn describe(&self, ty: Type) -> String {
        match ty {
            Type::Number | Type::Pool(_) => "a number".into(),
            Type::Flag => "true or false".into(),
            Type::Text => "text".into(),
            Type::Duration => "a length of time".into(),
            Type::Option(set) => format!("one of {}", super::listed(self.sets[set].names(), "or")),
            Type::Several(set) => format!(
                "a list of any of {}",
                super::listed(self.sets[set].names(), "and")
            ),
            Type::Entry(list, _) => format!("an entry of `{}`", self.lists[list].name),
        }
    }
}
