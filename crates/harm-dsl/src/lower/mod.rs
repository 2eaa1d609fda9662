//! Turns a model into the core.
//!
//! Each piece of a ruleset's behaviour is a [`Job`], which becomes one routine when it is first
//! needed. The model has been resolved already, so nothing here can be wrong except for its size.
//! Once a limit on that is passed, the error is recorded and all that is left lowers to nothing.

mod actions;
mod armour;
mod assign;
mod characters;
mod choices;
mod clearing;
mod clocks;
mod corrections;
mod count_bounds;
mod expr;
mod fields;
mod frame;
mod jobs;
mod ladders;
mod layout;
mod lists;
mod marks;
mod message;
mod moves;
mod new_sheet;
mod order;
mod presence;
mod ranges;
mod ranges_across;
mod restarts;
mod rules;
mod scenario;
mod settle;
mod several;
mod size;
mod squeezing;
mod steps;
mod tables;
mod waits;
mod windows;

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use typed_index_collections::TiVec;

use self::{frame::Frame, layout::Scratch};
use crate::{
    budget::Budget,
    error::{Checked, Problems, Reported},
    ir::Program,
    model::{Index, Model, PoolId, RoutineId},
    source::Sources,
};

pub(crate) use self::{jobs::Job, scenario::lower_scenario};

/// A ruleset's program, with what it takes to lower a scenario against it.
#[derive(Clone)]
pub(crate) struct Lowered {
    pub program: Program,
    pub routines: FxHashMap<Job, RoutineId>,
    scratch: Scratch,
    /// The work of showing one sheet.
    sheet_size: usize,
}

struct Lowerer<'a> {
    model: &'a Model,
    /// The index of the ruleset or of the scenario, whichever is being lowered.
    index: &'a Index,
    sources: &'a Sources,
    /// Owned while a ruleset is lowered. A scenario only reads it.
    lowered: Cow<'a, Lowered>,
    /// For each pool, whether its faces are read. A scenario's own follow the ruleset's.
    pools: TiVec<PoolId, bool>,
    frame: Frame<'a>,

    problems: &'a mut Problems,
    budget: &'a mut Budget,
    /// The most nodes in one routine or line, once all that it uses is written out.
    most_nodes: usize,
    is_past_a_limit: bool,
}

/// The model must be whole.
pub(crate) fn lower_ruleset(
    model: &Model,
    problems: &mut Problems,
    budget: &mut Budget,
) -> Checked<Lowered> {
    let (program, scratch) = layout::lay_out(model);
    let mut lowerer = Lowerer {
        model,
        index: &model.index,
        sources: &model.sources,
        lowered: Cow::Owned(Lowered {
            program,
            scratch,
            routines: FxHashMap::default(),
            sheet_size: 0,
        }),
        pools: model.pools.clone(),
        frame: Frame::default(),
        problems,
        budget,
        most_nodes: model.limits.rule_size,
        is_past_a_limit: false,
    };
    lowerer.lower_every_job()?;
    lowerer.link_entry_points();
    lowerer.outcome()?;
    lowerer.measure_sheet();
    lowerer.outcome()?;

    let mut lowered = lowerer.lowered.into_owned();
    lowered.program.pools = lowerer.pools;
    Ok(lowered)
}

impl Lowerer<'_> {
    fn program(&self) -> &Program {
        &self.lowered.program
    }

    fn edit(&mut self) -> &mut Program {
        &mut self.lowered.to_mut().program
    }

    fn outcome(&self) -> Checked<()> {
        if self.is_past_a_limit {
            Err(Reported)
        } else {
            Ok(())
        }
    }
}
