//! The world: what it holds, and how that is looked up.

mod changes;
mod edit;
mod fingerprint;
mod index;
mod streaming;

use std::sync::Arc;

use glam::Vec3;
use slotmap::{SlotMap, new_key_type};

use crate::{Aabb, CollisionGroups, Link, Name, Region, Solid, Terrain, Units};
pub use changes::Change;
use changes::ChangeLog;
use index::LazyTree;
pub(crate) use index::{Collider, SolidIndex};
pub use streaming::{LoadedSpace, StreamEvent};

new_key_type! {
    /// Names a solid of one world. Once the solid is removed, it names nothing.
    pub struct SolidId;
    /// Names a region of one world. Once the region is removed, it names nothing.
    pub struct RegionId;
    /// Names a link of one world. Once the link is removed, it names nothing.
    pub struct LinkId;
}

/// A level: solids, regions, links, terrain and spawn points.
///
/// The same edits always give the same ids and the same order of iteration.
#[derive(Clone, Debug)]
pub struct World {
    units: Units,
    pub(crate) solids: SlotMap<SolidId, Solid>,
    pub(crate) index: SolidIndex,
    regions: SlotMap<RegionId, Region>,
    region_tree: LazyTree,
    /// The id in each of the slots by which the tree knows regions.
    region_ids: Vec<RegionId>,
    links: SlotMap<LinkId, Link>,
    terrain: Option<Arc<Terrain>>,
    spawns: Vec<Vec3>,
    groups: CollisionGroups,
    pub(crate) streaming: LoadedSpace,
    log: ChangeLog,
}

impl World {
    /// An empty world.
    pub fn new(units: Units) -> Self {
        Self {
            units,
            solids: SlotMap::default(),
            index: SolidIndex::default(),
            regions: SlotMap::default(),
            region_tree: LazyTree::default(),
            region_ids: Vec::new(),
            links: SlotMap::default(),
            terrain: None,
            spawns: Vec::new(),
            groups: CollisionGroups::default(),
            streaming: LoadedSpace::default(),
            log: ChangeLog::default(),
        }
    }

    /// What its lengths are measured in.
    pub fn units(&self) -> Units {
        self.units
    }

    /// The box around all colliding solids and terrain, loaded or not. Empty if there are none.
    pub fn bounds(&self) -> Aabb {
        self.index.obstacles().bounds().union(self.terrain().map_or(Aabb::EMPTY, Terrain::bounds))
    }

    /// The points at which characters appear, on the floor.
    pub fn spawns(&self) -> &[Vec3] {
        &self.spawns
    }

    /// Its collision groups.
    pub fn groups(&self) -> &CollisionGroups {
        &self.groups
    }

    /// Its collision groups, to change. They bear on queries only.
    pub fn groups_mut(&mut self) -> &mut CollisionGroups {
        &mut self.groups
    }

    /// Its terrain, if it has any.
    #[inline]
    pub fn terrain(&self) -> Option<&Terrain> {
        self.terrain.as_deref()
    }

    /// A solid, loaded or not.
    #[inline]
    pub fn solid(&self, id: SolidId) -> Option<&Solid> {
        self.solids.get(id)
    }

    /// A region, loaded or not.
    pub fn region(&self, id: RegionId) -> Option<&Region> {
        self.regions.get(id)
    }

    /// A link, loaded or not.
    pub fn link(&self, id: LinkId) -> Option<&Link> {
        self.links.get(id)
    }

    /// The loaded solids, colliding or not, without the parts of characters.
    pub fn solids(&self) -> impl Iterator<Item = (SolidId, &Solid)> {
        self.solids.iter().filter(|&(id, _)| self.index.collider(id).traits.is_scenery())
    }

    /// Those of [`solids`](Self::solids) that have the tag.
    pub fn tagged(&self, tag: &str) -> impl Iterator<Item = (SolidId, &Solid)> {
        self.solids().filter(move |(_, solid)| solid.has_tag(tag))
    }

    /// The loaded regions.
    pub fn regions(&self) -> impl Iterator<Item = (RegionId, &Region)> {
        self.regions.iter().filter(|(_, region)| self.streaming.touches(&region.bounds()))
    }

    /// The links of which both ends are loaded.
    pub fn links(&self) -> impl Iterator<Item = (LinkId, &Link)> {
        self.links.iter().filter(|(_, link)| self.streaming.holds_link(link))
    }

    /// Visits those of [`solids`](Self::solids) whose bounding boxes touch `area`.
    pub fn for_each_solid_in(&self, area: &Aabb, mut f: impl FnMut(SolidId, &Solid)) {
        self.index.for_each_in(area, true, |collider| {
            if collider.traits.is_scenery() {
                f(collider.id, &self.solids[collider.id]);
            }
        });
    }

    /// Visits the loaded regions whose bounding boxes touch `area`.
    pub fn for_each_region_in(&self, area: &Aabb, mut f: impl FnMut(RegionId, &Region)) {
        let items = || self.regions.iter().map(|(id, region)| (index::slot(id), region.bounds()));
        self.region_tree.get(items).for_each_in(area, |slot| {
            let id = self.region_ids[slot as usize];
            if self.streaming.touches(&self.regions[id].bounds()) {
                f(id, &self.regions[id]);
            }
        });
    }

    /// Visits the loaded terrain's triangles that touch `area`, with their materials. They wind
    /// anticlockwise from outside. The top of water has the material `Water`.
    pub fn for_each_terrain_triangle_in(&self, area: &Aabb, mut f: impl FnMut([Vec3; 3], &Name)) {
        if let Some(terrain) = self.terrain() {
            terrain.for_each_triangle_in(area, &self.streaming, |face, material| {
                f(face, terrain.name(material))
            });
        }
    }

    /// A box for each loaded chunk of terrain that may hold surface.
    pub fn terrain_bounds(&self) -> impl Iterator<Item = Aabb> {
        self.terrain()
            .into_iter()
            .flat_map(Terrain::patch_bounds)
            .filter(|bounds| self.streaming.touches(bounds))
    }

    /// The height of the surface of the terrain's water, if the point is under it.
    pub fn water_level(&self, point: Vec3) -> Option<f32> {
        self.terrain()?.water_level(point).filter(|_| self.is_loaded(point))
    }
}
