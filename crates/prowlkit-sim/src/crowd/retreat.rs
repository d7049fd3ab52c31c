//! Chooses which way to step for an agent that must make way.

use glam::Vec2;

use super::contact::{HalfPlane, HalfPlanes, add_walls, project};
use super::neighbours::{Neighbour, Neighbours};
use super::{CrowdRole, Situation};

/// The directions tried, as cosine and sine from the presser's heading. Each is tried on both sides.
const TRIED: [Vec2; 4] =
    [Vec2::new(-0.26, 0.97), Vec2::new(0.34, 0.94), Vec2::new(0.77, 0.64), Vec2::new(0.98, 0.17)];
/// What keeping a direction is worth, and shoving a neighbour costs, beside backing straight away.
const STEADINESS: f32 = 0.2;
const SHOVE_COST: f32 = 0.3;

/// The direction that best clears `presser`'s path, along walls and past those whom an agent of `rank`
/// cannot move. It leans toward open floor, and toward the direction taken `before`.
pub(super) fn direction(
    presser: &Neighbour,
    rank: u64,
    before: Vec2,
    neighbours: &Neighbours,
    at: &mut Situation,
) -> Vec2 {
    let (push, radius) = (presser.presence.intent.pressing, at.me.radius);
    let close = || neighbours.iter().filter(|other| other.gap < radius * 0.25);
    let mut planes = HalfPlanes::new();
    let unmoved = close()
        .filter(|other| other.presence.intent.rank >= rank || other.presence.intent.role == CrowdRole::Fixed);
    planes.extend(unmoved.map(|other| HalfPlane { direction: other.bearing, limit: 0.0 }));
    add_walls(&mut planes, radius * 0.1, f32::INFINITY, at);
    let aside = -push.perp_dot(presser.offset) / presser.touching;
    let worth = |direction: Vec2| {
        let cleared = (aside + push.perp_dot(direction) * 0.5).abs() - aside.abs();
        let shoved: f32 = close().map(|other| direction.dot(other.bearing).max(0.0)).sum();
        cleared * 2.0 + direction.dot(push) + direction.dot(before) * STEADINESS - shoved * SHOVE_COST
    };
    let tried = TRIED.into_iter().flat_map(|turn| [turn, turn.with_y(-turn.y)]);
    let possible = tried.map(|turn| project(push.rotate(turn), &planes));
    let best = possible.map(|direction| (worth(direction), direction)).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or(push, |(_, direction)| direction.normalize_or(push))
}
