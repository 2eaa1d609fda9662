//! Gives something a new name, everywhere.
//!
//! A wrong renaming could change what a rule means with no error to show for it. So the edits are
//! first made to copies of the files. They are given only if each file that they bear on has no new
//! error and has as many things in it as before, and if the new name has just as many places as the old one
//! had: it has hidden no other name, and is hidden by none.

use harm_dsl::{
    Edit, Error, Loader, Location, Position, Severity, Source, internals::is_a_name, ir::fold,
};

use crate::{Document, Reference, references::Found};

impl Document<'_> {
    /// The name at a cursor, or why it cannot be changed.
    pub fn renamable(&self, cursor: Position) -> Result<Location, Error> {
        check_is_the_users(&self.find(cursor, &[]))?;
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
        let trial = Trial {
            document: self,
            edits: found.references.iter().map(edit).collect(),
            old_name: &found.name,
            new_name,
        };
        let mut files: Vec<Source> = found.files.iter().chain(others).cloned().collect();
        files.sort_by(|a, b| a.name().cmp(b.name()));
        files.dedup_by(|a, b| a.name() == b.name());

        for file in trial.files_that_it_bears_on(&files) {
            trial.check_file(&file)?;
        }
        trial.check_places(&files)?;
        Ok(trial.edits)
    }

    fn errors(&self) -> Vec<String> {
        let errors = self
            .problems()
            .into_iter()
            .filter(|problem| problem.severity == Severity::Error);
        errors.map(|error| error.message).collect()
    }
}

/// A renaming that is being tried.
struct Trial<'t, 'a> {
    document: &'t Document<'a>,
    /// In order. There is at least one.
    edits: Vec<Edit>,
    /// Folded.
    old_name: &'t str,
    new_name: &'t str,
}

impl Trial<'_, '_> {
    fn edited(&self, source: &Source) -> Source {
        let mut text = source.text().to_string();
        for edit in self
            .edits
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

    /// Those that are edited, or that use one that is. A file that has neither name cannot be the one that goes wrong.
    fn files_that_it_bears_on(&self, files: &[Source]) -> impl Iterator<Item = Document<'_>> {
        let new_name = fold(self.new_name);
        let has_either_name = move |file: &&Source| {
            let text = fold(file.text());
            text.contains(self.old_name) || text.contains(&new_name)
        };
        let is_edited =
            |source: &Source| self.edits.iter().any(|edit| edit.at.file == source.name());
        files
            .iter()
            .filter(has_either_name)
            .map(|file| self.document.sibling(file.clone(), self.document.loader))
            .filter(move |document| document.study().sources.iter().any(is_edited))
    }

    fn check_file(&self, before: &Document<'_>) -> Result<(), Error> {
        let file = &before.source;
        let after = self.document.sibling(self.edited(file), self);
        let old_errors = before.errors();
        let new_errors = after.errors();

        let is_old_name = |word: &str| fold(word) == self.old_name;
        if let Some(error) = old_errors.first()
            && after
                .source
                .text()
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .any(is_old_name)
        {
            let message = format!(
                "`{}` has an error, so some uses of this name might be missed: {error}",
                file.name()
            );
            return Err(Error::plain(message, Some("mend that first".into())));
        }
        if new_errors.len() > old_errors.len()
            && let Some(error) = new_errors.iter().find(|error| !old_errors.contains(error))
        {
            return Err(try_another(format!(
                "with the name `{}`, there would be an error: {error}",
                self.new_name
            )));
        }
        // An extra member gives way to a house rule's name, with no error.
        if after.study().symbols.len() != before.study().symbols.len() {
            return Err(self.clash());
        }
        Ok(())
    }

    fn check_places(&self, files: &[Source]) -> Result<(), Error> {
        // Nothing before the first edit has moved.
        let first = &self.edits[0].at;
        let old = files
            .iter()
            .find(|file| file.name() == first.file)
            .ok_or_else(no_name)?;
        let new = self.edited(old);
        let cursor = new.position(old.offset(first.start()));

        let files: Vec<Source> = files.iter().map(|file| self.edited(file)).collect();
        let places = self.document.sibling(new, self).references(cursor, &files);
        if places.len() == self.edits.len() {
            Ok(())
        } else {
            Err(self.clash())
        }
    }

    fn clash(&self) -> Error {
        try_another(format!(
            "that would change the rules, since `{}` or `{}` also means something else",
            self.new_name, self.old_name
        ))
    }
}

/// Gives each file as it would be after the renaming.
impl Loader for Trial<'_, '_> {
    fn load(&self, path: &str, from: &str) -> Result<Source, String> {
        Ok(self.edited(&self.document.loader.load(path, from)?))
    }
}

fn try_another(message: String) -> Error {
    Error::plain(message, Some("try another name".into()))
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
            "a bundled ruleset has this name, and cannot be changed",
            Some(help.into()),
        ))
    } else {
        Ok(())
    }
}
