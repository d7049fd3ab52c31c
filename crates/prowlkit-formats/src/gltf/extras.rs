//! What a node's `extras` say. Blender writes an object's custom properties there.

use glam::Vec3;
use gltf::json::Extras;
use prowlkit_world::{Attribute, Name, Solid};
use serde_json::{Map, Value};

use crate::bytes::quoted;
use crate::{Warning, limits};

#[derive(Clone, Default)]
pub(super) struct Marks {
    pub region: bool,
    pub pass_through: bool,
    pub label: Option<Name>,
    pub link_to: Option<Name>,
    pub one_way: bool,
    pub spawn: bool,
    pub seat: bool,
    pub tags: Vec<Name>,
    pub attributes: Vec<(Name, Attribute)>,
    ghost: bool,
    climbable: bool,
    persistent: bool,
    /// The keys whose values are of the wrong kind.
    misread: Vec<String>,
}

impl Marks {
    /// A node's own extras win over its mesh's. Tags, `collides` and `persistent` pass down.
    pub(super) fn read(mesh: Option<&Extras>, node: &Extras, parent: Option<&Marks>) -> Self {
        let mut marks = Self::default();
        if let Some(parent) = parent {
            (marks.ghost, marks.persistent) = (parent.ghost, parent.persistent);
        }
        let objects = mesh.into_iter().chain([node]).flatten();
        let entries = objects.filter_map(|json| serde_json::from_str::<Map<String, Value>>(json.get()).ok());
        for (key, value) in entries.flatten().collect::<Map<_, _>>() {
            if marks.set(&key, &value).is_none() {
                marks.misread.push(key);
            }
        }
        marks.region |= marks.pass_through;
        limits::inherit_tags(&mut marks.tags, parent.map_or(&[], |parent| &parent.tags));
        marks
    }

    pub(super) fn apply(&self, solid: Solid) -> Solid {
        let Self { label, tags, attributes, ghost, climbable, persistent, .. } = self.clone();
        Solid { label, tags, attributes, collides: !ghost, climbable, persistent, ..solid }
    }

    pub(super) fn warnings(&self, node: &str) -> impl Iterator<Item = Warning> {
        self.misread.iter().map(move |key| {
            Warning(format!(
                "the property {} of {} is ignored: its value is of the wrong kind",
                quoted(key),
                quoted(node)
            ))
        })
    }

    fn set(&mut self, key: &str, value: &Value) -> Option<()> {
        match key.trim().to_ascii_lowercase().replace([' ', '-'], "_").as_str() {
            "region" => match flag(value) {
                Some(region) => self.region = region,
                None => (self.region, self.label) = (true, Some(name(value)?)),
            },
            "label" => self.label = Some(name(value)?),
            "link_to" => self.link_to = Some(name(value)?),
            "tags" => self.tags = names(value)?,
            "pass_through" => self.pass_through = flag(value)?,
            "one_way" => self.one_way = flag(value)?,
            "spawn" => self.spawn = flag(value)?,
            "seat" => self.seat = flag(value)?,
            "collides" => self.ghost = !flag(value)?,
            "climbable" => self.climbable = flag(value)?,
            "persistent" => self.persistent = flag(value)?,
            _ => self.attributes.extend(attribute(value).map(|value| (key.into(), value))),
        }
        Some(())
    }
}

/// A new custom property in Blender is the number 1.0, and older versions have no booleans.
fn flag(value: &Value) -> Option<bool> {
    match value {
        Value::Bool(flag) => Some(*flag),
        Value::Number(number) => Some(number.as_f64()? != 0.0),
        _ => value.as_str()?.trim().to_ascii_lowercase().parse().ok(),
    }
}

/// Text, or an object picked in Blender, which it writes with its `name`.
fn name(value: &Value) -> Option<Name> {
    Some(value.get("name").unwrap_or(value).as_str()?.trim().into())
}

fn names(value: &Value) -> Option<Vec<Name>> {
    match value {
        Value::Array(items) => items.iter().map(name).collect(),
        _ => Some(
            value.as_str()?.split(',').map(str::trim).filter(|tag| !tag.is_empty()).map(Name::from).collect(),
        ),
    }
}

fn attribute(value: &Value) -> Option<Attribute> {
    Some(match value {
        Value::Bool(flag) => Attribute::Bool(*flag),
        Value::Number(number) => Attribute::Number(number.as_f64()?),
        Value::String(text) => Attribute::Text(text.into()),
        Value::Array(_) => Attribute::Vector(serde_json::from_value::<Vec3>(value.clone()).ok()?),
        Value::Object(_) => Attribute::Instance(name(value)?),
        Value::Null => return None,
    })
}
