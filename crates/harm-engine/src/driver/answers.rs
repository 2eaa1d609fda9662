//! Answers the machine's rolls and choices: from the answers given so far, and then by itself.
//!
//! A waiting action is replayed from its start, so its answers are handed out again in order. Each
//! is checked against the question that it meets, since the rules may have changed under a save.
//! When they run out, a roll or a choice is either put to the host or settled here.
//!
//! The game's dice go back to where they stood whenever an action stops at a question. So a roll
//! that the generator made is made again on replay, to move the generator on just as far, and then
//! the recorded faces are used. Under changed rules, what the table has seen still stands.

use harm_dsl::{
    Error, Value,
    ir::{ABSENT, Ask, OFFER_WIDTH, Program, Question, Type, fold, key, listed},
};

use super::unfinished::Interruption;
use crate::{
    machine::{Code, Generator, Machine, Speller},
    offers::{OfferRow, offer_rows},
    options::PlayOptions,
    question::Answered,
};

/// The answers of one playing of an action.
pub(super) struct Answers<'a> {
    program: &'a Program,
    options: PlayOptions,
    /// Those from before this playing that have not been used yet.
    given: &'a [Answered],
    /// Those of this playing so far, kept only if a later question could need them.
    kept: Vec<Answered>,
}

impl<'a> Answers<'a> {
    pub fn new(program: &'a Program, options: PlayOptions, given: &'a [Answered]) -> Self {
        Self {
            program,
            options,
            given,
            kept: vec![],
        }
    }

    /// Every answer so far, for the next replay.
    pub fn take_kept(&mut self) -> Vec<Answered> {
        std::mem::take(&mut self.kept)
    }

    /// Finishes the roll that the machine stands at.
    pub fn roll(
        &mut self,
        code: &Code,
        machine: &mut Machine,
        dice: &mut Generator,
        roll: u32,
    ) -> Result<(), Interruption> {
        // A scenario's own dice have no name, and are never asked for.
        let Some(question) = code.rolls[roll as usize].roll.question else {
            return Ok(machine.roll(code, roll, dice)?);
        };
        let question = &self.program.questions[question];

        let given = self.next_given(question)?;
        match given {
            None if self.options.asks_rolls && !machine.throw(code, roll).is_only_fixed() => {
                return Err(Interruption::Question);
            }
            None => machine.roll(code, roll, dice)?,
            Some(given) if given.is_left_to_the_dice() => machine.roll(code, roll, dice)?,
            Some(given) => {
                if given.rolled {
                    machine.throw(code, roll).roll(dice, &mut machine.faces);
                }
                give_roll(code, machine, roll, question, &given.value)?;
            }
        }

        if self.may_ask() {
            self.kept.push(match given {
                Some(given) if !given.rolled => {
                    Answered::with_value(&question.name, given.value.clone())
                }
                _ => Answered::rolled(&question.name, &machine.faces),
            });
        }
        Ok(())
    }

    /// The position among `offers` of the option that is taken.
    pub fn choose(
        &mut self,
        ask: &Ask,
        offers: &[i64],
        speller: Speller,
    ) -> Result<usize, Interruption> {
        let question = &self.program.questions[ask.question];
        if let Some(given) = self.next_given(question)? {
            let Some(position) = self.find_offer(ask, offers, given, speller) else {
                let offered = speller.offers(ask, offers);
                return Err(not_offered(question, given, &offered));
            };
            self.kept.push(Answered {
                position: Some(position),
                ..given.clone()
            });
            return Ok(position);
        }

        if self.options.asks_choices {
            return Err(Interruption::Question);
        }
        if self.may_ask() {
            let first = speller.offers(ask, &offers[..OFFER_WIDTH]).swap_remove(0);
            self.kept.push(Answered::chosen(&question.name, first, 0));
        }
        Ok(0)
    }

    /// Whether this playing can end in a question. An untraced one never does: it is played again.
    fn may_ask(&self) -> bool {
        self.options.traces && (self.options.asks_choices || self.options.asks_rolls)
    }

    /// The next answer that was given beforehand, which must be to this question.
    fn next_given(&mut self, question: &Question) -> Result<Option<&'a Answered>, Interruption> {
        let Some((next, rest)) = self.given.split_first() else {
            return Ok(None);
        };
        if fold(&next.name) != fold(&question.name) {
            let message = format!(
                "the rules now ask `{}` where `{}` was answered",
                question.name, next.name
            );
            return Err(Interruption::WrongAnswer(Error::plain(message, None)));
        }
        self.given = rest;
        Ok(Some(next))
    }

    /// The offer at the answer's own position if that has the answer's name, or else the first that
    /// has.
    fn find_offer(
        &self,
        ask: &Ask,
        offers: &[i64],
        given: &Answered,
        speller: Speller,
    ) -> Option<usize> {
        let question = &self.program.questions[ask.question];
        let is_meant = |offer: OfferRow| match (offer.group.label, &given.value) {
            (Type::Character, Value::Text(name)) => {
                (speller.spell)(offer.label).is_some_and(|own| key(&own) == key(name))
            }
            _ => self.names_offer(question, &given.value, offer),
        };
        if let Some(position) = given.position
            && offer_rows(ask, offers).nth(position).is_some_and(is_meant)
        {
            return Some(position);
        }
        offer_rows(ask, offers).position(is_meant)
    }

    /// Whether an answer is an offer's name, or one of its aliases.
    fn names_offer(&self, question: &Question, answer: &Value, offer: OfferRow) -> bool {
        if self.program.encode(offer.group.label, answer) == Some(offer.label) {
            return true;
        }
        let has_aliases = offer.group.label == Type::Text && !offer.group.free_text;
        match answer {
            Value::Text(text) if has_aliases => question.names.contains(&(key(text), offer.label)),
            _ => false,
        }
    }
}

/// Finishes the roll that the machine stands at, with a total or a list of faces.
fn give_roll(
    code: &Code,
    machine: &mut Machine,
    roll: u32,
    question: &Question,
    answer: &Value,
) -> Result<(), Interruption> {
    if let Some(total) = as_number(answer) {
        return Ok(machine.give(code, roll, total, &[])?);
    }
    if let Some(faces) = as_numbers(answer) {
        return Ok(machine.give(code, roll, ABSENT, &faces)?);
    }
    Err(Interruption::WrongAnswer(Error::plain(
        format!("`{}` cannot be {}", question.name, answer.literal()),
        Some("give a total, or a list of faces".into()),
    )))
}

fn as_number(value: &Value) -> Option<i64> {
    match *value {
        Value::Number(number) if number != ABSENT => Some(number),
        _ => None,
    }
}

fn as_numbers(value: &Value) -> Option<Vec<i64>> {
    match value {
        Value::List(items) => items.iter().map(as_number).collect(),
        _ => None,
    }
}

fn not_offered(question: &Question, given: &Answered, offered: &[Value]) -> Interruption {
    let message = format!(
        "`{}` is not among the options that `{}` offers now",
        given.value, question.name
    );
    let offered = listed(offered.iter().map(Value::to_string), "or");
    Interruption::WrongAnswer(Error::plain(message, Some(format!("answer {offered}"))))
}
