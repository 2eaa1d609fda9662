//! The least and the most that each register can hold at each op, and the tests that this settles.

use harm_dsl::ir::{BinOp, Reading, Scan};
use rustc_hash::FxHashMap;

use super::{super::liveness, Code, Op, Reg, nothing};

/// A range that is still growing round a loop after this many sweeps is taken to have no end.
const PATIENCE: usize = 8;
const MOST_SWEEPS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Range {
    pub low: i64,
    pub high: i64,
}

/// Of the two registers that a jump compares.
type Pair = [Range; 2];

const ANY: Range = Range {
    low: i64::MIN,
    high: i64::MAX,
};

impl Range {
    fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    /// An end that overflowed is no end.
    fn checked(low: Option<i64>, high: Option<i64>) -> Self {
        Self::new(low.unwrap_or(i64::MIN), high.unwrap_or(i64::MAX))
    }

    pub fn only(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    fn or(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    fn of(values: impl IntoIterator<Item = Self>) -> Self {
        values.into_iter().reduce(Self::or).unwrap_or(ANY)
    }
}

fn math(op: BinOp, a: Range, b: Range) -> Range {
    let corners = [
        (a.low, b.low),
        (a.low, b.high),
        (a.high, b.low),
        (a.high, b.high),
    ]
    .map(|(a, b)| op.apply(a, b));
    let spanned = || {
        corners
            .iter()
            .try_fold(Range::new(i64::MAX, i64::MIN), |all, corner| {
                Some(all.or(Range::new((*corner)?, (*corner)?)))
            })
    };
    match op {
        _ if a.only().is_some() && b.only().is_some() => spanned().unwrap_or(ANY),
        BinOp::Add => Range::checked(corners[0], corners[3]),
        BinOp::Sub => Range::checked(corners[1], corners[2]),
        BinOp::Min | BinOp::Max | BinOp::Mul => spanned().unwrap_or(ANY),
        BinOp::Div | BinOp::DivUp if b.low > 0 => spanned().unwrap_or(ANY),
        BinOp::Rem if b.low > 0 => Range::new(0, b.high - 1),
        _ if op.compares() => Range::new(0, 1),
        _ => ANY,
    }
}

/// What `op` may set its register to.
fn result(code: &Code, op: Op, state: &[Range]) -> Range {
    let of = |reg: Reg| state[reg as usize];
    let family =
        |first: Reg, len: u16| Range::of(state[first as usize..][..len.into()].iter().copied());
    // A look-up outside its table gives 0.
    let cells = |cells: &[i64], is_inside: bool| {
        Range::of(
            cells
                .iter()
                .chain((!is_inside).then_some(&0))
                .map(|cell| Range::new(*cell, *cell)),
        )
    };
    match op {
        Op::Move { from, .. } => of(from),
        Op::Add { a, b, .. } => math(BinOp::Add, of(a), of(b)),
        Op::Sub { a, b, .. } => math(BinOp::Sub, of(a), of(b)),
        Op::Min { a, b, .. } => math(BinOp::Min, of(a), of(b)),
        Op::Max { a, b, .. } => math(BinOp::Max, of(a), of(b)),
        Op::Math { op, a, b, .. } => math(op, of(a), of(b)),
        Op::Shift { a, bits, .. } => Range::new(of(a).low >> bits, of(a).high >> bits),
        Op::Load { first, len, .. }
        | Op::Scan {
            scan: Scan::Highest | Scan::Lowest,
            first,
            len,
            ..
        } => family(first, len),
        Op::Scan {
            scan: Scan::WithHighest | Scan::WithLowest,
            len,
            ..
        } => Range::new(0, i64::from(len) - 1),
        Op::Lookup { table, index, .. } => {
            let table = &code.tables[table as usize];
            cells(
                table,
                of(index).low >= 0 && of(index).high < table.len() as i64,
            )
        }
        Op::Grid { grid, .. } => cells(&code.grids[usize::from(grid)].cells, true),
        Op::Die { sides, .. } => Range::new(1, sides.into()),
        Op::Uniform { count, .. } => Range::new(0, of(count).high.max(1) - 1),
        Op::Roll { roll, .. } | Op::Given { roll, .. } => {
            let at = &code.rolls[roll as usize];
            let [count, sides, _] = at.numbers.map(of);
            match at.reading {
                _ if at.roll.explodes
                    || at.roll.faces.is_some()
                    || count.low < 0
                    || sides.high < 1 =>
                {
                    ANY
                }
                Reading::Successes => Range::new(0, count.high),
                _ => Range::new(count.low, count.high.saturating_mul(sides.high)),
            }
        }
        Op::Rows { .. } => Range::new(0, i64::MAX),
        _ => ANY,
    }
}

/// A conditional jump's registers, and their ranges if it is taken and if not. `None` cannot happen.
fn outcomes(op: Op, state: &[Range]) -> Option<([Reg; 2], [Option<Pair>; 2])> {
    let (Op::JumpEq { a, b, .. }
    | Op::JumpNe { a, b, .. }
    | Op::JumpLt { a, b, .. }
    | Op::JumpLe { a, b, .. }) = op
    else {
        return None;
    };
    let (left, right) = (state[a as usize], state[b as usize]);
    // `left + gap <= right`
    let below = |left: Range, right: Range, gap: i64| {
        let (least, most) = (left.low.checked_add(gap)?, right.high.checked_sub(gap)?);
        (left.low <= most).then(|| {
            [
                Range::new(left.low, left.high.min(most)),
                Range::new(right.low.max(least), right.high),
            ]
        })
    };
    let above = |gap| below(right, left, gap).map(|[right, left]| [left, right]);
    let shared = Range::new(left.low.max(right.low), left.high.min(right.high));
    let equal = (shared.low <= shared.high).then_some([shared; 2]);
    let unequal = match (below(left, right, 1), above(1)) {
        (Some(below), Some(above)) => Some([below[0].or(above[0]), below[1].or(above[1])]),
        (below, above) => below.or(above),
    };
    let ways = match op {
        Op::JumpEq { .. } => [equal, unequal],
        Op::JumpNe { .. } => [unequal, equal],
        Op::JumpLt { .. } => [below(left, right, 1), above(0)],
        _ => [below(left, right, 0), above(1)],
    };
    Some(([a, b], ways))
}

/// The ranges wherever a jump lands, by op.
pub(super) struct Ranges(Vec<Landing>);

/// Only the registers that can still be read are kept. The rest hold whatever an earlier path left.
#[derive(Clone, Default)]
struct Landing {
    live: Vec<Reg>,
    /// `None` until a jump has been found to land here.
    ranges: Option<Vec<Range>>,
}

impl Ranges {
    /// `None` if they do not settle.
    pub fn of(code: &Code) -> Option<Self> {
        let mut is_target = vec![false; code.ops.len()];
        for target in code.ops.iter().filter_map(|op| op.jumps_to()) {
            is_target[target] = true;
        }
        let mut ranges = Self(vec![Landing::default(); code.ops.len()]);
        for (target, live) in liveness(code, |at| is_target[at]) {
            ranges.0[target].live = live.regs;
        }
        (0..MOST_SWEEPS)
            .any(|sweep| !ranges.sweep(code, sweep >= PATIENCE, &mut |_, _| {}))
            .then_some(ranges)
    }

    /// Shows `visit` the ranges before each op that play can reach.
    pub fn visit(mut self, code: &Code, visit: &mut dyn FnMut(usize, &[Range])) {
        self.sweep(code, false, visit);
    }

    /// True if anything grew at the head of a loop.
    fn sweep(&mut self, code: &Code, widens: bool, visit: &mut dyn FnMut(usize, &[Range])) -> bool {
        let start = code.image.iter().zip(&code.is_constant);
        let start = start.map(|(value, is_constant)| {
            if *is_constant {
                Range::new(*value, *value)
            } else {
                ANY
            }
        });
        let state = &mut start.collect::<Vec<_>>()[..];
        let mut is_reached = true;
        let mut grew = false;
        for (at, &op) in code.ops.iter().enumerate() {
            if is_reached && self.0[at].ranges.is_some() {
                self.arrive(at, state, false);
            }
            if let Landing {
                live,
                ranges: Some(ranges),
            } = &self.0[at]
            {
                for (reg, range) in live.iter().zip(ranges) {
                    state[*reg as usize] = *range;
                }
                is_reached = true;
            }
            if !is_reached {
                continue;
            }
            visit(at, state);
            is_reached = op.falls_through();
            match (op, op.sets(), op.jumps_to()) {
                (
                    Op::Store {
                        first, len, from, ..
                    },
                    ..,
                ) => {
                    let value = state[from as usize];
                    state[first as usize..][..len.into()]
                        .iter_mut()
                        .for_each(|member| *member = member.or(value));
                }
                (_, Some(to), _) => state[to as usize] = result(code, op, state),
                (_, _, Some(target)) if let Some((regs, [taken, passed])) = outcomes(op, state) => {
                    let suppose = |state: &mut [Range], ranges: Pair| {
                        (state[regs[0] as usize], state[regs[1] as usize]) = ranges.into()
                    };
                    if let Some(taken) = taken {
                        suppose(state, taken);
                        self.arrive(target, state, false);
                    }
                    passed.into_iter().for_each(|passed| suppose(state, passed));
                    is_reached = passed.is_some();
                }
                (_, _, Some(target)) => {
                    grew |= self.arrive(target, state, widens && target <= at) && target <= at
                }
                _ => {}
            }
        }
        grew
    }

    fn arrive(&mut self, at: usize, state: &[Range], widens: bool) -> bool {
        let Landing { live, ranges } = &mut self.0[at];
        let arriving = live.iter().map(|reg| state[*reg as usize]);
        let Some(known) = ranges else {
            *ranges = Some(arriving.collect());
            return true;
        };
        let mut grew = false;
        for (known, new) in known.iter_mut().zip(arriving) {
            if new.low < known.low {
                (known.low, grew) = (if widens { i64::MIN } else { new.low }, true);
            }
            if new.high > known.high {
                (known.high, grew) = (if widens { i64::MAX } else { new.high }, true);
            }
        }
        grew
    }
}

enum Rewrite {
    To(Op),
    Constant(Reg, i64),
}

/// Drops the tests, bounds and sums whose outcome the ranges settle.
pub(super) fn narrow(code: &mut Code) {
    let Some(ranges) = Ranges::of(code) else {
        return;
    };
    let (mut rewrites, mut fixed) = (vec![], vec![]);
    ranges.visit(code, &mut |at, state| {
        let (mut op, of) = (code.ops[at], |reg: Reg| state[reg as usize]);
        let cannot_fail = match op {
            Op::Add { a, b, .. } | Op::Sub { a, b, .. } | Op::Math { a, b, .. } => {
                of(a).only().and(of(b).only()).is_some()
            }
            Op::Move { .. }
            | Op::Min { .. }
            | Op::Max { .. }
            | Op::Shift { .. }
            | Op::Load { .. } => true,
            _ => matches!(op, Op::Lookup { .. } | Op::Grid { .. }),
        };
        let only = op
            .sets()
            .filter(|_| cannot_fail)
            .zip(result(code, op, state).only());
        let settled = outcomes(op, state).map(|(_, ways)| ways.map(|way| way.is_some()));
        let rewrite = match (op, settled, only) {
            (_, Some([false, _]), _) => Some(Rewrite::To(nothing(at))),
            (_, Some([_, false]), _) => op
                .target()
                .map(|target| Rewrite::To(Op::Jump { target: *target })),
            (.., Some((to, value))) => Some(Rewrite::Constant(to, value)),
            (Op::Min { to, a, b } | Op::Max { to, a, b }, ..)
                if of(a).high <= of(b).low || of(b).high <= of(a).low =>
            {
                let is_lower = of(a).high <= of(b).low;
                let from = if is_lower == matches!(op, Op::Min { .. }) {
                    a
                } else {
                    b
                };
                Some(Rewrite::To(if from == to {
                    nothing(at)
                } else {
                    Op::Move { to, from }
                }))
            }
            _ => None,
        };
        match rewrite {
            Some(rewrite) => rewrites.push((at, rewrite)),
            None => fixed.extend(op.operands().into_iter().enumerate().filter_map(
                |(place, reg)| {
                    Some((
                        at,
                        place,
                        of(*reg.filter(|reg| !code.is_constant[**reg as usize])?).only()?,
                    ))
                },
            )),
        }
    });
    // `Code::constant` searches every register, so it is asked once for each value.
    let mut known: FxHashMap<i64, Reg> = FxHashMap::default();
    let mut constant =
        |code: &mut Code, value: i64| *known.entry(value).or_insert_with(|| code.constant(value));
    for (at, rewrite) in rewrites {
        code.ops[at] = match rewrite {
            Rewrite::To(op) => op,
            Rewrite::Constant(to, value) => Op::Move {
                to,
                from: constant(code, value),
            },
        };
    }
    for (at, place, value) in fixed {
        let constant = constant(code, value);
        code.ops[at]
            .operands()
            .into_iter()
            .nth(place)
            .flatten()
            .into_iter()
            .for_each(|reg| *reg = constant);
    }
}
