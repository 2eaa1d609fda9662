//! Values, events and procedures.

use super::{
    Allowed, ClockId, EventId, Expr, LocalId, Param, PartId, Response, Sentence, Steps, Type,
};
use crate::{source::Span, syntax::Word};

/// A named value, which may take parameters.
#[derive(Debug)]
pub(crate) struct Function {
    pub name: Word,
    pub about: Option<String>,
    pub params: Vec<Param>,
    pub body: Option<FunctionBody>,
}

#[derive(Debug)]
pub(crate) struct FunctionBody {
    pub parameters: Vec<Parameter>,
    pub value: Expr,
}

impl Function {
    pub fn ty(&self) -> Option<Type> {
        self.body.as_ref().map(|body| body.value.ty)
    }
}

/// A parameter, as the steps that take it see it.
#[derive(Debug)]
pub(crate) struct Parameter {
    pub local: LocalId,
    pub allowed: Allowed,
}

/// An event or a procedure.
#[derive(Debug)]
pub(crate) struct Action {
    pub name: Word,
    pub about: Option<String>,
    /// `None` for a procedure.
    pub event: Option<EventId>,
    pub params: Vec<Param>,
    /// The positions of the extra parameters that the event goes without: those that nothing reads
    /// any more, and those whose name a roll or a choice has.
    pub withdrawn: Vec<usize>,
    /// Whether it has a `gives`, and so can stand in an expression.
    pub gives_value: bool,
    /// Whether any step does it.
    pub is_used: bool,
    pub body: Option<ActionBody>,
}

impl Action {
    /// The type of what it `gives`.
    pub fn ty(&self) -> Option<Type> {
        Some(self.body.as_ref()?.gives.as_ref()?.ty)
    }

    /// The parameters that a line or a host can give.
    pub fn offered_params(&self) -> impl Iterator<Item = &Param> {
        let params = self.params.iter().enumerate();
        let offered = params.filter(|(position, _)| !self.withdrawn.contains(position));
        offered.map(|(_, param)| param)
    }
}

#[derive(Debug)]
pub(crate) struct ActionBody {
    pub parameters: Vec<Parameter>,
    /// `None` for a procedure.
    pub part: Option<PartId>,
    pub guards: Vec<Guard>,
    pub steps: Option<Steps>,
    /// Its `on_event` rules, which see its names.
    pub rules: Vec<Response>,
    pub passes: Vec<Passing>,
    pub begins: Vec<Passing>,
    pub gives: Option<Expr>,
}

/// One entry of `refused_if`.
#[derive(Debug)]
pub(crate) struct Guard {
    pub condition: Expr,
    pub reason: Sentence,
    /// Where the condition is written.
    pub span: Span,
}

/// One unit of story time, which goes by or begins.
#[derive(Debug)]
pub(crate) struct Passing {
    pub clock: ClockId,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct OutOfPlay {
    pub when: Expr,
    pub because: Sentence,
    /// The events that are allowed all the same.
    pub except: Vec<EventId>,
    pub head: Span,
}
