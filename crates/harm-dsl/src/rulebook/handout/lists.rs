//! Lists and ladders: their blank rows, and where a new entry goes.

use std::collections::BTreeSet;

use super::{
    Teller,
    page::{Blank, Block, Prose, Section, Table},
    scope::Binding,
    sections::title,
    told::{Told, items},
};
use crate::{
    declare::{self, Becomes, Described, Entry, OnSheet, WhenFull},
    model::{Case, Expr, LEVEL_CELL, List, Name, Param, Type},
    rulebook::{
        about,
        expr::Reach,
        markdown::{capital, sentences, spoken, term},
    },
    text::fold,
};

/// The blank rows for a list, or for a level that has room for many.
const SPARE_ROWS: i64 = 3;
const MOST_SLOTS_DRAWN: i64 = 6;
/// With more levels than this, a grid of old against new would not fit.
const MOST_LEVELS_IN_A_GRID: usize = 5;

impl Teller<'_> {
    pub(super) fn list(
        &mut self,
        entry: &Entry<Described<OnSheet>>,
        declared: &declare::List,
        list: &List,
    ) -> Section {
        let mut heads: Vec<String> = list
            .cells
            .iter()
            .map(|own| capital(&spoken(&own.name)))
            .collect();
        let blank_row: Vec<Prose> = list.cells.iter().map(blank_cell).collect();
        let mut rows = vec![];
        if list.is_a_ladder() {
            heads.swap(0, LEVEL_CELL.position());
            for position in 0..list.levels.len() {
                let (level, count) = self.rung(list, position);
                let mut row = blank_row.clone();
                row.swap(0, LEVEL_CELL.position());
                row[0] = Prose::read(&level);
                rows.extend(std::iter::repeat_n(row, count as usize));
            }
        } else {
            rows = vec![blank_row; SPARE_ROWS as usize];
        }

        let mut section = Section {
            title: title(entry.name()),
            lead: Prose::read(&about(&entry.value)),
            blocks: vec![],
        };
        if !rows.is_empty() {
            section.blocks.push(Block::Table(Table::new(&heads, rows)));
        }
        let mut notes = vec![];
        for field in declared.fields.iter() {
            notes.push(self.gloss(
                field.name(),
                &field.value.value.0,
                vec![],
                about(&field.value),
            ));
        }
        notes.extend(declared.ladder.as_ref().map(|own| self.rooms(own, list)));
        section.add_aside(&sentences(notes));
        section
    }

    /// A level's name, and how many rows are drawn for it.
    fn rung(&self, list: &List, position: usize) -> (String, i64) {
        let level = self.level(list, list.levels[position]);
        (level, slots_drawn(list, position).unwrap_or(SPARE_ROWS))
    }

    /// The room at each level whose rows do not show it.
    fn rooms(&mut self, ladder: &declare::Ladder, list: &List) -> String {
        let mut notes = vec![];
        for (position, level) in list.levels.iter().enumerate() {
            if slots_drawn(list, position).is_some_and(|count| count > 0) {
                continue;
            }
            let written = list.room(position).and_then(|room| {
                let mut slots = ladder.slots.iter().map(|own| &own.value);
                slots.find(|own| {
                    own.span().start <= room.span.start && room.span.end <= own.span().end
                })
            });
            let room = match (list.room(position), written) {
                (None, _) => "any number".into(),
                (_, Some(written)) => self.formula(written, Reach::Clause),
                (_, None) => "only so many".into(),
            };
            notes.push(format!("Level {} holds {room}.", self.level(list, *level)));
        }
        sentences(notes)
    }

    fn level(&self, list: &List, level: i64) -> String {
        match list.cells[LEVEL_CELL].ty {
            Type::Option(set) => {
                let member = self.book.model.sets[set].members.get(level as usize);
                member.map(|own| term(&own.name)).unwrap_or_default()
            }
            _ => level.to_string(),
        }
    }

    /// Where a new entry of a ladder goes.
    pub(super) fn ladder(&mut self, entry: &Entry<Described<OnSheet>>) -> Option<Section> {
        let OnSheet::List(declared) = &entry.value.value else {
            return None;
        };
        let ladder = declared.ladder.as_ref()?;
        let Name::List(id) = self.book.model.name(&fold(entry.name()))? else {
            return None;
        };
        let list = &self.book.model.lists[id];
        Some(self.fresh_section(&format!("Adding to {}", entry.name()), |teller| {
            for cell in &list.cells {
                teller.scope.call(&cell.name, &[]);
            }
            teller.scope.bind("old", Binding::Called("old one".into()));
            let mut blocks = vec![];
            let mut lead = String::new();
            if let Some(cases) = &ladder.repeated {
                lead = "If one of that name is there already, no second is added. The old one takes \
                        the level shown here."
                    .into();
                blocks = teller.repeats(cases, list);
            }
            blocks.push(Block::Steps(items(teller.climbing(ladder))));
            (lead, blocks)
        }))
    }

    fn climbing(&mut self, ladder: &declare::Ladder) -> Vec<Told> {
        let when_full = match ladder.when_full {
            WhenFull::PastTheTop => "If its level is full, it goes past the top.",
            WhenFull::MoveUp => {
                "If its level is full, it moves up to the next with room, or else goes past the top."
            }
        };
        let mut told = vec![Told::Governed(when_full.into(), vec![])];
        let moving_up = self.in_a_block(|teller| teller.all_steps(ladder.on_moving_up.as_ref()));
        if !moving_up.is_empty() {
            told.push(Told::governed("When an old one moves up", moving_up));
        }
        let mut instead = self.all_steps(Some(&ladder.past_the_top));
        if instead.is_empty() {
            instead.push(Told::Order("Leave the sheet as it is.".into()));
        }
        told.push(Told::governed(
            "If it would go past the top, do this instead",
            instead,
        ));
        told
    }

    fn repeats(&mut self, declared: &[Described<declare::Case>], list: &List) -> Vec<Block> {
        let ladder = list.body.as_ref().and_then(|body| body.ladder.as_ref());
        let cases = ladder
            .and_then(|own| own.repeated.as_deref())
            .unwrap_or_default();
        let conditions: Vec<Option<String>> = declared
            .iter()
            .map(|case| Some(self.formula(case.condition.as_ref()?, Reach::Either)))
            .collect();
        let outcomes: Vec<String> = declared.iter().map(|case| self.outcome(case)).collect();

        let Some(new_levels) = levels_of_a_grid(list, cases) else {
            let rows = (0..declared.len()).map(|case| {
                vec![
                    self.book.levels(&declared[case].old),
                    self.book.levels(&declared[case].new),
                    conditions[case].clone().unwrap_or_default(),
                    outcomes[case].clone(),
                ]
            });
            let rows: Vec<Vec<String>> = rows.collect();
            let how = "Take the first row that fits. If none does, the higher level stands.";
            return vec![
                Block::Table(Table::read(&["Old", "New", "If", "Becomes"], &rows)),
                Block::Aside(Prose::read(how)),
            ];
        };

        // The first case that fits decides, and if none does the higher level stands.
        let cell = |old: i64, new: i64| {
            let mut words = String::new();
            for (position, case) in cases.iter().enumerate() {
                if !admits(&case.old, old) || !admits(&case.new, new) {
                    continue;
                }
                match &conditions[position] {
                    Some(test) => words += &format!("{} if {test}, otherwise ", outcomes[position]),
                    None => return words + &outcomes[position],
                }
            }
            words + &self.level(list, old.max(new))
        };
        let mut heads = vec!["Old".to_string()];
        heads.extend(
            new_levels
                .iter()
                .map(|new| format!("New is {}", self.level(list, *new))),
        );
        let rows = list.levels.iter().map(|old| {
            let cells = new_levels.iter().map(|new| cell(*old, *new));
            [self.level(list, *old)].into_iter().chain(cells).collect()
        });
        vec![Block::Table(Table::read(&heads, &rows.collect::<Vec<_>>()))]
    }

    fn outcome(&mut self, case: &declare::Case) -> String {
        match &case.becomes {
            Becomes::Unchanged => "no change".into(),
            Becomes::PastTheTop => "past the top".into(),
            Becomes::Level(level) => self.formula(level, Reach::Sum),
        }
    }
}

fn blank_cell(cell: &Param) -> Prose {
    Prose::from(match cell.ty {
        Type::Flag => Blank::Boxes(vec![String::new()]),
        Type::Text => Blank::Long,
        _ => Blank::Short,
    })
}

/// How many slots a level has, if they are the same few for everyone.
fn slots_drawn(list: &List, position: usize) -> Option<i64> {
    let room = list.room(position)?.known?;
    (0..=MOST_SLOTS_DRAWN).contains(&room).then_some(room)
}

/// The levels that a new entry may have, if they are few and every case names its levels outright.
fn levels_of_a_grid(list: &List, cases: &[Case]) -> Option<BTreeSet<i64>> {
    let mut levels = BTreeSet::from_iter(list.levels.iter().copied());
    for case in cases {
        for old in case.old.iter().flatten() {
            old.known?;
        }
        for new in case.new.iter().flatten() {
            levels.insert(new.known?);
        }
    }
    (levels.len() <= MOST_LEVELS_IN_A_GRID).then_some(levels)
}

fn admits(levels: &Option<Vec<Expr>>, level: i64) -> bool {
    let is_it = |own: &Expr| own.known == Some(level);
    levels
        .as_ref()
        .is_none_or(|levels| levels.iter().any(is_it))
}
