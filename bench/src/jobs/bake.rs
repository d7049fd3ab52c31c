//! From geometry in memory to a navmesh that is ready to search.

use prowlkit_nav::{AgentProfile, NavMesh};

use super::Job;
use crate::Result;
use crate::clock::{Best, with_threads};
use crate::levels::Level;
use crate::options::Options;
use crate::peers::{Partition, Settings, TiledMesh, rerecast};
use crate::report::{Report, Row};

pub fn run(level: &Level, options: &Options, report: &mut Report) -> Result<()> {
    let walker = level.agent();
    let jumper = AgentProfile { can_jump: true, ..walker.clone() };
    let agents = [("", walker), ("with jumps", jumper)];
    race(level, &agents[..if options.quick { 1 } else { 2 }], options, report)?;
    if !options.quick {
        with_threads(2, || race(level, &agents[..1], options, report))?;
    }
    if options.has_rust_peers(level) {
        race_rerecast(level, options, report)?;
    }
    Ok(())
}

/// Bakes for each of our agents, beside one bake of Recast's.
fn race(
    level: &Level,
    agents: &[(&str, AgentProfile)],
    options: &Options,
    report: &mut Report,
) -> Result<()> {
    let triangles = options.peer(|| level.triangles());
    let settings = Settings::new(&level.agent(), Partition::Monotone);
    let mut ours: Vec<_> = agents.iter().map(|_| (Best::default(), 0)).collect();
    let (mut theirs, mut their_polygons) = (Best::default(), None);
    for _ in 0..options.repeats {
        for ((_, agent), (best, polygons)) in agents.iter().zip(&mut ours) {
            *polygons = best.time(|| NavMesh::bake(&level.world, agent))?.polygons().count();
        }
        if let Some(triangles) = &triangles {
            their_polygons = Some(theirs.time(|| TiledMesh::bake(triangles, &[], settings)).polygons as f64);
        }
    }
    for ((case, _), (best, polygons)) in agents.iter().zip(ours) {
        let row = Row::new(Job::Bake, level, "recast").case(case).times("ms", best.ms(), theirs.ms());
        report.add(row.quality("Polygons", polygons as f64, their_polygons));
    }
    Ok(())
}

fn race_rerecast(level: &Level, options: &Options, report: &mut Report) -> Result<()> {
    let (triangles, settings) = (level.triangles(), Settings::new(&level.agent(), Partition::Watershed));
    let (mut ours, mut theirs) = (Best::default(), Best::default());
    let mut polygons = [0; 2];
    for _ in 0..options.repeats {
        polygons[0] = ours.time(|| level.navmesh())?.polygons().count();
        match theirs.time(|| rerecast::bake(&triangles, settings)) {
            Ok(count) => polygons[1] = count,
            Err(error) => {
                eprintln!("warning: rerecast cannot bake {}: {error}", level.name);
                return Ok(());
            }
        }
    }
    let row = Row::new(Job::Bake, level, "rerecast").times("ms", ours.ms(), theirs.ms());
    report.add(row.quality("Polygons", polygons[0] as f64, Some(polygons[1] as f64)));
    Ok(())
}
