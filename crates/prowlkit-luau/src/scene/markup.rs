//! Keeps the world's regions and links in step with PathfindingModifiers and PathfindingLinks.

use prowlkit_formats::roblox;
use prowlkit_world::Solid;

use super::Staleness;
use super::solids::Saved;
use crate::game::Game;
use crate::tree::Id;
use crate::tree::class::Role;

impl Game {
    /// A modifier has changed, or moved from `old`.
    pub fn modifier_moved(&mut self, modifier: Id, old: Option<Id>) {
        let parent =
            self[modifier].parent.filter(|&parent| self.is_part(parent) && self[parent].in_workspace);
        if parent.is_none() {
            self.remove_region(modifier);
        }
        parent.into_iter().chain(old).for_each(|part| self.scene.mark(part, Staleness::Changed));
    }

    fn remove_region(&mut self, modifier: Id) {
        if let Some(region) = self.scene.regions.remove(&modifier) {
            self.world.remove_region(region);
        }
    }

    pub(super) fn apply_modifiers(&mut self, part: Id, solid: &mut Solid) {
        let modifiers: Vec<_> =
            self.children(part).filter(|&child| self[child].role() == Role::Modifier).collect();
        self.scene.parts[part].has_modifiers = !modifiers.is_empty();
        for modifier in modifiers {
            let region = roblox::apply_modifier(&Saved(self, modifier), solid);
            let placed = region.and_then(|region| match self.scene.regions.get(&modifier) {
                Some(&old) => self.world.replace_region(old, region).ok().map(|()| old),
                None => self.world.add_region(region).ok(),
            });
            match placed {
                Some(region) => _ = self.scene.regions.insert(modifier, region),
                None => self.remove_region(modifier),
            }
        }
    }

    /// A PathfindingLink has changed or moved.
    pub fn refresh_link(&mut self, id: Id) {
        self.scene.links_are_stale = true;
        if self[id].in_workspace {
            self.scene.links.entry(id).or_default();
        } else if let Some(link) = self.scene.links.remove(&id).flatten() {
            self.world.remove_link(link);
        }
    }

    pub(super) fn sync_links(&mut self) {
        let mut links = std::mem::take(&mut self.scene.links);
        for (&id, held) in &mut links {
            let end = |property| {
                let attachment =
                    self.link(id, property).filter(|&attachment| self[attachment].in_workspace)?;
                Some(self.attachment_frame(attachment).translation)
            };
            let ends = end("Attachment0").zip(end("Attachment1"));
            let link = ends.map(|(start, end)| roblox::link(&Saved(self, id), start, end));
            let new = link.and_then(|link| match *held {
                Some(old) => self.world.replace_link(old, link).ok().map(|()| old),
                None => self.world.add_link(link).ok(),
            });
            if let Some(old) = std::mem::replace(held, new).filter(|_| new.is_none()) {
                self.world.remove_link(old);
            }
        }
        self.scene.links = links;
    }
}
