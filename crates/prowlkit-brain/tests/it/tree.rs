use prowlkit_brain::*;

use crate::support::*;

#[test]
fn a_sequence_stops_at_the_first_failure() {
    let mut rig = Rig::new(Sequence::new(job("a", 2)).then(failing("b", 1)).then(job("c", 1)), &[]);
    assert_eq!([rig.tick(), rig.tick()], [Status::Running, Status::Failure]);
    assert_eq!(rig.run(0), "+a -a +b -b");
}

#[test]
fn a_selector_falls_back_and_does_not_retry_an_unguarded_child() {
    assert_eq!(Rig::new(Selector::new(failing("a", 1)).or(endless("b")), &[]).run(30), "+a -a +b");
}

#[test]
fn an_urgent_branch_cancels_a_lesser_one_before_it_starts() {
    let tree = Selector::new(Branch::named("Flee", endless("flee")).when("Danger")).or(endless("walk"));
    let mut rig = Rig::new(tree, &["Danger"]);
    rig.run(3);

    assert_eq!(rig.set("Danger", true).run(3), "!walk +flee");
    assert_eq!(rig.why(), "Flee: Danger");
    assert_eq!(rig.set("Danger", false).run(1), "!flee +walk");
    assert_eq!(rig.set("Danger", true).run(1), "!walk +flee");
}

#[test]
fn an_urgent_branch_that_keeps_failing_interrupts_only_once_a_second() {
    let tree = Selector::new(Branch::guarded("always", failing("flee", 1))).or(endless("walk"));
    assert_eq!(Rig::new(tree, &[]).run(25).matches("+walk").count(), 3);
}

#[test]
fn a_parallel_ends_with_its_first_child_and_cancels_the_rest() {
    let tree = Parallel::new(job("walk", 3)).with(job("wave", 1)).with(endless("hum"));
    assert_eq!(Rig::new(tree, &[]).run(3), "+walk +wave +hum -wave -walk !hum");
}

#[test]
fn decorators_change_how_their_child_ends() {
    let outcome = |action: Behaviour<Stage>| {
        let mut rig = Rig::new(action, &[]);
        let status = std::iter::repeat_with(|| rig.tick()).find(|status| *status != Status::Running);
        (status.unwrap(), rig.run(0))
    };
    assert_eq!(outcome(Invert::new(job("a", 2)).boxed()), (Status::Failure, "+a -a".into()));
    assert_eq!(outcome(Optional::new(failing("a", 2)).boxed()), (Status::Success, "+a -a".into()));
    assert_eq!(outcome(Repeat::new(Some(2), job("a", 1)).boxed()), (Status::Success, "+a -a +a -a".into()));
    assert_eq!(
        outcome(Retry::new(Some(2), failing("a", 1)).boxed()),
        (Status::Failure, "+a -a +a -a".into())
    );
    assert_eq!(outcome(Timeout::new(0.5, endless("a")).boxed()), (Status::Failure, "+a !a".into()));
}

#[test]
fn a_cooldown_lets_its_child_in_again_once_it_has_rested() {
    let mut rig = Rig::new(Selector::new(Cooldown::new(1.0, job("roar", 1))).or(endless("walk")), &[]);
    assert_eq!(rig.run(10), "+roar -roar +walk");
    assert_eq!(rig.run(1), "!walk +roar -roar");
}

#[test]
fn a_committed_branch_outlasts_its_condition() {
    let tree = Selector::new(Branch::guarded("Danger", job("flee", 5)).commit()).or(endless("walk"));
    let mut rig = Rig::new(tree, &["Danger"]);
    rig.set("Danger", true).run(1);
    assert_eq!(rig.set("Danger", false).run(5), "-flee +walk");
}
