//! Every place where a name is written, across files.
//!
//! Each file's study groups places by symbol. A scenario's study has its ruleset's places too, and one
//! place may be of several symbols, as a move's `amount` is that of each event that makes the move.
//! So the places of a name are all that can be reached from the cursor, through groups that share a place.

use std::collections::{BTreeMap, BTreeSet};

use harm_dsl::{Location, Position, Source, ir::fold};
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::Document;

/// One place where a name is written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reference {
    /// Just the name.
    pub at: Location,
    /// Whether it is declared there.
    pub is_declaration: bool,
}

/// The places of a name, and the files that were searched for them.
#[derive(Default)]
pub(crate) struct Found {
    /// Folded.
    pub name: String,
    pub references: Vec<Reference>,
    pub files: Vec<Source>,
}

impl Document<'_> {
    /// Every place where the name at a cursor is written: in this file, in those that it uses, and in `others`.
    /// Those should be all the rulesets and scenarios that might use it, each as the loader would give it.
    pub fn references(&self, cursor: Position, others: &[Source]) -> Vec<Reference> {
        self.find(cursor, others).references
    }

    pub(crate) fn find(&self, cursor: Position, others: &[Source]) -> Found {
        let Some(first) = self.occurrences_at(cursor).next() else {
            return Found::default();
        };
        let name = fold(&self.study().symbols[first.symbol].name);

        let mut groups = vec![];
        let mut files = vec![];
        let mut seen = FxHashSet::default();
        let mut waiting: Vec<Source> = others.iter().chain([&self.source]).cloned().collect();
        while let Some(file) = waiting.pop() {
            if seen.insert(file.name().to_string()) && fold(file.text()).contains(&name) {
                let document = self.sibling(file.clone(), self.loader);
                groups.extend(document.groups_named(&name));
                waiting.extend(document.study().sources.iter().cloned());
                files.push(file);
            }
        }
        Found {
            references: reached_from(&first.at, groups),
            files,
            name,
        }
    }

    /// The places of each symbol that has this folded name.
    fn groups_named(&self, name: &str) -> impl Iterator<Item = Vec<Reference>> {
        let study = self.study();
        let has_the_name: Vec<bool> = study
            .symbols
            .iter()
            .map(|symbol| fold(&symbol.name) == name)
            .collect();
        let mut by_symbol: BTreeMap<usize, Vec<Reference>> = BTreeMap::new();
        for own in study
            .occurrences
            .iter()
            .filter(|own| has_the_name[own.symbol])
        {
            let reference = Reference {
                at: own.at.clone(),
                is_declaration: own.is_declaration,
            };
            by_symbol.entry(own.symbol).or_default().push(reference);
        }
        by_symbol.into_values()
    }
}

fn reached_from(start: &Location, mut groups: Vec<Vec<Reference>>) -> Vec<Reference> {
    let mut reached = BTreeSet::from([start.clone()]);
    let mut declarations = BTreeSet::new();
    loop {
        let is_joined =
            |group: &mut Vec<Reference>| group.iter().any(|own| reached.contains(&own.at));
        let joined: Vec<Reference> = groups.extract_if(.., is_joined).flatten().collect();
        if joined.is_empty() {
            break;
        }
        for Reference { at, is_declaration } in joined {
            declarations.extend(is_declaration.then(|| at.clone()));
            reached.insert(at);
        }
    }
    reached
        .into_iter()
        .map(|at| Reference {
            is_declaration: declarations.contains(&at),
            at,
        })
        .collect()
}
