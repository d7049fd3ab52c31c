//! Wander and Search: random points around a centre.

use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;

use super::travel::Tour;
use crate::mind::{Action, Binder, BoundPlace, Ending, Npc, Npcs, Place, Seconds, Setup, Slot, Status};

const MAX_SEARCH_POINTS: f32 = 64.0;

/// Strolls between random points around a centre, without end.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Wander {
    /// The centre. Default: where the agent was spawned.
    pub around: Place,
    /// How far from it the points lie. Default 20 studs.
    pub radius: Option<f32>,
    /// The rest at each point. Default: 1 to 3 seconds.
    pub pause: Seconds,
    /// How fast it walks.
    pub speed: Option<f32>,
}

impl Default for Wander {
    fn default() -> Self {
        Self { around: Place::default(), radius: None, pause: Seconds::Between(1.0, 3.0), speed: None }
    }
}

impl Action<Npcs> for Wander {
    const NAME: &'static str = "wander";
    type Bound = (Tour, BoundPlace, f32);

    fn bind(&self, binder: &mut Binder<'_>) -> Self::Bound {
        let tour = Tour::bind(self.speed, self.pause.check("pause", binder), binder);
        (tour, self.around.bind("around", binder), Setup::length(binder, "radius", self.radius, 20.0))
    }

    fn start(&self, (tour, ..): &Self::Bound, npc: &mut Npc<'_>) {
        tour.restart(npc);
    }

    fn tick(&self, &(tour, around, radius): &Self::Bound, npc: &mut Npc<'_>) -> Status {
        tour.advance(npc, |npc| npc.navmesh().random_near(around.locate(npc)?, radius, npc.rng()));
        Status::Running
    }

    fn stop(&self, (tour, ..): &Self::Bound, npc: &mut Npc<'_>, _: Ending) {
        tour.pace.end(npc);
    }
}

/// Goes round a few random points near a place for a time, then succeeds. It fails if there is no floor
/// there.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Search {
    /// The centre, read once. Default, or if it is unset: where the agent stands.
    pub around: Option<Place>,
    /// How far from it the points lie. Default 12 studs.
    pub radius: Option<f32>,
    /// How many points there are. Default 3.
    pub points: u32,
    /// How long the search lasts. Default 15.
    pub seconds: Seconds,
    /// The rest at each point. Default 0.5.
    pub pause: Seconds,
    /// How fast it walks.
    pub speed: Option<f32>,
}

impl Default for Search {
    fn default() -> Self {
        Self { around: None, radius: None, points: 3, seconds: 15.0.into(), pause: 0.5.into(), speed: None }
    }
}

pub struct Sweep {
    tour: Tour,
    around: Option<BoundPlace>,
    radius: f32,
    points: Slot<Vec<Vec3>>,
    leg: Slot<usize>,
    end: Slot<f64>,
}

impl Action<Npcs> for Search {
    const NAME: &'static str = "search";
    type Bound = Sweep;

    fn bind(&self, binder: &mut Binder<'_>) -> Sweep {
        binder.between("points", self.points as f32, 1.0..=MAX_SEARCH_POINTS);
        self.seconds.check("seconds", binder);
        Sweep {
            tour: Tour::bind(self.speed, self.pause.check("pause", binder), binder),
            around: self.around.as_ref().map(|place| place.bind("around", binder)),
            radius: Setup::length(binder, "radius", self.radius, 12.0),
            points: binder.local("points"),
            leg: binder.local("leg"),
            end: binder.local("end"),
        }
    }

    fn start(&self, sweep: &Sweep, npc: &mut Npc<'_>) {
        let centre = sweep.around.and_then(|place| place.locate(npc)).unwrap_or(npc.position());
        let (mesh, seconds) = (npc.navmesh(), self.seconds.draw(npc.rng()));
        let points: Vec<_> =
            (0..self.points).filter_map(|_| mesh.random_near(centre, sweep.radius, npc.rng())).collect();
        npc.set(sweep.points, points);
        npc.set(sweep.leg, 0);
        npc.start_timer(sweep.end, seconds);
        sweep.tour.restart(npc);
    }

    fn tick(&self, sweep: &Sweep, npc: &mut Npc<'_>) -> Status {
        if npc.timer_done(sweep.end) {
            return Status::Success;
        }
        let goes_on = sweep.tour.advance(npc, |npc| {
            let leg = npc.get(sweep.leg)?.checked_rem(npc.board().list(sweep.points).count())?;
            npc.set(sweep.leg, leg + 1);
            npc.board().list(sweep.points).nth(leg)
        });
        if goes_on { Status::Running } else { Status::Failure }
    }

    fn stop(&self, sweep: &Sweep, npc: &mut Npc<'_>, _: Ending) {
        sweep.tour.pace.end(npc);
    }
}
