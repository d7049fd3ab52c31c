//! The pathfinder that tries others in turn.

use std::sync::Arc;

use prowlkit_nav::Graph;

use super::{NoRoute, Pathfinder, Plan, PlanRequest};
use crate::route::Step;

/// Gives the first route that one of its rungs finds, or else all their reasons.
#[derive(Default)]
pub struct Ladder {
    rungs: Vec<Box<dyn Pathfinder>>,
}

/// Why each rung so far failed.
#[derive(Default)]
struct Tried(Vec<NoRoute>);

impl Ladder {
    /// A ladder with no rungs.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a pathfinder, to be tried after those before it.
    pub fn rung(mut self, pathfinder: impl Pathfinder) -> Self {
        self.rungs.push(Box::new(pathfinder));
        self
    }
}

impl Pathfinder for Ladder {
    fn find_path(&self, request: &mut PlanRequest) -> Plan {
        let Tried(mut reasons) = request.resume().unwrap_or_default();
        while let Some(rung) = self.rungs.get(reasons.len()) {
            match rung.find_path(request) {
                Plan::Pending => return request.suspend(Tried(reasons)),
                Plan::Failed(reason) => reasons.push(reason),
                Plan::Found(plotted) => match plotted.checked() {
                    Ok(plotted) => return Plan::Found(plotted),
                    Err(reason) => reasons.push(reason),
                },
            }
        }
        if reasons.is_empty() {
            Plan::failed("the ladder has no rungs")
        } else {
            Plan::Failed(NoRoute::All(reasons))
        }
    }

    fn is_blocked(&self, request: &PlanRequest, step: &Step) -> bool {
        // A false alarm from a rung that did not make the route only costs a plan.
        self.rungs.iter().any(|rung| rung.is_blocked(request, step))
    }

    fn graph(&self) -> Option<&Arc<Graph>> {
        self.rungs.iter().find_map(|rung| rung.graph())
    }
}
