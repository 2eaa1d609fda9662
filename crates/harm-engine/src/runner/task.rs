//! The things that a host can have a ruleset's own code do, and how each is compiled.

use harm_dsl::ir::{ABSENT, Attempt, ClockId, EventCall, EventId, Node, Place, Program, RoutineId};

use crate::{
    call::Omitted,
    machine::{Code, Purpose, compile_node},
    options::Tracing,
};

/// Something to do to one character. Its arguments are the code's inputs.
#[derive(Clone, Copy)]
pub(crate) enum Task {
    /// Fills in a new sheet, from each field's starting value.
    Create,
    /// Passes some time on this clock, and gives the time until the next deadline.
    Elapse(ClockId),
    Event(EventId),
    /// Any routine. It must be given the same number of arguments every time.
    Routine {
        routine: RoutineId,
        arguments: usize,
    },
}

impl Task {
    /// How long a table must be to have a place for every task, traced and not.
    pub fn table_size(program: &Program) -> usize {
        2 * (1 + program.clocks.len() + program.events.len() + program.routines.len())
    }

    /// Its place in such a table.
    pub fn table_index(self, program: &Program, tracing: Tracing) -> usize {
        let first_clock = 1;
        let first_event = first_clock + program.clocks.len();
        let first_routine = first_event + program.events.len();
        let task = match self {
            Self::Create => 0,
            Self::Elapse(clock) => first_clock + clock,
            Self::Event(event) => first_event + event,
            Self::Routine { routine, .. } => first_routine + routine,
        };
        match tracing {
            Tracing::Off => 2 * task,
            Tracing::On => 2 * task + 1,
        }
    }

    /// Its code, in which the character is number 0.
    pub(super) fn compile(self, program: &Program, tracing: Tracing, omitted: Omitted) -> Code {
        let node = Node::As(0, Box::new(self.node(program, omitted)));
        let purpose = match tracing {
            Tracing::Off => Purpose::Often,
            Tracing::On => Purpose::Explain,
        };
        compile_node(program, &node, 0, purpose)
    }

    fn node(self, program: &Program, omitted: Omitted) -> Node {
        match self {
            Self::Create => Node::Call(program.create, inputs(program.field_slots, omitted)),
            Self::Elapse(clock) => Node::Block(vec![
                Node::Call(program.clocks[clock].elapse, inputs(1, omitted)),
                Node::Call(program.open_windows, vec![]),
                Node::Call(program.clocks[clock].next, vec![]),
            ]),
            Self::Event(event) => Node::Event(Box::new(EventCall {
                event,
                arguments: inputs(program.events[event].params.len(), omitted),
                attempt: Attempt::Must,
                span: program.events[event].span,
            })),
            Self::Routine { routine, arguments } => Node::Call(routine, inputs(arguments, omitted)),
        }
    }
}

/// A node for each argument. One that is left out is a constant, which the compiler folds in.
fn inputs(count: usize, omitted: Omitted) -> Vec<Node> {
    let input = |position| {
        if omitted.contains(position) {
            ABSENT.into()
        } else {
            Place::Input(position).read()
        }
    };
    (0..count).map(input).collect()
}
