//! Lets agents with one goal share the work of finding it.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::Search;
use super::ends::Ends;
use super::frontier::Step;
use crate::{Closures, Costs, NavMesh, Path, PathError, PathOptions};

/// The goals that are remembered at once.
const MOST_GOALS: usize = 64;

/// Remembers the routes found to recent goals. A later search for the same goal ends as soon as it meets
/// one of them, so a crowd pays for about one search. Everything is dropped when the navmesh changes.
///
/// Use one cache with one navmesh.
#[derive(Clone, Debug, Default)]
pub struct PathCache {
    revision: u64,
    /// The one used last is last.
    trees: Vec<Tree>,
}

/// The known routes to one polygon, at one set of prices.
#[derive(Clone, Debug)]
pub(super) struct Tree {
    goal: u32,
    costs: Costs,
    closures: Closures,
    /// The step to take from each polygon.
    onward: FxHashMap<u32, Step>,
}

impl Tree {
    pub fn passes(&self, polygon: u32) -> bool {
        self.onward.contains_key(&polygon)
    }

    /// Carries `steps` on to the goal if they end on a known route, and remembers them.
    pub fn complete(&mut self, ends: &Ends, steps: &mut Vec<Step>) {
        let mut polygon = steps.last().map_or(ends.start.polygon, |step| step.polygon);
        // Last first, and never replacing, so that each remembered step leads nearer the goal.
        for index in (0..steps.len()).rev() {
            let from = index.checked_sub(1).map_or(ends.start.polygon, |before| steps[before].polygon);
            if from != self.goal {
                self.onward.entry(from).or_insert(steps[index]);
            }
        }
        while let Some(&step) = self.onward.get(&polygon) {
            steps.push(step);
            polygon = step.polygon;
        }
    }
}

impl PathCache {
    /// As [`NavMesh::find_path`]. A path that joins an earlier one may be a little longer than the best.
    pub fn find_path(
        &mut self,
        mesh: &NavMesh,
        from: Vec3,
        to: Vec3,
        options: &PathOptions,
    ) -> Result<Path, PathError> {
        if std::mem::replace(&mut self.revision, mesh.revision()) != mesh.revision() {
            self.trees.clear();
        }
        let Some(goal) = mesh.snap(to, options).map(|spot| spot.polygon) else {
            return mesh.find_path(from, to, options);
        };
        let same = |tree: &Tree| {
            tree.goal == goal && tree.costs == options.costs && tree.closures == options.closures
        };
        let tree = match self.trees.iter().rposition(same) {
            Some(index) => self.trees.remove(index),
            None => Tree {
                goal,
                costs: options.costs.clone(),
                closures: options.closures.clone(),
                onward: FxHashMap::default(),
            },
        };
        if self.trees.len() == MOST_GOALS {
            self.trees.remove(0);
        }
        self.trees.push(tree);
        Search::new(from, to).finish(mesh, options, self.trees.last_mut())
    }
}
