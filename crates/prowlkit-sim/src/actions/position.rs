//! Picks a position by scoring random points on the floor, and the actions that do so: TakePosition and Flee.

use std::f32::consts::PI;

use glam::Vec3;
use prowlkit_brain::{best, score};
use prowlkit_world::Filter;
use schemars::JsonSchema;
use serde::Deserialize;

use super::THREAT_KEYS;
use super::travel::{Pace, Tour, explained, travel};
use crate::knowledge::is_safe;
use crate::mind::{
    Action, Binder, BoundPlace, Consideration, Curve, Ending, Npc, Npcs, Place, Seconds, Setup, Slot, Status,
    Value,
};
use crate::senses::EYE_LEVEL;

const MAX_SAMPLES: f32 = 1024.0;

/// Something measured of a candidate position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// Its distance from the agent.
    Distance,
    /// Its distance from the threat.
    ThreatDistance,
    /// Its height above the threat.
    Height,
    /// 1 if the threat could not see the head of someone standing there, 0 if it could, and 0.5 on the edge.
    Hidden,
    /// From 1 right behind something that shields the body from the threat, to 0 two body heights from it.
    Cover,
    /// Its angle round the threat: 0 on the agent's side, 0.5 abeam and 1 on the far side.
    Flank,
    /// 1 if the way there leads straight away from the threat, to 0 straight at it.
    Away,
}

/// A ready-made set of considerations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Preference {
    /// Nearby, and close behind something.
    Cover,
    /// Round to the threat's side or back, with a view of it.
    Flank,
    /// Nearby, where the threat cannot see.
    OutOfSight,
    /// Far from the threat, and not past it.
    Escape,
}

impl Preference {
    /// Its considerations, for candidates within `radius`. Those that cast rays come last.
    pub fn considerations(self, radius: f32) -> Vec<Consideration<Measure>> {
        let of = Consideration::<Measure>::of;
        let nearby = of(Measure::Distance).between(0.0, radius * 2.0).inverted();
        match self {
            Self::Cover => vec![nearby, of(Measure::Cover)],
            Self::OutOfSight => vec![nearby, of(Measure::Hidden).curve(Curve::Threshold(1.0))],
            Self::Flank => vec![of(Measure::Flank).between(0.0, 0.5), nearby, of(Measure::Hidden).inverted()],
            Self::Escape => vec![
                of(Measure::ThreatDistance).between(0.0, radius * 3.0),
                of(Measure::Away).between(-0.1, 1.0).curve(Curve::Quadratic),
            ],
        }
    }
}

/// Scores random reachable points around the agent. Use it in actions of your own.
#[derive(Clone, Debug, PartialEq)]
pub struct PositionPicker {
    /// How far from the agent the points lie.
    pub radius: f32,
    /// How many are scored.
    pub samples: u32,
    /// Their score is the product of these.
    pub considerations: Vec<Consideration<Measure>>,
}

impl PositionPicker {
    /// The best position with regard to someone standing at `threat`, unless all score 0.
    pub fn pick(&self, threat: Vec3, npc: &mut Npc<'_>) -> Option<Vec3> {
        let (mesh, feet) = (npc.navmesh(), npc.position());
        let picked = best((0..self.samples).filter_map(|_| {
            let point =
                mesh.random_near(feet, self.radius, npc.rng()).filter(|it| !is_safe(npc.world(), *it))?;
            Some((point, score(&self.considerations, |measure| measure.of(point, threat, npc))))
        }));
        match picked {
            Some((point, score)) => {
                npc.note(format_args!("picked {}, scoring {score:.2}", Value::from(point)))
            }
            None => npc.note(format_args!("all {} positions scored 0", self.samples)),
        }
        picked.map(|(point, _)| point)
    }
}

impl Measure {
    fn of(self, point: Vec3, threat: Vec3, npc: &Npc<'_>) -> f32 {
        let (world, feet, height) = (npc.world(), npc.position(), npc.agent.height());
        let head = Vec3::Y * height * EYE_LEVEL;
        let eye = threat + head;
        // An agent halts short of its goal, so a point on the very edge of a shadow is no shelter.
        let sides = || {
            let across = (point - threat).cross(Vec3::Y).normalize_or_zero();
            [-1.0, 1.0].map(|side| point + across * side * npc.agent.kind().navigator().arrive_distance)
        };
        let cosine =
            |a: Vec3, b: Vec3| a.with_y(0.0).normalize_or_zero().dot(b.with_y(0.0).normalize_or_zero());
        match self {
            Self::Distance => point.distance(feet),
            Self::ThreatDistance => point.distance(threat),
            Self::Height => point.y - threat.y,
            Self::Flank => cosine(feet - threat, point - threat).clamp(-1.0, 1.0).acos() / PI,
            Self::Away => (1.0 + cosine(feet - threat, point - feet)) / 2.0,
            Self::Hidden => {
                let is_hidden = |side: Vec3| !world.line_of_sight(eye, side + head, Filter::COLLIDING);
                sides().into_iter().map(|side| f32::from(is_hidden(side)) / 2.0).sum()
            }
            Self::Cover => {
                let shelter = |side: Vec3| {
                    let (waist, reach) = (side + Vec3::Y * height / 2.0, height * 2.0);
                    let shield =
                        world.raycast(waist, (eye - waist).clamp_length_max(reach), Filter::COLLIDING);
                    shield.map_or(0.0, |hit| 1.0 - hit.distance / reach)
                };
                sides().into_iter().map(shelter).fold(1.0, f32::min)
            }
        }
    }
}

/// Picks the best position with regard to a threat, and goes there. It fails if every position scores 0.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TakePosition {
    /// What the position is measured against, read once. Default: `SeenPosition` or `NearestTarget`.
    pub threat: Option<Place>,
    /// A ready-made set of considerations. Default: cover, unless `considerations` are given.
    pub prefer: Option<Preference>,
    /// Considerations of your own, which multiply with those of `prefer`.
    pub considerations: Vec<Consideration<Measure>>,
    /// How far from the agent it looks. Default 30 studs.
    pub radius: Option<f32>,
    /// How many positions are scored. Default 48.
    pub samples: u32,
    /// How fast it goes.
    pub speed: Option<f32>,
}

impl Default for TakePosition {
    fn default() -> Self {
        Self {
            threat: None,
            prefer: None,
            considerations: Vec::new(),
            radius: None,
            samples: 48,
            speed: None,
        }
    }
}

pub struct Move {
    threat: BoundPlace,
    picker: PositionPicker,
    pace: Pace,
    goal: Slot<Vec3>,
}

impl Action<Npcs> for TakePosition {
    const NAME: &'static str = "take_position";
    type Bound = Move;

    fn bind(&self, binder: &mut Binder<'_>) -> Move {
        binder.between("samples", self.samples as f32, 1.0..=MAX_SAMPLES);
        let radius = Setup::length(binder, "radius", self.radius, 30.0);
        let mut considerations =
            binder.each("considerations", &self.considerations, |it, binder| it.bind(it.input, binder));
        let prefer = self.prefer.or(considerations.is_empty().then_some(Preference::Cover));
        considerations.extend(prefer.into_iter().flat_map(|preference| preference.considerations(radius)));
        Move {
            threat: Place::bind_or(self.threat.as_ref(), THREAT_KEYS, "threat", binder),
            picker: PositionPicker { radius, samples: self.samples, considerations },
            pace: Pace::bind(self.speed, binder),
            goal: binder.local("goal"),
        }
    }

    fn start(&self, bound: &Move, npc: &mut Npc<'_>) {
        let goal = bound.threat.locate(npc).and_then(|threat| bound.picker.pick(threat, npc));
        npc.put(bound.goal, goal);
        bound.pace.begin(npc);
    }

    fn tick(&self, bound: &Move, npc: &mut Npc<'_>) -> Status {
        npc.get(bound.goal).map_or(Status::Failure, |goal| explained(travel(goal, npc), npc))
    }

    fn stop(&self, bound: &Move, npc: &mut Npc<'_>, _: Ending) {
        bound.pace.end(npc);
    }
}

/// Runs from a threat, and succeeds once far enough from where it was last known to be. It fails if there
/// is no threat to begin with, or no floor to run to.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Flee {
    /// What to run from. Default: `SeenPosition`, `NearestTarget`, `LastKnownPosition` or `HeardPosition`.
    pub from: Option<Place>,
    /// How far is far enough. Default 50 studs.
    pub distance: Option<f32>,
    /// How fast it runs.
    pub speed: Option<f32>,
}

pub struct Flight {
    from: BoundPlace,
    distance: f32,
    picker: PositionPicker,
    tour: Tour,
    threat: Slot<Vec3>,
}

impl Action<Npcs> for Flee {
    const NAME: &'static str = "flee";
    type Bound = Flight;

    fn bind(&self, binder: &mut Binder<'_>) -> Flight {
        let radius = Setup::length(binder, "radius", None, 40.0);
        Flight {
            from: Place::bind_or(self.from.as_ref(), THREAT_KEYS, "from", binder),
            distance: Setup::length(binder, "distance", self.distance, 50.0),
            picker: PositionPicker {
                radius,
                samples: 16,
                considerations: Preference::Escape.considerations(radius),
            },
            tour: Tour::bind(self.speed, Seconds::default(), binder),
            threat: binder.local("threat"),
        }
    }

    fn start(&self, flight: &Flight, npc: &mut Npc<'_>) {
        npc.put(flight.threat, flight.from.locate(npc));
        flight.tour.restart(npc);
    }

    fn tick(&self, flight: &Flight, npc: &mut Npc<'_>) -> Status {
        let Some(threat) = flight.from.locate(npc).or(npc.get(flight.threat)) else { return Status::Failure };
        let (feet, before) = (npc.position(), npc.get(flight.threat));
        npc.set(flight.threat, threat);
        if feet.distance(threat) >= flight.distance {
            return Status::Success;
        }
        // A threat that has moved to cut the agent off calls for another way out.
        let is_cut_off = |goal: Vec3| goal.distance(threat) < goal.distance(feet);
        if before != Some(threat) && npc.get(flight.tour.goal).is_some_and(is_cut_off) {
            npc.clear(flight.tour.goal);
        }
        if flight.tour.advance(npc, |npc| flight.picker.pick(threat, npc)) {
            Status::Running
        } else {
            Status::Failure
        }
    }

    fn stop(&self, flight: &Flight, npc: &mut Npc<'_>, _: Ending) {
        flight.tour.pace.end(npc);
    }
}
