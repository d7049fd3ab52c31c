use prowlkit::scenario::{Report, Scenario};
use prowlkit::world::Vec3;

/// Three lines: a floor, and a wall across it with a doorway that `Gate` would fill.
pub const YARD: &str = r#"part = [{ name = "Floor", from = [-40, -1, -20], to = [40, 0, 20] }, { name = "Wall", from = [-1, 0, -20], to = [1, 20, 20], holes = [{ from = [-1, 0, -4], to = [1, 20, 4] }] }]
points = { West = [-30, 0, 0], East = [30, 0, 0] }
seconds = 10
"#;

/// The yard with `Gate` in its doorway.
pub fn gated(rest: &str) -> Scenario {
    let gate = r#"part = [{ name = "Gate", from = [-0.5, 0, -4], to = [0.5, 20, 4] }, "#;
    Scenario::from_toml(&(YARD.replace("part = [", gate) + rest)).unwrap()
}

pub fn yard(rest: &str) -> Scenario {
    Scenario::from_toml(&format!("{YARD}{rest}")).unwrap()
}

#[track_caller]
pub fn passes(scenario: Scenario) -> Report {
    let report = scenario.run().unwrap();
    assert!(report.passed() && !report.expectations.is_empty(), "{report}");
    report
}

/// Where an actor is when the run ends.
pub fn last_position(scenario: &Scenario, actor: &str) -> Vec3 {
    let mut run = scenario.start(0).unwrap();
    run.finish().unwrap();
    run.actor(actor).unwrap().position()
}
