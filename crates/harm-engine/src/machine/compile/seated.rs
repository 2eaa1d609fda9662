//! Code that has the machine find each sheet. It is the same size however many characters there are.

use harm_dsl::ir::{BinOp, Crowd, NOBODY, Node, RosterQuery, Turns};

use super::{
    compiler::{Compiler, Label},
    facts::Operand,
};
use crate::machine::{
    code::{InHand, Seating, add_entry},
    op::{Op, SeatsAction},
};

impl<'a> Compiler<'a> {
    /// From here on, no character's sheet has registers of its own.
    pub fn use_seats(&mut self) {
        let widths = [1]
            .into_iter()
            .chain(self.program.lists.iter().map(|list| list.width));
        let lists = widths
            .map(|width| add_entry(&mut self.code.widths, width))
            .collect();
        self.code.seating = Some(Seating {
            lists,
            stride: self.program.slots.max(1),
            fills_itself: self.cast.is_some(),
        });
    }

    pub fn act_on_seats(&mut self, action: SeatsAction, a: Operand, b: Operand) {
        let a = self.reg(a);
        let b = self.reg(b);
        self.emit(Op::Seats { action, a, b });
    }

    pub fn seat_of(&mut self, who: Operand) -> Operand {
        let who = self.reg(who);
        self.produce(|to| Op::Seat { to, who })
    }

    pub fn in_seat(&mut self, who: Operand, inner: &'a Node) -> Operand {
        let in_hand = self.temp();
        self.assign(in_hand, who);
        let seat = self.seat_of(who);
        self.with_in_hand(InHand::In(in_hand), Some(seat), |this| this.value(inner))
    }

    /// `whole` is the node that holds `turns`.
    pub fn loop_through(&mut self, whole: &'a Node, turns: &'a Turns) {
        let first = match turns.crowd {
            Crowd::SideOf(local) => {
                self.ask_roster(RosterQuery::Leader, Operand::Reg(self.locals[local]))
            }
            crowd => self.next_in(crowd, Operand::Const(NOBODY)),
        };
        let next = self.temp();
        self.assign(next, first);

        let item = self.locals[turns.local];
        self.forget(|reg| reg == next);
        let mut done = Label::default();
        self.in_loop(whole, turns.span, |this| {
            this.jump_if(
                BinOp::Eq,
                Operand::Reg(next),
                Operand::Const(NOBODY),
                &mut done,
            );
            this.assign(item, Operand::Reg(next));
            this.step(&turns.body);
            let following = this.next_in(turns.crowd, Operand::Reg(next));
            this.assign(next, following);
        });
        self.place(done);
    }

    fn next_in(&mut self, crowd: Crowd, after: Operand) -> Operand {
        match crowd {
            Crowd::Everyone => self.ask_roster(RosterQuery::Next, after),
            Crowd::Side(side) => self.ask_roster(RosterQuery::NextOn(side), after),
            Crowd::SideOf(_) => self.ask_roster(RosterQuery::NextAlly, after),
            Crowd::Enrolled => {
                let after = self.reg(after);
                self.produce(|to| Op::NextEnrolled { to, after })
            }
        }
    }
}
