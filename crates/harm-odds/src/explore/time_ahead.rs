//! The most time that can still pass, from each marker to the end of play.
//!
//! The compiler notes the most that can pass in each line. Outside a marked loop, play only goes
//! forwards, so this is the sum over the lines that follow. Inside one, it also depends on how many
//! rounds are left.

use harm_dsl::ir::ClockId;
use harm_engine::machine::{Code, TimeBound};
use rustc_hash::FxHashMap;

use super::{
    markers,
    stages::{Stage, stages},
};

#[derive(Default)]
pub(super) struct TimeAhead {
    /// By the op that ends a line.
    from_lines: FxHashMap<usize, Ahead>,
}

struct Ahead {
    /// In the rest of the round, if there is one, and after the loop.
    but_for_later_rounds: TimeBound,
    in_a_round: TimeBound,
}

impl TimeAhead {
    pub fn of(code: &Code) -> Self {
        let mut from_lines = FxHashMap::default();
        let mut after_stage = TimeBound::default();
        for Stage { ops, passes, .. } in stages(code).into_iter().rev() {
            let line_ends: Vec<usize> =
                ops.filter(|at| markers::ends_line(code.ops[*at])).collect();
            let time_in = |at: &usize| code.time_in_lines.get(&code.sites[*at].span);
            let mut in_stage = TimeBound::default();
            for time in line_ends.iter().filter_map(time_in) {
                in_stage.add(time, Some(1));
            }

            let mut ahead = after_stage.clone();
            for at in line_ends.iter().rev() {
                let own = Ahead {
                    but_for_later_rounds: ahead.clone(),
                    in_a_round: passes.map(|_| in_stage.clone()).unwrap_or_default(),
                };
                from_lines.insert(*at, own);
                if let Some(time) = time_in(at) {
                    ahead.add(time, Some(1));
                }
            }
            after_stage.add(&in_stage, passes.map_or(Some(1), |passes| passes.count));
        }
        Self { from_lines }
    }

    /// On one clock, from the end of a line. `None` if there is no bound.
    #[inline]
    pub fn on(&self, at: usize, rounds_left: Option<i64>) -> impl Fn(ClockId) -> Option<i64> {
        let ahead = self.from_lines.get(&at);
        move |clock| {
            let in_later_rounds = match ahead?.in_a_round.on(clock)? {
                0 => 0,
                each => each.checked_mul(rounds_left?)?,
            };
            ahead?
                .but_for_later_rounds
                .on(clock)?
                .checked_add(in_later_rounds)
        }
    }
}
