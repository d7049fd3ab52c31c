//! Decides when an agent is as near to its goal as those already there allow.
//!
//! If touching any of them were enough, a horde would stop in long threads. So an agent goes on round
//! the gathering until it is about as near as their number permits, or is getting nowhere.

use glam::Vec3;

use super::neighbours::{Hold, Neighbour, Neighbours, hold};
use super::{SURVEY_INTERVAL, Situation, Stance};
use crate::route::flat_distance;

/// How far out a gathering of one reaches, in radii. It grows as the root of their number.
const SPREAD: f32 = 1.5;
/// Seconds without getting nearer after which an agent stays where it is, as in a corridor.
const PATIENCE: f32 = 1.5;

#[derive(Debug, Default)]
pub(super) struct Gathering {
    is_near_enough: bool,
    /// The nearest that it has come beside the gathering, and for how long that has stood.
    nearest: Option<f32>,
    waited: f32,
}

impl Gathering {
    /// Whether the agent walks up to `other`, instead of round it.
    pub fn joins(&self, other: &Neighbour) -> bool {
        other.hold == Hold::StandsOnIt || (other.hold == Hold::Gathered && self.is_near_enough)
    }

    /// The agent's goal, if it touches someone whom it joins there.
    pub fn taken_goal(&mut self, neighbours: &Neighbours, survey: bool, at: &Situation) -> Option<Vec3> {
        let goal = at.goal.filter(|_| at.me.intent.stance == Stance::Travelling);
        if survey {
            match goal.filter(|_| neighbours.iter().any(|other| other.hold == Hold::Gathered)) {
                Some(goal) => self.survey(goal, at),
                None => *self = Self::default(),
            }
        }
        goal.filter(|_| neighbours.iter().any(|other| self.joins(other) && other.gap < at.me.radius * 0.25))
    }

    fn survey(&mut self, goal: Vec3, at: &Situation) {
        let (distance, radius) = (flat_distance(at.feet, goal), at.me.radius);
        if self.nearest.is_none_or(|nearest| distance < nearest - radius) {
            (self.nearest, self.waited) = (Some(distance), 0.0);
        }
        self.waited += SURVEY_INTERVAL;
        let mut gathered = 0.0_f32;
        at.snapshot.for_each_near(goal, distance + radius, |other| {
            gathered += f32::from(hold(other, goal, radius, false) != Hold::None);
        });
        let patience = PATIENCE.max(8.0 * radius / at.speed);
        self.is_near_enough = distance <= radius * (3.0 + SPREAD * gathered.sqrt()) || self.waited > patience;
    }
}
