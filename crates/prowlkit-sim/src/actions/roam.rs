//! The actions that tour what the level provides: Roam over interest points, GraphRoam over a graph.

use std::sync::Arc;

use glam::Vec3;
use prowlkit_brain::{best, score};
use prowlkit_nav::{Graph, GraphQuery, NodeId};
use prowlkit_world::Name;
use schemars::JsonSchema;
use serde::Deserialize;
use smallvec::SmallVec;

use super::travel::{BACK_OFF, Pace, Tour, travel};
use crate::knowledge::{Interest, InterestPoint};
use crate::mind::{Action, Binder, Consideration, Ending, Npc, Npcs, Seconds, Setup, Slot, Status};

/// Something measured of an interest point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PointMeasure {
    /// Its distance from the agent.
    Distance,
    /// Its strength.
    Strength,
    /// Its height above the agent.
    Height,
}

/// Visits the interest points that are strongest and nearest, claiming each so that no two agents make for
/// the same. It succeeds when its time or its points run out, and fails if there were none to begin with.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Roam {
    /// How far away a point may be. Default 120 studs.
    pub range: Option<f32>,
    /// Only points with one of these tags. Default: all.
    pub tags: Vec<Name>,
    /// The stay at each point. Default 1.
    pub linger: Seconds,
    /// The chance, for each choice, of ignoring how strong the points are.
    pub stray: f32,
    /// Seconds before it visits a point again. Default 30.
    pub revisit: f32,
    /// How long it roams. Default: until the points run out.
    pub seconds: Seconds,
    /// Further considerations, which multiply each point's score.
    pub considerations: Vec<Consideration<PointMeasure>>,
    /// How fast it walks.
    pub speed: Option<f32>,
}

impl Default for Roam {
    fn default() -> Self {
        Self {
            range: None,
            tags: Vec::new(),
            linger: 1.0.into(),
            stray: 0.0,
            revisit: 30.0,
            seconds: f32::INFINITY.into(),
            considerations: Vec::new(),
            speed: None,
        }
    }
}

pub struct Roaming {
    tour: Tour,
    range: f32,
    end: Slot<f64>,
    claimed: Slot<Name>,
    /// The points lately chosen, oldest first, and the time from which each may be chosen again.
    visited: Slot<Vec<usize>>,
    again: Slot<Vec<f64>>,
}

impl Roam {
    fn next_point(&self, roaming: &Roaming, npc: &mut Npc<'_>) -> Option<Vec3> {
        let visits = npc.board().list(roaming.visited).zip(npc.board().list(roaming.again));
        let mut recent: SmallVec<[_; 32]> = visits.filter(|(_, again)| !npc.has_reached(*again)).collect();
        let (feet, strays) = (npc.position(), npc.rng().f32() < self.stray);
        let interest = npc.resource::<Interest>()?;
        let points = interest.near(feet, roaming.range).map(|index| (index, &interest.points()[index]));
        let ((index, point), _) = best(points.filter_map(|(index, point)| {
            let nearness = 1.0 - feet.distance(point.position) / roaming.range;
            let is_open = nearness > 0.0
                && (self.tags.is_empty() || self.tags.iter().any(|tag| point.tags.contains(tag)))
                && !recent.iter().any(|(visited, _)| *visited == index)
                && !npc.is_taken(&point.name);
            let strength = if is_open && strays { 0.05 + 0.95 * npc.rng().f32() } else { point.strength() };
            is_open.then(|| ((index, point), strength * nearness * self.own_score(point, feet)))
        }))?;
        recent.push((index, npc.now() + f64::from(self.revisit)));
        npc.board_mut().set_list(roaming.visited, recent.iter().map(|(index, _)| *index));
        npc.board_mut().set_list(roaming.again, recent.iter().map(|(_, again)| *again));
        roaming.give_up(npc);
        npc.set(roaming.claimed, point.name.clone());
        npc.claim(&point.name);
        Some(point.position)
    }

    fn own_score(&self, point: &InterestPoint, feet: Vec3) -> f32 {
        score(&self.considerations, |measure| match measure {
            PointMeasure::Distance => feet.distance(point.position),
            PointMeasure::Strength => point.strength(),
            PointMeasure::Height => point.position.y - feet.y,
        })
    }
}

impl Roaming {
    fn give_up(&self, npc: &mut Npc<'_>) {
        if let Some(name) = npc.get(self.claimed) {
            npc.clear(self.claimed);
            npc.give_up(&name);
        }
    }
}

impl Action<Npcs> for Roam {
    const NAME: &'static str = "roam";
    type Bound = Roaming;

    fn bind(&self, binder: &mut Binder<'_>) -> Roaming {
        binder.between("stray", self.stray, 0.0..=1.0);
        binder.not_negative("revisit", self.revisit);
        binder.each("considerations", &self.considerations, |it, binder| it.bind((), binder));
        self.seconds.check("seconds", binder);
        Roaming {
            tour: Tour::bind(self.speed, self.linger.check("linger", binder), binder),
            range: Setup::length(binder, "range", self.range, 120.0),
            end: binder.local("end"),
            claimed: binder.local("claimed"),
            visited: binder.local("visited"),
            again: binder.local("again"),
        }
    }

    fn start(&self, roaming: &Roaming, npc: &mut Npc<'_>) {
        let seconds = self.seconds.draw(npc.rng());
        npc.start_timer(roaming.end, seconds);
        roaming.tour.restart(npc);
    }

    fn tick(&self, roaming: &Roaming, npc: &mut Npc<'_>) -> Status {
        // Another may have asked for the same point in the same tick, and won it.
        if npc.get(roaming.claimed).is_some_and(|name| npc.is_taken(&name)) {
            npc.clear(roaming.tour.goal);
        }
        if npc.timer_done(roaming.end) {
            Status::Success
        } else if roaming.tour.advance(npc, |npc| self.next_point(roaming, npc)) {
            Status::Running
        } else {
            npc.has(roaming.claimed).into()
        }
    }

    fn stop(&self, roaming: &Roaming, npc: &mut Npc<'_>, _: Ending) {
        roaming.give_up(npc);
        roaming.tour.pace.end(npc);
    }
}

/// Walks a waypoint graph from node to node, to one random node after another, without end. It takes up its
/// trip again after an interruption, and picks another node when a leg fails.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct GraphRoam {
    /// The graph. Default: that of the kind's pathfinder.
    #[serde(skip)]
    pub graph: Option<Arc<Graph>>,
    /// The rest at the end of each trip. Default: none.
    pub pause: Seconds,
    /// How fast it walks.
    pub speed: Option<f32>,
}

pub struct Trip {
    graph: Arc<Graph>,
    pace: Pace,
    /// The nodes' positions that are still to be reached, in order.
    route: Slot<Vec<Vec3>>,
    rest: Slot<f64>,
}

impl Trip {
    fn plan(&self, npc: &mut Npc<'_>) -> Option<Vec<Vec3>> {
        let query = GraphQuery { nearest_limit: f32::INFINITY, ..GraphQuery::default() };
        let (from, count) = (self.graph.nearest(npc.position(), &query)?, self.graph.len() as u32);
        let to = NodeId((from.0 + 1 + npc.rng().u32(..count.max(2) - 1)) % count);
        Some(self.graph.route(from, to, &query).ok()?.steps.iter().map(|step| step.position).collect())
    }
}

impl Action<Npcs> for GraphRoam {
    const NAME: &'static str = "graph_roam";
    type Bound = Trip;

    fn bind(&self, binder: &mut Binder<'_>) -> Trip {
        let graph = self.graph.clone().or_else(|| binder.setup().graph.clone()).unwrap_or_default();
        if graph.is_empty() {
            binder.fault("there is no graph to roam; give this kind a pathfinder that has one");
        }
        self.pause.check("pause", binder);
        Trip {
            graph,
            pace: Pace::bind(self.speed, binder),
            route: binder.local("route"),
            rest: binder.local("rest"),
        }
    }

    fn start(&self, trip: &Trip, npc: &mut Npc<'_>) {
        trip.pace.begin(npc);
    }

    fn tick(&self, trip: &Trip, npc: &mut Npc<'_>) -> Status {
        if !npc.has(trip.route) && npc.timer_done(trip.rest) {
            let route = trip.plan(npc);
            npc.put(trip.route, route);
        }
        // On reaching a node it makes for the next in the same tick, so as not to stand at each.
        while let Some(node) = { npc.board().list(trip.route).next() } {
            let (rest, route) = match travel(node, npc) {
                Status::Running => break,
                Status::Success => {
                    (self.pause.draw(npc.rng()), npc.board().list(trip.route).skip(1).collect())
                }
                Status::Failure => (BACK_OFF, Vec::new()),
            };
            npc.set(trip.route, route);
            npc.start_timer(trip.rest, rest);
        }
        Status::Running
    }

    fn stop(&self, trip: &Trip, npc: &mut Npc<'_>, _: Ending) {
        trip.pace.end(npc);
    }
}
