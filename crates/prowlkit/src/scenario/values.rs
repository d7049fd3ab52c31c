//! Values that check themselves as they are read, so that a bad one is shown at its line.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{Deserializer, Error, IntoDeserializer, SeqAccess, Visitor};

use crate::world::{Name, Vec3};

/// A number above 0.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Positive(
    #[serde(deserialize_with = "positive")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub f32,
);

/// A number that is 0 or more.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct NotNegative(
    #[serde(deserialize_with = "not_negative")]
    #[schemars(range(min = 0))]
    pub f32,
);

/// A number.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Finite(#[serde(deserialize_with = "finite")] pub f32);

fn positive<'de, D: Deserializer<'de>>(input: D) -> Result<f32, D::Error> {
    Some(finite(input)?).filter(|value| *value > 0.0).ok_or_else(|| Error::custom("this must be above 0"))
}

fn not_negative<'de, D: Deserializer<'de>>(input: D) -> Result<f32, D::Error> {
    Some(finite(input)?).filter(|value| *value >= 0.0).ok_or_else(|| Error::custom("this must be 0 or more"))
}

fn finite<'de, D: Deserializer<'de>>(input: D) -> Result<f32, D::Error> {
    let value = f32::deserialize(input)?;
    if value.is_finite() { Ok(value) } else { Err(Error::custom("this must be a finite number")) }
}

/// `[x, y, z]`, with y up.
#[derive(Clone, Copy, Debug, JsonSchema)]
#[schemars(with = "[f32; 3]")]
pub struct Point(pub Vec3);

impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match Place::deserialize(input)? {
            Place::Point(point) => Ok(Self(point)),
            Place::Named(_) => Err(Error::custom("this must be a point, [x, y, z], without quotes")),
        }
    }
}

/// `[x, y, z]`, or the name of a point, a part, a region or a model of the level.
#[derive(Clone, Debug, JsonSchema)]
#[serde(untagged)]
pub enum Place {
    /// Exactly here.
    Point(#[schemars(with = "[f32; 3]")] Vec3),
    /// Wherever this is.
    Named(#[schemars(with = "String")] Name),
}

impl<'de> Deserialize<'de> for Place {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match input.deserialize_any(TextOrList::<Name, Vec<Finite>>::new("a point, [x, y, z], or a name"))? {
            Either::Text(name) => Ok(Self::Named(name)),
            Either::List(numbers) => match numbers[..] {
                [x, y, z] => Ok(Self::Point(Vec3::new(x.0, y.0, z.0))),
                _ => {
                    Err(Error::custom(format!("a point is three numbers, [x, y, z], not {}", numbers.len())))
                }
            },
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Point(point) => write!(formatter, "({}, {}, {})", point.x, point.y, point.z),
            Self::Named(name) => formatter.write_str(name),
        }
    }
}

/// One word, or a list of them.
#[derive(Clone, Debug)]
pub struct Words<T>(pub Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Words<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match input.deserialize_any(TextOrList::<T, Vec<T>>::new("a name or a list of names"))? {
            Either::Text(word) => Ok(Self(vec![word])),
            Either::List(words) if words.is_empty() => Err(Error::custom("this list is empty")),
            Either::List(words) => Ok(Self(words)),
        }
    }
}

impl<T: JsonSchema> JsonSchema for Words<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("OneOrMore{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let word = generator.subschema_for::<T>();
        json_schema!({ "anyOf": [word, { "type": "array", "items": word, "minItems": 1 }] })
    }
}

enum Either<T, L> {
    Text(T),
    List(L),
}

/// Reads a string as `T` or an array as `L`. An untagged enum would lose the line and the cause.
struct TextOrList<T, L>(&'static str, PhantomData<(T, L)>);

impl<T, L> TextOrList<T, L> {
    fn new(expected: &'static str) -> Self {
        Self(expected, PhantomData)
    }
}

impl<'de, T: Deserialize<'de>, L: Deserialize<'de>> Visitor<'de> for TextOrList<T, L> {
    type Value = Either<T, L>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.0)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        T::deserialize(text.into_deserializer()).map(Either::Text)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        L::deserialize(SeqAccessDeserializer::new(list)).map(Either::List)
    }
}
