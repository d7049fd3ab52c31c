//! The ways between floors that are not walked: jumps, drops and climbs, which are found here, and links.

mod climbs;
mod jumps;
mod space;
mod take_offs;

use glam::Vec3;
use prowlkit_world::{Aabb, Link, Name, World};

use self::jumps::Finder;
use self::space::Space;
use self::take_offs::TakeOff;
use crate::bake::TileKey;
use crate::costs::{CLIMB, JUMP};
use crate::mesh::{Area, Gate, Tile};
use crate::{Action, NavMesh, PathOptions, Spot};

/// The take-off of a climb.
const NO_TAKE_OFF: u32 = u32::MAX;

/// A jump, drop or climb that the body can make.
pub(crate) struct Found {
    pub from: Spot,
    pub to: Spot,
    pub action: Action,
    /// The label of a region that it passes through.
    pub region: Option<Name>,
    /// The number of the take-off from which it was found.
    pub take_off: u32,
    /// Its gate, if it is in the network already.
    pub gate: Option<u32>,
}

/// A crossing that was found, and is in the network.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Held {
    pub take_off: u32,
    pub gate: u32,
}

/// The crossings that belong to a tile, now that the `changed` tiles, which are sorted, have been baked.
/// Both ends of each are in that tile or one beside it.
pub(crate) fn find(mesh: &NavMesh, world: &World, key: TileKey, changed: &[TileKey]) -> Vec<Found> {
    let Some(tile) = mesh.tiles.get(&key) else { return Vec::new() };
    let take_offs =
        if mesh.profile.can_jump { take_offs::of(mesh, tile, Space::reach(mesh)) } else { Vec::new() };
    let mut has_trusses = false;
    if mesh.profile.can_climb {
        world.for_each_solid_in(&Space::extent(mesh, key), |_, solid| has_trusses |= solid.climbable);
    }
    let is_changed = |key: TileKey| changed.binary_search(&key).is_ok();
    if !has_trusses && !is_changed(key) {
        let is_stale = |take_off: &TakeOff| mesh.grid.tiles_over(&take_off.area, 0.0).keys().any(is_changed);
        if let Some(found) = revise(mesh, world, key, tile, &take_offs, is_stale) {
            return found;
        }
    }

    let space = Space::new(mesh, world, key, Space::extent(mesh, key));
    let mut finder = Finder::new(mesh, &space);
    take_offs.iter().for_each(|take_off| finder.look(take_off));
    let mut found = finder.found;
    if has_trusses {
        climbs::find(mesh, &space, key, &mut found);
    }
    let near = mesh.grid.tile_bounds(key, mesh.grid.tile_size() * 0.9);
    found.retain(|crossing| near.contains(crossing.from.position) && near.contains(crossing.to.position));
    found
}

/// Looks again from the stale take-offs of a tile that is itself unchanged, and keeps what the others found.
///
/// A take-off leaves out what earlier ones have found. So if the stale ones now find anything else between
/// unchanged floors, the others are in doubt too, and there is no answer.
fn revise(
    mesh: &NavMesh,
    world: &World,
    key: TileKey,
    tile: &Tile,
    take_offs: &[TakeOff],
    is_stale: impl Fn(&TakeOff) -> bool,
) -> Option<Vec<Found>> {
    let stale: Vec<bool> = take_offs.iter().map(is_stale).collect();
    let areas = take_offs.iter().zip(&stale).filter(|&(_, &is_stale)| is_stale);
    let space = Space::new(mesh, world, key, areas.fold(Aabb::EMPTY, |all, (one, _)| all.union(one.area)));
    let (mut finder, mut rest) = (Finder::new(mesh, &space), tile.crossings.as_slice());
    for (take_off, is_stale) in take_offs.iter().zip(stale) {
        let count = rest.iter().take_while(|held| held.take_off == take_off.number).count();
        let before = rest.split_off(..count)?.iter().map(|&held| mesh.recall(held));
        if !is_stale {
            finder.found.extend(before);
            continue;
        }
        let first = finder.found.len();
        finder.look(take_off);
        let is_old = |spot: Spot| mesh.network.shapes[spot.polygon].serial != mesh.network.serial;
        let now = finder.found[first..].iter().filter(|found| is_old(found.from) && is_old(found.to));
        if !now.map(|found| (found.from, found.to)).eq(before.map(|found| (found.from, found.to))) {
            return None;
        }
    }
    Some(finder.found)
}

impl NavMesh {
    /// Makes these the crossings of a tile, in place of those that it has.
    pub(crate) fn set_crossings(&mut self, owner: TileKey, found: Vec<Found>) {
        let Some(tile) = self.tiles.get_mut(&owner) else { return };
        let mut kept = found.iter().filter_map(|found| found.gate).peekable();
        for Held { gate, .. } in std::mem::take(&mut tile.crossings) {
            if kept.next_if_eq(&gate).is_none() {
                self.network.remove_gate(gate);
            }
        }
        let hold = |Found { from, to, action, region, take_off, gate }| {
            let name = Name::new_static(if action == Action::Climb { CLIMB } else { JUMP });
            let add = || self.add_crossing(from, to, action, Area { name, region, is_crossing: true });
            Held { take_off, gate: gate.unwrap_or_else(add) }
        };
        let held = found.into_iter().map(hold).collect();
        self.tiles.entry(owner).and_modify(|tile| tile.crossings = held);
    }

    pub(crate) fn recall(&self, Held { take_off, gate: id }: Held) -> Found {
        let gate = &self.network.gates[id];
        let [from, to] = [0, 1].map(|end| self.spot(gate.polygons[end], gate.ends[end]));
        let region = self.network.areas[gate.area as usize].region.clone();
        Found { from, to, action: gate.action, region, take_off, gate: Some(id) }
    }

    pub(crate) fn insert_links(&mut self, world: &World) {
        self.loose_links.clear();
        // An attachment often sits on a wall or a jetty's very edge, so it may be further off than a goal.
        let reach = 1.5 * self.snap_distance(&PathOptions::default());
        for (_, link @ Link { start, end, two_way, .. }) in world.links() {
            let snap = |point: &Vec3| self.nearest_within(*point, reach);
            let (Some(from), Some(to)) = (snap(start), snap(end)) else {
                if self.is_baked(*start) && self.is_baked(*end) {
                    self.loose_links.push(link.clone());
                }
                continue;
            };
            for (from, to) in [(from, to), (to, from)].into_iter().take(1 + usize::from(*two_way)) {
                let area = Area { name: link.label.clone(), region: None, is_crossing: true };
                let gate = self.add_crossing(from, to, Action::Custom, area);
                self.link_gates.push(gate);
            }
        }
    }

    fn add_crossing(&mut self, from: Spot, to: Spot, action: Action, area: Area) -> u32 {
        let (ends, polygons) = ([from.position, to.position], [from.polygon, to.polygon]);
        let area = self.network.area_id(area);
        self.network.add_crossing(Gate { ends, polygons, action, walled: [true; 2], area })
    }
}
