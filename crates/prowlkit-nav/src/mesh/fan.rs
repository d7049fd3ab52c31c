//! Turns about a corner that several polygons share.
//!
//! Paths bend exactly at corners. A line from one may lead into any polygon of the fan around it, and a
//! wall may part that polygon from the one that the line is in, so both ways round are tried.

use glam::{Vec2, Vec3Swizzles};
use smallvec::SmallVec;

use super::{Exit, NavMesh};
use crate::flat::nearest_in;

/// The most polygons that are turned through, each way.
const WIDEST_FAN: usize = 16;
/// How far along the line its direction is tested, in tolerances.
const PROBE: f32 = 10.0;

impl NavMesh {
    /// The exits from `polygon`, around `corner`, to the polygon that best leads on toward `to`.
    /// There are none if that is `polygon` itself.
    pub(super) fn turn_about(&self, polygon: u32, corner: Vec2, to: Vec2) -> SmallVec<[&Exit; 4]> {
        let tolerance = self.tolerance();
        let probe = corner.move_towards(to, PROBE * tolerance);
        let miss = |polygon: u32| nearest_in(&self.network.shapes[polygon].corners, probe).distance(probe);
        let mut best = (miss(polygon), SmallVec::new());
        for on_left in [false, true] {
            let (mut at, mut exits) = (polygon, SmallVec::new());
            while best.0 > 0.0 && exits.len() < WIDEST_FAN {
                let Some(exit) = self.network.portals(at).find(|exit| {
                    let gate = &self.network.gates[exit.gate];
                    let (right, left) = gate.sides_entering(exit.to);
                    gate.ends[if on_left { left } else { right }].xz().distance(corner) <= tolerance
                }) else {
                    break;
                };
                exits.push(exit);
                at = exit.to;
                if miss(at) < best.0 {
                    best = (miss(at), exits.clone());
                }
            }
        }
        best.1
    }
}
