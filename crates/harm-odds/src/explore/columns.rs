//! Which values in each column of a list the code can tell apart.
//!
//! An injury's name may be one of thirty-six. If all that any rule asks is whether there is a
//! 'Broken leg', then the other thirty-five are as one. A column that nothing reads, such as a note
//! of where a wound is, has just one value.

use harm_dsl::ir::{BinOp, KEY, PRESENT, Program};
use harm_engine::machine::{Code, Comparison, Live, Liveness, Op, Reg};
use rustc_hash::{FxHashMap, FxHashSet};

/// What becomes of a cell that has been read is followed for no more ops than this.
const MOST_OPS: usize = 200;

/// A column of which the code asks only whether it holds one of some values.
#[derive(Clone)]
pub(super) struct Coarse {
    pub column: usize,
    named: Vec<i64>,
    /// It stands for every value that is not named.
    other: i64,
}

impl Coarse {
    #[inline]
    pub fn simplify(&self, cell: &mut i64) {
        if !self.named.contains(cell) {
            *cell = self.other;
        }
    }

    fn name(&mut self, values: Vec<i64>) {
        for value in values {
            if !self.named.contains(&value) {
                self.named.push(value);
            }
        }
        while self.named.contains(&self.other) {
            self.other += 1;
        }
    }
}

/// By list. Only a sheet's lists have any. Tidying reads whether a row is present, so that column
/// never is one.
pub(super) fn coarse_columns(program: &Program, code: &Code) -> Vec<Vec<Coarse>> {
    let mut coarse: Vec<Vec<Coarse>> = vec![vec![]; code.widths.len()];
    for sheet in code.sheets.iter().chain(&code.table) {
        for (list, declared) in (sheet.lists as usize..).zip(&program.lists) {
            let columns = (0..declared.width).filter(|column| *column != PRESENT);
            coarse[list].extend(columns.map(|column| Coarse {
                column,
                named: vec![],
                other: 0,
            }));
        }
    }

    let mut uses = None;
    for (at, op) in code.ops.iter().enumerate() {
        let (list, column) = match *op {
            Op::Get { list, column, .. } => (list, usize::from(column)),
            Op::Find { list, .. } => (list, KEY),
            _ => continue,
        };
        let columns = &mut coarse[list as usize];
        let Some(position) = columns.iter().position(|own| own.column == column) else {
            continue;
        };
        let named = match *op {
            Op::Get { to, .. } => uses
                .get_or_insert_with(|| Uses::of(code))
                .values_named(to, at + 1),
            Op::Find { key, .. } => code.constant_in(key).map(|key| vec![key]),
            _ => None,
        };
        match named {
            Some(values) => columns[position].name(values),
            None => _ = columns.remove(position),
        }
    }
    coarse
}

struct Uses<'a> {
    code: &'a Code,
    /// By op, where a jump lands. That is often enough to stop following a dead register.
    live: FxHashMap<usize, Live>,
}

impl<'a> Uses<'a> {
    fn of(code: &'a Code) -> Self {
        let is_target = code.jump_targets();
        let live = Liveness::of(code).before(|at| is_target[at]);
        Self { code, live }
    }

    /// The constants that a register is tested against from `start` on, if nothing else is done with it.
    fn values_named(&self, reg: Reg, start: usize) -> Option<Vec<i64>> {
        let code = self.code;
        let mut named = vec![];
        let mut seen = FxHashSet::default();
        let mut waiting = vec![start];
        while let Some(at) = waiting.pop() {
            let is_dead = self.live.get(&at).is_some_and(|live| !live.has(reg));
            if is_dead || !seen.insert(at) {
                continue;
            }
            if seen.len() > MOST_OPS {
                return None;
            }
            let op = code.ops[at];
            if code.reads_any(op, |read| read == reg) {
                named.extend(self.values_named_by(op, reg)?);
            }
            if op.sets() != Some(reg) {
                waiting.extend(code.successors(at));
            }
        }
        Some(named)
    }

    fn values_named_by(&self, op: Op, reg: Reg) -> Option<Vec<i64>> {
        let [a, b] = match op {
            Op::Position { table, .. } => {
                return Some(
                    self.code.positions[table as usize]
                        .iter()
                        .map(|(key, _)| *key)
                        .collect(),
                );
            }
            Op::Math {
                op: BinOp::Eq | BinOp::Ne,
                a,
                b,
                ..
            } => [a, b],
            _ => {
                let test = op.test()?;
                matches!(test.comparison, Comparison::Equal | Comparison::Unequal)
                    .then_some([test.a, test.b])?
            }
        };
        let constant = self.code.constant_in(if a == reg { b } else { a })?;
        Some(vec![constant])
    }
}
