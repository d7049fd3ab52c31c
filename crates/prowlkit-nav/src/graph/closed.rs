//! Links of a waypoint graph that are out of use for a while.

use prowlkit_world::{Name, Vec3};

use super::{GraphObject, Passage};

/// How near a link's end must be to the place given for a closing, in world units.
const SAME_PLACE: f32 = 1.0;

/// Links to route around, each until a time on the caller's clock.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClosedLinks {
    closings: Vec<Closing>,
}

#[derive(Clone, Debug, PartialEq)]
struct Closing {
    label: Name,
    object: Option<GraphObject>,
    position: Vec3,
    until: f64,
}

impl ClosedLinks {
    /// Closes the links that act on `object`, and those with no object that carry `label` and start
    /// or end at `position`.
    pub fn close(&mut self, label: &Name, object: Option<&GraphObject>, position: Vec3, until: f64) {
        self.closings.push(Closing { label: label.clone(), object: object.cloned(), position, until });
    }

    /// Opens again what was closed until `now` or earlier.
    pub fn expire(&mut self, now: f64) {
        self.closings.retain(|closing| closing.until > now);
    }

    /// Whether nothing is closed.
    pub fn is_empty(&self) -> bool {
        self.closings.is_empty()
    }

    pub(super) fn bars(&self, passage: &Passage, ends: [Vec3; 2]) -> bool {
        self.closings.iter().any(|closing| match (&closing.object, &passage.object) {
            (Some(closed), Some(object)) => closed == object,
            _ => {
                passage.label.as_ref() == Some(&closing.label)
                    && ends.iter().any(|end| end.distance(closing.position) <= SAME_PLACE)
            }
        })
    }
}
