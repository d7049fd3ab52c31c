//! Exports, read back as their users would read them.

use prowlkit_formats::export::{self, ExportError};
use prowlkit_formats::{Format, LoadOptions, from_bytes};
use prowlkit_nav::{Action, AgentProfile, Graph, GraphQuery, NavMesh, PathOptions, Rng};
use prowlkit_world::{Filter, Link, Region, Solid, Units, Vec3, World};

const YARD: Vec3 = Vec3::new(-40.0, 0.0, 0.0);
const HOSTILE: &str = "Mud\nv 0 900 0 </script>\\";

/// A yard with pillars, a wall with a door, a ledge, a tower that cannot be reached, and a ferry to an island.
fn estate() -> (World, NavMesh) {
    let block = |name: &str, min: [f32; 3], max: [f32; 3]| Solid::block(name, min.into(), max.into());
    let mut solids = vec![
        block("Ground", [-90.0, -1.0, -50.0], [60.0, 0.0, 50.0]),
        block("Wall", [-1.0, 0.0, -60.0], [1.0, 20.0, 10.0]),
        block("Wall", [-1.0, 0.0, 18.0], [1.0, 20.0, 60.0]),
        block("Ledge", [30.0, 0.0, -40.0], [55.0, 5.0, -10.0]),
        block("Tower", [-85.0, 0.0, 25.0], [-65.0, 40.0, 45.0]),
        block("Island", [200.0, -1.0, -15.0], [230.0, 0.0, 15.0]),
    ];
    solids.extend(
        [-70.0, -50.0, -25.0].map(|x| block("Pillar", [x, 0.0, x / 3.0], [x + 6.0, 20.0, x / 3.0 + 9.0])),
    );
    let mut world = World::new(Units::Studs);
    solids.into_iter().for_each(|solid| _ = world.add_solid(solid).unwrap());
    for (label, min, max) in
        [("Door", [-2.0, -1.0, 10.0], [2.0, 9.0, 18.0]), (HOSTILE, [20.0, -1.0, 30.0], [30.0, 9.0, 40.0])]
    {
        world
            .add_region(Region { label: Some(label.into()), ..Region::block("Zone", min.into(), max.into()) })
            .unwrap();
    }
    world
        .add_link(Link { label: "Ferry".into(), start: Vec3::X * 50.0, end: Vec3::X * 210.0, two_way: false })
        .unwrap();
    let mesh = NavMesh::bake(&world, &AgentProfile::studs()).unwrap();
    (world, mesh)
}

fn read_graph(model: Result<Vec<u8>, ExportError>) -> Graph {
    let level = from_bytes(&model.unwrap(), Format::Roblox, &LoadOptions::default()).unwrap();
    assert!(level.world.solids().all(|(_, solid)| !solid.collides));
    let (graph, warnings) = level.graph("NavGraph").unwrap();
    assert!(warnings.is_empty(), "{warnings:?}");
    graph
}

#[test]
fn a_navmesh_reads_back_with_its_whole_floor_facing_up() {
    let (_, mesh) = estate();
    let area: f32 = mesh.polygons().map(|polygon| polygon.area()).sum();
    let files = [
        (export::navmesh_obj(&mesh), Format::Obj),
        (export::navmesh_gltf(&mesh), Format::Gltf),
        (export::navmesh_glb(&mesh), Format::Gltf),
    ];
    for (file, format) in files {
        let world = from_bytes(&file.unwrap(), format, &LoadOptions::default()).unwrap().world;
        let mut upward = 0.0;
        world
            .solids()
            .for_each(|(_, solid)| solid.for_each_face(|[a, b, c]| upward += (b - a).cross(c - a).y / 2.0));
        assert!((upward / area - 1.0).abs() < 0.001, "{format:?}: {upward} of {area}");
        assert!(
            world.bounds().max.y < 41.0 && world.solids().any(|(_, solid)| solid.name == "Door"),
            "{format:?}"
        );
    }
}

#[test]
fn an_empty_navmesh_is_refused() {
    let mesh = NavMesh::bake(&World::new(Units::Studs), &AgentProfile::studs()).unwrap();
    assert!(matches!(export::navmesh_glb(&mesh), Err(ExportError::Empty)));
}

#[test]
fn a_graph_joins_the_same_places_at_nearly_the_same_lengths() {
    let (world, mesh) = estate();
    let options = PathOptions::default();
    let graph = read_graph(export::graph_rbxm(&Graph::from_navmesh(&world, &mesh, &options)));
    let sees = |from: Vec3, to: Vec3| world.line_of_sight(from + Vec3::Y, to + Vec3::Y, Filter::COLLIDING);
    for link in graph.links().filter(|link| link.passage.action == Action::Walk) {
        assert!(
            sees(graph.node(link.from).unwrap().position, graph.node(link.to).unwrap().position),
            "{link:?}"
        );
    }

    let walks = |from, to| mesh.is_clear(from, to, &options);
    let query = GraphQuery { line_of_sight: Some(&walks), ..GraphQuery::default() };
    let (mut rng, mut stretches) = (Rng::with_seed(7), Vec::new());
    for _ in 0..300 {
        let [from, to] = [(); 2].map(|()| mesh.random_point(&mut rng).unwrap());
        match (mesh.find_path(from, to, &options), graph.find_path(from, to, &query)) {
            (Ok(path), Ok(route)) => {
                stretches.push((from.distance(route.steps[0].position) + route.length()) / path.length())
            }
            (Err(_), Err(_)) => {}
            answers => panic!("from {from} to {to}: {answers:?}"),
        }
    }
    let mean = stretches.iter().sum::<f32>() / stretches.len() as f32;
    assert!((0.95..1.1).contains(&mean), "{mean}");
}

#[test]
fn a_graph_keeps_doors_jumps_and_links_and_leaves_out_what_is_forbidden() {
    let (world, mesh) = estate();
    let mut options = PathOptions::default();
    let graph = read_graph(export::graph_rbxmx(&Graph::from_navmesh(&world, &mesh, &options)));
    let labelled = |to| {
        let steps = graph.find_path(YARD, to, &GraphQuery::default()).unwrap().steps.into_iter();
        let mut passages: Vec<_> =
            steps.filter_map(|step| Some((step.passage.action, step.passage.label?))).collect();
        passages.dedup();
        passages
    };
    assert_eq!(
        labelled(Vec3::new(45.0, 5.0, -25.0)),
        [(Action::Walk, "Door".into()), (Action::Jump, "Jump".into())]
    );
    assert_eq!(labelled(Vec3::X * 220.0), [(Action::Walk, "Door".into()), (Action::Custom, "Ferry".into())]);
    assert!(graph.links().any(|link| link.passage.label.as_deref() == Some(HOSTILE)));

    options.costs.set("Door", f32::INFINITY).unwrap();
    let shut = Graph::from_navmesh(&world, &mesh, &options);
    assert!(shut.find_path(YARD, Vec3::X * 40.0, &GraphQuery::default()).is_err());
}
