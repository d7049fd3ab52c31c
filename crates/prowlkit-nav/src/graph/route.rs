//! Searches a waypoint graph, and trims the ends of the route to fit the asker.
//!
//! Trimming only ever removes plain walking: both ends of a labelled link, or of a jump, stay.

use glam::Vec3Swizzles;
use petgraph::algo::{astar, has_path_connecting};
use petgraph::graph::{EdgeReference, NodeIndex};
use petgraph::visit::{EdgeFiltered, EdgeRef};
use prowlkit_world::Vec3;

use super::{ClosedLinks, Graph, GraphError, GraphNode, NodeId, Passage};

/// What one asker may use of a [`Graph`].
#[derive(Clone, Copy)]
pub struct GraphQuery<'a> {
    /// Furthest that a start or goal may be from its node, in world units. Default 60.
    pub nearest_limit: f32,
    /// Whether the agent can go straight from one point to another. Default: unknown, so the nearest
    /// nodes are used, and at most one is trimmed from each end.
    pub line_of_sight: Option<&'a dyn Fn(Vec3, Vec3) -> bool>,
    /// Whether a node at this position must not be used. Default: never.
    pub avoid: Option<&'a dyn Fn(Vec3) -> bool>,
    /// Links to route around. Default: none.
    pub closed: Option<&'a ClosedLinks>,
}

impl Default for GraphQuery<'_> {
    fn default() -> Self {
        Self { nearest_limit: 60.0, line_of_sight: None, avoid: None, closed: None }
    }
}

impl GraphQuery<'_> {
    fn sees(&self, from: Vec3, to: Vec3) -> bool {
        self.line_of_sight.is_none_or(|sees| sees(from, to))
    }

    fn bars(&self, passage: &Passage, ends: [Vec3; 2]) -> bool {
        self.closed.is_some_and(|closed| closed.bars(passage, ends))
    }

    fn avoids(&self, position: Vec3) -> bool {
        self.avoid.is_some_and(|avoids| avoids(position))
    }
}

/// One stop of a [`GraphPath`].
#[derive(Clone, Debug, PartialEq)]
pub struct GraphStep {
    /// Where it is, on the floor.
    pub position: Vec3,
    /// The node there; none for the goal itself.
    pub node: Option<NodeId>,
    /// How it is reached from the step before.
    pub passage: Passage,
}

/// A route through a [`Graph`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GraphPath {
    /// The stops, in order.
    pub steps: Vec<GraphStep>,
}

impl GraphPath {
    /// The distance from the first step to the last, through the others.
    pub fn length(&self) -> f32 {
        self.steps.windows(2).map(|pair| pair[0].position.distance(pair[1].position)).sum()
    }
}

impl Graph {
    /// The nearest node that the query allows and that `point` has a line of sight to.
    pub fn nearest(&self, point: Vec3, query: &GraphQuery) -> Option<NodeId> {
        self.nearest_where(point, query, |node| query.sees(point, node))
    }

    /// The shortest route between two nodes, with a step for each node on it, both ends included.
    pub fn route(&self, from: NodeId, to: NodeId, query: &GraphQuery) -> Result<GraphPath, GraphError> {
        let (start, goal) = (self.known(from)?.position, self.known(to)?.position);
        let position = |index: NodeIndex| self.network[index].position;
        let is_open = |edge: EdgeReference<Passage>| {
            let ends = [position(edge.source()), position(edge.target())];
            let passage = self.link_along(edge).passage;
            !query.avoids(ends[1]) && !query.bars(passage, ends)
        };
        let found = astar(
            &EdgeFiltered(&self.network, is_open),
            from.index(),
            |index| index == to.index(),
            |edge| position(edge.source()).distance(position(edge.target())),
            |index| position(index).distance(goal),
        );
        let Some((_, nodes)) = found else {
            let joined = has_path_connecting(&self.network, from.index(), to.index(), None);
            return Err(if joined { GraphError::Closed } else { GraphError::Disconnected });
        };
        let mut steps = vec![GraphStep { position: start, node: Some(from), passage: Passage::default() }];
        steps.extend(nodes.windows(2).filter_map(|pair| {
            let open = self.network.edges_connecting(pair[0], pair[1]).filter(|&edge| is_open(edge));
            // Of two links between one pair of nodes, the one with something to do is meant.
            let link = open.map(|edge| self.link_along(edge)).min_by_key(|link| link.passage.is_plain())?;
            Some(GraphStep {
                position: position(pair[1]),
                node: Some(link.to),
                passage: link.passage.clone(),
            })
        }));
        Ok(GraphPath { steps })
    }

    /// The route between the nodes nearest two points, without the nodes that would lead the agent
    /// backwards at either end. `from` is not a step; the last is `to`, at its node's height.
    pub fn find_path(&self, from: Vec3, to: Vec3, query: &GraphQuery) -> Result<GraphPath, GraphError> {
        let reach = query.nearest_limit;
        let first = self.nearest(from, query).ok_or(GraphError::NoNodeNearStart { start: from, reach })?;
        let last = self.nearest_where(to, query, |node| query.sees(node, to));
        let last = last.ok_or(GraphError::NoNodeNearGoal { goal: to, reach })?;
        let mut steps = self.route(first, last, query)?.steps;
        // An agent that starts beside a door node meets that door like any other.
        if let (Some(step), Some(entry)) = (steps.first_mut(), &self.known(first)?.entry) {
            step.passage = entry.clone();
        }
        let goal = to.with_y(self.known(last)?.position.y);
        steps.push(GraphStep { position: goal, node: None, passage: Passage::default() });
        trim(&mut steps, from, query);
        Ok(GraphPath { steps })
    }

    fn nearest_where(&self, point: Vec3, query: &GraphQuery, sees: impl Fn(Vec3) -> bool) -> Option<NodeId> {
        let is_shut =
            |node: &GraphNode| node.entry.as_ref().is_some_and(|entry| query.bars(entry, [node.position; 2]));
        let mut near: Vec<_> = self
            .nodes()
            .map(|(id, node)| (node.position.distance(point), id, node))
            .filter(|&(distance, ..)| distance <= query.nearest_limit)
            .collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let is_usable =
            |node: &GraphNode| !is_shut(node) && !query.avoids(node.position) && sees(node.position);
        near.into_iter().find(|(.., node)| is_usable(node)).map(|(_, id, _)| id)
    }
}

/// Drops nodes that the agent has already passed, and nodes that lie beyond the goal.
fn trim(steps: &mut Vec<GraphStep>, from: Vec3, query: &GraphQuery) {
    let is_past =
        |point: Vec3, node: Vec3, next: Vec3| point.xz().distance(next.xz()) < node.xz().distance(next.xz());
    // Cutting a second node leaves the links altogether, which is safe only where it can be checked.
    let most = if query.line_of_sight.is_some() { usize::MAX } else { 1 };
    let mut passed = 0;
    while let [node, next, ..] = &steps[passed..]
        && passed < most
        && (next.passage.is_plain() || next.passage.on_arrival)
        // Only the node that the agent starts at may lose its entry, which is then behind it.
        && (node.passage.is_plain() || passed == 0)
        && is_past(from, node.position, next.position)
        && query.sees(from, next.position)
    {
        passed += 1;
    }
    steps.drain(..passed);
    let fewest = steps.len().saturating_sub(most);
    while let [.., previous, node, goal] = &steps[..]
        && steps.len() > fewest
        && node.passage.is_plain()
        && is_past(goal.position, node.position, previous.position)
        && query.sees(previous.position, goal.position)
    {
        steps.remove(steps.len() - 2);
    }
    if let [node, goal] = &steps[..]
        && node.passage.is_plain()
        && is_past(goal.position, node.position, from)
        && query.sees(from, goal.position)
    {
        steps.remove(0);
    }
}
