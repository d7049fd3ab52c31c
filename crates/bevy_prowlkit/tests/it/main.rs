//! The plugin, tested in a headless app.

mod agents;
mod game;
mod level;
#[cfg(feature = "mesh")]
mod mesh;
mod steps;
