//! Stats, tracks and families of them.

use crate::{
    declare::{self, Columns, Described, Drawing, OnSheet, Options, TypeName},
    error::{Checked, Draft},
    model::{DrawnAs, Field, FieldId, Name, Origin, Range, Section, SetId, Type, Whose},
    resolve::ruleset::{RulesetResolver, written},
    source::Span,
    syntax::Word,
};

impl<'d> RulesetResolver<'_, 'd> {
    /// Names a family's members and any options listed in place, ahead of the field itself.
    pub(super) fn name_sets_on_sheet(
        &mut self,
        name: Word,
        declared: &'d Described<OnSheet>,
    ) -> Checked<()> {
        let OnSheet::Field(field) = &declared.value else {
            return Ok(());
        };
        let kind = self.written(declared.head);
        self.sound(field.check(declared.head, &kind))?;

        if let Some(members) = &field.family.members {
            let columns = field.family.columns.as_deref().map(Columns::Named);
            let set = self.set_of_rows(&name, members, columns)?;
            self.scope.field_sets.push((name.key.clone(), set));
        }
        if let TypeName::OneOf(options) | TypeName::SeveralOf(options) = &field.spec.ty
            && let Options::Listed(_) = options.value
        {
            let set = self.options(&name, options)?;
            self.scope.listed_options.insert(options.span, set);
            self.scope.field_sets.push((name.key, set));
        }
        Ok(())
    }

    pub(super) fn name_stat(
        &mut self,
        name: Word,
        declared: &'d Described<OnSheet>,
    ) -> Checked<()> {
        match &declared.value {
            OnSheet::Field(field) if field.track.is_none() => {
                self.name_field(name, declared, field, Section::Stats)
            }
            OnSheet::Field(_) | OnSheet::List(_) => {
                let message = format!("`{}` belongs under `tracks`", name.text);
                let help = "move it there, or make it a `Number`";
                self.fail(Draft::new(declared.head, message).help(help))
            }
        }
    }

    pub(super) fn name_track(
        &mut self,
        name: Word,
        declared: &'d Described<OnSheet>,
    ) -> Checked<()> {
        match &declared.value {
            OnSheet::Field(field) => self.name_field(name, declared, field, Section::Tracks),
            OnSheet::List(list) => self.name_list(name, declared, list, Whose::Character),
        }
    }

    pub(super) fn name_shared(
        &mut self,
        name: Word,
        declared: &'d Described<OnSheet>,
    ) -> Checked<()> {
        match &declared.value {
            OnSheet::Field(field) => self.name_field(name, declared, field, Section::Shared),
            OnSheet::List(list) => self.name_list(name, declared, list, Whose::Table),
        }
    }

    fn name_field(
        &mut self,
        name: Word,
        described: &Described<OnSheet>,
        declared: &'d declare::Field,
        section: Section,
    ) -> Checked<()> {
        let head = described.head;
        let spec = self.spec(&name, &declared.spec, head)?;
        let names_members = declared.family.members.is_some();
        let family = match &declared.family.for_each {
            Some(owner) => Some(self.set_named(&owner.word())?),
            None if names_members => self.find_set(&name),
            None => None,
        };

        let id = self.model().fields.next_key();
        self.claim(&name, Name::Field(id))?;
        if let Some(set) = family.filter(|_| names_members) {
            self.claim_members(id, set)?;
        }

        let this = family.map(|set| {
            self.hidden_local(
                Word::new("this", head),
                Some(Type::Option(set)),
                Origin::Given,
            )
        });
        let labels = declared
            .track
            .iter()
            .flat_map(|track| track.labels.as_deref());
        let field = Field {
            name,
            about: described.about(),
            head,
            section,
            whose: Whose::shared_if(section == Section::Shared),
            ty: spec.ty,
            family,
            names_members,
            this,
            counts: declared.counts(),
            labels: labels.flatten().map(|label| label.text.clone()).collect(),
            drawn_as: drawn_as(declared),
            declares_min: spec.min.is_some(),
            has_max: declared.has_max(),
            declares_only_if: declared.only_if.is_some(),
            only_if: None,
            is_squeezing_watched: false,
            range: Range::default(),
            start: None,
            marking: None,
            is_marked: false,
        };

        let size = self.model().size_of(&field);
        let span = field.name.span;
        self.edit().fields.push(field);
        self.scope
            .written
            .fields
            .push(written::Field { declared, spec });
        self.take_places(size, span)
    }

    /// Lets each member of a family go by its own name, and by its aliases.
    fn claim_members(&mut self, field: FieldId, set: SetId) -> Checked<()> {
        let positions = self.model().sets[set].positions.clone();
        for &(key, position) in positions.iter() {
            let position = position as usize;
            let span = self.model().sets[set].members[position].span;
            let word = Word::new(&self.spelling(key), span);
            self.claim(&word, Name::Member(field, position))?;
        }
        Ok(())
    }

    /// Counts more numbers on the sheet against the limit.
    pub(super) fn take_places(&mut self, count: usize, span: Span) -> Checked<()> {
        self.scope.places_on_sheet += count;
        let most = self.model().limits.list_length;
        if self.scope.places_on_sheet > most {
            let what = "the sheet has too many places on it";
            return self.fail(Draft::limit(span, what, "list_length", most));
        }
        Ok(())
    }
}

fn drawn_as(field: &declare::Field) -> DrawnAs {
    let Some(track) = &field.track else {
        return DrawnAs::Plain;
    };
    match track.drawn_as {
        Some(Drawing::Clock) => DrawnAs::Clock,
        Some(Drawing::Boxes) => DrawnAs::Boxes,
        None if field.spec.max.is_some() || track.max_total.is_some() => DrawnAs::Boxes,
        Some(Drawing::Number) | None => DrawnAs::Plain,
    }
}
