//! Jumps, drops, climbs and links.

use prowlkit_nav::{Action, AgentProfile, PathError, PathOptions, Rng};
use prowlkit_world::Link;

use crate::yard::{TALL, Yard, agent, costs, moves, v, walker};

#[test]
fn ledges_are_jumped_up_and_dropped_from_within_the_limits() {
    let mut yard = Yard::new();
    yard.floor((-60.0, 60.0), (-30.0, 30.0));
    yard.block("Low", (-40.0, -20.0), (0.0, 6.0), (-10.0, 10.0));
    yard.block("High", (20.0, 40.0), (0.0, 12.0), (-10.0, 10.0));
    let (floor, low, high) = (v(0.0, 0.0, 0.0), v(-30.0, 6.0, 0.0), v(30.0, 12.0, 0.0));
    let way = |profile: &AgentProfile, from, to| {
        yard.bake(profile).find_path(from, to, &PathOptions::default()).map(|path| moves(&path))
    };
    assert_eq!(way(&agent(), floor, low), Ok(vec![Action::Jump]));
    assert_eq!(way(&agent(), low, floor), Ok(vec![Action::Drop]));
    assert_eq!(way(&agent(), high, floor), Ok(vec![Action::Drop]));
    assert_eq!(way(&agent(), floor, high), Err(PathError::Disconnected));
    assert_eq!(way(&AgentProfile { drop: 8.0, ..agent() }, high, floor), Err(PathError::Disconnected));
    assert_eq!(
        yard.bake(&agent()).find_path(floor, low, &costs(&[("Jump", f32::INFINITY)])),
        Err(PathError::Forbidden)
    );
}

#[test]
fn a_jump_needs_reach_and_headroom() {
    let mut rng = Rng::with_seed(2);
    for (gap, ceiling, jumped) in
        [(5.0, 30.0, true), (10.0, 30.0, false), (5.0, 5.5, false), (2.0, 9.0, true)]
    {
        let mut yard = Yard::anywhere(&mut rng);
        yard.floor((-40.0, -gap / 2.0), (-10.0, 10.0));
        yard.floor((gap / 2.0, 40.0), (-10.0, 10.0));
        yard.block("Ceiling", (-20.0, 20.0), (ceiling, 40.0), (-20.0, 20.0));
        let path = yard.across(&yard.bake(&AgentProfile::studs()), &PathOptions::default());
        assert_eq!(path.is_ok(), jumped, "a gap of {gap} under {ceiling}");
    }
}

#[test]
fn a_low_fence_is_jumped_and_a_high_one_is_not() {
    let mut rng = Rng::with_seed(3);
    for (top, jumped) in [(1.5, true), (3.0, true), (6.0, true), (7.0, false)] {
        let mut yard = Yard::anywhere(&mut rng);
        yard.floor((-40.0, 40.0), (-10.0, 10.0));
        yard.block("Fence", (0.0, 0.3), (0.0, top), (-20.0, 20.0));
        let path = yard.across(&yard.bake(&AgentProfile::studs()), &PathOptions::default());
        assert_eq!(path.map(|path| moves(&path)).ok(), jumped.then(|| vec![Action::Jump]), "{top} high");
    }
}

#[test]
fn stepping_stones_are_jumped_corner_to_corner() {
    let mut yard = Yard::turned(10.0, v(3.0, 0.0, 7.0));
    for stone in (0..5).map(|index| index as f32 * 7.0) {
        yard.block("Stone", (stone, stone + 4.0), (-1.0, stone / 7.0), (stone, stone + 4.0));
    }
    let (mesh, first, last) =
        (yard.bake(&AgentProfile::studs()), yard.at(2.0, 0.0, 2.0), yard.at(30.0, 4.0, 30.0));
    for (from, to) in [(first, last), (last, first)] {
        assert_eq!(moves(&mesh.find_path(from, to, &PathOptions::default()).unwrap()), [Action::Jump; 4]);
    }
}

#[test]
fn a_narrow_pier_and_a_wide_floor_are_joined_both_ways_wherever_they_meet() {
    for (at, top) in (0..12).flat_map(|at| [-3.0, 0.0, 3.0].map(|top| (at as f32 - 6.0, top))) {
        let mut yard = Yard::new();
        yard.floor((-40.0, -1.5), (at, at + 2.5));
        yard.block("Wide", (1.5, 40.0), (top - 1.0, top), (-16.0, 16.0));
        let (mesh, pier, wide) =
            (yard.bake(&AgentProfile::studs()), v(-30.0, 0.0, at + 1.0), v(30.0, top, 0.0));
        assert!(mesh.is_reachable(pier, wide) && mesh.is_reachable(wide, pier), "at {at}, {top} up");
    }
}

#[test]
fn stacked_trusses_are_climbed_only_by_a_climber() {
    let mut yard = Yard::turned(31.0, v(5.0, 0.0, 60.0));
    yard.floor((-40.0, 0.0), (-15.0, 15.0));
    yard.block("Tower", (0.0, 40.0), TALL, (-15.0, 15.0));
    for y in [0.0, 10.0] {
        yard.add(yard.solid("Truss", (-2.0, 0.0), (y, y + 10.0), (4.0, 6.0)).climbable());
    }
    let (foot, top) = (yard.at(-30.0, 0.0, 0.0), yard.at(30.0, 20.0, 0.0));
    assert_eq!(
        yard.bake(&walker()).find_path(foot, top, &PathOptions::default()),
        Err(PathError::Disconnected)
    );
    let mesh = yard.bake(&AgentProfile { can_climb: true, ..walker() });
    for (from, to) in [(foot, top), (top, foot)] {
        let path = mesh.find_path(from, to, &PathOptions::default()).unwrap();
        assert_eq!(moves(&path), [Action::Climb]);
        assert!(path.waypoints.iter().any(|waypoint| waypoint.label == "Climb"));
    }
}

#[test]
fn a_long_one_way_link_is_one_step() {
    let mut yard = Yard::new();
    yard.floor((-15.0, 15.0), (-15.0, 15.0));
    yard.floor((915.0, 945.0), (-15.0, 15.0));
    yard.link(Link::new("Teleport", v(10.0, 0.0, 0.0), v(920.0, 0.0, 0.0)).one_way());
    yard.link(Link::new("Nowhere", v(10.0, 0.0, 0.0), v(400.0, 0.0, 0.0)));
    let (mesh, here, there) = (yard.bake(&agent()), v(0.0, 0.0, 5.0), v(930.0, 0.0, 5.0));
    let path = mesh.find_path(here, there, &PathOptions::default()).unwrap();
    let steps: Vec<_> = path.waypoints.iter().filter(|waypoint| waypoint.label == "Teleport").collect();
    assert!(
        matches!(steps[..], [step] if step.action == Action::Custom && step.position == v(920.0, 0.0, 0.0))
    );
    assert_eq!(mesh.find_path(there, here, &PathOptions::default()), Err(PathError::Disconnected));
    assert_eq!(mesh.loose_links().iter().map(|link| link.label.as_str()).collect::<Vec<_>>(), ["Nowhere"]);
}
