//! Bands of results, in moves and in tables with ranges.

use super::{
    super::{Checker, Typed, all, frame::Message},
    Ends,
};
use crate::{
    error::{Checked, Draft},
    ir::{BinOp, Node},
    ron::{Entry, Item},
    syntax::Word,
    text::suggest,
};

impl<'a> Checker<'a> {
    /// What `result` makes of the first band that holds `value`, which is cheap to read.
    pub(super) fn bands(
        &mut self,
        name: &Word,
        value: &Typed,
        ends: Ends,
        bands: &'a [Entry],
        mut result: impl FnMut(&mut Self, usize, &'a Entry) -> Checked<Node>,
    ) -> Checked<Node> {
        let mut known = vec![];
        let arm = |(at, band): (usize, &'a Entry)| {
            let ends = self.parser(&band.key).band().and_then(|ends| {
                let mut end = |end: Option<crate::syntax::Expr>| {
                    end.map(|end| {
                        self.in_mode(Default::default(), |this| this.expect(&end, value.ty))
                    })
                    .transpose()
                };
                Ok((end(ends.low)?, end(ends.high)?))
            });
            let result = result(self, at, band);
            let (low, high) = ends?;
            let fixed =
                |end: &Option<Node>, open: i64| end.as_ref().map_or(Some(open), Node::constant);
            known.push(
                fixed(&low, i64::MIN)
                    .zip(fixed(&high, i64::MAX))
                    .map(|(low, high)| (low, high, band.key.span)),
            );
            let tests = [(BinOp::Ge, low), (BinOp::Le, high)]
                .into_iter()
                .filter_map(|(op, end)| Some(value.node.clone().with(op, end?)));
            Ok((Node::All(tests.collect()), result?))
        };
        let arms = all(bands.iter().enumerate().map(arm))?;
        if let Some(known) = known.into_iter().collect() {
            self.check_coverage(known, value.ty, ends);
        }
        let missed =
            Message::new(format!("`{}` says nothing about ", name.text)).value(value.clone());
        Ok(Node::branch(
            arms,
            missed.fault(
                name.span,
                "add a range for it. The ends can be open, as in `6 or more` and `2 or less`",
            ),
        ))
    }

    /// Checks the move or choice called `name` here, where it sees this rule's names. Its own name
    /// then stands for its outcome, which `check` leaves in the local that it is given.
    pub(super) fn expand(
        &mut self,
        section: &'static str,
        name: &Word,
        check: impl FnOnce(&mut Self, &Word, &'a Item, usize) -> Checked<Typed>,
    ) -> Checked<Node> {
        let (own, other, what, hint) = match section {
            "moves" => (
                self.declared.moves,
                self.declared.choices,
                "move",
                "it is a choice: write `ask`",
            ),
            _ => (
                self.declared.choices,
                self.declared.moves,
                "choice",
                "it is a move: write `make`",
            ),
        };
        let outcome = self.temp();
        let checked = match own.iter().find(|entry| entry.folded() == name.key) {
            Some(entry) => self
                .enter(None, format!("the {what} `{}`", entry.name()), name.span)
                .and_then(|()| {
                    self.used.insert((section, name.key.clone()));
                    let checked = self.in_place(|this| {
                        check(
                            this,
                            &Word::new(entry.name(), entry.key.span),
                            &entry.value,
                            outcome,
                        )
                    });
                    self.under_way.pop();
                    checked
                }),
            None => {
                let help = match own {
                    _ if other.iter().any(|entry| entry.folded() == name.key) => hint.into(),
                    [] => format!("declare it under `{section}`"),
                    _ => suggest(&name.text, own.iter().map(Entry::name)),
                };
                self.fail(
                    Draft::new(name.span, format!("no {what} is called `{}`", name.text))
                        .help(help),
                )
            }
        };
        self.name_local(
            &name.text,
            outcome,
            checked.as_ref().ok().map(|checked| checked.ty),
        );
        checked.map(|checked| checked.node)
    }
}
