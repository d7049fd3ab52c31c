//! `prowl path`: one path between two points, or the reason why there is none.

use std::path::{Path as FilePath, PathBuf};
use std::time::Duration;

use miette::{IntoDiagnostic, WrapErr, ensure};
use prowlkit::formats::Level;
use prowlkit::nav::{Action, NavMesh, Path, PathOptions, Reason, Waypoint, explain};
use prowlkit::world::Vec3;
use serde::Serialize;

use crate::args::{self, AgentArgs, LevelArgs, RouteArgs};
use crate::outcome::{Answer, Outcome};
use crate::progress;
use crate::terminal::{count, point, print_json};
use crate::view::{Scene, ViewArgs};

/// Find a path between two points, or say why there is none
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  prowl path manor/manor.toml --from 0,0,80 --to -31,14.5,-35 --cost Grass=5"
)]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// The start: a point on the floor or a body's root above it, or a name in the level
    #[arg(long, value_name = "X,Y,Z", value_parser = args::place, allow_hyphen_values = true)]
    from: args::Place,
    /// The goal, likewise
    #[arg(long, value_name = "X,Y,Z", value_parser = args::place, allow_hyphen_values = true)]
    to: args::Place,
    /// If the goal cannot be reached, go as near to it as possible (still exit 1)
    #[arg(long)]
    partial: bool,
    /// Search a navmesh saved by `prowl bake -o` instead of baking one
    #[arg(long, value_name = "FILE")]
    navmesh: Option<PathBuf>,
    /// Answer in JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    agent: AgentArgs,
    #[command(flatten)]
    route: RouteArgs,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    view: ViewArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits (none by default)")]
struct Limits {
    /// Apply Roblox's limits: 3,000 studs, 20,000 nodes, heights within 65,536
    #[arg(long)]
    roblox_limits: bool,
    /// Give up after searching this many nodes
    #[arg(long, value_name = "N")]
    max_nodes: Option<u32>,
    /// Give up after searching for this long
    #[arg(long, value_name = "SECONDS", value_parser = args::positive, allow_negative_numbers = true)]
    timeout: Option<f32>,
}

impl Limits {
    fn applied_to(&self, options: PathOptions) -> PathOptions {
        let usual = if self.roblox_limits { PathOptions::roblox() } else { PathOptions::default() };
        PathOptions {
            max_nodes: self.max_nodes.or(usual.max_nodes),
            timeout: self.timeout.and_then(|seconds| Duration::try_from_secs_f32(seconds).ok()),
            max_distance: usual.max_distance,
            max_height: usual.max_height,
            ..options
        }
    }
}

pub fn run(args: Args) -> Outcome {
    let level = args.level.load()?;
    let (from, to) =
        (args.from.find_in(&level).wrap_err("bad --from")?, args.to.find_in(&level).wrap_err("bad --to")?);
    let mut mesh = match &args.navmesh {
        Some(file) => load_navmesh(file, &level, &args.agent)?,
        None => NavMesh::on_demand(&level.world, &args.agent.profile(&level)?).into_diagnostic()?,
    };
    let options = PathOptions { partial: args.partial, ..args.limits.applied_to(args.route.options(&mesh)?) };

    let spinner = progress::spinner("Searching");
    let path = mesh.find_path_on_demand(&level.world, from, to, &options).ok();
    let arrives = path.as_ref().is_some_and(|path| path.partial.is_none());
    let reason = (!arrives).then(|| explain(&level.world, &mesh, from, to, &options));
    drop(spinner);

    args.view.write(|| {
        let starts = if arrives { Vec::new() } else { vec![from] };
        let scene = Scene::of_navmesh(&args.level.level, &level, &mesh, &options.costs, &starts);
        scene.with_path(from, to, path.as_ref(), reason.as_ref())
    })?;
    if args.json {
        print_json(&JsonAnswer::new(path.as_ref(), reason.as_ref()))?;
    } else {
        tell(path.as_ref(), reason.as_ref());
    }
    Ok(Answer::from(arrives))
}

fn load_navmesh(file: &FilePath, level: &Level, agent: &AgentArgs) -> miette::Result<NavMesh> {
    crate::files::protect(file);
    let mesh = std::fs::read(file)
        .into_diagnostic()
        .and_then(|bytes| NavMesh::load(&bytes, &level.world).into_diagnostic())
        .wrap_err_with(|| format!("cannot use the navmesh {}", file.display()))?;
    ensure!(
        agent.applied_to(mesh.profile().clone()) == *mesh.profile(),
        help = "leave the agent's flags out, or bake again with them",
        "{} was baked for another agent than the flags describe",
        file.display()
    );
    Ok(mesh)
}

fn tell(path: Option<&Path>, reason: Option<&Reason>) {
    if let Some(reason) = reason {
        say!("{}: {reason}", if path.is_some() { "Only a partial path" } else { "No path" });
    }
    let Some(path) = path else { return };
    say!("{:.1} long, with {}:", path.length(), count(path.waypoints.len(), "waypoint"));
    for (index, waypoint) in path.waypoints.iter().enumerate() {
        let action = if index == 0 { "start" } else { action_name(waypoint.action) };
        say!("  {action:<7}{:<26} {}", point(waypoint.position), waypoint.label);
    }
    if path.goal_moved >= 0.05 {
        say!("The goal was moved {:.1} sideways, onto floor that this agent fits on.", path.goal_moved);
    }
}

/// Roblox's word for an action. It has none for a drop.
fn action_name(action: Action) -> &'static str {
    match action {
        Action::Walk => "walk",
        Action::Jump | Action::Drop => "jump",
        Action::Climb => "climb",
        Action::Custom => "custom",
    }
}

#[derive(Serialize)]
struct JsonAnswer<'a> {
    status: &'static str,
    length: f32,
    goal_moved: f32,
    reason: Option<&'a Reason>,
    waypoints: Vec<JsonWaypoint<'a>>,
}

#[derive(Serialize)]
struct JsonWaypoint<'a> {
    position: Vec3,
    action: &'static str,
    label: &'a str,
}

impl<'a> JsonAnswer<'a> {
    fn new(path: Option<&'a Path>, reason: Option<&'a Reason>) -> Self {
        let waypoint = |waypoint: &'a Waypoint| JsonWaypoint {
            position: waypoint.position,
            action: action_name(waypoint.action),
            label: &waypoint.label,
        };
        Self {
            status: match (path, reason) {
                (None, _) => "no_path",
                (Some(_), Some(_)) => "partial",
                (Some(_), None) => "success",
            },
            // An empty sum is -0.
            length: path.map_or(0.0, Path::length).abs(),
            goal_moved: path.map_or(0.0, |path| path.goal_moved),
            reason,
            waypoints: path.iter().flat_map(|path| &path.waypoints).map(waypoint).collect(),
        }
    }
}
