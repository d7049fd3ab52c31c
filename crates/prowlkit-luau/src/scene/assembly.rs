//! Groups joined parts into assemblies, which move as one.
//!
//! Every joint is rigid here: a hinge or a rope holds its parts as they stand.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Staleness;
use crate::data::{Frame, Record, frame};
use crate::game::Game;
use crate::tree::Id;

/// The density of plastic, which every material has here.
const DENSITY: f32 = 0.7;

/// A part that a joint would shift by less than this stays, so that rounding does not disturb a level.
const SLACK: f32 = 1e-3;

impl Game {
    /// A root, then the other parts of its assembly.
    pub fn assembly(&self, root: Id) -> SmallVec<[Id; 16]> {
        let members = &self.part(root).members;
        self.meter.spend(members.len());
        std::iter::once(root).chain(members.iter().map(|member| member.0)).collect()
    }

    /// Whether a part is anchored, or joined to one that is.
    pub fn is_grounded(&self, part: Id) -> bool {
        self.get(self.part(part).root, "Anchored")
    }

    pub fn mass(&self, part: Id) -> f32 {
        let custom = self.get::<Option<Record>>(part, "CustomPhysicalProperties");
        self.part(part).size.element_product() * custom.map_or(DENSITY, |custom| custom.get("Density"))
    }

    pub fn assembly_mass(&self, root: Id) -> f32 {
        let weighs = |&part: &Id| part == root || !self.get::<bool>(part, "Massless");
        self.assembly(root).into_iter().filter(weighs).map(|part| self.mass(part)).sum()
    }

    /// Gives an assembly's parts the frames that follow from its root's.
    pub(super) fn pose(&mut self, root: Id, frame: Frame) {
        let members = std::mem::take(&mut self.scene.parts[root].members);
        for (member, offset) in &members {
            self.scene.parts[*member].frame = frame * *offset;
        }
        let part = &mut self.scene.parts[root];
        (part.frame, part.members) = (frame, members);
    }

    /// Moves an assembly as physics does: with no Changed signals.
    pub fn carry(&mut self, root: Id, frame: Frame) {
        let part = &mut self.scene.parts[root];
        if !part.is_figure {
            self.show(root);
        } else if part.shown_at.is_none() {
            part.shown_at = Some(part.frame.translation);
            self.scene.unshown.push(root);
        }
        self.pose(root, frame);
    }

    /// The two parts that a joint names.
    pub fn joint_ends(&self, joint: Id) -> Option<[Id; 2]> {
        let [first, second] = if self[joint].is_a("Constraint") {
            ["Attachment0", "Attachment1"].map(|end| self.attached_part(joint, end))
        } else {
            ["Part0", "Part1"].map(|end| self.link(joint, end).filter(|&part| self.is_part(part)))
        };
        Some([first?, second?])
    }

    /// A joint has changed or moved.
    pub fn refresh_joint(&mut self, joint: Id) {
        for part in self.scene.joints.remove(&joint).into_iter().flatten() {
            if let Some(held) = self.scene.parts.get_mut(part) {
                held.joints.retain(|&other| other != joint);
                self.scene.ungrouped.push(part);
            }
        }
        let is_on = self[joint].in_workspace && self.get(joint, "Enabled");
        if let Some(ends) = self.joint_ends(joint).filter(|ends| is_on && ends[0] != ends[1]) {
            self.scene.joints.insert(joint, ends);
            for part in ends {
                self.scene.parts[part].joints.push(joint);
                self.scene.ungrouped.push(part);
            }
        }
        if self[joint].name == "SeatWeld" {
            self.seat_weld_changed(joint);
        }
    }

    pub fn is_joint_active(&self, joint: Id) -> bool {
        self.scene.joints.get(&joint).is_some_and(|ends| ends.iter().all(|&part| self.is_in_workspace(part)))
    }

    fn is_in_workspace(&self, id: Id) -> bool {
        self.tree.instances.get(id).is_some_and(|instance| instance.in_workspace)
    }

    /// The parts in Workspace that a part is joined to, each with its joint.
    pub fn neighbours(&self, part: Id) -> impl Iterator<Item = (Id, Id)> + '_ {
        self.part(part).joints.iter().filter_map(move |&joint| {
            let &[first, second] = self.scene.joints.get(&joint)?;
            Some((if first == part { second } else { first }, joint)).filter(|other| self.is_in_workspace(other.0))
        })
    }

    /// Has the assemblies that a part is in, or was in, worked out afresh.
    pub fn regroup_around(&mut self, part: Id) {
        let neighbours: SmallVec<[Id; 8]> = self.neighbours(part).map(|(other, _)| other).collect();
        self.scene.ungrouped.extend(neighbours.into_iter().chain([part]));
    }

    /// Makes a part's welds agree with where it now is.
    pub(super) fn rebase_joints(&mut self, part: Id) {
        for joint in self.part(part).joints.clone() {
            if let Some([first, second]) = self.joint_ends(joint).filter(|_| self[joint].is_a("JointInstance")) {
                let pivot = self.part(first).frame * self.get::<Frame>(joint, "C0");
                self.store(joint, "C1", frame::inverse(&self.part(second).frame) * pivot);
            }
        }
        self.regroup_around(part);
    }

    /// Regroups what has changed. It runs after each binding, so frames are right when scripts read them.
    #[inline]
    pub fn settle(&mut self) {
        if !self.scene.ungrouped.is_empty() {
            self.regroup();
        }
    }

    fn regroup(&mut self) {
        let (mut found, mut placed) = (FxHashSet::default(), FxHashSet::default());
        for seed in std::mem::take(&mut self.scene.ungrouped) {
            if !found.insert(seed) {
                continue;
            }
            let mut joined = vec![seed];
            let mut next = 0;
            while let Some(&part) = joined.get(next).filter(|_| self[seed].in_workspace) {
                joined.extend(self.neighbours(part).map(|(other, _)| other).filter(|&other| found.insert(other)));
                next += 1;
            }
            self.meter.spend(20 * joined.len());
            joined.sort_by_cached_key(|&part| (std::cmp::Reverse(self.claim_to_root(part)), part));
            for root in joined {
                if placed.insert(root) {
                    self.gather(root, &mut placed);
                }
            }
        }
    }

    /// The part with the greatest claim is the root, and stays put when a joint draws parts together.
    fn claim_to_root(&self, part: Id) -> (bool, bool, bool, u32) {
        let is_rig_root = self.rig_of(part).is_some_and(|humanoid| self.root_part(humanoid) == Some(part));
        let volume = self.part(part).size.element_product();
        (self.get(part, "Anchored"), self.is_seat(part), is_rig_root, volume.to_bits())
    }

    /// Makes an assembly of `root` and the unanchored parts joined to it that are not yet `placed`.
    fn gather(&mut self, root: Id, placed: &mut FxHashSet<Id>) {
        let base = self.part(root).frame;
        let mut members = vec![(root, Frame::IDENTITY)];
        let mut next = 0;
        while let Some(&(part, offset)) = members.get(next).filter(|_| self[root].in_workspace) {
            for (other, joint) in self.neighbours(part) {
                if !self.get::<bool>(other, "Anchored") && placed.insert(other) {
                    members.push((other, offset * self.offset_across(joint, part, other)));
                }
            }
            next += 1;
        }
        let is_figure = self.rig_of(root).is_some() || self.part(root).is_agent;
        let mut reach = 0.0_f32;
        for &(id, offset) in &members {
            let rig = self.rig_of(id);
            let part = &mut self.scene.parts[id];
            let (frame, was_figure) = (base * offset, part.is_figure);
            let has_shifted = !frame.abs_diff_eq(part.frame, SLACK);
            if has_shifted {
                part.frame = frame;
            }
            (part.root, part.is_figure) = (root, is_figure || rig.is_some());
            part.members.clear();
            reach = reach.max(offset.translation.length() + part.size.length() / 2.0);
            let is_behind = part.shown_at.take().is_some() || was_figure || has_shifted;
            if part.is_figure != was_figure {
                self.scene.mark(id, Staleness::Changed);
            } else if is_behind {
                self.scene.mark(id, Staleness::Moved);
            }
            rig.into_iter().for_each(|humanoid| self.refit(humanoid));
        }
        let part = &mut self.scene.parts[root];
        (part.members, part.reach) = (members.split_off(1), reach);
    }

    /// The frame of `to` relative to `from`, as their joint would have it.
    fn offset_across(&self, joint: Id, from: Id, to: Id) -> Frame {
        let sides = if self[joint].is_a("JointInstance") {
            ["C0", "C1"].map(|side| self.get::<Frame>(joint, side))
        } else if self[joint].is_a("RigidConstraint") || self[joint].is_a("AnimationConstraint") {
            let side = |end| self.link(joint, end).map(|attachment| self.get(attachment, "CFrame"));
            ["Attachment0", "Attachment1"].map(|end| side(end).unwrap_or_default())
        } else {
            return frame::inverse(&self.part(from).frame) * self.part(to).frame;
        };
        let is_forward = self.scene.joints.get(&joint).is_some_and(|ends| ends[0] == from);
        let [near, far] = if is_forward { sides } else { [sides[1], sides[0]] };
        super::sane(near * frame::inverse(&far))
    }

    /// Destroys the rigid joints of a part.
    pub fn break_joints(&mut self, part: Id) {
        for joint in self.part(part).joints.clone() {
            if !self[joint].is_a("Constraint") || self[joint].is_a("AnimationConstraint") {
                self.destroy(joint);
            }
        }
    }
}
