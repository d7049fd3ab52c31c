//! An NPC engine: bakes a navmesh from a 3D level, plans paths, and moves crowds that see, hear and decide.
//!
//! | Module | What it holds |
//! | --- | --- |
//! | [`world`] | The level: solids, regions, links and terrain, with rays and sweeps |
//! | [`nav`] | Navmeshes, paths, the reasons why there are none, and waypoint graphs |
//! | [`sim`] | The simulation: bodies, navigators, crowds, senses and stock behaviours |
//! | [`brain`] | State machines, behaviour trees, utility and GOAP, with no geometry |
//! | `formats` | Roblox, glTF and OBJ files (default feature `formats`) |
//! | `scenario` | Levels, NPCs and expectations in TOML (default feature `scenario`) |
//! | `luau` | Roblox scripts, run headless (feature `luau`, which needs a C++ compiler) |

pub mod prelude;
#[cfg(feature = "scenario")]
pub mod scenario;

#[doc(inline)]
pub use prowlkit_brain as brain;
#[cfg(feature = "formats")]
#[doc(inline)]
pub use prowlkit_formats as formats;
#[cfg(feature = "luau")]
#[doc(inline)]
pub use prowlkit_luau as luau;
#[doc(inline)]
pub use prowlkit_nav as nav;
#[doc(inline)]
pub use prowlkit_sim as sim;
#[doc(inline)]
pub use prowlkit_world as world;

#[cfg(feature = "scenario")]
pub use crate::scenario::level::open_level;
