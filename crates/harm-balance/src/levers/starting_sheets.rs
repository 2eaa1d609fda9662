//! The sheets that each line of the cast makes, found by playing the scenario as far as that line.

use harm_dsl::{
    internals::CastLine,
    ir::{CastChange, Statement, Summary},
};
use harm_engine::{Playthrough, Scenario, Sheet};

use crate::SEED;

/// What one line of the cast makes.
#[derive(Clone, Default)]
pub(super) struct Made {
    pub count: usize,
    /// That of one of its characters, unless play failed on the way there.
    pub sheet: Option<Sheet>,
    /// Whether any die is rolled by then, so that another play's sheet might differ.
    pub follows_dice: bool,
}

/// One for each line. A scenario with none has one character all the same, and gives one for them.
pub(super) fn made_by(scenario: &Scenario, cast: &[CastLine]) -> Vec<Made> {
    let statements = &scenario.script().statements;
    let program = scenario.ruleset().program();
    let joins = |statement: &Statement| matches!(statement.change, Some(CastChange::Join { .. }));

    let mut made = vec![Made::default(); cast.len().max(1)];
    let mut end = 0;
    let mut follows_dice = false;
    // Characters who join one after another are all as new once the last has.
    for run in statements.chunk_by(|a, b| joins(a) && joins(b)) {
        end += run.len();
        let mut sheets = if joins(&run[0]) {
            newest_sheets(&scenario.cut_short(end), run.len())
        } else {
            vec![]
        }
        .into_iter();
        for statement in run {
            follows_dice |= Summary::of(&statement.node, program).has_chance;
            if joins(statement) {
                let line = cast
                    .iter()
                    .position(|line| line.span == statement.span)
                    .unwrap_or(0);
                made[line] = Made {
                    count: made[line].count + 1,
                    sheet: sheets.next(),
                    follows_dice,
                };
            }
        }
    }
    made
}

fn newest_sheets(scenario: &Scenario, count: usize) -> Vec<Sheet> {
    let Playthrough {
        mut characters,
        error,
        ..
    } = Playthrough::untraced(scenario, SEED);
    match error {
        Some(_) => vec![],
        None => characters.split_off(characters.len().saturating_sub(count)),
    }
}
