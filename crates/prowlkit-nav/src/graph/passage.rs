//! What a link of a waypoint graph asks of the agent that takes it.

use prowlkit_world::{Name, SolidId};

use crate::Action;

/// The thing that a passage acts on, such as its door.
#[derive(Clone, Debug, PartialEq)]
pub struct GraphObject {
    /// The name of the part or model.
    pub name: Name,
    /// The part, or one part of the model, if it is in the world.
    pub solid: Option<SolidId>,
}

/// How a link is travelled. The default is a plain walk.
#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    /// How the body moves.
    pub action: Action,
    /// Chooses the step handler.
    pub label: Option<Name>,
    /// What the handler acts on.
    pub object: Option<GraphObject>,
    /// Whether the handler runs at the far end instead of before setting off.
    pub on_arrival: bool,
}

impl Default for Passage {
    fn default() -> Self {
        Self::new(Action::Walk)
    }
}

impl Passage {
    /// A passage with no label.
    pub fn new(action: Action) -> Self {
        Self { action, label: None, object: None, on_arrival: false }
    }

    /// Sets the label.
    pub fn label(self, label: impl Into<Name>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    /// Sets the object.
    pub fn object(self, object: GraphObject) -> Self {
        Self { object: Some(object), ..self }
    }

    /// Has the handler run at the far end.
    pub fn on_arrival(self) -> Self {
        Self { on_arrival: true, ..self }
    }

    /// Whether it is a walk and nothing more, so that a shortcut may skip it.
    pub fn is_plain(&self) -> bool {
        self.action == Action::Walk && self.label.is_none() && self.object.is_none()
    }
}
