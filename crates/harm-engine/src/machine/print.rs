//! Code as a listing, for debugging and for snapshot tests.
//!
//! A variable is `r3`, a list is `list0`, and a constant is shown as its value. A table is written
//! out in the op that uses it.

use std::fmt;

use harm_dsl::ir::{ABSENT, Piece, Stop};

use super::{
    code::{Binding, Code, Says, TraceAt},
    op::{Op, Reg},
};

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for sheet in &self.sheets {
            writeln!(
                f,
                "sheet {}: from r{} and list{}",
                sheet.who, sheet.slots, sheet.lists
            )?;
        }
        if let Some(table) = self.table {
            writeln!(f, "table: from r{} and list{}", table.slots, table.lists)?;
        }
        if let Some(seating) = &self.seating {
            writeln!(f, "seats: list{}", seating.cells())?;
        }
        let mut globals = self.globals.clone();
        globals.sort_unstable_by_key(|global| global.index);
        for Binding { index, reg } in globals {
            writeln!(f, "global {index}: r{reg}")?;
        }
        for Binding { index, reg } in &self.inputs {
            writeln!(f, "input {index}: r{reg}")?;
        }
        writeln!(f, "outputs: {}", self.show_all(&self.outputs))?;
        for (at, op) in self.ops.iter().enumerate() {
            writeln!(f, "{at:>4}  {}", self.show_op(*op))?;
        }
        Ok(())
    }
}

impl Code {
    fn show_op(&self, op: Op) -> String {
        let show = |reg: Reg| self.show(reg);
        let action = match op {
            Op::Move { from, .. } => show(from),
            Op::Add { a, b, .. } => format!("{} + {}", show(a), show(b)),
            Op::Sub { a, b, .. } => format!("{} - {}", show(a), show(b)),
            Op::Min { a, b, .. } => format!("min({}, {})", show(a), show(b)),
            Op::Max { a, b, .. } => format!("max({}, {})", show(a), show(b)),
            Op::Shift { a, bits, .. } => format!("{} >> {bits}", show(a)),
            Op::Math { op, a, b, .. } => format!("{op:?}({}, {})", show(a), show(b)),
            Op::Jump { target } => format!("jump {target}"),
            Op::JumpEq { a, b, target } => format!("jump {target} if {} == {}", show(a), show(b)),
            Op::JumpNe { a, b, target } => format!("jump {target} if {} != {}", show(a), show(b)),
            Op::JumpLt { a, b, target } => format!("jump {target} if {} < {}", show(a), show(b)),
            Op::JumpLe { a, b, target } => format!("jump {target} if {} <= {}", show(a), show(b)),
            Op::Again {
                target,
                in_event: false,
            } => format!("again from {target}"),
            Op::Again {
                target,
                in_event: true,
            } => format!("again from {target}, in an event"),
            Op::Refuel => "refuel".into(),
            Op::Load {
                first, len, index, ..
            } => format!("family(r{first}, {len})[{}]", show(index)),
            Op::Store {
                first,
                len,
                index,
                from,
            } => {
                format!("family(r{first}, {len})[{}] = {}", show(index), show(from))
            }
            Op::Lookup { table, index, .. } => {
                format!("{:?}[{}]", self.tables[table as usize], show(index))
            }
            Op::Grid {
                grid, row, column, ..
            } => self.show_grid(grid, row, column),
            Op::Position { table, key, .. } => {
                format!(
                    "position({}, {:?})",
                    show(key),
                    self.positions[table as usize]
                )
            }
            Op::Scan {
                scan, first, len, ..
            } => format!("{scan:?} of family(r{first}, {len})"),
            Op::Rows { list, .. } => format!("rows(list{list})"),
            Op::Get {
                list, row, column, ..
            } => format!("list{list}[{}].{column}", show(row)),
            Op::Put {
                list,
                row,
                column,
                from,
            } => format!("list{list}[{}].{column} = {}", show(row), show(from)),
            Op::Find { list, key, .. } => format!("find(list{list}, {})", show(key)),
            Op::Push { list, from } => format!("push(list{list}, {})", show(from)),
            Op::Empty { list } => format!("empty(list{list})"),
            Op::Tidy { list } => format!("tidy(list{list})"),
            Op::Rank { list } => format!("rank(list{list})"),
            Op::CopyList { to, from } => format!("list{to} = list{from}"),
            Op::Seat { who, .. } => format!("seat({})", show(who)),
            Op::Seats { action, a, b } => format!("{action:?}({}, {})", show(a), show(b)),
            Op::NextEnrolled { after, .. } => format!("enrolled after {}", show(after)),
            Op::Roster { query, of, .. } => {
                format!("{:?}({})", self.queries[query as usize], show(of))
            }
            Op::CheckDice { roll } => format!("check {}", self.show_roll(roll)),
            Op::Roll { roll, .. } => self.show_roll(roll),
            Op::Die { sides, .. } => format!("d{sides}"),
            Op::Uniform { count, .. } => format!("uniform({})", show(count)),
            Op::Draws { draws } => self.show_draws(draws),
            Op::Given {
                roll, total, faces, ..
            } => {
                format!(
                    "{} given {} or list{faces}",
                    self.show_roll(roll),
                    show(total)
                )
            }
            Op::Ask { ask, offers, .. } => {
                let question = self.asks[ask as usize].ask.question.position();
                format!("ask question {question} from list{offers}")
            }
            Op::Offered { row, offers, .. } => format!("check row {} of list{offers}", show(row)),
            Op::Stop { stop } => {
                let here = &self.stops[stop as usize];
                format!(
                    "stop {} [{}]",
                    show_stop(&here.stop),
                    self.show_all(&here.values)
                )
            }
            Op::Trace { trace } => self.show_trace(trace),
            Op::Landmark(landmark) => format!("mark {landmark:?}"),
            Op::Pass {
                marked_loop,
                target,
            } => match self.marked_loops[marked_loop as usize].count {
                Some(count) => format!("pass, or after {count} jump {target}"),
                None => "pass".into(),
            },
            Op::Halt => "halt".into(),
        };
        match op.sets() {
            Some(to) => format!("r{to} = {action}"),
            None => action,
        }
    }

    fn show(&self, reg: Reg) -> String {
        match self.constant_in(reg) {
            Some(ABSENT) => "absent".into(),
            Some(value) => value.to_string(),
            None => format!("r{reg}"),
        }
    }

    fn show_all(&self, regs: &[Reg]) -> String {
        let shown: Vec<String> = regs.iter().map(|reg| self.show(*reg)).collect();
        shown.join(", ")
    }

    fn show_grid(&self, grid: u16, row: Reg, column: Reg) -> String {
        let grid = &self.grids[usize::from(grid)];
        let rows: Vec<&[i64]> = grid.cells.chunks(grid.width).collect();
        format!(
            "{rows:?}[{} - {}][{} - {}]",
            self.show(row),
            grid.first_row,
            self.show(column),
            grid.first_column
        )
    }

    fn show_roll(&self, roll: u32) -> String {
        let here = &self.rolls[roll as usize];
        let numbers = self.show_all(&here.numbers.into_array());
        let mut details = vec![numbers, format!("{:?}", here.result)];
        match &here.roll.style {
            None => details.push("held".into()),
            Some(style) if style.is_plain() => {}
            Some(style) => details.push(format!("{style:?}")),
        }
        if let Some(pool) = here.pool {
            details.push(format!("into list{pool}"));
        }
        format!("roll({})", details.join(", "))
    }

    fn show_draws(&self, draws: u32) -> String {
        let draws = &self.draws[draws as usize];
        let ways: Vec<String> = draws
            .ways
            .iter()
            .map(|way| format!("{:?} then {}", way.values, way.exit))
            .collect();
        format!(
            "{} = draw {:?} for {}",
            self.show_all(&draws.outputs),
            draws.sizes,
            ways.join(", ")
        )
    }

    fn show_trace(&self, trace: u32) -> String {
        let TraceAt { says, values } = &self.traces[trace as usize];
        let what = match says {
            Says::Point(point) => format!("{point:?}"),
            Says::Refused(stop) => show_stop(stop),
            Says::Due { list, column } => format!("due in list{list}.{column}"),
            Says::Rolled(roll) => self.show_roll(*roll),
            Says::Chosen { offers, .. } => format!("choice from list{offers}"),
        };
        format!("trace {what} [{}]", self.show_all(values))
    }
}

/// Its kind, and its words with `_` for each gap.
fn show_stop(stop: &Stop) -> String {
    let mut words = String::new();
    for piece in &stop.text.0 {
        match piece {
            Piece::Text(text) => words += text,
            Piece::Value(_) | Piece::Labelled(..) => words += "_",
        }
    }
    format!("{:?} {words:?}", stop.kind)
}
