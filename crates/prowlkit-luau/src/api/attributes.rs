//! Attributes and tags.

use prowlkit_world::Name;

use super::Binding::{Event, Method};
use super::Members;
use crate::data::{Datum, Record};
use crate::datatypes::plain::INSTANCE_HANDLE;
use crate::fault::fail;
use crate::game::Game;
use crate::schedule;
use crate::tree::Id;
use crate::vm::{Args, Outcome, done, reply};

/// What `typeof` may say of an attribute.
const ATTRIBUTE_TYPES: &str = "nil string boolean number Vector2 Vector3 CFrame Color3 BrickColor UDim UDim2 \
    NumberRange NumberSequence ColorSequence Rect Font EnumItem Instance";

pub static API: &[Members] = &[
    (
        "Instance",
        &[
            ("AddTag", Method(|game, id, args| set_tag(game, id, args, true))),
            ("AttributeChanged", Event),
            (
                "GetAttribute",
                Method(|game, id, args| reply(game.attribute(id, &args.get::<Name>(0)?).map(as_read))),
            ),
            (
                "GetAttributeChangedSignal",
                Method(|_, id, args| signal("GetAttributeChangedSignal", id, args)),
            ),
            (
                "GetAttributes",
                Method(|game, id, _| {
                    reply(Datum::Map(
                        game[id]
                            .attributes
                            .iter()
                            .map(|(name, value)| (name.clone(), as_read(value)))
                            .collect(),
                    ))
                }),
            ),
            ("GetTags", Method(|game, id, _| reply(Datum::list(game[id].tags.clone())))),
            ("HasTag", Method(|game, id, args| reply(game.has_tag(id, &args.get(0)?)))),
            ("RemoveTag", Method(|game, id, args| set_tag(game, id, args, false))),
            ("SetAttribute", Method(set_attribute)),
        ],
    ),
    (
        "CollectionService",
        &[
            ("AddTag", Method(|game, _, args| set_tag(game, args.get(0)?, args.skip(1), true))),
            ("GetAllTags", Method(|game, _, _| reply(Datum::list(game.tree.tagged.keys().cloned())))),
            ("GetInstanceAddedSignal", Method(|_, id, args| signal("GetInstanceAddedSignal", id, args))),
            ("GetInstanceRemovedSignal", Method(|_, id, args| signal("GetInstanceRemovedSignal", id, args))),
            (
                "GetTagged",
                Method(|game, _, args| {
                    reply(Datum::list(
                        game.tree.tagged.get(&args.get::<Name>(0)?).into_iter().flatten().copied(),
                    ))
                }),
            ),
            ("GetTags", Method(|game, _, args| reply(Datum::list(game[args.get(0)?].tags.clone())))),
            ("HasTag", Method(|game, _, args| reply(game.has_tag(args.get(0)?, &args.get(1)?)))),
            ("RemoveTag", Method(|game, _, args| set_tag(game, args.get(0)?, args.skip(1), false))),
            ("TagAdded", Event),
            ("TagRemoved", Event),
        ],
    ),
];

impl Game {
    pub fn attribute(&self, id: Id, name: &str) -> Option<&Datum> {
        self.meter.spend(self[id].attributes.len());
        self[id].attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    /// Sets an attribute; nil removes it.
    pub fn set_attribute(&mut self, id: Id, name: &Name, value: Datum) {
        let old = self.attribute(id, name);
        if *old.unwrap_or(&Datum::Nil) == value {
            return;
        }
        self.grow(
            id,
            (name.len() + value.weight()).saturating_sub(old.map_or(0, |old| name.len() + old.weight())),
        );
        let attributes = &mut self[id].attributes;
        match (attributes.iter().position(|(key, _)| key == name), value) {
            (Some(place), Datum::Nil) => _ = attributes.remove(place),
            (Some(place), value) => attributes[place].1 = value,
            (None, value) => attributes.push((name.clone(), value)),
        }
        self.fire_event(id, &schedule::Event::about("GetAttributeChangedSignal", name), &[]);
        self.fire(id, "AttributeChanged", &[name.clone().into()]);
    }
}

/// An attribute that was set to an instance reads as a handle to it.
fn as_read(value: &Datum) -> Datum {
    match value {
        Datum::Instance(_) => Record::new(&INSTANCE_HANDLE, [value.clone()]).into(),
        other => other.clone(),
    }
}

fn set_attribute(game: &mut Game, id: Id, args: Args) -> Outcome {
    let name: Name = args.get(0)?;
    let is_spelt_well = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-/".contains(&byte));
    if !is_spelt_well || !(1..=100).contains(&name.len()) || name.starts_with("RBX") {
        fail!(
            "Attribute name \"{name}\" is not allowed: use 1 to 100 letters, digits or ._-/ and no RBX prefix"
        );
    }
    let value = match args.datum(1) {
        Datum::Record(handle) if handle.is(&INSTANCE_HANDLE) => handle.values().first().cloned().into(),
        bytes @ Datum::Lua(mlua::Value::String(_)) => bytes.read::<Name>().into(),
        value => value,
    };
    let is_plain = matches!(value, Datum::Bool(_) | Datum::Number(_) | Datum::Text(_));
    if !is_plain && !ATTRIBUTE_TYPES.split(' ').any(|name| name == value.type_name()) {
        fail!("{} is not a supported attribute type", value.type_name());
    }
    game.set_attribute(id, &name, value);
    done()
}

fn set_tag(game: &mut Game, id: Id, args: Args, tagged: bool) -> Outcome {
    game.set_tag(id, &args.get(0)?, tagged);
    done()
}

fn signal(method: &'static str, id: Id, args: Args) -> Outcome {
    reply(schedule::Event::about(method, &args.get::<Name>(0)?).of(id))
}
