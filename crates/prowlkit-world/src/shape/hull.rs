//! Convex polyhedra, held as points, planes and edges at once.

use glam::{Vec3, Vec4};

use super::wrap::wrap;
use crate::{Aabb, MAX_COORDINATE};

/// Points closer to a plane than this share of the hull's size lie in it.
const FLAT: f32 = 1e-5;

/// A convex polyhedron.
#[derive(Clone, Debug, PartialEq)]
pub struct Hull {
    points: Box<[Vec3]>,
    planes: Box<[Vec4]>,
    edges: Box<[[u16; 2]]>,
    triangles: Box<[[u16; 3]]>,
    bounds: Aabb,
}

impl Hull {
    /// The most points that a hull is made from. Use a [`TriMesh`](crate::TriMesh) for more.
    pub const MAX_POINTS: usize = 4096;

    /// The smallest convex shape around the points. A flat set is given a little thickness.
    ///
    /// `None` if the points lie on one line, are out of range or are too many.
    pub fn new(points: &[Vec3]) -> Option<Self> {
        let in_range = |point: &Vec3| point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all();
        if points.len() > Self::MAX_POINTS || !points.iter().all(in_range) {
            return None;
        }
        let size = Aabb::from_points(points.iter().copied()).size().max_element();
        let (normal, thickness) = thinness(points, size)?;
        let least = size * FLAT * 20.0;
        let sides: &[f32] = if thickness < least { &[-least, least] } else { &[0.0] };
        let cloud: Vec<_> =
            points.iter().flat_map(|&point| sides.iter().map(move |&side| point + normal * side)).collect();

        let mut triangles = wrap(&cloud)?;
        let mut used = triangles.as_flattened().to_vec();
        used.sort_unstable();
        used.dedup();
        for corner in triangles.as_flattened_mut() {
            *corner = used.partition_point(|index| index < corner) as u16;
        }
        let points = used.iter().map(|&index| cloud[usize::from(index)]).collect();
        Self::from_triangles(points, triangles.into(), size * FLAT)
    }

    /// Its corners.
    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// A plane per face: the unit normal and a distance. Inside, `xyz · point <= w` for all.
    pub fn planes(&self) -> &[Vec4] {
        &self.planes
    }

    /// The edges between faces, as indices into [`points`](Self::points).
    pub fn edges(&self) -> &[[u16; 2]] {
        &self.edges
    }

    /// Its bounding box.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// Whether the point is inside.
    pub fn contains(&self, point: Vec3) -> bool {
        self.bounds.contains(point) && self.planes.iter().all(|plane| plane.truncate().dot(point) <= plane.w)
    }

    pub(super) fn faces(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.triangles.iter().map(|corners| corners.map(|corner| self.points[usize::from(corner)]))
    }

    /// Joins the triangles that lie in one plane into faces.
    fn from_triangles(points: Box<[Vec3]>, mut triangles: Box<[[u16; 3]]>, flat: f32) -> Option<Self> {
        let corners = |triangle: &[u16; 3]| triangle.map(|corner| points[usize::from(corner)]);
        let area_normal = |triangle: &[u16; 3]| {
            let [a, b, c] = corners(triangle).map(Vec3::as_dvec3);
            (b - a).cross(c - a)
        };
        // Large triangles go first, because they give the truest plane.
        triangles.sort_by(|a, b| area_normal(b).length_squared().total_cmp(&area_normal(a).length_squared()));

        let mut planes: Vec<Vec4> = Vec::new();
        let mut sides = Vec::with_capacity(triangles.len() * 3);
        for triangle in &triangles {
            let Some(normal) = area_normal(triangle).try_normalize().map(|normal| normal.as_vec3()) else {
                continue;
            };
            let holds = |plane: &Vec4| {
                plane.truncate().dot(normal) > 0.5
                    && corners(triangle).iter().all(|&corner| plane.w - plane.truncate().dot(corner) <= flat)
            };
            let face = planes.iter().position(holds).unwrap_or_else(|| {
                let reach = points.iter().map(|point| point.dot(normal)).fold(f32::MIN, f32::max);
                planes.push(normal.extend(reach));
                planes.len() - 1
            });
            let [a, b, c] = *triangle;
            sides.extend([[a, b], [b, c], [c, a]].map(|[from, to]| ([from.min(to), from.max(to)], face)));
        }
        sides.sort_unstable();
        let edges = sides
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|shared| !matches!(shared, [a, b] if a.1 == b.1))
            .map(|shared| shared[0].0)
            .collect();
        let bounds = Aabb::from_points(points.iter().copied());
        (planes.len() >= 4).then(|| Self { planes: planes.into(), edges, bounds, points, triangles })
    }
}

/// The normal of a broad plane through the points, and how far they stray from it.
fn thinness(points: &[Vec3], size: f32) -> Option<(Vec3, f32)> {
    let first = *points.first()?;
    let longest = |measure: &dyn Fn(Vec3) -> Vec3| {
        let measures = points.iter().map(|&point| measure(point - first));
        measures.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
    };
    let along = longest(&|offset| offset)?.try_normalize()?;
    let normal = longest(&|offset| along.cross(offset)).filter(|across| across.length() > size * FLAT)?;
    let normal = normal.try_normalize()?;
    Some((normal, longest(&|offset| normal * normal.dot(offset))?.length()))
}
