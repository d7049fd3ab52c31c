//! Edits. Each is checked first, so that a refused one changes nothing.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::index::slot;
use crate::error::{check_placement, check_range};
use crate::{Aabb, Change, Link, LinkId, Region, RegionId, Solid, SolidId, Terrain, World, WorldError};

impl World {
    /// Adds a solid.
    pub fn add_solid(&mut self, mut solid: Solid) -> Result<SolidId, WorldError> {
        let bounds = check_placement(&solid.name, &solid.shape, solid.position, &mut solid.rotation)?;
        let id = self.solids.insert(solid);
        self.index_solid(id, bounds);
        self.log_solid(self.solids[id].character, None, self.obstacle_bounds(id));
        Ok(id)
    }

    /// Takes a solid out.
    pub fn remove_solid(&mut self, id: SolidId) -> Option<Solid> {
        self.log_solid(self.solids.get(id)?.character, self.obstacle_bounds(id), None);
        self.index.remove(id);
        self.solids.remove(id)
    }

    /// Gives a solid a new position and rotation.
    pub fn move_solid(&mut self, id: SolidId, position: Vec3, mut rotation: Quat) -> Result<(), WorldError> {
        let solid = self.solids.get_mut(id).ok_or(WorldError::Missing)?;
        let bounds = check_placement(&solid.name, &solid.shape, position, &mut rotation)?;
        if (solid.position, solid.rotation) != (position, rotation) {
            (solid.position, solid.rotation) = (position, rotation);
            let old = self.obstacle_bounds(id);
            self.index_solid(id, bounds);
            self.log_solid(self.solids[id].character, old, self.obstacle_bounds(id));
        }
        Ok(())
    }

    /// Changes anything about a solid, and keeps its id.
    pub fn replace_solid(&mut self, id: SolidId, mut solid: Solid) -> Result<(), WorldError> {
        let before = self.solids.get(id).ok_or(WorldError::Missing)?;
        let bounds = check_placement(&solid.name, &solid.shape, solid.position, &mut solid.rotation)?;
        let (alike, character) = (bakes_alike(before, &solid), before.character && solid.character);
        let old = self.obstacle_bounds(id);
        self.solids[id] = solid;
        self.index_solid(id, bounds);
        match self.obstacle_bounds(id) {
            new if alike && new == old => self.log_solid(character, None, None),
            new => self.log_solid(character, old, new),
        }
        Ok(())
    }

    /// Adds a region.
    pub fn add_region(&mut self, mut region: Region) -> Result<RegionId, WorldError> {
        let bounds = check_placement(&region.name, &region.shape, region.position, &mut region.rotation)?;
        let id = self.regions.insert(region);
        let at = slot(id) as usize;
        self.region_ids.resize(self.region_ids.len().max(at + 1), id);
        self.region_ids[at] = id;
        self.region_tree.insert(slot(id), bounds);
        self.log.record(Change::Geometry(bounds));
        Ok(id)
    }

    /// Takes a region out.
    pub fn remove_region(&mut self, id: RegionId) -> Option<Region> {
        let region = self.regions.remove(id)?;
        self.region_tree.remove(slot(id));
        self.log.record(Change::Geometry(region.bounds()));
        Some(region)
    }

    /// Gives a region a new position and rotation.
    pub fn move_region(&mut self, id: RegionId, position: Vec3, rotation: Quat) -> Result<(), WorldError> {
        let region = self.region(id).ok_or(WorldError::Missing)?.clone();
        self.replace_region(id, region.at(position).rotated(rotation))
    }

    /// Changes anything about a region, and keeps its id.
    pub fn replace_region(&mut self, id: RegionId, mut region: Region) -> Result<(), WorldError> {
        let held = self.regions.get_mut(id).ok_or(WorldError::Missing)?;
        let bounds = check_placement(&region.name, &region.shape, region.position, &mut region.rotation)?;
        if *held != region {
            self.log.record_places(Some(held.bounds()), Some(bounds));
            self.region_tree.shift(slot(id), bounds);
            *held = region;
        }
        Ok(())
    }

    /// Adds a link.
    pub fn add_link(&mut self, link: Link) -> Result<LinkId, WorldError> {
        check_link(&link)?;
        self.log.record(Change::Links);
        Ok(self.links.insert(link))
    }

    /// Takes a link out.
    pub fn remove_link(&mut self, id: LinkId) -> Option<Link> {
        self.links.remove(id).inspect(|_| self.log.record(Change::Links))
    }

    /// Gives a link new ends.
    pub fn move_link(&mut self, id: LinkId, start: Vec3, end: Vec3) -> Result<(), WorldError> {
        let link = self.link(id).ok_or(WorldError::Missing)?.clone();
        self.replace_link(id, Link { start, end, ..link })
    }

    /// Changes anything about a link, and keeps its id.
    pub fn replace_link(&mut self, id: LinkId, link: Link) -> Result<(), WorldError> {
        let held = self.links.get_mut(id).ok_or(WorldError::Missing)?;
        check_link(&link)?;
        if *held != link {
            *held = link;
            self.log.record(Change::Links);
        }
        Ok(())
    }

    /// Adds a point at which characters appear.
    pub fn add_spawn(&mut self, point: Vec3) -> Result<(), WorldError> {
        check_range(&"a spawn point".into(), &Aabb::new(point, point))?;
        self.spawns.push(point);
        Ok(())
    }

    /// Sets the terrain, in place of any that there was.
    pub fn set_terrain(&mut self, terrain: Terrain) {
        let old = self.terrain.take();
        for bounds in old.iter().flat_map(|old| old.patch_bounds()).chain(terrain.patch_bounds()) {
            self.log.record(Change::Geometry(bounds));
        }
        self.terrain = Some(Arc::new(terrain));
    }

    /// The box of a solid, if a bake reads it now.
    pub(super) fn obstacle_bounds(&self, id: SolidId) -> Option<Aabb> {
        let traits = self.index.collider(id).traits;
        (traits.is_scenery() && traits.collides).then(|| self.index.bounds(id))
    }

    fn index_solid(&mut self, id: SolidId, bounds: Aabb) {
        let solid = &self.solids[id];
        self.index.set(id, solid, bounds, self.streaming.holds_solid(solid, &bounds));
    }

    pub(super) fn log_solid(&mut self, character: bool, old: Option<Aabb>, new: Option<Aabb>) {
        if !character {
            self.log.touch();
        }
        self.log.record_places(old, new);
    }
}

fn bakes_alike(a: &Solid, b: &Solid) -> bool {
    (a.position, a.rotation, a.climbable, &a.material, &a.label, &a.shape)
        == (b.position, b.rotation, b.climbable, &b.material, &b.label, &b.shape)
}

fn check_link(link: &Link) -> Result<(), WorldError> {
    check_range(&link.label, &Aabb::new(link.start, link.end))
}
