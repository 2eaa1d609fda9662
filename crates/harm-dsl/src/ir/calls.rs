//! What a node can come to, through all that it calls.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Node, Program, QuestionId, RoutineId};

/// More calls than one count as this many.
const SEVERAL: usize = 2;

impl Program {
    /// How often one run of `node` can call `routine`: 0, 1, or 2 for any more.
    pub(crate) fn most_calls(&self, node: &Node, routine: RoutineId) -> usize {
        CallCount::new(self, routine, Sheets::All).of_node(node)
    }

    /// The same, leaving out what is done on the sheets of other characters.
    pub(crate) fn most_own_calls(&self, node: &Node, routine: RoutineId) -> usize {
        CallCount::new(self, routine, Sheets::Own).of_node(node)
    }

    /// Whether there is any way for `node` to come to this roll or choice.
    pub fn can_ask(&self, node: &Node, question: QuestionId) -> bool {
        let mut seen = FxHashSet::default();
        let mut unvisited = vec![node];
        while let Some(node) = unvisited.pop() {
            let called = match node {
                Node::Roll(roll, _) if roll.question == Some(question) => return true,
                Node::Ask(ask) if ask.question == question => return true,
                Node::Call(routine, _) => Some(*routine),
                Node::Event(call) => Some(self.events[call.event].routine),
                _ => None,
            };
            if let Some(routine) = called.filter(|routine| seen.insert(*routine)) {
                unvisited.push(&self.routines[routine].body);
            }
            node.children(&mut |child| unvisited.push(child));
        }
        false
    }
}

/// The sheets on which a call counts.
#[derive(PartialEq)]
enum Sheets {
    All,
    Own,
}

struct CallCount<'a> {
    program: &'a Program,
    sheets: Sheets,
    /// What one call of each routine counts for.
    known: FxHashMap<RoutineId, usize>,
}

impl<'a> CallCount<'a> {
    fn new(program: &'a Program, routine: RoutineId, sheets: Sheets) -> Self {
        Self {
            program,
            sheets,
            known: FxHashMap::from_iter([(routine, 1)]),
        }
    }

    fn of_node(&mut self, node: &Node) -> usize {
        let count = match node {
            Node::If(arms, otherwise) => self.of_branches(arms, otherwise),
            Node::On(who, _) if self.sheets == Sheets::Own => self.of_node(who),
            Node::Loop(..) | Node::Turns(_) => self.of_children(node) * SEVERAL,
            Node::Call(routine, _) => self.of_children(node) + self.of_routine(*routine),
            _ => self.of_children(node),
        };
        count.min(SEVERAL)
    }

    /// Every condition up to the one that holds is tested, but only one arm is run.
    fn of_branches(&mut self, arms: &[(Node, Node)], otherwise: &Node) -> usize {
        let mut from_here_on = self.of_node(otherwise);
        for (condition, arm) in arms.iter().rev() {
            from_here_on = self.of_node(condition) + from_here_on.max(self.of_node(arm));
        }
        from_here_on
    }

    fn of_children(&mut self, node: &Node) -> usize {
        let mut count = 0;
        node.children(&mut |child| count += self.of_node(child));
        count
    }

    fn of_routine(&mut self, routine: RoutineId) -> usize {
        if let Some(count) = self.known.get(&routine) {
            return *count;
        }
        let count = self.of_node(&self.program.routines[routine].body);
        self.known.insert(routine, count);
        count
    }
}
