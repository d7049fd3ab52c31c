//! Collision groups: which solids a query made on behalf of a group can meet.

use crate::{Name, WorldError};

/// One of a world's [`CollisionGroups`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CollisionGroup(u8);

impl CollisionGroup {
    /// The group named `Default`, which every solid starts in.
    pub const DEFAULT: Self = Self(0);

    #[inline]
    fn bit(self) -> u32 {
        1 << self.0
    }
}

/// Named groups, and which pairs of them collide. A new group collides with all.
#[derive(Clone, Debug, PartialEq)]
pub struct CollisionGroups {
    names: Vec<Name>,
    masks: [u32; Self::MAX],
}

impl Default for CollisionGroups {
    fn default() -> Self {
        Self { names: vec![Name::new_static("Default")], masks: [u32::MAX; Self::MAX] }
    }
}

impl CollisionGroups {
    /// The most groups that a world can have, as on Roblox.
    pub const MAX: usize = 32;

    /// The group of that name, which is added if it is new.
    pub fn register(&mut self, name: &str) -> Result<CollisionGroup, WorldError> {
        if let Some(group) = self.find(name) {
            return Ok(group);
        }
        if self.names.len() == Self::MAX {
            return Err(WorldError::TooManyGroups(name.into()));
        }
        self.names.push(name.into());
        Ok(CollisionGroup(self.names.len() as u8 - 1))
    }

    /// The group of that name.
    pub fn find(&self, name: &str) -> Option<CollisionGroup> {
        self.iter().find(|(_, known)| *known == name).map(|(group, _)| group)
    }

    /// Every group with its name, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (CollisionGroup, &Name)> {
        self.names.iter().zip(0..).map(|(name, index)| (CollisionGroup(index), name))
    }

    /// Sets whether two groups collide, in both directions.
    pub fn set_collidable(&mut self, a: CollisionGroup, b: CollisionGroup, collidable: bool) {
        for (own, other) in [(a, b), (b, a)] {
            let mask = &mut self.masks[usize::from(own.0)];
            *mask = if collidable { *mask | other.bit() } else { *mask & !other.bit() };
        }
    }

    /// Whether two groups collide.
    #[inline]
    pub fn are_collidable(&self, a: CollisionGroup, b: CollisionGroup) -> bool {
        self.masks[usize::from(a.0)] & b.bit() != 0
    }
}
