//! A character's sheet, described well enough to be drawn with no knowledge of the game.

use harm_dsl::{
    DrawnAs, Value,
    ir::{DUE, KEY, PRESENT, Program, Timer, Type},
};
use serde::Serialize;

use crate::{Named, character::Character, reading::evaluate};

/// Everything about one character at one moment.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Sheet {
    /// The character's name, which may be empty.
    pub name: String,
    /// The stats, and then the tracks.
    pub fields: Vec<FieldState>,
    /// The lists and ladders of slots.
    pub lists: Vec<ListState>,
    /// The ruleset's named values that take nothing, where they can be worked out.
    pub values: Named,
    /// The windows whose time is running.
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

pub(crate) fn label(labels: &[String], min: Option<i64>, value: i64) -> Option<&str> {
    labels
        .get(usize::try_from(value.checked_sub(min.unwrap_or(0))?.checked_sub(1)?).ok()?)
        .map(String::as_str)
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
    pub(crate) fn of(program: &Program, name: &str, character: &Character) -> Self {
        let decode =
            |ty: Type, raw: i64| program.decode(ty, raw, &|key| character.spellings.get(key));
        let run = |routine: usize, member: usize| evaluate(program, character, routine, member);
        let rows: Vec<Vec<&[i64]>> = Vec::from_iter(
            character
                .lists(program)
                .zip(&program.lists)
                .map(|(cells, list)| {
                    cells
                        .chunks_exact(list.width)
                        .filter(|row| row[PRESENT] != 0)
                        .collect()
                }),
        );
        let fields = program.field_members().map(|(field, member)| {
            let end =
                |routine: Option<usize>| run(routine.filter(|_| field.ty == Type::Number)?, member);
            FieldState {
                name: program.slot_name(field, member),
                family: field.family.map(|_| field.name.clone()),
                is_stat: field.is_stat,
                value: decode(field.ty, character.cells[field.first + member]),
                min: end(field.min),
                max: end(field.max),
                counts_down: field.counts_down,
                drawn_as: field.drawn_as,
                labels: field.labels.clone(),
            }
        });
        let lists = program
            .lists
            .iter()
            .zip(&rows)
            .map(|(list, rows)| ListState {
                name: list.name.clone(),
                entries: rows
                    .iter()
                    .map(|row| {
                        list.fields
                            .iter()
                            .map(|(field, column)| {
                                (field.name.clone(), decode(field.ty, row[*column]))
                            })
                            .collect()
                    })
                    .collect(),
                levels: list
                    .levels
                    .iter()
                    .map(|(level, room)| LevelState {
                        level: decode(list.fields[1].0.ty, *level),
                        slots: room.and_then(|room| run(room, 0)),
                    })
                    .collect(),
            });
        let values = program
            .values
            .iter()
            .filter(|value| value.params.is_empty())
            .filter_map(|value| {
                let raw = run(value.routine, 0)?;
                let shown = match program.routines[value.routine].ty {
                    Type::Entry(list, _) => decode(
                        program.lists[list].fields[0].0.ty,
                        *character
                            .lists(program)
                            .nth(list)?
                            .get(raw as usize * program.lists[list].width + KEY)?,
                    ),
                    ty => decode(ty, raw),
                };
                Some((value.name.clone(), shown))
            });
        let timers = program.windows.iter().flat_map(|window| {
            let each: Vec<(Option<Value>, i64)> = match window.timer {
                Timer::Slots { first, set: None } => vec![(None, character.cells[first])],
                Timer::Slots {
                    first,
                    set: Some(set),
                } => program.sets[set]
                    .names()
                    .zip(&character.cells[first..])
                    .map(|(name, timer)| (Some(name.into()), *timer))
                    .collect(),
                Timer::Column { list, column } => rows[list]
                    .iter()
                    .map(|row| {
                        (
                            Some(decode(program.lists[list].fields[0].0.ty, row[KEY])),
                            row[column],
                        )
                    })
                    .collect(),
            };
            let unit = window
                .clock
                .checked_sub(1)
                .map(|at| &program.story_time[at]);
            let left = move |timer: i64| {
                if unit.is_some() {
                    Value::Number(timer - DUE)
                } else {
                    Value::Duration(timer - DUE)
                }
            };
            each.into_iter()
                .filter(|(_, timer)| *timer >= DUE)
                .map(move |(of, timer)| TimerState {
                    name: window.name.clone(),
                    of,
                    left: left(timer),
                    unit: unit.cloned(),
                })
        });
        Self {
            name: name.into(),
            fields: fields.collect(),
            lists: lists.collect(),
            values: values.collect(),
            timers: timers.collect(),
        }
    }
}
