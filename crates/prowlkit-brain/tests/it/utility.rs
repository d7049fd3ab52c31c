use prowlkit_brain::*;

use crate::support::*;

fn need(name: &str, action: Job) -> Choice<Stage> {
    Choice::new(name, action).consider(Consideration::of(name))
}

#[test]
fn only_a_lead_beyond_the_margin_changes_the_choice() {
    let brain = Utility::new([need("Eat", endless("eat")), need("Drink", endless("drink"))]);
    let mut rig = Rig::new(brain, &["Eat", "Drink"]);

    assert_eq!(rig.set("Eat", 0.5).set("Drink", 0.5).run(2), "+eat");
    assert_eq!(rig.set("Drink", 0.59).run(2), "");
    assert_eq!(rig.set("Drink", 0.65).run(2), "!eat +drink");
    assert_eq!(rig.why(), "chose Drink: Drink 0.65, Eat 0.5");
    assert_eq!(rig.set("Drink", 0).set("Eat", 0.01).run(2), "!drink +eat");
    assert_eq!(rig.set("Eat", 0).tick(), Status::Failure);
}

#[test]
fn a_choice_that_fails_gives_way_for_a_while() {
    let brain =
        Utility::new([need("Eat", failing("eat", 1)), Choice::new("Rest", endless("rest")).weight(0.2)]);
    let mut rig = Rig::new(brain, &["Eat"]);
    assert_eq!(rig.set("Eat", 1).run(10), "+eat -eat +rest");
    assert_eq!(rig.run(1), "!rest +eat -eat");
}

#[test]
fn a_consideration_is_normalised_inverted_then_curved() {
    let nearness = Consideration::<()>::of(()).between(10.0, 30.0).inverted().curve(Curve::Quadratic);
    assert_eq!([0.0, 20.0, 99.0, f32::NAN].map(|distance| nearness.rate(distance)), [1.0, 0.25, 0.0, 0.0]);
    let logistic = Curve::Logistic { steepness: 10.0, midpoint: 0.5 };
    assert_eq!([0.0, 1.0].map(|input| logistic.apply(input)), [0.0, 1.0]);
    assert_eq!([0.29, 0.3].map(|input| Curve::Threshold(0.3).apply(input)), [0.0, 1.0]);
}

#[test]
fn things_are_picked_by_score() {
    let scored = [("a", 0.0), ("b", 0.4), ("c", 0.2), ("d", 0.4)];
    assert_eq!(best(scored), Some(("b", 0.4)));
    assert_eq!(best([("a", 0.0)]), None);
    assert_eq!(ranked(scored).iter().map(|(name, _)| *name).collect::<String>(), "bdca");
    let mut rng = fastrand::Rng::with_seed(1);
    let draws: String = (0..1000).map(|_| weighted(scored, &mut rng).unwrap().0).collect();
    assert!(!draws.contains('a') && (150..250).contains(&draws.matches('c').count()));
}

#[test]
fn a_committed_choice_keeps_its_score_but_can_still_be_beaten() {
    let brain = Utility::new([need("Eat", endless("eat")).commit(), need("Flee", endless("flee"))]);
    let mut rig = Rig::new(brain, &["Eat", "Flee"]);
    rig.set("Eat", 0.6).run(1);
    assert_eq!(rig.set("Eat", 0).set("Flee", 0.65).run(3), "");
    assert_eq!(rig.set("Flee", 0.75).run(1), "!eat +flee");
}

#[test]
fn a_choice_that_cannot_start_interrupts_nothing() {
    let barred = Choice::new("Eat", Branch::guarded("Food", endless("eat")));
    let mut rig =
        Rig::new(Utility::new([barred, Choice::new("Rest", endless("rest")).weight(0.2)]), &["Food"]);
    assert_eq!(rig.run(30), "+rest");
}
