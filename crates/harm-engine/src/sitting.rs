//! Drives the machine through one action: rolls its dice, feeds it answers, and keeps its trace.

use std::sync::Arc;

use harm_dsl::{
    Error, Owner, Value,
    ir::{
        ABSENT, Ask, OFFER_GROUP, OFFER_LABEL, OFFER_WIDTH, Program, Reading, Sources, StopKind,
        Type, fold, key, listed,
    },
};
use rustc_hash::FxHashMap;

use crate::{
    Asking, Offer, Question, Sheet, Step,
    character::{Character, LEAST_KEY},
    game::{Manner, State},
    machine::{Code, Dice, Fault, Machine, Op, Pause, Speller},
    question::Answered,
    runners::{Lines, Runner},
    trace::Recorder,
};

/// What stopping to record counts for, in steps.
const TRACE_STEPS: i64 = 16;

/// Why an action is not done.
pub(crate) enum Halt {
    /// The rule's reason and, on a line, the error that it is in a scenario.
    Refused(String, Option<Error>),
    /// With every answer so far.
    Asked(Box<Question>, Vec<Answered>),
    Failed(Error),
    /// There is a question, and the action must be played again with a trace.
    MustExplain,
}

impl Halt {
    pub fn into_error(self) -> Error {
        match self {
            Self::Refused(_, Some(error)) | Self::Failed(error) => error,
            Self::Refused(reason, None) => Error::plain(reason, None),
            Self::Asked(..) | Self::MustExplain => {
                Error::plain("there is nobody here to answer a question", None)
            }
        }
    }
}

pub(crate) struct Sitting<'a> {
    pub program: &'a Program,
    pub traced: bool,
    /// The name of a character that is being made.
    pub newcomer: Option<String>,
    pub recorder: Recorder,
    manner: Manner,
    given: &'a [Answered],
    /// The answers so far, kept only if a question could need them.
    answers: Vec<Answered>,
    pub fuel: i64,
    pub lines: Lines,
}

/// Why driving stopped short.
enum Stopped {
    Fault(Fault),
    Question,
    Mismatch(Error),
}

impl<'a> Sitting<'a> {
    pub fn new(program: &'a Program, manner: Manner, traced: bool, given: &'a [Answered]) -> Self {
        let fuel = i64::try_from(program.limits.scenario_steps).unwrap_or(i64::MAX);
        Self {
            program,
            traced,
            newcomer: None,
            recorder: Recorder::default(),
            manner,
            given,
            answers: vec![],
            fuel,
            lines: Lines::default(),
        }
    }

    pub fn into_steps(self) -> Vec<Step> {
        self.recorder.into_steps(true)
    }

    /// Notes the start of a host's wait, or how far it has come.
    pub fn mark_wait(&mut self, clock: usize, time: i64, starts: bool) {
        if self.traced {
            self.recorder.mark_wait(self.program, clock, time, starts);
        }
    }

    /// Runs code on the game's state, which changes only if it ends well, the dice aside.
    /// `subject` is the character that the code calls 0.
    pub fn run(
        &mut self,
        runner: &mut Runner,
        state: &mut State,
        subject: Option<usize>,
        inputs: &[i64],
        sources: &Sources,
        spell: &dyn Fn(i64) -> Option<Arc<str>>,
    ) -> Result<i64, Halt> {
        let (program, code, machine) = (self.program, &*runner.code, &mut runner.machine);
        let actual = |who: usize| subject.unwrap_or(who);
        state.will_change(
            code.sheets.iter().map(|at| actual(at.who)),
            code.globals.iter().map(|(global, _)| *global),
        );
        let State {
            scope,
            characters,
            globals,
            spellings,
            dice,
            ..
        } = state;
        code.sheets
            .iter()
            .for_each(|at| characters[actual(at.who)].load(program, *at, machine));
        code.globals
            .iter()
            .for_each(|(global, reg)| machine.memory[*reg as usize] = globals[*global]);
        code.inputs
            .iter()
            .for_each(|(input, reg)| machine.memory[*reg as usize] = inputs[*input]);
        machine.start(code, 0, self.fuel - code.ops.len() as i64);
        let on_sheets = |key| {
            code.sheets
                .iter()
                .find_map(|at| characters[actual(at.who)].spellings.get(key))
        };
        let any_spelling = |key| {
            on_sheets(key)
                .or_else(|| spell(key))
                .or_else(|| spellings.get(key))
        };
        let speller = Speller {
            program,
            sources,
            spell: &any_spelling,
        };
        let mut driven = self.drive(code, machine, dice, speller);
        self.fuel = machine.fuel;
        let name_of = |who: usize| {
            scope
                .characters
                .get(actual(who))
                .or(self.newcomer.as_ref())
                .map_or("", String::as_str)
        };
        let faulted = matches!(driven, Err(Stopped::Fault(_)));
        if self.traced
            && let Err(at) = self.recorder.explain(code, speller, &name_of, faulted)
            && !faulted
        {
            (machine.at, driven) = (at, Err(Stopped::Fault(Fault::TraceLength)));
        }
        match driven {
            Ok(()) => {}
            Err(Stopped::Mismatch(error)) => return Err(Halt::Failed(error)),
            Err(Stopped::Fault(fault)) => {
                let error = || speller.error(code, machine, fault);
                return Err(match speller.stop(code, machine) {
                    Some((StopKind::Refusal, reason)) if code.sites[machine.at].in_event => {
                        Halt::Refused(reason, subject.is_none().then(error))
                    }
                    _ => Halt::Failed(error()),
                });
            }
            Err(Stopped::Question) if !self.traced => return Err(Halt::MustExplain),
            Err(Stopped::Question) => {
                let who = code.sites[machine.at].who.unwrap_or(0) as usize;
                let mut character: Character = characters[actual(who)].clone();
                code.sheets
                    .iter()
                    .filter(|at| at.who == who)
                    .for_each(|at| character.store(program, *at, machine));
                character.spellings.update(&character.cells, any_spelling);
                let sheet = Sheet::of(program, name_of(who), &character);
                let question = question(
                    code,
                    machine,
                    speller,
                    std::mem::take(&mut self.recorder).into_steps(false),
                    sheet,
                );
                return Err(question.map_or(Halt::MustExplain, |question| {
                    Halt::Asked(Box::new(question), std::mem::take(&mut self.answers))
                }));
            }
        }
        // A line can pass a text between sheets and `let`s, so all are looked up before any is dropped.
        let mut met: FxHashMap<i64, Arc<str>> = FxHashMap::default();
        if subject.is_none() {
            // The first sheet that has a text spells it, so they are taken from the last.
            for at in code.sheets.iter().rev() {
                met.extend(characters[at.who].spellings.0.iter().cloned());
            }
            for &key in machine
                .memory
                .iter()
                .chain(machine.lists.iter().flatten())
                .filter(|cell| **cell >= LEAST_KEY)
            {
                if !met.contains_key(&key)
                    && let Some(text) = spell(key).or_else(|| spellings.get(key))
                {
                    met.insert(key, text);
                }
            }
        }
        // The ruleset's own texts are noted too, so that a text keeps its first spelling, saved or not.
        let spell = |key| {
            met.get(&key)
                .cloned()
                .or_else(|| spell(key))
                .or_else(|| program.texts.get(&key).cloned())
        };
        let values = code
            .globals
            .iter()
            .map(|(global, reg)| (*global, machine.memory[*reg as usize]));
        spellings.assign(globals, values, |key| on_sheets(key).or_else(|| spell(key)));
        for at in &code.sheets {
            let character = &mut characters[actual(at.who)];
            character.store(program, *at, machine);
            character.spellings.update(&character.cells, spell);
            self.fuel -= character.spellings.effort(&character.cells);
        }
        Ok(machine.memory[code.outputs[0] as usize])
    }

    fn drive(
        &mut self,
        code: &Code,
        machine: &mut Machine,
        dice: &mut Dice,
        speller: Speller<'_>,
    ) -> Result<(), Stopped> {
        let hears_rolls = self.traced || self.manner.asks_rolls;
        loop {
            match machine.run(code, Some(&mut *dice).filter(|_| !hears_rolls)) {
                Pause::Halt if machine.fuel < 0 => return Err(Stopped::Fault(Fault::Steps)),
                Pause::Halt => return Ok(()),
                Pause::Fault(fault) => return Err(Stopped::Fault(fault)),
                Pause::Driver(Op::Roll { roll, .. }) => self.roll(code, machine, dice, roll)?,
                Pause::Driver(Op::Uniform { count, .. }) => machine.resume(
                    code,
                    dice.below(machine.memory[count as usize] as u64) as i64,
                ),
                Pause::Driver(Op::Ask { ask, offers, .. }) => {
                    let row = self.choose(
                        &code.asks[ask as usize],
                        &machine.lists[offers as usize],
                        speller,
                    )?;
                    machine.resume(code, row as i64);
                }
                Pause::Driver(Op::Trace { trace }) => {
                    machine.fuel -= TRACE_STEPS;
                    self.recorder
                        .record(self.program, code, machine, trace)
                        .map_err(Stopped::Fault)?;
                    machine.resume(code, 0);
                }
                Pause::Driver(_) => machine.resume(code, 0),
            }
        }
    }

    fn can_be_asked(&self) -> bool {
        self.traced && (self.manner.asks_choices || self.manner.asks_rolls)
    }

    /// The next answer that was given beforehand, which must be to this question.
    fn next_given(&mut self, question: usize) -> Result<Option<&'a Answered>, Stopped> {
        let Some((first, rest)) = self.given.split_first() else {
            return Ok(None);
        };
        let name = &self.program.questions[question].name;
        if fold(&first.name) != fold(name) {
            return Err(Stopped::Mismatch(Error::plain(
                format!(
                    "the rules now ask `{name}` where `{}` was answered",
                    first.name
                ),
                None,
            )));
        }
        self.given = rest;
        Ok(Some(first))
    }

    fn roll(
        &mut self,
        code: &Code,
        machine: &mut Machine,
        dice: &mut Dice,
        roll: u32,
    ) -> Result<(), Stopped> {
        let Some(question) = code.rolls[roll as usize].roll.question else {
            return machine.roll(code, roll, dice).map_err(Stopped::Fault);
        };
        let given = self.next_given(question)?;
        if given.is_none() && self.manner.asks_rolls {
            return Err(Stopped::Question);
        }
        let rolled = given.is_none_or(|given| given.rolled);
        if rolled {
            machine.throw(code, roll).roll(dice, &mut machine.faces);
        }
        let name = &self.program.questions[question].name;
        let number = |value: &Value| {
            if let Value::Number(number) = value {
                Some(*number).filter(|number| *number != ABSENT)
            } else {
                None
            }
        };
        match given
            .map(|given| &given.value)
            .filter(|value| !rolled || **value != Value::List(vec![]))
        {
            None => machine.land(code, roll),
            Some(Value::List(faces))
                if let Some(faces) = faces.iter().map(number).collect::<Option<Vec<_>>>() =>
            {
                machine.give(code, roll, ABSENT, &faces)
            }
            Some(total) if let Some(total) = number(total) => machine.give(code, roll, total, &[]),
            Some(other) => {
                return Err(Stopped::Mismatch(Error::plain(
                    format!("`{name}` cannot be {}", other.literal()),
                    Some("give a total, or a list of faces".into()),
                )));
            }
        }
        .map_err(Stopped::Fault)?;
        if self.can_be_asked() {
            let faces = || {
                Value::List(
                    machine
                        .faces
                        .iter()
                        .map(|face| Value::Number(*face))
                        .collect(),
                )
            };
            let value = given
                .filter(|_| !rolled)
                .map_or_else(faces, |given| given.value.clone());
            self.answers.push(Answered {
                name: name.clone(),
                value,
                position: None,
                rolled,
            });
        }
        Ok(())
    }

    fn choose(
        &mut self,
        ask: &Ask,
        offers: &[i64],
        speller: Speller<'_>,
    ) -> Result<usize, Stopped> {
        let Some(given) = self.next_given(ask.question)? else {
            if self.manner.asks_choices {
                return Err(Stopped::Question);
            }
            if self.can_be_asked() {
                let value = speller.offers(ask, &offers[..OFFER_WIDTH]).swap_remove(0);
                self.answers.push(Answered {
                    name: self.program.questions[ask.question].name.clone(),
                    value,
                    position: Some(0),
                    rolled: false,
                });
            }
            return Ok(0);
        };
        let question = &self.program.questions[ask.question];
        let is_meant = |offer: &[i64]| {
            let (group, label) = (&ask.groups[offer[OFFER_GROUP] as usize], offer[OFFER_LABEL]);
            let is_alias = || matches!(&given.value, Value::Text(text) if !group.free_text && question.names.contains(&(key(text), label)));
            self.program.encode(group.label, &given.value) == Some(label)
                || group.label == Type::Text && is_alias()
        };
        let rows: Vec<&[i64]> = offers.chunks_exact(OFFER_WIDTH).collect();
        let row = given
            .position
            .filter(|at| rows.get(*at).is_some_and(|offer| is_meant(offer)))
            .or_else(|| rows.iter().position(|offer| is_meant(offer)));
        let row = row.ok_or_else(|| {
            let offered = listed(
                speller.offers(ask, offers).iter().map(Value::to_string),
                "or",
            );
            Stopped::Mismatch(Error::plain(
                format!(
                    "`{}` is not among the options that `{}` offers now",
                    given.value, question.name
                ),
                Some(format!("answer {offered}")),
            ))
        })?;
        self.answers.push(Answered {
            position: Some(row),
            ..given.clone()
        });
        Ok(row)
    }
}

/// The question that the machine stands at.
fn question(
    code: &Code,
    machine: &Machine,
    speller: Speller<'_>,
    trace: Vec<Step>,
    sheet: Sheet,
) -> Option<Question> {
    let program = speller.program;
    let (question, asking) = match code.ops[machine.at] {
        Op::Roll { roll, .. } => {
            let throw = machine.throw(code, roll);
            let (faces_only, success_on) = (
                matches!(throw.reading, Reading::Faces(_)),
                (throw.reading == Reading::Successes).then_some(throw.threshold),
            );
            (
                code.rolls[roll as usize].roll.question?,
                Asking::Roll {
                    dice: throw.notation(),
                    faces_only,
                    success_on,
                },
            )
        }
        Op::Ask { ask, offers, .. } => {
            let (ask, offers) = (&code.asks[ask as usize], &machine.lists[offers as usize]);
            let offer = |(value, row): (Value, &[i64])| Offer {
                value,
                about: offer_about(program, ask, row),
            };
            let options = speller
                .offers(ask, offers)
                .into_iter()
                .zip(offers.chunks_exact(OFFER_WIDTH))
                .map(offer)
                .collect();
            (
                ask.question,
                Asking::Choice {
                    owner: program.questions[ask.question]
                        .owner
                        .unwrap_or(Owner::Player),
                    options,
                },
            )
        }
        _ => return None,
    };
    let question = &program.questions[question];
    Some(Question {
        name: question.name.clone(),
        about: question.about.clone(),
        asking,
        trace,
        sheet,
    })
}

/// What one row of the offers means: its table row's words, or else its option's.
pub(crate) fn offer_about(program: &Program, ask: &Ask, offer: &[i64]) -> Option<String> {
    let group = &ask.groups[offer[OFFER_GROUP] as usize];
    let own = if let Type::Option(set) = group.label {
        program.sets[set].members[offer[OFFER_LABEL] as usize]
            .about
            .as_ref()
    } else {
        None
    };
    own.or(group.about.as_ref()).cloned()
}
