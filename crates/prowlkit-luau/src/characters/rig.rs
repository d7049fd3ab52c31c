//! The stock R6 and R15 rigs, and the joints that old rigs are saved without.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Mat3, Vec3};

use crate::data::{Frame, enums, frame};
use crate::game::Game;
use crate::tree::Id;
use crate::tree::class::Role;

const ROOT: &str = "HumanoidRootPart";

/// A part of a rig. Points are relative to the root's centre.
struct Limb {
    name: &'static str,
    centre: [f32; 3],
    size: [f32; 3],
    /// The limb that it hangs from, the joint's name, and where that is.
    joint: (&'static str, &'static str, [f32; 3]),
}

const fn limb(
    name: &'static str,
    centre: [f32; 3],
    size: [f32; 3],
    joint: (&'static str, &'static str, [f32; 3]),
) -> Limb {
    Limb { name, centre, size, joint }
}

#[rustfmt::skip]
const R6: &[Limb] = &[
    limb("Torso",     [0.0, 0.0, 0.0],   [2.0, 2.0, 1.0], (ROOT,    "RootJoint",      [0.0, 0.0, 0.0])),
    limb("Head",      [0.0, 1.5, 0.0],   [2.0, 1.0, 1.0], ("Torso", "Neck",           [0.0, 1.0, 0.0])),
    limb("Left Arm",  [-1.5, 0.0, 0.0],  [1.0, 2.0, 1.0], ("Torso", "Left Shoulder",  [-1.0, 0.5, 0.0])),
    limb("Right Arm", [1.5, 0.0, 0.0],   [1.0, 2.0, 1.0], ("Torso", "Right Shoulder", [1.0, 0.5, 0.0])),
    limb("Left Leg",  [-0.5, -2.0, 0.0], [1.0, 2.0, 1.0], ("Torso", "Left Hip",       [-1.0, -1.0, 0.0])),
    limb("Right Leg", [0.5, -2.0, 0.0],  [1.0, 2.0, 1.0], ("Torso", "Right Hip",      [1.0, -1.0, 0.0])),
];

#[rustfmt::skip]
const R15: &[Limb] = &[
    limb("LowerTorso",    [0.0, -0.8, 0.0],   [2.0, 0.4, 1.0], (ROOT,            "Root",          [0.0, -1.0, 0.0])),
    limb("UpperTorso",    [0.0, 0.2, 0.0],    [2.0, 1.6, 1.0], ("LowerTorso",    "Waist",         [0.0, -0.6, 0.0])),
    limb("Head",          [0.0, 1.5, 0.0],    [1.2, 1.0, 1.2], ("UpperTorso",    "Neck",          [0.0, 1.0, 0.0])),
    limb("LeftUpperArm",  [-1.5, 0.55, 0.0],  [1.0, 0.9, 1.0], ("UpperTorso",    "LeftShoulder",  [-1.0, 0.75, 0.0])),
    limb("LeftLowerArm",  [-1.5, -0.3, 0.0],  [1.0, 0.8, 1.0], ("LeftUpperArm",  "LeftElbow",     [-1.5, 0.1, 0.0])),
    limb("LeftHand",      [-1.5, -0.85, 0.0], [1.0, 0.3, 1.0], ("LeftLowerArm",  "LeftWrist",     [-1.5, -0.7, 0.0])),
    limb("RightUpperArm", [1.5, 0.55, 0.0],   [1.0, 0.9, 1.0], ("UpperTorso",    "RightShoulder", [1.0, 0.75, 0.0])),
    limb("RightLowerArm", [1.5, -0.3, 0.0],   [1.0, 0.8, 1.0], ("RightUpperArm", "RightElbow",    [1.5, 0.1, 0.0])),
    limb("RightHand",     [1.5, -0.85, 0.0],  [1.0, 0.3, 1.0], ("RightLowerArm", "RightWrist",    [1.5, -0.7, 0.0])),
    limb("LeftUpperLeg",  [-0.5, -1.4, 0.0],  [1.0, 0.8, 1.0], ("LowerTorso",    "LeftHip",       [-0.5, -1.0, 0.0])),
    limb("LeftLowerLeg",  [-0.5, -2.25, 0.0], [1.0, 0.9, 1.0], ("LeftUpperLeg",  "LeftKnee",      [-0.5, -1.8, 0.0])),
    limb("LeftFoot",      [-0.5, -2.85, 0.0], [1.0, 0.3, 1.0], ("LeftLowerLeg",  "LeftAnkle",     [-0.5, -2.7, 0.0])),
    limb("RightUpperLeg", [0.5, -1.4, 0.0],   [1.0, 0.8, 1.0], ("LowerTorso",    "RightHip",      [0.5, -1.0, 0.0])),
    limb("RightLowerLeg", [0.5, -2.25, 0.0],  [1.0, 0.9, 1.0], ("RightUpperLeg", "RightKnee",     [0.5, -1.8, 0.0])),
    limb("RightFoot",     [0.5, -2.85, 0.0],  [1.0, 0.3, 1.0], ("RightLowerLeg", "RightAnkle",    [0.5, -2.7, 0.0])),
];

impl Game {
    /// A stock rig with no parent, and its Humanoid. Its feet are at the origin.
    pub fn create_rig(&mut self, name: &str, is_r15: bool) -> (Id, Id) {
        let model = self.create("Model");
        self.rename(model, name);
        let add = |game: &mut Self, name: &str, centre: [f32; 3], size: [f32; 3]| {
            let collides = name == "Head" || name.ends_with("Torso");
            let part = game.build("Part", name, model, &[("CanCollide", collides.into())]);
            let held = &mut game.scene.parts[part];
            (held.frame, held.size) =
                (Frame::from_translation(Vec3::from(centre) + Vec3::Y * 3.0), size.into());
            part
        };
        let root = add(self, ROOT, [0.0; 3], [2.0, 2.0, 1.0]);
        self.store(root, "Transparency", 1.0);
        self.build("Attachment", if is_r15 { "RootRigAttachment" } else { "RootAttachment" }, root, &[]);
        for limb in if is_r15 { R15 } else { R6 } {
            let part = add(self, limb.name, limb.centre, limb.size);
            if limb.name == "Head" {
                self.build("Decal", "face", part, &[]);
            }
        }
        self.store(model, "PrimaryPart", root);
        let (rig_type, hip) = if is_r15 { ("R15", 2.0) } else { ("R6", 0.0) };
        let properties =
            [("RigType", enums::item("HumanoidRigType", rig_type).into()), ("HipHeight", hip.into())];
        let humanoid = self.build("Humanoid", "Humanoid", model, &properties);
        self.build("Animator", "Animator", humanoid, &[]);
        self.join_rig(humanoid);
        (model, humanoid)
    }

    /// Joins the limbs of the rigs that have entered Workspace since the last frame.
    pub fn join_new_rigs(&mut self) {
        if self.characters.arrivals.is_empty() {
            return;
        }
        self.settle();
        for humanoid in std::mem::take(&mut self.characters.arrivals) {
            if self[humanoid].in_workspace && !self.humanoid(humanoid).is_dying {
                self.join_rig(humanoid);
                self.check_wholeness(humanoid, self.root_part(humanoid).is_some());
            }
        }
        self.settle();
    }

    /// Joins a rig's loose limbs and gear as they stand, as Roblox did before joints were saved.
    pub fn join_rig(&mut self, humanoid: Id) {
        let Some((model, root)) = self[humanoid].parent.zip(self.root_part(humanoid)) else { return };
        let is_r15 = self.limb(humanoid, "UpperTorso").is_some();
        let limbs = if is_r15 { R15 } else { R6 };
        let joints = self.subtree(model).into_iter().filter(|&id| self[id].role() == Role::Joint);
        let joined: Vec<_> = joints.filter_map(|joint| self.joint_ends(joint)).collect();
        for limb in limbs {
            let (base_name, joint_name, pivot) = limb.joint;
            let base = self.limb(humanoid, base_name).unwrap_or(root);
            let Some(part) = self.limb(humanoid, limb.name).filter(|&part| part != base) else { continue };
            let is_joined = joined.iter().any(|ends| ends.contains(&part) && ends.contains(&base));
            if is_joined || self.part(part).root == self.part(base).root {
                continue;
            }
            let base_centre = limbs.iter().find(|it| it.name == base_name).map_or([0.0; 3], |it| it.centre);
            let near =
                frame::new(Vec3::from(pivot) - Vec3::from(base_centre), joint_rotation(is_r15, pivot[0]));
            let far = frame::inverse(&self.part(part).frame) * self.part(base).frame * near;
            self.weld("Motor6D", joint_name, if is_r15 { part } else { base }, [(base, near), (part, far)]);
        }
        for child in self[model].children.clone() {
            if self[child].role() == Role::Gear {
                self.attach_gear(child, humanoid);
            }
        }
    }

    /// A joint between two parts, each with the joint's frame relative to it.
    pub fn weld(&mut self, class: &str, name: &str, parent: Id, [first, second]: [(Id, Frame); 2]) -> Id {
        let ends = [
            ("Part0", first.0.into()),
            ("C0", first.1.into()),
            ("Part1", second.0.into()),
            ("C1", second.1.into()),
        ];
        self.build(class, name, parent, &ends)
    }
}

/// R6 joints are turned so that their Z axis is the one that they swing about; scripts that set C0 assume it.
fn joint_rotation(is_r15: bool, side: f32) -> Mat3 {
    match (is_r15, side) {
        (true, _) => Mat3::IDENTITY,
        (_, 0.0) => Mat3::from_rotation_x(-FRAC_PI_2) * Mat3::from_rotation_z(PI),
        _ => Mat3::from_rotation_y(FRAC_PI_2.copysign(side)),
    }
}
