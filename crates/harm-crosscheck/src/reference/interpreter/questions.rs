//! Rolls and choices. Each takes the answer that the line gives. With none, it is a fork.

use std::{cmp::Reverse, mem};

use harm_dsl::{
    Owner,
    ir::{ABSENT, Answers, DiceResult, ListRef, Node, QuestionId, Roll, Span},
};
use harm_engine::machine::Throw;

use super::{Interpreter, Outcome};
use crate::reference::halt::{Fork, Halt};

/// What the line in hand says to one question.
pub(super) struct LineAnswers<'a> {
    answers: &'a Answers,
    times_asked: usize,
}

impl<'a> LineAnswers<'a> {
    pub fn new(answers: &'a Answers) -> Self {
        Self {
            answers,
            times_asked: 0,
        }
    }

    /// Once they are used up, the last is given again.
    fn take_next(&mut self) -> &'a (Node, Span) {
        let given = &self.answers.given;
        let index = self.times_asked.min(given.len() - 1);
        self.times_asked += 1;
        &given[index]
    }
}

struct Answer {
    /// For a choice, a row of the offers, or less than 0 if what it names is not offered. For a
    /// roll, the total, or absent if the faces are in [`ListRef::Given`].
    value: i64,
    span: Span,
}

impl<'a> Interpreter<'a> {
    pub(super) fn fork(&mut self, fork: Fork) -> Outcome {
        match (self.decide)(fork) {
            Some(way) => Ok(way as i64),
            None => Err(Halt::Undecided(fork)),
        }
    }

    /// Gives the row of the offers that is taken.
    pub(super) fn ask(&mut self, question: QuestionId) -> Outcome {
        if let Some(answer) = self.next_answer(question)? {
            if answer.value < 0 {
                return Err(self.fault(answer.span));
            }
            return Ok(answer.value);
        }

        let owner = self.program.questions[question].owner;
        let options = self.list(ListRef::Offers).len() as u64;
        self.fork(Fork::Choice {
            owner: owner.unwrap_or(Owner::Player),
            options,
        })
    }

    /// Works out which dice a roll is of.
    pub(super) fn throw(
        &mut self,
        roll: &'a Roll,
        count: &'a Node,
        sides: &'a Node,
        threshold: &'a Node,
    ) -> Outcome<Throw<'a>> {
        let result = match roll.result {
            DiceResult::FacesIfRead(pool) if self.program.pools[pool] => DiceResult::Faces(pool),
            DiceResult::FacesIfRead(_) => DiceResult::Sum,
            result => result,
        };
        Ok(Throw {
            count: self.value(count)?,
            sides: self.value(sides)?,
            threshold: self.value(threshold)?,
            faces: roll.faces.as_deref(),
            explodes: roll.explodes,
            result,
        })
    }

    pub(super) fn roll(&mut self, roll: &Roll, throw: &Throw<'_>) -> Outcome {
        // An exploding die with one side would never stop.
        let least_sides = if throw.explodes { 2 } else { 1 };
        if throw.count < 0 || throw.sides < least_sides {
            return Err(self.fault(roll.span));
        }

        if let Some(question) = roll.question
            && let Some(answer) = self.next_answer(question)?
        {
            return self.take_given_roll(throw, answer);
        }
        let faces = self.roll_each_die(throw)?;
        Ok(self.read_faces(throw, faces))
    }

    /// Takes a scenario's answer to a roll, which is a fault if these dice could not show it.
    fn take_given_roll(&mut self, throw: &Throw<'_>, Answer { value, span }: Answer) -> Outcome {
        if value != ABSENT {
            throw.check_total(value).map_err(|_| self.fault(span))?;
            return Ok(value);
        }
        let faces = self.list(ListRef::Given).concat();
        throw.check_faces(&faces).map_err(|_| self.fault(span))?;
        Ok(self.read_faces(throw, faces))
    }

    fn roll_each_die(&mut self, throw: &Throw<'_>) -> Outcome<Vec<i64>> {
        let mut faces = vec![];
        for _ in 0..throw.count {
            let mut face = self.roll_one_die(throw)?;
            faces.push(face);
            while throw.explodes && face == throw.sides {
                face = self.roll_one_die(throw)?;
                faces.push(face);
            }
        }
        Ok(faces)
    }

    fn roll_one_die(&mut self, throw: &Throw<'_>) -> Outcome {
        let ways = throw.sides as u64;
        let side = self.fork(Fork::Chance { ways })?;
        match throw.faces {
            Some(faces) => Ok(faces[side as usize]),
            None => Ok(side + 1),
        }
    }

    /// The roll's value. If a rule reads its faces, they are left in its pool, highest first.
    fn read_faces(&mut self, throw: &Throw<'_>, mut faces: Vec<i64>) -> i64 {
        if let DiceResult::Faces(pool) = throw.result {
            faces.sort_by_key(|face| Reverse(*face));
            *self.list(ListRef::Pool(pool)) = faces.iter().map(|face| vec![*face]).collect();
        }

        if throw.result == DiceResult::Successes {
            let successes = faces.iter().filter(|face| **face >= throw.threshold);
            successes.count() as i64
        } else {
            faces.iter().sum()
        }
    }

    fn next_answer(&mut self, question: QuestionId) -> Outcome<Option<Answer>> {
        let mut answered = self.answers.iter_mut();
        let Some(answers) = answered.find(|own| own.answers.question == question) else {
            return Ok(None);
        };
        let (node, span) = answers.take_next();

        // It was written in the scenario, so it sees the scenario's locals and not a routine's.
        let frames = mem::take(&mut self.frames);
        let value = self.value(node);
        self.frames = frames;
        Ok(Some(Answer {
            value: value?,
            span: *span,
        }))
    }
}
