//! The outline, seen from above, of a horizontal slice of a convex shape.

use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use crate::shape::SKIN;

type Points = SmallVec<[Vec2; 32]>;

/// A convex polygon, anticlockwise. It may be a segment or a point, or empty.
pub(super) struct Outline(Points);

impl Outline {
    /// Of the shape with these edges, between the heights 0 and `height`.
    pub(super) fn of(edges: impl Iterator<Item = [Vec3; 2]>, height: f32) -> Self {
        let (bottom, top) = (2.0 * SKIN, height - 2.0 * SKIN);
        let mut points = Points::new();
        for [a, b] in edges {
            let (low, high) = if a.y <= b.y { (a, b) } else { (b, a) };
            if low.y <= top && high.y >= bottom {
                let at = |y: f32| low.xz().lerp(high.xz(), (y - low.y) / (high.y - low.y));
                points.push(if low.y < bottom { at(bottom) } else { low.xz() });
                points.push(if high.y > top { at(top) } else { high.xz() });
            }
        }
        Self::around(points)
    }

    /// Andrew's monotone chain.
    fn around(mut points: Points) -> Self {
        points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        points.dedup();
        if points.len() <= 2 {
            return Self(points);
        }
        let mut ring = Points::new();
        for _lower_then_upper in 0..2 {
            let start = ring.len();
            for &point in &points {
                while matches!(ring[start..], [.., a, b] if (b - a).perp_dot(point - a) <= 0.0) {
                    ring.pop();
                }
                ring.push(point);
            }
            ring.pop();
            points.reverse();
        }
        Self(ring)
    }

    /// The way from the outline to the origin, and their distance: negative if it is inside.
    pub(super) fn clearance(&self) -> Option<(Vec2, f32)> {
        let mut from = *self.0.last()?;
        let (mut nearest, mut nearest_side) = (Vec2::MAX, Vec2::X);
        let mut winding = false;
        for &to in &self.0 {
            let side = to - from;
            let share = -from.dot(side) / side.length_squared().max(f32::MIN_POSITIVE);
            let near = from + side * share.clamp(0.0, 1.0);
            if near.length_squared() < nearest.length_squared() {
                (nearest, nearest_side) = (near, side);
            }
            // Counting crossings is not upset by the tiny sides that rounding leaves.
            winding ^= (from.y > 0.0) != (to.y > 0.0) && (from.perp_dot(to) > 0.0) == (side.y > 0.0);
            from = to;
        }
        let distance = nearest.length();
        Some(match nearest / distance {
            _ if distance < 1e-6 => (-nearest_side.perp().normalize_or(Vec2::X), 0.0),
            toward if winding => (toward, -distance),
            toward => (-toward, distance),
        })
    }
}
