use fastrand::Rng;
use prowlkit_world::{Change, Link, Solid, StreamEvent, Vec3};

use crate::scenes::*;

#[test]
fn parts_come_and_go_with_the_focus_and_persistent_ones_stay() {
    let far = Vec3::X * 1000.0;
    let mut world =
        world_of([wall().at(far * 2.0).persistent("Castle"), wall().at(far * 3.0).persistent("Castle")]);
    let (near_wall, far_wall) = (world.add_solid(wall()).unwrap(), world.add_solid(wall().at(far)).unwrap());
    world.add_link(Link::new("Portal", Vec3::ZERO, far)).unwrap();
    let (whole, since) = (world.fingerprint(), world.revision());

    let events = world.stream(&[Vec3::ZERO], 100.0).unwrap();
    assert_eq!(events, [StreamEvent::PersistentLoaded("Castle".into()), StreamEvent::Unloaded(far_wall)]);
    let changes: Vec<_> = world.changes_since(since).unwrap().collect();
    assert_eq!(changes, [Change::Links, Change::Geometry(wall().at(far).bounds())]);
    assert!(world.is_loaded(Vec3::ZERO) && !world.is_loaded(far));
    assert!(world.floor_below(far + Vec3::Y * 20.0, 50.0).is_none());
    assert!(world.floor_below(far * 2.0 + Vec3::Y * 20.0, 50.0).is_some());

    assert_eq!(
        world.stream(&[far], 100.0).unwrap(),
        [StreamEvent::Unloaded(near_wall), StreamEvent::Loaded(far_wall)]
    );
    assert_eq!(world.stop_streaming(), [StreamEvent::Loaded(near_wall)]);
    assert_eq!(world.fingerprint(), whole);
}

#[test]
fn pacing_at_the_edge_does_not_thrash() {
    let mut world = world_of((90..130_u8).map(|x| wall().at(Vec3::X * f32::from(x))));
    world.stream(&[Vec3::ZERO], 100.0).unwrap();
    for x in [5.0, -5.0, 10.0, 0.0] {
        assert_eq!(world.stream(&[Vec3::X * x], 100.0).unwrap(), []);
    }
    assert!(world.stream(&[Vec3::NAN], 100.0).is_err() && world.stream(&[], 0.0).is_err());
}

#[test]
fn what_is_near_is_loaded_and_what_is_far_is_not() {
    let mut rng = Rng::with_seed(9);
    let mut world = world_of([]);
    let mut ids: Vec<_> = (0..200).map(|_| world.add_solid(random_solid(&mut rng, 100.0)).unwrap()).collect();
    let mut focus = [Vec3::ZERO; 3];
    for step in 0..100 {
        let radius = if step < 50 { 40.0 } else { 60.0 };
        focus = focus.map(|point| point + random_point(&mut rng, 9.0));
        world.stream(&focus, radius).unwrap();
        ids.push(world.add_solid(random_solid(&mut rng, 100.0)).unwrap());

        let distance = |solid: &Solid| {
            focus.map(|point| solid.bounds().distance(point)).into_iter().fold(f32::MAX, f32::min)
        };
        let loaded: Vec<_> = world.solids().map(|(id, _)| id).collect();
        for &id in &ids {
            let distance = distance(world.solid(id).unwrap());
            assert!(
                if loaded.contains(&id) { distance <= radius * 1.25 } else { distance > radius },
                "step {step}"
            );
        }
    }
}
