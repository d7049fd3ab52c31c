//! Opens doors on the way, so that the agent never has to stop at one.

use glam::Vec3;
use prowlkit_world::Name;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Sense;
use super::contract::prefixed;
use crate::DoorState;
use crate::mind::{Binder, Npc, Setup, Slot};

/// Opens the nearest door if the agent faces it and it is not locked.
///
/// Writes `NearDoor` (its position) and `NearDoorDistance`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DoorOpener {
    /// How near the door must be. Default 6 studs.
    pub radius: Option<f32>,
    /// How squarely it must be faced: the cosine of the angle to it, from -1 to 1. Default 0.3.
    pub facing: f32,
    /// Put before each key's name.
    pub prefix: Name,
}

impl Default for DoorOpener {
    fn default() -> Self {
        Self { radius: None, facing: 0.3, prefix: Name::default() }
    }
}

impl Sense for DoorOpener {
    const NAME: &'static str = "door_opener";
    type Bound = (f32, Slot<Vec3>, Slot<f32>);

    fn bind(&self, binder: &mut Binder<'_>) -> Self::Bound {
        binder.between("facing", self.facing, -1.0..=1.0);
        let radius = Setup::length(binder, "radius", self.radius, 6.0);
        (
            radius,
            prefixed(&self.prefix, "NearDoor", binder),
            prefixed(&self.prefix, "NearDoorDistance", binder),
        )
    }

    fn sense(&self, &(radius, near_door, distance): &Self::Bound, npc: &mut Npc<'_>) {
        let (feet, facing) = (npc.position(), npc.agent.facing());
        let offset = |position: Vec3| (position - feet).with_y(0.0);
        let nearest = npc.doors().nearest(feet, radius);
        let faced =
            nearest.filter(|door| offset(door.position).normalize_or(facing).dot(facing) >= self.facing);
        npc.put(near_door, faced.map(|door| door.position));
        npc.set(distance, faced.map_or(f32::INFINITY, |door| offset(door.position).length()));
        if let Some(door) = faced.filter(|door| door.state == DoorState::Closed) {
            npc.open_door(door.solid);
        }
    }
}
