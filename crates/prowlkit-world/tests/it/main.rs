//! Tests of the world through its public API.

mod bodies;
mod edits;
mod rays;
mod scenes;
mod shapes;
mod streaming;
mod terrain;
mod volumes;
