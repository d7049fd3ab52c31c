//! Decision making for Prowlkit's NPCs, with no knowledge of levels or bodies.
//!
//! A behaviour is shared data: a [`Machine`], a tree of [`Sequence`]s and [`Selector`]s, a [`Utility`], a
//! [`Planner`] or a closure ([`act`]). Each is an [`Action`], so any of them nests in any other. A [`Binder`]
//! checks a behaviour once and resolves its names to slots; after that an agent holds only a [`Memory`].
//!
//! ```
//! use prowlkit_brain::{Binder, Brain, Context, Host, Machine, Memory, State, Value};
//!
//! struct Game;
//! impl Host for Game {
//!     type Actor<'a> = ();
//!     type Setup = ();
//! }
//!
//! let lamp = Machine::<Game>::new("Off")
//!     .state("Off", State::idle().on("Light < 0.3", "On"))
//!     .state("On", State::idle().on("Light > 0.5", "Off"));
//! let mut binder = Binder::new(&());
//! binder.declare("Light", Value::from(0.1));
//! let brain = Brain::bind(lamp, &mut binder);
//! let mut memory = Memory::new(&binder.finish()?);
//!
//! brain.tick(&mut Context::new(&mut memory, (), 0.0, 0.1));
//! assert_eq!(memory.state().unwrap(), "On");
//! # Ok::<(), prowlkit_brain::BuildError>(())
//! ```

mod action;
mod binder;
mod blackboard;
mod closure;
mod context;
mod data;
mod decision;
mod effect;
mod error;
mod goap;
mod layout;
mod machine;
mod memory;
mod operand;
mod scoring;
mod text;
mod tree;
mod utility;
mod value;
mod when;

pub use action::{Action, Behaviour, Brain, Ending, Node, Readiness, Status};
pub use binder::{Binder, Watch};
pub use blackboard::{Address, Blackboard, Key, Slot};
pub use closure::{Act, act};
pub use context::{Context, Host, Journey};
pub use data::{Tagged, Vocabulary};
pub use decision::{Decision, NoPlan, Reason};
pub use effect::{Effect, Effects};
pub use error::{BuildError, Segment, nearest_name, unknown_name};
pub use goap::{Goal, PlanStep, Planner};
pub use layout::Layout;
pub use machine::{Machine, State, Transition};
pub use memory::Memory;
pub use scoring::{Consideration, Curve, best, ranked, score, weighted};
pub use tree::{Branch, Cooldown, Invert, Optional, Parallel, Repeat, Retry, Selector, Sequence, Timeout};
pub use utility::{Choice, Input, Utility};
pub use value::{Kinds, Storable, Value};
pub use when::{Condition, When};

/// The name of a key, state, timer or event.
pub type Name = smol_str::SmolStr;
