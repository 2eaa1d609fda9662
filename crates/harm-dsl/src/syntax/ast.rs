//! The syntax tree of expressions, steps and scenario lines. Names in it are not yet looked up.

use super::Snippet;
use crate::{dice::Group, operator::BinOp, source::Span, text::fold};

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
            key: fold(text),
            span,
        }
    }
}

/// An expression, and where it was written.
#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub form: Form,
    pub span: Span,
}

/// The kinds of expression. Runs of operators are flat, so that a long sum is not a deep tree.
#[derive(Clone, Debug)]
pub(crate) enum Form {
    Number(i64),
    Flag(bool),
    /// Quoted text, with its escapes read and no outer spaces.
    Text(String),
    /// A length of clock time, in seconds.
    Duration(i64),
    /// `2 scenes`, `amount minutes`
    Timed(Box<Timed>),
    Name(Word),
    /// `2d6`
    Dice(Box<Notation>),
    /// `roll NAME …`
    Roll(Word, Box<Expr>),
    /// `[a, b, …]`
    List(Vec<Expr>),
    /// `name(a, b, …)`
    Call(Word, Vec<Expr>),
    /// `a.b`, or `a.b(…)`
    Member(Box<Expr>, Box<Expr>),
    /// `a[b]`
    Index(Box<Expr>, Box<Expr>),
    /// `-a`
    Negate(Box<Expr>),
    /// `not a`
    Not(Box<Expr>),
    /// `a + b - c` or `a * b / c`: the first term, and each later one with its operator.
    Math(Box<Expr>, Vec<(BinOp, Expr)>),
    /// `a < b` and its like.
    Compare(BinOp, Box<Expr>, Box<Expr>),
    /// `a in b`
    In(Box<Expr>, Box<Expr>),
    /// `a to b`
    Range(Box<Expr>, Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    /// `if a then b else if c then d else e`
    If {
        arms: Vec<Arm<Expr>>,
        otherwise: Box<Expr>,
    },
    Each(Box<Each>),
    /// `("Cut", depth=2)`, in a list on a `character` line.
    Entry(Box<Fields>),
}

/// The values of one entry.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fields {
    pub bare: Vec<Expr>,
    pub named: Vec<Named>,
}

/// A number with a unit of clock time or of story time after it.
#[derive(Clone, Debug)]
pub(crate) struct Timed {
    pub count: Expr,
    pub unit: Word,
    /// Whether `whole` stands between the two.
    pub is_whole: bool,
}

/// Dice, as players write them.
#[derive(Clone, Debug)]
pub(crate) struct Notation {
    pub group: Group<'static>,
    /// `d6ro<=2` is this comparison instead, if something is called `d6ro`.
    pub as_comparison: Option<(Word, Expr)>,
}

/// One condition of an `if`, with what follows if it holds.
#[derive(Clone, Debug)]
pub(crate) struct Arm<T> {
    pub condition: Expr,
    pub then: T,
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
    /// The name that this is, if it is only a name.
    pub fn name(&self) -> Option<&Word> {
        match &self.form {
            Form::Name(word) => Some(word),
            _ => None,
        }
    }

    /// The name that this is, bare or in quotes.
    pub fn as_word(&self) -> Option<Word> {
        match &self.form {
            Form::Name(word) => Some(word.clone()),
            Form::Text(text) => Some(Word::new(text, self.span)),
            _ => None,
        }
    }

    /// Whether a name with this key stands anywhere in it as a value.
    pub fn mentions(&self, key: &str) -> bool {
        let any = |exprs: &[Expr]| exprs.iter().any(|expr| expr.mentions(key));
        match &self.form {
            Form::Name(word) => word.key == key,
            Form::Number(_) | Form::Flag(_) | Form::Text(_) | Form::Duration(_) | Form::Dice(_) => {
                false
            }
            Form::Entry(fields) => {
                any(&fields.bare) || fields.named.iter().any(|field| field.value.mentions(key))
            }
            Form::Timed(timed) => timed.count.mentions(key),
            Form::Roll(_, inner) | Form::Negate(inner) | Form::Not(inner) => inner.mentions(key),
            Form::List(parts) | Form::Call(_, parts) | Form::And(parts) | Form::Or(parts) => {
                any(parts)
            }
            Form::Member(owner, member) => {
                // The `b` of `a.b` is no value, but the arguments of `a.b(…)` are.
                owner.mentions(key) || (member.name().is_none() && member.mentions(key))
            }
            Form::Index(a, b) | Form::Compare(_, a, b) | Form::In(a, b) | Form::Range(a, b) => {
                a.mentions(key) || b.mentions(key)
            }
            Form::Math(first, terms) => {
                first.mentions(key) || terms.iter().any(|(_, term)| term.mentions(key))
            }
            Form::If { arms, otherwise } => {
                arms.iter()
                    .any(|arm| arm.condition.mentions(key) || arm.then.mentions(key))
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

/// `1 to 3`, `6 or more`, `2 or less` or `4`. An open end is `None`.
#[derive(Debug)]
pub(crate) struct Band {
    pub low: Option<Expr>,
    pub high: Option<Expr>,
}

/// `name=value`, or `name[member]=value`.
#[derive(Clone, Debug)]
pub(crate) struct Named {
    pub name: Word,
    pub member: Option<Expr>,
    pub value: Expr,
}

/// `[WHO, …:] NAME value … name=value …`, or in a rule `[WHO.]NAME …`
#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub who: Vec<Expr>,
    pub name: Word,
    pub bare: Vec<Expr>,
    pub named: Vec<Named>,
}

/// One step or line, or a block of them. `A` is what the simple ones are.
#[derive(Clone, Debug)]
pub(crate) struct Statement<A> {
    pub flow: Flow<A>,
    /// The span of its clause, without any block.
    pub span: Span,
}

pub(crate) type Block<A> = Vec<Statement<A>>;

/// The kinds of statement that rules and scenarios share.
#[derive(Clone, Debug)]
pub(crate) enum Flow<A> {
    Simple(A),
    /// `let NAME = VALUE`
    Let(Word, Expr),
    /// A `let` that could not be read. Uses of its name are passed over in silence.
    BrokenLet(Word),
    /// `if a { … } else if b { … } else { … }`
    If {
        arms: Vec<Arm<Block<A>>>,
        /// Empty if there is no `else`.
        otherwise: Block<A>,
    },
    /// `repeat [COUNT] [until CONDITION] { … }`
    Repeat {
        count: Option<Expr>,
        until: Option<Expr>,
        body: Block<A>,
    },
    /// `for NAME in SOURCE [by RANK] [where FILTER] { … }`
    For {
        each: Box<Each>,
        rank: Option<Expr>,
        body: Block<A>,
    },
}

/// A simple step of a rule.
#[derive(Debug)]
pub(crate) enum Step {
    /// `PLACE = VALUE`, or `+=` or `-=` with that operator.
    Assign(Expr, Option<BinOp>, Expr),
    /// `mark TRACK [AMOUNT]`
    Mark(Expr, Option<Expr>),
    /// `inflict TRACK [AMOUNT]`
    Inflict(Expr, Option<Expr>),
    /// `clear TRACK [AMOUNT]`
    Clear(Expr, Option<Expr>),
    /// `[let NAME =] add LIST value … name=value …`
    Add(Call, Option<Word>),
    /// `remove ENTRY`, or `remove NAME in LIST where …`
    Remove(Expr),
    /// `do NAME value … name=value …`
    Do(Call),
    /// `ask NAME [if CONDITION]`
    Ask(Word, Option<Expr>),
    /// `make NAME`
    Make(Word),
    /// `report NAME [= VALUE]`
    Report(Word, Option<Expr>),
    /// `note '…'`, with what stands between the quotes as it was written.
    Note(Snippet),
    /// `refuse '…'`, likewise.
    Refuse(Snippet),
    /// `restart WINDOW [for ONE] [after=LENGTH]`
    Restart {
        window: Word,
        one: Option<Expr>,
        length: Option<Expr>,
    },
    Stop,
}

/// A simple line of a scenario.
#[derive(Clone, Debug)]
pub(crate) enum Line {
    /// `use RULESET setting=value …`
    Use(Word, Vec<Named>),
    /// `character [NAME] stat=value …`
    Character(Option<Word>, Vec<Named>),
    /// `[try | refused] [WHO:] EVENT value … name=value …`
    Event(Attempt, Call),
    /// `NAME = VALUE`, or `+=` or `-=` with that operator.
    Assign(Expr, Option<BinOp>, Expr),
    Side(Side<Line>),
    /// `wait TIME answer=value …`
    Wait(Expr, Vec<Named>),
    /// `expect CONDITION`
    Expect(Expr),
    Measure(Box<Measure>),
    /// `target MEASURE LOW to HIGH`. A percentage has been divided by 100.
    Target {
        measure: Word,
        low: f64,
        high: f64,
    },
    Snapshot,
    Case(Case<Line>),
}

/// `case NAME setting=value … { … }`
#[derive(Clone, Debug)]
pub(crate) struct Case<A> {
    pub name: Word,
    pub settings: Vec<Named>,
    pub lines: Block<A>,
}

/// `[gm] side NAME { … }`
#[derive(Clone, Debug)]
pub(crate) struct Side<A> {
    pub name: Word,
    pub is_gm: bool,
    pub lines: Block<A>,
}

/// What a line expects of its event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attempt {
    /// Play stops if it is refused.
    Must,
    /// The event may be refused.
    Try,
    /// The event must be refused, or the check fails.
    Refused,
}

/// `measure [NAME =] VALUE [given CONDITION] [each round]`
#[derive(Clone, Debug)]
pub struct Measure {
    pub name: Option<Word>,
    pub value: Expr,
    pub given: Option<Expr>,
    /// Where `each round` is written, if it is.
    pub each_round: Option<Span>,
}

impl Measure {
    /// One with no name, that is read at the end of every play.
    pub fn of(value: Expr) -> Self {
        Self {
            name: None,
            value,
            given: None,
            each_round: None,
        }
    }

    /// All that follows its name.
    pub fn span(&self) -> Span {
        let clauses = self
            .given
            .iter()
            .map(|given| given.span)
            .chain(self.each_round);
        let end = clauses.map(|clause| clause.end).max();
        Span {
            end: end.unwrap_or(self.value.span.end),
            ..self.value.span
        }
    }
}
