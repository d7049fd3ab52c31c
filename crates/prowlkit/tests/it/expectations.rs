//! An expectation passes when it should, and otherwise says why not.

use prowlkit::scenario::Verdict;

use crate::support::yard;

/// Ann crosses the yard in about 4 s, and Cal stands still. A guard has a player come into view at 3 s.
fn verdict(expectation: &str) -> Verdict {
    let scenario = yard(&format!(
        "kind.Guard = {{ brain = 'guard', speed = 0 }}
         npc = [
           {{ name = 'Ann', at = 'West', go_to = 'East' }},
           {{ name = 'Cal', at = [-30, 0, 14] }},
           {{ kind = 'Guard', at = [34, 0, -14], facing = [10, 0, -14] }},
         ]
         player = [{{ name = 'Thief', at = [-30, 0, -14] }}]
         event = [{{ name = 'Enter', time = 3, who = 'Thief', teleport = [26, 0, -14] }}, {{ name = 'Late', time = 99 }}]
         expect = [{{ {expectation} }}]"
    ));
    scenario.run().unwrap().expectations.remove(0)
}

#[test]
fn true_expectations_pass() {
    for expectation in [
        "who = 'Ann', reaches = 'East', within = 5",
        "reaches = 'East', at_least = 1",
        "who = 'Cal', never_reaches = 'East'",
        "who = 'Ann', never_reaches = 'West', after = 'Enter'",
        "who = 'Guard', enters = 'Chase', after = 'Enter', within = 3",
        "who = 'Guard', enters = ['Alert', 'Chase']",
        "who = 'Guard', never_enters = ['Chase', 'Attack'], within = 2.9",
        "never = ['fallen', 'dead']",
    ] {
        assert_eq!(verdict(expectation).failure, None, "{expectation}");
    }
}

#[test]
fn false_expectations_fail_as_soon_as_that_is_certain() {
    for (expectation, seconds, message) in [
        ("who = 'Ann', reaches = 'East', within = 2", 2.0..2.1, "Ann has not reached East"),
        (
            "who = ['Ann', 'Cal'], reaches = 'East'",
            10.0..10.1,
            "Cal has not reached East; it is at (-30, 0, 14)",
        ),
        ("reaches = 'East', at_least = 2", 10.0..10.1, "2 of 3"),
        ("never_reaches = 'East'", 3.0..4.5, "Ann has reached East"),
        ("who = 'Ann', ends_at = 'West'", 10.0..10.1, "Ann does not end at West"),
        ("who = 'Guard', never_enters = 'Chase'", 3.0..6.0, "Guard has entered Chase"),
        ("who = 'Guard', enters = 'Chase', within = 1", 1.0..1.1, "Guard has not entered Chase"),
        ("who = 'Cal', becomes = 'hurt'", 10.0..10.1, "Cal has not been hurt"),
        ("never = 'stuck', after = 'Late'", 10.0..10.1, "\"Late\" never happened"),
    ] {
        let failure = verdict(expectation).failure.expect(expectation);
        assert!(
            seconds.contains(&(failure.time + 1e-3)) && failure.message.contains(message),
            "{expectation}: {failure}"
        );
    }
}

#[test]
fn a_failure_shows_its_line_and_the_npcs_timeline() {
    let text = verdict("who = 'Guard', never_enters = 'Chase', after = 'Enter'").to_string();
    assert!(text.starts_with("✗ Guard never enters Chase after \"Enter\" (line 12)"), "{text}");
    let (event, change) = (text.find("Enter: a teleport").unwrap(), text.find("Alert → Chase").unwrap());
    assert!(event < change && !text.contains("Ann"), "{text}");
}
