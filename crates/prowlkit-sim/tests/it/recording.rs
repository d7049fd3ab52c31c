//! Snapshots for clients, and recordings for replays.

use proptest::prelude::*;
use prowlkit_brain::Value;
use prowlkit_sim::actions::Guard;
use prowlkit_sim::recording::{ActorState, Interpolator, Recorder, SnapshotSender, StateSnapshot};
use prowlkit_sim::{AgentId, AgentKind, PLAYER_TAG, Simulation};
use prowlkit_world::{Solid, Units, Vec3, World};

fn yard() -> Simulation {
    let mut world = World::new(Units::Studs);
    world
        .add_solid(Solid::block("Floor", Vec3::new(-60.0, -1.0, -60.0), Vec3::new(60.0, 0.0, 60.0)))
        .unwrap();
    Simulation::new(world)
}

fn send_walker(simulation: &mut Simulation) -> AgentId {
    let kind = AgentKind::builder("Walker", Units::Studs).build().unwrap();
    let walker = simulation.spawn(&kind, Vec3::new(-40.0, 0.0, 0.0)).unwrap();
    simulation.move_to(walker, Vec3::new(40.0, 0.0, 0.0)).unwrap();
    walker
}

fn record(recorder: &mut Recorder, simulation: &mut Simulation, seconds: u32) {
    for _ in 0..seconds * 60 {
        simulation.step();
        recorder.record(simulation);
    }
}

fn snapshot(time: f64, position: Vec3, facing: Vec3) -> StateSnapshot {
    StateSnapshot { time, actors: vec![ActorState { id: 7, position, facing, state: "Walk".into() }] }
}

#[test]
fn snapshots_keep_their_rate_when_it_does_not_divide_the_tick_rate() {
    for rate in [0, 7, 20, 25, 60] {
        let (mut simulation, mut sender) = (yard(), SnapshotSender::new(rate as f32));
        assert!(sender.poll(&simulation).is_some());
        let sent = (0..600).filter_map(|_| {
            simulation.step();
            sender.poll(&simulation)
        });
        assert_eq!(sent.count(), rate * 10);
    }
}

#[test]
fn a_client_sees_smooth_motion_through_lost_and_reordered_snapshots() {
    let mut simulation = yard();
    let walker = send_walker(&mut simulation);
    let (mut sender, mut wire, mut truth) = (SnapshotSender::new(10.0), Vec::new(), Vec::new());
    for _ in 0..240 {
        simulation.step();
        truth.push((simulation.time(), simulation.agent(walker).unwrap().position()));
        wire.extend(sender.poll(&simulation).map(|snapshot| serde_json::to_string(&snapshot).unwrap()));
    }
    wire.remove(20);
    wire.swap(10, 14);
    wire.push(wire[12].clone());

    let mut client = Interpolator::new();
    for packet in &wire {
        client.push(serde_json::from_str(packet).unwrap());
    }
    assert!((client.latest().unwrap() - 4.0).abs() < 1e-6);
    for (time, position) in truth.into_iter().skip(30) {
        let seen = &client.at(time).actors[0];
        assert_eq!(seen.id, walker.to_bits());
        assert!(seen.position.distance(position) < 0.05, "at {time}: {} for {position}", seen.position);
    }
}

#[test]
fn a_client_turns_the_short_way_and_does_not_slide_through_a_teleport() {
    let mut client = Interpolator::new().teleport_above(50.0);
    assert_eq!(client.at(0.0).actors, []);
    client.push(snapshot(0.0, Vec3::ZERO, Vec3::new(0.6, 0.0, -0.8)));
    client.push(snapshot(1.0, Vec3::X * 10.0, Vec3::new(-0.6, 0.0, -0.8)));
    client.push(snapshot(2.0, Vec3::X * 500.0, Vec3::Z));
    client.push(snapshot(f64::NAN, Vec3::ZERO, Vec3::Z));

    assert!(client.at(0.5).actors[0].facing.abs_diff_eq(Vec3::NEG_Z, 1e-5));
    let xs = [-1.0, 0.5, 1.5, 2.0, 9.0].map(|time| client.at(time).actors[0].position.x);
    assert_eq!(xs, [0.0, 5.0, 10.0, 500.0, 500.0]);
}

#[test]
fn a_straight_walk_takes_few_poses_and_ends_when_the_walker_is_removed() {
    let (mut simulation, mut recorder) = (yard(), Recorder::new());
    let walker = send_walker(&mut simulation);
    recorder.record(&simulation);
    record(&mut recorder, &mut simulation, 8);
    simulation.remove(walker).unwrap();
    record(&mut recorder, &mut simulation, 1);

    let recording = recorder.finish();
    let track = &recording.tracks[0];
    assert!(track.poses().len() < 15, "{:?}", track.poses());
    assert_eq!(track.paths.at(1.0).unwrap().len(), 2);
    assert!(track.position_at(7.9).unwrap().distance(Vec3::X * 40.0) < 3.0);
    assert_eq!(track.position_at(8.5), None);
}

#[test]
fn a_recording_has_what_a_guard_knew_and_why_it_gave_chase() {
    let (mut simulation, mut recorder) = (yard(), Recorder::new());
    simulation.explain_decisions(true);
    let guard = AgentKind::builder("Guard", Units::Studs).guard(Guard::default()).build().unwrap();
    let guard = simulation.spawn(&guard, Vec3::ZERO).unwrap();
    record(&mut recorder, &mut simulation, 1);
    let ahead = simulation.agent(guard).map(|guard| guard.position() + guard.facing() * 20.0).unwrap();
    let thief = AgentKind::builder("Thief", Units::Studs).tag(PLAYER_TAG).build().unwrap();
    let thief = simulation.spawn(&thief, ahead).unwrap();
    record(&mut recorder, &mut simulation, 4);

    let recording = recorder.finish();
    let [guard, player] = &recording.tracks[..] else { panic!("two actors were expected") };
    assert!(player.actor.is_player && guard.actor.sight.is_some());
    assert_eq!(player.position_at(0.5), None);
    let (chase, _) = guard.states.iter().find(|(_, state)| *state == "Chase").unwrap();
    assert!(guard.reasons.at(chase).unwrap().contains("Chase"), "{:?}", guard.reasons);
    let knows_thief =
        |time| guard.facts.iter().any(|(_, fact)| fact.at(time) == Some(&Value::Entity(thief.to_bits())));
    assert!(knows_thief(chase) && !knows_thief(0.9));
}

#[test]
fn a_wall_and_the_floor_under_it_come_and_go_when_they_did() {
    let (mut simulation, mut recorder) = (yard(), Recorder::new());
    send_walker(&mut simulation);
    record(&mut recorder, &mut simulation, 1);
    let wall = Solid::block("Wall", Vec3::new(-10.0, 0.0, 20.0), Vec3::new(10.0, 30.0, 40.0));
    let wall = simulation.world_mut().add_solid(wall).unwrap();
    record(&mut recorder, &mut simulation, 2);
    simulation.world_mut().remove_solid(wall);
    record(&mut recorder, &mut simulation, 2);

    let recording = recorder.finish();
    let times = [0.5, 2.5, 4.5];
    let solids = times.map(|time| recording.solids.iter().filter(|solid| solid.includes(time)).count());
    assert_eq!(solids, [1, 2, 1]);
    let floors = recording.navmeshes[0].floors();
    let on_wall =
        times.map(|time| floors.iter().any(|floor| floor.includes(time) && floor.item.corners[0].y > 29.0));
    assert_eq!(on_wall, [false, true, false]);
}

#[test]
fn an_agent_that_respawns_keeps_its_track() {
    let (mut simulation, mut recorder) = (yard(), Recorder::new());
    let first = send_walker(&mut simulation);
    record(&mut recorder, &mut simulation, 1);
    let second = simulation.respawn(first, Vec3::Z * 30.0).unwrap();
    record(&mut recorder, &mut simulation, 1);

    let recording = recorder.finish();
    assert_eq!(recording.tracks.len(), 1);
    assert_eq!(recording.track_indices().get(&second.to_bits()), Some(&0));
    assert!(recording.tracks[0].position_at(1.5).unwrap().distance(Vec3::Z * 30.0) < 0.5);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn thinned_poses_stay_near_every_frame(pushes in prop::collection::vec(prop::array::uniform3(-0.1f32..0.1), 1..200)) {
        let (mut recorder, mut frames) = (Recorder::new(), Vec::new());
        let (mut position, mut velocity) = (Vec3::ZERO, Vec3::ZERO);
        for (frame, push) in pushes.into_iter().enumerate() {
            velocity += Vec3::from(push);
            position += velocity;
            frames.push((frame as f64 / 20.0, position));
            recorder.record_snapshot(&snapshot(frame as f64 / 20.0, position, Vec3::Z));
        }
        let track = &recorder.finish().tracks[0];
        for (time, position) in frames {
            prop_assert!(track.position_at(time).unwrap().abs_diff_eq(position, track.actor.height / 50.0 + 1e-3));
        }
    }
}
