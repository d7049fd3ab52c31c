//! Makes a waypoint graph that joins the same places as a navmesh, with far fewer nodes than edges.
//!
//! Each polygon's middle is joined to its doorways, which keeps every connection. Points that see a
//! node nearby share it. Then straight links, and after them jumps, are added wherever they shorten
//! the way by enough.

use glam::{IVec2, Vec3Swizzles};
use petgraph::algo::astar;
use petgraph::graph::EdgeReference;
use petgraph::visit::{EdgeFiltered, EdgeRef};
use prowlkit_world::{Aabb, Filter, Name, Vec3, World};
use rustc_hash::FxHashMap;

use super::{Graph, GraphNode, NodeId, Passage};
use crate::costs::JUMP;
use crate::flat::{contains, lift};
use crate::search::Prices;
use crate::{Action, Crossing, NavMesh, PathOptions, Polygon};

/// Points nearer than this may share a node. Like the next four, it is in studs.
const SHARED: f32 = 7.5;
/// The distance between nodes on open floor, so that no agent is far from one.
const LATTICE: f32 = 14.0;
/// The longest shortcut.
const LONGEST: f32 = 56.0;
/// How far from the ends of a long doorway its nodes are, so that routes hug corners.
const CORNER_INSET: f32 = 1.0;
/// The height at which a link must be clear, as for the automatic links of hand-made graphs.
const SIGHT_HEIGHT: f32 = 1.5;
/// A shortcut is added if the way round is this many times as long.
const WALK_STRETCH: f32 = 1.1;
/// Likewise for a jump, a drop or a climb, which take two nodes of their own.
const LEAP_STRETCH: f32 = 1.5;

impl Graph {
    /// A graph that joins what `mesh` joins, less what `options` forbids. Jumps, climbs and links keep
    /// their actions and labels, and a walk through a labelled region has that label.
    pub fn from_navmesh(world: &World, mesh: &NavMesh, options: &PathOptions) -> Self {
        let mut tracer = Tracer::new(world, mesh, options);
        let prices = Prices::new(mesh, options);
        let allowed = |polygon: &Polygon| prices.of_polygon(&mesh.network, polygon.id()).is_finite();
        mesh.polygons().filter(allowed).for_each(|polygon| tracer.add_polygon(&polygon));
        tracer.add_shortcuts(0);

        let walked = tracer.graph.len();
        let mut crossings: Vec<_> = mesh
            .crossings()
            .filter(|crossing| options.costs.get(&crossing.label) != Some(f32::INFINITY))
            .collect();
        crossings.sort_by(|a, b| a.from.distance(a.to).total_cmp(&b.from.distance(b.to)));
        for crossing in crossings {
            let banks =
                [crossing.from_polygon, crossing.to_polygon].map(|id| mesh.polygon(id).filter(allowed));
            if let [Some(near), Some(far)] = banks {
                tracer.add_crossing(&crossing, [near, far]);
            }
        }
        tracer.add_shortcuts(walked);
        tracer.graph
    }
}

struct Tracer<'a> {
    world: &'a World,
    mesh: &'a NavMesh,
    stud: f32,
    /// Forbids labelled regions too, so that no shortcut skips a door.
    plain: PathOptions,
    graph: Graph,
    cells: FxHashMap<IVec2, Vec<NodeId>>,
}

impl<'a> Tracer<'a> {
    fn new(world: &'a World, mesh: &'a NavMesh, options: &PathOptions) -> Self {
        let mut plain = PathOptions::default();
        let forbidden =
            options.costs.iter().filter(|(_, cost)| cost.is_infinite()).map(|(name, _)| name.clone());
        for name in forbidden.chain(mesh.polygons().filter_map(|polygon| polygon.label().cloned())) {
            // Infinity is always a valid cost.
            _ = plain.costs.set(name, f32::INFINITY);
        }
        Self {
            world,
            mesh,
            stud: mesh.profile().units.stud(),
            plain,
            graph: Graph::new(),
            cells: FxHashMap::default(),
        }
    }

    fn add_polygon(&mut self, polygon: &Polygon) {
        let centre = polygon.centre();
        if polygon.label().is_none() {
            self.node_near(centre);
        } else {
            self.node_at(centre);
        }
        let pitch = LATTICE * self.stud;
        let bounds = Aabb::from_points(polygon.corners().iter().copied());
        let (low, high) =
            ((bounds.min.xz() / pitch).floor().as_ivec2(), (bounds.max.xz() / pitch).floor().as_ivec2());
        let lattice = (low.x..=high.x)
            .flat_map(|x| (low.y..=high.y).map(move |y| (IVec2::new(x, y).as_vec2() + 0.5) * pitch));
        for point in lattice.filter(|&point| polygon.label().is_none() && contains(polygon.corners(), point))
        {
            self.join(polygon, polygon.on_floor(lift(point, 0.0)));
        }
        for (neighbour, [a, b]) in polygon.portals() {
            // Both polygons must arrive at the very same points.
            let Some(first) = self.mesh.polygon(neighbour.min(polygon.id())) else { continue };
            let inset = CORNER_INSET * self.stud;
            let points = [a.midpoint(b), a.move_towards(b, inset), b.move_towards(a, inset)];
            let count = if a.distance(b) > SHARED * self.stud { points.len() } else { 1 };
            points[..count].iter().for_each(|&point| self.join(polygon, first.on_floor(point)));
        }
    }

    /// Links a polygon's middle with one of its points, through the nodes that stand for them.
    fn join(&mut self, polygon: &Polygon, point: Vec3) {
        let centre = polygon.centre();
        if polygon.label().is_none() {
            let (a, b) = (self.node_near(centre), self.node_near(point));
            if a == b || self.is_walk(self.position(a), self.position(b)) {
                return self.walk(a, b, None);
            }
        }
        let (a, b) = (self.own_node(centre), self.own_node(point));
        self.walk_over(polygon, a, b);
    }

    /// Links two nodes of one polygon, with more between them where its floor bulges.
    fn walk_over(&mut self, polygon: &Polygon, a: NodeId, b: NodeId) {
        let (from, to) = (self.position(a), self.position(b));
        if self.is_in_sight(from, to) {
            self.walk(a, b, polygon.label().cloned());
        } else if from.xz().distance(to.xz()) < self.stud {
            // A rise too sudden to see over.
            self.link_once(a, b, Passage::new(Action::Jump).label(JUMP));
        } else {
            let middle = self.node_at(polygon.on_floor(from.midpoint(to)));
            self.walk_over(polygon, a, middle);
            self.walk_over(polygon, middle, b);
        }
    }

    fn add_crossing(&mut self, crossing: &Crossing, banks: [Polygon; 2]) {
        let ends = [crossing.from, crossing.to];
        if crossing.action != Action::Custom
            && let [Some(a), Some(b)] = ends.map(|end| self.nearest_seen(end, LONGEST))
        {
            let through = [self.position(a), ends[0], ends[1], self.position(b)];
            let length: f32 = through.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
            if self.is_within(a, b, length + (LEAP_STRETCH - 1.0) * SHARED * self.stud) {
                return;
            }
        }
        for (bank, end) in banks.iter().zip(ends) {
            self.join(bank, end);
        }
        let [from, to] = ends.map(|end| self.own_node(end));
        self.graph.network.add_edge(
            from.index(),
            to.index(),
            Passage::new(crossing.action).label(crossing.label.clone()),
        );
    }

    /// Tries straight links from each node from `first` on, the shortest first.
    fn add_shortcuts(&mut self, first: usize) {
        let mut pairs = Vec::new();
        for (a, node) in self.graph.nodes().skip(first) {
            let earlier = self.nodes_within(node.position, LONGEST).into_iter().filter(|&(_, b)| b < a);
            pairs.extend(
                earlier
                    .filter(|&(_, b)| self.is_walk(node.position, self.position(b)))
                    .map(|(length, b)| (length, a, b)),
            );
        }
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (length, a, b) in pairs {
            if !self.is_within(a, b, WALK_STRETCH * length + self.stud) {
                self.walk(a, b, None);
            }
        }
    }

    /// Whether the links so far lead from one node to another in at most this length.
    fn is_within(&self, from: NodeId, to: NodeId, length: f32) -> bool {
        let position = |index| self.position(NodeId::of(index));
        let (start, goal) = (self.position(from), self.position(to));
        let could_help = |edge: EdgeReference<Passage>| {
            position(edge.target()).distance(start) + position(edge.target()).distance(goal) <= length
        };
        let found = astar(
            &EdgeFiltered(&self.graph.network, could_help),
            from.index(),
            |index| index == to.index(),
            |edge| position(edge.source()).distance(position(edge.target())),
            |index| position(index).distance(goal),
        );
        found.is_some_and(|(found, _)| found <= length)
    }

    fn is_walk(&self, from: Vec3, to: Vec3) -> bool {
        // A point on the very rim of a floor can be taken for one above the floor beneath.
        let is_sure = |point: Vec3| {
            self.mesh.snap(point, &self.plain).is_some_and(|spot| spot.position.distance(point) < self.stud)
        };
        self.mesh.is_clear(from, to, &self.plain)
            && self.is_in_sight(from, to)
            && is_sure(from)
            && is_sure(to)
    }

    fn is_in_sight(&self, from: Vec3, to: Vec3) -> bool {
        let up = Vec3::Y * SIGHT_HEIGHT * self.stud;
        self.world.line_of_sight(from + up, to + up, Filter::COLLIDING)
    }

    fn walk(&mut self, a: NodeId, b: NodeId, label: Option<Name>) {
        self.link_once(a, b, Passage { label, ..Passage::default() });
    }

    fn link_once(&mut self, a: NodeId, b: NodeId, passage: Passage) {
        if a != b
            && !self.graph.links_from(a).any(|link| link.to == b && link.passage.action == passage.action)
        {
            self.graph.network.add_edge(a.index(), b.index(), passage.clone());
            self.graph.network.add_edge(b.index(), a.index(), passage);
        }
    }

    /// The node that stands for a point: the first one near it that it sees, or a new one.
    fn node_near(&mut self, point: Vec3) -> NodeId {
        let near = self.nodes_within(point, SHARED).into_iter().map(|(_, id)| id);
        near.filter(|&id| self.is_walk(point, self.position(id))).min().unwrap_or_else(|| self.node_at(point))
    }

    /// A node at the very point, linked with the one that stands for it.
    fn own_node(&mut self, point: Vec3) -> NodeId {
        let (shared, own) = (self.node_near(point), self.node_at(point));
        self.walk(shared, own, None);
        own
    }

    fn node_at(&mut self, point: Vec3) -> NodeId {
        if let Some(&(_, id)) = self.nodes_within(point, 0.05).first() {
            return id;
        }
        let id = self.graph.add_node(GraphNode::new(format!("Node{}", self.graph.len() + 1), point));
        self.cells.entry(self.cell(point)).or_default().push(id);
        id
    }

    fn nearest_seen(&self, point: Vec3, studs: f32) -> Option<NodeId> {
        self.nodes_within(point, studs)
            .into_iter()
            .map(|(_, id)| id)
            .find(|&id| self.is_walk(point, self.position(id)))
    }

    /// The nodes within some studs of a point, with their distances, the nearest first.
    fn nodes_within(&self, point: Vec3, studs: f32) -> Vec<(f32, NodeId)> {
        let reach = studs * self.stud;
        let (low, high) = (self.cell(point - reach), self.cell(point + reach));
        let cells = (low.x..=high.x)
            .flat_map(|x| (low.y..=high.y).filter_map(move |y| self.cells.get(&IVec2::new(x, y))));
        let mut near: Vec<_> = cells
            .flatten()
            .map(|&id| (self.position(id).distance(point), id))
            .filter(|&(distance, _)| distance <= reach)
            .collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        near
    }

    fn cell(&self, point: Vec3) -> IVec2 {
        (point.xz() / (2.0 * SHARED * self.stud)).floor().as_ivec2()
    }

    fn position(&self, id: NodeId) -> Vec3 {
        self.graph.network[id.index()].position
    }
}
