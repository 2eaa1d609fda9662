//! A built-in that takes values and gives one, and what its entry is written with.

use crate::{ir::Node, model::Type, operator::BinOp, source::Span};

#[derive(Debug)]
pub(crate) struct Function {
    pub takes: Takes,
    pub gives: Gives,
    pub arithmetic: Arithmetic,
    /// Builds its value in the core. [`Node::op`] and [`Node::with`] do arithmetic, and
    /// [`Node::either`] is an `if`.
    pub lower: fn(&mut Call<'_>) -> Node,
    /// How the rulebook says a call of it, in the middle of a sentence.
    pub words: fn(&dyn Wording) -> String,
}

/// The types of a function's arguments.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Takes {
    /// Each has one of these types. For plain numbers, that is `AnyOf(&[Type::Number])`.
    AnyOf(&'static [Type]),
    /// All are numbers, or all lengths of time, or all options of one set.
    Ordered,
    /// Two things that this operator can stand between.
    OperandsOf(BinOp),
    /// An option, and after it numbers.
    OptionThenNumbers,
}

/// The type of a function's value.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Gives {
    TypeOfFirst,
    Number,
}

/// What is known of a function besides its lowering. It decides whether `round_up` sees through
/// it, and whether its least and most can be told from its arguments'.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    /// Nothing is known, and its arguments are rounded before it sees them. This is always safe.
    Whole,
    /// Its first two arguments are combined by `first`, and each one after them by `later`.
    Chain { first: BinOp, later: BinOp },
    /// The one argument without its sign.
    Magnitude,
}

impl Arithmetic {
    /// The operator before each argument of a chain, from the second on.
    pub fn operators(self) -> impl Iterator<Item = BinOp> {
        let (first, later) = match self {
            Self::Chain { first, later } => (Some(first), Some(later)),
            Self::Whole | Self::Magnitude => (None, None),
        };
        first.into_iter().chain(later.into_iter().cycle())
    }
}

/// One call of a function, on its way into the core.
pub(crate) struct Call<'a> {
    /// The whole call, to blame if its arithmetic fails.
    pub span: Span,
    /// The function's name alone.
    pub name: Span,
    /// If its first argument is an option, how many there are in that set.
    pub option_count: usize,
    arguments: Vec<Node>,
    /// What must run before its value is read.
    steps: Vec<Node>,
    new_local: &'a mut dyn FnMut() -> usize,
}

impl<'a> Call<'a> {
    pub fn new(
        arguments: Vec<Node>,
        option_count: usize,
        new_local: &'a mut dyn FnMut() -> usize,
    ) -> Self {
        Self {
            span: Span::default(),
            name: Span::default(),
            option_count,
            arguments,
            steps: vec![],
            new_local,
        }
    }

    /// The argument at this position, from 0. It may roll dice, so use what this gives only once.
    pub fn argument(&mut self, position: usize) -> Node {
        self.argument_or(position, Node::NOTHING)
    }

    /// The argument at this position, or `default` if it is left out. Use it only once.
    pub fn argument_or(&mut self, position: usize, default: Node) -> Node {
        match self.arguments.get_mut(position) {
            Some(argument) => std::mem::replace(argument, Node::NOTHING),
            None => default,
        }
    }

    /// The argument at this position, worked out once. What this gives can be cloned freely.
    pub fn reusable_argument(&mut self, position: usize) -> Node {
        let argument = self.argument(position);
        if argument.constant().is_some() {
            return argument;
        }
        let local = (self.new_local)();
        self.steps.push(Node::set(local, argument));
        Node::local(local)
    }

    /// All the arguments, combined as a chain of operators says.
    pub fn chained(&mut self, chain: Arithmetic) -> Node {
        let mut total = self.argument(0);
        for (op, next) in chain.operators().zip(self.arguments.drain(1..)) {
            total = total.with(op, next);
        }
        total
    }
}

impl Function {
    pub fn lowered(&self, mut call: Call<'_>) -> Node {
        let value = (self.lower)(&mut call);
        value.after(call.steps)
    }

    /// Its value for arguments that are known before play. Nodes of known values fold as they are
    /// built, so the lowering works it out.
    pub fn value_for(&self, arguments: &[i64], option_count: usize) -> Option<i64> {
        let arguments = arguments.iter().copied().map(Node::Const).collect();
        let mut no_local = || 0;
        let call = Call::new(arguments, option_count, &mut no_local);
        self.lowered(call).constant()
    }
}

/// A call's arguments in words, as the rulebook gives them. Positions count from 0.
pub(crate) trait Wording {
    fn count(&self) -> usize;
    /// In brackets, unless it is a single name or number.
    fn word(&self, position: usize) -> String;
    /// In brackets only if it is more than a sum.
    fn sum(&self, position: usize) -> String;
    /// All of them: "a, b and c".
    fn series(&self) -> String;
    /// Whether it is written as a plain number.
    fn is_number(&self, position: usize) -> bool;
    /// Whether it is a sum or a product.
    fn is_arithmetic(&self, position: usize) -> bool;
    /// The options that the first can be, in order, if they are known.
    fn options(&self) -> Vec<String>;
}
