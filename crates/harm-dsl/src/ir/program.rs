//! A lowered ruleset: the layout of its sheet, its names, and its routines.

use std::{ops::Range, sync::Arc};

use super::{
    ABSENT, CellId, ClockId, Compiled, DUE, EventId, FieldId, Length, ListId, Node, OptionSet,
    Param, Part, PartId, Place, PoolId, Question, QuestionId, ROUNDS, ReportedValue, ResultId,
    RoutineId, SetId, Setting, SettingId, Sources, Span, Storage, StoryUnit, Summary, Texts, TiVec,
    Type, ValueId, VariableId, WindowId, fold, key,
};
use crate::{
    dice::Dice,
    limits::Limits,
    model::{self, DrawnAs, NOBODY, Owner, Whose},
    value::Value,
};

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub name: String,
    /// The name of the source that was asked for, and not of one that it extends.
    pub origin: String,
    pub about: Option<String>,
    pub credit: Option<String>,
    pub sources: Sources,
    pub limits: Limits,

    // What it has.
    pub texts: Texts,
    pub sets: TiVec<SetId, OptionSet>,
    pub settings: TiVec<SettingId, Setting>,
    pub values: TiVec<ValueId, Function>,
    pub events: TiVec<EventId, Event>,
    /// The units of story time. Clock 0 is real time, and clock `n` is unit `n - 1`.
    pub story_time: Vec<StoryUnit>,
    pub questions: TiVec<QuestionId, Question>,
    pub results: TiVec<ResultId, ReportedValue>,
    pub parts: TiVec<PartId, Part>,

    // The layout of a sheet. The table has a sheet too, laid out alike. Each uses its own parts.
    pub fields: TiVec<FieldId, Field>,
    pub lists: TiVec<ListId, List>,
    pub windows: TiVec<WindowId, Window>,
    /// The fields' slots come first, and the timers' after them. Any others are 0 between events.
    pub field_slots: usize,
    pub slots: usize,
    /// By slot.
    pub slot_owners: Vec<Whose>,
    /// The slots in which an event keeps track of the characters whom it has touched.
    pub settling_slots: Range<usize>,

    // What it does.
    pub routines: TiVec<RoutineId, Routine>,
    pub character: SheetRoutines,
    /// `None` if nothing is shared.
    pub table: Option<SheetRoutines>,

    /// Puts a character back as they were made.
    pub remake: RoutineId,
    /// For after someone leaves: whatever held them becomes nobody, on every sheet.
    pub forget_departed: RoutineId,
    /// For each clock, a routine that takes a length of time and passes it for all in step. It is
    /// empty unless one sheet's windows can change another sheet, or the table has windows.
    pub waits_in_step: TiVec<ClockId, RoutineId>,
    /// For each pool, whether a rule reads its faces.
    pub pools: TiVec<PoolId, bool>,
    /// The span of each loop in which a `Several` tries its sets.
    pub set_searches: Vec<Span>,
    pub compiled: Compiled,
}

/// The routines that look after a character's sheet, or the table's.
#[derive(Clone, Debug, Default)]
pub struct SheetRoutines {
    /// Takes each field slot's starting value, or absent.
    pub create: RoutineId,
    /// Takes each field slot's new value, or absent to leave it.
    pub correct: RoutineId,
    /// For a saved sheet: takes what `create` does, and holds each value in its range.
    pub refit_fields: RoutineId,
    /// For a saved sheet: fills the lists' absent cells, and sets the timers going.
    pub refit_lists: RoutineId,
    pub clocks: TiVec<ClockId, Clock>,
    /// Opens every window that is due.
    pub open_windows: RoutineId,
    /// Traces the timers that a wait on the clock leaves standing, if there can be any.
    pub warn_of_standing: Option<RoutineId>,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub whose: Whose,
    pub name: String,
    pub about: Option<String>,
    pub is_stat: bool,
    pub ty: Type,
    /// The first of its `len` slots.
    pub first: usize,
    pub len: usize,
    /// For a family, the set of its members.
    pub family: Option<SetId>,
    /// Whether each member goes by its own name.
    pub names_members: bool,
    pub counts_down: bool,
    pub labels: Vec<String>,
    pub drawn_as: DrawnAs,
    /// Each takes the member.
    pub min: Option<RoutineId>,
    pub max: Option<RoutineId>,
    /// Gives the length of the row of boxes that its members share.
    pub max_total: Option<RoutineId>,
    /// Takes a member, and gives whether the character has it.
    pub presence: Option<RoutineId>,
}

#[derive(Clone, Debug)]
pub struct List {
    pub whose: Whose,
    pub name: String,
    pub about: Option<String>,
    /// The key, and then the other fields.
    pub fields: TiVec<CellId, ListField>,
    /// How many columns a row has, timers and all.
    pub width: usize,
    /// For a ladder of slots, its levels from the bottom up.
    pub levels: Vec<Level>,
}

#[derive(Clone, Debug)]
pub struct ListField {
    pub param: Param,
    pub column: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Level {
    pub level: i64,
    /// Gives how many entries it holds, unless it holds any number.
    pub room: Option<RoutineId>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub about: Option<String>,
    pub params: Vec<Param>,
    /// The table's, if it reads shared things and nothing of its own character's.
    pub whose: Whose,
    pub routine: RoutineId,
}

#[derive(Clone, Debug)]
pub struct Event {
    pub name: String,
    pub about: Option<String>,
    pub params: Vec<Param>,
    /// Takes each argument, or absent, and plays the whole event.
    pub routine: RoutineId,
    /// Refuses if the event would be refused whatever its arguments.
    pub gate: RoutineId,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Window {
    pub whose: Whose,
    pub name: String,
    /// The clock that its timers count on. With none, each holds a `Time`.
    pub clock: Option<ClockId>,
    /// The unit of story time that it is written in, if that is tied to the real clock.
    pub written_in: Option<ClockId>,
    pub timer: Timer,
    /// The columns of its own entry that say how long a timer is to run.
    pub length_columns: Vec<usize>,
    pub part: PartId,
}

#[derive(Clone, Copy, Debug)]
pub enum Timer {
    /// One slot, or one for each member of a set.
    Slots { first: usize, set: Option<SetId> },
    /// One for each entry of a list.
    Column { list: ListId, column: usize },
}

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// Gives the time until a window is due, or the largest number.
    pub next: RoutineId,
    /// Takes a length of time off each running timer.
    pub elapse: RoutineId,
    /// Tells the timers that count whole units that one has begun.
    pub begin: RoutineId,
}

#[derive(Clone, Debug)]
pub struct Routine {
    /// How many locals it needs. The arguments fill the first of them.
    pub locals: usize,
    pub body: Node,
    pub ty: Type,
    pub summary: Summary,
}

impl Window {
    /// The time that is left on a timer whose cell holds this, if it is running.
    pub fn time_left(&self, cell: i64) -> Option<Length> {
        (cell >= DUE).then(|| match self.clock {
            Some(clock) => Length::on(clock, cell - DUE),
            None => Length::from_raw(cell - DUE),
        })
    }

    /// The cell of a timer that has this much left, if the window can count that.
    pub fn cell_for(&self, left: Length) -> Option<i64> {
        let held = match self.clock {
            Some(clock) => (clock == left.clock).then(|| left.ends())?,
            None => left.raw()?,
        };
        held.checked_add(DUE)
    }
}

impl Field {
    pub fn place(&self, member: impl Into<Node>) -> Place {
        if self.family.is_none() {
            return Place::Slot(self.first);
        }
        match member.into() {
            Node::Const(position) => Place::Slot(self.first + position as usize),
            member => Place::Member {
                first: self.first,
                len: self.len,
                index: Box::new(member),
            },
        }
    }
}

impl Program {
    pub fn event(&self, name: &str) -> Option<EventId> {
        let name = fold(name);
        self.events.position(|event| fold(&event.name) == name)
    }

    pub fn question(&self, name: &str) -> Option<QuestionId> {
        let name = fold(name);
        self.questions.position(|question| question.key == name)
    }

    /// Who makes a choice. The GM makes a player's too, for a character on a side of theirs.
    pub fn owner_of(&self, choice: QuestionId, is_played_by_gm: bool) -> Owner {
        match self.questions[choice].owner.unwrap_or(Owner::Player) {
            Owner::Player if is_played_by_gm => Owner::Gm,
            owner => owner,
        }
    }

    /// The clock of a unit of story time, in the singular or the plural.
    pub fn clock(&self, unit: &str) -> Option<ClockId> {
        model::clock_among(&self.story_time, unit)
    }

    /// The unit of story time that a clock counts, unless it is real time.
    pub fn unit_of(&self, clock: ClockId) -> Option<&str> {
        Some(&model::unit_of(&self.story_time, clock)?.name)
    }

    #[inline]
    pub fn is_shared(&self, storage: Storage) -> bool {
        let whose = match storage {
            Storage::Slot(slot) => self.slot_owners[slot],
            Storage::List(list) => self.lists[list].whose,
        };
        whose == Whose::Table
    }

    /// Every part of a character's sheet, or of the table's.
    pub fn storage_of(&self, whose: Whose) -> impl Iterator<Item = Storage> {
        let slots = (0..self.slots).map(Storage::Slot);
        let all = slots.chain(self.lists.keys().map(Storage::List));
        all.filter(move |storage| self.is_shared(*storage) == (whose == Whose::Table))
    }

    /// The table's are a character's if nothing is shared.
    pub fn routines_for(&self, whose: Whose) -> &SheetRoutines {
        match (whose, &self.table) {
            (Whose::Table, Some(table)) => table,
            _ => &self.character,
        }
    }

    /// The global that holds one of the latest event's results.
    pub fn global_of_result(&self, result: ResultId) -> usize {
        ROUNDS + 1 + usize::from(result)
    }

    /// The global that holds one of a scenario's `let`s.
    pub fn global_of_variable(&self, variable: VariableId) -> usize {
        ROUNDS + 1 + self.results.len() + usize::from(variable)
    }

    /// What a slot is called on a `character` line.
    pub fn slot_name(&self, field: &Field, member: usize) -> String {
        match field.family {
            Some(set) => self.sets[set].name_in_family(member, &field.name, field.names_members),
            None => field.name.clone(),
        }
    }

    /// Each field slot in order, as its field and member.
    pub fn field_members(&self) -> impl Iterator<Item = (&Field, usize)> {
        let fields = self.fields.iter();
        fields.flat_map(|field| (0..field.len).map(move |member| (field, member)))
    }

    /// The field slots of a character's sheet, or of the table's, each with its field and member.
    pub fn slots_of(&self, whose: Whose) -> impl Iterator<Item = (usize, &Field, usize)> {
        let own = self
            .field_members()
            .filter(move |(field, _)| field.whose == whose);
        own.map(|(field, member)| (field.first + member, field, member))
    }

    /// `spell` gives the text of a key that is not the ruleset's own, and the name of a character.
    pub fn decode(&self, ty: Type, raw: i64, spell: &dyn Fn(i64) -> Option<Arc<str>>) -> Value {
        let spell = |key| spell(key).or_else(|| self.texts.get(&key).cloned());
        model::decode(ty, raw, &self.sets, &self.story_time, spell)
    }

    /// The raw form of a host's value, if it is of this type. Only a [`Roster`](super::Roster) knows
    /// a character by name.
    pub fn encode(&self, ty: Type, value: &Value) -> Option<i64> {
        let raw = match (ty, value) {
            (Type::Number, Value::Number(number)) => *number,
            (Type::Flag, Value::Flag(flag)) => (*flag).into(),
            (Type::Duration, _) => value.seconds()?,
            (Type::Time, Value::Number(0)) => 0,
            (Type::Time, _) => Length::read(value, &self.story_time)?.raw()?,
            (Type::Dice, Value::Dice(dice)) => dice.raw(),
            (Type::Dice, Value::Text(text)) => Dice::read(text).ok()?.raw(),
            (Type::Dice, Value::Number(fixed)) => Dice::of(&[], *fixed)?.raw(),
            (Type::Text, Value::Text(text)) => key(text),
            (Type::Character, Value::Nobody) => NOBODY,
            (Type::Option(set), Value::Text(name)) => self.sets[set].position(name)? as i64,
            (Type::Several(set), Value::List(options)) => self.encode_several(set, options)?,
            (Type::Several(set), Value::Text(_)) => {
                self.encode_several(set, std::slice::from_ref(value))?
            }
            _ => return None,
        };
        (raw != ABSENT).then_some(raw)
    }

    fn encode_several(&self, id: SetId, options: &[Value]) -> Option<i64> {
        let set = &self.sets[id];
        let mut counts = 0;
        for option in options {
            let weight = set.weight(self.encode(Type::Option(id), option)? as usize);
            let copies = counts / weight % set.base();
            if copies + 1 >= set.base() {
                return None;
            }
            counts += weight;
        }
        Some(counts)
    }

    /// A type in words, to follow "is" or "needs".
    pub fn describe(&self, ty: Type) -> String {
        model::describe(ty, &self.sets, |list| &self.lists[list].name)
    }
}
