//! From a game to its save.

use std::sync::Arc;

use harm_dsl::{
    Value,
    ir::{ABSENT, DUE, IDLE, PRESENT, Program, ROUNDS, Timer, Type},
};

use super::{
    Save,
    format::{
        FORMAT, Names, SPENT, Saved, SavedAction, SavedCharacter, SavedEntry, SavedLet, SavedType,
        SavedWaiting,
    },
};
use crate::{Game, action::Action, character::Character};

impl Game {
    /// Everything needed to [`resume`](Self::resume) this game, in this process or another.
    pub fn save(&self) -> Save {
        let (program, state) = (self.ruleset.program(), &self.state);
        let global = |ty, raw| value(program, ty, raw, &|key| state.spellings.get(key));
        let (results, lets) = state.globals[ROUNDS + 1..].split_at(program.results.len());
        let results = program
            .results
            .iter()
            .zip(results)
            .filter(|(_, raw)| **raw != ABSENT);
        let characters = state.scope.characters.iter().zip(&state.characters);
        Save(Saved {
            format: FORMAT,
            ruleset: program.name.clone(),
            notes: [].into(),
            dice: state.dice.to_hex(),
            manner: self.manner,
            characters: characters
                .map(|(name, own)| character(program, name, own))
                .collect(),
            rounds: state.globals[ROUNDS],
            last: results
                .map(|((name, ty), raw)| (name.clone(), global(*ty, *raw)))
                .collect(),
            lets: Names::from_iter(state.scope.lets.iter().zip(lets).map(|((name, ty), raw)| {
                (
                    name.clone(),
                    SavedLet {
                        ty: saved_type(program, *ty),
                        value: global(*ty, *raw),
                    },
                )
            })),
            waiting: self.waiting.as_ref().map(|waiting| SavedWaiting {
                question: waiting.question.name.clone(),
                action: self.saved_action(&waiting.action),
                answers: waiting.answers.clone(),
            }),
        })
    }

    fn saved_action(&self, action: &Action<'_>) -> SavedAction {
        let program = self.ruleset.program();
        match action {
            Action::Event(who, call) => {
                let event = call.described();
                let given = event
                    .params
                    .iter()
                    .zip(&call.arguments)
                    .filter(|(_, raw)| **raw != ABSENT);
                let spell = |key| call.spell(key);
                SavedAction::Event {
                    who: self.state.scope.characters[*who].clone(),
                    name: event.name.clone(),
                    arguments: given
                        .map(|(param, raw)| {
                            (param.name.clone(), value(program, param.ty, *raw, &spell))
                        })
                        .collect(),
                }
            }
            Action::Wait(clock, length) => SavedAction::Wait(time(program, *clock, *length)),
            Action::Lines(lines) => SavedAction::Lines(lines.clone()),
        }
    }
}

/// A duration is kept as its text, so that a save equals itself once written and read.
fn value(program: &Program, ty: Type, raw: i64, spell: &dyn Fn(i64) -> Option<Arc<str>>) -> Value {
    let value = program.decode(ty, raw, spell);
    if ty == Type::Duration {
        Value::Text(value.to_string())
    } else {
        value
    }
}

pub(super) fn saved_type(program: &Program, ty: Type) -> SavedType {
    let options = |set: usize| program.sets[set].names().map(String::from).collect();
    match ty {
        Type::Number | Type::Pool(_) | Type::Entry(..) => SavedType::Number,
        Type::Flag => SavedType::Flag,
        Type::Text => SavedType::Text,
        Type::Duration => SavedType::Duration,
        Type::Option(set) => SavedType::OneOf(options(set)),
        Type::Several(set) => SavedType::SeveralOf(options(set)),
    }
}

/// A length of time on one clock.
fn time(program: &Program, clock: usize, length: i64) -> String {
    match clock.checked_sub(1) {
        Some(unit) => format!("{length} {}", program.story_time[unit]),
        None => Value::Duration(length).to_string(),
    }
}

/// Where a timer is held, as a slot or as a list's column.
pub(super) struct TimerAt {
    pub name: String,
    pub clock: usize,
    pub at: usize,
}

/// The timers of each entry of a list, or else those of the sheet itself.
pub(super) fn timers_of(program: &Program, list: Option<usize>) -> Vec<TimerAt> {
    let mut timers = vec![];
    for window in &program.windows {
        let mut add = |name: String, at: usize| {
            timers.push(TimerAt {
                name,
                clock: window.clock,
                at,
            })
        };
        match (window.timer, list) {
            (Timer::Slots { first, set: None }, None) => add(window.name.clone(), first),
            (
                Timer::Slots {
                    first,
                    set: Some(set),
                },
                None,
            ) => (program.sets[set].names().zip(first..))
                .for_each(|(member, at)| add(format!("{}[{member}]", window.name), at)),
            (Timer::Column { list: own, column }, Some(list)) if own == list => {
                add(window.name.clone(), column)
            }
            _ => {}
        }
    }
    timers
}

fn character(program: &Program, name: &str, character: &Character) -> SavedCharacter {
    let value = |ty, raw| value(program, ty, raw, &|key| character.spellings.get(key));
    let timers = |list: Option<usize>, cells: &[i64]| {
        Names::from_iter(
            timers_of(program, list)
                .into_iter()
                .filter(|timer| cells[timer.at] != IDLE)
                .map(|timer| {
                    let left = cells[timer.at] - DUE;
                    (
                        timer.name,
                        if left < 0 {
                            SPENT.into()
                        } else {
                            time(program, timer.clock, left)
                        },
                    )
                }),
        )
    };
    let fields = program.field_members().zip(&character.cells);
    let lists = program
        .lists
        .iter()
        .zip(character.lists(program))
        .enumerate()
        .map(|(at, (list, cells))| {
            let entries = cells
                .chunks_exact(list.width)
                .filter(|row| row[PRESENT] != 0)
                .map(|row| SavedEntry {
                    fields: list
                        .fields
                        .iter()
                        .map(|(field, at)| (field.name.clone(), value(field.ty, row[*at])))
                        .collect(),
                    timers: timers(Some(at), row),
                });
            (list.name.clone(), entries.collect())
        });
    SavedCharacter {
        name: name.into(),
        fields: fields
            .map(|((field, member), raw)| (program.slot_name(field, member), value(field.ty, *raw)))
            .collect(),
        lists: lists.collect(),
        timers: timers(None, &character.cells),
    }
}
