//! What a [`Body`](super::Body) is, what it is told, and what it reports.

use glam::Vec3;
use prowlkit_world::Units;

/// The size and abilities of a walking body. Defaults are given in studs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyConfig {
    /// Distance at which it meets walls. Default 1.
    pub radius: f32,
    /// From its feet to the top of its head. Default 5.
    pub height: f32,
    /// Highest rise that it walks over. Default 2.
    pub step: f32,
    /// Steepest floor that it does not slide down, in degrees. Default 89.
    pub slope: f32,
    /// Downward acceleration, in units a second squared. Default 196.2.
    pub gravity: f32,
    /// How high its feet get in a jump. Default 7.2.
    pub jump_height: f32,
    /// Speed up and down a truss, in units a second. Default 11.2.
    pub climb_speed: f32,
}

impl BodyConfig {
    /// A person's body.
    pub fn new(units: Units) -> Self {
        let (radius, height, step, jump_height, climb_speed) = match units {
            Units::Studs => (1.0, 5.0, 2.0, 7.2, 11.2),
            Units::Metres => (0.3, 2.0, 0.9, 1.4, 2.8),
        };
        Self { radius, height, step, slope: 89.0, gravity: units.gravity(), jump_height, climb_speed }
    }

    pub(crate) fn jump_speed(&self) -> f32 {
        (2.0 * self.gravity * self.jump_height).max(0.0).sqrt()
    }
}

/// What a body is asked to do for one step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    /// Direction times speed. Its height is ignored.
    pub velocity: Vec3,
    /// Whether to jump, if it is not in the air.
    pub jump: bool,
    /// What to do at a truss.
    pub climb: Climb,
}

/// What a body does at a climbable solid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Climb {
    /// Climbs it by walking into it.
    #[default]
    Up,
    /// Climbs down it instead of falling past it.
    Down,
    /// Treats it as a wall.
    Never,
}

/// What a body is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BodyState {
    /// On the ground, moving or not.
    Running,
    /// It left the ground in this step.
    Jumping,
    /// In the air, on the way up or down.
    Falling,
    /// It touched down in this step.
    Landed,
    /// On a truss.
    Climbing,
    /// At the surface of water, or rising to it.
    Swimming,
}
