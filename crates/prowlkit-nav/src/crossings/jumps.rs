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
use crate::bake::Edge;
use crate::flat::{Clip, edges, lift, nearest_in};
use crate::mesh::Tile;
use crate::{Action, AgentProfile, NavMesh, Spot};

/// The distance between take-offs along an edge, in cells.
const PITCH: f32 = 16.0;
/// How far inside the walkable floor a landing is, in cells.
const INSET: f32 = 0.5;
/// The most that the true edge lies beyond the walkable floor, in cells.
const LIP: f32 = 2.0;
/// The most floors that are jumped to from one take-off.
const MOST_LANDINGS: usize = 4;
/// Two crossings between the same patches are one if their ends are this near, in cells.
const SAME_PLACE: f32 = 7.0;
/// An obstacle whose edges are shorter than this, in cells, is walked round and not jumped.
const SMALL_OBSTACLE: f32 = 8.0;
const ARC_SEGMENTS: usize = 6;

pub(super) fn find(mesh: &NavMesh, space: &Space, tile: &Tile, found: &mut Vec<Found>) {
    let cell = mesh.grid.cell;
    let mut finder = Finder { mesh, space, found, landings: Vec::new() };
    // Each wall edge by where it starts, to find the corners that jut out.
    let mut walls: Vec<(u32, Vec3, Vec3)> = Vec::new();
    for (baked, &polygon) in tile.baked.polygons.iter().zip(&tile.polygons) {
        let edges = edges(tile.baked.corners_of(baked)).filter(|(a, _)| a.edge == Edge::Wall);
        walls.extend(edges.map(|(a, b)| (polygon, a.position, b.position)));
    }
    let key = |point: Vec3| point.to_array().map(f32::to_bits);
    walls.sort_unstable_by_key(|&(_, start, end)| (key(start), key(end)));

    for &(polygon, a, b) in &walls {
        let (length, outward) = (a.xz().distance(b.xz()), -(b - a).xz().perp().normalize_or_zero());
        let take_off = |at: Vec2| mesh.spot(polygon, mesh.network.shapes[polygon].on_floor(at));
        // Most short edges only round a wall's corner.
        let count = if length < cell { 0 } else { (length / (PITCH * cell)).ceil() as usize };
        for index in 0..count {
            finder.look_along(
                take_off(a.xz().lerp(b.xz(), (index as f32 + 0.5) / count as f32)),
                outward,
                length >= SMALL_OBSTACLE * cell,
            );
        }
        let next =
            walls.get(walls.partition_point(|&(_, start, _)| key(start) < key(b))).filter(|wall| wall.1 == b);
        if let Some(&(_, _, c)) = next {
            let onward = -(c - b).xz().perp().normalize_or_zero();
            if outward.perp_dot(onward) > 0.0 && outward.dot(onward) < 0.9 {
                finder.look_between(take_off(b.xz()), outward, onward);
            }
        }
    }
}

struct Finder<'a> {
    mesh: &'a NavMesh,
    space: &'a Space,
    found: &'a mut Vec<Found>,
    /// Places to try, each with its distance.
    landings: Vec<(f32, Spot)>,
}

impl Finder<'_> {
    /// Whether a wall too tall to jump stands just ahead, as it does at most edges.
    fn is_walled(&self, from: Vec3, heading: Vec2) -> bool {
        let profile = &self.mesh.profile;
        let ahead = from + lift(heading, 0.0) * profile.radius;
        self.space.around(Aabb::from_points([from, ahead])).is_walled(from, ahead, from.y + profile.apex())
    }

    /// The space in which floors may be landed on, given some points that bound it sideways.
    fn landing_space(&self, from: Vec3, points: impl IntoIterator<Item = Vec2>) -> Aabb {
        let mut area =
            Aabb::from_points(points.into_iter().chain([Vec2::ZERO]).map(|offset| from + lift(offset, 0.0)));
        area.min.y -= self.mesh.profile.drop.max(self.mesh.profile.jump_height);
        area.max.y += self.mesh.profile.step.max(self.mesh.profile.jump_height);
        area
    }

    fn look_along(&mut self, from: Spot, heading: Vec2, is_long_edge: bool) {
        if self.is_walled(from.position, heading) {
            return;
        }
        let (mesh, start, cell) = (self.mesh, from.position.xz(), self.mesh.grid.cell);
        mesh.for_each_polygon_in(
            &self.landing_space(from.position, [heading * self.space.reach]),
            |polygon, bounds| {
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
            },
        );
        self.try_landings(from, is_long_edge);
    }

    /// From a corner that juts out, looks for floors that lie off neither of its edges.
    fn look_between(&mut self, from: Spot, right: Vec2, left: Vec2) {
        let middle = (right + left).normalize_or_zero();
        if self.is_walled(from.position, middle) {
            return;
        }
        let (mesh, start, reach) = (self.mesh, from.position.xz(), self.space.reach);
        let area =
            self.landing_space(from.position, [right, middle * 1.42, left].map(|heading| heading * reach));
        let mut nearest: SmallVec<[(u32, f32, Spot); 8]> = SmallVec::new();
        mesh.for_each_polygon_in(&area, |polygon, _| {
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
        self.try_landings(from, false);
    }

    fn patch(&self, spot: Spot) -> u32 {
        self.mesh.network.hubs[spot.polygon].patch
    }

    /// Adds a drop or else a jump, unless much the same is known. Returns whether there is one.
    fn try_crossing(&mut self, nearby: &Nearby, from: Spot, to: Spot) -> bool {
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
        self.found.push(Found { from, to, action, region: nearby.region(&track) });
        true
    }

    /// Tries the nearest landing at each height, and stops at one that is level with the take-off.
    fn try_landings(&mut self, from: Spot, is_long_edge: bool) {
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
            let leads_there = self.try_crossing(&nearby, from, to);
            self.try_crossing(&nearby, to, from);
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
