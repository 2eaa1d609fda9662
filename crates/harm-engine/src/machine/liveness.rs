//! Which registers and lists later code can still read.
//!
//! A register is live before an op if some path from there reads it before setting it. The analysis
//! is the usual backward data flow: it sweeps from the last op to the first, and again until
//! nothing more becomes live at the head of a loop. Only `Again` jumps backwards, so every other
//! jump has already seen what is live where it lands, and sets need to be stored only where jumps
//! land.
//!
//! It can also find *strong* liveness, where a read counts only if the op that reads is needed. A
//! counter that only ever feeds itself is then dead, as a scar is that no measure asks about.

use fixedbitset::FixedBitSet;
use harm_dsl::ir::BinOp;
use rustc_hash::FxHashMap;

use super::{
    code::{Code, ListChange, Storage},
    op::{ListReg, Op, Reg, family},
    run::Machine,
};

/// The memory of one stored set, besides its bits.
const SET_BYTES: usize = 24;
/// The memory of the tables that the analysis keeps by op.
const OP_BYTES: usize = 40;
/// The bit that all the constants share. It is never reported as live.
const CONSTANTS: usize = 0;

/// What may be read from some op on, less the constants. Both are in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Live {
    pub regs: Vec<Reg>,
    pub lists: Vec<ListReg>,
}

impl Live {
    pub fn has(&self, reg: Reg) -> bool {
        self.regs.binary_search(&reg).is_ok()
    }

    /// Each register, and then each list.
    pub fn each(&self) -> impl Iterator<Item = Storage> {
        let regs = self.regs.iter().copied().map(Storage::Register);
        regs.chain(self.lists.iter().copied().map(Storage::List))
    }

    pub fn holds(&self, storage: Storage) -> bool {
        match storage {
            Storage::Register(reg) => self.has(reg),
            Storage::List(list) => self.lists.binary_search(&list).is_ok(),
        }
    }

    /// The part of it that `is_wanted` picks.
    pub fn filter(&self, is_wanted: impl Fn(Storage) -> bool) -> Self {
        let regs = self
            .regs
            .iter()
            .filter(|reg| is_wanted(Storage::Register(**reg)));
        let lists = self
            .lists
            .iter()
            .filter(|list| is_wanted(Storage::List(**list)));
        Self {
            regs: regs.copied().collect(),
            lists: lists.copied().collect(),
        }
    }

    /// What is live here, and not in `other`.
    pub fn without(&self, other: &Self) -> Self {
        self.filter(|storage| !other.holds(storage))
    }

    /// Sets each register to 0 and empties each list, so that none of them tells states apart.
    #[inline]
    pub fn blank(&self, machine: &mut Machine) {
        for &reg in &self.regs {
            machine.set(reg, 0);
        }
        for &list in &self.lists {
            machine.lists[list as usize].clear();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.regs.is_empty() && self.lists.is_empty()
    }
}

/// Which ops are needed even though nothing reads what they set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Needs {
    EveryOp,
    /// Every roll, choice and fault happens just as it would with nothing removed.
    DiceAndFaults,
    /// Only the ops that can change the course of play.
    CourseOfPlay,
}

/// The finished analysis of some code, which can be asked any number of questions.
pub struct Liveness<'a> {
    code: &'a Code,
    needs: Needs,
    /// By marker: what counts as read there.
    more_read: FxHashMap<usize, &'a Live>,
    /// By register: its bit in a set. The constants share [`CONSTANTS`], and the lists come last.
    bit_of: Vec<usize>,
    first_list_bit: usize,
    /// By op: what is live there, if a jump lands on it.
    at_targets: Vec<Option<FixedBitSet>>,
    is_loop_head: Vec<bool>,
    pub(super) needed: Vec<bool>,
    /// By op: the first needed op that play reaches from it.
    pub(super) leads_to: Vec<u32>,
}

/// What is live before each op that `wanted` picks, for a caller that has only this one question.
pub fn liveness(code: &Code, wanted: impl Fn(usize) -> bool) -> FxHashMap<usize, Live> {
    Liveness::of(code).before(wanted)
}

impl<'a> Liveness<'a> {
    /// Plain liveness, in which every read counts. If the code keeps no register at `Halt`, it is
    /// strong liveness, and only what can change the course of play is live.
    pub fn of(code: &'a Code) -> Self {
        let keeps_nothing = code.kept.regs.is_empty();
        Self::needing(
            code,
            if keeps_nothing {
                Needs::CourseOfPlay
            } else {
                Needs::EveryOp
            },
        )
    }

    /// About how much memory the analysis of this code takes: a bit for each register at each jump.
    pub fn bytes(code: &Code) -> usize {
        let jumps = code.ops.iter().filter(|op| op.jumps_to().is_some()).count();
        let set_bytes = code.image.len() / u8::BITS as usize + SET_BYTES;
        jumps
            .saturating_mul(set_bytes)
            .saturating_add(code.ops.len() * OP_BYTES)
    }

    pub(super) fn needing(code: &'a Code, needs: Needs) -> Self {
        Self::new(code, needs, FxHashMap::default())
    }

    /// Plain liveness, if each of these markers read what is given for it.
    pub(super) fn with_more_read(code: &'a Code, more_read: FxHashMap<usize, &'a Live>) -> Self {
        Self::new(code, Needs::EveryOp, more_read)
    }

    fn new(code: &'a Code, needs: Needs, more_read: FxHashMap<usize, &'a Live>) -> Self {
        let mut bit_of = vec![CONSTANTS; code.image.len()];
        let mut next_bit = CONSTANTS + 1;
        for reg in code.variables() {
            bit_of[reg as usize] = next_bit;
            next_bit += 1;
        }
        let mut liveness = Self {
            code,
            needs,
            more_read,
            bit_of,
            first_list_bit: next_bit,
            at_targets: vec![None; code.ops.len() + 1],
            is_loop_head: vec![false; code.ops.len() + 1],
            needed: vec![needs == Needs::EveryOp; code.ops.len()],
            leads_to: vec![0; code.ops.len() + 1],
        };
        let empty = liveness.empty_set();
        for (at, op) in code.ops.iter().enumerate() {
            if let Some(target) = op.jumps_to() {
                liveness.at_targets[target].get_or_insert_with(|| empty.clone());
                liveness.is_loop_head[target] |= target <= at;
            }
        }
        while liveness.sweep() {}
        liveness
    }

    /// What is live before each op that `wanted` picks.
    pub fn before(&self, wanted: impl Fn(usize) -> bool) -> FxHashMap<usize, Live> {
        let variables: Vec<Reg> = self.code.variables().collect();
        let mut found = FxHashMap::default();
        self.visit_backwards(|at, set| {
            if !wanted(at) {
                return;
            }
            let mut live = Live::default();
            for bit in set.ones().filter(|bit| *bit != CONSTANTS) {
                match bit.checked_sub(self.first_list_bit) {
                    Some(list) => live.lists.push(list as ListReg),
                    None => live.regs.push(variables[bit - 1]),
                }
            }
            found.insert(at, live);
        });
        found
    }

    /// The most registers and lists that are live at any one op. The constants count as one.
    pub fn most_live(&self) -> usize {
        let mut most = 0;
        self.visit_backwards(|_, set| most = most.max(set.count_ones(..)));
        most
    }

    /// Shows `visit` the set that is live before each op, from the last op to the first.
    pub(super) fn visit_backwards(&self, mut visit: impl FnMut(usize, &FixedBitSet)) {
        let mut live = self.empty_set();
        for (at, &op) in self.code.ops.iter().enumerate().rev() {
            self.join_successors(op, &mut live);
            if self.needed[at] {
                self.step_back(at, op, &mut live);
            }
            visit(at, &live);
        }
    }

    pub(super) fn is_jump_target(&self, at: usize) -> bool {
        self.at_targets[at].is_some()
    }

    /// The register's place in a set.
    #[inline]
    pub(super) fn bit(&self, reg: Reg) -> usize {
        self.bit_of[reg as usize]
    }

    fn list_bit(&self, list: ListReg) -> usize {
        self.first_list_bit + list as usize
    }

    fn empty_set(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.first_list_bit + self.code.widths.len())
    }

    /// Goes backwards once. True if anything grew at the head of a loop.
    fn sweep(&mut self) -> bool {
        let mut live = self.empty_set();
        let mut grew = false;
        for (at, &op) in self.code.ops.iter().enumerate().rev() {
            self.join_successors(op, &mut live);
            if self.needed[at] || self.is_needed(at, op, &live) {
                self.needed[at] = true;
                self.leads_to[at] = at as u32;
                self.step_back(at, op, &mut live);
            } else if let Op::Jump { target } = op {
                self.leads_to[at] = self.leads_to[target as usize];
            } else {
                self.leads_to[at] = self.leads_to[at + 1];
            }
            if let Some(known) = &mut self.at_targets[at]
                && known.as_slice() != live.as_slice()
            {
                known.as_mut_slice().copy_from_slice(live.as_slice());
                grew |= self.is_loop_head[at];
            }
        }
        grew
    }

    /// Turns what is live before the next op into what is live after this one.
    #[inline(always)]
    fn join_successors(&self, op: Op, live: &mut FixedBitSet) {
        if !op.falls_through() {
            live.clear();
        }
        if let Some(target) = op.jumps_to()
            && let Some(there) = &self.at_targets[target]
        {
            live.union_with(there);
        }
    }

    /// Turns what is live after an op into what is live before it.
    #[inline(always)]
    fn step_back(&self, at: usize, op: Op, live: &mut FixedBitSet) {
        if op.is_marker()
            && let Some(more) = self.more_read.get(&at)
        {
            live.extend(more.regs.iter().map(|reg| self.bit(*reg)));
            live.extend(more.lists.iter().map(|list| self.list_bit(*list)));
        }
        if let Some(reg) = op.sets() {
            live.remove(self.bit(reg));
        }
        if let Some(ListChange::Replaces(list)) = self.code.list_change(op) {
            live.remove(self.list_bit(list));
        }
        self.code.reads(op, |reg| live.insert(self.bit(reg)));
        for list in self.code.lists_read(&op) {
            live.insert(self.list_bit(*list));
        }
        // A push that stays for its limit on length needs whatever shortens the list to stay too.
        if self.needs == Needs::DiceAndFaults
            && let Op::Push { list, .. } = op
        {
            live.insert(self.list_bit(list));
        }
    }

    fn is_needed(&self, at: usize, op: Op, live_after: &FixedBitSet) -> bool {
        if let Some(test) = op.test() {
            return self.leads_to[test.target] != self.leads_to[at + 1];
        }
        let is_live = |reg: Reg| live_after.contains(self.bit(reg));
        let changed_list = self.code.list_change(op).map(ListChange::list);
        let is_read = op.sets().is_some_and(is_live)
            || changed_list.is_some_and(|list| live_after.contains(self.list_bit(list)));
        match op {
            // A jump is kept or dropped by where it leads, once that is known.
            Op::Jump { .. } => false,
            Op::Store { first, len, .. } => family(first, len).any(is_live),
            Op::Math {
                op: BinOp::Div | BinOp::DivUp | BinOp::Rem,
                b,
                ..
            } => {
                let may_fail = self.code.constant_in(b).is_none_or(|divisor| divisor <= 0);
                is_read || may_fail
            }
            Op::Math { op, .. } => is_read || !op.compares(),
            Op::Add { .. }
            | Op::Sub { .. }
            | Op::Push { .. }
            | Op::Roll { .. }
            | Op::Die { .. }
            | Op::Uniform { .. }
            | Op::Ask { .. } => is_read || self.needs == Needs::DiceAndFaults,
            // It checks the scenario's answer.
            Op::Given { .. } => true,
            // It may bring a sheet in, or copy one.
            Op::Seat { .. } => true,
            _ if op.sets().is_some() || changed_list.is_some() => is_read,
            _ => true,
        }
    }
}
