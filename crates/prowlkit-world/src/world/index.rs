//! Finds solids by place, without touching the large `Solid` records.
//!
//! Obstacles have a tree of their own, so that sight and walking never wade through decoration
//! or moving characters.

use std::sync::OnceLock;

use glam::{Quat, Vec3A};
use slotmap::Key;

use crate::bvh::Bvh;
use crate::{Aabb, CollisionGroup, Shape, Solid, SolidId};

/// The place of a key in its slot map, which is the low half of its bits.
pub(super) fn slot(key: impl Key) -> u32 {
    key.data().as_ffi() as u32
}

/// A tree that is built at the first query, so that filling a world costs no upkeep.
#[derive(Clone, Debug, Default)]
pub(super) struct LazyTree {
    tree: OnceLock<Bvh>,
    len: usize,
    /// How many items there were when the tree was last left to be built afresh.
    settled: usize,
}

impl LazyTree {
    #[inline]
    pub(super) fn get<I: Iterator<Item = (u32, Aabb)>>(&self, items: impl FnOnce() -> I) -> &Bvh {
        self.tree.get_or_init(|| Bvh::new(items()))
    }

    pub(super) fn insert(&mut self, slot: u32, bounds: Aabb) {
        self.len += 1;
        match self.tree.get_mut() {
            Some(tree) if self.len <= 2 * self.settled + 64 => tree.insert(slot, bounds),
            // A tree built in bulk is better, and doing it each time the size doubles is cheap.
            _ => (self.tree, self.settled) = (OnceLock::new(), self.len),
        }
    }

    pub(super) fn remove(&mut self, slot: u32) {
        self.len -= 1;
        if let Some(tree) = self.tree.get_mut() {
            tree.remove(slot);
        }
    }

    pub(super) fn shift(&mut self, slot: u32, bounds: Aabb) {
        if let Some(tree) = self.tree.get_mut() {
            tree.shift(slot, bounds);
        }
    }
}

/// What filters ask about a solid.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Traits {
    pub loaded: bool,
    pub collides: bool,
    pub queryable: bool,
    pub character: bool,
    pub block: bool,
    pub group: CollisionGroup,
}

impl Traits {
    pub(super) fn is_scenery(self) -> bool {
        self.loaded && !self.character
    }

    fn is_obstacle(self) -> bool {
        self.collides && !self.character
    }
}

/// All that a query needs of a block, in one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Collider {
    pub rotation: Quat,
    pub position: Vec3A,
    /// Half the sides, if it is a block.
    pub half: Vec3A,
    pub id: SolidId,
    pub traits: Traits,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SolidIndex {
    /// By slot. A vacant one has a null id.
    colliders: Vec<Collider>,
    bounds: Vec<Aabb>,
    /// Of the other solids, then of the obstacles.
    trees: [LazyTree; 2],
}

impl SolidIndex {
    /// Adds a solid, or takes in a change to one.
    pub(super) fn set(&mut self, id: SolidId, solid: &Solid, bounds: Aabb, loaded: bool) {
        let Solid { collides, queryable, character, group, rotation, .. } = *solid;
        let size = if let Shape::Block { size } = solid.shape { Some(size) } else { None };
        let traits = Traits { loaded, collides, queryable, character, group, block: size.is_some() };
        let half = Vec3A::from(size.unwrap_or_default() * 0.5);

        let at = slot(id) as usize;
        if at >= self.colliders.len() {
            self.colliders.resize(at + 1, Collider::default());
            self.bounds.resize(at + 1, Aabb::EMPTY);
        }
        let old = self.colliders[at];
        if old.id == id && old.traits.is_obstacle() == traits.is_obstacle() {
            self.tree_mut(traits).shift(slot(id), bounds);
        } else {
            self.remove(id);
            self.tree_mut(traits).insert(slot(id), bounds);
        }
        self.colliders[at] = Collider { rotation, position: solid.position.into(), half, id, traits };
        self.bounds[at] = bounds;
    }

    pub(super) fn remove(&mut self, id: SolidId) {
        let old = std::mem::take(&mut self.colliders[slot(id) as usize]);
        if old.id == id {
            self.tree_mut(old.traits).remove(slot(id));
        }
    }

    pub(super) fn set_loaded(&mut self, id: SolidId, loaded: bool) {
        self.colliders[slot(id) as usize].traits.loaded = loaded;
    }

    pub(super) fn collider(&self, id: SolidId) -> &Collider {
        self.in_slot(slot(id))
    }

    pub(super) fn bounds(&self, id: SolidId) -> Aabb {
        self.bounds[slot(id) as usize]
    }

    #[inline]
    pub(crate) fn in_slot(&self, slot: u32) -> &Collider {
        &self.colliders[slot as usize]
    }

    #[inline]
    pub(crate) fn obstacles(&self) -> &Bvh {
        self.tree(true)
    }

    /// The obstacles' tree and, if asked, that of the `others`.
    #[inline]
    pub(crate) fn trees(&self, others: bool) -> impl Iterator<Item = &Bvh> {
        (0..=u8::from(others)).map(|tree| self.tree(tree == 0))
    }

    /// Visits the solids whose boxes touch `area`, loaded or not.
    #[inline]
    pub(crate) fn for_each_in(&self, area: &Aabb, others: bool, mut f: impl FnMut(&Collider)) {
        for tree in self.trees(others) {
            tree.for_each_in(area, |slot| f(self.in_slot(slot)));
        }
    }

    #[inline]
    fn tree(&self, obstacles: bool) -> &Bvh {
        self.trees[usize::from(obstacles)].get(|| {
            let held = self.colliders.iter().filter(|collider| !collider.id.is_null());
            held.filter(move |collider| collider.traits.is_obstacle() == obstacles)
                .map(|collider| (slot(collider.id), self.bounds(collider.id)))
        })
    }

    fn tree_mut(&mut self, traits: Traits) -> &mut LazyTree {
        &mut self.trees[usize::from(traits.is_obstacle())]
    }
}
