//! A crate moves, and each side rebuilds the tiles under its old and new places.

use prowlkit_nav::{AgentProfile, NavMesh, Rng};
use prowlkit_world::{Quat, Solid, Vec3, World};

use super::Job;
use crate::Result;
use crate::clock::{Best, mean};
use crate::levels::{Level, Places};
use crate::options::Options;
use crate::peers::{Partition, Settings, TiledMesh};
use crate::report::{Report, Row};

const MOVES: usize = 100;

pub fn run(level: &Level, options: &Options, report: &mut Report) -> Result<()> {
    let walker = level.agent();
    let jumper = AgentProfile { can_jump: true, ..walker.clone() };
    let agents = [("", walker), ("with jumps", jumper)];
    let agents = &agents[..if options.quick { 1 } else { 2 }];
    let meshes = agents.iter().map(|(_, agent)| NavMesh::bake(&level.world, agent));
    let meshes = meshes.collect::<std::result::Result<Vec<_>, _>>()?;
    let settings = Settings::new(&level.agent(), Partition::Monotone);
    let mut peer = options.peer(|| TiledMesh::bake(&level.triangles(), &[], settings));

    let (places, mut rng) = (Places::main_floor(&meshes[0]), Rng::with_seed(options.seed));
    let shove = Vec3::new(1.6, 0.0, 1.2) * level.agent().radius;
    let moves: Vec<[Solid; 2]> = (0..MOVES)
        .filter_map(|_| places.pick(&mut rng))
        .map(|base| [base, base + shove].map(|base| level.crate_at(base)))
        .collect();
    let timers = || Vec::from_iter(moves.iter().map(|_| Best::default()));
    let (mut ours, mut theirs) = (Vec::from_iter(agents.iter().map(|_| timers())), timers());
    for _ in 0..options.repeats {
        for (mesh, timers) in meshes.iter().zip(&mut ours) {
            // A move that was made before would find the landmarks already mended.
            time_moves(level.world.clone(), mesh.clone(), &moves, timers)?;
        }
        let Some(peer) = &mut peer else { continue };
        for (crates, timer) in moves.iter().zip(&mut theirs) {
            let (changed, mut faces) = (crates.each_ref().map(Solid::bounds), Vec::new());
            crates[1].for_each_face(|face| faces.push(face));
            // Our side has just baked these tiles to put the crate down, so this one gets warm caches too.
            peer.rebuild(&changed[..1], &[]);
            timer.time(|| peer.rebuild(&changed, &faces));
        }
    }

    let times = |timers: &[Best]| timers.iter().map(Best::ms).collect::<Option<Vec<f64>>>();
    let average = |timers: &[Best]| times(timers).map(mean);
    let worst = |timers: &[Best]| times(timers)?.into_iter().reduce(f64::max);
    for ((case, _), ours) in agents.iter().zip(&ours) {
        let Some(our_worst) = worst(ours) else { continue };
        let row = Row::new(Job::Rebuild, level, "recast").case(case);
        let row = row.times("ms", average(ours), average(&theirs));
        report.add(row.quality("Worst, ms", our_worst, worst(&theirs)));
    }
    Ok(())
}

/// Puts each crate down, times its move, and takes it away.
fn time_moves(mut world: World, mut mesh: NavMesh, moves: &[[Solid; 2]], timers: &mut [Best]) -> Result<()> {
    let feet = |index: usize| {
        let bounds = moves[index % moves.len()][0].bounds();
        bounds.centre().with_y(bounds.min.y)
    };
    for (index, ([placed, moved], timer)) in moves.iter().zip(timers).enumerate() {
        let (from, to) = (feet(index + 1), feet(index + 2));
        let id = world.add_solid(placed.clone())?;
        mesh.update(&world, usize::MAX);
        timer.time(|| {
            world.move_solid(id, moved.position, Quat::IDENTITY)?;
            mesh.update(&world, usize::MAX);
            // What the next search must first work out counts too.
            Result::Ok(mesh.is_reachable(from, to))
        })?;
        world.remove_solid(id);
    }
    Ok(())
}
