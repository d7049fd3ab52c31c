//! Senses, stock actions and brains, in small levels.

mod actions;
mod cases;
mod guard;
mod hearing;
mod kinds;
mod properties;
mod senses;
mod shared;
mod sight;
mod stage;
