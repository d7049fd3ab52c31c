//! The small language of conditions and effects, which is the same in Rust and in scenario files.

mod parser;
mod tokens;

pub(crate) use parser::{parse_condition, parse_effect};
