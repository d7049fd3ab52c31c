//! Finds the triangles of a convex hull.
//!
//! Collision hulls are full of coplanar and nearly flat points, on which parry's floating-point
//! hull gives up. Here the points are snapped to a fine grid, where every test is exact.

use glam::{I64Vec3, Vec3};

use crate::Aabb;

/// The most steps across the points for which a triple product fits an `i64`.
const GRID: f32 = (1 << 20) as f32;

struct Face {
    corners: [u16; 3],
    normal: I64Vec3,
    offset: i64,
}

/// Triangles of indices into `points`, anticlockwise from outside. `None` if the points are flat.
pub(super) fn wrap(points: &[Vec3]) -> Option<Vec<[u16; 3]>> {
    let bounds = Aabb::from_points(points.iter().copied());
    let snap = |&point: &Vec3| ((point - bounds.centre()) / bounds.size() * GRID).round().as_i64vec3();
    let grid: Vec<I64Vec3> = points.iter().map(snap).collect();
    let at = |index: u16| grid[usize::from(index)];
    let face = |corners: [u16; 3]| {
        let [a, b, c] = corners.map(at);
        let normal = (b - a).cross(c - a);
        Face { corners, normal, offset: normal.dot(a) }
    };

    // Taken from the outside in, a point that is added can never be swallowed by later ones.
    let mut order: Vec<u16> = (0..points.len() as u16).collect();
    order.sort_by_key(|&index| -at(index).length_squared());
    let a = *order.first()?;
    let b = *order.iter().find(|&&b| at(b) != at(a))?;
    let c = *order.iter().find(|&&c| face([a, b, c]).normal != I64Vec3::ZERO)?;
    let mut faces = vec![face([a, b, c]), face([a, c, b])];
    let apex = *order.iter().find(|&&apex| faces[0].normal.dot(at(apex)) != faces[0].offset)?;

    let mut edges = Vec::new();
    for point in [apex].into_iter().chain(order) {
        edges.clear();
        for seen in faces.extract_if(.., |face| face.normal.dot(at(point)) > face.offset) {
            let [a, b, c] = seen.corners;
            edges.extend([[a, b], [b, c], [c, a]]);
        }
        edges.sort_unstable();
        let horizon = edges.iter().filter(|&&[from, to]| edges.binary_search(&[to, from]).is_err());
        faces.extend(horizon.map(|&[from, to]| face([from, to, point])));
    }
    Some(faces.into_iter().map(|face| face.corners).collect())
}
