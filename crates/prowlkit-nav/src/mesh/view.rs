//! Read-only views of a navmesh, for drawing, exporting and checking it.

use glam::{Vec3, Vec3Swizzles};
use prowlkit_world::Name;

use super::{NavMesh, Spot};
use crate::Action;
use crate::flat::{self, edges};

/// One convex piece of floor.
#[derive(Clone, Copy)]
pub struct Polygon<'a> {
    mesh: &'a NavMesh,
    id: u32,
}

impl<'a> Polygon<'a> {
    /// Its number, which holds until the navmesh changes. Numbers may have gaps.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Its corners on the floor, clockwise seen from above.
    pub fn corners(&self) -> &'a [Vec3] {
        &self.mesh.network.shapes[self.id].corners
    }

    /// The floor beneath or above a point of it. On stairs and hills this is not the plane of its corners.
    pub fn on_floor(&self, point: Vec3) -> Vec3 {
        self.mesh.network.shapes[self.id].on_floor(point.xz())
    }

    /// Its point that is nearest to `point`, seen from above.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        self.mesh.network.shapes[self.id].on_floor(flat::nearest_in(self.corners(), point.xz()))
    }

    /// What the floor is made of.
    pub fn material(&self) -> &'a Name {
        &self.mesh.network.area_of(self.id).name
    }

    /// The label of the region that it is in.
    pub fn label(&self) -> Option<&'a Name> {
        self.mesh.network.area_of(self.id).region.as_ref()
    }

    /// Its area, seen from above.
    pub fn area(&self) -> f32 {
        flat::area(self.corners())
    }

    /// The floor at the mean of its corners.
    pub fn centre(&self) -> Vec3 {
        self.on_floor(self.corners().iter().sum::<Vec3>() / self.corners().len() as f32)
    }

    /// A number that it shares with all the floor that is joined to it on foot.
    pub fn island(&self) -> u32 {
        self.mesh.island_of(self.id)
    }

    /// The ids of the polygons that are joined to it on foot.
    pub fn neighbours(&self) -> impl Iterator<Item = u32> + use<'a> {
        self.portals().map(|(id, _)| id)
    }

    /// Each neighbour's id, with the ends of the edge that they share.
    pub fn portals(&self) -> impl Iterator<Item = (u32, [Vec3; 2])> + use<'a> {
        let network = &self.mesh.network;
        network.portals(self.id).map(|exit| (exit.to, network.gates[exit.gate].ends))
    }

    /// The edges that it shares with no neighbour, in the order of its corners.
    pub fn walls(&self) -> impl Iterator<Item = (Vec3, Vec3)> + use<'a> {
        let open = self.mesh.network.portals(self.id).fold(0u32, |open, exit| open | 1 << exit.edge);
        edges(self.corners()).enumerate().filter(move |(edge, _)| open & 1 << edge == 0).map(|(_, wall)| wall)
    }
}

impl std::fmt::Debug for Polygon<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Polygon").field("id", &self.id).field("corners", &self.corners()).finish()
    }
}

/// A jump, drop, climb or link, in one direction.
#[derive(Clone, Debug, PartialEq)]
pub struct Crossing {
    /// Where it sets off, on the floor.
    pub from: Vec3,
    /// Where it ends, on the floor.
    pub to: Vec3,
    /// How it is made.
    pub action: Action,
    /// `Jump`, `Climb`, or the link's label.
    pub label: Name,
    /// The id of the polygon that it sets off from.
    pub from_polygon: u32,
    /// The id of the polygon that it ends in.
    pub to_polygon: u32,
    /// The [island](Polygon::island) that it sets off from.
    pub from_island: u32,
    /// The island that it ends on.
    pub to_island: u32,
}

impl NavMesh {
    /// How many polygons there are.
    pub fn polygon_count(&self) -> usize {
        self.network.shapes.len()
    }

    /// Every polygon, in an order that does not depend on how the navmesh was edited.
    pub fn polygons(&self) -> impl Iterator<Item = Polygon<'_>> {
        self.sorted_tiles()
            .into_iter()
            .flat_map(|(_, tile)| &tile.polygons)
            .map(|&id| Polygon { mesh: self, id })
    }

    /// The polygon with that id.
    pub fn polygon(&self, id: u32) -> Option<Polygon<'_>> {
        self.network.shapes.get(id).filter(|shape| shape.serial != 0).map(|_| Polygon { mesh: self, id })
    }

    /// The polygon that a spot is in.
    pub fn polygon_at(&self, spot: Spot) -> Option<Polygon<'_>> {
        self.polygon(self.refresh(spot)?.polygon)
    }

    /// Every jump, drop, climb and link.
    pub fn crossings(&self) -> impl Iterator<Item = Crossing> {
        let generated = self.sorted_tiles().into_iter().flat_map(|(_, tile)| &tile.crossings);
        generated.map(|held| &held.gate).chain(&self.link_gates).map(|&id| {
            let gate = &self.network.gates[id];
            let [from_polygon, to_polygon] = gate.polygons;
            Crossing {
                from: gate.ends[0],
                to: gate.ends[1],
                action: gate.action,
                label: self.network.areas[gate.area as usize].name.clone(),
                from_polygon,
                to_polygon,
                from_island: self.island_of(from_polygon),
                to_island: self.island_of(to_polygon),
            }
        })
    }
}
