use super::stage::*;

fn on_beat() -> Guard {
    Guard { patrol: Patrol::through([at(0.0, -60.0), at(0.0, 60.0)]), ..Guard::default() }
}

#[test]
fn a_guard_kills_an_intruder_leaves_the_corpse_and_takes_up_its_beat() {
    let mut stage = Stage::open();
    let guard = stage.spawn(npc().guard(on_beat()), at(0.0, 50.0));
    let intruder = stage.spawn(player().health(30.0), at(20.0, -10.0));

    assert_eq!(stage.run(10.0).states(guard), "Idle Patrol Alert Chase Attack Return Idle Patrol");
    assert!(!stage.agent(intruder).is_alive());
    assert_eq!(stage.visits(guard, &[at(0.0, -60.0), at(0.0, 60.0)], 6.0), [0], "it resumes the same leg");
    let reasons: Vec<_> = stage
        .events
        .iter()
        .filter_map(|event| match &event.kind {
            EventKind::StateChanged { why, .. } => why.as_deref(),
            _ => None,
        })
        .collect();
    assert_eq!(reasons[2..6], ["sees #1", "is sure of #1", "has caught up with #1", "#1 is dead"]);
}

#[test]
fn a_guard_with_ears_looks_into_a_noise() {
    let mut stage = Stage::open();
    let guard = stage.spawn(npc().sense(Hearing::default()).guard(on_beat()), Vec3::ZERO);
    stage.run(1.0).sim.make_noise(Noise::new(at(25.0, -10.0), 1.0));

    assert_near(stage.run(3.0).position(guard), at(25.0, -10.0), 3.0);
    assert_eq!(stage.run(4.5).states(guard), "Idle Patrol Investigate Return Idle Patrol");
}

#[test]
fn a_guard_in_metres_has_the_same_reach_in_studs() {
    let mut world = World::new(Units::Metres);
    world.add_solid(Solid::block("Floor", vec3(-20.0, -1.0, -20.0), at(20.0, 20.0))).unwrap();
    let mut stage = Stage::of(world, 0);
    let guard = stage.spawn(AgentKind::builder("Guard", Units::Metres).guard(Guard::default()), Vec3::ZERO);
    let intruder = stage.spawn(AgentKind::builder("Player", Units::Metres).tag(PLAYER_TAG), at(0.0, -10.0));

    assert_about(stage.mind(guard).sight().unwrap().0, 11.2, 0.01);
    assert_eq!(stage.run(4.0).states(guard), "Idle Alert Chase Attack");
    assert_near(stage.position(guard), stage.position(intruder), 1.7);
}

#[test]
fn pausing_freezes_timers_and_death_cancels_the_action_once() {
    let mut stage = Stage::open();
    let sleeper = stage.spawn(npc().brain(once(Wait::seconds(2.0))), Vec3::ZERO);
    let busy = act(|_| Status::Running)
        .on_stop(|npc, _| npc.set(Key::new("Stops"), npc.get(Key::new("Stops")).unwrap_or(0) + 1));
    let doomed = stage.spawn(npc().brain(busy), at(9.0, 0.0));

    stage.run(1.0).sim.agent_mut(sleeper).unwrap().pause();
    stage.sim.damage(doomed, 100.0, None).unwrap();
    stage.run(5.0).sim.agent_mut(sleeper).unwrap().resume();
    assert_eq!(stage.run(0.8).states(sleeper), "Busy");
    assert_eq!(stage.run(0.5).states(sleeper), "Busy Succeeded");
    assert_eq!(stage.get(doomed, "Stops"), Some(1));
}

#[test]
fn the_game_can_force_a_state() {
    let mut stage = Stage::open();
    let guard = stage.spawn(npc().guard(on_beat()), Vec3::ZERO);
    stage.run(1.0).mind(guard).set_state("Patrol").unwrap();

    assert_eq!(stage.run(0.2).states(guard), "Idle Patrol Patrol");
    assert!(stage.mind(guard).set_state("Patrl").unwrap_err().message.ends_with("did you mean `Patrol`?"));
}

#[test]
fn guards_that_watch_and_strike_allocate_nothing() {
    let mut stage = Stage::open();
    let at_post = Guard { patrol: Patrol::through(["home"]), ..Guard::default() };
    let kind = npc().movement(Movement::Navmesh).guard(at_post).build().unwrap();
    for x in -7..7 {
        stage.sim.spawn(&kind, at(x as f32 * 10.0, 0.0)).unwrap();
    }
    let victim = stage.spawn(player().health(1e6), at(0.0, -5.0));
    stage.sim.explain_decisions(false);

    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        stage.sim.run_for(10.0);
        let before = stage.agent(victim).health();
        assert_eq!(allocation_counter::measure(|| stage.sim.run_for(5.0)).count_total, 0);
        assert!(stage.agent(victim).health() < before);
    });
}

#[test]
fn a_guard_stays_in_attack_while_its_target_strolls_off() {
    let mut stage = Stage::open();
    let guard = stage.spawn(npc().guard(on_beat()), at(0.0, 70.0));
    let stroller = stage.spawn(player().speed(8.0), at(0.0, 55.0));
    stage.sim.move_to(stroller, at(0.0, -70.0)).unwrap();

    assert_eq!(stage.run(9.0).states(guard), "Idle Alert Chase Attack");
    assert!(stage.agent(stroller).health() <= 50.0);
}
