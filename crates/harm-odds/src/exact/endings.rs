//! What play has come to at each node where it ends.

use harm_dsl::ir::ABSENT;
use harm_engine::machine::{DRIVERS_COUNT, Machine, Op};

use super::nodes::Node;
use crate::{
    explore::{Graph, Kind, Model},
    weight::Weight,
};

pub(super) struct Ending {
    pub node: Node,
    /// The raw value of each of the code's outputs, the measures first. A count of rounds that is
    /// kept apart from the state is `ABSENT`, and so is a measure whose `given` does not hold. For `rounds given …` where it
    /// does, such a count is `DRIVERS_COUNT`.
    pub outputs: Vec<i64>,
}

pub(super) fn endings<W: Weight>(
    model: &Model<'_>,
    graph: &Graph<W>,
) -> impl Iterator<Item = Ending> {
    // A loop that can never begin a round has no `Pass` op left to count at, and lasts 0 rounds.
    let is_uncounted = last_round_op(model).is_none();
    let mut machine = Machine::new(&model.code);
    graph.nodes_of(Kind::End).map(move |node| {
        model.unpack(graph.states.get(node), &mut machine);
        let mut outputs = Vec::with_capacity(model.code.outputs.len());
        for (position, &reg) in model.code.outputs.iter().enumerate() {
            let measure = model.script.measures.get(position);
            let is_conditional = measure.is_some_and(|measure| measure.is_conditional());
            outputs.push(match machine.get(reg) {
                ABSENT if is_uncounted && !is_conditional => 0,
                DRIVERS_COUNT
                    if is_uncounted && measure.is_some_and(|own| own.rounds_given().is_some()) =>
                {
                    0
                }
                value => value,
            });
        }
        Ending { node, outputs }
    })
}

/// Where the last loop's `Pass` op is, if its rounds are counted apart from the state.
pub(super) fn last_round_op(model: &Model<'_>) -> Option<usize> {
    let code = &model.code;
    let last_loop = code.last_loop?;
    code.ops.iter().position(|op| {
        let Op::Pass { marked_loop, .. } = op else {
            return false;
        };
        code.marked_loops[*marked_loop as usize].span == last_loop.span
    })
}
