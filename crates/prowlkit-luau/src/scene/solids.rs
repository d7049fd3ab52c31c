//! Keeps the world's solids in step with the parts.

use std::borrow::Cow;

use glam::Vec3;
use prowlkit_formats::roblox::Properties;
use prowlkit_world::{Aabb, Solid, SolidId};
use rbx_dom_weak::types::Variant;

use super::Scene;
use crate::data::{Datum, frame};
use crate::game::Game;
use crate::tree::Id;

/// How far a part's solid is out of date.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Staleness {
    #[default]
    Current,
    Moved,
    Changed,
}

/// An instance as the place loader reads one.
pub(super) struct Saved<'a>(pub &'a Game, pub Id);

impl Properties for Saved<'_> {
    fn class(&self) -> &str {
        self.0[self.1].class.name
    }

    fn name(&self) -> &str {
        &self.0[self.1].name
    }

    fn property(&self, name: &str) -> Option<Cow<'_, Variant>> {
        let Self(game, id) = *self;
        let live = match (name, game.scene.parts.get(id)) {
            ("CFrame", Some(part)) => Datum::from(part.frame),
            ("Size", Some(part)) => part.size.into(),
            _ => return game[id].stored(name).to_variant(),
        };
        live.to_variant().map(|variant| Cow::Owned(variant.into_owned()))
    }
}

impl Scene {
    pub fn mark(&mut self, id: Id, staleness: Staleness) {
        let Some(part) = self.parts.get_mut(id) else { return };
        if part.staleness == Staleness::Current {
            self.stale.push(id);
        }
        part.staleness = part.staleness.max(staleness);
    }
}

impl Game {
    /// Brings up to date all that a navmesh reads.
    pub fn sync_world(&mut self) {
        self.sync_solids();
        if std::mem::take(&mut self.scene.links_are_stale) {
            self.sync_links();
        }
    }

    /// Brings up to date every solid but those of figures that have walked.
    pub fn sync_solids(&mut self) {
        for id in std::mem::take(&mut self.scene.stale) {
            let part = &mut self.scene.parts[id];
            let has_only_moved =
                std::mem::take(&mut part.staleness) == Staleness::Moved && !part.has_modifiers;
            self.scene.links_are_stale |= !part.is_figure;
            let (position, rotation) = (part.frame.translation, frame::rotation(&part.frame));
            let shift = |solid| has_only_moved && self.world.move_solid(solid, position, rotation).is_ok();
            if !part.solid.is_some_and(shift) {
                self.remake_solid(id);
            }
        }
    }

    /// Brings up to date what a query of `area` can meet, leaving out the figures that `matters` rejects.
    pub fn sync_area(&mut self, area: &Aabb, matters: &dyn Fn(&Self, Id) -> bool) {
        let mut unshown = std::mem::take(&mut self.scene.unshown);
        unshown.retain(|&root| {
            let part = self.part(root);
            let Some(shown_at) = part.shown_at else { return false };
            let near = area.grown(Vec3::splat(part.reach));
            let is_met =
                (near.contains(shown_at) || near.contains(part.frame.translation)) && matters(self, root);
            if is_met {
                self.show(root);
            }
            !is_met
        });
        self.scene.unshown = unshown;
        self.sync_solids();
    }

    /// Has an assembly's solids follow it at the next sync.
    pub(super) fn show(&mut self, root: Id) {
        self.scene.parts[root].shown_at = None;
        if self[root].in_workspace {
            self.assembly(root).into_iter().for_each(|part| self.scene.mark(part, Staleness::Moved));
        }
    }

    fn remake_solid(&mut self, id: Id) {
        let old = self.scene.parts[id].solid.take();
        let solid = (self[id].in_workspace && !self[id].is_a("Terrain")).then(|| self.read_solid(id, old));
        // The world refuses what is out of its range, and such a part has no solid.
        let new = solid.and_then(|solid| match old.filter(|&old| self.world.solid(old).is_some()) {
            Some(old) => self.world.replace_solid(old, solid).ok().map(|()| old),
            None => self.world.add_solid(solid).ok(),
        });
        if let Some(old) = old.filter(|&old| Some(old) != new) {
            self.world.remove_solid(old);
            self.scene.by_solid.remove(&old);
        }
        self.scene.parts[id].solid = new;
        self.scene.by_solid.extend(new.map(|new| (new, id)));
    }

    /// A part as a solid, whether or not it is in Workspace.
    pub fn solid_of(&mut self, id: Id) -> Solid {
        let mut reader = std::mem::take(&mut self.scene.reader);
        let solid = reader.solid(&Saved(self, id), self.world.groups()).solid;
        self.scene.reader = reader;
        let shape = self.part(id).foreign_shape.clone().unwrap_or(solid.shape);
        Solid { shape, character: self.part(id).is_figure, tags: self[id].tags.clone(), ..solid }
    }

    fn read_solid(&mut self, id: Id, old: Option<SolidId>) -> Solid {
        let mut solid = self.solid_of(id);
        if let Some(old) = old.and_then(|old| self.world.solid(old)) {
            (solid.model, solid.attributes) = (old.model.clone(), old.attributes.clone());
        }
        self.apply_modifiers(id, &mut solid);
        solid
    }
}
