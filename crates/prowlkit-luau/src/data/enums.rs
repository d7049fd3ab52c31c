//! Roblox's enums, from the reflection database.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Datum;

#[derive(PartialEq)]
pub struct Item {
    pub value: u32,
    pub name: &'static str,
    pub enum_name: &'static str,
}

#[derive(PartialEq)]
pub struct EnumType {
    pub name: &'static str,
    /// In order of value.
    pub items: Vec<Item>,
}

/// `Enum.PathWaypointAction.Climb`, which exists only with extensions.
pub static CLIMB: Item = Item { value: 3, name: "Climb", enum_name: "PathWaypointAction" };

/// Stands in where a file holds a number that names no item.
static UNKNOWN: Item = Item { value: 0, name: "Unknown", enum_name: "Unknown" };

/// Old names that Roblox still takes: enum, old name, present name.
const ALIASES: &[(&str, &str, &str)] =
    &[("RaycastFilterType", "Blacklist", "Exclude"), ("RaycastFilterType", "Whitelist", "Include")];

static ENUMS: LazyLock<FxHashMap<&'static str, EnumType>> = LazyLock::new(|| {
    let describe = |enumeration: &rbx_reflection::EnumDescriptor<'static>| {
        let enum_name = enumeration.name;
        let mut items: Vec<_> =
            enumeration.items.iter().map(|(name, &value)| Item { value, name, enum_name }).collect();
        items.sort_unstable_by_key(|item| (item.value, item.name));
        (enum_name, EnumType { name: enum_name, items })
    };
    rbx_reflection_database::get_bundled().enums.values().map(describe).collect()
});

pub fn find(name: &str) -> Option<&'static EnumType> {
    ENUMS.get(name)
}

/// Every enum, by name.
pub fn all() -> Vec<&'static EnumType> {
    let mut all: Vec<_> = ENUMS.values().collect();
    all.sort_unstable_by_key(|enumeration| enumeration.name);
    all
}

/// An item that the engine names.
pub fn item(enum_name: &str, name: &str) -> &'static Item {
    find(enum_name).and_then(|enumeration| enumeration.named(name)).unwrap_or(&UNKNOWN)
}

impl Default for &'static Item {
    fn default() -> Self {
        &UNKNOWN
    }
}

impl EnumType {
    pub fn named(&self, name: &str) -> Option<&Item> {
        let alias = ALIASES.iter().find(|alias| alias.0 == self.name && alias.1 == name);
        let name = alias.map_or(name, |alias| alias.2);
        self.items.iter().find(|item| item.name == name)
    }

    pub fn numbered(&self, value: u32) -> Option<&Item> {
        self.items.iter().find(|item| item.value == value)
    }

    /// The item that `value` is, or names by text or number.
    pub fn coerce(&'static self, value: &Datum) -> Option<&'static Item> {
        match value {
            Datum::Item(item) if item.enum_name == self.name => Some(item),
            Datum::Text(name) => self.named(name),
            Datum::Number(number) if *number >= 0.0 => self.numbered(*number as u32),
            _ => None,
        }
    }
}
