//! Keeps a list's rows sorted, where nothing rests on the order in which they were added.
//!
//! Six injuries of six kinds can be listed in 46,656 ways, and counted in 462. The compiler says
//! which lists are only ever counted, searched for a name, or gone through row by row with no row
//! affecting another. One thing is left that it cannot tell: entries whose timers run out together
//! act in the order of their rows. That is harmless if they are alike, so it is looked at each time.
//! If two are not, exploring starts again and leaves that list as it is.

use harm_dsl::ir::{DUE, ListId, PRESENT, Program};
use harm_engine::machine::{Code, ListReg, Machine, Op, Says};

use super::columns::Coarse;

#[derive(Default)]
pub(super) struct SortedLists(Vec<SortedList>);

struct SortedList {
    id: ListId,
    list: ListReg,
    width: usize,
    coarse: Vec<Coarse>,
}

impl SortedLists {
    /// `coarse` is by list.
    pub fn of(program: &Program, code: &Code, coarse: &[Vec<Coarse>]) -> Self {
        let mut is_added_to = vec![false; code.widths.len()];
        for op in &code.ops {
            if let Op::Push { list, .. } = op {
                is_added_to[*list as usize] = true;
            }
        }

        let mut sorted = vec![];
        for sheet in code.sheets.iter().chain(&code.table) {
            for (list, (id, declared)) in (sheet.lists..).zip(program.lists.iter_enumerated()) {
                if is_added_to[list as usize] && !code.ordered_lists.contains(&id) {
                    sorted.push(SortedList {
                        id,
                        list,
                        width: declared.width,
                        coarse: coarse[list as usize].clone(),
                    });
                }
            }
        }
        Self(sorted)
    }

    /// The machine must stand at the end of a line, where no register holds a row's number.
    #[inline]
    pub fn sort(&self, machine: &mut Machine) {
        for sorted in &self.0 {
            let cells = &mut machine.lists[sorted.list as usize];
            if cells.len() > sorted.width {
                sorted.sort(cells);
            }
        }
    }

    /// Whether the machine is at a trace of entries that are due, and their order has been lost and
    /// may matter.
    pub fn is_lost_tie(&self, code: &Code, machine: &Machine) -> bool {
        let Some((sorted, column)) = self.due_at(code, code.ops[machine.at]) else {
            return false;
        };
        let rows = machine.list(sorted.list).chunks_exact(sorted.width);
        let mut due = rows.filter(|row| row[PRESENT] != 0 && row[column] == DUE);
        let Some(first) = due.next() else {
            return false;
        };
        due.any(|other| sorted.simplified(other) != sorted.simplified(first))
    }

    /// From now on, the list whose entries are due at this op is left as it is, on every sheet.
    pub fn keep_order(&mut self, code: &Code, op: Op) {
        if let Some(id) = self.due_at(code, op).map(|(sorted, _)| sorted.id) {
            self.0.retain(|sorted| sorted.id != id);
        }
    }

    /// The list and the column of its timers, if the op tells that an entry of a sorted list is due.
    fn due_at(&self, code: &Code, op: Op) -> Option<(&SortedList, usize)> {
        let Op::Trace { trace } = op else {
            return None;
        };
        let Says::Due { list, column } = code.traces[trace as usize].says else {
            return None;
        };
        Some((self.0.iter().find(|sorted| sorted.list == list)?, column))
    }
}

impl SortedList {
    /// What nothing tells apart must not decide the order.
    fn simplify(&self, row: &mut [i64]) {
        for coarse in &self.coarse {
            coarse.simplify(&mut row[coarse.column]);
        }
    }

    fn simplified(&self, row: &[i64]) -> Vec<i64> {
        let mut row = row.to_vec();
        self.simplify(&mut row);
        row
    }

    /// Nearly always, only a row or two is out of place. So this is an insertion sort.
    fn sort(&self, cells: &mut [i64]) {
        for row in cells.chunks_exact_mut(self.width) {
            self.simplify(row);
        }
        let width = self.width;
        for start in (width..cells.len()).step_by(width) {
            let (earlier, rest) = cells.split_at(start);
            let is_later = |row: &&[i64]| **row > rest[..width];
            let later_rows = earlier.rchunks_exact(width).take_while(is_later).count();
            cells[start - later_rows * width..start + width].rotate_right(width);
        }
    }
}
