//! The least and the most that a total can come to, by interval arithmetic.
//!
//! These are for warning of a total that has no result. A false alarm would be worse than none, so
//! an end is left unknown unless the dice and the declared ranges can really take it there.

use rustc_hash::FxHashMap;

use crate::{
    builtins::Arithmetic,
    model::{
        Definition, Expr, ExprKind, FunctionCall, LocalId, Model, ModifiedRoll, Move, Presence,
        Range, Roll, RollNumbers, Rolled, Total, Type, live_branches,
    },
    operator::BinOp,
};

pub(super) const OPEN_BELOW: i64 = i64::MIN;
pub(super) const OPEN_ABOVE: i64 = i64::MAX;

/// An end is `None` if it is not known.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ends {
    pub least: Option<i64>,
    pub most: Option<i64>,
}

impl Ends {
    fn between(least: i64, most: i64) -> Self {
        Self {
            least: Some(least),
            most: Some(most),
        }
    }

    fn exactly(value: i64) -> Self {
        Self::between(value, value)
    }

    fn of_values(values: &[i64]) -> Self {
        Self {
            least: values.iter().min().copied(),
            most: values.iter().max().copied(),
        }
    }

    /// An end that is left out is open.
    fn of_range(range: &Range) -> Self {
        Self {
            least: range.min.as_ref().map_or(Some(OPEN_BELOW), |min| min.known),
            most: range.max.as_ref().map_or(Some(OPEN_ABOVE), |max| max.known),
        }
    }

    fn is_never_negative(self) -> bool {
        self.least.is_some_and(|least| least >= 0)
    }

    fn is_one_positive_number(self) -> bool {
        self.least == self.most && self.least.is_some_and(|least| least > 0)
    }

    /// The ends of `self op other`.
    fn with(self, op: BinOp, other: Ends) -> Ends {
        let apply = |one: Option<i64>, other: Option<i64>| at_an_end(op, one?, other?);
        let keeps_order = match op {
            BinOp::Add | BinOp::Min | BinOp::Max => true,
            BinOp::Mul => {
                self.is_one_positive_number()
                    || other.is_one_positive_number()
                    || (self.is_never_negative() && other.is_never_negative())
            }
            BinOp::Div | BinOp::DivUp => other.is_one_positive_number(),
            _ => false,
        };
        match op {
            _ if keeps_order => Ends {
                least: apply(self.least, other.least),
                most: apply(self.most, other.most),
            },
            BinOp::Sub => Ends {
                least: apply(self.least, other.most),
                most: apply(self.most, other.least),
            },
            _ => Ends::default(),
        }
    }
}

/// `left op right`, where an open end stays open.
fn at_an_end(op: BinOp, left: i64, right: i64) -> Option<i64> {
    let is_open = |end| end == OPEN_BELOW || end == OPEN_ABOVE;
    match op {
        BinOp::Min | BinOp::Max => op.apply(left, right),
        BinOp::Mul if left == 0 || right == 0 => Some(0),
        _ if is_open(left) => Some(left),
        BinOp::Sub if right == OPEN_BELOW => Some(OPEN_ABOVE),
        BinOp::Sub if right == OPEN_ABOVE => Some(OPEN_BELOW),
        _ if is_open(right) => Some(right),
        _ => op.apply(left, right),
    }
}

/// What is known of the names that expressions use.
pub(super) struct Estimator<'a> {
    model: &'a Model,
    /// Whoever goes through the steps keeps this up to date.
    pub locals: FxHashMap<LocalId, Ends>,
    definitions: FxHashMap<Definition, Ends>,
}

impl<'a> Estimator<'a> {
    /// At first, only the parameters' ranges are known.
    pub fn new(model: &'a Model) -> Self {
        let mut locals = FxHashMap::default();
        let bodies = model.actions.iter().flat_map(|action| &action.body);
        for parameter in bodies.flat_map(|body| &body.parameters) {
            let local = &model.index.locals[parameter.local];
            if local.ty == Some(Type::Number) && local.presence == Presence::Always {
                locals.insert(parameter.local, Ends::of_range(&parameter.allowed.range));
            }
        }
        Self {
            model,
            locals,
            definitions: FxHashMap::default(),
        }
    }

    pub fn of_move(&mut self, made: &Move) -> Ends {
        let ends = match &made.total {
            Total::Modified(roll) => self.of_modified_roll(roll),
            Total::Plain(total) => match total.ty {
                Type::Option(set) => {
                    Ends::between(0, self.model.sets[set].members.len() as i64 - 1)
                }
                _ => self.of_expr(total),
            },
        };
        match &made.plus {
            Some(plus) => ends.with(BinOp::Add, self.of_expr(&plus.value)),
            None => ends,
        }
    }

    /// The modifier carries no roll past a natural at either end of the dice.
    fn of_modified_roll(&mut self, roll: &ModifiedRoll) -> Ends {
        let dice = self.of_expr(&roll.dice);
        let naturals = Ends::of_values(&roll.naturals);
        let mut ends = dice.with(BinOp::Add, self.of_expr(&roll.modifier));
        if dice
            .least
            .zip(naturals.least)
            .is_some_and(|(least, natural)| natural <= least)
        {
            ends.least = dice.least;
        }
        if dice
            .most
            .zip(naturals.most)
            .is_some_and(|(most, natural)| natural >= most)
        {
            ends.most = dice.most;
        }
        ends
    }

    pub fn of_expr(&mut self, expr: &Expr) -> Ends {
        if let Some(known) = expr.known {
            return Ends::exactly(known);
        }
        match &expr.kind {
            ExprKind::Local(local) => self.locals.get(local).copied().unwrap_or_default(),
            ExprKind::Field(_, place) if expr.ty == Type::Number => {
                Ends::of_range(&self.model.fields[place.field].range)
            }
            ExprKind::Defined(_, definition, _) => self.of_definition(*definition),
            ExprKind::Naming(_, value) => self.of_expr(value),
            ExprKind::Lookup(_, values) => Ends::of_values(values),
            ExprKind::Roll(roll) => of_roll(roll),
            ExprKind::Negate(inner) => Ends::exactly(0).with(BinOp::Sub, self.of_expr(inner)),
            ExprKind::Math(first, terms) => {
                let mut ends = self.of_expr(first);
                for term in terms {
                    ends = ends.with(term.op, self.of_expr(&term.value));
                }
                ends
            }
            ExprKind::Function(call) => self.of_function(call),
            ExprKind::If(branches, otherwise) => {
                let (live, otherwise) = live_branches(branches, otherwise);
                if live.is_empty() {
                    return self.of_expr(otherwise);
                }
                // A condition may hold what its arm reads to less than its range, so only plain
                // numbers count.
                let values = live.iter().map(|branch| &branch.then).chain([otherwise]);
                let values: Option<Vec<i64>> = values.map(|value| value.known).collect();
                Ends::of_values(&values.unwrap_or_default())
            }
            _ => Ends::default(),
        }
    }

    fn of_function(&mut self, call: &FunctionCall) -> Ends {
        let arithmetic = call.function.arithmetic;
        let (Arithmetic::Chain { .. }, [first, others @ ..]) = (arithmetic, &call.arguments[..])
        else {
            return Ends::default();
        };
        let mut ends = self.of_expr(first);
        for (op, other) in arithmetic.operators().zip(others) {
            ends = ends.with(op, self.of_expr(other));
        }
        ends
    }

    fn of_definition(&mut self, definition: Definition) -> Ends {
        if let Some(ends) = self.definitions.get(&definition) {
            return *ends;
        }
        let model = self.model;
        let value = match definition {
            Definition::Value(id) if model.values[id].params.is_empty() => {
                model.values[id].body.as_ref().map(|body| &body.value)
            }
            Definition::Max(field) => model.fields[field].range.max.as_ref(),
            _ => None,
        };
        let ends = value.map(|value| self.of_expr(value)).unwrap_or_default();
        self.definitions.insert(definition, ends);
        ends
    }
}

fn of_roll(roll: &Roll) -> Ends {
    let Rolled::Written(dice) = &roll.dice else {
        return Ends::default();
    };
    let Some(count) = dice.count.known else {
        return Ends::default();
    };
    let group = dice.style.group(RollNumbers {
        count,
        sides: dice.sides.known.unwrap_or(OPEN_ABOVE),
        threshold: dice.threshold,
        keep: dice.keep,
    });

    let faces = group.settled_faces();
    let one_die = if group.successes.is_some() {
        Ends::between(0, 1)
    } else if group.has_no_top() {
        Ends::between(*faces.start(), OPEN_ABOVE)
    } else {
        Ends {
            least: Some(*faces.start()),
            most: dice.sides.known.and(Some(*faces.end())),
        }
    };
    one_die.with(BinOp::Mul, Ends::exactly(group.kept()))
}
