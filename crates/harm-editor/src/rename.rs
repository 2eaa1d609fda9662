//! Gives something a new name, everywhere.
//!
//! A wrong renaming could change what a rule means with no error to show for it. So the edits are
//! first made to copies of the files. They are given only if no file has gained an error, and the new
//! name then has just as many places as the old one had: it has hidden no other name, and is hidden by none.

use harm_dsl::{Edit, Error, Location, Position, Severity, Source, internals::is_a_name};

use crate::{Document, Reference, references::Found};

impl Document<'_> {
    /// The name at a cursor, or why it cannot be changed.
    pub fn renamable(&self, cursor: Position) -> Result<Location, Error> {
        let found = self.find(cursor, &[]);
        check_is_the_users(&found)?;
        let here = self.occurrences_at(cursor).next();
        here.map(|own| own.at.clone()).ok_or_else(no_name)
    }

    /// The edits that give the name at a cursor another spelling, or why that cannot be done safely.
    /// `others` are as for [`references`](Self::references).
    pub fn rename(
        &self,
        cursor: Position,
        new_name: &str,
        others: &[Source],
    ) -> Result<Vec<Edit>, Error> {
        let found = self.find(cursor, others);
        check_is_the_users(&found)?;
        if !is_a_name(new_name) {
            let help = "a name is one word, of letters, digits and `_`, and starts with a letter";
            return Err(Error::plain(
                format!("`{new_name}` cannot be a name"),
                Some(help.into()),
            ));
        }
        let edit = |reference: &Reference| Edit::new(reference.at.clone(), new_name.into());
        let edits: Vec<Edit> = found.references.iter().map(edit).collect();
        self.check_means_the_same(&found, &edits, others)?;
        Ok(edits)
    }

    /// `edits` are in order, and there is at least one.
    fn check_means_the_same(
        &self,
        found: &Found,
        edits: &[Edit],
        others: &[Source],
    ) -> Result<(), Error> {
        let loader = |path: &str, from: &str| Ok(edited(&self.loader.load(path, from)?, edits));
        let new_name = &edits[0].text;
        let advice = || Some("try another name".to_string());

        for file in found
            .files
            .iter()
            .filter(|file| edits.iter().any(|edit| edit.at.file == file.name()))
        {
            let before = self.sibling(file.clone(), self.loader).errors();
            let after = self.sibling(edited(file, edits), &loader).errors();
            if after.len() > before.len()
                && let Some(error) = after.iter().find(|error| !before.contains(error))
            {
                return Err(Error::plain(
                    format!("with the name `{new_name}`, there would be an error: {error}"),
                    advice(),
                ));
            }
        }

        // Nothing before the first edit has moved.
        let first = &edits[0].at;
        let file = found
            .files
            .iter()
            .find(|file| file.name() == first.file)
            .ok_or_else(no_name)?;
        let start = edited(file, edits);
        let cursor = start.position(file.offset(first.start()));
        let all: Vec<Source> = others
            .iter()
            .chain(&found.files)
            .map(|other| edited(other, edits))
            .collect();
        let now = self.sibling(start, &loader).references(cursor, &all);
        if now.len() != edits.len() {
            return Err(Error::plain(
                format!(
                    "`{new_name}` means something else already, in a place where this name is used"
                ),
                advice(),
            ));
        }
        Ok(())
    }

    fn errors(&self) -> Vec<String> {
        let errors = self
            .problems()
            .into_iter()
            .filter(|problem| problem.severity == Severity::Error);
        errors.map(|error| error.message).collect()
    }
}

fn no_name() -> Error {
    Error::plain("there is no name here", None)
}

fn check_is_the_users(found: &Found) -> Result<(), Error> {
    let has_a_place_in = |file: &Source| {
        found
            .references
            .iter()
            .any(|own| own.at.file == file.name())
    };
    if found.references.is_empty() {
        Err(no_name())
    } else if !found.references.iter().any(|own| own.is_declaration) {
        Err(Error::plain("this name is the language's own", None))
    } else if found
        .files
        .iter()
        .any(|file| file.is_bundled() && has_a_place_in(file))
    {
        let help = "`harm list NAME > mine.ron` makes a copy of your own";
        Err(Error::plain(
            "this name is a bundled ruleset's",
            Some(help.into()),
        ))
    } else {
        Ok(())
    }
}

/// `source` with those of `edits` that are for it. They are in order.
fn edited(source: &Source, edits: &[Edit]) -> Source {
    let mut text = source.text().to_string();
    for edit in edits
        .iter()
        .rev()
        .filter(|edit| edit.at.file == source.name())
    {
        text.replace_range(
            source.offset(edit.at.start())..source.offset(edit.at.end()),
            &edit.text,
        );
    }
    Source::new(source.name(), text)
}
