//! The machine's state, and what a driver does with it between runs.

use harm_dsl::ir::{PartId, Point};

use super::seats::Seats;
use crate::machine::{
    code::{Code, Says, TraceAt},
    op::{ListReg, Reg},
    throw::FallenDie,
};

#[derive(Clone, Debug, Default)]
pub struct Machine {
    /// By register.
    pub memory: Vec<i64>,
    /// Each list's cells, row after row.
    pub lists: Vec<Vec<i64>>,
    pub seats: Seats,
    /// The op in hand.
    pub at: usize,
    /// Steps left in all.
    pub fuel: i64,
    /// The steps that it has really taken, for a driver that rolls its own dice and counts its work.
    /// Fuel is a rougher count, which charges each pass of a loop for all the ops in it.
    pub steps_taken: u64,
    /// Steps left in this event.
    pub(super) event_fuel: i64,
    /// The faces of the latest roll. Empty if only its total was given.
    pub faces: Vec<i64>,
    /// Room in which to read a roll, so that doing so allocates nothing.
    pub(super) dice: Vec<FallenDie>,
}

impl Machine {
    pub fn new(code: &Code) -> Self {
        Self {
            memory: code.image.clone(),
            lists: vec![vec![]; code.widths.len()],
            event_fuel: code.event_steps,
            ..Self::default()
        }
    }

    #[inline]
    pub fn get(&self, reg: Reg) -> i64 {
        self.memory[reg as usize]
    }

    #[inline]
    pub fn set(&mut self, reg: Reg, value: i64) {
        self.memory[reg as usize] = value;
    }

    #[inline]
    pub fn list(&self, list: ListReg) -> &[i64] {
        &self.lists[list as usize]
    }

    /// Goes to an op with this many steps to spend.
    pub fn start(&mut self, code: &Code, at: usize, fuel: i64) {
        self.at = at;
        self.fuel = fuel;
        self.event_fuel = code.event_steps;
    }

    /// Gives the op in hand its value, if it takes one, and moves past it.
    #[inline]
    pub fn resume(&mut self, code: &Code, value: i64) {
        if let Some(to) = code.ops[self.at].sets() {
            self.set(to, value);
        }
        self.at += 1;
    }

    /// The part of the ruleset that a trace op stands for, if any.
    pub fn part_reached(&self, code: &Code, trace: u32) -> Option<PartId> {
        let TraceAt { says, values } = &code.traces[trace as usize];
        let Says::Point(point) = says else {
            return None;
        };
        if let Point::Reached(first) = **point
            && let Some(offset) = values.first()
        {
            return Some(PartId::at(first.position() + self.get(*offset) as usize));
        }
        point.part()
    }

    /// Counts work that is more than one step. The next loop notices if none are left.
    pub(super) fn spend(&mut self, steps: usize) {
        self.fuel -= steps as i64;
        self.steps_taken += steps as u64;
    }
}
