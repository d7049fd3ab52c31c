//! Remembers what scripts read from an instance, in a Luau table, until the instance changes.
//!
//! Crossing from Luau into Rust is most of what an NPC script costs, and most reads are of methods,
//! children and properties that seldom change.

use mlua::{Lua, Table, Value};

use crate::data::Datum;
use crate::game::Game;
use crate::tree::Id;
use crate::tree::class::Member;

/// Reads before an instance gets a table, so that a single pass over a large place makes none.
const WARM_UP: u8 = 8;

/// The computed properties whose every change calls `forget`.
const STEADY: [&str; 3] = ["ClassName", "Name", "Parent"];

/// One instance's remembered members.
#[derive(Default)]
pub struct Memo {
    table: Option<Table>,
    reads: u8,
}

impl Memo {
    /// Called when a stored property, a name, the parent or the children change.
    pub fn forget(&mut self) {
        if std::mem::take(&mut self.reads) >= WARM_UP
            && let Some(table) = &self.table
        {
            // Only a read-only table refuses.
            _ = table.clear();
        }
    }
}

impl Game {
    /// Notes that `object[key]` is `found`, if it will stay so until `forget`.
    pub(super) fn remember(
        &mut self,
        lua: &Lua,
        id: Id,
        [object, key, found]: [&Value; 3],
    ) -> mlua::Result<()> {
        let memo = &mut self[id].memo;
        memo.reads = memo.reads.saturating_add(1);
        if memo.reads < WARM_UP || found.is_nil() || matches!(found, Value::Vector(_)) {
            return Ok(());
        }
        let Datum::Text(name) = Datum::import(key) else { return Ok(()) };
        let is_steady = match self[id].class.members.get(name.as_str()) {
            Some(Member::Property(property)) => property.get.is_none() || STEADY.contains(&property.name),
            Some(_) => true,
            None => self.child(id, &name).is_some(),
        };
        if is_steady {
            if self[id].memo.table.is_none() {
                let table = lua.create_table()?;
                self.cache.memos.raw_set(object, &table)?;
                self[id].memo.table = Some(table);
            }
            self[id].memo.table.iter().try_for_each(|table| table.raw_set(key, found))?;
        }
        Ok(())
    }

    /// Lets go of every memo, and so of the handles in them.
    pub fn forget_all(&mut self) -> mlua::Result<()> {
        self.tree.instances.values_mut().for_each(|instance| instance.memo = Memo::default());
        self.cache.memos.clear()
    }
}
