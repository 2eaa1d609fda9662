//! Rolls and choices, and the answers that a scenario's line gives them.

use std::sync::Arc;

use harm_dsl::ir::{Answers, Ask, BinOp, DiceResult, ListRef, QuestionId, Roll, Span};

use super::{
    compiler::{Compiler, Label, LineAnswers},
    facts::Operand,
    purpose::Purpose,
};
use crate::machine::{
    code::{AskAt, RollAt, Says, add_entry},
    op::Op,
};

/// Dice that are known before play, and known to be fit to roll.
#[derive(Clone, Copy)]
struct FixedDice {
    count: i64,
    sides: i64,
}

impl<'a> Compiler<'a> {
    /// Compiles `body` as one line of a scenario, which gives these answers.
    pub fn in_line<T>(
        &mut self,
        answers: &'a [Answers],
        span: Span,
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.site;
        self.site.span = span;
        self.site.line = Some(span);
        if !answers.is_empty() {
            self.line_locals.clone_from(&self.locals);
        }
        for answers in answers {
            let used = self.temp();
            self.assign(used, Operand::Const(0));
            self.answers.push(LineAnswers { answers, used });
        }

        let value = body(self);
        self.answers.clear();
        self.site = outer;
        value
    }

    pub fn roll(
        &mut self,
        roll: &Arc<Roll>,
        count: Operand,
        sides: Operand,
        threshold: Operand,
    ) -> Operand {
        let result = match roll.result {
            DiceResult::FacesIfRead(pool) if self.program.pools[pool] => DiceResult::Faces(pool),
            DiceResult::FacesIfRead(_) => DiceResult::Sum,
            result => result,
        };
        let pool = match result {
            DiceResult::Faces(pool) => Some(self.list(ListRef::Pool(pool))),
            _ => None,
        };
        let fixed = self.fixed_dice(roll, count, sides);
        let to = self.temp();
        let here = RollAt {
            roll: roll.clone(),
            result,
            count: self.reg(count),
            sides: self.reg(sides),
            threshold: self.reg(threshold),
            pool,
        };
        let entry = add_entry(&mut self.code.rolls, here);
        if fixed.is_none() {
            self.emit_at(roll.span, Op::CheckDice { roll: entry });
        }

        let faces = self.list(ListRef::Given);
        if let Some(answers) = roll.question.and_then(|question| self.answers_to(question)) {
            self.take_next_answer(answers, |this, total, span| {
                let total = this.reg(total);
                this.emit_at(
                    span,
                    Op::Given {
                        to,
                        roll: entry,
                        total,
                        faces,
                    },
                );
            });
        } else if self.purpose == Purpose::Sample
            && let Some(sides) = fixed.and_then(|dice| one_plain_die(roll, result, dice))
        {
            self.emit_at(roll.span, Op::Die { to, sides });
        } else {
            self.emit_at(roll.span, Op::Roll { to, roll: entry });
        }
        self.explain(Says::Rolled(entry), roll.span, vec![to]);
        Operand::Reg(to)
    }

    fn fixed_dice(&self, roll: &Roll, count: Operand, sides: Operand) -> Option<FixedDice> {
        let (Operand::Const(count), Operand::Const(sides)) = (self.known(count), self.known(sides))
        else {
            return None;
        };
        self.code
            .can_roll(roll, count, sides)
            .then_some(FixedDice { count, sides })
    }

    pub fn ask(&mut self, choice: &Arc<Ask>) -> Operand {
        let to = self.temp();
        let offers = self.list(ListRef::Offers);
        let mut seen = vec![];
        for named in &choice.seen {
            seen.push(self.reg(Operand::Reg(self.locals[named.local])));
        }
        let here = AskAt {
            ask: choice.clone(),
            seen,
        };
        let ask = add_entry(&mut self.code.asks, here);

        if let Some(answers) = self.answers_to(choice.question) {
            self.take_next_answer(answers, |this, row, span| {
                this.assign(to, row);
                let row = this.reg(row);
                this.emit_at(span, Op::Offered { row, ask, offers });
            });
        } else {
            self.emit_at(choice.span, Op::Ask { to, ask, offers });
        }
        self.explain(Says::Chosen { ask, offers }, choice.span, vec![to]);
        Operand::Reg(to)
    }

    fn answers_to(&self, question: QuestionId) -> Option<LineAnswers<'a>> {
        let mut answers = self.answers.iter().copied();
        answers.find(|own| own.answers.question == question)
    }

    /// Works out the first answer that is not yet used, and hands it to `take`. The last answer
    /// stands for all that follow.
    fn take_next_answer(
        &mut self,
        line: LineAnswers<'a>,
        mut take: impl FnMut(&mut Self, Operand, Span),
    ) {
        let LineAnswers { answers, used } = line;
        let outer = std::mem::replace(&mut self.locals, self.line_locals.clone());
        let mut end = Label::default();
        for (position, (answer, span)) in answers.given.iter().enumerate() {
            let mut later_answer = Label::default();
            let is_last = position + 1 == answers.given.len();
            if !is_last {
                let position = position as i64;
                self.jump_if(
                    BinOp::Ne,
                    Operand::Reg(used),
                    Operand::Const(position),
                    &mut later_answer,
                );
                self.assign(used, Operand::Const(position + 1));
            }
            let value = self.value(answer);
            take(self, value, *span);
            self.jump(&mut end);
            self.place(later_answer);
        }
        self.place(end);
        self.locals = outer;
    }
}

/// Its sides, if the roll is one ordinary die that is read as its face.
fn one_plain_die(roll: &Roll, result: DiceResult, dice: FixedDice) -> Option<u32> {
    let is_plain = result == DiceResult::Sum && roll.faces.is_none() && !roll.explodes;
    if is_plain && dice.count == 1 {
        u32::try_from(dice.sides).ok()
    } else {
        None
    }
}
