//! Reads Rust values out of data, with the conversions that Roblox allows.

use glam::Vec3;
use mlua::{Function, Table, Thread, Value};
use prowlkit_world::Name;

use super::enums::Item;
use super::{Datum, Frame, Record};
use crate::tree::Id;

/// A type that an argument or a property can be read as.
pub trait FromDatum: Sized {
    /// The type's name in error messages.
    const EXPECTED: &str;

    fn from_datum(datum: &Datum) -> Option<Self>;
}

impl Datum {
    /// This value as a `T`, if Roblox would take it for one.
    pub fn read<T: FromDatum>(&self) -> Option<T> {
        T::from_datum(self)
    }
}

macro_rules! readable {
    ($($target:ty, $expected:literal { $($pattern:pat => $value:expr),* })*) => {$(
        impl FromDatum for $target {
            const EXPECTED: &str = $expected;

            fn from_datum(datum: &Datum) -> Option<Self> {
                Some(match datum {
                    $($pattern => $value,)*
                    _ => return None,
                })
            }
        }
    )*};
}

readable! {
    f64, "number" { Datum::Number(number) => *number, Datum::Text(text) => text.trim().parse().ok()? }
    Name, "string" {
        Datum::Text(text) => text.clone(),
        Datum::Number(number) => number.to_string().into(),
        Datum::Lua(Value::String(bytes)) => bytes.to_string_lossy().into()
    }
    Vec3, "Vector3" { Datum::Vector(vector) => *vector }
    Frame, "CoordinateFrame" { Datum::Frame(frame) => *frame }
    &'static Item, "EnumItem" { Datum::Item(item) => *item }
    Id, "Instance" { Datum::Instance(id) => *id }
    Record, "a datatype" { Datum::Record(record) => record.clone() }
    Function, "function" { Datum::Lua(Value::Function(function)) => function.clone() }
    Thread, "thread" { Datum::Lua(Value::Thread(thread)) => thread.clone() }
    Table, "table" { Datum::Lua(Value::Table(table)) => table.clone() }
}

impl FromDatum for f32 {
    const EXPECTED: &str = "number";

    fn from_datum(datum: &Datum) -> Option<Self> {
        datum.read::<f64>().map(|number| number as Self)
    }
}

impl FromDatum for bool {
    const EXPECTED: &str = "boolean";

    fn from_datum(datum: &Datum) -> Option<Self> {
        Some(!matches!(datum, Datum::Nil | Datum::Bool(false)))
    }
}

impl<T: FromDatum> FromDatum for Option<T> {
    const EXPECTED: &str = T::EXPECTED;

    fn from_datum(datum: &Datum) -> Option<Self> {
        if matches!(datum, Datum::Nil) { Some(None) } else { datum.read().map(Some) }
    }
}

/// An array of instances. As on Roblox, a lone instance is a list of one, and other entries are skipped.
impl FromDatum for Vec<Id> {
    const EXPECTED: &str = "Objects";

    fn from_datum(datum: &Datum) -> Option<Self> {
        match datum {
            Datum::Instance(id) => Some(vec![*id]),
            other => Some(other.elements()?.filter_map(|element| element.read()).collect()),
        }
    }
}
