//! rerecast, the Rust port of Recast, on the same tiles. It has watershed partitioning only.

use prowlkit_world::{Aabb, Vec3};
use rerecast::{Aabb3d, AreaType, BuildContoursFlags, DetailNavmesh, HeightfieldBuilder, TriMesh};

use super::Settings;
use super::grid::Grid;
use crate::Result;

/// Bakes every tile and returns the number of polygons.
pub fn bake(triangles: &[[Vec3; 3]], settings: Settings) -> Result<usize> {
    let (grid, sorted) = Grid::sort(triangles, settings);
    sorted.iter().map(|(&place, faces)| bake_tile(faces, grid.area_of(place), &settings)).sum()
}

fn bake_tile(faces: &[[Vec3; 3]], area: Aabb, settings: &Settings) -> Result<usize> {
    let &Settings { cell, cell_height, .. } = settings;
    let (height, step) = (settings.height as u16, settings.step as u16);
    let mut triangles = TriMesh {
        vertices: faces.as_flattened().iter().map(|&corner| corner.into()).collect(),
        indices: (0..faces.len() as u32).map(|face| [3 * face, 3 * face + 1, 3 * face + 2].into()).collect(),
        area_types: vec![AreaType::NOT_WALKABLE; faces.len()],
    };
    triangles.mark_walkable_triangles(settings.slope.to_radians());
    let aabb = Aabb3d { min: area.min, max: area.max };
    let mut spans = HeightfieldBuilder { aabb, cell_size: cell, cell_height }.build()?;
    spans.populate_from_trimesh(triangles, height, step)?;
    let mut floor = spans.into_compact(height, step)?;
    floor.erode_walkable_area(settings.radius as u16);
    floor.build_distance_field();
    floor.build_regions(
        settings.border() as u16,
        Settings::SMALLEST_REGION as u16,
        Settings::MERGED_REGION as u16,
    )?;
    let contours = floor.build_contours(
        Settings::CONTOUR_ERROR,
        settings.longest_edge as u16,
        BuildContoursFlags::default(),
    );
    let mesh = contours.into_polygon_mesh(Settings::CORNERS as u16)?;
    std::hint::black_box(DetailNavmesh::new(&mesh, &floor, Settings::DETAIL_SPACING * cell, cell_height)?);
    Ok(mesh.polygon_count())
}
