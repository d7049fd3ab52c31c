//! Cuts an outline down to a few corners, each point staying within its own slack.

use glam::Vec2;

use super::outline::{Beyond, Point};

#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub at: Vec2,
    /// What lies beyond the edge that leaves it.
    pub beyond: Beyond,
}

/// Appends the corners of one ring of `patch`. `slack` gives the share of the usual slack that a stretch
/// may use; the patches on both sides of a seam must be told the same.
pub(super) fn simplify(
    ring: &[Point],
    patch: u32,
    slack: impl Fn(Beyond) -> f32,
    stretch: &mut Vec<Point>,
    corners: &mut Vec<Corner>,
) {
    // With nothing fixed, begin at a point that is likely a corner and that a neighbour would also choose.
    let outermost = || {
        let key = |index: &usize| (ring[*index].at.element_sum(), ring[*index].at.x);
        (0..ring.len()).min_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal))
    };
    let Some(start) = ring.iter().position(|point| point.fixed).or_else(outermost) else { return };
    let first = corners.len();
    stretch.clear();
    stretch.push(ring[start]);
    let mut rest = ring[start + 1..].iter().chain(&ring[..=start]).peekable();
    while let Some(&point) = rest.next() {
        stretch.push(point);
        if point.fixed || rest.peek().is_none() {
            let (beyond, from) = (stretch[0].beyond, corners.len());
            // Both sides of a seam work along it in the same direction, and so agree.
            let backwards = matches!(beyond, Beyond::Patch(other) if other < patch);
            if backwards {
                stretch.reverse();
            }
            let mut index = 0;
            corners.push(Corner { at: stretch[0].at, beyond });
            while index + 1 < stretch.len() {
                index += furthest_reach(&stretch[index..], slack(beyond));
                corners.push(Corner { at: stretch[index].at, beyond });
            }
            if backwards {
                corners[from..].reverse();
            }
            corners.pop();
            stretch.clear();
            stretch.push(point);
        }
    }
    drop_repeats(corners, first);
}

/// Removes each corner, from `first` on, that stands where the next one does.
fn drop_repeats(corners: &mut Vec<Corner>, first: usize) {
    let (mut kept, end) = (first, corners.len());
    let Some(&Corner { at: start, .. }) = corners.get(first) else { return };
    for index in first..end {
        if corners[index].at != corners.get(index + 1).map_or(start, |next| next.at) {
            corners[kept] = corners[index];
            kept += 1;
        }
    }
    corners.truncate(if kept - first < 3 { first } else { kept });
}

/// The last point that a line from the first can reach while passing near enough to all between.
fn furthest_reach(points: &[Point], slack: f32) -> usize {
    let mut reach = 1;
    // The directions still open lie between these two.
    let mut cone: Option<(Vec2, Vec2)> = None;
    let mut furthest = 0.0f32;
    for (index, point) in points.iter().enumerate().skip(1) {
        let offset = point.at - points[0].at;
        let distance = offset.length();
        if distance < furthest - 0.5 {
            break;
        }
        furthest = furthest.max(distance);
        if cone.is_none_or(|(right, left)| right.perp_dot(offset) >= 0.0 && offset.perp_dot(left) >= 0.0) {
            reach = index;
        }
        let (outward, inward) = (point.outward * slack + 1e-3, point.inward * slack + 1e-3);
        if distance <= outward.min(inward) {
            continue;
        }
        let sideways = offset.perp() / distance;
        let (right, left) = (offset - sideways * outward, offset + sideways * inward);
        let (right, left) = cone.map_or((right, left), |(old_right, old_left)| {
            (
                if old_right.perp_dot(right) > 0.0 { right } else { old_right },
                if left.perp_dot(old_left) > 0.0 { left } else { old_left },
            )
        });
        if right.perp_dot(left) < 0.0 {
            break;
        }
        cone = Some((right, left));
    }
    reach
}
