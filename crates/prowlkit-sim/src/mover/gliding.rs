//! The two movers without physics: one held by the navmesh, and one held by nothing.

use glam::Vec3;

use super::stock::Locomotion;
use super::{MoveContext, Reports};
use crate::route::flat_distance;

/// Slides over the navmesh.
pub(super) struct OnNavmesh {
    feet: Vec3,
    /// The navmesh's revision when it last moved. Standing still is free until that changes.
    settled: Option<u64>,
}

impl OnNavmesh {
    pub fn new(feet: Vec3) -> Self {
        Self { feet, settled: None }
    }
}

impl Locomotion for OnNavmesh {
    fn feet(&self) -> Vec3 {
        self.feet
    }

    fn place(&mut self, feet: Vec3) {
        *self = Self::new(feet);
    }

    fn walk(&mut self, velocity: Vec3, _: Option<Vec3>, cx: &mut MoveContext, _: &mut Reports) {
        let revision = Some(cx.navmesh.revision());
        if velocity == Vec3::ZERO && self.settled == revision {
            return;
        }
        self.settled = revision;
        let slid = cx.slide(self.feet, velocity * cx.dt);
        self.feet = slid.or_else(|| Some(cx.navmesh.nearest(self.feet)?.position)).unwrap_or(self.feet);
    }
}

/// Goes straight from step to step.
pub(super) struct Logical(pub Vec3);

impl Locomotion for Logical {
    fn feet(&self) -> Vec3 {
        self.0
    }

    fn place(&mut self, feet: Vec3) {
        self.0 = feet;
    }

    fn walk(&mut self, velocity: Vec3, step: Option<Vec3>, cx: &mut MoveContext, _: &mut Reports) {
        let stride = velocity * cx.dt;
        if let Some(step) = step {
            let distance = flat_distance(self.0, step);
            let share = if distance > stride.length() { stride.length() / distance } else { 1.0 };
            self.0.y += (step.y - self.0.y) * share;
        }
        self.0 += stride;
    }
}
