//! Tools and accessories, which are welded on when they are put in a character.

use std::f32::consts::FRAC_PI_2;

use glam::{Mat3, Vec3};

use crate::data::{Frame, frame};
use crate::game::Game;
use crate::tree::Id;

impl Game {
    pub fn gear_moved(&mut self, gear: Id, old: Option<Id>) {
        let is_tool = self[gear].is_a("Tool");
        if let Some(model) = old.filter(|&model| self.humanoid_of(model).is_some()) {
            for weld in self.gear_welds(gear, model) {
                self.destroy(weld);
            }
            if is_tool {
                self.fire(gear, "Unequipped", &[]);
            }
        }
        if let Some(humanoid) = self[gear].parent.and_then(|model| self.humanoid_of(model)) {
            self.attach_gear(gear, humanoid);
            if is_tool {
                self.fire(gear, "Equipped", &[]);
            }
        }
    }

    fn handle(&self, gear: Id) -> Option<Id> {
        self.child(gear, "Handle").filter(|&handle| self.is_part(handle))
    }

    /// The joints between a piece of gear's handle and the limbs of `model`.
    fn gear_welds(&self, gear: Id, model: Id) -> Vec<Id> {
        let Some(handle) = self.handle(gear) else { return Vec::new() };
        let holders = self.children(model).filter(|&limb| self.is_part(limb)).chain([handle]);
        let is_between =
            |ends: [Id; 2]| ends.contains(&handle) && ends.iter().any(|&end| self[end].parent == Some(model));
        let children = holders.flat_map(|part| self.children(part));
        children.filter(|&child| self.joint_ends(child).is_some_and(is_between)).collect()
    }

    pub(super) fn attach_gear(&mut self, gear: Id, humanoid: Id) {
        let Some((handle, model)) = self.handle(gear).zip(self[humanoid].parent) else { return };
        if !self.gear_welds(gear, model).is_empty() {
            return;
        }
        if self[gear].is_a("Tool") {
            if let Some(hand) = self.limb(humanoid, "RightHand").or_else(|| self.limb(humanoid, "Right Arm"))
            {
                let palm =
                    frame::new(Vec3::Y * self.part(hand).size.y / -2.0, Mat3::from_rotation_x(-FRAC_PI_2));
                self.weld("Weld", "RightGrip", hand, [(hand, palm), (handle, self.get(gear, "Grip"))]);
            }
        } else if let Some(ends) = self.accessory_ends(gear, handle, humanoid) {
            self.weld("Weld", "AccessoryWeld", handle, ends);
        }
    }

    /// An accessory goes where the rig has an attachment named as its own; failing that, on the head.
    fn accessory_ends(&self, gear: Id, handle: Id, humanoid: Id) -> Option<[(Id, Frame); 2]> {
        let matched = self.child_of_class(handle, "Attachment").and_then(|own| {
            let mut limbs = self.children(self[humanoid].parent?).filter(|&limb| self.is_part(limb));
            let (limb, socket) = limbs.find_map(|limb| Some((limb, self.child(limb, &self[own].name)?)))?;
            Some([(handle, self.get(own, "CFrame")), (limb, self.get(socket, "CFrame"))])
        });
        let crown = Frame::from_translation(Vec3::Y * 0.5);
        matched.or_else(|| {
            Some([(handle, self.get(gear, "AttachmentPoint")), (self.limb(humanoid, "Head")?, crown)])
        })
    }

    /// Puts a character's tools in its player's Backpack. An NPC's are left with no parent.
    pub fn unequip_tools(&mut self, humanoid: Id) {
        let Some(model) = self[humanoid].parent else { return };
        let backpack = self.player_of(model).and_then(|player| self.child_of_class(player, "Backpack"));
        for child in self[model].children.clone() {
            if self[child].is_a("Tool") {
                // Only a Backpack that is inside the tool could refuse it.
                _ = self.set_parent(child, backpack);
            }
        }
    }
}
