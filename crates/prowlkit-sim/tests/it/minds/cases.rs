//! Scenes that other engines get wrong.

use super::stage::*;

#[test]
fn a_target_lost_round_a_corner_is_sought_where_it_was_last_seen() {
    let mut stage = Stage::with([wall(at(4.0, -27.0), at(24.0, -26.0))]);
    let sight = Sight { range: Some(60.0), memory: 5.0, ..Sight::default() };
    // It is slow to react, so that the target is behind the wall before it sets off.
    let brain = Machine::new("Watch")
        .state("Watch", State::idle().on("SeenPosition and not SeenTarget", "Chase"))
        .state("Chase", State::new(Chase::default()).then("Lost"))
        .state("Lost", State::idle());
    let guard = stage.spawn(npc().sense(sight).brain(brain), Vec3::ZERO);
    let target = stage.spawn(player(), at(0.0, -30.0));
    stage.run(0.5).sim.move_to(target, at(20.0, -30.0)).unwrap();
    let last_seen: Vec3 = stage.run(0.6).get(guard, "SeenPosition").unwrap();
    let lost_at: f64 = stage.get(guard, "SeenAt").unwrap();
    assert_eq!(stage.get::<AgentId>(guard, "SeenTarget"), None);
    assert_near(last_seen, at(4.0, -30.0), 2.0);
    stage.sim.add_tag(target, HIDDEN_TAG).unwrap();
    stage.sim.move_to(target, at(70.0, -70.0)).unwrap();

    stage.watch(6.0, |stage| match stage.sim.time() - lost_at {
        ..4.95 => assert_eq!(stage.get(guard, "SeenPosition"), Some(last_seen)),
        5.15.. => assert_eq!(stage.get::<Vec3>(guard, "SeenPosition"), None),
        _ => {}
    });
    assert_near(stage.position(guard), last_seen, 3.0);
    assert_eq!(stage.states(guard), "Watch Chase Lost");
}

#[test]
fn an_urgent_branch_cancels_the_walk_once_before_it_starts() {
    const DANGER: Key<Vec3> = Key::new("Danger");
    let mut stage = Stage::open();
    let flee = Flee { from: Some(DANGER.name().into()), distance: Some(200.0), speed: None };
    let tree = Selector::new(Branch::named("Flee", flee).when("Danger"))
        .or(Branch::named("Patrol", GoTo::place(at(40.0, 0.0))));
    let id = stage.spawn(npc().declares(DANGER).brain(once(tree)), at(-40.0, 0.0));

    stage.run(1.0).mind(id).blackboard_mut().set(DANGER, at(-24.0, -8.0));
    stage.events.clear();
    assert_eq!(stage.run(0.1).states(id), "Flee", "on the next brain tick");
    stage.run(2.9).mind(id).blackboard_mut().clear(DANGER);
    assert!(stage.position(id).z > 20.0);

    assert_eq!(stage.run(9.0).states(id), "Flee Patrol Succeeded");
    assert_near(stage.position(id), at(40.0, 0.0), 3.0);
}

#[test]
fn the_cancelled_walk_is_told_once_and_first() {
    let tell = |event: &'static str| {
        move |npc: &mut Npc| npc.emit(EventKind::Custom { name: event.into(), detail: "".into() })
    };
    let walk = act(|npc| {
        npc.move_to(at(40.0, 0.0));
        Status::Running
    });
    let walk = walk.on_start(tell("walk")).on_stop(move |npc, ending| {
        assert_eq!(ending, Ending::Cancelled);
        tell("cancel")(npc);
    });
    let tree =
        Selector::new(Branch::guarded("Danger", act(|_| Status::Running).on_start(tell("flee")))).or(walk);
    let mut stage = Stage::open();
    let id = stage.spawn(npc().value("Danger", false).brain(tree), at(-40.0, 0.0));
    stage.run(1.0).mind(id).blackboard_mut().set_value("Danger", true);
    stage.run(3.0).mind(id).blackboard_mut().set_value("Danger", false);

    let told = stage.run(1.0).events.iter().filter_map(|event| match &event.kind {
        EventKind::Custom { name, .. } => Some(name.as_str()),
        _ => None,
    });
    assert_eq!(told.collect::<Vec<_>>(), ["walk", "cancel", "flee", "walk"]);
}

#[test]
fn two_needs_nearly_tied_are_met_one_after_the_other_until_a_threat() {
    const FLIP: Key<bool> = Key::new("Flip");
    let need = |name: &str, place, high_when| {
        let score = Input::custom(move |npc| if npc.has(FLIP) == high_when { 0.61 } else { 0.59 });
        let errand = Sequence::new(GoTo::place(place))
            .then(Wait::seconds(1.0))
            .then(Effects::new([&*format!("{name}Done = true")]));
        Choice::new(name, errand).when(&*format!("not {name}Done")).consider(Consideration::of(score))
    };
    let flee = Choice::new("Flee", Wait::default()).consider(Consideration::of("Threat"));
    let brain = Utility::new([need("Drink", at(-20.0, 0.0), true), need("Eat", at(20.0, 0.0), false), flee])
        .margin(0.1);
    let mut stage = Stage::open();
    let id = stage.spawn(
        npc().value("Threat", 0).sense(sense(FLIP, |npc| Some(!npc.has(FLIP)))).brain(brain),
        Vec3::ZERO,
    );

    assert_eq!(stage.visits(id, &[at(-20.0, 0.0)], 3.5), [0]);
    assert_eq!((stage.states(id).as_str(), stage.get(id, "DrinkDone")), ("Drink Eat", Some(true)));
    stage.mind(id).blackboard_mut().set_value("Threat", 0.95);
    assert_eq!(stage.run(0.1).states(id), "Drink Eat Flee");
}

#[test]
fn a_plan_that_cannot_exist_says_why_and_is_made_once_it_can() {
    let steps = [
        PlanStep::new("Gather", Wait::seconds(1.0)).effect("Wood += 1"),
        PlanStep::new("PickUp", GoTo { within: Some(5.0), ..GoTo::place("NearestTarget") })
            .requires("NearestTarget")
            .effect("HasKey = true"),
    ];
    let brain = Planner::new([Goal::new("Unlock", "HasKey and Wood >= 1")], steps).budget(100);
    let mut stage = Stage::open();
    let id = stage.spawn(
        npc().sense(Proximity { targets: Targets::Tag("Key".into()), ..Proximity::default() }).brain(brain),
        Vec3::ZERO,
    );

    let why = NoPlan::Missing("NearestTarget".into());
    let refusal = Reason::NoPlan { goal: "Unlock".into(), why, searched: 100 };
    assert_eq!(stage.run(5.0).mind(id).why().unwrap().reasons, [refusal]);
    assert_eq!(stage.states(id), "");

    stage.spawn(npc().tag("Key").crowd(CrowdRole::Ghost), at(20.0, 0.0));
    assert_eq!(stage.run(4.0).get(id, "HasKey"), Some(true));
    assert_eq!(stage.states(id), "Gather PickUp");
    assert_near(stage.position(id), at(20.0, 0.0), 5.0);
}
