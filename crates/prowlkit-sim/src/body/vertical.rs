//! Moves a body up and down: floors, ceilings, gravity, trusses and water.

use glam::{Quat, Vec3};
use prowlkit_world::{Column, Hit, World};

use super::{Body, BodyState, Floor};

impl Body {
    pub(super) fn move_vertically(&mut self, world: &World, climb_speed: Option<f32>, dt: f32) {
        if let Some(speed) = climb_speed {
            self.leave_ground(BodyState::Climbing, 0.0);
            return self.travel(world, speed * dt);
        }
        let leaps = self.is_airborne() && self.velocity.y > 0.0;
        if !leaps && self.float(world, dt) {
            return;
        }
        if !self.is_airborne() {
            let step = self.config.step;
            match self.support(world, self.knee(), if self.is_grounded() { step } else { 0.0 }) {
                Some(hit) => return self.stand_on(world, &hit),
                None => self.leave_ground(BodyState::Falling, 0.0),
            }
        }
        // The mean of the two speeds is exact, so a jump is as high at any tick rate.
        let before = self.velocity.y;
        self.velocity.y -= self.config.gravity * dt;
        self.travel(world, (before + self.velocity.y) * 0.5 * dt);
    }

    /// Rises until a ceiling, or sinks until a floor.
    fn travel(&mut self, world: &World, rise: f32) {
        let knee = self.knee();
        if rise > 0.0 {
            let above_knee = self.config.height - knee;
            let ceiling = world.ceiling_above(self.position + Vec3::Y * knee, above_knee + rise);
            self.position.y += ceiling.map_or(rise, |hit| (hit.distance - above_knee).max(0.0));
            if ceiling.is_some() {
                self.velocity.y = 0.0;
            }
        } else if let Some(hit) = self.support(world, knee, -rise) {
            self.state = BodyState::Landed;
            self.stand_on(world, &hit);
        } else {
            self.position.y += rise;
        }
    }

    /// Keeps to the surface of any water at the feet, and says whether there is some.
    fn float(&mut self, world: &World, dt: f32) -> bool {
        let Some(level) = world.water_level(self.position - Vec3::Y * self.config.step * 0.5) else {
            return false;
        };
        if self.support(world, self.knee(), self.config.step).is_some_and(|hit| hit.position.y >= level) {
            if self.state == BodyState::Swimming {
                self.state = BodyState::Running;
            }
            return false;
        }
        self.leave_ground(BodyState::Swimming, 0.0);
        self.momentum = Vec3::ZERO;
        self.travel(world, (level - self.position.y).min(self.config.climb_speed * dt));
        true
    }

    /// The floor from `above` the feet to `below` them: under the centre, or else under the rim,
    /// which carries the body over cracks and lets it land on the edge of a ledge.
    fn support<'w>(&self, world: &'w World, above: f32, below: f32) -> Option<Hit<'w>> {
        let (top, depth) = (self.position + Vec3::Y * above, above + below);
        world.floor_below(top, depth).or_else(|| {
            let radius = self.config.radius * 0.9;
            let mut highest: Option<Hit> = None;
            world.for_each_contact(
                &Column { base: top - Vec3::Y * depth, height: depth, radius },
                |contact| {
                    let inside_edge = top - contact.normal * (radius * 1.05 - contact.depth);
                    // A steep face under the rim is a wall that the body slides down.
                    if let Some(hit) = world.floor_below(inside_edge, depth).filter(|hit| hit.normal.y > 0.5)
                        && highest.is_none_or(|best| hit.position.y > best.position.y)
                    {
                        highest = Some(hit);
                    }
                },
            );
            highest
        })
    }

    fn stand_on(&mut self, world: &World, hit: &Hit) {
        self.position.y = hit.position.y;
        self.momentum = Vec3::ZERO;
        if !self.is_grounded() {
            self.state = BodyState::Running;
        }
        let solid = hit.solid.and_then(|id| world.solid(id));
        let pose = solid.map_or((Vec3::ZERO, Quat::IDENTITY), |solid| (solid.position, solid.rotation));
        self.floor =
            Some(Floor { solid: hit.solid, material: hit.material.clone(), normal: hit.normal, pose });
    }
}
