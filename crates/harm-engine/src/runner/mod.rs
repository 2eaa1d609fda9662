//! Compiled code with a machine to run it, and the ways that values go in and come out.

mod code_cache;
mod task;

use std::sync::Arc;

use harm_dsl::ir::{Program, RoutineId, Statement, Whose};

use crate::{
    call::Call,
    character::Holder,
    machine::{Code, Fault, Machine, Pause, Purpose, compile_node},
    options::Tracing,
    seating::{Subject, for_subject, run_among},
    state::Sheets,
};

pub(crate) use code_cache::MOST_VARIANTS;
pub(crate) use task::Task;

/// Code with a machine to run it. The machine holds nothing of a game from one run to the next.
#[derive(Clone, Debug)]
pub(crate) struct Runner {
    pub code: Arc<Code>,
    pub machine: Machine,
}

impl Runner {
    /// Compiles a line or an expression, which is not the ruleset's own code and so is not shared.
    pub fn for_statement(program: &Program, statement: &Statement, purpose: Purpose) -> Self {
        let code = compile_node(program, &statement.node, statement.locals, purpose);
        Self::new(Arc::new(code))
    }

    /// Compiles an expression about whoever it is worked out for.
    pub fn for_reading(program: &Program, statement: &Statement) -> Self {
        let node = for_subject(program, Whose::Character, statement.node.clone());
        Self::new(Arc::new(compile_node(
            program,
            &node,
            statement.locals,
            Purpose::Often,
        )))
    }

    pub fn for_task(program: &Program, task: Task, tracing: Tracing) -> Self {
        Self::new(code_cache::task_code(program, task, tracing))
    }

    /// Untraced code for any call that has this one's event and leaves out the same arguments.
    pub fn for_calls_like(program: &Program, call: &Call) -> Self {
        Self::new(code_cache::event_variant(program, call.event, call.omitted))
    }

    fn new(code: Arc<Code>) -> Self {
        Self {
            machine: Machine::new(&code),
            code,
        }
    }

    /// Loads the sheets, the globals and the inputs that the code starts from.
    pub fn load(
        &mut self,
        program: &Program,
        subject: Subject,
        sheets: Sheets<'_>,
        inputs: &[i64],
    ) {
        subject.load(program, &self.code, &mut self.machine, sheets, inputs);
        let globals = sheets.state.globals.values();
        for global in &self.code.globals {
            self.machine.set(global.reg, globals[global.index]);
        }
    }

    /// Goes to the first op, with this many steps to spend. The machine counts steps only in loops,
    /// so one pass through all the code is paid for here.
    #[inline]
    pub fn start(&mut self, fuel: i64) {
        let one_pass = self.code.ops.len() as i64;
        self.machine.start(&self.code, 0, fuel - one_pass);
    }

    /// Each global that the code reads or writes.
    #[inline]
    pub fn globals_used(&self) -> impl Iterator<Item = usize> + Clone {
        self.code.globals.iter().map(|global| global.index)
    }

    /// Each global that the code uses, with the value that the machine has for it now.
    #[inline]
    pub fn global_values(&self) -> impl Iterator<Item = (usize, i64)> + Clone {
        let globals = self.code.globals.iter();
        globals.map(|global| (global.index, self.machine.get(global.reg)))
    }

    /// The value of the code, once it has halted.
    pub fn output(&self) -> i64 {
        self.machine.get(self.code.outputs[0])
    }

    /// Runs code that only reads, and so never rolls or asks. It has the steps of one event.
    pub fn evaluate(
        &mut self,
        program: &Program,
        sheets: Sheets<'_>,
        holder: Holder,
        inputs: &[i64],
    ) -> Result<i64, Fault> {
        self.load(program, Subject::of(holder), sheets, inputs);

        self.machine.start(&self.code, 0, self.code.event_steps);
        match run_among(program, &self.code, &mut self.machine, sheets, None) {
            Pause::Fault(Fault::Steps) => Err(Fault::EventSteps),
            Pause::Fault(fault) => Err(fault),
            _ => Ok(self.output()),
        }
    }
}

/// The steps that one event, wait or set of lines may take in all.
#[inline]
pub(crate) fn full_fuel(program: &Program) -> i64 {
    i64::try_from(program.limits.scenario_steps).unwrap_or(i64::MAX)
}

/// The value of a routine that only reads, such as a track's `max`, for a member of a family if it
/// takes one. `None` if it refuses, or cannot be worked out on this sheet.
pub(crate) fn routine_value(
    program: &Program,
    sheets: Sheets<'_>,
    holder: Holder,
    routine: RoutineId,
    member: usize,
) -> Option<i64> {
    if let Some(constant) = program.routines[routine].body.constant() {
        return Some(constant);
    }
    let task = Task::Routine {
        routine,
        arguments: 1,
        whose: holder.whose(),
    };
    Runner::for_task(program, task, Tracing::Off)
        .evaluate(program, sheets, holder, &[member as i64])
        .ok()
}
