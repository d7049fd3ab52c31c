//! Lines of sight at eye height, nearly level, from all over the main floor.

use std::f32::consts::TAU;

use parry3d::query::Ray;
use prowlkit_nav::Rng;
use prowlkit_world::{Filter, Vec3};

use super::Job;
use crate::Result;
use crate::clock::Best;
use crate::levels::{Level, Places, between};
use crate::options::Options;
use crate::peers::RayScene;
use crate::report::{Report, Row};

const RAYS: usize = 200_000;
/// Lengths of the rays, in studs.
const RANGES: [f32; 2] = [100.0, 1000.0];

pub fn run(level: &Level, options: &Options, report: &mut Report) -> Result<()> {
    let (places, mut rng) = (Places::main_floor(&level.navmesh()?), Rng::with_seed(options.seed));
    let eye = Vec3::Y * 0.9 * level.agent().height;
    let mut ray = || {
        let (sin, cos) = (TAU * rng.f32()).sin_cos();
        Some(Ray::new(
            places.pick(&mut rng)? + eye,
            Vec3::new(cos, between(&mut rng, -0.05, 0.05), sin).normalize(),
        ))
    };
    let rays: Vec<_> = (0..RAYS).filter_map(|_| ray()).collect();
    let peer = options.peer(|| RayScene::new(&level.world)).transpose()?;
    for studs in RANGES {
        let range = studs * level.world.units().stud();
        let is_blocked =
            |ray: &&Ray| !level.world.line_of_sight(ray.origin, ray.point_at(range), Filter::COLLIDING);
        let (mut ours, mut theirs) = (Best::default(), Best::default());
        let (mut our_hits, mut their_hits) = (0, None);
        for _ in 0..options.repeats {
            our_hits = ours.time(|| rays.iter().filter(is_blocked).count());
            their_hits = peer
                .as_ref()
                .map(|peer| theirs.time(|| rays.iter().filter(|ray| peer.hits(ray, range)).count()));
        }
        let nanos_each = |best: Best| best.micros_each(rays.len()).map(|micros| micros * 1e3);
        let row = Row::new(Job::Rays, level, "parry3d").case(&format!("{studs} studs"));
        let row = row.times("ns", nanos_each(ours), nanos_each(theirs));
        report.add(row.quality("Blocked", our_hits as f64, their_hits.map(|hits| hits as f64)));
    }
    Ok(())
}
