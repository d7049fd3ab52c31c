//! Moves over the floor in straight lines, from polygon to polygon.

use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::{Exit, NavMesh, Spot};
use crate::PathOptions;
use crate::flat::{contains, edges, is_sane, nearest_in, nearest_share, side};
use crate::search::Prices;

/// How many walls one slide may follow.
const MOST_DEFLECTIONS: usize = 4;

impl NavMesh {
    /// Whether the agent can walk straight from one point to the other, over nothing that is forbidden and
    /// nothing dearer than the ground at both ends.
    pub fn is_clear(&self, from: Vec3, to: Vec3, options: &PathOptions) -> bool {
        self.snap(from, options).is_some_and(|from| self.is_clear_from(from, to, options))
    }

    /// As [`is_clear`](Self::is_clear), from a spot.
    pub fn is_clear_from(&self, from: Spot, to: Vec3, options: &PathOptions) -> bool {
        let (Some(from), Some(to)) = (self.refresh(from), self.snap(to, options)) else { return false };
        if options.costs.is_empty() && options.closures.is_empty() {
            return self.leads_straight(from, to, |_| true);
        }
        let prices = Prices::new(self, options);
        let price = |polygon| prices.of_polygon(&self.network, polygon);
        let most = price(from.polygon).max(price(to.polygon)).min(f32::MAX);
        price(to.polygon).is_finite() && self.leads_straight(from, to, |exit| price(exit.to) <= most)
    }

    /// Moves from a spot toward a point, sliding along any wall in the way. Heights in `toward` are ignored.
    #[inline]
    pub fn slide(&self, from: Spot, toward: Vec3) -> Spot {
        let Some(mut spot) = self.refresh(from).filter(|_| is_sane(toward)) else { return from };
        for _ in 0..MOST_DEFLECTIONS {
            let shape = &self.network.shapes[spot.polygon];
            if contains(&shape.corners, toward.xz()) {
                spot.position = shape.on_floor(toward.xz());
                return spot;
            }
            let polygon = self.march(spot, toward.xz(), |_| true);
            let shape = &self.network.shapes[polygon];
            let next = self.spot(polygon, shape.on_floor(nearest_in(&shape.corners, toward.xz())));
            let before = std::mem::replace(&mut spot, next);
            if next.position.xz() == toward.xz() || next == before {
                break;
            }
        }
        spot
    }

    /// Visits each edge of the floor within `reach` of a spot, and joined to it within that reach.
    ///
    /// The edges are already a radius from real walls. The floor is on the side of `a` to `b` where
    /// `(b - a).xz().perp_dot((p - a).xz())` is positive.
    pub fn for_each_wall_near(&self, spot: Spot, reach: f32, mut visit: impl FnMut(Vec3, Vec3)) {
        let Some(spot) = self.refresh(spot) else { return };
        let at = spot.position.xz();
        let mut polygons: SmallVec<[u32; 16]> = smallvec::smallvec![spot.polygon];
        let mut next = 0;
        while let Some(&polygon) = polygons.get(next) {
            next += 1;
            for (edge, (a, b)) in edges(&self.network.shapes[polygon].corners).enumerate() {
                let nearest = a.xz().lerp(b.xz(), nearest_share(a.xz(), b.xz(), at));
                if nearest.distance_squared(at) > reach * reach {
                    continue;
                }
                let mut open = false;
                for exit in self.network.portals(polygon).filter(|exit| usize::from(exit.edge) == edge) {
                    open = true;
                    if !polygons.contains(&exit.to) {
                        polygons.push(exit.to);
                    }
                }
                if !open {
                    visit(a, b);
                }
            }
        }
    }

    /// Whether the straight line between two spots stays on the floor, through exits that `pass` allows.
    #[inline]
    pub(crate) fn leads_straight(&self, from: Spot, to: Spot, pass: impl FnMut(&Exit) -> bool) -> bool {
        let last = self.march(from, to.position.xz(), pass);
        last == to.polygon || self.holds(last, to.position)
    }

    /// As [`leads_straight`](Self::leads_straight), to a point that is on the floor.
    pub(crate) fn comes_to(&self, from: Spot, to: Vec3, pass: impl FnMut(&Exit) -> bool) -> bool {
        self.holds(self.march(from, to.xz(), pass), to)
    }

    /// Whether a point of the floor is in a polygon or on its edge.
    #[inline]
    fn holds(&self, polygon: u32, point: Vec3) -> bool {
        let shape = &self.network.shapes[polygon];
        let nearest = nearest_in(&shape.corners, point.xz());
        nearest.distance_squared(point.xz()) <= self.tolerance().powi(2)
            && (shape.relief.height(nearest) - point.y).abs() <= self.profile.height / 2.0
    }

    /// Follows a line through portals while `pass` allows, and returns the last polygon entered.
    #[inline]
    fn march(&self, from: Spot, to: Vec2, mut pass: impl FnMut(&Exit) -> bool) -> u32 {
        let start = from.position.xz();
        // Paths run along walls, so a line that misses a portal by a rounding error still counts.
        let graze = -self.tolerance() * start.distance(to);
        let (mut polygon, mut entered_by) = (from.polygon, u32::MAX);
        // How far along the line the last corner turned about was, times its length.
        let (mut turned_at, length_squared) = (graze, start.distance_squared(to));
        for _ in 0..self.network.hubs.len() {
            let mut best: (f32, Option<&Exit>) = (graze, None);
            let mut corner = None;
            for exit in self.network.portals(polygon) {
                let gate = &self.network.gates[exit.gate];
                let (right, left) = gate.sides_entering(exit.to);
                let (right, left) = (gate.ends[right].xz(), gate.ends[left].xz());
                let clear = [-side(start, to, right), side(start, to, left)];
                for (end, clear) in [right, left].into_iter().zip(clear) {
                    if clear.abs() <= -graze
                        && (turned_at..length_squared).contains(&(end - start).dot(to - start))
                    {
                        corner = Some(end);
                    }
                }
                let margin = clear[0].min(clear[1]);
                if margin >= best.0 && exit.gate != entered_by && side(right, left, to) < 0.0 {
                    best = (margin, Some(exit));
                }
            }
            match (best.1, corner) {
                (Some(exit), _) if pass(exit) => (polygon, entered_by) = (exit.to, exit.gate),
                (None, Some(corner)) => {
                    turned_at = (corner - start).dot(to - start).next_up();
                    for exit in self.turn_about(polygon, corner, to) {
                        if !pass(exit) {
                            return polygon;
                        }
                        (polygon, entered_by) = (exit.to, exit.gate);
                    }
                }
                _ => break,
            }
        }
        polygon
    }
}
