//! `pick(ITEM in THINGS where …)`: one of several things, with equal chance.

use super::uniform;
use crate::{
    ir::{BinOp, ListRef, Node, Place},
    lower::{Lowerer, frame::Temp, message::Message},
    model::{NOBODY, PickAmong, ThingsKind, Type},
    source::Span,
};

impl<'a> Lowerer<'a> {
    /// Among no characters it gives nobody. Among no other things, play stops.
    pub(super) fn pick_among(&mut self, pick: &'a PickAmong, span: Span) -> Node {
        let each = &pick.each;
        let count = self.temp();
        let picked = self.temp();
        let is_steady = matches!(each.things.kind, ThingsKind::Characters(_))
            && each.filter.iter().all(|filter| self.only_reads(filter));
        let (survey, find) = if is_steady {
            self.count_and_find(pick, count, picked)
        } else {
            self.list_and_find(pick, count, picked)
        };

        // With no step between finding a character and using them, the code can jump from one to the other.
        if each.things.item == Type::Character && pick.gives_its_item() {
            return picked
                .get()
                .after(vec![survey, picked.set(NOBODY), count.get().then(find)]);
        }

        self.hold_in(picked, each.item);
        let found = Node::Block(vec![find, self.expr(&pick.value)]);
        let nothing = match pick.value.ty {
            Type::Character => NOBODY.into(),
            _ => Message::new("`pick` found nothing").fault(span, "test `any(…)` first"),
        };
        Node::Block(vec![survey, count.get().either(found, nothing)])
    }

    /// Goes through the things twice, and so needs no list: the steps that count them, and the steps
    /// that then pick a place and find who has it.
    fn count_and_find(&mut self, pick: &'a PickAmong, count: Temp, picked: Temp) -> (Node, Node) {
        let count_all = self.each(&pick.each, |_, _| count.update(BinOp::Add, 1));
        let to_pass = self.temp();
        let search = self.each(&pick.each, |_, item| {
            let take = Node::Block(vec![picked.set(item), Node::Break]);
            to_pass.get().either(to_pass.update(BinOp::Sub, 1), take)
        });
        let survey = Node::Block(vec![count.set(0), count_all]);
        let find = vec![
            picked.set(NOBODY),
            to_pass.set(uniform(count, pick.word)),
            search,
        ];
        (survey, Node::Block(find))
    }

    /// For things that might not be the same a second time, as with dice in their `where`.
    fn list_and_find(&mut self, pick: &'a PickAmong, count: Temp, picked: Temp) -> (Node, Node) {
        let listed = ListRef::Pool(self.new_pool());
        let list_all = self.each(&pick.each, |_, item| {
            Node::Push(listed, vec![item.get()], pick.word)
        });
        let survey = vec![Node::Empty(listed), list_all, count.set(Node::Rows(listed))];
        let find = picked.set(Place::cell(listed, uniform(count, pick.word), 0).read());
        (Node::Block(survey), find)
    }
}
