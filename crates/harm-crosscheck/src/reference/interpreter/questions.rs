//! Rolls and choices. Each takes the answer that the line gives. With none, it is a fork.

use std::{cmp::Reverse, mem};

use harm_dsl::{
    Owner,
    ir::{
        ABSENT, Answers, DiceResult, Explosion, Group, ListRef, Node, QuestionId, Reroll, Roll,
        RollNumbers, Selection, Span,
    },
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
    fn take_next(&mut self) -> Option<&'a (Node, Span)> {
        let given = &self.answers.given;
        self.times_asked += 1;
        given.get(self.times_asked - 1).or(given.last())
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

        let is_played_by_gm = self.world.roster.is_played_by_gm(self.who);
        let options = self.list(ListRef::Offers)?.len() as u64;
        self.fork(match self.program.owner_of(question, is_played_by_gm) {
            Owner::Chance => Fork::Chance { ways: options },
            owner => Fork::Choice { owner, options },
        })
    }

    /// Works out which dice a roll is of.
    pub(super) fn throw(
        &mut self,
        roll: &'a Roll,
        numbers: &'a RollNumbers<Node>,
    ) -> Outcome<Throw<'a>> {
        let result = match roll.result {
            DiceResult::FacesIfRead(pool) if self.program.pools[pool] => DiceResult::Faces(pool),
            DiceResult::FacesIfRead(_) => DiceResult::Total,
            result => result,
        };
        let numbers = RollNumbers {
            count: self.value(&numbers.count)?,
            sides: self.value(&numbers.sides)?,
            threshold: self.value(&numbers.threshold)?,
            keep: self.value(&numbers.keep)?,
        };
        Ok(Throw::new(roll, numbers, result))
    }

    pub(super) fn roll(&mut self, roll: &Roll, throw: &Throw<'_>) -> Outcome {
        if !throw.can_be_rolled(self.program.limits.dice as i64) {
            return Err(self.fault(roll.span));
        }
        if let Some(question) = roll.question
            && let Some(answer) = self.next_answer(question)?
        {
            return self.take_given_roll(throw, answer);
        }
        self.read_dice(throw, |this, group| {
            let ways = group.faces.sides() as u64;
            let side = this.fork(Fork::Chance { ways })?;
            Ok(group.faces.on_side(side as u64))
        })
    }

    /// Takes a scenario's answer to a roll, which is a fault if these dice could not show it.
    fn take_given_roll(&mut self, throw: &Throw<'_>, Answer { value, span }: Answer) -> Outcome {
        if value != ABSENT {
            throw.check_total(value).map_err(|_| self.fault(span))?;
            return Ok(value);
        }
        let faces = self.list(ListRef::Given)?.concat();
        throw.check_faces(&faces).map_err(|_| self.fault(span))?;
        let mut faces = faces.into_iter();
        self.read_dice(throw, |this, _| {
            faces.next().ok_or_else(|| this.fault(span))
        })
    }

    /// The roll's value. If a rule reads its dice, they are left in its pool, highest first.
    fn read_dice(
        &mut self,
        throw: &Throw<'_>,
        mut next_face: impl FnMut(&mut Self, &Group<'_>) -> Outcome,
    ) -> Outcome {
        let mut total = 0;
        let mut pool = vec![];
        for group in throw.groups() {
            let mut dice = vec![];
            for _ in 0..group.count {
                dice.extend(one_die(&group, || next_face(self, &group))?);
            }
            for die in kept(&group, dice) {
                total += group.worth(die);
                pool.push(group.sign.apply(die));
            }
        }

        if let DiceResult::Faces(id) = throw.result {
            pool.sort_by_key(|die| Reverse(*die));
            *self.list(ListRef::Pool(id))? = pool.iter().map(|die| vec![*die]).collect();
        }
        Ok(total)
    }

    fn next_answer(&mut self, question: QuestionId) -> Outcome<Option<Answer>> {
        let mut answered = self.answers.iter_mut();
        let Some(answers) = answered.find(|own| own.answers.question == question) else {
            return Ok(None);
        };
        let observers = &answers.answers.observers;
        let answer = answers.take_next();

        for observer in observers {
            self.value_on_the_line(observer)?;
        }
        let Some((node, span)) = answer else {
            return Ok(None);
        };
        Ok(Some(Answer {
            value: self.value_on_the_line(node)?,
            span: *span,
        }))
    }

    /// What was written in the scenario sees the scenario's locals, and not a routine's.
    fn value_on_the_line(&mut self, node: &'a Node) -> Outcome {
        let frames = mem::take(&mut self.frames);
        let value = self.value(node);
        self.frames = frames;
        value
    }
}

/// What one die comes to, or the several dice that it becomes.
fn one_die(group: &Group<'_>, mut next_face: impl FnMut() -> Outcome) -> Outcome<Vec<i64>> {
    let mut face = next_face()?;
    match group.reroll {
        Some(Reroll::Once(test)) if test.passes(face) => face = next_face()?,
        Some(Reroll::Repeatedly(test)) => {
            while test.passes(face) {
                face = next_face()?;
            }
        }
        _ => {}
    }

    let mut faces = vec![face];
    while group.explodes_on(face) {
        face = next_face()?;
        faces.push(face);
    }
    Ok(match group.explosion {
        Explosion::AddsToTheDie => vec![faces.iter().sum()],
        Explosion::Never | Explosion::AddsADie => faces,
    })
}

fn kept(group: &Group<'_>, mut dice: Vec<i64>) -> Vec<i64> {
    let Some(keep) = group.keep else {
        return dice;
    };
    let named = keep.count.clamp(0, dice.len() as i64) as usize;
    dice.sort_unstable();
    match keep.selection {
        Selection::KeepHighest => dice[dice.len() - named..].into(),
        Selection::KeepLowest => dice[..named].into(),
        Selection::DropHighest => dice[..dice.len() - named].into(),
        Selection::DropLowest => dice[named..].into(),
    }
}
