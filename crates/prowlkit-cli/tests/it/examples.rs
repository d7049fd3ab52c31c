//! Every example passes, and `prowl init` writes the manor.

use std::fs;

use crate::support::{Folder, prowl, root};

#[test]
fn every_example_meets_its_expectations() {
    let folders = fs::read_dir(root().join("examples")).unwrap().map(|entry| entry.unwrap().path());
    let scenarios: Vec<_> =
        folders.map(|folder| folder.join("scenario.toml")).filter(|file| file.exists()).collect();
    assert!(scenarios.len() >= 3);
    for scenario in scenarios {
        let answer = prowl(&["run", scenario.to_str().unwrap(), "--json"]).exits(0).json();
        let has_scripts = fs::read_to_string(&scenario).unwrap().contains(".rbxl");
        assert!(has_scripts || !answer["expectations"].as_array().unwrap().is_empty(), "{scenario:?}");
    }
}

#[test]
fn the_manor_tells_of_a_patrol_a_chase_and_a_return() {
    let run = prowl(&["run", "examples/manor/scenario.toml"]).exits(0);
    let mut story = run.stdout.as_str();
    for beat in ["Patrol", "→ Chase", "→ Return", "Return → "] {
        story = story.split_once(beat).unwrap_or_else(|| panic!("no {beat} in order in:\n{}", run.stdout)).1;
    }
    assert_eq!(run.stderr, "");
}

#[test]
fn init_writes_the_manor_example_and_overwrites_nothing() {
    let folder = Folder::new();
    folder.prowl("init new/manor").exits(0).says("prowl run new/manor/scenario.toml");
    for name in ["manor.toml", "scenario.toml"] {
        let example = fs::read_to_string(root().join("examples/manor").join(name)).unwrap();
        let written = folder.read(&format!("new/manor/{name}"));
        assert!(written.ends_with(&example), "copy examples/manor/{name} to crates/prowlkit-cli/manor/");
    }
    let folder = folder.with("new/manor/scenario.toml", "mine");
    folder.prowl("init new/manor").exits(2).complains("already exists");
    assert_eq!(folder.read("new/manor/scenario.toml"), "mine");
}
