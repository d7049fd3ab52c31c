//! Surroundings: a level ring of rays.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use prowlkit_world::{Filter, Name};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Sense;
use super::contract::prefixed;
use crate::mind::{Binder, Npc, Setup, Slot};

const MAX_RAYS: f32 = 360.0;

/// Finds the nearest obstacle and the most open direction. The way that the agent faces wins ties.
///
/// Writes `ObstacleDistance`, `ObstacleDirection`, `OpenDirection` and `OpenDistance`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Surroundings {
    /// How many rays make the ring. Default 8.
    pub rays: u32,
    /// How long they are. Default 12 studs.
    pub distance: Option<f32>,
    /// How far above the middle of the body they start.
    pub height: f32,
    /// Put before each key's name.
    pub prefix: Name,
}

impl Default for Surroundings {
    fn default() -> Self {
        Self { rays: 8, distance: None, height: 0.0, prefix: Name::default() }
    }
}

pub struct Ring {
    reach: f32,
    turn: Quat,
    obstacle_distance: Slot<f32>,
    obstacle_direction: Slot<Vec3>,
    open_direction: Slot<Vec3>,
    open_distance: Slot<f32>,
}

impl Sense for Surroundings {
    const NAME: &'static str = "surroundings";
    type Bound = Ring;

    fn bind(&self, binder: &mut Binder<'_>) -> Ring {
        binder.finite("height", self.height);
        Ring {
            reach: Setup::length(binder, "distance", self.distance, 12.0),
            turn: Quat::from_rotation_y(TAU / binder.between("rays", self.rays as f32, 1.0..=MAX_RAYS)),
            obstacle_distance: prefixed(&self.prefix, "ObstacleDistance", binder),
            obstacle_direction: prefixed(&self.prefix, "ObstacleDirection", binder),
            open_direction: prefixed(&self.prefix, "OpenDirection", binder),
            open_distance: prefixed(&self.prefix, "OpenDistance", binder),
        }
    }

    fn sense(&self, ring: &Ring, npc: &mut Npc<'_>) {
        let origin = npc.position() + Vec3::Y * (npc.agent.height() / 2.0 + self.height);
        let (world, mut direction) = (npc.world(), npc.agent.facing());
        let (mut nearest, mut most_open) = ((f32::INFINITY, None), (f32::NEG_INFINITY, direction));
        for _ in 0..self.rays {
            let hit = world.raycast(origin, direction * ring.reach, Filter::COLLIDING);
            let distance = hit.map_or(f32::INFINITY, |hit| hit.distance);
            if distance < nearest.0 {
                nearest = (distance, Some(direction));
            }
            if distance > most_open.0 {
                most_open = (distance, direction);
            }
            direction = ring.turn * direction;
        }
        npc.set(ring.obstacle_distance, nearest.0);
        npc.put(ring.obstacle_direction, nearest.1);
        npc.set(ring.open_distance, most_open.0.min(ring.reach));
        npc.set(ring.open_direction, most_open.1);
    }
}
