//! What a state holds, under the game's own names.

use harm_dsl::ir::{
    ABSENT, CastId, ClockId, DUE, NamedLocal, PRESENT, Timer, Type, Whose, Window, length_type,
};
use harm_engine::machine::{Live, Machine, Op, Reg, SheetAt};

use super::{model::Model, rounds};

pub(crate) struct Feature {
    pub name: String,
    pub ty: Type,
    pub value: i64,
}

impl Model<'_> {
    /// The stats, tracks, timers and counts of entries that can still matter where the machine
    /// stands, the round, and the names that a choice there sees.
    pub fn features(&self, machine: &Machine) -> Vec<Feature> {
        let mut collector = Collector::new(self, machine);
        for sheet in &self.code.sheets {
            let owner = if self.code.sheets.len() > 1 {
                format!("{}.", self.character_name(sheet.who))
            } else {
                String::new()
            };
            collector.sheet(sheet, Whose::Character, &owner);
        }
        if let Some(table) = &self.code.table {
            collector.sheet(table, Whose::Table, "");
        }
        if let Some(rounds) = rounds::register(&self.code) {
            collector.register("the round".into(), Type::Number, rounds);
        }
        collector.names_seen_by_choice();
        collector.features
    }

    /// Those on one character's sheet, under their bare names.
    pub fn features_of(&self, who: CastId, machine: &Machine) -> Vec<Feature> {
        let mut collector = Collector::new(self, machine);
        let mut sheets = self.code.sheets.iter();
        if let Some(sheet) = sheets.find(|sheet| sheet.who == who.position()) {
            collector.sheet(sheet, Whose::Character, "");
        }
        collector.features
    }
}

struct Collector<'a> {
    model: &'a Model<'a>,
    machine: &'a Machine,
    live: &'a Live,
    features: Vec<Feature>,
}

impl<'a> Collector<'a> {
    fn new(model: &'a Model<'a>, machine: &'a Machine) -> Self {
        Self {
            model,
            machine,
            live: &model.shape(machine.at).live,
            features: vec![],
        }
    }

    /// `None` if the register is dead, and so holds only what some earlier state left in it.
    fn held(&self, reg: Reg) -> Option<i64> {
        let is_held = self.model.code.constant_in(reg).is_some() || self.live.has(reg);
        is_held.then(|| self.machine.get(reg))
    }

    fn add(&mut self, name: String, ty: Type, value: i64) {
        // An entry is held as its row, which means nothing to a player.
        if value != ABSENT && !matches!(ty, Type::Entry(..)) {
            self.features.push(Feature { name, ty, value });
        }
    }

    fn register(&mut self, name: String, ty: Type, reg: Reg) {
        if let Some(value) = self.held(reg) {
            self.add(name, ty, value);
        }
    }

    fn sheet(&mut self, sheet: &SheetAt, whose: Whose, owner: &str) {
        self.fields(sheet, whose, owner);
        self.lists(sheet, owner);
        let windows = self.model.program.windows.iter();
        for window in windows.filter(|window| window.whose == whose) {
            self.window(sheet, owner, window);
        }
    }

    fn fields(&mut self, sheet: &SheetAt, whose: Whose, owner: &str) {
        let program = self.model.program;
        for (slot, field, member) in program.slots_of(whose) {
            let name = format!("{owner}{}", program.slot_name(field, member));
            self.register(name, field.ty, sheet.slots + slot as Reg);
        }
    }

    fn lists(&mut self, sheet: &SheetAt, owner: &str) {
        for (list, declared) in (sheet.lists..).zip(&self.model.program.lists) {
            if self.live.lists.contains(&list) {
                let rows = self.machine.list(list).chunks_exact(declared.width);
                let entries = rows.filter(|row| row[PRESENT] != 0).count();
                let name = format!("the number of {owner}{}", declared.name);
                self.add(name, Type::Number, entries as i64);
            }
        }
    }

    /// A window on a list's entries keeps its timers in the list, and gives no features.
    fn window(&mut self, sheet: &SheetAt, owner: &str, window: &Window) {
        let Timer::Slots { first, set } = window.timer else {
            return;
        };
        let first = sheet.slots + first as Reg;
        let name = format!("{owner}{}", window.name);
        let Some(set) = set else {
            self.timer(&name, window.clock, first);
            return;
        };
        for (reg, member) in (first..).zip(self.model.program.sets[set].names()) {
            self.timer(&format!("{name} ({member})"), window.clock, reg);
        }
    }

    fn timer(&mut self, name: &str, clock: Option<ClockId>, reg: Reg) {
        let Some(timer) = self.held(reg) else {
            return;
        };
        let is_running = timer >= DUE;
        if is_running {
            let ty = length_type(clock);
            self.add(format!("the time left on {name}"), ty, timer - DUE);
        }
        self.add(format!("waiting on {name}"), Type::Flag, is_running.into());
    }

    fn names_seen_by_choice(&mut self) {
        let code = &self.model.code;
        let Op::Ask { ask, .. } = code.ops[self.machine.at] else {
            return;
        };
        let here = &code.asks[ask as usize];
        for (NamedLocal { name, ty, .. }, reg) in here.ask.seen.iter().zip(&here.seen) {
            let is_on_a_sheet = self.features.iter().any(|feature| feature.name == *name);
            let name = if is_on_a_sheet {
                format!("this {name}")
            } else {
                name.clone()
            };
            self.register(name, *ty, *reg);
        }
    }
}
