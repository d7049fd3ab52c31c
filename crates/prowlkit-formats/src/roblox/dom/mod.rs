//! Reads a file's instances, in a way that no single property can sink.
//!
//! The rbx-dom crates give up on a whole file over one property whose type is not the one in their
//! database. So they read without the database, and [`schema`] then takes each property on its own.

mod attributes;
mod binary;
mod columns;
mod schema;
mod xml;
mod xml_values;

use rbx_dom_weak::WeakDom;

use crate::{LoadError, bytes};

/// The instances of a place or model file, binary or XML.
///
/// Properties have their names in scripts (`Size`, not `size`) and the types of the reflection
/// database. One that has its class's default value is left out, as is one that is unknown or
/// unreadable. An attribute that holds an instance is a `Variant::Ref`.
pub fn read_dom(content: &[u8]) -> Result<WeakDom, LoadError> {
    if content.starts_with(b"<roblox!") { binary::read(content) } else { xml::read(&bytes::text(content)) }
}
