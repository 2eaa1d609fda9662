//! JSON as Lua, GDScript and their like write it. They have one kind of number, so 3 may come as `3.0`,
//! and one kind of table, so an empty list and an empty object may each come as the other.

use serde_json::{Map, Value as Json};

/// From 2⁵³ on, a float may be some other whole number that was rounded.
const FIRST_INEXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// Makes each whole float an integer, and each empty object an empty array.
pub(crate) fn settle_spelling(json: &mut Json) {
    match json {
        Json::Number(number) => {
            if let Some(float) = number.as_f64()
                && float.fract() == 0.0
                && float.abs() < FIRST_INEXACT
            {
                *json = Json::from(float as i64);
            }
        }
        Json::Object(fields) if fields.is_empty() => *json = Json::Array(vec![]),
        Json::Object(fields) => fields.values_mut().for_each(settle_spelling),
        Json::Array(items) => items.iter_mut().for_each(settle_spelling),
        Json::Null | Json::Bool(_) | Json::String(_) => {}
    }
}

/// The fields of an object. An empty array has none.
pub(crate) fn into_object(json: Json) -> serde_json::Result<Map<String, Json>> {
    match json {
        Json::Array(items) if items.is_empty() => Ok(Map::new()),
        json => serde_json::from_value(json),
    }
}
