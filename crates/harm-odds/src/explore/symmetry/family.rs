//! Checks every use of one family, to learn which of its members the code can tell apart.

use std::{collections::BTreeSet, ops::Range};

use harm_engine::machine::{Code, Comparison, Grid, Op, Reg};

use super::webs::{Read, Web, Webs, breaks_ties};

pub(super) struct Family<'a> {
    code: &'a Code,
    webs: &'a Webs,
    /// Only the ops from here on count.
    start: usize,
    members: Range<Reg>,
    /// The webs that hold a member's position.
    indexes: BTreeSet<Web>,
}

/// The code does something with the family that a shuffle could change.
struct RuledOut;

/// For each gap between members, and for both ends: whether a run breaks there.
struct Breaks(Vec<bool>);

impl<'a> Family<'a> {
    /// `None` if an index can come from anywhere but a fair pick.
    pub fn new(code: &'a Code, webs: &'a Webs, start: usize, members: Range<Reg>) -> Option<Self> {
        let mut family = Self {
            code,
            webs,
            start,
            members,
            indexes: BTreeSet::new(),
        };
        family.indexes = family.find_indexes();
        (family.indexes_are_fair() && family.ties_are_unseen()).then_some(family)
    }

    pub fn has_index_among(&self, webs: &[Web]) -> bool {
        webs.iter().any(|web| self.indexes.contains(web))
    }

    /// The runs of two or more members that nothing tells apart. `None` if the family is ruled out.
    pub fn alike_runs(&self) -> Option<Vec<Range<usize>>> {
        let mut breaks = Breaks::new(self.members.len());
        for &op in &self.code.ops[self.start..] {
            self.note_uses_by_name(op, &mut breaks).ok()?;
        }
        for read in self.reads() {
            if self.indexes.contains(&read.web) {
                self.note_use_of_index(read, &mut breaks).ok()?;
            }
        }
        Some(breaks.runs())
    }

    fn reads(&self) -> impl Iterator<Item = &'a Read> {
        self.webs.reads.iter().filter(|read| read.at >= self.start)
    }

    /// The op at `at`, if it is one that counts.
    fn op(&self, at: Option<usize>) -> Option<Op> {
        at.filter(|at| *at >= self.start)
            .map(|at| self.code.ops[at])
    }

    fn find_indexes(&self) -> BTreeSet<Web> {
        let mut indexes = BTreeSet::new();
        for read in self.reads() {
            if self.reads_as_index(read) {
                indexes.insert(read.web);
            }
        }
        for setting in &self.webs.settings {
            if self
                .op(setting.at)
                .is_some_and(|op| self.picks_by_value(op))
            {
                indexes.insert(setting.web);
            }
        }
        indexes
    }

    /// Whether the register only picks the member for a load or a store.
    fn reads_as_index(&self, read: &Read) -> bool {
        match self.code.ops[read.at] {
            Op::Load { first, index, .. } => first == self.members.start && index == read.reg,
            Op::Store {
                first, index, from, ..
            } => first == self.members.start && index == read.reg && from != read.reg,
            _ => false,
        }
    }

    /// Whether the op picks this family's member with the highest or the lowest.
    fn picks_by_value(&self, op: Op) -> bool {
        breaks_ties(op) && matches!(op, Op::Scan { first, .. } if first == self.members.start)
    }

    fn picks_at_random(&self, op: Op) -> bool {
        let size = self.members.len() as i64;
        matches!(op, Op::Uniform { count, .. } if self.code.constant_in(count) == Some(size))
    }

    fn indexes_are_fair(&self) -> bool {
        let is_fair = |op: Op| self.picks_by_value(op) || self.picks_at_random(op);
        let settings = self.webs.settings.iter();
        settings
            .filter(|setting| self.indexes.contains(&setting.web))
            .all(|setting| self.op(setting.at).is_some_and(is_fair))
    }

    /// Whether no other index is live wherever a tie is broken.
    fn ties_are_unseen(&self) -> bool {
        let tie_breaks = self.webs.live_at_tie_breaks.iter();
        tie_breaks
            .filter(|(at, _)| **at >= self.start && self.picks_by_value(self.code.ops[**at]))
            .all(|(_, live)| !self.has_index_among(live))
    }

    /// Singles out each member that the op names.
    fn note_uses_by_name(&self, op: Op, breaks: &mut Breaks) -> Result<(), RuledOut> {
        let mut single_out = |reg: Reg| {
            if self.members.contains(&reg) {
                breaks.single_out((reg - self.members.start) as usize);
            }
        };
        if let Some(reg) = op.sets() {
            single_out(reg);
        }
        match op {
            // A member's value is used as an index.
            Op::Load { index, .. } | Op::Store { index, .. } if self.members.contains(&index) => {
                return Err(RuledOut);
            }
            // An index is stored as a member's value.
            Op::Store {
                first, index, from, ..
            } if first == self.members.start && index == from => {
                return Err(RuledOut);
            }
            // These read every member, and name none.
            Op::Load { .. } | Op::Scan { .. } => {}
            _ => self.code.reads(op, single_out),
        }
        Ok(())
    }

    fn note_use_of_index(&self, read: &Read, breaks: &mut Breaks) -> Result<(), RuledOut> {
        match self.code.ops[read.at] {
            Op::Move { to, .. } if !self.members.contains(&to) => Ok(()),
            Op::Lookup { table, .. } => {
                self.note_lookup(read.at, &self.code.tables[table as usize], breaks)
            }
            Op::Grid {
                grid, row, column, ..
            } => {
                let grid = &self.code.grids[usize::from(grid)];
                if row == read.reg {
                    self.note_grid(read.at, Lines::rows(grid), column, breaks)
                } else {
                    self.note_grid(read.at, Lines::columns(grid), row, breaks)
                }
            }
            // It only goes into the words of a message.
            Op::Stop { .. } => Ok(()),
            _ if self.reads_as_index(read) => Ok(()),
            _ => Err(RuledOut),
        }
    }

    fn note_lookup(&self, at: usize, table: &[i64], breaks: &mut Breaks) -> Result<(), RuledOut> {
        if table.len() != self.members.len() {
            return Err(RuledOut);
        }
        // If the result is only tested against some constants, all its other values look the same.
        let tested = self.only_tested_against(at);
        let as_seen = |member: usize| {
            let value = table[member];
            let shows = tested.as_ref().is_none_or(|tested| tested.contains(&value));
            shows.then_some(value)
        };
        breaks.between_unlike(|a, b| as_seen(a) != as_seen(b));
        Ok(())
    }

    /// An index picks one of `lines`, and the register `other` picks a cell of that line.
    fn note_grid(
        &self,
        at: usize,
        lines: Lines<'_>,
        other: Reg,
        breaks: &mut Breaks,
    ) -> Result<(), RuledOut> {
        let has_a_line_for_each = lines.first == 0 && lines.count == self.members.len();
        let other_is_index = self
            .reads()
            .any(|read| read.at == at && read.reg == other && self.indexes.contains(&read.web));
        if !has_a_line_for_each || other_is_index {
            return Err(RuledOut);
        }
        breaks.between_unlike(|a, b| lines.cells(a).ne(lines.cells(b)));
        Ok(())
    }

    /// The constants that an op's result is tested to be equal to, if nothing else is done with it.
    fn only_tested_against(&self, at: usize) -> Option<Vec<i64>> {
        let mut settings = self.webs.settings.iter();
        let result = settings.find(|setting| setting.at == Some(at))?.web;
        let mut constants = vec![];
        for read in self.webs.reads.iter().filter(|read| read.web == result) {
            let test = self.code.ops[read.at].test()?;
            let is_equality = matches!(test.comparison, Comparison::Equal | Comparison::Unequal);
            if !is_equality || test.a != read.reg {
                return None;
            }
            constants.push(self.code.constant_in(test.b)?);
        }
        Some(constants)
    }
}

impl Breaks {
    /// One run of all the members.
    fn new(members: usize) -> Self {
        let mut breaks = vec![false; members + 1];
        breaks[0] = true;
        breaks[members] = true;
        Self(breaks)
    }

    fn single_out(&mut self, member: usize) {
        self.0[member] = true;
        self.0[member + 1] = true;
    }

    /// Breaks between each two neighbours that differ.
    fn between_unlike(&mut self, differ: impl Fn(usize, usize) -> bool) {
        let members = self.0.len() - 1;
        for member in 1..members {
            self.0[member] |= differ(member - 1, member);
        }
    }

    /// The runs of two or more.
    fn runs(&self) -> Vec<Range<usize>> {
        let ends: Vec<usize> = (0..self.0.len()).filter(|gap| self.0[*gap]).collect();
        let runs = ends.windows(2).map(|pair| pair[0]..pair[1]);
        runs.filter(|run| run.len() > 1).collect()
    }
}

/// A grid's rows, or its columns.
struct Lines<'a> {
    grid: &'a Grid,
    /// The value that picks the first line.
    first: i64,
    count: usize,
    /// The distance from one line to the next among the grid's cells.
    line_step: usize,
    /// The distance from one cell of a line to the next.
    cell_step: usize,
}

impl<'a> Lines<'a> {
    fn rows(grid: &'a Grid) -> Self {
        Self {
            grid,
            first: grid.first_row,
            count: grid.cells.len() / grid.width,
            line_step: grid.width,
            cell_step: 1,
        }
    }

    fn columns(grid: &'a Grid) -> Self {
        Self {
            grid,
            first: grid.first_column,
            count: grid.width,
            line_step: 1,
            cell_step: grid.width,
        }
    }

    fn cells(&self, line: usize) -> impl Iterator<Item = &'a i64> {
        let length = self.grid.cells.len() / self.count;
        let from_start = self.grid.cells[line * self.line_step..].iter();
        from_start.step_by(self.cell_step).take(length)
    }
}
