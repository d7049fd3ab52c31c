use prowlkit_brain::*;

use crate::support::*;

#[test]
fn a_change_stops_exits_passes_data_enters_and_starts_in_that_order() {
    let spotted = Transition::new("Near < 5", "Chase").set("Prey = Near").set("emit(passed)");
    let machine = Machine::new("Idle")
        .state("Idle", State::new(endless("idle")).exit("emit(exit)").transition(spotted))
        .state("Chase", State::new(endless("chase")).enter("emit(enter)"));
    let mut rig = Rig::new(machine, &["Near"]);

    assert_eq!(rig.run(2), "+idle");
    assert_eq!(rig.set("Near", 3).run(2), "!idle exit passed enter +chase");
    assert_eq!(rig.memory.board.value("Prey"), &Value::from(3));
    assert_eq!(rig.why(), "Idle to Chase: Near < 5 (Near is 3)");
}

#[test]
fn no_reason_is_kept_unless_asked_for() {
    let mut rig = Rig::new(Machine::new("A").state("A", State::idle().on("after(0.2)", "A")), &[]);
    rig.memory.explain(false);
    rig.run(10);
    assert_eq!(rig.memory.why(), None);
}

#[test]
fn interrupts_come_first_keep_their_exceptions_and_do_not_flap() {
    let machine = Machine::new("Work")
        .interrupt(Transition::new("Fire", "Flee").except("Hide"))
        .interrupt(Transition::new("Bell", "Work"))
        .state("Work", State::new(endless("work")).on("Fire", "Hide"))
        .state("Flee", State::new(endless("flee")).on("Trapped", "Hide"))
        .state("Hide", State::new(endless("hide")));
    let mut rig = Rig::new(machine, &["Fire", "Bell", "Trapped"]);

    assert_eq!(rig.set("Fire", true).set("Bell", true).run(5), "+work !work +flee");
    assert_eq!(rig.set("Bell", false).set("Trapped", true).run(5), "!flee +hide");
}

#[test]
fn new_fires_once_for_each_value_and_may_re_enter() {
    let machine = Machine::new("Look").state("Look", State::new(endless("look")).on("new(Noise)", "Look"));
    let mut rig = Rig::new(machine, &["Noise"]);
    rig.run(1);

    assert_eq!(rig.set("Noise", 1).run(5), "!look +look");
    assert_eq!(rig.set("Noise", 2).run(5), "!look +look");
}

#[test]
fn then_and_otherwise_follow_how_the_action_ended() {
    let machine = Machine::new("A")
        .state("A", State::new(job("a", 1)).then("B").otherwise("A"))
        .state("B", State::new(failing("b", 1)).then("A").otherwise("C"))
        .state("C", State::new(job("c", 1)).on("succeeded and after(1)", "D"))
        .state("D", State::idle());
    let mut rig = Rig::new(machine, &[]);

    assert_eq!(rig.run(11), "+a -a +b -b +c -c");
    assert_eq!(rig.state(), "C");
    rig.run(1);
    assert_eq!(rig.state(), "D");
}

#[test]
fn a_state_asked_for_in_a_callback_wins_and_no_exit_runs_twice() {
    let leaving =
        State::new(endless("a")).exit("emit(exit)").exit(Effect::<Stage>::call(|c| c.go_to_state("C")));
    let machine = Machine::new("A")
        .state("A", leaving.on("always", "B"))
        .state("B", State::new(endless("b")))
        .state("C", State::new(endless("c")).forced());
    assert_eq!(Rig::new(machine, &[]).run(3), "+a !a exit +c");
}

#[test]
fn an_update_can_name_the_next_state() {
    let reload = act(|context: &mut Context<Stage>| {
        context.go_to_state("Reloading");
        Status::Running
    });
    let machine =
        Machine::new("Idle").state("Idle", State::new(reload)).state("Reloading", State::idle().forced());
    let mut rig = Rig::new(machine, &[]);
    rig.tick();
    assert_eq!(rig.state(), "Reloading");
}

#[test]
fn a_nested_machine_ends_with_its_last_state_and_can_be_entered_by_name() {
    let inner = Machine::new("Aim")
        .state("Aim", State::new(job("aim", 1)).then("Fire"))
        .state("Fire", State::new(job("fire", 2)).last());
    let outer =
        Machine::new("Fight").state("Fight", State::new(inner).then("Rest")).state("Rest", State::idle());
    let mut rig = Rig::new(outer, &[]);

    rig.run(2);
    assert!(rig.state() == "Fire" && rig.memory.is_in("Fight"));
    rig.run(1);
    assert_eq!(rig.state(), "Rest");
    rig.memory.request_state("Fire");
    assert_eq!(rig.run(1), "+fire");
}
