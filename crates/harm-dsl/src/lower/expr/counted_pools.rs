//! The longer spellings of `6d10kh3`, such as `highest(6d10, 3)`.
//!
//! They are played as they are written, since that decides what is asked and what the trace shows.
//! But a solver would then have to list every roll. So each is also lowered as one roll that keeps
//! its best dice, wherever that is sure to have the same odds.

use super::dice::throw;
use crate::{
    ir::{BestOfPool, BinOp, DiceResult, Explosion, Node, RollNumbers, Selection, Style},
    lower::Lowerer,
    model::{
        BestFew, Definition, Expr, ExprKind, Extreme, Piece, Pool, Roll, Rolled, ThingsKind,
        WrittenDice,
    },
};

impl<'a> Lowerer<'a> {
    /// `highest(6d10, 3)`, or `highest(6d10)` if there is no `keep`.
    pub(super) fn or_counted_dice(
        &mut self,
        played: Node,
        extreme: Extreme,
        pool: &'a Pool,
        keep: Option<&'a Expr>,
    ) -> Node {
        let Pool::Rolled(roll) = pool else {
            return played;
        };
        let Some(dice) = self.countable(roll) else {
            return played;
        };
        // A solver counts the dice that explosions add only if all are thrown alike.
        let explosion = dice.style.explosion;
        let are_unlike = explosion == Explosion::AddsADie && dice.style.reroll.is_some();
        if are_unlike || keep.is_some_and(|keep| !self.only_reads(keep)) {
            return played;
        }

        let numbers = RollNumbers {
            keep: self.expr_or(keep, 1),
            ..self.numbers_of(dice)
        };
        best_of_pool(
            played,
            roll,
            best_of(roll, dice, extreme, explosion, numbers),
        )
    }

    /// `highest(exploding(1d10) for die in 1 to 6, 3)`
    pub(super) fn or_counted_rolls(&mut self, played: Node, few: &'a BestFew) -> Node {
        let (ExprKind::Roll(roll), ThingsKind::Range { low, high }, None) =
            (&few.value.kind, &few.each.things.kind, &few.each.filter)
        else {
            return played;
        };
        let Some(dice) = self.countable(roll) else {
            return played;
        };
        let names_item = |piece| matches!(piece, Piece::Expr(Expr { kind: ExprKind::Local(local), .. }) if *local == few.each.item);
        let are_alike = dice.count.known == Some(1) && !Piece::Expr(&dice.sides).any(&names_item);
        if !are_alike
            || ![low, high, &few.count]
                .iter()
                .all(|number| self.only_reads(number))
        {
            return played;
        }

        let span = few.each.things.span;
        let mut steps = vec![];
        let low = self.expr(low);
        let low = self.reusable(low, &mut steps);
        let count = self
            .expr(high)
            .op(BinOp::Sub, low, span)
            .op(BinOp::Add, 1, span);
        let count = self.reusable(count, &mut steps);
        let numbers = RollNumbers {
            count: count.clone(),
            keep: self.expr(&few.count),
            ..self.numbers_of(dice)
        };
        // The sum of one die's roll takes in all that it explodes into.
        let explosion = match dice.style.explosion {
            Explosion::Never => Explosion::Never,
            Explosion::AddsToTheDie | Explosion::AddsADie => Explosion::AddsToTheDie,
        };
        let some_dice = best_of(roll, dice, few.extreme, explosion, numbers);
        let no_dice = Node::Block(vec![self.expr(&few.count), Node::NOTHING]);
        let counted = count.with(BinOp::Gt, 0).either(some_dice, no_dice);
        best_of_pool(played, roll, counted.after(steps))
    }

    /// The dice of a roll, if each of them is kept and their numbers can be worked out at any time.
    fn countable(&self, roll: &'a Roll) -> Option<&'a WrittenDice> {
        let Rolled::Written(dice) = &roll.dice else {
            return None;
        };
        let keeps_all = dice.style.selection.is_none() && dice.style.successes.is_none();
        (keeps_all && self.only_reads(&dice.count) && self.only_reads(&dice.sides)).then_some(dice)
    }

    pub(in crate::lower) fn only_reads(&self, expr: &Expr) -> bool {
        expr.only_reads(|definition| match definition {
            Definition::Column(set, column) => self.model.tables[set].columns[column].is_rolled,
            _ => false,
        })
    }
}

fn best_of(
    roll: &Roll,
    dice: &WrittenDice,
    extreme: Extreme,
    explosion: Explosion,
    numbers: RollNumbers<Node>,
) -> Node {
    let selection = match extreme {
        Extreme::Highest => Selection::KeepHighest,
        Extreme::Lowest => Selection::KeepLowest,
    };
    let style = Style {
        selection: Some(selection),
        explosion,
        ..dice.style.clone()
    };
    throw(roll, Some(style), numbers, DiceResult::Total)
}

fn best_of_pool(played: Node, roll: &Roll, counted: Node) -> Node {
    Node::BestOfPool(Box::new(BestOfPool {
        question: roll.question,
        played,
        counted,
    }))
}
