//! An event with its arguments, with every name looked up ahead of play.

use std::sync::Arc;

use harm_dsl::{
    Error, Ruleset, Value,
    ir::{ABSENT, CastId, Event, EventId, Param, Parts, Roster, Type, fold, key, suggest},
};

use crate::{
    character::CharacterId,
    host_input::{character_named, check_present, encode, foreign_handle},
};

/// An event and its arguments, ready to [`apply`](crate::Game::apply) any number of times.
#[derive(Clone, Debug)]
pub struct Call {
    ruleset: Ruleset,
    pub(crate) event: EventId,
    /// The raw value of each parameter, or [`ABSENT`].
    pub(crate) arguments: Vec<i64>,
    /// For each argument that is a text or the name of a character, its spelling.
    spellings: Vec<Option<Arc<str>>>,
    pub(crate) omitted: Omitted,
    /// How many required parameters have no value yet.
    missing: usize,
}

/// One of an event's parameters, from [`Call::parameter`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParameterId {
    event: EventId,
    position: usize,
}

/// A value for one parameter, checked once by [`Call::argument`] and cheap to [`put`](Call::put).
#[derive(Clone, Debug)]
pub struct Argument {
    parameter: ParameterId,
    ty: Type,
    raw: i64,
    spelling: Option<Arc<str>>,
}

impl Call {
    /// The event called `event`, with no arguments yet.
    pub fn new(ruleset: &Ruleset, event: &str) -> Result<Self, Error> {
        let program = ruleset.program();
        let Some(event) = program.event(event) else {
            let names = program.events.iter().map(|event| &event.name);
            return Err(Error::plain(
                format!("no event is called `{event}`"),
                Some(suggest(event, names)),
            ));
        };

        let params = &program.events[event].params;
        Ok(Self {
            ruleset: ruleset.clone(),
            event,
            arguments: vec![ABSENT; params.len()],
            spellings: vec![None; params.len()],
            omitted: Omitted::all(params.len()),
            missing: params.iter().filter(|param| is_required(param)).count(),
        })
    }

    /// The same call, with one more argument. A parameter that takes a list is given all of it.
    pub fn with(mut self, parameter: &str, value: impl Into<Value>) -> Result<Self, Error> {
        let places = self.places_in_list(parameter);
        if places.is_empty() {
            self.set(self.parameter(parameter)?, value)?;
            return Ok(self);
        }

        let values = match value.into() {
            Value::List(values) => values,
            value => vec![value],
        };
        if values.len() > places.len() {
            let message = format!("`{parameter}` holds at most {} values", places.len());
            return Err(Error::plain(message, None));
        }
        for (place, value) in places.into_iter().zip(values) {
            self.set(place, value)?;
        }
        Ok(self)
    }

    /// Empty unless `name` is that of a parameter that takes a list.
    fn places_in_list(&self, name: &str) -> Vec<ParameterId> {
        let mut places = vec![];
        for (position, param) in self.declaration().params.iter().enumerate() {
            if let Some(whole) = &param.part_of
                && matches!(whole.over, Parts::Places(_))
                && fold(&whole.name) == fold(name)
            {
                places.push(ParameterId {
                    event: self.event,
                    position,
                });
            }
        }
        places
    }

    /// A handle for one of the event's parameters. One that takes several values has a handle for
    /// each, with a name such as `hits[2]`, `amount[fire]` or just `fire`.
    pub fn parameter(&self, name: &str) -> Result<ParameterId, Error> {
        let event = self.declaration();
        let names = || event.params.iter().map(|param| &param.name);
        let position = names().position(|own| fold(own) == fold(name));
        let part = || Param::part_for_option(&event.params, name, &self.ruleset.program().sets);
        let Some(position) = position.or_else(part) else {
            return Err(Error::plain(
                format!("`{}` takes nothing called `{name}`", event.name),
                Some(suggest(name, names())),
            ));
        };
        Ok(ParameterId {
            event: self.event,
            position,
        })
    }

    /// Gives a parameter a value. For a number or a flag, this allocates nothing.
    pub fn set(&mut self, parameter: ParameterId, value: impl Into<Value>) -> Result<(), Error> {
        self.put(&self.argument(parameter, value)?)
    }

    /// The same call, with a character for one more argument. [`with`](Self::with) takes their name
    /// instead, and the game then looks that up each time.
    pub fn with_character(mut self, parameter: &str, who: CharacterId) -> Result<Self, Error> {
        self.set_character(self.parameter(parameter)?, who)?;
        Ok(self)
    }

    /// Whether the event has a parameter of this name that takes a character, or a list of them.
    pub fn takes_character(&self, parameter: &str) -> bool {
        let is_named = |name: &str| fold(name) == fold(parameter);
        self.declaration().params.iter().any(|param| {
            let whole = param.part_of.as_ref();
            param.ty == Type::Character
                && (is_named(&param.name) || whole.is_some_and(|whole| is_named(&whole.name)))
        })
    }

    /// Gives a `Character` parameter its value. It allocates nothing.
    pub fn set_character(&mut self, parameter: ParameterId, who: CharacterId) -> Result<(), Error> {
        let param = self.param(parameter)?;
        if param.ty != Type::Character {
            let help = format!("give {}", self.ruleset.program().describe(param.ty));
            return Err(Error::plain(
                format!("`{}` cannot be a character", param.name),
                Some(help),
            ));
        }
        self.put(&Argument {
            parameter,
            ty: Type::Character,
            raw: who.in_cast().raw(),
            spelling: None,
        })
    }

    /// Looks up an option or a text once, for a call that changes between a few of them.
    pub fn argument(
        &self,
        parameter: ParameterId,
        value: impl Into<Value>,
    ) -> Result<Argument, Error> {
        let param = self.param(parameter)?;
        let value = value.into();
        let (raw, spelling) = match (param.ty, &value) {
            (Type::Text | Type::Character, Value::Text(text)) => {
                (key(text), Some(text.trim().into()))
            }
            _ => (
                encode(self.ruleset.program(), &param.name, param.ty, &value)?,
                None,
            ),
        };
        Ok(Argument {
            parameter,
            ty: param.ty,
            raw,
            spelling,
        })
    }

    /// Uses an argument that was made for this event. It allocates nothing.
    pub fn put(&mut self, argument: &Argument) -> Result<(), Error> {
        let param = self.param(argument.parameter)?;
        if !self.fits(param, argument) {
            return Err(foreign_handle("argument"));
        }

        let position = argument.parameter.position;
        if self.arguments[position] == ABSENT && is_required(param) {
            self.missing -= 1;
        }
        self.omitted.remove(position);
        self.arguments[position] = argument.raw;
        self.spellings[position].clone_from(&argument.spelling);
        Ok(())
    }

    /// The event, as the ruleset has it.
    pub(crate) fn declaration(&self) -> &Event {
        &self.ruleset.program().events[self.event]
    }

    /// The spelling of the text with this key, if it is one of the arguments.
    pub(crate) fn spelling(&self, key: i64) -> Option<Arc<str>> {
        for (raw, spelling) in self.arguments.iter().zip(&self.spellings) {
            if *raw == key && spelling.is_some() {
                return spelling.clone();
            }
        }
        None
    }

    /// Puts the raw arguments in `found`, with each character as one game knows them.
    pub(crate) fn arguments_among(
        &self,
        roster: &Roster,
        found: &mut Vec<i64>,
    ) -> Result<(), Error> {
        found.clone_from(&self.arguments);
        for (position, param) in self.declaration().params.iter().enumerate() {
            let raw = &mut found[position];
            match (param.ty, &self.spellings[position]) {
                (Type::Character, Some(name)) => {
                    let who = roster.character_with_key(*raw);
                    *raw = who.map_or_else(|| character_named(roster, name), Ok)?.raw();
                }
                (Type::Character, None) if let Some(who) = CastId::from_raw(*raw) => {
                    check_present(roster, who)?
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Checks that it is for this ruleset, and has every argument that it needs.
    #[inline]
    pub(crate) fn check(&self, ruleset: &Ruleset) -> Result<(), Error> {
        if !std::ptr::eq(self.ruleset.program(), ruleset.program()) {
            return Err(foreign_handle("call"));
        }
        if self.missing > 0 {
            return self.check_each_argument();
        }
        Ok(())
    }

    #[cold]
    fn check_each_argument(&self) -> Result<(), Error> {
        let event = self.declaration();
        for (param, raw) in event.params.iter().zip(&self.arguments) {
            if *raw == ABSENT && is_required(param) {
                let wanted = self.ruleset.program().describe(param.ty);
                return Err(Error::plain(
                    format!("`{}` needs a value for `{}`", event.name, param.name),
                    Some(format!("give {wanted}")),
                ));
            }
        }
        Ok(())
    }

    /// The parameter behind a handle.
    fn param(&self, parameter: ParameterId) -> Result<&Param, Error> {
        match self.declaration().params.get(parameter.position) {
            Some(param) if parameter.event == self.event => Ok(param),
            _ => Err(foreign_handle("parameter")),
        }
    }

    /// An argument does not know its ruleset, so one from another must at least be safe to play.
    fn fits(&self, param: &Param, argument: &Argument) -> bool {
        if param.ty != argument.ty {
            return false;
        }
        match param.ty {
            Type::Option(set) => {
                let options = &self.ruleset.program().sets[set].members;
                (argument.raw as usize) < options.len()
            }
            _ => true,
        }
    }
}

fn is_required(param: &Param) -> bool {
    !param.optional && param.default.is_none()
}

/// The positions of the arguments that a call leaves out, so that its code can be specialised.
///
/// It holds only the first 64. Code reads any later argument when it runs, which is never wrong.
/// So it is one word, where a `FixedBitSet` would allocate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Omitted(u64);

impl Omitted {
    pub const NONE: Self = Self(0);

    fn all(count: usize) -> Self {
        Self((0..count).map(Self::bit).sum())
    }

    pub fn contains(self, position: usize) -> bool {
        self.0 & Self::bit(position) != 0
    }

    fn remove(&mut self, position: usize) {
        self.0 &= !Self::bit(position);
    }

    fn bit(position: usize) -> u64 {
        if position < 64 { 1 << position } else { 0 }
    }
}
