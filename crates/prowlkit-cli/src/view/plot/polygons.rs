//! The little geometry that flattening a solid needs.

use std::collections::HashSet;

use prowlkit::world::Vec3;

use super::drawing::Point;

/// Positive for a face that looks down, whose corners run clockwise on the map.
pub fn turn(a: Point, b: Point, c: Point) -> f32 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

/// The part of a convex polygon where `inside` of the height is not negative.
pub fn clipped(polygon: &[Vec3], inside: impl Fn(f32) -> f32) -> Vec<Vec3> {
    let mut kept = Vec::new();
    for (&a, &b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (depth_a, depth_b) = (inside(a.y), inside(b.y));
        if depth_a >= 0.0 {
            kept.push(a);
        }
        if (depth_a >= 0.0) != (depth_b >= 0.0) {
            kept.push(a.lerp(b, depth_a / (depth_a - depth_b)));
        }
    }
    kept
}

/// The edges that only one of `faces` has.
pub fn rim(faces: &[Vec<Point>]) -> Vec<Vec<Point>> {
    let edges = || faces.iter().flat_map(|face| face.iter().zip(face.iter().cycle().skip(1)));
    let key = |a: &Point, b: &Point| [a, b].map(|point| point.map(f32::to_bits));
    let reversed: HashSet<_> = edges().map(|(a, b)| key(b, a)).collect();
    edges().filter(|(a, b)| !reversed.contains(&key(a, b))).map(|(&a, &b)| vec![a, b]).collect()
}
