//! The mover for things that hover or drive: it goes the way that it points, and turns gradually.

use glam::{Vec2, Vec3, Vec3Swizzles};
use prowlkit_world::Units;

use super::gliding::OnNavmesh;
use super::stock::Locomotion;
use super::{MoveContext, Reports};
use crate::route::flat_distance;

/// The share of its speed at which a vehicle passes a step.
const CORNER_PACE: f32 = 0.4;

/// How a vehicle handles. Defaults are given in studs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VehicleConfig {
    /// Height above the floor. Default 0, which drives.
    pub hover: f32,
    /// How fast it gains speed, and sheds it before a bend, in units a second squared. Default 30.
    pub acceleration: f32,
    /// How fast it turns, in radians a second. Default 3.
    pub turn_rate: f32,
}

impl VehicleConfig {
    /// A small cart.
    pub fn new(units: Units) -> Self {
        Self { hover: 0.0, acceleration: 30.0 * units.stud(), turn_rate: 3.0 }
    }
}

pub(super) struct Vehicle {
    config: VehicleConfig,
    chassis: OnNavmesh,
    heading: Vec2,
    speed: f32,
}

impl Vehicle {
    pub fn new(config: VehicleConfig, feet: Vec3) -> Self {
        Self { config, chassis: OnNavmesh::new(feet), heading: Vec2::NEG_Y, speed: 0.0 }
    }
}

impl Locomotion for Vehicle {
    const REACH: f32 = 0.5;

    fn feet(&self) -> Vec3 {
        self.chassis.feet()
    }

    fn place(&mut self, feet: Vec3) {
        self.chassis.place(feet);
    }

    fn walk(&mut self, velocity: Vec3, step: Option<Vec3>, cx: &mut MoveContext, reports: &mut Reports) {
        let VehicleConfig { acceleration, turn_rate, .. } = self.config;
        let wish = velocity.xz();
        if let Some(direction) = wish.try_normalize() {
            self.heading = self.heading.rotate_towards(direction, turn_rate * cx.dt).normalize();
        }
        let mut limit = wish.dot(self.heading).max(0.0);
        if let Some(step) = step {
            let distance = flat_distance(self.feet(), step);
            let braking = ((cx.speed * CORNER_PACE).powi(2) + 2.0 * acceleration * distance).sqrt();
            // Any faster and the step would lie inside its turning circle, to be circled for ever.
            let sideways = wish.normalize_or_zero().perp_dot(self.heading).abs();
            limit = limit.min(braking).min(turn_rate * distance / (2.0 * sideways));
        }
        self.speed = (self.speed + acceleration * cx.dt).min(limit);
        let forward = self.heading * self.speed;
        self.chassis.walk(Vec3::new(forward.x, 0.0, forward.y), step, cx, reports);
    }

    fn clearance(&self) -> f32 {
        self.config.hover
    }

    fn facing(&self) -> Option<Vec3> {
        Some(Vec3::new(self.heading.x, 0.0, self.heading.y))
    }
}
