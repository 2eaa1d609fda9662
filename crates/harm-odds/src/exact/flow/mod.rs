//! Pushes chance through the graph, from the start to every way that play can end.
//!
//! All the chance starts at one node, and only ever flows on to later stages of the code. So the
//! stages are taken in order. Most are [pushed](push) through in one go. A loop with a count is
//! followed [round by round](counted), and so is the start of the last loop if it has
//! [no count](uncounted).

mod counted;
mod curve;
mod push;
mod readings;
mod round;
mod uncounted;

use std::collections::BTreeMap;

use harm_engine::machine::DRIVERS_COUNT;

use super::{
    chain::Chain,
    endings::{Ending, endings, last_round_op},
    nodes::{ByNode, START},
};
use crate::{
    budget::{Budget, Spent},
    by_round::ByRound,
    explore::{Model, Passes, Stage},
    rounds::Rounds,
    weight::Weight,
};
use push::{Chances, Pusher};
use readings::Reader;
use uncounted::Wanted;

/// Where the chance went.
pub(super) struct Flow<W> {
    /// Each node's expected visits. For one where play ends, that is its chance. Inside a loop that
    /// is followed round by round, they are kept only if a remainder needs them.
    pub visits: ByNode<W>,
    pub never_ends: W,
    /// Of the last loop, if its rounds are counted apart from the state.
    pub rounds: Option<Rounds<W>>,
    /// The same, for each measure of `rounds given …`, by its position. Only play that meets the condition is in it.
    pub given_rounds: BTreeMap<usize, Rounds<W>>,
    pub by_round: Option<ByRound>,
    /// The most by which iterating may have missed any chance.
    pub error: f64,
}

impl<W: Weight> Flow<W> {
    /// If the last loop has no count, its rounds are told apart as far as `horizon`.
    pub fn through(
        model: &Model<'_>,
        chain: Chain<'_, W>,
        horizon: usize,
        budget: &mut Budget,
    ) -> Result<Self, Spent> {
        let graph = chain.graph;
        let last_round_op = last_round_op(model);
        let mut pusher = Pusher::new(chain, budget);
        let mut chances = Chances {
            visits: ByNode::filled(graph, W::zero()),
            never_ends: W::zero(),
        };
        chances.visits[START] = W::whole(1);

        let mut reader = Reader::of(model, graph, horizon);
        let mut last_rounds = None;
        let mut given_rounds = BTreeMap::new();
        for (position, stage) in graph.stages.iter().enumerate() {
            let bytes_before = pusher.budget.bytes;
            match stage.passes {
                Some(Passes {
                    op,
                    count: Some(count),
                }) => {
                    let rounds =
                        counted::play(&mut pusher, stage, count, &mut chances, reader.as_mut())?;
                    if Some(op) == last_round_op {
                        last_rounds = Some(rounds);
                    }
                }
                Some(Passes { op, count: None }) if Some(op) == last_round_op => {
                    given_rounds = rounds_given(
                        model,
                        &mut pusher,
                        &graph.stages[position..],
                        horizon,
                        &chances,
                    )?;
                    let mut measures = model.script.measures.iter();
                    let wanted = Wanted {
                        horizon,
                        spread: !W::IS_EXACT && measures.any(|own| own.value.is_rounds()),
                        reader: reader.as_mut(),
                        counting: None,
                    };
                    let rounds = uncounted::solve(&mut pusher, stage, wanted, &mut chances)?;
                    last_rounds = Some(rounds);
                }
                _ => {
                    let mut plan = pusher.plan(&stage.nodes)?;
                    pusher.push(&mut plan, &mut chances)?;
                }
            }
            // The stage's plans are gone.
            pusher.budget.bytes = bytes_before;
        }

        if let Some(reader) = &mut reader
            && last_rounds.is_none()
        {
            reader.note_all(graph, &chances.visits);
        }
        Ok(Self {
            by_round: reader.map(|reader| reader.by_round),
            visits: chances.visits,
            never_ends: chances.never_ends,
            rounds: last_rounds,
            given_rounds,
            error: pusher.error,
        })
    }
}

/// The rounds of each measure of `rounds given …`. The last loop is the first of `stages`, and
/// `entering` has yet to go through it.
fn rounds_given<W: Weight>(
    model: &Model<'_>,
    pusher: &mut Pusher<'_, W>,
    stages: &[Stage],
    horizon: usize,
    entering: &Chances<W>,
) -> Result<BTreeMap<usize, Rounds<W>>, Spent> {
    let graph = pusher.chain.graph;
    let mut found = BTreeMap::new();
    let measures = model.script.measures.iter().enumerate();
    for (position, _) in measures.filter(|(_, measure)| measure.rounds_given().is_some()) {
        let bytes_before = pusher.budget.bytes;
        let mut counting = ByNode::filled(graph, W::zero());
        for Ending { node, outputs } in endings(model, graph) {
            counting[node] = W::whole((outputs[position] == DRIVERS_COUNT).into());
        }
        for later in stages[1..].iter().rev() {
            let mut plan = pusher.plan(&later.nodes)?;
            counting = pusher.pull(&mut plan, counting)?;
        }

        let wanted = Wanted {
            horizon,
            spread: !W::IS_EXACT,
            reader: None,
            counting: Some(&counting),
        };
        found.insert(
            position,
            uncounted::solve(pusher, &stages[0], wanted, &mut entering.clone())?,
        );
        pusher.budget.bytes = bytes_before;
    }
    Ok(found)
}
