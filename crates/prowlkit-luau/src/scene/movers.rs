//! What AlignPosition, LinearVelocity, the BodyMovers and their kin ask of an assembly.
//!
//! Each wants a velocity, and gets as near to it as its force allows.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};
use smallvec::SmallVec;

use crate::data::{Frame, Record, frame};
use crate::game::Game;
use crate::schedule::FRAME_SECONDS;
use crate::tree::Id;

/// A frame's length, in seconds.
pub const DT: f32 = FRAME_SECONDS as f32;

/// An assembly that a mover pushes counts as an agent if it fits a ball of this radius, in studs.
const LARGEST_AGENT: f32 = 6.0;

/// The share of the remaining way closed each second, for each unit of Responsiveness.
const RESPONSE: f32 = 0.5;

/// The movers that are at work, by the root of their assembly.
pub type Drives = BTreeMap<Id, SmallVec<[Id; 2]>>;

/// How an assembly is to move in this frame.
pub struct Motion {
    pub velocity: Vec3,
    /// Whether anything pushes it, rather than only turning it.
    pub is_pushed: bool,
    /// Its new rotation, if anything turns it.
    pub rotation: Option<Quat>,
}

enum Demand {
    /// A velocity, and the most force on each axis.
    Velocity(Vec3, Vec3),
    Force(Vec3),
    Rotation(Quat),
}

impl Game {
    pub fn refresh_mover(&mut self, mover: Id) {
        if self[mover].in_workspace {
            self.scene.movers.insert(mover);
        } else {
            self.scene.movers.remove(&mover);
        }
    }

    fn moved_part(&self, mover: Id) -> Option<Id> {
        if self[mover].is_a("Constraint") {
            self.attached_part(mover, "Attachment0").filter(|_| self.get(mover, "Enabled"))
        } else {
            self[mover].parent.filter(|&parent| self.is_part(parent))
        }
    }

    pub(super) fn gather_drives(&mut self) -> Drives {
        let mut drives = Drives::new();
        for &mover in &self.scene.movers {
            if let Some(part) =
                self.moved_part(mover).filter(|&it| self[it].in_workspace && !self.is_grounded(it))
            {
                drives.entry(self.part(part).root).or_default().push(mover);
            }
        }
        for &root in drives.keys() {
            let part = &mut self.scene.parts[root];
            // An agent must not stand in the way of its own paths.
            if !part.is_figure && part.reach <= LARGEST_AGENT {
                part.is_agent = true;
                self.scene.ungrouped.push(root);
            }
        }
        self.settle();
        drives
    }

    /// What the movers make of the velocity that an assembly would otherwise have.
    pub fn drive(&self, root: Id, movers: &[Id], velocity: Vec3) -> Motion {
        let mut motion = Motion { velocity, is_pushed: false, rotation: None };
        let per_force = if movers.is_empty() { 0.0 } else { DT / self.assembly_mass(root) };
        for demand in movers
            .iter()
            .filter_map(|&mover| self.demand(mover, root, motion.velocity, per_force))
            .collect::<SmallVec<[_; 2]>>()
        {
            let change = match demand {
                Demand::Velocity(wanted, force) => {
                    let most = force.abs() * per_force;
                    (wanted - motion.velocity).max(-most).min(most)
                }
                Demand::Force(force) => force * per_force,
                Demand::Rotation(rotation) => {
                    motion.rotation = Some(rotation.normalize()).filter(|rotation| rotation.is_finite());
                    continue;
                }
            };
            motion.is_pushed = true;
            motion.velocity += if change.is_finite() { change } else { Vec3::ZERO };
        }
        motion
    }

    fn demand(&self, mover: Id, root: Id, velocity: Vec3, per_force: f32) -> Option<Demand> {
        let part = self.part(self.moved_part(mover)?).frame;
        let (number, vector) = (|name| self.get::<f32>(mover, name), |name| self.get::<Vec3>(mover, name));
        let attachment = |name| self.link(mover, name).map(|attachment| self.attachment_frame(attachment));
        let (has_own_goal, is_rigid) =
            (self.holds(mover, "Mode", "OneAttachment"), self.get(mover, "RigidityEnabled"));
        let relative = |vector: Vec3| match self[mover]
            .stored("RelativeTo")
            .read::<&crate::data::enums::Item>()
        {
            Some(to) if to.name != "World" => attachment(to.name).map(|base| base.transform_vector3(vector)),
            _ => Some(vector),
        };
        let rotation = frame::rotation(&self.part(root).frame);
        let turn = |from: &Frame, to: &Frame, rate: f32, fastest: f32| {
            let goal = frame::rotation(to) * frame::rotation(from).inverse() * rotation;
            let angle = rotation.angle_between(goal);
            Demand::Rotation(if angle < 1e-3 {
                goal
            } else {
                rotation.slerp(goal, (rate.min(fastest / angle) * DT).min(1.0))
            })
        };
        let spin = |spin: Vec3| Demand::Rotation(Quat::from_scaled_axis(spin * DT) * rotation);
        // A BodyMover's spring and damper close this share of the way each second.
        let stiffness = || (number("P") / number("D").max(1.0)).min(1.0 / DT);
        Some(match self[mover].class.name {
            "AlignPosition" => {
                let goal =
                    if has_own_goal { vector("Position") } else { attachment("Attachment1")?.translation };
                let way = goal - attachment("Attachment0")?.translation;
                if is_rigid {
                    return Some(Demand::Velocity(way / DT, Vec3::INFINITY));
                }
                let force = self.force_limit(mover);
                let can_stop = (force.max_element() * per_force / DT * way.length()).sqrt();
                let wanted = way * (number("Responsiveness") * RESPONSE).min(1.0 / DT);
                Demand::Velocity(wanted.clamp_length_max(number("MaxVelocity").min(can_stop).max(0.0)), force)
            }
            "LinearVelocity" => {
                let along = |axis: Vec3, speed: f32| {
                    relative(axis.normalize_or_zero()).map(|it| it * (speed - it.dot(velocity)))
                };
                let wanted = if self.holds(mover, "VelocityConstraintMode", "Line") {
                    velocity + along(vector("LineDirection"), number("LineVelocity"))?
                } else if self.holds(mover, "VelocityConstraintMode", "Plane") {
                    let speeds = self.get::<Option<Record>>(mover, "PlaneVelocity")?;
                    let first = along(vector("PrimaryTangentAxis"), speeds.get("X"))?;
                    velocity + first + along(vector("SecondaryTangentAxis"), speeds.get("Y"))?
                } else {
                    relative(vector("VectorVelocity"))?
                };
                Demand::Velocity(
                    wanted,
                    if self.get(mover, "ForceLimitsEnabled") {
                        self.force_limit(mover)
                    } else {
                        Vec3::INFINITY
                    },
                )
            }
            "AlignOrientation" => {
                let goal = if has_own_goal { self.get(mover, "CFrame") } else { attachment("Attachment1")? };
                let limits = (number("Responsiveness") * RESPONSE, number("MaxAngularVelocity"));
                let (rate, fastest) = if is_rigid { (f32::INFINITY, f32::INFINITY) } else { limits };
                turn(&attachment("Attachment0")?, &goal, rate, fastest)
            }
            "AngularVelocity" => spin(relative(vector("AngularVelocity"))?),
            "VectorForce" => Demand::Force(relative(vector("Force"))?),
            "BodyVelocity" => Demand::Velocity(vector("Velocity"), vector("MaxForce")),
            "BodyPosition" => {
                Demand::Velocity((vector("Position") - part.translation) * stiffness(), vector("MaxForce"))
            }
            "BodyGyro" if vector("MaxTorque").y > 0.0 => {
                turn(&part, &self.get(mover, "CFrame"), stiffness(), f32::INFINITY)
            }
            "BodyAngularVelocity" => spin(vector("AngularVelocity")),
            "BodyForce" => Demand::Force(vector("Force")),
            "BodyThrust" => Demand::Force(part.transform_vector3(vector("Force"))),
            _ => return None,
        })
    }

    fn force_limit(&self, mover: Id) -> Vec3 {
        match self.holds(mover, "ForceLimitMode", "PerAxis") {
            true => self.get(mover, "MaxAxesForce"),
            false => Vec3::splat(self.get(mover, "MaxForce")),
        }
    }
}
