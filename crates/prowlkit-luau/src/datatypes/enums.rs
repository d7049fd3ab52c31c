//! The members of `Enum`, of each enum and of their items.

use prowlkit_world::Name;

use super::Kind;
use crate::data::Datum;
use crate::data::enums::{self, EnumType, Item};
use crate::fault::{Result, fail};
use crate::vm::{Args, reply};

pub static ENUMS: Kind = Kind {
    name: "Enums",
    get: |_, key| enums::find(key).map(Datum::Enum),
    methods: &[("GetEnums", |_, _| reply(Datum::list(enums::all().into_iter().map(Datum::Enum))))],
    ..Kind::EMPTY
};

pub static ENUM: Kind = Kind {
    name: "Enum",
    get: |value, key| match value {
        Datum::Enum(enumeration) => enumeration.named(key).map(Datum::Item),
        _ => None,
    },
    methods: &[
        ("FromName", |_, args| reply(this(args)?.named(&args.get::<Name>(1)?))),
        ("FromValue", |_, args| reply(this(args)?.numbered(args.get::<f64>(1)? as u32))),
        ("GetEnumItems", |_, args| reply(Datum::list(&this(args)?.items))),
    ],
    ..Kind::EMPTY
};

pub static ENUM_ITEM: Kind = Kind {
    name: "EnumItem",
    get: |value, key| {
        let item: &Item = value.read()?;
        match key {
            "Name" => Some(item.name.into()),
            "Value" => Some(f64::from(item.value).into()),
            "EnumType" => enums::find(item.enum_name).map(Datum::Enum),
            _ => None,
        }
    },
    methods: &[("IsA", |_, args| reply(args.get::<&Item>(0)?.enum_name == args.get::<Name>(1)?))],
    ..Kind::EMPTY
};

fn this(args: Args) -> Result<&'static EnumType> {
    match args.datum(0) {
        Datum::Enum(enumeration) => Ok(enumeration),
        _ => fail!("Expected ':' not '.' calling a member function of Enum"),
    }
}
