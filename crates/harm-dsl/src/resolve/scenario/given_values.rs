//! The values on a line that fills in a sheet: `character`, `characters` or `set`.

use std::ops::Range;

use super::ScenarioResolver;
use crate::{
    error::{Checked, Draft, all},
    model::{FieldId, GivenEntry, GivenValue, GivenValues, Name, Type, Whose},
    resolve::expr::Callee,
    syntax::{Form, Named, Word},
    text::advise,
};

impl ScenarioResolver<'_, '_> {
    /// A line that fills in a sheet can also answer rolls, since a window's length may be one.
    pub(super) fn answers_and_values<'w>(
        &self,
        named: &'w [Named],
    ) -> (Vec<&'w Named>, Vec<&'w Named>) {
        let model = self.model();
        named.iter().partition(|named| {
            let key = &named.name.key;
            model.name(key).is_none() && model.question(key).is_some()
        })
    }

    pub(super) fn is_shared(&self, named: &Named) -> bool {
        let model = self.model();
        match model.name(&named.name.key) {
            Some(Name::Field(field) | Name::Member(field, _)) => {
                model.fields[field].whose == Whose::Table
            }
            Some(Name::List(list)) => model.lists[list].whose == Whose::Table,
            _ => false,
        }
    }

    pub(super) fn given_values(&mut self, values: &[&Named]) -> Checked<GivenValues> {
        let mut lists = vec![];
        let mut fields = vec![];
        let mut entries = vec![];
        for &named in values {
            if let Some(Name::List(list)) = self.model().name(&named.name.key) {
                lists.push(list);
                entries.push(self.given_entries(named));
            } else {
                fields.push(named);
            }
        }
        let fields = self.given_fields(&fields);
        Ok(GivenValues {
            fields: fields?,
            lists,
            entries: all(entries)?.into_iter().flatten().collect(),
        })
    }

    fn given_fields(&mut self, values: &[&Named]) -> Checked<Vec<GivenValue>> {
        let mut given: Vec<GivenValue> = vec![];
        all(values.iter().map(|named| {
            let new = self.given_value(named)?;
            self.budget.charge(given.len() / 32);
            let mut earlier = given.iter();
            if earlier.any(|old| old.field == new.field && old.members == new.members) {
                let message = format!("`{}` is given twice", named.name.text);
                return self.fail(Draft::new(named.name.span, message).help("keep one"));
            }
            given.push(new);
            Ok(())
        }))?;
        Ok(given)
    }

    fn given_value(&mut self, named: &Named) -> Checked<GivenValue> {
        let (field, members) = self.members_named(named)?;
        let declared = &self.scope.ruleset().fields[field];
        let value = self.expect(&named.value, declared.ty)?;
        let what = format_args!("`{}`", named.name.text);
        self.check_within(&value, declared.range.bounds(), what, named.value.span)?;
        Ok(GivenValue {
            field,
            members,
            value,
        })
    }

    /// `wounds=["Burn", ("Cut", depth=2)]`, or just `wounds="Burn"`.
    fn given_entries(&mut self, named: &Named) -> Checked<Vec<GivenEntry>> {
        let name = &named.name;
        let (Some(Name::List(list)), None) = (self.use_name(name), &named.member) else {
            let help = format!(
                "give its entries whole, as in `{}=[(\"Cut\", FIELD=2)]`",
                name.text
            );
            return self
                .fail(Draft::new(name.span, format!("`{}` is a list", name.text)).help(help));
        };
        let params = self.model().lists[list].params_of_an_entry();
        let entries = match &named.value.form {
            Form::List(entries) => entries,
            _ => std::slice::from_ref(&named.value),
        };
        all(entries.iter().map(|entry| {
            let name = Word::new(&name.text, entry.span);
            let callee = Callee::new(&name, &params);
            let arguments = match &entry.form {
                Form::Entry(fields) => {
                    let named: Vec<&Named> = fields.named.iter().collect();
                    self.checked_arguments(&callee, &fields.bare, &named)?
                }
                _ => self.checked_arguments(&callee, std::slice::from_ref(entry), &[])?,
            };
            Ok(GivenEntry { list, arguments })
        }))
    }

    /// What stands before the `=`: a field, and one of its members or all.
    fn members_named(&mut self, named: &Named) -> Checked<(FieldId, Range<usize>)> {
        let model = self.scope.ruleset();
        match (self.use_name(&named.name), &named.member) {
            (Some(Name::Member(field, position)), None) => Ok((field, position..position + 1)),
            (Some(Name::Field(field)), None) => Ok((field, 0..model.size_of(&model.fields[field]))),
            (Some(Name::Field(field)), Some(member))
                if let Some(set) = model.fields[field].family =>
            {
                let Some(position) = self.expect(member, Type::Option(set))?.known else {
                    return self.fail(Draft::new(member.span, "this must be one member, by name"));
                };
                let position = position as usize;
                Ok((field, position..position + 1))
            }
            (meaning, _) => self.fail(self.not_a_stat(&named.name, meaning)),
        }
    }

    pub(super) fn not_a_stat(&self, name: &Word, meaning: Option<Name>) -> Draft {
        let help = match meaning {
            Some(Name::Setting(_)) => "it is a setting, which goes on the `use` line".into(),
            Some(Name::Value(_)) => {
                "it is worked out from the sheet, so set what it depends on".into()
            }
            None if name.key == "side" => {
                "put the line in a block: `side NAME { character … }`".into()
            }
            _ => advise(&name.text, self.names_on_sheet()).offering(
                &name.text,
                self.model().fields.iter().map(|field| &field.name.text),
            ),
        };
        Draft::new(
            name.span,
            format!("no stat or track is called `{}`", name.text),
        )
        .label("not on the sheet")
        .help(help)
    }

    fn names_on_sheet(&self) -> Vec<&str> {
        let model = self.model();
        let mut names = vec![];
        for field in &model.fields {
            match field.family {
                Some(set) if field.names_members => names.extend(model.sets[set].names()),
                _ => names.push(field.name.text.as_str()),
            }
        }
        names.extend(model.lists.iter().map(|list| list.name.text.as_str()));
        names
    }
}
