//! `Several`: going through the sets of options that a choice might offer.
//!
//! A set is a number with a digit for each option, which says how many of it are taken. Sets are
//! tried in rising order, as an odometer turns. Where the option's `if` bounds their count, the
//! odometer passes over every set outside the bounds without visiting it. The whole `if` is still
//! tested on each set that is visited, so a bound only has to be wide enough.

use super::{Lowerer, count_bounds::CountBounds, frame::Temp, message::Message};
use crate::{
    ir::{BinOp, ListRef, Node},
    model::{ChoiceOption, Several, Type},
    source::Span,
    syntax::Word,
};

/// The locals that a search keeps.
struct Odometer {
    base: i64,
    span: Span,
    /// The set in hand.
    set: Temp,
    /// How many options that set takes.
    count: Temp,
    /// The set that takes all that can be taken.
    full: Temp,
    /// What one copy of the option in hand adds to a set.
    weight: Temp,
    bounds: CountBounds,
}

impl Odometer {
    /// How many of the option in hand a set takes.
    fn digit(&self, set: Temp) -> Node {
        set.with(BinOp::Div, self.weight)
            .with(BinOp::Rem, self.base)
    }

    /// Takes more of the option in hand, or fewer. `copies` may read the set, but not its count.
    fn change(&self, op: BinOp, copies: Node) -> Node {
        let weighed = copies.clone().with(BinOp::Mul, self.weight);
        Node::Block(vec![
            self.count.update(op, copies),
            self.set.update(op, weighed),
        ])
    }

    /// Runs `pass` for each option from the first, until it breaks off or no more can be taken.
    fn each_option(&self, pass: Vec<Node>) -> Node {
        let is_past_the_last = self.weight.with(BinOp::Gt, self.full);
        let pass = vec![
            is_past_the_last.then(Node::Break),
            Node::Block(pass),
            self.weight.update(BinOp::Mul, self.base),
        ];
        Node::Block(vec![self.weight.set(1), Node::repeat(pass, self.span)])
    }

    /// Brings the count up to its least, from the earliest options. `added` is a spare local.
    fn fill(&self, added: Temp) -> Node {
        let lacking = self.bounds.least.with(BinOp::Sub, self.count);
        let room = self.digit(self.full).with(BinOp::Sub, self.digit(self.set));
        self.each_option(vec![
            lacking.clone().with(BinOp::Le, 0).then(Node::Break),
            added.set(room.with(BinOp::Min, lacking)),
            self.change(BinOp::Add, added.get()),
        ])
    }

    /// Takes one more of the first option that allows it once those before it are put back.
    /// After the last set, all are put back and the count is 0.
    fn turn(&self) -> Node {
        let has_room = Node::All(vec![
            self.digit(self.set).with(BinOp::Lt, self.digit(self.full)),
            self.count.with(BinOp::Lt, self.bounds.most),
        ]);
        self.each_option(vec![
            has_room.then(Node::Block(vec![
                self.change(BinOp::Add, 1.into()),
                Node::Break,
            ])),
            self.change(BinOp::Sub, self.digit(self.set)),
        ])
    }
}

impl<'a> Lowerer<'a> {
    /// Offers every way of taking up to `copies` of each member, with fewer of the later ones first.
    pub(super) fn offer_several(
        &mut self,
        option: &'a ChoiceOption,
        group: usize,
        several: &'a Several,
    ) -> Node {
        let span = option.name.span;
        let odometer = Odometer {
            base: self.model.sets[several.set].base(),
            span,
            set: self.temp_for(several.candidate),
            count: self.temp(),
            full: self.temp(),
            weight: self.temp(),
            bounds: self.new_count_bounds(),
        };
        if !self.program().set_searches.contains(&span) {
            self.edit().set_searches.push(span);
        }

        let survey = self.survey(&odometer, several);
        let offer = self.offer(
            option,
            group,
            odometer.set.get(),
            Type::Several(several.set),
        );
        let offer = Node::Block(vec![self.check_room_for_offer(&option.name), offer]);
        let pass = vec![
            odometer.fill(self.temp()),
            self.test(several.condition.as_ref()).then(offer),
            odometer.turn(),
            odometer.count.get().negated().then(Node::Break),
        ];
        Node::Block(vec![
            survey,
            self.narrow_count(several, odometer.bounds),
            odometer.set.set(0),
            odometer.count.set(0),
            odometer
                .bounds
                .are_possible()
                .then(Node::repeat(pass, span)),
        ])
    }

    fn check_room_for_offer(&self, option: &Word) -> Node {
        let name = &option.text;
        let most = self.model.limits.list_length;
        let message =
            format!("`{name}` has too many sets to offer: the `list_length` limit is {most}");
        let help = format!(
            "every set is an option of its own. Allow fewer with an `if`, such as `count({name}) \
             <= 1`, or ask for one at a time with `Each` inside `repeat`"
        );
        let is_full = Node::Rows(ListRef::Offers).with(BinOp::Ge, most);
        is_full.then(Message::new(message).fault(option.span, help))
    }

    /// Finds the full set, and starts the bounds at no option and all of them.
    fn survey(&mut self, odometer: &Odometer, several: &'a Several) -> Node {
        let Odometer {
            base, full, bounds, ..
        } = *odometer;
        let set = &self.model.sets[several.set];
        let member = self.temp_for(several.member);
        let allowed = self.temp();

        let copies = self.expr_or(several.copies.as_ref(), 1);
        let copies = self.test(several.filter.as_ref()).then(copies);
        let too_many = format!("one option can be taken at most {} times at once", base - 1);
        let too_many = Message::new(too_many).fault(odometer.span, "lower `copies`");

        let mut steps = vec![full.set(0), bounds.least.set(0), bounds.most.set(0)];
        for position in 0..set.members.len() {
            steps.extend([
                member.set(position),
                allowed.set(copies.clone().with(BinOp::Max, 0)),
                allowed.with(BinOp::Ge, base).then(too_many.clone()),
                full.update(BinOp::Add, allowed.with(BinOp::Mul, set.weight(position))),
                bounds.most.update(BinOp::Add, allowed),
            ]);
        }
        Node::Block(steps)
    }
}
