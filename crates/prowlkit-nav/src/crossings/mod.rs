//! The ways between floors that are not walked: jumps, drops and climbs, which are found here, and links.

mod climbs;
mod jumps;
mod space;

use glam::Vec3;
use prowlkit_world::{Link, Name, World};

use crate::bake::TileKey;
use crate::costs::{CLIMB, JUMP};
use crate::mesh::{Area, Gate};
use crate::{Action, NavMesh, PathOptions, Spot};

/// A jump, drop or climb that the body can make.
pub(crate) struct Found {
    pub from: Spot,
    pub to: Spot,
    pub action: Action,
    /// The label of a region that it passes through.
    pub region: Option<Name>,
}

/// The crossings that belong to a tile. Both ends of each are in that tile or one beside it.
pub(crate) fn find(mesh: &NavMesh, world: &World, key: TileKey) -> Vec<Found> {
    let mut found = Vec::new();
    if let Some(tile) = mesh.tiles.get(&key) {
        let space = space::Space::new(mesh, world, key);
        if mesh.profile.can_jump {
            jumps::find(mesh, &space, tile, &mut found);
        }
        if mesh.profile.can_climb {
            climbs::find(mesh, &space, key, &mut found);
        }
    }
    let near = mesh.grid.tile_bounds(key, mesh.grid.tile_size() * 0.9);
    found.retain(|crossing| near.contains(crossing.from.position) && near.contains(crossing.to.position));
    found
}

impl NavMesh {
    pub(crate) fn insert_crossings(&mut self, owner: TileKey, found: Vec<Found>) {
        if !self.tiles.contains_key(&owner) {
            return;
        }
        let add = |Found { from, to, action, region }| {
            let name = Name::new_static(if action == Action::Climb { CLIMB } else { JUMP });
            self.add_crossing(from, to, action, Area { name, region, is_crossing: true })
        };
        let gates = found.into_iter().map(add).collect();
        self.tiles.entry(owner).and_modify(|tile| tile.crossings = gates);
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
