//! The brains, run on a host that only keeps a log.

mod conditions;
mod goap;
mod machine;
mod properties;
mod support;
mod tree;
mod utility;
mod validation;
