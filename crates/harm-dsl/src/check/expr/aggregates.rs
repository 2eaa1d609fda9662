//! One value from several things: count, sum, any, all, highest, lowest, first and last.

use super::{
    super::{Checker, Typed, frame::Message},
    Over,
};
use crate::{
    error::Checked,
    ir::{BinOp, Node, Scan, Type},
    syntax::{Each, Expr, Word},
};

impl Checker<'_> {
    pub(super) fn aggregate(&mut self, function: &Word, argument: &Expr) -> Checked<Typed> {
        let written = argument.each();
        let over = self.over(written.as_ref().map_or(argument, |each| &each.source))?;
        let kind = function.key.as_str();
        // With no use for the name, `any(part in hurt)` means `any(hurt)`.
        let written = written.filter(|each| {
            !matches!(over, Over::Family(..)) || each.value.is_some() || each.filter.is_some()
        });
        if let (None, &Over::Family(field, set, who)) = (&written, &over)
            && let Some(scan) = self.scan(kind, field, set)
        {
            return Ok(Typed::new(
                self.on_sheet(who, scan.node, argument.span)?,
                scan.ty,
            ));
        }
        let is_named = written.is_some();
        let mut each = written.unwrap_or_else(|| Each {
            value: None,
            name: Word::new("", argument.span),
            source: argument.clone(),
            filter: None,
        });
        if kind == "all" && each.value.is_none() {
            each.value = each.filter.take();
        }
        let picks = matches!(kind, "first" | "last");
        let tests = picks || matches!(kind, "count" | "any" | "all");
        let (item_type, family) = (
            over.item(),
            if let Over::Family(field, _, who) = over {
                Some((field, who))
            } else {
                None
            },
        );
        let (result, best, found, span) = (self.temp(), self.temp(), self.temp(), argument.span);
        let mut ty = Type::Number;
        let search = self.for_each_in(&each, over, |this, item| {
            let mut value = match (&each.value, family) {
                (Some(value), _) => this.plain_value(value)?,
                (None, _) if tests && (is_named || family.is_none()) => Typed::new(1, Type::Flag),
                (None, Some((field, who))) => {
                    let field = &this.program.fields[field];
                    let (read, ty) = (field.place(Node::local(item)).read(), field.ty);
                    let read = this.on_sheet(who, read, span)?;
                    if tests {
                        Typed::new(read.with(BinOp::Ne, 0), Type::Flag)
                    } else {
                        Typed::new(read, ty)
                    }
                }
                (None, None) => this.plain(Typed::new(Node::local(item), item_type), span)?,
            };
            let ordered =
                value.ty == Type::Duration || matches!(value.ty, Type::Option(_)) && kind != "sum";
            let keeps_type = if tests {
                picks && each.value.is_some()
            } else {
                ordered
            };
            if !keeps_type {
                let want = if tests { Type::Flag } else { Type::Number };
                value = Typed::new(
                    this.convert(
                        value,
                        want,
                        each.value.as_ref().map_or(span, |value| value.span),
                    )?,
                    want,
                );
            }
            let then = if kind == "last" {
                Node::NOTHING
            } else {
                Node::Break
            };
            let stop = |value: Node| {
                Node::Block(vec![
                    Node::set(result, value),
                    Node::set(found, 1.into()),
                    then,
                ])
            };
            let (step, gives) = match kind {
                "count" | "sum" => (
                    Node::set(result, Node::local(result).op(BinOp::Add, value.node, span)),
                    if tests { Type::Number } else { value.ty },
                ),
                "any" => (value.node.then(stop(1.into())), Type::Flag),
                "all" => (value.node.negated().then(stop(0.into())), Type::Flag),
                "first" | "last" if each.value.is_some() => (stop(value.node), value.ty),
                "first" | "last" => (value.node.then(stop(Node::local(item))), item_type),
                _ => {
                    let (kept, gives) = if kind.starts_with("with") {
                        (item, item_type)
                    } else {
                        (best, value.ty)
                    };
                    let keep = this.once(value.node, |_, value| {
                        let better = value.clone().with(
                            if kind.ends_with("highest") {
                                BinOp::Gt
                            } else {
                                BinOp::Lt
                            },
                            Node::local(best),
                        );
                        let keep = Node::Block(vec![
                            Node::set(best, value),
                            Node::set(result, Node::local(kept)),
                            Node::set(found, 1.into()),
                        ]);
                        Ok(Node::Any(vec![Node::local(found).negated(), better]).then(keep))
                    })?;
                    (keep, gives)
                }
            };
            ty = gives;
            Ok(step)
        })?;
        let mut steps = vec![
            Node::set(result, i64::from(kind == "all").into()),
            Node::set(best, 0.into()),
            Node::set(found, 0.into()),
            search,
        ];
        if picks || kind.starts_with("with") {
            steps.push(Node::local(found).negated().then(
                Message::new(format!("`{kind}` found nothing")).fault(span, "test `any(…)` first"),
            ));
        }
        steps.push(Node::local(result));
        Ok(Typed::new(Node::Block(steps), ty))
    }

    /// A whole family in one step, where that can be done.
    fn scan(&self, kind: &str, field: usize, set: usize) -> Option<Typed> {
        let field = &self.program.fields[field];
        let scan = |scan| Node::Scan {
            scan,
            first: field.first,
            len: field.len,
        };
        Some(match (kind, field.ty) {
            ("count", Type::Flag) => Typed::new(scan(Scan::Sum), Type::Number),
            ("any", Type::Flag) => Typed::new(scan(Scan::Highest), Type::Flag),
            ("all", Type::Flag) => Typed::new(scan(Scan::Lowest), Type::Flag),
            ("sum", Type::Number) => Typed::new(scan(Scan::Sum), Type::Number),
            ("highest", Type::Number) => Typed::new(scan(Scan::Highest), Type::Number),
            ("lowest", Type::Number) => Typed::new(scan(Scan::Lowest), Type::Number),
            ("with_highest", Type::Number) => {
                Typed::new(scan(Scan::WithHighest), Type::Option(set))
            }
            ("with_lowest", Type::Number) => Typed::new(scan(Scan::WithLowest), Type::Option(set)),
            _ => return None,
        })
    }
}
