//! The whole tick: 10,000 stock guards that see, decide, plan and avoid, among 100 wandering players.
//!
//! The peer is DetourCrowd on one thread, moving as many agents and doing nothing else.

use prowlkit_nav::{NavMesh, Rng};
use prowlkit_sim::actions::Guard;
use prowlkit_sim::{AgentKind, DoorState, Movement, SimConfig, Simulation};
use prowlkit_world::{Quat, Solid, SolidId, Vec3};

use super::crowd::{TICK_RATE, simulation, warm_p99};
use super::{Job, trips};
use crate::Result;
use crate::clock::{mean, pool, time};
use crate::levels::{Generated, Level, Places};
use crate::options::Options;
use crate::peers::{Crowd, Partition, Query, Settings, TiledMesh};
use crate::report::{Report, Row};

const GUARDS: usize = 10_000;
const PLAYERS: usize = 100;
const THINK_INTERVAL: f32 = 0.1;
/// Seconds in which all the guards get their first routes, within the usual budget for a tick.
const WARM_UP: usize = 25;
const SECONDS: usize = 10;
const CRATES: usize = 20;
const DOORS: usize = 50;
/// Ticks between two moves of a crate, and between two of a door, in the case that has them.
const CHANGE_INTERVAL: usize = 3;

/// Each case's name and threads, and whether its world changes.
const CASES: [(&str, usize, bool); 3] = [("", 2, false), ("", 1, false), ("doors and crates move", 2, true)];

pub fn run(level: &Level, options: &Options, report: &mut Report) -> Result<()> {
    if level.generated != Some(Generated::LargeTown) {
        return Ok(());
    }
    let mesh = level.navmesh()?;
    let mut towns = Vec::new();
    let mut megabytes = None;
    for &(_, threads, is_changing) in &CASES[..if options.quick { 1 } else { CASES.len() }] {
        let mut town = Town::new(level, mesh.clone(), is_changing, options.seed)?;
        pool(threads).install(|| (0..WARM_UP).try_for_each(|_| town.run_second()))?;
        town.times.clear();
        town.moving.clear();
        megabytes = megabytes.or_else(resident_megabytes);
        towns.push(town);
    }

    let settings = Settings::new(&level.agent(), Partition::Watershed);
    let their_mesh = options.peer(|| TiledMesh::bake(&level.triangles(), &[], settings));
    let mut crowd = their_mesh.as_ref().map(|theirs| {
        let trips =
            trips::choose(&mesh, Some(Query::new(theirs, 1.0)), GUARDS, &mut Rng::with_seed(options.seed));
        Crowd::new(theirs, &level.agent(), &trips)
    });
    let mut their_times = Vec::new();
    for _ in 0..SECONDS {
        for (town, (_, threads, _)) in towns.iter_mut().zip(CASES) {
            pool(threads).install(|| town.run_second())?;
        }
        if let Some(crowd) = &mut crowd {
            their_times.extend((0..TICK_RATE).map(|_| time(|| crowd.step(1.0 / TICK_RATE as f32)).1));
        }
    }

    let theirs = their_times.get(TICK_RATE..);
    for (town, (case, threads, _)) in towns.iter().zip(CASES) {
        let mut row = pool(threads)
            .install(|| Row::new(Job::Agents, level, "detour-crowd"))
            .case(case)
            .times(
                "ms",
                Some(mean(town.times.iter().copied())),
                theirs.map(|times| mean(times.iter().copied())),
            )
            .quality("p99, ms", warm_p99(&town.times), theirs.map(warm_p99))
            .quality("Moving, %", 100.0 * mean(town.moving.iter().copied()), None);
        if let Some(megabytes) = megabytes.take() {
            row = row.quality("Memory, MB", megabytes, None);
        }
        report.add(row);
    }
    Ok(())
}

/// The memory that this process holds, on systems that tell.
fn resident_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.trim_end_matches("kB");
    Some(kilobytes.trim().parse::<f64>().ok()? / 1e3)
}

/// A running simulation, and what has been seen of it.
struct Town {
    simulation: Simulation,
    crates: Vec<(SolidId, Vec3)>,
    doors: Vec<SolidId>,
    times: Vec<f64>,
    moving: Vec<f64>,
}

impl Town {
    fn new(level: &Level, mesh: NavMesh, is_changing: bool, seed: u64) -> Result<Self> {
        let (places, mut rng) = (Places::main_floor(&mesh), Rng::with_seed(seed));
        let mut simulation = simulation(level, mesh, SimConfig { seed, ..SimConfig::default() })?;
        let builder = |name| {
            let builder = AgentKind::builder(name, level.world.units()).profile(level.agent());
            builder.movement(Movement::Navmesh).think_interval(THINK_INTERVAL)
        };
        let kinds =
            [(builder("Guard").guard(Guard::default()), GUARDS), (builder("Player").wanderer(), PLAYERS)];
        for (kind, count) in kinds {
            let kind = kind.build()?;
            for feet in (0..count).filter_map(|_| places.pick(&mut rng)) {
                simulation.spawn(&kind, feet)?;
            }
        }
        let mut crates = Vec::new();
        for base in (0..CRATES).filter(|_| is_changing).filter_map(|_| places.pick(&mut rng)) {
            let solid = level.crate_at(base);
            let position = solid.position;
            crates.push((simulation.world_mut().add_solid(solid)?, position));
        }
        let mut doors = Vec::new();
        for base in (0..DOORS).filter(|_| is_changing).filter_map(|_| places.pick(&mut rng)) {
            let leaf = Solid::block("Door", base - Vec3::new(3.0, 0.0, 0.5), base + Vec3::new(3.0, 8.0, 0.5));
            let door = simulation.world_mut().add_solid(leaf)?;
            simulation.add_door(door, DoorState::Closed)?;
            doors.push(door);
        }
        Ok(Self { simulation, crates, doors, times: Vec::new(), moving: Vec::new() })
    }

    fn run_second(&mut self) -> Result<()> {
        for _ in 0..TICK_RATE {
            let (result, ms) = time(|| self.tick());
            result?;
            self.times.push(ms);
        }
        let is_moving = self.simulation.agents().map(|agent| f64::from(agent.velocity().length() > 1.0));
        self.moving.push(mean(is_moving));
        Ok(())
    }

    fn tick(&mut self) -> Result<()> {
        let tick = self.simulation.ticks() as usize;
        let change = tick / CHANGE_INTERVAL;
        if let Some(&(id, home)) =
            self.crates.get(change % CRATES).filter(|_| tick.is_multiple_of(CHANGE_INTERVAL))
        {
            let shove = if (change / CRATES).is_multiple_of(2) { Vec3::X * 4.0 } else { Vec3::ZERO };
            self.simulation.world_mut().move_solid(id, home + shove, Quat::IDENTITY)?;
        }
        if let Some(&door) = self.doors.get(change % DOORS).filter(|_| tick % CHANGE_INTERVAL == 1) {
            let opens = (change / DOORS).is_multiple_of(2);
            self.simulation.set_door(door, if opens { DoorState::Open } else { DoorState::Closed })?;
        }
        self.simulation.step();
        Ok(())
    }
}
