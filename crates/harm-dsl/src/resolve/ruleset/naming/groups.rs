//! A table that has ranges for each of some options. Its rows are those of all its groups in turn.

use crate::{
    declare::{self, RowEntry},
    error::{Checked, Draft, all},
    model::{Groups, SetId},
    resolve::ruleset::RulesetResolver,
    text::fold,
};

/// Each row, after the name of the option that it is for.
pub(super) fn rows_of_groups(groups: &[RowEntry]) -> impl Iterator<Item = (&str, &RowEntry)> {
    groups.iter().flat_map(|group| {
        let rows = group.value.rows().unwrap_or_default();
        rows.iter().map(|row| (group.key.text.text.trim(), row))
    })
}

impl RulesetResolver<'_, '_> {
    /// Finds each option's rows. Every option must have some.
    pub(super) fn name_groups(
        &mut self,
        table: SetId,
        for_each: &declare::Name,
        groups: &[RowEntry],
    ) -> Checked<()> {
        let options = self.set_named(&for_each.word())?;
        let mut rows = vec![0..0; self.model().sets[options].members.len()];
        let mut next_row = 0;
        all(groups.iter().map(|group| {
            let name = &group.key.text;
            let first = next_row;
            next_row += group.value.rows().map_or(0, <[_]>::len);
            let Some(position) = self.model().sets[options].position(&fold(&name.text)) else {
                return self.fail(self.not_an_option(&name.text, options, name.span));
            };
            if !std::mem::replace(&mut rows[position], first..next_row).is_empty() {
                let message = format!("`{}` has its ranges already", name.text);
                return self.fail(Draft::new(name.span, message).help("keep one"));
            }
            Ok(())
        }))?;

        if let Some(missing) = rows.iter().position(|rows| rows.is_empty()) {
            let model = self.model();
            let option = &model.sets[options].members[missing].name;
            let message = format!("`{}` has no ranges for `{option}`", model.sets[table].name);
            let help = format!("add `\"{option}\": {{ … }}` to its `ranges`");
            return self.fail(Draft::new(model.tables[table].span, message).help(help));
        }
        self.edit().tables[table].groups = Some(Groups { options, rows });
        Ok(())
    }
}
