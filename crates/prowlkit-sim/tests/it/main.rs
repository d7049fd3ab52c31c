//! The simulation, as a game would use it.

mod minds;
