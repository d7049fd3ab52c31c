//! A mistake is shown at its line, with its cause and the nearest valid name.

use prowlkit::nav::Rng;
use prowlkit::scenario::Scenario;

use crate::support::{YARD, yard};

#[test]
fn each_mistake_is_shown_at_its_line() {
    let cast = "kind.Guard.brain = 'guard'\n[[npc]]\nkind = 'Guard'\nat = 'West'\n";
    // The last line of each text is the one at fault.
    for (text, cause) in [
        ("go_too = 'East'", "unknown key `go_too`; did you mean `go_to`?"),
        ("go_to = 'Eats'", "did you mean `East`?"),
        ("go_to = [1, 2]", "three numbers"),
        ("go_to = [1, 2, 3, 4]", "three numbers"),
        ("go_to = [1, nan, 3]", "finite"),
        ("go_to = '1, 2, 3'", "without quotes"),
        ("radius = -1", "above 0"),
        ("speed = '16'", "expected a number"),
        ("count = 1.5", "whole number"),
        ("follow = 'Gaurd'", "did you mean `Guard`?"),
        ("route = [{ wait_for = 'Dawn' }]", "no event or expectation is named `Dawn`"),
        ("go_to\u{a0}= 'East'", "no-break space"),
        ("go_to = “East”", "curly quote"),
        ("count = 0", "1 or more"),
        ("at = 'East'", "duplicate key"),
        ("[[npc]]\nkind = 'guard'", "did you mean `Guard`?"),
        ("[[npc]]\ncount = 999999999\nat = 'West'", "at most"),
        ("[[expects]]", "did you mean `expect`?"),
        ("[expect]", "double brackets"),
        ("[kind.Cart]\nmover = 'navmseh'", "did you mean `navmesh`?"),
        ("[kind.Cart.costs]\nPlastic = -1", "0 or more"),
        ("[[door]]\npart = 'Wal'", "did you mean `Wall`?"),
        ("[[event]]\nlock = 'Wall'", "[[door]]"),
        ("[[event]]\nname = 'A'\n[[event]]\nname = 'A'", "two events"),
        ("[[event]]", "does nothing"),
        ("[[expect]]", "exactly one"),
        ("[[expect]]\nenters = ['Patrol', 'Chaze']", "did you mean `Chase`?"),
        ("[[expect]]\nnever = 'stuk'", "did you mean `stuck`?"),
        ("[[expect]]\nnever = 'stuck'\nwho = 'Guard'\nat_least = 2", "only 1"),
    ] {
        let file = format!("{YARD}{cast}{text}");
        let error = Scenario::from_toml(&file).err().expect(text);
        assert!(error.to_string().contains(cause), "{text}: {error}");
        assert_eq!(error.line(), Some(file.lines().count()), "{text}: {error}");
    }
}

#[test]
fn a_later_format_is_refused_before_its_keys_are() {
    let error = Scenario::from_toml("weather = 'rain'\nformat = 2").err().unwrap();
    assert!(error.to_string().contains("format 2"), "{error}");
}

#[test]
fn a_name_that_several_parts_share_is_not_guessed_at() {
    let text = "part = [{ name = 'Post', from = [0, 0, 0], to = [9, 1, 9], copies = [[20, 0, 0]] }]\nnpc = [{ at = 'Post' }]";
    assert!(Scenario::from_toml(text).err().unwrap().to_string().contains("2 things are named `Post`"));
}

#[test]
fn likely_mistakes_are_warned_of() {
    let scenario = yard("kind.Cart.costs = { Plastik = 2 }\nnpc = [{ kind = 'Cart', at = [500, 0, 0] }]");
    let run = scenario.start(0).unwrap();
    let warnings = format!("{:?}", run.warnings());
    assert!(
        warnings.contains(":5: there is no floor") && warnings.contains(":4: the cost Plastik"),
        "{warnings}"
    );
}

#[test]
fn extreme_numbers_anywhere_give_an_error_or_a_run() {
    let template = "kind.A = { radius = #, height = #, speed = #, step = #, jump_height = #, health = #, think_interval = # }
        npc = [{ kind = 'A', at = [#, #, #], count = 3, spread = #, route = [{ speed = #, go_to = [#, #, #], noise = # }] }]
        squad = [{ name = 'S', members = 'A', spacing = # }]
        event = [{ every = #, who = 'A', teleport = [#, #, #], damage = #, move = { part = 'Wall', by = [#, #, #] } }]
        expect = [{ reaches = [#, #, #], within = #, distance = # }]";
    let (mut rng, mut finished) = (Rng::with_seed(0), 0);
    for _ in 0..150 {
        let mut text = YARD.replace("seconds = 10", "seconds = 0.2") + template;
        while text.contains('#') {
            let extreme = rng.choice(["0", "1e-30", "-1", "1e7", "3e38"]).filter(|_| rng.u8(..12) == 0);
            text = text.replacen('#', extreme.unwrap_or("3"), 1);
        }
        finished += usize::from(Scenario::from_toml(&text).and_then(|scenario| scenario.run()).is_ok());
    }
    assert!((20..150).contains(&finished), "{finished}");
}
