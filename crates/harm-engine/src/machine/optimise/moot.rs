//! Finds the parts of a sheet that stop mattering once another part has some value.
//!
//! A dead goblin's arrows are live as far as the code shows, since its turn reads them. But that
//! turn first tests `dead`, and nothing sets `dead` back. So this *supposes* that one register has
//! one value at the end of each line, drops the tests and look-ups that this settles, and works out
//! again what is live. Whatever then is not, is *moot*. Where a line may leave the register with
//! another value, the supposing ends, and all that is usually live there counts as read.

use std::{collections::BTreeSet, ops::Range};

use harm_dsl::ir::Program;
use rustc_hash::FxHashMap;

use super::{
    narrow::{Rewrite, rewrite},
    passes::affords_passes,
    ranges::{Ranges, State, Supposition},
};
use crate::machine::{
    code::{Code, SheetAt, Storage},
    liveness::{Live, Liveness},
    op::{Landmark, ListReg, Op, Reg},
    run::Machine,
};

/// The suppositions that are tried, times the size of the code, come to no more than this.
const MOST_EFFORT: usize = 2_000_000;
/// Starting a line afresh costs as much as an op, for every so many registers.
const REGISTERS_FOR_AN_OP: usize = 50;
const MOST_VALUES_OF_A_REGISTER: usize = 4;

/// If `when` holds `is` at the end of a line, nothing will ever read `things` as they are.
#[derive(Clone, Debug)]
pub struct Moot {
    pub when: Reg,
    is: i64,
    pub things: Live,
}

impl Moot {
    /// Blanks what is moot, so that it tells no states apart.
    #[inline]
    pub fn forget(&self, machine: &mut Machine) {
        if machine.get(self.when) == self.is {
            self.things.blank(machine);
        }
    }
}

/// Where one sheet lies.
struct Sheet {
    regs: Range<Reg>,
    lists: Range<ListReg>,
}

struct Search<'a> {
    code: &'a Code,
    liveness: &'a Liveness<'a>,
    /// By marker: what is live there, with nothing supposed.
    usually_live: FxHashMap<usize, Live>,
    /// By the end of each line: the registers that it may set.
    set_by_line: Vec<(usize, BTreeSet<Reg>)>,
    /// A copy of the code, to rewrite.
    supposed: Code,
}

impl Code {
    /// By op, what may have become moot in the line that ends there. The search takes no more
    /// memory than `most_bytes`.
    pub fn find_moot(&self, program: &Program, most_bytes: usize) -> FxHashMap<usize, Vec<Moot>> {
        let mut found: FxHashMap<usize, Vec<Moot>> = FxHashMap::default();
        let markers = self.ops.iter().filter(|op| op.is_marker()).count();
        let size = self.ops.len() + markers * self.image.len() / REGISTERS_FOR_AN_OP;
        if markers == 0
            || size > MOST_EFFORT / MOST_VALUES_OF_A_REGISTER
            || !affords_passes(self, most_bytes)
        {
            return found;
        }

        let liveness = Liveness::of(self);
        let mut search = Search {
            code: self,
            liveness: &liveness,
            usually_live: liveness.before(|at| self.ops[at].is_marker()),
            set_by_line: set_by_line(self),
            supposed: self.clone(),
        };
        let mut suppositions = vec![];
        for sheet in &self.sheets {
            let own = search.suppositions(&Sheet::at(sheet, program));
            suppositions.extend(own.into_iter().map(|supposition| (sheet, supposition)));
        }
        for (sheet, supposition) in suppositions.into_iter().take(MOST_EFFORT / size) {
            for (at, moot) in search.moot_if(supposition, &Sheet::at(sheet, program)) {
                found.entry(at).or_default().push(moot);
            }
        }
        found
    }
}

impl Sheet {
    fn at(sheet: &SheetAt, program: &Program) -> Self {
        Self {
            regs: sheet.slots..sheet.slots + program.slots as Reg,
            lists: sheet.lists..sheet.lists + program.lists.len() as ListReg,
        }
    }

    /// What is on this sheet, of all that is `live`, but for one register.
    fn others_among(&self, live: &Live, but: Reg) -> Live {
        live.filter(|storage| match storage {
            Storage::Register(reg) => self.regs.contains(&reg) && reg != but,
            Storage::List(list) => self.lists.contains(&list),
        })
    }
}

/// Lines that only set constants, as in making a character, are passed over.
fn set_by_line(code: &Code) -> Vec<(usize, BTreeSet<Reg>)> {
    let mut lines = vec![];
    let mut set = BTreeSet::new();
    let mut has_branched = false;
    for (at, &op) in code.ops.iter().enumerate() {
        has_branched |= op.test().is_some() || op.is_chance();
        set.extend(op.sets());
        if op == Op::Landmark(Landmark::LineEnd) {
            let set = std::mem::take(&mut set);
            if std::mem::take(&mut has_branched) {
                lines.push((at, set));
            }
        }
    }
    lines
}

impl Search<'_> {
    /// Each register of the sheet that some test reads, with the values that it may turn on: those
    /// of a flag or an empty track, and those that it is compared with.
    fn suppositions(&self, sheet: &Sheet) -> Vec<Supposition> {
        let mut compared: FxHashMap<Reg, Vec<i64>> = FxHashMap::default();
        for test in self.code.ops.iter().filter_map(|op| op.test()) {
            for (reg, other) in [(test.a, test.b), (test.b, test.a)] {
                if sheet.regs.contains(&reg)
                    && let Some(constant) = self.code.constant_in(other)
                {
                    let values = compared.entry(reg).or_insert_with(|| vec![0, 1]);
                    if !values.contains(&constant) && values.len() < MOST_VALUES_OF_A_REGISTER {
                        values.push(constant);
                    }
                }
            }
        }

        let mut suppositions = vec![];
        for reg in sheet.regs.clone() {
            let has_others =
                |at: usize| !sheet.others_among(&self.usually_live[&at], reg).is_empty();
            if let Some(values) = compared.get(&reg)
                && self.lines_that_set(reg).any(has_others)
            {
                suppositions.extend(values.iter().map(|&value| Supposition { reg, value }));
            }
        }
        suppositions
    }

    /// Where each line ends that may set the register, and leaves it live.
    fn lines_that_set(&self, reg: Reg) -> impl Iterator<Item = usize> {
        let lines = self
            .set_by_line
            .iter()
            .filter(move |(_, set)| set.contains(&reg));
        lines
            .map(|(at, _)| *at)
            .filter(move |at| self.usually_live[at].has(reg))
    }

    fn moot_if(&mut self, supposition: Supposition, sheet: &Sheet) -> Vec<(usize, Moot)> {
        let Some(live) = self.live_if(supposition) else {
            return vec![];
        };
        let Supposition { reg, value } = supposition;
        let mut found = vec![];
        for at in self.lines_that_set(reg) {
            let things = sheet
                .others_among(&self.usually_live[&at], reg)
                .without(&live[&(at + 1)]);
            if !things.is_empty() {
                found.push((
                    at,
                    Moot {
                        when: reg,
                        is: value,
                        things,
                    },
                ));
            }
        }
        found
    }

    /// By the op after each marker: what is live there, if the supposition holds.
    fn live_if(&mut self, supposition: Supposition) -> Option<FxHashMap<usize, Live>> {
        let code = self.code;
        let ops = &mut self.supposed.ops;
        ops.clone_from(&code.ops);
        let mut also_read = FxHashMap::default();
        let ranges = Ranges::supposing(code, self.liveness, supposition)?;
        ranges.visit(&mut |at, state| {
            let op = code.ops[at];
            if op.is_marker() && state.of(supposition.reg).only() != Some(supposition.value) {
                also_read.insert(at, &self.usually_live[&at]);
            }
            ops[at] = match rewrite(code, at, state) {
                Some(Rewrite::Op(op)) => op,
                // Only what an op reads matters here, and not what it gives.
                Some(Rewrite::Constant { to, .. }) if may_be_blank(code, op, state) => Op::Move {
                    to,
                    from: supposition.reg,
                },
                _ => op,
            };
        });
        let liveness = Liveness::with_more_read(&self.supposed, also_read);
        Some(liveness.before(|at| at > 0 && code.ops[at - 1].is_marker()))
    }
}

/// A grid covers only the values that its registers could have. Whether those that are unknown
/// could be blanked, with no effect on it.
fn may_be_blank(code: &Code, op: Op, state: &State) -> bool {
    let Op::Grid {
        grid, row, column, ..
    } = op
    else {
        return true;
    };
    let grid = &code.grids[usize::from(grid)];
    let known_or_blank = |reg: Reg| state.of(reg).only().unwrap_or(0);
    grid.rows().contains(&known_or_blank(row)) && grid.columns().contains(&known_or_blank(column))
}
