//! Choices: building the list of offers, asking, and doing what was taken.

use std::sync::Arc;

use super::characters::{apart, crowd_around};
use super::{Lowerer, frame::Temp, lists::cell_at};
use crate::{
    ir::{
        ABSENT, Ask, BinOp, ListRef, NamedLocal, Node, OFFER_GROUP, OFFER_ITEM, OFFER_LABEL,
        OfferGroup, PRESENT, Place, Point,
    },
    model::{Choice, ChoiceOption, NAME_CELL, Offers, ThingsKind, Type},
};

/// An offer is found by the key of its name. An option's has this added, to tell it from a list's
/// entry of the same name.
pub(super) const OPTION_KEY_OFFSET: i64 = 1;

/// A character's key has this added, to tell it from a number.
pub(super) const CHARACTER_KEY_OFFSET: i64 = -(1 << 60);

/// The locals that hold an offer which has been taken.
#[derive(Clone, Copy)]
struct Taken {
    group: Temp,
    item: Temp,
    label: Temp,
}

impl Taken {
    /// Each local, with the column of the offers that it comes from.
    fn parts(self) -> [(Temp, usize); 3] {
        [
            (self.group, OFFER_GROUP),
            (self.item, OFFER_ITEM),
            (self.label, OFFER_LABEL),
        ]
    }
}

/// A character's name does not say which of several options it is offered for, so the option's does.
fn about(option: &ChoiceOption, choice: &Choice) -> Option<String> {
    let needs_saying = option.label == Type::Character && choice.options.len() > 1;
    option
        .about
        .clone()
        .or_else(|| needs_saying.then(|| option.name.text.replace('_', " ")))
}

fn offer_cell(row: Temp, column: usize) -> Place {
    Place::cell(ListRef::Offers, row, column)
}

impl<'a> Lowerer<'a> {
    pub(super) fn ask(&mut self, choice: &'a Choice) -> Node {
        let condition = self.test(choice.condition.as_ref());
        let outcome = self.temp_for(choice.outcome);
        let asked = self.in_declaration(|this| this.offer_and_take(choice, outcome));

        let asked = asked.named(&self.model.questions[choice.question].name);

        // 0 is empty text, an empty set and no amount, but it is also the first of any options.
        let nothing = match choice.outcome_type {
            Type::Option(_) => ABSENT,
            _ => 0,
        };
        Node::Block(vec![outcome.set(nothing), condition.then(asked)])
    }

    fn offer_and_take(&mut self, choice: &'a Choice, outcome: Temp) -> Node {
        let taken = Taken {
            group: self.temp(),
            item: self.temp(),
            label: self.temp(),
        };
        let mut steps = vec![];
        let count = choice.count.as_ref().map(|count| {
            let count = self.expr(count);
            self.reusable(count, &mut steps)
        });

        steps.push(Node::Empty(ListRef::Offers));
        let mut arms = vec![];
        for (position, option) in choice.options.iter().enumerate() {
            steps.push(self.offers(option, position));

            self.hold_in(taken.item, option.taken);
            let name = self.as_outcome(taken.label.get(), option.label, choice.outcome_type);
            let arm = Node::Block(vec![
                outcome.set(name),
                Node::trace(Point::Reached(option.part), option.name.span, vec![]),
                self.steps_of_option(option, taken),
            ]);
            arms.push((taken.group.with(BinOp::Eq, position), arm));
        }
        if choice.options.iter().any(|option| option.rank.is_some()) {
            steps.push(Node::Rank);
        }

        let act = Node::branch(arms, Node::NOTHING);
        let take = match count {
            Some(count) => self.take_in_turns(choice, count, taken, act),
            None => {
                let row = self.temp();
                let mut steps = vec![row.set(self.question(choice))];
                steps.extend(
                    taken
                        .parts()
                        .map(|(part, column)| part.set(offer_cell(row, column).read())),
                );
                act.after(steps)
            }
        };
        let otherwise = self.steps_if_any(choice.otherwise.as_ref());
        steps.push(Node::Rows(ListRef::Offers).either(take, otherwise));
        Node::Block(steps)
    }

    fn steps_of_option(&mut self, option: &'a ChoiceOption, taken: Taken) -> Node {
        let steps = self.steps_if_any(option.steps.as_ref());
        match &option.offers {
            Offers::Each(each) if matches!(each.things.kind, ThingsKind::Characters(_)) => {
                apart(taken.item.0, crowd_around(&each.things), steps)
            }
            _ => steps,
        }
    }

    /// Asks `count` times, or until nothing is left, and takes each answer out of the offers. Only
    /// then does it act on each, so that no answer can depend on how an earlier one turned out.
    fn take_in_turns(&mut self, choice: &Choice, count: Node, taken: Taken, act: Node) -> Node {
        let span = choice.span;
        let turn = self.temp();
        let row = self.temp();
        let mut steps = vec![];
        let mut ask = vec![
            Node::Rows(ListRef::Offers).negated().then(Node::Break),
            row.set(self.question(choice)),
        ];
        let mut recall = vec![];
        let kept = taken
            .parts()
            .map(|part| (part, ListRef::Pool(self.new_pool())));
        for ((part, column), pool) in kept {
            steps.push(Node::Empty(pool));
            ask.push(Node::Push(pool, vec![offer_cell(row, column).read()], span));
            recall.push(part.set(Place::cell(pool, turn, 0).read()));
        }
        ask.extend([
            offer_cell(row, PRESENT).write(0),
            Node::Tidy(ListRef::Offers),
        ]);

        let [(_, any_pool), ..] = kept;
        steps.push(self.count_up(turn, 0.into(), count, Node::Block(ask), span));
        steps.push(self.count_up(
            turn,
            0.into(),
            Node::Rows(any_pool),
            act.after(recall),
            span,
        ));
        Node::Block(steps)
    }

    /// An offer's label as the choice's outcome. Where labels differ in type the outcome is text,
    /// which is empty for an offer that has no name.
    fn as_outcome(&self, label: Node, ty: Type, outcome_type: Type) -> Node {
        match ty {
            _ if ty == outcome_type => label,
            Type::Option(set) => label.lookup(self.model.sets[set].keys.clone()),
            _ => Node::Const(0),
        }
    }

    fn question(&self, choice: &Choice) -> Node {
        let groups = choice.options.iter().map(|option| OfferGroup {
            label: option.label,
            free_text: matches!(option.offers, Offers::Each(_)) && option.label == Type::Text,
            name: option.name.text.clone(),
            about: about(option, choice),
        });
        self.budget.charge(choice.seen.len());
        let seen = choice.seen.iter().filter_map(|&id| {
            let local = &self.index.locals[id];
            Some(NamedLocal {
                ty: local.ty?,
                name: local.name.text.clone(),
                local: self.temp_of(id).0,
            })
        });
        Node::Ask(Arc::new(Ask {
            question: choice.question,
            groups: groups.collect(),
            seen: seen.collect(),
            span: choice.span,
        }))
    }

    /// Adds all that one entry of `options` offers. `group` is its position among them.
    fn offers(&mut self, option: &'a ChoiceOption, group: usize) -> Node {
        match &option.offers {
            Offers::Itself { key, condition } => {
                let offer = self.offer(option, group, Node::Const(*key), Type::Text);
                self.test(condition.as_ref()).then(offer)
            }
            Offers::Each(each) => self.each(each, |this, item| {
                this.offer(option, group, item.get(), each.things.item)
            }),
            Offers::Several(several) => self.offer_several(option, group, several),
        }
    }

    /// Adds one row to the offers. `item` is cheap to read.
    pub(super) fn offer(
        &mut self,
        option: &'a ChoiceOption,
        group: usize,
        item: Node,
        ty: Type,
    ) -> Node {
        let rank = self.expr_or(option.rank.as_ref(), 0);
        let label = match ty {
            Type::Entry(list, _) => cell_at(list, item.clone(), NAME_CELL).read(),
            _ => item.clone(),
        };
        let key = match (option.label, &option.offers) {
            (Type::Option(set), _) => {
                let name = label.clone().lookup(self.model.sets[set].keys.clone());
                name.with(BinOp::Add, OPTION_KEY_OFFSET)
            }
            (Type::Character, _) => label.clone().with(BinOp::Add, CHARACTER_KEY_OFFSET),
            (_, Offers::Itself { .. }) => label.clone().with(BinOp::Add, OPTION_KEY_OFFSET),
            _ => label.clone(),
        };
        let row = vec![key, Node::TRUE, group.into(), item, rank, label];
        Node::Push(ListRef::Offers, row, option.name.span)
    }
}
