//! Turns a scenario's tree of statements into steps.

use harm_dsl::{
    Scenario,
    ir::{CastChange, Node, Program, Repeat, Script, Span, Tells, Turns},
};

use super::{Block, Step, Steps};
use crate::reference::position::StepId;

impl<'a> Steps<'a> {
    pub fn of(scenario: &'a Scenario) -> Self {
        Self::of_script(scenario.ruleset().program(), scenario.script())
    }

    pub fn of_script(program: &'a Program, script: &'a Script) -> Self {
        let mut steps = Self {
            program,
            asked_why: script
                .measures
                .iter()
                .find(|measure| measure.tells == Tells::Cause),
            may_never_end: false,
            steps: vec![],
            blocks: vec![],
            fors: vec![],
        };

        for statement in &script.statements {
            let locals = statement.locals;
            steps.push(Step::Statement { locals });
            if let Some(change) = &statement.change {
                steps.push(Step::ChangeCast(change));
            }
            steps.add(&statement.node);
            if script.has_resets && matches!(statement.change, Some(CastChange::Join { .. })) {
                steps.push(Step::KeepAsMade);
            }
        }
        for measure in &script.measures {
            let locals = measure.value.locals;
            steps.push(Step::Statement { locals });
            steps.push(Step::Measure(&measure.value.node));
        }
        steps.mark_last_loop();
        steps
    }

    fn add(&mut self, node: &'a Node) {
        match node {
            Node::Block(nodes) => {
                for node in nodes {
                    self.add(node);
                }
            }
            Node::If(arms, otherwise) => self.add_if(arms, otherwise),
            Node::Repeat(repeat) => self.add_loop(repeat),
            Node::Line(body, _, line) if holds_a_line(body) => self.add_block(body, *line),
            Node::Turns(turns) if holds_a_line(node) => self.add_turns(turns),
            Node::Loop(body, _) if holds_a_line(body) => self.add_for(body),
            Node::Apart { inner, .. } if holds_a_line(inner) => self.add(inner),
            _ => self.push(Step::Do(node)),
        }
    }

    fn add_if(&mut self, arms: &'a [(Node, Node)], otherwise: &'a Node) {
        let Some(((condition, body), later_arms)) = arms.split_first() else {
            self.add(otherwise);
            return;
        };

        let test = self.leave_room();
        self.add(body);
        let jump_past_the_rest = self.leave_room();
        self.steps[test] = Step::If {
            condition,
            otherwise: self.end(),
        };
        self.add_if(later_arms, otherwise);
        self.steps[jump_past_the_rest] = Step::Jump(self.end());
    }

    fn add_loop(&mut self, repeat: &'a Repeat) {
        self.may_never_end |= repeat.count.is_none();

        let begin = self.end();
        self.push(Step::BeginLoop(repeat));
        let until = self.leave_room();
        let pass = self.leave_room();
        self.add(&repeat.body);
        self.push(Step::Jump(until));
        let end = self.end();
        self.push(Step::EndLoop { begin });

        self.steps[until] = Step::Until {
            condition: &repeat.until,
            end,
            is_last_loop: false,
        };
        self.steps[pass] = Step::Pass { repeat, begin, end };
    }

    /// A `for` over characters, in the order added.
    fn add_turns(&mut self, turns: &'a Turns) {
        self.push(Step::BeginTurns(turns));
        let next = self.leave_room();
        self.add(&turns.body);
        self.go_back_to(next);
        let end = self.end();
        self.steps[next] = Step::NextTurn { turns, end };
    }

    /// Any other `for`. It ends by a `Break`.
    fn add_for(&mut self, body: &'a Node) {
        let start = self.end();
        self.add(body);
        self.go_back_to(start);
    }

    /// Ends the `for` that starts at this step.
    fn go_back_to(&mut self, start: StepId) {
        self.push(Step::Jump(start));
        self.fors.push(start..self.end());
    }

    fn add_block(&mut self, body: &'a Node, line: Span) {
        // It is listed before the blocks that are inside it.
        let index = self.blocks.len();
        let start = self.end();
        self.add(body);
        let steps = start..self.end();
        self.blocks.insert(index, Block { line, steps });
    }

    fn push(&mut self, step: Step<'a>) {
        self.steps.push(step);
    }

    /// For a step whose target is not yet known.
    fn leave_room(&mut self) -> StepId {
        let room = self.end();
        self.push(Step::Jump(0));
        room
    }

    /// The last loop that is inside no other is the one whose rounds a report tells. Inside a
    /// `for`, it may stop more than once, and then none are told.
    fn mark_last_loop(&mut self) {
        let begins_outermost =
            |step: &Step<'_>| matches!(step, Step::BeginLoop(repeat) if repeat.outermost);
        if let Some(begin) = self.steps.iter().rposition(begins_outermost)
            && matches!(self.steps[begin], Step::BeginLoop(repeat) if !repeat.is_in_for)
            && let Step::Until { is_last_loop, .. } = &mut self.steps[begin + 1]
        {
            *is_last_loop = true;
        }
    }
}

fn holds_a_line(node: &Node) -> bool {
    let mut holds = matches!(node, Node::Line(..));
    node.children(&mut |child| holds |= holds_a_line(child));
    holds
}
