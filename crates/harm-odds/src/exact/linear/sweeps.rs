//! A rough solution of a large system by two sweeps, which leaves little for iterating to do.
//!
//! One sweep follows every edge that leads ahead, and the other every edge that leads back. Each
//! divides by the node's *pivot*: its chance of moving, less that of stepping to an earlier node and
//! straight back. Together they are an incomplete LU factorisation that changes only the diagonal
//! (D-ILU).
//!
//! What is then solved is the system with one sweep undone on each side. By Eisenstat's trick, a
//! product with that needs only the two sweeps, and so looks at each edge once.

use super::matrix::{Direction, Matrix};
use crate::weight::Weight;

/// A step straight back is not looked for among more edges than this.
const MOST_EDGES_TO_SEARCH: usize = 64;
/// A pivot is a difference, and where play seldom leaves it could be lost in rounding. Any number
/// above 0 gives the same solution, so it is kept to this share of the chance of moving.
const LEAST_PIVOT: f64 = 1e-3;

pub(super) struct Sweeps<'a, W> {
    matrix: &'a Matrix<W>,
    direction: Direction,
    /// By node: one over its pivot.
    inverse_pivots: Vec<f64>,
    /// By node: what the two sweeps' pivots come to beyond the matrix's own diagonal.
    excess: Vec<f64>,
}

impl<'a, W: Weight> Sweeps<'a, W> {
    pub fn new(matrix: &'a Matrix<W>, direction: Direction) -> Self {
        let mut inverse_pivots: Vec<f64> = Vec::with_capacity(matrix.size());
        let mut excess = Vec::with_capacity(matrix.size());
        for (node, moves) in matrix.moves.iter().map(W::float).enumerate() {
            let mut returning = 0.0;
            for (earlier, going) in matrix.back.row(node) {
                let mut edges = matrix.ahead.row(earlier).take(MOST_EDGES_TO_SEARCH);
                if let Some((_, coming)) = edges.find(|(to, _)| *to == node) {
                    returning += going.float() * coming.float() * inverse_pivots[earlier];
                }
            }
            let pivot = (moves - returning).max(LEAST_PIVOT * moves);
            inverse_pivots.push(1.0 / pivot);
            excess.push(2.0 * pivot - moves);
        }
        Self {
            matrix,
            direction,
            inverse_pivots,
            excess,
        }
    }

    /// The sweep from the first node to the last, in place.
    pub fn forwards(&self, vector: &mut [f64]) {
        for (node, inverse_pivot) in self.inverse_pivots.iter().enumerate() {
            match self.direction {
                Direction::Visits => {
                    vector[node] *= inverse_pivot;
                    self.matrix.ahead.share_out(node, vector[node], vector);
                }
                Direction::Values => {
                    vector[node] =
                        (vector[node] + self.matrix.back.gather(node, vector)) * inverse_pivot;
                }
            }
        }
    }

    /// The sweep from the last node to the first, in place.
    pub fn backwards(&self, vector: &mut [f64]) {
        for (node, inverse_pivot) in self.inverse_pivots.iter().enumerate().rev() {
            match self.direction {
                Direction::Visits => {
                    vector[node] *= inverse_pivot;
                    self.matrix.back.share_out(node, vector[node], vector);
                }
                Direction::Values => {
                    vector[node] =
                        (vector[node] + self.matrix.ahead.gather(node, vector)) * inverse_pivot;
                }
            }
        }
    }

    /// Sets `swept` to the backward sweep of `vector`, and `product` to the forward sweep of the
    /// matrix times that.
    pub fn apply(&self, vector: &[f64], swept: &mut [f64], product: &mut [f64]) {
        swept.copy_from_slice(vector);
        self.backwards(swept);
        for ((product, own), (swept, excess)) in product
            .iter_mut()
            .zip(vector)
            .zip(swept.iter().zip(&self.excess))
        {
            *product = own - excess * swept;
        }
        self.forwards(product);
        for (product, swept) in product.iter_mut().zip(&*swept) {
            *product += swept;
        }
    }
}
