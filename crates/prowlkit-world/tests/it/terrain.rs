use fastrand::Rng;
use prowlkit_world::{
    Aabb, Column, Filter, IVec3, Solid, TerrainBuilder, TerrainMaterial, TriMesh, Vec3, Voxel, World,
};

use crate::scenes::*;

const GRASS: u8 = 1;
const BRICK: u8 = 2;

/// The eight chunks around the origin.
fn terrain(mut voxel: impl FnMut(IVec3) -> Voxel) -> World {
    let materials =
        [("Grass", false), ("Brick", true)].map(|(name, cubic)| TerrainMaterial { name: name.into(), cubic });
    let mut builder = TerrainBuilder::new(4.0, materials);
    for corner in 0..8 {
        builder.fill_chunk(-IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2), &mut voxel).unwrap();
    }
    let mut world = world_of([]);
    world.set_terrain(builder.build());
    world
}

fn ground_where(solid: bool, material: u8) -> Voxel {
    if solid { Voxel::ground(material) } else { Voxel::AIR }
}

fn height_at(world: &World, x: f32) -> f32 {
    world.floor_below(v(x, 50.0, 0.3), 200.0).unwrap().position.y
}

#[test]
fn the_surface_follows_fill_and_material() {
    assert_eq!(height_at(&terrain(|at| ground_where(at.y < 0, GRASS)), 0.0), 2.0);
    assert_eq!(height_at(&terrain(|at| ground_where(at.y < 0, BRICK)), 0.0), 0.0);
    assert_eq!(height_at(&terrain(|at| Voxel { fill: 63, ..ground_where(at.y < 0, GRASS) }), 0.0), -1.0);
}

#[test]
fn rays_sweeps_and_bodies_meet_a_cliff() {
    let world = terrain(|at| ground_where(at.y < 0 || at.x >= 5, BRICK));
    let eye = Vec3::Y * 6.0;
    let hit = world.raycast(eye, Vec3::X * 99.0, Filter::COLLIDING).unwrap();
    assert_eq!(
        (hit.solid, hit.material.as_str(), hit.distance, hit.normal),
        (None, "Brick", 20.0, Vec3::NEG_X)
    );
    assert!(!world.line_of_sight(eye, v(30.0, 6.0, 0.0), Filter::COLLIDING));
    assert!(world.line_of_sight(eye, v(30.0, 6.0, 0.0), Filter::COLLIDING.terrain(false)));
    assert!(
        (world.sweep_sphere(eye, 2.0, Vec3::X * 99.0, Filter::COLLIDING).unwrap().distance - 18.0).abs()
            < 0.01
    );
    assert_near(world.closest_point(eye, 9.0, Filter::COLLIDING).unwrap().position, Vec3::ZERO);
    assert_near(
        world.push_out(&Column { base: v(19.5, 2.0, 0.0), height: 3.0, radius: 1.0 }),
        Vec3::NEG_X * 0.5,
    );
}

#[test]
fn water_has_a_surface_that_carries_nothing() {
    let world = terrain(|at| {
        if at.y < -3 {
            Voxel::ground(GRASS)
        } else if at.y < 0 {
            Voxel::WATER
        } else {
            Voxel::AIR
        }
    });
    let hit = world.raycast(Vec3::Y * 9.0, Vec3::NEG_Y * 99.0, Filter::QUERYABLE).unwrap();
    assert_eq!((hit.material.as_str(), hit.position.y), ("Water", 0.0));
    assert_eq!(height_at(&world, 0.0), -10.0);
    assert_eq!((world.water_level(Vec3::NEG_Y * 9.0), world.water_level(Vec3::Y)), (Some(0.0), None));
}

#[test]
fn any_ground_is_watertight_across_chunks_and_within_its_bounds() {
    let mut rng = Rng::with_seed(10);
    let world = terrain(|at| {
        let near_a_border = at.abs().max_element() < 5 || (at - 29).min_element() > 0;
        Voxel { fill: rng.u8(..), ..ground_where(near_a_border && rng.bool(), rng.u8(1..=2)) }
    });
    let mut vertices = Vec::new();
    world.for_each_terrain_triangle_in(&Aabb::new(Vec3::MIN, Vec3::MAX), |face, _| vertices.extend(face));
    assert!(vertices.iter().all(|&vertex| world.terrain_bounds().any(|bounds| bounds.contains(vertex))));

    let triangles =
        (0..vertices.len() as u32 / 3).map(|face| [0, 1, 2].map(|corner| face * 3 + corner)).collect();
    assert!(Solid::new("Ground", TriMesh::new(vertices, triangles).unwrap().into()).is_closed_mesh());
}

#[test]
fn terrain_streams() {
    let mut world = terrain(|at| ground_where(at.y < 0, GRASS));
    world.stream(&[Vec3::X * 100.0], 20.0).unwrap();
    assert_eq!(height_at(&world, 100.0), 2.0);
    assert!(world.floor_below(v(-100.0, 9.0, 0.0), 20.0).is_none());
}

#[test]
fn a_chunk_of_the_wrong_size_or_material_is_refused() {
    let mut builder = TerrainBuilder::new(4.0, []);
    assert!(builder.set_chunk(IVec3::ZERO, [(Voxel::AIR, 100)]).is_err());
    assert!(builder.set_chunk(IVec3::ZERO, [(Voxel::AIR, u32::MAX)]).is_err());
    assert!(builder.set_chunk(IVec3::ZERO, [(Voxel::ground(1), 32_768)]).is_err());
    assert!(builder.fill_chunk(IVec3::MAX, |_| Voxel::AIR).is_err());
}
