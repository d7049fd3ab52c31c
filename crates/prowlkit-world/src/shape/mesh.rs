//! Triangle meshes. A mesh builds its own tree when it is first searched.

use std::sync::{Arc, OnceLock};

use glam::{Mat3A, Quat, Vec3, Vec3A};
use rustc_hash::FxHashMap;

use super::clusters::Clusters;
use super::{Impact, Ray, SKIN};
use crate::bvh::STOP;
use crate::{Aabb, WorldError};

/// Triangles that wind anticlockwise when seen from outside. Queries meet both sides.
#[derive(Clone, Debug)]
pub struct TriMesh {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    bounds: Aabb,
    tree: OnceLock<Clusters>,
    closed: OnceLock<bool>,
    /// The closed surface that it is a part of.
    whole: Option<Arc<Self>>,
}

/// A flat, convex piece of a mesh, anticlockwise from outside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Facet {
    /// One triangle.
    Triangle([Vec3; 3]),
    /// Two triangles that lie in one plane.
    Quadrilateral([Vec3; 4]),
}

impl Facet {
    /// Its corners.
    #[inline]
    pub fn corners(&self) -> &[Vec3] {
        match self {
            Self::Triangle(corners) => corners,
            Self::Quadrilateral(corners) => corners,
        }
    }
}

impl PartialEq for TriMesh {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (self.vertices == other.vertices
                && self.triangles == other.triangles
                && self.whole == other.whole)
    }
}

impl TriMesh {
    /// A mesh of one or more triangles, each three indices into `vertices`.
    pub fn new(vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Result<Self, WorldError> {
        let mut bounds = Aabb::EMPTY;
        for &index in triangles.as_flattened() {
            let vertex =
                vertices.get(index as usize).ok_or(WorldError::BadMesh("uses a vertex that it lacks"))?;
            if !vertex.is_finite() {
                return Err(WorldError::BadMesh("has a vertex that is not a number"));
            }
            bounds = bounds.union(Aabb::new(*vertex, *vertex));
        }
        if triangles.is_empty() {
            return Err(WorldError::BadMesh("has no triangles"));
        }
        Ok(Self { vertices, triangles, bounds, tree: OnceLock::new(), closed: OnceLock::new(), whole: None })
    }

    /// Takes `parts` as one surface, such as the materials of one object. If that is closed, so is each
    /// part, and the first holds the space inside: its bounds grow to those of the whole.
    pub fn join(parts: &mut [Self]) {
        if parts.len() < 2 || parts.iter().all(Self::is_closed) {
            return;
        }
        let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
        for part in &*parts {
            let first = vertices.len() as u32;
            triangles.extend(part.triangles.iter().map(|corners| corners.map(|corner| corner + first)));
            vertices.extend(&part.vertices);
        }
        if let Some(whole) = Self::new(vertices, triangles).ok().filter(Self::is_closed) {
            let whole = Arc::new(whole);
            parts[0].bounds = whole.bounds;
            parts.iter_mut().for_each(|part| part.whole = Some(whole.clone()));
        }
    }

    /// Its vertices.
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// Its triangles, as indices into [`vertices`](Self::vertices).
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// Its bounding box.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// Whether it is watertight and faces outward. A room that faces inward is not closed, since
    /// the space in it is free.
    pub fn is_closed(&self) -> bool {
        self.whole.is_some() || *self.closed.get_or_init(|| self.encloses_volume() && self.is_watertight())
    }

    pub(super) fn faces(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.triangles.iter().map(|corners| corners.map(|corner| self.vertices[corner as usize]))
    }

    pub(crate) fn for_each_placed_in(
        &self,
        position: Vec3,
        rotation: Quat,
        area: &Aabb,
        mut f: impl FnMut([Vec3; 3]),
    ) {
        let Some(local) = self.own_part_of(area, position, rotation) else { return };
        let turn = Mat3A::from_quat(rotation);
        self.tree().for_each_in(
            &self.vertices,
            &local,
            |face| f(face.map(|corner| position + turn * corner)),
        );
    }

    pub(crate) fn for_each_placed_facet_in(
        &self,
        position: Vec3,
        rotation: Quat,
        area: &Aabb,
        mut f: impl FnMut(Facet),
    ) {
        let Some(local) = self.own_part_of(area, position, rotation) else { return };
        let turn = Mat3A::from_quat(rotation);
        let place = |corner: Vec3| position + turn * corner;
        self.tree().for_each_facet_in(&self.vertices, &local, |facet| {
            f(match facet {
                Facet::Triangle([a, b, c]) => Facet::Triangle([place(a), place(b), place(c)]),
                Facet::Quadrilateral([a, b, c, d]) => {
                    Facet::Quadrilateral([place(a), place(b), place(c), place(d)])
                }
            })
        });
    }

    /// What of `area` is near it when it is placed so, in its own frame.
    #[inline]
    fn own_part_of(&self, area: &Aabb, position: Vec3, rotation: Quat) -> Option<Aabb> {
        let near = area.intersection(self.bounds.placed(position, rotation).grown(Vec3::ONE));
        (!near.is_empty()).then(|| near.seen_from(position, rotation).grown(Vec3::splat(SKIN)))
    }

    /// The nearest hit, and whether it is on the back of a triangle.
    pub(super) fn cast(&self, ray: &Ray) -> Option<(Impact, bool)> {
        let mut best = None;
        self.tree().along(&self.vertices, ray, |reach, face| {
            let Some(hit) = ray.within(reach).triangle(face) else { return reach };
            best = Some(hit);
            hit.0.distance
        });
        best
    }

    /// Some hit, which may not be the nearest.
    pub(crate) fn cast_any(&self, ray: &Ray) -> Option<Impact> {
        let mut found = None;
        self.tree().along(&self.vertices, ray, |reach, face| {
            found = found.or_else(|| ray.triangle(face).map(|(impact, _)| impact));
            if found.is_some() { STOP } else { reach }
        });
        found
    }

    pub(super) fn contains(&self, point: Vec3) -> bool {
        // Slanted, so that it does not run along the faces of a level built on a grid.
        let ray = Ray { origin: point.into(), direction: Vec3A::new(0.36, 0.8, 0.48), reach: f32::MAX };
        let surface = self.whole.as_deref().unwrap_or(self);
        self.bounds.contains(point) && self.is_closed() && surface.cast(&ray).is_some_and(|(_, back)| back)
    }

    /// Whether it is closed only together with other meshes.
    pub(crate) fn is_joined(&self) -> bool {
        self.whole.is_some()
    }

    /// Frees the tree, which the next search builds again.
    pub(crate) fn forget_tree(&mut self) {
        self.tree.take();
    }

    fn tree(&self) -> &Clusters {
        self.tree.get_or_init(|| Clusters::new(&self.vertices, &self.triangles, self.bounds))
    }

    fn encloses_volume(&self) -> bool {
        let centre = self.bounds.centre();
        let cones = self.faces().map(|face| face.map(|corner| (corner - centre).as_dvec3()));
        let volume: f64 = cones.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
        volume > f64::from(self.bounds.half_area() * SKIN * 0.01)
    }

    /// Whether each edge is run as often one way as the other.
    fn is_watertight(&self) -> bool {
        // Exporters repeat a vertex for each face that it is in. Adding zero turns -0 into 0.
        let mut first_at = FxHashMap::default();
        let weld = |(index, vertex): (u32, &Vec3)| {
            *first_at.entry((*vertex + 0.0).to_array().map(f32::to_bits)).or_insert(index)
        };
        let welded: Vec<u32> = (0..).zip(&self.vertices).map(weld).collect();
        let (mut rising, mut falling) = (Vec::new(), Vec::new());
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|corner| u64::from(welded[corner as usize]));
            for (from, to) in [(a, b), (b, c), (c, a)] {
                if from < to {
                    rising.push(from << 32 | to);
                } else if to < from {
                    falling.push(to << 32 | from);
                }
            }
        }
        rising.len() == falling.len() && {
            rising.sort_unstable();
            falling.sort_unstable();
            rising == falling
        }
    }
}
