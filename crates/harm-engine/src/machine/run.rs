//! The machine's state, and the loop that runs ops until one needs the driver.

use harm_dsl::ir::{ABSENT, BinOp, KEY, OFFER_RANK, OFFER_WIDTH, PRESENT, Point, Scan};

use super::{Code, Dice, Fault, Op, Says, Throw};

/// The steps that a loop's pass counts for besides its ops, and that a die counts for, so that
/// every kind of step takes much the same time.
const PASS: usize = 6;
const DIE: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct Machine {
    pub memory: Vec<i64>,
    pub lists: Vec<Vec<i64>>,
    /// The op in hand.
    pub at: usize,
    /// Steps left in all, and in this event.
    pub fuel: i64,
    event_fuel: i64,
    /// The faces of the latest roll. Empty if only its total was given.
    pub faces: Vec<i64>,
}

/// Why the machine stopped. It stands at the op that says more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pause {
    /// A roll, a pick, a choice, a trace, a merge or a round.
    Driver(Op),
    Halt,
    Fault(Fault),
}

impl Machine {
    pub fn new(code: &Code) -> Self {
        Self {
            memory: code.image.clone(),
            lists: vec![vec![]; code.widths.len()],
            event_fuel: code.event_steps,
            ..Self::default()
        }
    }

    /// Goes to an op with this many steps to spend.
    pub fn start(&mut self, code: &Code, at: usize, fuel: i64) {
        (self.at, self.fuel, self.event_fuel) = (at, fuel, code.event_steps);
    }

    /// Gives the op in hand its value, if it takes one, and moves past it.
    #[inline]
    pub fn resume(&mut self, code: &Code, value: i64) {
        if let Some(to) = code.ops[self.at].sets() {
            self.memory[to as usize] = value;
        }
        self.at += 1;
    }

    pub fn throw<'a>(&self, code: &'a Code, roll: u32) -> Throw<'a> {
        let at = &code.rolls[roll as usize];
        let [count, sides, threshold] = at.numbers.map(|reg| self.memory[reg as usize]);
        Throw {
            count,
            sides,
            threshold,
            faces: at.roll.faces.as_deref(),
            explodes: at.roll.explodes,
            reading: at.reading,
        }
    }

    /// The part of the ruleset that the trace op in hand stands for, if any.
    pub fn part_reached(&self, code: &Code, trace: u32) -> Option<usize> {
        let (Says::Point(point), values) = &code.traces[trace as usize] else {
            return None;
        };
        match (&**point, values.first()) {
            (Point::Reached(first), Some(offset)) => {
                Some(first + self.memory[*offset as usize] as usize)
            }
            _ => point.part(),
        }
    }

    /// Finishes the roll in hand with `self.faces`.
    pub fn land(&mut self, code: &Code, roll: u32) -> Result<(), Fault> {
        let total = self
            .throw(code, roll)
            .read(&self.faces)
            .ok_or(Fault::Overflow)?;
        if let Some(pool) = code.rolls[roll as usize].pool {
            let pool = &mut self.lists[pool as usize];
            pool.clone_from(&self.faces);
            pool.sort_unstable_by(|a, b| b.cmp(a));
        }
        self.spend(DIE * (self.faces.len() + 1));
        self.resume(code, total);
        Ok(())
    }

    pub fn roll(&mut self, code: &Code, roll: u32, dice: &mut Dice) -> Result<(), Fault> {
        self.throw(code, roll).roll(dice, &mut self.faces);
        self.land(code, roll)
    }

    /// Counts work that is more than one step. The next loop notices if none are left.
    fn spend(&mut self, steps: usize) {
        self.fuel -= steps as i64;
    }

    /// With `dice`, it rolls and picks for itself.
    #[inline]
    pub fn run(&mut self, code: &Code, mut dice: Option<&mut Dice>) -> Pause {
        loop {
            let op = match self.run_plain(code, dice.as_deref_mut()) {
                Ok(()) => code.ops[self.at],
                Err(fault) => return Pause::Fault(fault),
            };
            let done = match (op, &mut dice) {
                (Op::Halt, _) => return Pause::Halt,
                (Op::Roll { roll, .. }, Some(dice)) => self.roll(code, roll, dice),
                (
                    Op::Roll { .. }
                    | Op::Die { .. }
                    | Op::Uniform { .. }
                    | Op::Ask { .. }
                    | Op::Trace { .. }
                    | Op::Merge { .. }
                    | Op::Round { .. },
                    _,
                ) => return Pause::Driver(op),
                _ => self.run_rare(code, op),
            };
            if let Err(fault) = done {
                return Pause::Fault(fault);
            }
        }
    }

    /// Runs the ops that most of play is made of, and stops at the first that is not one of them.
    /// If it gave that op back, every op's fields would be read before its kind was looked at.
    #[inline(never)]
    fn run_plain(&mut self, code: &Code, mut dice: Option<&mut Dice>) -> Result<(), Fault> {
        let (ops, m, mut at) = (&code.ops[..], &mut self.memory[..], self.at);
        macro_rules! reg {
            ($reg:expr) => {
                m[$reg as usize]
            };
        }
        macro_rules! math {
            ($op:expr, $to:expr, $a:expr, $b:expr) => {
                match $op.apply(reg!($a), reg!($b)) {
                    Some(value) => reg!($to) = value,
                    None => {
                        break Err(if reg!($b) == 0 {
                            Fault::DivisionByZero
                        } else {
                            Fault::Overflow
                        })
                    }
                }
            };
        }
        macro_rules! jump_if {
            ($condition:expr, $target:expr) => {
                if $condition {
                    at = $target as usize;
                    continue;
                }
            };
        }
        let stopped = loop {
            match ops[at] {
                Op::Move { to, from } => reg!(to) = reg!(from),
                Op::Add { to, a, b } => math!(BinOp::Add, to, a, b),
                Op::Sub { to, a, b } => math!(BinOp::Sub, to, a, b),
                Op::Min { to, a, b } => reg!(to) = reg!(a).min(reg!(b)),
                Op::Max { to, a, b } => reg!(to) = reg!(a).max(reg!(b)),
                Op::Shift { to, a, bits } => reg!(to) = reg!(a) >> bits,
                Op::Math { op, to, a, b } => math!(op, to, a, b),
                Op::Jump { target } => jump_if!(true, target),
                Op::JumpEq { a, b, target } => jump_if!(reg!(a) == reg!(b), target),
                Op::JumpNe { a, b, target } => jump_if!(reg!(a) != reg!(b), target),
                Op::JumpLt { a, b, target } => jump_if!(reg!(a) < reg!(b), target),
                Op::JumpLe { a, b, target } => jump_if!(reg!(a) <= reg!(b), target),
                Op::Again { target, in_event } => {
                    let steps = (at + PASS - target as usize) as i64;
                    self.fuel -= steps;
                    self.event_fuel -= if in_event { steps } else { 0 };
                    if self.fuel < 0 || self.event_fuel < 0 {
                        break Err(if self.fuel < 0 {
                            Fault::Steps
                        } else {
                            Fault::EventSteps
                        });
                    }
                    jump_if!(true, target);
                }
                Op::Refuel => self.event_fuel = code.event_steps,
                Op::Load {
                    to, first, index, ..
                } => reg!(to) = m[first as usize + reg!(index) as usize],
                Op::Store {
                    first, index, from, ..
                } => m[first as usize + reg!(index) as usize] = reg!(from),
                Op::Lookup { to, table, index } => {
                    reg!(to) = code.tables[table as usize]
                        .get(reg!(index) as usize)
                        .copied()
                        .unwrap_or(0)
                }
                Op::Grid { to, grid, a, b } => {
                    reg!(to) = code.grids[usize::from(grid)].get(reg!(a), reg!(b))
                }
                Op::Scan {
                    scan: kind,
                    to,
                    first,
                    len,
                } => match scan(kind, &m[first as usize..][..len as usize]) {
                    Some(value) => (reg!(to), self.fuel) = (value, self.fuel - i64::from(len)),
                    None => break Err(Fault::Overflow),
                },
                Op::Rows { to, list } => {
                    reg!(to) = (self.lists[list as usize].len() as u32
                        / code.widths[list as usize] as u32)
                        .into()
                }
                Op::Get {
                    to,
                    list,
                    row,
                    column,
                } => {
                    let cell = (reg!(row) as usize)
                        .wrapping_mul(code.widths[list as usize])
                        .wrapping_add(column as usize);
                    reg!(to) = self.lists[list as usize].get(cell).copied().unwrap_or(0);
                }
                Op::Draws { draws } if let Some(dice) = &mut dice => {
                    let draws = &code.draws[draws as usize];
                    let way = draws
                        .sizes
                        .iter()
                        .fold(0, |way, size| way * size + dice.below(*size));
                    (at, [reg!(draws.outputs[0]), reg!(draws.outputs[1])]) =
                        draws.ways[way as usize];
                    continue;
                }
                Op::Die { to, sides } if let Some(dice) = &mut dice => {
                    reg!(to) = dice.below(sides.into()) as i64 + 1
                }
                Op::Uniform { to, count } if let Some(dice) = &mut dice => {
                    reg!(to) = dice.below(reg!(count) as u64) as i64
                }
                Op::Put {
                    list,
                    row,
                    column,
                    from,
                } => {
                    let cell = (reg!(row) as usize)
                        .wrapping_mul(code.widths[list as usize])
                        .wrapping_add(column as usize);
                    self.lists[list as usize]
                        .get_mut(cell)
                        .into_iter()
                        .for_each(|cell| *cell = reg!(from));
                }
                // A list has no more rows than cells, and one with room needs no allocator.
                Op::Push { list, .. } => {
                    let (cells, first) = (&mut self.lists[list as usize], at);
                    while let Op::Push { list: own, from } = ops[at]
                        && own == list
                        && cells.len() < cells.capacity()
                        && cells.len() < code.most_rows
                    {
                        cells.push(reg!(from));
                        at += 1;
                    }
                    jump_if!(at > first, at);
                    break Ok(());
                }
                Op::Empty { list } => self.lists[list as usize].clear(),
                Op::Tidy { list } if self.lists[list as usize].is_empty() => {}
                _ => break Ok(()),
            }
            at += 1;
        };
        self.at = at;
        stopped
    }

    fn run_rare(&mut self, code: &Code, op: Op) -> Result<(), Fault> {
        let (m, width) = (&mut self.memory, |list: u32| code.widths[list as usize]);
        match op {
            Op::Position { to, table, key } => {
                let table = &code.positions[table as usize];
                m[to as usize] = table
                    .iter()
                    .find(|(known, _)| *known == m[key as usize])
                    .map_or(-1, |(_, value)| *value);
                self.spend(table.len());
            }
            Op::Find { to, list, key } => {
                let mut rows = self.lists[list as usize].chunks_exact(width(list));
                let count = rows.len();
                m[to as usize] = rows
                    .position(|row| row[KEY] == m[key as usize] && row[PRESENT] != 0)
                    .map_or(-1, |row| row as i64);
                self.spend(count);
            }
            Op::Push { list, .. }
                if self.lists[list as usize].len()
                    >= code.most_rows.saturating_mul(width(list)) =>
            {
                return Err(Fault::ListLength);
            }
            Op::Push { list, from } => self.lists[list as usize].push(m[from as usize]),
            Op::Tidy { list } => {
                let (cells, width, mut kept) = (&mut self.lists[list as usize], width(list), 0);
                for row in (0..cells.len()).step_by(width) {
                    if kept < row {
                        cells.copy_within(row..row + width, kept);
                    }
                    kept += if cells[kept + PRESENT] != 0 { width } else { 0 };
                }
                cells.truncate(kept);
                self.spend(kept);
            }
            Op::Rank { list } => {
                self.spend(2 * self.lists[list as usize].len());
                self.lists[list as usize]
                    .as_chunks_mut::<OFFER_WIDTH>()
                    .0
                    .sort_by_key(|offer| offer[OFFER_RANK])
            }
            Op::CopyList { to, from } => {
                if let Ok([to, from]) = self.lists.get_disjoint_mut([to as usize, from as usize]) {
                    to.clone_from(from);
                    self.fuel -= from.len() as i64;
                }
            }
            Op::CheckDice { roll } => match self.throw(code, roll) {
                Throw {
                    count,
                    sides,
                    explodes,
                    ..
                } if count < 0 || count > code.most_dice || sides <= i64::from(explodes) => {
                    return Err(Fault::Dice);
                }
                _ => {}
            },
            Op::Given {
                roll, total, faces, ..
            } => {
                let total = m[total as usize];
                let faces = std::mem::take(&mut self.lists[faces as usize]);
                let given = self.give(code, roll, total, &faces);
                self.faces = if total == ABSENT { faces } else { vec![] };
                return given;
            }
            Op::Offered { row, .. } if m[row as usize] < 0 => return Err(Fault::NotOffered),
            Op::Stop { .. } => return Err(Fault::Stop),
            _ => {}
        }
        self.at += 1;
        Ok(())
    }

    /// Finishes the roll in hand with a total or, if that is absent, with these faces.
    pub fn give(&mut self, code: &Code, roll: u32, total: i64, faces: &[i64]) -> Result<(), Fault> {
        let throw = self.throw(code, roll);
        self.faces.clear();
        if total == ABSENT {
            self.faces.extend(faces);
            throw
                .check_faces(faces)
                .map_err(|_| Fault::Impossible(total))?;
            return self.land(code, roll);
        }
        self.spend(throw.faces.map_or(0, |faces| {
            (faces.len() * throw.count as usize)
                .saturating_pow(2)
                .min(10_000_000)
        }));
        throw
            .check_total(total)
            .map_err(|_| Fault::Impossible(total))?;
        self.resume(code, total);
        Ok(())
    }
}

#[inline]
fn scan(kind: Scan, values: &[i64]) -> Option<i64> {
    let best = |better: fn(&i64, &i64) -> bool| {
        let pick = |best: (usize, i64), (at, value): (usize, &i64)| {
            if better(value, &best.1) {
                (at, *value)
            } else {
                best
            }
        };
        values.iter().enumerate().fold((0, values[0]), pick).0 as i64
    };
    match kind {
        Scan::Sum => values
            .iter()
            .try_fold(0, |sum, value| BinOp::Add.apply(sum, *value)),
        Scan::Highest => values.iter().max().copied(),
        Scan::Lowest => values.iter().min().copied(),
        Scan::WithHighest => Some(best(i64::gt)),
        Scan::WithLowest => Some(best(i64::lt)),
    }
}
