//! Which solids a query may meet.

use std::fmt;

use crate::terrain::WATER;
use crate::world::Collider;
use crate::{CollisionGroup, Solid, SolidId, Terrain, World};

type Test<'a> = &'a dyn Fn(SolidId, &Solid) -> bool;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Solids {
    Colliding,
    Queryable,
    All,
}

/// What a query may meet. Start from one of the constants, and narrow or widen it.
#[derive(Clone, Copy)]
pub struct Filter<'a> {
    solids: Solids,
    characters: bool,
    terrain: bool,
    water: bool,
    group: Option<CollisionGroup>,
    excluded: &'a [SolidId],
    test: Option<Test<'a>>,
}

impl<'a> Filter<'a> {
    /// What stops a body: colliding solids and ground, but no characters or water. The default.
    pub const COLLIDING: Self =
        Self { solids: Solids::Colliding, characters: false, water: false, ..Self::ALL };

    /// What a Roblox query meets: all that collides or is queryable, with characters and water.
    pub const QUERYABLE: Self = Self { solids: Solids::Queryable, ..Self::ALL };

    /// Everything that is loaded.
    pub const ALL: Self = Self {
        solids: Solids::All,
        characters: true,
        terrain: true,
        water: true,
        group: None,
        excluded: &[],
        test: None,
    };

    /// Sets whether the parts of characters count.
    pub const fn characters(self, characters: bool) -> Self {
        Self { characters, ..self }
    }

    /// Sets whether terrain counts. Without it, water does not either.
    pub const fn terrain(self, terrain: bool) -> Self {
        Self { terrain, ..self }
    }

    /// Sets whether the surface of terrain water counts.
    pub const fn water(self, water: bool) -> Self {
        Self { water, ..self }
    }

    /// Leaves out what does not collide with `group`. Terrain is in the default group.
    pub const fn group(self, group: CollisionGroup) -> Self {
        Self { group: Some(group), ..self }
    }

    /// Leaves out these solids, in place of any given before.
    pub const fn excluding(self, excluded: &'a [SolidId]) -> Self {
        Self { excluded, ..self }
    }

    /// Leaves out the solids that fail `test`, in place of any given before.
    pub const fn matching(self, test: &'a dyn Fn(SolidId, &Solid) -> bool) -> Self {
        Self { test: Some(test), ..self }
    }

    /// Whether anything but obstacles can pass.
    #[inline]
    pub(super) fn wants_others(&self) -> bool {
        self.characters || self.solids != Solids::Colliding
    }

    #[inline]
    pub(super) fn admits(&self, world: &World, collider: &Collider) -> bool {
        let Collider { id, traits, .. } = *collider;
        let of_the_kind = match self.solids {
            Solids::Colliding => traits.collides,
            Solids::Queryable => traits.collides || traits.queryable,
            Solids::All => true,
        };
        traits.loaded
            && of_the_kind
            && (self.characters || !traits.character)
            && self.meets_group(world, traits.group)
            && !self.excluded.contains(&id)
            && self.test.is_none_or(|test| test(id, &world.solids[id]))
    }

    #[inline]
    pub(super) fn terrain_of<'w>(&self, world: &'w World) -> Option<&'w Terrain> {
        world.terrain().filter(|_| self.terrain && self.meets_group(world, CollisionGroup::DEFAULT))
    }

    #[inline]
    pub(super) fn admits_material(&self, material: u8) -> bool {
        self.water || material != WATER
    }

    #[inline]
    fn meets_group(&self, world: &World, group: CollisionGroup) -> bool {
        self.group.is_none_or(|own| world.groups().are_collidable(own, group))
    }
}

impl Default for Filter<'_> {
    fn default() -> Self {
        Self::COLLIDING
    }
}

impl fmt::Debug for Filter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Filter")
            .field("solids", &self.solids)
            .field("group", &self.group)
            .finish_non_exhaustive()
    }
}
