//! Applies a transform's scale to a shape, since a solid has no scale of its own.

use prowlkit::world::{Hull, Shape, TriMesh, Vec3, WorldError};

/// Taking a matrix apart leaves this much error in a scale.
const ROUNDING: f32 = 1e-4;

pub(crate) fn is_same_scale(a: Vec3, b: Vec3) -> bool {
    (a - b).abs().cmple(a.abs() * ROUNDING).all()
}

/// `shape` stretched by `scale`, which may be uneven or may mirror it.
pub(crate) fn scaled(shape: &Shape, scale: Vec3) -> Result<Shape, WorldError> {
    let stretched = |points: &[Vec3], scale| points.iter().map(|&point| point * scale).collect::<Vec<Vec3>>();
    Ok(match shape {
        _ if is_same_scale(scale, Vec3::ONE) => shape.clone(),
        Shape::Block { size } => Shape::Block { size: *size * scale.abs() },
        Shape::Mesh(mesh) => {
            let is_mirrored = scale.element_product() < 0.0;
            let triangles =
                mesh.triangles().iter().map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
            TriMesh::new(stretched(mesh.vertices(), scale), triangles.collect())?.into()
        }
        _ => {
            let (hulls, own_scale) = shape.hulls();
            let hulls =
                hulls.iter().filter_map(|hull| Hull::new(&stretched(hull.points(), own_scale * scale)));
            Shape::Hulls { hulls: hulls.collect(), scale: Vec3::ONE }
        }
    })
}
