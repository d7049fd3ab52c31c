//! A waypoint graph that a designer laid out in Studio: a folder of parts or attachments.

use std::collections::HashMap;

use glam::{Quat, Vec3};
use prowlkit_nav::{Action, Graph, GraphNode, GraphObject, NodeId, Passage};
use prowlkit_world::{Filter, Name, Shape, SolidId};
use rbx_dom_weak::Instance;
use rbx_dom_weak::types::{Ref, Variant};
use rustc_hash::FxHashSet;

use super::properties::{Properties, blob};
use super::scene::children_of_class;
use super::{Place, is_part};
use crate::bytes::quoted;
use crate::{Level, LoadError, Warning};

/// How far above two nodes the ray runs that decides whether they are joined, in studs.
const SIGHT_HEIGHT: f32 = 1.5;
/// The attributes that describe a node. Any other that holds an instance is a link.
const NOT_LINKS: [&str; 3] = ["Instance", "Label", "Action"];

/// How to read a graph. The folder's attributes `AutoLink`, `LinkRadius` and `ResolveByName`
/// take precedence.
#[derive(Clone, Debug, PartialEq)]
pub struct GraphOptions {
    /// Whether to join, both ways, nodes that are near and in sight of each other. Default true.
    pub auto_link: bool,
    /// How near that is, in studs. Default 24.
    pub link_radius: f32,
    /// Whether a link that points out of the folder goes to the node of the same name, as the
    /// copies of a package need. Default false: it is left out with a warning.
    pub resolve_by_name: bool,
}

impl Default for GraphOptions {
    fn default() -> Self {
        Self { auto_link: true, link_radius: 24.0, resolve_by_name: false }
    }
}

impl Level {
    /// The graph in the first folder or model of that name, with warnings about its links.
    pub fn graph(&self, folder: &str) -> Result<(Graph, Vec<Warning>), LoadError> {
        self.graph_with(folder, &GraphOptions::default())
    }

    /// Like [`graph`](Self::graph), with options.
    pub fn graph_with(
        &self,
        folder: &str,
        options: &GraphOptions,
    ) -> Result<(Graph, Vec<Warning>), LoadError> {
        let place = self
            .place
            .as_ref()
            .ok_or_else(|| LoadError::malformed("only a Roblox level can hold a graph"))?;
        let mut instances = place.dom.descendants_of(place.workspace).chain(place.dom.descendants());
        let missing = || LoadError::malformed(format!("the level has no folder named {}", quoted(folder)));
        let folder = instances.find(|instance| instance.name == folder).ok_or_else(missing)?;
        let options = options.for_folder(folder);

        let mut reader = Reader {
            place,
            graph: Graph::new(),
            ids: HashMap::new(),
            names: HashMap::new(),
            warnings: Vec::new(),
        };
        let children = folder.children().iter().filter_map(|&child| place.dom.get_by_ref(child));
        let nodes: Vec<_> = children.filter_map(|child| Some((child, reader.add_node(child)?))).collect();
        if nodes.is_empty() {
            return Err(LoadError::malformed(format!(
                "{} holds no parts or attachments",
                quoted(&folder.name)
            )));
        }
        for &(node, id) in &nodes {
            reader.add_links(node, id, options.resolve_by_name);
        }
        if options.auto_link {
            let own: FxHashSet<SolidId> =
                reader.ids.keys().filter_map(|node| place.solids.get(node).copied()).collect();
            let (is_scenery, up) = (|id, _: &_| !own.contains(&id), Vec3::Y * SIGHT_HEIGHT);
            let filter = Filter::COLLIDING.matching(&is_scenery);
            reader
                .graph
                .auto_link(options.link_radius, |a, b| self.world.line_of_sight(a + up, b + up, filter));
        }
        Ok((reader.graph, reader.warnings))
    }
}

impl GraphOptions {
    fn for_folder(&self, folder: &Instance) -> Self {
        let flag =
            |name| if let Some(&Variant::Bool(flag)) = attribute(folder, name) { Some(flag) } else { None };
        let link_radius = match attribute(folder, "LinkRadius") {
            Some(&Variant::Float64(radius)) => radius as f32,
            _ => self.link_radius,
        };
        let auto_link = flag("AutoLink").unwrap_or(self.auto_link);
        Self {
            auto_link,
            link_radius,
            resolve_by_name: flag("ResolveByName").unwrap_or(self.resolve_by_name),
        }
    }
}

struct Reader<'p> {
    place: &'p Place,
    graph: Graph,
    ids: HashMap<Ref, NodeId>,
    names: HashMap<&'p str, NodeId>,
    warnings: Vec<Warning>,
}

impl<'p> Reader<'p> {
    fn add_node(&mut self, node: &'p Instance) -> Option<NodeId> {
        let position = self.floor_position(node)?;
        if !position.is_finite() {
            self.warnings.push(Warning(format!(
                "the node {} is left out: its position is not a number",
                quoted(&node.name)
            )));
            return None;
        }
        let entry = Some(self.passage(node)).filter(|entry| !entry.is_plain());
        let id = self.graph.add_node(GraphNode { entry, ..GraphNode::new(node.name.as_str(), position) });
        self.ids.insert(node.referent(), id);
        self.names.entry(&node.name).or_insert(id);
        Some(id)
    }

    fn floor_position(&self, node: &Instance) -> Option<Vec3> {
        let properties: &dyn Properties = node;
        let (position, rotation) = properties.pose();
        if is_part(&node.class) {
            let bottom = Shape::Block { size: properties.vector("Size")? }.bounds(position, rotation).min.y;
            return Some(position.with_y(bottom));
        }
        let holder = self.place.dom.get_by_ref(node.parent()).filter(|holder| is_part(&holder.class));
        let (origin, turn) =
            holder.map_or((Vec3::ZERO, Quat::IDENTITY), |holder| (holder as &dyn Properties).pose());
        (node.class == "Attachment").then(|| origin + turn * position)
    }

    fn add_links(&mut self, node: &Instance, from: NodeId, resolve_by_name: bool) {
        let attributes = attributes(node).filter(|(name, _)| !NOT_LINKS.contains(&name.as_str()));
        let plain = attributes.filter_map(|(_, value)| Some((reference(value)?, Passage::default())));
        let place = self.place;
        let values = children_of_class(&place.dom, node, "ObjectValue").filter(|value| value.name == "Link");
        let described = values.map(|value| (value_of(value).unwrap_or(Ref::none()), self.passage(value)));
        for (target, passage) in plain.chain(described).collect::<Vec<_>>() {
            let name = self.place.dom.get_by_ref(target).map(|target| target.name.as_str());
            let namesake = name.filter(|_| resolve_by_name).and_then(|name| self.names.get(name));
            if self
                .ids
                .get(&target)
                .or(namesake)
                .is_none_or(|&to| self.graph.link(from, to, passage).is_err())
            {
                let (node, target) = (quoted(&node.name), name.map_or("nothing".into(), quoted));
                let remedy = "if this is the copy of a package, set ResolveByName on the folder";
                self.warnings.push(Warning(format!(
                    "the node {node} links to {target}, which is not in its folder; {remedy}"
                )));
            }
        }
    }

    /// What a node or a `Link` value says about the way to it.
    fn passage(&mut self, holder: &Instance) -> Passage {
        let text = |name| {
            attribute(holder, name).and_then(blob).map(|text| Name::from(String::from_utf8_lossy(text)))
        };
        let label = text("Label").filter(|label| !label.is_empty());
        let child =
            children_of_class(&self.place.dom, holder, "ObjectValue").find(|value| value.name == "Instance");
        let target = attribute(holder, "Instance").and_then(reference).or_else(|| value_of(child?));
        let object = target.and_then(|target| self.object(target));
        let action = match text("Action").unwrap_or_default().to_ascii_lowercase().as_str() {
            "" if label.is_none() && object.is_none() => Action::Walk,
            "walk" => Action::Walk,
            "jump" => Action::Jump,
            "climb" => Action::Climb,
            "" | "custom" => Action::Custom,
            other => {
                let (other, holder) = (quoted(other), quoted(&holder.name));
                self.warnings.push(Warning(format!(
                    "the Action {other} of {holder} is not Walk, Jump or Climb, so it is Custom"
                )));
                Action::Custom
            }
        };
        Passage { label, object, ..Passage::new(action) }
    }

    fn object(&self, target: Ref) -> Option<GraphObject> {
        let name = self.place.dom.get_by_ref(target)?.name.as_str().into();
        let solid = self
            .place
            .dom
            .descendants_of(target)
            .find_map(|part| self.place.solids.get(&part.referent()).copied());
        Some(GraphObject { name, solid })
    }
}

fn attributes(instance: &Instance) -> impl Iterator<Item = (&String, &Variant)> {
    let held = instance.properties.get(&"Attributes".into());
    if let Some(Variant::Attributes(attributes)) = held { Some(attributes) } else { None }
        .into_iter()
        .flatten()
}

fn attribute<'i>(instance: &'i Instance, name: &str) -> Option<&'i Variant> {
    attributes(instance).find(|(known, _)| *known == name).map(|(_, value)| value)
}

fn reference(value: &Variant) -> Option<Ref> {
    if let Variant::Ref(target) = *value { Some(target) } else { None }
}

fn value_of(object_value: &dyn Properties) -> Option<Ref> {
    object_value.reference("Value")
}
