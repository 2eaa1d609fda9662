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
}
