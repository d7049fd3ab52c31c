//! Waypoint graphs: nodes placed by hand or made from a navmesh, joined by directed links.
//!
//! A graph holds no state of any agent's, so one can serve them all. What varies between askers,
//! such as a door found locked, is passed with each query.

mod closed;
mod passage;
mod route;
mod trace;

use petgraph::graph::{DiGraph, EdgeReference, NodeIndex};
use petgraph::visit::EdgeRef;
use prowlkit_world::{Name, Vec3};
use serde::{Deserialize, Serialize};

pub use closed::ClosedLinks;
pub use passage::{GraphObject, Passage};
pub use route::{GraphPath, GraphQuery, GraphStep};

/// A node of one [`Graph`], numbered from 0 in the order of adding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeId(pub u32);

impl NodeId {
    fn of(index: NodeIndex) -> Self {
        Self(index.index() as u32)
    }

    fn index(self) -> NodeIndex {
        NodeIndex::from(self.0)
    }
}

/// A place in a [`Graph`].
#[derive(Clone, Debug, PartialEq)]
pub struct GraphNode {
    /// What the level calls it.
    pub name: Name,
    /// Where it is, on the floor.
    pub position: Vec3,
    /// What happens on arriving by a plain link, as at a node in a doorway.
    pub entry: Option<Passage>,
}

impl GraphNode {
    /// A node with nothing to do at it.
    pub fn new(name: impl Into<Name>, position: Vec3) -> Self {
        Self { name: name.into(), position, entry: None }
    }

    /// Makes every plain link into this node carry `passage`, to be handled on arrival.
    pub fn entry(self, passage: Passage) -> Self {
        Self { entry: Some(passage.on_arrival()), ..self }
    }
}

/// A one-way link of a [`Graph`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GraphLink<'a> {
    /// The node that it leaves.
    pub from: NodeId,
    /// The node that it enters.
    pub to: NodeId,
    /// How it is travelled: its own passage or, if that is plain, the entry of its far node.
    pub passage: &'a Passage,
}

/// Why a graph could not be changed or searched.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GraphError {
    /// The id is from another graph.
    #[error("the graph has no node {}", .0.0)]
    UnknownNode(NodeId),
    /// No usable node is near the start.
    #[error("no usable node within {reach} of the start {start}; add one or raise `nearest_limit`")]
    NoNodeNearStart {
        /// The point asked for.
        start: Vec3,
        /// How far the search looked.
        reach: f32,
    },
    /// No usable node is near the goal.
    #[error("no usable node within {reach} of the goal {goal}; add one or raise `nearest_limit`")]
    NoNodeNearGoal {
        /// The point asked for.
        goal: Vec3,
        /// How far the search looked.
        reach: f32,
    },
    /// No chain of links joins the two nodes.
    #[error("no chain of links leads from the start's node to the goal's")]
    Disconnected,
    /// Links join the two nodes, but none of the routes may be used now.
    #[error("every route crosses a closed link or an avoided node")]
    Closed,
}

/// Nodes and one-way links, searched with A*. A link costs its length.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    network: DiGraph<GraphNode, Passage>,
}

impl Graph {
    /// A graph with no nodes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a node with no links.
    pub fn add_node(&mut self, node: GraphNode) -> NodeId {
        NodeId::of(self.network.add_node(node))
    }

    /// Adds a one-way link.
    pub fn link(&mut self, from: NodeId, to: NodeId, passage: Passage) -> Result<(), GraphError> {
        self.known(from)?;
        self.known(to)?;
        self.network.add_edge(from.index(), to.index(), passage);
        Ok(())
    }

    /// Adds a link each way.
    pub fn link_both(&mut self, a: NodeId, b: NodeId, passage: Passage) -> Result<(), GraphError> {
        self.link(a, b, passage.clone())?;
        self.link(b, a, passage)
    }

    /// Joins, both ways, each pair of nodes within `radius` whose positions `can_link` accepts, and
    /// returns the number of pairs. A pair that has a link either way is left as it was drawn.
    pub fn auto_link(&mut self, radius: f32, mut can_link: impl FnMut(Vec3, Vec3) -> bool) -> usize {
        let mut by_x: Vec<_> = self.nodes().map(|(id, node)| (id.index(), node.position)).collect();
        by_x.sort_by(|a, b| a.1.x.total_cmp(&b.1.x));
        let mut joined = 0;
        for (rank, &(a, here)) in by_x.iter().enumerate() {
            for &(b, there) in by_x[rank + 1..].iter().take_while(|(_, there)| there.x - here.x <= radius) {
                if here.distance(there) <= radius
                    && self.network.find_edge_undirected(a, b).is_none()
                    && can_link(here, there)
                {
                    self.network.add_edge(a, b, Passage::default());
                    self.network.add_edge(b, a, Passage::default());
                    joined += 1;
                }
            }
        }
        joined
    }

    /// The number of nodes.
    pub fn len(&self) -> usize {
        self.network.node_count()
    }

    /// Whether there are no nodes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The node with this id.
    pub fn node(&self, id: NodeId) -> Option<&GraphNode> {
        self.network.node_weight(id.index())
    }

    /// Every node, in the order of adding.
    pub fn nodes(&self) -> impl Iterator<Item = (NodeId, &GraphNode)> {
        self.network.node_indices().map(|index| (NodeId::of(index), &self.network[index]))
    }

    /// The first node with this name.
    pub fn find(&self, name: &str) -> Option<NodeId> {
        self.nodes().find(|(_, node)| node.name == name).map(|(id, _)| id)
    }

    /// Every link, in the order of adding.
    pub fn links(&self) -> impl Iterator<Item = GraphLink<'_>> {
        self.network.edge_references().map(|edge| self.link_along(edge))
    }

    /// The links that leave a node.
    pub fn links_from(&self, id: NodeId) -> impl Iterator<Item = GraphLink<'_>> {
        self.network.edges(id.index()).map(|edge| self.link_along(edge))
    }

    fn link_along<'a>(&'a self, edge: EdgeReference<'a, Passage>) -> GraphLink<'a> {
        let entry = self.network[edge.target()].entry.as_ref().filter(|_| edge.weight().is_plain());
        let passage = entry.unwrap_or(edge.weight());
        GraphLink { from: NodeId::of(edge.source()), to: NodeId::of(edge.target()), passage }
    }

    fn known(&self, id: NodeId) -> Result<&GraphNode, GraphError> {
        self.node(id).ok_or(GraphError::UnknownNode(id))
    }
}
