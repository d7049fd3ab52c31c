//! A crate moves, and each side rebuilds the tiles under its old and new places.

use prowlkit_nav::Rng;
use prowlkit_world::{Quat, Vec3};

use super::Job;
use crate::Result;
use crate::clock::{Best, mean};
use crate::levels::{Level, Places};
use crate::options::Options;
use crate::peers::{Partition, Settings, TiledMesh};
use crate::report::{Report, Row};

const MOVES: usize = 30;

pub fn run(level: &Level, options: &Options, report: &mut Report) -> Result<()> {
    let (mut world, mut mesh) = (level.world.clone(), level.navmesh()?);
    let settings = Settings::new(&level.agent(), Partition::Monotone);
    let mut peer = options.peer(|| TiledMesh::bake(&level.triangles(), &[], settings));
    let (places, mut rng) = (Places::main_floor(&mesh), Rng::with_seed(options.seed));
    let shove = Vec3::new(1.6, 0.0, 1.2) * level.agent().radius;
    let mut moves = Vec::new();
    for base in (0..MOVES).filter_map(|_| places.pick(&mut rng)) {
        let crates = [level.crate_at(base), level.crate_at(base + shove)];
        let changed = crates.each_ref().map(|solid| solid.bounds());
        let id = world.add_solid(crates[0].clone())?;
        mesh.update(&world, usize::MAX);
        let (mut ours, mut theirs) = (Best::default(), Best::default());
        for moved in crates.iter().cycle().skip(1).take(options.repeats as usize) {
            ours.time(|| {
                world.move_solid(id, moved.position, Quat::IDENTITY).map(|()| mesh.update(&world, usize::MAX))
            })?;
            if let Some(peer) = &mut peer {
                let mut faces = Vec::new();
                moved.for_each_face(|face| faces.push(face));
                theirs.time(|| peer.rebuild(&changed, &faces));
            }
        }
        world.remove_solid(id);
        moves.push((ours.ms(), theirs.ms()));
    }
    let (ours, theirs): (Vec<_>, Vec<_>) = moves.into_iter().unzip();
    let [ours, theirs] = [ours, theirs].map(|times| times.into_iter().collect::<Option<Vec<f64>>>());
    let average = |times: &Option<Vec<f64>>| times.clone().map(mean);
    let worst = |times: &Option<Vec<f64>>| times.iter().flatten().copied().reduce(f64::max);
    if let Some(our_worst) = worst(&ours) {
        let row = Row::new(Job::Rebuild, level, "recast").times("ms", average(&ours), average(&theirs));
        report.add(row.quality("Worst, ms", our_worst, worst(&theirs)));
    }
    Ok(())
}
