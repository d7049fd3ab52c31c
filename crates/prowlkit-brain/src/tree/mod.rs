//! Behaviour trees: composites that order their children, and decorators that wrap one.

mod branch;
mod composites;
mod decorators;

pub use branch::Branch;
pub use composites::{Parallel, Selector, Sequence};
pub use decorators::{Cooldown, Invert, Optional, Repeat, Retry, Timeout};
