//! Touched and TouchEnded. Only contacts in which somebody is interested are looked for.

use glam::Vec3;
use prowlkit_world::{Aabb, Filter, Shape, Solid, SolidId};

use super::Part;
use crate::data::frame;
use crate::game::Game;
use crate::tree::Id;
use crate::tree::class::Role;

/// Parts this near each other touch, in studs, so that feet touch the floor that they stand on.
const MARGIN: f32 = 0.08;

/// The same between two rigs, whose limbs would swing.
const SWING: f32 = 0.6;

impl Game {
    /// Starts to look for what touches a part, or a Humanoid's limbs.
    pub fn watch_touches(&mut self, id: Id) {
        let model = self[id].parent.filter(|_| self[id].role() == Role::Humanoid);
        for part in model.map_or_else(|| vec![id], |model| self[model].children.clone()) {
            if let Some(held) = self.scene.parts.get_mut(part) {
                held.is_watched = true;
                let root = held.root;
                self.scene.has_watchers = true;
                self.show(root);
            }
        }
    }

    /// Fires the events for what an assembly, which physics has just moved, has met and left.
    pub fn detect_touches(&mut self, root: Id) {
        if !self.scene.has_watchers {
            return;
        }
        let assembly = self.assembly(root);
        let area = Aabb::around(self.position(root), Vec3::splat(self.part(root).reach + SWING));
        let is_watched = assembly.iter().any(|&part| self.part(part).is_watched);
        if is_watched {
            self.sync_area(&area, &|_, _| true);
        } else {
            self.sync_solids();
        }
        let mut near = Vec::new();
        self.world.for_each_match_in(&area, Filter::ALL, |solid, _| {
            let other = self.scene.part_of(solid).map(|other| self.part(other));
            near.extend(
                other.is_some_and(|it| it.root != root && (is_watched || it.is_watched)).then_some(solid),
            );
        });
        for part in assembly {
            if near.is_empty() && self.part(part).touching.is_empty() {
                continue;
            }
            let met = if self.get(part, "CanTouch") { self.parts_met(part, &near) } else { Vec::new() };
            self.end_touches(part, |other| !met.contains(&other));
            for other in met {
                if !self.part(part).touching.contains(&other) {
                    self.begin_touch(part, other);
                    self.begin_touch(other, part);
                }
            }
        }
    }

    /// Which of the `near` solids' parts a part touches.
    fn parts_met(&self, id: Id, near: &[SolidId]) -> Vec<Id> {
        let part = self.part(id);
        let Some(own) = part.solid.and_then(|solid| self.world.solid(solid)) else { return Vec::new() };
        let counts =
            |other: Id| (part.is_watched || self.part(other).is_watched) && self.get(other, "CanTouch");
        let near = near
            .iter()
            .filter_map(|&solid| Some((solid, self.scene.part_of(solid).filter(|&it| counts(it))?)));
        let is_limb = self.rig_of(id).is_some();
        let (limbs, others): (Vec<_>, Vec<_>) =
            near.partition(|&(_, other)| is_limb && self.rig_of(other).is_some());
        let groups = [(limbs, SWING), (others, MARGIN)].into_iter().filter(|(near, _)| !near.is_empty());
        groups.flat_map(|(near, margin)| self.parts_within_margin(part, own, &near, margin)).collect()
    }

    fn parts_within_margin(&self, part: &Part, own: &Solid, near: &[(SolidId, Id)], margin: f32) -> Vec<Id> {
        let counts = |solid: SolidId, _: &Solid| near.iter().any(|near| near.0 == solid);
        let shape = match own.shape {
            Shape::Ball { radius } => Shape::Ball { radius: radius + margin },
            _ => Shape::Block { size: part.size + 2.0 * margin },
        };
        let filter = Filter::ALL.matching(&counts);
        let filter = if self.get(self.tree.workspace, "TouchesUseCollisionGroups") {
            filter.group(own.group)
        } else {
            filter
        };
        let solids = self.world.overlap(&shape, part.frame.translation, frame::rotation(&part.frame), filter);
        solids.into_iter().filter_map(|solid| self.scene.part_of(solid)).collect()
    }

    fn begin_touch(&mut self, part: Id, other: Id) {
        self.scene.parts[part].touching.push(other);
        self.fire(part, "Touched", &[other.into()]);
        if let Some(humanoid) = self[part].parent.and_then(|model| self.humanoid_of(model)) {
            self.fire(humanoid, "Touched", &[other.into(), part.into()]);
            // Arms reach past the clearance that paths keep, and would seat whoever walks by.
            if self.is_seat(other) && !["Arm", "Hand"].iter().any(|end| self[part].name.ends_with(end)) {
                self.after_handlers(humanoid, move |game, humanoid| game.try_seat(other, humanoid));
            }
        }
    }

    /// Ends a part's contacts with those that `has_ended` picks.
    pub(super) fn end_touches(&mut self, part: Id, has_ended: impl Fn(Id) -> bool) {
        let ended: Vec<_> =
            self.scene.parts[part].touching.extract_if(.., |other| has_ended(*other)).collect();
        for other in ended {
            self.scene.parts[other].touching.retain(|&touching| touching != part);
            self.fire(part, "TouchEnded", &[other.into()]);
            self.fire(other, "TouchEnded", &[part.into()]);
        }
    }

    /// Ends an assembly's contacts with other figures, so that they fire again. On Roblox, swinging
    /// limbs and jostling do that, and scripts that hurt on touch rely on it.
    pub fn jostle(&mut self, root: Id) {
        for part in self.assembly(root) {
            let Part { touching, .. } = self.part(part);
            let figures: Vec<_> =
                touching.iter().copied().filter(|&other| self.part(other).is_figure).collect();
            self.end_touches(part, |other| figures.contains(&other));
        }
    }
}
