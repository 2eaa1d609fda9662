//! A character's sheet, described well enough to be drawn with no knowledge of the game.

use std::sync::Arc;

use harm_dsl::{
    DrawnAs, Value,
    ir::{
        Field, Function, KEY, LEVEL_CELL, Length, Level, List, ListField, ListId, Program,
        RoutineId, TiVec, Timer, Type, Whose, Window,
    },
};
use serde::Serialize;

use crate::{
    character::{Character, Holder},
    lists::{key_field, present_rows},
    named::Named,
    runner::routine_value,
    spellings::may_be_key,
    state::Sheets,
    time::Time,
};

/// Everything about one character at one moment, or about the things that the whole table shares.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Sheet {
    /// The character's name, which may be empty.
    pub name: String,
    /// The character's side, if they are on one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<String>,
    /// The stats, and then the tracks, less any that this character does not have.
    pub fields: Vec<FieldState>,
    /// The lists and ladders of slots.
    pub lists: Vec<ListState>,
    /// The ruleset's named values that take nothing, where they can be worked out.
    pub values: Named,
    /// The windows whose time is running, and will be up one day.
    pub timers: Vec<TimerState>,
}

/// A stat or a track, or one member of a family of them.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FieldState {
    /// Its name, as an expression would spell it.
    pub name: String,
    /// The family that it is a member of.
    pub family: Option<String>,
    /// Whether it is a stat, and not a track.
    pub is_stat: bool,
    /// Its value.
    pub value: Value,
    /// For a number, the least that it can be now.
    pub min: Option<i64>,
    /// For a number, the most that it can be now.
    pub max: Option<i64>,
    /// The length of the row of boxes that its family shares, if it does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_total: Option<i64>,
    /// Whether harm lowers it.
    pub counts_down: bool,
    /// How it is drawn.
    pub drawn_as: DrawnAs,
    /// What each box is called, from the first above `min`.
    pub labels: Vec<String>,
}

impl FieldState {
    /// What its value is called, if the track has labels.
    pub fn label(&self) -> Option<&str> {
        let Value::Number(value) = self.value else {
            return None;
        };
        label(&self.labels, self.min, value)
    }
}

/// What a track's value is called. The first label is for the first box, one above `min`.
pub(crate) fn label(labels: &[String], min: Option<i64>, value: i64) -> Option<&str> {
    let boxes = value.checked_sub(min.unwrap_or(0))?;
    let index = usize::try_from(boxes).ok()?.checked_sub(1)?;
    labels.get(index).map(String::as_str)
}

/// A list, or a ladder of slots.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ListState {
    /// Its name.
    pub name: String,
    /// Its entries' fields. The first field names an entry, and in a ladder the second is `level`.
    pub entries: Vec<Named>,
    /// For a ladder, its levels from the bottom up.
    pub levels: Vec<LevelState>,
}

/// One level of a ladder.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LevelState {
    /// Which level it is.
    pub level: Value,
    /// How many entries it holds, unless that has no limit.
    pub slots: Option<i64>,
}

/// A window whose time is running.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TimerState {
    /// The window's name.
    pub name: String,
    /// The member or entry that this timer is for.
    pub of: Option<Value>,
    /// The time left: a duration, or a count of `unit`.
    pub left: Value,
    /// The unit of story time, if it is not on the clock.
    pub unit: Option<String>,
}

impl Sheet {
    pub(crate) fn of(program: &Program, sheets: Sheets<'_>, holder: Holder) -> Self {
        let character = sheets.get(holder);
        let side = match holder {
            Holder::Character(who) | Holder::AsMade(who) => {
                sheets.state.cast.roster.side_of(who.in_cast())
            }
            Holder::Table => None,
        };
        let decoder = Decoder {
            program,
            sheets,
            holder,
            character,
            lists: character.lists(program).collect(),
        };
        Self {
            name: sheets.state.name_of(holder).into(),
            side: side.map(|side| side.name.clone()),
            fields: decoder.fields(),
            lists: decoder.lists(),
            values: decoder.values(),
            timers: decoder.timers(),
        }
    }
}

/// Turns a character's raw cells into the parts of a [`Sheet`].
struct Decoder<'a> {
    program: &'a Program,
    sheets: Sheets<'a>,
    holder: Holder,
    character: &'a Character,
    /// The cells of each list.
    lists: TiVec<ListId, &'a [i64]>,
}

impl Decoder<'_> {
    fn fields(&self) -> Vec<FieldState> {
        let slots = self.program.slots_of(self.holder.whose());
        slots
            .filter(|(_, field, member)| self.has(field, *member))
            .map(|(_, field, member)| self.field(field, member))
            .collect()
    }

    fn has(&self, field: &Field, member: usize) -> bool {
        field
            .presence
            .and_then(|routine| self.evaluate(routine, member))
            != Some(0)
    }

    fn field(&self, field: &Field, member: usize) -> FieldState {
        let bound = |routine: Option<RoutineId>| match field.ty {
            Type::Number => self.evaluate(routine?, member),
            _ => None,
        };
        FieldState {
            name: self.program.slot_name(field, member),
            family: field.family.map(|_| field.name.clone()),
            is_stat: field.is_stat,
            value: self.decode(field.ty, self.character.cells[field.first + member]),
            min: bound(field.min),
            max: bound(field.max),
            max_total: bound(field.max_total),
            counts_down: field.counts_down,
            drawn_as: field.drawn_as,
            labels: field.labels.clone(),
        }
    }

    fn lists(&self) -> Vec<ListState> {
        let lists = self.program.lists.iter().zip(&self.lists);
        let lists = lists.filter(|(list, _)| list.whose == self.holder.whose());
        lists.map(|(list, cells)| self.list(list, cells)).collect()
    }

    fn list(&self, list: &List, cells: &[i64]) -> ListState {
        let entries = present_rows(list, cells).map(|row| self.entry(list, row));
        let mut levels = vec![];
        for Level { level, room } in &list.levels {
            let level_field = &list.fields[LEVEL_CELL].param;
            levels.push(LevelState {
                level: self.decode(level_field.ty, *level),
                slots: room.and_then(|routine| self.evaluate(routine, 0)),
            });
        }
        ListState {
            name: list.name.clone(),
            entries: entries.collect(),
            levels,
        }
    }

    fn entry(&self, list: &List, row: &[i64]) -> Named {
        list.fields
            .iter()
            .map(|ListField { param, column }| {
                (param.name.clone(), self.decode(param.ty, row[*column]))
            })
            .collect()
    }

    fn values(&self) -> Named {
        let functions = self.program.values.iter();
        functions
            .filter(|function| function.params.is_empty() && function.whose == self.holder.whose())
            .filter_map(|function| Some((function.name.clone(), self.value(function)?)))
            .collect()
    }

    /// A value that is an entry of a list is shown as the entry's name.
    fn value(&self, function: &Function) -> Option<Value> {
        let raw = self.evaluate(function.routine, 0)?;
        match self.program.routines[function.routine].ty {
            Type::Entry(list, _) => self.entry_name(list, raw as usize),
            ty => Some(self.decode(ty, raw)),
        }
    }

    fn entry_name(&self, id: ListId, row: usize) -> Option<Value> {
        let list = &self.program.lists[id];
        let holder = if list.whose == Whose::Table {
            Holder::Table
        } else {
            self.holder
        };
        let cells = self
            .sheets
            .get(holder)
            .lists(self.program)
            .nth(id.position())?;
        let key = cells.get(row * list.width + KEY)?;
        Some(self.decode(key_field(list).ty, *key))
    }

    fn timers(&self) -> Vec<TimerState> {
        let mut running = vec![];
        let windows = self.program.windows.iter();
        for window in windows.filter(|window| window.whose == self.holder.whose()) {
            for (of, cell) in self.timer_cells(window) {
                let left = window
                    .time_left(cell)
                    .filter(|left| *left != Length::FOREVER);
                let Some(left) = left.map(Time::from) else {
                    continue;
                };
                let as_written = window
                    .written_in
                    .and_then(|unit| left.counted_in(unit, self.program));
                let left = as_written.unwrap_or(left);
                running.push(TimerState {
                    name: window.name.clone(),
                    of,
                    left: left.value(),
                    unit: left.unit(self.program).map(String::from),
                });
            }
        }
        running
    }

    /// Each timer of a window, running or not: the member or entry that it is for, and its cell.
    fn timer_cells(&self, window: &Window) -> Vec<(Option<Value>, i64)> {
        let cells = &self.character.cells;
        match window.timer {
            Timer::Slots { first, set: None } => vec![(None, cells[first])],
            Timer::Slots {
                first,
                set: Some(set),
            } => {
                let members = self.program.sets[set].names().map(|name| Some(name.into()));
                members.zip(cells[first..].iter().copied()).collect()
            }
            Timer::Column { list: id, column } => {
                let list = &self.program.lists[id];
                present_rows(list, self.lists[id])
                    .map(|row| (Some(self.decode(key_field(list).ty, row[KEY])), row[column]))
                    .collect()
            }
        }
    }

    fn decode(&self, ty: Type, raw: i64) -> Value {
        self.program.decode(ty, raw, &|key| self.spelling(key))
    }

    /// A value may give a text that is on some other sheet.
    fn spelling(&self, key: i64) -> Option<Arc<str>> {
        let state = self.sheets.state;
        let elsewhere = || {
            let mut others = state
                .character_ids()
                .map(Holder::Character)
                .chain([Holder::Table]);
            others.find_map(|holder| self.sheets.get(holder).spellings.get(key))
        };
        match self.character.spellings.get(key) {
            None if !may_be_key(key) => state.cast.roster.spelling(key),
            None if !self.program.texts.contains_key(&key) => elsewhere(),
            own => own,
        }
    }

    fn evaluate(&self, routine: RoutineId, member: usize) -> Option<i64> {
        routine_value(self.program, self.sheets, self.holder, routine, member)
    }
}
