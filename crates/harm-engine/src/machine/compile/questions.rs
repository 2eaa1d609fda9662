//! Rolls and choices, and the answers that a scenario's line gives them.

use std::sync::Arc;

use harm_dsl::{
    Owner,
    ir::{
        Answers, Ask, BestOfPool, BinOp, CastId, DiceResult, ListRef, Node, QuestionId, Roll,
        RollNumbers, Span, Summary,
    },
};

use super::{
    compiler::{Compiler, Label, LineAnswers},
    facts::Operand,
    purpose::Purpose,
};
use crate::machine::{
    code::{AskAt, RollAt, Says, add_entry},
    op::Op,
    shortcuts::Shortcut,
    throw::Throw,
};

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

        if self.purpose.is_marked() && self.can_tell_order_of_questions() {
            self.code.ordered_lists.extend(self.program.lists.keys());
        }

        let value = body(self);
        self.answers.clear();
        self.site = outer;
        value
    }

    /// Whether the line in hand can tell in what order its questions are asked: by giving its answers in
    /// turn, by counting them, or by an answer that looks at a sheet.
    pub fn can_tell_order_of_questions(&self) -> bool {
        let looks_at_a_sheet =
            |(answer, _): &(Node, Span)| !Summary::of(answer, self.program).reads.is_empty();
        let mut answers = self.answers.iter().map(|own| own.answers);
        answers.any(|own| {
            own.given.len() > 1
                || !own.observers.is_empty()
                || own.given.iter().any(looks_at_a_sheet)
        })
    }

    pub fn best_of_pool(&mut self, best: &'a BestOfPool) -> Operand {
        let mut on_the_line = self.answers.iter().map(|own| own.answers.question);
        let is_answered = on_the_line.any(|question| Some(question) == best.question);
        let may_count = self.purpose.is_marked() && self.shortcuts.takes(Shortcut::CountedPools);
        if may_count && !is_answered {
            self.value(&best.counted)
        } else {
            self.value(&best.played)
        }
    }

    pub fn roll(&mut self, roll: &Arc<Roll>, numbers: RollNumbers<Operand>) -> Operand {
        let result = match roll.result {
            DiceResult::FacesIfRead(pool) if self.program.pools[pool] => DiceResult::Faces(pool),
            DiceResult::FacesIfRead(_) => DiceResult::Total,
            result => result,
        };
        let pool = match result {
            DiceResult::Faces(pool) => Some(self.list(ListRef::Pool(pool))),
            _ => None,
        };
        let fixed = self.fixed_dice(roll, numbers, result);
        let to = self.temp();
        let here = RollAt {
            roll: roll.clone(),
            result,
            numbers: numbers.map(|number| self.reg(number)),
            pool,
        };
        let entry = add_entry(&mut self.code.rolls, here);
        if fixed.is_none() {
            self.emit_at(roll.span, Op::CheckDice { roll: entry });
        }

        if let Some(question) = roll.question {
            self.observe(question);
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
            && let Some(sides) = fixed.and_then(|throw| throw.one_plain_die())
            && let Ok(sides) = u32::try_from(sides)
        {
            self.emit_at(roll.span, Op::Die { to, sides });
        } else {
            self.emit_at(roll.span, Op::Roll { to, roll: entry });
        }
        self.explain(Says::Rolled(entry), roll.span, vec![to]);
        Operand::Reg(to)
    }

    /// The dice, if they are known before play and are fit to roll. The threshold and the number to
    /// keep make no difference to that, and are left at 0 if they are not known.
    fn fixed_dice<'r>(
        &self,
        roll: &'r Roll,
        numbers: RollNumbers<Operand>,
        result: DiceResult,
    ) -> Option<Throw<'r>> {
        let known = numbers.map(|number| match self.known(number) {
            Operand::Const(number) => Some(number),
            Operand::Reg(_) => None,
        });
        let throw = Throw::new(roll, known.map(Option::unwrap_or_default), result);
        let is_known = known.count.is_some() && known.sides.is_some();
        (is_known && throw.can_be_rolled(self.code.most_dice)).then_some(throw)
    }

    pub fn ask(&mut self, choice: &Arc<Ask>) -> Operand {
        let to = self.temp();
        let offers = self.list(ListRef::Offers);
        let mut seen = vec![];
        for named in &choice.seen {
            seen.push(self.reg(Operand::Reg(self.locals[named.local])));
        }
        let owner = self
            .program
            .owner_of(choice.question, self.is_played_by_gm());
        let here = AskAt {
            ask: choice.clone(),
            seen,
            owner,
        };
        let ask = add_entry(&mut self.code.asks, here);

        self.observe(choice.question);
        if let Some(answers) = self.answers_to(choice.question) {
            self.take_next_answer(answers, |this, row, span| {
                this.assign(to, row);
                let row = this.reg(row);
                this.emit_at(span, Op::Offered { row, ask, offers });
            });
        } else if owner == Owner::Chance {
            let count = self.temp();
            self.emit(Op::Rows {
                to: count,
                list: offers,
            });
            self.emit_at(choice.span, Op::Uniform { to, count });
        } else {
            self.emit_at(choice.span, Op::Ask { to, ask, offers });
        }
        self.explain(Says::Chosen { ask, offers }, choice.span, vec![to]);
        Operand::Reg(to)
    }

    fn is_played_by_gm(&self) -> bool {
        let asked = self.cast.as_ref().zip(self.site.who.number());
        asked.is_some_and(|(cast, who)| cast.roster.is_played_by_gm(CastId::at(who)))
    }

    fn answers_to(&self, question: QuestionId) -> Option<LineAnswers<'a>> {
        let mut answers = self.answers.iter().copied();
        answers.find(|own| own.answers.question == question && !own.answers.given.is_empty())
    }

    /// Takes the line's steps for when a question is asked.
    fn observe(&mut self, question: QuestionId) {
        let mut on_the_line = self.answers.iter().map(|own| own.answers);
        let Some(answers) = on_the_line.find(|answers| answers.question == question) else {
            return;
        };
        let outer = std::mem::replace(&mut self.locals, self.line_locals.clone());
        for observer in &answers.observers {
            self.value(observer);
        }
        self.locals = outer;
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
