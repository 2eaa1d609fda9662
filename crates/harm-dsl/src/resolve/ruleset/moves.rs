//! A move, resolved where it is made, and the bands that its total is looked up in.

use super::{RulesetResolver, definitions::Task};
use crate::{
    declare::{self, Code, Described, Formula, MoveRoll},
    error::{Checked, Draft, all},
    model::{
        Band, LocalId, ModifiedRoll, Move, MoveId, MoveResult, Origin, PartKind, Plus, StepKind,
        Total, Type,
    },
    resolve::frame::Mode,
    source::Span,
    syntax::{self, Word},
};

impl<'d> RulesetResolver<'_, 'd> {
    /// `make NAME`, given the move that was found by that name.
    pub(super) fn make(&mut self, found: Checked<MoveId>, name: &Word) -> Checked<StepKind> {
        let outcome = self.hidden_local(name.clone(), None, Origin::Given);
        let made = found
            .and_then(|id| self.copy_of(Task::Move(id), name.span, |this| this.made(id, outcome)));
        self.name_outcome(outcome, made.as_ref().ok().map(|made| made.outcome_type));
        made.map(StepKind::Make)
    }

    fn made(&mut self, id: MoveId, outcome: LocalId) -> Checked<Box<Move>> {
        let declared = self.scope.written.moves[id];
        let name = self.model().moves[id].name.clone();

        let written = self.sound(declared.total(declared.head))?;
        let total = self.total(&name, written)?;
        let (total, plus) = match &declared.plus {
            Some(plus) => (
                self.as_number(total, written.span())?,
                Some(self.plus(plus)?),
            ),
            None => (total, None),
        };
        let outcome_type = total.ty();

        self.name_outcome(outcome, Some(outcome_type));
        let results = all(declared.results.iter().map(|result| {
            let band = self.band(&result.key, outcome_type);
            let key = &result.key.text;
            let title = format!("{}: {}", name.text, key.text.trim());
            let part = self.part(PartKind::Result, title, declared, key.span);
            let steps = self.block_of(&result.value);
            Ok(MoveResult {
                band: band?,
                part,
                steps: steps?,
            })
        }))?;

        Ok(Box::new(Move {
            name,
            total,
            plus,
            outcome,
            outcome_type,
            results,
        }))
    }

    /// A move's dice take its name.
    fn total(&mut self, name: &Word, written: declare::Total<'d>) -> Checked<Total> {
        let roll: &Described<MoveRoll> = match written {
            declare::Total::Taken(total) => return self.plain_formula(total).map(Total::Plain),
            declare::Total::Rolled(roll) => roll,
        };
        match &roll.value {
            MoveRoll::Dice(dice) => self
                .naming_dice(name, |this| {
                    let total = this.plain_formula(dice)?;
                    this.rolled_if_dice(total)
                })
                .map(Total::Plain),
            MoveRoll::Modified {
                dice,
                by,
                except_on,
            } => {
                let dice = self.naming_dice(name, |this| this.formula(dice, Type::Number));
                let modifier = self.formula(by, Type::Number);
                let naturals = all(except_on.iter().map(|natural| self.natural(natural)));
                Ok(Total::Modified(Box::new(ModifiedRoll {
                    dice: dice?,
                    modifier: modifier?,
                    naturals: naturals?,
                    span: roll.span,
                })))
            }
        }
    }

    fn natural(&mut self, written: &'d Formula) -> Checked<i64> {
        if let Some(natural) = self.formula(written, Type::Number)?.known {
            return Ok(natural);
        }
        let draft = Draft::new(written.span(), "a natural roll must be known before play");
        self.fail(draft.help("write a number, or a setting"))
    }

    fn as_number(&mut self, total: Total, span: Span) -> Checked<Total> {
        match total {
            Total::Plain(value) => self.convert(value, Type::Number, span).map(Total::Plain),
            Total::Modified(_) => Ok(total),
        }
    }

    fn plus(&mut self, written: &'d Formula) -> Checked<Plus> {
        Ok(Plus {
            value: self.formula(written, Type::Number)?,
            span: written.span(),
        })
    }

    /// A band of totals that have this type.
    pub(super) fn band(&mut self, written: &'d Code<syntax::Band>, ty: Type) -> Checked<Band> {
        let ends = self.parsed(written)?;
        self.in_mode(Mode::Reads, |this| {
            Ok(Band {
                low: this.expect_if_any(ends.low.as_ref(), ty)?,
                high: this.expect_if_any(ends.high.as_ref(), ty)?,
                span: written.text.span,
            })
        })
    }
}
