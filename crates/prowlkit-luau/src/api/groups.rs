//! Collision groups, which PhysicsService and Workspace both offer.

use prowlkit_world::{CollisionGroup, CollisionGroups, Name};

use super::Binding::Method;
use super::{Binding, Members};
use crate::data::Datum;
use crate::fault::{Fault, Result};
use crate::game::Game;
use crate::scene::Staleness;
use crate::tree::Id;
use crate::vm::{Args, Outcome, done, reply};

const SHARED: &[(&str, Binding)] = &[
    (
        "CollisionGroupSetCollidable",
        Method(|game, _, args| {
            let (first, second) = (group(game, args, 0)?, group(game, args, 1)?);
            game.world.groups_mut().set_collidable(first, second, args.get(2)?);
            done()
        }),
    ),
    (
        "CollisionGroupsAreCollidable",
        Method(|game, _, args| {
            let pair = group(game, args, 0).ok().zip(group(game, args, 1).ok());
            reply(pair.is_none_or(|(first, second)| game.world.groups().are_collidable(first, second)))
        }),
    ),
    ("GetMaxCollisionGroups", Method(|_, _, _| reply(CollisionGroups::MAX))),
    ("GetRegisteredCollisionGroups", Method(registered)),
    ("IsCollisionGroupRegistered", Method(|game, _, args| reply(group(game, args, 0).is_ok()))),
    ("RegisterCollisionGroup", Method(register)),
];

pub static API: &[Members] = &[
    ("WorldRoot", SHARED),
    ("PhysicsService", SHARED),
    (
        "PhysicsService",
        &[
            (
                "CollisionGroupContainsPart",
                Method(|game, _, args| {
                    reply(game.group_of(game.argument(args, 1, "BasePart")?) == group(game, args, 0)?)
                }),
            ),
            ("CreateCollisionGroup", Method(register)),
            ("GetCollisionGroups", Method(registered)),
            (
                "SetPartCollisionGroup",
                Method(|game, _, args| {
                    group(game, args, 1)?;
                    game.assign(game.argument(args, 0, "BasePart")?, "CollisionGroup", args.datum(1))?;
                    done()
                }),
            ),
        ],
    ),
];

impl Game {
    pub fn group_of(&self, part: Id) -> CollisionGroup {
        self.world.groups().find(&self.get::<Name>(part, "CollisionGroup")).unwrap_or_default()
    }
}

fn group(game: &Game, args: Args, index: usize) -> Result<CollisionGroup> {
    let name: Name = args.get(index)?;
    game.world
        .groups()
        .find(&name)
        .ok_or_else(|| Fault(format!("Collision group \"{name}\" is not registered")))
}

fn register(game: &mut Game, _: Id, args: Args) -> Outcome {
    let name: Name = args.get(0)?;
    if game.world.groups().find(&name).is_none() {
        game.world.groups_mut().register(&name).map_err(|error| Fault(error.to_string()))?;
        // Parts may have named the group before it existed.
        for part in game.parts_within(game.tree.workspace) {
            if game.get::<Name>(part, "CollisionGroup") == name {
                game.scene.mark(part, Staleness::Changed);
            }
        }
    }
    done()
}

fn registered(game: &mut Game, _: Id, _: Args) -> Outcome {
    let groups = game.world.groups();
    reply(Datum::list(groups.iter().map(|(group, name)| {
        let bits = groups.iter().enumerate().filter(|(_, other)| groups.are_collidable(group, other.0));
        let mask: usize = bits.map(|(bit, _)| 1 << bit).sum();
        Datum::Map(vec![("mask".into(), mask.into()), ("name".into(), name.clone().into())])
    })))
}
