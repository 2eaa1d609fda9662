//! The ops that are too large or too rare for the inner loop.

use harm_dsl::ir::{ABSENT, KEY, OFFER_RANK, OFFER_WIDTH, PRESENT};

use super::state::Machine;
use crate::machine::{
    code::Code,
    fault::Fault,
    op::{ListReg, NOT_FOUND, Op},
};

/// The steps that sorting counts for each cell.
const SORTING_STEPS: usize = 2;

impl Machine {
    /// Runs the op in hand, and moves past it.
    pub(super) fn run_rare(&mut self, code: &Code, op: Op) -> Result<(), Fault> {
        match op {
            Op::Position { to, table, key } => {
                let position = self.position(&code.positions[table as usize], self.get(key));
                self.set(to, position);
            }
            Op::Find { to, list, key } => {
                let row = self.find(code, list, self.get(key));
                self.set(to, row);
            }
            Op::Push { list, from } => self.push(code, list, self.get(from))?,
            Op::Tidy { list } => self.tidy(code, list),
            Op::Rank { list } => self.rank(list),
            Op::CopyList { to, from } => self.copy_list(to, from),
            Op::Seats { action, a, b } => self.act_on_seats(code, action, self.get(a), self.get(b)),
            Op::NextEnrolled { to, after } => {
                self.set(to, self.seats.enrolled_after(self.get(after)))
            }
            Op::CheckDice { roll } => self.check_dice(code, roll)?,
            // Finishing a roll moves past it.
            Op::Given {
                roll, total, faces, ..
            } => return self.take_given(code, roll, self.get(total), faces),
            Op::Offered { row, .. } if self.get(row) < 0 => return Err(Fault::NotOffered),
            Op::Stop { .. } => return Err(Fault::Stop),
            _ => {}
        }
        self.at += 1;
        Ok(())
    }

    fn position(&mut self, table: &[(i64, i64)], key: i64) -> i64 {
        self.spend(table.len());
        let found = table.iter().find(|(known, _)| *known == key);
        found.map_or(NOT_FOUND, |(_, position)| *position)
    }

    fn find(&mut self, code: &Code, list: ListReg, key: i64) -> i64 {
        let mut rows = self.list(list).chunks_exact(code.widths[list as usize]);
        let count = rows.len();
        let found = rows.position(|row| row[KEY] == key && row[PRESENT] != 0);
        self.spend(count);
        found.map_or(NOT_FOUND, |row| row as i64)
    }

    fn push(&mut self, code: &Code, list: ListReg, cell: i64) -> Result<(), Fault> {
        let cells = &mut self.lists[list as usize];
        if cells.len() >= code.most_rows.saturating_mul(code.widths[list as usize]) {
            return Err(Fault::ListLength);
        }
        cells.push(cell);
        Ok(())
    }

    fn tidy(&mut self, code: &Code, list: ListReg) {
        let cells = &mut self.lists[list as usize];
        let width = code.widths[list as usize];
        // The rows before the first removed one stay where they are. Usually that is all of them.
        let rows = cells.chunks_exact(width);
        let mut kept = width * rows.take_while(|row| row[PRESENT] != 0).count();
        for row in (kept..cells.len()).step_by(width) {
            if cells[row + PRESENT] != 0 {
                cells.copy_within(row..row + width, kept);
                kept += width;
            }
        }
        cells.truncate(kept);
        self.spend(kept);
    }

    fn rank(&mut self, list: ListReg) {
        self.spend(SORTING_STEPS * self.list(list).len());
        let (offers, _) = self.lists[list as usize].as_chunks_mut::<OFFER_WIDTH>();
        offers.sort_by_key(|offer| offer[OFFER_RANK]);
    }

    fn copy_list(&mut self, to: ListReg, from: ListReg) {
        if let Ok([to, from]) = self.lists.get_disjoint_mut([to as usize, from as usize]) {
            to.clone_from(from);
            let cells = from.len();
            self.spend(cells);
        }
    }

    fn check_dice(&self, code: &Code, roll: u32) -> Result<(), Fault> {
        if !self.throw(code, roll).can_be_rolled(code.most_dice) {
            return Err(Fault::Dice);
        }
        Ok(())
    }

    /// Finishes the roll in hand with a scenario's answer, and uses up the faces that it gave.
    fn take_given(
        &mut self,
        code: &Code,
        roll: u32,
        total: i64,
        faces: ListReg,
    ) -> Result<(), Fault> {
        let faces = std::mem::take(&mut self.lists[faces as usize]);
        let given = self.give(code, roll, total, &faces);
        self.faces = if total == ABSENT { faces } else { vec![] };
        given
    }
}
