//! From geometry in memory to a navmesh that is ready to search.

use prowlkit_nav::{AgentProfile, Costs, NavMesh, Rng};

use super::Job;
use super::query::mud_costs;
use crate::Result;
use crate::clock::{Best, with_threads};
use crate::levels::Level;
use crate::options::Options;
use crate::peers::{Partition, Settings, TiledMesh, rerecast};
use crate::report::{Report, Row};

#[derive(Clone)]
struct Case {
    name: &'static str,
    agent: AgentProfile,
    costs: Costs,
}

impl Case {
    fn bake(&self, level: &Level) -> Result<NavMesh> {
        let mut mesh = NavMesh::bake(&level.world, &self.agent)?;
        mesh.prepare_for(&self.costs);
        // This makes it work out which floors lead to which, as it soon would for searches.
        mesh.random_point(&mut Rng::with_seed(0));
        Ok(mesh)
    }
}

pub fn run(level: &Level, options: &Options, report: &mut Report) -> Result<()> {
    let plain = Case { name: "", agent: level.agent(), costs: Costs::default() };
    let jumper = AgentProfile { can_jump: true, ..level.agent() };
    let cases = [
        plain.clone(),
        Case { name: "with jumps", agent: jumper, ..plain.clone() },
        Case { name: "prepared for costs", costs: mud_costs()?, ..plain },
    ];
    race(level, &cases[..if options.quick { 1 } else { cases.len() }], options, report)?;
    if !options.quick {
        with_threads(2, || race(level, &cases[..1], options, report))?;
    }
    if options.has_rust_peers(level) {
        race_rerecast(level, options, report)?;
    }
    Ok(())
}

/// Bakes for each of our cases, beside one bake of Recast's.
fn race(level: &Level, cases: &[Case], options: &Options, report: &mut Report) -> Result<()> {
    let triangles = options.peer(|| level.triangles());
    let settings = Settings::new(&level.agent(), Partition::Monotone);
    let mut ours: Vec<_> = cases.iter().map(|_| (Best::default(), 0)).collect();
    let (mut theirs, mut their_polygons) = (Best::default(), None);
    for _ in 0..options.repeats {
        for (case, (best, polygons)) in cases.iter().zip(&mut ours) {
            *polygons = best.time(|| case.bake(level))?.polygons().count();
        }
        if let Some(triangles) = &triangles {
            their_polygons = Some(theirs.time(|| TiledMesh::bake(triangles, &[], settings)).polygons as f64);
        }
    }
    for (case, (best, polygons)) in cases.iter().zip(ours) {
        let row = Row::new(Job::Bake, level, "recast").case(case.name).times("ms", best.ms(), theirs.ms());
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
