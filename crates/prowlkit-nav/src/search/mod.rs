//! Finds paths.
//!
//! A search tries the cheapest means first: connectivity, then a straight line, then A*.

mod cache;
mod ends;
mod frontier;
mod funnel;
mod leg;
mod on_demand;
mod prices;
mod route;
mod sight;
mod watch;

use std::cell::RefCell;
use std::time::{Duration, Instant};

use glam::Vec3;

pub use cache::PathCache;
pub(crate) use prices::Prices;
pub use watch::{PathEvent, PathWatch};

use crate::{NavMesh, Path, PathError, PathOptions};
use cache::Tree;
use ends::Ends;
use frontier::{Frontier, Progress, Query, Step};
use route::{Route, Router};

/// A goal within this many tiles' widths gets a near search first.
const NEAR: f32 = 1.5;
/// The nodes after which a near search gives way to a far one.
const NEAR_NODES: u32 = 128;
/// Nodes expanded between looks at the clock.
const CLOCK_NODES: u32 = 256;
/// How many unused workspaces a thread keeps.
const MOST_SPARE: usize = 4;

/// The memory of a search, which later searches use again.
#[derive(Default)]
struct Workspace {
    frontier: Frontier,
    steps: Vec<Step>,
    leg: leg::Leg,
}

thread_local! {
    static SPARE: RefCell<Vec<Workspace>> = RefCell::default();
}

/// A search that can be spread over several ticks.
///
/// If the navmesh changes in between, it begins again.
pub struct Search {
    from: Vec3,
    to: Vec3,
    visited: u32,
    elapsed: Duration,
    attempt: Option<Attempt>,
    workspace: Workspace,
}

/// A search under way on one revision of the navmesh.
struct Attempt {
    revision: u64,
    ends: Ends,
    prices: Prices,
    /// The nodes left to a near search.
    near_nodes: Option<u32>,
    /// The cheapest route, and level prices, while a plainer route is sought that costs as good as the same.
    rival: Option<(Route, Prices)>,
}

impl NavMesh {
    /// The cheapest path from one point to another. Either may be a body's root, above its floor.
    pub fn find_path(&self, from: Vec3, to: Vec3, options: &PathOptions) -> Result<Path, PathError> {
        Search::new(from, to).finish(self, options, None)
    }
}

impl Search {
    /// A search that has done no work yet.
    pub fn new(from: Vec3, to: Vec3) -> Self {
        let workspace = SPARE.with_borrow_mut(Vec::pop).unwrap_or_default();
        Self { from, to, visited: 0, elapsed: Duration::ZERO, attempt: None, workspace }
    }

    /// Expands at most `nodes` more nodes. Returns `None` until there is an answer, which is the one that
    /// [`NavMesh::find_path`] gives. Pass the same navmesh and options each time.
    pub fn advance(
        &mut self,
        mesh: &NavMesh,
        options: &PathOptions,
        nodes: u32,
    ) -> Option<Result<Path, PathError>> {
        self.advance_sharing(mesh, options, nodes, None)
    }

    /// How many nodes it has expanded so far.
    pub fn visited(&self) -> u32 {
        self.visited
    }

    fn finish(
        &mut self,
        mesh: &NavMesh,
        options: &PathOptions,
        tree: Option<&mut Tree>,
    ) -> Result<Path, PathError> {
        self.advance_sharing(mesh, options, u32::MAX, tree)
            .unwrap_or(Err(PathError::OutOfBudget { visited: self.visited }))
    }

    fn advance_sharing(
        &mut self,
        mesh: &NavMesh,
        options: &PathOptions,
        nodes: u32,
        tree: Option<&mut Tree>,
    ) -> Option<Result<Path, PathError>> {
        let began = options.timeout.map(|_| Instant::now());
        let answer = self.work(mesh, options, nodes, began, tree);
        self.elapsed += began.map_or(Duration::ZERO, |began| began.elapsed());
        if answer.is_some() {
            self.attempt = None;
        }
        answer
    }

    fn work(
        &mut self,
        mesh: &NavMesh,
        options: &PathOptions,
        mut nodes: u32,
        began: Option<Instant>,
        mut tree: Option<&mut Tree>,
    ) -> Option<Result<Path, PathError>> {
        let Self { from, to, visited, elapsed, attempt, workspace } = self;
        let attempt = match attempt {
            Some(attempt) if attempt.revision == mesh.revision() => attempt,
            _ => {
                let prices = Prices::new(mesh, options);
                let ends = match Ends::new(mesh, *from, *to, options, &prices) {
                    Ok(ends) => ends,
                    Err(error) => return Some(Err(error)),
                };
                let attempt = attempt.insert(Attempt {
                    revision: mesh.revision(),
                    ends,
                    prices,
                    near_nodes: None,
                    rival: None,
                });
                if attempt.goes_straight(mesh, &mut workspace.steps) {
                    let route = attempt.route(mesh, options, workspace);
                    return Some(Ok(attempt.deliver(route, *to, *visited)));
                }
                attempt.begin(mesh, &mut workspace.frontier, true);
                attempt
            }
        };
        loop {
            let allowed = options.max_nodes.map_or(u32::MAX, |most| most.saturating_sub(*visited));
            let timed_out =
                began.zip(options.timeout).is_some_and(|(began, most)| *elapsed + began.elapsed() >= most);
            let between_looks = if began.is_some() { CLOCK_NODES } else { u32::MAX };
            let slice = nodes.min(allowed).min(between_looks).min(attempt.near_nodes.unwrap_or(u32::MAX));
            let mut left = if timed_out { 0 } else { slice };
            let granted = left;
            let progress = attempt.run(mesh, &mut workspace.frontier, tree.as_deref(), &mut left);
            let used = granted - left;
            (nodes, *visited) = (nodes - used, visited.saturating_add(used));
            attempt.near_nodes = attempt.near_nodes.map(|left| left - used);

            let error = match progress {
                Progress::Reached(visit) => {
                    workspace.frontier.trace(visit, &mut workspace.steps);
                    if let Some(tree) = tree
                        .as_deref_mut()
                        .filter(|_| attempt.rival.is_none() && attempt.ends.shortfall.is_none())
                    {
                        tree.complete(&attempt.ends, &mut workspace.steps);
                    }
                    match attempt.weigh(mesh, options, workspace) {
                        Some(route) => return Some(Ok(attempt.deliver(route, *to, *visited))),
                        None => continue,
                    }
                }
                Progress::Exhausted => attempt.ends.shortfall.clone().unwrap_or(PathError::Forbidden),
                Progress::Paused if timed_out => PathError::TimedOut { visited: *visited },
                Progress::Paused if used == allowed => PathError::OutOfBudget { visited: *visited },
                Progress::Paused if attempt.near_nodes == Some(0) => {
                    attempt.begin(mesh, &mut workspace.frontier, false);
                    continue;
                }
                Progress::Paused if nodes == 0 => return None,
                Progress::Paused => continue,
            };
            return Some(
                attempt
                    .give_up(mesh, options, workspace, error, *to)
                    .map(|route| attempt.deliver(route, *to, *visited)),
            );
        }
    }
}

impl Attempt {
    /// The prices that the frontier is searching by.
    fn searching_by(&self) -> &Prices {
        self.rival.as_ref().map_or(&self.prices, |(_, levelled)| levelled)
    }

    /// Whether the straight line crosses only the cheapest of everything, so that nothing can beat it.
    fn goes_straight(&self, mesh: &NavMesh, steps: &mut Vec<Step>) -> bool {
        let cheapest = |polygon| self.prices.of_polygon(&mesh.network, polygon) <= self.prices.least;
        steps.clear();
        cheapest(self.ends.start.polygon)
            && mesh.leads_straight(self.ends.start, self.ends.goal, |exit| {
                steps.push(Step { gate: exit.gate, polygon: exit.to });
                cheapest(exit.to)
            })
            && steps.last().is_none_or(|step| cheapest(step.polygon))
    }

    fn begin(&mut self, mesh: &NavMesh, frontier: &mut Frontier, try_near: bool) {
        let Ends { start, goal, .. } = self.ends;
        let near = try_near && start.position.distance(goal.position) <= NEAR * mesh.grid.tile_size();
        self.near_nodes = near.then_some(NEAR_NODES);
        frontier.begin(mesh, start, goal, near);
    }

    fn run(
        &self,
        mesh: &NavMesh,
        frontier: &mut Frontier,
        tree: Option<&Tree>,
        budget: &mut u32,
    ) -> Progress {
        let tree = tree.filter(|_| self.rival.is_none() && self.ends.shortfall.is_none());
        let known = |polygon| tree.is_some_and(|tree| tree.passes(polygon));
        let shortcuts = tree.map(|_| &known as &dyn Fn(u32) -> bool);
        frontier.run(&Query { mesh, prices: self.searching_by(), goal: self.ends.goal, shortcuts }, budget)
    }

    /// The route through the workspace's steps.
    fn route(&self, mesh: &NavMesh, options: &PathOptions, workspace: &mut Workspace) -> Route {
        let mut router = Router::new(mesh, options, self.searching_by(), &self.prices);
        if let Some(trapped_at) = self.ends.trapped_at {
            let mut steps = Vec::new();
            mesh.leads_straight(trapped_at, self.ends.start, |exit| {
                steps.push(Step { gate: exit.gate, polygon: exit.to });
                true
            });
            router.follow(&mut workspace.leg, trapped_at, &steps, self.ends.start.position);
        }
        router.follow(&mut workspace.leg, self.ends.start, &workspace.steps, self.ends.goal.position);
        router.finish()
    }

    /// The route to deliver, now that the goal is reached; or `None` if a second search has begun.
    ///
    /// Across very dear ground the least wobble of its border outweighs a long walk. So the plainest route
    /// is found too, and taken unless the cheapest beats it by more than that wobble.
    fn weigh(&mut self, mesh: &NavMesh, options: &PathOptions, workspace: &mut Workspace) -> Option<Route> {
        let route = self.route(mesh, options, workspace);
        match self.rival.take() {
            Some((cheapest, _)) if route.path.cost > cheapest.path.cost + cheapest.doubt / 2.0 => {
                Some(cheapest)
            }
            None if route.doubt > 4.0 * mesh.grid.cell * self.prices.least => {
                self.rival = Some((route, self.prices.levelled(&mesh.network)));
                self.begin(mesh, &mut workspace.frontier, true);
                None
            }
            _ => Some(route),
        }
    }

    /// What is left to deliver when the search stops short.
    fn give_up(
        &mut self,
        mesh: &NavMesh,
        options: &PathOptions,
        workspace: &mut Workspace,
        error: PathError,
        to: Vec3,
    ) -> Result<Route, PathError> {
        if let Some((cheapest, _)) = self.rival.take() {
            return Ok(cheapest);
        }
        if !options.partial {
            return Err(error);
        }
        let allowed = workspace
            .frontier
            .reached()
            .filter(|&(_, polygon)| self.prices.of_polygon(&mesh.network, polygon).is_finite());
        let ends = allowed.filter_map(|(visit, polygon)| {
            Some((visit, mesh.spot(polygon, mesh.polygon(polygon)?.nearest(to))))
        });
        let nearest = ends
            .min_by(|a, b| a.1.position.distance_squared(to).total_cmp(&b.1.position.distance_squared(to)));
        let (visit, goal) = nearest.ok_or_else(|| error.clone())?;
        (self.ends.goal, self.ends.shortfall) = (goal, Some(error));
        workspace.frontier.trace(visit, &mut workspace.steps);
        Ok(self.route(mesh, options, workspace))
    }

    fn deliver(&self, route: Route, to: Vec3, visited: u32) -> Path {
        Path {
            partial: self.ends.shortfall.clone(),
            goal_moved: self.ends.goal_moved(to),
            visited,
            ..route.path
        }
    }
}

impl Drop for Search {
    fn drop(&mut self) {
        // A thread that is ending has no use for it.
        let _ = SPARE.try_with(|spare| {
            let mut spare = spare.borrow_mut();
            if spare.len() < MOST_SPARE {
                spare.push(std::mem::take(&mut self.workspace));
            }
        });
    }
}

impl std::fmt::Debug for Search {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Search")
            .field("from", &self.from)
            .field("to", &self.to)
            .field("visited", &self.visited)
            .finish_non_exhaustive()
    }
}
