//! Gets a model out of a ruleset that has mistakes in it.
//!
//! Loading stops early at a mistake on which much rests, such as a misspelt field of a track. So
//! the smallest entry around each error is taken out of the tree, and the rest is tried again.

use std::sync::Arc;

use crate::{
    budget::Budget,
    declare::Declarations,
    error::{Checked, Problems, Reported},
    load::Loading,
    model::Model,
    resolve::resolve_ruleset,
    ron::{self, Entry, Item, Shape},
    source::{Source, Span},
    syntax::Snippet,
};

/// Taking out one thing can make another wrong. That is followed this far.
const MOST_TRIES: usize = 6;

/// For a kind of declaration, a field that is often the last to be typed, and a value that will do until then.
const STAND_INS: [(&str, &str, &str); 7] = [
    ("Rule", "then", ""),
    ("Window", "then", ""),
    ("Window", "after", "1h"),
    ("Subtract", "amount", "1"),
    ("Divide", "by", "1"),
    ("Multiply", "by", "1"),
    ("Formula", "leaves", "1"),
];

/// How good a model must be.
#[derive(Clone, Copy)]
pub(super) enum Need {
    /// Everything that is left has a name. A definition may be wrong, and still has its mentions.
    Names,
    /// Nothing that is left is wrong, so that a scenario can be resolved against it.
    NoErrors,
}

impl Loading<'_> {
    /// The tree of a ruleset, and then that of each one that it extends, as far as they can be had.
    pub(super) fn salvaged_trees(&mut self, source: Source) -> Checked<Vec<Item>> {
        let limits = &self.options.limits;
        let mut trees = vec![];
        let mut names = vec![];
        let mut total_size = 0;
        let mut next = Some(source);
        while let Some(source) = next.take() {
            names.push(source.name().to_string());
            total_size += source.text().len();
            let span = self.add(source)?;
            self.check_total_size(total_size, span)?;
            let Some(tree) = ron::salvage(self.sources.text(span), span, limits) else {
                break;
            };
            next = tree
                .field("extends")
                .and_then(|extends| self.base(extends, &names).ok());
            trees.push(tree);
        }
        Ok(trees)
    }

    /// `choices` gains what could stand in place of an editor's cursor.
    pub(super) fn recovered_model(
        &self,
        mut trees: Vec<Item>,
        need: Need,
        choices: &mut Vec<String>,
    ) -> Checked<Model> {
        for tree in &mut trees {
            fill_in_missing_fields(tree);
        }
        // The tries share one budget, so that a costly file is not paid for several times.
        let mut budget = Budget::for_ruleset(&self.options.limits);
        for _ in 0..MOST_TRIES {
            let mut problems = Problems::default();
            let model = self.model_of(trees.clone(), &mut problems, &mut budget);
            choices.extend(problems.choices().cloned());
            match (model, need) {
                (Ok(model), Need::Names) if model.has_all_names => return Ok(model),
                (Ok(model), Need::NoErrors) if !problems.has_errors() => return Ok(model),
                _ => drop_entries(&mut trees, problems.places_of_errors())?,
            }
        }
        Err(Reported)
    }

    fn model_of(
        &self,
        trees: Vec<Item>,
        problems: &mut Problems,
        budget: &mut Budget,
    ) -> Checked<Model> {
        let origin = self
            .sources
            .of(trees.first().ok_or(Reported)?.span)
            .name()
            .into();
        let merged = ron::extend(trees, problems)?;
        if problems.has_errors() {
            return Err(Reported);
        }
        let declarations = Declarations::read(origin, merged, &self.sources, problems)?;
        if problems.has_errors() {
            return Err(Reported);
        }
        let limits = &self.options.limits;
        Ok(resolve_ruleset(
            &Arc::new(declarations),
            &[],
            &self.sources,
            limits,
            problems,
            budget,
        ))
    }
}

/// A declaration that lacked one would be taken out whole.
fn fill_in_missing_fields(file: &mut Item) {
    for declaration in file
        .entries_mut()
        .iter_mut()
        .flat_map(|section| section.value.entries_mut())
    {
        let item = &mut declaration.value;
        let nowhere = item.span.part(0, 0);
        for (kind, field, value) in STAND_INS {
            if item.is(kind)
                && item.field(field).is_none()
                && let Shape::Record(_, fields) = &mut item.shape
            {
                let value = Item {
                    shape: Shape::Text(Snippet::plain(value, nowhere)),
                    span: nowhere,
                };
                fields.push(Entry {
                    key: Snippet::plain(field, nowhere),
                    value,
                });
            }
        }
    }
}

/// Fails if there was nothing to take out.
fn drop_entries(trees: &mut [Item], errors: impl Iterator<Item = Span>) -> Checked<()> {
    let mut outcome = Err(Reported);
    for error in errors {
        if trees.iter_mut().any(|tree| tree.drop_entry_at(error)) {
            outcome = Ok(());
        }
    }
    outcome
}
