//! parry3d's closest hit, on its own bounding volume hierarchy.

use parry3d::math::Pose;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::Ray;
use parry3d::shape::SharedShape;
use prowlkit_world::{Shape, Solid, Vec3, World};

use crate::Result;

/// The level as parry3d's shapes.
pub struct RayScene {
    bvh: Bvh,
    shapes: Vec<(Pose, SharedShape)>,
}

impl RayScene {
    /// Everything that collides.
    pub fn new(world: &World) -> Result<Self> {
        let solids = world.solids().filter(|(_, solid)| solid.collides);
        let mut shapes = solids.map(|(_, solid)| shape_of(solid)).collect::<Result<Vec<_>>>()?;
        let mut terrain = Vec::new();
        world.for_each_terrain_triangle_in(&world.bounds(), |face, _| terrain.push(face));
        if !terrain.is_empty() {
            shapes.push(triangle_mesh(terrain)?);
        }
        let boxes: Vec<_> = shapes.iter().map(|(pose, shape)| shape.compute_aabb(pose)).collect();
        Ok(Self { bvh: Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes), shapes })
    }

    /// Whether the ray meets anything within `range`.
    pub fn hits(&self, ray: &Ray, range: f32) -> bool {
        let cast = |index: u32, nearest: f32| {
            let (pose, shape) = &self.shapes[index as usize];
            shape.cast_ray(pose, ray, nearest, true)
        };
        self.bvh.cast_ray(ray, range, cast).is_some()
    }
}

fn shape_of(solid: &Solid) -> Result<(Pose, SharedShape)> {
    let pose = Pose::from_parts(solid.position, solid.rotation);
    match solid.shape {
        Shape::Block { size } => Ok((pose, SharedShape::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0))),
        Shape::Ball { radius } => Ok((pose, SharedShape::ball(radius))),
        _ => {
            let mut faces = Vec::new();
            solid.for_each_face(|face| faces.push(face));
            triangle_mesh(faces)
        }
    }
}

fn triangle_mesh(faces: Vec<[Vec3; 3]>) -> Result<(Pose, SharedShape)> {
    let indices = (0..faces.len() as u32).map(|face| [3 * face, 3 * face + 1, 3 * face + 2]).collect();
    Ok((Pose::IDENTITY, SharedShape::trimesh(faces.into_flattened(), indices)?))
}
