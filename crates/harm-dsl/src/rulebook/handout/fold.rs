//! Works out whatever is known before play, so that players read "1 hour" and not a sum of settings.

use super::{Teller, substitute::Fractions};
use crate::{
    builtins::Kind,
    model::{Meaning, Name, SetId, Type},
    operator::BinOp,
    rulebook::trees::{made, made_name, parts},
    syntax::{Arm, Expr, Form, Word},
    value::Value,
};

impl Teller<'_> {
    pub(super) fn fold(&self, expr: &mut Expr, fractions: Fractions) {
        let inside = match self.book.kind_of_call(expr) {
            Some(Kind::Round(_)) => Fractions::Kept,
            _ => fractions,
        };
        for part in parts(expr) {
            self.fold(part, inside);
        }

        let folded = match &mut expr.form {
            Form::Name(name) => self.setting(name).or_else(|| self.missing_extra(name)),
            Form::Math(first, terms) if fractions == Fractions::Dropped => arithmetic(first, terms),
            Form::Negate(inner) => as_number(inner).and_then(|value| number(value.checked_neg()?)),
            Form::Compare(op, left, right) => self.comparison(*op, left, right).map(flag),
            Form::Index(table, row) => self.looked_up(table, row),
            Form::Not(inner) => {
                self.settle(inner);
                truth(inner).map(|holds| flag(!holds))
            }
            Form::And(tests) => self.run_of_tests(tests, true),
            Form::Or(tests) => self.run_of_tests(tests, false),
            Form::If { arms, otherwise } => self.conditional(arms, otherwise),
            _ => None,
        };
        if let Some(folded) = folded {
            *expr = folded;
        }
    }

    /// Puts its outcome in place of a test, if the steps so far have shown what that is.
    pub(super) fn settle(&self, test: &mut Expr) {
        if !self.book.is_chancy(test)
            && let Some(holds) = self.scope.outcome(&self.book.expr(test))
        {
            *test = flag(holds);
        }
    }

    fn setting(&self, name: &Word) -> Option<Expr> {
        let Meaning::Declared(Name::Setting(setting)) = self.book.mentions.get(&name.span)? else {
            return None;
        };
        let setting = &self.book.model.settings[*setting];
        self.constant(setting.ty, setting.value)
            .filter(|_| !self.is_local(name))
    }

    pub(super) fn constant(&self, ty: Type, raw: i64) -> Option<Expr> {
        match (ty, self.book.model.decode(ty, raw)) {
            (Type::Number, Value::Number(value)) => number(value),
            (Type::Flag, Value::Flag(holds)) => Some(flag(holds)),
            (Type::Duration, Value::Duration(seconds)) => Some(made(Form::Duration(seconds))),
            (Type::Option(_), Value::Text(option)) => Some(made_name(&option)),
            _ => None,
        }
    }

    /// The position in a set of the option that an expression names. Only an option has no mention.
    fn option_in(&self, set: SetId, expr: &Expr) -> Option<usize> {
        let name = expr.name()?;
        let is_an_option = !self.book.mentions.contains_key(&name.span) && !self.is_local(name);
        let position = self.book.model.sets[set].position(&name.key);
        position.filter(|_| is_an_option)
    }

    fn comparison(&self, op: BinOp, left: &Expr, right: &Expr) -> Option<bool> {
        if let (Some(left), Some(right)) = (as_number(left), as_number(right)) {
            return Some(op.apply(left, right)? != 0);
        }
        // Two options may be in several sets, so all of those must agree.
        let mut outcomes = self.book.model.sets.keys().filter_map(|set| {
            let left = self.option_in(set, left)?;
            let right = self.option_in(set, right)?;
            op.apply(left as i64, right as i64)
        });
        let first = outcomes.next()?;
        outcomes.all(|other| other == first).then_some(first != 0)
    }

    /// `table[option]`, or `table[if … then option else option]`.
    fn looked_up(&self, table: &Expr, row: &Expr) -> Option<Expr> {
        let Name::Table(set) = self.book.meaning(table.name()?)? else {
            return None;
        };
        if let Form::If { arms, otherwise } = &row.form {
            let arms = arms.iter().map(|arm| {
                Some(Arm {
                    condition: arm.condition.clone(),
                    then: self.looked_up(table, &arm.then)?,
                })
            });
            return Some(made(Form::If {
                arms: arms.collect::<Option<_>>()?,
                otherwise: Box::new(self.looked_up(table, otherwise)?),
            }));
        }
        let table = &self.book.model.tables[set];
        let column = table.columns.first()?;
        if !table.gives_one_value || table.is_ranged() {
            return None;
        }
        let cell = column.cells.get(self.option_in(set, row)?)?;
        self.constant(column.ty, cell.known?)
    }

    /// An `and`, where a test that holds makes no difference; or an `or`, where one that fails makes none.
    fn run_of_tests(&self, tests: &mut Vec<Expr>, neutral: bool) -> Option<Expr> {
        for test in tests.iter_mut() {
            self.settle(test);
        }
        tests.retain(|test| truth(test) != Some(neutral));
        if let Some(deciding) = tests.iter().position(|test| truth(test).is_some())
            && !tests[..deciding]
                .iter()
                .any(|test| self.book.is_chancy(test))
        {
            return Some(flag(!neutral));
        }
        match &tests[..] {
            [] => Some(flag(neutral)),
            [only] => Some(only.clone()),
            _ => None,
        }
    }

    fn conditional(&self, arms: &mut Vec<Arm<Expr>>, otherwise: &mut Expr) -> Option<Expr> {
        for arm in arms.iter_mut() {
            self.settle(&mut arm.condition);
        }
        arms.retain(|arm| truth(&arm.condition) != Some(false));
        if let Some(sure) = arms.iter().position(|arm| truth(&arm.condition).is_some()) {
            *otherwise = arms[sure].then.clone();
            arms.truncate(sure);
        }
        arms.is_empty().then(|| otherwise.clone())
    }
}

/// Whether a test holds, if that is known.
pub(super) fn truth(test: &Expr) -> Option<bool> {
    match test.form {
        Form::Flag(holds) => Some(holds),
        _ => None,
    }
}

fn flag(holds: bool) -> Expr {
    made(Form::Flag(holds))
}

fn number(value: i64) -> Option<Expr> {
    let size = made(Form::Number(value.checked_abs()?));
    Some(if value < 0 {
        made(Form::Negate(Box::new(size)))
    } else {
        size
    })
}

pub(super) fn as_number(expr: &Expr) -> Option<i64> {
    match &expr.form {
        Form::Number(value) => Some(*value),
        Form::Negate(inner) => as_number(inner)?.checked_neg(),
        _ => None,
    }
}

/// A sum or a product of numbers, or a length of time that numbers multiply or divide.
fn arithmetic(first: &Expr, terms: &[(BinOp, Expr)]) -> Option<Expr> {
    let starting_from = |start: i64| {
        let mut terms = terms.iter();
        terms.try_fold(start, |total, (op, term)| op.apply(total, as_number(term)?))
    };
    match first.form {
        Form::Duration(seconds) => Some(made(Form::Duration(starting_from(seconds)?))),
        _ => number(starting_from(as_number(first)?)?),
    }
}
