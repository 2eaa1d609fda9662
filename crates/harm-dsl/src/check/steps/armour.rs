//! Armour: what stands between an amount of harm and the track that it is aimed at.

use super::super::{Checker, Typed, all, declare::Armour, frame::Mode};
use crate::{
    error::{Checked, Draft},
    ir::{BinOp, Node, Point, Span, Type},
    syntax::{Expr, Word},
};

impl<'a> Checker<'a> {
    pub(in crate::check) fn after_armour(&mut self, track: &Expr, amount: &Expr) -> Checked<Typed> {
        let (found, amount, local) = (
            self.track(track),
            self.expect(amount, Type::Number),
            self.temp(),
        );
        let (field, member, _) = found?;
        let left = self.through_armour(field, local, amount?, track.span)?;
        Ok(Typed::new(
            Node::Block(vec![Node::set(local, member), left]),
            Type::Number,
        ))
    }

    /// What is left of `amount` after each armour that protects the member, in the order written.
    /// Armour is checked here, so that it can read the parameters of the event that uses it.
    pub(super) fn through_armour(
        &mut self,
        field: usize,
        member: usize,
        amount: Node,
        span: Span,
    ) -> Checked<Node> {
        let left = self.temp();
        let mut steps = vec![Ok(Node::set(left, amount.with(BinOp::Max, 0)))];
        let layers: Vec<Armour> = self
            .declared
            .armour
            .iter()
            .filter(|armour| {
                armour
                    .protects
                    .iter()
                    .any(|selector| selector.field == field)
            })
            .cloned()
            .collect();
        for armour in layers {
            self.used.insert(("armour", armour.name.key.clone()));
            self.enter(None, format!("the armour `{}`", armour.name.text), span)?;
            let known = self.problems.len();
            steps.push(self.layer(&armour, field, member, left));
            self.under_way.pop();
            self.problems.note_since(
                known,
                span,
                "the armour is used here, and sees the names that this rule has",
            );
        }
        steps.push(Ok(Node::local(left)));
        all(steps).map(Node::Block)
    }

    pub(in crate::check) fn armour_alone(&mut self, name: &Word) -> Checked<Node> {
        let (member, left) = (self.temp(), self.temp());
        let armour = self
            .declared
            .armour
            .iter()
            .find(|armour| armour.name.key == name.key)
            .cloned();
        armour.map_or(Ok(Node::NOTHING), |armour| {
            self.layer(&armour, armour.protects[0].field, member, left)
        })
    }

    fn layer(
        &mut self,
        armour: &Armour<'a>,
        field: usize,
        member: usize,
        left: usize,
    ) -> Checked<Node> {
        let item = armour.item;
        let arm = |selector| {
            self.in_place(|this| {
                this.name_local("incoming", left, Some(Type::Number));
                let selected = this.selects(selector, member);
                let unless = item.field("unless").map_or(Ok(1.into()), |_| {
                    this.condition_in(Mode::Rolls, item, "unless")
                        .map(Node::negated)
                });
                let applies = all([selected, this.condition_in(Mode::Rolls, item, "if"), unless]);
                let reduce = this.reduce(armour, left);
                Ok((Node::All(applies?), reduce?))
            })
        };
        let arms = all(armour
            .protects
            .iter()
            .filter(|selector| selector.field == field)
            .map(arm))?;
        Ok(Node::local(left)
            .with(BinOp::Gt, 0)
            .then(Node::branch(arms, Node::NOTHING)))
    }

    fn reduce(&mut self, armour: &Armour<'a>, left: usize) -> Checked<Node> {
        let (item, before, number) = (armour.item, self.temp(), self.temp());
        let (mut spend, stopped) = (
            Node::NOTHING,
            Node::local(before).with(BinOp::Sub, Node::local(left)),
        );
        let (written, op, sign) = match () {
            () if item.is("Subtract") => (self.need(item, "amount", "\"armor\"")?, BinOp::Sub, "−"),
            () if item.is("Soak") => (self.need(item, "with", "\"shield\"")?, BinOp::Sub, "−"),
            () if item.is("Formula") => (
                self.need(item, "leaves", "\"incoming * 3 / 2\"")?,
                BinOp::Sub,
                "−",
            ),
            () if item.is("Multiply") => (self.need(item, "by", "2")?, BinOp::Mul, "×"),
            () => (
                self.need(item, "by", "2")?,
                if self.keyword(item, "round", &["Down", "Up"])? == Some("Up") {
                    BinOp::DivUp
                } else {
                    BinOp::Div
                },
                "÷",
            ),
        };
        let value = if item.is("Soak") {
            let expr = self.parsed(written, None)?;
            let ((field, member, _), local) = (self.track(&expr)?, self.temp());
            let (range, own) = (
                self.mark_range(field, &Node::local(local))?,
                &self.program.fields[field],
            );
            let now = own.place(Node::local(local)).read();
            let room = if own.counts_down {
                range.min.map(|min| now.op(BinOp::Sub, min, expr.span))
            } else {
                range.max.map(|max| max.op(BinOp::Sub, now, expr.span))
            };
            spend = self.mark_member(field, Node::local(local), stopped.clone(), expr.span)?;
            Node::Block(vec![
                Node::set(local, member),
                room.into_iter().fold(Node::local(before), |most, room| {
                    most.with(BinOp::Min, room)
                }),
            ])
        } else if item.is("Formula") {
            Node::local(before).op(BinOp::Sub, self.item(written, Type::Number)?, written.span)
        } else {
            self.item(written, Type::Number)?
        };
        if sign == "÷" && matches!(written.shape, crate::ron::Shape::Number(..=0)) {
            return self.fail(
                Draft::new(written.span, "armour divides by 1 or more")
                    .help("for no protection, divide by 1"),
            );
        }
        let least = item
            .field("at_least")
            .map(|least| self.in_mode(Mode::Reads, |this| this.item(least, Type::Number)))
            .transpose()?;
        let least = least.map_or(0.into(), |least| {
            least
                .with(BinOp::Min, Node::local(before))
                .with(BinOp::Max, 0)
        });
        let trace = |sign, number| {
            let values = vec![Node::local(before), number, Node::local(left)];
            Node::trace(Point::Armour(armour.part, sign), armour.name.span, values)
        };
        let mut told = trace(sign, Node::local(number));
        if item.is("Formula") {
            told = trace("", Node::local(number));
        } else if op == BinOp::Sub {
            let added = Node::local(left).with(BinOp::Sub, Node::local(before));
            told = Node::local(number)
                .with(BinOp::Lt, 0)
                .either(trace("+", added), told);
        }
        let then = self.scoped(|this| {
            let Some(then) = item.field("then") else {
                return Ok(Node::NOTHING);
            };
            this.name_local("incoming", before, Some(Type::Number));
            let local = this.bind("stopped", Type::Number);
            Ok(Node::Block(vec![
                Node::set(local, stopped.with(BinOp::Max, 0)),
                this.steps(then)?,
            ]))
        })?;
        Ok(Node::Block(vec![
            Node::set(before, Node::local(left)),
            Node::set(number, value),
            Node::set(
                left,
                Node::local(before)
                    .op(op, Node::local(number), written.span)
                    .with(BinOp::Max, least),
            ),
            Node::local(left)
                .with(BinOp::Ne, Node::local(before))
                .then(told),
            spend,
            then,
        ]))
    }
}
