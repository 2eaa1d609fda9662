//! What later code can still read, and the removal of everything that only feeds the rest.
//!
//! An op is needed only if something needed reads what it sets, so a counter that only ever feeds
//! itself goes too. That is what keeps scars and debts out of the states of an exact analysis.

use harm_dsl::ir::BinOp;
use rustc_hash::FxHashMap;

use super::{Code, ListId, Op, Reg};

/// What may be read from some op on, less the constants.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Live {
    pub regs: Vec<Reg>,
    pub lists: Vec<ListId>,
}

#[derive(Clone, PartialEq)]
struct Bits(Vec<u64>);

impl Bits {
    fn has(&self, bit: usize) -> bool {
        self.0[bit / 64] >> (bit % 64) & 1 == 1
    }

    fn set(&mut self, bit: usize, on: bool) {
        self.0[bit / 64] = self.0[bit / 64] & !(1 << (bit % 64)) | u64::from(on) << (bit % 64);
    }

    /// The bits that are on, in order.
    fn ones(&self) -> impl Iterator<Item = usize> {
        let of_word = |(at, word): (usize, &u64)| {
            let without_lowest = |rest: &u64| Some(rest & rest.wrapping_sub(1));
            let rests =
                std::iter::successors(Some(*word), without_lowest).take_while(|rest| *rest != 0);
            rests.map(move |rest| at * 64 + rest.trailing_zeros() as usize)
        };
        self.0.iter().enumerate().flat_map(of_word)
    }
}

struct Analysis<'a> {
    code: &'a Code,
    /// Whether every roll, choice and fault must happen just as it would with nothing removed.
    faithful: bool,
    /// Each register's bit. The constants share bit 0, and the lists come last.
    bits: Vec<usize>,
    lists_from: usize,
    needed: Vec<bool>,
    /// The first needed op that play reaches from each op.
    leads_to: Vec<u32>,
    /// By op. `None` where no jump lands.
    at_targets: Vec<Option<Bits>>,
    is_head: Vec<bool>,
    empty: Bits,
}

impl<'a> Analysis<'a> {
    fn of(code: &'a Code, faithful: bool, all_needed: bool) -> Self {
        let mut count = 0;
        let bits = code
            .is_constant
            .iter()
            .map(|constant| {
                if *constant {
                    0
                } else {
                    count += 1;
                    count
                }
            })
            .collect();
        let empty = Bits(vec![0; (count + 1 + code.widths.len()).div_ceil(64)]);
        let mut at_targets = vec![None; code.ops.len() + 1];
        let mut is_head = vec![false; code.ops.len() + 1];
        for (at, op) in code.ops.iter().enumerate() {
            if let Some(target) = op.jumps_to() {
                at_targets[target].get_or_insert_with(|| empty.clone());
                is_head[target] |= target <= at;
            }
        }
        let (needed, leads_to) = (
            vec![all_needed; code.ops.len()],
            vec![0; code.ops.len() + 1],
        );
        let mut analysis = Self {
            code,
            faithful,
            bits,
            lists_from: count + 1,
            needed,
            leads_to,
            at_targets,
            is_head,
            empty,
        };
        while analysis.sweep(|_, _, _| {}) {}
        analysis
    }

    /// Goes backwards once, showing `visit` what is live before each op. True if anything grew at the
    /// head of a loop: every other jump goes forwards, and has already seen what is live where it lands.
    fn sweep(&mut self, mut visit: impl FnMut(&Self, usize, &Bits)) -> bool {
        let (mut live, mut grew) = (self.empty.clone(), false);
        for (at, &op) in self.code.ops.iter().enumerate().rev() {
            if !op.falls_through() {
                live.0.fill(0);
            }
            if let Some(there) = op
                .jumps_to()
                .and_then(|target| self.at_targets[target].as_ref())
            {
                live.0
                    .iter_mut()
                    .zip(&there.0)
                    .for_each(|(own, theirs)| *own |= theirs);
            }
            self.needed[at] = self.needed[at] || self.is_needed(at, op, &live);
            self.leads_to[at] = match op {
                _ if self.needed[at] => at as u32,
                Op::Jump { target } => self.leads_to[target as usize],
                _ => self.leads_to[at + 1],
            };
            if self.needed[at] {
                op.sets()
                    .into_iter()
                    .for_each(|reg| live.set(self.bits[reg as usize], false));
                if let Some((list, true)) = self.code.list_written(op) {
                    live.set(self.lists_from + list as usize, false);
                }
                self.code
                    .reads(op, |reg| live.set(self.bits[reg as usize], true));
                // A push that stays for its limit on length needs whatever shortens the list to stay too.
                if self.faithful
                    && let Op::Push { list, .. } = op
                {
                    live.set(self.lists_from + list as usize, true);
                }
                self.code
                    .lists_read(&op)
                    .iter()
                    .for_each(|list| live.set(self.lists_from + *list as usize, true));
            }
            if let Some(known) = self.at_targets[at].as_mut().filter(|known| **known != live) {
                known.0.copy_from_slice(&live.0);
                grew |= self.is_head[at];
            }
            visit(self, at, &live);
        }
        grew
    }

    fn is_needed(&self, at: usize, op: Op, live: &Bits) -> bool {
        let is_live = |reg: Reg| live.has(self.bits[reg as usize]);
        let is_constant = |reg: Reg| self.code.is_constant[reg as usize];
        let feeds = op.sets().is_some_and(is_live)
            || self
                .code
                .list_written(op)
                .is_some_and(|(list, _)| live.has(self.lists_from + list as usize));
        match op {
            Op::Jump { .. } => false,
            Op::JumpEq { target, .. }
            | Op::JumpNe { target, .. }
            | Op::JumpLt { target, .. }
            | Op::JumpLe { target, .. } => self.leads_to[target as usize] != self.leads_to[at + 1],
            Op::Store { first, len, .. } => (first..first + Reg::from(len)).any(is_live),
            Op::Math {
                op: BinOp::Div | BinOp::DivUp | BinOp::Rem,
                b,
                ..
            } => feeds || !is_constant(b) || self.code.image[b as usize] <= 0,
            Op::Math { op, .. } => feeds || !op.compares(),
            Op::Add { .. }
            | Op::Sub { .. }
            | Op::Push { .. }
            | Op::Roll { .. }
            | Op::Die { .. }
            | Op::Uniform { .. }
            | Op::Ask { .. } => feeds || self.faithful,
            Op::Given { .. } => true,
            _ if op.sets().is_some() || self.code.list_written(op).is_some() => feeds,
            _ => true,
        }
    }
}

/// Removes what nothing needs. See [`Analysis::faithful`].
pub(super) fn prune(code: &mut Code, faithful: bool) {
    let mut analysis = Analysis::of(code, faithful, false);
    let (mut after_next, mut after_this) = (analysis.empty.clone(), analysis.empty.clone());
    let mut folds: Vec<(usize, usize, Reg)> = vec![];
    // `x = a + b` is first compiled as `t = a + b; x = t`.
    let mut next_needed: Option<usize> = None;
    analysis.sweep(|analysis, at, live| {
        let op = code.ops[at];
        if analysis.needed[at] {
            if let Some((next, Op::Move { to, from })) =
                next_needed.map(|next| (next, code.ops[next]))
                && op.sets() == Some(from)
                && !after_next.has(analysis.bits[from as usize])
                && folds.last().is_none_or(|(folded, ..)| *folded != next)
            {
                folds.push((at, next, to));
            }
            after_next.0.copy_from_slice(&after_this.0);
            next_needed = Some(at);
        }
        if analysis.at_targets[at].is_some() || op.jumps_to().is_some() {
            next_needed = None;
        }
        after_this.0.copy_from_slice(&live.0);
    });
    let Analysis {
        mut needed,
        leads_to,
        ..
    } = analysis;
    for (at, next, to) in folds {
        code.ops[at]
            .output()
            .into_iter()
            .for_each(|output| *output = to);
        needed[next] = false;
    }
    keep_reachable(code, &needed, &leads_to);
}

fn keep_reachable(code: &mut Code, needed: &[bool], leads_to: &[u32]) {
    let (mut kept, mut reached) = (vec![false; needed.len()], vec![false; needed.len() + 1]);
    reached[0] = true;
    for at in 0..needed.len() {
        let op = &mut code.ops[at];
        op.target()
            .into_iter()
            .for_each(|target| *target = leads_to[*target as usize]);
        kept[at] = reached[at] && (needed[at] || matches!(op, Op::Jump { .. }));
        reached[at + 1] |= reached[at] && op.falls_through();
        op.jumps_to()
            .into_iter()
            .filter(|_| kept[at])
            .for_each(|target| reached[target] = true);
    }
    // Even code that always stops short ends in its `Halt`, so that every other op has one after it.
    kept.last_mut().into_iter().for_each(|halt| *halt = true);
    // A jump to the very next op that is kept does nothing.
    let mut next = needed.len();
    for at in (0..needed.len()).rev() {
        kept[at] &= !matches!(code.ops[at], Op::Jump { target } if target as usize == next);
        next = if kept[at] { at } else { next };
    }
    let places: Vec<u32> = kept
        .iter()
        .scan(0, |count, kept| {
            Some(std::mem::replace(count, *count + u32::from(*kept)))
        })
        .collect();
    code.ops
        .iter_mut()
        .filter_map(Op::target)
        .for_each(|target| *target = places[*target as usize]);
    let (mut for_ops, mut for_sites) = (kept.iter(), kept.iter());
    code.ops.retain(|_| for_ops.next() == Some(&true));
    code.sites.retain(|_| for_sites.next() == Some(&true));
}

impl Code {
    /// About how much memory it takes to work out what is live: a bit for each register at each jump.
    pub fn liveness_bytes(&self) -> usize {
        let jumps = self.ops.iter().filter(|op| op.jumps_to().is_some()).count();
        jumps
            .saturating_mul(self.image.len() / 8 + 24)
            .saturating_add(self.ops.len() * 40)
    }

    /// The most registers and lists that are live at any one op.
    pub fn most_live(&self) -> usize {
        let mut most = 0;
        Analysis::of(self, false, true).sweep(|_, _, live| {
            most = most.max(live.0.iter().map(|word| word.count_ones() as usize).sum());
        });
        most
    }
}

/// What is live before each op that `wanted` picks. With `code.kept` emptied, that is only what
/// can change the course of play.
pub fn liveness(code: &Code, wanted: impl Fn(usize) -> bool) -> FxHashMap<usize, Live> {
    let (mut analysis, mut found) = (
        Analysis::of(code, false, !code.kept.0.is_empty()),
        FxHashMap::default(),
    );
    let variables: Vec<Reg> = (0..code.image.len() as Reg)
        .filter(|reg| !code.is_constant[*reg as usize])
        .collect();
    analysis.sweep(|analysis, at, live| {
        if wanted(at) {
            let mut own = Live::default();
            for bit in live.ones().filter(|bit| *bit > 0) {
                match bit.checked_sub(analysis.lists_from) {
                    Some(list) => own.lists.push(list as ListId),
                    None => own.regs.push(variables[bit - 1]),
                }
            }
            found.insert(at, own);
        }
    });
    found
}
