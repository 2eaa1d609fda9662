//! A scenario as a numbered list of steps, so that plays that come to the same place can be added up.

use std::{collections::BTreeSet, ops::Range};

use harm_dsl::{
    Scenario,
    ir::{Addition, Node, Place, Program, ROUNDS, Repeat, Span, Statement},
};

use super::{
    interpreter::{Halt, Interpreter},
    world::{Sheet, World},
};

enum Step<'a> {
    Do(&'a Node),
    Measure(&'a Node),
    /// Goes to `target` if the condition has this truth.
    Branch {
        condition: &'a Node,
        truth: bool,
        target: usize,
        stops_last_loop: bool,
    },
    Jump(usize),
    /// Works out a loop's count.
    Begin(&'a Repeat),
    /// Begins a pass of the loop that starts at step `begin`, or goes to `end` if its count has run out.
    Pass {
        repeat: &'a Repeat,
        begin: usize,
        end: usize,
    },
    /// The loop that starts at this step is over.
    End(usize),
    /// A top-level statement starts, with this many locals.
    Statement(usize),
}

/// How far play has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    pub step: usize,
    pub rounds: i64,
    /// The rounds after which the last loop's `until` stopped it.
    pub stopped_at: Option<i64>,
}

/// What a step does to a position. It is kept apart from the world, so that a step that does not
/// read `rounds` need not be worked out again for each round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Advance {
    To(usize),
    ResetRounds,
    CountRound,
    StopLastLoop(usize),
}

impl Position {
    pub fn after(self, advance: Advance) -> Self {
        match advance {
            Advance::To(step) => Self { step, ..self },
            Advance::ResetRounds => Self {
                step: self.step + 1,
                rounds: 0,
                ..self
            },
            Advance::CountRound => Self {
                step: self.step + 1,
                rounds: self.rounds + 1,
                ..self
            },
            Advance::StopLastLoop(step) => Self {
                step,
                stopped_at: Some(self.rounds),
                ..self
            },
        }
    }
}

pub struct Steps<'a> {
    pub program: &'a Program,
    steps: Vec<Step<'a>>,
    /// The steps of each line that holds others, the outermost first.
    blocks: Vec<(Range<usize>, Span)>,
    characters: usize,
    /// Whether some loop has no count.
    pub may_never_end: bool,
}

impl<'a> Steps<'a> {
    pub fn of(scenario: &'a Scenario) -> Self {
        let script = scenario.script();
        let adds_character =
            |statement: &&Statement| matches!(statement.adds, Some(Addition::Character(_)));
        let mut steps = Self {
            program: scenario.ruleset().program(),
            steps: vec![],
            blocks: vec![],
            characters: script.statements.iter().filter(adds_character).count(),
            may_never_end: false,
        };
        for statement in &script.statements {
            steps.steps.push(Step::Statement(statement.locals));
            steps.add(&statement.node);
        }
        for measure in &script.measures {
            steps.steps.push(Step::Statement(measure.value.locals));
            steps.steps.push(Step::Measure(&measure.value.node));
        }
        steps.mark_last_loop();
        steps
    }

    /// Play is over when it comes to the step of this number.
    pub fn count(&self) -> usize {
        self.steps.len()
    }

    pub fn first_world(&self) -> World {
        let sheet = Sheet {
            slots: vec![0; self.program.slots],
            lists: vec![vec![]; self.program.lists.len()],
        };
        World {
            sheets: vec![sheet; self.characters],
            ..World::default()
        }
    }

    fn add(&mut self, node: &'a Node) {
        match node {
            Node::Block(nodes) => nodes.iter().for_each(|node| self.add(node)),
            Node::If(arms, otherwise) => self.add_arms(arms, otherwise),
            Node::Repeat(repeat) => self.add_loop(repeat),
            Node::Line(body, _, span) if holds_a_line(body) => {
                let block = self.blocks.len();
                self.blocks.push((self.count()..self.count(), *span));
                self.add(body);
                self.blocks[block].0.end = self.count();
            }
            _ => self.steps.push(Step::Do(node)),
        }
    }

    fn add_arms(&mut self, arms: &'a [(Node, Node)], otherwise: &'a Node) {
        let Some(((condition, body), later)) = arms.split_first() else {
            return self.add(otherwise);
        };
        let test = self.leave_room();
        self.add(body);
        let skip = self.leave_room();
        self.steps[test] = Step::Branch {
            condition,
            truth: false,
            target: self.count(),
            stops_last_loop: false,
        };
        self.add_arms(later, otherwise);
        self.steps[skip] = Step::Jump(self.count());
    }

    fn add_loop(&mut self, repeat: &'a Repeat) {
        self.may_never_end |= repeat.count.is_none();
        let begin = self.count();
        self.steps.push(Step::Begin(repeat));
        let test = self.leave_room();
        let pass = self.leave_room();
        self.add(&repeat.body);
        self.steps.push(Step::Jump(test));
        let end = self.count();
        self.steps.push(Step::End(begin));
        self.steps[test] = Step::Branch {
            condition: &repeat.until,
            truth: true,
            target: end,
            stops_last_loop: false,
        };
        self.steps[pass] = Step::Pass { repeat, begin, end };
    }

    /// For a step whose target is not yet known.
    fn leave_room(&mut self) -> usize {
        self.steps.push(Step::Jump(0));
        self.count() - 1
    }

    fn mark_last_loop(&mut self) {
        let begin = self
            .steps
            .iter()
            .rposition(|step| matches!(step, Step::Begin(repeat) if repeat.outermost));
        if let Some(Step::Branch {
            stops_last_loop, ..
        }) = begin.map(|begin| &mut self.steps[begin + 1])
        {
            *stops_last_loop = true;
        }
    }

    fn node(&self, step: usize) -> Option<&'a Node> {
        match self.steps[step] {
            Step::Do(node)
            | Step::Measure(node)
            | Step::Branch {
                condition: node, ..
            } => Some(node),
            Step::Begin(repeat) => repeat.count.as_ref(),
            _ => None,
        }
    }

    pub fn reads_rounds(&self, step: usize) -> bool {
        self.places(step)
            .iter()
            .any(|place| matches!(place, Place::Global(ROUNDS)))
    }

    /// The locals that no other step of its statement names. They are forgotten after it, so that worlds can be equal.
    pub fn own_locals(&self, step: usize) -> Vec<usize> {
        let starts = |at: &usize| matches!(self.steps[*at], Step::Statement(_));
        let first = (0..step).rfind(starts).unwrap_or(0);
        let last = (step..self.count()).find(starts).unwrap_or(self.count());
        let shared: BTreeSet<usize> = (first..last)
            .filter(|at| *at != step)
            .flat_map(|at| self.locals(at))
            .collect();
        self.locals(step)
            .filter(|local| !shared.contains(local))
            .collect()
    }

    fn locals(&self, step: usize) -> impl Iterator<Item = usize> {
        self.places(step).into_iter().filter_map(|place| {
            if let Place::Local(local) = place {
                Some(*local)
            } else {
                None
            }
        })
    }

    fn places(&self, step: usize) -> Vec<&'a Place> {
        let mut places = vec![];
        let mut waiting = Vec::from_iter(self.node(step));
        while let Some(node) = waiting.pop() {
            if let Node::Read(place) | Node::Write(place, _) = node {
                places.push(place);
            }
            node.children(&mut |child| waiting.push(child));
        }
        places
    }

    pub fn take<'b>(&self, step: usize, interpreter: &mut Interpreter<'b>) -> Result<Advance, Halt>
    where
        'a: 'b,
    {
        interpreter.line = self
            .blocks
            .iter()
            .rfind(|(steps, _)| steps.contains(&step))
            .map(|(_, line)| *line);
        let next = Advance::To(step + 1);
        Ok(match self.steps[step] {
            Step::Do(node) => interpreter.value(node).map(|_| next)?,
            Step::Measure(node) => {
                let value = interpreter.value(node)?;
                interpreter.world.measured.push(value);
                next
            }
            Step::Branch {
                condition,
                truth,
                target,
                stops_last_loop,
            } => {
                match (
                    (interpreter.value(condition)? != 0) == truth,
                    stops_last_loop,
                ) {
                    (true, true) => Advance::StopLastLoop(target),
                    (true, false) => Advance::To(target),
                    (false, _) => next,
                }
            }
            Step::Jump(target) => Advance::To(target),
            Step::Begin(repeat) => {
                if let Some(count) = &repeat.count {
                    let count = interpreter.value(count)?;
                    interpreter.world.passes_left.insert(step, count);
                }
                if repeat.outermost {
                    Advance::ResetRounds
                } else {
                    next
                }
            }
            Step::Pass { repeat, begin, end } => {
                match interpreter.world.passes_left.get_mut(&begin) {
                    Some(..=0) => return Ok(Advance::To(end)),
                    Some(left) => *left -= 1,
                    None => {}
                }
                if repeat.outermost {
                    Advance::CountRound
                } else {
                    next
                }
            }
            Step::End(begin) => {
                interpreter.world.passes_left.remove(&begin);
                next
            }
            Step::Statement(locals) => {
                interpreter.world.locals = vec![None; locals];
                next
            }
        })
    }
}

fn holds_a_line(node: &Node) -> bool {
    let mut holds = matches!(node, Node::Line(..));
    node.children(&mut |child| holds |= holds_a_line(child));
    holds
}
