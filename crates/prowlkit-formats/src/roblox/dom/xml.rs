//! XML files: the tree of items. Each property is cut out and read on its own.
//!
//! Roblox writes things that are not quite XML, such as `&#0;`, and elements in places where
//! `rbx_xml` refuses them. Here any element that is not known is passed over.

use std::borrow::Cow;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use rbx_dom_weak::types::{Attributes, Ref, SharedString, Variant};
use rbx_dom_weak::{InstanceBuilder, WeakDom};
use rustc_hash::FxHashMap;

use super::schema::{Schema, Slot};
use super::xml_values::{self, Values};
use crate::{Fault, LoadError, limits};

/// How an attribute that holds an instance is named, as a property.
const INSTANCE_ATTRIBUTE: &str = "__attrRef_";

pub(super) fn read(text: &str) -> Result<WeakDom, LoadError> {
    limits::check_instances(text.matches("<Item").count())?;
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let mut file = File {
        reader,
        dom: WeakDom::new(InstanceBuilder::new("DataModel")),
        schema: Schema::default(),
        values: Values::default(),
        referents: FxHashMap::default(),
        shared: FxHashMap::default(),
        deferred: Vec::new(),
    };
    file.items().map_err(|error| match error.fault {
        Fault::Malformed(cause) => {
            let read = text.as_bytes().iter().take(file.reader.buffer_position() as usize);
            LoadError::malformed(format!("line {}: {cause}", 1 + read.filter(|&&byte| byte == b'\n').count()))
        }
        _ => error,
    })?;
    file.resolve()
}

/// A property whose value may come later in the file.
enum Deferred {
    Reference(Slot),
    Shared(Slot),
    Attribute(String),
}

struct File<'a> {
    reader: Reader<&'a [u8]>,
    dom: WeakDom,
    schema: Schema,
    values: Values,
    referents: FxHashMap<String, Ref>,
    shared: FxHashMap<String, SharedString>,
    /// Each with its owner, and the key of its value.
    deferred: Vec<(Ref, Deferred, Cow<'a, str>)>,
}

impl<'a> File<'a> {
    fn items(&mut self) -> Result<(), LoadError> {
        if self.next_child().ok().flatten().is_none_or(|root| root.name().as_ref() != "roblox") {
            return Err(LoadError::malformed("not a Roblox file, which starts with `<roblox`"));
        }
        let mut open = vec![self.dom.root_ref()];
        while let Some(&owner) = open.last() {
            let Some(element) = self.next_child()? else {
                open.pop();
                continue;
            };
            match element.name().as_ref() {
                "Item" => {
                    limits::check_nesting(open.len())?;
                    let class = attribute(&element, "class")
                        .ok_or_else(|| LoadError::malformed("an Item has no class"))?;
                    let item = self.dom.insert(owner, InstanceBuilder::new(&*class));
                    self.referents
                        .extend(attribute(&element, "referent").map(|key| (key.into_owned(), item)));
                    open.push(item);
                }
                "Properties" => {
                    while let Some(property) = self.next_child()? {
                        self.property(owner, &property)?;
                    }
                }
                "SharedStrings" => {
                    while let Some(entry) = self.next_child()? {
                        let data = xml_values::binary(&self.content(&entry)?).map(SharedString::new);
                        self.shared.extend(attribute(&entry, "md5").map(Cow::into_owned).zip(data));
                    }
                }
                _ => drop(self.content(&element)?),
            }
        }
        Ok(())
    }

    fn property(&mut self, owner: Ref, element: &BytesStart) -> Result<(), LoadError> {
        let content = self.content(element)?;
        let (Some(name), Some(instance)) = (attribute(element, "name"), self.dom.get_by_ref_mut(owner))
        else {
            return Ok(());
        };
        if name == "Name" {
            instance.name = xml_values::text(&content).into_owned();
        } else if let Some(name) = name.strip_prefix(INSTANCE_ATTRIBUTE) {
            self.deferred.push((owner, Deferred::Attribute(name.into()), content));
        } else if let Some(slot) = self.schema.slot(instance.class, name.as_ref().into()) {
            match element.name().as_ref() {
                "Ref" if content == "null" => {}
                "Ref" => self.deferred.push((owner, Deferred::Reference(slot), content)),
                "SharedString" | "NetAssetRef" => {
                    self.deferred.push((owner, Deferred::Shared(slot), content))
                }
                ty => slot.store(instance, self.values.read(ty, &content), &|_| Ref::none())?,
            }
        }
        Ok(())
    }

    fn resolve(mut self) -> Result<WeakDom, LoadError> {
        for (owner, deferred, key) in self.deferred {
            let Some(instance) = self.dom.get_by_ref_mut(owner) else { continue };
            let target = self.referents.get(key.trim()).copied();
            let (slot, value) = match deferred {
                Deferred::Reference(slot) => (slot, target.map(Variant::Ref)),
                Deferred::Shared(slot) => {
                    (slot, self.shared.get(key.trim()).cloned().map(Variant::SharedString))
                }
                Deferred::Attribute(name) => {
                    let held = instance
                        .properties
                        .entry("Attributes".into())
                        .or_insert_with(|| Attributes::new().into());
                    if let Variant::Attributes(attributes) = held {
                        attributes.insert(name, target.unwrap_or(Ref::none()).into());
                    }
                    continue;
                }
            };
            slot.store(instance, value, &|_| Ref::none())?;
        }
        Ok(self.dom)
    }

    /// The next element within the one that is open, or `None` at the end of that.
    fn next_child(&mut self) -> Result<Option<BytesStart<'a>>, LoadError> {
        loop {
            match self.reader.read_event().map_err(damaged)? {
                Event::Start(element) => return Ok(Some(element)),
                Event::End(_) => return Ok(None),
                Event::Eof => return Err(LoadError::malformed("the file is cut off")),
                _ => {}
            }
        }
    }

    /// Reads to the end of an element, and gives what is inside as it is written.
    fn content(&mut self, element: &BytesStart) -> Result<Cow<'a, str>, LoadError> {
        Ok(self.reader.read_text(element.name()).map_err(damaged)?.into_inner())
    }
}

fn attribute<'e>(element: &'e BytesStart, name: &str) -> Option<Cow<'e, str>> {
    element
        .attributes()
        .with_checks(false)
        .map_while(Result::ok)
        .find(|found| found.key.as_ref() == name)
        .map(|found| found.value)
}

fn damaged(error: quick_xml::Error) -> LoadError {
    LoadError::malformed(format!(
        "the file is damaged or cut off: {}",
        error.to_string().escape_debug().take(200).collect::<String>()
    ))
}
