//! The short way through an event that is not traced, needs no answer and meets no fault.
//!
//! It runs the same code on the same machine as the [`Driver`](crate::driver::Driver) does, and
//! only leaves out the bookkeeping, so that an ordinary event allocates nothing. It is optimistic:
//! at anything out of the ordinary it gives up with nothing changed, and the event is played again
//! the long way.

use harm_dsl::ir::{EventId, List, Program, Storage, TiVec, Type};

use crate::{
    call::{Call, Omitted},
    character::CharacterId,
    machine::{Generator, Op, Pause},
    options::PlayOptions,
    runner::{MOST_VARIANTS, Runner, full_fuel},
    state::State,
};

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

        Self {
            omitted: call.omitted,
            runner: Runner::for_calls_like(program, call),
            writes_text_slots,
            writes_text_lists,
            reports_text: program.results.iter().any(|result| result.ty == Type::Text),
        }
    }

    /// An event reads no global, so only the sheet and the arguments go in.
    #[inline]
    fn load(&mut self, who: CharacterId, call: &Call, program: &Program, state: &mut State) {
        let runner = &mut self.runner;
        state.will_change(std::iter::once(who), runner.globals_used());
        if let Some(place) = runner.code.sheets.first() {
            state.characters[who.0].load(program, *place, &mut runner.machine);
        }
        runner.load_inputs(&call.arguments);
        runner.start(full_fuel(program));
    }

    /// Gives whether it ran to its end.
    #[inline]
    fn run(&mut self, options: PlayOptions, dice: &mut Generator) -> bool {
        const FIRST_OPTION: i64 = 0;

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
        let character = &mut state.characters[who.0];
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
        character.store(program, *place, &self.runner.machine);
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
