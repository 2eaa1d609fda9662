//! What a listing calls each thing that the core knows only by its position.

use rustc_hash::FxHashMap;

use crate::ir::{
    ABSENT, Cast, CastChange, CastId, ClockId, KEY, ListId, ListRef, OFFER_GROUP, OFFER_ITEM,
    OFFER_LABEL, OFFER_RANK, PRESENT, PartId, PoolId, Program, ROUNDS, RoutineId, Script, SetId,
    Sheet, Sources, Timer, Type,
};

#[derive(Clone)]
pub(super) struct Names<'a> {
    pub program: &'a Program,
    script: Option<&'a Script>,
    /// Every character and `let` of the script.
    cast: Cast,
    /// In order of first appearance.
    routines: Vec<RoutineId>,
    routines_printed: usize,
    /// In order of first appearance.
    pools: Vec<PoolId>,
    /// The locals of the routine or statement in hand.
    locals: FxHashMap<usize, String>,
    locals_written: usize,
}

/// The position of `item` in `seen`, to which it is added if it is new.
fn first_appearance<T: PartialEq>(seen: &mut Vec<T>, item: T) -> usize {
    if let Some(position) = seen.iter().position(|known| *known == item) {
        return position;
    }
    seen.push(item);
    seen.len() - 1
}

impl<'a> Names<'a> {
    pub fn new(program: &'a Program, script: Option<&'a Script>) -> Self {
        let mut cast = Cast::default();
        for statement in script.iter().flat_map(|script| &script.statements) {
            if let Some(change) = &statement.change {
                cast.apply(change);
            }
        }
        Self {
            program,
            script,
            cast,
            routines: vec![],
            routines_printed: 0,
            pools: vec![],
            locals: FxHashMap::default(),
            locals_written: 0,
        }
    }

    pub fn sources(&self) -> &'a Sources {
        self.script
            .map_or(&self.program.sources, |script| &script.sources)
    }

    /// Mentioning a routine for the first time puts it in line to be printed.
    pub fn routine(&mut self, routine: RoutineId) -> String {
        format!("routine{}", first_appearance(&mut self.routines, routine))
    }

    pub fn has_met(&self, routine: RoutineId) -> bool {
        self.routines.contains(&routine)
    }

    pub fn next_waiting_routine(&mut self) -> Option<RoutineId> {
        let routine = *self.routines.get(self.routines_printed)?;
        self.routines_printed += 1;
        Some(routine)
    }

    pub fn pool(&mut self, pool: PoolId) -> String {
        format!("pool{}", first_appearance(&mut self.pools, pool))
    }

    pub fn forget_locals(&mut self) {
        self.locals.clear();
        self.locals_written = 0;
    }

    /// A local that is read before it is written is an argument, and its true position matters.
    pub fn read_local(&mut self, local: usize) -> String {
        let name = self.locals.entry(local);
        name.or_insert_with(|| format!("arg{local}")).clone()
    }

    pub fn written_local(&mut self, local: usize) -> String {
        let name = self.locals.entry(local).or_insert_with(|| {
            self.locals_written += 1;
            format!("v{}", self.locals_written - 1)
        });
        name.clone()
    }

    /// A number, or the text whose key it is.
    pub fn constant(&self, value: i64) -> String {
        let in_script = || self.script?.texts.get(&value);
        if let Some(text) = self.program.texts.get(&value).or_else(in_script) {
            return format!("{text:?}");
        }
        match value {
            ABSENT => "absent".into(),
            i64::MAX => "largest".into(),
            _ => value.to_string(),
        }
    }

    pub fn ty(&mut self, ty: Type) -> String {
        match ty {
            Type::Number => "number".into(),
            Type::Flag => "flag".into(),
            Type::Text => "text".into(),
            Type::Duration => "duration".into(),
            Type::Time => "time".into(),
            Type::Dice => "dice".into(),
            Type::Character => "character".into(),
            Type::Option(set) => format!("option({})", self.set(set)),
            Type::Several(set) => format!("several({})", self.set(set)),
            Type::Entry(list, Sheet::InHand) => format!("entry({})", self.program.lists[list].name),
            Type::Entry(list, Sheet::Of(who)) => {
                let list = &self.program.lists[list].name;
                format!("entry({}.{list})", self.character(who))
            }
            Type::Entry(list, Sheet::Held(_)) => {
                format!("entry(another's {})", self.program.lists[list].name)
            }
            Type::Pool(pool) => self.pool(pool),
        }
    }

    pub fn set(&self, set: SetId) -> &'a str {
        &self.program.sets[set].name
    }

    pub fn part(&self, part: PartId) -> String {
        match self.program.parts.get(part) {
            Some(part) => format!("{} {:?}", part.kind.name(), part.name),
            None => "no part".into(),
        }
    }

    pub fn clock(&self, clock: ClockId) -> &'a str {
        self.program.unit_of(clock).unwrap_or("real time")
    }

    pub fn character(&self, who: CastId) -> String {
        let roster = &self.cast.roster;
        match (who < roster.next_id()).then(|| roster.name(who)) {
            Some(name) if !name.is_empty() => name.into(),
            _ => format!("character{}", usize::from(who)),
        }
    }

    pub fn change(&mut self, change: &CastChange) -> String {
        match change {
            CastChange::Join { name, .. } => format!("character {name:?}"),
            CastChange::Side { name, .. } => format!("side {name:?}"),
            CastChange::Leave(leavers) => {
                let names: Vec<String> = leavers.iter().map(|who| self.character(*who)).collect();
                format!("leave {}", names.join(", "))
            }
            CastChange::Let(name, ty) => format!("let {name}: {}", self.ty(*ty)),
        }
    }

    pub fn global(&self, global: usize) -> String {
        let program = self.program;
        for (id, result) in program.results.iter_enumerated() {
            if program.global_of_result(id) == global {
                return format!("latest.{}", result.name);
            }
        }
        for (id, variable) in self.cast.lets.iter_enumerated() {
            if program.global_of_variable(id) == global {
                return format!("let.{}", variable.name);
            }
        }
        match global {
            ROUNDS => "rounds".into(),
            _ => format!("global{global}"),
        }
    }

    /// A field's slot, or a window's timer.
    pub fn slot(&self, slot: usize) -> String {
        for field in &self.program.fields {
            if (field.first..field.first + field.len).contains(&slot) {
                return format!(
                    "sheet.{}",
                    self.program.slot_name(field, slot - field.first)
                );
            }
        }
        for window in &self.program.windows {
            let Timer::Slots { first, set } = window.timer else {
                continue;
            };
            let Some(set) = set else {
                if slot == first {
                    return format!("timer.{}", window.name);
                }
                continue;
            };
            let members = &self.program.sets[set].members;
            if let Some(member) = slot.checked_sub(first).and_then(|at| members.get(at)) {
                return format!("timer.{}[{}]", window.name, member.name);
            }
        }
        format!("slot{slot}")
    }

    /// A run of slots, by the first of them and their count.
    pub fn family(&self, first: usize, len: usize) -> String {
        format!("family({}, {len})", self.slot(first))
    }

    pub fn list(&mut self, list: ListRef) -> String {
        match list {
            ListRef::Sheet(list) => format!("sheet.{}", self.program.lists[list].name),
            ListRef::Pool(pool) => self.pool(pool),
            ListRef::Given => "given".into(),
            ListRef::Offers => "offers".into(),
        }
    }

    pub fn column(&self, list: ListRef, column: usize) -> String {
        let name = match (list, column) {
            (ListRef::Sheet(_) | ListRef::Offers, PRESENT) => "present",
            (ListRef::Sheet(list), _) => return self.sheet_column(list, column),
            (ListRef::Offers, KEY) => "key",
            (ListRef::Offers, OFFER_GROUP) => "group",
            (ListRef::Offers, OFFER_ITEM) => "item",
            (ListRef::Offers, OFFER_RANK) => "rank",
            (ListRef::Offers, OFFER_LABEL) => "label",
            _ => return format!("column{column}"),
        };
        name.into()
    }

    fn sheet_column(&self, list: ListId, column: usize) -> String {
        for field in &self.program.lists[list].fields {
            if field.column == column {
                return field.param.name.clone();
            }
        }
        for window in &self.program.windows {
            if let Timer::Column {
                list: own_list,
                column: own_column,
            } = window.timer
                && own_list == list
                && own_column == column
            {
                return format!("timer.{}", window.name);
            }
        }
        format!("column{column}")
    }
}
