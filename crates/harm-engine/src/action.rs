//! Events, waits and lines as transactions.
//!
//! A waiting action is only the action and its answers so far. To go on, it is played again from
//! the start with those answers, so there is no paused machine to save.

use std::{borrow::Cow, cmp::Reverse, collections::BinaryHeap};

use harm_dsl::{
    Error, Source, Value,
    ir::{ABSENT, Addition, Node, Script, Statement, fold, suggest},
};

use crate::{
    Call, CharacterId, Game, Outcome, Report,
    call::{encode, spelling},
    character::Character,
    game::{Manner, State, Waiting},
    machine::Purpose,
    question::Answered,
    runners::{Runner, Runners, Task},
    sitting::{Halt, Sitting},
};

/// Compiling an ordinary line is free. Past that, each unit of effort counts for this many steps.
const FREE_EFFORT: usize = 20_000;
const EFFORT_STEPS: i64 = 60;

#[derive(Clone, Debug)]
pub(crate) enum Action<'a> {
    Event(usize, Cow<'a, Call>),
    /// The clock, and how long.
    Wait(usize, i64),
    Lines(String),
}

impl Game {
    pub(crate) fn perform(
        &mut self,
        action: &Action<'_>,
        answers: Vec<Answered>,
    ) -> Result<Outcome<'_>, Error> {
        let mut traced = self.manner.traces || !answers.is_empty();
        let ended = loop {
            let dice = self.state.dice.clone();
            let mut sitting = Sitting::new(self.ruleset.program(), self.manner, traced, &answers);
            let ended = sitting.act(action, &mut self.state, &mut self.runners);
            if ended.is_err() {
                self.state.dice = dice;
            }
            match ended {
                // A question carries the trace and the sheet, which plain code does not keep.
                Err(Halt::MustExplain) => traced = true,
                Ok(has_event) if self.manner.traces => break Ok((sitting.into_steps(), has_event)),
                ended => break ended.map(|has_event| (vec![], has_event)),
            }
        };
        match ended {
            Ok((trace, has_results)) => {
                (self.waiting, self.trace) = (None, trace);
                Ok(Outcome::Done(Report {
                    game: self,
                    has_results,
                }))
            }
            Err(Halt::Refused(reason, _)) => {
                self.waiting = None;
                Ok(Outcome::Refused(reason))
            }
            Err(Halt::Asked(question, answers)) => {
                let action = match action {
                    Action::Event(who, call) => Action::Event(*who, Cow::Owned(Call::clone(call))),
                    Action::Wait(clock, length) => Action::Wait(*clock, *length),
                    Action::Lines(lines) => Action::Lines(lines.clone()),
                };
                self.waiting = Some(Waiting {
                    action,
                    answers,
                    question: question.clone(),
                });
                Ok(Outcome::Asked(question))
            }
            Err(halt) => Err(halt.into_error()),
        }
    }

    pub(crate) fn create(
        &mut self,
        name: &str,
        values: &[(&str, Value)],
    ) -> Result<CharacterId, Error> {
        let (program, state) = (self.ruleset.program(), &mut self.state);
        if state.scope.character(name).is_some() {
            return Err(Error::plain(
                format!("there is a character called `{name}` already"),
                Some("give this one another name".into()),
            ));
        }
        let mut given = vec![ABSENT; program.field_slots];
        for (stat, value) in values {
            let names = || {
                program
                    .field_members()
                    .map(|(field, member)| program.slot_name(field, member))
            };
            let unknown = || {
                Error::plain(
                    format!("no stat or track is called `{stat}`"),
                    Some(suggest(stat, names())),
                )
            };
            let (slot, (field, _)) = names()
                .zip(program.field_members().enumerate())
                .find(|(own, _)| fold(own) == fold(stat))
                .ok_or_else(unknown)?
                .1;
            if std::mem::replace(&mut given[slot], encode(program, stat, field.ty, value)?)
                != ABSENT
            {
                return Err(Error::plain(
                    format!("`{stat}` is given twice"),
                    Some("keep one".into()),
                ));
            }
        }
        let (who, dice) = (state.characters.len(), state.dice.clone());
        state.push(Character::blank(program));
        let runner = self.runners.get(program, Task::Create, false);
        let mut sitting = Sitting::new(
            program,
            Manner {
                asks_rolls: false,
                ..self.manner
            },
            false,
            &[],
        );
        let spell = |key| values.iter().find_map(|(_, value)| spelling(value, key));
        match sitting.run(runner, state, Some(who), &given, &program.sources, &spell) {
            Ok(_) => state.scope.add(&Addition::Character(name.into())),
            Err(halt) => {
                state.characters.pop();
                state.dice = dice;
                return Err(halt.into_error());
            }
        }
        Ok(CharacterId(who))
    }
}

fn has_event(node: &Node) -> bool {
    let mut found = matches!(node, Node::Event(_));
    node.children(&mut |child| found = found || has_event(child));
    found
}

impl Sitting<'_> {
    /// Gives whether it has an event in it, and so any results.
    fn act(
        &mut self,
        action: &Action<'_>,
        state: &mut State,
        runners: &mut Runners,
    ) -> Result<bool, Halt> {
        let program = self.program;
        match action {
            Action::Event(who, call) => {
                let runner = runners.get(program, Task::Event(call.event), self.traced);
                self.run(
                    runner,
                    state,
                    Some(*who),
                    &call.arguments,
                    &program.sources,
                    &|key| call.spell(key),
                )
                .map(|_| true)
            }
            Action::Wait(clock, length) => state
                .transaction(|state| self.wait(*clock, *length, state, runners))
                .map(|()| false),
            Action::Lines(lines) => {
                let source = Source::new("line", lines);
                let script =
                    Script::lines(program, &mut state.scope, source).map_err(Halt::Failed)?;
                state.transaction(|state| {
                    script.statements.iter().try_for_each(|statement| {
                        self.statement(&script, statement, state).map(drop)
                    })
                })?;
                Ok(script
                    .statements
                    .iter()
                    .any(|statement| has_event(&statement.node)))
            }
        }
    }

    /// Takes each character from one of their deadlines to the next, soonest first, as a
    /// scenario's `wait` does.
    fn wait(
        &mut self,
        clock: usize,
        length: i64,
        state: &mut State,
        runners: &mut Runners,
    ) -> Result<(), Halt> {
        let (program, runner) = (
            self.program,
            runners.get(self.program, Task::Elapse(clock), self.traced),
        );
        self.mark_wait(clock, length, true);
        let mut stops: BinaryHeap<_> = (0..state.characters.len())
            .map(|who| Reverse((0, who, 0)))
            .collect();
        while let Some(Reverse((now, who, since))) = stops.pop() {
            self.mark_wait(clock, now, false);
            let next = self.run(
                runner,
                state,
                Some(who),
                &[now - since],
                &program.sources,
                &|_| None,
            )?;
            if now < length && next != i64::MAX {
                stops.push(Reverse((now.saturating_add(next).min(length), who, now)));
            }
        }
        Ok(())
    }

    /// Plays one top-level line or block, and gives its value.
    pub(crate) fn statement(
        &mut self,
        script: &Script,
        statement: &Statement,
        state: &mut State,
    ) -> Result<i64, Halt> {
        let program = self.program;
        let mut runner = self.lines.take(statement).unwrap_or_else(|| {
            let purpose = if self.traced {
                Purpose::Explain
            } else {
                Purpose::Once
            };
            let runner = Runner::new(program, &statement.node, statement.locals, purpose);
            self.fuel -= (runner.code.effort.saturating_sub(FREE_EFFORT) as i64)
                .saturating_mul(EFFORT_STEPS);
            runner
        });
        let (characters, globals) = (state.characters.len(), state.globals.len());
        match &statement.adds {
            Some(Addition::Character(name)) => {
                state.push(Character::blank(program));
                self.newcomer = Some(name.clone());
            }
            Some(Addition::Let(name, _)) if state.scope.binding(name).is_none() => {
                state.globals.push(0)
            }
            _ => {}
        }
        let ran = self.run(&mut runner, state, None, &[], &script.sources, &|key| {
            script.texts.get(&key).cloned()
        });
        self.lines.keep(statement, runner);
        match ran {
            Ok(_) => statement
                .adds
                .iter()
                .for_each(|addition| state.scope.add(addition)),
            Err(_) => {
                state.characters.truncate(characters);
                state.globals.truncate(globals);
            }
        }
        ran
    }
}
