//! The simulation, tested through its public API.

mod body;
mod crowds;
mod doors;
mod life;
mod minds;
mod movers;
mod navigator;
mod pathfinders;
mod recording;
mod scale;
mod soak;
mod squads;
mod stage;
mod steps;
