//! Words for the dice of a scenario, and for the numbers that a state holds off the sheets.

use harm_dsl::ir::Cast;
use harm_engine::machine::{Op, Reg};

use super::model::Model;

/// The op that set a register is not looked for further back than this.
const MOST_OPS_BACK: usize = 2_000;

#[derive(PartialEq)]
struct Named {
    what: String,
    place: String,
}

impl Model<'_> {
    /// Such as "`1d60` on line 4".
    pub fn roll_in_words(&self, at: usize) -> String {
        let Named { what, place } = self.named(at);
        what + &place
    }

    /// A ruleset's roll goes by its name, and needs no place.
    fn named(&self, at: usize) -> Named {
        let span = self.code.sites[at].span;
        let sources = &self.script.sources;
        let location = sources.locate(span);
        let name = self.roll_name(at);
        let is_in_scenario = self.script.is_own(span);
        let place = match name {
            Some(_) => String::new(),
            None if is_in_scenario => format!(" on line {}", location.line),
            None => format!(" in {}", location.file),
        };
        let what = format!("`{}`", name.unwrap_or(sources.text(span)));
        Named { what, place }
    }

    /// The ruleset's name for the roll at this op. A `Die` op does not say which roll it is, so the
    /// roll is found by its span.
    pub fn roll_name(&self, at: usize) -> Option<&str> {
        let mut rolls = self.code.rolls.iter().map(|here| &here.roll);
        let question = rolls
            .find(|roll| roll.span == self.code.sites[at].span)?
            .question?;
        Some(&self.program.questions[question].name)
    }

    /// The roll at this op, with the others that are worked out together with it.
    pub fn dice_in_words(&self, at: usize) -> String {
        let end = self
            .shape(at)
            .stretch
            .as_ref()
            .map_or(at + 1, |stretch| stretch.end);
        let rolls = (at..end).filter(|at| self.code.ops[*at].is_chance());
        let mut each: Vec<Named> = rolls.map(|at| self.named(at)).collect();
        each.dedup();
        let in_one_place = |rolls: &[Named]| {
            let dice: Vec<&str> = rolls.iter().map(|roll| &*roll.what).collect();
            dice.join(" with ") + &rolls[0].place
        };
        let places = each.chunk_by(|a, b| a.place == b.place).map(in_one_place);
        places.collect::<Vec<_>>().join(" with ")
    }

    /// The `let`s that are live at this op, the counts of inner loops, and the rolls whose results are
    /// still in hand.
    pub fn held_off_the_sheets(&self, at: usize) -> Vec<(Reg, String)> {
        let mut cast = Cast::default();
        for change in self
            .script
            .statements
            .iter()
            .filter_map(|line| line.change.as_ref())
        {
            cast.apply(change);
        }
        let let_in = |reg: Reg| {
            let global = self.code.globals.iter().find(|global| global.reg == reg)?;
            let mut lets = cast.lets.iter_enumerated();
            let (_, variable) =
                lets.find(|(id, _)| self.program.global_of_variable(*id) == global.index)?;
            Some(variable.name.clone())
        };
        let by_its_setter = |reg: Reg| {
            let mut earlier = (at.saturating_sub(MOST_OPS_BACK)..at).rev();
            let setter = earlier.find(|at| self.code.ops[*at].sets() == Some(reg))?;
            match self.code.ops[setter] {
                _ if self.is_on_a_sheet(reg) => None,
                op if op.is_chance() => Some(self.roll_in_words(setter)),
                Op::Add { a, .. } if a == reg => self.count_in_words(setter),
                _ => None,
            }
        };
        let regs = self.shape(at).live.regs.iter();
        regs.filter_map(|&reg| Some((reg, let_in(reg).or_else(|| by_its_setter(reg))?)))
            .collect()
    }

    /// `None` unless this op is part of a scenario's `repeat` itself, and not of its body.
    fn count_in_words(&self, at: usize) -> Option<String> {
        let span = self.code.sites[at].span;
        let sources = &self.script.sources;
        let is_a_loop = self.script.is_own(span) && sources.text(span).starts_with("repeat");
        is_a_loop.then(|| {
            format!(
                "the passes of the `repeat` on line {}",
                sources.locate(span).line
            )
        })
    }

    fn is_on_a_sheet(&self, reg: Reg) -> bool {
        let mut sheets = self.code.sheets.iter().chain(&self.code.table);
        sheets.any(|sheet| (sheet.slots..sheet.slots + self.program.slots as Reg).contains(&reg))
    }
}
