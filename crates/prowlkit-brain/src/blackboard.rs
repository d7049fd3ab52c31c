//! An agent's facts: a flat array of values, addressed by resolved slot or by name.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use crate::{Layout, Name, Storable, Value};

/// A typed key, looked up by name. Closures and game code use these; [`Slot`]s are quicker.
pub struct Key<T>(&'static str, PhantomData<fn() -> T>);

impl<T> Key<T> {
    /// The key of this name.
    pub const fn new(name: &'static str) -> Self {
        Self(name, PhantomData)
    }

    /// The name that conditions, scenarios and replays know it by.
    pub const fn name(self) -> &'static str {
        self.0
    }
}

/// A typed key that a [`Binder`](crate::Binder) has resolved. It is valid for that kind of agent only.
pub struct Slot<T>(pub(crate) u32, PhantomData<fn() -> T>);

impl<T> Slot<T> {
    pub(crate) fn new(index: u32) -> Self {
        Self(index, PhantomData)
    }
}

// Deriving these would demand the same of `T`.
macro_rules! handle {
    ($type:ident) => {
        impl<T> Copy for $type<T> {}

        impl<T> Clone for $type<T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T> fmt::Debug for $type<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($type)).field(&self.0).finish()
            }
        }
    };
}

handle!(Key);
handle!(Slot);

/// A way to find a value of type `T` on a blackboard: a [`Key`] or a [`Slot`].
pub trait Address<T>: Copy {
    /// The value there.
    fn find(self, board: &Blackboard) -> &Value;

    /// Replaces the value there.
    fn store(self, board: &mut Blackboard, value: Value);
}

impl<T> Address<T> for Slot<T> {
    #[inline]
    fn find(self, board: &Blackboard) -> &Value {
        board.values.get(self.0 as usize).unwrap_or(&Value::None)
    }

    #[inline]
    fn store(self, board: &mut Blackboard, value: Value) {
        if let Some(held) = board.values.get_mut(self.0 as usize) {
            *held = value;
        }
    }
}

impl<T> Address<T> for Key<T> {
    fn find(self, board: &Blackboard) -> &Value {
        board.value(self.0)
    }

    fn store(self, board: &mut Blackboard, value: Value) {
        board.set_value(self.0, value);
    }
}

/// What one agent knows. Senses write it, and brains read it.
#[derive(Clone, Debug)]
pub struct Blackboard {
    pub(crate) layout: Arc<Layout>,
    values: Box<[Value]>,
    /// Keys that were set by name without having been declared.
    undeclared: Vec<(Name, Value)>,
}

impl Blackboard {
    pub(crate) fn new(layout: &Arc<Layout>) -> Self {
        let values = layout.keys.iter().map(|key| key.initial.clone()).collect();
        Self { layout: Arc::clone(layout), values, undeclared: Vec::new() }
    }

    /// The key's value, unless it is unset or holds another type.
    #[inline]
    pub fn get<T: Storable>(&self, key: impl Address<T>) -> Option<T> {
        T::from_value(key.find(self))
    }

    /// Whether the key is set, and is not `false` or an empty list.
    #[inline]
    pub fn has<T>(&self, key: impl Address<T>) -> bool {
        key.find(self).is_present()
    }

    /// Sets the key.
    #[inline]
    pub fn set<T: Storable>(&mut self, key: impl Address<T>, value: T) {
        key.store(self, value.into());
    }

    /// Sets the key, or clears it when given `None`.
    #[inline]
    pub fn put<T: Storable>(&mut self, key: impl Address<T>, value: Option<T>) {
        key.store(self, value.map_or(Value::None, Into::into));
    }

    /// Unsets the key.
    #[inline]
    pub fn clear<T>(&mut self, key: impl Address<T>) {
        key.store(self, Value::None);
    }

    /// Sets or clears text, allocating only if it has changed.
    pub fn put_text(&mut self, slot: Slot<Name>, text: Option<&Name>) {
        if !matches!(slot.find(self), Value::Text(held) if Some(&**held) == text) {
            self.put(slot, text.cloned());
        }
    }

    /// Sets a list, reusing the memory of the last one.
    pub fn set_list<T: Storable>(&mut self, slot: Slot<Vec<T>>, items: impl IntoIterator<Item = T>) {
        let items = items.into_iter().map(Into::into);
        match self.values.get_mut(slot.0 as usize) {
            Some(Value::List(list)) => {
                let list = Arc::make_mut(list);
                list.clear();
                list.extend(items);
            }
            Some(other) => *other = Value::List(Arc::new(items.collect())),
            None => {}
        }
    }

    /// A list's items, without copying them. An unset key has none.
    pub fn list<T: Storable>(&self, key: impl Address<Vec<T>>) -> impl Iterator<Item = T> {
        let items = if let Value::List(items) = key.find(self) { items.as_slice() } else { &[] };
        items.iter().filter_map(T::from_value)
    }

    /// The value of the key with this name, whatever its type.
    pub fn value(&self, name: &str) -> &Value {
        match self.layout.slots.get(name) {
            Some(&index) => Slot::<Value>::new(index).find(self),
            None => {
                self.undeclared.iter().find(|(key, _)| key == name).map_or(&Value::None, |(_, held)| held)
            }
        }
    }

    /// Sets the key with this name, adding it if it is new.
    pub fn set_value(&mut self, name: &str, value: impl Into<Value>) {
        let value = value.into();
        if let Some(&index) = self.layout.slots.get(name) {
            Slot::<Value>::new(index).store(self, value);
        } else if let Some((_, held)) = self.undeclared.iter_mut().find(|(key, _)| key == name) {
            *held = value;
        } else {
            self.undeclared.push((name.into(), value));
        }
    }

    /// The keys that are set, with their values.
    pub fn iter(&self) -> impl Iterator<Item = (&Name, &Value)> {
        let declared = self.layout.keys.iter().zip(&self.values).filter(|(key, _)| !key.private);
        let undeclared = self.undeclared.iter().map(|(name, value)| (name, value));
        declared
            .map(|(key, value)| (&key.name, value))
            .chain(undeclared)
            .filter(|(_, held)| **held != Value::None)
    }

    /// The names that this blackboard shares with others of its kind.
    pub fn layout(&self) -> &Arc<Layout> {
        &self.layout
    }
}
