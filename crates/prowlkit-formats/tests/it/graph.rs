use prowlkit_formats::Format;
use prowlkit_nav::{Action, Graph};
use rbx_dom_weak::InstanceBuilder;
use rbx_dom_weak::types::{Attributes, Ref};

use crate::files::*;

fn node(name: &str, x: f32) -> InstanceBuilder {
    part("Part", name, [x, 0.5, 0.0], [1.0; 3])
}

fn folder(options: Attributes, nodes: impl IntoIterator<Item = InstanceBuilder>) -> InstanceBuilder {
    InstanceBuilder::new("Folder")
        .with_name("NavGraph")
        .with_property("Attributes", options)
        .with_children(nodes)
}

fn link_to(target: Ref) -> InstanceBuilder {
    InstanceBuilder::new("ObjectValue").with_name("Link").with_property("Value", target)
}

fn links(graph: &Graph) -> Vec<String> {
    let name = |id| &graph.node(id).unwrap().name;
    let mut links: Vec<_> =
        graph.links().map(|link| format!("{}>{}", name(link.from), name(link.to))).collect();
    links.sort();
    links
}

#[test]
fn near_nodes_in_sight_are_joined() {
    let nodes = [node("A", 0.0), node("B", 20.0), node("Walled", 40.0), node("Far", -30.0)];
    let wall = part("Part", "Wall", [30.0, 5.0, 0.0], [1.0, 10.0, 10.0]);
    let level = open_parts([ground(), wall, folder(Attributes::new(), nodes)]);
    let (graph, _) = level.graph("NavGraph").unwrap();
    assert_eq!(links(&graph), ["A>B", "B>A"]);
    assert_eq!(graph.node(graph.find("B").unwrap()).unwrap().position, v(20.0, 0.0, 0.0));
    assert!(level.graph("Nav").unwrap_err().to_string().contains("no folder named \"Nav\""));
}

#[test]
fn links_into_a_door_node_carry_the_door() {
    let doorway = node("Doorway", 5.0).with_property("Attributes", Attributes::new().with("Label", "Door"));
    let hall = node("Hall", 0.0);
    let jump = link_to(hall.referent()).with_property("Attributes", Attributes::new().with("Action", "Jump"));
    let nodes = [hall, doorway.with_child(jump)];
    let place =
        game([workspace([node("FrontDoor", 5.0), folder(Attributes::new().with("AutoLink", false), nodes)])]);
    let point = |text: String, from: &str, attribute: &str, to: &str| {
        let name = |name| format!(r#"<string name="Name">{name}</string>"#);
        let target = text[..text.find(&name(to)).unwrap()]
            .rsplit("referent=\"")
            .next()
            .unwrap()
            .split('"')
            .next()
            .unwrap();
        text.replace(
            &name(from),
            &format!(r#"{}<Ref name="__attrRef_{attribute}">{target}</Ref>"#, name(from)),
        )
    };
    let text = point(point(xml(&place), "Hall", "North", "Doorway"), "Doorway", "Instance", "FrontDoor");

    let level = open(text, Format::Roblox).unwrap();
    let (graph, warnings) = level.graph("NavGraph").unwrap();
    assert_eq!((links(&graph), warnings), (vec!["Doorway>Hall".into(), "Hall>Doorway".into()], vec![]));
    let leaving = |name| graph.links_from(graph.find(name).unwrap()).next().unwrap().passage;
    let door = leaving("Hall").object.as_ref().unwrap();
    assert_eq!(level.world.solid(door.solid.unwrap()).unwrap().name, "FrontDoor");
    assert_eq!((leaving("Hall").label.as_deref(), leaving("Doorway").action), (Some("Door"), Action::Jump));
}

#[test]
fn a_link_out_of_the_folder_warns_or_is_resolved_by_name() {
    for resolve in [false, true] {
        let original = node("B", 500.0);
        let nodes = [node("A", 0.0).with_child(link_to(original.referent())), node("B", 90.0)];
        let level = open_parts([original, folder(Attributes::new().with("ResolveByName", resolve), nodes)]);
        let (graph, warnings) = level.graph("NavGraph").unwrap();
        assert_eq!((links(&graph).len(), warnings.len()), if resolve { (1, 0) } else { (0, 1) });
    }
}
