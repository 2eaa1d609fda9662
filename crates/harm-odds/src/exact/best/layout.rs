//! A graph's components, with every option open. They are found once, for all the passes.

use super::{cycle::Cycle, sources::Sources};
use crate::{
    exact::{
        components::{ComponentFinder, Components, is_cycle},
        nodes::Node,
    },
    explore::Graph,
};

pub(in crate::exact) struct Layout<'a> {
    pub(super) graph: &'a Graph<f64>,
    components: Components,
    sources: Sources,
}

impl<'a> Layout<'a> {
    pub fn of(graph: &'a Graph<f64>) -> Self {
        let nodes: Vec<Node> = graph.nodes().collect();
        let next = |node| graph.next(node);
        let components = ComponentFinder::new(graph).find(&nodes, next);

        let cycles = || components.iter().filter(|nodes| is_cycle(nodes, next));
        let sources = Sources::of(graph, cycles);
        Self {
            graph,
            components,
            sources,
        }
    }

    /// Each component, after all those that it leads to.
    pub(super) fn last_to_first(&self) -> impl Iterator<Item = &[Node]> {
        self.components.iter().rev()
    }

    /// `None` if the component is one node that does not lead to itself.
    pub(super) fn cycle<'b>(&'b self, component: &'b [Node]) -> Option<Cycle<'b>> {
        if is_cycle(component, |node| self.graph.next(node)) {
            Some(Cycle::new(self.graph, component, &self.sources))
        } else {
            None
        }
    }

    pub(super) fn cycles(&self) -> impl Iterator<Item = Cycle<'_>> {
        self.components.iter().filter_map(|nodes| self.cycle(nodes))
    }
}
