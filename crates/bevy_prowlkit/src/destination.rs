//! Orders to go somewhere.

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_transform::helper::TransformHelper;
use prowlkit::sim::EventKind;
use prowlkit::world::Vec3;

use crate::{NavAgent, Prowlkit};

/// Where a [`NavAgent`] is to go. Removing it stops the agent. An agent with a brain needs none.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub enum Destination {
    /// A point on the floor, or a little above it.
    Point(Vec3),
    /// Wherever this entity is, for as long as it exists.
    Entity(Entity),
}

pub(crate) fn order(
    mut prowlkit: ResMut<Prowlkit>,
    orders: Query<(Entity, Ref<Destination>, Ref<NavAgent>)>,
    transforms: TransformHelper,
) {
    let respawns = prowlkit.events().iter().filter(|event| matches!(event.kind, EventKind::Respawned { .. }));
    let respawned: EntityHashSet = respawns.filter_map(|event| prowlkit.entity(event.agent?)).collect();
    for (entity, destination, agent) in &orders {
        let is_news = destination.is_changed() || agent.is_changed() || respawned.contains(&entity);
        let goal = match *destination {
            Destination::Point(_) if !is_news => continue,
            Destination::Point(point) => Some((point, Vec3::ZERO)),
            Destination::Entity(quarry) => match prowlkit.agent_of(quarry) {
                Some(quarry) => Some((quarry.position(), quarry.velocity())),
                None => transforms
                    .compute_global_transform(quarry)
                    .ok()
                    .map(|frame| (frame.translation(), Vec3::ZERO)),
            },
        };
        let Some(agent) = prowlkit.agent_of_mut(entity) else { continue };
        match goal {
            Some((point, velocity)) => agent.navigator_mut().chase(point, velocity),
            None => agent.navigator_mut().stop(),
        }
    }
}

pub(crate) fn cancel(removal: On<Remove<Destination>>, mut prowlkit: ResMut<Prowlkit>) {
    if let Some(agent) = prowlkit.agent_of_mut(removal.entity) {
        agent.navigator_mut().stop();
    }
}
