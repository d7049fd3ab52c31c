//! Doors, which both the game and the NPCs may open.

use bevy_ecs::prelude::*;
use prowlkit::sim::{DoorState, EventKind};

use crate::{NavSolid, Prowlkit};

/// Makes its entity's [`NavSolid`] a door that routes lead through.
///
/// Set it to open, close or lock the door. It changes when an NPC opens it, which is the game's cue to
/// animate the leaf.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct NavDoor(pub DoorState);

type Altered = Or<(Changed<NavDoor>, Changed<NavSolid>)>;

pub(crate) fn order(mut prowlkit: ResMut<Prowlkit>, doors: Query<(Entity, &NavDoor), Altered>) {
    for (entity, &NavDoor(state)) in &doors {
        if let Some(solid) = prowlkit.solid_id(entity)
            && let Err(error) = prowlkit.add_door(solid, state)
        {
            tracing::warn!("{entity} cannot be a door: {error}");
        }
    }
}

pub(crate) fn report(prowlkit: Res<Prowlkit>, mut doors: Query<(Entity, &mut NavDoor)>) {
    for event in prowlkit.events() {
        let EventKind::DoorChanged { door: solid, state } = event.kind else { continue };
        if let Some((_, mut door)) =
            doors.iter_mut().find(|(entity, _)| prowlkit.solid_id(*entity) == Some(solid))
        {
            door.set_if_neq(NavDoor(state));
        }
    }
}
