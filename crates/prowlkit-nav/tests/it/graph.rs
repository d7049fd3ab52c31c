//! Waypoint graphs, as their askers see them.

use proptest::prelude::*;
use prowlkit_nav::{
    Action, ClosedLinks, Graph, GraphError, GraphNode, GraphObject, GraphPath, GraphQuery, NodeId, Passage,
};
use prowlkit_world::Vec3;

fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

fn graph_of<const N: usize>(nodes: [GraphNode; N]) -> (Graph, [NodeId; N]) {
    let mut graph = Graph::new();
    let ids = nodes.map(|node| graph.add_node(node));
    (graph, ids)
}

/// Nodes 20 apart along X, with a passage each way between each pair.
fn chain(passages: [Passage; 2]) -> Graph {
    let (mut graph, ids) = graph_of([0.0, 20.0, 40.0].map(|x| GraphNode::new("Node", at(x, 0.0))));
    for (pair, passage) in ids.windows(2).zip(passages) {
        graph.link_both(pair[0], pair[1], passage).unwrap();
    }
    graph
}

fn front_door() -> GraphObject {
    GraphObject { name: "FrontDoor".into(), solid: None }
}

/// Hall and Kitchen, joined through a door node and by a long way round.
fn house() -> (Graph, [NodeId; 4]) {
    let (mut graph, ids @ [hall, doorway, kitchen, yard]) = graph_of([
        GraphNode::new("Hall", at(0.0, 0.0)),
        GraphNode::new("Doorway", at(20.0, 0.0))
            .entry(Passage::new(Action::Custom).label("Door").object(front_door())),
        GraphNode::new("Kitchen", at(40.0, 0.0)),
        GraphNode::new("Yard", at(20.0, 50.0)),
    ]);
    for (a, b) in [(hall, doorway), (doorway, kitchen), (hall, yard), (yard, kitchen)] {
        graph.link_both(a, b, Passage::default()).unwrap();
    }
    (graph, ids)
}

fn stops(path: &GraphPath) -> Vec<(f32, &str)> {
    path.steps.iter().map(|step| (step.position.x, step.passage.label.as_deref().unwrap_or(""))).collect()
}

#[test]
fn nodes_behind_the_start_and_beyond_the_goal_are_trimmed() {
    let graph = chain(Default::default());
    let path = graph.find_path(at(5.0, 1.0), Vec3::new(35.0, 3.0, 1.0), &GraphQuery::default()).unwrap();
    assert_eq!(stops(&path), [(20.0, ""), (35.0, "")]);
    assert_eq!(path.steps[1].position, at(35.0, 1.0));
}

#[test]
fn trimming_keeps_both_ends_of_a_labelled_link() {
    let graph = chain(["Boat", "Lift"].map(|label| Passage::new(Action::Custom).label(label)));
    let path = graph.find_path(at(5.0, 1.0), at(35.0, 1.0), &GraphQuery::default()).unwrap();
    assert_eq!(stops(&path), [(0.0, ""), (20.0, "Boat"), (40.0, "Lift"), (35.0, "")]);
}

#[test]
fn a_node_stays_when_the_shortcut_is_out_of_sight() {
    let graph = chain(Default::default());
    let sees = |from: Vec3, to: Vec3| from.distance(to) < 10.0;
    let query = GraphQuery { line_of_sight: Some(&sees), ..GraphQuery::default() };
    let path = graph.find_path(at(5.0, 1.0), at(35.0, 1.0), &query).unwrap();
    assert_eq!(stops(&path), [(0.0, ""), (20.0, ""), (40.0, ""), (35.0, "")]);
}

#[test]
fn a_lone_node_stays_only_if_it_is_on_the_way() {
    let (graph, _) = graph_of([GraphNode::new("Well", at(0.0, 0.0))]);
    let steps =
        |from, to| graph.find_path(at(from, 1.0), at(to, 1.0), &GraphQuery::default()).unwrap().steps.len();
    assert_eq!([steps(-9.0, 9.0), steps(3.0, 9.0), steps(9.0, 3.0)], [2, 1, 1]);
}

#[test]
fn a_door_node_is_met_from_either_side_but_not_once_it_is_behind() {
    let (graph, _) = house();
    let path = |from, to| graph.find_path(at(from, 0.0), at(to, 0.0), &GraphQuery::default()).unwrap();
    assert_eq!(stops(&path(2.0, 38.0)), [(20.0, "Door"), (38.0, "")]);
    assert_eq!(stops(&path(23.0, 17.0)), [(20.0, "Door"), (17.0, "")]);
    assert_eq!(stops(&path(23.0, 38.0)), [(38.0, "")]);
    assert!(path(17.0, 38.0).steps[0].passage.on_arrival);
}

#[test]
fn a_closed_door_is_routed_around_until_it_opens() {
    let (graph, [hall, doorway, kitchen, yard]) = house();
    let middle = |closed: &ClosedLinks| {
        graph
            .route(hall, kitchen, &GraphQuery { closed: Some(closed), ..GraphQuery::default() })
            .unwrap()
            .steps[1]
            .node
    };
    for object in [Some(front_door()), None] {
        let mut closed = ClosedLinks::default();
        closed.close(&"Door".into(), object.as_ref(), at(20.0, 0.0), 5.0);
        closed.expire(4.0);
        assert_eq!(middle(&closed), Some(yard));
        let query = GraphQuery { closed: Some(&closed), ..GraphQuery::default() };
        let beside_the_door = graph.find_path(at(18.0, 0.0), at(42.0, 0.0), &query).unwrap();
        assert!(beside_the_door.steps.iter().any(|step| step.node == Some(yard)), "{beside_the_door:?}");
        closed.expire(5.0);
        assert_eq!(middle(&closed), Some(doorway));
    }
}

#[test]
fn failures_say_why() {
    let (mut graph, [top, bottom]) = graph_of([0.0, 20.0].map(|x| GraphNode::new("Node", at(x, 0.0))));
    graph.link(top, bottom, Passage::new(Action::Drop)).unwrap();
    let query = GraphQuery::default();
    assert_eq!(graph.route(bottom, top, &query), Err(GraphError::Disconnected));
    assert_eq!(
        graph.route(top, bottom, &GraphQuery { avoid: Some(&|p| p.x > 9.0), ..query }),
        Err(GraphError::Closed)
    );
    assert_eq!(graph.route(top, NodeId(7), &query), Err(GraphError::UnknownNode(NodeId(7))));
    assert!(matches!(
        graph.find_path(Vec3::NAN, Vec3::ZERO, &query),
        Err(GraphError::NoNodeNearStart { .. })
    ));
    assert!(matches!(
        graph.find_path(Vec3::ZERO, at(90.0, 0.0), &query),
        Err(GraphError::NoNodeNearGoal { .. })
    ));
}

#[test]
fn automatic_links_leave_a_one_way_link_one_way() {
    let (mut graph, [a, b, c, d]) =
        graph_of([0.0, 20.0, 40.0, 60.0].map(|x| GraphNode::new("Node", at(x, 0.0))));
    graph.link(a, b, Passage::new(Action::Drop)).unwrap();
    assert_eq!(graph.auto_link(24.0, |from, to| from.x.max(to.x) < 50.0), 1);
    let joined = |from, to| graph.route(from, to, &GraphQuery::default()).is_ok();
    assert_eq!([joined(a, c), joined(c, b), joined(b, a), joined(c, d)], [true, true, false, false]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn routes_are_the_shortest(
        points in prop::array::uniform12((-99.0f32..99.0, -99.0f32..99.0)),
        links in prop::collection::vec((0..12usize, 0..12usize), 0..40),
    ) {
        let points = points.map(|(x, z)| at(x, z));
        let (mut graph, ids) = graph_of(points.map(|point| GraphNode::new("Node", point)));
        let mut best = [f32::INFINITY; 12];
        best[0] = 0.0;
        for &(from, to) in &links {
            graph.link(ids[from], ids[to], Passage::default()).unwrap();
        }
        for &(from, to) in links.iter().cycle().take(12 * links.len()) {
            best[to] = best[to].min(best[from] + points[from].distance(points[to]));
        }
        for (&id, best) in ids.iter().zip(best) {
            let length = graph.route(ids[0], id, &GraphQuery::default()).map_or(f32::INFINITY, |path| path.length());
            prop_assert!(length == best || (length - best).abs() < 0.01, "{length} against {best}");
        }
    }
}
