//! What a user of `prowl test` sees.

use std::fs;

use prowlkit_luau::{Host, HostError, HostOptions, Output, ScriptFile, Tester};
use prowlkit_sim::recording::Recorder;
use prowlkit_world::{Units, World};

use crate::support::{assert_pass, script, yard};

const MIXED: &str = r#"local prowl = require("@prowl")
prowl.test("removes the wall", function() workspace.Wall:Destroy() print("gone") end)
prowl.test("still has the wall", function() assert(workspace:FindFirstChild("Wall")) end)
prowl.test("fails", function() assert(false, "on purpose") end)
prowl.test("hangs", function() workspace.ChildAdded:Wait() end, 2)
"#;

#[test]
fn each_test_has_a_fresh_world_and_its_own_verdict() {
    let ((file, _folder), world) = (script(MIXED), yard());
    let results = Tester::new(&world, None).run(&file).unwrap();
    let failures: Vec<_> =
        results.iter().map(|it| it.errors.first().map(|error| (error.line, &*error.message))).collect();
    assert_eq!(
        failures,
        [None, None, Some((Some(4), "on purpose")), Some((Some(5), "the test is still waiting after 2 s"))]
    );
    assert_eq!(results[0].output, [Output::Print("gone".into())]);
}

#[test]
fn a_filter_picks_tests_by_name() {
    let ((file, _folder), world) = (script(MIXED), yard());
    let results = Tester { filter: "wall".into(), ..Tester::new(&world, None) }.run(&file).unwrap();
    assert_eq!(results.len(), 2);
    assert_pass(&results);
}

#[test]
fn a_file_that_breaks_while_declaring_fails_as_a_whole() {
    let world = yard();
    for source in ["require('@prowl').test('never runs', print) error('broken')", "this is not Luau"] {
        let (file, _folder) = script(source);
        let results = Tester { filter: "other".into(), ..Tester::new(&world, None) }.run(&file).unwrap();
        assert!(results.len() == 1 && results[0].errors.len() == 1, "{results:?}");
    }
}

#[test]
fn a_recording_follows_a_scripted_rig() {
    let (file, _folder) = script(
        "local prowl = require('@prowl') prowl.walk(prowl.addRig('Guard', Vector3.xAxis * -9), Vector3.xAxis * 9)",
    );
    let (world, mut recorder) = (yard(), Recorder::new());
    let result = Tester::new(&world, None).record(&file, 0, &mut recorder).unwrap();
    let recording = recorder.finish();
    let [track] = &recording.tracks[..] else { panic!("expected one track") };
    assert_eq!(track.actor.name, "Guard");
    assert!(track.position_at(result.seconds - 0.1).unwrap().x > 6.0);
}

#[test]
fn only_luau_modules_beside_the_test_can_be_required() {
    let outer = tempfile::tempdir().unwrap();
    let tests = outer.path().join("tests");
    fs::create_dir_all(tests.join("kit")).unwrap();
    fs::write(outer.path().join("secret.luau"), "return 1").unwrap();
    fs::write(tests.join("notes.txt"), "return 1").unwrap();
    fs::write(tests.join("helper.lua"), "\u{feff}return {}\r\n").unwrap();
    fs::write(tests.join("kit/init.luau"), "return require('../helper')").unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(outer.path().join("secret.luau"), tests.join("linked.luau")).unwrap();
    let test = r#"
        assert(require("./kit") == require("./helper"))
        for _, path in { "../secret", "./linked", "./notes.txt", "./kit/../../secret" } do
            local allowed, message = pcall(require, path)
            assert(not allowed and message:find("no such Luau module"), path)
        end
        local inPlace = require("@prowl").newScript("ModuleScript", "return (pcall(require, './helper'))")
        assert(require(inPlace) == false)"#;
    fs::write(tests.join("main.luau"), test).unwrap();
    assert_pass(
        &Tester::new(&yard(), None).run(&ScriptFile::open(tests.join("main.luau")).unwrap()).unwrap(),
    );
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let metres = Host::new(&mut World::new(Units::Metres), None, &HostOptions::default());
    assert!(matches!(metres, Err(HostError::NotInStuds)));
    let folder = tempfile::tempdir().unwrap();
    for path in [folder.path().join("missing.luau"), folder.path().to_owned()] {
        assert!(matches!(ScriptFile::open(path), Err(HostError::Unreadable { .. })));
    }
}

#[test]
fn profile_labels_are_counted() {
    let (file, _folder) = script("for _ = 1, 3 do debug.profilebegin('Think') debug.profileend() end");
    let mut world = yard();
    let mut host = Host::new(&mut world, None, &HostOptions::default()).unwrap();
    host.add_script(&file);
    host.step(&mut world);
    assert_eq!(
        host.profile().iter().map(|label| (label.name.as_str(), label.calls)).collect::<Vec<_>>(),
        [("Think", 3)]
    );
}
