//! That no number on a sheet is above its `max` once play has come to rest.
//!
//! A range can rest on another sheet or on a shared thing. If the front end failed to hold it after
//! some change there, the reference would fail alike, so this is checked by itself.

use harm_engine::{Sheet, Value};

use super::verdict::{Checked, differs};

pub(super) fn check(sheet: &Sheet) -> Checked {
    for field in &sheet.fields {
        if let Value::Number(value) = field.value
            && let Some(max) = field.max
            && value > max
            // A `max` that has fallen below the `min` gives way to it.
            && field.min != Some(value)
        {
            let what = format!("{} of `{}`", field.name, sheet.name);
            return differs(&what, value, ..=max);
        }
    }
    Ok(())
}
