//! Detour's path query: two nearest polygons, the search and the straightening.

use std::marker::PhantomData;
use std::ptr::null_mut;

use prowlkit_world::Vec3;
use recastnavigation_sys::*;

use super::tile::floats;
use super::{DEAR_AREA, Owned, TiledMesh, require};

/// The most nodes that Detour can search.
const NODES: i32 = 65_535;
const LONGEST_PATH: usize = 8192;

/// A query object with room for any path.
pub struct Query<'mesh> {
    query: Owned<dtNavMeshQuery>,
    filter: dtQueryFilter,
    reach: Vec3,
    corridor: Vec<dtPolyRef>,
    corners: Vec<Vec3>,
    mesh: PhantomData<&'mesh TiledMesh>,
}

impl<'mesh> Query<'mesh> {
    /// A query on which the mesh's dear ground costs `dear_cost` times its length.
    pub fn new(mesh: &'mesh TiledMesh, dear_cost: f32) -> Self {
        let mut query = Owned::new(dtAllocNavMeshQuery, dtFreeNavMeshQuery);
        require(unsafe { query.init(mesh.navmesh.pointer(), NODES) }, "make a query");
        let mut filter = dtQueryFilter { m_areaCost: [1.0; 64], m_includeFlags: u16::MAX, m_excludeFlags: 0 };
        filter.m_areaCost[usize::from(DEAR_AREA)] = dear_cost;
        let reach = Vec3::splat(mesh.settings.radius as f32 * mesh.settings.cell);
        let (corridor, corners) = (vec![0; LONGEST_PATH], vec![Vec3::ZERO; LONGEST_PATH]);
        Self { query, filter, reach, corridor, corners, mesh: PhantomData }
    }

    /// The nearest point of the navmesh, within an agent's radius.
    pub fn nearest(&self, point: Vec3) -> Option<Vec3> {
        self.locate(point).map(|(_, nearest)| nearest)
    }

    /// The corners of the whole path, or nothing if it would end short.
    pub fn find_path(&mut self, from: Vec3, to: Vec3) -> Option<&[Vec3]> {
        let (start, goal) = (self.locate(from)?, self.locate(to)?);
        let polygons = self.search(start, goal)?;
        let mut count = 0;
        let status = unsafe {
            self.query.findStraightPath(
                floats(&start.1),
                floats(&goal.1),
                self.corridor.as_ptr(),
                polygons as i32,
                self.corners.as_mut_ptr().cast(),
                null_mut(),
                null_mut(),
                &mut count,
                LONGEST_PATH as i32,
                0,
            )
        };
        require(status, "straighten a path");
        Some(&self.corners[..count as usize])
    }

    /// The polygons of the whole path, or nothing if it would end short.
    pub fn find_corridor(&mut self, from: Vec3, to: Vec3) -> Option<&[dtPolyRef]> {
        let polygons = self.search(self.locate(from)?, self.locate(to)?)?;
        Some(&self.corridor[..polygons])
    }

    fn locate(&self, point: Vec3) -> Option<(dtPolyRef, Vec3)> {
        let (mut polygon, mut nearest) = (0, [0.0; 3]);
        unsafe {
            self.query.findNearestPoly(
                floats(&point),
                floats(&self.reach),
                &self.filter,
                &mut polygon,
                nearest.as_mut_ptr(),
            );
        }
        (polygon != 0).then_some((polygon, nearest.into()))
    }

    fn search(&mut self, start: (dtPolyRef, Vec3), goal: (dtPolyRef, Vec3)) -> Option<usize> {
        let (corridor, mut count) = (self.corridor.as_mut_ptr(), 0);
        let (from, to) = (floats(&start.1), floats(&goal.1));
        let status = unsafe {
            self.query.findPath(
                start.0,
                goal.0,
                from,
                to,
                &self.filter,
                corridor,
                &mut count,
                LONGEST_PATH as i32,
            )
        };
        require(status, "search");
        (self.corridor[..count as usize].last() == Some(&goal.0)).then_some(count as usize)
    }
}
