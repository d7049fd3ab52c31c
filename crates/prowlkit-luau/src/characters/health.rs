//! Health, damage and death.

use super::State;
use crate::game::Game;
use crate::tree::Id;

impl Game {
    pub fn set_health(&mut self, id: Id, health: f32) {
        let is_dead = self.humanoid(id).state == State::Dead;
        let health = if is_dead { 0.0 } else { health.min(self.get(id, "MaxHealth")).max(0.0) };
        self.humanoid(id).is_dying = health <= 0.0;
        if self.store(id, "Health", health) {
            self.fire(id, "HealthChanged", &[health.into()]);
        }
    }

    pub fn is_shielded(&self, id: Id) -> bool {
        self[id].parent.and_then(|model| self.child_of_class(model, "ForceField")).is_some()
    }

    pub fn take_damage(&mut self, id: Id, amount: f32) {
        if amount < 0.0 || !self.is_shielded(id) {
            self.set_health(id, self.get::<f32>(id, "Health") - amount);
        }
    }

    /// Kills a Humanoid that has lost its root or its head since it was last looked at.
    pub(super) fn check_wholeness(&mut self, id: Id, has_root: bool) {
        let is_limb = |(part, _): (Id, Id)| self[part].parent == self[id].parent;
        let has_neck = self.limb(id, "Head").is_some_and(|head| self.neighbours(head).any(is_limb));
        let (had_root, had_neck) = std::mem::replace(&mut self.humanoid(id).was_whole, (has_root, has_neck));
        if had_root && !has_root || had_neck && !has_neck && self.get(id, "RequiresNeck") {
            self.set_health(id, 0.0);
        }
    }

    pub(super) fn die(&mut self, id: Id) {
        if !self.enter_state(id, State::Dead) {
            return;
        }
        self.unseat(id);
        self.humanoid(id).walk = None;
        self.fire(id, "Died", &[]);
        let Some(model) = self[id].parent else { return };
        if self.get(id, "BreakJointsOnDeath") && self.humanoid_of(model) == Some(id) {
            self.after_handlers(model, |game, model| {
                game.parts_within(model).into_iter().for_each(|part| game.break_joints(part));
            });
        }
        self.schedule_respawn(model);
    }
}
