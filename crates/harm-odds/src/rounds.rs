//! How long a loop lasts, where the solver counts its rounds apart from the state.

#[derive(Clone)]
pub(crate) struct Rounds<W> {
    /// The most rounds that the loop may have.
    pub count: Option<i64>,
    /// The expected number begun, with none for play that never ends.
    pub mean: W,
    /// The chance that `until` stops the loop after 0, 1, 2… rounds, as far as was followed.
    pub stopped: Vec<f64>,
    /// With a count, the chance that it runs out. With none, the chance of more rounds than were
    /// followed, or of no end.
    pub rest: f64,
    /// The chance of stopping in each round after those, as far as was followed for the spread alone.
    pub later: Vec<f64>,
    pub tail: Tail,
}

impl Rounds<f64> {
    /// The same among just the plays that it counts, which have this chance.
    pub fn among(&self, chance: f64) -> Self {
        let scaled = |chances: &[f64]| chances.iter().map(|own| own / chance).collect();
        Self {
            count: self.count,
            mean: self.mean / chance,
            stopped: scaled(&self.stopped),
            rest: self.rest / chance,
            later: scaled(&self.later),
            tail: match self.tail {
                Tail::Long { mean_square } => Tail::Long {
                    mean_square: mean_square / chance,
                },
                tail => tail,
            },
        }
    }
}

/// What the rounds that were not followed do to the spread.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tail {
    Negligible,
    /// With them, the square of the number of rounds has this mean.
    Long {
        mean_square: f64,
    },
    Unknown,
}
