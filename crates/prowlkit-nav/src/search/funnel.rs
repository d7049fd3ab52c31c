//! Pulls a line tight through a row of portals.

use glam::{Vec3, Vec3Swizzles};

use super::frontier::Step;
use crate::flat::side;
use crate::mesh::Network;

/// A portal as one who walks through it sees it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Door {
    /// The right end, then the left.
    pub ends: [Vec3; 2],
    pub walled: [bool; 2],
    pub step: Step,
}

impl Door {
    #[inline]
    pub fn new(network: &Network, step: Step) -> Self {
        let gate = &network.gates[step.gate];
        let (right, left) = gate.sides_entering(step.polygon);
        Self {
            ends: [gate.ends[right], gate.ends[left]],
            walled: [gate.walled[right], gate.walled[left]],
            step,
        }
    }

    /// How far along the line from `a` to `b` it is passed, from 0 to 1.
    #[inline]
    pub fn share_of(&self, a: Vec3, b: Vec3) -> f32 {
        let [before, after] = [a, b].map(|point| side(self.ends[0].xz(), self.ends[1].xz(), point.xz()));
        let share = before / (before - after);
        if share > 0.0 { share.min(1.0) } else { 0.0 }
    }
}

/// A corner of a tight line. It lies on the door with that index; a line's end has the number of doors.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bend {
    pub position: Vec3,
    pub door: usize,
    /// Which of the door's ends it is at.
    pub end: usize,
}

/// Appends the corners between `from` and `to` of the shortest line through `doors[range]`, and then `to`.
pub(super) fn pull_tight(
    doors: &[Door],
    range: std::ops::Range<usize>,
    from: Vec3,
    to: Vec3,
    bends: &mut Vec<Bend>,
) {
    let (mut apex, mut next) = (from.xz(), range.start);
    let open = Bend { position: from, door: range.start, end: 0 };
    let mut sides = [open; 2];
    while next <= range.end {
        let ends = if next == range.end { [to; 2] } else { doors[next].ends };
        let [right, left] = ends.map(|end| end.xz() - apex);
        let [old_right, old_left] = sides.map(|bend| bend.position.xz() - apex);
        // A side that is still at the apex has no direction, and so neither binds nor is crossed.
        let crossed = if old_left.perp_dot(right) > 0.0 && old_right.perp_dot(right) >= 0.0 {
            Some(sides[1])
        } else if old_right.perp_dot(left) < 0.0 && old_left.perp_dot(left) <= 0.0 {
            Some(sides[0])
        } else {
            None
        };
        if let Some(corner) = crossed {
            bends.push(corner);
            (apex, next, sides) = (corner.position.xz(), corner.door + 1, [corner; 2]);
            continue;
        }
        // Standing in a doorway, one sees nothing of it.
        let in_doorway = right.perp_dot(left) <= 0.0 && right.dot(left) < 0.0 && old_right == old_left;
        if !in_doorway && old_right.perp_dot(right) >= 0.0 {
            sides[0] = Bend { position: ends[0], door: next, end: 0 };
        }
        if !in_doorway && old_left.perp_dot(left) <= 0.0 {
            sides[1] = Bend { position: ends[1], door: next, end: 1 };
        }
        next += 1;
    }
    bends.push(Bend { position: to, door: range.end, end: 0 });
}
