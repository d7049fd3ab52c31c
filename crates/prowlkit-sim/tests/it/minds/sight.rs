use super::stage::*;

fn sees(sight: Sight, solids: Vec<Solid>, feet: Vec3) -> bool {
    let mut stage = Stage::with(solids);
    let watcher = stage.spawn(npc().sense(sight).crowd(CrowdRole::Ghost), Vec3::ZERO);
    let target = stage.spawn(player(), feet);
    stage.run(0.2).get(watcher, "SeenTarget") == Some(target)
}

#[test]
fn sight_needs_range_cone_and_a_clear_line() {
    let screen = || vec![wall(at(-5.0, -3.0), at(5.0, -2.5)).tag("Glass")];
    assert!(sees(Sight::default(), vec![], at(0.0, -39.0)));
    assert!(sees(Sight::default(), vec![], Vec3::ZERO), "no direction is no reason to be blind");
    assert!(!sees(Sight::default(), vec![], at(0.0, -41.0)));
    assert!(
        sees(Sight::default(), vec![], at(17.0, -10.0)) && !sees(Sight::default(), vec![], at(18.0, -10.0))
    );
    assert!(!sees(Sight::default(), screen(), at(0.0, -20.0)));
    assert!(sees(Sight { see_through: vec!["Glass".into()], ..Sight::default() }, screen(), at(0.0, -20.0)));
    let low_wall = vec![Solid::block("Wall", at(-5.0, -11.0), vec3(5.0, 3.5, -10.0))];
    assert!(sees(Sight::default(), low_wall, at(0.0, -20.0)), "sight runs from head to head");
}

#[test]
fn the_notice_radius_needs_no_cone_and_visibility_shortens_the_range() {
    let behind = || vec![wall(at(-5.0, 3.0), at(5.0, 3.5))];
    let alert = Sight { notice_radius: 8.0, ..Sight::default() };
    assert!(sees(alert.clone(), vec![], at(0.0, 7.0)) && !sees(alert.clone(), behind(), at(0.0, 7.0)));
    assert!(sees(Sight { notice_through_walls: true, ..alert }, behind(), at(0.0, 7.0)));
    let dusk = Sight { visibility: Some(Visibility::new(|_, _| 0.5)), ..Sight::default() };
    assert!(sees(dusk.clone(), vec![], at(0.0, -19.0)) && !sees(dusk, vec![], at(0.0, -21.0)));
}

#[test]
fn the_nearest_is_chosen_and_never_the_dead_the_hidden_or_the_sheltered() {
    let mut stage = Stage::open();
    let watcher = stage.spawn(npc().sense(Sight::default()).sense(Proximity::default()), Vec3::ZERO);
    let [d, c, b, a] = [35.0, 25.0, 15.0, 8.0].map(|z| stage.spawn(player(), at(0.0, -z)));
    assert_eq!(stage.run(0.2).get(watcher, "SeenTargets"), Some(vec![a, b, c, d]));

    stage.sim.damage(a, 100.0, None).unwrap();
    stage.sim.add_tag(b, HIDDEN_TAG).unwrap();
    stage.sim.world_mut().add_region(safe_area(at(-3.0, -28.0), at(3.0, -22.0))).unwrap();
    stage.run(0.2);
    assert_eq!(stage.get(watcher, "SeenTargets"), Some(vec![d]));
    assert_eq!(stage.get(watcher, "NearbyTargets"), Some(vec![d]));

    stage.sim.damage(d, 100.0, None).unwrap();
    assert_eq!(stage.run(0.2).get::<Vec3>(watcher, "SeenPosition"), None, "the dead are not remembered");
    assert_eq!(stage.number(watcher, "SeenDistance"), f32::INFINITY);
}

#[test]
fn a_prediction_runs_on_from_the_last_sighting_and_stops_short_of_walls() {
    let mut stage = Stage::with([wall(at(20.0, -40.0), at(21.0, -20.0))]);
    let watcher = stage.spawn(npc().sense(Sight { per_target: true, ..Sight::default() }), Vec3::ZERO);
    let runner = stage.spawn(player(), at(-10.0, -30.0));
    stage.sim.move_to(runner, at(16.0, -30.0)).unwrap();
    stage.run(1.2).sim.teleport(runner, at(0.0, 70.0)).unwrap();

    let seen: Vec3 = stage.run(0.3).get(watcher, "SeenPosition").unwrap();
    assert!(stage.get::<Vec3>(watcher, "PredictedPosition").unwrap().x > seen.x + 2.0);
    assert_near(stage.run(2.0).get(watcher, "PredictedPosition").unwrap(), at(18.0, -30.0), 0.2);
    assert_eq!(stage.get::<Vec<Value>>(watcher, "SeenMemory").unwrap().len(), 1);
    assert_eq!(stage.run(1.0).get::<Vec<Value>>(watcher, "SeenMemory"), Some(vec![]));
}

#[test]
fn teams_and_tags_choose_targets_and_prefixes_keep_senses_apart() {
    let mut stage = Stage::open();
    let looking_for = |prefix: &str, targets| Sight { prefix: prefix.into(), targets, ..Sight::default() };
    let kind = npc()
        .team("Red")
        .sense(looking_for("Foe", Targets::Enemies))
        .sense(looking_for("Friend", Targets::Allies))
        .sense(looking_for("Boss", Targets::Tag("Boss".into())))
        .sense(looking_for("Green", Targets::Team("Green".into())));
    let watcher = stage.spawn(kind, Vec3::ZERO);
    let friend = stage.spawn(npc().team("Red"), at(0.0, -10.0));
    let foe = stage.spawn(npc().team("Blue"), at(0.0, -20.0));
    let boss = stage.spawn(npc().team("Green").tag("Boss"), at(0.0, -30.0));
    stage.run(0.2);

    let seen = ["FoeSeenTarget", "FriendSeenTarget", "BossSeenTarget", "GreenSeenTarget"]
        .map(|key| stage.get(watcher, key));
    assert_eq!(seen, [foe, friend, boss, boss].map(Some));
}

#[test]
fn a_sense_is_reconfigured_for_one_agent_alone() {
    let mut stage = Stage::open();
    let kind = npc().sense(Hearing::default()).sense(Sight::default()).build().unwrap();
    let [keen, dull] = [-5.0, 5.0].map(|x| stage.sim.spawn(&kind, at(x, 0.0)).unwrap());
    let target = stage.spawn(player(), at(0.0, -60.0));

    stage.mind(keen).configure(Sight { range: Some(70.0), ..Sight::default() }).unwrap();
    stage.run(0.2);
    assert_eq!([keen, dull].map(|id| stage.get(id, "SeenTarget")), [Some(target), None]);
    assert_eq!(stage.mind(keen).sight(), Some((70.0, 120.0)));
    assert!(stage.mind(keen).configure(Proximity::default()).is_err());
    let fault = stage.mind(keen).configure(Sight { range: Some(-1.0), ..Sight::default() }).unwrap_err();
    assert_eq!(fault.field(), "senses[1].sight.range");
}
