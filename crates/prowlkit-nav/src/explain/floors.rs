//! A navmesh seen from far off: floors that are joined on foot, and the ways from one to another.

use petgraph::Direction::{self, Incoming, Outgoing};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use prowlkit_world::{Aabb, Name, Vec3};
use rustc_hash::FxHashMap;

use crate::search::Prices;
use crate::{Action, NavMesh, PathOptions, Polygon, Spot};

pub(crate) type FloorId = NodeIndex;

/// Polygons that are joined on foot.
pub(crate) struct Floor<'a> {
    pub area: f32,
    pub bounds: Aabb,
    /// Whether its cost is infinite, so that no way leads onto it.
    pub is_forbidden: bool,
    pub polygons: Vec<Polygon<'a>>,
}

/// A jump, drop, climb or link from one floor to another.
pub(crate) struct Way {
    pub ends: [FloorId; 2],
    pub points: [Vec3; 2],
    pub action: Action,
    pub label: Name,
}

/// Some of the floors, in order.
#[derive(Clone, Default)]
pub(crate) struct Side(Vec<FloorId>);

impl Side {
    pub fn has(&self, floor: FloorId) -> bool {
        self.0.binary_search(&floor).is_ok()
    }

    pub fn iter(&self) -> impl Iterator<Item = FloorId> {
        self.0.iter().copied()
    }

    pub fn union(&self, other: &Self) -> Self {
        self.iter().chain(other.iter()).collect()
    }
}

impl FromIterator<FloorId> for Side {
    fn from_iter<T: IntoIterator<Item = FloorId>>(floors: T) -> Self {
        let mut floors: Vec<_> = floors.into_iter().collect();
        floors.sort_unstable();
        floors.dedup();
        Self(floors)
    }
}

/// Every floor of a navmesh.
pub(crate) struct Floors<'a> {
    pub mesh: &'a NavMesh,
    pub network: DiGraph<Floor<'a>, Way>,
    floor_of: FxHashMap<u32, FloorId>,
}

impl<'a> Floors<'a> {
    pub fn new(mesh: &'a NavMesh, options: &PathOptions) -> Self {
        let prices = Prices::new(mesh, options);
        let mut floors = Self { mesh, network: DiGraph::new(), floor_of: FxHashMap::default() };
        for polygon in mesh.polygons() {
            if !floors.floor_of.contains_key(&polygon.id()) {
                floors.add_floor(polygon, |id| prices.of_polygon(&mesh.network, id).is_infinite());
            }
        }
        for crossing in
            mesh.crossings().filter(|crossing| options.costs.get(&crossing.label) != Some(f32::INFINITY))
        {
            let ends @ [from, to] =
                [crossing.from_polygon, crossing.to_polygon].map(|id| floors.floor_of[&id]);
            if from != to && !floors.network[to].is_forbidden {
                let way = Way {
                    ends,
                    points: [crossing.from, crossing.to],
                    action: crossing.action,
                    label: crossing.label,
                };
                floors.network.add_edge(from, to, way);
            }
        }
        floors
    }

    fn add_floor(&mut self, first: Polygon<'a>, forbids: impl Fn(u32) -> bool) {
        let id = FloorId::new(self.network.node_count());
        let mut floor =
            Floor { area: 0.0, bounds: Aabb::EMPTY, is_forbidden: forbids(first.id()), polygons: Vec::new() };
        let mut open = vec![first];
        while let Some(polygon) = open.pop() {
            if forbids(polygon.id()) == floor.is_forbidden && self.floor_of.insert(polygon.id(), id).is_none()
            {
                open.extend(polygon.neighbours().filter_map(|id| self.mesh.polygon(id)));
                floor.area += polygon.area();
                floor.bounds = floor.bounds.union(bounds_of(&polygon));
                floor.polygons.push(polygon);
            }
        }
        self.network.add_node(floor);
    }

    /// The links that join different floors.
    pub fn links(&self) -> impl Iterator<Item = &Way> {
        self.network.edge_weights().filter(|way| way.action == Action::Custom)
    }

    /// The floor that a point lies on, with no leeway to speak of.
    pub fn under(&self, point: Vec3) -> Option<FloorId> {
        let stud = self.mesh.profile().units.stud();
        let spot = self.mesh.nearest_within(point, 0.1 * stud)?;
        self.holding(spot).filter(|_| (spot.position.y - point.y).abs() <= self.mesh.profile().step.max(stud))
    }

    /// Where a search would put an end.
    pub fn snap(&self, point: Vec3, options: &PathOptions) -> Option<(FloorId, Vec3)> {
        let spot = self.mesh.snap(point, options)?;
        Some((self.holding(spot)?, spot.position))
    }

    fn holding(&self, spot: Spot) -> Option<FloorId> {
        self.floor_of.get(&self.mesh.polygon_at(spot)?.id()).copied()
    }

    /// These floors, and all that can be reached from them.
    pub fn reached_from(&self, floors: impl IntoIterator<Item = FloorId>) -> Side {
        self.spread(floors, Outgoing)
    }

    /// These floors, and all from which one of them can be reached.
    pub fn leading_to(&self, floors: impl IntoIterator<Item = FloorId>) -> Side {
        self.spread(floors, Incoming)
    }

    fn spread(&self, floors: impl IntoIterator<Item = FloorId>, direction: Direction) -> Side {
        let mut open: Vec<_> = floors.into_iter().collect();
        let mut seen = vec![false; self.network.node_count()];
        while let Some(floor) = open.pop() {
            if !std::mem::replace(&mut seen[floor.index()], true) {
                open.extend(self.network.neighbors_directed(floor, direction));
            }
        }
        self.network.node_indices().filter(|floor| seen[floor.index()]).collect()
    }

    /// The sets of floors that all lead to each other.
    pub fn districts(&self) -> impl Iterator<Item = Side> {
        kosaraju_scc(&self.network).into_iter().map(Side::from_iter)
    }

    pub fn ways_into(&self, side: &Side) -> impl Iterator<Item = &Way> {
        let ways = side.iter().flat_map(|floor| self.network.edges_directed(floor, Incoming));
        ways.map(|edge| edge.weight()).filter(|way| !side.has(way.ends[0]))
    }

    pub fn ways_out_of(&self, side: &Side) -> impl Iterator<Item = &Way> {
        let ways = side.iter().flat_map(|floor| self.network.edges(floor));
        ways.map(|edge| edge.weight()).filter(|way| !side.has(way.ends[1]))
    }

    /// The middle of the largest polygon of a side's largest floor.
    pub fn heart(&self, side: &Side) -> Option<(FloorId, Vec3)> {
        let floor = side.iter().max_by(|&a, &b| self.network[a].area.total_cmp(&self.network[b].area))?;
        Some((
            floor,
            self.network[floor].polygons.iter().max_by(|a, b| a.area().total_cmp(&b.area()))?.centre(),
        ))
    }

    pub fn polygons(&self, side: &Side) -> impl Iterator<Item = &Polygon<'a>> {
        side.iter().flat_map(|floor| &self.network[floor].polygons)
    }

    pub fn area(&self, side: &Side) -> f32 {
        side.iter().map(|floor| self.network[floor].area).sum()
    }

    pub fn bounds(&self, side: &Side) -> Aabb {
        side.iter().fold(Aabb::EMPTY, |bounds, floor| bounds.union(self.network[floor].bounds))
    }

    /// The point of a side that is nearest `point`, or infinity if it is empty.
    pub fn nearest(&self, side: &Side, point: Vec3) -> Vec3 {
        let mut best = Vec3::INFINITY;
        for floor in side.iter().map(|floor| &self.network[floor]) {
            if floor.bounds.distance(point) >= best.distance(point) {
                continue;
            }
            for polygon in &floor.polygons {
                if bounds_of(polygon).distance(point) < best.distance(point) {
                    let nearest = polygon.nearest(point);
                    best = if nearest.distance(point) < best.distance(point) { nearest } else { best };
                }
            }
        }
        best
    }
}

fn bounds_of(polygon: &Polygon) -> Aabb {
    Aabb::from_points(polygon.corners().iter().copied())
}
