//! A waypoint graph as a Roblox model: a folder of parts, each with a `Link` value for each link.

use prowlkit_nav::{Action, Graph, GraphNode, Passage};
use prowlkit_world::Vec3;
use rbx_dom_weak::types::{Attributes, CFrame, Matrix3, Ref, Vector3};
use rbx_dom_weak::{InstanceBuilder, WeakDom};

use super::ExportError;

/// The side of a node's part, whose underside is on the floor.
const NODE_SIZE: f32 = 1.0;

/// A binary model with one folder, `NavGraph`. Its parts are unseen, and nothing collides with them.
pub fn graph_rbxm(graph: &Graph) -> Result<Vec<u8>, ExportError> {
    let (dom, mut bytes) = (model(graph), Vec::new());
    rbx_binary::to_writer(&mut bytes, &dom, &[dom.root_ref()]).map_err(ExportError::format)?;
    Ok(bytes)
}

/// The same as [`graph_rbxm`], as XML.
pub fn graph_rbxmx(graph: &Graph) -> Result<Vec<u8>, ExportError> {
    let (dom, mut bytes) = (model(graph), Vec::new());
    rbx_xml::to_writer_default(&mut bytes, &dom, &[dom.root_ref()]).map_err(ExportError::format)?;
    Ok(bytes)
}

fn model(graph: &Graph) -> WeakDom {
    // Every link has been checked against the navmesh; automatic ones would only be checked by a ray.
    let settings = Attributes::new().with("AutoLink", false);
    let mut dom = WeakDom::new(
        InstanceBuilder::new("Folder").with_name("NavGraph").with_property("Attributes", settings),
    );
    // Instances go in one at a time, as a tree of builders would take as much memory again.
    dom.reserve(graph.len() + graph.links().count());
    let parts: Vec<Ref> = graph.nodes().map(|(_, node)| dom.insert(dom.root_ref(), part(node))).collect();
    for link in graph.links() {
        let mut value = InstanceBuilder::new("ObjectValue")
            .with_name("Link")
            .with_property("Value", parts[link.to.0 as usize]);
        let is_entry = graph.node(link.to).and_then(|node| node.entry.as_ref()) == Some(link.passage);
        if !link.passage.is_plain() && !is_entry {
            value.add_property("Attributes", attributes(link.passage));
        }
        dom.insert(parts[link.from.0 as usize], value);
    }
    dom
}

fn part(node: &GraphNode) -> InstanceBuilder {
    let Vec3 { x, y, z } = node.position;
    let mut part = InstanceBuilder::new("Part")
        .with_name(node.name.as_str())
        .with_property("CFrame", CFrame::new(Vector3::new(x, y + NODE_SIZE / 2.0, z), Matrix3::identity()))
        .with_property("Size", Vector3::new(NODE_SIZE, NODE_SIZE, NODE_SIZE))
        .with_property("Transparency", 1.0_f32)
        .with_property("Anchored", true)
        .with_properties(["CanCollide", "CanQuery", "CanTouch", "CastShadow"].map(|name| (name, false)));
    if let Some(entry) = &node.entry {
        part.add_property("Attributes", attributes(entry));
    }
    part
}

fn attributes(passage: &Passage) -> Attributes {
    let action = match passage.action {
        Action::Walk => "Walk",
        // Roblox counts a drop as a jump.
        Action::Jump | Action::Drop => "Jump",
        Action::Climb => "Climb",
        Action::Custom => "Custom",
    };
    let mut attributes = Attributes::new().with("Action", action);
    if let Some(label) = &passage.label {
        attributes.insert("Label".into(), label.as_str().into());
    }
    attributes
}
