//! Paths between distinct random points: find both on the navmesh, search, and straighten.

use std::hint::black_box;

use prowlkit_nav::{AgentProfile, Costs, NavMesh, PathOptions, Rng};
use prowlkit_world::{Aabb, Region, Vec3};

use super::Job;
use crate::Result;
use crate::clock::{Best, mean};
use crate::levels::{Level, Places, between};
use crate::options::Options;
use crate::peers::{Landmass, Partition, Query, Settings, TiledMesh, Turn, polyanya};
use crate::report::{Report, Row};

const PAIRS: usize = 1000;
const UNREACHABLE_PAIRS: usize = 100;
/// How many of the pairs the slower peers are given.
const FEW_PAIRS: usize = 200;
const MUD: &str = "Mud";
const LENGTH: &str = "Mean length, times cost";
const MUD_COST: f32 = 5.0;
/// How many patches of mud, crates added and solids removed there are, in the cases that have them.
const EDITS: usize = 60;

pub fn run(level: &Level, options: &Options, report: &mut Report) -> Result<()> {
    let mesh = level.navmesh()?;
    let plain = Contest { job: Job::Query, case: "", level, mesh: &mesh, mud: &[], options };
    plain.run(report)?;
    if options.quick {
        return Ok(());
    }
    let (places, mut rng) = (Places::main_floor(&mesh), Rng::with_seed(options.seed));

    let jumper = NavMesh::bake(&level.world, &AgentProfile { can_jump: true, ..level.agent() })?;
    Contest { case: "with jumps", mesh: &jumper, ..plain }.run(report)?;

    let (muddy, mud) = spread_mud(level, &places, &mut rng)?;
    let unprepared = muddy.navmesh()?;
    let mut prepared = unprepared.clone();
    prepared.prepare_for(&mud_costs()?);
    for (case, mesh) in [("with costs", &prepared), ("with costs, unprepared", &unprepared)] {
        Contest { case, level: &muddy, mesh, mud: &mud, ..plain }.run(report)?;
    }

    let (changed, mut updated) = (rearrange(level, &places, &mut rng)?, mesh.clone());
    // A few tiles at a time, as in a game. One large update would choose the landmarks afresh.
    while updated.update(&changed.world, 2).pending > 0 {}
    Contest { case: "after changes", level: &changed, mesh: &updated, ..plain }.run(report)
}

pub fn run_unreachable(level: &Level, options: &Options, report: &mut Report) -> Result<()> {
    Contest { job: Job::Unreachable, case: "", level, mesh: &level.navmesh()?, mud: &[], options }.run(report)
}

pub(super) fn mud_costs() -> Result<Costs> {
    let mut costs = Costs::default();
    costs.set(MUD, MUD_COST)?;
    Ok(costs)
}

/// The level with patches of dear ground, and their boxes.
fn spread_mud(level: &Level, places: &Places, rng: &mut Rng) -> Result<(Level, Vec<Aabb>)> {
    let (mut muddy, mut mud) = (level.clone(), Vec::new());
    let width = (level.world.bounds().size().x * level.world.bounds().size().z).sqrt();
    for _ in 0..EDITS {
        let Some(centre) = places.pick(rng) else { break };
        let [x, z] = [(); 2].map(|()| width * between(rng, 0.01, 0.03));
        let half = Vec3::new(x, level.agent().height, z);
        mud.push(Aabb { min: centre - half, max: centre + half });
        muddy.world.add_region(Region {
            label: Some(MUD.into()),
            ..Region::block(MUD, centre - half, centre + half)
        })?;
    }
    Ok((muddy, mud))
}

/// The level with crates added, which closes routes, and upright solids removed, which opens new ones.
fn rearrange(level: &Level, places: &Places, rng: &mut Rng) -> Result<Level> {
    let mut changed = level.clone();
    let is_upright = |size: Vec3| size.y > size.x.min(size.z);
    let upright =
        level.world.solids().filter(|(_, solid)| solid.collides && is_upright(solid.bounds().size()));
    for (id, _) in rng.choose_multiple(upright, EDITS) {
        changed.world.remove_solid(id);
    }
    for base in (0..EDITS).filter_map(|_| places.pick(rng)) {
        changed.world.add_solid(level.crate_at(base))?;
    }
    Ok(changed)
}

/// One row: our navmesh against a fresh one of Recast's.
#[derive(Clone, Copy)]
struct Contest<'a> {
    job: Job,
    case: &'a str,
    level: &'a Level,
    mesh: &'a NavMesh,
    mud: &'a [Aabb],
    options: &'a Options,
}

impl Contest<'_> {
    fn run(&self, report: &mut Report) -> Result<()> {
        let mut asked = PathOptions { spacing: Some(f32::INFINITY), ..PathOptions::default() };
        if !self.mud.is_empty() {
            asked.costs = mud_costs()?;
        }
        let settings = Settings::new(&self.level.agent(), Partition::Watershed);
        let their_mesh = self.options.peer(|| TiledMesh::bake(&self.level.triangles(), self.mud, settings));
        let mut peer = their_mesh.as_ref().map(|mesh| Query::new(mesh, MUD_COST));
        let pairs = self.choose_pairs(&asked, peer.as_mut());
        if pairs.is_empty() {
            return Ok(());
        }

        let (mut ours, mut theirs) = (Best::default(), Best::default());
        for _ in 0..self.options.repeats {
            ours.time(|| self.answer(&pairs, &asked));
            if let Some(peer) = &mut peer {
                theirs.time(|| {
                    pairs.iter().filter(|pair| peer.find_path(pair.from, pair.to).is_some()).count()
                });
            }
        }
        let mut row = Row::new(self.job, self.level, "detour").case(self.case);
        row = row.times("µs", ours.micros_each(pairs.len()), theirs.micros_each(pairs.len()));
        if matches!(self.job, Job::Query) {
            let their_cost = peer.map(|_| mean(pairs.iter().filter_map(|pair| pair.their_cost)));
            row = row.quality(LENGTH, mean(pairs.iter().filter_map(|pair| pair.our_cost)), their_cost);
        }
        report.add(row);

        let is_main_case = matches!(self.job, Job::Query) && self.case.is_empty();
        if let Some(tiled) =
            their_mesh.as_ref().filter(|_| is_main_case && self.options.has_rust_peers(self.level))
        {
            let few = &pairs[..pairs.len().min(FEW_PAIRS)];
            let landmass = Landmass::new(tiled, &self.level.agent(), &[])?;
            report.add(self.against("landmass", few, &asked, |ends| Ok(landmass.turn(ends)))?);
            let untiled = TiledMesh::bake(
                &self.level.triangles(),
                &[],
                settings.untiled(self.level.world.bounds().size()),
            );
            for polygons in untiled.tile_polygons() {
                report.add(self.against("polyanya", few, &asked, |ends| polyanya::turn(&polygons, ends))?);
            }
        }
        Ok(())
    }

    /// Races a Rust peer, on those of the pairs that it can answer.
    fn against(
        &self,
        peer: &'static str,
        pairs: &[Pair],
        asked: &PathOptions,
        turn: impl Fn(&[[Vec3; 2]]) -> Result<Turn>,
    ) -> Result<Row> {
        let ends = |pairs: &[Pair]| pairs.iter().map(|pair| [pair.from, pair.to]).collect::<Vec<_>>();
        let lengths = turn(&ends(pairs))?.lengths;
        let (solved, lengths): (Vec<Pair>, Vec<_>) =
            pairs.iter().zip(lengths).filter_map(|(pair, length)| Some((*pair, f64::from(length?)))).unzip();
        let (mut ours, mut theirs) = (Best::default(), Best::default());
        for _ in 0..self.options.repeats {
            ours.time(|| self.answer(&solved, asked));
            theirs.add(turn(&ends(&solved))?.ms);
        }
        let row = Row::new(self.job, self.level, peer).case(&format!(
            "the {} of {} that it solves",
            solved.len(),
            pairs.len()
        ));
        let row = row.times("µs", ours.micros_each(solved.len()), theirs.micros_each(solved.len()));
        Ok(row.quality(LENGTH, mean(solved.iter().filter_map(|pair| pair.our_cost)), Some(mean(lengths))))
    }

    fn answer(&self, pairs: &[Pair], asked: &PathOptions) {
        for pair in pairs {
            drop(black_box(self.mesh.find_path(pair.from, pair.to, asked)));
        }
    }

    /// Pairs that lie on both navmeshes, and that both sides answer as the job intends.
    fn choose_pairs(&self, asked: &PathOptions, mut peer: Option<&mut Query>) -> Vec<Pair> {
        let is_reachable = matches!(self.job, Job::Query);
        let starts = Places::main_floor(self.mesh);
        let others = (!is_reachable).then(|| Places::other_floors(self.mesh));
        let mut rng = Rng::with_seed(self.options.seed);
        let mut attempt = || {
            let (mut from, mut to) =
                (starts.pick(&mut rng)?, others.as_ref().unwrap_or(&starts).pick(&mut rng)?);
            let mut their_cost = None;
            if let Some(peer) = &mut peer {
                (from, to) = (peer.nearest(from)?, peer.nearest(to)?);
                their_cost = peer.find_path(from, to).map(|corners| self.cost(corners));
                (their_cost.is_some() == is_reachable).then_some(())?;
            }
            let path = self.mesh.find_path(from, to, asked).ok();
            let corners =
                path.map(|path| path.waypoints.iter().map(|waypoint| waypoint.position).collect::<Vec<_>>());
            let our_cost = corners.map(|corners| self.cost(&corners));
            (our_cost.is_some() == is_reachable).then_some(Pair { from, to, our_cost, their_cost })
        };
        let wanted = if is_reachable { PAIRS } else { UNREACHABLE_PAIRS };
        (0..10 * wanted).filter_map(|_| attempt()).take(wanted).collect()
    }

    /// A path's length over the ground, with the part in mud counted at its cost. Heights are left
    /// out because Detour's corners do not follow the floor.
    fn cost(&self, corners: &[Vec3]) -> f64 {
        const SAMPLES: u8 = 32;
        let is_muddy = |point: Vec3| self.mud.iter().any(|patch| patch.contains(point));
        let leg_cost = |leg: &[Vec3]| {
            let points =
                (0..SAMPLES).map(|index| leg[0].lerp(leg[1], (f32::from(index) + 0.5) / f32::from(SAMPLES)));
            let rate = mean(points.map(|point| if is_muddy(point) { MUD_COST.into() } else { 1.0 }));
            f64::from((leg[1] - leg[0]).with_y(0.0).length()) * rate
        };
        corners.windows(2).map(leg_cost).sum()
    }
}

#[derive(Clone, Copy)]
struct Pair {
    from: Vec3,
    to: Vec3,
    our_cost: Option<f64>,
    their_cost: Option<f64>,
}
