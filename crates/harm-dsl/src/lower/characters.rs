//! Turning to another character's sheet, to read it or to act on it; and going through characters.

use super::{Job, frame::Temp, message::Message};
use crate::{
    ir::{BinOp, Crowd, Node, Turns},
    lower::Lowerer,
    model::{
        Argument, Company, Each, Expr, ExprKind, NOBODY, NamedCharacter, Reduction, RosterQuery,
        Sheet, Things, ThingsKind,
    },
    source::Span,
};

impl<'a> Lowerer<'a> {
    /// The steps that work out who stands before each dot.
    pub(super) fn name_characters(&mut self, named: &'a [NamedCharacter]) -> Vec<Node> {
        let mut steps = vec![];
        for NamedCharacter { local, value } in named {
            let value = self.expr(value);
            steps.push(self.temp_for(*local).set(value));
        }
        steps
    }

    /// Runs `node`, which only reads, on a sheet.
    pub(super) fn on_sheet(&self, sheet: Sheet, node: Node) -> Node {
        match sheet {
            Sheet::InHand => node,
            Sheet::Of(who) => Node::As(who.into(), Box::new(node)),
            Sheet::Held(local) => {
                let who = self.temp_of(local);
                let name = &self.index.locals[local].name;
                Node::Block(vec![
                    check_somebody(who, &name.text, name.span),
                    on(who, node),
                ])
            }
        }
    }

    /// Runs the steps that `act` builds on a sheet. What they need of the doer's must be ready.
    pub(super) fn acting_on(&mut self, sheet: Sheet, act: impl FnOnce(&mut Self) -> Node) -> Node {
        if sheet == Sheet::InHand {
            return act(self);
        }
        self.frame.sheets_deep += 1;
        let steps = Node::Block(vec![self.touch(), act(self)]);
        self.frame.sheets_deep -= 1;
        self.on_sheet(sheet, steps)
    }

    /// Readies `operand` for use on a sheet, by adding to `steps` if need be. It may read the sheet
    /// in hand, and so must be worked out before another is taken up.
    pub(super) fn beforehand(
        &mut self,
        sheet: Sheet,
        operand: Node,
        steps: &mut Vec<Node>,
    ) -> Node {
        match sheet {
            Sheet::InHand => operand,
            Sheet::Of(_) if !self.frame.speaks_for_anyone => operand,
            Sheet::Of(_) | Sheet::Held(_) => self.reusable(operand, steps),
        }
    }

    pub(super) fn arguments_beforehand(
        &mut self,
        sheet: Sheet,
        arguments: &'a [Argument],
        steps: &mut Vec<Node>,
    ) -> Vec<Node> {
        let arguments = self.arguments(arguments).into_iter();
        arguments
            .map(|argument| self.beforehand(sheet, argument, steps))
            .collect()
    }

    /// Runs `body` with each of some characters in `item`.
    pub(super) fn through_company(
        &mut self,
        company: Company,
        item: Temp,
        body: Node,
        span: Span,
    ) -> Node {
        let (Company::AlliesOf(sheet) | Company::EnemiesOf(sheet)) = company else {
            let crowd = match company {
                Company::Side(side) => Crowd::Side(side),
                _ => Crowd::Everyone,
            };
            return turns(crowd, item, body, span);
        };

        let own = self.temp();
        let leader = |of: Temp| Node::Roster(RosterQuery::Leader, Box::new(of.get()));
        let each = match company {
            Company::AlliesOf(_) => turns(
                Crowd::SideOf(own.0),
                item,
                item.with(BinOp::Ne, own).then(body),
                span,
            ),
            _ => turns(
                Crowd::Everyone,
                item,
                leader(item).with(BinOp::Ne, leader(own)).then(body),
                span,
            ),
        };
        Node::Block(vec![own.set(self.on_sheet(sheet, Node::Who)), each])
    }

    /// Has the table do a job, if anything is shared.
    pub(super) fn call_for_table(&mut self, job: Job, span: Span) -> Option<Node> {
        let is_needed = self.model.has_shared_things();
        is_needed.then(|| at_table(self.call(job, vec![], span)))
    }

    /// Runs `body` on the sheet of each of a crowd.
    pub(super) fn on_each_sheet(&mut self, crowd: Crowd, body: Node, span: Span) -> Node {
        let who = self.temp();
        turns(crowd, who, on(who, body), span)
    }
}

pub(super) fn on(who: Temp, node: Node) -> Node {
    Node::On(Box::new(who.get()), Box::new(node))
}

pub(super) fn at_table(node: Node) -> Node {
    Node::AtTable(Box::new(node))
}

pub(super) fn turns(crowd: Crowd, item: Temp, body: Node, span: Span) -> Node {
    Node::Turns(Box::new(Turns {
        crowd,
        local: item.0,
        body,
        span,
    }))
}

pub(super) fn apart(local: usize, among: Crowd, inner: Node) -> Node {
    Node::Apart {
        local,
        among,
        inner: Box::new(inner),
    }
}

/// A crowd that is sure to hold all of these characters.
pub(super) fn crowd_around(things: &Things) -> Crowd {
    match things.kind {
        ThingsKind::Characters(Company::Side(side)) => Crowd::Side(side),
        _ => Crowd::Everyone,
    }
}

/// The things that a value is one of, if it is found by going through them.
pub(super) fn source_of(value: &Expr) -> Option<&Each> {
    match &value.kind {
        ExprKind::PickAmong(pick) => pick.gives_its_item().then_some(&pick.each),
        ExprKind::Aggregate(aggregate) => {
            let is_of_items = matches!(
                aggregate.reduction,
                Reduction::Item(_) | Reduction::ItemWith(_)
            );
            is_of_items.then_some(&aggregate.each)
        }
        _ => None,
    }
}

/// Stops play if `who`, which is written as `name`, is nobody.
pub(super) fn check_somebody(who: Temp, name: &str, span: Span) -> Node {
    let message = Message::new(format!("`{name}` is nobody, who has no sheet"));
    let fault = message.fault(span, format!("test `{name} != nobody` first"));
    who.with(BinOp::Eq, NOBODY).then(fault)
}
