//! An NPC engine: bakes a navmesh from a 3D level, plans paths, and moves crowds that see, hear and decide.
//!
//! ```
//! use prowlkit::prelude::*;
//!
//! let mut world = World::new(Units::Metres);
//! world.add_solid(Solid::block("Floor", vec3(-10.0, -1.0, -10.0), vec3(10.0, 0.0, 10.0)))?;
//! let mut sim = Simulation::new(world);
//!
//! let guard = AgentKind::builder("Guard", Units::Metres).guard(Guard::default()).build()?;
//! let id = sim.spawn(&guard, Vec3::ZERO)?;
//! sim.run_for(1.0);
//! assert_eq!(sim.agent(id)?.state(), "Patrol");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The [`prelude`] has what most programs need. The rest is here:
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

#[cfg(all(doctest, feature = "scenario"))]
mod manual;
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
