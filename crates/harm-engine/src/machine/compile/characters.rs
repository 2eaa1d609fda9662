//! The core's constructs for characters. Each goes one way in seated code, and another in unrolled.

use harm_dsl::ir::{
    BinOp, Cast, CastId, Crowd, NOBODY, Node, RosterQuery, SideBySide, Storage, Turns, Whose,
};

use super::{
    compiler::{Compiler, Label},
    facts::Operand,
    purpose::Purpose,
    unrolled::Candidates,
};
use crate::machine::{
    code::{InHand, SheetAt, add_entry},
    op::{ListReg, Op, Reg, SeatsAction},
    shortcuts::Shortcut,
};

impl<'a> Compiler<'a> {
    fn is_seated(&self) -> bool {
        self.code.seating.is_some()
    }

    pub fn as_character(&mut self, who: usize, inner: &'a Node) -> Operand {
        if self.is_seated() {
            return self.in_seat(Operand::Const(CastId::at(who).raw()), inner);
        }
        self.with_in_hand(InHand::Numbered(who as u32), None, |this| this.value(inner))
    }

    /// For a solver, each character's part is a line of its own.
    pub fn side_by_side(&mut self, both: &'a SideBySide) {
        let may_part = self.purpose == (Purpose::Solve { counted: true })
            && self.shortcuts.takes(Shortcut::LinesApart);
        if !may_part || self.can_tell_order_of_questions() {
            return self.step(&both.together);
        }
        for who in &both.characters {
            let mark = self.temps_used;
            self.as_character(who.position(), &both.alone);
            self.release(mark);
            self.end_line(both.span);
        }
    }

    pub fn on_character(&mut self, who: Operand, inner: &'a Node) -> Operand {
        if self.is_seated() {
            return self.in_seat(who, inner);
        }
        self.for_whoever_it_is(who, Candidates::Everyone, |this, who| match who {
            Some(who) => this.as_character(who.position(), inner),
            None => Operand::NOTHING,
        })
    }

    /// Jumps if the truth of `inner`, on the sheet of `who`, is `when`.
    pub fn test_on_character(
        &mut self,
        who: Operand,
        inner: &'a Node,
        when: bool,
        label: &mut Label,
    ) {
        if let Operand::Const(raw) = self.known(who)
            && let Some(who) = CastId::from_raw(raw)
            && !self.is_seated()
        {
            let who = InHand::Numbered(who.position() as u32);
            return self.with_in_hand(who, None, |this| this.test(inner, when, label));
        }
        let value = self.on_character(who, inner);
        self.test_value(value, when, label);
    }

    pub fn with_in_hand<T>(
        &mut self,
        who: InHand,
        seat: Option<Operand>,
        compile: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.site.who, who);
        let outer_seat = std::mem::replace(&mut self.seat, seat);
        let value = compile(self);
        self.site.who = outer;
        self.seat = outer_seat;
        value
    }

    /// The character in hand, as a value.
    pub fn who(&self) -> Operand {
        match self.site.who {
            InHand::Numbered(who) => Operand::Const(CastId::at(who as usize).raw()),
            InHand::In(reg) => Operand::Reg(reg),
            InHand::Table | InHand::Unsaid => Operand::Const(NOBODY),
        }
    }

    /// A whole scenario knows its roster, and so has each answer in a table. Other code asks its driver.
    pub fn ask_roster(&mut self, query: RosterQuery, of: Operand) -> Operand {
        let Some(Cast { roster, .. }) = &self.cast else {
            let of = self.reg(of);
            let query = add_entry(&mut self.code.queries, query);
            return self.produce(|to| Op::Roster { to, query, of });
        };
        let table = self.roster_tables.entry(query).or_insert_with(|| {
            (NOBODY..roster.next_id().raw())
                .map(|of| roster.answer(query, of))
                .collect()
        });
        let table = table.clone();
        self.look_up(of, &table)
    }

    /// `whole` is the node that holds `turns`.
    pub fn turns(&mut self, whole: &'a Node, turns: &'a Turns) {
        if self.is_seated() {
            self.loop_through(whole, turns);
        } else {
            self.unroll(turns);
        }
    }

    pub fn apart(&mut self, local: usize, among: Crowd, inner: &'a Node) -> Operand {
        // Without folding, nothing would know which character each copy is for.
        if self.is_seated() || self.cast.is_none() || !self.shortcuts.takes(Shortcut::Folding) {
            return self.value(inner);
        }
        let who = Operand::Reg(self.locals[local]);
        self.for_whoever_it_is(who, Candidates::NobodyOrOneOf(among), |this, _| {
            this.value(inner)
        })
    }

    pub fn enrol(&mut self) {
        if self.is_seated() {
            self.act_on_seats(SeatsAction::Enrol, self.who(), Operand::NOTHING);
        }
    }

    /// In unrolled code everyone counts as enrolled. The settling slots are 0 already, but saying so
    /// lets the code for those who are not touched be left out.
    pub fn unenrol(&mut self) {
        if self.is_seated() {
            return self.act_on_seats(SeatsAction::Unenrol, Operand::NOTHING, Operand::NOTHING);
        }
        for who in self.everyone() {
            let sheet = self.sheet_of(who.position());
            for slot in self.program.settling_slots.clone() {
                self.assign(sheet.slots + slot as Reg, Operand::Const(0));
            }
        }
    }

    /// Keeps a copy of a new character's sheet, for a `reset`.
    pub fn keep_as_made(&mut self, who: CastId) {
        if self.is_seated() {
            let made = self.seat_of(Operand::Const(-who.raw()));
            let own = self.seat_of(Operand::Const(who.raw()));
            return self.act_on_seats(SeatsAction::Copy, made, own);
        }
        let made = self.lay_out_sheet(who.position());
        self.made_sheets.insert(who.position(), made);
        let own = self.sheet_of(who.position());
        self.copy_sheet(made, own);
    }

    pub fn remake(&mut self) {
        if let Some(own) = self.seat {
            let made = self.math(BinOp::Sub, Operand::Const(0), self.who(), self.site.span);
            let made = self.seat_of(made);
            return self.act_on_seats(SeatsAction::Copy, own, made);
        }
        if let Some(&made) = self
            .site
            .who
            .number()
            .and_then(|who| self.made_sheets.get(&who))
        {
            let own = self.sheet_of(made.who);
            self.copy_sheet(own, made);
        }
    }

    fn copy_sheet(&mut self, to: SheetAt, from: SheetAt) {
        for storage in self.program.storage_of(Whose::Character) {
            match storage {
                Storage::Slot(slot) => self.assign(
                    to.slots + slot as Reg,
                    Operand::Reg(from.slots + slot as Reg),
                ),
                Storage::List(list) => self.emit(Op::CopyList {
                    to: to.lists + list.position() as ListReg,
                    from: from.lists + list.position() as ListReg,
                }),
            }
        }
    }
}
