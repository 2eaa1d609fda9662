//! From a save's values to raw ones.

use harm_dsl::{
    Value,
    ir::{CastId, Program, Roster, Texts, Type, key},
};

/// Encodes saved values, and keeps the spelling of each text among them.
pub(super) struct Encoder<'a> {
    program: &'a Program,
    roster: &'a Roster,
    texts: Texts,
}

impl<'a> Encoder<'a> {
    pub fn new(program: &'a Program, roster: &'a Roster) -> Self {
        Self {
            program,
            roster,
            texts: Texts::default(),
        }
    }

    /// `None` if the value is not of this type.
    pub fn encode(&mut self, ty: Type, value: &Value) -> Option<i64> {
        match (ty, value) {
            (Type::Text, Value::Text(text)) => {
                self.texts.insert(key(text), text.trim().into());
            }
            (Type::Character, Value::Text(name)) => {
                return self.roster.character(name).map(CastId::raw);
            }
            // The rows of a ranged table have names that no host can give, but a save holds them.
            (Type::Option(set), Value::Text(text)) => {
                let mut names = self.program.sets[set].names();
                if let Some(position) = names.position(|name| name == text) {
                    return Some(position as i64);
                }
            }
            _ => {}
        }
        self.program.encode(ty, value)
    }

    pub fn into_texts(self) -> Texts {
        self.texts
    }
}
