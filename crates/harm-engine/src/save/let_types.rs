//! The type of a `let` in a save. A set of options has no name there, and goes by its members.

use harm_dsl::ir::{Program, SetId, Type};

use super::format::{SavedLet, SavedType};

pub(super) fn write_type(program: &Program, ty: Type) -> SavedType {
    let options = |set: SetId| program.sets[set].names().map(String::from).collect();
    match ty {
        Type::Number | Type::Pool(_) | Type::Entry(..) => SavedType::Number,
        Type::Flag => SavedType::Flag,
        Type::Text => SavedType::Text,
        Type::Duration => SavedType::Duration,
        Type::Time => SavedType::Time,
        Type::Dice => SavedType::Dice,
        Type::Character => SavedType::Character,
        Type::Option(set) => SavedType::OneOf(options(set)),
        Type::Several(set) => SavedType::SeveralOf(options(set)),
    }
}

/// `None` if the rules no longer have a type that can hold it.
pub(super) fn read_type(program: &Program, saved: &SavedLet) -> Option<Type> {
    match saved.ty {
        SavedType::Number => Some(Type::Number),
        SavedType::Flag => Some(Type::Flag),
        SavedType::Text => Some(Type::Text),
        SavedType::Duration => Some(Type::Duration),
        SavedType::Time => Some(Type::Time),
        SavedType::Dice => Some(Type::Dice),
        SavedType::Character => Some(Type::Character),
        SavedType::OneOf(_) => find_set(program, saved, Type::Option),
        SavedType::SeveralOf(_) => find_set(program, saved, Type::Several),
    }
}

/// The type with the very same options, or else the first that still holds the value.
fn find_set(program: &Program, saved: &SavedLet, type_of: fn(SetId) -> Type) -> Option<Type> {
    let types = || program.sets.keys().map(type_of);
    let same = types().find(|ty| write_type(program, *ty) == saved.ty);
    same.or_else(|| types().find(|ty| program.encode(*ty, &saved.value).is_some()))
}
