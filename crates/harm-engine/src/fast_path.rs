//! The short way through an event that is not traced, needs no answer and meets no fault.
//!
//! It runs the same code on the same machine as the [`Driver`](crate::driver::Driver) does, and
//! only leaves out the bookkeeping, so that an ordinary event allocates nothing. It is optimistic:
//! at anything out of the ordinary it gives up with nothing changed, and the event is played again
//! the long way.

use harm_dsl::ir::{EventId, List, Program, Storage, TiVec, Type};

use crate::{
    call::{Call, Omitted},
    character::{CharacterId, Holder, InMachine},
    machine::{Generator, Op, Pause},
    options::PlayOptions,
    runner::{MOST_VARIANTS, Runner, full_fuel},
    seating::{Subject, run_among},
    state::{Sheets, State},
};

const FIRST_OPTION: i64 = 0;

/// One game's machines for untraced events.
#[derive(Debug, Default)]
pub(crate) struct FastPath {
    /// For each event, one for each way that the game has left out its arguments.
    events: TiVec<EventId, Vec<FastEvent>>,
}

impl FastPath {
    /// Tries to apply an event, and gives whether it is done. If not, nothing has changed.
    #[inline]
    pub fn try_apply(
        &mut self,
        who: CharacterId,
        call: &Call,
        program: &Program,
        options: PlayOptions,
        state: &mut State,
    ) -> bool {
        if options.traces || options.asks_rolls {
            return false;
        }
        let event = self.event_for(program, call);
        if event.is_between_characters {
            return event.apply_between_characters(who, call, program, options, state);
        }
        event.load(who, call, program, state);

        let dice = state.dice.clone();
        if !event.run(options, &mut state.dice) {
            state.dice = dice;
            return false;
        }
        event.store(who, call, program, state);
        true
    }

    #[inline]
    fn event_for(&mut self, program: &Program, call: &Call) -> &mut FastEvent {
        let position = match self.find(call) {
            Some(position) => position,
            None => self.add(program, call),
        };
        &mut self.events[call.event][position]
    }

    #[inline]
    fn find(&self, call: &Call) -> Option<usize> {
        let variants = self.events.get(call.event)?;
        variants.iter().position(|own| own.omitted == call.omitted)
    }

    #[cold]
    fn add(&mut self, program: &Program, call: &Call) -> usize {
        self.events.resize_with(program.events.len(), Vec::new);
        let variants = &mut self.events[call.event];
        // Past this many, each new one takes the place of the last.
        variants.truncate(2 * MOST_VARIANTS);
        variants.reserve_exact(1);
        variants.push(FastEvent::new(program, call));
        variants.len() - 1
    }
}

/// A fast path holds nothing of the game, so a copy of a game goes without until it needs it.
impl Clone for FastPath {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// An event's code for calls that leave out certain arguments, and where it can put a text. Where
/// it can put none, no spellings have to be looked after.
#[derive(Debug)]
struct FastEvent {
    omitted: Omitted,
    runner: Runner,
    writes_text_slots: bool,
    writes_text_lists: bool,
    reports_text: bool,
    /// Whether it takes a character, or uses more than its own sheet.
    is_between_characters: bool,
    /// Room for its arguments, once each character has been looked up.
    arguments: Vec<i64>,
}

impl FastEvent {
    fn new(program: &Program, call: &Call) -> Self {
        let writes = &program.routines[call.declaration().routine].summary.writes;
        let writes_text_slots = program
            .field_members()
            .enumerate()
            .any(|(slot, (field, _))| {
                field.ty == Type::Text && writes.contains(&Storage::Slot(slot))
            });
        let writes_text_lists = program
            .lists
            .iter_enumerated()
            .any(|(id, list)| has_text_field(list) && writes.contains(&Storage::List(id)));

        let runner = Runner::for_calls_like(program, call);
        let takes_a_character = call
            .declaration()
            .params
            .iter()
            .any(|param| param.ty == Type::Character);
        Self {
            omitted: call.omitted,
            is_between_characters: takes_a_character
                || runner.code.seating.is_some()
                || runner.code.table.is_some(),
            arguments: vec![],
            runner,
            writes_text_slots,
            writes_text_lists,
            reports_text: program.results.iter().any(|result| result.ty == Type::Text),
        }
    }

    /// Gives whether it is done. A text may come from any of the sheets, so an event that can put one
    /// anywhere is left to the driver.
    #[inline(never)]
    fn apply_between_characters(
        &mut self,
        who: CharacterId,
        call: &Call,
        program: &Program,
        options: PlayOptions,
        state: &mut State,
    ) -> bool {
        let moves_text = self.writes_text_slots || self.writes_text_lists || self.reports_text;
        if moves_text
            || call
                .arguments_among(&state.cast.roster, &mut self.arguments)
                .is_err()
        {
            return false;
        }
        let subject = Subject::Character(who);
        let runner = &mut self.runner;
        runner.load(program, subject, Sheets::of(state), &self.arguments);
        runner.start(full_fuel(program));

        let mut dice = state.dice.clone();
        let Runner { code, machine } = runner;
        loop {
            match run_among(program, code, machine, Sheets::of(state), Some(&mut dice)) {
                Pause::Halt if machine.fuel >= 0 => break,
                Pause::Driver(Op::Ask { .. }) if !options.asks_choices => {
                    machine.resume(code, FIRST_OPTION)
                }
                _ => return false,
            }
        }

        state.dice = dice;
        state.will_change(runner.globals_used());
        state.globals.set_numbers(runner.global_values());
        for (holder, in_machine) in subject.sheets_in(program, &runner.code, &runner.machine) {
            state.edit(holder).store(in_machine);
        }
        true
    }

    /// An event reads no global, so only the sheet and the arguments go in.
    #[inline]
    fn load(&mut self, who: CharacterId, call: &Call, program: &Program, state: &State) {
        let runner = &mut self.runner;
        if let Some(place) = runner.code.sheets.first() {
            state.characters[who.0].load(program, *place, &mut runner.machine);
        }
        for input in &runner.code.inputs {
            runner.machine.set(input.reg, call.arguments[input.index]);
        }
        runner.start(full_fuel(program));
    }

    /// Gives whether it ran to its end.
    #[inline]
    fn run(&mut self, options: PlayOptions, dice: &mut Generator) -> bool {
        let code = &*self.runner.code;
        let machine = &mut self.runner.machine;
        loop {
            match machine.run(code, Some(&mut *dice)) {
                Pause::Halt => return machine.fuel >= 0,
                Pause::Driver(Op::Ask { .. }) if !options.asks_choices => {
                    machine.resume(code, FIRST_OPTION);
                }
                _ => return false,
            }
        }
    }

    /// Writes back the results and the sheet.
    #[inline]
    fn store(&self, who: CharacterId, call: &Call, program: &Program, state: &mut State) {
        state.will_change(self.runner.globals_used());
        let character = &state.characters[who.0];
        let spell = |key| {
            call.spelling(key)
                .or_else(|| program.texts.get(&key).cloned())
        };

        let results = self.runner.global_values();
        if self.reports_text {
            let spell_result = |key| character.spellings.get(key).or_else(|| spell(key));
            state.globals.set_all(results, spell_result);
        } else {
            state.globals.set_numbers(results);
        }

        let Some(place) = self.runner.code.sheets.first() else {
            return;
        };
        let character = state.edit(Holder::Character(who));
        character.store(InMachine::in_registers(
            program,
            *place,
            &self.runner.machine,
        ));
        let lists_may_differ = self.writes_text_lists
            && (character.has_entries(program) || !character.spellings.is_empty());
        if self.writes_text_slots || lists_may_differ {
            character.spellings.update(&character.cells, spell);
        }
    }
}

fn has_text_field(list: &List) -> bool {
    list.fields.iter().any(|field| field.param.ty == Type::Text)
}
