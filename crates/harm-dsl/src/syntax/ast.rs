//! What the parser builds.

use crate::{ir::BinOp, source::Span};

/// A name as it was written.
#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub text: String,
    /// Its folded form, by which it is looked up.
    pub key: String,
    pub span: Span,
}

impl Word {
    pub fn new(text: &str, span: Span) -> Self {
        Self {
            text: text.trim().into(),
            key: crate::text::fold(text),
            span,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub form: Form,
    pub span: Span,
}

/// Runs of operators are flat, so that a long sum is not a deep tree.
#[derive(Clone, Debug)]
pub(crate) enum Form {
    Number(i64),
    Flag(bool),
    Text(String),
    Duration(i64),
    Name(Word),
    Dice {
        count: i64,
        sides: i64,
    },
    /// `roll NAME …`
    Roll(Word, Box<Expr>),
    List(Vec<Expr>),
    Call(Word, Vec<Expr>),
    /// `a.b`, or `a.b(…)`
    Member(Box<Expr>, Box<Expr>),
    Index(Box<Expr>, Box<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Math(Box<Expr>, Vec<(BinOp, Expr)>),
    Compare(BinOp, Box<Expr>, Box<Expr>),
    In(Box<Expr>, Box<Expr>),
    Range(Box<Expr>, Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    If(Vec<(Expr, Expr)>, Box<Expr>),
    Each(Box<Each>),
}

/// `[VALUE for] NAME in SOURCE [where FILTER]`
#[derive(Clone, Debug)]
pub(crate) struct Each {
    pub value: Option<Expr>,
    pub name: Word,
    pub source: Expr,
    pub filter: Option<Expr>,
}

impl Expr {
    pub fn name(&self) -> Option<&Word> {
        match &self.form {
            Form::Name(word) => Some(word),
            _ => None,
        }
    }

    /// Whether a name with this key stands anywhere in it as a value.
    pub fn mentions(&self, key: &str) -> bool {
        let any = |exprs: &[Expr]| exprs.iter().any(|expr| expr.mentions(key));
        match &self.form {
            Form::Name(word) => word.key == key,
            Form::Number(_)
            | Form::Flag(_)
            | Form::Text(_)
            | Form::Duration(_)
            | Form::Dice { .. } => false,
            Form::Roll(_, inner) | Form::Negate(inner) | Form::Not(inner) => inner.mentions(key),
            Form::List(parts) | Form::Call(_, parts) | Form::And(parts) | Form::Or(parts) => {
                any(parts)
            }
            Form::Member(owner, member) => {
                owner.mentions(key) || member.name().is_none() && member.mentions(key)
            }
            Form::Index(a, b) | Form::Compare(_, a, b) | Form::In(a, b) | Form::Range(a, b) => {
                a.mentions(key) || b.mentions(key)
            }
            Form::Math(first, terms) => {
                first.mentions(key) || terms.iter().any(|(_, term)| term.mentions(key))
            }
            Form::If(arms, otherwise) => {
                arms.iter()
                    .any(|(test, value)| test.mentions(key) || value.mentions(key))
                    || otherwise.mentions(key)
            }
            Form::Each(each) => {
                each.source.mentions(key)
                    || any(each.value.as_slice())
                    || any(each.filter.as_slice())
            }
        }
    }

    /// This as `NAME in SOURCE …`, if it has that form.
    pub fn each(&self) -> Option<Each> {
        match &self.form {
            Form::Each(each) => Some((**each).clone()),
            Form::In(name, source) => Some(Each {
                value: None,
                name: name.name()?.clone(),
                source: (**source).clone(),
                filter: None,
            }),
            _ => None,
        }
    }
}

/// `1 to 3`, `6 or more`, `2 or less` or `4`.
#[derive(Debug)]
pub(crate) struct Band {
    pub low: Option<Expr>,
    pub high: Option<Expr>,
}

/// A length of clock time, or a count of some unit of story time.
#[derive(Debug)]
pub(crate) struct Time {
    pub length: Expr,
    pub unit: Option<Word>,
}

/// `name=value`, or `name[member]=value`.
#[derive(Clone, Debug)]
pub(crate) struct Named {
    pub name: Word,
    pub member: Option<Expr>,
    pub value: Expr,
}

/// `[WHO:] NAME value … name=value …`
#[derive(Debug)]
pub(crate) struct Call {
    pub who: Option<Word>,
    pub name: Word,
    pub bare: Vec<Expr>,
    pub named: Vec<Named>,
}

/// One step or line, or a block of them. `A` is what the simple ones are.
#[derive(Debug)]
pub(crate) struct Statement<A> {
    pub form: Flow<A>,
    pub span: Span,
}

pub(crate) type Block<A> = Vec<Statement<A>>;

#[derive(Debug)]
pub(crate) enum Flow<A> {
    Simple(A),
    Let(Word, Expr),
    /// A `let` that could not be read. Uses of its name are passed over in silence.
    BrokenLet(Word),
    If(Vec<(Expr, Block<A>)>, Block<A>),
    Repeat {
        count: Option<Expr>,
        until: Option<Expr>,
        body: Block<A>,
    },
    For(Box<Each>, Block<A>),
}

/// A simple step of a rule.
#[derive(Debug)]
pub(crate) enum Step {
    Assign(Expr, Option<BinOp>, Expr),
    Mark(Expr, Option<Expr>),
    Inflict(Expr, Option<Expr>),
    Clear(Expr, Option<Expr>),
    Add(Call),
    Remove(Expr),
    Do(Call),
    /// With the condition on which it is asked.
    Ask(Word, Option<Expr>),
    Make(Word),
    Report(Word, Option<Expr>),
    Note(super::Snippet),
    Refuse(super::Snippet),
    Restart(Word, Option<Expr>),
    Stop,
}

/// A simple line of a scenario.
#[derive(Debug)]
pub(crate) enum Line {
    Use(Word, Vec<Named>),
    Character(Option<Word>, Vec<Named>),
    Event(crate::ir::Attempt, Call),
    Wait(Time, Vec<Named>),
    Expect(Expr),
    Measure(Option<Word>, Expr),
    Target(Word, f64, f64),
    Snapshot,
}
