//! Lays a navmesh polygon over hills and stairs, where its corners alone would run underground.

use prowlkit_nav::Polygon;
use prowlkit_world::Vec3;

/// A triangle is halved at most this many times over.
const MOST_HALVINGS: u32 = 10;

/// Triangles that follow the floor to about a tenth of `agent_height`; none if the polygon itself does.
pub(super) fn drape(polygon: &Polygon, agent_height: f32) -> Vec<[Vec3; 3]> {
    let [first, rest @ ..] = polygon.corners() else { return Vec::new() };
    let mut triangles = Vec::new();
    for &[second, third] in rest.array_windows() {
        cover([*first, second, third], polygon, agent_height, MOST_HALVINGS, &mut triangles);
    }
    if triangles.len() < rest.len() { Vec::new() } else { triangles }
}

/// Halves a triangle at its longest edge, and joins the halves again wherever that changed nothing.
fn cover(
    mut corners: [Vec3; 3],
    polygon: &Polygon,
    size: f32,
    halvings: u32,
    triangles: &mut Vec<[Vec3; 3]>,
) {
    let length = |edge: usize| corners[edge].distance(corners[(edge + 1) % 3]);
    let longest = (0..3).max_by(|&a, &b| length(a).total_cmp(&length(b))).unwrap_or_default();
    corners.rotate_left(longest);
    let ([a, b, c], count) = (corners, triangles.len());
    if halvings > 0 && a.distance(b) > size {
        let middle = polygon.on_floor(a.midpoint(b));
        cover([a, middle, c], polygon, size, halvings - 1, triangles);
        cover([middle, b, c], polygon, size, halvings - 1, triangles);
        if triangles.len() > count + 2 || (middle.y - a.y.midpoint(b.y)).abs() > size / 16.0 {
            return;
        }
        triangles.truncate(count);
    }
    triangles.push(corners);
}
