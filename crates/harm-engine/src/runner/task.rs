//! The things that a host can have a ruleset's own code do, and how each is compiled.

use harm_dsl::ir::{
    ABSENT, Attempt, ClockId, EventCall, EventId, Node, Place, Program, RoutineId, Whose,
};

use crate::{
    call::Omitted,
    machine::{Code, Purpose, compile_node},
    options::Tracing,
    seating::for_subject,
};

/// Something to do to one character, or for the table. Its arguments are the code's inputs.
#[derive(Clone, Copy)]
pub(crate) enum Task {
    /// Passes some time on this clock, and gives the time until the next deadline.
    Elapse(ClockId),
    Event(EventId),
    /// Any routine. It must be given the same number of arguments, and the same kind of sheet, every time.
    Routine {
        routine: RoutineId,
        arguments: usize,
        whose: Whose,
    },
}

impl Task {
    /// A routine that takes a value for each field slot.
    pub fn filling(program: &Program, routine: RoutineId, whose: Whose) -> Self {
        Self::Routine {
            routine,
            arguments: program.field_slots,
            whose,
        }
    }

    /// How long a table must be to have a place for every task, traced and not.
    pub fn table_size(program: &Program) -> usize {
        2 * (program.character.clocks.len() + program.events.len() + program.routines.len())
    }

    /// Its place in such a table.
    pub fn table_index(self, program: &Program, tracing: Tracing) -> usize {
        let first_event = program.character.clocks.len();
        let first_routine = first_event + program.events.len();
        let task = match self {
            Self::Elapse(clock) => clock.position(),
            Self::Event(event) => first_event + event.position(),
            Self::Routine { routine, .. } => first_routine + routine.position(),
        };
        match tracing {
            Tracing::Off => 2 * task,
            Tracing::On => 2 * task + 1,
        }
    }

    pub(super) fn compile(self, program: &Program, tracing: Tracing, omitted: Omitted) -> Code {
        let whose = match self {
            Self::Routine { whose, .. } => whose,
            Self::Elapse(_) | Self::Event(_) => Whose::Character,
        };
        let node = for_subject(program, whose, self.node(program, omitted));
        let purpose = match tracing {
            Tracing::Off => Purpose::Often,
            Tracing::On => Purpose::Explain,
        };
        compile_node(program, &node, 0, purpose)
    }

    fn node(self, program: &Program, omitted: Omitted) -> Node {
        match self {
            Self::Elapse(clock) => Node::Block(vec![
                Node::Call(program.character.clocks[clock].elapse, inputs(1, omitted)),
                Node::Call(program.character.open_windows, vec![]),
                Node::Call(program.character.clocks[clock].next, vec![]),
            ]),
            Self::Event(event) => Node::Event(Box::new(EventCall {
                event,
                arguments: inputs(program.events[event].params.len(), omitted),
                attempt: Attempt::Must,
                span: program.events[event].span,
            })),
            Self::Routine {
                routine, arguments, ..
            } => Node::Call(routine, inputs(arguments, omitted)),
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
