//! Fields that hold expressions and steps.
//!
//! Each is parsed once, when it is first asked for, and its mistakes are told to whoever asks. They
//! cannot be told sooner: the `default` of a `Text` is plain words, and only its type says so.

use std::sync::OnceLock;

use serde::Deserialize;

use super::{At, Many, Quoted, mistakes};
use crate::{
    error::{Checked, Problems},
    limits::Limits,
    source::Span,
    syntax::{Band, Block, Each, Expr, Form, Parser, Snippet, Step},
};

/// What came of parsing something.
#[derive(Debug)]
pub(crate) struct Parsed<T> {
    value: Checked<T>,
    problems: Problems,
}

impl<T> Parsed<T> {
    fn by(parse: impl FnOnce(&mut Problems) -> Checked<T>) -> Box<Self> {
        let mut problems = Problems::default();
        let value = parse(&mut problems);
        Box::new(Self { value, problems })
    }

    /// The syntax, once its mistakes have been added to `problems`.
    pub fn report(&self, problems: &mut Problems) -> Checked<&T> {
        problems.add_all(&self.problems);
        self.value.as_ref().map_err(|reported| *reported)
    }

    pub fn ok(&self) -> Option<&T> {
        self.value.as_ref().ok()
    }
}

/// Something that text can be parsed as.
pub(crate) trait Syntax: Sized {
    fn parse(parser: &mut Parser<'_>) -> Checked<Self>;
}

impl Syntax for Expr {
    fn parse(parser: &mut Parser<'_>) -> Checked<Self> {
        parser.expression()
    }
}

impl Syntax for Band {
    fn parse(parser: &mut Parser<'_>) -> Checked<Self> {
        parser.band()
    }
}

/// An expression that should be a length of time.
#[derive(Debug)]
pub(crate) struct Time(pub Expr);

impl Syntax for Time {
    fn parse(parser: &mut Parser<'_>) -> Checked<Self> {
        parser.time().map(Self)
    }
}

impl Syntax for Block<Step> {
    fn parse(parser: &mut Parser<'_>) -> Checked<Self> {
        Ok(parser.steps())
    }
}

/// A name, or `ONE in NAME where …`.
#[derive(Debug)]
pub(crate) struct Things(pub Expr);

impl Things {
    /// This as `ONE in NAME where …`, if it has that form.
    pub fn each(&self) -> Option<Each> {
        self.0.each().filter(|each| each.value.is_none())
    }
}

impl Syntax for Things {
    fn parse(parser: &mut Parser<'_>) -> Checked<Self> {
        parser.collection().map(Self)
    }
}

/// Text that is read as a `T`.
#[derive(Debug, Deserialize)]
#[serde(transparent, bound = "")]
pub(crate) struct Code<T> {
    pub text: Snippet,
    #[serde(skip)]
    parsed: OnceLock<Box<Parsed<T>>>,
}

impl<T: Syntax> Code<T> {
    pub fn parsed(&self, limits: &Limits) -> &Parsed<T> {
        self.parsed.get_or_init(|| {
            Parsed::by(|problems| {
                T::parse(&mut Parser {
                    snippet: &self.text,
                    limits,
                    problems,
                })
            })
        })
    }
}

/// A value: a number, a flag, an expression in quotes, or a list of these.
///
/// Its parts are boxed. A declaration has room for many, and the code that serde derives to move
/// them about would otherwise be a large part of the WebAssembly.
#[derive(Debug, Deserialize)]
#[serde(transparent)]
pub(crate) struct Formula {
    written: Box<At<Literal>>,
    #[serde(skip)]
    parsed: OnceLock<Box<Parsed<Expr>>>,
}

#[derive(Debug, Deserialize)]
enum Literal {
    #[serde(rename = "<number>")]
    Number(i64),
    #[serde(rename = "<flag>")]
    Flag(bool),
    #[serde(rename = "<text>")]
    Text(Snippet),
    #[serde(rename = "<word>")]
    Word(Snippet),
    #[serde(rename = "<list>")]
    List(Many<Formula>),
    #[serde(rename = "<other>")]
    Other,
}

impl Formula {
    /// Where it is written, with any quotes.
    pub fn span(&self) -> Span {
        self.written.span
    }

    pub fn head(&self) -> Span {
        self.written.head
    }

    /// The number, if it is written as just that.
    pub fn number(&self) -> Option<i64> {
        match self.written.value {
            Literal::Number(number) => Some(number),
            _ => None,
        }
    }

    /// Its text, whether quoted or bare.
    pub fn words(&self) -> Option<&Snippet> {
        match &self.written.value {
            Literal::Text(words) | Literal::Word(words) => Some(words),
            _ => None,
        }
    }

    /// Its text, if that is in quotes. Where text is wanted, this is the value itself.
    pub fn quoted(&self) -> Option<&Snippet> {
        match &self.written.value {
            Literal::Text(words) => Some(words),
            _ => None,
        }
    }

    /// Whether it is just this word, in any case.
    pub fn is(&self, word: &str) -> bool {
        self.words()
            .is_some_and(|words| words.text.eq_ignore_ascii_case(word))
    }

    /// Whether it says that there is no bound.
    pub fn is_unlimited(&self) -> bool {
        self.is("Unlimited")
    }

    pub fn parsed(&self, limits: &Limits) -> &Parsed<Expr> {
        self.parsed
            .get_or_init(|| Parsed::by(|problems| self.parse(limits, problems)))
    }

    fn parse(&self, limits: &Limits, problems: &mut Problems) -> Checked<Expr> {
        let form = match &self.written.value {
            Literal::Number(number) => Form::Number(*number),
            Literal::Flag(flag) => Form::Flag(*flag),
            Literal::Text(snippet) | Literal::Word(snippet) => {
                let mut parser = Parser {
                    snippet,
                    limits,
                    problems,
                };
                return parser.expression();
            }
            Literal::List(items) => {
                let items = items.iter().map(|item| item.parse(limits, problems));
                Form::List(crate::error::all(items)?)
            }
            Literal::Other => return problems.fail(mistakes::not_value(self.head())),
        };
        Ok(Expr {
            form,
            span: self.span(),
        })
    }
}

/// Steps in quotes, `Note("…")`, `Nothing`, or a list of these.
pub(crate) type Steps = At<Many<At<StepsPart>>>;

#[derive(Debug, Deserialize)]
pub(crate) enum StepsPart {
    #[serde(rename = "<text>")]
    Code(Code<Block<Step>>),
    Note {
        #[serde(alias = "<unnamed>")]
        words: Quoted,
    },
    Nothing,
    /// Anything else, which is a mistake.
    #[serde(rename = "<other>")]
    Other,
}
