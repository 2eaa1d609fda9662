//! One value from several things: `count`, `sum`, `any`, `all`, `highest`, `first` and the like.

use super::RowOrder;
use crate::{
    ir::{BinOp, ListRef, Node},
    lower::{Lowerer, frame::Temp, message::Message},
    model::{Aggregate, BestFew, ExprKind, Extreme, Position, Reduction, ThingsKind, Type},
    source::Span,
};

/// The locals that a search keeps.
#[derive(Clone, Copy)]
struct Search {
    result: Temp,
    /// The highest or the lowest value so far.
    best: Temp,
    is_found: Temp,
}

impl Search {
    /// Takes this as the result. A search for the first then ends, and one for the last goes on.
    fn take(self, result: impl Into<Node>, position: Position) -> Node {
        let afterwards = match position {
            Position::First => Node::Break,
            Position::Last => Node::NOTHING,
        };
        Node::Block(vec![
            self.result.set(result),
            self.is_found.set(1),
            afterwards,
        ])
    }
}

impl Extreme {
    /// How a value stands to another that it beats.
    fn beats(self) -> BinOp {
        match self {
            Self::Highest => BinOp::Gt,
            Self::Lowest => BinOp::Lt,
        }
    }

    /// The value that beats no other.
    fn worst(self) -> i64 {
        match self {
            Self::Highest => i64::MIN,
            Self::Lowest => i64::MAX,
        }
    }

    fn beats_or_ties(self) -> BinOp {
        match self {
            Self::Highest => BinOp::Ge,
            Self::Lowest => BinOp::Le,
        }
    }
}

impl<'a> Lowerer<'a> {
    pub(super) fn aggregate(&mut self, aggregate: &'a Aggregate) -> Node {
        let Aggregate {
            reduction, span, ..
        } = *aggregate;
        let search = Search {
            result: self.temp(),
            best: self.temp(),
            is_found: self.temp(),
        };
        let mut parts = aggregate.each.filter.iter().chain([&aggregate.value]);
        let order = match reduction {
            _ if !parts.all(|part| self.only_reads(part)) => RowOrder::MayMatter,
            Reduction::Total | Reduction::Any | Reduction::All | Reduction::Extreme(_) => {
                RowOrder::OnlyGathers
            }
            Reduction::ItemWith(_) | Reduction::Value(_) | Reduction::Item(_) => {
                RowOrder::MayMatter
            }
        };
        let each = self.each_in(order, &aggregate.each, |this, item| {
            let value = this.expr(&aggregate.value);
            this.reduce(reduction, search, item, value, span)
        });

        let to_beat = match reduction {
            Reduction::Extreme(extreme) | Reduction::ItemWith(extreme) => extreme.worst(),
            _ => 0,
        };
        let mut steps = vec![
            search.result.set(i64::from(reduction == Reduction::All)),
            search.best.set(to_beat),
            search.is_found.set(0),
            each,
        ];
        // The other reductions have a value for when there are no things, and a character is nobody.
        let found = match reduction {
            Reduction::ItemWith(_) | Reduction::Item(_) => Some(aggregate.each.things.item),
            Reduction::Value(_) => Some(aggregate.value.ty),
            Reduction::Total | Reduction::Any | Reduction::All | Reduction::Extreme(_) => None,
        };
        if found.is_some_and(|ty| ty != Type::Character) {
            let message = Message::new(format!("`{}` found nothing", aggregate.name));
            let nothing = message.fault(span, "test `any(…)` first");
            steps.push(search.is_found.get().negated().then(nothing));
        }
        let played = search.result.get().after(steps);

        let each = &aggregate.each;
        let is_of_items =
            matches!(aggregate.value.kind, ExprKind::Local(item) if item == each.item);
        match (reduction, &each.things.kind, &each.filter) {
            (Reduction::Extreme(extreme), ThingsKind::Faces(pool), None) if is_of_items => {
                self.or_counted_dice(played, extreme, pool, None)
            }
            _ => played,
        }
    }

    /// What a search does with one thing, and the value for it.
    fn reduce(
        &mut self,
        reduction: Reduction,
        search: Search,
        item: Temp,
        value: Node,
        span: Span,
    ) -> Node {
        match reduction {
            Reduction::Total => search
                .result
                .set(search.result.get().op(BinOp::Add, value, span)),
            Reduction::Any => value.then(search.take(1, Position::First)),
            Reduction::All => value.negated().then(search.take(0, Position::First)),
            Reduction::Value(position) => search.take(value, position),
            Reduction::Item(position) => value.then(search.take(item, position)),
            Reduction::Extreme(extreme) => self.keep_if_best(extreme, search, value, search.best),
            Reduction::ItemWith(extreme) => self.keep_if_best(extreme, search, value, item),
        }
    }

    /// If `value` is the best so far, the result becomes whatever is in `result`.
    fn keep_if_best(
        &mut self,
        extreme: Extreme,
        search: Search,
        value: Node,
        result: Temp,
    ) -> Node {
        let mut steps = vec![];
        let value = self.reusable(value, &mut steps);
        // The second part is only for a first value that is the worst possible. Where the range of the values
        // rules that out, it costs nothing.
        let is_best = Node::Any(vec![
            value.clone().with(extreme.beats(), search.best),
            Node::All(vec![
                value.clone().with(BinOp::Eq, extreme.worst()),
                search.is_found.get().negated(),
            ]),
        ]);
        let keep = Node::Block(vec![
            search.best.set(value),
            search.result.set(result),
            search.is_found.set(1),
        ]);
        is_best.then(keep).after(steps)
    }

    /// The values are gathered first, because each may be a roll. Then a value counts if fewer than
    /// `count` others are ahead of it. Of two that are equal, the earlier is ahead.
    pub(super) fn best_few(&mut self, few: &'a BestFew) -> Node {
        let span = few.each.things.span;
        let values = ListRef::Pool(self.new_pool());
        let gather = self.each(&few.each, |this, _| {
            Node::Push(values, vec![this.expr(&few.value)], span)
        });
        let mut steps = vec![Node::Empty(values), gather];
        let count = self.expr(&few.count);
        let count = self.reusable(count, &mut steps);

        let own_place = self.temp();
        let own_value = self.temp();
        let ahead = self.add_up(values, span, |place, value| {
            let if_earlier = value.clone().with(few.extreme.beats_or_ties(), own_value);
            let if_later = value.with(few.extreme.beats(), own_value);
            place
                .with(BinOp::Lt, own_place)
                .either(if_earlier, if_later)
        });
        let sum = self.add_up(values, span, |place, value| {
            let worth = ahead.with(BinOp::Lt, count).then(own_value.get());
            Node::Block(vec![own_place.set(place), own_value.set(value), worth])
        });
        self.or_counted_rolls(sum.after(steps), few)
    }
}
