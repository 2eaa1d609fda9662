//! A ruleset's code, compiled on first use and shared by all its games, and the machines that run it.

use std::sync::{Arc, OnceLock};

use harm_dsl::ir::{Attempt, EventCall, Node, Place, Program};

use crate::machine::{Code, Machine, Purpose, compile_node};

/// Code with a machine to run it.
#[derive(Clone, Debug)]
pub(crate) struct Runner {
    pub code: Arc<Code>,
    pub machine: Machine,
}

impl Runner {
    /// For code that is not the ruleset's own, such as a line.
    pub fn new(program: &Program, node: &Node, locals: usize, purpose: Purpose) -> Self {
        Self::of(Arc::new(compile_node(program, node, locals, purpose)))
    }

    pub fn shared(program: &Program, task: Task, traced: bool) -> Self {
        let purpose = if traced { Purpose::Explain } else { Purpose::Often };
        let compile = || Arc::new(compile_node(program, &Node::As(0, Box::new(task.node(program))), 0, purpose));
        let places =
            || vec![OnceLock::<Arc<Code>>::new(); Task::Routine(program.routines.len(), 0).place(program, false)];
        let kept =
            program.compiled.get_or_init(places).map(|all| all[task.place(program, traced)].get_or_init(compile));
        Self::of(kept.map_or_else(compile, Arc::clone))
    }

    fn of(code: Arc<Code>) -> Self {
        Self { machine: Machine::new(&code), code }
    }
}

/// Something to do to one character. Its arguments are the code's inputs.
#[derive(Clone, Copy)]
pub(crate) enum Task {
    Create,
    /// Passes some time on this clock, and gives the time until the next deadline.
    Elapse(usize),
    Event(usize),
    /// Any routine, with the number of arguments that it always takes.
    Routine(usize, usize),
}

impl Task {
    fn place(self, program: &Program, traced: bool) -> usize {
        let at = match self {
            Self::Create => 0,
            Self::Elapse(clock) => 1 + clock,
            Self::Event(event) => 1 + program.clocks.len() + event,
            Self::Routine(routine, _) => 1 + program.clocks.len() + program.events.len() + routine,
        };
        2 * at + usize::from(traced)
    }

    fn node(self, program: &Program) -> Node {
        let inputs = |count: usize| (0..count).map(|at| Place::Input(at).read()).collect();
        match self {
            Self::Create => Node::Call(program.create, inputs(program.field_slots)),
            Self::Elapse(clock) => Node::Block(vec![
                Node::Call(program.clocks[clock].elapse, inputs(1)),
                Node::Call(program.open_windows, vec![]),
                Node::Call(program.clocks[clock].next, vec![]),
            ]),
            Self::Event(event) => {
                let (arguments, span) = (inputs(program.events[event].params.len()), program.events[event].span);
                Node::Event(Box::new(EventCall { event, arguments, attempt: Attempt::Must, span }))
            }
            Self::Routine(routine, arguments) => Node::Call(routine, inputs(arguments)),
        }
    }
}

/// One game's machines, kept so that an event allocates nothing.
#[derive(Debug, Default)]
pub(crate) struct Runners(Vec<Option<Box<Runner>>>);

impl Runners {
    #[inline]
    pub fn get(&mut self, program: &Program, task: Task, traced: bool) -> &mut Runner {
        let at = task.place(program, traced);
        if self.0.len() <= at {
            self.0.resize(at + 1, None);
        }
        self.0[at].get_or_insert_with(|| Box::new(Runner::shared(program, task, traced)))
    }
}

/// They hold nothing of the game between runs, so a copy that is kept for undo goes without.
impl Clone for Runners {
    fn clone(&self) -> Self {
        Self::default()
    }
}
