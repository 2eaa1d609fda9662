//! Parameters that take several values: one for each of some options, or a list.
//!
//! Such a parameter is spread out into plain ones, its parts, with names such as `amount[fire]` and
//! `hits[2]`. So the core, hosts, traces and saves have nothing new to learn.

use super::{Expr, LocalId, OptionSet, Param, SetId, TiVec};
use crate::text::fold;

/// What a parameter has a part for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parts {
    Options(SetId),
    /// Each place in a list of up to this many, from 1.
    Places(usize),
}

/// Which part of a larger parameter a [`Param`] is.
#[derive(Clone, Debug)]
pub struct PartOf {
    /// The name of the whole.
    pub name: String,
    pub over: Parts,
    pub position: usize,
}

/// The whole of such a parameter, as its steps see it.
#[derive(Debug)]
pub(crate) struct Spread {
    pub over: Parts,
    pub locals: Vec<LocalId>,
}

/// `whole[index]`
#[derive(Debug)]
pub(crate) struct PartRef {
    pub whole: LocalId,
    /// An option, or a place from 1.
    pub index: Expr,
}

impl Parts {
    /// What stands in the square brackets of each part's name.
    pub(crate) fn labels(self, sets: &TiVec<SetId, OptionSet>) -> Vec<String> {
        match self {
            Self::Options(set) => sets[set].names().map(String::from).collect(),
            Self::Places(most) => (1..=most).map(|place| place.to_string()).collect(),
        }
    }
}

impl Param {
    /// The name that it was declared under.
    pub fn declared_name(&self) -> &str {
        self.part_of
            .as_ref()
            .map_or(&self.name, |whole| &whole.name)
    }

    /// The parameters as they were declared: each is one plain parameter, or all the parts of one.
    pub fn as_declared(params: &[Param]) -> impl Iterator<Item = &[Param]> {
        params.chunk_by(|_, next| {
            next.part_of
                .as_ref()
                .is_some_and(|whole| whole.position > 0)
        })
    }

    /// The position of the only parameter that is the part for this option, which can go by just
    /// that name.
    pub fn part_for_option(
        params: &[Param],
        option: &str,
        sets: &TiVec<SetId, OptionSet>,
    ) -> Option<usize> {
        let key = fold(option);
        let is_for_it = |position: &usize| match &params[*position].part_of {
            Some(PartOf {
                over: Parts::Options(set),
                position,
                ..
            }) => sets[*set].position(&key) == Some(*position),
            _ => false,
        };
        let mut parts = (0..params.len()).filter(is_for_it);
        parts.next().filter(|_| parts.next().is_none())
    }
}
