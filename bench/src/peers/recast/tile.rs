//! Runs Recast's stages on one tile, from triangles to Detour's data.

use std::ptr::{null, null_mut};

use prowlkit_world::{Aabb, Vec3};
use recastnavigation_sys::*;

use super::{DEAR_AREA, Owned, Partition, Settings};

/// A finished tile. The navmesh that it is added to frees it.
pub struct Tile {
    pub data: *mut u8,
    pub size: i32,
    pub polygons: usize,
}

// The bytes belong to nobody else until they are added.
unsafe impl Send for Tile {}

/// Builds the tile at `place` from the triangles in `area`, which takes in its border.
pub fn build(
    settings: &Settings,
    place: [i32; 2],
    area: Aabb,
    triangles: &[[Vec3; 3]],
    dear: &[Aabb],
) -> Option<Tile> {
    unsafe extern "C" fn silent_context() -> *mut rcContext {
        unsafe { CreateContext(false) }
    }
    let context = Owned::new(silent_context, DeleteContext);
    let floor = find_floor(context.pointer(), settings, area, triangles, dear);
    let mesh = polygonise(context.pointer(), settings, &floor)?;
    let detail = Owned::new(rcAllocPolyMeshDetail, rcFreePolyMeshDetail);
    let (spacing, error) = (Settings::DETAIL_SPACING * settings.cell, settings.cell_height);
    assert!(unsafe {
        rcBuildPolyMeshDetail(context.pointer(), &*mesh, &*floor, spacing, error, detail.pointer())
    });
    Some(pack(settings, place, &mesh, &detail))
}

fn find_floor(
    context: *mut rcContext,
    settings: &Settings,
    area: Aabb,
    triangles: &[[Vec3; 3]],
    dear: &[Aabb],
) -> Owned<rcCompactHeightfield> {
    let &Settings { cell, cell_height, height, step, .. } = settings;
    let Aabb { min, max } = area;
    let cells = settings.tile + 2 * settings.border();
    let upright = settings.slope.to_radians().cos();
    let is_level = |&[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a).normalize().y > upright;
    let areas: Vec<u8> = triangles.iter().map(|face| u8::from(is_level(face)) * RC_WALKABLE_AREA).collect();
    let spans = Owned::new(rcAllocHeightfield, rcFreeHeightField);
    let floor = Owned::new(rcAllocCompactHeightfield, rcFreeCompactHeightfield);
    unsafe {
        assert!(rcCreateHeightfield(
            context,
            spans.pointer(),
            cells,
            cells,
            floats(&min),
            floats(&max),
            cell,
            cell_height
        ));
        let (corners, count) = (triangles.as_ptr().cast(), triangles.len() as i32);
        assert!(rcRasterizeTriangles2(context, corners, areas.as_ptr(), count, spans.pointer(), step));
        rcFilterLowHangingWalkableObstacles(context, step, spans.pointer());
        rcFilterLedgeSpans(context, height, step, spans.pointer());
        rcFilterWalkableLowHeightSpans(context, height, spans.pointer());
        assert!(rcBuildCompactHeightfield(context, height, step, spans.pointer(), floor.pointer()));
        assert!(rcErodeWalkableArea(context, settings.radius, floor.pointer()));
        for area in dear {
            rcMarkBoxArea(context, floats(&area.min), floats(&area.max), DEAR_AREA, floor.pointer());
        }
    }
    floor
}

fn polygonise(
    context: *mut rcContext,
    settings: &Settings,
    floor: &Owned<rcCompactHeightfield>,
) -> Option<Owned<rcPolyMesh>> {
    let contours = Owned::new(rcAllocContourSet, rcFreeContourSet);
    let mesh = Owned::new(rcAllocPolyMesh, rcFreePolyMesh);
    let (floor, border) = (floor.pointer(), settings.border());
    let (smallest, merged) = (Settings::SMALLEST_REGION, Settings::MERGED_REGION);
    let flags = rcBuildContoursFlags_RC_CONTOUR_TESS_WALL_EDGES as i32;
    unsafe {
        assert!(match settings.partition {
            Partition::Monotone => rcBuildRegionsMonotone(context, floor, border, smallest, merged),
            Partition::Watershed => {
                rcBuildDistanceField(context, floor)
                    && rcBuildRegions(context, floor, border, smallest, merged)
            }
        });
        assert!(rcBuildContours(
            context,
            floor,
            Settings::CONTOUR_ERROR,
            settings.longest_edge,
            contours.pointer(),
            flags
        ));
        if contours.nconts == 0 {
            return None;
        }
        assert!(rcBuildPolyMesh(context, contours.pointer(), Settings::CORNERS, mesh.pointer()));
    }
    (mesh.npolys > 0).then_some(mesh)
}

fn pack(settings: &Settings, [x, z]: [i32; 2], mesh: &rcPolyMesh, detail: &rcPolyMeshDetail) -> Tile {
    let flags = vec![1; mesh.npolys as usize];
    let mut parameters = dtNavMeshCreateParams {
        verts: mesh.verts,
        vertCount: mesh.nverts,
        polys: mesh.polys,
        polyFlags: flags.as_ptr(),
        polyAreas: mesh.areas,
        polyCount: mesh.npolys,
        nvp: mesh.nvp,
        detailMeshes: detail.meshes,
        detailVerts: detail.verts,
        detailVertsCount: detail.nverts,
        detailTris: detail.tris,
        detailTriCount: detail.ntris,
        offMeshConVerts: null(),
        offMeshConRad: null(),
        offMeshConFlags: null(),
        offMeshConAreas: null(),
        offMeshConDir: null(),
        offMeshConUserID: null(),
        offMeshConCount: 0,
        userId: 0,
        tileX: x,
        tileY: z,
        tileLayer: 0,
        bmin: mesh.bmin,
        bmax: mesh.bmax,
        walkableHeight: settings.height as f32 * settings.cell_height,
        walkableRadius: settings.radius as f32 * settings.cell,
        walkableClimb: settings.step as f32 * settings.cell_height,
        cs: settings.cell,
        ch: settings.cell_height,
        buildBvTree: true,
    };
    let mut tile = Tile { data: null_mut(), size: 0, polygons: flags.len() };
    assert!(unsafe { dtCreateNavMeshData(&mut parameters, &mut tile.data, &mut tile.size) });
    tile
}

/// A vector as C++ takes it.
pub fn floats(vector: &Vec3) -> *const f32 {
    vector.as_ref().as_ptr()
}
