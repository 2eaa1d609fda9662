//! How far play has come, and how a step moves it on.

/// A step's place in the scenario's [`Steps`](super::Steps).
pub type StepId = usize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    /// The step that is to be taken next.
    pub step: StepId,
    /// The scenario's `rounds`.
    pub rounds: i64,
    /// The rounds after which the last loop's `until` stopped it.
    pub stopped_at: Option<i64>,
}

/// What a step does to a position. It is kept apart from the world, so that a step that does not
/// read `rounds` need not be worked out again for each round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Advance {
    To(StepId),
    /// On to the next step, as an outermost loop starts.
    ResetRounds,
    /// On to the next step, as a round of one starts.
    CountRound,
    /// The last loop's `until` holds, and play goes on at this step.
    StopLastLoop(StepId),
}

impl Position {
    pub fn after(mut self, advance: Advance) -> Self {
        match advance {
            Advance::To(step) => self.step = step,
            Advance::ResetRounds => {
                self.step += 1;
                self.rounds = 0;
            }
            Advance::CountRound => {
                self.step += 1;
                self.rounds += 1;
            }
            Advance::StopLastLoop(step) => {
                self.step = step;
                self.stopped_at = Some(self.rounds);
            }
        }
        self
    }
}
