//! How true an exported waypoint graph is to its navmesh, once it is read back from the Roblox model.

use prowlkit_formats::export::graph_rbxm;
use prowlkit_formats::{Format, LoadOptions, from_bytes};
use prowlkit_nav::{Action, AgentProfile, Graph, GraphQuery, NavMesh, PathOptions, Rng};
use prowlkit_world::{Filter, Vec3};

use super::Job;
use crate::Result;
use crate::clock::{mean, time};
use crate::levels::{Level, Places};
use crate::options::Options;
use crate::report::{Report, Row};

const PAIRS: usize = 1000;

pub fn run(level: &Level, options: &Options, report: &mut Report) -> Result<()> {
    let (world, asked) = (&level.world, PathOptions::default());
    let mesh = NavMesh::bake(world, &AgentProfile::new(world.units()))?;
    let (model, ms) = time(|| graph_rbxm(&Graph::from_navmesh(world, &mesh, &asked)));
    let (graph, _) = from_bytes(&model?, Format::Roblox, &LoadOptions::default())?.graph("NavGraph")?;

    let walks = |from, to| mesh.is_clear(from, to, &asked);
    let query = GraphQuery { line_of_sight: Some(&walks), ..GraphQuery::default() };
    let (floors, mut rng) =
        ([Places::main_floor(&mesh), Places::other_floors(&mesh)], Rng::with_seed(options.seed));
    let (mut agreed, mut stretches) = (Vec::new(), Vec::new());
    for index in 0..PAIRS {
        // Every pairing of the main floor and the others.
        let [Some(from), Some(to)] = [index % 2, index / 2 % 2].map(|floor| floors[floor].pick(&mut rng))
        else {
            continue;
        };
        let (path, route) = (mesh.find_path(from, to, &asked).ok(), graph.find_path(from, to, &query).ok());
        agreed.push(f64::from(path.is_some() == route.is_some()));
        if let (Some(path), Some(route)) = (path, route) {
            stretches
                .push(f64::from((from.distance(route.steps[0].position) + route.length()) / path.length()));
        }
    }

    let raised =
        |id| graph.node(id).map_or(Vec3::NAN, |node| node.position + Vec3::Y * 1.5 * world.units().stud());
    let walked = graph.links().filter(|link| link.passage.action == Action::Walk);
    let through_walls =
        walked.filter(|link| !world.line_of_sight(raised(link.from), raised(link.to), Filter::COLLIDING));
    let figures = [
        ("Nodes", graph.len() as f64),
        ("Links", graph.links().count() as f64),
        ("Links through a solid", through_walls.count() as f64),
        ("Same answer, %", 100.0 * mean(agreed)),
        ("Length, %", 100.0 * mean(stretches)),
    ];
    let row = Row::new(Job::Export, level, "").times("ms", Some(ms), None);
    report.add(figures.into_iter().fold(row, |row, (name, figure)| row.quality(name, figure, None)));
    Ok(())
}
