//! What indexing, assigning and operators do to instances and datatypes.

use std::rc::Rc;

use mlua::{Lua, UserDataFields, Value};
use prowlkit_world::Name;

use super::convert::{Boxed, Handle, ItemHandle};
use super::{Args, GameCell, Outcome, enter, reply};
use crate::api;
use crate::data::{Datum, enums};
use crate::datatypes::operators::{self, OPERATORS};
use crate::fault::{Fault, Result, fail};
use crate::game::Game;
use crate::schedule::Event;
use crate::tree::Id;
use crate::tree::class::{BoundMethod, Member, capitalised};

pub fn register(lua: &Lua, cell: &Rc<GameCell>, game: &Game) -> Result<()> {
    // Indexing and assigning are by far the commonest calls, so they go without the list that other bindings take.
    let shared = Rc::clone(cell);
    let index = lua.create_function(move |lua, (object, key): (Value, Value)| {
        let mut found = Value::Nil;
        enter(lua, &shared, &mut |game| {
            let owner = Datum::import(&object);
            let datum = game.index(lua, &owner, &key)?;
            found = game.export(lua, datum)?;
            if let Datum::Instance(id) = owner {
                game.remember(lua, id, [&object, &key, &found])?;
            }
            Ok(())
        })?;
        Ok(found)
    })?;
    let shared = Rc::clone(cell);
    let assign = lua.create_function(move |lua, (object, key, value): (Value, Value, Value)| {
        enter(lua, &shared, &mut |game| assign(game, Datum::import(&object), &key, Datum::import(&value)))
    })?;
    let mut metamethods = vec![
        ("__index".to_owned(), game.cache.prelude("remembering")?.call((&index, &game.cache.memos))?),
        ("__newindex".to_owned(), assign),
        ("__tostring".to_owned(), game.cache.function(lua, describe, false)?),
    ];
    let fill = |add: &mut dyn FnMut(String, Value), name: &str, metamethods: &[(String, mlua::Function)]| {
        add("__type".to_owned(), lua.create_string(name).map_or(Value::Nil, Value::String));
        metamethods.iter().for_each(|(name, function)| add(name.clone(), Value::Function(function.clone())));
    };
    lua.register_userdata_type::<Handle>(|ty| {
        fill(&mut |k, v| ty.add_meta_field(k, v), "Instance", &metamethods)
    })?;
    metamethods[0].1 = index;
    lua.register_userdata_type::<ItemHandle>(|ty| {
        fill(&mut |k, v| ty.add_meta_field(k, v), "EnumItem", &metamethods)
    })?;
    let equals = game.cache.function(lua, |_, args| reply(args.datum(0) == args.datum(1)), false)?;
    metamethods.push(("__eq".to_owned(), equals));
    for operator in OPERATORS {
        let apply = move |_: &mut Game, args: Args| {
            let (left, right) = (args.datum(0), args.datum(usize::from(operator.0 != "unm")));
            let Some(result) = operators::apply(operator, &left, &right) else {
                fail!(
                    "attempt to perform arithmetic ({}) on {} and {}",
                    operator.0,
                    left.type_name(),
                    right.type_name()
                )
            };
            reply(result)
        };
        metamethods.push((format!("__{}", operator.0), game.cache.wrap(lua, Box::new(apply), false)?));
    }
    lua.register_userdata_type::<Boxed>(|ty| {
        fill(&mut |k, v| ty.add_meta_field(k, v), "userdata", &metamethods)
    })?;
    Ok(())
}

fn describe(game: &mut Game, args: Args) -> Outcome {
    match args.datum(0) {
        Datum::Instance(id) => reply(game[id].name.clone()),
        other => reply(other.to_string()),
    }
}

fn assign(game: &mut Game, object: Datum, key: &Value, value: Datum) -> Result<()> {
    let key = text_key(&object, key)?;
    match object {
        Datum::Instance(id) => game.assign(id, &key, value),
        Datum::Params(params) => params.0.borrow_mut().set(&key, &value),
        _ => fail!("{key} cannot be assigned to"),
    }
}

/// As on Roblox, `workspace[1]` means the child named "1".
fn text_key(object: &Datum, key: &Value) -> Result<Name> {
    let key = Datum::import(key);
    key.read()
        .ok_or_else(|| Fault(format!("attempt to index {} with {}", object.type_name(), key.type_name())))
}

impl Game {
    /// `object[key]`, for an instance or a datatype.
    pub fn index(&mut self, lua: &Lua, object: &Datum, key: &Value) -> Result<Datum> {
        let key = text_key(object, key)?;
        let mut look_up = |key: &str, is_exact: bool| match *object {
            Datum::Instance(id) => match self.member(lua, id, key)? {
                None if is_exact => Ok(self.child(id, key).map(Datum::Instance)),
                found => Ok(found),
            },
            _ => self.datatype_member(lua, object, key),
        };
        if let Some(found) = look_up(&key, true)? {
            return Ok(found);
        }
        let respelt = capitalised(&key).map(|key| look_up(&key, false)).transpose()?.flatten();
        respelt.ok_or_else(|| self.not_a_member(object, &key))
    }

    fn member(&mut self, lua: &Lua, id: Id, key: &str) -> Result<Option<Datum>> {
        Ok(match self[id].class.members.get(key) {
            Some(Member::Property(property)) => property.is_visible.then(|| self.read(id, property)),
            Some(Member::Method(method)) => Some(Value::Function(self.method(lua, method)?).into()),
            Some(Member::Event(name)) => Some(Event::named(name).of(id)),
            Some(Member::Callback(_)) => {
                let class = self[id].class.name;
                fail!(
                    "{key} is a callback member of {class}; you can only set the callback value, get is not available"
                )
            }
            Some(Member::Missing) => return Err(Fault::not_simulated(self[id].class.name, key)),
            None => None,
        })
    }

    fn method(&self, lua: &Lua, method: &BoundMethod) -> Result<mlua::Function> {
        if let Some(function) = method.function.get() {
            return Ok(function.clone());
        }
        let BoundMethod { name, class, call, yields, .. } = *method;
        let body = move |game: &mut Self, args: Args| match args.datum(0) {
            Datum::Instance(id) if game[id].is_a(class) => call(game, id, args.skip(1)),
            _ => fail!("Expected ':' not '.' calling member function {name}"),
        };
        let function = self.cache.wrap(lua, Box::new(body), yields)?;
        Ok(method.function.get_or_init(|| function).clone())
    }

    fn datatype_member(&mut self, lua: &Lua, object: &Datum, key: &str) -> Result<Option<Datum>> {
        let Some(kind) = object.kind() else { return Ok(None) };
        let field = match object {
            Datum::Record(record) => record.field(key).cloned(),
            _ if self.options.extensions && is_climb(object, key) => Some(Datum::Item(&enums::CLIMB)),
            _ => None,
        };
        if let Some(found) = field.or_else(|| (kind.get)(object, key)) {
            return Ok(Some(found));
        }
        for (methods, yields) in [(kind.methods, false), (kind.yielding, true)] {
            if let Some(method) = methods.iter().find(|method| method.0 == key) {
                let make = |game: &Self| game.cache.function(lua, method.1, yields).map(Value::Function);
                return Ok(Some(self.constant(method, make)?.into()));
            }
        }
        Ok(None)
    }

    /// `instance[key] = value`.
    pub fn assign(&mut self, id: Id, key: &str, value: Datum) -> Result<()> {
        match self[id].class.members.get(key) {
            Some(Member::Property(property)) if property.is_visible => {
                self.write(id, &Rc::clone(property), value)
            }
            Some(&Member::Callback(name)) => self.set_callback(id, name, value),
            Some(Member::Missing) => Err(Fault::not_simulated(self[id].class.name, key)),
            _ => Err(self.not_a_member(&id.into(), key)),
        }
    }

    fn not_a_member(&self, object: &Datum, key: &str) -> Fault {
        let (owner, is_extension) = match *object {
            Datum::Instance(id) => {
                let class = self[id].class.name;
                (format!("{class} \"{}\"", self.full_name(id)), api::is_extension(class, key))
            }
            Datum::Enum(enumeration) => (format!("\"Enum.{}\"", enumeration.name), is_climb(object, key)),
            _ if object.kind().is_some_and(|kind| kind.missing.contains(&key)) => {
                return Fault::not_simulated(object.type_name(), key);
            }
            _ => (object.type_name().to_owned(), false),
        };
        let hint =
            if is_extension { ". Roblox does not have it either; --extensions provides it" } else { "" };
        Fault(format!("{key} is not a valid member of {owner}{hint}"))
    }
}

fn is_climb(object: &Datum, key: &str) -> bool {
    key == enums::CLIMB.name
        && matches!(object, Datum::Enum(enumeration) if enumeration.name == enums::CLIMB.enum_name)
}
