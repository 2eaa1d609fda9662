//! Code that is written apart for each character, in a whole scenario.
//!
//! The cast is known at every line. So a loop over characters becomes a copy of its body for each,
//! and a character who is known only in play becomes a search among them, with a copy at each end.
//! In each copy the sheets are plain registers, and most stats are constants. That is as quick as
//! code can be, and lets a solver see just what each step reads; but it grows with the square of
//! the cast.

use harm_dsl::ir::{BinOp, Cast, CastId, Crowd, NOBODY, RosterQuery, Turns};

use super::{
    compiler::{Compiler, Label, OpenLoop},
    facts::Operand,
    jumps::UNPLACED,
};
use crate::machine::op::Reg;

/// Whom a value might be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Candidates {
    Everyone,
    NobodyOrOneOf(Crowd),
}

impl<'a> Compiler<'a> {
    pub fn everyone(&self) -> Vec<CastId> {
        self.cast
            .iter()
            .flat_map(|cast| cast.roster.everyone())
            .collect()
    }

    /// The members of a crowd that does not rest on who is in hand.
    pub fn members_of(&self, crowd: Crowd) -> Vec<CastId> {
        match (crowd, &self.cast) {
            (Crowd::Side(side), Some(cast)) => cast.roster.members_of(side).collect(),
            _ => self.everyone(),
        }
    }

    pub fn unroll(&mut self, turns: &'a Turns) {
        let Crowd::SideOf(local) = turns.crowd else {
            return self.take_turns(turns, self.members_of(turns.crowd));
        };
        let own = Operand::Reg(self.locals[local]);
        self.for_whoever_it_is(own, Candidates::Everyone, |this, own| {
            let mut members = this.everyone();
            if let Some((own, Cast { roster, .. })) = own.zip(this.cast.as_ref()) {
                let leader = |who: CastId| roster.answer(RosterQuery::Leader, who.raw());
                members.retain(|who| leader(*who) == leader(own));
            }
            this.take_turns(turns, members);
            Operand::NOTHING
        });
    }

    fn take_turns(&mut self, turns: &'a Turns, members: Vec<CastId>) {
        self.loops.push(OpenLoop {
            head: UNPLACED,
            exit: Label::default(),
        });
        for who in members {
            if self.is_too_long() {
                break;
            }
            self.assign(self.locals[turns.local], Operand::Const(who.raw()));
            self.step(&turns.body);
        }
        if let Some(closed) = self.loops.pop() {
            self.place(closed.exit);
        }
    }

    /// Writes `body` for each character that `who` might be, or for nobody, and gives its value.
    pub fn for_whoever_it_is(
        &mut self,
        who: Operand,
        candidates: Candidates,
        body: impl Fn(&mut Self, Option<CastId>) -> Operand,
    ) -> Operand {
        let who = match self.known(who) {
            Operand::Const(raw) => return body(self, CastId::from_raw(raw)),
            Operand::Reg(who) => who,
        };
        let (nobody, crowd) = match candidates {
            Candidates::Everyone => (None, Crowd::Everyone),
            Candidates::NobodyOrOneOf(crowd) => (Some(NOBODY), crowd),
        };
        let somebodies = self.members_of(crowd).into_iter().map(CastId::raw);
        let candidates: Vec<i64> = nobody.into_iter().chain(somebodies).collect();

        let result = self.temp();
        self.assign(result, Operand::NOTHING);
        let mut end = Label::default();
        self.search(who, &candidates, &mut |this, raw| {
            // Only one copy runs, so all can use the same temporaries.
            let mark = this.temps_used;
            if let Some(facts) = &mut this.facts {
                facts.learn(who, Operand::Const(raw));
            }
            let value = body(this, CastId::from_raw(raw));
            this.assign(result, value);
            this.reuse_temps(mark);
            this.jump(&mut end);
        });
        self.place(end);
        Operand::Reg(result)
    }

    /// A binary search for which of `candidates` is in `who`. `found` must end in a jump.
    fn search(&mut self, who: Reg, candidates: &[i64], found: &mut dyn FnMut(&mut Self, i64)) {
        match candidates {
            [] => {}
            _ if self.is_too_long() => {}
            [only] => found(self, *only),
            _ => {
                let (lower, upper) = candidates.split_at(candidates.len() / 2);
                let mut is_upper = Label::default();
                self.jump_if(
                    BinOp::Ge,
                    Operand::Reg(who),
                    Operand::Const(upper[0]),
                    &mut is_upper,
                );
                self.search(who, lower, found);
                self.place(is_upper);
                self.search(who, upper, found);
            }
        }
    }
}
