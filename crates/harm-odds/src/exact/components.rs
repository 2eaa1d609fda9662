//! Orders nodes so that chance flows one way, with each cycle's nodes together.

/// Strongly connected components, with each before those that it leads to.
#[derive(Default)]
pub(super) struct Components {
    nodes: Vec<u32>,
    ends: Vec<usize>,
}

/// Marks for Tarjan's search, kept between searches so that a small one costs little.
pub(super) struct Search {
    /// `OUTSIDE`, `UNSEEN`, or the earliest node on the stack that each can reach.
    low: Vec<u32>,
}

const OUTSIDE: u32 = u32::MAX;
const UNSEEN: u32 = 0;

impl Search {
    pub fn new(nodes: usize) -> Self {
        Self {
            low: vec![OUTSIDE; nodes],
        }
    }

    /// The components among `nodes`. Edges that leave them are passed over.
    pub fn components<'a>(
        &mut self,
        nodes: &[u32],
        edges: impl Fn(u32) -> &'a [u32],
    ) -> Components {
        let (low, mut found, mut seen) = (&mut self.low, Components::default(), 0);
        nodes.iter().for_each(|node| low[*node as usize] = UNSEEN);
        // Each node on the path has its own number, and how many of its edges have been followed.
        let (mut path, mut stack): (Vec<(u32, u32, usize)>, Vec<u32>) = (vec![], vec![]);
        for &root in nodes {
            let mut next = Some(root).filter(|root| low[*root as usize] == UNSEEN);
            loop {
                if let Some(node) = next.take() {
                    seen += 1;
                    low[node as usize] = seen;
                    path.push((node, seen, 0));
                    stack.push(node);
                }
                let Some((node, number, followed)) = path.last_mut() else {
                    break;
                };
                for &to in &edges(*node)[*followed..] {
                    if low[to as usize] == UNSEEN {
                        next = Some(to);
                        break;
                    }
                    low[*node as usize] = low[*node as usize].min(low[to as usize]);
                    *followed += 1;
                }
                if next.is_none() {
                    if low[*node as usize] == *number {
                        let start = stack.iter().rposition(|other| other == node).unwrap_or(0);
                        stack[start..]
                            .iter()
                            .for_each(|done| low[*done as usize] = OUTSIDE);
                        // In the order that they were met, which keeps neighbours near in memory.
                        stack[start..].sort_unstable();
                        found.nodes.extend(stack.drain(start..));
                        found.ends.push(found.nodes.len());
                    }
                    path.pop();
                }
            }
        }
        found
    }
}

impl Components {
    /// From the first that play meets to the last.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[u32]> {
        (0..self.ends.len()).rev().map(|at| {
            &self.nodes[at.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[at]]
        })
    }
}
