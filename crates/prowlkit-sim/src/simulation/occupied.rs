//! Puts fixed agents on the map once they block somebody, and takes them off when they move.

use glam::Vec3;
use prowlkit_world::Region;

use super::Simulation;
use crate::crowd::{CrowdRole, Stance};

/// The label of the floor around a fixed agent that has blocked another.
pub(crate) const OCCUPIED: &str = "Occupied";

impl Simulation {
    /// Labels the floor that an agent of `radius`, stuck at `position`, cannot use for fixed agents.
    pub(crate) fn map_fixed_agents(&mut self, position: Vec3, radius: f32) {
        let scene = &mut self.scene;
        scene.snapshot.for_each_near(position, (radius + scene.snapshot.widest) * 4.0, |other| {
            let stands = other.intent.role == CrowdRole::Fixed && other.intent.stance != Stance::Travelling;
            if !stands || self.occupied.iter().any(|&(id, ..)| id == other.id) {
                return;
            }
            let half = Vec3::splat(other.radius + radius).with_y(other.height * 0.5);
            let region =
                Region::block(OCCUPIED, other.position - half, other.position + half).label(OCCUPIED);
            if let Ok(region) = scene.world.add_region(region) {
                self.occupied.push((other.id, region, other.position));
            }
        });
        scene.has_occupied_floor = !self.occupied.is_empty();
    }

    pub(super) fn unmap_moved_agents(&mut self) {
        let scene = &mut self.scene;
        self.occupied.retain(|&(id, region, position)| {
            let stays =
                scene.snapshot.get(id).is_some_and(|now| now.position.distance(position) < now.radius);
            if !stays {
                scene.world.remove_region(region);
            }
            stays
        });
        scene.has_occupied_floor = !self.occupied.is_empty();
    }
}
