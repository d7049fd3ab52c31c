//! Parents and children: finding, moving, cloning and destroying.

use prowlkit_world::Name;
use rustc_hash::FxHashMap;

use super::Id;
use super::class::Role;
use crate::data::Datum;
use crate::fault::{Result, fail};
use crate::game::Game;

impl Game {
    /// `id`, its parent, and so on up.
    pub fn lineage(&self, id: Id) -> impl Iterator<Item = Id> + '_ {
        std::iter::successors(Some(id), |&id| {
            self.meter.spend(1);
            self[id].parent
        })
    }

    pub fn is_within(&self, id: Id, ancestor: Id) -> bool {
        self.lineage(id).any(|id| id == ancestor)
    }

    /// `id` and then its descendants, each before its own.
    pub fn subtree(&self, id: Id) -> Vec<Id> {
        let (mut found, mut waiting) = (Vec::new(), vec![id]);
        while let Some(id) = waiting.pop() {
            found.push(id);
            waiting.extend(self[id].children.iter().rev());
        }
        self.meter.spend(found.len());
        found
    }

    pub fn children(&self, id: Id) -> impl Iterator<Item = Id> + '_ {
        self[id].children.iter().copied().inspect(|_| self.meter.spend(1))
    }

    pub fn child(&self, id: Id, name: &str) -> Option<Id> {
        self.children(id).find(|&child| self[child].name == name)
    }

    pub fn child_of_class(&self, id: Id, class: &str) -> Option<Id> {
        self.children(id).find(|&child| self[child].is_a(class))
    }

    pub fn full_name(&self, id: Id) -> String {
        let lineage = self.lineage(id).filter(|&ancestor| ancestor != self.tree.root || ancestor == id);
        let mut names: Vec<_> = lineage.map(|id| self[id].name.as_str()).collect();
        names.reverse();
        names.join(".")
    }

    pub fn rename(&mut self, id: Id, name: &str) {
        const LONGEST: usize = 100;
        let name = Name::from(&name[..name.floor_char_boundary(LONGEST)]);
        if self[id].name != name {
            self[id].name = name;
            [Some(id), self[id].parent].into_iter().flatten().for_each(|id| self[id].memo.forget());
            self.changed(id, "Name");
            self.announce(id);
            if self.is_part(id) && self[id].parent.is_some_and(|model| self.humanoid_of(model).is_some()) {
                self.regroup_around(id);
            }
        }
    }

    /// Changes the parent, unless Roblox would refuse.
    pub fn set_parent(&mut self, id: Id, parent: Option<Id>) -> Result<()> {
        let describe = |id: Option<Id>| id.map_or("NULL", |id| &self[id].name);
        if self[id].locked && parent != self[id].parent {
            let (name, old, new) = (&self[id].name, describe(self[id].parent), describe(parent));
            fail!("The Parent property of {name} is locked, current parent: {old}, new parent {new}");
        }
        if let Some(parent) = parent.filter(|&parent| self.is_within(parent, id)) {
            let (child, parent) = (self.full_name(id), self.full_name(parent));
            fail!("Attempt to set parent of {child} to {parent} would result in circular reference");
        }
        self.reparent(id, parent);
        Ok(())
    }

    /// Changes the parent, which must not be within `id`, and tells all who care.
    pub fn reparent(&mut self, id: Id, parent: Option<Id>) {
        let old = self[id].parent;
        if old == parent {
            return;
        }
        [Some(id), old, parent].into_iter().flatten().for_each(|id| self[id].memo.forget());
        let moved = self.subtree(id);
        if let Some(old) = old {
            self.tell_ancestors(old, "DescendantRemoving", &moved);
            let siblings = &mut self[old].children;
            if let Some(place) = siblings.iter().rposition(|&sibling| sibling == id) {
                siblings.remove(place);
            }
        }
        self[id].parent = parent;
        if let Some(parent) = parent {
            self[parent].children.push(id);
        }
        if self[id].role() == Role::Humanoid {
            self.humanoid_moved(id, old);
        }
        self.refit_model(old);
        self.relocate(&moved);
        if let Some(old) = old {
            self.fire(old, "ChildRemoved", &[id.into()]);
        }
        if let Some(parent) = parent {
            self.fire(parent, "ChildAdded", &[id.into()]);
            self.tell_ancestors(parent, "DescendantAdded", &moved);
            self.announce(id);
        }
        for &descendant in &moved {
            self.fire(descendant, "AncestryChanged", &[id.into(), parent.into()]);
        }
        self.changed(id, "Parent");
        match self[id].role() {
            Role::Gear => self.gear_moved(id, old),
            Role::Player => self.player_moved(id, old),
            Role::Modifier => self.modifier_moved(id, old),
            _ => {}
        }
    }

    /// Brings the engine up to date with where these instances, parents first, now are.
    pub(super) fn relocate(&mut self, moved: &[Id]) {
        let mut were_in_workspace = Vec::with_capacity(moved.len());
        for &id in moved {
            let parent = self[id].parent.map(|parent| &self[parent]);
            let in_game = id == self.tree.root || parent.is_some_and(|parent| parent.in_game);
            let in_workspace = id == self.tree.workspace || parent.is_some_and(|parent| parent.in_workspace);
            were_in_workspace.push(std::mem::replace(&mut self[id].in_workspace, in_workspace));
            if std::mem::replace(&mut self[id].in_game, in_game) != in_game {
                for tag in self[id].tags.clone() {
                    self.index_tag(id, &tag, in_game);
                }
            }
        }
        for (&id, was_in_workspace) in moved.iter().zip(were_in_workspace) {
            let arrived = self[id].in_workspace && !was_in_workspace;
            match self[id].role() {
                Role::Script => self.refresh_script(id),
                _ if !(self[id].in_workspace || was_in_workspace) => {}
                Role::Part => self.part_relocated(id, arrived),
                Role::Humanoid => self.humanoid_relocated(id, arrived),
                Role::Joint => self.refresh_joint(id),
                Role::Mover => self.refresh_mover(id),
                Role::Link => self.refresh_link(id),
                Role::Modifier => self.modifier_moved(id, None),
                Role::Explosion if arrived => self.arm_explosion(id),
                _ => {}
            }
        }
    }

    fn tell_ancestors(&mut self, parent: Id, event: &'static str, moved: &[Id]) {
        let listening: Vec<_> = self.lineage(parent).filter(|&id| self.is_heard(id, event)).collect();
        for ancestor in listening {
            for &id in moved {
                self.fire(ancestor, event, &[id.into()]);
            }
        }
    }

    /// Wakes the threads that wait for a child of this name.
    fn announce(&mut self, child: Id) {
        if let Some(parent) = self[child].parent.filter(|&parent| !self[parent].listeners.is_empty()) {
            self.fire_event(
                parent,
                &crate::schedule::Event::about("WaitForChild", &self[child].name),
                &[child.into()],
            );
        }
    }

    /// Fires Destroying on all that `destroy` would take.
    pub fn foretell_destruction(&mut self, id: Id) {
        for doomed in self.subtree(id) {
            if !self[doomed].locked {
                self.fire(doomed, "Destroying", &[]);
            }
        }
    }

    /// Takes `id` and its descendants apart for good, with no Destroying.
    pub fn dismantle(&mut self, id: Id) {
        for doomed in self.subtree(id) {
            self.reparent(doomed, None);
            self[doomed].locked = true;
            self.drop_listeners(doomed);
        }
    }

    pub fn destroy(&mut self, id: Id) {
        if !self[id].locked {
            self.foretell_destruction(id);
            self.dismantle(id);
        }
    }

    /// A copy with no parent. References within what is copied lead to the copies.
    pub fn duplicate(&mut self, id: Id) -> Option<Id> {
        let mut copies = FxHashMap::default();
        for original in self.subtree(id) {
            let parent = self[original].parent.and_then(|parent| copies.get(&parent).copied());
            let class = &self[original].class;
            let is_copyable =
                class.is_creatable && !class.is_service && self.get::<bool>(original, "Archivable");
            if is_copyable && (original == id || parent.is_some()) {
                copies.insert(original, self.copy_alone(original, parent));
            }
        }
        let root = *copies.get(&id)?;
        for copy in self.subtree(root) {
            let instance = &mut self[copy];
            let values = instance.properties.iter_mut().map(|(_, value)| value);
            for value in values.chain(instance.attributes.iter_mut().map(|(_, value)| value)) {
                if let Datum::Instance(target) = value {
                    *target = copies.get(target).copied().unwrap_or(*target);
                }
            }
            if self[copy].role() == Role::Humanoid {
                self.humanoid_copied(copy);
            }
        }
        Some(root)
    }

    fn copy_alone(&mut self, original: Id, parent: Option<Id>) -> Id {
        let copy = self.create(self[original].class.name);
        let source = &self[original];
        let is_state = |name| source.class.property(name).is_some_and(|it| it.is_engines_link());
        let properties = source.properties.iter().filter(|(name, _)| !is_state(name)).cloned().collect();
        let carried = (source.name.clone(), properties, source.attributes.clone(), source.tags.clone());
        let target = &mut self[copy];
        (target.name, target.properties, target.attributes, target.tags) = carried;
        target.parent = parent;
        if let Some(parent) = parent {
            self[parent].children.push(copy);
        }
        if self[copy].role() == Role::Part {
            self.copy_part(original, copy);
        }
        self.hold(self[copy].weight() - super::INSTANCE_WEIGHT);
        copy
    }
}
