//! What each part of solving is taken to cost, against the [budget](crate::budget).
//!
//! These are estimates. The graph's own size already allows for the tables that solving keeps by
//! node, so only memory that comes on top of those is here. `tests/memory.rs` checks
//! that together they keep to the limit.

/// Memory, in bytes.
pub(super) mod bytes {
    /// For each node under best play: its rewards, risk, value, side and option, and its part in a
    /// cycle's system.
    pub const BEST_PLAY_NODE: usize = 130;
    /// For each edge under best play, in a cycle's system or the list of what leads to a node.
    pub const BEST_PLAY_EDGE: usize = 16;
    /// For each fact and each option of a situation that advice describes.
    pub const ADVICE_ITEM: usize = 150;
    /// For each value of a measure, on its way to the report.
    pub const MEASURED_VALUE: usize = 200;
    /// For each round whose chance of being the last is kept, on its way to the report.
    pub const ROUND: usize = 100;
    /// For each entry of a matrix that is being eliminated, which is held by row and by column.
    pub const MATRIX_ENTRY: usize = 100;

    /// For the linear system of a cycle with so many nodes and edges, while it is solved.
    pub fn system(nodes: usize, edges: usize) -> usize {
        400 + 120 * nodes + 14 * edges
    }

    /// What a long fraction adds to an entry, given its [cost](crate::weight::Weight::cost).
    pub fn of_digits(cost: u64) -> usize {
        const COST_OF_A_BYTE: usize = 8;
        cost as usize / COST_OF_A_BYTE
    }
}

/// Work, in the budget's units. An *operation* is the cost of one sum or product of chances.
pub(super) mod work {
    /// To compile a scenario with so much [effort](harm_engine::machine::Code::effort), and to look into
    /// the code.
    pub fn compiling(effort: usize) -> u64 {
        100 * effort as u64
    }

    /// To make one part's code from that of the whole, and to look into it.
    pub fn cutting_out_a_part(ops: usize, registers: usize) -> u64 {
        200_000 + 100 * (ops + registers) as u64
    }

    /// To pass a node's chance along its edges.
    pub fn spreading(edges: usize, operation: u64) -> u64 {
        2 * (edges as u64 + 1) * operation
    }

    /// To find its place in a plan for a node with so many edges.
    pub fn ordering(edges: usize) -> u64 {
        60 + 4 * edges as u64
    }

    /// To solve a tiny cycle of so many nodes.
    pub fn tiny_cycle(nodes: usize, operation: u64) -> u64 {
        let nodes = nodes as u64;
        (40 * nodes + nodes.pow(3) / 3) * operation
    }

    /// To take stock after one round of a loop with so many nodes.
    pub fn round(nodes: usize) -> u64 {
        50 + 4 * nodes as u64
    }

    /// To add a multiple of a row with so many entries to another, in elimination.
    pub fn adding_a_row(entries: usize, operation: u64) -> u64 {
        (entries as u64 + 1) * (55 + 2 * operation)
    }

    /// To substitute, forwards and back, through a pivot with so many entries.
    pub fn substituting(entries: usize, operation: u64) -> u64 {
        4 * (entries as u64 + 1) * operation
    }

    /// For one step of BiCGSTAB.
    pub fn bicgstab_step(rows: usize, entries: usize) -> u64 {
        3 * entries as u64 + 12 * rows as u64
    }

    /// To find the cycles that a policy leaves, and set up their systems.
    pub fn evaluating_a_policy(nodes: usize, edges: usize) -> u64 {
        60 * (nodes + edges) as u64
    }

    /// For one turn of the search for the nodes of a cycle from which play surely ends.
    pub fn searching_a_cycle(nodes: usize, edges: usize) -> u64 {
        40 * (nodes + edges) as u64
    }
}
