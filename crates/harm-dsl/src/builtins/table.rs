//! Every built-in.

use super::{
    Aggregation, Arithmetic, BuiltIn, Call, DiceKind, Function, Gives, Kind, Observed, Takes,
    Wording,
};
use crate::{
    declare::Rounding,
    ir::Node,
    model::{Extreme, Position, Type},
    operator::BinOp,
};

const ANY_NUMBER: usize = usize::MAX;

const LEAST: Arithmetic = Arithmetic::Chain {
    first: BinOp::Min,
    later: BinOp::Min,
};
const GREATEST: Arithmetic = Arithmetic::Chain {
    first: BinOp::Max,
    later: BinOp::Max,
};
const HELD_BETWEEN: Arithmetic = Arithmetic::Chain {
    first: BinOp::Max,
    later: BinOp::Min,
};

pub static BUILT_INS: &[BuiltIn] = &[
    BuiltIn {
        name: "min",
        usage: "min(a, b, …)",
        about: "The least of its values.",
        arity: 2..=ANY_NUMBER,
        kind: Kind::Function(Function {
            takes: Takes::Ordered,
            gives: Gives::TypeOfFirst,
            arithmetic: LEAST,
            lower: |call| call.chained(LEAST),
            words: |said| match said.count() {
                2 => one_of_two_in_words(said, "lesser", "at most"),
                _ => format!("the least of {}", said.series()),
            },
        }),
    },
    BuiltIn {
        name: "max",
        usage: "max(a, b, …)",
        about: "The greatest of its values.",
        arity: 2..=ANY_NUMBER,
        kind: Kind::Function(Function {
            takes: Takes::Ordered,
            gives: Gives::TypeOfFirst,
            arithmetic: GREATEST,
            lower: |call| call.chained(GREATEST),
            words: |said| match said.count() {
                2 => one_of_two_in_words(said, "greater", "at least"),
                _ => format!("the greatest of {}", said.series()),
            },
        }),
    },
    BuiltIn {
        name: "clamp",
        usage: "clamp(value, lowest, highest)",
        about: "A value, held between two ends.",
        arity: 3..=3,
        kind: Kind::Function(Function {
            takes: Takes::Ordered,
            gives: Gives::TypeOfFirst,
            arithmetic: HELD_BETWEEN,
            lower: |call| call.chained(HELD_BETWEEN),
            words: |said| {
                let value = said.sum(0);
                format!("{value} held between {} and {}", said.sum(1), said.sum(2))
            },
        }),
    },
    BuiltIn {
        name: "abs",
        usage: "abs(number)",
        about: "A number without its sign.",
        arity: 1..=1,
        kind: Kind::Function(Function {
            takes: Takes::AnyOf(&[Type::Number, Type::Duration]),
            gives: Gives::TypeOfFirst,
            arithmetic: Arithmetic::Magnitude,
            lower: |call| call.reusable_argument(0).magnitude(call.span),
            words: |said| format!("{} without its sign", said.word(0)),
        }),
    },
    BuiltIn {
        name: "round_up",
        usage: "round_up(a / b)",
        about: "What is inside, worked out in fractions and then rounded up.",
        arity: 1..=1,
        kind: Kind::Round(Rounding::Up),
    },
    BuiltIn {
        name: "round_down",
        usage: "round_down(a / b)",
        about: "What is inside, worked out in fractions and then rounded down.",
        arity: 1..=1,
        kind: Kind::Round(Rounding::Down),
    },
    BuiltIn {
        name: "remainder",
        usage: "remainder(a, b)",
        about: "What is left over when one value is divided by another.",
        arity: 2..=2,
        kind: Kind::Function(Function {
            takes: Takes::OperandsOf(BinOp::Rem),
            gives: Gives::TypeOfFirst,
            arithmetic: Arithmetic::Whole,
            lower: |call| call.argument(0).op(BinOp::Rem, call.argument(1), call.span),
            words: |said| format!("the remainder of {} ÷ {}", said.word(0), said.word(1)),
        }),
    },
    BuiltIn {
        name: "pick",
        usage: "pick(a, b, …)",
        about: "One of its values at random, on a scenario's line.",
        arity: 1..=ANY_NUMBER,
        kind: Kind::Pick,
    },
    BuiltIn {
        name: "dice",
        usage: "dice(count, sides)",
        about: "Dice whose number or sides are worked out, or whose faces are listed.",
        arity: 2..=2,
        kind: Kind::Dice(DiceKind::Counted),
    },
    BuiltIn {
        name: "exploding",
        usage: "exploding(1d8)",
        about: "Dice that are rolled again and added on their top face.",
        arity: 1..=1,
        kind: Kind::Dice(DiceKind::Exploding),
    },
    BuiltIn {
        name: "tens_and_units",
        usage: "tens_and_units()",
        about: "Two d6, read as 11 to 66.",
        arity: 0..=0,
        kind: Kind::Dice(DiceKind::TensAndUnits),
    },
    BuiltIn {
        name: "copies",
        usage: "copies(2, weapon)",
        about: "Some dice so many times over, as one roll. Their fixed part counts once.",
        arity: 2..=2,
        kind: Kind::Dice(DiceKind::Copies),
    },
    BuiltIn {
        name: "successes",
        usage: "successes(5d8, 5)",
        about: "How many dice show a number or more.",
        arity: 2..=2,
        kind: Kind::Successes,
    },
    BuiltIn {
        name: "count",
        usage: "count(wound in wounds where …)",
        about: "How many things there are.",
        arity: 1..=1,
        kind: Kind::Aggregate(Aggregation::Count),
    },
    BuiltIn {
        name: "sum",
        usage: "sum(wound.level for wound in wounds)",
        about: "The total of a value for each thing.",
        arity: 1..=1,
        kind: Kind::Aggregate(Aggregation::Sum),
    },
    BuiltIn {
        name: "any",
        usage: "any(wound in wounds where …)",
        about: "Whether there is such a thing.",
        arity: 1..=1,
        kind: Kind::Aggregate(Aggregation::Any),
    },
    BuiltIn {
        name: "all",
        usage: "all(wound.treated for wound in wounds)",
        about: "Whether something holds of every thing.",
        arity: 1..=1,
        kind: Kind::Aggregate(Aggregation::All),
    },
    BuiltIn {
        name: "highest",
        usage: "highest(wound.level for wound in wounds)",
        about: "The highest value; or with a count, the sum of that many of the highest.",
        arity: 1..=2,
        kind: Kind::Aggregate(Aggregation::Extreme(Extreme::Highest)),
    },
    BuiltIn {
        name: "lowest",
        usage: "lowest(wound.level for wound in wounds)",
        about: "The lowest value; or with a count, the sum of that many of the lowest.",
        arity: 1..=2,
        kind: Kind::Aggregate(Aggregation::Extreme(Extreme::Lowest)),
    },
    BuiltIn {
        name: "with_highest",
        usage: "with_highest(wound.level for wound in wounds)",
        about: "The first thing that has the highest value.",
        arity: 1..=1,
        kind: Kind::Aggregate(Aggregation::ItemWith(Extreme::Highest)),
    },
    BuiltIn {
        name: "with_lowest",
        usage: "with_lowest(wound.level for wound in wounds)",
        about: "The first thing that has the lowest value.",
        arity: 1..=1,
        kind: Kind::Aggregate(Aggregation::ItemWith(Extreme::Lowest)),
    },
    BuiltIn {
        name: "first",
        usage: "first(wound in wounds where …)",
        about: "The first such thing.",
        arity: 1..=1,
        kind: Kind::Aggregate(Aggregation::At(Position::First)),
    },
    BuiltIn {
        name: "last",
        usage: "last(wound in wounds where …)",
        about: "The last such thing.",
        arity: 1..=1,
        kind: Kind::Aggregate(Aggregation::At(Position::Last)),
    },
    BuiltIn {
        name: "position",
        usage: "position(option)",
        about: "An option's place in its set, from 1.",
        arity: 1..=1,
        kind: Kind::Function(Function {
            takes: Takes::OptionThenNumbers,
            gives: Gives::Number,
            arithmetic: Arithmetic::Whole,
            lower: |call| call.argument(0).with(BinOp::Add, 1),
            words: position_in_words,
        }),
    },
    BuiltIn {
        name: "next",
        usage: "next(option, steps)",
        about: "The option after this one, or several after it. It stops at the last.",
        arity: 1..=2,
        kind: Kind::Function(Function {
            takes: Takes::OptionThenNumbers,
            gives: Gives::TypeOfFirst,
            arithmetic: Arithmetic::Whole,
            lower: |call| step_through_options(call, BinOp::Add),
            words: |said| neighbour_in_words(said, "after"),
        }),
    },
    BuiltIn {
        name: "previous",
        usage: "previous(option, steps)",
        about: "The option before this one, or several before it. It stops at the first.",
        arity: 1..=2,
        kind: Kind::Function(Function {
            takes: Takes::OptionThenNumbers,
            gives: Gives::TypeOfFirst,
            arithmetic: Arithmetic::Whole,
            lower: |call| step_through_options(call, BinOp::Sub),
            words: |said| neighbour_in_words(said, "before"),
        }),
    },
    BuiltIn {
        name: "given",
        usage: "given(parameter)",
        about: "Whether an optional parameter has a value, or a choice had an outcome.",
        arity: 1..=1,
        kind: Kind::Given,
    },
    BuiltIn {
        name: "maximum",
        usage: "maximum(track)",
        about: "A track's `max`, or the most that some dice can come to.",
        arity: 1..=1,
        kind: Kind::Maximum,
    },
    BuiltIn {
        name: "value_of",
        usage: "value_of(kind)",
        about: "The number on the track that an option names.",
        arity: 1..=1,
        kind: Kind::ValueOf,
    },
    BuiltIn {
        name: "has",
        usage: "has(track)",
        about: "Whether the character has a stat, a track or a member that has `only_if`.",
        arity: 1..=1,
        kind: Kind::Has,
    },
    BuiltIn {
        name: "time_left",
        usage: "time_left(window)",
        about: "The time until a window acts. With a timer for each of several things, say which.",
        arity: 1..=2,
        kind: Kind::TimeLeft,
    },
    BuiltIn {
        name: "running",
        usage: "running(window)",
        about: "Whether a window's timer is running. With one for each of several things, say which.",
        arity: 1..=2,
        kind: Kind::Running,
    },
    BuiltIn {
        name: "after_armour",
        usage: "after_armour(track, amount)",
        about: "What is left of an amount once a track's armour has acted on it.",
        arity: 2..=2,
        kind: Kind::AfterArmour,
    },
    BuiltIn {
        name: "rolled",
        usage: "rolled(roll)",
        about: "In an `expect`: whether the event or the wait above it made this roll.",
        arity: 1..=1,
        kind: Kind::Observed(Observed::Rolled),
    },
    BuiltIn {
        name: "asked",
        usage: "asked(choice)",
        about: "In an `expect`: whether the event or the wait above it asked this choice.",
        arity: 1..=1,
        kind: Kind::Observed(Observed::Asked),
    },
    BuiltIn {
        name: "offered",
        usage: "offered(choice, answer)",
        about: "In an `expect`: whether the event or the wait above it had this answer on offer.",
        arity: 2..=2,
        kind: Kind::Observed(Observed::Offered),
    },
];

fn step_through_options(call: &mut Call<'_>, direction: BinOp) -> Node {
    let option = call.argument(0);
    let steps = call.argument_or(1, Node::Const(1));
    let last = call.option_count - 1;
    let moved = option.op(direction, steps, call.name);
    moved.with(BinOp::Min, last).with(BinOp::Max, 0)
}

/// A plain number is a bound on the other value.
fn one_of_two_in_words(said: &dyn Wording, which: &str, bound: &str) -> String {
    let (value, limit) = match (said.is_number(0), said.is_number(1)) {
        (false, true) => (0, 1),
        (true, false) => (1, 0),
        _ => return format!("the {which} of {} and {}", said.word(0), said.word(1)),
    };
    let in_all = if said.is_arithmetic(value) {
        " in all"
    } else {
        ""
    };
    format!(
        "{} (but {bound} {}{in_all})",
        said.sum(value),
        said.sum(limit)
    )
}

fn position_in_words(said: &dyn Wording) -> String {
    let counting = match &said.options()[..] {
        [] => "1 for the first, and so on".into(),
        [only] => format!("1 for {only}"),
        [first, second] => format!("1 for {first}, 2 for {second}"),
        [first, second, ..] => format!("1 for {first}, 2 for {second}, and so on"),
    };
    format!("{} as a number ({counting})", said.word(0))
}

fn neighbour_in_words(said: &dyn Wording, side: &str) -> String {
    match said.count() {
        1 => format!("the one {side} {}", said.word(0)),
        _ => format!("the one {} places {side} {}", said.word(1), said.word(0)),
    }
}
