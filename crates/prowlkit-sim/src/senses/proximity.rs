//! Proximity: who is near, whatever stands between.

use prowlkit_world::Name;
use schemars::JsonSchema;
use serde::Deserialize;

use super::contract::prefixed;
use super::{Sense, Targets, is_exposed};
use crate::mind::{Binder, Key, Npc, Setup, Slot};
use crate::{AgentId, Presence};

/// Finds targets by distance alone. Writes `NearestTarget`, `NearbyTargets` and `NearestDistance`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Proximity {
    /// How far it reaches. Default 100 studs.
    pub range: Option<f32>,
    /// Whom to look for.
    pub targets: Targets,
    /// Put before each key's name.
    pub prefix: Name,
}

impl Proximity {
    /// The nearest target in range.
    pub const TARGET: Key<AgentId> = Key::new("NearestTarget");
    /// How far away that target is.
    pub const DISTANCE: Key<f32> = Key::new("NearestDistance");
}

/// The keys for a list of agents and for the nearest of them.
pub struct NearestKeys {
    nearest: Slot<AgentId>,
    all: Slot<Vec<AgentId>>,
    distance: Slot<f32>,
}

impl NearestKeys {
    pub(super) fn bind(prefix: &str, [nearest, all, distance]: [&str; 3], binder: &mut Binder<'_>) -> Self {
        Self {
            nearest: prefixed(prefix, nearest, binder),
            all: prefixed(prefix, all, binder),
            distance: prefixed(prefix, distance, binder),
        }
    }

    pub(super) fn write(&self, nearby: &[(f32, &Presence)], npc: &mut Npc<'_>) {
        if !nearby.is_empty() || npc.has(self.nearest) {
            npc.board_mut().set_list(self.all, nearby.iter().map(|(_, other)| other.id));
        }
        npc.put(self.nearest, nearby.first().map(|(_, other)| other.id));
        npc.set(self.distance, nearby.first().map_or(f32::INFINITY, |(distance, _)| *distance));
    }
}

impl Sense for Proximity {
    const NAME: &'static str = "proximity";
    type Bound = (f32, NearestKeys);

    fn bind(&self, binder: &mut Binder<'_>) -> Self::Bound {
        let keys = [Self::TARGET.name(), "NearbyTargets", Self::DISTANCE.name()];
        (Setup::length(binder, "range", self.range, 100.0), NearestKeys::bind(&self.prefix, keys, binder))
    }

    fn sense(&self, (range, keys): &Self::Bound, npc: &mut Npc<'_>) {
        keys.write(&self.targets.near(npc, *range, |other| is_exposed(npc, other)), npc);
    }
}
