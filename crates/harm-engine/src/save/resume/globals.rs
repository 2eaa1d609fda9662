//! Fits a save's `rounds`, results and `let`s to the rules.

use harm_dsl::{
    Value,
    ir::{ABSENT, Addition, Program, Scope, fold},
};

use super::{encoder::Encoder, misfits::Misfits};
use crate::{
    globals::Globals,
    save::{
        format::{Saved, SavedLet},
        let_types::read_type,
        name_map::NameMap,
    },
    state::State,
};

pub(super) fn fit(program: &Program, saved: &Saved, state: &mut State, misfits: &mut Misfits) {
    let mut encoder = Encoder::new(program);
    let rounds = match saved.rounds {
        ABSENT => 0,
        rounds => rounds,
    };
    let results = fit_results(program, &saved.last, &mut encoder, misfits);
    let lets = fit_lets(
        program,
        &saved.lets,
        &mut state.scope,
        &mut encoder,
        misfits,
    );
    state.globals = Globals::new(rounds, &results, &lets, |key| encoder.spelling(key));
}

/// The raw value of each of the ruleset's results, or [`ABSENT`].
fn fit_results(
    program: &Program,
    saved: &NameMap<Value>,
    encoder: &mut Encoder,
    misfits: &mut Misfits,
) -> Vec<i64> {
    let mut results = vec![ABSENT; program.results.len()];
    for (name, value) in saved.iter() {
        let mut declared = program.results.iter().enumerate();
        if let Some((result, (_, ty))) = declared.find(|(_, (own, _))| fold(own) == fold(name))
            && let Some(raw) = encoder.encode(*ty, value)
        {
            results[result] = raw;
        } else {
            misfits.add(format!(
                "`last.{name}` was {}, which no event reports now",
                value.literal()
            ));
        }
    }
    results
}

/// Adds each `let` that still fits to `scope`, and gives their raw values.
fn fit_lets(
    program: &Program,
    saved: &NameMap<SavedLet>,
    scope: &mut Scope,
    encoder: &mut Encoder,
    misfits: &mut Misfits,
) -> Vec<i64> {
    let mut lets = vec![];
    for (name, saved) in saved.iter() {
        if let Some(ty) = read_type(program, saved)
            && let Some(raw) = encoder.encode(ty, &saved.value)
        {
            scope.add(&Addition::Let(name.into(), ty));
            lets.push(raw);
        } else {
            misfits.add(format!(
                "`let {name}` was {}, which it cannot be now",
                saved.value.literal()
            ));
        }
    }
    lets
}
