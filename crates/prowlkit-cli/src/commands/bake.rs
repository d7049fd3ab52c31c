//! `prowl bake`: makes a level's navmesh, and may save it.

use std::path::PathBuf;
use std::time::Instant;

use miette::IntoDiagnostic;
use prowlkit::nav::Costs;
use serde::Serialize;

use crate::args::{AgentArgs, LevelArgs};
use crate::outcome::{Answer, Outcome};
use crate::terminal::{count, print_json};
use crate::view::{Scene, ViewArgs};
use crate::{files, progress};

/// Bake a level's navmesh, and optionally save it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  prowl bake manor/manor.toml --radius 1.5 -o manor.navmesh")]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// Save the navmesh, for `prowl path --navmesh` or `NavMesh::load`
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Answer in JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    agent: AgentArgs,
    #[command(flatten)]
    view: ViewArgs,
}

#[derive(Serialize)]
struct Summary {
    solids: usize,
    approximated: usize,
    polygons: usize,
    crossings: usize,
    area: f32,
    load_ms: f64,
    bake_ms: f64,
}

pub fn run(args: Args) -> Outcome {
    let (level, load_ms) = timed(|| args.level.load())?;
    let profile = args.agent.profile(&level)?;
    let (mesh, bake_ms) = timed(|| progress::bake(&level.world, &profile))?;
    let summary = Summary {
        solids: level.world.solids().filter(|(_, solid)| solid.collides).count(),
        approximated: level.approximated.len(),
        polygons: mesh.polygons().count(),
        crossings: mesh.crossings().count(),
        area: mesh.polygons().fold(0.0, |sum, polygon| sum + polygon.area()),
        load_ms,
        bake_ms,
    };
    if summary.polygons == 0 {
        warn!("this agent fits on no floor of the level; see that --units, --radius and --height suit it");
    }
    if let Some(output) = &args.output {
        files::write(output, &mesh.save(&level.world).into_diagnostic()?)?;
    }
    args.view.write(|| Scene::of_navmesh(&args.level.level, &level, &mesh, &Costs::default(), &[]))?;
    if args.json {
        print_json(&summary)?;
    } else {
        say!("Read {} in {load_ms:.1} ms.", count(summary.solids, "solid"));
        let (polygons, crossings) =
            (count(summary.polygons, "polygon"), count(summary.crossings, "crossing"));
        say!("Baked {polygons} and {crossings} (jumps, drops, climbs, links) in {bake_ms:.1} ms.");
        if let Some(output) = &args.output {
            say!("Saved {}.", output.display());
        }
    }
    Ok(Answer::Yes)
}

/// The work's result, and the milliseconds that it took.
fn timed<T>(work: impl FnOnce() -> miette::Result<T>) -> miette::Result<(T, f64)> {
    let start = Instant::now();
    Ok((work()?, start.elapsed().as_micros() as f64 / 1000.0))
}
