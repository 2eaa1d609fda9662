//! How a list, or a ladder of slots, takes a new entry.

use typed_index_collections::{TiSlice, TiVec};

use super::RulesetResolver;
use crate::{
    declare::{self, At, Becomes, Described, Formula, Many},
    error::{Checked, all},
    model::{
        Case, Cell, CellId, Definition, Entries, Expr, Floor, LEVEL_CELL, Ladder, ListId, LocalId,
        Origin, PartKind, Sheet, Type,
    },
    resolve::frame::{Frame, Mode},
    syntax::Word,
};

impl<'d> RulesetResolver<'_, 'd> {
    pub(super) fn define_entries(&mut self, list: ListId) -> Checked<()> {
        let mut cells = TiVec::new();
        for cell in self.model().lists[list].cells.keys() {
            cells.push(self.cell_of_entry(list, cell)?);
        }
        // The new entry's fields must not hide the ruleset's names from its rules.
        let rules = self.seeing(vec![], |this| this.adding_rules(list))?;
        let ladder = match self.scope.written.lists[list].ladder {
            Some(ladder) => Some(self.ladder(list, ladder, &cells)?),
            None => None,
        };

        self.edit().lists[list].body = Some(Entries {
            cells,
            rules,
            ladder,
        });
        Ok(())
    }

    /// One field of the entry, which those after it can then name.
    fn cell_of_entry(&mut self, list: ListId, cell: CellId) -> Checked<Cell> {
        let spec = self.scope.written.lists[list].cells[cell];
        let declared = spec.map(|spec| self.allowed(spec, Floor::Zero));
        let declared = declared.transpose()?;

        let param = &mut self.edit().lists[list].cells[cell];
        if let Some(allowed) = &declared {
            param.bounds = allowed.range.bounds();
        }
        let name = Word::new(&param.name, param.span);
        let ty = param.ty;
        let local = self.give_local(&name, ty);
        Ok(Cell { local, declared })
    }

    fn ladder(
        &mut self,
        list: ListId,
        declared: &'d declare::Ladder,
        cells: &TiSlice<CellId, Cell>,
    ) -> Checked<Ladder> {
        let name = Word::new("old", self.model().lists[list].head);
        let entry = Type::Entry(list, Sheet::InHand);
        let old = self.hidden_local(name, Some(entry), Origin::Given);

        let repeated = match &declared.repeated {
            Some(cases) => Some(all(cases.iter().map(|case| self.case(list, case, old)))?),
            None => None,
        };
        let rooms = self.rooms(list)?;

        // Past the top there is no level for the steps to read.
        let level = cells[LEVEL_CELL].local;
        let mut visible = self.frame.visible.clone();
        visible.retain(|local| *local != level);
        let past_the_top = self.seeing(visible, |this| this.block_of(&declared.past_the_top));

        self.frame.visible.push(old);
        let on_moving_up = self.block_if_any(declared.on_moving_up.as_ref());

        Ok(Ladder {
            rooms,
            when_full: declared.when_full,
            old,
            repeated,
            on_moving_up: on_moving_up?,
            past_the_top: past_the_top?,
        })
    }

    /// The room at a level is shown on the sheet, and so cannot depend on the new entry.
    fn rooms(&mut self, list: ListId) -> Checked<Vec<Option<Expr>>> {
        let frame = Frame {
            definition: Some(Definition::Entries(list)),
            whose: self.model().lists[list].whose,
            ..Frame::default()
        };
        let rooms = self.scope.written.lists[list].rooms.clone();
        self.in_frame(frame, |this| {
            let limited = rooms
                .into_iter()
                .map(|room| (!room.is_unlimited()).then_some(room));
            all(limited.map(|room| this.formula_if_any(room, Type::Number)))
        })
    }

    fn case(
        &mut self,
        list: ListId,
        case: &'d Described<declare::Case>,
        old_entry: LocalId,
    ) -> Checked<Case> {
        let level = self.model().lists[list].cells[LEVEL_CELL].ty;
        self.scoped(|this| {
            this.frame.visible.push(old_entry);
            let old = this.levels(case.old.as_ref(), level);
            let new = this.levels(case.new.as_ref(), level);
            let condition = this.condition(Mode::Reads, case.condition.as_ref());
            let becomes = match &case.becomes {
                Becomes::Unchanged => Becomes::Unchanged,
                Becomes::PastTheTop => Becomes::PastTheTop,
                Becomes::Level(written) => Becomes::Level(this.formula(written, level)?),
            };

            let name = this.name_of_case(list, case);
            Ok(Case {
                part: this.part(PartKind::Case, name, case, case.head),
                old: old?,
                new: new?,
                condition: condition?,
                becomes,
            })
        })
    }

    fn levels(
        &mut self,
        written: Option<&'d At<Many<Formula>>>,
        ty: Type,
    ) -> Checked<Option<Vec<Expr>>> {
        written
            .map(|levels| all(levels.iter().map(|level| self.formula(level, ty))))
            .transpose()
    }

    /// A case has no name of its own, so coverage calls it by its tests.
    fn name_of_case(&self, list: ListId, case: &declare::Case) -> String {
        let mut tests = vec![];
        for (which, levels) in [("old", &case.old), ("new", &case.new)] {
            if let Some(levels) = levels {
                let levels = self.written(levels.span).replace('"', "");
                tests.push(format!("{which} {levels}"));
            }
        }
        if let Some(condition) = case.condition.as_ref().and_then(Formula::words) {
            tests.push(format!("if {}", condition.text));
        }
        let list = &self.model().lists[list].name.text;
        format!("{list} again: {}", tests.join(", "))
    }
}
