//! Frees the instances that nothing can reach, such as the Path of each finished walk.

use mlua::{AnyUserData, Lua};
use slotmap::SecondaryMap;

use super::{INSTANCE_WEIGHT, Id, Instance};
use crate::game::Game;
use crate::schedule::WAITING_WEIGHT;
use crate::vm;

impl Instance {
    /// The bytes that it holds outside Luau's heap, roughly.
    pub(super) fn weight(&self) -> usize {
        let properties = self.properties.iter().map(|(_, value)| value.weight());
        let attributes = self.attributes.iter().map(|(name, value)| name.len() + value.weight());
        let tags = self.tags.iter().map(|tag| size_of_val(tag) + tag.len());
        INSTANCE_WEIGHT + properties.chain(attributes).chain(tags).sum::<usize>()
    }
}

impl Game {
    /// Runs between frames, when no queued call holds an id.
    pub fn collect(&mut self, lua: &Lua) -> mlua::Result<()> {
        self.forget_all()?;
        // Luau's collector finds out which handles scripts still hold.
        let weak = vm::weak_table(lua, "v")?;
        let mut handled = Vec::new();
        for (id, instance) in &mut self.tree.instances {
            instance.listeners.retain(|listener| listener.is_connected());
            if let Some(handle) = instance.handle.take() {
                handled.push(id);
                weak.raw_set(handled.len(), handle)?;
            }
        }
        self.scheduler.forget_stopped();
        let collected = lua.gc_collect();
        let mut roots = vec![self.tree.root];
        for (place, id) in handled.into_iter().enumerate() {
            self[id].handle = weak.raw_get::<Option<AnyUserData>>(place + 1)?;
            roots.extend(self[id].handle.is_some().then_some(id));
        }
        roots.extend(self.scheduler.subjects().chain(self.scripts.subjects()).chain(self.tweens.subjects()));
        roots.extend(self.navigation.subjects().chain(self.characters.subjects()));
        self.sync_world();
        let reached = self.reach(roots);
        self.tree.instances.retain(|id, _| reached.contains_key(id));
        self.scene.retain(&reached);
        self.characters.retain(&reached);
        self.navigation.retain(&reached);
        self.tweens.retain(&reached);
        self.recount();
        collected
    }

    /// Destroys the instances that a stopped script made, if they are so many that they would bog down the rest.
    pub fn clear_hoard(&mut self, maker: u32) {
        const HOARD: usize = 5000;
        let made =
            self.tree.instances.iter().filter(|(_, instance)| instance.maker == maker && !instance.locked);
        let made: Vec<Id> = made.map(|(id, _)| id).collect();
        if made.len() > HOARD {
            // The newest first, as they are the last of their parents' children.
            made.into_iter().rev().for_each(|id| self.dismantle(id));
        }
    }

    fn reach(&self, mut waiting: Vec<Id>) -> SecondaryMap<Id, ()> {
        let mut reached = SecondaryMap::new();
        while let Some(id) = waiting.pop() {
            if self.exists(id) && reached.insert(id, ()).is_none() {
                let instance = &self[id];
                waiting.extend(instance.parent.iter().chain(&instance.children));
                waiting.extend(instance.properties.iter().filter_map(|(_, value)| value.read::<Id>()));
            }
        }
        reached
    }

    /// Replaces the running totals of what scripts hold, which only grow, with the true ones.
    fn recount(&mut self) {
        self.scripts.clear_accounts();
        let mut total = 0;
        let instances = self.tree.instances.values();
        let owned =
            instances.clone().filter_map(|instance| Some((instance.payer.as_ref()?, instance.weight())));
        let listeners =
            instances.flat_map(|instance| &instance.listeners).map(|listener| &listener.callee.run);
        let waiting = listeners.chain(self.scheduler.sleepers()).map(|run| (run, WAITING_WEIGHT));
        for (run, bytes) in owned.chain(waiting).filter(|(run, _)| run.is_script()) {
            run.held.update(|held| held + bytes);
            total += bytes;
        }
        self.meter.restart_count(total, self.tree.instances.len() * INSTANCE_WEIGHT);
    }
}
