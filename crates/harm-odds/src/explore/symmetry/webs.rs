//! Which settings of a register can reach which reads of it.
//!
//! Registers are used over and over, so "is this register an index?" has no one answer. A *web*, as
//! in register allocation, is one use of them: the ops that set a value, and all the reads that the
//! value can reach, through moves too. One pass gives each setting a new web, and union-find joins
//! the webs that meet where a jump lands.

use harm_dsl::ir::Scan;
use harm_engine::machine::{Code, Live, Liveness, Op, Reg};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Web(usize);

pub(super) struct Setting {
    /// `None` for a value from before the first op.
    pub at: Option<usize>,
    pub web: Web,
}

pub(super) struct Read {
    pub at: usize,
    pub reg: Reg,
    pub web: Web,
}

#[derive(Default)]
pub(super) struct Webs {
    pub settings: Vec<Setting>,
    pub reads: Vec<Read>,
    /// The webs that are live at each op where there are states.
    pub live_at_states: FxHashMap<usize, Vec<Web>>,
    /// The same at each op that picks the member with the highest or the lowest.
    pub live_at_tie_breaks: FxHashMap<usize, Vec<Web>>,
}

pub(super) fn breaks_ties(op: Op) -> bool {
    matches!(
        op,
        Op::Scan {
            scan: Scan::WithHighest | Scan::WithLowest,
            ..
        }
    )
}

impl Webs {
    /// `states` is what a state holds, at each op where there are states.
    pub fn of(code: &Code, liveness: &Liveness<'_>, states: &FxHashMap<usize, Live>) -> Self {
        let is_target = code.jump_targets();
        let live = liveness.before(|at| is_target[at] || breaks_ties(code.ops[at]));
        let mut walk = Walk::new(code, &live, &is_target);
        for (at, &op) in code.ops.iter().enumerate() {
            if is_target[at] {
                if at == 0 || code.ops[at - 1].falls_through() {
                    walk.arrive(at);
                }
                walk.go_on_from(at);
            }
            if let Some(state) = states.get(&at) {
                walk.webs.live_at_states.insert(at, walk.webs_of(state));
            }
            if breaks_ties(op) {
                walk.webs
                    .live_at_tie_breaks
                    .insert(at, walk.webs_of(&live[&at]));
            }
            walk.pass(code, at);
        }
        walk.finish()
    }
}

/// The one pass over the code.
struct Walk<'a> {
    live: &'a FxHashMap<usize, Live>,
    webs: Webs,
    joined: UnionFind,
    /// By register: the web whose value it holds at the op in hand.
    held: Vec<Web>,
    /// For each op where a jump lands: a web for each register that is live there.
    landings: FxHashMap<usize, Vec<Web>>,
}

impl<'a> Walk<'a> {
    fn new(code: &Code, live: &'a FxHashMap<usize, Live>, is_target: &[bool]) -> Self {
        let mut walk = Self {
            live,
            webs: Webs::default(),
            joined: UnionFind::default(),
            held: vec![],
            landings: FxHashMap::default(),
        };
        walk.held = code.image.iter().map(|_| walk.set_at(None)).collect();
        for (&at, there) in live {
            if is_target[at] {
                let webs = there.regs.iter().map(|_| walk.joined.add()).collect();
                walk.landings.insert(at, webs);
            }
        }
        walk
    }

    fn set_at(&mut self, at: Option<usize>) -> Web {
        let web = self.joined.add();
        self.webs.settings.push(Setting { at, web });
        web
    }

    fn webs_of(&self, live: &Live) -> Vec<Web> {
        live.regs
            .iter()
            .map(|reg| self.held[*reg as usize])
            .collect()
    }

    /// What the registers hold now can reach `target`.
    fn arrive(&mut self, target: usize) {
        for (reg, web) in self.live[&target].regs.iter().zip(&self.landings[&target]) {
            self.joined.join(self.held[*reg as usize], *web);
        }
    }

    /// The registers hold whatever can reach `target`.
    fn go_on_from(&mut self, target: usize) {
        for (reg, web) in self.live[&target].regs.iter().zip(&self.landings[&target]) {
            self.held[*reg as usize] = *web;
        }
    }

    /// Notes what the op at `at` reads and sets, and where it jumps.
    fn pass(&mut self, code: &Code, at: usize) {
        let op = code.ops[at];
        code.reads(op, |reg| {
            let web = self.held[reg as usize];
            self.webs.reads.push(Read { at, reg, web });
        });
        if let Op::Move { to, from } = op {
            self.held[to as usize] = self.held[from as usize];
        } else if let Some(to) = op.sets() {
            self.held[to as usize] = self.set_at(Some(at));
        } else if let Op::Store { first, len, .. } = op {
            // Any member may be the one that is set, and any may stay as it was.
            for member in first as usize..first as usize + usize::from(len) {
                let web = self.set_at(Some(at));
                self.joined.join(self.held[member], web);
                self.held[member] = web;
            }
        } else if let Some(target) = op.jumps_to() {
            self.arrive(target);
        }
    }

    /// Calls each web by its root, so that webs which were joined are equal.
    fn finish(self) -> Webs {
        let Self {
            mut webs, joined, ..
        } = self;
        for setting in &mut webs.settings {
            setting.web = joined.root(setting.web);
        }
        for read in &mut webs.reads {
            read.web = joined.root(read.web);
        }
        let live = webs
            .live_at_states
            .values_mut()
            .chain(webs.live_at_tie_breaks.values_mut());
        for web in live.flatten() {
            *web = joined.root(*web);
        }
        webs
    }
}

#[derive(Default)]
struct UnionFind {
    /// By web. A root is its own parent.
    parents: Vec<Web>,
}

impl UnionFind {
    fn add(&mut self) -> Web {
        let web = Web(self.parents.len());
        self.parents.push(web);
        web
    }

    fn root(&self, mut web: Web) -> Web {
        while self.parents[web.0] != web {
            web = self.parents[web.0];
        }
        web
    }

    fn join(&mut self, a: Web, b: Web) {
        let root_of_a = self.root(a);
        let root_of_b = self.root(b);
        // Pointing `a` and `b` at the root as well keeps the paths short.
        for web in [a, b, root_of_a, root_of_b] {
            self.parents[web.0] = root_of_a.min(root_of_b);
        }
    }
}
