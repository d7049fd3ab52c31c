//! Explosions, which break joints and so kill. They throw nothing.

use glam::{Quat, Vec3};
use prowlkit_world::{Aabb, Filter, Shape};

use super::Binding::{Event, Kept};
use super::Members;
use crate::game::Game;
use crate::tree::Id;

/// How long a spent explosion stays in Workspace, in seconds.
const LIFETIME: f64 = 2.0;

const LARGEST_RADIUS: f32 = 100.0;

pub static API: &[Members] = &[(
    "Explosion",
    &[("BlastRadius", Kept), ("DestroyJointRadiusPercent", Kept), ("Hit", Event), ("Position", Kept)],
)];

impl Game {
    /// An Explosion has entered Workspace, and goes off in the next frame.
    pub fn arm_explosion(&mut self, id: Id) {
        self.after(0.0, id, |game, id| {
            if game[id].in_workspace {
                game.explode(id);
                game.after(LIFETIME, id, |game, id| game.reparent(id, None));
            }
        });
    }

    fn explode(&mut self, id: Id) {
        let (centre, radius) =
            (self.get::<Vec3>(id, "Position"), self.get::<f32>(id, "BlastRadius").min(LARGEST_RADIUS));
        let deadly = radius * self.get::<f32>(id, "DestroyJointRadiusPercent");
        self.sync_area(&Aabb::around(centre, Vec3::splat(radius)), &|_, _| true);
        for solid in self.world.overlap(&Shape::Ball { radius }, centre, Quat::IDENTITY, Filter::ALL) {
            let Some((part, solid)) = self.scene.part_of(solid).zip(self.world.solid(solid)) else {
                continue;
            };
            let is_deadly = solid.closest_point(centre).distance(centre) < deadly;
            self.fire(id, "Hit", &[part.into(), self.position(part).distance(centre).into()]);
            if is_deadly && self.rig_of(part).is_none_or(|humanoid| !self.is_shielded(humanoid)) {
                self.after_handlers(part, Self::break_joints);
            }
        }
    }
}
