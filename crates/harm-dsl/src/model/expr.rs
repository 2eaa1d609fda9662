//! Typed expressions.

use std::sync::Arc;

use super::{
    ActionId, Aggregate, BestFew, CellId, Definition, Extreme, FieldId, Holding, Layer, ListId,
    LocalId, PartRef, Piece, Pool, PoolId, ResultId, Roll, Scan, SetId, SettingId, Share, Sheet,
    Things, TimeExpr, Type, VariableId, collections::PickAmong,
};
use crate::{builtins::Function, declare::Rounding, operator::BinOp, source::Span};

#[derive(Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    /// What is blamed if working it out stops play.
    pub span: Span,
    /// Its value, if that is known before play.
    pub known: Option<i64>,
}

#[derive(Debug)]
pub(crate) enum ExprKind {
    // Names.
    /// A number, a flag, a text, a length of time or an option, as it is written.
    Literal(i64),
    Setting(SettingId),
    /// Play stops if it has no value.
    Local(LocalId),
    IsGiven(LocalId),
    /// Play stops if it has no value.
    Part(Box<PartRef>),
    IsPartGiven(Box<PartRef>),
    Variable(VariableId),
    Rounds,
    LastResult(ResultId),

    // Characters.
    /// The character whose sheet is in hand.
    Myself,
    /// A value that is read from the sheets of some characters, once it is known who they are.
    Naming(Vec<NamedCharacter>, Box<Expr>),

    // The sheet.
    Field(Sheet, FieldRef),
    Share(Box<Share>),
    /// How much a falling `max` has squeezed out of a track, since the event or the window began.
    Squeezed(FieldRef),
    /// A field of an entry.
    Cell(Box<Expr>, CellId),
    /// The entry that has this name. Play stops if there is none.
    Entry(Sheet, ListId, Box<Expr>),
    HasEntry(Sheet, ListId, Box<Expr>),

    // What the ruleset defines.
    /// A value, a table's cell or row, or a track's maximum.
    Defined(Sheet, Definition, Vec<Argument>),
    /// `row[kind]`: a cell, in the column that an option names.
    CellByOption(Box<CellByOption>),
    Do(Sheet, ActionId, Vec<Argument>),
    AfterArmour(Box<AfterArmour>),

    // One type in place of another.
    /// What an option stands for: one number for each of its set.
    Lookup(Box<Expr>, Arc<[i64]>),
    /// The option that a text names. Play stops if there is none.
    OptionNamed(SetId, Box<Expr>),
    /// The option that a text names, or else something that equals no option.
    OptionOrNone(SetId, Box<Expr>),

    // Arithmetic.
    Negate(Box<Expr>),
    Math(Box<Expr>, Vec<Term>),
    Rounded(Rounding, Box<Expr>),
    Function(Box<FunctionCall>),
    /// Several options together, each of which is typed as a `Several` of its own.
    Several(Vec<Expr>),
    Holding(Box<Holding>),
    Time(Box<TimeExpr>),

    // Tests.
    Not(Box<Expr>),
    All(Vec<Expr>),
    Any(Vec<Expr>),
    Compare(Box<Comparison>),
    /// `value in [a, b]`, or `value in low to high`.
    Among(Box<Among>),
    /// Whether a `Several` has any copies of an option.
    Includes {
        set: SetId,
        several: Box<Expr>,
        /// A `Several` that holds just that option.
        option: Box<Expr>,
    },
    /// Whether a text names one of a set's options.
    IsOption(SetId, Box<Expr>),
    /// Whether a value is one of some things.
    IsOneOf(Box<Expr>, Box<Things>),
    /// A test of some choices, which has this outcome if nothing was chosen in one of them.
    IfChosen {
        choices: Vec<LocalId>,
        test: Box<Expr>,
        otherwise: bool,
    },
    If(Vec<Branch<Expr>>, Box<Expr>),

    // Chance.
    /// One of the cases at random.
    Pick {
        cases: Vec<Expr>,
        /// Where the word `pick` is.
        word: Span,
    },
    /// One of some things, with equal chance.
    PickAmong(Box<PickAmong>),
    RandomOption(SetId),
    /// One of the members that a character has.
    RandomMember(Sheet, FieldId),
    Roll(Box<Roll>),
    /// The sum of some dice, whose faces are kept for later steps.
    KeptDice(Box<Roll>, PoolId),
    /// How many dice show the threshold or more.
    Successes {
        pool: Box<Pool>,
        threshold: Box<Expr>,
    },
    /// The sum of some of the highest or the lowest dice.
    BestDice {
        extreme: Extreme,
        pool: Box<Pool>,
        count: Box<Expr>,
    },
    /// The die at a place, where the highest is 1.
    Die {
        pool: Box<Pool>,
        place: Box<Expr>,
    },

    // Several things.
    Aggregate(Box<Aggregate>),
    /// An aggregate of a whole family's own values.
    WholeFamily(Sheet, FieldId, Scan),
    BestFew(Box<BestFew>),
}

/// The character before a dot, as in `target.guard.hp`, and the local that a [`Sheet::Held`] then
/// knows them by.
#[derive(Debug)]
pub(crate) struct NamedCharacter {
    pub local: LocalId,
    pub value: Expr,
}

/// A stat or a track, or one member of a family.
#[derive(Debug)]
pub(crate) struct FieldRef {
    pub field: FieldId,
    pub member: Option<Box<Expr>>,
    pub span: Span,
}

/// What a call gives for one parameter.
#[derive(Debug)]
pub(crate) enum Argument {
    Given(Expr),
    /// An optional parameter of the caller's, whether or not it has a value.
    HandedOn(LocalId),
    LeftOut,
}

#[derive(Debug)]
pub(crate) struct CellByOption {
    pub row: Expr,
    /// Holds the row while the cells are read.
    pub copy: LocalId,
    pub option: Expr,
    /// One for each option.
    pub cells: Vec<Expr>,
}

#[derive(Debug)]
pub(crate) struct AfterArmour {
    pub sheet: Sheet,
    pub track: FieldRef,
    pub amount: Expr,
    pub layers: Vec<Layer>,
}

/// One step of a sum or a product.
#[derive(Debug)]
pub(crate) struct Term {
    pub op: BinOp,
    pub value: Expr,
    /// All of it up to here, which is blamed if this step fails.
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct FunctionCall {
    pub function: &'static Function,
    pub arguments: Vec<Expr>,
    /// Where its name is written.
    pub name: Span,
}

/// Both sides have one type.
#[derive(Debug)]
pub(crate) struct Comparison {
    pub op: BinOp,
    pub left: Expr,
    pub right: Expr,
}

#[derive(Debug)]
pub(crate) struct Among {
    pub value: Expr,
    /// Holds the value, for the left side of each test.
    pub copy: LocalId,
    pub tests: Vec<Comparison>,
    pub needs: Needs,
}

/// How many of some tests must hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Needs {
    All,
    Any,
}

/// One arm of an `if`.
#[derive(Debug)]
pub(crate) struct Branch<T> {
    pub condition: Expr,
    pub then: T,
}

/// The arms of an `if` that are left once the conditions that are known before play are settled.
pub(crate) fn live_branches<'a, T>(
    branches: &'a [Branch<T>],
    otherwise: &'a T,
) -> (Vec<&'a Branch<T>>, &'a T) {
    let mut live = vec![];
    for branch in branches {
        match branch.condition.known {
            None => live.push(branch),
            Some(0) => {}
            Some(_) => return (live, &branch.then),
        }
    }
    (live, otherwise)
}

impl Expr {
    /// An expression whose value is known only in play.
    pub fn new(kind: ExprKind, ty: Type, span: Span) -> Self {
        Self {
            kind,
            ty,
            span,
            known: None,
        }
    }

    pub fn literal(value: i64, ty: Type, span: Span) -> Self {
        Self::new(ExprKind::Literal(value), ty, span).known_as(Some(value))
    }

    /// The option at a position in a set.
    pub fn option(set: SetId, position: usize, span: Span) -> Self {
        Self::literal(position as i64, Type::Option(set), span)
    }

    pub fn known_as(self, known: Option<i64>) -> Self {
        Self { known, ..self }
    }

    /// The same number, read as another type.
    pub fn typed_as(self, ty: Type) -> Self {
        Self { ty, ..self }
    }

    /// What an option stands for, given a number of type `ty` for each of its set.
    pub fn looked_up(self, table: Arc<[i64]>, ty: Type) -> Self {
        let known = self.known.and_then(|at| table.get(at as usize).copied());
        let span = self.span;
        Self::new(ExprKind::Lookup(Box::new(self), table), ty, span).known_as(known)
    }

    /// Whether working it out does nothing but read: it leaves nothing to chance, and changes
    /// nothing. `is_rolled` says whether using a definition rolls dice.
    pub fn only_reads(&self, is_rolled: impl Fn(Definition) -> bool) -> bool {
        !Piece::Expr(self).any(&|piece| match piece {
            Piece::Expr(expr) => match expr.kind {
                ExprKind::Defined(_, definition, _) => is_rolled(definition),
                ExprKind::Do(..)
                | ExprKind::AfterArmour(_)
                | ExprKind::Pick { .. }
                | ExprKind::PickAmong(_)
                | ExprKind::RandomOption(_)
                | ExprKind::RandomMember(..) => true,
                _ => piece.roll().is_some(),
            },
            Piece::Things(_) | Piece::Step(_) => piece.roll().is_some(),
        })
    }

    /// The sheet that this expression itself reads or acts on, if any.
    pub fn sheet(&self) -> Option<Sheet> {
        match &self.kind {
            ExprKind::Myself | ExprKind::Share(_) | ExprKind::Squeezed(_) => Some(Sheet::InHand),
            ExprKind::Field(sheet, _)
            | ExprKind::Entry(sheet, ..)
            | ExprKind::HasEntry(sheet, ..)
            | ExprKind::Defined(sheet, ..)
            | ExprKind::Do(sheet, ..)
            | ExprKind::RandomMember(sheet, _)
            | ExprKind::WholeFamily(sheet, ..) => Some(*sheet),
            ExprKind::AfterArmour(harm) => Some(harm.sheet),
            ExprKind::Cell(entry, _) => Some(entry.ty.sheet_of_entry()),
            ExprKind::Time(time) => match &**time {
                TimeExpr::Left(timer) | TimeExpr::IsRunning(timer) => Some(timer.sheet),
                _ => None,
            },
            _ => None,
        }
    }

    /// The number, if it is written as just that.
    pub fn written_number(&self) -> Option<i64> {
        match self.kind {
            ExprKind::Literal(number) if self.ty == Type::Number => Some(number),
            _ => None,
        }
    }
}

impl Comparison {
    pub fn into_expr(self, span: Span) -> Expr {
        // Two times have an order only in one unit, which play checks.
        let may_fail = self.left.ty == Type::Time && !self.op.tests_equality();
        let sides = self.left.known.zip(self.right.known).filter(|_| !may_fail);
        let known = sides.and_then(|(left, right)| self.op.apply(left, right));
        Expr::new(ExprKind::Compare(Box::new(self)), Type::Flag, span).known_as(known)
    }
}

impl FieldRef {
    /// Its member, as a field's definitions take it. A field that is no family has just member 0.
    pub fn into_member_argument(self) -> Argument {
        Argument::Given(match self.member {
            Some(member) => *member,
            None => Expr::literal(0, Type::Number, self.span),
        })
    }
}
