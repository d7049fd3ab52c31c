use prowlkit_brain::*;

use crate::support::*;

fn fault(behaviour: impl Action<Stage>) -> String {
    Rig::build(behaviour, &[("Hunger", 0.into()), ("Mood", "Calm".into())]).err().unwrap().to_string()
}

fn with_idle(state: State<Stage>) -> Machine<Stage> {
    Machine::new("Idle").state("Idle", state).state("Patrol", State::idle().forced())
}

#[test]
fn an_unknown_state_is_named_with_its_field_and_the_nearest_name() {
    let advice = "there is no state `Patrl`; did you mean `Patrol`?";
    let at = |field: &str| format!("brain.machine.{field}: {advice}");
    assert_eq!(fault(with_idle(State::idle().on("always", "Patrl"))), at("states.Idle.transitions[0].to"));
    assert_eq!(fault(with_idle(State::new(endless("a")).then("Patrl"))), at("states.Idle.then"));
    assert_eq!(fault(Machine::new("Patrl").state("Patrol", State::idle())), at("initial"));
    let interrupt = Transition::new("always", "Idle").except("Patrl");
    assert_eq!(fault(with_idle(State::idle()).interrupt(interrupt)), at("interrupts[0].except[0]"));
}

#[test]
fn unreachable_repeated_and_missing_states_are_faults() {
    let lost = with_idle(State::idle()).state("Lost", State::idle().on("always", "Lost"));
    assert!(fault(lost).starts_with("brain.machine.states.Lost: nothing leads to this state"));
    assert!(
        fault(with_idle(State::idle()).state("Idle", State::idle())).contains("two states called `Idle`")
    );
    assert!(fault(Machine::new("Idle")).contains("at least one state"));
}

#[test]
fn a_key_must_be_written_and_of_the_right_type() {
    assert_eq!(
        fault(Sequence::new(job("a", 1)).then(Branch::guarded("Hungre > 1", job("b", 1)))),
        "brain.sequence[1].branch.when: `Hungre` is read but never written; did you mean `Hunger`?"
    );
    assert!(fault(Branch::guarded("arived", job("a", 1))).ends_with("did you mean `arrived`?"));
    assert!(
        fault(Branch::guarded("Mood > 1", job("a", 1)))
            .ends_with("`Mood` holds text, but is read as a number")
    );
    assert!(
        fault(Effects::new(["Hunger = true"])).ends_with("holds a number, but is set here to true or false")
    );
}

#[test]
fn numbers_are_checked() {
    let choice = Choice::new("Eat", job("a", 1)).consider(Consideration::of("Hunger").between(1.0, 1.0));
    assert!(
        fault(Utility::new([choice]))
            .starts_with("brain.utility.choices[0].considerations[0].max: must be above")
    );
    assert!(fault(Timeout::new(f32::NAN, job("a", 1))).starts_with("brain.timeout.seconds: must be"));
}

#[test]
fn nesting_has_a_limit() {
    let deep = (0..200).fold(job("a", 1).boxed(), |inner, _| Invert::new(inner).boxed());
    assert!(fault(deep).ends_with("nested too deeply"));
}
