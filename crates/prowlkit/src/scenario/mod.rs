//! Scenario files: a level, its NPCs and players, timed events and expectations, all in TOML.
//!
//! Reading resolves every name, so that a mistake is shown at its line before anything runs.

mod blockout;
mod file;
pub(crate) mod level;
mod mistake;
mod places;
mod source;
mod values;

pub use self::file::json_schema;
pub use self::places::locate;
pub use self::source::ScenarioError;
