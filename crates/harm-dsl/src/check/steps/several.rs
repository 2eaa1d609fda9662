//! `Several`: going through the sets of options that a choice might offer.
//!
//! A set is a number with a digit for each option, which says how many of it are taken. Sets are
//! tried in rising order, as an odometer turns. Where the option's `if` bounds their count, the
//! odometer passes over every set outside the bounds without visiting it. The whole `if` is still
//! tested on each set that is visited, so a bound only has to be wide enough.

use super::{
    super::{
        Checker, Typed,
        frame::{Message, Mode},
    },
    count_bounds::CountBounds,
};
use crate::{
    error::Checked,
    ir::{BinOp, ListRef, Node, Span, Type},
    ron::Item,
    syntax::{Each, Word},
};

/// The locals that a search keeps.
struct Odometer {
    base: i64,
    span: Span,
    /// The set in hand, and its count.
    set: usize,
    count: usize,
    /// The set that takes all that can be taken.
    full: usize,
    /// What one copy of the option in hand adds to a set.
    weight: usize,
    bounds: CountBounds,
}

impl Odometer {
    /// How many of the option in hand the set in this local takes.
    fn digit(&self, set: usize) -> Node {
        Node::local(set)
            .with(BinOp::Div, Node::local(self.weight))
            .with(BinOp::Rem, self.base)
    }

    /// Takes more of the option in hand, or fewer. `copies` may read the set, but not its count.
    fn change(&self, op: BinOp, copies: Node) -> Node {
        let weighed = copies.clone().with(BinOp::Mul, Node::local(self.weight));
        Node::Block(vec![
            Node::update(self.count, op, copies),
            Node::update(self.set, op, weighed),
        ])
    }

    /// Runs `pass` for each option from the first, until it breaks off or no more can be taken.
    fn each_option(&self, pass: Vec<Node>) -> Node {
        let is_past_the_last = Node::local(self.weight).with(BinOp::Gt, Node::local(self.full));
        let pass = vec![
            is_past_the_last.then(Node::Break),
            Node::Block(pass),
            Node::update(self.weight, BinOp::Mul, self.base),
        ];
        Node::Block(vec![
            Node::set(self.weight, 1.into()),
            Node::Loop(Box::new(Node::Block(pass)), self.span),
        ])
    }

    /// Brings the count up to its least, from the earliest options. `added` is a spare local.
    fn fill(&self, added: usize) -> Node {
        let lacking = Node::local(self.bounds.least).with(BinOp::Sub, Node::local(self.count));
        let room = self.digit(self.full).with(BinOp::Sub, self.digit(self.set));
        self.each_option(vec![
            lacking.clone().with(BinOp::Le, 0).then(Node::Break),
            Node::set(added, room.with(BinOp::Min, lacking)),
            self.change(BinOp::Add, Node::local(added)),
        ])
    }

    /// Takes one more of the first option that allows it once those before it are put back.
    /// After the last set, all are put back and the count is 0.
    fn turn(&self) -> Node {
        let has_room = Node::All(vec![
            self.digit(self.set).with(BinOp::Lt, self.digit(self.full)),
            Node::local(self.count).with(BinOp::Lt, Node::local(self.bounds.most)),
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

impl Checker<'_> {
    /// Offers every way of taking up to `copies` of each member, with fewer of the later ones first.
    pub(super) fn offer_several(
        &mut self,
        name: &Word,
        item: &Item,
        group: usize,
        each: &Each,
        options: usize,
    ) -> Checked<Node> {
        let span = name.span;
        let ty = self.several_of(options, span)?;
        let odometer = Odometer {
            base: self.program.sets[options].base(),
            span,
            set: self.temp(),
            count: self.temp(),
            full: self.temp(),
            weight: self.temp(),
            bounds: CountBounds::new(self),
        };
        let survey = self.survey(&odometer, item, each, options)?;
        let (condition, offer) = self.scoped(|this| {
            this.name_local(&name.text, odometer.set, Some(ty));
            let offer = this.offer(
                item,
                group,
                Typed::new(Node::local(odometer.set), ty),
                false,
                span,
            );
            Ok((this.condition(item, "if")?, offer?))
        })?;
        let narrow = match item.field("if") {
            Some(written) => {
                let written = self.parsed(written, Some(Type::Flag))?;
                self.in_mode(Mode::Reads, |this| {
                    odometer.bounds.narrow(this, &written, name)
                })?
            }
            None => Node::NOTHING,
        };
        let most = self.limits.list_length;
        let too_many = Message::new(format!(
            "`{}` has too many sets to offer: the `list_length` limit is {most}",
            name.text
        ));
        let help = format!(
            "every set is an option of its own. Allow fewer with an `if`, such as `count({}) <= 1`, or ask for one at a time with `Each` inside `repeat`",
            name.text
        );
        let is_full = Node::Rows(ListRef::Offers).with(BinOp::Ge, most);
        let pass = Node::Block(vec![
            odometer.fill(self.temp()),
            condition.then(Node::Block(vec![
                is_full.then(too_many.fault(span, help)),
                offer,
            ])),
            odometer.turn(),
            Node::local(odometer.count).negated().then(Node::Break),
        ]);
        if !self.program.set_searches.contains(&span) {
            self.edit().set_searches.push(span);
        }
        let start = Node::Block(vec![
            Node::set(odometer.set, 0.into()),
            Node::set(odometer.count, 0.into()),
        ]);
        let search = odometer
            .bounds
            .are_possible()
            .then(Node::Loop(Box::new(pass), span));
        Ok(Node::Block(vec![survey, narrow, start, search]))
    }

    /// Finds the full set, and starts the bounds at no option and all of them.
    fn survey(
        &mut self,
        odometer: &Odometer,
        item: &Item,
        each: &Each,
        options: usize,
    ) -> Checked<Node> {
        let Odometer {
            base,
            span,
            full,
            bounds,
            ..
        } = *odometer;
        let member = self.temp();
        let allowed = self.temp();
        let copies = self.scoped(|this| {
            this.name_local(&each.name.text, member, Some(Type::Option(options)));
            let copies = match item.field("copies") {
                Some(copies) => {
                    this.in_mode(Mode::Reads, |this| this.item(copies, Type::Number))?
                }
                None => 1.into(),
            };
            Ok(this.filter(each)?.then(copies))
        })?;
        let too_many = Message::new(format!(
            "one option can be taken at most {} times at once",
            base - 1
        ));
        let too_many = too_many.fault(span, "lower `copies`");
        let mut steps =
            Vec::from([full, bounds.least, bounds.most].map(|local| Node::set(local, 0.into())));
        for at in 0..self.program.sets[options].members.len() {
            steps.extend([
                Node::set(member, at.into()),
                Node::set(allowed, copies.clone().with(BinOp::Max, 0)),
                Node::local(allowed)
                    .with(BinOp::Ge, base)
                    .then(too_many.clone()),
                Node::update(
                    full,
                    BinOp::Add,
                    Node::local(allowed).with(BinOp::Mul, base.pow(at as u32)),
                ),
                Node::update(bounds.most, BinOp::Add, Node::local(allowed)),
            ]);
        }
        Ok(Node::Block(steps))
    }
}
