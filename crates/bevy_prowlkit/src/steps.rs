//! Runs Bevy systems as step handlers.

use std::collections::HashMap;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemId;
use prowlkit::sim::{EventKind, Step, StepStatus, Ticket};
use prowlkit::world::Name;

use crate::Prowlkit;

/// Seconds for which a step stays closed after its handler failed to run.
const RETRY: f32 = 5.0;

/// What a step handler is given.
#[derive(Clone, Debug, PartialEq)]
pub struct StepCall {
    /// The agent that waits.
    pub entity: Entity,
    /// The labelled step. For a link, its position is the far end.
    pub step: Step,
    /// Seconds since the wait began; 0 in the first call.
    pub elapsed: f32,
    /// The wait was cut short, and this last call is to tidy up. The entity may be gone.
    pub is_cancelled: bool,
}

/// Adds step handlers to an [`App`].
pub trait AddStepHandler {
    /// Runs `handler` once a tick for each agent that waits at a step with this label, until it gives
    /// something other than [`StepStatus::Pending`]. To carry the agent, it moves its `Transform`.
    ///
    /// The agent's kind leaves the label to the game with `.on_step(label, Ticketed)`.
    fn add_step_handler<M>(
        &mut self,
        label: impl Into<Name>,
        handler: impl IntoSystem<In<StepCall>, StepStatus, M> + 'static,
    ) -> &mut Self;
}

impl AddStepHandler for App {
    fn add_step_handler<M>(
        &mut self,
        label: impl Into<Name>,
        handler: impl IntoSystem<In<StepCall>, StepStatus, M> + 'static,
    ) -> &mut Self {
        let system = self.world_mut().register_system(handler);
        self.world_mut().get_resource_or_init::<Handlers>().by_label.insert(label.into(), system);
        self
    }
}

type Handler = SystemId<In<StepCall>, StepStatus>;

#[derive(Resource, Default)]
pub(crate) struct Handlers {
    by_label: HashMap<Name, Handler>,
    waits: Vec<Wait>,
}

struct Wait {
    ticket: Ticket,
    handler: Handler,
    since: f64,
    call: StepCall,
}

pub(crate) fn note_waits(prowlkit: Res<Prowlkit>, mut handlers: ResMut<Handlers>) {
    for event in prowlkit.events() {
        match &event.kind {
            EventKind::StepRequested { ticket, step } => {
                if let Some(&handler) = handlers.by_label.get(&step.label)
                    && let Some(entity) = prowlkit.entity(ticket.agent())
                {
                    let call = StepCall { entity, step: step.clone(), elapsed: 0.0, is_cancelled: false };
                    handlers.waits.push(Wait { ticket: *ticket, handler, since: prowlkit.time(), call });
                }
            }
            EventKind::StepCancelled { ticket } => {
                for wait in handlers.waits.iter_mut().filter(|wait| wait.ticket == *ticket) {
                    wait.call.is_cancelled = true;
                }
            }
            _ => {}
        }
    }
}

pub(crate) fn run_handlers(world: &mut World) {
    let mut waits = std::mem::take(&mut world.resource_mut::<Handlers>().waits);
    let now = world.resource::<Prowlkit>().time();
    waits.retain(|Wait { ticket, handler, since, call }| {
        let call = StepCall { elapsed: (now - since) as f32, ..call.clone() };
        let is_cancelled = call.is_cancelled;
        match world.run_system_with(*handler, call) {
            Ok(StepStatus::Pending) => return !is_cancelled,
            Ok(status) => drop(world.resource_mut::<Prowlkit>().resolve_step(*ticket, status)),
            Err(error) => {
                tracing::warn!("a step handler could not run: {error}");
                world
                    .resource_mut::<Prowlkit>()
                    .resolve_step(*ticket, StepStatus::Refused { seconds: RETRY });
            }
        }
        false
    });
    world.resource_mut::<Handlers>().waits = waits;
}
