//! The text of every `.ron` file in this folder. Adding a file bundles it.

/// Each bundled ruleset's name (its file's, less `.ron`) and text, in alphabetical order.
pub static ALL: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/all.rs"));
