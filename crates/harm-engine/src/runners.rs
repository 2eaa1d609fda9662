//! A ruleset's code, compiled on first use and shared by all its games, and the machines that run it.

use std::sync::{Arc, Mutex, OnceLock};

use harm_dsl::ir::{ABSENT, Attempt, EventCall, Node, Place, Program, Span, Statement};
use rustc_hash::FxHashMap;

use crate::{
    Call,
    call::bit,
    machine::{Code, Machine, Purpose, compile_node},
    plain::Plain,
};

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
        let compile = || task.compile(program, traced, 0);
        let kept = Shared::of(program)
            .map(|shared| shared.tasks[task.place(program, traced)].get_or_init(compile));
        Self::of(kept.map_or_else(compile, Arc::clone))
    }

    /// For an event whose arguments at the bits of `absent` are left out. Their defaults are then
    /// known beforehand, and whatever rests on them.
    pub fn without(program: &Program, event: usize, absent: u64) -> Self {
        let compile = || Task::Event(event).compile(program, false, absent);
        let Some(mut shapes) =
            Shared::of(program).and_then(|shared| shared.shapes[event].lock().ok())
        else {
            return Self::of(compile());
        };
        let known = shapes
            .iter()
            .find(|(own, _)| *own == absent)
            .map(|(_, code)| code.clone());
        if known.is_none() && shapes.len() == MOST_SHAPES {
            return Self::shared(program, Task::Event(event), false);
        }
        Self::of(known.unwrap_or_else(|| shapes.push_mut((absent, compile())).1.clone()))
    }

    fn of(code: Arc<Code>) -> Self {
        Self {
            machine: Machine::new(&code),
            code,
        }
    }
}

/// Past this many ways of leaving out an event's arguments, the rest share its general code.
const MOST_SHAPES: usize = 16;

/// An event's code, by the arguments that are left out.
type Shapes = Vec<(u64, Arc<Code>)>;

struct Shared {
    tasks: Vec<OnceLock<Arc<Code>>>,
    /// By event.
    shapes: Vec<Mutex<Shapes>>,
}

impl Shared {
    fn of(program: &Program) -> Option<&Self> {
        program.compiled.get_or_init(|| Self {
            tasks: vec![
                OnceLock::new();
                Task::Routine(program.routines.len(), 0).place(program, false)
            ],
            shapes: program.events.iter().map(|_| Mutex::default()).collect(),
        })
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

    fn compile(self, program: &Program, traced: bool, absent: u64) -> Arc<Code> {
        let input = |at: usize| {
            if absent & bit(at) == 0 {
                Place::Input(at).read()
            } else {
                ABSENT.into()
            }
        };
        let inputs = |count: usize| (0..count).map(input).collect();
        let node = match self {
            Self::Create => Node::Call(program.create, inputs(program.field_slots)),
            Self::Elapse(clock) => Node::Block(vec![
                Node::Call(program.clocks[clock].elapse, inputs(1)),
                Node::Call(program.open_windows, vec![]),
                Node::Call(program.clocks[clock].next, vec![]),
            ]),
            Self::Event(event) => {
                let (arguments, span) = (
                    inputs(program.events[event].params.len()),
                    program.events[event].span,
                );
                Node::Event(Box::new(EventCall {
                    event,
                    arguments,
                    attempt: Attempt::Must,
                    span,
                }))
            }
            Self::Routine(routine, arguments) => Node::Call(routine, inputs(arguments)),
        };
        let purpose = if traced {
            Purpose::Explain
        } else {
            Purpose::Often
        };
        Arc::new(compile_node(
            program,
            &Node::As(0, Box::new(node)),
            0,
            purpose,
        ))
    }
}

/// One game's machines, kept so that an event allocates nothing.
#[derive(Debug, Default)]
pub(crate) struct Runners {
    tasks: Vec<Option<Box<Runner>>>,
    /// By event.
    plain: Vec<Vec<Plain>>,
}

impl Runners {
    pub fn get(&mut self, program: &Program, task: Task, traced: bool) -> &mut Runner {
        let at = task.place(program, traced);
        if self.tasks.len() <= at {
            self.tasks.resize(at + 1, None);
        }
        self.tasks[at].get_or_insert_with(|| Box::new(Runner::shared(program, task, traced)))
    }

    #[inline]
    pub fn plain(&mut self, program: &Program, call: &Call) -> &mut Plain {
        let found = self
            .plain
            .get(call.event)
            .and_then(|all| all.iter().position(|plain| plain.absent == call.absent));
        let at = found.unwrap_or_else(|| self.add_plain(program, call));
        &mut self.plain[call.event][at]
    }

    #[cold]
    fn add_plain(&mut self, program: &Program, call: &Call) -> usize {
        self.plain.resize_with(program.events.len(), Vec::new);
        let shapes = &mut self.plain[call.event];
        shapes.truncate(2 * MOST_SHAPES);
        shapes.reserve_exact(1);
        shapes.push(Plain::new(program, call));
        shapes.len() - 1
    }
}

/// They hold nothing of the game between runs, so a copy that is kept for undo goes without.
impl Clone for Runners {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// The code of a scenario's repeated lines, since compiling a line takes far longer than playing it.
#[derive(Default)]
pub(crate) struct Lines {
    /// By the first line of each wording: its code, and the line that the code now points at.
    kept: FxHashMap<Span, (Runner, Span)>,
    ops: usize,
}

impl Lines {
    const MOST_OPS: usize = 2_000_000;

    pub fn take(&mut self, line: &Statement) -> Option<Runner> {
        let (mut runner, from) = self.kept.remove(&line.repeats?)?;
        self.ops -= runner.code.ops.len();
        for site in &mut Arc::make_mut(&mut runner.code).sites {
            site.span = site.span.moved(from, line.span);
            site.line = site.line.map(|own| own.moved(from, line.span));
        }
        Some(runner)
    }

    pub fn keep(&mut self, line: &Statement, runner: Runner) {
        if let Some(first) = line
            .repeats
            .filter(|_| self.ops + runner.code.ops.len() <= Self::MOST_OPS)
        {
            self.ops += runner.code.ops.len();
            self.kept.insert(first, (runner, line.span));
        }
    }
}
