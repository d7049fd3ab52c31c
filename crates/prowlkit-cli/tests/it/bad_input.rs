//! Bad input gets exit 2 and its cause, and harms neither files nor the terminal.

use std::process::Stdio;

use crate::support::{Folder, Run, YARD, command};

#[test]
fn a_bad_flag_is_named() {
    let folder = Folder::new();
    for (flags, cause) in [
        ("--radius NaN", "--radius"),
        ("--radius -1", "above 0"),
        ("--radius inf", "--radius"),
        ("--radius 1e9", "radius"),
        ("--height 1,5", "not a number"),
        ("--slope 120", "slope"),
        ("--spacing 0", "--spacing"),
        ("--cost Grass", "Water=20"),
        ("--cost Grass=-1", "Grass"),
        ("--cost Grass=nan", "not a number"),
        ("--threads 0", "--threads"),
        ("--units feet", "metres"),
        ("--timeout -1", "--timeout"),
    ] {
        let run = folder
            .prowl(&format!("path yard.toml --from 9,0,0 --to 19,0,0 {flags}"))
            .exits(2)
            .complains(cause);
        assert_eq!(run.stdout, "");
    }
    for (point, cause) in [("1,2", "three numbers"), ("1,2,nan", "not a number"), ("Legde", "`Ledge`")] {
        folder
            .prowl(&format!("path yard.toml --from {point} --to 9,0,0"))
            .exits(2)
            .complains("--from")
            .complains(cause);
    }
}

#[test]
fn a_point_may_be_pasted_with_brackets_and_spaces() {
    let folder = Folder::new();
    let plain = folder.prowl("path yard.toml --from -30,0,0 --to -9,0,-9 --json").exits(0).json();
    assert_eq!(folder.prowl("path yard.toml --from '(-30, 0, 0)' --to '-9, 0, -9' --json").json(), plain);
}

#[test]
fn a_missing_empty_or_cut_off_level_is_named() {
    let folder = Folder::new()
        .with("empty.rbxl", "")
        .with("empty.toml", "")
        .with("cut.rbxlx", r#"<roblox version="4"><Item class="Workspace" refer"#)
        .with("cut.toml", &YARD[..YARD.len() / 2])
        .with("level.txt", "words");
    for file in
        ["absent.obj", "absent.toml", "empty.rbxl", "empty.toml", "cut.rbxlx", "cut.toml", "level.txt"]
    {
        folder.prowl(&format!("bake {file}")).exits(2).complains(file);
    }
}

#[test]
fn a_levels_names_cannot_drive_the_terminal() {
    let folder = Folder::new().with("yard.toml", YARD.replace("Ledge", r"Led\u001b[2J\u009b\r\u202ege"));
    for line in ["check yard.toml", "check yard.toml --json", "path yard.toml --from Led --to 0,0,0"] {
        let run = folder.prowl(line);
        let text = run.stdout + &run.stderr;
        assert!(text.contains("[2J") && !text.contains(['\u{1b}', '\u{9b}', '\r', '\u{202e}']), "{text:?}");
    }
}

#[test]
fn an_output_that_cannot_be_written_is_named_and_leaves_nothing_behind() {
    let folder = Folder::new();
    folder.prowl("bake yard.toml -o absent/yard.navmesh").exits(2).complains("absent/yard.navmesh");
    folder.prowl("bake yard.toml -o .").exits(2).complains("cannot write");
    folder.prowl("bake yard.toml -o ./yard.toml").exits(2).complains("reads it");
    assert_eq!(folder.read("yard.toml"), YARD);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_closed_pipe_changes_nothing() {
    let folder = Folder::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut bake = command(folder.path(), &["bake", "yard.toml", "-o", "yard.navmesh"]);
    let run = Run::from(bake.stdout(writer).stderr(Stdio::piped()).output().unwrap()).exits(0);
    assert_eq!(run.stderr, "");
    assert!(folder.path().join("yard.navmesh").exists());
}
