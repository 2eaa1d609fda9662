//! One explored graph, solved: best play if it was asked for, and then where the chance goes.

use std::collections::BTreeMap;

use super::{
    advice::{Advice, Following},
    best::{Best, Layout, Rewards},
    chain::{Chain, Policy},
    costs::bytes,
    endings::{Ending, endings},
    flow::Flow,
    nodes::Node,
    objective::{Cuts, Objective},
};
use crate::{
    budget::{Budget, Spent},
    explore::{Graph, Kind, Model},
    report::{Method, Report, Tally},
    witness::FaultChance,
};

/// Play that has gone deep enough to be solved comes half as far with much less chance than this.
const SELDOM: f64 = 1e-3;
/// A way of playing that adds less than this to the chance of no end is not said to.
const SLIGHT: f64 = 1e-9;
/// Figures that differ by no more than this share differ only by rounding.
const ROUNDING: f64 = 1e-12;

pub(super) struct Solved {
    pub best_play: Option<BestPlay>,
    flow: Flow<f64>,
    /// The chance of each raw value of each of the code's outputs.
    outputs: Vec<BTreeMap<i64, f64>>,
}

pub(super) struct BestPlay {
    pub objective: Objective,
    pub best: Best,
    advice: Vec<String>,
    following: Following,
    /// Whether its mean would be the same, however good what lies past the explored depth.
    is_deep_enough: bool,
}

/// Whether two of best play's means are the same but for rounding.
pub(super) fn is_same_mean(a: f64, b: f64) -> bool {
    (a - b).abs() <= ROUNDING * a.abs().max(b.abs()).max(1.0)
}

impl Solved {
    /// Solves the graph, in the memory that the graph leaves of `budget`.
    pub fn of(
        model: &Model<'_>,
        graph: &Graph<f64>,
        objective: Option<Objective>,
        horizon: usize,
        budget: &mut Budget,
    ) -> Result<Self, Spent> {
        let solver = Solver {
            model,
            graph,
            horizon,
        };
        match objective {
            None => budget.beside(graph.size(), |left| solver.with_first_options(left)),
            Some(objective) => {
                let in_use = graph.size()
                    + graph.len() * bytes::BEST_PLAY_NODE
                    + graph.edge_count() * bytes::BEST_PLAY_EDGE;
                budget.beside(in_use, |left| solver.with_best_play(objective, left))
            }
        }
    }

    /// The chance of going past the depth that was explored.
    pub fn chance_of_a_cut(&self, graph: &Graph<f64>) -> f64 {
        let cuts = self.reached(graph, Kind::Cut);
        cuts.map(|node| self.flow.visits[node]).sum()
    }

    /// The op at which play stops short, and the chance of it, for each node where it can.
    pub fn faults(&self, graph: &Graph<f64>) -> Vec<FaultChance> {
        self.reached(graph, Kind::Fault)
            .map(|node| FaultChance {
                at: graph.place(node).at,
                chance: self.flow.visits[node],
            })
            .collect()
    }

    /// The nodes of this kind that play comes to.
    fn reached(&self, graph: &Graph<f64>, kind: Kind) -> impl Iterator<Item = Node> {
        let nodes = graph.nodes_of(kind);
        nodes.filter(|node| self.flow.visits[*node] > 0.0)
    }

    pub fn best_mean(&self) -> Option<f64> {
        self.best_play.as_ref().map(|play| play.best.mean())
    }

    /// False if some way of playing that goes past the explored depth might be better.
    pub fn is_deep_enough(&self) -> bool {
        let best_play = self.best_play.as_ref();
        best_play.is_none_or(|play| play.is_deep_enough)
    }

    /// Whether best play goes on for ever more often than could be helped. That happens only when
    /// each round is a gain, so that no way of ending is best.
    pub fn shuns_an_end(&self) -> bool {
        let best_play = self.best_play.as_ref();
        best_play.is_some_and(|play| play.best.risks.could_be_below(self.flow.never_ends))
    }

    pub fn report(
        &self,
        model: &Model<'_>,
        graph: &Graph<f64>,
        most_laps: u32,
        horizon: usize,
    ) -> Report {
        let tally = Tally {
            outputs: self.outputs.clone(),
            never_ends: self.flow.never_ends,
            rounds: self.flow.rounds.clone(),
            given_rounds: self.flow.given_rounds.clone(),
            by_round: self.flow.by_round.clone(),
            cut: self.chance_of_a_cut(graph),
        };
        let mut report = tally.report(model, Method::Exact, horizon);

        let remainder = self.remainder(graph);
        if remainder > 0.0 {
            // Among only the plays that meet a rare condition, what is missing is a larger share.
            let givens = report.measures.iter().filter_map(|measure| measure.given);
            let rarest = givens.filter(|given| *given > 0.0).fold(1.0, f64::min);
            report.remainder = Some((remainder / rarest).min(1.0));
        }
        if let Some(play) = &self.best_play {
            let mut lines = play.advice.clone();
            if !lines.is_empty() {
                let aim = &report.measures[play.objective.measure];
                lines.push(play.following.in_words(aim));
                report.mean_by_advice = play.following.mean(aim);
            }
            if !play.is_deep_enough {
                lines.push(format!(
                    "a way of playing that takes more than {most_laps} rounds was not looked at"
                ));
            }
            report.best_play = Some(lines);
        }
        report
    }

    /// The most chance that is unaccounted for: past a cut, past where an exploding die was cut
    /// off, or missed by iterating.
    fn remainder(&self, graph: &Graph<f64>) -> f64 {
        let exploded: f64 = graph
            .remainders
            .iter()
            .map(|cut_off| self.flow.visits[cut_off.node] * cut_off.chance)
            .sum();
        let mut remainder = self.chance_of_a_cut(graph) + exploded;
        if self.flow.error > ROUNDING {
            remainder += self.flow.error;
        }
        remainder
    }
}

struct Solver<'a> {
    model: &'a Model<'a>,
    graph: &'a Graph<f64>,
    horizon: usize,
}

impl Solver<'_> {
    fn with_first_options(&self, budget: &mut Budget) -> Result<Solved, Spent> {
        let flow = self.follow(None, budget)?;
        Ok(Solved {
            best_play: None,
            outputs: self.outputs(&flow, budget)?,
            flow,
        })
    }

    fn with_best_play(&self, objective: Objective, budget: &mut Budget) -> Result<Solved, Spent> {
        let layout = Layout::of(self.graph);
        let rewards = Rewards::of(self.model, self.graph, objective);
        let mut best = Best::find(self.model, &layout, objective, &rewards, budget)?;
        let is_deep_enough = match objective.cuts {
            Cuts::End => self.cuts_cannot_matter(&best, &layout, rewards, budget)?,
            Cuts::NeverEnd => false,
        };

        let mut flow = self.follow(Some(&best.policy), budget)?;
        // With a counter in the state, a tie can put things off until just before the cut, wherever
        // that is.
        let far_visits: f64 = self.graph.far_nodes().map(|node| flow.visits[node]).sum();
        if far_visits > SELDOM {
            best.hurry(&layout, budget)?;
            flow = self.follow(Some(&best.policy), budget)?;
        }
        drop(layout);

        // The odds that are reported are those of following the advice, which may break a tie in
        // its own way.
        let advice = Advice::of(self.model, self.graph, &best, &flow.visits, budget.bytes);
        if !advice.departures.is_empty() {
            for departure in &advice.departures {
                best.policy[departure.node] = departure.option;
            }
            flow = self.follow(Some(&best.policy), budget)?;
        }

        let mut following = Following::IsPerfect;
        if advice.may_be_wrong {
            let policy = advice.as_policy(self.model, self.graph, &best);
            // This is only an aside, so it is not charged, and its failure is not the report's.
            let outcome = self.following(&policy, objective, flow.never_ends, &mut budget.clone());
            following = outcome.unwrap_or(Following::Unknown);
        }

        Ok(Solved {
            best_play: Some(BestPlay {
                following,
                objective,
                best,
                advice: advice.lines,
                is_deep_enough,
            }),
            outputs: self.outputs(&flow, budget)?,
            flow,
        })
    }

    /// What comes of this policy. `least_risk` is perfect play's chance of no end.
    fn following(
        &self,
        policy: &Policy,
        objective: Objective,
        least_risk: f64,
        budget: &mut Budget,
    ) -> Result<Following, Spent> {
        let flow = self.follow(Some(policy), budget)?;
        let solved = Solved {
            best_play: None,
            outputs: self.outputs(&flow, budget)?,
            flow,
        };
        let risk = solved.flow.never_ends + solved.chance_of_a_cut(self.graph);
        if !solved.faults(self.graph).is_empty() {
            return Ok(Following::MayFail);
        }
        if risk > least_risk + SLIGHT {
            return Ok(Following::MayNotEnd(risk));
        }
        let report = solved.report(self.model, self.graph, 0, self.horizon);
        let aim = &report.measures[objective.measure];
        Ok(aim
            .mean
            .or(aim.mean_if_ends)
            .map_or(Following::Unknown, Following::Gives))
    }

    /// `best` was found with a cut worth less than any end. If its mean is the same with a cut
    /// worth more than any, then what really lies there makes no difference.
    fn cuts_cannot_matter(
        &self,
        best: &Best,
        layout: &Layout<'_>,
        rewards: Rewards,
        budget: &mut Budget,
    ) -> Result<bool, Spent> {
        if self.graph.nodes_of(Kind::Cut).next().is_none() {
            return Ok(true);
        }
        let hopeful_mean = best.mean_with(layout, &rewards.with_the_best_at_cuts(), budget)?;
        Ok(is_same_mean(hopeful_mean, best.mean()))
    }

    fn follow(&self, policy: Option<&Policy>, budget: &mut Budget) -> Result<Flow<f64>, Spent> {
        let graph = self.graph;
        Flow::through(self.model, Chain { graph, policy }, self.horizon, budget)
    }

    /// The chance of each raw value of each of the code's outputs.
    fn outputs(&self, flow: &Flow<f64>, budget: &Budget) -> Result<Vec<BTreeMap<i64, f64>>, Spent> {
        let mut chances = vec![BTreeMap::new(); self.model.code.outputs.len()];
        for Ending { node, outputs } in endings(self.model, self.graph) {
            let chance = flow.visits[node];
            if chance > 0.0 {
                for (of_output, value) in chances.iter_mut().zip(outputs) {
                    *of_output.entry(value).or_default() += chance;
                }
                let values: usize = chances.iter().map(BTreeMap::len).sum();
                budget.holds(values * bytes::MEASURED_VALUE)?;
            }
        }
        Ok(chances)
    }
}
