//! Makes solids from Bevy's mesh assets.

use bevy_asset::Assets;
use bevy_asset::prelude::AssetChanged;
use bevy_ecs::prelude::*;
use bevy_mesh::{Mesh, Mesh3d, PrimitiveTopology};
use prowlkit::world::{Shape, Solid, TriMesh, Vec3};

use crate::NavSolid;

/// Gives its entity a [`NavSolid`] in the shape of its `Mesh3d`, once that has loaded and whenever it changes.
///
/// If the entity already has a `NavSolid`, only the shape is replaced, so materials and tags go there.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct NavSolidFromMesh;

type Reshaped =
    (With<NavSolidFromMesh>, Or<(Added<NavSolidFromMesh>, Changed<Mesh3d>, AssetChanged<Mesh3d>)>);

pub(crate) fn make_solids(
    mut commands: Commands,
    meshes: If<Res<Assets<Mesh>>>,
    entities: Query<(Entity, &Mesh3d, Option<&NavSolid>), Reshaped>,
) {
    for (entity, handle, solid) in &entities {
        match meshes.get(handle).map(shape_of) {
            None => {}
            Some(Err(error)) => tracing::warn!("{entity} is left out of the level: {error}"),
            Some(Ok(shape)) => {
                let solid = match solid {
                    Some(NavSolid(solid)) => Solid { shape, ..solid.clone() },
                    None => Solid::new(entity.to_string(), shape),
                };
                commands.entity(entity).try_insert(NavSolid(solid));
            }
        }
    }
}

fn shape_of(mesh: &Mesh) -> Result<Shape, Box<dyn std::error::Error>> {
    let positions =
        mesh.try_attribute(Mesh::ATTRIBUTE_POSITION)?.as_float3().ok_or("its positions are not 3D")?;
    let indices: Vec<u32> = match mesh.try_indices_option()? {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..positions.len() as u32).collect(),
    };
    let triangles = match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => indices.as_chunks().0.to_vec(),
        PrimitiveTopology::TriangleStrip => {
            let unwind =
                |(place, &[a, b, c]): (usize, &[u32; 3])| if place % 2 == 0 { [a, b, c] } else { [b, a, c] };
            indices.array_windows().enumerate().map(unwind).collect()
        }
        _ => return Err("its mesh is made of points or lines".into()),
    };
    Ok(TriMesh::new(positions.iter().copied().map(Vec3::from).collect(), triangles)?.into())
}
