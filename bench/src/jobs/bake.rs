//! From geometry in memory to a navmesh that is ready to search.

use prowlkit_nav::{AgentProfile, Costs, NavMesh, Rng};
use prowlkit_world::Vec3;
use rayon::ThreadPool;

use super::Job;
use super::query::mud_costs;
use crate::Result;
use crate::clock::{Best, pool};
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
    let mut races = vec![Race::new(1, &cases[..if options.quick { 1 } else { cases.len() }])];
    if !options.quick {
        races.push(Race::new(2, &cases[..1]));
    }
    let triangles = options.peer(|| level.triangles());
    // Thread counts take turns too, so that they can be compared.
    for _ in 0..options.repeats {
        for race in &mut races {
            race.take_turn(level, triangles.as_deref())?;
        }
    }
    races.iter().for_each(|race| race.report(level, report));
    if options.has_rust_peers(level) {
        race_rerecast(level, options, report)?;
    }
    Ok(())
}

/// Bakes for each of our cases, beside one bake of Recast's.
struct Race<'a> {
    pool: ThreadPool,
    /// Each case's best time, and its polygons.
    ours: Vec<(&'a Case, Best, usize)>,
    theirs: Best,
    their_polygons: Option<f64>,
}

impl<'a> Race<'a> {
    fn new(threads: usize, cases: &'a [Case]) -> Self {
        let ours = cases.iter().map(|case| (case, Best::default(), 0)).collect();
        Self { pool: pool(threads), ours, theirs: Best::default(), their_polygons: None }
    }

    fn take_turn(&mut self, level: &Level, triangles: Option<&[[Vec3; 3]]>) -> Result<()> {
        let settings = Settings::new(&level.agent(), Partition::Monotone);
        self.pool.install(|| {
            for (case, best, polygons) in &mut self.ours {
                *polygons = best.time(|| case.bake(level))?.polygons().count();
            }
            let bake = |triangles| self.theirs.time(|| TiledMesh::bake(triangles, &[], settings));
            self.their_polygons = triangles.map(bake).map(|mesh| mesh.polygons as f64);
            Ok(())
        })
    }

    fn report(&self, level: &Level, report: &mut Report) {
        for (case, best, polygons) in &self.ours {
            let row = self.pool.install(|| Row::new(Job::Bake, level, "recast")).case(case.name);
            let row = row.times("ms", best.ms(), self.theirs.ms());
            report.add(row.quality("Polygons", *polygons as f64, self.their_polygons));
        }
    }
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
