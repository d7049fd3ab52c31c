//! Keeps agents from overlapping.
//!
//! In one tick an agent may close at most half of the gap to each neighbour. The neighbour does the
//! same, so the two never meet, whatever else each decides.

use glam::Vec2;
use smallvec::SmallVec;

use super::neighbours::Neighbours;
use super::{CrowdRole, Situation, Stance};

/// The overlap that is let through rather than stop dead, as a share of the touching distance.
const GIVE: f32 = 0.03;
const PASSES: usize = 4;

/// Velocities whose part along `direction` is at most `limit`.
#[derive(Clone, Copy)]
pub(super) struct HalfPlane {
    pub direction: Vec2,
    pub limit: f32,
}

pub(super) type HalfPlanes = SmallVec<[HalfPlane; 16]>;

/// The velocity nearest to `velocity` that keeps clear of the neighbours, and parts any overlap.
pub(super) fn limit(velocity: Vec2, neighbours: &Neighbours, at: &mut Situation) -> Vec2 {
    let intent = &at.me.intent;
    if intent.role == CrowdRole::Fixed && intent.stance != Stance::Travelling {
        return velocity;
    }
    let (rate, speed) = (0.5 / at.dt, at.speed);
    let mut planes = HalfPlanes::new();
    // One that is deep inside another shares the squeeze with the rest, so that a heap spreads out.
    let squeeze = neighbours.iter().map(|other| other.gap + other.touching * GIVE).fold(0.0, f32::min) * 0.75;
    for other in neighbours.iter().filter(|other| other.gap * rate < speed) {
        // A graze is left alone, or a packed crowd would never come to rest.
        let overlap = (other.gap + other.touching * GIVE * 0.5).min(0.0);
        let gap = if other.gap < squeeze { overlap } else { other.gap - squeeze };
        planes.push(HalfPlane { direction: other.bearing, limit: (gap * rate).max(-0.5 * speed) });
    }
    if planes.iter().all(|plane| velocity.dot(plane.direction) <= plane.limit) {
        return velocity;
    }
    add_walls(&mut planes, speed * at.dt, at.dt, at);
    let velocity = project(velocity, &planes).clamp_length_max(speed);
    // Projection need not converge, but standing still is always allowed, so slowing down is safe.
    let share = neighbours.iter().fold(1.0_f32, |share, other| {
        let allowed = ((other.gap + other.touching * GIVE - squeeze) * rate).max(speed * 0.01);
        let closing = velocity.dot(other.bearing);
        if closing > allowed { share.min(allowed / closing) } else { share }
    });
    velocity * share
}

/// Adds the walls within `reach`, each of which may be reached in `seconds`.
pub(super) fn add_walls(planes: &mut HalfPlanes, reach: f32, seconds: f32, at: &mut Situation) {
    at.for_each_wall(reach, |wall| {
        let along = wall.to - wall.from;
        let is_abreast = wall.from.dot(along) <= 0.0 && wall.to.dot(along) >= 0.0;
        if is_abreast && wall.distance <= reach {
            planes.push(HalfPlane { direction: wall.outward, limit: wall.distance / seconds });
        }
    });
}

/// Brings `velocity` toward the nearest one that all of `planes` allow.
pub(super) fn project(mut velocity: Vec2, planes: &[HalfPlane]) -> Vec2 {
    for _ in 0..PASSES {
        for plane in planes {
            velocity -= plane.direction * (velocity.dot(plane.direction) - plane.limit).max(0.0);
        }
    }
    velocity
}
