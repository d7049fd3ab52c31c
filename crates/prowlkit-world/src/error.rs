//! What a world refuses, and why.

use glam::{Quat, Vec3};

use crate::{Aabb, CollisionGroups, Name, Shape};

/// The farthest from the origin, on any axis, that a world holds anything. Out there an `f32`
/// tells positions apart only to a thirtieth of a unit.
pub const MAX_COORDINATE: f32 = 500_000.0;

/// Why a world refused an edit. The world is as it was before.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum WorldError {
    /// A position, rotation or vertex is NaN or infinite, or a rotation is zero.
    #[error("the position or rotation of {0:?} is not a number")]
    NotFinite(Name),
    /// A side, radius or scale is not a positive number.
    #[error("the size of {0:?} must be a number above zero on every axis")]
    BadSize(Name),
    /// Something lies past [`MAX_COORDINATE`].
    #[error("{name:?} reaches {reach} from the origin; the limit is {MAX_COORDINATE}")]
    OutOfRange {
        /// What lies there.
        name: Name,
        /// Its largest coordinate.
        reach: f32,
    },
    /// A triangle mesh cannot be used.
    #[error("the mesh {0}")]
    BadMesh(&'static str),
    /// A chunk of terrain cannot be used.
    #[error("a chunk of terrain {0}")]
    BadTerrain(&'static str),
    /// The id is of something that was removed.
    #[error("that solid, region or link is not in the world")]
    Missing,
    /// There is no room for another collision group.
    #[error("no room for the collision group {0:?}; a world has at most {max}", max = CollisionGroups::MAX)]
    TooManyGroups(Name),
    /// A streaming radius or focus point cannot be used.
    #[error("streaming needs finite focus points and a radius above zero")]
    BadFocus,
}

/// Checks a placed shape, and makes its rotation a unit quaternion.
pub(crate) fn check_placement(
    name: &Name,
    shape: &Shape,
    position: Vec3,
    rotation: &mut Quat,
) -> Result<Aabb, WorldError> {
    if !position.is_finite() || !rotation.length_squared().is_normal() {
        return Err(WorldError::NotFinite(name.clone()));
    }
    if !shape.is_valid() {
        return Err(WorldError::BadSize(name.clone()));
    }
    // Normalising what is already a unit would change its last bits at every edit.
    if (rotation.length_squared() - 1.0).abs() > 1e-6 {
        *rotation = rotation.normalize();
    }
    let bounds = shape.bounds(position, *rotation);
    check_range(name, &bounds).map(|()| bounds)
}

pub(crate) fn check_range(name: &Name, bounds: &Aabb) -> Result<(), WorldError> {
    if !bounds.min.is_finite() || !bounds.max.is_finite() {
        return Err(WorldError::NotFinite(name.clone()));
    }
    let reach = bounds.min.abs().max(bounds.max.abs()).max_element();
    if reach > MAX_COORDINATE { Err(WorldError::OutOfRange { name: name.clone(), reach }) } else { Ok(()) }
}
