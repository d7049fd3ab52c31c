//! The levels to measure, and the agent that every side bakes them for.

mod maze;
mod places;
mod town;

use std::path::Path;

use clap::ValueEnum;
use prowlkit_nav::{AgentProfile, NavMesh, Rng};
use prowlkit_world::{Solid, Units, Vec3, World};

use crate::Result;
use crate::options::Options;
use crate::peers::Settings;

pub use places::Places;

/// A level that needs no file.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Generated {
    /// 1,000 studs square, about 5,000 boxes
    #[value(name = "town-1k")]
    SmallTown,
    /// 2,000 studs square, about 20,000 boxes
    #[value(name = "town-2k")]
    LargeTown,
    /// 2,000 studs square, corridors 20 wide
    #[value(name = "maze-2k")]
    Maze,
}

/// A world to measure.
#[derive(Clone)]
pub struct Level {
    /// Its name in the tables.
    pub name: String,
    /// Which generator made it, if it is from no file.
    pub generated: Option<Generated>,
    /// Whether we bake it with cells as coarse as Recast's, instead of our finer default.
    pub is_coarse: bool,
    /// Its geometry.
    pub world: World,
}

impl Level {
    fn generate(kind: Generated, seed: u64) -> Result<Self> {
        let rng = &mut Rng::with_seed(seed);
        let (size, obstacles) = match kind {
            Generated::SmallTown => (1000.0, town::build(1000.0, rng)),
            Generated::LargeTown => (2000.0, town::build(2000.0, rng)),
            Generated::Maze => (2000.0, maze::build(2000.0, rng)),
        };
        let mut world = World::new(Units::Studs);
        world.add_solid(Solid::block("Ground", Vec3::NEG_Y, Vec3::new(size, 0.0, size)))?;
        for solid in obstacles {
            world.add_solid(solid)?;
        }
        let name = kind.to_possible_value().map_or_else(String::new, |value| value.get_name().into());
        Ok(Self { name, generated: Some(kind), is_coarse: false, world })
    }

    fn open(file: &Path) -> Result<Self> {
        let name = file.file_stem().unwrap_or_default().to_string_lossy().into();
        Ok(Self { name, generated: None, is_coarse: false, world: prowlkit_formats::load(file)?.world })
    }

    /// The agent of Recast's samples in metres, or a Roblox character. It cannot jump, as no peer can.
    pub fn agent(&self) -> AgentProfile {
        let units = self.world.units();
        let step = if units == Units::Studs { 2.0 } else { 0.8 };
        let agent = AgentProfile { step, slope: 45.0, can_jump: false, ..AgentProfile::new(units) };
        let precision = if self.is_coarse { Settings::cell_in(units) } else { agent.precision };
        AgentProfile { precision, ..agent }
    }

    /// Our navmesh for [`Self::agent`].
    pub fn navmesh(&self) -> Result<NavMesh> {
        Ok(NavMesh::bake(&self.world, &self.agent())?)
    }

    /// The level again at Recast's cell size, if that is not our default.
    pub fn coarse(&self) -> Option<Self> {
        let differs = self.agent().precision != Settings::cell_in(self.world.units());
        differs.then(|| Self { is_coarse: true, ..self.clone() })
    }

    /// Whether the slower peers can finish it in the time that a run has.
    pub fn is_small(&self) -> bool {
        let size = self.world.bounds().size() / self.world.units().stud();
        size.x.max(size.z) < 1500.0
    }

    /// Every triangle that collides, for the peers that cannot take solids.
    pub fn triangles(&self) -> Vec<[Vec3; 3]> {
        let mut triangles = Vec::new();
        for (_, solid) in self.world.solids().filter(|(_, solid)| solid.collides) {
            solid.for_each_face(|face| triangles.push(face));
        }
        self.world.for_each_terrain_triangle_in(&self.world.bounds(), |face, _| triangles.push(face));
        triangles
    }

    /// A crate twice as wide as the agent, standing at `base`.
    pub fn crate_at(&self, base: Vec3) -> Solid {
        let half = 2.0 * self.agent().radius;
        Solid::block("Crate", base - Vec3::new(half, 0.0, half), base + Vec3::new(half, 2.0 * half, half))
    }
}

/// The files named on the command line, then the generated levels.
pub fn gather(options: &Options) -> Result<Vec<Level>> {
    let generated = options.levels.iter().filter(|_| !options.files_only);
    let opened = options.files.iter().map(|file| Level::open(file));
    opened.chain(generated.map(|&kind| Level::generate(kind, options.seed))).collect()
}

/// A number between `low` and `high`.
pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}
