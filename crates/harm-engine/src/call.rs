//! An event with its arguments, with every name looked up ahead of play.

use std::sync::Arc;

use harm_dsl::{
    Error, Ruleset, Value,
    ir::{ABSENT, Event, Param, Program, Type, fold, key, suggest},
};

/// An event and its arguments, ready to [`apply`](crate::Game::apply) any number of times.
#[derive(Clone, Debug)]
pub struct Call {
    pub(crate) ruleset: Ruleset,
    pub(crate) event: usize,
    pub(crate) arguments: Vec<i64>,
    /// Beside `arguments`.
    pub(crate) texts: Vec<Option<Arc<str>>>,
    /// A [`bit`] for each argument that is left out.
    pub(crate) absent: u64,
    /// How many of those it needs.
    lacks: usize,
}

/// One of an event's parameters, from [`Call::parameter`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParameterId {
    event: usize,
    at: usize,
}

/// A value for one parameter, checked once by [`Call::argument`] and cheap to [`put`](Call::put).
#[derive(Clone, Debug)]
pub struct Argument {
    parameter: ParameterId,
    ty: Type,
    raw: i64,
    text: Option<Arc<str>>,
}

impl Call {
    /// The event called `event`, with no arguments yet.
    pub fn new(ruleset: &Ruleset, event: &str) -> Result<Self, Error> {
        let program = ruleset.program();
        let unknown = || {
            Error::plain(
                format!("no event is called `{event}`"),
                Some(suggest(
                    event,
                    program.events.iter().map(|event| &event.name),
                )),
            )
        };
        let event = program.event(event).ok_or_else(unknown)?;
        let params = &program.events[event].params;
        Ok(Self {
            ruleset: ruleset.clone(),
            event,
            arguments: vec![ABSENT; params.len()],
            texts: vec![None; params.len()],
            absent: (0..params.len()).map(bit).sum(),
            lacks: params.iter().filter(|param| is_needed(param)).count(),
        })
    }

    /// The same call, with one more argument.
    pub fn with(mut self, parameter: &str, value: impl Into<Value>) -> Result<Self, Error> {
        self.set(self.parameter(parameter)?, value)?;
        Ok(self)
    }

    /// A handle for one of the event's parameters.
    pub fn parameter(&self, name: &str) -> Result<ParameterId, Error> {
        let Event {
            name: event,
            params,
            ..
        } = self.described();
        let unknown = || {
            Error::plain(
                format!("`{event}` takes nothing called `{name}`"),
                Some(suggest(name, params.iter().map(|param| &param.name))),
            )
        };
        let at = params
            .iter()
            .position(|param| fold(&param.name) == fold(name))
            .ok_or_else(unknown)?;
        Ok(ParameterId {
            event: self.event,
            at,
        })
    }

    /// Gives a parameter a value. For a number or a flag, this allocates nothing.
    pub fn set(&mut self, parameter: ParameterId, value: impl Into<Value>) -> Result<(), Error> {
        self.put(&self.argument(parameter, value)?)
    }

    /// Looks up an option or a text once, for a call that changes between a few of them.
    pub fn argument(
        &self,
        parameter: ParameterId,
        value: impl Into<Value>,
    ) -> Result<Argument, Error> {
        let (param, value) = (self.own(parameter)?, value.into());
        let raw = encode(self.ruleset.program(), &param.name, param.ty, &value)?;
        let text = if let (Type::Text, Value::Text(text)) = (param.ty, &value) {
            Some(text.trim().into())
        } else {
            None
        };
        Ok(Argument {
            parameter,
            ty: param.ty,
            raw,
            text,
        })
    }

    /// Uses an argument that was made for this event. It allocates nothing.
    pub fn put(&mut self, argument: &Argument) -> Result<(), Error> {
        let (param, program) = (self.own(argument.parameter)?, self.ruleset.program());
        let (ty, was_lacking) = (
            param.ty,
            self.arguments[argument.parameter.at] == ABSENT && is_needed(param),
        );
        if ty != argument.ty
            || matches!(ty, Type::Option(set) if argument.raw as usize >= program.sets[set].members.len())
        {
            return Err(foreign("argument"));
        }
        self.lacks -= usize::from(was_lacking);
        self.absent &= !bit(argument.parameter.at);
        self.arguments[argument.parameter.at] = argument.raw;
        self.texts[argument.parameter.at].clone_from(&argument.text);
        Ok(())
    }

    fn own(&self, parameter: ParameterId) -> Result<&Param, Error> {
        self.described()
            .params
            .get(parameter.at)
            .filter(|_| parameter.event == self.event)
            .ok_or_else(|| foreign("parameter"))
    }

    pub(crate) fn described(&self) -> &Event {
        &self.ruleset.program().events[self.event]
    }

    pub(crate) fn spell(&self, key: i64) -> Option<Arc<str>> {
        self.arguments
            .iter()
            .zip(&self.texts)
            .find_map(|(raw, text)| text.as_ref().filter(|_| *raw == key))
            .cloned()
    }

    /// Checks that it is for this ruleset, and has every argument that it needs.
    #[inline]
    pub(crate) fn check(&self, ruleset: &Ruleset) -> Result<(), Error> {
        match std::ptr::eq(self.ruleset.program(), ruleset.program()) {
            true if self.lacks == 0 => Ok(()),
            true => self.say_what_it_lacks(ruleset),
            false => Err(foreign("call")),
        }
    }

    #[cold]
    fn say_what_it_lacks(&self, ruleset: &Ruleset) -> Result<(), Error> {
        let event = self.described();
        match event
            .params
            .iter()
            .zip(&self.arguments)
            .find(|(param, raw)| **raw == ABSENT && is_needed(param))
        {
            Some((param, _)) => Err(Error::plain(
                format!("`{}` needs a value for `{}`", event.name, param.name),
                Some(format!("give {}", ruleset.program().describe(param.ty))),
            )),
            None => Ok(()),
        }
    }
}

fn is_needed(param: &Param) -> bool {
    !param.optional && param.default.is_none()
}

/// A parameter's place in a mask. Those past the 64th have none, and are treated as given.
pub(crate) fn bit(at: usize) -> u64 {
    if at < 64 { 1 << at } else { 0 }
}

#[cold]
pub(crate) fn foreign(what: &str) -> Error {
    Error::plain(
        format!("this {what} was made for another ruleset, game or event"),
        Some("make it from the one that it is used with".into()),
    )
}

/// A host's value for the thing called `name`.
pub(crate) fn encode(program: &Program, name: &str, ty: Type, value: &Value) -> Result<i64, Error> {
    program.encode(ty, value).ok_or_else(|| {
        let help = match (ty, value) {
            (Type::Option(set), Value::Text(text)) => suggest(text, program.sets[set].names()),
            _ => format!("give {}", program.describe(ty)),
        };
        Error::plain(
            format!("`{name}` cannot be {}", value.literal()),
            Some(help),
        )
    })
}

/// The spelling of a host's value, if it is the text with this key.
pub(crate) fn spelling(value: &Value, wanted: i64) -> Option<Arc<str>> {
    if let Value::Text(text) = value {
        (key(text) == wanted).then(|| text.trim().into())
    } else {
        None
    }
}
