//! The log that lets navmeshes follow a world. It is bounded, and nobody subscribes to it.

use std::collections::VecDeque;

use crate::{Aabb, World};

const REMEMBERED_CHANGES: usize = 1 << 16;

/// Something that a navmesh must take in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    /// A colliding solid, a region or terrain came, went or changed within the box. A move is
    /// logged as its old place and its new one.
    Geometry(Aabb),
    /// A link came, went or changed.
    Links,
}

#[derive(Clone, Debug, Default)]
pub(super) struct ChangeLog {
    revision: u64,
    /// Each change with the revision that it made.
    entries: VecDeque<(u64, Change)>,
    /// The newest revision whose change was dropped.
    forgotten: u64,
}

impl ChangeLog {
    /// Counts an edit that no navmesh cares about.
    pub(super) fn touch(&mut self) {
        self.revision += 1;
    }

    pub(super) fn record(&mut self, change: Change) {
        self.touch();
        if self.entries.len() == REMEMBERED_CHANGES
            && let Some((revision, _)) = self.entries.pop_front()
        {
            self.forgotten = revision;
        }
        self.entries.push_back((self.revision, change));
    }

    /// Records where something was and where it is now.
    pub(super) fn record_places(&mut self, old: Option<Aabb>, new: Option<Aabb>) {
        for bounds in [old, new.filter(|_| new != old)].into_iter().flatten() {
            self.record(Change::Geometry(bounds));
        }
    }
}

impl World {
    /// A number that grows with every edit, except those to the parts of characters.
    pub fn revision(&self) -> u64 {
        self.log.revision
    }

    /// What changed after `revision`, oldest first. Edits that bear on no navmesh are left out.
    ///
    /// `None` if that is more than 65,536 changes ago, or no revision of this world.
    pub fn changes_since(&self, revision: u64) -> Option<impl Iterator<Item = Change>> {
        let log = &self.log;
        (log.forgotten..=log.revision).contains(&revision).then(|| {
            let first = log.entries.partition_point(|&(made, _)| made <= revision);
            log.entries.range(first..).map(|&(_, change)| change)
        })
    }
}
