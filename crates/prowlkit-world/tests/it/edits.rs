use fastrand::Rng;
use prowlkit_world::{Aabb, Change, Filter, Link, Quat, Region, Shape, Solid, Vec3, World, WorldError};

use crate::scenes::*;

fn changes(world: &World, since: u64) -> Vec<Change> {
    world.changes_since(since).unwrap().collect()
}

#[test]
fn a_move_is_logged_as_its_old_and_new_places() {
    let mut world = world_of([]);
    let id = world.add_solid(wall()).unwrap();
    let since = world.revision();
    world.move_solid(id, Vec3::ZERO, Quat::IDENTITY).unwrap();
    assert_eq!(
        changes(&world, since),
        [wall().bounds(), wall().at(Vec3::ZERO).bounds()].map(Change::Geometry)
    );
}

#[test]
fn what_no_bake_reads_is_not_logged() {
    let mut world = world_of([]);
    let door = world.add_solid(wall()).unwrap();
    let (since, fingerprint) = (world.revision(), world.fingerprint());

    let torso = world.add_solid(wall().character()).unwrap();
    world.move_solid(torso, Vec3::ZERO, Quat::IDENTITY).unwrap();
    assert_eq!((world.revision(), world.solids().count()), (since, 1));

    world.add_solid(wall().collides(false)).unwrap();
    world.replace_solid(door, Solid { color: [9; 3], ..wall().tag("Door") }).unwrap();
    assert!(world.revision() > since);
    assert_eq!((changes(&world, since), world.fingerprint()), (vec![], fingerprint));

    world.replace_solid(door, wall().collides(false)).unwrap();
    assert_eq!(changes(&world, since), [Change::Geometry(wall().bounds())]);
    assert!(world.line_of_sight(Vec3::Y * 9.0, v(20.0, 9.0, 0.0), Filter::COLLIDING));
}

#[test]
fn regions_and_links_are_found_and_logged() {
    let mut world = world_of([]);
    let pond = world.add_region(Region::block("Pond", Vec3::ZERO, Vec3::ONE).label("Water")).unwrap();
    let count_at = |world: &World, point: Vec3| {
        let mut count = 0;
        world.for_each_region_in(&Aabb::around(point, Vec3::ONE), |_, region| {
            count += usize::from(region.contains(point))
        });
        count
    };
    assert_eq!(count_at(&world, Vec3::splat(0.5)), 1);
    world.move_region(pond, Vec3::X * 50.0, Quat::IDENTITY).unwrap();
    assert_eq!((count_at(&world, Vec3::splat(0.5)), count_at(&world, Vec3::X * 50.0)), (0, 1));
    world.remove_region(pond).unwrap();
    assert_eq!(count_at(&world, Vec3::X * 50.0), 0);

    let since = world.revision();
    let boat = world.add_link(Link::new("Boat", Vec3::ZERO, Vec3::X)).unwrap();
    world.move_link(boat, Vec3::ZERO, Vec3::Z).unwrap();
    assert_eq!(world.remove_link(boat).unwrap().end, Vec3::Z);
    assert_eq!(changes(&world, since), [Change::Links; 3]);
}

#[test]
fn the_log_says_when_it_has_forgotten() {
    let mut world = world_of([]);
    let id = world.add_solid(wall()).unwrap();
    for step in 0..40_000_u16 {
        world.move_solid(id, Vec3::X * f32::from(step), Quat::IDENTITY).unwrap();
    }
    assert!(world.changes_since(0).is_none() && world.changes_since(world.revision() + 1).is_none());
    assert!(world.changes_since(world.revision() - 1000).is_some());
}

#[test]
fn a_refused_edit_changes_nothing() {
    let mut world = world_of([]);
    let id = world.add_solid(wall()).unwrap();
    let revision = world.revision();
    assert!(matches!(world.move_solid(id, Vec3::NAN, Quat::IDENTITY), Err(WorldError::NotFinite(_))));
    assert!(matches!(world.add_solid(wall().at(Vec3::X * 1e6)), Err(WorldError::OutOfRange { .. })));
    assert!(matches!(
        world.add_solid(Solid::new("Dot", Shape::Ball { radius: 0.0 })),
        Err(WorldError::BadSize(_))
    ));
    assert!(world.add_link(Link::new("Boat", Vec3::ZERO, Vec3::NAN)).is_err());
    assert_eq!((world.revision(), world.solid(id)), (revision, Some(&wall())));

    world.remove_solid(id).unwrap();
    world.add_solid(wall()).unwrap();
    assert_eq!(world.move_solid(id, Vec3::ZERO, Quat::IDENTITY), Err(WorldError::Missing));
    assert!(world.remove_solid(id).is_none());
}

#[test]
fn the_fingerprint_follows_all_that_a_bake_reads() {
    let variants = [
        wall(),
        wall().material("Wood"),
        wall().label("Wood"),
        wall().climbable(),
        wall().at(Vec3::ZERO),
        wall().rotated(Quat::from_rotation_y(1.0)),
        Solid { shape: Shape::Wedge { size: v(2.0, 10.0, 40.0) }, ..wall() },
        Solid { shape: mesh_of(&wall().shape), ..wall() },
    ];
    let fingerprints: std::collections::HashSet<_> =
        variants.iter().map(|solid| world_of([solid.clone()]).fingerprint()).collect();
    assert_eq!(fingerprints.len(), variants.len());
    // Saved navmeshes hold this number, so it must never change.
    assert_eq!(world_of([floor(), wall()]).fingerprint(), 7_443_065_047_036_253_637);
}

#[test]
fn an_edited_world_answers_as_a_fresh_one() {
    let mut rng = Rng::with_seed(8);
    let (mut world, mut ids) = (world_of([]), Vec::new());
    for round in 0..60 {
        // It grows, and then shrinks to nothing and grows again.
        let removals = if (25..45).contains(&round) { 7 } else { 2 };
        for _ in 0..80 {
            let solid = random_solid(&mut rng, 60.0).collides(rng.u8(..5) > 0);
            let pick = rng.usize(..ids.len().max(1));
            match (ids.get(pick).copied(), rng.u8(..10)) {
                (Some(_), dice) if dice < removals => drop(world.remove_solid(ids.swap_remove(pick))),
                (Some(id), 7) => world.replace_solid(id, solid).unwrap(),
                (Some(id), 8) => {
                    world.move_solid(id, world.solid(id).unwrap().position + 0.3, solid.rotation).unwrap()
                }
                _ => ids.push(world.add_solid(solid).unwrap()),
            }
        }
        let mut solids: Vec<_> = world.solids().map(|(_, solid)| solid.clone()).collect();
        rng.shuffle(&mut solids);
        let fresh = world_of(solids);
        assert_eq!((world.fingerprint(), world.bounds()), (fresh.fingerprint(), fresh.bounds()));
        for _ in 0..20 {
            let (from, travel) = (random_point(&mut rng, 60.0), random_point(&mut rng, 90.0));
            let distance = |world: &World| world.raycast(from, travel, Filter::ALL).map(|hit| hit.distance);
            assert_eq!(distance(&world), distance(&fresh));

            let (area, mut found) = (Aabb::around(from, travel.abs()), 0);
            world.for_each_solid_in(&area, |_, _| found += 1);
            assert_eq!(found, world.solids().filter(|(_, solid)| solid.bounds().intersects(&area)).count());
        }
    }
}
