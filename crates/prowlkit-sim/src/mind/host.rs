//! Joins the brains to the simulation.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use prowlkit_brain::{Host, Journey, Kinds, Reason, Storable, Value};
use prowlkit_nav::Graph;
use prowlkit_world::{Name, Units};

use super::Binder;
use super::place::HOME;
use crate::{AgentId, Context, EventKind, NavStatus};

/// The simulation as the host of brains: implement `Action<Npcs>` for an action of your own.
pub enum Npcs {}

impl Host for Npcs {
    type Actor<'a> = Context<'a>;
    type Setup = Setup;

    fn journey(context: &Context<'_>) -> Journey {
        match context.status() {
            NavStatus::Arrived => Journey::Arrived,
            NavStatus::Failed => Journey::Failed,
            _ => Journey::Unfinished,
        }
    }

    fn emit(context: &mut Context<'_>, event: &Name) {
        context.emit(EventKind::Custom { name: event.clone(), detail: Name::default() });
    }

    fn entered(context: &mut Context<'_>, state: &Name, why: Option<&Reason>) {
        context.enter_state(state.clone(), why.map(|reason| reason.cause().into()));
    }

    fn place_names(setup: &Setup) -> Vec<&str> {
        setup.places.keys().map(Name::as_str).chain([HOME]).collect()
    }

    fn writer_of(key: &str) -> Option<&'static str> {
        crate::senses::writer_of(key)
    }
}

/// What is known of a kind of agent while its senses and actions are bound.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setup {
    /// The world's units.
    pub units: Units,
    /// The kind's usual speed.
    pub speed: f32,
    /// The level's named points.
    pub places: Arc<BTreeMap<Name, Vec3>>,
    /// The waypoint graph of the kind's pathfinder, if it has one.
    pub graph: Option<Arc<Graph>>,
}

impl Setup {
    /// Checks the length `field`. If it was not given, it is `studs` in the world's units.
    pub fn length(binder: &mut Binder<'_>, field: &str, given: Option<f32>, studs: f32) -> f32 {
        given.map_or(studs * binder.setup().units.stud(), |length| binder.positive(field, length))
    }

    /// Like [`length`](Self::length), but 0 is allowed.
    pub fn length_or_zero(binder: &mut Binder<'_>, field: &str, given: Option<f32>, studs: f32) -> f32 {
        Self::length(
            binder,
            field,
            given.filter(|length| *length != 0.0),
            if given.is_some() { 0.0 } else { studs },
        )
    }
}

impl From<AgentId> for Value {
    fn from(id: AgentId) -> Self {
        Self::Entity(id.to_bits())
    }
}

impl Storable for AgentId {
    const KINDS: Kinds = Kinds::ENTITY;

    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Entity(bits) = value { Some(Self::from_bits(*bits)) } else { None }
    }
}
