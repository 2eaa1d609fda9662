//! How a choice's offers are read. The machine lists them as rows of cells, one for each option.

use harm_dsl::ir::{Ask, OFFER_GROUP, OFFER_LABEL, OFFER_WIDTH, OfferGroup, Program, Type};

/// One option that a choice offers now.
#[derive(Clone, Copy)]
pub(crate) struct OfferRow<'a> {
    /// The declared option that it comes from.
    pub group: &'a OfferGroup,
    /// What it is called, as a raw value of the type `group.label`.
    pub label: i64,
}

/// Each row of `cells`, in the order that they are offered.
pub(crate) fn offer_rows<'a>(ask: &'a Ask, cells: &'a [i64]) -> impl Iterator<Item = OfferRow<'a>> {
    cells.chunks_exact(OFFER_WIDTH).map(|row| OfferRow {
        group: &ask.groups[row[OFFER_GROUP] as usize],
        label: row[OFFER_LABEL],
    })
}

impl OfferRow<'_> {
    /// What it means: the words of its table row, or else those of its declared option.
    pub fn about(self, program: &Program) -> Option<String> {
        if let Type::Option(set) = self.group.label
            && let Some(about) = &program.sets[set].members[self.label as usize].about
        {
            return Some(about.clone());
        }
        self.group.about.clone()
    }
}
