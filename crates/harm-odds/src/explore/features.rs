//! What a state holds, under the game's own names.

use harm_dsl::ir::{ABSENT, DUE, PRESENT, Timer, Type};
use harm_engine::machine::{Machine, Op, Reg};

use super::{Model, model::rounds};

pub(crate) struct Feature {
    pub name: String,
    pub ty: Type,
    pub value: i64,
}

impl Model<'_> {
    /// The stats, tracks, timers and counts of entries that can still matter where the machine stands,
    /// the round, and the names that a choice there sees.
    pub fn features(&self, machine: &Machine) -> Vec<Feature> {
        let (program, code, live) = (self.program, &self.code, &self.shape(machine.at).live);
        let held = |reg: Reg| {
            (code.is_constant[reg as usize] || live.regs.binary_search(&reg).is_ok())
                .then(|| machine.memory[reg as usize])
        };
        let mut features = vec![];
        let mut add = |name: String, ty: Type, value: Option<i64>| {
            let value = value.filter(|value| *value != ABSENT && !matches!(ty, Type::Entry(..)));
            features.extend(value.map(|value| Feature { name, ty, value }));
        };
        for sheet in &code.sheets {
            let owner = if code.sheets.len() > 1 {
                format!("{}.", self.character_name(sheet.who))
            } else {
                String::new()
            };
            for (slot, (field, member)) in program.field_members().enumerate() {
                add(
                    format!("{owner}{}", program.slot_name(field, member)),
                    field.ty,
                    held(sheet.slots + slot as Reg),
                );
            }
            for (list, id) in program
                .lists
                .iter()
                .zip(sheet.lists..)
                .filter(|(_, id)| live.lists.contains(id))
            {
                let entries = machine.lists[id as usize]
                    .chunks_exact(list.width)
                    .filter(|row| row[PRESENT] != 0);
                add(
                    format!("count({owner}{})", list.name),
                    Type::Number,
                    Some(entries.count() as i64),
                );
            }
            for window in &program.windows {
                let Timer::Slots { first, set } = window.timer else {
                    continue;
                };
                let members = set.map_or(vec![String::new()], |set| {
                    program.sets[set]
                        .names()
                        .map(|name| format!(" ({name})"))
                        .collect()
                });
                for (member, reg) in members.iter().zip(sheet.slots + first as Reg..) {
                    let (name, timer) = (format!("{owner}{}{member}", window.name), held(reg));
                    let ty = if window.clock == 0 {
                        Type::Duration
                    } else {
                        Type::Number
                    };
                    add(
                        format!("the time left on {name}"),
                        ty,
                        timer.filter(|timer| *timer >= DUE).map(|timer| timer - DUE),
                    );
                    add(
                        format!("waiting on {name}"),
                        Type::Flag,
                        timer.map(|timer| (timer >= DUE).into()),
                    );
                }
            }
        }
        add(
            "the round".into(),
            Type::Number,
            rounds(code).and_then(held),
        );
        if let Op::Ask { ask, .. } = code.ops[machine.at] {
            for ((name, _, ty), reg) in code.asks[ask as usize]
                .seen
                .iter()
                .zip(&code.seen[ask as usize])
            {
                add(format!("`{name}`"), *ty, held(*reg));
            }
        }
        features
    }
}
