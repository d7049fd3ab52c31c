//! Remembers which polygon an agent stands on, so that asking the navmesh about it is cheap.

use glam::{Vec2, Vec3};
use prowlkit_nav::{NavMesh, Spot};

use crate::route::flat_distance;

/// The point of a segment that is nearest to `point`.
pub(crate) fn closest_on_segment(point: Vec2, from: Vec2, to: Vec2) -> Vec2 {
    let along = to - from;
    from + along * ((point - from).dot(along) / along.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
}

/// The spot where an agent was last found on its navmesh.
#[derive(Clone, Copy, Default)]
pub(crate) struct Footing(Option<Spot>);

impl Footing {
    /// The spot at `feet`, or the nearest one within the agent's radius.
    pub fn find(&mut self, navmesh: &NavMesh, feet: Vec3) -> Option<Spot> {
        if self.0.is_some_and(|spot| spot.position == feet) {
            return self.0;
        }
        let profile = navmesh.profile();
        let is_within = |spot: &Spot, reach: f32| {
            flat_distance(spot.position, feet) <= reach
                && (spot.position.y - feet.y).abs() < profile.height * 0.5
        };
        let slid =
            self.0.filter(|spot| is_within(spot, profile.radius * 4.0)).map(|spot| navmesh.slide(spot, feet));
        self.0 = slid.filter(|spot| is_within(spot, profile.radius * 0.1)).or_else(|| {
            navmesh.nearest_within(feet, profile.radius).filter(|spot| is_within(spot, profile.radius))
        });
        self.0
    }

    /// Slides from `feet` by `offset`, and stays there.
    pub fn advance(&mut self, navmesh: &NavMesh, feet: Vec3, offset: Vec3) -> Option<Vec3> {
        let spot = self.find(navmesh, feet)?;
        let moved = navmesh.slide(spot, spot.position + offset);
        self.0 = Some(moved);
        Some(moved.position)
    }
}
