//! Players: joining, leaving, and getting a character.

use glam::Vec3;

use super::State;
use crate::data::Datum;
use crate::game::Game;
use crate::tree::Id;

/// Where feet start in a place with no SpawnLocation.
const DEFAULT_SPAWN: Vec3 = Vec3::new(0.0, 100.0, 0.0);

/// Humanoid properties, and those of StarterPlayer that they come from.
const STARTER_SETTINGS: [(&str, &str); 6] = [
    ("WalkSpeed", "CharacterWalkSpeed"),
    ("JumpPower", "CharacterJumpPower"),
    ("JumpHeight", "CharacterJumpHeight"),
    ("UseJumpPower", "CharacterUseJumpPower"),
    ("MaxSlopeAngle", "CharacterMaxSlopeAngle"),
    ("BreakJointsOnDeath", "CharacterBreakJointsOnDeath"),
];

impl Game {
    pub fn players(&self) -> impl Iterator<Item = Id> + '_ {
        let players = self.children(self.tree.players);
        players.filter(|&child| self[child].role() == crate::tree::class::Role::Player)
    }

    pub fn player_of(&self, character: Id) -> Option<Id> {
        self.players().find(|&player| self.link(player, "Character") == Some(character))
    }

    /// Adds a player with no character yet.
    pub fn join(&mut self, name: &str) -> Id {
        self.characters.joined += 1;
        let (player, number) = (self.create("Player"), self.characters.joined);
        self.rename(player, name);
        self.store(player, "DisplayName", name);
        self.store(player, "UserId", number);
        self.build("PlayerGui", "PlayerGui", player, &[]);
        self.build("StarterGear", "StarterGear", player, &[]);
        self.build("Backpack", "Backpack", player, &[]);
        self.reparent(player, Some(self.tree.players));
        player
    }

    pub fn player_moved(&mut self, player: Id, old: Option<Id>) {
        let players = self.tree.players;
        if self[player].parent == Some(players) {
            self.fire(players, "PlayerAdded", &[player.into()]);
        } else if old == Some(players) {
            self.fire(players, "PlayerRemoving", &[player.into()]);
            self.after_handlers(player, Self::remove_character);
        }
    }

    fn remove_character(&mut self, player: Id) {
        if let Some(character) = self.link(player, "Character") {
            self.fire(player, "CharacterRemoving", &[character.into()]);
            self.store(player, "Character", Datum::Nil);
            self.after_handlers(character, |game, character| _ = game.set_parent(character, None));
        }
    }

    /// Gives a player a new character, at `feet` or else a spawn point. As on Roblox, CharacterAdded
    /// fires before it is in Workspace. `then` is given the player once it is.
    pub fn load_character(
        &mut self,
        player: Id,
        feet: Option<Vec3>,
        then: impl FnOnce(&mut Self, Id) + 'static,
    ) {
        self.remove_character(player);
        let (character, humanoid) = self.create_character(player);
        self.store(player, "Character", character);
        self.fire(player, "CharacterAdded", &[character.into()]);
        self.after_handlers(character, move |game, character| {
            if game.link(player, "Character") == Some(character) && !game[character].locked {
                game.reparent(character, Some(game.tree.workspace));
                game.join_new_rigs();
                let feet = feet.unwrap_or_else(|| game.spawn_point(player, character));
                game.stand_at(humanoid, feet);
                game.fire(player, "CharacterAppearanceLoaded", &[character.into()]);
                game.after_handlers(player, then);
            } else {
                then(game, player);
            }
        });
    }

    fn create_character(&mut self, player: Id) -> (Id, Id) {
        let (starter, name) = (self.service("StarterPlayer"), self[player].name.clone());
        let custom = self.child(starter, "StarterCharacter").and_then(|model| self.duplicate(model));
        let (character, humanoid) =
            custom.and_then(|model| Some((model, self.humanoid_of(model)?))).unwrap_or_else(|| {
                let (character, humanoid) = self.create_rig(&name, self.characters.prefers_r15);
                for (own, setting) in STARTER_SETTINGS {
                    self.store(humanoid, own, self[starter].stored(setting).clone());
                }
                (character, humanoid)
            });
        self.rename(character, &name);
        self.store(character, "Archivable", false);
        if let Some(scripts) = self.child_of_class(starter, "StarterCharacterScripts") {
            self.copy_children(scripts, character);
        }
        if self.child(character, "Health").is_none() {
            self.regenerate(humanoid);
        }
        self.child_of_class(player, "Backpack").into_iter().for_each(|old| self.destroy(old));
        let (backpack, pack) = (self.build("Backpack", "Backpack", player, &[]), self.service("StarterPack"));
        for source in self.child_of_class(player, "StarterGear").into_iter().chain([pack]) {
            self.copy_children(source, backpack);
        }
        let screens = self.service("StarterGui");
        if let Some(gui) = self.child_of_class(player, "PlayerGui") {
            let resets = |&screen: &Id| *self[screen].stored("ResetOnSpawn") != false.into();
            self.children(gui)
                .filter(resets)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|old| self.destroy(old));
            self.copy_children(screens, gui);
        }
        (character, humanoid)
    }

    /// Copies the children of `from` whose names `to` did not have.
    fn copy_children(&mut self, from: Id, to: Id) {
        let missing: Vec<_> =
            self.children(from).filter(|&child| self.child(to, &self[child].name).is_none()).collect();
        for child in missing {
            if let Some(copy) = self.duplicate(child) {
                self.reparent(copy, Some(to));
            }
        }
    }

    /// Gives back 1% of MaxHealth each second, as the stock Health script does.
    fn regenerate(&mut self, humanoid: Id) {
        self.after(1.0, humanoid, |game, id| {
            if game[id].in_game && game.humanoid(id).state != State::Dead && !game.humanoid(id).is_puppet {
                let health: f32 = game.get(id, "Health");
                if health > 0.0 {
                    game.set_health(id, health + game.get::<f32>(id, "MaxHealth") / 100.0);
                }
                game.regenerate(id);
            }
        });
    }

    /// Picks a SpawnLocation that the player may use, and gives the character its ForceField.
    fn spawn_point(&mut self, player: Id, character: Id) -> Vec3 {
        let is_open = |&spawn: &Id| {
            let is_team_spawn = self[spawn].stored("TeamColor") == self[player].stored("TeamColor");
            let is_allowed =
                self.get(spawn, "Neutral") || is_team_spawn && !self.get::<bool>(player, "Neutral");
            self[spawn].is_a("SpawnLocation")
                && self[spawn].in_workspace
                && self.get(spawn, "Enabled")
                && is_allowed
        };
        let spawns: Vec<_> = match self.link(player, "RespawnLocation").filter(is_open) {
            Some(own) => vec![own],
            None => self.subtree(self.tree.workspace).into_iter().filter(is_open).collect(),
        };
        let Some(spawn) = self.rng.choice(spawns) else {
            return self.world.spawns().first().copied().unwrap_or(DEFAULT_SPAWN);
        };
        let duration: f64 = self.get(spawn, "Duration");
        if duration > 0.0 {
            let shield = self.build("ForceField", "ForceField", character, &[]);
            self.after(duration, shield, Self::destroy);
        }
        self.position(spawn) + Vec3::Y * self.part(spawn).size.y / 2.0
    }

    pub(super) fn schedule_respawn(&mut self, character: Id) {
        let is_puppet = self.humanoid_of(character).is_some_and(|humanoid| self.humanoid(humanoid).is_puppet);
        let Some(player) = self.player_of(character).filter(|_| !is_puppet) else { return };
        self.after(self.get(self.tree.players, "RespawnTime"), player, move |game, player| {
            let is_waiting = game[player].in_game && game.link(player, "Character") == Some(character);
            if is_waiting && game.get(game.tree.players, "CharacterAutoLoads") {
                game.load_character(player, None, |_, _| {});
            }
        });
    }
}
