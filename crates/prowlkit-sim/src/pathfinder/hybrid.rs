//! The pathfinder that uses a graph for the long way and another pathfinder up close.

use std::sync::Arc;

use prowlkit_nav::{Action, Graph};

use super::{GraphPathfinder, NoRoute, Pathfinder, Plan, PlanRequest};
use crate::route::{Step, flat_distance};

/// Plans near targets with a local pathfinder and far ones over a graph, and falls back on the other.
pub struct Hybrid {
    graph: GraphPathfinder,
    local: Box<dyn Pathfinder>,
    /// The flat distance within which the local pathfinder is tried first. Default 40 studs.
    pub local_radius: Option<f32>,
    /// Whether the legs onto and off the graph are planned locally. Default true.
    pub refine_ends: bool,
    /// Whether the graph is tried first at any distance. Default false.
    pub prefer_graph: bool,
}

/// How far a request has got.
enum Stage {
    LocalFirst,
    Graph(Option<NoRoute>),
    /// Refining the leg to the first of these steps, and then the leg to the last.
    Entry(Vec<Step>),
    Exit(Vec<Step>),
    LocalLast(NoRoute),
}

impl Hybrid {
    /// A hybrid of `graph` and `local`.
    pub fn new(graph: GraphPathfinder, local: impl Pathfinder) -> Self {
        Self { graph, local: Box::new(local), local_radius: None, refine_ends: true, prefer_graph: false }
    }

    /// Plans the leg to `steps[index]` locally, and puts its corners before that step, which keeps its
    /// label. Returns false while that is pending.
    fn refine(&self, request: &mut PlanRequest, steps: &mut Vec<Step>, index: usize) -> bool {
        let Some(step) = steps.get(index) else { return true };
        if step.travel() != Action::Walk || !(step.on_arrival || step.label.is_empty()) {
            return true;
        }
        let from = index.checked_sub(1).map_or(request.from, |before| steps[before].position);
        match request.leg(&*self.local, from, step.position) {
            Plan::Pending => return false,
            Plan::Failed(_) => {}
            Plan::Found(mut leg) => {
                // A last step with a label or an action of its own says something that the node does not.
                leg.steps.pop_if(|end| {
                    end.action == Action::Walk && request.agent.kind.handler(&end.label).is_none()
                });
                steps.splice(index..index, leg.steps);
            }
        }
        true
    }
}

impl Pathfinder for Hybrid {
    fn find_path(&self, request: &mut PlanRequest) -> Plan {
        let radius = self.local_radius.unwrap_or(40.0 * request.world().units().stud());
        let is_near = !self.prefer_graph && flat_distance(request.from, request.to) <= radius;
        let mut stage =
            request.resume().unwrap_or(if is_near { Stage::LocalFirst } else { Stage::Graph(None) });
        loop {
            stage = match stage {
                Stage::LocalFirst => match self.local.find_path(request) {
                    Plan::Pending => return request.suspend(Stage::LocalFirst),
                    Plan::Failed(reason) => Stage::Graph(Some(reason)),
                    found => return found,
                },
                Stage::Graph(local) => match (self.graph.find_path(request), local) {
                    (Plan::Found(plotted), _) if self.refine_ends => Stage::Entry(plotted.steps),
                    (Plan::Failed(graph), Some(local)) => {
                        return Plan::Failed(NoRoute::All(vec![local, graph]));
                    }
                    (Plan::Failed(graph), None) => Stage::LocalLast(graph),
                    (plan, _) => return plan,
                },
                Stage::Entry(mut steps) => {
                    let has_exit = steps.len() > 1;
                    match self.refine(request, &mut steps, 0) {
                        false => return request.suspend(Stage::Entry(steps)),
                        true if has_exit => Stage::Exit(steps),
                        true => return Plan::found(steps),
                    }
                }
                Stage::Exit(mut steps) => {
                    let last = steps.len() - 1;
                    let is_done = self.refine(request, &mut steps, last);
                    return if is_done { Plan::found(steps) } else { request.suspend(Stage::Exit(steps)) };
                }
                Stage::LocalLast(graph) => {
                    return match self.local.find_path(request) {
                        Plan::Pending => request.suspend(Stage::LocalLast(graph)),
                        Plan::Failed(local) => Plan::Failed(NoRoute::All(vec![graph, local])),
                        found => found,
                    };
                }
            };
        }
    }

    fn is_blocked(&self, request: &PlanRequest, step: &Step) -> bool {
        self.local.is_blocked(request, step)
    }

    fn graph(&self) -> Option<&Arc<Graph>> {
        self.graph.graph()
    }
}
