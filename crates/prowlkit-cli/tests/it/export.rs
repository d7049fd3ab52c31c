//! `prowl export`.

use crate::support::{Folder, YARD};

#[test]
fn an_exported_navmesh_is_a_level_with_the_same_way_round_the_wall() {
    let folder = Folder::new().with("yard.toml", YARD);
    for file in ["mesh.obj", "mesh.gltf", "MESH.GLB"] {
        folder.prowl(&format!("export yard.toml {file}")).exits(0).says("polygons");
        let line =
            format!("path {file} --units studs --radius 0.2 --no-jump --from -30,0,-20 --to 15,0,-20 --json");
        let length = folder.prowl(&line).exits(0).json()["length"].as_f64().unwrap();
        assert!((75.0..90.0).contains(&length), "{file}: {length}");
    }
}

#[test]
fn a_graph_has_a_part_for_each_node_and_a_value_for_each_link() {
    let folder = Folder::new().with("yard.toml", YARD);
    let counts = folder.prowl("export yard.toml graph.rbxmx --json").exits(0).json();
    let model = folder.read("graph.rbxmx");
    assert_eq!(counts["nodes"], model.matches(r#"class="Part""#).count());
    assert_eq!(counts["links"], model.matches(r#"class="ObjectValue""#).count());
}

#[test]
fn an_export_never_replaces_its_level_or_guesses_a_format() {
    let floor = "v 0 0 0\nv 0 0 9\nv 9 0 0\nf 1 2 3\n";
    let folder = Folder::new().with("floor.obj", floor);
    folder.prowl("export floor.obj ./floor.obj").exits(2).complains("the level itself");
    folder.prowl("export floor.obj floor.fbx").exits(2).complains(".rbxm");
    assert_eq!(folder.read("floor.obj"), floor);
}
