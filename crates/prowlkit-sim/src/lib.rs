//! The Prowlkit simulation: bodies, navigators, crowds, senses and stock behaviours.

mod body;

pub use body::{Body, BodyConfig, BodyState, Climb, Controls};
