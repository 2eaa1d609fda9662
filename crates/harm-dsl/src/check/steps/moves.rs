//! Moves: a total, and the result that it falls in.

use super::{
    super::{Checker, Typed, all},
    ends::Ends,
};
use crate::{
    error::{Checked, Draft},
    ir::{BinOp, Node, Point, Type},
    ron::Item,
    syntax::Word,
};

impl<'a> Checker<'a> {
    pub(in crate::check) fn make(&mut self, name: &Word) -> Checked<Node> {
        self.expand("moves", name, |this, name, item, total| {
            let (Typed { node, ty }, ends) = this.total(name, item)?;
            this.need(
                item,
                "results",
                "{ \"7 or more\": \"…\", \"6 or less\": \"…\" }",
            )?;
            let results = this.entries(item, "results")?;
            this.name_local(&name.text, total, Some(ty));
            let bands = this.bands(
                name,
                &Typed::new(Node::local(total), ty),
                ends,
                results,
                |this, _, band| {
                    let part = this.part(
                        "result",
                        format!("{}: {}", name.text, band.name()),
                        item,
                        band.key.span,
                    );
                    let trace = Node::trace(
                        Point::Band(part, ty),
                        band.key.span,
                        vec![Node::local(total)],
                    );
                    Ok(Node::Block(vec![
                        trace,
                        this.scoped(|this| this.steps(&band.value))?,
                    ]))
                },
            )?;
            Ok(Typed::new(
                Node::Block(vec![Node::set(total, node), bands]),
                ty,
            ))
        })
    }

    /// The move's `roll` or `total`, with its `plus`.
    fn total(&mut self, name: &Word, item: &'a Item) -> Checked<(Typed, Ends)> {
        let (field, written) = self.one_field(item, &["roll", "total"])?;
        let (value, ends) = match field {
            "roll" if !written.fields().is_empty() => self.modified_roll(name, written)?,
            "roll" => self.naming_dice(name, |this| this.plain_total(written))?,
            _ => self.plain_total(written)?,
        };
        let Some(plus) = item.field("plus") else {
            return Ok((value, ends));
        };
        let value = self.convert(value, Type::Number, written.span)?;
        let added = self.item(plus, Type::Number)?;
        let ends = ends.with(BinOp::Add, self.ends_of(&added));
        Ok((
            Typed::new(value.op(BinOp::Add, added, plus.span), Type::Number),
            ends,
        ))
    }

    fn plain_total(&mut self, written: &Item) -> Checked<(Typed, Ends)> {
        let value = self.item_of_any_type(written)?;
        let ends = match value.ty {
            Type::Option(set) => Ends::between(0, self.program.sets[set].members.len() as i64 - 1),
            _ => self.ends_of(&value.node),
        };
        Ok((value, ends))
    }

    /// Dice with a modifier that neither changes a natural roll, nor carries another roll to one or past it.
    fn modified_roll(&mut self, name: &Word, item: &'a Item) -> Checked<(Typed, Ends)> {
        self.layout(item, &[("Modified", &["dice", "by", "except_on"])])?;
        let dice = self.need(item, "dice", "\"1d20\"");
        let dice =
            dice.and_then(|dice| self.naming_dice(name, |this| this.item(dice, Type::Number)));
        let modifier = self
            .need(item, "by", "\"bonus\"")
            .and_then(|by| self.item(by, Type::Number));
        let naturals = self.naturals(item)?;
        let dice = dice?;
        let modifier = modifier?;
        let of_dice = self.ends_of(&dice);
        let mut ends = of_dice.with(BinOp::Add, self.ends_of(&modifier));
        if of_dice
            .least
            .is_some_and(|least| naturals.iter().any(|natural| *natural <= least))
        {
            ends.least = of_dice.least;
        }
        if of_dice
            .most
            .is_some_and(|most| naturals.iter().any(|natural| *natural >= most))
        {
            ends.most = of_dice.most;
        }
        let rolled = self.temp();
        let total = self.temp();
        let sum = Node::local(rolled).op(BinOp::Add, modifier, item.span);
        let mut steps = vec![Node::set(rolled, dice), Node::set(total, sum)];
        for natural in naturals {
            let rolled_is = |op| Node::local(rolled).with(op, natural);
            let held = |op, side| {
                Node::update(
                    total,
                    op,
                    Node::Const(natural).op(side, 1.into(), item.span),
                )
            };
            let arms = vec![
                (rolled_is(BinOp::Lt), held(BinOp::Min, BinOp::Sub)),
                (rolled_is(BinOp::Gt), held(BinOp::Max, BinOp::Add)),
            ];
            steps.push(Node::branch(arms, Node::set(total, natural.into())));
        }
        steps.push(Node::local(total));
        Ok((Typed::new(Node::Block(steps), Type::Number), ends))
    }

    fn naturals(&mut self, item: &'a Item) -> Checked<Vec<i64>> {
        let written = self.need(item, "except_on", "[1, 20]")?;
        all(written.each().iter().map(|natural| {
            match self.item(natural, Type::Number)?.constant() {
                Some(natural) => Ok(natural),
                None => self.fail(
                    Draft::new(natural.span, "a natural roll must be known before play")
                        .help("write a number, or a setting"),
                ),
            }
        }))
    }
}
