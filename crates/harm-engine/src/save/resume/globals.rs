//! Fits a save's `rounds`, results and `let`s to the rules.

use harm_dsl::{
    Value,
    ir::{ABSENT, CastChange, Program, fold},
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
    let mut encoder = Encoder::new(program, &state.cast.roster);
    let rounds = match saved.rounds {
        ABSENT => 0,
        rounds => rounds,
    };
    let results = fit_results(program, &saved.last, &mut encoder, misfits);
    let (names, values): (Vec<CastChange>, Vec<i64>) =
        fit_lets(program, &saved.lets, &mut encoder, misfits)
            .into_iter()
            .unzip();
    let texts = encoder.into_texts();
    for name in &names {
        state.cast.apply(name);
    }
    state.globals = Globals::new(rounds, &results, &values, |key| texts.get(&key).cloned());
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
        if let Some(result) = program.results.position(|own| own.key == fold(name))
            && let Some(raw) = encoder.encode(program.results[result].ty, value)
        {
            results[result.position()] = raw;
        } else {
            misfits.add(format!(
                "`last.{name}` was {}, which no event reports now",
                value.literal()
            ));
        }
    }
    results
}

/// Each `let` that still fits, with its raw value.
fn fit_lets(
    program: &Program,
    saved: &NameMap<SavedLet>,
    encoder: &mut Encoder,
    misfits: &mut Misfits,
) -> Vec<(CastChange, i64)> {
    let mut lets = vec![];
    for (name, saved) in saved.iter() {
        if let Some(ty) = read_type(program, saved)
            && let Some(raw) = encoder.encode(ty, &saved.value)
        {
            lets.push((CastChange::Let(name.into(), ty), raw));
        } else {
            misfits.add(format!(
                "`let {name}` was {}, which it cannot be now",
                saved.value.literal()
            ));
        }
    }
    lets
}
