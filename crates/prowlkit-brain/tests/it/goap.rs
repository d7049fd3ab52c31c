use prowlkit_brain::*;

use crate::support::*;

fn step(name: &str, requires: &str, effect: &str) -> PlanStep<Stage> {
    PlanStep::new(name, job(name, 2)).requires(requires).effect(effect)
}

#[test]
fn the_cheapest_plan_is_taken_to_its_end() {
    let steps = [
        step("buy", "always", "Fire = true").cost(9.0),
        step("chop", "always", "Wood += 1"),
        step("light", "Wood >= 2", "Fire = true"),
    ];
    let mut rig = Rig::new(Planner::new([Goal::new("Warm", "Fire")], steps), &[]);

    rig.tick();
    assert_eq!(rig.why(), "plan for Warm: chop, chop, light (cost 3)");
    assert_eq!(rig.run(9), "+chop -chop +chop -chop +light -light");
    assert_eq!(rig.tick(), Status::Success);
}

#[test]
fn a_change_of_facts_cancels_a_step_that_is_no_longer_wanted() {
    let steps =
        [PlanStep::new("fetch", endless("fetch")).effect("Key = true"), step("open", "Key", "Open = true")];
    let mut rig = Rig::new(Planner::new([Goal::new("Enter", "Open")], steps), &[]);
    rig.run(3);
    assert_eq!(rig.set("Key", true).run(1), "!fetch +open");
}

#[test]
fn a_step_that_fails_is_planned_around() {
    let steps = [
        PlanStep::new("pick", failing("pick", 1)).effect("Open = true"),
        step("bash", "always", "Open = true").cost(5.0),
    ];
    assert_eq!(
        Rig::new(Planner::new([Goal::new("Enter", "Open")], steps), &[]).run(5),
        "+pick -pick +bash -bash"
    );
}

#[test]
fn a_goal_with_no_plan_says_why_and_gives_way_to_the_next() {
    let goals = [Goal::new("Enter", "Open"), Goal::new("Stock", "Wood > 0")];
    let mut rig = Rig::new(
        Planner::new(goals, [step("open", "Key", "Open = true"), step("chop", "always", "Wood += 1")]),
        &["Key"],
    );
    rig.tick();
    assert_eq!(
        rig.why(),
        "no plan for Enter: it needs `Key`, which no step provides; plan for Stock: chop (cost 1)"
    );
}

#[test]
fn an_endless_search_stops_at_its_budget_and_is_not_repeated() {
    let planner =
        Planner::new([Goal::new("Debt", "Wood < 0")], [step("chop", "always", "Wood += 1")]).budget(50);
    let mut rig = Rig::new(planner, &[]);
    rig.run(20);

    let why = NoPlan::OutOfBudget;
    let first =
        Decision { time: 0.1, reasons: vec![Reason::NoPlan { goal: "Debt".into(), why, searched: 50 }] };
    assert_eq!(rig.memory.why(), Some(&first));
}

#[test]
fn a_planner_in_a_tree_interrupts_once_it_has_a_plan() {
    let planner = Planner::new([Goal::new("Enter", "Open")], [step("open", "Key", "Open = true")]);
    let mut rig = Rig::new(Selector::new(planner).or(endless("idle")), &["Key"]);
    assert_eq!(rig.run(20), "+idle");
    assert_eq!(rig.set("Key", true).run(2), "!idle +open -open");
}

#[test]
fn a_planner_with_nothing_to_do_gives_way_in_a_selector_and_passes_in_a_sequence() {
    let planner = || Planner::new([Goal::new("Enter", "Open")], [step("open", "always", "Open = true")]);
    assert_eq!(Rig::new(Selector::new(planner()).or(endless("idle")), &[]).run(9), "+open -open +idle");
    let tree = Selector::new(Sequence::new(planner()).then(endless("loot"))).or(endless("idle"));
    assert_eq!(Rig::new(tree, &[]).set("Open", true).run(9), "+loot");
}
