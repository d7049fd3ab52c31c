//! Finds jumps and drops by looking outward from the edges of the floor, and tries each against the
//! body's arc.
//!
//! A jump up is mostly found as the way back from a drop. Only across a gap is it looked for from below,
//! since a narrow floor can lie between two take-offs of a wide one.

use glam::{Vec2, Vec3, Vec3Swizzles};
use prowlkit_world::Aabb;
use smallvec::SmallVec;

use super::Found;
use super::space::{Nearby, Space};
use super::take_offs::{Outlook, TakeOff};
use crate::flat::{Clip, edges, lift, nearest_in};
use crate::{Action, AgentProfile, NavMesh, Spot};

/// How far inside the walkable floor a landing is, in cells.
const INSET: f32 = 0.5;
/// The most that the true edge lies beyond the walkable floor, in cells.
const LIP: f32 = 2.0;
/// The most floors that are jumped to from one take-off.
const MOST_LANDINGS: usize = 4;
/// Two crossings between the same patches are one if their ends are this near, in cells.
const SAME_PLACE: f32 = 7.0;
const ARC_SEGMENTS: usize = 6;

/// Looks for the crossings of one tile, a take-off at a time.
pub(super) struct Finder<'a> {
    mesh: &'a NavMesh,
    space: &'a Space,
    pub found: Vec<Found>,
    /// Places to try, each with its distance.
    landings: Vec<(f32, Spot)>,
}

impl<'a> Finder<'a> {
    pub fn new(mesh: &'a NavMesh, space: &'a Space) -> Self {
        Self { mesh, space, found: Vec::new(), landings: Vec::new() }
    }

    /// Adds what can be reached from a take-off, and the ways back, unless much the same is known.
    pub fn look(&mut self, take_off: &TakeOff) {
        match take_off.outlook {
            Outlook::Along { heading, .. } if !self.is_walled(take_off.from.position, heading) => {
                self.look_along(take_off, heading)
            }
            Outlook::Between { right, left }
                if !self.is_walled(take_off.from.position, (right + left).normalize_or_zero()) =>
            {
                self.look_between(take_off, right, left)
            }
            _ => return,
        }
        self.try_landings(take_off);
    }

    /// Whether a wall too tall to jump stands just ahead, as it does at most edges.
    fn is_walled(&self, from: Vec3, heading: Vec2) -> bool {
        let profile = &self.mesh.profile;
        let ahead = from + lift(heading, 0.0) * profile.radius;
        self.space.is_walled(from, ahead, from.y + profile.apex())
    }

    fn look_along(&mut self, &TakeOff { from, ref area, .. }: &TakeOff, heading: Vec2) {
        let (mesh, start, cell) = (self.mesh, from.position.xz(), self.mesh.grid.cell);
        mesh.for_each_polygon_in(area, |polygon, bounds| {
            let shape = &mesh.network.shapes[polygon];
            // On a floor that goes on beneath, the body lands once it has cleared the edge.
            let beneath = bounds.min.y < from.position.y - mesh.profile.step;
            let least = if beneath { LIP * cell + mesh.profile.radius } else { cell };
            let mut over = Clip { from: least - INSET * cell, to: self.space.reach };
            for (a, b) in edges(&shape.corners) {
                over.keep((b - a).xz().perp_dot(start - a.xz()), (b - a).xz().perp_dot(heading));
            }
            if !over.is_empty() {
                let distance = (over.from + INSET * cell).min(over.from.midpoint(over.to));
                self.landings
                    .push((distance, mesh.spot(polygon, shape.on_floor(start + heading * distance))));
            }
        });
    }

    /// From a corner that juts out, looks for floors that lie off neither of its edges.
    fn look_between(&mut self, &TakeOff { from, ref area, .. }: &TakeOff, right: Vec2, left: Vec2) {
        let (mesh, start, reach) = (self.mesh, from.position.xz(), self.space.reach);
        let mut nearest: SmallVec<[(u32, f32, Spot); 8]> = SmallVec::new();
        mesh.for_each_polygon_in(area, |polygon, _| {
            let (shape, patch) = (&mesh.network.shapes[polygon], mesh.network.hubs[polygon].patch);
            let at = nearest_in(&shape.corners, start);
            let candidate = (patch, at.distance(start), mesh.spot(polygon, shape.on_floor(at)));
            match nearest.iter_mut().find(|known| known.0 == patch) {
                Some(known) if candidate.1 < known.1 => *known = candidate,
                Some(_) => {}
                None => nearest.push(candidate),
            }
        });
        for (_, distance, spot) in nearest {
            let offset = spot.position.xz() - start;
            if right.perp_dot(offset) > 0.0
                && offset.perp_dot(left) > 0.0
                && (mesh.profile.radius..reach).contains(&distance)
            {
                self.landings.push((distance, spot));
            }
        }
    }

    fn patch(&self, spot: Spot) -> u32 {
        self.mesh.network.hubs[spot.polygon].patch
    }

    /// Adds a drop or else a jump, unless much the same is known. Returns whether there is one.
    fn try_crossing(&mut self, nearby: &Nearby, from: Spot, to: Spot, take_off: u32) -> bool {
        let (profile, cell) = (&self.mesh.profile, self.mesh.grid.cell);
        let same = |a: Spot, b: Spot| {
            a.position.distance_squared(b.position) <= (SAME_PLACE * cell).powi(2)
                && self.patch(a) == self.patch(b)
        };
        if self.found.iter().rev().any(|known| same(known.from, from) && same(known.to, to)) {
            return true;
        }
        let (start, end) = (from.position, to.position);
        if start.y - end.y > profile.drop.max(profile.step) {
            return false;
        }
        let drop = (start.y - end.y > profile.step).then(|| drop_track(profile, cell, nearby, start, end));
        let way = drop.flatten().map(|track| (Action::Drop, track));
        let Some((action, track)) =
            way.or_else(|| Some((Action::Jump, jump_track(profile, nearby, start, end)?)))
        else {
            return false;
        };
        self.found.push(Found { from, to, action, region: nearby.region(&track), take_off, gate: None });
        true
    }

    /// Tries the nearest landing at each height, and stops at one that is level with the take-off.
    fn try_landings(&mut self, &TakeOff { from, number, outlook, .. }: &TakeOff) {
        let is_long_edge = matches!(outlook, Outlook::Along { is_long_edge: true, .. });
        let (profile, cell) = (&self.mesh.profile, self.mesh.grid.cell);
        let mut landings = std::mem::take(&mut self.landings);
        let beyond_a_wall = profile.radius + 1.5 * LIP * cell;
        landings.retain(|&(distance, to)| {
            to.position.y <= from.position.y + profile.step || distance > beyond_a_wall
        });
        landings.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.1.position.y.total_cmp(&a.1.position.y)));
        let mut tried: SmallVec<[f32; MOST_LANDINGS]> = SmallVec::new();
        for (distance, to) in landings.drain(..) {
            let rise = to.position.y - from.position.y;
            let in_reach = rise >= -profile.drop.max(profile.jump_height)
                && profile.jump_reach(rise).is_some_and(|reach| distance <= reach);
            if !in_reach || tried.iter().any(|other| (other - rise).abs() <= profile.step) {
                continue;
            }
            tried.push(rise);
            let is_level = rise.abs() <= profile.step;
            if is_level && !is_long_edge && self.patch(from) == self.patch(to) {
                continue;
            }
            let mut feet = Aabb::from_points([from.position, to.position]);
            feet.max.y += profile.apex();
            let nearby = self.space.around(feet);
            let leads_there = self.try_crossing(&nearby, from, to, number);
            self.try_crossing(&nearby, to, from, number);
            if (is_level && leads_there) || tried.len() == MOST_LANDINGS {
                break;
            }
        }
        self.landings = landings;
    }
}

/// Where the feet go.
type Track = SmallVec<[Vec3; ARC_SEGMENTS + 3]>;

/// The track of a body that walks off the edge, if it clears everything and carries far enough.
fn drop_track(profile: &AgentProfile, cell: f32, nearby: &Nearby, from: Vec3, to: Vec3) -> Option<Track> {
    let across = from.xz().distance(to.xz());
    let clear_of_edge = from.lerp(to.with_y(from.y), ((LIP * cell + profile.radius / 2.0) / across).min(1.0));
    let track = Track::from_slice(&[from, clear_of_edge, to]);
    let carries = across - LIP * cell <= profile.speed * profile.fall_time(from.y - to.y);
    (carries && nearby.is_clear(&track) && nearby.is_clear(&[from, to.with_y(from.y), to])).then_some(track)
}

/// The track of a jump, if there is one that clears everything.
fn jump_track(profile: &AgentProfile, nearby: &Nearby, from: Vec3, to: Vec3) -> Option<Track> {
    let (rise, across) = (to.y - from.y, from.xz().distance(to.xz()));
    if !profile.jump_reach(rise).is_some_and(|reach| across <= reach) {
        return None;
    }
    let higher = from.y.max(to.y);
    let apex = rise.max(0.0)
        + nearby.headroom(from.with_y(higher), to.with_y(higher), profile.apex() - rise.max(0.0));

    // Under a ceiling the rise is cut short, and the fall begins at once.
    let full_rise = profile.fall_time(profile.apex());
    let peak = full_rise - profile.fall_time(profile.apex() - apex);
    let (flight, travel) = (peak + profile.fall_time(apex - rise), across / profile.speed);
    if travel > flight {
        return None;
    }
    let height = |time: f32| match time < peak {
        true => profile.apex() - profile.gravity * (full_rise - time).powi(2) / 2.0,
        false => apex - profile.gravity * (time - peak).powi(2) / 2.0,
    };
    // The body slides up any wall before it, so it crosses when it is highest.
    let sets_off = (peak - travel / 2.0).min(flight - travel).max(0.0);
    let crossing = (0..=ARC_SEGMENTS).map(|index| index as f32 / ARC_SEGMENTS as f32);
    let crossing = crossing
        .map(|share| lift(from.xz().lerp(to.xz(), share), from.y + height(sets_off + travel * share)));
    let mut track: Track = std::iter::once(from).chain(crossing).chain([to]).collect();
    track.dedup_by(|a, b| a.distance_squared(*b) < 1e-6);
    nearby.is_clear(&track).then_some(track)
}
