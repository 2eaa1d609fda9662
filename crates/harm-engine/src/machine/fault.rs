//! Why play cannot go on.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    /// A rule's own error or refusal, or a failed expectation.
    Stop,
    Overflow,
    DivisionByZero,
    /// The steps of the whole run are used up.
    Steps,
    /// The steps of one event are used up.
    EventSteps,
    TraceLength,
    ListLength,
    /// There are too many dice, or dice that cannot be rolled.
    Dice,
    /// The dice cannot give this total or, if it is absent, the machine's faces.
    Impossible(i64),
    /// A scenario answers a choice with an option that is not on offer.
    NotOffered,
}
