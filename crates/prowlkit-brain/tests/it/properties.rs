use std::collections::BTreeSet;

use fastrand::Rng;
use prowlkit_brain::*;

use crate::support::*;

const KEYS: [&str; 3] = ["A", "B", "C"];

fn condition(rng: &mut Rng, depth: u32) -> String {
    let key = KEYS[rng.usize(..3)];
    match rng.u32(..if depth == 0 { 4 } else { 7 }) {
        0 => format!("{key} > 0.5"),
        1 => format!("{key} <= {}", KEYS[rng.usize(..3)]),
        2 => format!("new({key})"),
        3 => "after(0.3)".into(),
        4 => format!("not ({})", condition(rng, depth - 1)),
        5 => format!("({}) and {}", condition(rng, depth - 1), condition(rng, depth - 1)),
        _ => format!("{} or {}", condition(rng, depth - 1), condition(rng, depth - 1)),
    }
}

/// Any kind of brain, nested in any other.
fn behaviour(rng: &mut Rng, depth: u32) -> Behaviour<Stage> {
    if depth == 0 {
        return Job(rng.u64(..).to_string(), rng.usize(1..6), (rng.u32(..3) > 0).into()).boxed();
    }
    let [a, b, c] = [(); 3].map(|()| behaviour(rng, depth - 1));
    let [p, q] = [(); 2].map(|()| condition(rng, 1));
    let (p, q) = (p.as_str(), q.as_str());
    match rng.u32(..11) {
        0 => Sequence::new(a).then(b).then(c).boxed(),
        1 => Selector::new(Branch::guarded(p, a)).or(b).or(Branch::named("N", c).when(q)).boxed(),
        2 => Parallel::new(a).with(b).with(c).boxed(),
        3 => Machine::new("X")
            .interrupt(Transition::new(q, "Z"))
            .state("X", State::new(a).on(p, "Y").then("X"))
            .state("Y", State::new(b).last())
            .state("Z", State::new(c).on("done", "X"))
            .boxed(),
        4 => Utility::new(
            [("A", a), ("B", b), ("C", c)]
                .map(|(key, it)| Choice::new(key, it).consider(Consideration::of(key))),
        )
        .boxed(),
        5 => {
            let steps =
                [PlanStep::new("S", a).requires(p).effect("A = 1"), PlanStep::new("T", b).effect("B += 0.2")];
            Planner::new([Goal::new("G", "A > 0.8 and B > 0.6")], steps).budget(20).boxed()
        }
        6 => Timeout::new(0.4, a).boxed(),
        7 => Cooldown::new(0.4, a).boxed(),
        8 => Repeat::new(Some(2), a).boxed(),
        9 => Retry::new(Some(2), Invert::new(a)).boxed(),
        _ => Branch::named("M", Optional::new(a)).when(p).boxed(),
    }
}

#[test]
fn every_start_gets_exactly_one_stop_however_brains_nest() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let mut rig = Rig::new(behaviour(&mut rng, 3), &KEYS);
        for _ in 0..80 {
            match rng.u32(..20) {
                0 => rig.halt(),
                1 => rig.memory.request_state(["X", "Y"][rng.usize(..2)]),
                2..10 => _ = rig.set(KEYS[rng.usize(..3)], rng.f32()),
                _ => {}
            }
            rig.tick();
        }
        rig.halt();

        let mut running = BTreeSet::new();
        for line in &rig.log {
            let (sign, name) = line.split_at(1);
            assert!(
                if sign == "+" { running.insert(name) } else { running.remove(name) },
                "seed {seed}: {line}"
            );
        }
        assert!(running.is_empty() && rig.state().is_empty(), "seed {seed}");
    }
}

#[test]
fn a_condition_reads_back_as_it_is_shown() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..500 {
        let once = condition(&mut rng, 4).parse::<When<Stage>>().unwrap().to_string();
        let twice = once.parse::<When<Stage>>().unwrap().to_string();
        assert_eq!(once.replace(['(', ')'], ""), twice.replace(['(', ')'], ""));
    }
}

#[test]
fn any_text_is_read_or_refused_by_name() {
    let pieces =
        ["A", " ", "(", ")", "not ", " and ", "<", "=", "-", "1", ".", "'", "é", "new", "start", ",", "+"];
    let mut rng = Rng::with_seed(2);
    for _ in 0..5000 {
        let text: String = (0..rng.usize(..8)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        let problems = [text.parse::<When<Stage>>().err(), text.parse::<Effect<Stage>>().err()];
        assert!(problems.iter().flatten().all(|problem| problem.contains(&text)));
        assert!(problems.iter().any(Option::is_some), "`{text}` is both a condition and an effect");
    }
}
