//! Turns Luau values into data and back.

use glam::Vec3;
use mlua::{AnyUserData, Lua, Value};
use smallvec::SmallVec;

use super::Reply;
use crate::data::Datum;
use crate::data::enums::Item;
use crate::fault::Result;
use crate::game::Game;
use crate::tree::Id;

/// An instance in Luau. There is one per instance, so equality needs no metamethod.
pub struct Handle(pub Id);

/// An enum item in Luau; likewise one each.
pub struct ItemHandle(pub &'static Item);

/// Any other datatype in Luau. The prelude's `typeof` tells them apart.
pub struct Boxed(pub Datum);

impl Datum {
    pub fn import(value: &Value) -> Self {
        match value {
            Value::Nil => Self::Nil,
            Value::Boolean(value) => Self::Bool(*value),
            Value::Integer(number) => Self::Number(*number as f64),
            Value::Number(number) => Self::Number(*number),
            Value::Vector(vector) => Self::Vector(Vec3::new(vector.x(), vector.y(), vector.z())),
            Value::String(text) => {
                text.to_str().map_or_else(|_| value.clone().into(), |text| (&*text).into())
            }
            Value::UserData(object) => Self::import_object(object).unwrap_or_else(|_| value.clone().into()),
            other => other.clone().into(),
        }
    }

    fn import_object(object: &AnyUserData) -> mlua::Result<Self> {
        (object.borrow_scoped(|handle: &Handle| Self::Instance(handle.0)))
            .or_else(|_| object.borrow_scoped(|boxed: &Boxed| boxed.0.clone()))
            .or_else(|_| object.borrow_scoped(|item: &ItemHandle| Self::Item(item.0)))
    }

    /// The entries of an array, if this is a table.
    pub fn elements(&self) -> Option<impl Iterator<Item = Self>> {
        let Self::Lua(Value::Table(table)) = self else { return None };
        Some((1..=table.raw_len()).map(|index| Self::import(&table.raw_get(index).unwrap_or_default())))
    }

    /// The entries of a table that have text for keys, in order of key.
    pub fn entries(&self) -> Option<Vec<(prowlkit_world::Name, Self)>> {
        let Self::Lua(Value::Table(table)) = self else { return None };
        let pairs = table.pairs::<Value, Value>().map_while(|pair| pair.ok());
        let mut entries: Vec<_> = pairs
            .filter_map(|(key, value)| match Self::import(&key) {
                Self::Text(key) => Some((key, Self::import(&value))),
                _ => None,
            })
            .collect();
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Some(entries)
    }
}

impl Game {
    /// `datum` as a Luau value.
    pub fn export(&mut self, lua: &Lua, datum: Datum) -> mlua::Result<Value> {
        Ok(match datum {
            Datum::Nil | Datum::Opaque(_) => Value::Nil,
            Datum::Bool(value) => Value::Boolean(value),
            Datum::Number(number) => Value::Number(number),
            Datum::Text(text) => Value::String(lua.create_string(text.as_bytes())?),
            Datum::Vector(vector) => Value::Vector(mlua::Vector::new(vector.x, vector.y, vector.z)),
            Datum::Lua(value) => value,
            Datum::Instance(id) => match self.tree.instances.get_mut(id).map(|instance| &mut instance.handle)
            {
                Some(Some(handle)) => Value::UserData(handle.clone()),
                Some(vacant) => Value::UserData(vacant.insert(lua.create_any_userdata(Handle(id))?).clone()),
                None => Value::Nil,
            },
            Datum::Item(item) => {
                self.constant(item, |_| lua.create_any_userdata(ItemHandle(item)).map(Value::UserData))?
            }
            Datum::List(values) => {
                self.meter.spend(values.len());
                // One call, as each that may allocate is a protected one.
                let values = values.into_iter().map(|value| self.export(lua, value));
                Value::Table(lua.create_sequence_from(values.collect::<mlua::Result<SmallVec<[_; 16]>>>()?)?)
            }
            Datum::Map(entries) => {
                let table = lua.create_table_with_capacity(0, entries.len())?;
                for (key, value) in entries {
                    table.raw_set(key.as_str(), self.export(lua, value)?)?;
                }
                Value::Table(table)
            }
            other => Value::UserData(lua.create_any_userdata(Boxed(other))?),
        })
    }

    /// The one Luau value that stands for `original`.
    pub(super) fn constant<T, E>(
        &mut self,
        original: &'static T,
        make: impl FnOnce(&Self) -> std::result::Result<Value, E>,
    ) -> std::result::Result<Value, E> {
        let address = std::ptr::from_ref(original).addr();
        if let Some(value) = self.cache.constants.get(&address) {
            return Ok(value.clone());
        }
        let value = make(self)?;
        self.cache.constants.insert(address, value.clone());
        Ok(value)
    }

    /// Appends a binding's results. A yielding binding's start with what the prelude is to do next.
    pub(super) fn push_reply(
        &mut self,
        lua: &Lua,
        reply: Reply,
        yields: bool,
        out: &mut Vec<Value>,
    ) -> Result<()> {
        if yields {
            out.push(match &reply {
                Reply::Later => Value::Boolean(true),
                Reply::Then(function, _) => Value::Function(function.clone()),
                _ => Value::Nil,
            });
        }
        match reply {
            Reply::Nothing | Reply::Later => {}
            Reply::One(value) => out.push(self.export(lua, value)?),
            Reply::Many(values) | Reply::Then(_, values) => {
                for value in values {
                    out.push(self.export(lua, value)?);
                }
            }
        }
        Ok(())
    }
}
