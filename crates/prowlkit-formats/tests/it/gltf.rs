use prowlkit_formats::{Format, Level, load};
use prowlkit_world::{Attribute, Link, Quat, Vec3};
use serde_json::{Value, json};

use crate::files::*;

/// A square two across that faces up, then its indices.
fn buffer() -> Vec<u8> {
    let corners = [v(-1.0, 0.0, -1.0), v(-1.0, 0.0, 1.0), v(1.0, 0.0, 1.0), v(1.0, 0.0, -1.0)];
    [floats(&corners), [0_u16, 1, 2, 0, 2, 3].into_iter().flat_map(u16::to_le_bytes).collect()].concat()
}

/// A file in which mesh 0 is that square, made of Mud.
pub fn scene(nodes: Value) -> Value {
    json!({
        "asset": { "version": "2.0" },
        "nodes": nodes,
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1, "material": 0 }] }],
        "materials": [{ "name": "Mud" }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 48, "componentType": 5123, "count": 6, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 60 }],
        "buffers": [{ "byteLength": 60 }],
    })
}

pub fn glb(scene: &Value) -> Vec<u8> {
    let json = format!("{scene}   ");
    let json = &json.as_bytes()[..json.len() / 4 * 4];
    let body = [&words([json.len() as u32])[..], b"JSON", json, &words([60]), b"BIN\0", &buffer()].concat();
    [&b"glTF"[..], &words([2, 12 + body.len() as u32]), &body].concat()
}

fn open_nodes(nodes: Value) -> Level {
    open(glb(&scene(nodes)), Format::Gltf).unwrap()
}

#[test]
fn transforms_compose_and_materials_name_the_floor() {
    let quarter_turn = Quat::from_rotation_y(90_f32.to_radians());
    let level = open_nodes(json!([
        { "name": "Wing", "translation": [10, 3, 0], "rotation": quarter_turn, "children": [1] },
        { "name": "Hall", "mesh": 0, "translation": [0, 1, 0], "scale": [-5, 1, 1] },
    ]));
    assert_eq!([(10.5, 4.5), (11.5, 0.0)].map(|(x, z)| height_at(&level, x, z)), [Some(4.0), None]);
    let hall = solid(&level, "Hall");
    assert_eq!((hall.material.as_str(), hall.model.as_deref()), ("Mud", Some("Wing")));
    hall.for_each_face(|[a, b, c]| assert!((b - a).cross(c - a).y > 0.0, "a mirrored floor still faces up"));
}

#[test]
fn buffers_may_be_embedded_or_beside_the_file() {
    let expected = open_nodes(json!([{ "mesh": 0 }])).world.fingerprint();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("my level.bin"), buffer()).unwrap();
    let with_uri = |uri: &str| {
        let mut scene = scene(json!([{ "mesh": 0 }]));
        scene["buffers"][0]["uri"] = uri.into();
        std::fs::write(folder.path().join("level.gltf"), format!("\u{feff}{scene:#}")).unwrap();
        load(folder.path().join("level.gltf"))
            .map(|level| level.world.fingerprint())
            .map_err(|error| error.to_string())
    };
    assert_eq!(with_uri("my%20level.bin"), Ok(expected));
    assert_eq!(
        with_uri(&format!("data:application/octet-stream;base64,{}", base64::encode(buffer()))),
        Ok(expected)
    );
    assert!(with_uri("gone.bin").unwrap_err().contains("needs the file \"gone.bin\""));
    assert!(with_uri(folder.path().join("my level.bin").to_str().unwrap()).is_err());
}

#[test]
fn strips_and_fans_are_triangles_too() {
    for (mode, first, count, point) in [(6, 48, 3, (-0.5, 0.5)), (5, 50, 5, (0.5, -0.5))] {
        let mut scene = scene(json!([{ "mesh": 0 }]));
        scene["meshes"][0]["primitives"][0]["mode"] = mode.into();
        (scene["accessors"][1]["byteOffset"], scene["accessors"][1]["count"]) = (first.into(), count.into());
        assert_eq!(height_at(&open(glb(&scene), Format::Gltf).unwrap(), point.0, point.1), Some(0.0));
    }
}

#[test]
fn extras_mark_regions_links_spawns_and_tags() {
    let level = open_nodes(json!([
        { "name": "Ladder", "mesh": 0, "extras": { "Climbable": 1.0, "tags": "Old, Iron", "rungs": 9, "spawn": "maybe" } },
        { "name": "Fog", "translation": [9, 0, 0], "scale": [3, 1, 1], "extras": { "region": "Danger" } },
        { "name": "Pier", "extras": { "link_to": { "name": "Isle" }, "label": "Boat", "one_way": true } },
        { "name": "Isle", "translation": [0, 0, 50], "extras": { "spawn": true, "link_to": "Moon" } },
        { "name": "Decor", "children": [5], "extras": { "collides": false } },
        { "name": "Rug", "mesh": 0 },
    ]));
    let ladder = solid(&level, "Ladder");
    assert!(ladder.climbable && ladder.has_tag("Iron") && !solid(&level, "Rug").collides);
    assert_eq!(ladder.get_attribute("rungs"), Some(&Attribute::Number(9.0)));
    let (_, fog) = level.world.regions().next().unwrap();
    assert!(
        fog.label.as_deref() == Some("Danger")
            && fog.contains(v(11.9, 0.0, 0.0))
            && !fog.contains(v(12.1, 0.0, 0.0))
    );
    assert_eq!(
        level.world.links().next().unwrap().1,
        &Link::new("Boat", Vec3::ZERO, Vec3::Z * 50.0).one_way()
    );
    assert_eq!(level.world.spawns(), [Vec3::Z * 50.0]);
    assert!(warnings(&level).contains("\"spawn\" of \"Ladder\"") && warnings(&level).contains("\"Moon\""));
}

#[test]
fn a_file_that_cannot_be_read_rightly_says_why() {
    for (path, value, message) in [
        ("/nodes/0/mesh", json!(7), "mesh 7"),
        ("/nodes/0/children", json!([0]), "inside itself"),
        ("/accessors/0/count", json!(9), "accessor 0"),
        ("/accessors/0/count", json!(2), "past the end"),
        ("/accessors/1/count", json!(u64::MAX), "limit of 20000000 triangles"),
        ("/extensionsRequired", json!(["KHR_draco_mesh_compression"]), "without compression"),
    ] {
        let mut scene = scene(json!([{ "mesh": 0, "children": [] }]));
        (scene["extensionsRequired"], scene["scenes"]) = (json!([]), json!([{ "nodes": [0] }]));
        *scene.pointer_mut(path).unwrap() = value;
        assert!(refusal(glb(&scene), Format::Gltf).contains(message), "{path}");
    }
}
