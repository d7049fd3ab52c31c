//! Tags, and the index and signals that CollectionService gives of them.

use prowlkit_world::Name;

use super::Id;
use crate::game::Game;
use crate::schedule::Event;

impl Game {
    pub fn has_tag(&self, id: Id, tag: &Name) -> bool {
        self.meter.spend(self[id].tags.len());
        self[id].tags.contains(tag)
    }

    pub fn set_tag(&mut self, id: Id, tag: &Name, tagged: bool) {
        if self.has_tag(id, tag) == tagged {
            return;
        }
        if tagged {
            self.grow(id, size_of::<Name>() + tag.len());
            self[id].tags.push(tag.clone());
        } else {
            self[id].tags.retain(|own| own != tag);
        }
        if self[id].in_game {
            self.index_tag(id, tag, tagged);
        }
    }

    /// Notes that the DataModel has gained or lost an instance with this tag.
    pub(super) fn index_tag(&mut self, id: Id, tag: &Name, gained: bool) {
        let members = self.tree.tagged.entry(tag.clone()).or_default();
        let is_first = members.is_empty();
        if gained {
            members.insert(id)
        } else {
            members.remove(&id)
        };
        let was_last = members.is_empty();
        let service = self.service("CollectionService");
        let signal = if gained { "GetInstanceAddedSignal" } else { "GetInstanceRemovedSignal" };
        self.fire_event(service, &Event::about(signal, tag), &[id.into()]);
        if was_last {
            self.tree.tagged.remove(tag);
            self.fire(service, "TagRemoved", &[tag.clone().into()]);
        } else if is_first {
            self.fire(service, "TagAdded", &[tag.clone().into()]);
        }
    }
}
