//! Conditions and branches. A condition becomes jumps, and is a number only where one is needed.

use harm_dsl::ir::{BinOp, Node};

use super::{
    compiler::{Compiler, Label},
    facts::Operand,
};

impl<'a> Compiler<'a> {
    /// Jumps if the node's truth is `when`.
    pub fn test(&mut self, node: &'a Node, when: bool, label: &mut Label) {
        if self.facts.is_none() || self.is_too_long() {
            return;
        }
        match node {
            Node::Not(inner) => self.test(inner, !when, label),
            Node::Block(nodes) if let Some((last, steps)) = nodes.split_last() => {
                self.steps(steps);
                self.test(last, when, label);
            }
            Node::Line(body, answers, span) => {
                self.in_line(answers, *span, |this| this.test(body, when, label))
            }
            Node::Call(routine, arguments) => {
                let arguments = self.values(arguments);
                self.in_routine(*routine, &arguments, |this, body| {
                    this.test(body, when, label)
                });
            }
            Node::On(who, inner) => {
                let who = self.value(who);
                self.test_on_character(who, inner, when, label);
            }
            // One false part decides `All`, and one true part decides `Any`.
            Node::All(parts) if when => self.jump_if_all(parts, true, label),
            Node::All(parts) => self.jump_if_any(parts, false, label),
            Node::Any(parts) if when => self.jump_if_any(parts, true, label),
            Node::Any(parts) => self.jump_if_all(parts, false, label),
            Node::Math(left, terms)
                if let [(op, right, _)] = &terms[..]
                    && let Some(opposite) = op.opposite() =>
            {
                let left = self.value(left);
                let right = self.value(right);
                let comparison = if when { *op } else { opposite };
                self.jump_if(comparison, left, right, label);
            }
            _ => {
                let value = self.value(node);
                self.test_value(value, when, label);
            }
        }
    }

    pub fn test_value(&mut self, value: Operand, when: bool, label: &mut Label) {
        let comparison = if when { BinOp::Ne } else { BinOp::Eq };
        self.jump_if(comparison, value, Operand::FALSE, label);
    }

    /// Jumps at the first part whose truth is `when`.
    fn jump_if_any(&mut self, parts: &'a [Node], when: bool, label: &mut Label) {
        for part in parts {
            self.test(part, when, label);
        }
    }

    /// Jumps if every part's truth is `when`, and looks no further than the first whose truth is
    /// not.
    fn jump_if_all(&mut self, parts: &'a [Node], when: bool, label: &mut Label) {
        let Some((last, others)) = parts.split_last() else {
            self.jump(label);
            return;
        };
        let mut ruled_out = Label::default();
        self.jump_if_any(others, !when, &mut ruled_out);
        self.test(last, when, label);
        self.place(ruled_out);
    }

    /// A condition as 1 or 0.
    pub fn truth(&mut self, node: &'a Node) -> Operand {
        let to = self.temp();
        let mut is_false = Label::default();
        let mut end = Label::default();
        self.test(node, false, &mut is_false);
        self.assign(to, Operand::TRUE);
        self.jump(&mut end);
        self.place(is_false);
        self.assign(to, Operand::FALSE);
        self.place(end);
        Operand::Reg(to)
    }

    /// An `If`, with `compile_body` for each arm's body and for `otherwise`.
    pub fn branch(
        &mut self,
        arms: &'a [(Node, Node)],
        otherwise: &'a Node,
        compile_body: impl Fn(&mut Self, &'a Node),
    ) {
        let mut end = Label::default();
        for (condition, body) in arms {
            let mut next_arm = Label::default();
            self.test(condition, false, &mut next_arm);
            compile_body(self, body);
            self.jump(&mut end);
            self.place(next_arm);
        }
        compile_body(self, otherwise);
        self.place(end);
    }
}
