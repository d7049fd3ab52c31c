//! The size and abilities that a navmesh is baked for.

use prowlkit_world::Units;
use serde::{Deserialize, Serialize};

/// The size and abilities of an agent. Lengths are in `units`.
///
/// Defaults are given as studs, then metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentProfile {
    /// The unit of length, which sets the defaults of queries.
    pub units: Units,
    /// Distance kept from walls. From a drop a smaller margin is kept. Default 2, 0.6.
    pub radius: f32,
    /// Headroom needed. Default 5, 2.
    pub height: f32,
    /// Highest rise that is walked. Default 1.25, 0.8.
    pub step: f32,
    /// Steepest slope that is walked, in degrees. Default 50, 45.
    pub slope: f32,
    /// Whether jumps and drops are planned. Default true.
    pub can_jump: bool,
    /// Highest rise that is jumped. The body must be able to jump a tenth higher. Default 6.5, 1.2.
    pub jump_height: f32,
    /// Deepest drop that is planned. Default 20, 4.
    pub drop: f32,
    /// Whether trusses are climbed. Default false.
    pub can_climb: bool,
    /// Speed over the ground, a second, which sets how far a jump carries. Default 16, 4.
    pub speed: f32,
    /// Downward acceleration. Default 196.2, 9.81.
    pub gravity: f32,
    /// How much wider than the agent a gap must be to be open at any angle. Paths keep the radius to within
    /// half of this. Doubling it bakes about three times as fast. Default 0.5, 0.14.
    pub precision: f32,
}

/// A setting of an [`AgentProfile`] that is out of range.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{field} is {value}, but must be from {least} to {most}")]
pub struct ProfileError {
    /// The field's name.
    pub field: &'static str,
    /// What it was set to.
    pub value: f32,
    /// The lowest value allowed.
    pub least: f32,
    /// The highest value allowed.
    pub most: f32,
}

impl AgentProfile {
    /// A person-sized agent in the given units.
    pub fn new(units: Units) -> Self {
        match units {
            Units::Studs => Self::studs(),
            Units::Metres => Self::metres(),
        }
    }

    /// Roblox's default agent.
    pub fn studs() -> Self {
        Self {
            units: Units::Studs,
            radius: 2.0,
            height: 5.0,
            step: 1.25,
            slope: 50.0,
            can_jump: true,
            jump_height: 6.5,
            drop: 20.0,
            can_climb: false,
            speed: 16.0,
            gravity: Units::Studs.gravity(),
            precision: 0.5,
        }
    }

    /// A person, in metres.
    pub fn metres() -> Self {
        Self {
            units: Units::Metres,
            radius: 0.6,
            height: 2.0,
            step: 0.8,
            slope: 45.0,
            jump_height: 1.2,
            drop: 4.0,
            speed: 4.0,
            gravity: Units::Metres.gravity(),
            precision: 0.14,
            ..Self::studs()
        }
    }

    /// How far across a jump carries when it lands `rise` higher, or `None` if that is too high.
    pub fn jump_reach(&self, rise: f32) -> Option<f32> {
        (rise <= self.jump_height)
            .then(|| self.speed * (self.fall_time(self.apex()) + self.fall_time(self.apex() - rise)))
    }

    /// The top of the body's jump.
    pub(crate) fn apex(&self) -> f32 {
        self.jump_height * 1.1
    }

    pub(crate) fn fall_time(&self, depth: f32) -> f32 {
        (2.0 * depth.max(0.0) / self.gravity).sqrt()
    }

    /// Finds the first setting that is out of range.
    pub fn validate(&self) -> Result<(), ProfileError> {
        let ranges = [
            ("radius", self.radius, 0.0, 1_000.0),
            ("height", self.height, 0.01, 10_000.0),
            ("step", self.step, 0.0, 10_000.0),
            ("slope", self.slope, 0.0, 89.0),
            ("jump_height", self.jump_height, 0.0, 10_000.0),
            ("drop", self.drop, 0.0, 100_000.0),
            ("speed", self.speed, 0.0, 100_000.0),
            ("gravity", self.gravity, 0.001, 100_000.0),
            ("precision", self.precision, 0.01, 100.0),
        ];
        for (field, value, least, most) in ranges {
            if !(least..=most).contains(&value) {
                return Err(ProfileError { field, value, least, most });
            }
        }
        Ok(())
    }
}
