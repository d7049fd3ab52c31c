//! Welds, motors and constraints: which parts they join, and how.
//!
//! Every joint is rigid here: a hinge or a rope holds its parts as they stand.

use crate::data::{Frame, frame};
use crate::game::Game;
use crate::tree::Id;

impl Game {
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
        self.start_motor(joint);
        self.seat_weld_changed(joint);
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
            Some((if first == part { second } else { first }, joint))
                .filter(|other| self.is_in_workspace(other.0))
        })
    }

    /// Makes a part's welds agree with where it now is.
    pub(super) fn rebase_joints(&mut self, part: Id) {
        for joint in self.part(part).joints.clone() {
            if let Some([first, second]) =
                self.joint_ends(joint).filter(|_| self[joint].is_a("JointInstance"))
            {
                let pivot = self.part(first).frame * self.get::<Frame>(joint, "C0");
                self.store(joint, "C1", frame::inverse(&self.part(second).frame) * pivot);
            }
        }
        self.regroup_around(part);
    }

    /// The frame of `to` relative to `from`, as their joint would have it.
    pub(super) fn offset_across(&self, joint: Id, from: Id, to: Id) -> Frame {
        let sides = if self[joint].is_a("JointInstance") {
            let [first, second] = ["C0", "C1"].map(|side| self.get::<Frame>(joint, side));
            [first * Frame::from_rotation_z(self.get(joint, "CurrentAngle")), second]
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
        self.join_new_rigs();
        for joint in self.part(part).joints.clone() {
            if !self[joint].is_a("Constraint") || self[joint].is_a("AnimationConstraint") {
                self.destroy(joint);
            }
        }
    }

    /// Has a Motor turn towards its DesiredAngle.
    pub fn start_motor(&mut self, motor: Id) {
        if self[motor].is_a("Motor") {
            self.scene.turning.insert(motor);
        }
    }

    pub(super) fn turn_motors(&mut self) {
        for motor in std::mem::take(&mut self.scene.turning) {
            let [angle, wanted, fastest] =
                ["CurrentAngle", "DesiredAngle", "MaxVelocity"].map(|name| self.get::<f32>(motor, name));
            let next = wanted.max(angle - fastest.abs()).min(angle + fastest.abs());
            if next != angle && next.is_finite() && self.is_joint_active(motor) {
                self[motor].put("CurrentAngle", next.into());
                self.bend(motor);
                self.scene.turning.insert(motor);
            }
        }
    }
}
