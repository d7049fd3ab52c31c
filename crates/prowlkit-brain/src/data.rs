//! Reads behaviours from files, and describes them in a JSON Schema.
//!
//! Nothing here buffers its input, so a format that knows lines can still report them.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use glam::Vec3;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqAccessDeserializer};
use serde::de::{DeserializeOwned, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::{Behaviour, Effect, Host, Input, Value, When};

/// A host whose behaviours can be read from files.
pub trait Vocabulary: Host {
    /// An enum of every action that a file may name.
    type Actions: DeserializeOwned + JsonSchema + Into<Behaviour<Self>>;
}

/// An enum written as `{ name = { options } }`, or as a bare `"name"` for the default options.
#[derive(Clone, Debug, PartialEq)]
pub struct Tagged<T>(pub T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Tagged<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TaggedVisitor(PhantomData)).map(Self)
    }
}

struct TaggedVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for TaggedVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name, or a table with that name as its one key")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<T, E> {
        let no_options = MapDeserializer::new(std::iter::empty::<(&str, ())>());
        T::deserialize(MapAccessDeserializer::new(MapDeserializer::new(std::iter::once((name, no_options)))))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<T, A::Error> {
        let tagged = T::deserialize(MapAccessDeserializer::new(&mut map))?;
        match map.next_entry::<String, IgnoredAny>()? {
            Some((extra, _)) => Err(A::Error::custom(format!(
                "`{extra}` is one key too many: write one name here, with its options inside it"
            ))),
            None => Ok(tagged),
        }
    }
}

impl<T: JsonSchema> JsonSchema for Tagged<T> {
    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let tables = T::json_schema(generator);
        let variants = tables.get("oneOf").and_then(|variants| variants.as_array());
        let names: Vec<_> =
            variants.into_iter().flatten().filter_map(|it| it.pointer("/required/0")).collect();
        json_schema!({ "anyOf": [{ "enum": names }, tables] })
    }
}

impl<'de, H: Vocabulary> Deserialize<'de> for Behaviour<H> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Tagged::<H::Actions>::deserialize(deserializer).map(|action| action.0.into())
    }
}

impl<H: Vocabulary> JsonSchema for Behaviour<H> {
    fn schema_name() -> Cow<'static, str> {
        "Behaviour".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Tagged::<H::Actions>::json_schema(generator)
    }
}

/// Parses text inside the visitor, where the format still knows which string it came from.
struct TextVisitor<T>(&'static str, fn(&str) -> Result<T, String>);

impl<T> Visitor<'_> for TextVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        self.1(text).map_err(E::custom)
    }
}

macro_rules! from_text {
    ($type:ident, $description:literal, $parse:expr) => {
        impl<'de, H: Host> Deserialize<'de> for $type<H> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_str(TextVisitor($description, $parse))
            }
        }

        impl<H: Host> JsonSchema for $type<H> {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({ "type": "string", "description": $description })
            }
        }
    };
}

from_text!(When, "a condition, such as \"SeenTarget and SeenDistance < 5\"", str::parse);
from_text!(Effect, "an effect, such as \"Ammo -= 1\" or \"emit(Alarm)\"", str::parse);
from_text!(Input, "the name of a key", |key| Ok(key.into()));

const VALUE: &str = "true or false, a number, text, or a point [x, y, z]";

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(VALUE)
    }

    fn visit_bool<E: Error>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Value, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Value, E> {
        self.visit_f64(number as f64)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Value, E> {
        if number.is_nan() { Err(E::custom("`nan` is not a number")) } else { Ok(number.into()) }
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Value, A::Error> {
        match Vec::<f32>::deserialize(SeqAccessDeserializer::new(items))?[..] {
            [x, y, z] if Vec3::new(x, y, z).is_finite() => Ok(Vec3::new(x, y, z).into()),
            _ => Err(A::Error::custom("a point is three finite numbers: [x, y, z]")),
        }
    }
}

impl JsonSchema for Value {
    fn schema_name() -> Cow<'static, str> {
        "Value".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let point = generator.subschema_for::<[f32; 3]>();
        json_schema!({ "description": VALUE, "anyOf": [{ "type": ["boolean", "number", "string"] }, point] })
    }
}
