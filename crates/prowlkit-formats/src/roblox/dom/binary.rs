//! Binary files. `rbx_binary` decodes them, but it believes every count and length, and may panic
//! or run out of memory on a wrong one. So it is given only chunks that were checked here.

use std::borrow::Cow;

use rbx_dom_weak::types::{Ref, VariantType};
use rbx_dom_weak::{Ustr, WeakDom};
use rbx_reflection::{ClassDescriptor, DataType, PropertyDescriptor, ReflectionDatabase};
use rustc_hash::FxHashMap;

use super::columns;
use super::schema::Schema;
use crate::bytes::Bytes;
use crate::{LoadError, limits};

const SIGNATURE: &[u8] = b"<roblox!\x89\xff\r\n\x1a\n\0\0";
const ZSTD_MAGIC: &[u8] = b"\x28\xb5\x2f\xfd";
const END: [u8; 4] = *b"END\0";
/// The parent of the instances at the top.
const NO_PARENT: i32 = -1;

pub(super) fn read(content: &[u8]) -> Result<WeakDom, LoadError> {
    let mut screen = Screen { passed: [SIGNATURE, &[0; 16]].concat(), ..Screen::default() };
    for chunk in chunks(content)? {
        let damaged =
            || LoadError::malformed(format!("the file is damaged in the chunk at byte {}", chunk.offset));
        let data = chunk.unpack().ok_or_else(damaged)?;
        if screen.passes(chunk.name, Bytes(&data))?.ok_or_else(damaged)? {
            let header = [chunk.name, [0; 4], (data.len() as u32).to_le_bytes(), [0; 4]];
            screen.passed.extend_from_slice(header.as_flattened());
            screen.passed.extend_from_slice(&data);
        }
    }
    let database = screen.database();
    let decoded =
        rbx_binary::Deserializer::new().reflection_database(&database).deserialize(&screen.passed[..]);
    let mut dom = decoded.map_err(|error| LoadError::malformed(format!("the file is damaged: {error}")))?;
    screen.passed = Vec::new();
    screen.settle(&mut dom)?;
    Ok(dom)
}

struct Chunk<'a> {
    name: [u8; 4],
    offset: usize,
    stored: &'a [u8],
    /// `None` if it is not compressed.
    unpacked_len: Option<usize>,
}

impl Chunk<'_> {
    fn unpack(&self) -> Option<Cow<'_, [u8]>> {
        let Some(len) = self.unpacked_len else { return Some(self.stored.into()) };
        let data = if self.stored.starts_with(ZSTD_MAGIC) {
            zstd::bulk::decompress(self.stored, len).ok()
        } else {
            lz4_flex::block::decompress(self.stored, len).ok()
        };
        data.map(Cow::Owned)
    }
}

fn chunks(content: &[u8]) -> Result<Vec<Chunk<'_>>, LoadError> {
    let cut_off = || LoadError::malformed(format!("the file is cut off at byte {}", content.len()));
    let mut bytes = Bytes(content);
    if !bytes.take(32).ok_or_else(cut_off)?.starts_with(SIGNATURE) {
        return Err(LoadError::malformed("the file's header is damaged; was it saved or sent as text?"));
    }
    let (mut chunks, mut total) = (Vec::<Chunk>::new(), 0_usize);
    while chunks.last().is_none_or(|chunk| chunk.name != END) {
        let offset = content.len() - bytes.0.len();
        let mut next = || {
            let (name, packed_len, len, _reserved) =
                (bytes.array()?, bytes.count()?, bytes.count()?, bytes.u32()?);
            let stored = bytes.take(if packed_len == 0 { len } else { packed_len })?;
            Some(Chunk { name, offset, stored, unpacked_len: (packed_len != 0).then_some(len) })
        };
        let chunk = next().ok_or_else(cut_off)?;
        total = total.saturating_add(size_of::<Chunk>() + chunk.unpacked_len.unwrap_or(chunk.stored.len()));
        limits::check(total, limits::UNPACKED_BYTES, "bytes once unpacked")?;
        chunks.push(chunk);
    }
    Ok(chunks)
}

#[derive(Default)]
struct Screen {
    /// A file of the chunks that passed, not compressed.
    passed: Vec<u8>,
    schema: Schema,
    /// By their number in the file: each class and how many instances it has.
    classes: FxHashMap<u32, (Ustr, usize)>,
    /// By its number in the file, whether each instance has been given a parent.
    placed: FxHashMap<i32, bool>,
    children: FxHashMap<i32, Vec<i32>>,
    values: usize,
    /// The class and name of each column of byte colours.
    colors: Vec<(Ustr, Ustr)>,
}

impl Screen {
    /// Whether to pass a chunk on, or `None` if it is damaged.
    fn passes(&mut self, name: [u8; 4], mut data: Bytes) -> Result<Option<bool>, LoadError> {
        Ok(match &name {
            b"SSTR" => shared_strings(data).map(|()| true),
            b"INST" => {
                let Some((id, class, count)) = class_header(&mut data) else { return Ok(None) };
                limits::check_instances(self.placed.len().saturating_add(count))?;
                self.classes.insert(id, (class, count));
                let referents = columns::referents(&mut data, count);
                referents.and_then(|all| {
                    all.into_iter().all(|one| self.placed.insert(one, false).is_none()).then_some(true)
                })
            }
            b"PROP" => Some(self.wants_property(data)?),
            b"PRNT" => self.parents(data).map(|()| true),
            _ => Some(name == END),
        })
    }

    fn wants_property(&mut self, mut data: Bytes) -> Result<bool, LoadError> {
        let mut header =
            || Some((*self.classes.get(&data.u32()?)?, str::from_utf8(data.records(1)?).ok()?, data.u8()?));
        let Some(((class, count), name, ty)) = header() else { return Ok(false) };
        let Some(slot) = self.schema.slot(class, name.into()) else { return Ok(false) };
        if !columns::is_sound(ty, data, count) || (name == "Name" && ty != columns::STRING) {
            return slot.tolerate_loss(&class).map(|()| false);
        }
        if slot.default.is_some_and(|default| columns::holds_only(ty, data.0, count, default)) {
            return Ok(false);
        }
        self.colors.extend((ty == columns::COLOR3_UINT8).then(|| (class, name.into())));
        self.values += count;
        limits::check(self.values, limits::PROPERTY_VALUES, "property values").map(|()| true)
    }

    fn parents(&mut self, mut data: Bytes) -> Option<()> {
        let (_version, count) = (data.u8()?, data.count().filter(|&count| count <= self.placed.len())?);
        let (subjects, parents) =
            (columns::referents(&mut data, count)?, columns::referents(&mut data, count)?);
        for (subject, parent) in subjects.into_iter().zip(parents) {
            let again = std::mem::replace(self.placed.get_mut(&subject)?, true);
            if again || subject == NO_PARENT || !(parent == NO_PARENT || self.placed.contains_key(&parent)) {
                return None;
            }
            self.children.entry(parent).or_default().push(subject);
        }
        Some(())
    }

    /// All that `rbx_binary` needs to be told: it reads a byte colour only into a known `Color3`.
    fn database(&self) -> ReflectionDatabase<'static> {
        let mut database = ReflectionDatabase::new();
        for (class, name) in self.colors.iter().map(|(class, name)| (class.as_str(), name.as_str())) {
            let class = database.classes.entry(class).or_insert_with(|| ClassDescriptor::new(class));
            class
                .properties
                .insert(name, PropertyDescriptor::new(name, DataType::Value(VariantType::Color3)));
        }
        database
    }

    /// Puts each property through the schema.
    fn settle(&mut self, dom: &mut WeakDom) -> Result<(), LoadError> {
        // The DOM keeps the file's order of children, which tells each instance's number.
        let mut instances = vec![(NO_PARENT, dom.root_ref(), 0)];
        let mut next = 0;
        while let Some(&(number, referent, depth)) = instances.get(next) {
            limits::check_nesting(depth)?;
            let numbers = self.children.get(&number).into_iter().flatten();
            let children = dom.get_by_ref(referent).into_iter().flat_map(|instance| instance.children());
            instances.extend(numbers.zip(children).map(|(&number, &child)| (number, child, depth + 1)));
            next += 1;
        }
        let by_number: FxHashMap<i32, Ref> =
            instances[1..].iter().map(|&(number, referent, _)| (number, referent)).collect();
        let target = |number| by_number.get(&number).copied().unwrap_or(Ref::none());
        for (_, referent, _) in instances {
            let Some(instance) = dom.get_by_ref_mut(referent) else { continue };
            for (name, value) in std::mem::take(&mut instance.properties) {
                if let Some(slot) = self.schema.slot(instance.class, name) {
                    slot.store(instance, Some(value), &target)?;
                }
            }
        }
        Ok(())
    }
}

fn class_header(data: &mut Bytes) -> Option<(u32, Ustr, usize)> {
    let (id, class, _is_service) = (data.u32()?, str::from_utf8(data.records(1)?).ok()?, data.u8()?);
    Some((id, class.into(), data.count()?))
}

fn shared_strings(mut data: Bytes) -> Option<()> {
    let (_version, count) = (data.u32()?, data.count().filter(|&count| count <= limits::INSTANCES)?);
    (0..count).try_for_each(|_| data.take(16).and_then(|_hash| data.records(1)).map(drop))
}
