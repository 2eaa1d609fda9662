//! Sheets that have no registers of their own, for code that learns only in play whose it needs.
//!
//! Each character whom a run comes to is given a *seat*, so a run costs what it touches and not the
//! size of the game. All the seated slots lie in one list, and code reads them by where their seat
//! starts. A seat's lists are swapped into place when code turns to them.
//!
//! The sheet that a character was made with has a seat too, under the negative of their number.

use std::ops::Range;

use harm_dsl::ir::NOBODY;
use rustc_hash::FxHashMap;

use super::state::Machine;
use crate::machine::{
    code::{Code, Seating},
    op::SeatsAction,
};

#[derive(Clone, Debug, Default)]
pub struct Seats {
    /// By seat.
    characters: Vec<i64>,
    by_character: FxHashMap<i64, usize>,
    /// Each seat's lists in turn. Any beyond those are kept for their memory.
    lists: Vec<Vec<i64>>,
    /// The seat whose lists are in the machine's own.
    lists_in_hand: Option<usize>,
    /// In order.
    enrolled: Vec<i64>,
    journal: Journal,
}

/// The sheets as they were at a checkpoint, as far as they have been used since.
#[derive(Clone, Debug, Default)]
struct Journal {
    is_open: bool,
    seats: Vec<usize>,
    /// By seat.
    is_kept: Vec<bool>,
    cells: Vec<i64>,
    lists: Vec<Vec<i64>>,
}

impl Seats {
    /// The character in each seat.
    pub fn characters(&self) -> &[i64] {
        &self.characters
    }

    pub(super) fn enrolled_after(&self, after: i64) -> i64 {
        let next = self.enrolled.partition_point(|who| *who <= after);
        self.enrolled.get(next).copied().unwrap_or(NOBODY)
    }

    fn enrol(&mut self, who: i64) {
        if let Err(place) = self.enrolled.binary_search(&who) {
            self.enrolled.insert(place, who);
        }
    }
}

impl Journal {
    fn close(&mut self) {
        for seat in self.seats.drain(..) {
            self.is_kept[seat] = false;
        }
        self.cells.clear();
        self.lists.clear();
        self.is_open = false;
    }
}

impl Machine {
    pub fn clear_seats(&mut self, seating: &Seating) {
        let seats = &mut self.seats;
        seats.characters.clear();
        seats.by_character.clear();
        seats.lists_in_hand = None;
        seats.enrolled.clear();
        seats.journal.close();
        self.lists[seating.cells() as usize].clear();
    }

    /// Seats a character with these slots and lists. Any that are left out start empty.
    pub fn add_seat<'l>(
        &mut self,
        seating: &Seating,
        who: i64,
        slots: &[i64],
        mut lists: impl Iterator<Item = &'l [i64]>,
    ) {
        let seats = &mut self.seats;
        let seat = seats.characters.len();
        seats.characters.push(who);
        seats.by_character.insert(who, seat);

        let cells = &mut self.lists[seating.cells() as usize];
        cells.extend_from_slice(slots);
        cells.resize((seat + 1) * seating.stride, 0);

        let own = lists_of(seating, seat);
        if seats.lists.len() < own.end {
            seats.lists.resize(own.end, vec![]);
        }
        for list in &mut seats.lists[own] {
            list.clear();
            list.extend_from_slice(lists.next().unwrap_or_default());
        }
    }

    /// The slots of a seat. There may be one more than a sheet has.
    pub fn seated_slots(&self, seating: &Seating, seat: usize) -> &[i64] {
        &self.list(seating.cells())[cells_of(seating, seat)]
    }

    pub fn seated_lists<'m>(&'m self, seating: &Seating, seat: usize) -> &'m [Vec<i64>] {
        match seating.lists_in_hand() {
            own @ [first, ..] if self.seats.lists_in_hand == Some(seat) => {
                &self.lists[*first as usize..][..own.len()]
            }
            _ => &self.seats.lists[lists_of(seating, seat)],
        }
    }

    /// Where a character's seat starts. `None` if the driver must seat them first.
    pub(super) fn seat(&mut self, code: &Code, who: i64) -> Option<i64> {
        let seating = code.seating.as_ref()?;
        let seat = match self.seats.by_character.get(&who) {
            Some(seat) => *seat,
            None if seating.fills_itself => {
                self.add_seat(seating, who, &[], std::iter::empty());
                self.seats.characters.len() - 1
            }
            None => return None,
        };
        if self.seats.journal.is_open {
            self.keep_in_journal(seating, seat);
        }
        Some((seat * seating.stride) as i64)
    }

    pub(super) fn act_on_seats(&mut self, code: &Code, action: SeatsAction, a: i64, b: i64) {
        let Some(seating) = &code.seating else {
            return;
        };
        let seat = |start: i64| start as usize / seating.stride;
        match action {
            SeatsAction::TakeLists => self.take_lists(seating, Some(seat(a))),
            SeatsAction::Enrol => self.seats.enrol(a),
            SeatsAction::Unenrol => self.seats.enrolled.clear(),
            SeatsAction::Copy => self.copy_seat(seating, seat(a), seat(b)),
            SeatsAction::Checkpoint => {
                self.seats.journal.is_open = true;
                if a >= 0 {
                    self.keep_in_journal(seating, seat(a));
                }
            }
            SeatsAction::Rollback => self.roll_back(seating),
            SeatsAction::Commit => self.seats.journal.close(),
            SeatsAction::Clear => self.clear_seats(seating),
        }
    }

    /// Puts back the lists that are in hand, and takes up those of `seat`.
    fn take_lists(&mut self, seating: &Seating, seat: Option<usize>) {
        let earlier = std::mem::replace(&mut self.seats.lists_in_hand, seat);
        if earlier == seat {
            return;
        }
        for seat in [earlier, seat].into_iter().flatten() {
            let own = &mut self.seats.lists[lists_of(seating, seat)];
            for (own, in_hand) in own.iter_mut().zip(seating.lists_in_hand()) {
                std::mem::swap(own, &mut self.lists[*in_hand as usize]);
            }
        }
    }

    fn copy_seat(&mut self, seating: &Seating, to: usize, from: usize) {
        self.take_lists(seating, None);
        self.lists[seating.cells() as usize]
            .copy_within(cells_of(seating, from), to * seating.stride);
        for (to, from) in lists_of(seating, to).zip(lists_of(seating, from)) {
            self.seats.lists[to] = self.seats.lists[from].clone();
        }
        self.spend(seating.stride);
    }

    fn keep_in_journal(&mut self, seating: &Seating, seat: usize) {
        let is_kept = &mut self.seats.journal.is_kept;
        is_kept.resize(is_kept.len().max(seat + 1), false);
        if std::mem::replace(&mut is_kept[seat], true) {
            return;
        }
        let mut journal = std::mem::take(&mut self.seats.journal);
        journal.seats.push(seat);
        journal
            .cells
            .extend_from_slice(self.seated_slots(seating, seat));
        journal
            .lists
            .extend_from_slice(self.seated_lists(seating, seat));
        self.seats.journal = journal;
    }

    fn roll_back(&mut self, seating: &Seating) {
        self.take_lists(seating, None);
        let Seats { journal, lists, .. } = &mut self.seats;
        let cells = &mut self.lists[seating.cells() as usize];
        for (kept, &seat) in journal.seats.iter().enumerate() {
            cells[cells_of(seating, seat)].copy_from_slice(&journal.cells[cells_of(seating, kept)]);
            lists[lists_of(seating, seat)]
                .swap_with_slice(&mut journal.lists[lists_of(seating, kept)]);
        }
        journal.close();
    }
}

fn cells_of(seating: &Seating, seat: usize) -> Range<usize> {
    seat * seating.stride..(seat + 1) * seating.stride
}

fn lists_of(seating: &Seating, seat: usize) -> Range<usize> {
    let count = seating.lists_in_hand().len();
    seat * count..(seat + 1) * count
}
