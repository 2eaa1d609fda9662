//! What each character's stats are when they are made.
//!
//! A stat's default may rest on another stat, which may be rolled. So this plays the scenario as far as
//! the character's line, and if any dice are rolled by then, does so again with other seeds.

use harm_dsl::{
    internals::CastLine,
    ir::{CastChange, Statement, Summary},
};
use harm_engine::{Playthrough, Scenario, Sheet, Value, internals::fold};

/// A value that is the same with this many seeds is taken not to be rolled.
const SEEDS: u64 = 24;

/// For each character, their new sheet from each seed.
pub(super) struct StartingSheets(Vec<Vec<Sheet>>);

impl StartingSheets {
    pub fn of(scenario: &Scenario) -> Self {
        let statements = &scenario.script().statements;
        let program = scenario.ruleset().program();
        let joins =
            |statement: &Statement| matches!(statement.change, Some(CastChange::Join { .. }));

        let mut characters = vec![];
        let mut end = 0;
        // Characters who join one after another are all as new once the last has.
        for run in statements.chunk_by(|a, b| joins(a) && joins(b)) {
            end += run.len();
            if !joins(&run[0]) {
                continue;
            }
            let rolls = statements[..end]
                .iter()
                .any(|own| Summary::of(&own.node, program).has_chance);
            let so_far = scenario.cut_short(end);
            let mut sheets = vec![vec![]; run.len()];
            for seed in 0..if rolls { SEEDS } else { 1 } {
                let played = Playthrough::untraced(&so_far, seed);
                let newest = played
                    .characters
                    .into_iter()
                    .rev()
                    .filter(|_| played.error.is_none());
                for (own, sheet) in sheets.iter_mut().rev().zip(newest) {
                    own.push(sheet);
                }
            }
            characters.extend(sheets);
        }
        Self(characters)
    }

    /// How many characters the line makes.
    pub fn count(&self, line: &CastLine) -> usize {
        let numbers = 1..;
        numbers
            .take_while(|number| self.named(&format!("{}{number}", line.name)).is_some())
            .count()
    }

    /// Each value that the stat has been seen to start at. It is empty if the line's characters lack it.
    pub fn values(&self, line: &CastLine, stat: &str) -> Vec<Value> {
        let first = if line.has_count {
            format!("{}1", line.name)
        } else {
            line.name.clone()
        };
        let fields = self
            .named(&first)
            .into_iter()
            .flatten()
            .flat_map(|sheet| &sheet.fields);
        let mut values: Vec<Value> = fields
            .filter(|field| field.name == stat)
            .map(|field| field.value.clone())
            .collect();
        values.sort();
        values.dedup();
        values
    }

    fn named(&self, name: &str) -> Option<&Vec<Sheet>> {
        let has_name = |sheets: &&Vec<Sheet>| {
            sheets
                .first()
                .is_some_and(|sheet| fold(&sheet.name) == fold(name))
        };
        self.0.iter().find(has_name)
    }
}
