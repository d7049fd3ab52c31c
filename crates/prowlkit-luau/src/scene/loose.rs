//! Moves unanchored parts that a script has added, thrown or driven. They fall and slide as boxes,
//! and never tumble or push each other. Parts that nothing disturbs stay where the place has them.

use std::collections::BTreeSet;

use glam::{Quat, Vec3};
use prowlkit_world::{Aabb, Filter, SolidId};

use super::movers::{DT, Drives};
use crate::data::{Frame, frame};
use crate::game::Game;
use crate::tree::Id;

/// How far a sliding box is kept from what it slides on, in studs.
const SKIN: f32 = 0.05;
const FRICTION: f32 = 0.3;

/// The most pieces into which a frame's travel is cut, so that fast parts touch what they pass.
const MOST_STRIDES: f32 = 8.0;

/// The most parts that fall at once. Each may be tested against all the others, so more are left at rest.
const MOST_AWAKE: usize = 500;

impl Game {
    /// Lets a part fall, if nothing holds it.
    pub fn wake(&mut self, part: Id) {
        if self[part].in_workspace && !self.get::<bool>(part, "Anchored") {
            self.scene.awake.insert(part);
        }
    }

    pub fn put_to_sleep(&mut self, part: Id) {
        self.scene.awake.remove(&part);
    }

    pub fn set_velocity(&mut self, part: Id, velocity: Vec3) {
        if velocity.is_finite() {
            let root = self.part(part).root;
            self.scene.parts[root].velocity = velocity;
            self.wake(root);
            self.rig_launched(root, velocity);
        }
    }

    pub(super) fn step_loose_parts(&mut self, drives: &Drives) {
        let awake = std::mem::take(&mut self.scene.awake).into_iter().map(|part| self.part(part).root);
        let awake: BTreeSet<Id> = awake.collect();
        let falling = awake.iter().filter(|&&root| self[root].in_workspace && !self.is_grounded(root));
        let roots: BTreeSet<Id> = falling.take(MOST_AWAKE).chain(drives.keys()).copied().collect();
        for root in roots {
            if self[root].in_workspace && !self.is_grounded(root) && !self.is_walked(root) {
                self.step_loose(
                    root,
                    drives.get(&root).map_or(&[], |movers| movers),
                    awake.contains(&root) || !drives.contains_key(&root),
                );
                if self.has_fallen(root) {
                    self.drop_from_world(&self.assembly(root));
                }
            }
        }
    }

    fn step_loose(&mut self, root: Id, movers: &[Id], is_awake: bool) {
        let (gravity, part) = (self.gravity(), self.part(root));
        let motion = self.drive(root, movers, part.velocity - Vec3::Y * gravity * DT);
        let spun = (part.spin != Vec3::ZERO)
            .then(|| Quat::from_scaled_axis(part.spin * DT) * frame::rotation(&part.frame));
        let rotation = motion.rotation.or(spun).filter(|rotation| rotation.is_finite());
        let mut frame =
            rotation.map_or(part.frame, |it| Frame::from_rotation_translation(it, part.frame.translation));
        let mut velocity = if is_awake || motion.is_pushed { motion.velocity } else { Vec3::ZERO };
        let strides = (velocity.length() * DT).ceil().clamp(1.0, MOST_STRIDES);
        let mut is_on_floor = false;
        for _ in 0..strides as u32 {
            is_on_floor |= self.slide(root, &mut frame, &mut velocity, DT / strides);
            if !frame.abs_diff_eq(self.part(root).frame, 1e-5) || is_awake {
                self.carry(root, super::sane(frame));
                self.detect_touches(root);
            }
        }
        if is_on_floor && !motion.is_pushed {
            velocity = velocity.move_towards(Vec3::ZERO, FRICTION * gravity.abs() * DT);
            self.scene.parts[root].spin = Vec3::ZERO;
        }
        self.scene.parts[root].velocity = velocity;
        if velocity != Vec3::ZERO || motion.is_pushed {
            self.wake(root);
        }
    }

    /// Moves `frame` for `seconds`, along whatever is in the way. Says whether it met a floor.
    fn slide(&self, root: Id, frame: &mut Frame, velocity: &mut Vec3, seconds: f32) -> bool {
        let (assembly, inverse) = (self.assembly(root), frame::inverse(&self.part(root).frame));
        let colliding = assembly.iter().copied().filter(|&part| self.get(part, "CanCollide"));
        let (bounds, mut travel) = (self.bounds_in(&inverse, colliding), *velocity * seconds);
        let is_other =
            |solid: SolidId, _: &_| self.scene.part_of(solid).is_none_or(|it| self.part(it).root != root);
        let own = self.part(root).solid.and_then(|solid| self.world.solid(solid));
        let filter =
            Filter::COLLIDING.matching(&is_other).group(own.map(|own| own.group).unwrap_or_default());
        let (size, rotation) = ((bounds.size() - 2.0 * SKIN).max(Vec3::splat(SKIN)), frame::rotation(frame));
        let mut is_on_floor = false;
        for _ in 0..3 {
            let sweep = || {
                self.world.sweep_box(frame.transform_point3(bounds.centre()), rotation, size, travel, filter)
            };
            let Some(hit) = (!bounds.is_empty()).then(sweep).flatten() else {
                frame.translation += travel;
                break;
            };
            let done = travel.normalize_or_zero() * hit.distance;
            frame.translation += done + hit.normal * SKIN;
            travel = (travel - done).reject_from_normalized(hit.normal);
            *velocity -= hit.normal * velocity.dot(hit.normal).min(0.0);
            is_on_floor |= hit.normal.y > 0.5;
        }
        is_on_floor
    }

    /// The box that holds the parts, in the space that `into` leads to.
    pub fn bounds_in(&self, into: &Frame, parts: impl Iterator<Item = Id>) -> Aabb {
        parts.map(|part| self.part(part)).fold(Aabb::EMPTY, |bounds, part| {
            let frame = *into * part.frame;
            bounds.union(Aabb::around(frame.translation, frame.matrix3.abs() * part.size / 2.0))
        })
    }

    pub fn has_fallen(&self, part: Id) -> bool {
        let workspace = self.tree.workspace;
        self.position(part).y < self.get(workspace, "FallenPartsDestroyHeight")
            && self.get(workspace, "FallHeightEnabled")
    }

    /// Destroys parts that have fallen out of the world, and removes any model that this leaves with none.
    pub fn drop_from_world(&mut self, parts: &[Id]) {
        for &part in parts {
            let model = self[part].parent.filter(|&parent| self[parent].class.name == "Model");
            self.destroy(part);
            if let Some(model) = model.filter(|&model| self.parts_within(model).is_empty()) {
                self.reparent(model, None);
            }
        }
        self.settle();
    }
}
