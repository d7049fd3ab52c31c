//! Shapes in their own frame, centred on its origin.

mod clusters;
mod convex;
mod hull;
mod mesh;
mod primitives;
mod ray;
mod wrap;

use std::slice;
use std::sync::Arc;

use glam::{Quat, Vec3};

use crate::Aabb;
pub(crate) use convex::{Convex, Core};
pub use hull::Hull;
pub use mesh::{Facet, TriMesh};
pub(crate) use ray::{Impact, Ray, SKIN};

/// The form of a solid or region. The primitives match Roblox's parts.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// A box.
    Block {
        /// The lengths of its sides.
        size: Vec3,
    },
    /// A ramp that rises toward +Z.
    Wedge {
        /// The sides of its box.
        size: Vec3,
    },
    /// A pyramid whose apex is over the corner at +X, -Z.
    CornerWedge {
        /// The sides of its box.
        size: Vec3,
    },
    /// A cylinder that lies along X. A quarter turn about Z stands it up.
    Cylinder {
        /// The radius of its ends.
        radius: f32,
        /// The distance between its ends.
        length: f32,
    },
    /// A sphere.
    Ball {
        /// Its radius.
        radius: f32,
    },
    /// The union of convex hulls.
    Hulls {
        /// The hulls, which many solids can share.
        hulls: Arc<[Hull]>,
        /// What their coordinates are multiplied by. Positive.
        scale: Vec3,
    },
    /// Triangles, open or closed.
    Mesh(Arc<TriMesh>),
}

impl From<Hull> for Shape {
    fn from(hull: Hull) -> Self {
        Self::Hulls { hulls: Arc::new([hull]), scale: Vec3::ONE }
    }
}

impl From<TriMesh> for Shape {
    fn from(mesh: TriMesh) -> Self {
        Self::Mesh(Arc::new(mesh))
    }
}

impl Shape {
    /// The shape as convex hulls, and the scale to apply to them. A mesh has none.
    ///
    /// The facets of a ball or cylinder touch it from outside, so its top is flat and at the true
    /// height. Larger ones have more facets.
    pub fn hulls(&self) -> (&[Hull], Vec3) {
        let (hull, scale): (&Hull, Vec3) = match *self {
            Self::Block { size } => (&primitives::BLOCK, size),
            Self::Wedge { size } => (&primitives::WEDGE, size),
            Self::CornerWedge { size } => (&primitives::CORNER_WEDGE, size),
            Self::Cylinder { radius, length } => {
                (primitives::cylinder(radius), Vec3::new(length, 2.0 * radius, 2.0 * radius))
            }
            Self::Ball { radius } => (primitives::ball(radius), Vec3::splat(2.0 * radius)),
            Self::Hulls { ref hulls, scale } => return (hulls, scale),
            Self::Mesh(_) => return (&[], Vec3::ONE),
        };
        (slice::from_ref(hull), scale)
    }

    /// Its bounding box in its own frame.
    pub fn local_bounds(&self) -> Aabb {
        if let Self::Mesh(mesh) = self {
            return mesh.bounds();
        }
        let (hulls, scale) = self.hulls();
        let bounds = hulls.iter().fold(Aabb::EMPTY, |bounds, hull| bounds.union(hull.bounds()));
        Aabb::new(bounds.min * scale, bounds.max * scale)
    }

    /// A box that holds the shape once it is turned and placed.
    pub fn bounds(&self, position: Vec3, rotation: Quat) -> Aabb {
        self.local_bounds().placed(position, rotation)
    }

    /// Whether a point in its own frame is inside. Nothing is inside an open mesh.
    pub fn contains(&self, point: Vec3) -> bool {
        match *self {
            Self::Block { size } => point.abs().cmple(size * 0.5).all(),
            Self::Ball { radius } => point.length() <= radius,
            Self::Cylinder { radius, length } => {
                point.x.abs() <= length * 0.5 && point.with_x(0.0).length() <= radius
            }
            Self::Mesh(ref mesh) => mesh.contains(point),
            _ => {
                let (hulls, scale) = self.hulls();
                hulls.iter().any(|hull| hull.contains(point / scale))
            }
        }
    }

    /// Visits its surface as triangles in its own frame, anticlockwise from outside.
    pub fn for_each_face(&self, mut f: impl FnMut([Vec3; 3])) {
        if let Self::Mesh(mesh) = self {
            return mesh.faces().for_each(f);
        }
        let (hulls, scale) = self.hulls();
        hulls.iter().flat_map(Hull::faces).for_each(|face| f(face.map(|corner| corner * scale)));
    }

    pub(crate) fn is_valid(&self) -> bool {
        let (hulls, scale) = self.hulls();
        let has_body = !hulls.is_empty() || matches!(self, Self::Mesh(_));
        has_body && scale.is_finite() && scale.min_element() >= f32::MIN_POSITIVE
    }

    /// Visits the convex pieces of the placed shape that may touch `area`.
    pub(crate) fn for_each_piece_in(
        &self,
        position: Vec3,
        rotation: Quat,
        area: &Aabb,
        mut f: impl FnMut(&Convex),
    ) {
        let mut place = |core| f(&Convex { core, position, rotation });
        match *self {
            Self::Block { size } => place(Core::Block(size * 0.5)),
            Self::Ball { radius } => place(Core::Ball(radius)),
            Self::Cylinder { radius, length } => place(Core::Cylinder { radius, half_length: length * 0.5 }),
            Self::Mesh(ref mesh) => {
                mesh.for_each_placed_in(position, rotation, area, |face| f(&Convex::triangle(face)));
            }
            _ => self.for_each_hull_in(&area.seen_from(position, rotation), |hull, scale| {
                place(Core::Hull(hull, scale))
            }),
        }
    }

    /// Visits, with their scale, the hulls whose boxes touch an area in the shape's own frame.
    pub(crate) fn for_each_hull_in<'s>(&'s self, area: &Aabb, mut f: impl FnMut(&'s Hull, Vec3)) {
        let (hulls, scale) = self.hulls();
        let area = Aabb::new(area.min / scale, area.max / scale);
        hulls.iter().filter(|hull| hull.bounds().intersects(&area)).for_each(|hull| f(hull, scale));
    }
}
