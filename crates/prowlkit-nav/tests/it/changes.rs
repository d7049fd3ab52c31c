//! A navmesh that follows a changing world, and one that is saved and loaded.

use prowlkit_nav::{
    AgentProfile, LoadError, NavMesh, PathError, PathEvent, PathOptions, PathWatch, Rng, SaveError,
};
use prowlkit_world::{Link, Quat, Solid, Vec3};

use crate::yard::{Yard, agent, costs, v, walker};

/// Everything about a navmesh but its numbering.
fn contents(mesh: &NavMesh) -> String {
    let polygons = mesh.polygons().map(|p| {
        format!(
            "{:?} {} {:?} {} {}\n",
            p.corners(),
            p.material(),
            p.label(),
            p.island(),
            p.neighbours().count()
        )
    });
    polygons
        .chain(mesh.crossings().map(|c| format!("{} {} {:?} {}\n", c.from, c.to, c.action, c.label)))
        .collect()
}

fn assert_same_answers(mesh: &NavMesh, fresh: &NavMesh, rng: &mut Rng) {
    assert!(contents(mesh) == contents(fresh), "the navmeshes differ");
    for _ in 0..20 {
        let [from, to] = [(); 2].map(|()| fresh.random_point(rng).unwrap());
        let [ours, theirs] =
            [mesh, fresh].map(|mesh| mesh.find_path(from, to, &PathOptions::default()).map(|path| path.cost));
        assert!(
            ours == theirs || (ours.clone().unwrap() - theirs.clone().unwrap()).abs() < 0.05,
            "{ours:?} against {theirs:?}"
        );
    }
}

#[test]
fn each_size_takes_its_own_gap_whether_the_wall_is_baked_or_added() {
    for (radius, gap) in [(1.0, 0.0), (2.0, 20.0), (5.0, 50.0)] {
        let (mut yard, profile) = (Yard::new(), AgentProfile { radius, ..agent() });
        yard.floor((-50.0, 50.0), (-55.0, 65.0));
        let mut live = yard.bake(&profile);
        yard.wall_with_gaps((-55.0, 65.0), &[(0.0, 3.0), (20.0, 6.0), (50.0, 12.0)]);
        live.update(&yard.world, usize::MAX);
        for mesh in [live, yard.bake(&profile)] {
            let path = yard.across(&mesh, &PathOptions::default()).unwrap();
            assert!((yard.crosses_at(&path) - gap).abs() < 1.5, "radius {radius}");
            assert!(yard.clearance(&path) >= radius - 0.25, "radius {radius}");
        }
    }
}

#[test]
fn an_edited_world_gives_the_navmesh_of_a_fresh_bake() {
    for seed in 0..4 {
        let mut rng = Rng::with_seed(seed);
        let mut yard = Yard::cluttered(&mut rng, 120.0, 100);
        let mut mesh = yard.bake(&AgentProfile::studs());
        for _ in 0..6 {
            let ids: Vec<_> =
                yard.world.solids().filter(|(_, solid)| solid.name != "Floor").map(|(id, _)| id).collect();
            let (id, place) = (ids[rng.usize(..ids.len())], yard.clutter(&mut rng, 120.0));
            let x = rng.f32() * 100.0;
            match rng.usize(..5) {
                0 => drop(yard.world.remove_solid(id)),
                1 => yard.world.move_solid(id, place.position, Quat::IDENTITY).unwrap(),
                2 => yard.zone("Zone", (x, x + 15.0), (-20.0, 20.0)),
                3 => yard.link(Link::new("Rope", yard.at(-x, 0.0, x), yard.at(x, 0.0, 0.0))),
                _ => drop(yard.add(place)),
            }
            while mesh.update(&yard.world, 2).pending > 0 {}
            assert_same_answers(&mesh, &yard.bake(&AgentProfile::studs()), &mut rng);
        }
    }
}

#[test]
fn far_paths_stay_those_of_a_fresh_bake_through_many_small_changes() {
    for seed in 0..4 {
        let mut rng = Rng::with_seed(seed);
        let mut yard = Yard::cluttered(&mut rng, 220.0, 500);
        let profile = AgentProfile { can_climb: seed % 2 == 1, ..AgentProfile::studs() };
        let mut mesh = yard.bake(&profile);
        for _ in 0..30 {
            let ids: Vec<_> =
                yard.world.solids().filter(|(_, solid)| solid.name != "Floor").map(|(id, _)| id).collect();
            yard.world.remove_solid(ids[rng.usize(..ids.len())]);
            yard.add(Solid { climbable: rng.u8(..4) == 0, ..yard.clutter(&mut rng, 220.0) });
            mesh.update(&yard.world, 3);
        }
        mesh.update(&yard.world, usize::MAX);
        assert_same_answers(&mesh, &yard.bake(&profile), &mut rng);
    }
}

#[test]
fn the_first_questions_after_a_change_get_the_answers_of_later_ones() {
    let mut rng = Rng::with_seed(3);
    let mut yard = Yard::cluttered(&mut rng, 150.0, 400);
    // Some tops can be left but not reached, and others neither.
    let mut mesh = yard.bake(&AgentProfile { jump_height: 3.0, drop: 10.0, ..AgentProfile::studs() });
    yard.add(yard.clutter(&mut rng, 150.0));
    mesh.update(&yard.world, usize::MAX);
    let surveyed = mesh.clone();
    let centres: Vec<_> = surveyed.polygons().map(|polygon| (polygon.centre(), polygon.island())).collect();
    let tops: Vec<_> = centres.iter().filter(|(_, island)| *island != centres[0].1).collect();
    let mut reached = 0;
    for turn in 0..100 {
        let mut ends = [centres[rng.usize(..centres.len())].0, tops[rng.usize(..tops.len())].0];
        ends.rotate_left(turn % 2);
        let answer = mesh.clone().is_reachable(ends[0], ends[1]);
        assert_eq!(answer, surveyed.is_reachable(ends[0], ends[1]), "{ends:?}");
        reached += usize::from(answer);
    }
    assert!((5..95).contains(&reached), "{reached}");
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let yard = Yard::cluttered(&mut Rng::with_seed(9), 120.0, 100);
    let bake = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| yard.bake(&agent()))
    };
    assert_eq!(bake(1).save(&yard.world), bake(3).save(&yard.world));
}

#[test]
fn a_crate_blocks_a_live_path_and_rebuilds_only_its_own_tiles() {
    let mut yard = Yard::new();
    yard.floor((-200.0, 200.0), (-200.0, 200.0));
    let mut mesh = yard.bake(&walker());
    let mut watch = PathWatch::new(yard.across(&mesh, &PathOptions::default()).unwrap(), Default::default());

    yard.block("Beside", (10.0, 14.0), (0.0, 10.0), (3.0, 7.0));
    mesh.update(&yard.world, usize::MAX);
    assert_eq!(watch.poll(&mesh), None);

    let in_the_way = yard.block("Crate", (-5.0, 5.0), (0.0, 10.0), (-5.0, 5.0));
    let first = mesh.update(&yard.world, 3);
    assert_eq!((first.rebuilt.len(), first.pending, mesh.update(&yard.world, 3).rebuilt.len()), (3, 1, 1));
    assert_eq!([watch.poll(&mesh), watch.poll(&mesh)], [Some(PathEvent::Blocked(6)), None]);

    yard.world.remove_solid(in_the_way);
    mesh.update(&yard.world, usize::MAX);
    assert_eq!([watch.poll(&mesh), watch.poll(&mesh)], [Some(PathEvent::Unblocked(6)), None]);
}

#[test]
fn forbidden_ground_blocks_a_path_that_enters_it_but_not_one_that_leaves_or_skirts_it() {
    let mut yard = Yard::new();
    yard.floor((-60.0, 60.0), (-60.0, 60.0));
    let (mut mesh, options) = (yard.bake(&walker()), costs(&[("Lava", f32::INFINITY)]));
    let path = yard.across(&mesh, &options).unwrap();

    yard.zone("Lava", (-5.0, 5.0), (-5.0, 5.0));
    mesh.update(&yard.world, usize::MAX);

    assert_eq!(mesh.first_blocked(&path, 0, &options.costs), Some(7));
    assert_eq!(mesh.first_blocked(&path, 0, &costs(&[("Lava", 50.0)]).costs), None);
    let out = mesh.find_path(Vec3::ZERO, v(30.0, 0.0, 0.0), &options).unwrap();
    for path in [out, yard.across(&mesh, &options).unwrap()] {
        assert_eq!(mesh.first_blocked(&path, 0, &options.costs), None);
    }
}

#[test]
fn paths_are_not_blocked_by_changes_away_from_them() {
    let mut rng = Rng::with_seed(5);
    let mut yard = Yard::cluttered(&mut rng, 100.0, 80);
    let mut mesh = yard.bake(&AgentProfile::studs());
    let mut route = || {
        mesh.find_path(mesh.random_point(&mut rng)?, mesh.random_point(&mut rng)?, &PathOptions::default())
            .ok()
    };
    let paths: Vec<_> = (0..100).filter_map(|_| route()).collect();
    yard.block("Cloud", (-100.0, 100.0), (90.0, 91.0), (-100.0, 100.0));
    mesh.update(&yard.world, usize::MAX);
    assert!(
        paths.len() > 50
            && paths.iter().all(|path| mesh.first_blocked(path, 0, &Default::default()).is_none())
    );
}

#[test]
fn a_goal_in_unloaded_space_says_so() {
    let mut yard = Yard::new();
    for x in (0..8).map(|slab| slab as f32 * 50.0) {
        yard.floor((x, x + 50.0), (-10.0, 10.0));
    }
    let (mut mesh, from, to) = (yard.bake(&walker()), v(10.0, 0.0, 0.0), v(390.0, 0.0, 0.0));
    for (focus, answer) in
        [(vec![from], Err(PathError::Unloaded { position: to })), (vec![from, to], Ok(380.0))]
    {
        yard.world.stream(&focus, 200.0).unwrap();
        mesh.update(&yard.world, usize::MAX);
        assert_eq!(
            mesh.find_path(from, to, &PathOptions::default()).map(|path| path.length().round()),
            answer
        );
    }
}

#[test]
fn a_loaded_navmesh_answers_as_a_fresh_one_and_follows_changes() {
    let mut rng = Rng::with_seed(6);
    let mut yard = Yard::cluttered(&mut rng, 100.0, 80);
    yard.link(Link::new("Rope", yard.at(-95.0, 0.0, 0.0), yard.at(95.0, 0.0, 0.0)));
    let fresh = yard.bake(&AgentProfile::studs());
    let mut loaded = NavMesh::load(&fresh.save(&yard.world).unwrap(), &yard.world).unwrap();
    assert_same_answers(&loaded, &fresh, &mut rng);

    yard.add(yard.clutter(&mut rng, 50.0));
    assert_eq!(loaded.save(&yard.world), Err(SaveError::Outdated));
    loaded.update(&yard.world, usize::MAX);
    assert_same_answers(&loaded, &yard.bake(&AgentProfile::studs()), &mut rng);
}

#[test]
fn a_file_that_is_cut_off_damaged_newer_or_of_another_level_is_refused_by_name() {
    let mut yard = Yard::cluttered(&mut Rng::with_seed(7), 30.0, 5);
    let bytes = yard.bake(&agent()).save(&yard.world).unwrap();
    let refusal = |bytes: &[u8], yard: &Yard| NavMesh::load(bytes, &yard.world).unwrap_err();
    for length in (1..bytes.len()).step_by(37) {
        assert_eq!(refusal(&bytes[..length], &yard), LoadError::Damaged);
    }
    let changed = |index: usize| [&bytes[..index], &[bytes[index] + 1], &bytes[index + 1..]].concat();
    assert_eq!(refusal(&changed(0), &yard), LoadError::NotANavMesh);
    assert_eq!(refusal(&changed(8), &yard), LoadError::UnknownVersion { found: 2 });
    assert_eq!(refusal(&changed(22), &yard), LoadError::Damaged);
    yard.add(Solid::block("Crate", Vec3::ZERO, Vec3::ONE));
    assert_eq!(refusal(&bytes, &yard), LoadError::OtherLevel);
}
