use prowlkit_brain::*;

use crate::support::*;

fn holds(text: &str) -> bool {
    let keys = [
        ("Yes", true.into()),
        ("No", false.into()),
        ("Unset", Value::None),
        ("Three", 3.into()),
        ("Tenth", 0.1_f32.into()),
        ("Mood", "Calm".into()),
        ("Empty", Vec::<f32>::new().into()),
    ];
    Rig::build(Branch::guarded(text, job("a", 1)), &keys).unwrap().tick() == Status::Success
}

#[test]
fn conditions_mean_what_they_say() {
    let true_ones = "Yes; Three; not No; not Unset; not Empty; Three < 4; Three <= 3; Three >= 3; Three > Tenth; \
        Three > -1; Tenth == 0.1; Tenth <= 0.1; Mood == 'Calm'; Mood != \"Wild\"; Unset == false; timer(Unset); \
        Yes or No and No; not (Yes and No); always";
    let false_ones =
        "No; Three < 3; Three > 3; Unset < 1; Unset >= 1; (Yes or No) and No; after(1); timer(Three)";
    true_ones.split("; ").for_each(|text| assert!(holds(text), "{text}"));
    false_ones.split("; ").for_each(|text| assert!(!holds(text), "{text}"));
}

#[test]
fn unreadable_text_says_what_to_write() {
    for (text, advice) in [
        ("A && B", "write `and` in place of `&&`"),
        ("!A", "write `not` in place of `!`"),
        ("A = 3", "write `==` to compare"),
        ("A <", "at the end"),
        ("(A or B", "expected `)`"),
        ("afer(2)", "did you mean `after`?"),
        ("A B", "but found `B`"),
        ("A < 1x", "`1x` is not a number"),
        ("", "expected a name"),
        (&"(".repeat(100_000), "nests more than"),
    ] {
        let problem = text.parse::<When<Stage>>().err().unwrap();
        assert!(problem.contains(advice), "{problem}");
    }
}

#[test]
fn effects_change_keys_in_order() {
    let effects = ["A = 2", "A += 3", "B = A", "B -= 1", "C = 'x'", "clear(C)", "start(T, 2)", "emit(Done)"];
    let mut rig = Rig::new(Effects::new(effects), &[]);

    assert_eq!(rig.run(1), "Done");
    let board: Vec<_> = rig.memory.board.iter().map(|(key, value)| format!("{key}={value}")).collect();
    assert_eq!(board, ["A=5", "B=4", "T=2.1"]);
}

#[test]
fn a_key_that_was_never_declared_is_kept_all_the_same() {
    const SCORE: Key<i32> = Key::new("Score");
    let count = act(|context: &mut Context<Stage>| {
        context.set(SCORE, context.get(SCORE).unwrap_or(0) + 1);
        Status::Running
    });
    let mut rig = Rig::new(count, &[]);
    rig.run(3);
    assert_eq!(rig.memory.board.get(SCORE), Some(3));
}
