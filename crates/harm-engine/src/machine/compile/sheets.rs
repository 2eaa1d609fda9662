//! Finds a slot or a list: among the shared things, or on the sheet in hand.

use std::sync::Arc;

use harm_dsl::ir::{ListId, Piece, Stop, StopKind, Storage, Template};

use super::{compiler::Compiler, facts::Operand};
use crate::machine::{
    code::{InHand, SheetAt},
    op::{ListReg, Reg, SeatsAction},
};

/// Where some slots in a row are.
#[derive(Clone, Copy)]
pub(super) enum SlotsAt {
    /// In the registers from this one on.
    Registers(Reg),
    /// In the seated cells, from this far into the seat that starts at `seat`.
    Seated {
        cells: ListReg,
        seat: Operand,
        offset: u16,
    },
}

impl Compiler<'_> {
    /// Where the slots from `first` on are.
    pub fn slots(&mut self, first: usize) -> SlotsAt {
        let sheet = self.sheet_with(Storage::Slot(first));
        match (sheet, self.seat, &self.code.seating) {
            (None, Some(seat), Some(seating)) => SlotsAt::Seated {
                cells: seating.cells(),
                seat,
                offset: first as u16,
            },
            _ => SlotsAt::Registers(sheet.unwrap_or_else(|| self.table()).slots + first as Reg),
        }
    }

    pub fn list_on_sheet(&mut self, list: ListId) -> ListReg {
        let sheet = self.sheet_with(Storage::List(list));
        match (sheet, self.seat, &self.code.seating) {
            (None, Some(seat), Some(seating)) => {
                let in_hand = seating.lists_in_hand()[list.position()];
                self.act_on_seats(SeatsAction::TakeLists, seat, Operand::NOTHING);
                in_hand
            }
            _ => sheet.unwrap_or_else(|| self.table()).lists + list.position() as ListReg,
        }
    }

    /// The registers of the sheet that has `storage`, unless that is seated or is nobody's.
    fn sheet_with(&mut self, storage: Storage) -> Option<SheetAt> {
        match self.site.who {
            _ if self.program.is_shared(storage) => Some(self.table()),
            InHand::Numbered(who) => Some(self.sheet_of(who as usize)),
            InHand::In(_) => None,
            InHand::Table | InHand::Unsaid => {
                self.stop_for_lack_of_a_sheet();
                None
            }
        }
    }

    /// A line's answer can name what is on a character's sheet, and then be asked of the table.
    fn stop_for_lack_of_a_sheet(&mut self) {
        let stop = Stop {
            kind: StopKind::Fault,
            text: Template(vec![Piece::Text(
                "this is for the table, which has no character's sheet".into(),
            )]),
            help: Some("say whose value is meant, as in `ana.NAME`".into()),
            span: self.site.span,
        };
        self.stop(&Arc::new(stop), vec![]);
    }

    /// A sheet is laid out when it is first needed.
    pub fn sheet_of(&mut self, who: usize) -> SheetAt {
        if let Some(sheet) = self.sheets.get(&who) {
            return *sheet;
        }
        let sheet = self.lay_out_sheet(who);
        self.code.sheets.push(sheet);
        self.sheets.insert(who, sheet);
        sheet
    }

    pub fn table(&mut self) -> SheetAt {
        let table = self.code.table.unwrap_or_else(|| self.lay_out_sheet(0));
        self.code.table = Some(table);
        table
    }

    pub fn lay_out_sheet(&mut self, who: usize) -> SheetAt {
        let sheet = SheetAt {
            who,
            slots: self.code.image.len() as Reg,
            lists: self.code.widths.len() as ListReg,
        };
        for _ in 0..self.program.slots {
            self.code.add_variable();
        }
        let widths = self.program.lists.iter().map(|list| list.width);
        self.code.widths.extend(widths);
        sheet
    }
}
