//! Armour: what stands between an amount of harm and the track that it is aimed at.

use super::{Lowerer, frame::Temp};
use crate::{
    declare::{Counts, Effect},
    ir::{BinOp, Node, Point, Working},
    model::{AfterArmour, Aftermath, Amount, Layer, Marked, PartId, Protection},
    source::Span,
};

/// The locals of one armour as it acts.
#[derive(Clone, Copy)]
struct Harm {
    /// What reached it.
    incoming: Temp,
    /// What gets through.
    left: Temp,
}

impl Harm {
    fn stopped(self) -> Node {
        self.incoming.with(BinOp::Sub, self.left)
    }
}

/// What an effect comes to: the harm that gets through is `incoming op number`.
struct Reduction {
    /// Any operator will do. The result is then held to 0 or more, and to `at_least`.
    op: BinOp,
    /// The armour's own number.
    number: Node,
    /// What is blamed if that arithmetic fails.
    span: Span,
    /// How the trace shows it: `Hidden` says "9 becomes 3", and the others show a sign and the
    /// number. Another sign is one more variant of [`Working`], and needs nothing else.
    working: Working,
    /// A step that follows, once it is known what gets through.
    afterwards: Node,
}

impl<'a> Lowerer<'a> {
    fn reduction(&mut self, effect: &'a Effect<Amount, Marked>, harm: Harm) -> Reduction {
        match effect {
            Effect::Subtract { amount } => self.by_amount(BinOp::Sub, amount, Working::Minus),
            Effect::Divide { by, round } => self.by_amount(round.division(), by, Working::Over),
            Effect::Multiply { by } => self.by_amount(BinOp::Mul, by, Working::Times),
            Effect::Soak { with } => self.soak(with, harm),
            Effect::Formula { leaves } => self.leaving(leaves, harm),
        }
    }

    fn by_amount(&mut self, op: BinOp, amount: &'a Amount, working: Working) -> Reduction {
        Reduction {
            op,
            number: self.expr(&amount.value),
            span: amount.span,
            working,
            afterwards: Node::NOTHING,
        }
    }

    /// An effect that says what gets through.
    fn leaving(&mut self, amount: &'a Amount, harm: Harm) -> Reduction {
        let reduction = self.by_amount(BinOp::Sub, amount, Working::Hidden);
        Reduction {
            number: harm
                .incoming
                .get()
                .op(BinOp::Sub, reduction.number, amount.span),
            ..reduction
        }
    }

    /// Another track takes as much of the harm as it has room for.
    fn soak(&mut self, with: &'a Marked, harm: Harm) -> Reduction {
        let field = with.track.field;
        let span = with.track.span;
        let position = self.member_of(&with.track);
        let member = self.temp();

        let range = self.range_of_marks(field, &member.get());
        let now = self.slot(field, member).read();
        let room = match self.model.fields[field].counts {
            Counts::Up => range.max.map(|max| max.op(BinOp::Sub, now, span)),
            Counts::Down => range.min.map(|min| now.op(BinOp::Sub, min, span)),
        };
        let taken = match room {
            Some(room) => harm.incoming.with(BinOp::Min, room),
            None => harm.incoming.get(),
        };
        let taken = self.has(field, member.get()).then(taken);
        Reduction {
            op: BinOp::Sub,
            number: Node::Block(vec![member.set(position), taken]),
            span,
            working: Working::Minus,
            afterwards: self.mark(field, member.get(), harm.stopped(), &with.during, span),
        }
    }

    pub(super) fn after_armour(&mut self, harm: &'a AfterArmour) -> Node {
        let position = self.member_of(&harm.track);
        let amount = self.expr(&harm.amount);
        let member = self.temp();
        let mut steps = vec![member.set(position)];
        let amount = self.beforehand(harm.sheet, amount, &mut steps);
        let left = self.acting_on(harm.sheet, |this| {
            let check = this.check_has(&harm.track, member.get());
            Node::Block(vec![
                check,
                this.through_armour(&harm.layers, member, amount),
            ])
        });
        left.after(steps)
    }

    /// What is left of `amount` after each layer in turn.
    pub(super) fn through_armour(
        &mut self,
        layers: &'a [Layer],
        member: Temp,
        amount: Node,
    ) -> Node {
        let left = self.temp();
        let mut steps = vec![left.set(amount.with(BinOp::Max, 0))];
        for layer in layers {
            let mut arms = vec![];
            for protection in &layer.protections {
                arms.push(self.in_declaration(|this| {
                    this.hold_in(left, protection.incoming);
                    let applies = this.applies(protection, member);
                    (applies, this.protect(protection, layer.part, left))
                }));
            }
            steps.push(
                left.with(BinOp::Gt, 0)
                    .then(Node::branch(arms, Node::NOTHING)),
            );
        }
        left.get().after(steps)
    }

    fn applies(&mut self, protection: &'a Protection, member: Temp) -> Node {
        Node::All(vec![
            self.is_among(&protection.members, member),
            self.test(protection.condition.as_ref()),
            self.expr_or(protection.unless.as_ref(), 0).negated(),
        ])
    }

    /// Lets one armour act on the harm in `left`.
    fn protect(&mut self, protection: &'a Protection, part: PartId, left: Temp) -> Node {
        let incoming = self.temp();
        let number = self.temp();
        let harm = Harm { incoming, left };
        let first = self.steps_if_any(protection.first.as_ref());
        let reduction = self.reduction(&protection.effect, harm);

        let least = match &protection.at_least {
            Some(least) => self
                .expr(least)
                .with(BinOp::Min, incoming)
                .with(BinOp::Max, 0),
            None => Node::Const(0),
        };
        let reduced = incoming.get().op(reduction.op, number, reduction.span);
        let trace = self.trace_armour(part, reduction.working, number, harm);
        let then = match &protection.then {
            Some(aftermath) => self.aftermath(aftermath, harm),
            None => Node::NOTHING,
        };

        Node::Block(vec![
            incoming.set(left),
            first,
            number.set(reduction.number),
            left.set(reduced.with(BinOp::Max, least)),
            left.with(BinOp::Ne, incoming).then(trace),
            reduction.afterwards,
            then,
        ])
    }

    /// Taking off a number below 0 is shown as adding.
    fn trace_armour(&self, part: PartId, working: Working, number: Temp, harm: Harm) -> Node {
        let trace = |working, number: Node| {
            let values = vec![harm.incoming.get(), number, harm.left.get()];
            Node::trace(
                Point::Armour(part, working),
                self.model.parts[part].span,
                values,
            )
        };
        let as_written = trace(working, number.get());
        if working != Working::Minus {
            return as_written;
        }
        let added = harm.left.with(BinOp::Sub, harm.incoming);
        number
            .with(BinOp::Lt, 0)
            .either(trace(Working::Plus, added), as_written)
    }

    fn aftermath(&mut self, aftermath: &'a Aftermath, harm: Harm) -> Node {
        self.hold_in(harm.incoming, aftermath.incoming);
        let stopped = self.temp_for(aftermath.stopped);
        Node::Block(vec![
            stopped.set(harm.stopped().with(BinOp::Max, 0)),
            self.steps(&aftermath.steps),
        ])
    }
}
