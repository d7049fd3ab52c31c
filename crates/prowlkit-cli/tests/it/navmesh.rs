//! `prowl bake`, `path` and `check`.

use serde_json::{Value, json};

use crate::support::{Folder, MANOR, YARD, prowl};

const ACROSS: &str = "path yard.toml --from -30,3,0 --to 30,0,0";

fn coordinate(waypoint: &Value, axis: usize) -> f64 {
    waypoint["position"][axis].as_f64().unwrap()
}

#[test]
fn bake_counts_what_it_read_and_made() {
    let answer = Folder::new().prowl("bake yard.toml --json").exits(0).json();
    assert_eq!((&answer["solids"], &answer["approximated"]), (&json!(4), &json!(0)));
    assert!(answer["polygons"].as_u64().unwrap() >= 4 && answer["bake_ms"].as_f64().unwrap() > 0.0);
}

#[test]
fn a_path_goes_through_the_gap() {
    let answer = Folder::new().prowl(&format!("{ACROSS} --json")).exits(0).json();
    assert_eq!((&answer["status"], &answer["reason"]), (&json!("success"), &Value::Null));
    assert!((64.0..67.0).contains(&answer["length"].as_f64().unwrap()), "{answer}");
    let waypoints = answer["waypoints"].as_array().unwrap();
    assert!(coordinate(&waypoints[0], 1).abs() < 0.3, "the root is put on the floor");
    assert!(waypoints.iter().all(|waypoint| waypoint["action"] == "walk" && waypoint["label"] == "Grass"));
}

#[test]
fn a_path_climbs_the_manors_stairs_between_named_places() {
    let answer =
        prowl(&["path", MANOR, "--from", "Gate", "--to", "Bedroom", "--no-jump", "--json"]).exits(0).json();
    let last = answer["waypoints"].as_array().unwrap().last().unwrap();
    assert!((coordinate(last, 1) - 14.5).abs() < 0.3, "{answer}");
}

#[test]
fn no_path_is_exit_1_with_the_part_at_fault() {
    let folder = Folder::new();
    folder.prowl(&format!("{ACROSS} --radius 4")).exits(1).says("No path").says("Wall");
    let answer = folder.prowl("path yard.toml --from 30,0,0 --to Ledge --json").exits(1).json();
    assert_eq!((&answer["status"], &answer["waypoints"]), (&json!("no_path"), &json!([])));
    assert!(answer["reason"]["message"].as_str().unwrap().contains("Ledge"), "{answer}");
}

#[test]
fn a_partial_path_ends_at_the_wall_and_is_still_a_no() {
    let answer = Folder::new().prowl(&format!("{ACROSS} --radius 4 --partial --json")).exits(1).json();
    assert_eq!(answer["status"], "partial");
    let end = coordinate(answer["waypoints"].as_array().unwrap().last().unwrap(), 0);
    assert!((-6.0..0.0).contains(&end), "{answer}");
}

#[test]
fn a_spent_budget_is_not_called_unreachable() {
    let run =
        prowl(&["path", MANOR, "--from", "Gate", "--to", "Bedroom", "--max-nodes", "2", "--json"]).exits(1);
    assert_eq!(run.json()["reason"]["kind"], "limit");
}

#[test]
fn roblox_limits_are_opt_in() {
    let road = r#"part = [{ name = "Road", from = [0, -1, -4], to = [3200, 0, 4] }]"#;
    let folder = Folder::new().with("road.toml", road);
    folder.prowl("path road.toml --from 5,0,0 --to 3195,0,0 --spacing inf").exits(0);
    folder.prowl("path road.toml --from 5,0,0 --to 3195,0,0 --roblox-limits").exits(1).says("3000");
}

#[test]
fn a_mistyped_cost_is_warned_of_with_the_nearest_name() {
    Folder::new().prowl(&format!("{ACROSS} --cost Gras=5")).exits(0).complains("Grass");
}

#[test]
fn a_saved_navmesh_answers_as_a_fresh_one_and_only_for_its_level_and_agent() {
    let folder = Folder::new().with("other.toml", YARD.replace("16]", "18]"));
    folder.prowl("bake yard.toml --radius 1 -o yard.navmesh").exits(0);
    let fresh = folder.prowl(&format!("{ACROSS} --radius 1 --json")).exits(0).json();
    assert_eq!(folder.prowl(&format!("{ACROSS} --navmesh yard.navmesh --json")).exits(0).json(), fresh);

    folder.prowl(&format!("{ACROSS} --navmesh yard.navmesh --radius 3")).exits(2).complains("another agent");
    folder
        .prowl("path other.toml --from 9,0,0 --to 19,0,0 --navmesh yard.navmesh")
        .exits(2)
        .complains("yard.navmesh");
    let bytes = std::fs::read(folder.path().join("yard.navmesh")).unwrap();
    let folder = folder.with("cut.navmesh", &bytes[..bytes.len() / 2]);
    folder.prowl(&format!("{ACROSS} --navmesh cut.navmesh")).exits(2).complains("cut.navmesh");
}

#[test]
fn check_fails_only_for_a_named_target() {
    let folder = Folder::new();
    folder.prowl("check yard.toml").exits(0).says("Ledge");
    folder.prowl("check yard.toml --target Floor --target Ledge --jump-height 13").exits(0).says("✓ Floor");
    folder.prowl("check yard.toml --target Legde").exits(2).complains("Ledge");
    let far_side = prowl(&["check", MANOR, "--target", "Bed", "--radius", "5.5"]);
    far_side.exits(1).says("✗ Bed");
}
