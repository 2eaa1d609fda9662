//! The values that lie one step from a value.

use harm_engine::{Kind, Value, internals::spelt};

/// A week, a day, an hour, a minute and a second.
const UNITS: [i64; 5] = [604_800, 86_400, 3_600, 60, 1];

#[derive(Clone, Copy)]
pub(super) enum Direction {
    Down,
    Up,
}

impl Direction {
    pub fn sign(self) -> i64 {
        match self {
            Self::Down => -1,
            Self::Up => 1,
        }
    }
}

/// Whether the values of this kind are in an order.
pub(super) fn has_steps(kind: &Kind) -> bool {
    matches!(
        kind,
        Kind::Number { .. } | Kind::Flag | Kind::OneOf { .. } | Kind::Duration
    )
}

/// `None` past an end.
pub(super) fn step(value: &Value, kind: &Kind, direction: Direction) -> Option<Value> {
    let sign = direction.sign();
    match (value, kind) {
        (Value::Number(number), Kind::Number { min, max, .. }) => {
            let next = number.checked_add(sign)?;
            let range = min.unwrap_or(i64::MIN)..=max.unwrap_or(i64::MAX);
            range.contains(&next).then_some(Value::Number(next))
        }
        (Value::Flag(flag), _) => (*flag != (sign > 0)).then_some(Value::Flag(!flag)),
        (Value::Text(option), Kind::OneOf { options, .. }) => {
            let position = options.iter().position(|own| own == option)?;
            let next = options.get(position.checked_add_signed(sign as isize)?)?;
            Some(Value::Text(next.clone()))
        }
        (Value::Duration(seconds @ 1..), _) => {
            let unit = UNITS.into_iter().find(|unit| seconds % unit == 0)?;
            Some(Value::Duration(seconds.checked_add(sign * unit)?))
        }
        _ => None,
    }
}

/// The value as a scenario would write it.
pub(super) fn written(value: &Value) -> String {
    match value {
        Value::Text(option) => spelt(option),
        _ => value.to_string(),
    }
}
