use super::stage::*;

fn fault(kind: KindBuilder) -> String {
    kind.build().unwrap_err().to_string()
}

#[test]
fn two_senses_may_not_write_one_key() {
    assert_eq!(
        fault(npc().sense(Sight::default()).sense(Throttle::new(1.0, Sight::default()))),
        "senses[1].throttle.sense.sight: `SeenTarget` is already written by senses[0]; give one of them a `prefix`"
    );
}

#[test]
fn a_key_that_nothing_writes_is_named_with_the_sense_that_would() {
    assert_eq!(
        fault(npc().brain(Chase::default())),
        "brain.chase.target: `SeenTarget` is read but never written; add the sense `sight`"
    );
    let misspelt = npc().sense(Sight::default()).brain(Branch::guarded("SeenTraget", Wait::default()));
    assert!(fault(misspelt).ends_with("did you mean `SeenTarget`?"));
    let places = std::collections::BTreeMap::from([("Gate".into(), Vec3::ZERO)]);
    assert!(fault(npc().places(places).brain(GoTo::place("Gat"))).ends_with("did you mean `Gate`?"));
}

#[test]
fn every_stock_key_is_traced_to_its_sense() {
    let all = npc()
        .sense(Sight::default())
        .sense(Proximity::default())
        .sense(Hearing::default())
        .sense(Sounds::default())
        .sense(Awareness::default())
        .sense(Watched::default())
        .sense(Surroundings::default())
        .sense(Neighbours::default())
        .sense(Stamina::default())
        .sense(Vitals::default())
        .sense(DoorOpener::default())
        .sense(SafeWatch::default())
        .sense(Hideout::default())
        .sense(DirectorWatch::default());
    for key in all.build().unwrap().key_names() {
        assert!(
            fault(npc().brain(Branch::guarded(key.as_str(), Wait::default()))).contains("add the sense"),
            "{key}"
        );
    }
}

#[test]
fn bad_settings_are_named() {
    for (kind, field) in [
        (npc().sense(Sight { range: Some(f32::NAN), ..Sight::default() }), "senses[0].sight.range"),
        (npc().sense(Sight { field_of_view: 400.0, ..Sight::default() }), "senses[0].sight.field_of_view"),
        (npc().sense(Awareness::default()), "senses[0].awareness.sources"),
        (npc().sense(Throttle::new(1.0, Hearing::default())), "senses[0].throttle.sense"),
        (npc().brain(Wait::seconds(Seconds::Between(3.0, 1.0))), "brain.wait.seconds"),
        (npc().brain(Patrol::through([Vec3::ZERO, Vec3::NAN])), "brain.patrol.points[1]"),
        (npc().brain(GraphRoam::default()), "brain.graph_roam"),
        (npc().sense(Stamina::default()).brain(GoTo::place("Stamina")), "brain.go_to.to"),
    ] {
        assert_eq!(kind.build().unwrap_err().field, field);
    }
}
