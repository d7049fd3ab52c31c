//! Levels and scripts for the tests.

use std::fs;
use std::path::PathBuf;

use prowlkit_formats::{Format, Level, LoadOptions};
use prowlkit_luau::{ScriptFile, TestResult};
use prowlkit_world::{Solid, Units, Vec3, World};
use tempfile::TempDir;

/// Flat ground, a wall across its middle, and a ledge 4 high.
pub fn yard() -> World {
    let mut world = World::new(Units::Studs);
    for (name, min, max) in [
        ("Ground", [-100.0, -1.0, -100.0], [100.0, 0.0, 100.0]),
        ("Wall", [-1.0, 0.0, -20.0], [1.0, 20.0, 20.0]),
        ("Ledge", [55.0, 0.0, -15.0], [85.0, 4.0, 15.0]),
    ] {
        world.add_solid(Solid::block(name, Vec3::from(min), Vec3::from(max))).unwrap();
    }
    world
}

pub fn in_crate(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A file that lasts as long as the folder returned with it.
pub fn script(source: &str) -> (ScriptFile, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("main.luau");
    fs::write(&path, source).unwrap();
    (ScriptFile::open(path).unwrap(), folder)
}

pub fn assert_pass(results: &[TestResult]) {
    let describe = |result: &TestResult| {
        result.errors.iter().map(|error| format!("{}\n  {error}\n", result.name)).collect::<Vec<_>>()
    };
    let failures: String = results.iter().flat_map(describe).collect();
    assert!(!results.is_empty() && failures.is_empty(), "\n{failures}");
}

pub fn item(class: &str, name: &str, properties: &str, children: &str) -> String {
    format!(
        r#"<Item class="{class}" referent="{class}{name}"><Properties><string name="Name">{name}</string>{properties}</Properties>{children}</Item>"#
    )
}

pub fn part(name: &str, [x, y, z]: [f32; 3], [wide, tall, deep]: [f32; 3], anchored: bool) -> String {
    let rotation: String =
        (0..9).map(|i| format!("<R{0}{1}>{2}</R{0}{1}>", i / 3, i % 3, u8::from(i % 4 == 0))).collect();
    let properties = format!(
        r#"<bool name="Anchored">{anchored}</bool>
        <CoordinateFrame name="CFrame"><X>{x}</X><Y>{y}</Y><Z>{z}</Z>{rotation}</CoordinateFrame>
        <Vector3 name="size"><X>{wide}</X><Y>{tall}</Y><Z>{deep}</Z></Vector3>"#
    );
    item("Part", name, &properties, "")
}

pub fn source(class: &str, name: &str, code: &str, properties: &str) -> String {
    item(
        class,
        name,
        &format!(r#"<ProtectedString name="Source"><![CDATA[{code}]]></ProtectedString>{properties}"#),
        "",
    )
}

/// A place with a floor and `contents` in its Workspace.
pub fn place(workspace_properties: &str, contents: &str, services: &str) -> Level {
    let contents = part("Ground", [0.0, -0.5, 0.0], [200.0, 1.0, 200.0], true) + contents;
    let workspace = item("Workspace", "Workspace", workspace_properties, &contents);
    let xml = format!(r#"<roblox version="4">{workspace}{services}</roblox>"#);
    prowlkit_formats::from_bytes(xml.as_bytes(), Format::Roblox, &LoadOptions::default()).unwrap()
}
