//! Turns a scenario's tree of statements into steps.

use harm_dsl::{
    Scenario,
    ir::{CastChange, Node, Repeat, Span},
};

use super::{Block, Step, Steps};
use crate::reference::position::StepId;

impl<'a> Steps<'a> {
    pub fn of(scenario: &'a Scenario) -> Self {
        let script = scenario.script();
        let mut steps = Self {
            program: scenario.ruleset().program(),
            may_never_end: false,
            steps: vec![],
            blocks: vec![],
            characters: 0,
        };

        for statement in &script.statements {
            if let Some(CastChange::Join { .. }) = statement.change {
                steps.characters += 1;
            }
            let locals = statement.locals;
            steps.push(Step::Statement { locals });
            steps.add(&statement.node);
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

    /// The last loop that is inside no other is the one whose rounds a report tells.
    fn mark_last_loop(&mut self) {
        let begins_outermost =
            |step: &Step<'_>| matches!(step, Step::BeginLoop(repeat) if repeat.outermost);
        if let Some(begin) = self.steps.iter().rposition(begins_outermost)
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
