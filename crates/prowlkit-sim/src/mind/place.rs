//! Where an action is aimed: a fixed point, or whatever a key holds at the time.

use glam::Vec3;
use prowlkit_brain::{Kinds, Storable, unknown_name};
use prowlkit_world::Name;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Binder, Npc, Slot, Value};
use crate::{AgentId, Presence};

pub(super) const HOME: &str = "home";

/// A point `[x, y, z]`, or a name: a key that holds a point or a character, a named point of the level, or
/// `home` for where the agent was spawned.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a point [x, y, z], or the name of a place or of a key")]
pub enum Place {
    /// A fixed point.
    Point(#[schemars(with = "[f32; 3]")] Vec3),
    /// A key, a point of the level, or `home`.
    Name(Name),
}

impl Default for Place {
    fn default() -> Self {
        HOME.into()
    }
}

impl From<Vec3> for Place {
    fn from(point: Vec3) -> Self {
        Self::Point(point)
    }
}

impl From<&str> for Place {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl Place {
    /// Resolves this place as the field `field` of whatever is being bound.
    pub fn bind(&self, field: &str, binder: &mut Binder<'_>) -> BoundPlace {
        binder.within(field, |binder| self.resolve(binder))
    }

    /// Binds `given`, or else the first of the keys `usual` that something writes.
    pub(crate) fn bind_or(
        given: Option<&Self>,
        usual: &[&str],
        field: &str,
        binder: &mut Binder<'_>,
    ) -> BoundPlace {
        given.cloned().unwrap_or_else(|| first_written(usual, binder).into()).bind(field, binder)
    }

    pub(crate) fn resolve(&self, binder: &mut Binder<'_>) -> BoundPlace {
        let name = match self {
            Self::Name(name) => name,
            Self::Point(point) => {
                if !point.is_finite() {
                    binder.fault("a point is three finite numbers");
                }
                return BoundPlace(Source::Point(*point));
            }
        };
        let places = &binder.setup().places;
        BoundPlace(match places.get(name).filter(|_| !binder.is_written(name)) {
            Some(point) => {
                if point.is_nan() {
                    binder.fault(format!(
                        "several things are named `{name}`; rename one, or give its coordinates"
                    ));
                }
                Source::Point(*point)
            }
            None if name == HOME && !binder.is_written(name) => Source::Home,
            None => Source::Key(binder.read_any(name, Kinds::PLACE)),
        })
    }

    /// Checks that the level has something called `name`, if its names are known.
    pub(crate) fn check_name(thing: &str, name: &str, binder: &mut Binder<'_>) {
        let places = &binder.setup().places;
        if !places.is_empty() && !places.contains_key(name) {
            binder.require(thing, false, &unknown_name(thing, name, places.keys().map(Name::as_str)));
        }
    }
}

/// The first of `keys` that something writes, or else the first, so that a fault names it.
pub(crate) fn first_written<'k>(keys: &[&'k str], binder: &Binder<'_>) -> &'k str {
    keys.iter().find(|key| binder.is_written(key)).or(keys.first()).copied().unwrap_or_default()
}

/// A [`Place`] with its name resolved.
#[derive(Clone, Copy, Debug)]
pub struct BoundPlace(Source);

#[derive(Clone, Copy, Debug)]
enum Source {
    Point(Vec3),
    Home,
    Key(Slot<Value>),
}

impl BoundPlace {
    /// Where it is now. There is no such point while its key is unset, or names someone who is dead.
    pub fn locate(self, npc: &Npc<'_>) -> Option<Vec3> {
        match self.0 {
            Source::Point(point) => Some(point),
            Source::Home => Some(npc.agent.home()),
            Source::Key(slot) => match npc.get(slot)? {
                Value::Point(point) => Some(point).filter(|point| point.is_finite()),
                _ => Some(self.character(npc)?.position),
            },
        }
    }

    /// The living character that its key holds, if it holds one.
    pub fn character<'a>(self, npc: &Npc<'a>) -> Option<&'a Presence> {
        let Source::Key(slot) = self.0 else { return None };
        npc.snapshot().get(AgentId::from_value(&npc.get(slot)?)?)
    }
}
