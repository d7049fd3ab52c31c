//! Worlds and helpers that the tests share.

use fastrand::Rng;
use prowlkit_world::{Hull, Quat, Shape, Solid, TriMesh, Units, Vec3, World};

pub fn v(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.distance(expected) < 0.01, "found {found}, expected {expected}");
}

pub fn world_of(solids: impl IntoIterator<Item = Solid>) -> World {
    let mut world = World::new(Units::Studs);
    for solid in solids {
        world.add_solid(solid).unwrap();
    }
    world
}

pub fn floor() -> Solid {
    Solid::block("Floor", v(-100.0, -1.0, -100.0), v(100.0, 0.0, 100.0))
}

/// Its face toward the origin is at x = 10.
pub fn wall() -> Solid {
    Solid::block("Wall", v(10.0, 0.0, -20.0), v(12.0, 10.0, 20.0))
}

/// The surface of a shape, with every vertex repeated as exporters do.
pub fn mesh_of(shape: &Shape) -> Shape {
    let mut vertices = Vec::new();
    shape.for_each_face(|face| vertices.extend(face));
    let triangles =
        (0..vertices.len() as u32 / 3).map(|face| [0, 1, 2].map(|corner| face * 3 + corner)).collect();
    TriMesh::new(vertices, triangles).unwrap().into()
}

pub fn random_point(rng: &mut Rng, reach: f32) -> Vec3 {
    (v(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0) * reach
}

pub fn random_rotation(rng: &mut Rng) -> Quat {
    match rng.u8(..3) {
        0 => {
            Quat::from_rotation_y(rng.f32() * 6.0)
                * Quat::from_rotation_z(f32::from(rng.u8(..4)) * 90_f32.to_radians())
        }
        _ => Quat::from_scaled_axis(random_point(rng, 3.0)),
    }
}

/// A convex solid of any kind, within `reach` of the origin.
pub fn random_solid(rng: &mut Rng, reach: f32) -> Solid {
    let size = random_point(rng, 4.0) + 5.0;
    let shape = match rng.u8(..7) {
        0 => Shape::Wedge { size },
        1 => Shape::CornerWedge { size },
        2 => Shape::Cylinder { radius: size.y / 2.0, length: size.x },
        3 => Shape::Ball { radius: size.x / 2.0 },
        4 => {
            let points: Vec<_> = (0..12).map(|_| random_point(rng, 0.5)).collect();
            Shape::Hulls { hulls: [Hull::new(&points).unwrap()].into(), scale: size }
        }
        _ => Shape::Block { size },
    };
    Solid::new("Random", shape).at(random_point(rng, reach)).rotated(random_rotation(rng))
}
